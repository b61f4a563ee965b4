#include "core/debugger/model.h"

#include "core/formats/numpy/numpy.h"
#include "core/kernels/elementwise.h"

namespace passlens {
namespace {

void fix_input_shape(Snapshot& graph, std::string_view name, const Ints& dims) {
  NodeData input = input_named(graph, name);
  const std::optional<Type> fixed = merge(input.results[0], Type{.shape = dims});
  if (!fixed)
    fail("the input '{}' is {}, which cannot have the shape {}", input.name, input.results[0], shape_text(dims));
  input.results[0] = *fixed;
  graph.put(input.id, std::make_shared<const NodeData>(input));
}

/// TOSA's integers have no sign of their own, so an input that is only read as unsigned may be given so.
void take_unsigned_as_bits(const Snapshot& graph, NamedTensors& tensors) {
  const auto reads_unsigned = [&](Use use) {
    const Attribute* flag = graph[use.user].attributes.find("input_unsigned");
    return flag != nullptr && *flag == true;
  };
  for (const NodeId id : graph.inputs()) {
    const auto given = tensors.find(graph[id].name);
    if (given == tensors.end() || !std::ranges::all_of(graph.uses(id), reads_unsigned)) continue;
    const DType from = given->second.dtype();
    const DType to = graph[id].results[0].dtype;
    if ((from == DType::u8 && to == DType::i8) || (from == DType::u16 && to == DType::i16))
      given->second = kernels::cast(given->second, to).value();
  }
}

}  // namespace

Model::Model(ModelOptions given_options) : options(std::move(given_options)) {
  NamedTensors tensors;
  const auto add = [&](std::string_view name, const Tensor& tensor) {
    tensors[std::string(without_result_zero(name))] = tensor;
  };
  if (!options.inputs_file.empty()) {
    for (const auto& [name, tensor] : numpy::read_npz(options.inputs_file)) {
      require(!tensors.contains(without_result_zero(name)), "{}: the input '{}' is given twice",
              to_string(options.inputs_file), without_result_zero(name));
      add(name, tensor);
    }
  }
  for (const auto& [name, file] : options.input_files) add(name, numpy::read_npy(file));
  for (const auto& [name, made] : options.made_inputs) add(name, made.tensor);

  graphdef::ReadOptions read_options{.outputs = options.outputs};
  for (const auto& [name, tensor] : tensors) read_options.fed.insert(name);
  for (const auto& [name, dims] : options.input_shapes) read_options.fed.emplace(without_result_zero(name));
  if (std::error_code ignored; is_regular_file(options.file, ignored) && is_recording(options.file)) {
    require(options.outputs.empty() && options.input_shapes.empty(), "{}: a recording's outputs and shapes are fixed",
            to_string(options.file));
    recording = read_recording(options.file);
    graph = recording->history->initial();
    envelope = recording->envelope;
    format = &format_of({graph, envelope});
  } else {
    auto [found, contents] = read_model(options.file, read_options);
    format = found;
    graph = std::move(contents.graph);
    envelope = std::move(contents.envelope);
  }

  concerning(to_string(options.file), [&] {
    for (const auto& [name, dims] : options.input_shapes) fix_input_shape(graph, name, dims);
    if (format->dialect == "tosa") take_unsigned_as_bits(graph, tensors);
    given_inputs = match_inputs(graph, tensors, notes);
  });
}

bool Model::can_make_inputs() const {
  return std::ranges::all_of(
             graph.inputs(),
             [&](NodeId id) { return graph[id].results[0].shape || given_inputs.contains(graph[id].name); }) ||
         recording.has_value();
}

NamedTensors Model::inputs() const {
  if (recording && !options.gives_inputs() && !options.seed) return recording->inputs;
  return options.seed || !options.gives_inputs() ? generate_inputs(graph, options.seed.value_or(0), 1, given_inputs)
                                                 : given_inputs;
}

}  // namespace passlens
