#include "core/debugger/model.h"

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "core/formats/tosa/tosa.h"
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

/// What is left once the formats with an identifier are ruled out. The suffix only chooses the complaint.
Snapshot read_graphdef(const Path& file, const graphdef::ReadOptions& options) {
  try {
    return graphdef::read(file, options);
  } catch (const Error&) {
    if (suffix_of(file) == ".tosa") return tosa::read(file);
    if (suffix_of(file) != ".tflite" && suffix_of(file) != ".circle") throw;
    return tflite::read(file).graph;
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
  if (is_recording(options.file)) {
    require(options.outputs.empty() && options.input_shapes.empty(), "{}: a recording's outputs and shapes are fixed",
            to_string(options.file));
    recording = read_recording(options.file);
    graph = recording->history->initial();
    envelope = recording->envelope;
    is_tosa = std::ranges::any_of(graph.ids(), [&](NodeId id) { return graph[id].op->dialect() == "tosa"; });
  } else if (tosa::is_file(options.file)) {
    graph = tosa::read(options.file, options.outputs);
    is_tosa = true;
  } else if (tflite::format_of(options.file)) {
    tflite::Contents contents = tflite::read(options.file, options.outputs);
    graph = std::move(contents.graph);
    envelope = std::move(contents.envelope);
  } else {
    graph = read_graphdef(options.file, read_options);
  }

  concerning(to_string(options.file), [&] {
    for (const auto& [name, dims] : options.input_shapes) fix_input_shape(graph, name, dims);
    if (is_tosa) take_unsigned_as_bits(graph, tensors);
    given_inputs = match_inputs(graph, tensors, notes);
  });
}

std::string Model::default_pipeline() const {
  return is_tosa ? "tosa" : name_of(envelope ? envelope->format : tflite::Format::tflite);
}

std::string Model::suffix() const { return "." + (envelope || is_tosa ? default_pipeline() : "pb"); }

void Model::write_part(const Path& path, const Snapshot& part) const {
  if (is_tosa) {
    tosa::write(path, part);
  } else if (envelope) {
    tflite::write(path, part, envelope->format);
  } else {
    graphdef::write(path, part);
  }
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
