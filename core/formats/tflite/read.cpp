#include <unordered_map>
#include <unordered_set>

#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_flow.h"
#include "core/formats/tflite/options.h"
#include "core/formats/tflite/tflite.h"
#include "core/ir/regions.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens::tflite {
namespace {

using Bytes = std::span<const std::byte>;

std::string text_of(const flatbuffers::String* text) { return text != nullptr ? text->str() : std::string(); }

template <class T>
std::size_t count_of(const flatbuffers::Vector<T>* items) {
  return items != nullptr ? items->size() : 0;
}

template <class T>
const T& item_at(const flatbuffers::Vector<flatbuffers::Offset<T>>* items, Int index, std::string_view kind) {
  if (items == nullptr || index < 0 || index >= Int{items->size()})
    fail("it is damaged: it names {} {}, and has only {}", kind, index, count_of(items));
  return *items->Get(index);
}

const Model& verified(const std::string& file) {
  constexpr int deepest = 16;
  // Weights may follow the FlatBuffer, beyond the size that one can have.
  const std::size_t size = std::min<std::size_t>(file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(file.data()), size, deepest, size);
  require(verifier.VerifyBuffer<Model>(nullptr), "it is cut off or damaged: its tables do not lie within the file");
  const Model& model = *GetModel(file.data());
  require(model.version() <= 3, "it has schema version {}, and passlens reads up to 3", model.version());
  return model;
}

class Reader {
 public:
  Reader(std::string contents, Format format)
      : file_(std::make_shared<const std::string>(std::move(contents))),
        model_(verified(*file_)),
        envelope_{format, text_of(model_.description())} {}

  Contents run(const std::vector<std::string>& chosen_outputs) {
    Scope main = scope_of(0, {});
    scope_ = &main;
    envelope_.graph_name = text_of(main.source.name());
    read_subgraph(chosen_outputs);
    if (subgraphs_read_.size() < count_of(model_.subgraphs()))
      cannot_keep("several subgraphs, other than those of IF and WHILE");
    if (chosen_outputs.empty()) read_signatures();
    read_metadata();
    return {with_types(std::move(graph_)), std::move(envelope_)};
  }

 private:
  /// The subgraph that is being read, into a region or as the model's own graph.
  struct Scope {
    const SubGraph& source;
    RegionId region;
    std::vector<ValueId> values;  ///< By the tensor's index.
    std::vector<std::string> names = {};
    std::unordered_map<Int, Int> readers = {};
  };

  Scope scope_of(Int index, RegionId region) {
    const SubGraph& source = item_at(model_.subgraphs(), index, "subgraph");
    subgraphs_read_.insert(index);
    return {source, region, std::vector<ValueId>(count_of(source.tensors()))};
  }

  bool is_in_main() const { return scope_->region == RegionId(); }

  NodeId append(NodeData node) {
    node.region = scope_->region;
    return graph_.append(std::move(node));
  }

  void read_subgraph(const std::vector<std::string>& chosen_outputs) {
    const SubGraph& source = scope_->source;
    require(!is_circle() || source.data_format() == 0, "Circle's channels-first data format is not implemented");
    name_tensors();
    count_readers();
    Int port = 0;
    for (const Int index : copy_of(source.inputs())) {
      NodeData input{.op = &op_named(canon::pull.name), .name = name_of(index), .attributes = {{"index", port++}}};
      add_result(input, index, is_in_main());
      bind(index, {append(std::move(input))});
    }
    for (std::size_t i = 0; i < count_of(source.operators()); ++i) add_operator(*source.operators()->Get(i));
    add_outputs(chosen_outputs);
  }

  /// Each node gets its own copy of its subgraphs. It keeps their names in place of their indices.
  Ints take_subgraph_indices(NodeData& node) const {
    Ints indices;
    Attributes kept;
    for (const auto& [name, value] : node.attributes) {
      if (!name.ends_with("_subgraph_index")) kept.set(name, value);
    }
    for (const RegionId region : regions_of(node)) {
      const Attribute* index = node.attributes.find(tfl::subgraph_attribute(*node.op, region.index, "index"));
      indices.push_back(index != nullptr ? index->integer() : 0);
      kept.set(tfl::subgraph_attribute(*node.op, region.index, "name"),
               text_of(item_at(model_.subgraphs(), indices.back(), "subgraph").name()));
    }
    node.attributes = std::move(kept);
    return indices;
  }

