#include "core/triage/input_sets.h"

#include <cmath>

#include "core/eval/inputs.h"

namespace passlens::triage {
namespace {

using Kind = InputSet::Kind;

/// A large tensor repeats after this many elements. It is a prime, so no two rows or channels line up.
constexpr Int period = 16381;
/// The usual sets show the effect of a constant between these sizes.
constexpr double small_enough = 5e-6;
constexpr double large_enough = 100;
/// Further out than these, the square of an input leaves the range in which float32 works well.
constexpr double lowest_scale = 1e-15;
constexpr double highest_scale = 1e6;
/// Whole numbers at this scale have more digits than float32 keeps.
constexpr double beyond_floats = 1e7;

double draw(InputSet set, Random& random, DType dtype) {
  constexpr Int one_zero_in = 32;
  constexpr Int highest_count = 4;
  const bool is_whole = !is_float(dtype);
  if (set.kind == Kind::indices) {
    if (!is_integer(dtype)) return draw({}, random, dtype);
    // The last row is where an error by one shows.
    return random.below(4) == 0 ? set.scale - 1 : static_cast<double>(random.below(static_cast<Int>(set.scale)));
  }
  const double x = random.signed_value() * (is_whole ? std::max(8 * set.scale, 2.0) : set.scale);
  if (dtype == DType::boolean) return set.kind == Kind::positive || (set.kind != Kind::negative && x > 0) ? 1 : 0;
  switch (set.kind) {
    case Kind::negative: return -std::abs(x) - (is_whole ? 1 : 0);
    case Kind::positive: return std::abs(x) + (is_whole ? 1 : 0);
    case Kind::scaled: return x;
    case Kind::steering: return is_whole ? static_cast<double>(random.below(highest_count + 1)) : x;
    case Kind::halves: return std::round(4 * x / set.scale) / 2 * set.scale;
    default: return random.below(one_zero_in) == 0 ? 0 : x;
  }
}

/// A quantised value is drawn around its zero point, widely enough to use the whole of its range.
double draw_steps(InputSet set, Random& random, DType dtype, Int zero_point) {
  const double deviation = std::ldexp(1, (8 * static_cast<int>(std::min<std::size_t>(size_of(dtype), 2))) - 2);
  const double x = draw(set, random, DType::f32);
  return static_cast<double>(zero_point) + std::round(x * (set.scale < 1 ? 2 / set.scale : deviation));
}

Tensor draws(InputSet set, Int seed, DType dtype, const Ints& zero_points, Int count) {
  Random random(hash_of(set.kind, set.scale, seed).low);
  return dispatch_any(dtype, [&]<class T>(T) {
    return Tensor::build<T>({count}, [&](std::span<T> out) {
      for (T& element : out)
        element =
            convert<T>(zero_points.empty() ? draw(set, random, dtype) : draw_steps(set, random, dtype, zero_points[0]));
    });
  });
}

Tensor compute_injected(const Job& job, const Kind& kind, const double& scale, const Int& seed,
                        const Ints& zero_points) {
  // Step after step asks for the same few series, and drawing costs far more than copying.
  constexpr std::size_t most_remembered = 64;
  thread_local std::unordered_map<Hash, Tensor> remembered;
  if (remembered.size() > most_remembered) remembered.clear();
  const DType dtype = job.result.dtype;
  const Int count = element_count(job.result.dims());
  Tensor& series = remembered[hash_of(kind, scale, seed, dtype, zero_points)];
  if (series.size() < std::min(count, period))
    series = draws({kind, scale}, seed, dtype, zero_points, std::min(count, period));
  return Tensor::build(dtype, job.result.dims(), [&](std::byte* out) {
    const auto size = static_cast<Int>(size_of(dtype));
    for (Int at = 0; at < count; at += period)
      out = std::copy_n(series.bytes().data(), std::min(period, count - at) * size, out);
  });
}

/// The single floats that a node has as attributes or as constant operands, if inputs can be scaled to them.
std::vector<double> scalars_of(const Snapshot& graph, const NodeData& node) {
  std::vector<double> scalars;
  for (const auto& [name, attribute] : node.attributes) {
    if (const auto* real = std::get_if<double>(&attribute.variant())) scalars.push_back(*real);
  }
  for (const ValueId operand : node.operands) {
    if (!operand || !graph[operand.node].is(Category::constant) || !graph[operand.node].problem.empty()) continue;
    const Tensor& tensor = graph[operand.node].tensor();
    if (tensor.size() == 1 && is_float(tensor.dtype())) scalars.push_back(tensor.at(0));
  }
  std::erase_if(scalars, [](double x) { return !(std::abs(x) >= lowest_scale) || std::abs(x) > highest_scale; });
  return scalars;
}

bool makes_floats_of_integers(const Snapshot& graph, const std::set<NodeId>& nodes) {
  return std::ranges::any_of(nodes, [&](NodeId id) {
    if (!graph.contains(id) || graph[id].operands.size() != 1 || graph[id].results.size() != 1) return false;
    const ValueId operand = graph[id].operands[0];
    return operand && is_integer(graph.type(operand).dtype) && is_float(graph[id].results[0].dtype);
  });
}

}  // namespace

std::string InputSet::name() const {
  if (kind == Kind::scaled) return fmt::format("{} (×{:.3g})", scale > 1 ? "large" : "small", scale);
  if (kind == Kind::positive) return fmt::format("all positive (×{:.3g})", scale);
  if (kind == Kind::halves) return fmt::format("ties (multiples of {:.3g})", std::abs(scale) / 2);
  if (kind == Kind::steering) return "signed, with other conditions and small counts";
  if (kind == Kind::indices) return fmt::format("signed, with indices below {}", scale);
  return kind == Kind::negative ? "all negative" : "signed";
}

bool can_flip(const Snapshot& graph, const NodeData& node) {
  const auto is_float_value = [&](ValueId operand) { return operand && is_float(graph.type(operand).dtype); };
  if (node.results.empty() || node.op->region_count > 0 || std::ranges::none_of(node.operands, is_float_value))
    return false;
  return node.op->is_stepwise || !is_float(node.results[0].dtype);
}

std::vector<InputSet> input_sets_for(const Snapshot& before, const Snapshot& after, const std::set<NodeId>& nodes) {
  std::set<double> sizes;
  std::set<double> tie_scales;
  bool has_pool = false;
  for (const Snapshot* graph : {&before, &after}) {
    for (const NodeId id : nodes) {
      if (!graph->contains(id)) continue;
      const NodeData& node = (*graph)[id];
      const std::vector<double> scalars = scalars_of(*graph, node);
      for (const double scalar : scalars) sizes.insert(std::abs(scalar));
      has_pool |= node.is(Category::pool);
      if (!can_flip(*graph, node)) continue;
      tie_scales.insert(1);
      tie_scales.insert(scalars.begin(), scalars.end());
    }
  }
  std::vector<InputSet> sets(usual_input_sets.begin(), usual_input_sets.end());
  for (const double scale : tie_scales) sets.push_back({Kind::halves, scale});
  if (has_pool) sets.push_back({Kind::positive});
  if (!sizes.empty() && *sizes.begin() < small_enough) sets.push_back({Kind::scaled, *sizes.begin()});
  if (!sizes.empty() && *sizes.rbegin() > large_enough) sets.push_back({Kind::scaled, 2 * *sizes.rbegin()});
  if (makes_floats_of_integers(after, nodes) && !makes_floats_of_integers(before, nodes))
    sets.push_back({Kind::scaled, beyond_floats});
  return sets;
}

bool is_index(const NodeData& node, std::size_t slot) {
  const std::string name = node.op->operands.name(slot, node.operands.size());
  return name == "indices" || name == "ids";
}

std::vector<InputSet> index_sets_for(const Snapshot& graph, const std::set<NodeId>& nodes) {
  std::set<Int> sizes;
  for (const NodeId id : nodes) {
    if (!graph.contains(id) || graph[id].operands.size() < 2 || !graph[id].problem.empty()) continue;
    const NodeData& node = graph[id];
    for (const std::size_t slot : {0, 1}) {
      if (!is_index(node, slot) || graph[node.operands[slot].node].is(Category::constant)) continue;
      // Where the other operand is no table, as for OneHot, the range is among the result's own sizes.
      const Ints others = graph.type(node.operands[1 - slot]).shape.value_or(Ints());
      const Ints own = graph.type(node.operands[slot]).shape.value_or(Ints());
      sizes.insert(others.begin(), others.end());
      for (const Int size : node.results.at(0).shape.value_or(Ints())) {
        if (std::ranges::count(own, size) == 0) sizes.insert(size);
      }
    }
  }
  std::vector<InputSet> sets;
  for (const Int size : sizes) {
    if (size > 1) sets.push_back({Kind::indices, static_cast<double>(size)});
  }
  return sets;
}

Term injected(const Type& type, InputSet set, Int seed) {
  return derive(type, {}, compute_injected, set.kind, set.scale, seed,
                type.quantization ? type.quantization->zero_points : Ints());
}

}  // namespace passlens::triage
