#include "core/debugger/rewrites.h"

namespace passlens {
namespace {

std::vector<Rewrite> sorted_rewrites(const History& history) {
  std::vector<Rewrite> rewrites;
  for (int step = 1; step <= history.size(); ++step) rewrites.push_back(rewrite_at(history, step));
  std::ranges::sort(rewrites);
  return rewrites;
}

}  // namespace

std::string lasting_name(const NodeData& node) { return node.name.substr(0, node.name.find('~')); }

bool rewrites(const Step& step, const Change& change) {
  return !change.before || !change.after || change.id == step.root || step.edits_in_place(change.id);
}

Rewrite rewrite_at(const History& history, int step) {
  const Step& taken = history.step(step);
  const NodeVersion root = history.latest(taken.root);
  return {taken.pass, taken.rule, root ? lasting_name(*root) : ""};
}

int find_rewrite(const History& history, const Rewrite& rewrite, int near) {
  const int last = history.size();
  for (int distance = 0; distance < std::max(last, near); ++distance) {
    for (const int step : {near - distance, near + distance}) {
      if (step >= 1 && step <= last && history.step(step).rule == rewrite.rule && rewrite_at(history, step) == rewrite)
        return step;
    }
  }
  return near;
}

int count_steps(const History& history, std::string_view name) {
  int count = 0;
  for (int number = 1, last = history.size(); number <= last; ++number) {
    const Step& step = history.step(number);
    if (step.rule == name || step.pass == name) ++count;
  }
  return count;
}

RunDifference compare_runs(const History& earlier, const History& later) {
  const std::vector<Rewrite> was = sorted_rewrites(earlier);
  const std::vector<Rewrite> is = sorted_rewrites(later);
  RunDifference difference;
  std::ranges::set_difference(was, is, std::back_inserter(difference.gone));
  std::ranges::set_difference(is, was, std::back_inserter(difference.added));
  return difference;
}

}  // namespace passlens
