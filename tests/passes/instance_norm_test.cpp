#include <QTest>

#include "tests/support/rule_cases.h"
#include "tests/support/running.h"

using namespace passlens::test;

namespace {

const QByteArray formula =
    "x = f32[2,3,4,2]; m = MEAN(x, {1,2}, keep_dims=true); v = MEAN(SQUARED_DIFFERENCE(x, m), {2,1}, keep_dims=true); "
    "g = MUL(RSQRT(ADD(v, 0.25)), f32[2]{+}); ADD(MUL(x, g), SUB(f32[2]{~}, MUL(m, g)))";

/// The formula with one piece of its text changed.
struct Variation {
  const char* from;
  const char* to;
  const char* outcome;
};

constexpr const char* fused = "-> INSTANCE_NORM";
constexpr const char* activated = "an inner op has an activation";
constexpr const char* not_by_channel = "gamma or beta varies along another axis, or enlarges the result";

const std::vector<Variation> variations{
    {"{1,2}", "{-3,-2}", fused},
    {"f32[2,3,4,2]", "f32[?,3,4,2]", fused},
    {"f32[2]{+}", "1.5", fused},
    {"f32[2]{~}", "f32[1,1,1,2]{~}", fused},
    {"DIFFERENCE(x, m)", "DIFFERENCE(m, x)", fused},
    {"ADD(MUL(x, g), SUB(f32[2]{~}, MUL(m, g)))", "ADD(SUB(2, MUL(g, m)), MUL(g, x))", fused},
    {"MUL(m, g)))", "MUL(m, g)), fused_activation_function='RELU')", fused},
    {"SUB(f32[2]{~}, MUL(m, g))", "SUB(MUL(m, g), 1)", "it is not x * g + (beta - mean * g)"},
    {"f32[2,3,4,2]", "f32[2,3,4,1,2]", "x is not a float32 image of rank 4"},
    {"m = MEAN(x,", "m = MEAN(NEG(x),", "it does not take away the mean of x"},
    {"f32[2]{+}", "f32[2]", "gamma or beta is not a constant"},
    {"f32[2]{~}", "f32[2]", "gamma or beta is not a constant"},
    {"RSQRT", "SQRT", "g is not gamma * rsqrt(variance + epsilon)"},
    {"0.25", "f32[2]{+}", "epsilon is not one constant number"},
    {"0.25", "f32[1,1,1,1,1]{1}", "epsilon is not one constant number"},
    {"DIFFERENCE(x, m)", "DIFFERENCE(x, 1)", "the variance is not that of x"},
    {"{1,2}", "i32[2]", "the axes of a mean are not constant"},
    {"{1,2}", "{0,1,2}", "a mean is not over the height and the width"},
    {"{2,1}", "{2,3}", "a mean is not over the height and the width"},
    {"f32[2,3,4,2]; m = MEAN(x, {1,2}, keep_dims=true)", "f32[1,3,4,2]; m = MEAN(x, {1,2})", "a mean drops its axes"},
    {"0.25", "0.25, fused_activation_function='RELU6'", activated},
    {"f32[2]{+}", "f32[2]{+}, fused_activation_function='RELU6'", activated},
    {"MUL(x, g)", "MUL(x, g, fused_activation_function='RELU')", activated},
    {"MUL(m, g)", "MUL(m, g, fused_activation_function='RELU')", activated},
    {"MUL(m, g)", "MUL(m, g), fused_activation_function='RELU'", activated},
    {"f32[2]{+}", "f32[4,1]{+}", not_by_channel},
    {"f32[2]{~}", "f32[1,1,1,1,2]{~}", not_by_channel},
};

}  // namespace

class InstanceNormTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void it_fuses_the_formula_and_nothing_that_only_resembles_it() {
    std::vector<RuleCase> cases;
    for (const auto& [from, to, outcome] : variations) {
      QVERIFY2(formula.contains(from), from);
      const QByteArray graph = QByteArray(formula).replace(from, to);
      COMPARE_TEXT(outcome_of({"FuseInstanceNorm", graph.constData(), outcome}), outcome);
      cases.push_back({"FuseInstanceNorm", "", outcome});
    }
    COMPARE_TEXT(left_untested(cases, {"fuse_instance_norm.cpp"}), "");
  }
};

QTEST_GUILESS_MAIN(InstanceNormTest)
#include "instance_norm_test.moc"
