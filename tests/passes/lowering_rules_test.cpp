#include <QTest>

#include "tests/support/rule_cases.h"
#include "tests/support/running.h"

using namespace passlens::test;

namespace {

const std::vector<RuleCase> cases{
    {"CanonicalizeConv2D", "tf.Conv2D(f32[?,?,?,3], f32[3,3,3,2]{~}, strides={1,2,2,1}, padding='SAME')",
     "-> Transpose Conv2D"},
    {"CanonicalizeConv2D", "tf.Conv2D(f32[2,4,4,3], f32[?,1,3,2], strides={1,1,1,1}, padding='SAME')",
     "the shape of its filter is not known"},
    {"CanonicalizeFusedBatchNorm", "n = tf.FusedBatchNormV3(f32[1,1,1,2], f32[2], f32[2], f32[2], f32[2]); n; n#1",
     "a result that serves training is in use"},
    {"CanonicalizeBatchNormWithGlobalNormalization",
     "tf.BatchNormWithGlobalNormalization(f32[1,1,1,?], f32[?], f32[?], f32[?], f32[?])",
     "the number of channels is not known"},
    {"CanonicalizeConcatV2", "tf.ConcatV2(f32[2], f32[2], i32[])", "its axis is not a constant"},
    {"CanonicalizeGatherV2", "tf.GatherV2(f32[2], {0}, i32[])", "its axis is not a constant"},
    {"CanonicalizeEinsum", "tf.Einsum(f32[?,3], f32[2,3], equation='ab,cb->ca')", "-> Transpose MatMul Transpose"},
    {"CanonicalizeEinsum", "tf.Einsum(f32[*], f32[2], equation='a,a->')", "a shape that it needs is not known"},

    {"ConvertConv2D", "Conv2D(f32[2,4,4,3], f32[2,3,3,3]{~}, pads={1,1,1,1})", "-> CONV_2D"},
    // Padding is not SAME just because there is some.
    {"ConvertConv2D", "Conv2D(f32[2,4,4,3], f32[2,3,3,3]{~}, pads={2,0,1,1})", "-> PAD CONV_2D"},
    {"ConvertConv2D", "Conv2D(f32[2,4,4,3], f32[2,3,1,3]{~}, pads={1,1,0,0}, strides={1,2})", "-> PAD CONV_2D"},
    {"ConvertConv2D", "Conv2D(f32[2,4,4,3], f32[?,1,1,3])", "the shape of its filter is not known"},
    {"ConvertDepthwiseConv2D", "DepthwiseConv2D(f32[1,4,4,?], f32[1,1,1,4]{~})", "the number of channels is not known"},
    {"ConvertTransposeConv2D", "TransposeConv2D({1,3,3,1}, f32[1,2,2,1]{~}, f32[1,1,1,1], dilations={2,2})",
     "TFLite has no dilated transposed convolution"},
    {"ConvertTransposeConv2D", "TransposeConv2D({1,2,2,1}, f32[1,2,2,1]{~}, f32[1,2,2,1], pads={1,0,1,0})",
     "its padding is neither SAME nor VALID"},
    {"ConvertMaxPool2D", "MaxPool2D(f32[2,4,4,3], size={2,2}, pads={1,0,1,0})", "-> PADV2 MAX_POOL_2D"},
    {"ConvertAvgPool2D", "AvgPool2D(f32[2,4,4,3], size={2,2}, pads={1,0,1,0})",
     "its padding is not SAME, and a Pad before it would count in the average"},
    {"ConvertFullyConnected", "FullyConnected(f32[2,2,3], f32[4,3]{~})", "-> FULLY_CONNECTED"},
    {"ConvertFakeQuant", "FakeQuant(f32[2], f32[], 1)", "its range is not constant"},
    {"ConvertFakeQuant", "FakeQuant(f32[2], f32[2]{0}, f32[2]{1})", "TFLite has no range for each channel"},
    {"ConvertFakeQuant", "FakeQuant(f32[2], 0, 1, narrow_range=true)", "TFLite does not run a narrow range"},

    {"NarrowParameters", "STRIDED_SLICE(f32[4], i64[1]{1}, i64[1]{1e18}, $i64[1]{2})", "-> CAST STRIDED_SLICE"},
    {"NarrowParameters", "ADD(i64[2], i64[2]{1})", "the rule is not tried on this op"},
    {"NarrowParameters", "RESHAPE(i64[2], {2,1})", "it has no 64-bit parameter"},
    {"WidenIndices", "ONE_HOT($u8[2]{0,2}, i32[]{3}, 1, 0)", "-> CAST ONE_HOT"},
    {"WidenIndices", "GATHER(u8[2], {0})", "its indices have 32 bits or more"},
    {"RemoveOpWithoutAxes", "SUM(f32[], {})", "-> "},
    {"RemoveOpWithoutAxes", "SUM(i8[2]@(1,0), {})@(2,0)", "it rounds to another scale"},
    {"RemoveOpWithoutAxes", "SUM(f32[2], i32[]{0})", "it acts on some axis"},
    {"PlainStridedSlice", "STRIDED_SLICE(f32[2,3,4], {0,0,-1}, {0,0,0}, {1,1,-2}, new_axis_mask=1, ellipsis_mask=2)",
     "-> STRIDED_SLICE EXPAND_DIMS"},
    {"PlainStridedSlice", "STRIDED_SLICE(f32[2,3], $i32[2]{0,1}, {0,2}, {1,1}, ellipsis_mask=1, shrink_axis_mask=2)",
     "-> CONCATENATION GATHER STRIDED_SLICE"},
    {"PlainStridedSlice", "STRIDED_SLICE(f32[?,3], {0,0}, {0,0}, {1,1}, ellipsis_mask=1, new_axis_mask=2)",
     "-> EXPAND_DIMS"},
    {"PlainStridedSlice", "STRIDED_SLICE(f32[2], {0}, {1}, {1})", "it has neither an ellipsis nor a new axis"},
    {"PlainStridedSlice", "STRIDED_SLICE(f32[2], i32[?], i32[?], i32[?], new_axis_mask=1)",
     "its entries cannot be counted"},
    {"FoldEmptySlice", "STRIDED_SLICE(f32[3,2], {9}, {2}, {1})", "-> "},
    {"FoldEmptySlice", "STRIDED_SLICE(f32[?,2], {9}, {2}, {1})", "it may have elements"},
    {"ClampSliceBegin", "STRIDED_SLICE(f32[?,3], {-1,-9}, {9,2}, {1,1})", "-> STRIDED_SLICE"},
    {"ClampSliceBegin", "STRIDED_SLICE(f32[3], {-3}, {2}, {1})", "it begins within every axis of known size"},
    {"ClampSliceBegin", "STRIDED_SLICE(f32[3], {-9}, {-9}, {-1})", "XNNPACK does not take it over"},
    {"ClampSliceBegin", "STRIDED_SLICE(f32[3], {-9}, {2}, {1}, new_axis_mask=1)",
     "its entries do not follow the axes yet"},
    {"TransposeLeftMatrices", "BATCH_MATMUL(f32[3,2,4], f32[1,5,2], adj_x=true, adj_y=true)",
     "-> TRANSPOSE BATCH_MATMUL"},
    {"TransposeLeftMatrices", "BATCH_MATMUL(f32[3,2,4], f32[3,2,5], adj_x=true)", "TFLite will not stack its rows"},
    {"TransposeLeftMatrices", "BATCH_MATMUL(f32[3,4,2], f32[1,2,5])", "its left side is not transposed"},
    {"IntegerSquareToMul", "SQUARE($i32[2]{-3,4})", "-> MUL"},
    {"IntegerSquareToMul", "SQUARE(f32[2])", "it does not act on plain integers"},
    {"SplitSquaredDifference", "SQUARED_DIFFERENCE(f32[1,2,2,2,3], f32[2,1])", "-> SUB MUL"},
    {"SplitSquaredDifference", "SQUARED_DIFFERENCE(f32[2,3], f32[3])", "TFLite runs it as it is"},
    {"ReverseAxisByAxis", "REVERSE_V2(f32[2,3], {0,1})", "-> REVERSE_V2 REVERSE_V2"},
    {"ReverseAxisByAxis", "REVERSE_V2(f32[2,3], {1})", "it does not name several constant axes"},
    {"IntegerReluToBounds", "RELU6(i8[20])", "-> MAXIMUM MINIMUM"},
    {"IntegerReluToBounds", "RELU(f32[2])", "it does not act on plain integers"},
    {"ResizeAsFloat", "RESIZE_BILINEAR(u8[1,2,2,1], {3,3})", "-> CAST RESIZE_BILINEAR"},
    {"ResizeAsFloat", "RESIZE_BILINEAR(f32[1,2,2,1], {3,3})", "its input is a float, or stands for one"},
    {"ComputeInWiderType", "SUB(u8[20], u8[]{128})", "-> CAST SUB CAST"},
    {"ComputeInWiderType", "LESS(f16[20], f16[]{0})", "-> CAST LESS"},
    {"ComputeInWiderType", "s = SPLIT(i32[]{0}, bool[8], num_splits=2); s; s#1", "-> CAST SPLIT CAST CAST"},
    {"ComputeInWiderType", "TANH(f32[2])", "TFLite runs it on this type"},
    {"ComputeInWiderType", "TANH(f64[2])", "TFLite runs it on no wider type"},
};

}  // namespace

class LoweringRulesTest : public QObject {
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
    COMPARE_TEXT(left_untested(cases, {"canonicalize.cpp", "einsum.cpp", "convert_to_tfl.cpp", "legalize.cpp",
                                       "plain_slices.cpp"}),
                 "");
  }
};

QTEST_GUILESS_MAIN(LoweringRulesTest)
#include "lowering_rules_test.moc"
