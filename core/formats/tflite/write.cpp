#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/dialects/tfl.h"
#include "core/dialects/tfl_flow.h"
#include "core/formats/flat_output.h"
#include "core/formats/tflite/options.h"
#include "core/formats/tflite/runtime.h"
#include "core/formats/tflite/tflite.h"
#include "core/ir/regions.h"
#include "core/ir/text.h"

namespace passlens::tflite {
namespace {

using flatbuffers::Offset;

/// For a graph that came in another format.
Envelope plain_envelope(const Snapshot& graph) {
  Signature signature{"serving_default"};
  for (const NodeId id : graph.inputs()) signature.inputs.emplace_back(graph[id].name, graph[id].name);
  for (const NodeId id : graph.outputs()) signature.outputs.emplace_back(graph[id].name, graph[id].name);
  return {.description = "passlens", .graph_name = "main", .signatures = {signature}};
}

/// A file's own version stands, unless a rule may have given the node an option that came later.
int version_of(const Snapshot& graph, const NodeData& node) {
  const Attribute* given = node.attributes.find(tfl::op_version);
  const int kept = given != nullptr ? static_cast<int>(given->integer()) : 1;
  return came_from_file(node) ? kept : std::max(kept, operator_version(graph, node));
}

class Writer {
 public:
  Writer(const Snapshot& graph, Format format, Envelope envelope)
      : graph_(graph), format_(format), envelope_(std::move(envelope)) {}

  FlatOutput& run() {
    buffers_.push_back(CreateBuffer(builder_));
    regions_.emplace_back();
    // Writing one subgraph may add more to the list.
    while (subgraphs_.size() < regions_.size()) subgraphs_.push_back(add_subgraph(regions_[subgraphs_.size()]));
    finish();
    return file_;
  }

 private:
  Offset<SubGraph> add_subgraph(RegionId region) {
    tensors_.clear();
    operators_.clear();
    taken_names_.clear();
    const std::vector<NodeId> inputs = graph_.inputs(region);
    const std::vector<NodeId> outputs = graph_.outputs(region);
    reserve_names(inputs, outputs);
    std::vector<NodeId> roots = inputs;
    roots.insert(roots.end(), outputs.begin(), outputs.end());
    // An op without results is there for its effect.
    std::ranges::copy_if(graph_.members(region), std::back_inserter(roots),
                         [&](NodeId id) { return graph_[id].results.empty() && came_from_file(graph_[id]); });
    std::unordered_map<NodeId, Int> ports;
    for (const NodeId id : graph_.post_order(roots)) {
      const NodeData& node = graph_[id];
      try {
        if (node.is(Category::output)) {
          ports[id] = add_output(node);
        } else {
          add_node(node);
          if (node.is(Category::input)) ports[id] = tensor_of_.at({id});
        }
      } catch (const Error& error) {
        fail("{}: {}", describe(node), error.what());
      }
    }
    const auto write_ports = [&](const std::vector<NodeId>& ids) {
      Ints indices;
      for (const NodeId id : ids) indices.push_back(ports.at(id));
      return write_ints(builder_, indices);
    };
    // One statement each, because the order of a call's arguments is the compiler's, and would show in the file.
    const auto input_list = write_ports(inputs);
    const auto output_list = write_ports(outputs);
    const auto tensors = builder_.CreateVector(tensors_);
    const auto operators = builder_.CreateVector(operators_);
    return CreateSubGraph(builder_, tensors, input_list, output_list, operators,
                          builder_.CreateString(name_of(region)));
  }

  std::string name_of(RegionId region) const {
    if (region == RegionId()) return envelope_.graph_name;
    const NodeData& owner = graph_[region.owner];
    const std::string& given = owner.attributes.get(tfl::subgraph_attribute(*owner.op, region.index, "name")).text();
    return given.empty() && !came_from_file(owner)
               ? fmt::format("{} of {}", region_name(*owner.op, region.index), owner.name)
               : given;
  }

