#include "core/ir/step_verifier.h"

#include <deque>
#include <map>
#include <tuple>

#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens {
namespace {

/// Callers know a model by the order, names and types of its inputs and outputs, so no step may change those.
void verify_interface(const Snapshot& graph, const Step& step) {
  using Port = std::tuple<RegionId, Category, Int, std::string>;
  std::map<Port, int> balance;
  std::map<Port, Type> input_types;
  std::set<NodeId> created;
  for (const Change& change : step.changes) {
    if (!change.before && change.after && change.after->op->region_count > 0) created.insert(change.id);
  }
  for (const Change& change : step.changes) {
    for (const auto& [node, sign] : {std::pair(change.before.get(), -1), std::pair(change.after.get(), 1)}) {
      if (node == nullptr || !node->is_boundary()) continue;
      // A new node may give its regions any interface that fits its own operands and results.
      if (created.contains(node->region.owner)) continue;
      if (node->region.owner != no_node && !graph.contains(node->region.owner)) continue;
      const Port port{node->region, node->op->category, node->index(), node->name};
      balance[port] += sign;
      if (!node->is(Category::input)) continue;
      const Type& other = input_types.try_emplace(port, node->results.at(0)).first->second;
      require(other == node->results[0], "it changes the type of the input '{}'", node->name);
    }
  }
  for (const auto& [port, surplus] : balance) {
    const auto& [region, category, index, name] = port;
    require(surplus >= 0, "{} {} is no longer '{}'", category == Category::input ? "input" : "output", index, name);
  }
  for (const auto& [port, surplus] : balance) {
    require(surplus == 0, "it adds the {} '{}'", std::get<Category>(port) == Category::input ? "input" : "output",
            std::get<std::string>(port));
  }
}

/// Infers the touched nodes, and follows any change of type downstream.
class TypeSettler {
 public:
  TypeSettler(const Snapshot& graph, const Step& step) : graph_(graph), step_(step) {
    for (const Change& change : step.changes) before_.emplace(change.id, change.before.get());
  }

  std::vector<NodeData> run() {
    for (const Change& change : step_.changes) {
      if (!change.after) continue;
      pending_.push_back({change.id});
      const bool users_see_change =
          change.before && (change.before->results != change.after->results || change.after->is(Category::constant));
      if (users_see_change) add_users(change.id);
    }
    for (; !pending_.empty(); pending_.pop_front()) {
      const NodeData& node = graph_[pending_.front().id];
      try {
        if (!looks_the_same(node, pending_.front().has_changed_producer)) settle(node);
      } catch (const Error& error) {
        fail("{}: {}", describe(node), error.what());
      }
    }
    for (const NodeId id : visited_) verify_operands_kept(id);
    std::vector<NodeData> retyped;
    for (auto& [id, types] : types_) {
      retyped.push_back(graph_[id]);
      retyped.back().results = std::move(types);
    }
    return retyped;
  }

 private:
  struct Pending {
    NodeId id;
    bool has_changed_producer = false;
  };

  const NodeData* before(NodeId id) const {
    const auto found = before_.find(id);
    return found != before_.end() ? found->second : &graph_[id];
  }

  const std::vector<Type>& types(NodeId id) const {
    const auto found = types_.find(id);
    return found != types_.end() ? found->second : graph_[id].results;
  }

  void add_users(NodeId id) {
    for (const Use use : graph_.uses(id)) {
      if (pending_.back().id != use.user || !pending_.back().has_changed_producer) pending_.push_back({use.user, true});
    }
  }

  /// Whether inference would see just what it saw before: the common case of a user that `replace` rewired.
  bool looks_the_same(const NodeData& node, bool has_changed_producer) const {
    const NodeData* old = before(node.id);
    if (old == nullptr || old == &node) return false;
    // A node that only moved with its region was not edited, and a step may move thousands.
    const bool is_untouched =
        old->operands == node.operands && old->attributes == node.attributes && old->results == node.results;
    if (!is_untouched && step_.edits_in_place(node.id)) return false;
    bool is_same = true;
    const auto look_at = [&](std::uint32_t /*slot*/, ValueId was, ValueId is) {
      if (!is_same || !is || (was == is && !before_.contains(is.node) && !types_.contains(is.node))) return;
      const NodeData& producer = graph_[is.node];
      is_same = !producer.is(Category::constant) && producer.region == node.region &&
                before(was.node)->results.at(was.result) == types(is.node).at(is.result);
    };
    for_each_difference(old->operands, node.operands, look_at);
    for (std::uint32_t slot = 0; has_changed_producer && slot < node.operands.size(); ++slot)
      look_at(slot, old->operands[slot], node.operands[slot]);
    return is_same;
  }

