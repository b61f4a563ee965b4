#include "core/dialects/coco_objects.h"

#include <numeric>
#include <set>

#include "core/dialects/coco.h"
#include "core/kernels/slicing.h"
#include "core/kernels/storage.h"

namespace passlens::coco {
namespace {

Int bytes_of(Int elements, DType dtype) { return elements * static_cast<Int>(size_of(dtype)); }

}  // namespace

bool is_instruction(const NodeData& node) {
  static const std::array<const Op*, 3> ops{find_op(eval.name), find_op(copy.name), find_op(shuffle.name)};
  return std::ranges::count(ops, node.op) > 0;
}

bool is_view(const NodeData& node) { return node.op->name == view.name; }

Int bag_of(const NodeData& object) { return object.attributes.get("bag").integer(); }

Extent extent_of(const NodeData& object) {
  const Type& type = object.results.at(0);
  const Int begin = bytes_of(object.attributes.get("offset").integer(), type.dtype);
  return {begin, type.is_static() ? begin + bytes_of(element_count(type.dims()), type.dtype) : Extent::open};
}

bool tells_place(const NodeData& node, const AttributeSpec& attribute) {
  const std::string_view name = attribute.name;
  const bool is_unusual = (name == "offset" || name == "layout") && node.attributes.get(name) != attribute.fallback;
  return is_object(node) && (name == "bag" || name == "position" || is_unusual);
}

Ints layout_of(const NodeData& node) { return is_object(node) ? node.attributes.get("layout").ints() : Ints(); }

bool is_same_order(const Type& type, const Ints& a, const Ints& b) {
  const auto longer_axes = [&](Ints layout) {
    if (layout.empty()) {
      layout.resize(type.rank());
      std::iota(layout.begin(), layout.end(), 0);
    }
    std::erase_if(layout, [&](Int axis) { return type.dim(axis) == 1; });
    return layout;
  };
  return a == b || longer_axes(a) == longer_axes(b);
}

Ints stored_dims(const Ints& dims, const Ints& layout) { return as_stored(Term(Type{DType::u8, dims}), layout).dims(); }

Term as_stored(const Term& x, const Ints& layout) { return layout.empty() ? x : kernels::transpose(x, layout); }

Term from_stored(const Term& stored, const Ints& layout) {
  Ints inverse(layout.size());
  for (std::size_t place = 0; place < layout.size(); ++place) inverse.at(layout[place]) = static_cast<Int>(place);
  return as_stored(stored, inverse);
}

Written written_by(const NodeData& object, const Term& value) {
  return {as_stored(value, layout_of(object)), extent_of(object).begin};
}

Term read_from(const std::vector<Written>& contents, const Type& type, Int offset, const Ints& layout) {
  Terms parts;
  Ints byte_offsets;
  for (const Written& written : contents) {
    parts.push_back(written.stored);
    byte_offsets.push_back(written.first_byte - bytes_of(offset, type.dtype));
  }
  return from_stored(kernels::overlay({type.dtype, stored_dims(type.dims(), layout)}, parts, byte_offsets), layout);
}

std::vector<NodeId> writers_of(const Snapshot& graph, NodeId object) {
  if (!is_view(graph[object])) return {object};
  const Extent wanted = extent_of(graph[object]);
  std::vector<NodeId> writers;
  std::set<NodeId> seen;
  for (std::vector<NodeId> views{object}; !views.empty();) {
    const NodeData& over = graph[views.back()];
    views.pop_back();
    for (const ValueId source : over.operands) {
      const NodeData& node = graph[source.node];
      if (is_object(node) && extent_of(node).overlaps(wanted) && seen.insert(node.id).second)
        (is_view(node) ? views : writers).push_back(node.id);
    }
  }
  return writers;
}

}  // namespace passlens::coco
