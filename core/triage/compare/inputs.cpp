#include "core/triage/compare/inputs.h"

#include <numeric>

namespace passlens::pairing {
namespace {

constexpr std::size_t most_crossed = 4;

Both<std::vector<const NodeData*>> inputs_of(const Both<const Snapshot*>& graphs) {
  Both<std::vector<const NodeData*>> inputs;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const NodeId id : graphs[side]->inputs()) inputs[side].push_back(&(*graphs[side])[id]);
  }
  return inputs;
}

/// `wanted`, with its unknown dimensions taken from `dims`, whose channels may be at the other end.
std::optional<Ints> fitted(const Type& wanted, const Ints& dims) {
  if (wanted.is_static()) return likely_arrangement(dims, wanted.dims()) ? wanted.shape : std::nullopt;
  std::vector<Ints> orders(dims.size() > 2 ? 3 : 1, dims);
  if (dims.size() > 2) {
    std::rotate(orders[1].begin() + 1, orders[1].begin() + 2, orders[1].end());
    std::rotate(orders[2].begin() + 1, orders[2].end() - 1, orders[2].end());
  }
  for (const Ints& order : orders) {
    if (merge(Type{.shape = wanted.shape}, Type{.shape = order})) return order;
  }
  return std::nullopt;
}

bool may_fit(const Type& a, const Type& b) {
  const auto is_real = [](const Type& type) { return is_float(type.dtype) || type.quantization; };
  if (a.dtype != b.dtype && is_real(a) != is_real(b)) return false;
  if (a.is_static() || b.is_static()) return (a.is_static() ? fitted(b, a.dims()) : fitted(a, b.dims())).has_value();
  return !a.shape || !b.shape || a.rank() == b.rank();
}

/// What an input is rounded to before anything is computed from it.
Type first_type(const Snapshot& graph, const NodeData& input) {
  const std::span<const Use> uses = graph.uses(input.id);
  const bool is_quantized_first = uses.size() == 1 && graph[uses[0].user].is(Category::quantization);
  return is_quantized_first ? graph[uses[0].user].results[0].with_shape(input.results[0].shape) : input.results[0];
}

}  // namespace

bool is_same_name(std::string_view a, std::string_view b) {
  const auto bare = [](std::string_view name) {
    constexpr std::string_view prefix = "serving_default_";
    return without_result_zero(name.substr(name.starts_with(prefix) ? prefix.size() : 0));
  };
  return bare(a) == bare(b);
}

std::optional<Arrangement> likely_arrangement(const Ints& from, const Ints& to) {
  std::vector<Arrangement> ways = arrangements(from, to);
  if (ways.empty()) return std::nullopt;
  const auto is_large = [](Int dim) { return dim != 1; };
  const bool is_in_order = std::ranges::equal(from | std::views::filter(is_large), to | std::views::filter(is_large));
  if (is_in_order || ways.size() == 1) return ways[0];
  // Moving the channels keeps the other axes in their order.
  return *std::ranges::min_element(ways.begin() + 1, ways.end(), {}, [](const Arrangement& way) {
    int breaks = 0;
    for (std::size_t i = 1; i < way.permutation.size(); ++i)
      breaks += way.permutation[i] != way.permutation[i - 1] + 1 ? 1 : 0;
    return breaks;
  });
}

