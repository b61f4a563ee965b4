#include "core/debugger/lifetime.h"

#include <ranges>

#include "core/ir/moment.h"

namespace passlens {
namespace {

bool makes_a_node(const Step& step) { return !step.changes.empty() && !step.changes.back().before; }

}  // namespace

std::optional<int> step_that_makes(const History& history, NodeId id) {
  if (history.initial().contains(id)) return 0;
  // Ids are given out in turn, and so any step that makes a node tells on which side this one is made.
  int earlier = 0;
  int maker = history.size();
  while (maker - earlier > 1) {
    const int middle = (earlier + maker) / 2;
    int witness = middle;
    while (witness > earlier && !makes_a_node(history.step(witness))) --witness;
    if (witness > earlier && history.step(witness).changes.back().id >= id) {
      maker = witness;
    } else {
      earlier = middle;
    }
  }
  const Change* change = maker > 0 ? history.step(maker).change(id) : nullptr;
  return change != nullptr && !change->before ? std::optional(maker) : std::nullopt;
}

std::vector<int> steps_that_touch(const History& history, NodeId id, int last) {
  std::vector<int> steps;
  for (int step = step_that_makes(history, id).value_or(last + 1); step <= last;) {
    if (step > 0) steps.push_back(step);
    const NodeVersion version = Moment(history, step).version(id);
    if (!version) break;
    const auto later = std::views::iota(step, last + 1);
    const auto is_unchanged = [&](int number) { return Moment(history, number).version(id) == version; };
    step += static_cast<int>(std::ranges::partition_point(later, is_unchanged) - later.begin());
  }
  return steps;
}

}  // namespace passlens
