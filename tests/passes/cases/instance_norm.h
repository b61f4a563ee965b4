#pragma once

#include "tests/support/rule_cases.h"

namespace passlens::test {

/// The formula, with one piece of its text changed.
inline RuleCase instance_norm_with(std::string_view from, std::string_view to, const char* outcome) {
  std::string graph =
      "x = f32[2,3,4,2]; m = MEAN(x, {1,2}, keep_dims=true); v = MEAN(SQUARED_DIFFERENCE(x, m), {2,1}, "
      "keep_dims=true); "
      "g = MUL(RSQRT(ADD(v, 0.25)), f32[2]{+}); ADD(MUL(x, g), SUB(f32[2]{~}, MUL(m, g)))";
  return {"FuseInstanceNorm", graph.replace(graph.find(from), from.size(), to), outcome};
}

inline constexpr const char* fused = "-> INSTANCE_NORM";
inline constexpr const char* activated = "an inner op has an activation";
inline constexpr const char* not_by_channel = "gamma or beta varies along another axis, or enlarges the result";

inline const std::vector<RuleCase> instance_norm_cases{
    instance_norm_with("{1,2}", "{-3,-2}", fused),
    instance_norm_with("f32[2,3,4,2]", "f32[?,3,4,2]", fused),
    instance_norm_with("f32[2]{+}", "1.5", fused),
    instance_norm_with("f32[2]{~}", "f32[1,1,1,2]{~}", fused),
    instance_norm_with("DIFFERENCE(x, m)", "DIFFERENCE(m, x)", fused),
    instance_norm_with("ADD(MUL(x, g), SUB(f32[2]{~}, MUL(m, g)))", "ADD(SUB(2, MUL(g, m)), MUL(g, x))", fused),
    instance_norm_with("MUL(m, g)))", "MUL(m, g)), fused_activation_function='RELU')", fused),
    instance_norm_with("SUB(f32[2]{~}, MUL(m, g))", "SUB(MUL(m, g), 1)", "it is not x * g + (beta - mean * g)"),
    instance_norm_with("f32[2,3,4,2]", "f32[2,3,4,1,2]", "x is not a float32 image of rank 4"),
    instance_norm_with("m = MEAN(x,", "m = MEAN(NEG(x),", "it does not take away the mean of x"),
    instance_norm_with("f32[2]{+}", "f32[2]", "gamma or beta is not a constant"),
    instance_norm_with("f32[2]{~}", "f32[2]", "gamma or beta is not a constant"),
    instance_norm_with("RSQRT", "SQRT", "g is not gamma * rsqrt(variance + epsilon)"),
    instance_norm_with("0.25", "f32[2]{+}", "epsilon is not one constant number"),
    instance_norm_with("0.25", "f32[1,1,1,1,1]{1}", "epsilon is not one constant number"),
    instance_norm_with("DIFFERENCE(x, m)", "DIFFERENCE(x, 1)", "the variance is not that of x"),
    instance_norm_with("{1,2}", "i32[2]", "the axes of a mean are not constant"),
    instance_norm_with("{1,2}", "{0,1,2}", "a mean is not over the height and the width"),
    instance_norm_with("{2,1}", "{2,3}", "a mean is not over the height and the width"),
    instance_norm_with("f32[2,3,4,2]; m = MEAN(x, {1,2}, keep_dims=true)", "f32[1,3,4,2]; m = MEAN(x, {1,2})",
                       "a mean drops its axes"),
    instance_norm_with("0.25", "0.25, fused_activation_function='RELU6'", activated),
    instance_norm_with("f32[2]{+}", "f32[2]{+}, fused_activation_function='RELU6'", activated),
    instance_norm_with("MUL(x, g)", "MUL(x, g, fused_activation_function='RELU')", activated),
    instance_norm_with("MUL(m, g)", "MUL(m, g, fused_activation_function='RELU')", activated),
    instance_norm_with("MUL(m, g)", "MUL(m, g), fused_activation_function='RELU'", activated),
    instance_norm_with("f32[2]{+}", "f32[4,1]{+}", not_by_channel),
    instance_norm_with("f32[2]{~}", "f32[1,1,1,1,2]{~}", not_by_channel),
};

}  // namespace passlens::test
