#include "core/debugger/storage_map.h"

#include <fmt/ranges.h>

#include <numeric>

#include "core/dialects/coco.h"
#include "core/eval/sight.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

using coco::Extent;

/// An object may have thousands of sources or of uses, and nobody reads more than this.
constexpr std::size_t most_lines = 100;

Extent least_extent(const NodeData& object) {
  Ints dims = object.results[0].shape.value_or(Ints());
  std::ranges::replace(dims, unknown_dim, 1);
  const Int begin = coco::extent_of(object).begin;
  return {begin, begin + (element_count(dims) * static_cast<Int>(size_of(object.results[0].dtype)))};
}

std::vector<StorageMap::Object> objects_of(const coco::Storage& storage, const coco::Bag& bag,
                                           const std::vector<coco::Moment>& moments) {
  const Snapshot& graph = storage.graph();
  const auto column = [&](coco::Moment moment) {
    return static_cast<std::size_t>(std::ranges::lower_bound(moments, moment) - moments.begin());
  };
  std::map<NodeId, StorageMap::Object> objects;
  for (const NodeId id : bag.objects) {
    std::size_t written = 0;
    for (const NodeId writer : coco::writers_of(graph, id)) written = std::max(written, column(storage.moment(writer)));
    objects.emplace(id, StorageMap::Object{graph.version(id), least_extent(graph[id]), written, written});
  }
  for (const coco::Read& read : bag.reads) {
    StorageMap::Object& object = objects.at(read.object);
    object.reads.push_back(column(read.moment));
    object.is_overwritten |= !coco::Sight(storage, read).is_intact();
    object.last = std::max(object.last, object.reads.back());
    for (const NodeId id : coco::writers_of(graph, read.object)) {
      if (const auto writer = objects.find(id); writer != objects.end())
        writer->second.last = std::max(writer->second.last, object.reads.back());
    }
  }
  std::vector<StorageMap::Object> listed;
  for (auto& [id, object] : objects) listed.push_back(std::move(object));
  // A View is drawn over what it looks at.
  std::ranges::stable_partition(listed, [](const StorageMap::Object& object) { return !coco::is_view(*object.node); });
  return listed;
}

std::string place_text(const NodeData& object) {
  std::string text = fmt::format("bag {}", coco::bag_of(object));
  if (const Int offset = object.attributes.get("offset").integer(); offset > 0) text += fmt::format(" + {}", offset);
  if (const Ints layout = coco::layout_of(object); !layout.empty()) text += fmt::format(", layout {}", layout);
  return text;
}

std::string time_text(coco::Moment moment) {
  return moment.instruction == no_node ? "at the end" : fmt::format("at {}", moment.position);
}

NodeId object_for(const coco::Storage& storage, NodeId selected) {
  const Snapshot& graph = storage.graph();
  if (!graph.contains(selected)) return no_node;
  const NodeData& node = graph[selected];
  if (coco::is_object(node)) return selected;
  const bool only_reads = node.op->name == coco::load.name || node.is(Category::output);
  if (only_reads && coco::is_object(graph[node.operands.at(0).node])) return node.operands[0].node;
  return storage.moment(selected).instruction;
}

}  // namespace

StorageMap::StorageMap(const coco::Storage& storage) {
  std::vector<coco::Moment> moments{coco::Moment()};
  for (const auto& [number, bag] : storage.bags()) moments.insert(moments.end(), bag.writes.begin(), bag.writes.end());
  std::ranges::sort(moments);
  std::ranges::transform(moments, std::back_inserter(positions), &coco::Moment::position);

  Ints growth(moments.size() + 1);
  for (const auto& [number, bag] : storage.bags()) {
    Bag& drawn = bags.emplace_back(Bag{number, 0, objects_of(storage, bag, moments)});
    for (const Object& object : drawn.objects) {
      drawn.bytes = std::max(drawn.bytes, object.extent.end);
      if (coco::is_view(*object.node)) continue;
      growth[object.first] += object.extent.end - object.extent.begin;
      growth[object.last + 1] -= object.extent.end - object.extent.begin;
    }
    peak_bytes += drawn.bytes;
    has_unknown_sizes |= bag.bytes() == Extent::open;
  }
  std::partial_sum(growth.begin(), growth.end() - 1, std::back_inserter(bytes_in_use));
  // Objects that are computed in place live at once, and still take their elements only once.
  for (Int& bytes : bytes_in_use) bytes = std::min(bytes, peak_bytes);
}

std::string StorageMap::summary(const std::function<std::string(Int bytes)>& size_text) const {
  return fmt::format("Peak storage: {} in {} bag{}. At most {} in use at once.{}", size_text(peak_bytes), bags.size(),
                     bags.size() == 1 ? "" : "s", size_text(std::ranges::max(bytes_in_use)),
                     has_unknown_sizes ? " Unknown sizes count as 1." : "");
}

ObjectOutline::ObjectOutline(const coco::Storage& storage, NodeId selected) : object(object_for(storage, selected)) {
  if (object == no_node) return;
  const Snapshot& graph = storage.graph();
  const NodeData& self = graph[object];
  lines.push_back({0, "Definition", self.name});
  for (std::vector<std::pair<NodeId, int>> pending{{object, 1}}; !pending.empty() && lines.size() < most_lines;) {
    const auto [id, depth] = pending.back();
    pending.pop_back();
    const NodeData& node = graph[id];
    Line line{depth, label(node), fmt::format("{}", fmt::join(node.results, ", ")), id};
    if (coco::is_object(node)) line.detail = place_text(node);
    if (coco::is_instruction(node)) line.detail += ", " + time_text(storage.moment(id));
    lines.push_back(std::move(line));
    if (id != object && (coco::is_object(node) || node.operands.empty())) continue;
    nodes.push_back(id);
    for (const ValueId operand : std::views::reverse(node.operands)) {
      if (operand) pending.emplace_back(operand.node, depth + 1);
    }
  }

  lines.push_back({0, "Uses"});
  const std::span<const Use> uses = graph.uses(object);
  for (const Use use : uses.first(std::min(uses.size(), most_lines))) {
    const NodeData& user = graph[use.user];
    const coco::Moment moment = storage.moment(user.id);
    const bool is_in_tree = moment.instruction != no_node && moment.instruction != user.id;
    const std::string within = is_in_tree ? fmt::format("in {}, ", label(graph[moment.instruction])) : "";
    lines.push_back({1, label(user), coco::is_view(user) ? place_text(user) : within + time_text(moment), user.id});
    nodes.push_back(user.id);
    if (coco::is_view(user)) continue;
    const coco::Sight sight(storage, storage.read(use));
    if (!sight.is_intact()) lines.push_back({2, sight.fault(), "", user.id, true});
  }
}

}  // namespace passlens