std::vector<InputPair> pair_inputs(const Both<const Snapshot*>& graphs, const std::vector<Both<std::string>>& pins) {
  const auto inputs = inputs_of(graphs);
  std::vector<InputPair> pairs;
  const auto is_free = [&](std::size_t side, std::size_t index) {
    return std::ranges::none_of(pairs, [&](const InputPair& pair) { return pair.index[side] == index; });
  };
  const auto pair_by = [&](Evidence evidence, const auto& fit) {
    for (std::size_t a = 0; a < inputs[0].size(); ++a) {
      for (std::size_t b = 0; b < inputs[1].size() && is_free(0, a); ++b) {
        if (is_free(1, b) && fit(*inputs[0][a], *inputs[1][b])) pairs.push_back({{a, b}, evidence});
      }
    }
  };
  pair_by(Evidence::pin, [&](const NodeData& a, const NodeData& b) {
    return std::ranges::any_of(
        pins, [&](const auto& pin) { return is_same_name(pin[0], a.name) && is_same_name(pin[1], b.name); });
  });
  const auto fit = [](const NodeData& a, const NodeData& b) { return may_fit(a.results[0], b.results[0]); };
  pair_by(Evidence::name,
          [&](const NodeData& a, const NodeData& b) { return is_same_name(a.name, b.name) && fit(a, b); });
  pair_by(Evidence::position,
          [&](const NodeData& a, const NodeData& b) { return a.results[0].shape == b.results[0].shape && fit(a, b); });
  pair_by(Evidence::position, fit);

  for (InputPair& pair : pairs) {
    const auto fits_too = [&](const NodeData* other) { return fit(*inputs[0][pair.index[0]], *other); };
    if (pair.evidence == Evidence::position && std::ranges::count_if(inputs[1], fits_too) == 1)
      pair.evidence = Evidence::shape;
  }
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::size_t index = 0; index < inputs[side].size(); ++index) {
      const NodeData& input = *inputs[side][index];
      require(!is_free(side, index) || graphs[side]->uses(input.id).empty(),
              "the input '{}' of {} is {}, and no input of {} is left that fits it", input.name, letters[side],
              input.results[0], letters[1 - side]);
    }
  }
  return pairs;
}

std::vector<std::vector<InputPair>> crossings_of(const std::vector<InputPair>& pairs,
                                                 const Both<const Snapshot*>& graphs) {
  const auto inputs = inputs_of(graphs);
  std::vector<std::size_t> unsure;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].evidence == Evidence::position) unsure.push_back(i);
  }
  std::vector<std::vector<InputPair>> crossings;
  for (std::vector<std::size_t> order = unsure;
       unsure.size() <= most_crossed && std::ranges::next_permutation(order).found;) {
    std::vector<InputPair> crossed = pairs;
    for (std::size_t i = 0; i < unsure.size(); ++i)
      crossed[unsure[i]] = {{pairs[unsure[i]].index[0], pairs[order[i]].index[1]}, Evidence::recovery};
    const auto fits = [&](const InputPair& pair) {
      return may_fit(inputs[0][pair.index[0]]->results[0], inputs[1][pair.index[1]]->results[0]);
    };
    if (std::ranges::all_of(crossed, fits)) crossings.push_back(std::move(crossed));
  }
  return crossings;
}

Both<Terms> input_terms(const Both<Given>& models, const std::vector<InputPair>& pairs, std::size_t leader,
                        std::uint64_t seed) {
  const auto inputs = inputs_of({&models[0].graph, &models[1].graph});
  Both<Terms> terms{Terms(inputs[0].size()), Terms(inputs[1].size())};
  for (const InputPair& pair : pairs) {
    const Both<const NodeData*> nodes{inputs[0][pair.index[0]], inputs[1][pair.index[1]]};
    const Both<Type> types{in_units_of(nodes[0]->results[0], nodes[1]->results[0]),
                           in_units_of(nodes[1]->results[0], nodes[0]->results[0])};
    const auto is_given = [&](std::size_t side) { return models[side].inputs.contains(nodes[side]->name); };
    Stored source;
    if (is_given(0) || is_given(1)) {
      const std::size_t side = is_given(0) ? 0 : 1;
      source = {models[side].inputs.at(nodes[side]->name), types[side].quantization};
    } else {
      const std::size_t side = types[leader].is_static() || !types[1 - leader].shape ? leader : 1 - leader;
      const Type type = in_units_of(first_type(models[leader].graph, *nodes[leader]), types[leader]);
      source = {generate_input(*nodes[side], type.dtype, seed), type.quantization};
    }
    for (std::size_t side = 0; side < 2; ++side) {
      const std::optional<Ints> dims = fitted(types[side], source.raw.dims());
      const std::optional<Arrangement> way = dims ? likely_arrangement(source.raw.dims(), *dims) : std::nullopt;
      if (!way)
        fail("the input '{}' of {} is {}, which {} does not fit", nodes[side]->name, letters[side], types[side],
             source.raw.type());
      terms[side][pair.index[side]] =
          given_term((*way)(source).stored_as(types[side]).value(), static_cast<Int>(pair.index[0]));
    }
  }
  return terms;
}

}  // namespace passlens::pairing
