#include "core/triage/compare/compare.h"

#include <fmt/ranges.h>

#include <QTest>

#include "core/kernels/elementwise.h"
#include "core/triage/compare/contrast.h"
#include "tests/support/model_pairs.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::pairing;
using namespace passlens::test;

namespace {

Report compared(const Snapshot& a, const Snapshot& b, const Options& options = {}) {
  return compare_models({Given{a, generate_inputs(a, 1)}, Given{b}}, options);
}

/// "agrees", "unchecked", or the names in each region, as "conv relu / conv".
std::string outcome(const Report& report) {
  const Pair* first = report.first_divergence();
  if (first == nullptr) return std::string(report.verdict());
  return fmt::format("{} / {}", fmt::join(first->names_in_region(0), " "), fmt::join(first->names_in_region(1), " "));
}

const Pair& pair_of(const Report& report, std::string_view name_in_a) {
  const auto found = std::ranges::find(report.pairs, name_in_a, [](const Pair& pair) { return pair.name(0); });
  require(found != report.pairs.end(), "'{}' has no pair", name_in_a);
  return *found;
}

Snapshot replaced(std::string text, std::string_view old, std::string_view now) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += now.size())
    text.replace(at, old.size(), now);
  return named_graph(text);
}

}  // namespace

class CompareTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void blames_the_smallest_regions_data() {
    QTest::addColumn<QString>("a");
    QTest::addColumn<QString>("b");
    QTest::addColumn<QString>("expected");
    const auto add = [](const char* title, const char* a, const char* b, const char* expected) {
      const QString start = "w = f32[4,4]{~}; v = f32[4,4]{~}; k = f32[4]{~}; x = f32[3,4]; ";
      QTest::newRow(title) << start + a << start + b << expected;
    };
    const char* plain =
        "p = MatMul(x, w); q = Add(p, k); r = Relu(q); s = MatMul(r, v); t = Tanh(s); u = MatMul(t, w); u";
    add("fused", plain,
        "r = FULLY_CONNECTED(x, TRANSPOSE(w, {1,0}), k, fused_activation_function='RELU'); MatMul(Tanh(MatMul(r, v)), "
        "w)",
        "agrees");
    add("activation dropped", plain, "f = FULLY_CONNECTED(x, TRANSPOSE(w, {1,0}), k); MatMul(Tanh(MatMul(f, v)), w)",
        "p q r / f");
    add("activation added", "p = MatMul(x, w); s = MatMul(p, v); MatMul(s, w)",
        "p = MatMul(x, w); r = Relu(p); s = MatMul(r, v); MatMul(s, w)", "p / p r");
    add("weights transposed", plain,
        "f = FULLY_CONNECTED(x, w, k, fused_activation_function='RELU'); MatMul(Tanh(MatMul(f, v)), w)", "p q r / f");
    add("last op", plain, "t = Tanh(MatMul(Relu(Add(MatMul(x, w), k)), v)); y = MatMul(t, v); y", "u / y");
    add("last activation dropped", "p = MatMul(x, w); r = Relu(p); r", "p = MatMul(x, w); p", "p r / p");
    add("operands swapped", "d = Sub(MatMul(x, w), x); MatMul(d, v)", "e = Sub(x, MatMul(x, w)); MatMul(e, v)",
        "d / e");
    add("wrong operand", "p = MatMul(x, w); q = MatMul(p, v); d = Add(q, p); MatMul(d, v)",
        "p = MatMul(x, w); q = MatMul(p, v); e = Add(q, x); MatMul(e, v)", "d / e");
    add("one of two like branches", "p = MatMul(x, w); q = MatMul(x, v); Sub(Tanh(p), Tanh(q))",
        "p = MatMul(x, w); q = MatMul(x, w); Sub(Tanh(p), Tanh(q))", "q / q");
    add("wrong permutation", "t = Transpose(Reshape(x, {2,2,3}), {1,0,2}); MatMul(Reshape(t, {3,4}), w)",
        "t = Transpose(Reshape(x, {2,2,3}), {0,1,2}); MatMul(Reshape(t, {3,4}), w)", "t / t");
    add("wrong filter between square images",
        "i = f32[1,4,4,1]; c = f32[1,3,3,1]{..}; p = Tanh(i); q = CONV_2D(p, c, f32[1]{0}); Tanh(q)",
        "i = f32[1,4,4,1]; c = f32[1,3,3,1]{..}; p = Tanh(i); q = CONV_2D(p, TRANSPOSE(c, {0,2,1,3}), f32[1]{0}); "
        "Tanh(q)",
        "q / q");
    add("an op that does nothing", "p = MatMul(x, w); m = Minimum(p, 0.1); MatMul(m, v)",
        "p = MatMul(x, w); m = Minimum(p, 99); MatMul(m, v)", "m / m");
    add("a product comes out transposed", "p = MatMul(x, Tanh(x), transpose_b=true); MatMul(p, x)",
        "p = MatMul(Tanh(x), x, transpose_b=true); MatMul(p, x)", "p / p");
    add("a right value is read by the wrong op",
        "p = Tanh(x); m = Mean(p, {1}, keep_dims=true); n = Neg(p); s = Sub(n, m); s",
        "p = Tanh(x); m = Mean(p, {1}, keep_dims=true); t = Sub(p, m); t", "n s / t");
    add("a branch is cut off",
        "g = f32[3,3]; y = Tanh(x); q = MatMul(y, w); s = MatMul(q, y, transpose_b=true); m = Mul(s, 0.5); "
        "MatMul(MatMul(MatMul(Softmax(m), y), v), w); Relu(g)",
        "g = f32[3,3]; y = Tanh(x); m = Mul(g, 0.5); MatMul(MatMul(MatMul(Softmax(m), y), v), w); Relu(g)",
        "q s m / m");
    add("every layer wrong", "p = MatMul(x, w); q = MatMul(p, w); r = MatMul(q, w); MatMul(r, w)",
        "p = MatMul(x, v); q = MatMul(p, v); r = MatMul(q, v); MatMul(r, v)", "p / p");
    add("scale moved across a layer", "MatMul(Relu(MatMul(x, w)), v)", "MatMul(Relu(MatMul(x, Mul(w, 4))), Div(v, 4))",
        "agrees");
    add("shifted before a softmax", "Softmax(MatMul(x, w))", "Softmax(Sub(MatMul(x, w), 3))", "agrees");
    add("other order of axes", "p = Tanh(MatMul(x, w)); MatMul(p, v)",
        "p = Tanh(MatMul(Transpose(w, {1,0}), Transpose(x, {1,0}))); MatMul(Transpose(p, {1,0}), v)", "agrees");
    add("other formula",
        "m = Mean(x, {1}, keep_dims=true); d = Sub(x, m); Mul(d, Rsqrt(Mean(Mul(d, d), {1}, keep_dims=true)))",
        "m = Mean(x, {1}, keep_dims=true); g = Rsqrt(Mean(SquaredDifference(x, m), {1}, keep_dims=true)); Sub(Mul(x, "
        "g), Mul(m, g))",
        "agrees");
    add("a thousandth", "p = Mul(x, 2); MatMul(p, w)", "p = Mul(x, 2.002); MatMul(p, w)", "p / p");
    add("not finite in B", "p = Abs(x); MatMul(p, w)", "p = Log(x); MatMul(p, w)", "p / p");
    add("not finite in A", "p = Log(x); p", "p = Abs(x); p", "p / p");
    add("not finite in both", "Log(Sub(Neg(Abs(x)), 1))", "Log(Sub(Neg(Abs(x)), 2))", "unchecked");
    add("beside a mask", "p = Add(x, f32[4]{0,0,-1e9,0}); Softmax(p)", "p = Add(x, f32[4]{0.01,0,-1e9,0}); Softmax(p)",
        "p / p");
    add("hidden by an ArgMax", "p = MatMul(x, w); ArgMax(p, i32[]{1})",
        "p = MatMul(x, Mul(w, 1.5)); ArgMax(p, i32[]{1})", "p / p");
    add("other shape", "p = Mean(x, {1}); p", "p = Mean(x, {0}); p", "p / p");
    add("outputs crossed", "p = Tanh(x); q = Relu(x); p; q", "p = Tanh(x); q = Relu(x); q; p", "p / q");
    add("output lost", "Tanh(x); Relu(x)", "Tanh(x)", "unchecked");
    add("unknown op", "MatMul(Tanh(x), w)", "MatMul(!Tanh(x), w)", "unchecked");
    add("fault past an unknown op", "p = MatMul(Tanh(x), w); q = MatMul(p, w); q",
        "p = MatMul(!Tanh(x), w); q = MatMul(p, v); q", "q / q");
  }

  void blames_the_smallest_regions() {
    QFETCH(const QString, a);
    QFETCH(const QString, b);
    QFETCH(const QString, expected);
    const Both<Snapshot> graphs{named_graph(a.toStdString()), named_graph(b.toStdString())};
    COMPARE_TEXT(outcome(compared(graphs[0], graphs[1])), expected.toStdString());
    // Which file comes first does not change whether they differ.
    QCOMPARE(compared(graphs[1], graphs[0]).verdict(), compared(graphs[0], graphs[1]).verdict());
  }

  void tells_error_made_from_error_inherited() {
    const Report report =
        compared(named_graph(network), replaced(network, "p = CONV_2D(x, w, k", "p = CONV_2D(x, v, k"));
    COMPARE_TEXT(outcome(report), "p / p");
    COMPARE_TEXT(to_string(report.first_divergence()->evidence), "what follows agrees");
    const Pair& later = pair_of(report, "s");
    QCOMPARE(later.local.status, Status::identical);
    QVERIFY(later.total.value_or(Deviation()).worst > 0.1);
    VERIFY_MENTIONS(report.summary[2], "no second fault");
    const std::vector<Contrast> lines = contrast(*report.first_divergence());
    QCOMPARE(std::ranges::count(lines, true, &Contrast::differs), 1);
    COMPARE_TEXT(std::ranges::find(lines, true, &Contrast::differs)->name, "filter");
  }

  void contrasts_parameters_across_dialects() {
    const Report report =
        compared(named_graph("tf.Pad(f32[3], i32[1,2]{2,0})"), named_graph("PAD(f32[3], i32[1,2]{0,2})"));
    const std::vector<Contrast> lines = contrast(*report.first_divergence());
    QVERIFY(std::ranges::any_of(lines, [](const Contrast& line) { return line.name == "paddings" && line.differs; }));
  }

  void finds_a_fault_in_one_of_many_branches_in_any_order() {
    const auto branches = [](bool is_reversed, int faulty) {
      std::string text = "x = f32[16]; zero = Sub(x, x); sum = Tanh(zero)";
      std::string ends = "x";
      for (int turn = 0; turn < 60; ++turn) {
        const int i = is_reversed ? 59 - turn : turn;
        text +=
            fmt::format("; b{0} = Sin(Mul(x, {1})); y{0} = Add(Mul(b{0}, b{0}), sum)", i, i == faulty ? 0.37 : i + 1);
        ends += fmt::format(", y{}", i);
      }
      return named_graph(fmt::format("{}; tf.AddN({})", text, ends));
    };
    for (const bool is_reversed : {false, true}) {
      COMPARE_TEXT(outcome(compared(branches(false, -1), branches(is_reversed, -1))), "agrees");
      const Report report = compared(branches(false, -1), branches(is_reversed, 40));
      COMPARE_TEXT(report.verdict(), "differs");
      QVERIFY(pair_of(report, "b59").local.status == Status::identical);
    }
  }

  void blames_an_op_that_leaves_only_zeros() {
    const char* model = "x = f32[16]; t = Tanh(x); m = Mul(t, @); a = Add(m, x); s = Mul(Sin(a), x); s";
    COMPARE_TEXT(outcome(compared(replaced(model, "@", "2"), replaced(model, "@", "0"))), "m / m");
    COMPARE_TEXT(outcome(compared(replaced(model, "@", "0"), replaced(model, "@", "2"))), "m / m");
  }

  void finds_a_second_fault() {
    const char* chain =
        "w = f32[4,4]{~}; v = f32[4,4]{~}; p = MatMul(f32[3,4], @); q = MatMul(p, v); r = MatMul(q, v); "
        "s = MatMul(r, @); t = MatMul(s, v); MatMul(t, v)";
    const Report report = compared(replaced(chain, "@", "w"), replaced(chain, "@", "v"));
    std::string differing;
    for (const Pair& pair : report.pairs) differing += pair.local.status == Status::differs ? pair.name(1) : "";
    COMPARE_TEXT(differing, "ps");
    VERIFY_MENTIONS(report.summary[2], "1 later region differs");
  }

  void allows_quantisation_its_rounding_and_no_more_data() {
    QTest::addColumn<QString>("old");
    QTest::addColumn<QString>("now");
    QTest::addColumn<QString>("expected");
    QTest::newRow("clean") << "MEAN" << "MEAN" << "agrees";
    QTest::newRow("filter") << "p = CONV_2D(x, w" << "p = CONV_2D(x, v" << "p / p";
    QTest::newRow("swapped") << "SUB(q, p)" << "SUB(p, q)" << "r / r";
    QTest::newRow("padding") << "{0,0,2,0,2,0,0,0}" << "{0,0,0,2,0,2,0,0}" << "e / e";
    QTest::newRow("before a mean") << "s = CONV_2D(r, w" << "s = CONV_2D(r, v" << "s / s";
    QTest::newRow("activation") << "s = CONV_2D(r, w, k" << "s = CONV_2D(r, w, k, fused_activation_function='RELU'"
                                << "s / s";
  }

  void allows_quantisation_its_rounding_and_no_more() {
    QFETCH(const QString, old);
    QFETCH(const QString, now);
    QFETCH(const QString, expected);
    const Snapshot floats = named_graph(network);
    const Snapshot bytes =
        quantized(replaced(network, old.toStdString(), now.toStdString()), generate_inputs(floats, 1));
    const Report report = compared(floats, bytes);
    COMPARE_TEXT(outcome(report), expected.toStdString());
    QCOMPARE(report.leader, 1);
    if (report.first_divergence() != nullptr) VERIFY_MENTIONS(report.summary[1], " steps apart");
    // The other way round, on generated inputs.
    COMPARE_TEXT(outcome(compare_models({Given{bytes}, Given{floats}}, {})), expected.toStdString());
  }

  void holds_equal_grids_to_exact_integers() {
    const Snapshot floats = named_graph(network);
    const Snapshot bytes = quantized(floats, generate_inputs(floats, 1));
    Snapshot nudged = bytes;
    // A bias that is off by a fraction of the result's step changes the rounding of a few elements, by one.
    NodeData bias = nudged[nudged[node_named(nudged, "q")].operands[2].node];
    const double step = step_of(nudged[node_named(nudged, "q")].results[0]) / step_of(bias.results[0]);
    bias.attributes.set("value", (bias.tensor() + Tensor::scalar(step / 4, DType::i32)).value());
    nudged.put(bias.id, std::make_shared<const NodeData>(bias));
    const Report report = compared(bytes, nudged);
    COMPARE_TEXT(outcome(report), "q / q");
    VERIFY_MENTIONS(report.summary[1], "1 step apart; it must be exact");
    COMPARE_TEXT(outcome(compared(bytes, nudged, {.allowance = {.steps = 1}})), "agrees");
  }

  void blames_a_range_that_cuts_off_the_signal() {
    const Snapshot floats = named_graph(network);
    NamedTensors faint = generate_inputs(floats, 1);
    faint["x"] = (faint["x"] * Tensor::scalar(0.04)).value();
    const Report report = compared(floats, quantized(floats, faint));
    COMPARE_TEXT(outcome(report), "x / x");
    VERIFY_MENTIONS(report.summary[1], "range is too narrow");

    faint["x"] = (faint["x"] * Tensor::scalar(10)).value();
    const Report milder = compare_models({Given{floats}, Given{quantized(floats, faint)}}, {});
    COMPARE_TEXT(outcome(milder), "agrees");
    VERIFY_MENTIONS(milder.summary.back(), "% of its signal");

    // Half of the range is enough if the outputs suffer, on inputs that the user chose.
    const Snapshot relu = named_graph("x = f32[64]; y = RELU(x); y");
    const Snapshot narrow = named_graph("q = QUANTIZE(f32[64])@(0.02,0); y = RELU(q)@(0.003,-128); DEQUANTIZE(y)");
    COMPARE_TEXT(outcome(compared(relu, narrow)), "y / y");
  }

  void allows_for_rounding_wherever_it_hides() {
    const char* loop = "While(i32[]{0}, f32[2,2]){Less(%0, i32[]{4})}{Add(%0, i32[]{1}); t = TANH(@); t}";
    const auto looping = [&](const char* body) { return replaced(fmt::format("l = {}; l#1", loop), "TANH(@)", body); };
    const Snapshot floats = looping("MUL(%1, f32[2]{0.9001,1.1001})");
    COMPARE_TEXT(outcome(compared(floats, looping("MUL(%1, DEQUANTIZE(f16[2]{0.9001,1.1001}))"))), "agrees");
    COMPARE_TEXT(outcome(compared(floats, looping("MUL(%1, DEQUANTIZE(f16[2]{0.91,1.1001}))"))), "t / t");

    // On a grid that is far too coarse, the logits are all zero, and so is their softmax.
    const Snapshot logits = named_graph("m = MUL(f32[64], 2); a = ADD(m, f32[64]{0}); SOFTMAX(a)");
    const Snapshot blunt = named_graph(
        "m = MUL(QUANTIZE(f32[64])@(0.03,0), i8[]{100}@(0.02,0))@(40,0); DEQUANTIZE(SOFTMAX(m)@(0.00390625,-128))");
    const Report report = compared(logits, blunt);
    COMPARE_TEXT(outcome(report), "agrees");
    COMPARE_TEXT(pair_of(report, "m").name(1), "m");
  }

  void holds_each_iteration_of_a_quantised_loop_to_its_own_rounding() {
    const auto looping = [&](const char* body) {
      return replaced("l = While(i32[]{0}, f32[16]){Less(%0, i32[]{40})}{Add(%0, i32[]{1}); BODY}; l#1", "BODY", body);
    };
    const auto quantised = [&](const char* weight) {
      return looping(fmt::format("m = MUL(QUANTIZE(%1)@(0.03,0), i8[]{{{}}}@(0.01,0))@(0.03,0); "
                                 "DEQUANTIZE(ADD(m, i8[16]{{..}}@(0.001,0))@(0.03,0))",
                                 weight)
                         .c_str());
    };
    const Snapshot floats = looping("m = MUL(%1, -1); ADD(m, MUL(f32[16]{..}, 0.001))");
    COMPARE_TEXT(outcome(compared(floats, quantised("-100"))), "agrees");
    const Report report = compared(floats, quantised("-90"));
    QVERIFY(report.first_divergence() != nullptr);
    VERIFY_MENTIONS(report.first_divergence()->place, "iteration 0");
  }

  void allows_for_saturation_inside_a_branch_and_for_no_more() {
    const auto branching = [&](const char* branch) {
      return replaced("b = If(bool[]{1}, f32[64]){BRANCH}{%0}; b", "BRANCH", branch);
    };
    const Snapshot floats = branching("MUL(%0, 0.5)");
    const char* narrow = "DEQUANTIZE(MUL(QUANTIZE(%0)@(0.012,0), i8[]{{{}}}@(0.01,0))@(0.02,0))";
    const Report report = compared(floats, branching(fmt::format(fmt::runtime(narrow), 50).c_str()));
    COMPARE_TEXT(outcome(report), "agrees");
    VERIFY_MENTIONS(report.summary.back(), "cut off");
    COMPARE_TEXT(compared(floats, branching(fmt::format(fmt::runtime(narrow), 90).c_str())).verdict(), "differs");
  }

  void pairs_inputs_across_layouts() {
    const Snapshot first =
        named_graph("x = f32[1,2,5,5]; t = Transpose(x, {0,2,3,1}); y = Tanh(Mul(t, f32[5,1,2]{..})); y");
    const Snapshot last = named_graph("image = f32[?,5,5,2]; z = Tanh(Mul(image, f32[5,1,2]{..})); z");
    const Report report = compared(first, last);
    COMPARE_TEXT(outcome(report), "agrees");
    VERIFY_MENTIONS(pair_of(report, "x").grounds(), "transposed, 1×2×5×5 to 1×5×5×2");
    VERIFY_MENTIONS(error_of([&] { compared(first, named_graph("Tanh(f32[7])")); }),
                    "no input of B is left that fits it");
  }

  void crosses_nameless_inputs_only_on_evidence() {
    const Snapshot towers = named_graph("a = f32[8]; b = f32[8]; Add(Tanh(a), Exp(b))");
    COMPARE_TEXT(outcome(compared(towers, named_graph("c = f32[8]; d = f32[8]; Add(Tanh(d), Exp(c))"))), "agrees");

    const Both<Snapshot> lone{named_graph("a = f32[8]; b = f32[8]; s = Sub(a, b); s"),
                              named_graph("c = f32[8]; d = f32[8]; t = Sub(d, c); t")};
    const Report report = compared(lone[0], lone[1]);
    COMPARE_TEXT(outcome(report), "s / t");
    VERIFY_MENTIONS(report.notes.at(0), "pin them");
    COMPARE_TEXT(outcome(compared(lone[0], lone[1], {.pins = {{"a", "d"}}})), "agrees");
  }

  void judges_a_pinned_pair() {
    const Both<Snapshot> graphs{named_graph("p = Mul(f32[8], 2); Mul(p, 3)"),
                                named_graph("q = Mul(f32[8], 3); Mul(q, 2)")};
    QCOMPARE(compared(graphs[0], graphs[1]).unpaired[0].size(), 1);
    const Report report = compared(graphs[0], graphs[1], {.pins = {{"p", "q"}}});
    COMPARE_TEXT(outcome(report), "p / q");
    QCOMPARE(report.first_divergence()->evidence, Evidence::pin);
    VERIFY_MENTIONS(error_of([&] { compared(graphs[0], graphs[1], {.pins = {{"p", "none"}}}); }),
                    "B computes no tensor called 'none'");
  }

  void lets_saved_tensors_stand_in() {
    const Snapshot known = named_graph("t = Relu(f32[4]); y = Mul(t, 2); y");
    const Snapshot custom = named_graph("t = !Relu(f32[4]); y = Mul(t, 2); y");
    const auto with_saved = [&](const char* saved) {
      const std::vector<Tensor> given = tensors(fmt::format("f32[4]{{-1,2,-3,4}}; {}", saved));
      return outcome(compare_models({Given{known, {{"in0", given[0]}}}, Given{custom, {}, {{"t", given[1]}}}}, {}));
    };
    COMPARE_TEXT(with_saved("f32[4]{0,2,0,4}"), "agrees");
    COMPARE_TEXT(with_saved("f32[4]{1,2,3,4}"), "t / t");
    VERIFY_MENTIONS(error_of([&] { with_saved("f32[3]{1}"); }), "the saved tensor 't' is float32[3]");
  }

  void compares_a_model_with_a_device() {
    const Snapshot model = named_graph("p = Mul(f32[2], 2); q = Add(p, 1); r = Mul(q, 3); r");
    const auto on_device = [&](const char* saved) {
      const std::vector<Tensor> given = tensors(fmt::format("f32[2]{{1,2}}; {}", saved));
      return compare_with_saved({model, {{"in0", given[0]}}, {{"q", given[1]}, {"r", given[2]}}}, {});
    };
    COMPARE_TEXT(outcome(on_device("f32[2]{3,5}; f32[2]{9,15}")), "agrees");
    COMPARE_TEXT(outcome(on_device("f32[2]{3,5}; f32[2]{9,16}")), "r / r");
    const Report inherited = on_device("f32[2]{3,6}; f32[2]{9,18}");
    COMPARE_TEXT(outcome(inherited), "p q / q");
    QCOMPARE(pair_of(inherited, "r").local.status, Status::identical);
    QCOMPARE(pair_of(inherited, "r").total.value_or(Deviation()).worst, 3);
    VERIFY_MENTIONS(error_of([&] { compare_with_saved({model}, {}); }), "without the input 'in0'");
  }

  void looks_inside_control_flow() {
    const char* loop =
        "l = While(i32[]{0}, f32[4]{..}, f32[4]){Less(%0, i32[]{5})}{Add(%0, i32[]{1}); "
        "m = Minimum(Add(%1, 1), @); m; Add(Tanh(%2), m)}; l#2";
    COMPARE_TEXT(outcome(compared(replaced(loop, "@", "9"), replaced(loop, "@", "10"))), "agrees");
    const Report report = compared(replaced(loop, "@", "9"), replaced(loop, "@", "6"));
    COMPARE_TEXT(outcome(report), "m / m");
    VERIFY_MENTIONS(report.first_divergence()->place, "the body of canon.While 'l', iteration 2");
  }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "compare_test.moc"
