#include "core/eval/control_flow.h"

#include "core/eval/region_runner.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens {
namespace {

using Types = std::vector<Type>;

/// One node with its regions as a graph of its own, since a term outlives the graph that it came from.
struct Excerpt {
  Excerpt(const Snapshot& whole, const NodeData& original, const Terms& operands) {
    static const Op stand_in{"operand", Category::input, "", {{"index", 0}}, {}, {}};
    NodeData node = original;
    node.region = {};
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      const Attributes index{{"index", static_cast<Int>(slot)}};
      node.operands[slot] = {
          graph.append({.op = &stand_in, .name = {}, .attributes = index, .results = {operands[slot].type()}})};
    }
    owner = graph.append(std::move(node));
    copy_regions(whole, original.id, owner, [&](NodeData copy) { return graph.append(std::move(copy)); });
  }

  /// Covers all that the results depend on but the operands, and not the dialect in which the owner is spelled.
  Hash hash() const {
    Hasher hasher;
    hasher.add(graph[owner].op->flow);
    for (NodeId id = owner + 1; id < graph.id_limit(); ++id) {
      const NodeData& node = graph[id];
      hasher.add(node.op->name).add(node.region).add(node.operands).add(node.problem);
      for (const auto& [name, value] : node.attributes) hasher.add(name).add(value.hash());
      for (const Type& type : node.results) {
        hasher.add(type.dtype).add(type.shape.has_value()).add(type.shape.value_or(Ints()));
        if (const auto& steps = type.quantization) hasher.add(steps->scales).add(steps->zero_points).add(steps->axis);
      }
    }
    return hasher.finish();
  }

  /// The results, and after them the number of iterations.
  Terms run(Evaluation& evaluation, std::span<const Tensor> tensors, const Term* terms,
            std::optional<Int> until) const {
    Terms operands;
    for (std::size_t i = 0; i < tensors.size(); ++i) operands.emplace_back(tensors[i], terms[i].key());
    auto [results, iterations] = RegionRunner(graph, evaluation).run(graph[owner], std::move(operands), until);
    results.emplace_back(Tensor::scalar(static_cast<double>(iterations), DType::i64));
    return results;
  }

  Snapshot graph;
  NodeId owner = no_node;
};

bool are_settled(const Types& types) {
  return std::ranges::all_of(types, [](const Type& type) { return type.is_static() && type.dtype != DType::unknown; });
}

/// The types of what `Excerpt::run` gives. They come from inference where that can tell.
Types result_types(const Excerpt& excerpt, const Terms& operands, std::optional<Int> until) {
  const auto stated = [&](const Snapshot& graph) {
    Types types = graph[excerpt.owner].results;
    for (std::size_t i = 0; until && i < types.size(); ++i)
      types[i] = graph.type({graph.inputs({excerpt.owner, condition_region}).at(i)});
    types.push_back({DType::i64, Ints()});
    return types;
  };
  Types types = stated(excerpt.graph);
  if (!are_settled(types)) types = stated(with_types(excerpt.graph));
  if (are_settled(types)) return types;
  Evaluation evaluation(LoopLimits::stop());
  const Terms results = excerpt.run(evaluation, evaluation.compute(operands), operands.data(), until);
  std::ranges::transform(results, types.begin(), &Term::type);
  return types;
}

Tensor unpack(const Job& job, const Int& offset) {
  const auto size = static_cast<std::size_t>(element_count(job.result.dims())) * size_of(job.result.dtype);
  return Tensor::view(job.result.dtype, job.result.dims(), job[0].bytes().subspan(offset, size),
                      std::make_shared<const Tensor>(job[0]));
}

/// A term has one result, so a run packs all of its own into one tensor of bytes, and each of them is a view of that.
Terms run_terms(const Snapshot& graph, const NodeData& owner, const Terms& operands, std::optional<Int> until) {
  constexpr Int alignment = 64;
  apply_op(graph, owner, operands);  // Verifies them against the regions.
  const auto excerpt = std::make_shared<const Excerpt>(graph, owner, operands);
  const Types types = result_types(*excerpt, operands, until);
  Ints offsets{0};
  Hasher recipe;
  for (const Type& type : types) {
    const Int bytes = element_count(type.dims()) * static_cast<Int>(size_of(type.dtype));
    offsets.push_back(offsets.back() + ((bytes + alignment - 1) / alignment * alignment));
    recipe.add(type.dtype).add(type.dims());
  }
  recipe.add(excerpt->hash()).add(until.has_value()).add(until.value_or(0));
  const Term packed({DType::u8, Ints{offsets.back()}}, operands, recipe.finish(), [=](const Job& job) {
    const Terms results = excerpt->run(*job.evaluation, job.operands, job.operand_terms, until);
    return Tensor::build<std::uint8_t>(job.result.dims(), [&](std::span<std::uint8_t> out) {
      std::ranges::fill(out, 0);
      for (std::size_t i = 0; i < types.size(); ++i) {
        if (!merge(results.at(i).type(), types[i]))
          fail("{}: result {} is {} here, and not {}", describe(excerpt->graph[excerpt->owner]), i, results[i].type(),
               types[i]);
        std::ranges::copy(results[i].value().bytes(), std::as_writable_bytes(out).begin() + offsets[i]);
      }
    });
  });
  Terms terms;
  for (std::size_t i = 0; i < types.size(); ++i) terms.push_back(derive(types[i], {packed}, unpack, offsets[i]));
  return terms;
}

Tensor count_of(const Job& job, const Int& factor, const Int& more) {
  return Tensor::scalar((job[0].at(0) * static_cast<double>(factor)) + static_cast<double>(more), DType::i64);
}

}  // namespace

Terms flow_results(const Snapshot& graph, const NodeData& owner, const Terms& operands) {
  Terms terms = run_terms(graph, owner, operands, std::nullopt);
  terms.pop_back();
  return terms;
}

Term run_count(const Snapshot& graph, RegionId region, const Terms& operands) {
  const NodeData& owner = graph[region.owner];
  verify_signature(owner);
  const auto linear = [](const Term& x, Int factor, Int more) {
    return derive({DType::i64, Ints()}, {x}, count_of, factor, more);
  };
  if (owner.op->flow == Flow::loop)
    return linear(run_terms(graph, owner, operands, std::nullopt).back(), 1, region.index == condition_region ? 1 : 0);
  verify_condition(*owner.op, operands.at(0).type());
  return region.index == then_region ? linear(operands[0], 1, 0) : linear(operands[0], -1, 1);
}

Terms region_arguments(const Snapshot& graph, RegionId region, const Terms& operands, Int iteration) {
  const NodeData& owner = graph[region.owner];
  verify_signature(owner);
  if (owner.op->flow != Flow::loop || iteration == 0)
    return {operands.begin() + static_cast<std::ptrdiff_t>(first_argument_slot(*owner.op)), operands.end()};
  // The last time that the condition runs, it sees the results.
  const bool is_at_end = iteration == last_iteration && region.index == condition_region;
  Terms terms = run_terms(graph, owner, operands, is_at_end ? std::nullopt : std::optional(iteration));
  terms.pop_back();
  return terms;
}

}  // namespace passlens