  void settle(const NodeData& node) {
    visited_.push_back(node.id);
    if (!node.problem.empty()) return;
    verify_structure(graph_, node);
    Terms operands;
    for (const ValueId operand : node.operands) {
      const bool retyped = operand && types_.contains(operand.node);
      operands.push_back(retyped ? Term(types(operand.node).at(operand.result)) : static_term(graph_, operand));
    }
    const Terms inferred = apply_op(graph_, node, operands);
    const std::vector<Type>& known = types(node.id);
    const NodeData* old = before(node.id);
    std::vector<Type> settled;
    for (std::size_t i = 0; i < inferred.size(); ++i) {
      Type type = inferred[i].type();
      // Whole-graph inference follows shape arithmetic, and so may have known more than the operands tell.
      if (i < known.size()) type = merge(known[i], type).value_or(type);
      if (old != nullptr && i < old->results.size()) type = merge(type, old->results[i]).value_or(type);
      settled.push_back(std::move(type));
    }
    if (settled == known) return;
    types_[node.id] = std::move(settled);
    add_users(node.id);
  }

  /// A node that the rule never looked at cannot have agreed to a different kind of operand. Nor can a caller.
  void verify_operands_kept(NodeId id) const {
    const NodeData& node = graph_[id];
    const NodeData* old = node.is(Category::output) ? former_output(node) : before(id);
    if (old == nullptr) return;
    const bool considered = std::ranges::binary_search(step_.read, id) || step_.edits_in_place(id);
    if (considered && !node.is(Category::output)) return;
    for (std::size_t slot = 0; slot < node.operands.size(); ++slot) {
      if (!node.operands[slot]) continue;
      const Type& was = before(old->operands[slot].node)->results.at(old->operands[slot].result);
      const Type& is = types(node.operands[slot].node).at(node.operands[slot].result);
      const bool kept = merge(was, is) && (was.quantization == nullptr) == (is.quantization == nullptr);
      if (!kept) fail("{} read {} and now reads {}", describe(node), was, is);
    }
  }

  const NodeData* former_output(const NodeData& output) const {
    if (const NodeData* itself = before(output.id)) return itself;
    for (const Change& change : step_.changes) {
      const NodeData* old = change.before.get();
      if (old != nullptr && old->is(Category::output) && old->region == output.region &&
          old->index() == output.index()) {
        return old;
      }
    }
    return nullptr;
  }

  const Snapshot& graph_;
  const Step& step_;
  std::map<NodeId, const NodeData*> before_;
  std::map<NodeId, std::vector<Type>> types_;
  std::deque<Pending> pending_;
  std::vector<NodeId> visited_;
};

}  // namespace

std::vector<NodeData> verify_step(const Snapshot& graph, const Step& step) {
  const bool is_inference =
      std::ranges::all_of(step.edits, [](const Edit& edit) { return edit.kind == Edit::Kind::retype; });
  if (is_inference && step.root == no_node) return {};
  for (const Change& change : step.changes) {
    if (change.after || graph.uses(change.id).empty()) continue;
    fail("{} reads a node that is gone", describe(graph[graph.uses(change.id).front().user]));
  }
  verify_interface(graph, step);
  return TypeSettler(graph, step).run();
}

CycleGuard::CycleGuard(const Snapshot& graph) : levels_(graph.id_limit()) {
  std::uint32_t level = 0;
  for (const NodeId id : graph.post_order()) levels_[id] = ++level;
}

void CycleGuard::verify(const Snapshot& graph, const Step& step) {
  levels_.resize(std::max<std::size_t>(levels_.size(), graph.id_limit()));
  std::vector<std::pair<NodeId, NodeId>> new_edges;  // A user and its operand.
  for (const Change& change : step.changes) {
    if (!change.before) levels_[change.id] = step.root == no_node ? 0 : levels_[step.root];
    for_each_rewiring(change.before, change.after, [&](std::uint32_t, ValueId, ValueId to) {
      if (graph.contains(to.node)) new_edges.emplace_back(change.id, to.node);
    });
  }

  std::vector<NodeId> raised;
  const auto raise = [&](NodeId id, std::uint32_t level) {
    if (level <= levels_[id]) return;
    levels_[id] = level;
    raised.push_back(id);
  };
  for (const auto& [user, operand] : new_edges) raise(user, levels_[operand]);
  while (!raised.empty()) {
    const NodeId id = raised.back();
    raised.pop_back();
    for (const Use use : graph.uses(id)) raise(use.user, levels_[id]);
  }

  std::map<NodeId, bool> on_path;
  for (const auto& [start, operand] : new_edges) {
    if (levels_[operand] != levels_[start] || !on_path.try_emplace(start, true).second) continue;
    for (std::vector<Use> path{{.user = start}}; !path.empty();) {
      const NodeData& node = graph[path.back().user];
      if (path.back().slot == node.operands.size()) {
        on_path[node.id] = false;
        path.pop_back();
        continue;
      }
      const NodeId next = node.operands[path.back().slot++].node;
      if (!graph.contains(next) || levels_[next] != levels_[start]) continue;
      const auto [entry, is_first] = on_path.try_emplace(next, true);
      if (is_first) {
        path.push_back({.user = next});
      } else if (entry->second) {
        fail("{} now depends on itself", describe(graph[next]));
      }
    }
  }
}

}  // namespace passlens
