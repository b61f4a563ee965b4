#include <unordered_set>

#include "core/dialects/tfl.h"
#include "core/eval/inputs.h"
#include "core/formats/tflite/reading.h"

namespace passlens::tflite {

Scope::Scope(Reading& reading, const SubGraph& source, RegionId region)
    : reading_(reading), source_(source), region_(region), values_(count_of(source.tensors())), names_(values_.size()) {
  reading.file.allowance().spend(names_.size() * sizeof(std::string));
  name_tensors();
  count_readers();
}

NodeId Scope::append(NodeData node) {
  verify_node_count(Int{reading_.graph.id_limit()} + 1);
  reading_.file.allowance().admit(node);
  node.region = region_;
  return reading_.graph.append(std::move(node));
}

std::string Scope::name_of(Int index) {
  tensor_at(index);
  return reading_.file.text(names_[index]);
}

Int Scope::index_of(std::string_view name) const {
  const auto is_known = [&](const std::string& each) { return std::ranges::count(names_, each) > 0; };
  const auto found = std::ranges::find(names_, known_spelling(name, is_known));
  require(found != names_.end(), "there is no tensor called '{}'", name);
  return found - names_.begin();
}

/// Everything goes by names, so a tensor that has none, or shares one in its subgraph, gets its index as well.
/// Inputs and outputs choose first.
void Scope::name_tensors() {
  std::unordered_set<std::string_view> taken;
  Ints order = reading_.file.numbers(source_.inputs());
  std::ranges::copy(reading_.file.numbers(source_.outputs()), std::back_inserter(order));
  for (Int index = 0; index < std::ssize(values_); ++index) order.push_back(index);
  for (const Int index : order) {
    const Tensor& tensor = tensor_at(index);
    if (!names_[index].empty()) continue;
    std::string name = reading_.file.text(tensor.name());
    if (name.empty()) name = fmt::format("tensor_{}", index);
    while (taken.contains(name)) name += fmt::format("_{}", index);
    names_[index] = name;  // A copy has no spare room.
    taken.insert(names_[index]);
  }
}

void Scope::count_readers() {
  for (const Int index : reading_.file.numbers(source_.outputs())) ++readers_[index];
  for (std::size_t i = 0; i < count_of(source_.operators()); ++i) {
    for (const Int index : reading_.file.numbers(source_.operators()->Get(i)->inputs())) ++readers_[index];
  }
}

void Scope::read_quantization(NodeData& node, Int index, Type& type) {
  const Quantization* source = tensor_at(index).quantization();
  if (source == nullptr) return;
  if (source->details_type() != 0) reading_.give_up(node, "blockwise or custom quantisation");
  if (count_of(source->min()) + count_of(source->max()) > 0) {
    const Range range{reading_.file.numbers<float>(source->min()), reading_.file.numbers<float>(source->max())};
    const auto [entry, is_first] = reading_.envelope.ranges.try_emplace(name_of(index), range);
    if (!is_first && entry->second != range)
      reading_.cannot_keep(fmt::format("the ranges of several tensors called '{}'", name_of(index)));
  }
  if (count_of(source->scale()) == 0) return;
  type.quantization = std::make_shared<const passlens::Quantization>(
      passlens::Quantization{reading_.file.numbers<float>(source->scale()), reading_.file.numbers(source->zero_point()),
                             source->quantized_dimension()});
}

void Scope::add_result(NodeData& node, Int index, bool is_ranked) {
  constexpr std::size_t storage_field = 10;
  const Tensor& tensor = tensor_at(index);
  const Ints dims =
      reading_.file.numbers(count_of(tensor.shape_signature()) > 0 ? tensor.shape_signature() : tensor.shape());
  concerning(names_[index], [&] { verify_shape(dims); });
  Type type{.dtype = dtype_of_tensor(tensor.type())};
  if (is_ranked || tensor.has_rank() || !dims.empty()) type.shape = dims;
  if (type.dtype == DType::unknown) reading_.give_up(node, "the element type " + type_name(tensor.type()));
  if (tensor.sparsity() != nullptr) reading_.give_up(node, "a sparse tensor");
  if (has_field_from(&tensor, storage_field)) reading_.give_up(node, "a compressed or external tensor");
  read_quantization(node, index, type);
  node.results.push_back(std::move(type));
}

void Scope::bind(Int index, ValueId value) {
  require(!values_[index], "it is damaged: the tensor '{}' is written twice, or after it is read", names_[index]);
  values_[index] = value;
}

ValueId Scope::value_of(Int index) {
  const Tensor& tensor = tensor_at(index);
  if (values_[index]) return values_[index];
  NodeData node{.op = &opaque_op(loose_tensor), .name = name_of(index)};
  add_result(node, index, true);
  Type& type = node.results[0];
  const Bytes bytes = reading_.buffer_at(tensor.buffer());
  const bool has_contents = node.problem.empty() && (!bytes.empty() || element_count(type.dims()) == 0);
  if (has_contents) {
    try {
      node.attributes.set("value", reading_.file.tensor(type.dtype, reading_.file.numbers(tensor.shape()), bytes));
    } catch (const Error& error) {
      fail("it is damaged: the tensor '{}': {}", node.name, error.what());
    }
    type.shape = node.tensor().dims();
  }
  if (has_contents && !tensor.is_variable()) {
    node.op = &constant_op();
  } else if (!has_contents && node.problem.empty() && tensor.is_variable() && readers_[index] == 1 && is_main()) {
    node.op = &op_named(tfl::variable.name);
  } else {
    node.attributes.set("is_variable", tensor.is_variable());
    if (node.problem.empty())
      node.problem = !tensor.is_variable() ? "nothing gives it a value"
                                           : "a variable that is shared, or has a starting value, is not implemented";
  }
  return values_[index] = {append(std::move(node))};
}

}  // namespace passlens::tflite
