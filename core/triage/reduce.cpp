#include "core/triage/reduce.h"

#include "core/eval/control_flow.h"
#include "core/ir/verifier.h"
#include "core/triage/input_sets.h"

namespace passlens::triage {
namespace {

/// The nodes of the file that the step's nodes were made from.
std::set<NodeId> ancestors_of(const History& history, const Step& step) {
  std::vector<NodeId> pending = step.read;
  for (const Change& change : step.changes) {
    if (change.before && (!change.after || step.edits_in_place(change.id))) pending.push_back(change.id);
  }
  std::set<NodeId> seen;
  while (!pending.empty()) {
    const NodeVersion node = history.latest(pending.back());
    pending.pop_back();
    if (seen.insert(node->id).second) pending.insert(pending.end(), node->origins.begin(), node->origins.end());
  }
  std::erase_if(seen, [&](NodeId id) { return !history.initial().contains(id); });
  return seen;
}

void add_neighbours(const Snapshot& graph, std::set<NodeId>& nodes) {
  for (const NodeId id : std::set(nodes)) {
    for (const ValueId operand : graph[id].operands) {
      if (operand) nodes.insert(operand.node);
    }
    for (const Use use : graph.uses(id)) nodes.insert(use.user);
  }
}

class Reducer {
 public:
  Reducer(Specimen whole, const Reproduce& reproduce) : best_(std::move(whole)), reproduce_(reproduce) {}

  Specimen run(const std::set<NodeId>& suspects) {
    isolate(suspects);
    // Many candidates have a loop that no longer ends, which should show early.
    const LoopLimits limits(shorten_loops(), LoopLimits::stop());
    while (cut_nodes() || drop_outputs() || bypass_nodes()) {
    }
    while (shrink_shapes()) {
    }
    let_inputs_reach_the_fault();
    return std::move(best_);
  }

