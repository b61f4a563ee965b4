#include "core/triage/compare/contrast.h"

#include <fmt/ranges.h>

#include "core/triage/compare/judge.h"

namespace passlens::pairing {
namespace {

constexpr std::size_t most_ops_listed = 12;
constexpr Int most_elements_listed = 8;

/// The last layer, since what is fused into a layer matters less than the layer itself.
const NodeData& main_op(const Pair& pair, std::size_t side) {
  const Snapshot& graph = pair.subjects[side]->graph();
  for (const NodeId id : std::views::reverse(pair.regions[side].nodes)) {
    if (is_layer(graph[id])) return graph[id];
  }
  return graph[pair.values[side].node];
}

std::string ops_of(const Pair& pair, std::size_t side) {
  std::vector<std::string_view> ops;
  for (const NodeId id : pair.regions[side].nodes) ops.push_back(pair.subjects[side]->graph()[id].op->name);
  return fmt::format("{}{}", fmt::join(ops | std::views::take(most_ops_listed), ", "),
                     ops.size() > most_ops_listed ? ", …" : "");
}

/// Whether two constants differ by more than storing one in the type of the other would explain.
bool are_other_numbers(const NodeData& a, const NodeData& b) {
  if (a.results == b.results || a.tensor().dims() != b.tensor().dims()) return a.tensor() != b.tensor();
  const auto real = [](const NodeData& node) {
    return Stored{node.tensor(), node.results[0].quantization}.real().value();
  };
  const Tensor first = real(a);

  return deviation_between(first, real(b)).worst >
         step_of(a.results[0]) + step_of(b.results[0]) + (largest_magnitude(first) / 256);
}

}  // namespace

std::vector<Contrast> contrast(const Pair& pair) {
  const Both<const NodeData*> main{&main_op(pair, 0), &main_op(pair, 1)};
  const bool is_same_op = main[0]->op == main[1]->op;
  std::vector<Contrast> lines{{"tensor"}, {"type"}, {"ops"}};
  const auto line_called = [&](std::string_view name) -> Contrast& {
    const auto found = std::ranges::find(lines, name, &Contrast::name);
    return found != lines.end() ? *found : lines.emplace_back(Contrast{std::string(name)});
  };
  for (std::size_t side = 0; side < 2; ++side) {
    const Subject& subject = *pair.subjects[side];
    lines[0].texts[side] = pair.name(side);
    lines[1].texts[side] = to_string(subject.type(pair.values[side]));
    lines[2].texts[side] = ops_of(pair, side);
    for (const auto& [name, value] : main[side]->is_boundary() ? Attributes() : main[side]->attributes) {
      const AttributeSpec* spec = main[side]->op->attribute(name);
      const Attribute* other = main[1 - side]->attributes.find(name);
      if (spec == nullptr || (value == spec->fallback && (other == nullptr || *other == value))) continue;
      Contrast& line = line_called(name);
      line.texts[side] = to_string(value);
      line.differs = side == 1 && !line.texts[0].empty() && line.texts[0] != line.texts[1];
    }
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const Subject& subject = *pair.subjects[side];
    const OperandList& operands = main[side]->operands;
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      if (!operands[slot]) continue;
      const NodeData& source = subject.graph()[operands[slot].node];
      Contrast& line = line_called(main[side]->op->operands.name(slot, operands.size()));
      if (!source.is(Category::constant) || !source.problem.empty()) {
        line.texts[side] = subject.name(operands[slot]);
        continue;
      }
      line.texts[side] = fmt::format("{} {}", source.results[0], to_string(source.tensor(), most_elements_listed));
      // Dialects lay out weights in their own ways, but agree on paddings, axes and the like.
      const bool is_parameter =
          is_integer(source.results[0].dtype) && !source.results[0].quantization && !is_layer(*main[side]);
      if (side == 0 || slot >= main[0]->operands.size() || !main[0]->operands[slot]) continue;
      if (!is_same_op && !(is_parameter && main[0]->op->operands.name(slot, main[0]->operands.size()) == line.name))
        continue;
      const NodeData& twin = pair.subjects[0]->graph()[main[0]->operands[slot].node];
      line.differs = twin.is(Category::constant) && twin.problem.empty() && are_other_numbers(twin, source);
    }
  }
  return lines;
}

}  // namespace passlens::pairing
