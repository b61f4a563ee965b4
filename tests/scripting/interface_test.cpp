#include <QTest>

#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// Runs `body` once, with `n` as the model's root.
Run run_once(std::string_view model, std::string_view body) {
  const Written written(model);
  constexpr std::string_view frame = R"(
    function list(items) return table.concat(items, ",") end
    function all(t) local v = t:values() for i = 1, #v do v[i] = ("%g"):format(v[i]) end return list(v) end
    local done
    rule("Once", "*", function(n) if done or n.id ~= {} then return false end done = true {} end))";
  return Run(written.graph, scripted(fmt::format(fmt::runtime(frame), written.root(), body)));
}

void add_row(const char* lua, const char* expected) {
  QTest::newRow(QByteArray(lua).simplified().prepend("> ").data()) << QByteArray(lua) << QByteArray(expected);
}

}  // namespace

class InterfaceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void reading_data() {
    QTest::addColumn<QByteArray>("lua");
    QTest::addColumn<QByteArray>("expected");
    add_row("n.op .. n.name .. n.id", "tfl.ADDn33");
    add_row("n:is('tfl.ADD') and not n:is('tfl.SUB')", "true");
    add_row("n:get('fused_activation_function')", "RELU");
    add_row("n:get('absent')", "nil");
    add_row("n:attributes().fused_activation_function", "RELU");
    add_row("n:input_count() .. n:output_count() .. #n:inputs()", "212");
    add_row("n:input(3)", "nil");
    add_row("n:input():producer().op", "tfl.NEG");
    add_row("n:input(1) == n:input(1):producer():output(1)", "true");
    add_row("list(n:shape()) .. n:dtype()", "-1,2float32");
    add_row("n:input(1):use_count() .. #n:input(1):users()", "32");
    add_row("n:input(2):is_constant() and not n:is_constant()", "true");
    add_row("n:input(2):is_all(3)", "false");
    add_row("all(n:input(2):constant())", "3,4");
    add_row("all(per_channel(5, n))", "5,5");
    add_row("per_channel(tensor(1, {3, 1}), n)", "nil");
    add_row("list(t:shape()) .. t:rank() .. t:size() .. #t .. t:dtype()", "2,2244float32");
    add_row("t:at(3) + t:min() + t:max()", "26.0");
    add_row("all(1 + t * 2 - t / 1)", "2,5,10,17");
    add_row("all(-t:sqrt() ^ 3)", "-1,-8,-27,-64");
    add_row("all((-t):abs():rsqrt() * 12)", "12,6,4,3");
    add_row("all(t:transpose({1, 0}))", "1,9,4,16");
    add_row("all(t:sum({1}):broadcast_to({2, 2}))", "5,25,5,25");
    add_row("list(t:reshape({-1}):shape())", "4");
    add_row("(t / 2):cast('int32'):at(3)", "4");
    add_row("tensor(7, {2}, 'int32') == indices({7, 7}) and tensor(7):is_all(7)", "true");
    add_row("all(select(2, compute('tfl.UNPACK', {t}, {num = 2})))", "9,16");
  }
  void reading() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    const Run run = run_once(
        "a = NEG(f32[?,2]); ADD(a, f32[2]{3,4}, fused_activation_function='RELU'); MUL(a, a)",
        fmt::format("local t = tensor({{1, 4, 9, 16}}, {{2, 2}}) error('=' .. tostring({}) .. ';', 0)", lua.data()));
    VERIFY_MENTIONS(run.compilation.ending.message, fmt::format("={};", expected.data()));
  }

  void editing_data() {
    QTest::addColumn<QByteArray>("lua");
    QTest::addColumn<QByteArray>("expected");
    add_row("n:set('fused_activation_function', 'RELU')", "f32[2]{0,3}");
    add_row("n:set_input(2, 10)", "f32[2]{-9,-5}");
    add_row("n:set_input(2, constant(tensor({1, 0})))", "f32[2]{0,5}");
    add_row("n:input(2):producer():set('value', tensor(1))", "f32[2]{0,4}");
    add_row("replace(n):with(n:as('tfl.MUL'))", "f32[2]{2,10}");
    add_row("replace(n:output()):with(n:input(1)) erase(n)", "f32[2]{1,5}");
    add_row("replace(n):with(tensor({7, 8})) return applied()", "f32[2]{7,8}");
    add_row("replace(n):with({ create('tfl.ABS', { n }) })", "f32[2]{1,3}");
    add_row("local twin = n:clone() twin:set_input(1, n) replace(n):with(twin)", "f32[2]{-3,1}");
    add_row("replace(n):with(create('tfl.LEAKY_RELU', { n }, { alpha = 0.5 }))", "f32[2]{-0.5,3}");
    add_row("n:set_input(2, 10) return decline('no')", "f32[2]{-1,3}");
    add_row("n:set_input(2, 10) return false", "f32[2]{-1,3}");
  }
  void editing() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    const Run run = run_once("SUB(f32[2], 2)", lua.data());
    COMPARE_TEXT(run.compilation.ending.message, "");
    COMPARE_TEXT(disagreement(outputs_of(run.graph, {{"in0", tensors("f32[2]{1,5}")[0]}}), tensors(expected.data())),
                 "");
  }

  void a_mistake_gives_its_line_and_leaves_the_graph_alone_data() {
    QTest::addColumn<QByteArray>("lua");
    QTest::addColumn<QByteArray>("expected");
    add_row("local x = nil + 1", "arithmetic on a nil value");
    add_row("error('mine')", "mine");
    add_row("error({})", "not text");
    add_row("n.input(1)", "with a colon");
    add_row("n:inptu(1)", "no field 'inptu'");
    add_row("n:input(0)", "count from 1");
    add_row("n:input(1.5)", "whole number");
    add_row("n:output(2)", "only 1 results");
    add_row("n:input(1):constant()", "is not a constant");
    add_row("n:set('stride', 1)", "it has fused_activation_function");
    add_row("n:set('fused_activation_function', 1)", "must be a string");
    add_row("n:set_input(4, 1)", "no such operand");
    add_row("create('tfl.NOPE', { n })", "tfl.NOPE");
    add_row("create('tfl.NEG', n)", "must be a list");
    add_row("replace(n).with(n)", "with a colon");
    add_row("replace(n):with(nil)", "not nil");
    add_row("return replace(n):with('x')", "not string");
    add_row("erase(n)", "in use");
    add_row("tensor({1, 2}):at(3)", "outside 1 to 2");
    add_row("local x = indices({1}) + 0.5", "does not fit");
    add_row("tensor(1):cast('real')", "no element type");
    add_row("rule('Inner', '*', print)", "cannot define another");
    add_row("for _ in pairs(n) do end", "needs a table");
    add_row("table.sort({1, 'a'})", "attempt to compare");
  }
  void a_mistake_gives_its_line_and_leaves_the_graph_alone() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    const Run run = run_once("SUB(f32[2], 2)", fmt::format("n:set_input(2, n:clone())\n{}\n", lua.data()));
    QVERIFY(run.compilation.ending.kind == Ending::Kind::rule_failed);
    VERIFY_MENTIONS(run.compilation.ending.message, "rules.lua:6: ");
    VERIFY_MENTIONS(run.compilation.ending.message, expected.toStdString());
    QVERIFY(run.compilation.ending.message.find("prelude") == std::string::npos);
    QCOMPARE(run.history->size(), 0);
  }

  void a_file_that_does_not_load_says_why_data() {
    QTest::addColumn<QByteArray>("lua");
    QTest::addColumn<QByteArray>("expected");
    add_row("\nlocal = 1", "rules.lua:2: ");
    add_row("", "it defines no rule");
    add_row("\nrule('A', 'tfl.NOPE', print)", "rules.lua:2: ");
    add_row("rule('A', '*')", "a function");
    add_row("rule('A', '*', print) rule('A', '*', print)", "two rules are called 'A'");
    add_row("rule('A', '*', print, { lossy = 1 })", "no option 'lossy'");
    add_row("rule('A', '*', print, { loss = 1 })", "from 0 up to 1");
    add_row("run_after('lunch') rule('A', '*', print)", "no phase called 'lunch'");
    add_row("constant(1)", "only inside a rule");
  }
  void a_file_that_does_not_load_says_why() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    VERIFY_MENTIONS(error_of([&] { scripted(lua.data()); }), expected.toStdString());
  }
};

QTEST_GUILESS_MAIN(InterfaceTest)
#include "interface_test.moc"
