#include "core/debugger/inspection.h"

#include <fmt/ranges.h>

#include "core/ir/text.h"
#include "core/layout/step_view.h"

namespace passlens {
namespace {

using layout::Side;
using layout::StepView;

/// A node may have thousands of operands, and nobody reads more than this.
constexpr std::size_t most_lines = 64;

void put(std::vector<Inspection::Line>& lines, Side side, std::string name, std::string text) {
  auto line = std::ranges::find(lines, name, &Inspection::Line::name);
  if (line == lines.end()) line = lines.insert(line, {.name = std::move(name)});
  (side == layout::before ? line->before : line->after) = std::move(text);
}

std::string origins_of(const History& history, const NodeData& node) {
  std::vector<std::string> names;
  for (const NodeId id : node.origins) {
    if (names.size() < most_lines / 8) names.push_back(label(*history.latest(id)));
  }
  return names.empty() ? "the file"
                       : fmt::format("{}{}", fmt::join(names, ", "), node.origins.size() > names.size() ? ", …" : "");
}

void describe_side(Inspection& inspection, const StepView& view, Side side, const NodeData& node) {
  put(inspection.identity, side, "node", label(node));
  put(inspection.identity, side, "op", std::string(node.op->name));
  put(inspection.identity, side, "name", node.name);
  if (!node.problem.empty()) put(inspection.identity, side, "problem", node.problem);
  for (std::size_t slot = 0; slot < std::min(node.operands.size(), most_lines); ++slot) {
    const ValueId operand = node.operands[slot];
    const NodeVersion producer = view.node(side, operand.node);
    const std::string text = producer && operand.result < producer->results.size()
                                 ? fmt::format("{} {}", label(*producer), producer->results[operand.result])
                                 : "none";
    put(inspection.operands, side, node.op->operands.name(slot, node.operands.size()), text);
  }
  for (const auto& [name, value] : node.attributes)
    put(inspection.attributes, side, std::string(name), to_string(value));
  for (std::size_t i = 0; i < std::min(node.results.size(), most_lines); ++i) {
    put(inspection.results, side, node.results.size() == 1 ? "type" : fmt::format("result {}", i),
        to_string(node.results[i]));
  }
}

/// Each result, and each operand, so that weights can be read although they have no box to click.
void offer_values(Inspection& inspection, Side side, const NodeData& node, ValueId selected) {
  const auto offer = [&](const std::string& name, ValueId value) {
    auto choice = std::ranges::find(inspection.values, name, &Inspection::Choice::name);
    if (choice == inspection.values.end()) choice = inspection.values.insert(choice, {.name = name});
    (side == layout::before ? choice->value.before : choice->value.after) = value;
  };
  if (!node.results.empty()) offer("result", selected);
  for (std::uint32_t i = 0; node.results.size() > 1 && i < std::min(node.results.size(), most_lines); ++i) {
    offer(fmt::format("result {}", i), {node.id, i});
  }
  for (std::size_t slot = 0; slot < std::min(node.operands.size(), most_lines); ++slot) {
    offer("operand " + node.op->operands.name(slot, node.operands.size()), node.operands[slot]);
  }
}

}  // namespace

Selection select(const Moment& now, ValueId value) {
  const StepView view(now);
  Selection selection{view.node(layout::before, value.node) ? value : ValueId(),
                      view.node(layout::after, value.node) ? value : ValueId()};
  if (!view.is_rewrite()) return selection;
  for (const Edit& edit : view.step()->edits) {
    if (edit.kind != Edit::Kind::replace) continue;
    if (edit.subject == value && view.node(layout::after, edit.other.node)) selection.after = edit.other;
    if (edit.other == value && !selection.before && view.node(layout::before, edit.subject.node))
      selection.before = edit.subject;
  }
  return selection;
}

Selection select_rewrite(const Moment& now) {
  if (const Step* step = now.step(); step != nullptr && step->root != no_node) {
    const Selection selection = select(now, step->main_edit().subject);
    return selection ? selection : select(now, {step->root});
  }
  for (const NodeId id : now.members({})) {
    if (const NodeVersion node = now.version(id); node->is(Category::input) && node->index() == 0)
      return select(now, {id});
  }
  return {};
}

Inspection inspect(const Moment& now, const Selection& selection, const History& whole) {
  const StepView view(now);
  Inspection inspection{.selection = selection};
  for (const auto& [side, value] :
       {std::pair(layout::before, selection.before), std::pair(layout::after, selection.after)}) {
    const NodeVersion node = view.node(side, value.node);
    if (!node) continue;
    inspection.title = node->op->name;
    inspection.summary = node->op->summary;
    describe_side(inspection, view, side, *node);
    put(inspection.identity, side, "made from", origins_of(whole, *node));
    offer_values(inspection, side, *node, value);
  }
  return inspection;
}

}  // namespace passlens
