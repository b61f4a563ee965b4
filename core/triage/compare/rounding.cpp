#include "core/triage/compare/rounding.h"

#include <cmath>

#include "core/eval/interpreter.h"
#include "core/ir/regions.h"

namespace passlens::pairing {
namespace {

/// A float32 moves by the step that it gets when a layer with 8-bit weights quantises it on the fly.
Tensor dither(const Job& job, const Int& seed) {
  Random random(seed);
  return dispatch_any(job.result.dtype, [&]<class T>(T) {
    const std::span<const T> in = job[0].values<T>();
    double step = std::is_integral_v<T> ? 1 : 0;
    if constexpr (std::is_floating_point_v<T>) {
      for (const T x : in) step = std::fmax(step, std::abs(x) / 127);
    }
    const double relative_step = std::is_same_v<T, Float16> ? 0x1p-10 : std::is_same_v<T, BFloat16> ? 0x1p-7 : 0;
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      std::uint64_t signs = 0;
      for (std::size_t i = 0; i < out.size(); ++i) {
        signs = i % 64 == 0 ? random.bits() : signs >> 1U;
        const auto x = convert<double>(in[i]);
        out[i] = convert<T>(x + ((step + (relative_step * x)) * ((signs & 1U) != 0 ? 1 : -1)));
      }
    });
  });
}

Term moved(const Term& term, Int seed) { return derive(term.type(), {term}, dither, seed); }

Int seed_for(Int seed, ValueId value) { return static_cast<Int>(hash_of(seed, value).low); }

bool rounds(const NodeData& node, std::size_t result) {
  return is_coarse(node.results[result]) && !node.op->keeps_quantization && !node.is_boundary();
}

/// Whether a layer quantises this operand as it runs.
bool is_quantized_on_the_fly(const Snapshot& graph, const NodeData& node, std::size_t slot) {
  const auto is_quantized = [&](ValueId operand) { return operand && graph.type(operand).quantization; };
  const ValueId operand = node.operands[slot];
  return node.is(Category::layer) && operand && is_float(graph.type(operand).dtype) &&
         !graph[operand.node].is(Category::constant) && std::ranges::any_of(node.operands, is_quantized);
}

/// The results of a conditional or a loop, from a copy of its regions that dithers each value as it is read.
Terms dithered_flow(const Snapshot& graph, NodeData owner, const Terms& operands, Int seed) {
  static const Op op{"dither", Category::quantization,
                     "x",      {{"seed", 0}},
                     {},       [](const Call& c) { return moved(c[0], c("seed").integer()); }};
  Snapshot copy;
  const NodeId original = owner.id;
  owner.region = {};
  for (ValueId& operand : owner.operands)
    operand = {copy.append({.op = &opaque_op("operand"), .name = {}, .results = {graph.type(operand)}})};
  const NodeId id = copy.append(std::move(owner));
  copy_regions(graph, original, id, [&](NodeData nested) { return copy.append(std::move(nested)); });
  for (const NodeId nested : nested_nodes(copy, id)) {
    NodeData node = copy[nested];
    for (std::size_t slot = 0; slot < node.operands.size(); ++slot) {
      const ValueId operand = node.operands[slot];
      if (!operand ||
          !(rounds(copy[operand.node], operand.result) || is_quantized_on_the_fly(copy, copy[nested], slot)))
        continue;
      node.operands[slot] = {copy.append({.op = &op,
                                          .name = {},
                                          .operands = {operand},
                                          .attributes = {{"seed", seed_for(seed, operand)}},
                                          .results = {copy.type(operand)},
                                          .region = node.region})};
    }
    copy.put(nested, std::make_shared<const NodeData>(std::move(node)));
  }
  return interpret(copy, copy[id], operands);
}

}  // namespace

Hash grid_of(const Type& type) {
  if (!is_coarse(type)) return {};
  return type.quantization ? hash_of(type.dtype, type.quantization->scales, type.quantization->zero_points)
                           : hash_of(type.dtype);
}

Rounding::Rounding(const Subject& subject, ValueId root, std::unordered_map<ValueId, Fed> boundary)
    : subject_(subject), root_(root), boundary_(std::move(boundary)) {
  std::set<NodeId> seen;
  const auto visit = [&](ValueId value) {
    if (!value || boundary_.contains(value)) return;
    const Subject::Known& known = subject.at(value);
    const Type type = subject.type(value);
    const bool is_shape = !known.varies && is_integer(type.dtype) && !type.quantization;
    if (known.is_given || is_shape) {
      boundary_.emplace(value, Fed{known.term});
      has_hidden_rounding_ |= std::ranges::any_of(subject.graph()[value.node].operands, [&](ValueId operand) {
        return known.is_given && operand && is_coarse(subject.graph().type(operand));
      });
    } else if (seen.insert(value.node).second) {
      nodes_.push_back(value.node);
    }
  };
  visit(root);
  for (std::size_t next = 0; next < nodes_.size();)
    std::ranges::for_each(subject.graph()[nodes_[next++]].operands, visit);
  std::ranges::sort(nodes_, {}, [&](NodeId id) { return subject.place(id); });
}

Term Rounding::fed(ValueId value) const {
  const auto found = boundary_.find(value);
  return found != boundary_.end() ? found->second.term : Term();
}

std::vector<NodeId> Rounding::all_nodes() const {
  std::vector<NodeId> ids = nodes_;
  for (const NodeId outer : nodes_) std::ranges::copy(nested_nodes(subject_.graph(), outer), std::back_inserter(ids));
  return ids;
}

bool Rounding::may_saturate_inside() const {
  return std::ranges::any_of(all_nodes(), [&](NodeId id) {
    const NodeData& node = subject_.graph()[id];
    return id != root_.node && !node.operands.empty() && !node.results.empty() && node.results[0].quantization;
  });
}

std::set<Hash> Rounding::grids() const {
  std::set<Hash> found;
  for (const NodeId id : all_nodes()) {
    for (const Type& type : subject_.graph()[id].results) {
      if (is_coarse(type)) found.insert(grid_of(type));
    }
  }
  return found;
}

Term Rounding::dithered(Int seed, bool as_if_quantized) const {
  const Snapshot& graph = subject_.graph();
  std::unordered_map<ValueId, Term> terms;
  for (const auto& [value, fed] : boundary_)
    terms[value] = fed.is_rounded ? moved(fed.term, seed_for(seed, value)) : fed.term;
  for (const NodeId id : nodes_) {
    const NodeData& node = graph[id];
    Terms operands;
    for (const ValueId operand : node.operands) {
      const Term term = operand ? terms.at(operand) : Term();
      const bool is_float_weight = term && is_layer(node) && is_float(term.dtype()) && !subject_.at(operand).varies;
      const bool moves = is_float_weight ? as_if_quantized : is_quantized_on_the_fly(graph, node, operands.size());
      operands.push_back(moves ? moved(term, seed_for(seed, operand)) : term);
    }
    const Terms results =
        node.op->region_count > 0 ? dithered_flow(graph, node, operands, seed) : interpret(graph, node, operands);
    for (std::uint32_t i = 0; i < results.size(); ++i)
      terms.try_emplace({id, i},
                        rounds(node, i) && id != root_.node ? moved(results[i], seed_for(seed, {id, i})) : results[i]);
  }
  return terms.at(root_);
}

}  // namespace passlens::pairing
