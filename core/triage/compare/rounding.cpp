#include "core/triage/compare/rounding.h"

#include <cmath>

#include "core/eval/interpreter.h"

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

std::set<Hash> Rounding::grids() const {
  std::set<Hash> found;
  for (const NodeId id : nodes_) {
    for (const Type& type : subject_.graph()[id].results) {
      if (is_coarse(type)) found.insert(grid_of(type));
    }
  }
  return found;
}

Term Rounding::dithered(Int seed, bool as_if_quantized) const {
  const Snapshot& graph = subject_.graph();
  const auto moved = [seed](const Term& term, ValueId value) {
    return derive(term.type(), {term}, dither, static_cast<Int>(hash_of(seed, value).low));
  };
  std::unordered_map<ValueId, Term> terms;
  for (const auto& [value, fed] : boundary_) terms[value] = fed.is_rounded ? moved(fed.term, value) : fed.term;
  for (const NodeId id : nodes_) {
    const NodeData& node = graph[id];
    Terms operands;
    bool has_quantized_weights = false;
    for (const ValueId operand : node.operands) {
      operands.push_back(operand ? terms.at(operand) : Term());
      has_quantized_weights |= operand && graph.type(operand).quantization;
    }
    for (std::size_t slot = 0; is_layer(node) && slot < operands.size(); ++slot) {
      if (!operands[slot] || !is_float(operands[slot].dtype())) continue;
      if (subject_.at(node.operands[slot]).varies ? has_quantized_weights : as_if_quantized)
        operands[slot] = moved(operands[slot], node.operands[slot]);
    }
    const Terms results = interpret(graph, node, operands);
    for (std::uint32_t i = 0; i < results.size(); ++i) {
      const bool rounds = is_coarse(node.results[i]) && !node.op->keeps_quantization && id != root_.node;
      terms.try_emplace({id, i}, rounds ? moved(results[i], {id, i}) : results[i]);
    }
  }
  return terms.at(root_);
}

}  // namespace passlens::pairing
