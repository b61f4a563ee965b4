#include "core/debugger/watch.h"

#include "core/debugger/rewrites.h"
#include "core/debugger/trail.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

double largest_change(const Numbers& before, const Numbers& after) {
  if (before.dims() != after.dims()) return std::numeric_limits<double>::infinity();
  const Numbers changes = difference(before, after);
  return changes.size() == 0 ? 0 : magnitude(changes.at(statistics_of(changes).largest));
}

}  // namespace

Watch::Watch(const History& history, ValueId value) {
  const Trail trail(history, value);
  const int step = trail.first_step();
  const ValueId oldest = trail.value_at(step);
  first = step == 0 ? history.initial().version(oldest.node) : history.step(step).change(oldest.node)->after;
  result = oldest.result;
  name = value_name(*first, result);
}

ValueId Watch::find_in(const History& history) const {
  const auto is_alike = [&, lasting = lasting_name(*first)](const NodeVersion& node) {
    return node && node->op == first->op && node->name.starts_with(lasting) && lasting_name(*node) == lasting;
  };
  if (is_alike(history.latest(first->id))) return {first->id, result};
  // The ids have moved. One step may make several nodes of one op and name, and the types then tell them apart.
  for (NodeId id = 0; id < history.initial().id_limit(); ++id) {
    if (is_alike(history.initial().version(id))) return {id, result};
  }
  for (int number = 1, last = history.size(); number <= last; ++number) {
    for (const Change& change : history.step(number).changes) {
      if (!change.before && is_alike(change.after) && change.after->results == first->results)
        return {change.id, result};
    }
  }
  return {};
}

WatchReading read_watch(const Watch& watch, const History& history, Values& values, StepRange shown,
                        const std::stop_token& stop) {
  const ValueId found = watch.find_in(history);
  if (!found) return {.place = "not made in this run"};
  const Trail trail(history, found);
  WatchReading reading{.value = trail.value_at(shown.last)};
  if (shown.last < trail.first_step()) return {.place = fmt::format("made by step {}", trail.first_step())};
  if (!reading.value) {
    const int end = *std::ranges::find_if(
        trail.steps(), [&](int number) { return number > trail.first_step() && !trail.value_at(number); });
    return {.place = fmt::format("gone since step {}", end)};
  }
  reading.place = label(*history.latest(reading.value.node));
  const auto numbers_at = [&](int step) {
    const Type& declared = values.seek(step).type(trail.value_at(step));
    const Tensor tensor = values.compute(trail.value_at(step), stop);
    if (step == shown.last) reading.type = to_string(Type{tensor.dtype(), tensor.dims(), declared.quantization});
    return Numbers(tensor, declared.quantization);
  };
  try {
    const Numbers now = numbers_at(shown.last);
    reading.statistics = statistics_of(now);
    if (trail.value_at(shown.before())) reading.change = largest_change(numbers_at(shown.before()), now);
    reading.drift = largest_change(numbers_at(trail.first_step()), now);
  } catch (const Error& error) {
    reading.error = error.what();
  }
  return reading;
}

}  // namespace passlens
