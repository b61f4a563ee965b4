#include "core/passes/pipelines.h"

#include <fmt/ranges.h>

#include "core/passes/rules/passes.h"

namespace passlens {
namespace {

using namespace passes;
using enum Phase::Strategy;

Pipeline to_canon() {
  return {
      {"import", saturate, {type_inference(), shape_inference(), remove_dead_nodes()}},
      {"canonicalize", saturate, {canonicalize()}},
      {"simplify",
       restart,
       {
           remove_identities(),
           fold_constants(),
           resolve_shapes(),
           fold_constant_conditions(),
           sink_constant_arguments(),
           canonicalize(),  // Again, for the ops that were waiting for a constant or a shape.
           remove_neutral_elements(),
           merge_common_subexpressions(),
           resolve_batch_norm(),
           recognize_layers(),
           simplify_transposes(),
           transposes_to_reshapes(),
           simplify_reshapes(),
           fold_into_producer(),
           fold_into_consumers(),
           hoist_loop_invariants(),
           unroll_loops(),
       }},
  };
}

Pipeline to_tflite() {
  Pipeline pipeline = to_canon();
  pipeline.push_back({"convert", saturate, {convert_to_tfl(), legalize_for_tflite()}});
  pipeline.push_back({"optimize",
                      restart,
                      {
                          type_inference(),
                          shape_inference(),
                          fuse_gelu(),
                          fuse_hard_swish(),
                          fuse_rsqrt(),
                          fuse_squared_difference(),
                          fuse_conv2d_add_sub(),
                          fuse_depthwise_conv2d_add_sub(),
                          fuse_transpose_conv_add_sub(),
                          fuse_fully_connected_add_sub(),
                          fuse_relu(),
                          fuse_pad(),
                          merge_concatenations(),
                      }});
  return pipeline;
}

Pipeline to_circle() {
  Pipeline pipeline = to_tflite();
  pipeline.back().passes.push_back(fuse_instance_norm());
  return pipeline;
}

Pipeline to_tosa() {
  Pipeline pipeline = to_canon();
  pipeline[1].passes.push_back(canonicalize_tfl());
  pipeline[2].passes.push_back(index_by_gather());
  pipeline.push_back({"convert", saturate, {convert_to_tosa()}});
  pipeline.push_back(
      {"optimize",
       restart,
       {simplify_tosa(), fold_constants(), merge_common_subexpressions(), fuse_tosa_bias(), fuse_tosa_pad()}});
  return pipeline;
}

Pipeline to_coco() {
  Pipeline pipeline = to_canon();
  pipeline[1].passes.push_back(canonicalize_tfl());
  pipeline.push_back({"lower", saturate, {lower_to_coco()}});
  pipeline.push_back(
      {"tidy", saturate, {merge_trees(), eliminate_copies(), eliminate_dead_objects(), eliminate_dead_bags()}});
  pipeline.push_back({"allocate", saturate, {share_bags()}});
  return pipeline;
}

}  // namespace

std::vector<std::string> pipeline_names() { return {"none", "canon", "tflite", "circle", "tosa", "coco"}; }

Pipeline builtin_pipeline(std::string_view name) {
  if (name == "canon") return to_canon();
  if (name == "tflite") return to_tflite();
  if (name == "circle") return to_circle();
  if (name == "tosa") return to_tosa();
  if (name == "coco") return to_coco();
  require(name == "none", "there is no pipeline called '{}'; the choices are {}", name,
          fmt::join(pipeline_names(), ", "));
  return {};
}

}  // namespace passlens
