#include "core/triage/world.h"

#include "core/eval/interpreter.h"
#include "core/ir/verifier.h"
#include "core/triage/input_sets.h"

namespace passlens::triage {
namespace {

/// The living `members`, each after those of its operands that are members too. Unlike a walk of the snapshot, it
/// costs nothing for the rest of the graph.
std::vector<NodeId> post_order_within(const Snapshot& graph, std::set<NodeId> members) {
  std::vector<NodeId> order;
  std::erase_if(members, [&](NodeId id) { return !graph.contains(id); });
  while (!members.empty()) {
    for (std::vector<Use> path{{.user = members.extract(members.begin()).value()}}; !path.empty();) {
      const OperandList& operands = graph[path.back().user].operands;
      if (path.back().slot == operands.size()) {
        order.push_back(path.back().user);
        path.pop_back();
      } else if (const NodeId next = operands[path.back().slot++].node; members.erase(next) > 0) {
        path.push_back({.user = next});
      }
    }
  }
  return order;
}

}  // namespace

bool needs_only_shapes(const Snapshot& graph, const NodeData& node, Terms operands,
                       const std::function<bool(ValueId)>& varies) {
  if (node.results.empty() || is_float(node.results[0].dtype) || node.results[0].quantization) return false;
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    if (operands[slot] && varies(node.operands[slot])) operands[slot] = Term(operands[slot].type());
  }
  return apply_op(graph, node, operands)[0].is_known();
}

World::World(const Snapshot& initial, const NamedTensors& inputs, Int iteration) : iteration_(iteration) {
  for (const NodeId id : initial.inputs()) {
    const auto given = inputs.find(initial[id].name);
    if (given == inputs.end()) continue;
    // Two inputs with equal contents must still count as two. And a source must be a recipe, for shaking to replace it.
    const Tensor& tensor = given->second;
    inputs_[initial[id].index()] =
        Term(tensor.type(), {}, hash_of(tensor.hash(), initial[id].index()), [tensor](const Job&) { return tensor; });
  }
  for (const NodeId id : initial.in_order({})) learn(initial, initial[id], 0);
}

const World::Known& World::at(ValueId value, int step) const {
  static const Known nothing{.term = {}, .obstacle = "a value is missing from the graph"};
  if (value.node >= by_node_.size() || value.result >= by_node_[value.node].size()) return nothing;
  const auto& versions = by_node_[value.node][value.result];
  const auto later = std::ranges::upper_bound(versions, step, {}, [](const auto& version) { return version.first; });
  return later == versions.begin() ? nothing : (later - 1)->second;
}

Term World::input(Int index) const {
  const auto found = inputs_.find(index);
  return found == inputs_.end() ? Term() : found->second;
}

Terms World::inputs() const {
  Terms terms;
  for (const auto& [index, term] : inputs_) terms.push_back(term);
  return terms;
}

World::Known World::argument(const NodeData& input) const {
  if (input.region == RegionId()) {
    const Term given = this->input(input.index());
    return {given, true, given ? "" : "an input has no tensor"};
  }
  const auto found = arguments_.find(input.region);
  const bool is_given = found != arguments_.end() && static_cast<std::size_t>(input.index()) < found->second.size();
  return is_given ? found->second[input.index()] : Known{.term = {}, .obstacle = "an argument has no operand"};
}

Terms World::operand_terms(const NodeData& node) const {
  Terms terms;
  for (const ValueId operand : node.operands) {
    require(at(operand).term.is_known(), "{}", at(operand).obstacle);
    terms.push_back(at(operand).term);
  }
  return terms;
}

bool World::reaches(const Snapshot& graph, RegionId region, Memo& memo, const std::stop_token& stop) const {
  return std::ranges::all_of(path_to(graph, region), [&](RegionId level) {
    try {
      return memo.compute(run_count(graph, level, operand_terms(graph[level.owner])), stop).at(0) > 0;
    } catch (const Error&) {
      return graph[level.owner].op->flow == Flow::loop;  // It has run, but not to its end.
    }
  });
}

