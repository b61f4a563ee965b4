#include "core/passes/loop_detector.h"

#include <set>

namespace passlens {
namespace {

constexpr int suspicious_length = 12;
/// A chain that has not come round by now is growing the graph, which the budget stops.
constexpr int hopeless_length = 200;

}  // namespace

Hash structural_hash(const Snapshot& graph) {
  std::vector<Hash> hashes(graph.id_limit());
  Hash total;
  for (const NodeId id : graph.post_order()) {
    const NodeData& node = graph[id];
    Hasher hasher;
    hasher.add(node.op->name);
    for (const auto& [name, value] : node.attributes) hasher.add(value.hash());
    for (const ValueId operand : node.operands) hasher.add(operand ? hashes[operand.node] : Hash{}).add(operand.result);
    hashes[id] = hasher.finish();
    total.low += hashes[id].low;
    total.high += hashes[id].high;
  }
  return total;
}

bool LoopDetector::has_come_round(const Snapshot& graph, const Step& step, int number) {
  if (step.root == no_node) return false;
  last_link_.resize(graph.id_limit());
  previous_step_.resize(number + 1);
  const Link cause = last_link_[step.root];
  const Link link{.length = cause.length + 1, .step = number};
  previous_step_[number] = cause.step;
  last_link_[step.root] = link;
  for (const Change& change : step.changes) {
    if (change.after && (!change.before || step.edits_in_place(change.id))) last_link_[change.id] = link;
  }
  if (link.length <= longest_) return false;
  longest_ = link.length;
  tip_ = number;
  if (longest_ < suspicious_length || longest_ > hopeless_length) return false;
  const auto [earlier, is_new] = seen_after_step_.try_emplace(structural_hash(graph), number);
  if (!is_new) first_of_round_ = earlier->second + 1;
  return !is_new;
}

std::vector<int> LoopDetector::culprits(const History& history) const {
  std::vector<int> chain;
  for (int number = tip_; number != 0; number = previous_step_.at(number)) chain.push_back(number);
  // The last round shows which rules take part. With no round to go by, the later half of the chain does.
  std::set<std::string_view> rules;
  std::size_t length = 0;
  for (; length < chain.size(); ++length) {
    const std::string_view rule = history.step(chain[length]).rule;
    const bool is_recent = first_of_round_ > 0 ? chain[length] >= first_of_round_ : 2 * length < chain.size();
    if (is_recent) rules.insert(rule);
    if (!rules.contains(rule)) break;
  }
  chain.resize(length);
  // The built-in rules end on their own, so a user's rule that takes part is where the endless steps start.
  const auto is_users = [&](int number) { return !history.step(number).source().file.starts_with("core/passes/"); };
  if (std::ranges::any_of(chain, is_users)) {
    while (!is_users(chain.back())) chain.pop_back();
  }
  return chain;
}

}  // namespace passlens
