#pragma once

#include "tests/support/rule_cases.h"

namespace passlens::test {

// clang-format off
#define CONV(x) "tosa.CONV2D(" x ", f32[2,1,1,2]{~}, f32[2]{~}, f32[1]{0}, f32[1]{0})"
// clang-format on

inline constexpr const char* unknown_shape = "a shape that it needs is not known";

inline const std::vector<RuleCase> tosa_cases{
    {"CanonicalizeRELU", "RELU(i8[2]@(0.5,3))@(0.5,3)", "its numbers are quantised"},
    {"ConvertAdd", "Add(f32[?,2,3], f32[3])", "-> RESHAPE ADD"},
    {"ConvertAdd", "Add($i8[2]{100,-100}, i8[2]{100,-100})", "-> CAST ADD CAST"},
    {"ConvertAdd", "Add(f64[2], f64[2])", "TOSA has no ADD for float64"},
    {"ConvertAdd", "Add(f32[?,?,1], f32[?,?])", unknown_shape},
    {"ConvertEqual", "Equal(i64[2], i64[]{1e10})", "a constant does not fit in int32"},
    {"ConvertMul", "Mul(i64[2], i64[2])", "TOSA has no MUL for int64"},
    {"ConvertPow", "Pow(f32[4], 3)", "-> MUL MUL"},
    {"ConvertPow", "Pow(i32[4], i32[4])", "TOSA raises integers only to small constant powers"},
    {"ConvertCast", "Cast(u8[4], dtype=f32)", "-> RESCALE CAST"},
    {"ConvertCast", "Cast(Cast(i32[4], dtype=i64), dtype=f32)", "-> CAST"},
    {"ConvertCast", "Cast(i32[4], dtype=i64)", "TOSA has no int64, so the model must give int32 here"},
    {"ConvertSum", "Sum(f32[2,2], i32[1])", "its operand 'axes' is not a constant"},
    // The last row and column are beyond every window, and the padding after them too.
    {"ConvertConv2D", "Conv2D(f32[?,4,4,3], f32[2,3,3,3]{~}, strides={2,2})", "-> SLICE CONV2D"},
    {"ConvertConv2D", "Conv2D(f32[?,4,4,3], f32[2,3,3,3]{~}, strides={2,2}, pads={1,1,1,1})", "-> CONV2D"},
    {"ConvertConv2D", "Conv2D(f32[1,?,4,3], f32[2,3,3,3]{~}, strides={2,2})", unknown_shape},
    {"ConvertTransposeConv2D",
     "TransposeConv2D({1,5,4,1}, f32[1,2,2,1]{~}, f32[1,2,1,1], dilations={2,3}, strides={2,1})",
     "-> PAD RESHAPE SLICE RESHAPE PAD RESHAPE SLICE TRANSPOSE_CONV2D"},
    {"ConvertFullyConnected", "FullyConnected(f32[?,2,3], f32[4,3]{~})", "-> RESHAPE CONV2D RESHAPE"},
    {"ConvertResizeBilinear", "ResizeBilinear(f32[1,3,4,1], {6,8}, half_pixel_centers=true)", "-> RESIZE"},
    {"ConvertResizeNearest", "ResizeNearest(f32[1,3,4,1], {7,3})", "-> RESIZE"},
    {"ConvertResizeNearest", "ResizeNearest(f32[1,40,1,1], {2,1})", "-> RESHAPE GATHER RESHAPE"},
    {"ConvertSlice", "Slice(f32[4], $i32[1]{1}, {2})", "-> RESHAPE ADD RESHAPE GATHER RESHAPE"},
    {"ConvertShape", "Shape(f32[?])", unknown_shape},
    {"ConvertRange", "Range(i32[]{1}, i32[]{4}, i32[]{1})", "-> "},
    {"ConvertConcat", "Concat(f32[0]{}, f32[2])", "-> "},
    {"ConvertIf", "If(bool[], f32[2]){Neg(%0)}{%0}", "-> COND_IF Neg"},
    {"ConvertIf", "If(bool[], f32[2]){Tile(%0, {2})}{%0}", "its branches give different shapes"},
    {"ConvertWhile", "While(i32[]{0}){Less(%0, i32[]{3})}{Add(%0, i32[]{1})}", "-> WHILE_LOOP Less Add"},
    {"ConvertWhile", "While(f32[?]){bool[]{0}}{f32[2]{1}}", "a value that it carries may change its shape"},
    {"ConvertCONV_2D", "CONV_2D(f32[1,1,1,1], f32[1,1,1,1], f32[1])", "its numbers are not quantised"},

    {"IndexByGather", "StridedSlice(f32[3,2], Pack($i32[]{-1}, i32[]{1}), {0,2}, {1,1}, shrink_axis_mask=1)",
     "-> Less Add Select Reshape Gather Pack Pack StridedSlice"},
    {"IndexByGather", "StridedSlice(f32[3], Pack(i32[]), {2}, {1})", "it picks no element by a computed index"},
    {"IndexByGather", "StridedSlice(f32[3], i32[1], {2}, {1})", "its bounds are not packed from numbers"},
    {"IndexByGather", "StridedSlice(f32[3], {0}, {2}, {1}, new_axis_mask=1)", "its entries do not follow the axes"},

    {"RemoveTosaIdentity", "tosa.IDENTITY(f32[2])", "-> "},
    {"RemoveTosaIdentity", "tosa.IDENTITY(i8[2], int4=true)", "it says that its numbers are int4"},
    {"RemoveIdleTosaOp", "tosa.RESHAPE(f32[?,2], i64[2]{-1,2})", "-> "},
    {"RemoveIdleTosaOp", "tosa.RESHAPE(f32[2,3], i64[2]{3,2})", "its result has another type than its operand"},
    {"RemoveIdleTosaOp", "tosa.TILE(f32[?], i64[1]{2})", "its shape is not known"},
    {"RemoveNeutralTosaOp", "tosa.MUL(f32[1]{1}, f32[2], i8[1]{0})", "-> "},
    {"RemoveNeutralTosaOp", "tosa.MUL(i32[2], i32[1]{1}, i8[1]{1})", "no operand is the neutral element"},
    {"RemoveNeutralTosaOp", "tosa.SUB(f32[1]{0}, f32[2])", "no operand is the neutral element"},
    {"RemoveNeutralTosaOp", "tosa.ADD(f32[1], f32[2]{0})", "the constant enlarges the result"},
    {"MergeTosaReshapes", "tosa.RESHAPE(tosa.RESHAPE(f32[2,3], i64[1]{6}), i64[2]{3,2})", "-> RESHAPE"},
    {"MergeTosaReshapes", "tosa.RESHAPE(f32[2,3], i64[1]{6})", "its input is not a reshape"},
    {"SpellOutTosaShape", "tosa.RESHAPE(f32[2,3], i64[1]{-1})", "-> RESHAPE"},
    {"SpellOutTosaShape", "tosa.RESHAPE(f32[?,3], i64[1]{-1})", "it says all that is known"},
    {"MergeTosaTransposes", "tosa.TRANSPOSE(tosa.TRANSPOSE(f32[3,3,3], perms={1,0,2}), perms={0,2,1})", "-> TRANSPOSE"},
    {"MergeTosaTransposes", "tosa.TRANSPOSE(f32[2,3], perms={1,0})", "its input is not a transpose"},
    {"TosaTransposeToReshape", "tosa.TRANSPOSE(f32[1,3], perms={1,0})", "-> RESHAPE"},
    {"TosaTransposeToReshape", "tosa.TRANSPOSE(f32[2,3], perms={0,1})", "-> "},
    {"TosaTransposeToReshape", "tosa.TRANSPOSE(f32[3,3], perms={1,0})", "it moves axes that are longer than 1"},
    {"TrimTosaPad", "tosa.SLICE(tosa.PAD(f32[?,2], i64[4]{0,0,2,3}, f32[1]{7}), i64[2]{0,1}, i64[2]{-1,4})", "-> PAD"},
    {"TrimTosaPad", "tosa.SLICE(tosa.PAD(f32[2], i64[2]{2,3}, f32[1]{7}), i64[1]{1}, i64[1]{2})",
     "it cuts off more than the border"},
    {"TrimTosaPad", "tosa.SLICE(f32[2], i64[1]{1}, i64[1]{1})", "it does not cut a known box out of a pad"},
    {"MergeTosaClamps", "tosa.CLAMP(tosa.CLAMP(f32[9], min_val=-1, max_val=1), min_val=0, max_val=6)", "-> CLAMP"},
    {"MergeTosaClamps", "tosa.CLAMP(tosa.CLAMP(f32[9], min_val=-2, max_val=-1), min_val=1, max_val=6)", "-> CLAMP"},
    {"MergeTosaClamps", "tosa.CLAMP(tosa.CLAMP(f32[9], nan_mode='IGNORE'))", "one of them drops NaN"},
    {"MergeTosaClamps", "tosa.CLAMP(f32[9])", "its input is not a clamp"},

    {"FuseTosaBias", "tosa.ADD(" CONV("f32[1,2,2,2]") ", f32[1,1,1,2]{~})", "-> CONV2D"},
    {"FuseTosaBias", "tosa.ADD(tosa.RESHAPE(" CONV("f32[3,1,1,2]") ", i64[2]{3,2}), f32[1,2]{~})", "-> CONV2D RESHAPE"},
    {"FuseTosaBias", "tosa.ADD(tosa.RESHAPE(" CONV("f32[3,1,1,2]") ", i64[2]{2,3}), f32[1,3]{~})",
     "the constant does not follow the channels"},
    {"FuseTosaBias", "tosa.ADD(" CONV("f32[1,2,2,2]") ", f32[1,1,2,1]{~})",
     "the constant does not follow the channels"},
    {"FuseTosaBias", "c = " CONV("f32[1,2,2,2]") "; tosa.ADD(c, f32[1,1,1,2]{~}); c",
     "the convolution has another user"},
    {"FuseTosaBias", "tosa.ADD(f32[2], f32[2]{~})", "no convolution with a constant bias comes before"},
    {"FuseTosaBias", "tosa.ADD(f32[2], f32[2])", "it does not add constant floats"},
    {"FuseTosaPad", CONV("tosa.PAD(f32[1,2,2,2], i64[8]{0,0,1,2,3,0,0,0}, f32[1]{0})"), "-> CONV2D"},
    {"FuseTosaPad",
     "tosa.CONV2D(tosa.PAD(i8[1,2,2,1], i64[8]{0,0,1,0,0,1,0,0}, i8[1]{5}), i8[1,2,2,1]{~}, i32[1]{0}, i8[1]{5}, "
     "i8[1]{0}, acc_type=i32)",
     "-> CONV2D"},
    {"FuseTosaPad", CONV("tosa.PAD(f32[1,2,2,2], i64[8]{0,0,1,2,3,0,0,0}, f32[1]{1})"),
     "the border is not the zero point"},
    {"FuseTosaPad", CONV("tosa.PAD(f32[1,2,2,1], i64[8]{0,0,0,0,0,0,1,0}, f32[1]{0})"),
     "the batch or the channels are padded"},
    {"FuseTosaPad", CONV("f32[1,2,2,2]"), "its input is not padded by constant amounts"},
};

#undef CONV

}  // namespace passlens::test
