#include "core/eval/sight.h"

#include <numeric>

#include "core/dialects/coco.h"
#include "core/ir/text.h"
#include "core/kernels/storage.h"

namespace passlens::coco {
namespace {

Extent common_part(const NodeData& a, const NodeData& b) {
  return {std::max(extent_of(a).begin, extent_of(b).begin), std::min(extent_of(a).end, extent_of(b).end)};
}

std::string elements_text(Extent extent, DType dtype) {
  const auto size = static_cast<Int>(size_of(dtype));
  return extent.end == Extent::open ? fmt::format("the elements from {} on", extent.begin / size)
                                    : fmt::format("elements {} to {}", extent.begin / size, (extent.end - 1) / size);
}

std::string instruction_text(const NodeData& node) {
  return fmt::format("{} at position {}", describe(node), node.attributes.get("position").integer());
}

/// Whether a Shuffle puts each element that it takes from `source` back where it was.
bool leaves_in_place(const NodeData& shuffle, std::size_t slot, const NodeData& source) {
  const auto list = [&](std::string_view name) -> const Ints& { return shuffle.attributes.get(name).ints(); };
  const Ints& lengths = list("lengths");
  if (slot >= lengths.size()) return false;  // After an invalid step.
  const Int round_length = std::reduce(lengths.begin(), lengths.end());
  const Int from = source.attributes.get("offset").integer() + list("starts").at(slot);
  const Int to = shuffle.attributes.get("offset").integer() +
                 std::reduce(lengths.begin(), lengths.begin() + static_cast<Int>(slot));
  return from == to && (round_length == element_count(list("shape")) || round_length == list("steps").at(slot));
}

}  // namespace

Sight::Sight(const Storage& storage, const Read& read)
    : graph_(storage.graph()), read_(read), object_(graph_[read.object]) {
  const std::set<Moment>& writes = storage.bag(bag_of(object_)).writes;
  Uncovered unwritten(extent_of(object_));
  for (auto write = writes.lower_bound(read.moment); write != writes.begin() && !unwritten.empty();) {
    const NodeData& writer = graph_[(--write)->instruction];
    if (!unwritten.overlaps(extent_of(writer))) continue;
    writers_.push_back(writer.id);
    if (writer.id == object_.id) break;
    unwritten.cover(extent_of(writer));
  }
  std::ranges::reverse(writers_);
  if (!writes.contains(read.moment)) return;
  const NodeData& own = graph_[read.moment.instruction];
  if (extent_of(own).overlaps(extent_of(object_)) && !is_safe_in_place(own)) clash_ = &own;
}

/// Only if each element is read just before its own place is written, and never again.
bool Sight::is_safe_in_place(const NodeData& instruction) const {
  if (read_.use.user == instruction.id && instruction.op->name == shuffle.name)
    return leaves_in_place(instruction, read_.use.slot, object_);
  const Type& type = object_.results[0];
  const auto keeps_shape = [&](const NodeData& node) { return node.results[0].shape == type.shape; };
  for (NodeId id = read_.use.user; id != instruction.id; id = graph_.uses(id).front().user) {
    const NodeData& node = graph_[id];
    const bool keeps_places = node.op->is_elementwise || node.op->name == load.name;
    const auto is_first_user = [&](Use use) { return use.user == graph_.uses(id).front().user; };
    if (!keeps_places || !keeps_shape(node) || !std::ranges::all_of(graph_.uses(id), is_first_user)) return false;
  }
  return instruction.op->name != shuffle.name && keeps_shape(instruction) &&
         size_of(instruction.results[0].dtype) == size_of(type.dtype) && extent_of(instruction) == extent_of(object_) &&
         is_same_order(type, layout_of(instruction), layout_of(object_));
}

bool Sight::is_intact() const {
  const Extent extent = extent_of(object_);
  if (extent.begin == extent.end) return true;
  std::vector<NodeId> own = writers_of(graph_, object_.id);
  std::vector<NodeId> found = writers_;
  std::ranges::sort(own);
  std::ranges::sort(found);
  return clash_ == nullptr && own == found;
}

std::string Sight::fault() const {
  const std::string reader = read_.moment.instruction == no_node
                                 ? fmt::format("{} at the end", describe(graph_[read_.use.user]))
                                 : instruction_text(graph_[read_.moment.instruction]);
  const std::string reading = fmt::format("{} reads '{}' from bag {}", reader, object_.name, bag_of(object_));
  const auto part_under = [&](const NodeData& writer) {
    return elements_text(common_part(writer, object_), object_.results[0].dtype);
  };
  const std::vector<NodeId> own = writers_of(graph_, object_.id);
  for (const NodeId id : own) {
    if (Moment{graph_[id].attributes.get("position").integer(), id} >= read_.moment)
      return fmt::format("{}, before {} has written it", reading, instruction_text(graph_[id]));
  }
  for (const NodeId id : std::views::reverse(writers_)) {
    if (std::ranges::count(own, id) == 0)
      return fmt::format("{}, but {} has overwritten {}", reading, instruction_text(graph_[id]),
                         part_under(graph_[id]));
  }
  if (clash_ == nullptr) return fmt::format("{}, where its sources overwrite each other", reading);
  return fmt::format("{}, and overwrites {} while it still needs them", reading, part_under(*clash_));
}

std::vector<NodeId> Sight::needs() const {
  std::vector<NodeId> objects = writers_;
  if (!object_.results[0].is_static()) objects.push_back(object_.id);  // For its size.
  return objects;
}

Term Sight::term(const std::function<Term(NodeId)>& written) const {
  if (clash_ == nullptr && writers_ == std::vector{object_.id}) return written(object_.id);
  const Type type = object_.results[0].is_static() ? object_.results[0] : written(object_.id).type();
  std::vector<Written> contents;
  for (const NodeId id : writers_) contents.push_back(written_by(graph_[id], written(id)));
  if (clash_ != nullptr) {
    const Extent lost = common_part(*clash_, object_);
    const Int most = element_count(type.dims()) * static_cast<Int>(size_of(type.dtype));
    contents.push_back(
        {kernels::overlay({DType::u8, Ints{std::min(lost.end - lost.begin, most)}}, {}, {}), lost.begin});
  }
  return read_from(contents, type, object_.attributes.get("offset").integer(), layout_of(object_));
}

}  // namespace passlens::coco
