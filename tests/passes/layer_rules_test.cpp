#include <QTest>

#include "tests/support/rule_cases.h"
#include "tests/support/running.h"

using namespace passlens::test;

namespace {

const std::vector<RuleCase> cases{
    {"FoldScaleIntoProducer", "Mul(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), f32[2]{~})", "-> Conv2D"},
    {"FoldScaleIntoProducer", "Div(FullyConnected(f32[?,3], f32[2,3]{~}), f32[2]{+})", "-> FullyConnected"},
    {"FoldScaleIntoProducer", "Mul(f32[2]{~}, TransposeConv2D({1,2,2,2}, f32[2,1,1,3]{~}, f32[1,2,2,3]))",
     "-> TransposeConv2D"},
    // With three channels and a multiplier of two, a wrong order of the outputs shows.
    {"FoldScaleIntoProducer", "Mul(DepthwiseConv2D(f32[2,4,4,3], f32[1,2,2,6]{~}), f32[6]{~})", "-> DepthwiseConv2D"},
    {"FoldScaleIntoProducer", "w = f32[2,2,2,3]{~}; Mul(Conv2D(f32[2,4,4,3], w), 2); Conv2D(f32[2,4,4,3], w)",
     "-> Conv2D Conv2D"},
    {"FoldScaleIntoProducer", "Div(2, Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}))",
     "it does not scale floats by a moderate constant"},
    {"FoldScaleIntoProducer", "Div(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), f32[2]{1,0})",
     "it does not scale floats by a moderate constant"},
    {"FoldScaleIntoProducer", "Mul(Conv2D(f32[2,4,4,3], f32[2,1,1,3]), 2)",
     "its input is not a layer with constant weights"},
    {"FoldScaleIntoProducer", "c = Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}); Mul(c, 2); c", "the layer has another user"},
    {"FoldScaleIntoProducer", "Mul(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), f32[3,1]{~})",
     "the constant does not follow the channels"},

    {"MergeScales", "Div(Mul(f32[2,3], f32[3]{+}), 4)", "-> Mul"},
    {"MergeScales", "Mul(Add(f32[3], 1), 2)", "its input is not of the same kind"},
    {"MergeScales", "m = Mul(f32[3], 2); Mul(m, 2); m", "its input has another user"},
    {"MergeScales", "Mul(Mul(f32[2,3], f32[3]{+}), f32[2,1]{~})", "the constants vary along different axes"},
    {"MergeShifts", "Sub(Add(1, f32[2,3]), f32[3]{+})", "-> Add"},
    {"MergeShifts", "Sub(Add(f32[3], 1e7), 1e7)", "its operand is not a moderate float constant"},

    {"HoistScaleAboveShift", "Mul(Sub(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), f32[2]{~}), f32[2]{~})",
     "-> Conv2D Mul Add"},
    {"HoistScaleAboveShift", "Mul(Sub(1, Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~})), 2)", "its input is not a shift"},
    {"HoistScaleAboveShift", "s = Add(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), 1); Mul(s, 2); s",
     "the shift has another user"},
    {"HoistScaleAboveShift", "Mul(Add(f32[3], 1), 2)", "nothing above the shift could absorb the scale"},
    {"HoistScaleAboveShift", "Mul(Add(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), f32[3,1]{~}), f32[2]{~})",
     "the constants vary along different axes"},

    {"FoldScaleIntoConsumers",
     "root = Mul(f32[2,4,4,3], f32[3]{+}); Conv2D(root, f32[2,2,2,3]{~}); DepthwiseConv2D(root, f32[1,2,2,6]{~})",
     "-> Conv2D DepthwiseConv2D"},
    {"FoldScaleIntoConsumers",
     "root = Mul(f32[2,4,4,3], f32[3]{+}); Conv2D(Pad(root, i32[4,2]{0,0,1,1,1,1,0,0}), f32[2,2,2,3]{~})",
     "-> Pad Conv2D"},
    {"FoldScaleIntoConsumers",
     "root = Mul(f32[2,4,4,3], f32[3]{+}); Conv2D(Pad(root, i32[4,2]{0,0,1,1,1,1,0,0}, 1), f32[2,2,2,3]{~})",
     "a user is not a layer with constant weights"},
    {"FoldScaleIntoConsumers", "root = Mul(f32[2,4,4,3], f32[3]{+}); Conv2D(root, f32[2,2,2,3]{~}); root",
     "a user is not a layer with constant weights"},
    {"FoldScaleIntoConsumers", "root = Mul(f32[2,4,4,3], f32[3]{+}); Conv2D(root, f32[3,1,1,1]{~})",
     "a convolution has groups"},
    {"FoldScaleIntoConsumers", "root = Mul(f32[2,4,4,3], f32[4,1]{~}); Conv2D(root, f32[2,2,2,3]{~})",
     "the constant does not follow the channels"},
    {"FoldScaleIntoConsumers", "root = Mul(Mul(f32[2,4,4,3], f32[2,4,4,3]), 0.5); Conv2D(root, f32[2,2,2,3]{~})",
     "it may be the last factor of a GELU or a hard swish"},
    {"FoldShiftIntoConsumers",
     "root = Sub(f32[2,4,4,3], f32[3]{+}); Conv2D(root, f32[2,2,2,3]{~}); DepthwiseConv2D(root, f32[1,2,2,6]{~})",
     "-> Conv2D Add DepthwiseConv2D Add"},
    {"FoldShiftIntoConsumers", "root = Add(f32[?,3], f32[3]{+}); FullyConnected(root, f32[2,3]{~})",
     "-> FullyConnected Add"},
    {"FoldShiftIntoConsumers", "root = Add(f32[2,4,4,3], f32[3]{+}); Conv2D(root, f32[2,2,2,3]{~}, pads={0,1,0,1})",
     "padding would miss the shift"},
    {"FoldShiftIntoConsumers",
     "root = Add(f32[2,4,4,3], f32[3]{+}); Conv2D(Pad(root, i32[4,2]{0,0,1,1,1,1,0,0}), f32[2,2,2,3]{~})",
     "a user is not a layer with constant weights"},
    {"FoldShiftIntoConsumers",
     "root = Add(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), 1); FullyConnected(root, f32[2,2]{~})",
     "the layer before it will take it as a bias"},
    {"FoldShiftIntoConsumers", "root = Sub(1, f32[2,4,4,3]); Conv2D(root, f32[2,2,2,3]{~})",
     "it does not shift floats by a moderate constant"},

    {"ResolveBatchNorm", "BatchNorm(f32[2,4,4,3], f32[3]{+}, f32[3]{+}, f32[3]{+}, f32[3]{0.001}, epsilon=0.01)",
     "-> Add Rsqrt Mul Mul Mul Sub Add"},
    {"MatMulToFullyConnected", "MatMul(f32[2,4,3], f32[3,3]{~})", "-> Transpose FullyConnected"},
    {"MatMulToFullyConnected", "MatMul(f32[2,3], f32[3,3]{~}, transpose_b=true)", "-> FullyConnected"},
    {"MatMulToFullyConnected", "MatMul(f32[2,3], f32[3,3])", "its right side is not a constant matrix"},
    {"MatMulToFullyConnected", "MatMul(f32[3,3], f32[3,3]{~}, transpose_a=true)", "its left side is transposed"},
    {"MaximumToRelu", "Maximum(0, f32[9])", "-> Relu"},
    {"MaximumToRelu", "Maximum(f32[3], f32[2,3]{0})", "it does not hold floats above zero"},
    {"MinimumOfReluToRelu6", "Minimum(Relu(f32[20]), 6)", "-> Relu6"},
    {"MinimumOfReluToRelu6", "Minimum(Relu(f32[3]), 5)", "it does not hold a Relu below 6"},
    {"ReluOfMinimumToRelu6", "Relu(Minimum(6, f32[20]))", "-> Relu6"},
    {"ReluOfMinimumToRelu6", "Relu(Maximum(f32[3], 6))", "its input is not held below 6"},

    {"RecoverDilation",
     "BatchToSpace(Conv2D(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2}), f32[2,2,2,3]{~}), {2,2}, "
     "i32[2,2]{0,1,2,0})",
     "-> Conv2D"},
    {"RecoverDilation", "BatchToSpace(Relu(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2})), {2,2}, i32[2,2]{0})",
     "its input is not a convolution"},
    {"RecoverDilation",
     "c = Conv2D(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2}), f32[2,2,2,3]{~}); BatchToSpace(c, {2,2}, "
     "i32[2,2]{0}); c",
     "the convolution has another user"},
    {"RecoverDilation",
     "BatchToSpace(Conv2D(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2}), f32[2,2,2,3]{~}, strides={2,2}), {2,2}, "
     "i32[2,2]{0})",
     "the convolution is strided, dilated or padded"},
    {"RecoverDilation", "BatchToSpace(Conv2D(f32[2,4,4,3], f32[2,2,2,3]{~}), {2,1}, i32[2,2]{0})",
     "the convolution does not read a SpaceToBatch"},
    {"RecoverDilation",
     "BatchToSpace(Conv2D(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2}), f32[2,2,2,3]{~}), {2,2}, i32[2,2])",
     "blocks or borders are not constant"},
    {"RecoverDilation",
     "BatchToSpace(Conv2D(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2}), f32[2,2,2,3]{~}), {4,1}, i32[2,2]{0})",
     "the blocks differ"},
    {"RecoverDilation",
     "BatchToSpace(Conv2D(SpaceToBatch(f32[2,4,4,3], {2,2}, i32[2,2]{2}), f32[2,2,2,3]{~}), {2,2}, "
     "i32[2,2]{3,0,0,0})",
     "it crops more than was padded"},
};

}  // namespace

class LayerRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_rule_keeps_the_values_or_says_why_it_declines_data() {
    QTest::addColumn<int>("row");
    for (int row = 0; row < std::ssize(cases); ++row) QTest::addRow("%s %s", cases[row].rule, cases[row].graph) << row;
  }
  void a_rule_keeps_the_values_or_says_why_it_declines() {
    QFETCH(int, row);
    COMPARE_TEXT(outcome_of(cases[row]), cases[row].outcome);
  }

  void every_rule_and_every_reason_has_a_case() {
    COMPARE_TEXT(left_untested(cases, {"fold_weights.cpp", "layers.cpp"}), "");
  }
};

QTEST_GUILESS_MAIN(LayerRulesTest)
#include "layer_rules_test.moc"
