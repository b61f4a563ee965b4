#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/dialects/tfl.h"
#include "core/formats/tflite/options.h"
#include "core/formats/tflite/runtime.h"
#include "core/formats/tflite/tflite.h"
#include "core/ir/text.h"

namespace passlens::tflite {
namespace {

using flatbuffers::Offset;

/// Room for everything, so that the builder never has to move the weights.
std::size_t estimate_size(const Snapshot& graph) {
  constexpr std::size_t per_node = 512;
  std::size_t size = 4 * per_node;
  for (const NodeId id : graph.ids()) {
    const NodeData& node = graph[id];
    size += per_node + node.name.size() + (node.is(Category::constant) ? node.tensor().bytes().size() : 0);
  }
  require(size < FLATBUFFERS_MAX_BUFFER_SIZE, "the model is over the 2 GiB that a TFLite file can hold");
  return size;
}

class Writer {
 public:
  explicit Writer(const Snapshot& graph) : graph_(graph), builder_(estimate_size(graph)) {}

  std::span<const std::byte> run() {
    buffers_.push_back(CreateBuffer(builder_));
    const std::vector<NodeId> inputs = graph_.inputs();
    const std::vector<NodeId> outputs = graph_.outputs();
    reserve_names(inputs, outputs);
    std::vector<NodeId> roots = inputs;
    roots.insert(roots.end(), outputs.begin(), outputs.end());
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
    finish(inputs, outputs, ports);
    return std::as_bytes(std::span(builder_.GetBufferPointer(), builder_.GetSize()));
  }

 private:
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
    constexpr std::size_t alignment = 16;
    constexpr std::size_t worth_hashing = 4096;
    const std::span<const std::byte> bytes = contents.bytes();
    const Hash key =
        bytes.size() <= worth_hashing ? hash_bytes(bytes) : hash_of(reinterpret_cast<std::uintptr_t>(bytes.data()));
    const auto [entry, is_new] = buffer_of_.try_emplace(key, buffers_.size());
    if (is_new) {
      builder_.ForceVectorAlignment(bytes.size(), 1, alignment);
      const auto data = builder_.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
      buffers_.push_back(CreateBuffer(builder_, data));
    }
    return entry->second;
  }

  Int add_tensor(const std::string& name, const Type& type, std::uint32_t buffer = 0) {
    const Ints signature = type.shape.value_or(Ints());
    Ints dims = signature;
    std::ranges::replace(dims, unknown_dim, 1);
    Offset<tflite::Quantization> quantization;
    if (const passlens::Quantization* q = type.quantization.get()) {
      const auto scales = builder_.CreateVector(q->scales);
      const auto zero_points = builder_.CreateVector(q->zero_points);
      quantization = CreateQuantization(builder_, 0, 0, scales, zero_points, 0, static_cast<std::int32_t>(q->axis));
    }
    const auto shape = write_ints(builder_, dims);
    const auto open_shape = dims == signature ? 0 : write_ints(builder_, signature);
    const auto text = builder_.CreateString(name);
    tensors_.push_back(CreateTensor(builder_, shape, tensor_type(type.dtype), buffer, text, quantization, false,
                                    open_shape, type.shape.has_value()));
    return std::ssize(tensors_) - 1;
  }

  void add_operator(const Op& op, const Attributes& attributes, int version, const Ints& inputs, const Ints& outputs) {
    const auto [code, is_new] = code_of_.try_emplace({op.name, version}, codes_.size());
    if (is_new) {
      const BuiltinOperator builtin = builtin_code(op);
      const auto short_code = static_cast<std::int8_t>(std::min(static_cast<int>(builtin), 127));
      codes_.push_back(CreateOperatorCode(builder_, short_code, 0, version, builtin));
    }
    const OptionsTable options = write_options(builder_, op, attributes);
    const auto reads = write_ints(builder_, inputs);
    const auto writes = write_ints(builder_, outputs);
    operators_.push_back(CreateOperator(builder_, code->second, reads, writes, options.type, options.table));
  }

  void add_node(const NodeData& node) {
    const bool computes = !node.is(Category::constant) && !node.is(Category::input);
    require(node.problem.empty(), "{}", node.problem);
    require(!computes || node.op->dialect() == "tfl", "it is not a TFLite op");
    Ints outputs;
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      const auto fixed = fixed_names_.find({node.id, i});
      const std::string name = fixed != fixed_names_.end() ? fixed->second : unique_name(value_name(node, i));
      outputs.push_back(add_tensor(name, node.results[i], node.is(Category::constant) ? add_buffer(node.tensor()) : 0));
      tensor_of_[{node.id, i}] = outputs.back();
    }
    if (!computes) return;
    require_runnable(graph_, node);
    Ints inputs;
    for (const ValueId operand : node.operands) inputs.push_back(operand ? tensor_of_.at(operand) : -1);
    add_operator(*node.op, node.attributes, operator_version(graph_, node), inputs, outputs);
  }

  /// A tensor has one name. An output that reads an input, or another output's value, therefore needs a copy.
  Int add_output(const NodeData& output) {
    const ValueId value = output.operands[0];
    const Int source = tensor_of_.at(value);
    if (fixed_names_.at(value) == output.name) return source;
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

  void finish(const std::vector<NodeId>& inputs, const std::vector<NodeId>& outputs,
              const std::unordered_map<NodeId, Int>& ports) {
    constexpr std::uint32_t schema_version = 3;
    const auto write_ports = [&](const std::vector<NodeId>& ids) {
      Ints indices;
      std::vector<Offset<TensorMap>> names;
      for (const NodeId id : ids) {
        indices.push_back(ports.at(id));
        names.push_back(CreateTensorMap(builder_, builder_.CreateString(graph_[id].name), indices.back()));
      }
      const auto list = write_ints(builder_, indices);
      return std::pair(list, builder_.CreateVector(names));
    };
    // One statement each, because the order of a call's arguments is the compiler's, and would show in the file.
    const auto [input_list, input_names] = write_ports(inputs);
    const auto [output_list, output_names] = write_ports(outputs);
    const auto tensors = builder_.CreateVector(tensors_);
    const auto operators = builder_.CreateVector(operators_);
    const std::vector subgraphs{
        CreateSubGraph(builder_, tensors, input_list, output_list, operators, builder_.CreateString("main"))};
    const std::vector signatures{
        CreateSignatureDef(builder_, input_names, output_names, builder_.CreateString("serving_default"))};
    FinishModelBuffer(
        builder_, CreateModelDirect(builder_, schema_version, &codes_, &subgraphs, "passlens", &buffers_, &signatures));
  }

  const Snapshot& graph_;
  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Offset<Buffer>> buffers_;
  std::vector<Offset<tflite::Tensor>> tensors_;
  std::vector<Offset<Operator>> operators_;
  std::vector<Offset<OperatorCode>> codes_;
  std::unordered_map<Hash, std::uint32_t> buffer_of_;
  std::unordered_map<ValueId, Int> tensor_of_;
  std::map<std::pair<std::string_view, int>, std::uint32_t> code_of_;
  std::unordered_map<ValueId, std::string> fixed_names_;
  std::unordered_set<std::string> taken_names_;
  int renamed_ = 0;
};

}  // namespace

void write(const Path& path, const Snapshot& graph) {
  Writer writer(graph);
  const std::span<const std::byte> bytes = writer.run();
  concerning(to_string(path), [&] { write_file(path, bytes); });
}

}  // namespace passlens::tflite