  /// The node's attributes, with the indices that its subgraphs will have in place of their names.
  Attributes with_subgraph_indices(const NodeData& owner) {
    Attributes attributes;
    for (const RegionId region : regions_of(owner)) {
      attributes.set(tfl::subgraph_attribute(*owner.op, region.index, "index"), Int{std::ssize(regions_)});
      regions_.push_back(region);
    }
    return attributes;
  }

  /// A tensor takes the name of the first output that reads it. Inputs keep their own.
  void reserve_names(const std::vector<NodeId>& inputs, const std::vector<NodeId>& outputs) {
    for (const NodeId id : inputs) {
      fixed_names_.emplace(ValueId{id}, graph_[id].name);
      taken_names_.insert(graph_[id].name);
    }
    for (const NodeId id : outputs) {
      fixed_names_.emplace(graph_[id].operands[0], graph_[id].name);
      taken_names_.insert(graph_[id].name);
    }
  }

  std::string unique_name(const std::string& wanted) {
    std::string name = wanted;
    while (!taken_names_.insert(name).second) name = fmt::format("{}_{}", wanted, ++renamed_);
    return name;
  }

  std::uint32_t add_buffer(const passlens::Tensor& contents) {
    const std::span<const std::byte> bytes = contents.bytes();
    constexpr std::size_t worth_hashing = 4096;
    const Hash key = bytes.size() <= worth_hashing
                         ? hash_bytes(bytes)
                         : hash_of(reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size());
    const auto [entry, is_new] = buffer_of_.try_emplace(key, buffers_.size());
    if (is_new) {
      const auto create = [&](FlatOutput::Data data) { return CreateBuffer(builder_, data); };
      buffers_.push_back(file_.table_with(contents, Buffer::VT_DATA, create));
    }
    return entry->second;
  }

  Offset<tflite::Quantization> add_quantization(const std::string& name, const Type& type) {
    const auto list = [&](const auto& items) { return items.empty() ? 0 : builder_.CreateVector(items); };
    const auto found = envelope_.ranges.find(name);
    if (!type.quantization && found == envelope_.ranges.end()) return {};
    const Range range = found != envelope_.ranges.end() ? found->second : Range();
    const passlens::Quantization steps = type.quantization ? *type.quantization : passlens::Quantization();
    const auto min = list(range.min);
    const auto max = list(range.max);
    const auto scales = list(steps.scales);
    const auto zero_points = list(steps.zero_points);
    return CreateQuantization(builder_, min, max, scales, zero_points, 0, static_cast<std::int32_t>(steps.axis));
  }

  Int add_tensor(const std::string& name, const Type& type, std::uint32_t buffer = 0, bool is_variable = false) {
    const Ints signature = type.shape.value_or(Ints());
    Ints dims = signature;
    std::ranges::replace(dims, unknown_dim, 1);
    const auto quantization = add_quantization(name, type);
    const auto shape = write_ints(builder_, dims);
    const auto open_shape = dims == signature ? 0 : write_ints(builder_, signature);
    const auto text = builder_.CreateString(name);
    tensors_.push_back(CreateTensor(builder_, shape, tensor_type(type.dtype), buffer, text, quantization, is_variable,
                                    0, open_shape, type.shape.has_value()));
    if (subgraphs_.empty()) tensor_named_[name] = std::ssize(tensors_) - 1;
    return std::ssize(tensors_) - 1;
  }

  std::uint32_t add_code(const Op& op, int version) {
    const auto [code, is_new] = code_of_.try_emplace({op.name, version}, codes_.size());
    if (is_new) {
      const BuiltinOperator builtin = builtin_code(op);
      require(static_cast<int>(builtin) >= 0 || format_ == Format::circle, "only Circle has this op");
      const auto short_code = static_cast<std::int8_t>(std::min(static_cast<int>(builtin), 127));
      const auto custom = builtin == BuiltinOperator::CUSTOM ? builder_.CreateString(std::string(op.short_name())) : 0;
      codes_.push_back(CreateOperatorCode(builder_, short_code, custom, version, builtin));
    }
    return code->second;
  }

