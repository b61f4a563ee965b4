#include "core/debugger/step_filter.h"

#include <numeric>
#include <sstream>

#include "core/debugger/rewrites.h"
#include "core/debugger/trail.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

bool holds(std::string_view text, std::string_view lowered_word) {
  return lower_case(text).find(lowered_word) != std::string::npos;
}

bool mentions(const Step& step, std::string_view word) {
  if (word.starts_with(StepFilter::rule_prefix))
    return lower_case(step.rule) == word.substr(StepFilter::rule_prefix.size());
  if (holds(step.rule, word) || holds(step.pass, word) || holds(step.phase, word)) return true;
  return std::ranges::any_of(step.changes, [&](const Change& change) {
    const NodeData& node = change.before ? *change.before : *change.after;
    return rewrites(step, change) && (holds(node.name, word) || holds(node.op->name, word) || holds(label(node), word));
  });
}

}  // namespace

std::vector<int> filter_steps(const History& history, int step_count, const StepFilter& filter) {
  std::vector<int> steps(step_count);
  std::iota(steps.begin(), steps.end(), 1);
  if (filter.touching) {
    steps = Trail(history, filter.touching).steps();
    std::erase_if(steps, [&](int number) { return number > step_count; });
  }
  std::istringstream words(lower_case(filter.text));
  for (std::string word; words >> word;)
    std::erase_if(steps, [&](int number) { return !mentions(history.step(number), word); });
  return steps;
}

}  // namespace passlens