  void read_region(RegionId region, Int subgraph) {
    constexpr NodeId most_nodes = 2'000'000;
    require(subgraph != 0 && path_to(graph_, scope_->region).size() < deepest_nesting && graph_.id_limit() < most_nodes,
            "it is damaged: subgraph {} is nested in itself", subgraph);
    Scope inner = scope_of(subgraph, region);
    Scope* const outer = std::exchange(scope_, &inner);
    read_subgraph({});
    scope_ = outer;
  }

  bool is_circle() const { return envelope_.format == Format::circle; }
  const Tensor& tensor_at(Int index) const { return item_at(scope_->source.tensors(), index, "tensor"); }

  const std::string& name_of(Int index) const {
    tensor_at(index);
    return scope_->names[index];
  }

  void cannot_keep(std::string what) {
    if (envelope_.unkept.empty()) envelope_.unkept = std::move(what);
  }

  /// For what passlens can neither evaluate nor write back.
  void give_up(NodeData& node, std::string_view what) {
    if (node.problem.empty()) node.problem = fmt::format("it has {}, which passlens cannot read", what);
    cannot_keep(fmt::format("{}, in {}", what, describe(node)));
  }

  /// Everything goes by names, so a tensor that has none, or shares one in its subgraph, gets its index as well.
  /// Inputs and outputs choose first.
  void name_tensors() {
    std::unordered_set<std::string> taken;
    scope_->names.resize(scope_->values.size());
    Ints order = copy_of(scope_->source.inputs());
    std::ranges::copy(copy_of(scope_->source.outputs()), std::back_inserter(order));
    for (Int index = 0; index < std::ssize(scope_->values); ++index) order.push_back(index);
    for (const Int index : order) {
      std::string name = text_of(tensor_at(index).name());
      if (!scope_->names[index].empty()) continue;
      if (name.empty()) name = fmt::format("tensor_{}", index);
      while (!taken.insert(name).second) name += fmt::format("_{}", index);
      scope_->names[index] = std::move(name);
    }
  }

  void count_readers() {
    for (const Int index : copy_of(scope_->source.outputs())) ++scope_->readers[index];
    for (std::size_t i = 0; i < count_of(scope_->source.operators()); ++i) {
      for (const Int index : copy_of(scope_->source.operators()->Get(i)->inputs())) ++scope_->readers[index];
    }
  }

  Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* inside, std::uint64_t offset, std::uint64_t size) const {
    if (offset <= 1) return inside != nullptr ? std::as_bytes(std::span(inside->data(), inside->size())) : Bytes();
    require(offset <= file_->size() && size <= file_->size() - offset, "it is cut off: data lies beyond its end");
    return std::as_bytes(std::span(*file_)).subspan(offset, size);
  }

  Bytes buffer_at(std::uint32_t index) const {
    if (index == 0) return {};
    const Buffer& buffer = item_at(model_.buffers(), index, "buffer");
    return bytes_of(buffer.data(), buffer.offset(), buffer.size());
  }

  void read_quantization(NodeData& node, Int index, Type& type) {
    const Quantization* source = tensor_at(index).quantization();
    if (source == nullptr) return;
    if (source->details_type() != 0) give_up(node, "blockwise or custom quantisation");
    if (count_of(source->min()) + count_of(source->max()) > 0) {
      const Range range{copy_of<float>(source->min()), copy_of<float>(source->max())};
      const auto [entry, is_first] = envelope_.ranges.try_emplace(name_of(index), range);
      if (!is_first && entry->second != range)
        cannot_keep(fmt::format("the ranges of several tensors called '{}'", name_of(index)));
    }
    if (count_of(source->scale()) == 0) return;
    type.quantization = std::make_shared<const passlens::Quantization>(passlens::Quantization{
        copy_of<float>(source->scale()), copy_of(source->zero_point()), source->quantized_dimension()});
  }

