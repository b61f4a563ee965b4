#include "core/debugger/step_range.h"

#include <ranges>
#include <unordered_map>
#include <unordered_set>

namespace passlens {
namespace {

std::vector<Change> net_changes(const Snapshot& before, const Snapshot& after) {
  std::vector<Change> changes;
  for (NodeId id = 0; id < after.id_limit(); ++id) {
    if (before.version(id) != after.version(id)) changes.push_back({id, before.version(id), after.version(id)});
  }
  return changes;
}

/// The edits of nodes that were there before the range, each `replace` leading to where its value ended up.
std::vector<Edit> net_edits(const History& history, StepRange range, const Snapshot& before, const Snapshot& after) {
  std::unordered_map<ValueId, ValueId> final_value;
  std::vector<Edit> edits;
  for (int number = range.last; number >= range.first; --number) {
    for (Edit edit : std::views::reverse(history.step(number).edits)) {
      if (const auto later = final_value.find(edit.other); later != final_value.end()) edit.other = later->second;
      if (edit.kind == Edit::Kind::replace) final_value[edit.subject] = edit.other;
      const bool leads_somewhere = !edit.other || after.contains(edit.other.node);
      if (before.contains(edit.subject.node) && leads_somewhere) edits.push_back(edit);
    }
  }
  std::ranges::reverse(edits);
  return edits;
}

/// A new node that replaces no old one belongs where its user is, and the user may well be the older of the two.
void attach_to_users(Step& step, const Snapshot& before, const Snapshot& after) {
  std::unordered_set<NodeId> attached;
  for (const Edit& edit : step.edits) attached.insert(edit.other.node);
  std::vector<NodeId> changed;
  for (const Change& change : step.changes) {
    if (change.after) changed.push_back(change.id);
  }
  const std::vector<NodeId> order = after.post_order(changed, [&](NodeId id) { return step.change(id) == nullptr; });
  for (const NodeId user : std::views::reverse(order)) {
    for (const ValueId operand : after[user].operands) {
      if (operand && !before.contains(operand.node) && attached.insert(operand.node).second)
        step.edits.push_back({.kind = Edit::Kind::rewire, .subject = {user}, .other = operand});
    }
  }
}

std::shared_ptr<const History> merged(const std::shared_ptr<const History>& history, StepRange range) {
  Cursor cursor(history, range.before());
  const auto whole = std::make_shared<History>(cursor.graph());
  cursor.seek(range.last);
  const Snapshot& before = whole->initial();
  const Snapshot& after = cursor.graph();

  Step step = history->step(range.first);
  step.changes = net_changes(before, after);
  for (int number = range.first; number <= range.last && step.root == no_node; ++number) {
    if (before.contains(history->step(number).root)) step.root = history->step(number).root;
  }
  if (std::vector<Edit> edits = net_edits(*history, range, before, after); !edits.empty())
    step.edits = std::move(edits);
  attach_to_users(step, before, after);
  whole->append(std::move(step));
  return whole;
}

}  // namespace

StepRange pass_around(const History& history, int step) {
  const auto is_same_pass = [&, &middle = history.step(step)](int number) {
    return history.step(number).pass == middle.pass && history.step(number).phase == middle.phase;
  };
  StepRange range{step, step};
  while (range.first > 1 && is_same_pass(range.first - 1)) --range.first;
  while (range.last < history.size() && is_same_pass(range.last + 1)) ++range.last;
  return range;
}

std::shared_ptr<const History> ShownSteps::history() const {
  if (!is_merged()) return whole_;
  std::call_once(is_made_, [this] { merged_ = merged(whole_, range_); });
  return merged_;
}

std::string summarize_changes(const Step& step) {
  const auto created = std::ranges::count(step.changes, nullptr, &Change::before);
  const auto gone = std::ranges::count(step.changes, nullptr, &Change::after);
  const auto changed = std::ranges::count_if(step.changes, [](const Change& change) {
    return change.before && change.after && *change.before != *change.after;
  });
  return fmt::format("{} new, {} gone, {} changed", created, gone, changed);
}

}  // namespace passlens
