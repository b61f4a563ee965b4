#include "core/eval/storage.h"

namespace passlens::coco {
namespace {

/// Whether an object has come, gone, or is no longer over the same bytes at the same time.
bool moves_an_object(const Change& change) {
  const NodeVersion& some = change.before ? change.before : change.after;
  if (!is_object(*some)) return false;
  return !change.before || !change.after || is_view(*some) || change.before->attributes != change.after->attributes ||
         change.before->results != change.after->results;
}

}  // namespace

Int Bag::last() const {
  return std::max(writes.empty() ? 0 : writes.rbegin()->position, reads.empty() ? 0 : reads.rbegin()->moment.position);
}

Storage::Storage(const Snapshot& graph) : graph_(graph) {
  if (std::ranges::any_of(graph.ids(), [&](NodeId id) { return is_object(graph[id]); })) index_all();
}

const Bag& Storage::bag(Int number) const {
  static const Bag unused;
  const auto found = bags_.find(number);
  return found != bags_.end() ? found->second : unused;
}

Int Storage::next_position() const {
  return (instructions_.empty() ? 0 : instructions_.rbegin()->position) + position_gap;
}

Ints Storage::free_bags(Int position) const {
  constexpr std::size_t most = 64;
  Ints numbers;
  auto next = bags_by_last_use_.lower_bound({position, 0});
  while (next != bags_by_last_use_.begin() && numbers.size() < most) numbers.push_back((--next)->second);
  return numbers;
}

void Storage::index_all() {
  entries_.resize(graph_.id_limit());
  const std::vector<NodeId> order = graph_.post_order();
  for (const NodeId id : std::views::reverse(order)) entries_[id].moment = moment_afresh(graph_[id]);
  std::set<Read> ignored;
  for (const NodeId id : order) {
    file_object(id);
    file_reads(id, ignored);
  }
}

std::set<Read> Storage::update(const Step& step) {
  std::set<Read> touched;
  if (entries_.empty()) {
    if (std::ranges::any_of(step.changes, moves_an_object)) index_all();
    for (const auto& [number, bag] : bags_) touched.insert(bag.reads.begin(), bag.reads.end());
    return touched;
  }
  entries_.resize(std::max<std::size_t>(entries_.size(), graph_.id_limit()));

  std::vector<NodeId> edited;
  for (const Change& change : step.changes) {
    edited.push_back(change.id);
    for_each_rewiring(change.before, change.after, [&](std::uint32_t, ValueId from, ValueId to) {
      edited.insert(edited.end(), {from.node, to.node});
    });
  }
  std::vector<NodeId> readers = retime(std::move(edited));

  std::vector<Place> disturbed;
  const auto disturb = [&](NodeId id) {
    if (const std::optional<Place>& place = entries_[id].place) disturbed.push_back(*place);
  };
  for (const Change& change : step.changes) {
    readers.push_back(change.id);
    if (!moves_an_object(change)) continue;
    disturb(change.id);
    file_object(change.id);
    disturb(change.id);
    for (const Use use : graph_.uses(change.id)) {
      readers.push_back(use.user);
      if (!is_view(graph_[use.user])) touched.insert(read(use));
    }
  }
  for (const NodeId id : readers) file_reads(id, touched);

  for (const Place& place : disturbed) add_reads_after(place, false, touched);
  // An edit anywhere in a tree may change whether the tree can be computed in place.
  for (const Change& change : step.changes) {
    const NodeId instruction = change.after ? moment(change.id).instruction : no_node;
    if (instruction == no_node) continue;
    if (const std::optional<Place>& place = entries_[instruction].place) add_reads_after(*place, true, touched);
  }
  return touched;
}

Moment Storage::moment_afresh(const NodeData& node) const {
  if (is_instruction(node)) return {node.attributes.get("position").integer(), node.id};
  Moment earliest;
  // These are not computed, and may have thousands of users.
  if (node.is(Category::constant) || node.is(Category::input) || is_view(node)) return earliest;
  for (const Use use : graph_.uses(node.id)) earliest = std::min(earliest, moment(use.user));
  return earliest;
}

std::vector<NodeId> Storage::retime(std::vector<NodeId> pending) {
  std::vector<NodeId> retimed;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (!graph_.contains(id)) continue;
    const Moment now = moment_afresh(graph_[id]);
    if (std::exchange(entries_[id].moment, now) == now) continue;
    retimed.push_back(id);
    for (const ValueId operand : graph_[id].operands) pending.push_back(operand.node);
  }
  return retimed;
}

