#include "core/passes/pipelines.h"

#include <fmt/ranges.h>

#include "core/passes/rules/passes.h"

namespace passlens {
namespace {

using namespace passes;
using enum Phase::Strategy;

void add_to_phase(Pipeline& pipeline, std::string_view phase, Pass pass) {
  std::ranges::find(pipeline, phase, &Phase::name)->passes.push_back(std::move(pass));
}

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
  add_to_phase(pipeline, "optimize", fuse_instance_norm());
  return pipeline;
}

Pipeline to_tosa() {
  Pipeline pipeline = to_canon();
  add_to_phase(pipeline, "canonicalize", canonicalize_tfl());
  add_to_phase(pipeline, "simplify", index_by_gather());
  pipeline.push_back({"convert", saturate, {convert_to_tosa()}});
  pipeline.push_back(
      {"optimize",
       restart,
       {simplify_tosa(), fold_constants(), merge_common_subexpressions(), fuse_tosa_bias(), fuse_tosa_pad()}});
  return pipeline;
}

Pipeline to_coco() {
  Pipeline pipeline = to_canon();
  add_to_phase(pipeline, "canonicalize", canonicalize_tfl());
  pipeline.push_back({"lower", saturate, {lower_to_coco()}});
  pipeline.push_back(
      {"tidy", saturate, {merge_trees(), eliminate_copies(), eliminate_dead_objects(), eliminate_dead_bags()}});
  pipeline.push_back({"allocate", saturate, {share_bags()}});
  return pipeline;
}

constexpr auto pipelines = std::to_array<std::pair<std::string_view, Pipeline (*)()>>({
    {"none", [] { return Pipeline(); }},
    {"canon", to_canon},
    {"tflite", to_tflite},
    {"circle", to_circle},
    {"tosa", to_tosa},
    {"coco", to_coco},
});

}  // namespace

std::vector<std::string> pipeline_names() {
  std::vector<std::string> names;
  for (const auto& [name, make] : pipelines) names.emplace_back(name);
  return names;
}

Pipeline builtin_pipeline(std::string_view name) {
  for (const auto& [known, make] : pipelines) {
    if (known == name) return make();
  }
  fail("there is no pipeline called '{}'; the choices are {}", name, fmt::join(pipeline_names(), ", "));
}

}  // namespace passlens
