// How large a GraphDef will be once its functions and its constants are spelled out.

#include "core/dialects/registry.h"
#include "core/formats/graphdef/functions.h"

namespace passlens::graphdef {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<NodeDef>;

/// What a constant takes if the file has a list of values for it, which may be as short as it likes.
Int listed_bytes(const NodeDef& node) {
  const Attr* value = node.op() == "Const" ? find_attr(node, "value") : nullptr;
  if (value == nullptr || !value->tensor().tensor_content().empty()) return 0;
  const Type type{to_dtype(value->tensor().dtype()), to_shape(value->tensor().tensor_shape())};
  return type.dtype != DType::unknown && type.is_static() ? static_cast<Int>(tensor_bytes(type.dtype, type.dims())) : 0;
}

class Measure {
 public:
  Measure(const GraphDef& graph, const Functions& functions) : graph_(graph), functions_(functions) {}

  /// The model's own graph is number 0, and the functions follow in the order in which they are met.
  Outline outline(std::size_t number) {
    if (number == 0) return outline_of("it", graph_.node());
    const Function& function = *met_[number - 1];
    Outline outline = outline_of(fmt::format("the function '{}'", function.signature().name()), function.node_def());
    outline.nodes += function.signature().input_arg_size() + function.signature().output_arg_size();
    outline.bytes += static_cast<Int>(function.SpaceUsedLong());
    return outline;
  }

 private:
  Outline outline_of(std::string name, const Nodes& nodes) {
    Outline outline{std::move(name), nodes.size()};
    for (const NodeDef& node : nodes) {
      require(node.attr_size() <= limits().attributes, "{}: its {} attributes are over the limit of {}", node.name(),
              node.attr_size(), limits().attributes);
      outline.bytes += concerning(node.name(), [&] { return listed_bytes(node); });
      if (functions_.empty()) continue;
      const Function* callee = callee_of(node, functions_);
      if (callee != nullptr) outline.uses.push_back(number_of(*callee));
      const Op* op = callee == nullptr ? find_op("tf." + node.op()) : nullptr;
      for (std::uint32_t region = 0; op != nullptr && region < op->region_count; ++region) {
        const Attr* held = find_attr(node, function_attribute(*op, region));
        const auto function = held != nullptr ? functions_.find(held->func().name()) : functions_.end();
        if (function != functions_.end()) outline.uses.push_back(number_of(*function->second));
      }
    }
    return outline;
  }

  std::size_t number_of(const Function& function) {
    const auto [entry, is_new] = numbers_.try_emplace(&function, met_.size() + 1);
    if (is_new) met_.push_back(&function);
    return entry->second;
  }

  const GraphDef& graph_;
  const Functions& functions_;
  std::vector<const Function*> met_;
  std::unordered_map<const Function*, std::size_t> numbers_;
};

}  // namespace

void verify_size(const GraphDef& graph, const Functions& functions) {
  Measure measure(graph, functions);
  verify_unfolding(0, [&](std::size_t number) { return measure.outline(number); });
}

}  // namespace passlens::graphdef