  /// Older files spell a scalar and an unknown rank alike. Unless `is_ranked`, inference tells them apart.
  void add_result(NodeData& node, Int index, bool is_ranked) {
    constexpr std::size_t storage_field = 10;
    const Tensor& tensor = tensor_at(index);
    const Ints dims = copy_of(count_of(tensor.shape_signature()) > 0 ? tensor.shape_signature() : tensor.shape());
    require(std::ranges::all_of(dims, [](Int dim) { return dim >= unknown_dim; }),
            "it is damaged: the tensor '{}' has the shape {}", name_of(index), shape_text(dims));
    element_count(dims);  // Throws if it is too large to count.
    Type type{.dtype = dtype_of_tensor(tensor.type())};
    if (is_ranked || tensor.has_rank() || !dims.empty()) type.shape = dims;
    if (type.dtype == DType::unknown) give_up(node, "the element type " + type_name(tensor.type()));
    if (tensor.sparsity() != nullptr) give_up(node, "a sparse tensor");
    if (has_field_from(&tensor, storage_field)) give_up(node, "a compressed or external tensor");
    read_quantization(node, index, type);
    node.results.push_back(std::move(type));
  }

  void bind(Int index, ValueId value) {
    require(!scope_->values[index], "it is damaged: the tensor '{}' is written twice, or after it is read",
            name_of(index));
    scope_->values[index] = value;
  }

  passlens::Tensor contents_of(Int index, DType dtype, Bytes bytes) const {
    return concerning(fmt::format("it is damaged: the tensor '{}'", name_of(index)), [&] {
      const auto is_flag = [](std::byte byte) { return byte <= std::byte{1}; };
      require(dtype != DType::boolean || std::ranges::all_of(bytes, is_flag), "an element is neither true nor false");
      return passlens::Tensor::view(dtype, copy_of(tensor_at(index).shape()), bytes, file_);
    });
  }

  /// A tensor that nothing has computed becomes a node when it is first read.
  ValueId value_of(Int index) {
    const Tensor& tensor = tensor_at(index);
    if (scope_->values[index]) return scope_->values[index];
    NodeData node{.op = &opaque_op(loose_tensor), .name = name_of(index)};
    add_result(node, index, true);
    Type& type = node.results[0];
    const Bytes bytes = buffer_at(tensor.buffer());
    const bool has_contents = node.problem.empty() && (!bytes.empty() || element_count(type.dims()) == 0);
    if (has_contents) {
      node.attributes.set("value", contents_of(index, type.dtype, bytes));
      type.shape = node.tensor().dims();
    }
    if (has_contents && !tensor.is_variable()) {
      node.op = &constant_op();
    } else if (!has_contents && node.problem.empty() && tensor.is_variable() && scope_->readers[index] == 1 &&
               is_in_main()) {
      node.op = &op_named(tfl::variable.name);
    } else {
      node.attributes.set("is_variable", tensor.is_variable());
      if (node.problem.empty())
        node.problem = !tensor.is_variable() ? "nothing gives it a value"
                                             : "a variable that is shared, or has a starting value, is not implemented";
    }
    return scope_->values[index] = {append(std::move(node))};
  }

  const Op& op_of(const OperatorCode& code) {
    constexpr Int see_long_code = 127;
    const Int short_code = Int{code.deprecated_builtin_code()};
    const auto long_code = static_cast<Int>(code.builtin_code());
    const Int number = is_circle() && short_code < 0                ? short_code
                       : is_circle() && short_code == see_long_code ? long_code
                                                                    : std::max(short_code, long_code);
    const std::string_view name = number >= 0 || is_circle() ? builtin_name(number) : std::string_view();
    if (name == "CUSTOM") return opaque_op(fmt::format("{}.{}", custom_dialect, text_of(code.custom_code())));
    if (name.empty()) {
      cannot_keep(fmt::format("the unknown builtin op {}", number));
      return opaque_op(fmt::format("tfl.BUILTIN_{}", number));
    }
    const std::string full_name = fmt::format("tfl.{}", name);
    const Op* row = find_op(full_name);
    return row != nullptr ? *row : opaque_op(full_name);
  }