std::vector<World::Known> World::arguments_of(const Snapshot& graph, RegionId region) const {
  const NodeData& owner = graph[region.owner];
  const std::vector<bool> is_invariant = invariant_arguments(graph, owner);
  Terms later;
  std::string_view obstacle;
  try {
    if (iteration_ != 0) later = region_arguments(graph, region, operand_terms(owner), iteration_);
  } catch (const Error& error) {
    obstacle = intern(error.what());
  }
  std::vector<Known> arguments;
  for (std::size_t i = 0; i < is_invariant.size(); ++i) {
    Known& known = arguments.emplace_back(at(owner.operands[first_argument_slot(*owner.op) + i]));
    if (is_invariant[i]) continue;
    if (iteration_ != 0) known = {later.empty() ? Term() : later[i], true, obstacle};
    // Carried values vary though they start as constants, and two that start alike must still count as two.
    known.varies = true;
    if (known.term.is_known())
      known.term =
          Term(known.term.type(), {known.term}, hash_of(region.owner, i), [](const Job& job) { return job[0]; });
  }
  return arguments;
}

void World::learn_regions(const Snapshot& graph, const NodeData& owner, int number) {
  for (const RegionId region : regions_of(owner)) {
    arguments_[region] = arguments_of(graph, region);
    for (const NodeId id : graph.in_order(region)) learn(graph, graph[id], number);
  }
}

void World::record(ValueId value, Known known, int number) {
  if (value.node >= by_node_.size()) by_node_.resize(value.node + 1);
  auto& results = by_node_[value.node];
  if (value.result >= results.size()) results.resize(value.result + 1);
  results[value.result].emplace_back(number, std::move(known));
}

void World::learn(const Snapshot& graph, const NodeData& node, int number) {
  if (node.is(Category::input) && (node.region != RegionId() || input(node.index()))) {
    record({node.id}, argument(node), number);
    return;
  }
  learn_regions(graph, node, number);
  Known known;
  Terms operands;
  for (const ValueId operand : node.operands) {
    const Known source = operand ? at(operand) : Known();
    operands.push_back(source.term);
    known.varies |= source.varies;
    if (known.obstacle.empty()) known.obstacle = source.obstacle;
  }
  Terms results(node.results.size());
  try {
    if (known.obstacle.empty() && !results.empty()) results = interpret(graph, node, operands);
    const auto varies = [&](ValueId operand) { return at(operand).varies; };
    if (known.varies && known.obstacle.empty()) known.varies = !needs_only_shapes(graph, node, operands, varies);
  } catch (const Error& error) {
    known.obstacle = intern(error.what());
    // A region may have been kept from running for the very reason that these values do not suit it.
    if (node.region != RegionId() && node.problem.empty() && std::ranges::all_of(node.results, &Type::is_static)) {
      known = {.term = {}, .varies = true};
      for (std::size_t i = 0; i < results.size(); ++i)
        results[i] = injected(node.results[i], {InputSet::Kind::steering}, (Int{node.id} << 16U) + static_cast<Int>(i));
    }
  }
  for (std::uint32_t i = 0; i < results.size(); ++i)
    record({node.id, i}, {results[i], known.varies, known.obstacle}, number);
}

void World::advance(const Snapshot& after, const Step& step, int number, const Region& region) {
  std::vector<std::pair<ValueId, Known>> inherited;
  for (const auto& [old, now] : region.pairs) {
    const bool is_rewritten = step.change(now.node) != nullptr || old == now;
    if (is_rewritten && !after[now.node].is(Category::constant) && at(old).term) inherited.emplace_back(now, at(old));
  }
  // What lies inside the region may have changed on purpose. Whatever is upstream of every edit has not.
  std::set<NodeId> changed;
  std::set<NodeId> members = region.inside;
  for (const Change& change : step.changes) {
    if (!change.after || (change.before && !region.inside.contains(change.id))) continue;
    if (!change.before || change.before->operands != change.after->operands || step.edits_in_place(change.id))
      changed.insert(change.id);
    members.insert(change.id);
  }
  for (const NodeId id : post_order_within(after, members)) {
    const NodeData& node = after[id];
    if (std::ranges::any_of(node.operands, [&](ValueId operand) { return changed.contains(operand.node); }))
      changed.insert(id);
    if (changed.contains(id)) learn(after, node, number);
  }
  for (auto& [value, known] : inherited) record(value, std::move(known), number);
}

}  // namespace passlens::triage