void Storage::edit_bag(Int number, const std::function<void(Bag&)>& edit) {
  Bag& bag = bags_[number];
  bags_by_last_use_.erase({bag.last(), number});
  edit(bag);
  if (bag.objects.empty() && bag.reads.empty()) {
    bags_.erase(number);
  } else {
    bags_by_last_use_.emplace(bag.last(), number);
  }
}

void Storage::file_object(NodeId id) {
  if (const std::optional<Place> old = std::exchange(entries_[id].place, std::nullopt)) {
    const Place& place = *old;
    edit_bag(place.bag, [&](Bag& bag) {
      bag.objects.erase(id);
      bag.ends.erase(bag.ends.find(place.extent.end));
      if (place.write) bag.writes.erase(*place.write);
    });
    if (place.write) instructions_.erase(*place.write);
  }
  if (!graph_.contains(id) || !is_object(graph_[id])) return;
  const NodeData& object = graph_[id];
  const Place place{bag_of(object), extent_of(object), is_view(object) ? std::nullopt : std::optional(moment(id))};
  edit_bag(place.bag, [&](Bag& bag) {
    bag.objects.insert(id);
    bag.ends.insert(place.extent.end);
    if (place.write) bag.writes.insert(*place.write);
  });
  if (place.write) instructions_.insert(*place.write);
  entries_[id].place = place;
}

void Storage::file_reads(NodeId id, std::set<Read>& touched) {
  const bool is_reader = graph_.contains(id) && !is_view(graph_[id]);
  const OperandList operands = is_reader ? graph_[id].operands : OperandList();
  std::vector<FiledRead>& filed = entries_[id].reads;
  filed.resize(std::max(filed.size(), operands.size()));
  for (std::uint32_t slot = 0; slot < filed.size(); ++slot) {
    FiledRead now;
    if (slot < operands.size() && operands[slot]) {
      if (const std::optional<Place>& place = entries_[operands[slot].node].place)
        now = {place->bag, {moment(id), {id, slot}, operands[slot].node}};
    }
    const FiledRead old = std::exchange(filed[slot], now);
    if (old == now) continue;
    if (old.read.object != no_node) edit_bag(old.bag, [&](Bag& bag) { bag.reads.erase(old.read); });
    if (now.read.object == no_node) continue;
    edit_bag(now.bag, [&](Bag& bag) { bag.reads.insert(now.read); });
    touched.insert(now.read);
  }
}

/// Once later writes have covered all that an instruction wrote, no read can tell that it ran.
void Storage::add_reads_after(const Place& place, bool only_its_own, std::set<Read>& touched) const {
  if (!place.write) return;
  const Bag& all = bag(place.bag);
  Uncovered showing(place.extent);
  auto write = all.writes.upper_bound(*place.write);
  for (auto read = all.reads.lower_bound({*place.write, {0, 0}, 0}); read != all.reads.end(); ++read) {
    if (only_its_own && read->moment != *place.write) return;
    for (; write != all.writes.end() && *write < read->moment; ++write)
      showing.cover(extent_of(graph_[write->instruction]));
    if (showing.empty()) return;
    if (showing.overlaps(extent_of(graph_[read->object]))) touched.insert(*read);
  }
}

Uncovered::Uncovered(Extent whole) {
  if (whole.begin < whole.end) parts_.emplace(whole.end, whole.begin);
}

bool Uncovered::overlaps(Extent extent) const {
  const auto part = parts_.upper_bound(extent.begin);
  return part != parts_.end() && extent.overlaps({part->second, part->first});
}

void Uncovered::cover(Extent extent) {
  while (extent.end != Extent::open && overlaps(extent)) {
    const auto [end, begin] = *parts_.upper_bound(extent.begin);
    parts_.erase(end);
    if (begin < extent.begin) parts_.emplace(extent.begin, begin);
    if (extent.end < end) parts_.emplace(end, extent.end);
  }
}

}  // namespace passlens::coco