 private:
  /// Keeps the candidate if it can be made and still fails.
  bool accept(const std::function<Specimen()>& make, bool must_be_reached = false) {
    try {
      Specimen candidate = make();
      // With an unknown dimension, types alone do not tell that a cut has broken the model.
      if (!candidate.can_run() && best_.can_run()) return false;
      const std::optional<Finding> finding = reproduce_(candidate);
      if (!finding || (must_be_reached && finding->is_injected)) return false;
      best_ = std::move(candidate);
      is_injected_ = finding->is_injected;
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  /// A fault inside a region is best shown by that region alone, as a model without control flow. Deepest first.
  void isolate(const std::set<NodeId>& suspects) {
    std::map<std::pair<std::size_t, RegionId>, std::set<NodeId>, std::greater<>> by_region;
    for (const NodeId id : suspects) {
      NodeId outer = id;
      for (std::size_t depth = path_to(best_.graph, best_.graph[id].region).size() + 1; depth-- > 0;) {
        by_region[{depth, best_.graph[outer].region}].insert(outer);
        outer = best_.graph[outer].region.owner;
      }
    }
    for (const auto& [place, members] : by_region) {
      if (isolate_in(place.second, members)) return;
    }
    require(accept([&] { return best_; }), "the fault does not come back when the pipeline runs again");
  }

  /// Widens the circle around the suspects, twice as far each time, until the fault is inside it.
  bool isolate_in(RegionId region, std::set<NodeId> suspects) {
    const std::vector<NodeId> ops = best_.ops(region);
    for (int radius = 1;; radius *= 2) {
      std::set<NodeId> kept;
      std::ranges::copy_if(ops, std::inserter(kept, kept.end()),
                           [&](NodeId id) { return suspects.contains(id) && !best_.graph[id].results.empty(); });
      if (accept([&] { return cut(best_, kept, memo_); })) return true;
      if (region != RegionId() && accept([&] { return cut(best_, kept, memo_, last_iteration); })) return true;
      const std::size_t count = suspects.size();
      for (int i = 0; i < radius; ++i) add_neighbours(best_.graph, suspects);
      if (suspects.size() == count) return false;
    }
  }

  /// Gives a low cap under which the model still runs.
  Int shorten_loops() {
    const std::vector<NodeId> ids = best_.graph.ids();
    const Int given = LoopLimits::iteration_cap();
    if (std::ranges::none_of(ids, [&](NodeId id) { return best_.graph[id].op->flow == Flow::loop; })) return given;
    for (const NodeId id : ids) {
      if (!best_.graph[id].operands.empty() || best_.graph[id].results.empty() ||
          !is_integer(best_.graph[id].results[0].dtype))
        continue;
      // The second count is too long to be unrolled.
      if (!accept([&] { return with_count(best_, id, 3); })) accept([&] { return with_count(best_, id, 12); });
    }
    for (Int cap = 16; cap < given; cap *= 4) {
      const LoopLimits limits(cap, LoopLimits::stop());
      if (best_.can_run()) return cap;
    }
    return given;
  }

  /// Halves first, and single nodes last.
  bool cut_nodes() {
    const std::vector<NodeId> ops = best_.ops({});
    for (std::size_t chunk = std::bit_floor(ops.size()); chunk >= 1; chunk /= 2) {
      for (std::size_t first = 0; first < ops.size(); first += chunk) {
        std::set<NodeId> kept;
        for (std::size_t i = 0; i < ops.size(); ++i) {
          if (i < first || i >= first + chunk) kept.insert(ops[i]);
        }
        if (accept([&] { return cut(best_, kept, memo_); })) return true;
      }
    }
    return false;
  }

  bool drop_outputs() {
    const std::vector<NodeId> outputs = best_.graph.outputs();
    return outputs.size() > 1 && std::ranges::any_of(outputs, [&](NodeId id) {
             return accept([&] { return without_output(best_, id, memo_); });
           });
  }

  bool bypass_nodes() {
    for (const NodeId id : best_.ops()) {
      for (std::size_t slot = 0; slot < best_.graph[id].operands.size(); ++slot) {
        if (accept([&] { return bypass(best_, id, slot, memo_); })) return true;
      }
    }
    return false;
  }

  bool shrink_shapes() {
    for (const Int size : best_.sizes()) {
      for (const Int smaller : std::set<Int>{1, 2, 3, 4, 5, 8, size / 2, size - 1}) {
        if (smaller < size && accept([&] { return shrink(best_, size, smaller); })) return true;
      }
    }
    return false;
  }

  /// A fault that only injection showed is easier to believe once the model's own inputs show it.
  void let_inputs_reach_the_fault() {
    constexpr Int attempts = 8;
    const std::vector<NodeId> ops = best_.ops();
    std::vector<InputSet> sets = input_sets_for(best_.graph, best_.graph, {ops.begin(), ops.end()});
    sets.push_back({InputSet::Kind::positive});
    std::ranges::copy(index_sets_for(best_.graph, {ops.begin(), ops.end()}), std::back_inserter(sets));
    for (Int attempt = 0; attempt < attempts; ++attempt) {
      for (const InputSet set : sets) {
        const auto with_other_inputs = [&] {
          Specimen candidate = best_;
          Int seed = attempt << 32U;
          for (auto& [name, tensor] : candidate.inputs)
            tensor =
                injected(input_named(candidate.graph, name).results[0].with_shape(tensor.dims()), set, ++seed).value();
          return candidate;
        };
        if (!is_injected_ || accept(with_other_inputs, true)) return;
      }
    }
  }

  Specimen best_;
  const Reproduce& reproduce_;
  Memo memo_{std::size_t{256} << 20U};
  bool is_injected_ = false;
};

}  // namespace

Specimen reduce(const History& history, const NamedTensors& inputs, const Finding& finding,
                const Reproduce& reproduce) {
  return Reducer({with_types(history.initial()), inputs}, reproduce)
      .run(ancestors_of(history, history.step(finding.step)));
}

}  // namespace passlens::triage
