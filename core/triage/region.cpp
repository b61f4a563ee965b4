#include "core/triage/region.h"

#include "core/ir/regions.h"

namespace passlens::triage {
namespace {

/// The output that `output` has taken over from, or is.
const NodeData* former_output(const Snapshot& before, const Step& step, const NodeData& output) {
  if (before.contains(output.id)) return &before[output.id];
  const auto gave_its_index = [&](const Change& change) {
    return change.before && change.before->is(Category::output) && change.before->region == output.region &&
           change.before->index() == output.index();
  };
  const auto found = std::ranges::find_if(step.changes, gave_its_index);
  return found != step.changes.end() ? found->before.get() : nullptr;
}

/// A step that makes or edits a node with regions answers for that node's results, and not for the values inside.
bool is_in_rewritten_owner(const Snapshot& after, const Step& step, NodeId id) {
  return std::ranges::any_of(path_to(after, after[id].region), [&](RegionId region) {
    const Change* change = step.change(region.owner);
    return change != nullptr && (!change->before || step.edits_in_place(region.owner));
  });
}

/// Equal integers are no proof if they now stand for other numbers, so such a step is judged past the reader.
bool reads_new_units(const Snapshot& before, const Snapshot& after, Use use) {
  if (!before.contains(use.user)) return false;
  if (before[use.user].operands.size() != after[use.user].operands.size()) return true;
  const ValueId was = before.operand(use);
  const ValueId is = after.operand(use);
  if (!was || !is) return false;
  const auto& [old, now] = std::pair(before.type(was).quantization, after.type(is).quantization);
  return old && now && *old != *now;
}

}  // namespace

Region region_of(const Snapshot& before, const Snapshot& after, const Step& step, Reach reach) {
  Region region{.inside = {step.read.begin(), step.read.end()}};
  std::set<ValuePair> pairs;
  std::set<NodeId> affected;  // Living nodes whose results may not be what they were.
  std::vector<Use> readers;
  const auto affect = [&](NodeId id) {
    if (!affected.insert(id).second) return;
    std::ranges::copy(after.uses(id), std::back_inserter(readers));
  };
  for (const Change& change : step.changes) {
    const bool is_the_rules_work = !change.before || !change.after || step.edits_in_place(change.id);
    if (is_the_rules_work) region.inside.insert(change.id);
    if (!change.after) continue;
    if (is_the_rules_work && !change.after->is(Category::output)) {
      affect(change.id);
    } else {
      for_each_rewiring(change.before, change.after,
                        [&](std::uint32_t slot, ValueId, ValueId) { readers.push_back({change.id, slot}); });
    }
  }

  for (std::size_t next = 0; next < readers.size();) {
    const Use reader = readers[next++];  // The list grows on the way.
    const NodeId id = reader.user;
    const bool is_looked_through =
        (reach == Reach::reads && region.inside.contains(id)) || reads_new_units(before, after, reader);
    if (is_looked_through && !after[id].results.empty()) {
      region.inside.insert(id);
      affect(id);
    }
  }
  for (const auto [id, slot] : readers) {
    if (affected.contains(id) || is_in_rewritten_owner(after, step, id)) continue;
    region.inside.erase(id);
    const NodeData& is = after[id];
    if (const NodeData* was = is.is(Category::output) ? former_output(before, step, is) : &before[id]) {
      const ValuePair pair{was->operands[slot], is.operands[slot]};
      if (pair.before != pair.after || affected.contains(pair.after.node)) pairs.insert(pair);
    }
  }
  std::erase_if(region.inside,
                [&](NodeId id) { return (after.contains(id) ? after[id] : before[id]).is(Category::input); });
  region.pairs.assign(pairs.begin(), pairs.end());
  return region;
}

}  // namespace passlens::triage
