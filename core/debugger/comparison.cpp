#include "core/debugger/comparison.h"

#include <future>

#include "core/debugger/command.h"
#include "core/eval/loop_limits.h"
#include "core/formats/numpy/numpy.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

using pairing::Both;

const NodeData* find_input(const Snapshot& graph, std::string_view name) {
  for (const NodeId id : graph.inputs()) {
    if (without_result_zero(graph[id].name) == without_result_zero(name)) return &graph[id];
  }
  return nullptr;
}

bool is_default_input(const NodeData& node) {
  return node.op->name == "tf.PlaceholderWithDefault" && node.region == RegionId();
}

/// The model's own spelling of each tensor's name, by that name without `:0`.
std::map<std::string, std::string, std::less<>> tensor_names(const Snapshot& graph) {
  std::map<std::string, std::string, std::less<>> names;
  for (const NodeId id : graph.ids()) {
    for (std::uint32_t i = 0; i < std::max<std::size_t>(graph[id].results.size(), 1); ++i) {
      const std::string name = value_name(graph[id], i);
      names.emplace(without_result_zero(name), name);
    }
  }
  return names;
}

/// With those of the shapes and outputs that the file has names for.
std::shared_ptr<const Model> open_model(const Path& file, const ModelOptions& wanted, std::set<std::string>& used) {
  auto model = std::make_shared<const Model>(ModelOptions{file});
  if (wanted.outputs.empty() && wanted.input_shapes.empty()) return model;
  ModelOptions options{file};
  const auto names = tensor_names(model->graph);
  for (const std::string& name : wanted.outputs) {
    if (names.contains(without_result_zero(name))) used.insert(options.outputs.emplace_back(name));
  }
  for (const auto& [name, dims] : wanted.input_shapes) {
    const auto is_its_default = [&, bare = without_result_zero(name)](NodeId id) {
      return is_default_input(model->graph[id]) && model->graph[id].name == bare;
    };
    if (find_input(model->graph, name) != nullptr || std::ranges::any_of(model->graph.ids(), is_its_default))
      options.input_shapes[*used.insert(name).first] = dims;
  }
  return std::make_shared<const Model>(std::move(options));
}

/// The model again, if a PlaceholderWithDefault is to be an input: one that has a tensor, or is an input of `other`.
std::shared_ptr<const Model> with_defaults_fed(const std::shared_ptr<const Model>& model, const NamedTensors& tensors,
                                               const Model* other) {
  ModelOptions options = model->options;
  for (const NodeId id : model->recording ? std::vector<NodeId>() : model->graph.ids()) {
    const NodeData& node = model->graph[id];
    if (!is_default_input(node)) continue;
    const auto given =
        tensors.find(known_spelling(node.name, [&](const auto& name) { return tensors.contains(name); }));
    const NodeData* twin = other != nullptr ? find_input(other->graph, node.name) : nullptr;
    if (given != tensors.end()) {
      options.input_shapes.try_emplace(node.name, given->second.dims());
    } else if (twin != nullptr && twin->results[0].shape) {
      options.input_shapes.try_emplace(node.name, twin->results[0].dims());
    }
  }
  return options.input_shapes == model->options.input_shapes ? model : std::make_shared<const Model>(options);
}

}  // namespace

Comparison::Comparison(ComparisonOptions options) : options_(std::move(options)) {
  const ModelOptions& wanted = options_.model;
  const bool is_other_saved = suffix_of(options_.other) == ".npz";
  require(suffix_of(wanted.file) != ".npz", "{}: the model goes first, and saved tensors second",
          to_string(wanted.file));
  Both<std::set<std::string>> used;
  auto other = std::async(std::launch::async,
                          [&] { return is_other_saved ? nullptr : open_model(options_.other, wanted, used[1]); });
  models_[0] = open_model(wanted.file, wanted, used[0]);
  models_[1] = other.get();
  std::vector<std::string> names = wanted.outputs;
  for (const auto& [name, dims] : wanted.input_shapes) names.push_back(name);
  for (const std::string& name : names)
    require(used[0].contains(name) || used[1].contains(name), "neither file has a tensor called '{}'", name);

  NamedTensors tensors = wanted.made_inputs.empty() ? NamedTensors() : Model(wanted).given_inputs;
  const auto add = [&](const std::string& name, const Tensor& tensor) {
    tensors.emplace(known_spelling(name, [&](const auto& each) { return tensors.contains(each); }), tensor);
  };
  for (const auto& [name, file] : wanted.input_files) add(name, numpy::read_npy(file));
  for (const Path& file : {wanted.inputs_file, options_.saved_file, is_other_saved ? options_.other : Path()}) {
    for (const auto& [name, tensor] : file.empty() ? NamedTensors() : numpy::read_npz(file)) add(name, tensor);
  }
  if (const std::optional<Recording>& recording = models_[0]->recording; recording && tensors.empty() && !wanted.seed)
    tensors = recording->inputs;
  for (std::size_t side = 0; side < 2; ++side) {
    if (!models_[side]) continue;
    models_[side] = with_defaults_fed(models_[side], tensors, models_[1 - side].get());
    given_[side].graph = models_[side]->graph;
  }
  hand_out(std::move(tensors));
}

