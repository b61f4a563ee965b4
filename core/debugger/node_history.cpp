#include "core/debugger/node_history.h"

#include <fmt/ranges.h>

#include <set>

#include "core/debugger/lifetime.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

using Event = NodeHistory::Event;

std::string what_changed(const History& history, const Step& step, const NodeData& was, const NodeData& is) {
  std::set<std::string> parts;
  for (const auto& [name, value] : is.attributes) {
    const Attribute* earlier = was.attributes.find(name);
    if (earlier == nullptr || *earlier != value) parts.emplace(name);
  }
  if (!parts.empty() && step.root != no_node) return fmt::format("has another {}", fmt::join(parts, ", "));
  const auto [old_operand, operand] = std::ranges::mismatch(was.operands, is.operands);
  if (operand != is.operands.end() && history.latest(operand->node))
    return "now reads " + label(*history.latest(operand->node));
  return was.results != is.results ? fmt::format("is {}", fmt::join(is.results, ", ")) : "changes";
}

Event event_at(const History& history, const Trail& trail, int number) {
  const Step& step = history.step(number);
  const ValueId was = trail.nearest_at(number - 1);
  const ValueId is = trail.nearest_at(number);
  const auto name = [&](ValueId value) { return label(*history.latest(value.node)); };
  if (!is) return {number, was.node, "is removed"};
  const Change* change = step.change(is.node);
  if (was.node == is.node) return {number, is.node, what_changed(history, step, *change->before, *change->after)};
  Event event{number, is.node};
  if (change != nullptr && !change->before) event.origins = change->after->origins;
  if (!was) {
    event.text = name(is) + " is made";
  } else if (replacement_of(step, was) == is) {
    event.text = "becomes " + name(is);
  } else if (replacement_of(step, step.main_edit().subject) == is) {
    event.text = "merges into " + name(is);
  } else {
    event.text = "gives rise to " + name(is);
  }
  return event;
}

Event read_from_file(const History& history, NodeId id) { return {0, id, describe(history.initial()[id])}; }

std::map<NodeId, Event> ancestors_of(const History& history, std::set<NodeId> wanted) {
  std::map<NodeId, Event> found;
  while (!wanted.empty()) {
    const NodeId id = wanted.extract(wanted.begin()).value();
    const std::optional<int> number = step_that_makes(history, id);
    if (!number || found.contains(id)) continue;
    if (*number == 0) {
      found[id] = read_from_file(history, id);
      continue;
    }
    const NodeData& made = *history.step(*number).change(id)->after;
    found[id] = {*number, id, label(made), made.origins};
    wanted.insert(made.origins.begin(), made.origins.end());
  }
  return found;
}

}  // namespace

NodeHistory history_of(const History& history, ValueId value) {
  const Trail trail(history, value);
  NodeHistory result;
  if (const ValueId first = trail.nearest_at(0)) result.events.push_back(read_from_file(history, first.node));
  std::set<NodeId> origins;
  for (const int number : trail.steps()) {
    const Event& event = result.events.emplace_back(event_at(history, trail, number));
    origins.insert(event.origins.begin(), event.origins.end());
  }
  result.ancestors = ancestors_of(history, std::move(origins));
  for (const auto& [id, event] : ancestors_of(history, {value.node})) {
    if (event.step == 0) result.from_file.push_back(id);
  }
  std::ranges::stable_partition(result.from_file,
                                [&](NodeId id) { return !history.initial()[id].is(Category::constant); });
  return result;
}

}  // namespace passlens
