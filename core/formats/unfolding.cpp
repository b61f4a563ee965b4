#include "core/formats/unfolding.h"

#include <unordered_map>

namespace passlens {
namespace {

/// An honest file grows by less than this, as short numbers become long ones and names are repeated.
constexpr Int natural_growth = 16;

class Unfolding {
 public:
  struct Total {
    Int nodes = 0;
    Int bytes = 0;
    std::size_t height = 0;
    bool is_complete = false;
  };

  explicit Unfolding(const std::function<Outline(std::size_t)>& outline_of) : outline_of_(outline_of) {}

  Total measure(std::size_t graph, std::size_t depth) {
    const auto [entry, is_first] = totals_.try_emplace(graph);
    Total& total = entry->second;
    if (!is_first && !total.is_complete) fail("{} calls itself", outline_of_(graph).name);
    require(depth + total.height <= deepest_nesting, "its graphs are nested deeper than the limit of {}",
            deepest_nesting);
    if (total.is_complete) return total;
    const Outline outline = outline_of_(graph);
    add(total, {outline.nodes, outline.bytes});
    for (const std::size_t used : outline.uses) {
      const Total inner = measure(used, depth + 1);
      add(total, inner);
      total.height = std::max(total.height, inner.height + 1);
    }
    total.is_complete = true;
    return total;
  }

 private:
  static void add(Total& total, const Total& more) {
    verify_node_count(total.nodes += more.nodes);
    total.bytes += more.bytes;
    if (total.bytes > limits().unfolded_bytes)
      fail("its constants unfold to more than the limit of {}", size_text(limits().unfolded_bytes));
  }

  const std::function<Outline(std::size_t)>& outline_of_;
  std::unordered_map<std::size_t, Total> totals_;
};

}  // namespace

void verify_unfolding(std::size_t root, const std::function<Outline(std::size_t)>& outline_of) {
  Unfolding(outline_of).measure(root, 0);
}

void verify_node_count(Int count) {
  require(count <= limits().nodes, "it has more than the limit of {} nodes", limits().nodes);
}

Int Allowance::for_file(std::size_t size) {
  return limits().repeated_bytes + (natural_growth * static_cast<Int>(size));
}

void Allowance::spend(std::size_t bytes) {
  left_ -= static_cast<Int>(bytes);
  if (left_ < 0)
    fail("it repeats names, shapes or attributes beyond the limit of {}", size_text(limits().repeated_bytes));
}

void Allowance::admit(const NodeData& node) {
  std::size_t bytes = node.name.size() + node.problem.size() + (node.operands.size() * sizeof(ValueId));
  for (const Type& type : node.results) {
    bytes += sizeof(Type);
    if (!type.shape) continue;
    concerning(node.name, [&] { verify_shape(type.dims()); });
    bytes += type.dims().size() * sizeof(Int);
  }
  for (const auto& [name, value] : node.attributes) {
    if (const auto* text = std::get_if<std::string>(&value.variant())) bytes += text->size();
    if (const auto* ints = std::get_if<Ints>(&value.variant())) bytes += ints->size() * sizeof(Int);
  }
  spend(bytes);
}

}  // namespace passlens