void Comparison::hand_out(NamedTensors tensors) {
  const Both<std::map<std::string, std::string, std::less<>>> names{tensor_names(given_[0].graph),
                                                                    tensor_names(given_[1].graph)};
  const auto is_output_of = [&](std::size_t side, std::string_view name) {
    const Snapshot& graph = given_[side].graph;
    return std::ranges::any_of(graph.outputs(), [&](NodeId id) { return without_result_zero(graph[id].name) == name; });
  };
  Both<NamedTensors> inputs;
  std::vector<std::string> strays;
  for (auto& [full_name, tensor] : tensors) {
    const std::string_view name = without_result_zero(full_name);
    const Both<const NodeData*> input{find_input(given_[0].graph, name), find_input(given_[1].graph, name)};
    if (input[0] != nullptr || input[1] != nullptr) {
      // One name may stand for a float in one file and for an int8 in the other, or for another layout.
      const auto takes_it = [&, type = tensor.type()](std::size_t side) {
        return input[side] != nullptr && merge(input[side]->results[0], type);
      };
      inputs[input[0] == nullptr || (!takes_it(0) && takes_it(1)) ? 1 : 0].emplace(full_name, tensor);
    } else if (names[0].contains(name) || names[1].contains(name)) {
      // What runs on a device is usually the converted file.
      const std::size_t side = names[1].contains(name) && (is_output_of(1, name) || !is_output_of(0, name)) ? 1 : 0;
      given_[side].saved.emplace(names[side].find(name)->second, tensor);
    } else if (models_[1]) {
      strays.push_back(full_name);
    } else {
      given_[0].saved.emplace(full_name, tensor);  // A pin may give it a meaning.
    }
  }
  require(strays.empty(), "neither file has a tensor called '{}'", strays.empty() ? "" : strays.front());
  for (std::size_t side = 0; side < 2; ++side) {
    if (!models_[side]) continue;
    given_[side].inputs = concerning(to_string(models_[side]->options.file),
                                     [&] { return match_inputs(given_[side].graph, inputs[side], notes_); });
  }
}

Comparison::Result Comparison::run(const std::vector<Both<std::string>>& pins, std::stop_token stop) const {
  pairing::Options options = options_.pairing;
  options.pins = pins;
  options.seed = options_.model.seed.value_or(0);
  options.stop = std::move(stop);
  const LoopLimits limits(options_.model.iteration_cap, options.stop);
  const std::string files = fmt::format("{} and {}", to_string(options_.model.file), to_string(options_.other));
  return concerning(files, [&] {
    Result result{models_[1] ? pairing::compare_models(given_, options)
                             : pairing::compare_with_saved(given_[0], options)};
    for (const std::string& note : notes_) result.report.notes.push_back(pairing::as_sentence(note));
    if (!models_[1] || (given_[0].saved.empty() && given_[1].saved.empty())) return result;
    require(!given_[0].inputs.empty() || !given_[1].inputs.empty(),
            "saved tensors mean nothing without the inputs that gave them");
    result.device_side = given_[1].saved.empty() ? 0 : 1;
    pairing::Given model = given_[result.device_side];
    const pairing::Subject& subject = *result.report.subjects[result.device_side];
    for (const ValueId input : subject.inputs()) {
      if (subject.at(input).term) model.inputs[subject.name(input)] = subject.at(input).term.value();
    }
    options.pins.clear();
    result.device = pairing::compare_with_saved(model, options);
    // Tensors that only stand in for ops leave nothing to say about the device.
    if (result.device->pairs.size() == subject.inputs().size()) result.device.reset();
    return result;
  });
}

std::vector<std::string> Comparison::command(const std::vector<Both<std::string>>& pins) const {
  std::vector<std::string> words = model_words(options_.model);
  words.insert(words.begin() + 1, to_string(options_.other));
  words.insert(words.begin(), {"passlens-cli", "compare"});
  if (!options_.saved_file.empty()) words.insert(words.end(), {"--saved", to_string(options_.saved_file)});
  for (const Both<std::string>& pin : pins) words.insert(words.end(), {"--pin", pin[0], pin[1]});
  const pairing::Allowance& allowance = options_.pairing.allowance;
  if (allowance.relative > 0) words.insert(words.end(), {"--rtol", fmt::to_string(allowance.relative)});
  if (allowance.steps > 0) words.insert(words.end(), {"--steps", fmt::to_string(allowance.steps)});
  return words;
}

}  // namespace passlens
