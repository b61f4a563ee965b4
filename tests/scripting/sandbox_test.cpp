#include <QTest>

#include "core/scripting/lua_rules.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

std::string error_in(const QByteArray& script) {
  return error_of([&] { scripted(script.data()); });
}

}  // namespace

class SandboxTest : public QObject {
  Q_OBJECT

  static void add_columns() {
    QTest::addColumn<QByteArray>("lua");
    QTest::addColumn<QByteArray>("expected");
  }
  static void add_row(const char* lua, const char* expected) {
    QTest::newRow(lua) << QByteArray(lua) << QByteArray(expected);
  }

 private Q_SLOTS:
  void a_script_is_stopped_data() {
    add_columns();
    for (const char* lua : {"return io.stdout", "return os.time()", "return require", "return dofile",
                            "return loadfile", "return load", "return package", "return debug"}) {
      add_row(lua, "is not available");
    }
    add_row("string.dump(print)", "nil value");
    add_row("setmetatable({}, { __gc = print })", "not available");
    add_row("string.format('%p', {})", "not available");
    add_row("while true do local t = tensor(0, {1000}) + 1 end", "400 million instructions");
    add_row("local function f() return 1 + f() end f()", "stack overflow");
    add_row("local t, s = {}, ('x'):rep(1000) while true do t[#t + 1] = s:rep(10000) end", "768 MiB");
    add_row("while true do pcall(string.rep, 'x', 1 << 30) end", "768 MiB");
    add_row("while true do pcall(tensor, 0, {1 << 28}) end", "768 MiB");
  }
  void a_script_is_stopped() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    const std::string message = error_in(lua);
    VERIFY_MENTIONS(message, expected.toStdString());
    VERIFY_MENTIONS(message, "rules.lua");
  }

  void all_work_is_counted_data() {
    add_columns();
    add_row("while true do pcall(function() while true do end end) end", "endless loop");
    add_row("while true do local s = ('x'):rep(1000):rep(10000) end", "endless loop");
    add_row("table.move({}, 1, 1 << 60, 1, {})", "endless loop");
    add_row("return ('a'):rep(60):find(('a*'):rep(20) .. 'b')", "endless loop");
    add_row("pcall(string.match, ('a'):rep(60), '^' .. ('([]a]-)'):rep(20) .. '%1%f[b]')", "endless loop");
    add_row("for _ in ('b' .. ('a'):rep(60)):gmatch(('a?'):rep(60) .. 'b') do end", "endless loop");
    add_row("return ('('):rep(1 << 22):gsub('%b()', '')", "endless loop");
  }
  void all_work_is_counted() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    // Spending the usual budget takes seconds.
    const std::string message = error_of([&] { lua::load_rules("rules.lua", lua.data(), 2); });
    VERIFY_MENTIONS(message, expected.toStdString());
    VERIFY_MENTIONS(message, "after 2 million instructions");
    VERIFY_MENTIONS(message, "rules.lua");
  }

  void nothing_depends_on_an_address_or_the_clock_data() {
    add_columns();
    add_row("for k in pairs({ b = 1, a = 1, 'x', c = 1, [true] = 1 }) do say(k) end", "true 1 a b c ");
    add_row("for k in next, { b = 1, a = 1, c = 1 } do say(k) end", "a b c ");
    add_row("local t = {'bb', 'c', 'aa', 'a'} table.sort(t, function(a, b) return #a < #b end) say(table.concat(t))",
            "cabbaa ");
    add_row("say(('conv/3/bias:0'):match('^(.-)/%d+/[^]:]*:?%d$'))", "conv ");
    add_row("say((('a'):rep(5000)):find(('.-'):rep(20) .. 'a'))", "1 ");
    // NOLINTNEXTLINE(modernize-raw-string-literal): moc misreads a raw string that holds a quote.
    add_row("say(('x$ \"q\" (a(b))'):match('x$+ ([\"])(.-)%1%s*%b()()') .. ('a+'):find('+', -1, true))", "\"2 ");
    add_row("local n = 0 for _ in ('line\\n'):rep(50000):gmatch('(.-)\\n') do n = n + 1 end say(n)", "50000 ");
    add_row("say((('a b  c'):gsub('%s*', '-', 3))) say((string.gsub(100, '0+', 1)))", "-a-b-c 11 ");
    add_row("say({}) say(print) say(applied()) say(('%s %d%%p'):format({}, 3))", "table function userdata table 3%p ");
    add_row("say(setmetatable({}, { __tostring = function() return 'mine' end }))", "mine ");
    add_row("local first = math.random() math.randomseed() say(first == math.random())", "true ");
    add_row("say(table.concat(table.move({1, 2, 3}, 1, 3, 2))) say(table.concat(table.move({1, 2, 3}, 2, 3, 1)))",
            "1123 233 ");
    add_row("say(select(2, pcall(error, 'caught', 0))) say((''):rep(1 << 60))", "caught  ");
  }
  void nothing_depends_on_an_address_or_the_clock() {
    QFETCH(QByteArray, lua);
    QFETCH(QByteArray, expected);
    VERIFY_MENTIONS(error_in("local said = '' function say(x) said = said .. tostring(x) .. ' ' end " + lua +
                             " error('=' .. said .. ';', 0)"),
                    fmt::format("={};", expected.data()));
  }

  void every_run_takes_the_same_steps() {
    constexpr std::string_view script = R"(
      rule("Pick", "tfl.NEG", function(neg)
        local choices, names = { ["tfl.ABS"] = 1, ["tfl.SIN"] = 1, ["tfl.COS"] = 1, ["tfl.EXP"] = 1 }, {}
        for name in pairs(choices) do names[#names + 1] = name end
        replace(neg):with(neg:as(names[math.random(#names)]))
      end))";
    const Written model("NEG(NEG(NEG(NEG(NEG(NEG(NEG(NEG(f32[2]))))))))");
    const Run first(model.graph, scripted(script));
    QCOMPARE(first.history->size(), 8);
    COMPARE_TEXT(ops_of(Run(model.graph, scripted(script)).graph), ops_of(first.graph));
  }
};

QTEST_GUILESS_MAIN(SandboxTest)
#include "sandbox_test.moc"
