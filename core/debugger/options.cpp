#include "core/debugger/options.h"

namespace passlens {

void ModelOptions::refuse_to_overwrite(const Path& output, std::vector<Path> other_sources) const {
  std::vector<Path> sources = std::move(other_sources);
  sources.insert(sources.end(), {file, inputs_file});
  for (const auto& [name, input_file] : input_files) sources.push_back(input_file);
  for (const auto& [name, made] : made_inputs) sources.push_back(made.picture);
  for (const Path& source : sources) {
    std::error_code ignored;
    require(!equivalent(source, output, ignored), "{}: the output would overwrite an input", to_string(output));
  }
}

ModelOptions ModelOptions::fed_from(const Path& inputs) const {
  return {.file = file,
          .outputs = outputs,
          .input_shapes = input_shapes,
          .inputs_file = inputs,
          .iteration_cap = iteration_cap};
}

bool PipelineOptions::forget_steps_from(int number) {
  return std::erase_if(skipped_steps, [&](int step) { return step >= number; }) +
             std::erase_if(hand_steps, [&](const auto& entry) { return entry.first >= number; }) >
         0;
}

}  // namespace passlens
