#pragma once

#include "core/passes/rule.h"

/// The built-in passes, by the file that defines them.
namespace passlens::passes {

// inference.cpp
Pass type_inference();
Pass shape_inference();

// canonicalize.cpp
Pass canonicalize();

// formulas.cpp: more rules of that pass
std::vector<Rule> formulas();

// lists.cpp: and those for TensorFlow's lists
std::vector<Rule> lists();

// einsum.cpp: and one more
Rule einsum_as_matmul();

// cleanup.cpp
Pass remove_dead_nodes();
Pass remove_identities();
Pass fold_constants();
Pass merge_common_subexpressions();
Pass remove_neutral_elements();

// control_flow.cpp
Pass fold_constant_conditions();
Pass sink_constant_arguments();
Pass unroll_loops();
Pass hoist_loop_invariants();

// shapes.cpp
Pass resolve_shapes();
Pass simplify_reshapes();
Outcome merge_reshapes(Node outer);  ///< In any dialect.

// transposes.cpp
Pass simplify_transposes();
Pass transposes_to_reshapes();

// layers.cpp
Pass resolve_batch_norm();
Pass recognize_layers();

// fold_weights.cpp
Pass fold_into_producer();
Pass fold_into_consumers();

// convert_to_tfl.cpp
Pass convert_to_tfl();

// legalize.cpp
Pass legalize_for_tflite();

// plain_slices.cpp: more rules of that pass
std::vector<Rule> plain_slices();

// fuse_layers.cpp
Pass fuse_conv2d_add_sub();
Pass fuse_depthwise_conv2d_add_sub();
Pass fuse_transpose_conv_add_sub();
Pass fuse_fully_connected_add_sub();
Pass fuse_relu();
Pass fuse_pad();

// fuse_activations.cpp
Pass fuse_gelu();
Pass fuse_hard_swish();

// fuse_instance_norm.cpp
Pass fuse_instance_norm();

// fuse_arithmetic.cpp
Pass fuse_rsqrt();
Pass fuse_squared_difference();
Pass merge_concatenations();

// lower_to_coco.cpp
Pass lower_to_coco();

// coco_trees.cpp
Pass merge_trees();

// coco_copies.cpp
Pass eliminate_copies();

// coco_storage.cpp
Pass eliminate_dead_objects();
Pass eliminate_dead_bags();
Pass share_bags();

// canonicalize_tfl.cpp
Pass canonicalize_tfl();
std::vector<Rule> quantized_moves();  ///< More rules of the next pass.

// convert_to_tosa.cpp
Pass convert_to_tosa();
Pass index_by_gather();

// tosa_simplify.cpp
Pass simplify_tosa();
Pass fuse_tosa_bias();
Pass fuse_tosa_pad();

}  // namespace passlens::passes