  void add_operator(const Op& op, const Attributes& attributes, int version, const Ints& inputs, const Ints& results) {
    const std::uint32_t code = add_code(op, version);
    const OptionsTable options = write_options(builder_, op, attributes);
    const Attribute* count = attributes.find(intermediate_count);
    const auto last_output =
        results.end() - (count != nullptr ? std::clamp<Int>(count->integer(), 0, std::ssize(results)) : 0);
    const auto reads = write_ints(builder_, inputs);
    const auto writes = write_ints(builder_, Ints(results.begin(), last_output));
    const auto intermediates = count != nullptr ? write_ints(builder_, Ints(last_output, results.end())) : 0;
    Offset<flatbuffers::Vector<std::uint8_t>> custom;
    if (const Attribute* given = attributes.find(custom_options)) {
      const std::span<const std::uint8_t> bytes = given->tensor().values<std::uint8_t>();
      builder_.ForceVectorAlignment(bytes.size(), 1, sizeof(std::uint64_t));
      custom = builder_.CreateVector(bytes.data(), bytes.size());
    }
    Offset<flatbuffers::Vector<std::uint8_t>> mutated;
    if (const Attribute* given = attributes.find(mutated_inputs))
      mutated = builder_.CreateVector(std::vector<bool>(given->ints().begin(), given->ints().end()));
    const OptionsTable first = options.is_in_second_union ? OptionsTable() : options;
    const OptionsTable second = options.is_in_second_union ? options : OptionsTable();
    operators_.push_back(CreateOperator(builder_, code, reads, writes, static_cast<BuiltinOptions>(first.tag),
                                        first.table, custom, 0, mutated, intermediates, 0, 0,
                                        static_cast<BuiltinOptions2>(second.tag), second.table));
  }

  void add_node(const NodeData& node) {
    const bool is_state = node.op->name == tfl::variable.name;
    const bool is_loose = is_state || node.op->name == loose_tensor;
    const bool computes = !node.is(Category::constant) && !node.is(Category::input) && !is_loose;
    require(came_from_file(node) || node.problem.empty(), "{}", node.problem);
    require(came_from_file(node) || !computes || node.op->dialect() == "tfl", "it is not a TFLite op");
    const bool has_contents = !computes && node.attributes.find("value") != nullptr;
    const bool is_variable = is_state || (is_loose && node.attributes.get("is_variable").flag());
    Ints outputs;
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      const auto fixed = fixed_names_.find({node.id, i});
      const std::string name = fixed != fixed_names_.end() ? fixed->second : unique_name(value_name(node, i));
      outputs.push_back(add_tensor(name, node.results[i], has_contents ? add_buffer(node.tensor()) : 0, is_variable));
      tensor_of_[{node.id, i}] = outputs.back();
    }
    if (!computes) return;
    const bool has_regions = node.op->region_count > 0;
    if (!came_from_file(node) && !has_regions) require_runnable(graph_, node);
    Ints inputs;
    for (const ValueId operand : node.operands) inputs.push_back(operand ? tensor_of_.at(operand) : -1);
    add_operator(*node.op, has_regions ? with_subgraph_indices(node) : node.attributes, version_of(graph_, node),
                 inputs, outputs);
  }

  /// Whether the body of a loop gives back an argument in its own place.
  bool is_passed_on(const NodeData& output) const {
    const NodeData& producer = graph_[output.operands[0].node];
    return output.region != RegionId() && graph_[output.region.owner].op->flow == Flow::loop &&
           output.region.index == body_region && producer.is(Category::input) && producer.index() == output.index();
  }