  void read_attributes(NodeData& node, const Operator& source) {
    try {
      node.attributes = read_options(source, *node.op);
    } catch (const Error& error) {
      give_up(node, error.what());
    }
    node.attributes = node.op->with_defaults(std::move(node.attributes));
    const Bytes custom =
        bytes_of(source.custom_options(), source.large_custom_options_offset(), source.large_custom_options_size());
    if (!custom.empty())
      node.attributes.set(custom_options, passlens::Tensor::view(DType::u8, {std::ssize(custom)}, custom, file_));
    if (source.custom_options_format() != 0) give_up(node, "custom options in an unknown format");
    const Ints mutated = copy_of(source.mutating_variable_inputs());
    if (std::ranges::any_of(mutated, [](Int flag) { return flag != 0; })) node.attributes.set(mutated_inputs, mutated);
  }

  /// The runtime reads the option unless the second operand is a vector of int32. The row knows only the operand.
  void settle_reshape(NodeData& node) {
    const Attribute* option = node.attributes.find("new_shape");
    if (option == nullptr || node.operands.empty() || node.operands.size() > 2) return;
    if (node.operands.size() == 2 && node.operands[1]) {
      const Type& shape = graph_.type(node.operands[1]);
      if (shape.dtype == DType::i32 && (!shape.shape || shape.rank() == 1)) return;
    }
    // Early converters wrote a scalar's shape as a single zero.
    const passlens::Tensor dims = passlens::Tensor::indices(option->ints() == Ints{0} ? Ints() : option->ints());
    node.operands.resize(2);
    node.operands[1] = {append({.op = &constant_op(),
                                .name = node.name + "/shape",
                                .attributes = {{"value", dims}},
                                .results = {dims.type()}})};
  }

  /// The runtime goes by the tensors, and most converters leave the options out.
  void settle_cast(NodeData& node) const {
    if (node.operands.size() != 1 || !node.operands[0] || node.results.size() != 1) return;
    node.attributes.set("in_data_type", tfl::type_name(graph_.type(node.operands[0]).dtype));
    node.attributes.set("out_data_type", tfl::type_name(node.results[0].dtype));
  }

