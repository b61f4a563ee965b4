#include <QTest>

#include "core/eval/memo.h"
#include "core/eval/statistics.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

constexpr std::size_t plenty = 1U << 20U;

Term output(const Snapshot& graph, const NamedTensors& inputs, std::size_t index = 0) {
  return interpreter_of(graph, inputs).term(graph[graph.outputs().at(index)].operands[0]);
}

}  // namespace

class InterpreterTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void only_what_a_value_depends_on_is_computed_and_that_once() {
    const Written w("t = Tanh($f32[4]{~}); Add(t, t); Exp(t); Abs(f32[4])");
    Memo memo(0);
    memo.compute(output(w.graph, w.given));
    QCOMPARE(memo.kernel_runs(), 2U);
  }

  void a_shape_needs_no_arithmetic() {
    const Written w("Shape(Tanh($f32[4,2]{~}))");
    Memo memo(0);
    QCOMPARE(memo.compute(output(w.graph, w.given)).ints(), (Ints{4, 2}));
    QCOMPARE(memo.kernel_runs(), 0U);
  }

  void what_cannot_be_evaluated_is_named_and_spoils_only_its_users() {
    const Written w("x = $f32[1]{-2}; Neg(!Tanh(x)); Neg(f32[1]); Neg(x)");
    VERIFY_MENTIONS(error_of([&] { output(w.graph, w.given, 0); }), "canon.Tanh 'n1': it is marked");
    VERIFY_MENTIONS(error_of([&] { output(w.graph, w.given, 1); }), "'in1': no tensor was given");
    QCOMPARE(output(w.graph, w.given, 2).real(), 2.0);
  }

  void a_memo_keeps_to_its_budget_and_forgets_the_oldest_first() {
    const Written w("x = $f32[100]{~}; Tanh(x); Exp(x); Neg(x)");
    Memo memo(800);
    for (const auto& [index, runs] :
         std::vector<std::pair<int, std::size_t>>{{0, 1}, {1, 2}, {0, 2}, {2, 3}, {0, 3}, {1, 4}}) {
      memo.compute(output(w.graph, w.given, index));
      QCOMPARE(memo.kernel_runs(), runs);
      QVERIFY(memo.bytes() <= 800);
    }
  }

  void a_memo_tells_attributes_and_contents_apart() {
    const Written w(
        "x = $f32[1]{-4}; LeakyRelu(x, alpha=0.5); LeakyRelu(x, alpha=0.25); LeakyRelu($f32[1]{-8}, alpha=0.25)");
    Memo memo(plenty);
    std::vector<Tensor> results;
    for (const int index : {0, 1, 2}) results.push_back(memo.compute(output(w.graph, w.given, index)));
    COMPARE_TEXT(disagreement(results, tensors("f32[1]{-2}; f32[1]{-1}; f32[1]{-2}")), "");
  }

  void steps_that_only_respell_a_value_or_lie_elsewhere_cost_no_arithmetic() {
    const Written w("x = $f32[4]{~}; tf.Tanh(tf.Identity(tf.Exp(x))); tf.Mul(tf.Mul(x, 2), 3)");
    const Run run(w.graph, builtin_pipeline("tflite"));
    VERIFY_MENTIONS(run.rules(), "MergeScales");
    Memo memo(plenty);
    for (int step = 0; step <= run.history->size(); ++step) {
      memo.compute(output(Cursor(run.history, step).graph(), w.given));
      QCOMPARE(memo.kernel_runs(), 2U);
    }
  }

  void of_a_long_chain_a_memo_keeps_what_was_asked_for_and_a_link_now_and_then() {
    constexpr Int count = 100'000;
    Terms chain{Tensor::filled(DType::f32, {count}, 1)};
    while (chain.size() <= 40)
      chain.push_back(derive(chain[0].type(), {chain.back()}, [](const Job& job) { return job[0]; }));
    Memo memo(1U << 30U);
    for (int asked = 0; asked < 2; ++asked) memo.compute(chain.back());
    QCOMPARE(memo.kernel_runs(), 40U);
    QVERIFY(memo.bytes() <= 10 * count * sizeof(float));
    memo.compute(chain[19]);
    QVERIFY(memo.kernel_runs() < 45);
  }

  void a_convolution_is_not_computed_again_when_its_filter_changes_layout() {
    const Written w("tf.Conv2D($f32[1,5,5,2]{~}, f32[3,3,2,4]{~}, strides={1,1,1,1}, padding='SAME')");
    const Run run(w.graph, builtin_pipeline("tflite"));
    VERIFY_MENTIONS(run.rules(), "Conv2D");
    Memo memo(plenty);
    memo.compute(output(w.graph, w.given));
    const std::size_t runs = memo.kernel_runs();
    memo.compute(output(Cursor(run.history, 1).graph(), w.given));
    QCOMPARE(memo.kernel_runs(), runs);
  }

  void an_evaluation_can_be_cancelled() {
    const Written w("Tanh($f32[4]{~})");
    std::stop_source source;
    source.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, Memo(0).compute(output(w.graph, w.given), source.get_token()));
  }

  void generated_inputs_follow_the_seed_and_fill_unknown_dimensions() {
    const Written w("Add(f32[?,3], f32[?,3])");
    const NamedTensors inputs = generate_inputs(w.graph, 7, 2);
    QCOMPARE(inputs.at("in0").dims(), (Ints{2, 3}));
    QVERIFY(inputs.at("in0") != inputs.at("in1"));
    QVERIFY(inputs == generate_inputs(w.graph, 7, 2));
    QVERIFY(inputs != generate_inputs(w.graph, 8, 2));
    VERIFY_MENTIONS(error_of([] { generate_inputs(Written("Abs(f32[*])").graph, 0); }), "--input-shape in0=");
  }

  void numpys_wide_types_are_narrowed_if_they_fit() {
    const Written w("Gather(f32[2], i32[1])");
    std::vector<std::string> notes;
    const auto match = [&](const char* name, const char* tensor) {
      return match_inputs(w.graph, {{name, tensors(tensor)[0]}}, notes);
    };
    QVERIFY(match("in0:0", "f64[2]{1,2}").at("in0") == tensors("f32[2]{1,2}")[0]);
    VERIFY_MENTIONS(notes.at(0), "converted from float64 to float32");
    match("in0", "f64[2]{1,-1e300}");
    VERIFY_MENTIONS(notes.at(1), "became infinite");
    VERIFY_MENTIONS(error_of([&] { match("in1", "i64[1]{5e9}"); }), "do not fit");
  }

  void statistics_of_a_long_tensor_join_up() {
    constexpr Int count = 5000;
    const auto ramp = [](bool has_nan) {
      return Tensor::build<double>({count}, [&](std::span<double> out) {
        for (Int i = 0; i < count; ++i) out[i] = 1e9 + static_cast<double>((i + 2000) % count);
        if (has_nan) out[4321] = NAN;
      });
    };
    // 0 to n − 1 have the variance (n² − 1) / 12.
    const Statistics s = statistics_of(ramp(false));
    QCOMPARE((std::vector{s.min, s.max}), (std::vector{1e9, 1e9 + 4999}));
    QCOMPARE(s.mean, 1e9 + 2499.5);
    QVERIFY(std::abs(s.deviation - std::sqrt(((count * count) - 1) / 12.0)) < 1e-6);
    QCOMPARE(s.largest, 2999);
    QCOMPARE(statistics_of(ramp(true)).largest, 4321);
  }

  void statistics_set_aside_what_is_not_finite() {
    const Statistics s = statistics_of(tensors("f32[5]{0,nan,4,-inf,2}")[0]);
    QCOMPARE((std::vector{s.min, s.max, s.mean}), (std::vector{0.0, 4.0, 2.0}));
    QCOMPARE((Ints{s.zeros, s.nans, s.infinities}), (Ints{1, 1, 1}));
    const std::vector<Tensor> sides = tensors("f32[3]{1,inf,nan}; f32[3]{3,inf,nan}");
    COMPARE_TEXT(disagreement({difference(sides[0], sides[1]).to_tensor(DType::f64)}, tensors("f64[3]{2,0,0}")), "");
  }
};

QTEST_GUILESS_MAIN(InterpreterTest)
#include "interpreter_test.moc"
