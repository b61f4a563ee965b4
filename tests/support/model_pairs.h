#pragma once

#include "core/eval/inputs.h"

// Models to compare with each other.
namespace passlens::test {

/// A small residual network of `tfl` ops, in the notation of Written.
inline constexpr const char* network =
    "w = f32[4,3,3,4]{~}; v = f32[4,3,3,4]{~}; k = f32[4]{~}; x = f32[1,8,8,4]; "
    "p = CONV_2D(x, w, k, fused_activation_function='RELU'); e = PAD(p, i32[4,2]{0,0,2,0,2,0,0,0}); "
    "q = CONV_2D(e, v, k, padding='VALID'); r = SUB(q, p); s = CONV_2D(r, w, k); y = MEAN(s, {1,2}); y";

/// The graph that Written reads, in which nodes have the names of their statements.
Snapshot named_graph(std::string_view text);
NodeId node_named(const Snapshot& graph, std::string_view name);

/// A float graph of `tfl` ops in int8, as a converter would make it, with ranges calibrated on `inputs`.
Snapshot quantized(const Snapshot& floats, const NamedTensors& inputs);

}  // namespace passlens::test