  /// With a problem, a node is safe from every rule and from the interpreter.
  static std::string problem_of(const NodeData& node) {
    if (node.is(Category::opaque)) return "this op is not implemented";
    try {
      verify_signature(node);
      require(result_count(node) == node.results.size(), "its {} results do not fit its options", node.results.size());
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

  void add_operator(const Operator& source) {
    const OperatorCode& code = item_at(model_.operator_codes(), source.opcode_index(), "operator code");
    const Ints outputs = copy_of(source.outputs());
    Ints results = copy_of(source.intermediates());
    results.insert(results.begin(), outputs.begin(), outputs.end());
    NodeData node{.op = &op_of(code), .name = {}};
    node.name = results.empty() ? fmt::format("{}_{}", node.op->short_name(), graph_.id_limit()) : name_of(results[0]);
    for (const Int index : copy_of(source.inputs())) {
      const bool is_read_again = index != -1 && tensor_at(index).is_variable() && scope_->values[index];
      if (is_read_again) cannot_keep(fmt::format("the order of the ops that share the variable '{}'", name_of(index)));
      node.operands.push_back(index == -1 ? ValueId() : value_of(index));
    }
    read_attributes(node, source);
    const Ints subgraphs = node.op->region_count > 0 ? take_subgraph_indices(node) : Ints();
    node.attributes.set(tfl::op_version, code.version());
    std::string names;
    for (const Int index : results) {
      add_result(node, index, false);
      if (node.results.size() > 1) names += (names.empty() ? "" : "\t") + name_of(index);
    }
    if (!names.empty()) node.attributes.set(tfl::result_names, names);
    if (results.size() > outputs.size())
      node.attributes.set(intermediate_count, std::ssize(results) - std::ssize(outputs));
    if (node.op->name == tfl::reshape.name) settle_reshape(node);
    if (node.op->name == tfl::cast.name) settle_cast(node);
    if (node.problem.empty()) node.problem = problem_of(node);
    const NodeId id = append(std::move(node));
    for (std::uint32_t i = 0; i < outputs.size(); ++i) bind(outputs[i], {id, i});
    for (std::uint32_t i = 0; i < subgraphs.size(); ++i) read_region({id, i}, subgraphs[i]);
  }

  void add_outputs(const std::vector<std::string>& chosen) {
    Ints indices = chosen.empty() ? copy_of(scope_->source.outputs()) : Ints();
    for (const std::string& name : chosen) {
      indices.push_back(std::ranges::find(scope_->names, name) - scope_->names.begin());
      require(indices.back() < std::ssize(scope_->names), "there is no tensor called '{}'", name);
    }
    require(!indices.empty() || !is_in_main(), "it has no outputs");
    Int port = 0;
    for (const Int index : indices) {
      const ValueId value = value_of(index);
      append({.op = &op_named(canon::push.name),
              .name = name_of(index),
              .operands = {value},
              .attributes = {{"index", port++}}});
    }
  }

  void read_signatures() {
    const auto ports = [&](const flatbuffers::Vector<flatbuffers::Offset<TensorMap>>* maps) {
      TextPairs pairs;
      for (std::size_t i = 0; i < count_of(maps); ++i)
        pairs.emplace_back(text_of(maps->Get(i)->name()), name_of(maps->Get(i)->tensor_index()));
      return pairs;
    };
    for (std::size_t i = 0; i < count_of(model_.signature_defs()); ++i) {
      const SignatureDef& source = *model_.signature_defs()->Get(i);
      item_at(model_.subgraphs(), source.subgraph_index(), "subgraph");
      if (source.subgraph_index() != 0) continue;
      envelope_.signatures.push_back(
          {text_of(source.signature_key()), ports(source.inputs()), ports(source.outputs())});
    }
  }

  void read_metadata() {
    // These count tensors or operators, which an export numbers afresh.
    constexpr auto positional =
        std::to_array<std::string_view>({"OfflineMemoryAllocation", "COMPRESSION_METADATA",
                                         "model_control_dependencies", "ONE_op_table", "ONE_execution_plan_table"});
    for (std::size_t i = 0; i < count_of(model_.metadata()); ++i) {
      const Metadata& source = *model_.metadata()->Get(i);
      const std::string name = text_of(source.name());
      const Bytes bytes = buffer_at(source.buffer());
      if (std::ranges::count(positional, name) > 0) cannot_keep(fmt::format("the metadata '{}'", name));
      envelope_.metadata.emplace_back(name, std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
    }
    if (count_of(model_.metadata_buffer()) > 0) cannot_keep("the unnamed metadata of metadata_buffer");
    constexpr std::size_t zip_trailer = 22;
    if (file_->size() > zip_trailer && file_->compare(file_->size() - zip_trailer, 4, "PK\5\6") == 0)
      cannot_keep("the files that are zipped onto its end");
  }

  std::shared_ptr<const std::string> file_;
  const Model& model_;
  Scope* scope_ = nullptr;
  std::set<Int> subgraphs_read_;
  Snapshot graph_;
  Envelope envelope_;
};

}  // namespace

std::optional<Format> format_of(const Path& path) {
  std::array<char, 8> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  const std::string_view identifier(&start[4], 4);
  if (identifier == "TFL3") return Format::tflite;
  return identifier == "CIR0" ? std::optional(Format::circle) : std::nullopt;
}

Contents read(const Path& path, const std::vector<std::string>& outputs) {
  return concerning(to_string(path), [&] {
    std::string contents = read_file(path);
    const std::optional<Format> format = format_of(path);
    if (!format) fail("it is cut off or damaged: it has neither TFLite's identifier nor Circle's");
    return Reader(std::move(contents), *format).run(outputs);
  });
}

bool came_from_file(const NodeData& node) {
  const bool is_tensor = node.op->name == loose_tensor || node.op->name == tfl::variable.name;
  return node.origins.empty() && (node.attributes.find(tfl::op_version) != nullptr || is_tensor);
}

}  // namespace passlens::tflite
