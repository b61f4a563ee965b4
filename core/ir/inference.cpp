// Inference over a whole graph.

#include "core/ir/regions.h"
#include "core/ir/verifier.h"

namespace passlens {
namespace {

/// Shape arithmetic is followed, so that a reshape by a computed shape gets its type. Weights are not.
Term keep_if_small(const Term& term) {
  constexpr Int most = 64;
  const bool small = term.is_known() && element_count(term.dims()) <= most;
  return small && is_integer(term.dtype()) ? Term(term.value()) : Term(term.type());
}

class Inference {
 public:
  explicit Inference(Snapshot& graph) : graph_(graph), terms_(graph.id_limit()) {}

  void infer(RegionId region) {
    for (const NodeId id : graph_.in_order(region)) {
      const NodeVersion node = graph_.version(id);
      enter_regions(*node);
      infer(*node);
    }
  }

 private:
  void retype(const NodeData& node, std::vector<Type> types, std::string problem) {
    if (types == node.results && problem == node.problem) return;
    NodeData changed = node;
    changed.results = std::move(types);
    changed.problem = std::move(problem);
    graph_.put(node.id, std::make_shared<const NodeData>(std::move(changed)));
  }

  void infer(const NodeData& node) {
    std::vector<Type> types = node.results;
    std::string problem = node.problem;
    Terms terms;
    try {
      if (problem.empty()) {
        verify_structure(graph_, node);
        Terms operands;
        for (const ValueId operand : node.operands) {
          operands.push_back(operand ? terms_[operand.node].at(operand.result) : Term());
        }
        const Terms results = apply_op(graph_, node, operands);
        require(results.size() == types.size(), "it has {} results, not {}", results.size(), types.size());
        for (std::size_t i = 0; i < types.size(); ++i) {
          const std::optional<Type> merged = merge(types[i], results[i].type());
          if (!merged) fail("it gives {}, but the file says {}", results[i].type(), types[i]);
          types[i] = *merged;
          const Term term = node.is(Category::constant) ? results[i] : keep_if_small(results[i]);
          terms.push_back(term.is_known() ? term : Term(types[i]));
        }
      }
    } catch (const Error& error) {
      problem = error.what();
    }
    for (std::size_t i = terms.size(); i < types.size(); ++i) terms.emplace_back(types[i]);
    terms_[node.id] = std::move(terms);
    retype(node, std::move(types), std::move(problem));
  }

  /// What contradicts the type of an argument is left for the owner's row to report.
  void infer_with(RegionId region, const std::vector<Type>& arguments) {
    const std::vector<NodeId> inputs = graph_.inputs(region);
    for (std::size_t i = 0; i < std::min(inputs.size(), arguments.size()); ++i) {
      const NodeVersion input = graph_.version(inputs[i]);
      retype(*input, {merge(input->results.at(0), arguments[i]).value_or(input->results[0])}, input->problem);
    }
    infer(region);
  }

  void enter_regions(const NodeData& owner) {
    if (owner.op->region_count == 0) return;
    std::vector<Type> arguments;
    for (std::size_t slot = first_argument_slot(*owner.op); slot < owner.operands.size(); ++slot)
      arguments.push_back(graph_.contains(owner.operands[slot]) ? graph_.type(owner.operands[slot]) : Type());
    if (owner.op->flow == Flow::loop) {
      infer_body(owner, arguments);
      infer_with({owner.id, condition_region}, arguments);
    } else {
      for (const RegionId region : regions_of(owner)) infer_with(region, arguments);
    }
  }

  /// Supposes that the carried values keep their shapes, and gives up each dimension for which the body disagrees.
  void infer_body(const NodeData& loop, std::vector<Type>& carried) {
    const RegionId body{loop.id, body_region};
    std::vector<NodeVersion> untouched;
    for (const NodeId id : nested_nodes(graph_, loop.id)) untouched.push_back(graph_.version(id));
    const std::vector<NodeId> inputs = graph_.inputs(body);
    const std::vector<ValueId> results = region_results(graph_, body);
    const std::size_t count = std::min({inputs.size(), results.size(), carried.size()});
    // What was given up stays so when an outer loop tries again, or the tries would double with each level.
    std::vector<Type>& earlier = carried_[loop.id];
    for (std::size_t i = 0; i < std::min(count, earlier.size()); ++i) carried[i] = either(carried[i], earlier[i]);
    for (bool holds = false; !holds;) {
      for (const NodeVersion& node : untouched) graph_.put(node->id, node);
      std::vector<Type> declared(count);
      for (std::size_t i = 0; i < count; ++i) declared[i] = graph_.type({inputs[i]});
      infer_with(body, carried);
      holds = true;
      for (std::size_t i = 0; i < count; ++i) {
        carried[i] = either(carried[i], graph_.type(results[i]));
        holds &= merge(declared[i], carried[i]).value_or(declared[i]) == graph_.type({inputs[i]});
      }
    }
    earlier = carried;
  }

  Snapshot& graph_;
  std::vector<Terms> terms_;
  std::map<NodeId, std::vector<Type>> carried_;  ///< By loop, as its last inference left them.
};

}  // namespace

Snapshot with_types(Snapshot graph) {
  Inference(graph).infer(RegionId());
  return graph;
}

std::vector<NodeData> infer_all(const Snapshot& graph) {
  const Snapshot typed = with_types(graph);
  std::vector<NodeData> changed;
  for (const NodeId id : graph.ids()) {
    if (&typed[id] != &graph[id]) changed.push_back(typed[id]);
  }
  return changed;
}

}  // namespace passlens
