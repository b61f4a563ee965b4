#include <QTest>

#include "tests/support/rule_cases.h"
#include "tests/support/running.h"

using namespace passlens::test;

namespace {

const std::vector<RuleCase> cases{
    {"RemoveDeadNode", "root = Tanh(Relu(f32[2])); Abs(f32[2])", "-> Abs"},
    {"RemoveDeadNode", "Tanh(f32[2])", "it is in use"},
    {"RemoveDeadNode", "root = f32[2]; Abs(f32[2])", "it is an input or an output"},
    {"RemoveIdentity", "Identity(Tanh(f32[2]))", "-> Tanh"},
    {"FoldConstant", "Add(1, 2)", "-> "},
    {"FoldConstant", "Transpose(i64[2,3]{..}, {1,0})", "-> "},
    {"FoldConstant", "s = Unpack(f32[2,3]{~}, num=2); s#1; s", "-> "},
    {"FoldConstant", "DEQUANTIZE(f16[2]{~})", "the weights are stored small on purpose"},
    {"FoldConstant", "TRANSPOSE(i8[2,3]{~}@(0.5,3), {1,0})", "-> "},
    {"FoldConstant", "1", "it computes nothing"},
    {"FoldConstant", "If(bool[]{1}){1}{2}", "control flow has passes of its own"},
    {"FoldConstant", "Add(1, f32[])", "an operand is not a constant"},
    {"FoldConstant", "Fill({2048,2048}, 1)", "the result is far larger than the operands"},
    {"FoldConstant", "Div(i32[]{1}, i32[]{0})", "computing it fails, as it will when the model runs"},
    {"MergeTwins", "x = f32[3]; Add(x, 2); Add(x, 2)", "-> Add"},
    {"MergeTwins", "x = f32[3]; Add(x, 2); Add(x, 3); Sub(x, 2)", "no other node computes the same"},
    {"MergeTwins", "x = f32[3]; LeakyRelu(x, alpha=0.1); LeakyRelu(x, alpha=0.3)", "no other node computes the same"},
    {"MergeTwins", "root = tf.NoOp(); tf.Abs(f32[2])", "it computes nothing that could be shared"},
    {"RemoveAddZero", "Add(f32[3]{0}, f32[?,3])", "-> "},
    {"RemoveAddZero", "Sub(0, f32[3])", "no operand is the neutral element"},
    {"RemoveAddZero", "Add(f32[3], f32[2,3]{0})", "the constant enlarges the result"},
    {"RemoveAddZero", "Add(f32[?], f32[2]{0})", "the constant enlarges the result"},
    {"RemoveTimesOne", "Div(f32[3], 1)", "-> "},
    {"RemoveTimesOne", "Div(1, f32[3])", "no operand is the neutral element"},
    {"RemoveIdleOp", "Cast(f32[?], dtype=f32)", "-> "},
    {"RemoveIdleOp", "Pad(f32[?], i32[1,2]{1})", "the shape is not known"},
    {"RemoveIdleOp", "Tile(f32[2], {2})", "it changes the type or the shape"},

    {"FoldShape", "Shape(f32[2,3], out_type=i64)", "-> "},
    {"FoldShape", "Shape(f32[?,3])", "a dimension is not known"},
    {"FoldKnownDimensions", "Slice(Shape(f32[?,2,3]), {1}, {2})", "-> "},
    {"FoldKnownDimensions", "Gather(Shape(f32[?,2]), {0,1})", "a dimension that it picks is not known"},
    {"FoldKnownDimensions", "Gather(i32[2], {0})", "it does not pick from a shape"},
    {"ResolveReshapeTarget", "x = f32[?,2,3]; n = Gather(Shape(x), i32[]{0}); Reshape(x, Pack(n, i32[]{6}))",
     "-> Reshape"},
    // The shape has a second user, which must not see the answer of the first.
    {"ResolveReshapeTarget",
     "x = f32[?,2,3]; n = Gather(Shape(x), i32[]{0}); s = Pack(n, i32[]{-1}); Reshape(x, s); Reshape(f32[4], s)",
     "-> Reshape Shape Gather Pack Reshape"},
    {"ResolveReshapeTarget", "Reshape(f32[6], i32[2])", "its shape is not packed from numbers"},
    {"ResolveReshapeTarget", "x = f32[?,2,3]; n = Gather(Shape(x), i32[]{0}); Reshape(x, Pack(n, n, i32[]{-1}))",
     "not exactly one dimension is computed"},
    {"ResolveReshapeTarget", "x = f32[?,2,3]; n = Gather(Shape(x), i32[]{0}); Reshape(x, Pack(n, i32[]{0}))",
     "the other dimensions do not settle the computed one"},
    {"ResolveReshapeTarget", "x = f32[?,2,3]; n = Gather(Shape(x), i32[]{0}); Reshape(f32[?,6], Pack(n, i32[]{-1}))",
     "two dimensions would be open"},
    {"ResolveReshapeTarget", "x = f32[?,2,3]; n = Gather(Shape(x), i32[]{0}); Reshape(x, Pack(n, i32[]{4}, i32[]{-1}))",
     "the size of the rest depends on the batch"},
    {"RemoveIdleReshape", "Reshape(f32[?,3], {-1,3})", "-> "},
    {"RemoveIdleReshape", "Reshape(f32[?,?], i32[2])", "it may change the shape"},
    {"MergeReshapes", "Reshape(Reshape(f32[2,3], {6}), {3,2})", "-> Reshape"},
    {"MergeReshapes", "Reshape(f32[2,3], {6})", "its input is not a reshape"},
    {"SpellAsReshape", "ExpandDims(f32[?,3], {1})", "-> Reshape"},
    {"SpellAsReshape", "ExpandDims(f32[?,?], {1})", "more than one dimension is unknown"},
    {"KeepReducedAxes", "Reshape(Mean(f32[?,2,2,3], {1,2}), {-1,1,1,3})", "-> Mean"},
    {"KeepReducedAxes", "Reshape(Mean(f32[2,2,3], {1}), {2,3,1})", "it does more than put the axes back"},
    {"KeepReducedAxes", "m = Sum(f32[2,3], {1}); Reshape(m, {2,1}); m", "the reduction has another user"},
    {"KeepReducedAxes", "Reshape(Sum(f32[2,3], {1}, keep_dims=true), {2})",
     "its input is not a reduction that drops axes"},
    {"UnflattenFullyConnected", "Reshape(FullyConnected(Reshape(f32[?,2,3], {-1,3}), f32[4,3]{~}), {-1,2,4})",
     "-> FullyConnected"},
    {"UnflattenFullyConnected", "Reshape(FullyConnected(Reshape(f32[3,2,3], {-1,3}), f32[4,3]{~}), {2,3,4})",
     "it does not undo the first reshape"},
    {"UnflattenFullyConnected", "Reshape(FullyConnected(Reshape(f32[3,2], {2,3}), f32[3,3]{~}), {3,2})",
     "the first reshape changes the rows"},
    {"UnflattenFullyConnected", "Reshape(FullyConnected(f32[6,3], f32[2,3]{~}), {2,3,2})",
     "the layer does not read a reshape"},
    {"UnflattenFullyConnected", "c = FullyConnected(f32[6,3], f32[2,3]{~}); Reshape(c, {2,3,2}); c",
     "it is not the only user of a fully connected layer"},
    {"HoistAboveReshape", "Add(Reshape(FullyConnected(f32[6,3], f32[2,3]{~}), {2,3,2}), f32[2]{~})",
     "-> FullyConnected Add Reshape"},
    {"HoistAboveReshape", "Add(Reshape(FullyConnected(f32[6,3], f32[2,3]{~}), {3,4}), f32[4]{~})",
     "the constant does not follow the layer's channels"},
    {"HoistAboveReshape", "Add(f32[2], f32[2])", "no operand is a constant"},
    {"HoistAboveReshape", "r = Reshape(FullyConnected(f32[6,3], f32[2,3]{~}), {2,3,2}); Add(r, 1); r",
     "it is not the only user of a reshape"},
    {"HoistAboveReshape", "Add(Reshape(f32[6], {3,2}), 1)", "no layer comes before the reshape"},

    {"RemoveIdleTranspose", "Transpose(f32[2,3], {0,-1})", "-> "},
    {"RemoveIdleTranspose", "Transpose(f32[2,2], {1,0})", "it reorders axes"},
    {"MergeTransposes", "t = Transpose(f32[2,3,4], {2,0,1}); Transpose(t, {0,2,1}); t", "-> Transpose Transpose"},
    {"MergeTransposes", "Transpose(f32[2,3,4], {2,0,1})", "its input is not a transpose by a constant"},
    {"TransposeToReshape", "Transpose(f32[2,1,3], {1,0,2})", "-> Reshape"},
    {"TransposeToReshape", "Transpose(f32[2,3,4], {2,0,1})", "it reorders elements"},
    {"TransposeToReshape", "Transpose(f32[?,1], {1,0})", "a dimension is not known"},
    {"TransposeToReshape", "Transpose(f32[2,1], i32[2])", "its permutation is not a constant"},
    // A vector follows the last axis after the transpose, which is another one before it.
    {"SinkTranspose", "Sub(f32[3]{~}, Transpose(f32[2,3,4], {2,0,1}))", "-> Sub Transpose"},
    {"SinkTranspose", "Concat(Transpose(f32[2,3,4], {2,0,1}), Transpose(f32[2,3,4], {2,0,1}), axis=-1)",
     "-> Concat Transpose"},
    {"SinkTranspose", "Add(Transpose(f32[2,3,4], {2,0,1}), f32[3])", "an operand is not transposed"},
    {"SinkTranspose", "Add(Transpose(f32[2,3,4], {2,0,1}), Transpose(f32[4,3,2], {0,2,1}))", "the transposes differ"},
    {"SinkTranspose", "t = Transpose(f32[2,3,4], {2,0,1}); Relu(t); t", "no transpose would go away"},
    {"SinkTranspose", "Add(Transpose(f32[2,3,4], {2,0,1}), f32[2,1,1,1]{~})",
     "a constant has more axes than the transpose"},
    {"SinkTransposeThroughPad", "Pad(Transpose(f32[2,3,4], {2,0,1}), i32[3,2]{0,1,2,0,0,3}, 7)", "-> Pad Transpose"},
    {"SinkTransposeThroughPad", "Pad(Transpose(f32[2,3,4], {2,0,1}), i32[3,2])", "its amounts are not constant"},
    {"SinkTransposeThroughMean", "Mean(Transpose(f32[2,3,4], {2,0,1}), {1})", "-> Mean Transpose"},
    {"SinkTransposeThroughMean", "Mean(Transpose(f32[2,3,4], {2,0,1}), {0})", "-> Mean"},
    {"SinkTransposeThroughMean", "Mean(Transpose(f32[2,3,4], {2,0,1}), {-1}, keep_dims=true)", "-> Mean Transpose"},
    {"SinkTransposeThroughMean", "Mean(Transpose(f32[2,3,4], {2,0,1}), i32[1])", "its axes are not constant"},
};

}  // namespace

class ShapeRulesTest : public QObject {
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
    COMPARE_TEXT(left_untested(cases, {"cleanup.cpp", "shapes.cpp", "transposes.cpp"}), "");
  }
};

QTEST_GUILESS_MAIN(ShapeRulesTest)
#include "shape_rules_test.moc"
