#include <QTest>

#include "tests/support/rule_cases.h"
#include "tests/support/running.h"

using namespace passlens::test;

namespace {

const std::vector<RuleCase> cases{
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[2]{~})", "-> CONV_2D"},
    {"FuseConv2DAdd", "ADD(1.5, CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}))", "-> CONV_2D"},
    {"FuseConv2DAdd",
     "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[1]{~}, fused_activation_function='RELU6')",
     "-> CONV_2D"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[1,1,1,2]{~})", "-> CONV_2D"},
    // A bias that another layer shares must stay as it is.
    {"FuseConv2DAdd", "b = f32[3]{~}; c = CONV_2D(f32[2,4,4,3], f32[3,1,1,3]{~}, b); ADD(c, b); MUL(f32[3], b)",
     "-> CONV_2D MUL"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[2])",
     "neither operand is a constant"},
    {"FuseConv2DAdd", "ADD(TANH(f32[2]), 1)", "its input is not that kind of layer"},
    {"FuseConv2DAdd", "c = CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}); ADD(c, 1); c",
     "the layer has another user"},
    {"FuseConv2DAdd", "c = CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}); ADD(c, 1); ADD(c, 2)",
     "the layer has another user"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}, fused_activation_function='RELU'), 1)",
     "the layer has an activation already"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f64[1,1,1,1], f64[1,1,1,1]{~}, f64[1]{~}), f64[]{1})",
     "the layer does not compute in float32"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[4,1]{~})",
     "the constant varies along another axis, or enlarges the result"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[1,1,1,1,2]{~})",
     "the constant varies along another axis, or enlarges the result"},
    {"FuseConv2DAdd", "ADD(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]), 1)", "the bias is not a constant"},
    {"FuseConv2DSub", "SUB(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}), f32[2]{~})", "-> CONV_2D"},
    {"FuseConv2DSub", "SUB(f32[2]{~}, CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}))",
     "it does not subtract a constant"},
    {"FuseDepthwiseConv2DAdd", "ADD(DEPTHWISE_CONV_2D(f32[2,4,4,3], f32[1,2,2,6]{~}, f32[6]{~}), f32[6]{~})",
     "-> DEPTHWISE_CONV_2D"},
    {"FuseDepthwiseConv2DSub", "SUB(DEPTHWISE_CONV_2D(f32[2,4,4,3], f32[1,2,2,6]{~}, f32[6]{~}), 2)",
     "-> DEPTHWISE_CONV_2D"},
    {"FuseFullyConnectedAdd", "ADD(FULLY_CONNECTED(f32[?,3], f32[2,3]{~}), f32[2]{~})", "-> FULLY_CONNECTED"},
    {"FuseFullyConnectedSub", "SUB(FULLY_CONNECTED(f32[?,3], f32[2,3]{~}), f32[2]{~})", "-> FULLY_CONNECTED"},
    {"FuseTransposeConvAdd", "ADD(TRANSPOSE_CONV({1,2,2,2}, f32[2,1,1,3]{~}, f32[1,2,2,3]), f32[2]{~})",
     "-> TRANSPOSE_CONV"},
    {"FuseTransposeConvSub", "SUB(TRANSPOSE_CONV({1,2,2,2}, f32[2,1,1,3]{~}, f32[1,2,2,3]), 1)", "-> TRANSPOSE_CONV"},

    {"FuseRelu", "RELU(CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}))", "-> CONV_2D"},
    {"FuseRelu", "RELU6(ADD(i8[64]@(0.1,3), i8[64]@(0.2,-5))@(0.1,-20))@(0.1,-20)", "-> ADD"},
    {"FuseRelu", "RELU(ADD(i8[64]@(0.1,3), i8[64]@(0.2,-5))@(0.1,-20))@(0.05,-128)",
     "it rounds to another scale, which fusing would not do"},
    {"FuseRelu", "RELU(L2_NORMALIZATION(f32[2,3]))", "its input has no room for an activation"},
    {"FuseFullyConnectedAdd", "ADD(FULLY_CONNECTED(i8[2,3]@(1,0), i8[2,3]{~}@(1,0))@(99,0), i8[2]{~}@(1,0))@(99,0)",
     "the layer's result is rounded before the constant is added"},
    {"FusePad",
     "CONV_2D(PADV2(i8[1,4,4,1]@(1,5), i32[4,2]{0,0,1,1,1,1,0,0}, i8[]{5}@(1,5))@(1,5), i8[1,3,3,1]{~}@(1,0), "
     "i32[1]{7}@(1,0), padding='VALID')@(200,0)",
     "-> CONV_2D"},
    {"FusePad",
     "CONV_2D(PADV2(i8[1,4,4,1]@(1,5), i32[4,2]{0,0,1,1,1,1,0,0}, i8[]{0}@(1,5))@(1,5), i8[1,3,3,1]{~}@(1,0), "
     "i32[1]{7}@(1,0), padding='VALID')@(200,0)",
     "the border's value would show in the result"},
    {"FusePad",
     "MAX_POOL_2D(PADV2(i8[1,4,4,1]@(1,5), i32[4,2]{0,0,1,1,1,1,0,0}, i8[]{-128}@(1,5))@(1,5), filter_height=3, "
     "filter_width=3, padding='VALID')@(1,5)",
     "-> MAX_POOL_2D"},
    {"MergeConcatenations", "CONCATENATION(CONCATENATION(u8[9]@(1,9), u8[9]@(2,0))@(3,7), u8[9]@(1,0))@(3,7)",
     "-> CONCATENATION"},
    {"MergeConcatenations", "CONCATENATION(CONCATENATION(u8[9]@(1,9), u8[9]@(2,0))@(2,7), u8[9]@(1,0))@(3,7)",
     "the inner one rounds to another scale"},
    {"FuseRelu", "RELU6(MUL(f32[9], f32[9]))", "-> MUL"},
    {"FuseRelu", "c = CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}); RELU(c); TANH(c)",
     "the layer has another user"},
    {"FuseRelu", "RELU(ADD(f32[2], 1, fused_activation_function='RELU6'))", "the layer has an activation already"},
    {"FuseRelu", "RELU(!CONV_2D(f32[2,4,4,3], f32[2,1,1,3]{~}, f32[2]{~}))", "the layer cannot be evaluated"},
    {"FuseRelu", "RELU(TANH(f32[2]))", "its input has no room for an activation"},
    {"FuseRelu", "RELU(CONCATENATION(f32[2], f32[2]))", "its input has no room for an activation"},

    {"FusePad", "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]{0,0,1,1,1,1,0,0}), f32[2,3,3,3]{~}, f32[2]{~}, padding='VALID')",
     "-> CONV_2D"},
    {"FusePad",
     "MAX_POOL_2D(PADV2(f32[2,4,4,3], i32[4,2]{0,0,1,1,1,1,0,0}, -inf), filter_height=3, filter_width=3, "
     "padding='VALID')",
     "-> MAX_POOL_2D"},
    {"FusePad",
     "MAX_POOL_2D(PAD(f32[2,4,4,3], i32[4,2]{0,0,1,1,1,1,0,0}), filter_height=3, filter_width=3, padding='VALID')",
     "the border's value would show in the result"},
    {"FusePad", "CONV_2D(f32[2,4,4,3], f32[2,3,3,3]{~}, f32[2]{~}, padding='VALID')", "its input is not padded"},
    {"FusePad", "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]{0,0,1,1,1,1,0,0}), f32[2,3,3,3]{~}, f32[2]{~})",
     "it pads by itself too"},
    {"FusePad", "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]), f32[2,3,3,3]{~}, f32[2]{~}, padding='VALID')",
     "the amounts are not constant"},
    {"FusePad", "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]{1,0,1,1,1,1,0,0}), f32[2,3,3,3]{~}, f32[2]{~}, padding='VALID')",
     "the batch or the channels are padded"},
    {"FusePad", "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]{0,0,1,1,1,1,0,0}), f32[2,?,?,3], f32[2], padding='VALID')",
     "the shape of its filter is not known"},
    {"FusePad",
     "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]{0,0,1,1,1,1,0,0}), f32[2,3,3,3]{~}, f32[2]{~}, padding='VALID', "
     "stride_h=2, stride_w=2)",
     "SAME would pad differently"},
    {"FusePad",
     "CONV_2D(PAD(f32[2,4,4,3], i32[4,2]{0,0,1,1,0,0,0,0}), f32[1,3,1,3]{~}, f32[1], padding='VALID', stride_w=2)",
     "XNNPACK gets SAME wrong if a stride exceeds the filter"},

    {"FuseRsqrt", "DIV(f32[3]{1}, SQRT($f32[2,3]{+}))", "-> RSQRT"},
    {"FuseRsqrt", "DIV(1, TANH(f32[3]))", "it does not divide by a square root"},
    {"FuseRsqrt", "DIV(2, SQRT(f32[3]))", "the numerator is not 1"},
    {"FuseRsqrt", "DIV(f32[2,3]{1}, SQRT(f32[3]))", "the ones enlarge the result"},
    {"FuseRsqrt", "DIV(1, SQRT(f32[3]), fused_activation_function='RELU6')", "it has an activation"},

    {"FuseSquaredDifference", "s = SUB(f32[3], f32[2,1]); MUL(s, s)", "-> SQUARED_DIFFERENCE"},
    {"FuseSquaredDifference", "POW(SUB(f32[3], f32[3]), 2)", "-> SQUARED_DIFFERENCE"},
    {"FuseSquaredDifference", "SQUARE(ADD(f32[3], f32[3]))", "its input is not a difference"},
    {"FuseSquaredDifference", "s = SUB(f32[3], f32[3]); MUL(s, s, fused_activation_function='RELU6')",
     "it is not a plain square"},
    {"FuseSquaredDifference", "s = SUB(f32[3], f32[3], fused_activation_function='RELU'); MUL(s, s)",
     "the difference has an activation"},
    {"FuseSquaredDifference", "s = SUB(f32[3], f32[3]); SQUARE(s); s", "the difference has another user"},
    {"FuseSquaredDifference", "SQUARE(SUB(f32[1,1,1,2,3], f32[3]))", "TFLite has it only for floats up to rank 4"},

    {"MergeConcatenations", "CONCATENATION(f32[2,1], CONCATENATION(f32[2,2], f32[2,3], axis=-1), f32[2,1], axis=1)",
     "-> CONCATENATION"},
    {"MergeConcatenations", "CONCATENATION(f32[2], f32[2])", "no operand is a concatenation"},
    {"MergeConcatenations", "CONCATENATION(f32[2,2], CONCATENATION(f32[2,1], f32[2,1], axis=1))", "the axes differ"},
    {"MergeConcatenations", "CONCATENATION(f32[2], CONCATENATION(f32[2], f32[2], fused_activation_function='RELU'))",
     "the inner one has an activation"},
    {"MergeConcatenations", "c = CONCATENATION(f32[2], f32[2]); CONCATENATION(c, c)", "the inner one has another user"},

    {"FuseGelu", "x = f32[2,5]; MUL(MUL(x, 0.5), ADD(1, Erf(DIV(x, 1.41421356))))", "-> GELU"},
    {"FuseGelu", "x = f32[2,5]; MUL(MUL(x, 0.5), Erfc(MUL(NEG(x), 0.70710678)))", "-> GELU"},
    {"FuseGelu", "x = f32[2,5]; MUL(x, ADD(MUL(Erf(MUL(x, 0.70710678)), 0.5), 0.5))", "-> GELU"},
    {"FuseGelu", "x = f32[2,5]; MUL(x, ADD(1, Erf(MUL(x, 0.70710678))))", "-> GELU MUL"},
    {"FuseGelu", "x = f32[2,5]; MUL(x, ADD(MUL(Erf(MUL(x, 0.70710678)), 0.5), 1))",
     "neither factor is the gate of the other"},
    {"FuseGelu", "x = f32[2,5]; MUL(x, ADD(1, Erf(MUL(x, 0.7))))", "neither factor is the gate of the other"},
    {"FuseGelu", "x = f32[2,5]; MUL(x, ADD(1, Erf(MUL(f32[2,5], 0.70710678))))",
     "neither factor is the gate of the other"},
    {"FuseGelu", "MUL(f64[2], f64[2])", "it does not compute in float32"},
    {"FuseGelu", "MUL(f32[2], 2)", "it is not a product of two values and a number"},
    {"FuseApproximateGelu",
     "x = f32[2,5]; MUL(MUL(0.5, x), ADD(TANH(MUL(ADD(x, MUL(POW(x, 3), 0.044715)), 0.7978845608)), 1))", "-> GELU"},
    {"FuseApproximateGelu",
     "x = f32[2,5]; MUL(MUL(0.5, x), ADD(TANH(MUL(ADD(x, MUL(SQUARE(x), 0.044715)), 0.7978845608)), 1))",
     "neither factor is the gate of the other"},
    {"FuseHardSwish", "x = f32[2,5]; DIV(MUL(x, RELU6(ADD(x, 3))), 6)", "-> HARD_SWISH"},
    {"FuseHardSwish", "x = f32[2,5]; MUL(x, MUL(ADD(3, x, fused_activation_function='RELU6'), 0.16666667))",
     "-> HARD_SWISH"},
    {"FuseHardSwish", "x = f32[2,5]; DIV(MUL(x, RELU(ADD(x, 3))), 6)", "neither factor is the gate of the other"},
    {"FuseHardSwish", "x = f32[2,5]; MUL(x, RELU6(ADD(x, 3)), fused_activation_function='RELU')",
     "it is not a product of two values and a number"},
    {"FuseHardSwish", "x = f32[2,5]; root = MUL(x, RELU6(ADD(x, 3))); DIV(root, 6)", "its user completes the product"},
    {"FuseHardSwish", "x = f32[2,5]; DIV(MUL(x, RELU6(ADD(x, 3))), f32[1,1,1]{6})", "a constant enlarges the result"},
};

}  // namespace

class FusionRulesTest : public QObject {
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
    COMPARE_TEXT(left_untested(cases, {"fuse_layers.cpp", "fuse_arithmetic.cpp", "fuse_activations.cpp"}), "");
  }
};

QTEST_GUILESS_MAIN(FusionRulesTest)
#include "fusion_rules_test.moc"