  /// A tensor has one name. An output that reads an input, or another output's value, therefore needs a copy.
  Int add_output(const NodeData& output) {
    const ValueId value = output.operands[0];
    const Int source = tensor_of_.at(value);
    if (fixed_names_.at(value) == output.name || is_passed_on(output)) return source;
    const Type& type = graph_.type(value);
    Int shape = 0;
    if (type.is_static()) {
      const passlens::Tensor dims = passlens::Tensor::indices(type.dims());
      shape = add_tensor(unique_name(output.name + "/shape"), dims.type(), add_buffer(dims));
    } else {
      shape =
          add_tensor(unique_name(output.name + "/shape"), {DType::i32, Ints{type.shape ? type.rank() : unknown_dim}});
      add_operator(op_named("tfl.SHAPE"), {{"out_type", "INT32"}}, 1, {source}, {shape});
    }
    const Int copy = add_tensor(output.name, type);
    add_operator(tfl::reshape, {}, 1, {source, shape}, {copy});
    return copy;
  }

  Offset<SignatureDef> add_signature(const Signature& signature) {
    const auto write_ports = [&](const TextPairs& ports) {
      std::vector<Offset<TensorMap>> maps;
      for (const auto& [alias, tensor] : ports) {
        require(tensor_named_.contains(tensor), "the signature '{}' names '{}', which is gone", signature.key, tensor);
        maps.push_back(CreateTensorMap(builder_, builder_.CreateString(alias), tensor_named_.at(tensor)));
      }
      return builder_.CreateVector(maps);
    };
    const auto inputs = write_ports(signature.inputs);
    const auto outputs = write_ports(signature.outputs);
    return CreateSignatureDef(builder_, inputs, outputs, builder_.CreateString(signature.key));
  }

  void finish() {
    constexpr std::uint32_t schema_version = 3;
    std::vector<Offset<SignatureDef>> signatures;
    for (const Signature& signature : envelope_.signatures) signatures.push_back(add_signature(signature));
    std::vector<Offset<Metadata>> metadata;
    for (const auto& [name, bytes] : envelope_.metadata) {
      const std::uint32_t buffer =
          add_buffer(passlens::Tensor::view(DType::u8, {std::ssize(bytes)}, std::as_bytes(std::span(bytes)), nullptr));
      metadata.push_back(CreateMetadata(builder_, builder_.CreateString(name), buffer));
    }
    builder_.Finish(CreateModelDirect(builder_, schema_version, &codes_, &subgraphs_, envelope_.description.c_str(),
                                      &buffers_, nullptr, &metadata, &signatures),
                    format_ == Format::circle ? "CIR0" : ModelIdentifier());
  }

  const Snapshot& graph_;
  Format format_;
  Envelope envelope_;
  FlatOutput file_;
  flatbuffers::FlatBufferBuilder& builder_ = file_.builder;
  std::vector<RegionId> regions_;  ///< By the index of their subgraph.
  std::vector<Offset<SubGraph>> subgraphs_;
  std::vector<Offset<Buffer>> buffers_;
  std::vector<Offset<tflite::Tensor>> tensors_;
  std::vector<Offset<Operator>> operators_;
  std::vector<Offset<OperatorCode>> codes_;
  std::unordered_map<Hash, std::uint32_t> buffer_of_;
  std::unordered_map<ValueId, Int> tensor_of_;
  std::map<std::pair<std::string_view, int>, std::uint32_t> code_of_;
  std::unordered_map<ValueId, std::string> fixed_names_;
  std::unordered_set<std::string> taken_names_;
  std::unordered_map<std::string, Int> tensor_named_;  ///< In the first subgraph.
  int renamed_ = 0;
};

}  // namespace

void write(const Path& path, const Snapshot& graph, Format format, const std::optional<Envelope>& envelope) {
  if (envelope && !envelope->unkept.empty()) fail("{}: an export cannot keep {}", to_string(path), envelope->unkept);
  Writer writer(graph, format, envelope ? *envelope : plain_envelope(graph));
  FlatOutput& file = writer.run();
  concerning(to_string(path), [&] { file.write(path, "a TFLite file"); });
}

}  // namespace passlens::tflite
