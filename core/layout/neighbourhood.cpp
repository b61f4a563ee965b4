#include "core/layout/layouter.h"
#include "core/layout/piece_builder.h"

namespace passlens::layout {
namespace {

/// dot cannot be interrupted, and nobody would call more a neighbourhood.
constexpr std::size_t most_slots = 60;

/// The slots of `nodes`, and of those within `reach` edges on either side of the step, nearest first.
std::set<NodeId> slots_around(const StepView& view, std::vector<NodeId> nodes, int reach) {
  std::set<NodeId> slots;
  for (int distance = 0; distance <= reach && !nodes.empty(); ++distance) {
    std::vector<NodeId> next;
    for (const NodeId id : nodes) {
      if (slots.size() == most_slots || !view.has_box(id) || !slots.insert(view.slot(id)).second) continue;
      for (const Side side : sides) {
        const NodeVersion node = view.node(side, view.occupant(side, view.slot(id)));
        if (!node) continue;
        for (const ValueId operand : node->operands) {
          if (operand && !view.is_hub(operand.node)) next.push_back(operand.node);
        }
        if (!view.is_hub(node->id)) std::ranges::copy(view.users(side, node->id), std::back_inserter(next));
      }
    }
    nodes = std::move(next);
  }
  return slots;
}

}  // namespace

Scene Layouter::show_around(int step, std::vector<NodeId> nodes, int reach) {
  view_step(step);
  std::erase_if(nodes, [&](NodeId id) { return !view_->either(id); });
  for (NodeId& id : nodes) id = view_->has_box(id) ? id : view_->host(id);
  Scene scene{.step = step, .is_beginning = nodes.empty() && !view_->is_rewrite()};
  if (nodes.empty()) {
    nodes.push_back(default_anchor());
    for (const Change& change : view_->is_rewrite() ? std::span(view_->step()->changes) : std::span<const Change>()) {
      if (!change.before || !change.after || view_->step()->edits_in_place(change.id)) nodes.push_back(change.id);
    }
  }

  scene.region = region_of(nodes.front())[after];
  std::erase_if(nodes, [&](NodeId id) { return id != no_node && region_of(id)[after] != scene.region; });

  const std::set<NodeId> slots = slots_around(*view_, nodes, reach);
  // Whatever is two pieces away becomes a stub.
  const auto piece_of = [&](NodeId id) -> std::size_t { return slots.contains(id) ? 0 : 2; };
  const auto piece = std::make_shared<const Piece>(build_piece(*view_, {slots.begin(), slots.end()}, piece_of, dot_));
  scene.anchor = scene.focus = scene.bounds = {-piece->width / 2, 0, piece->width, piece->height};
  scene.strips.push_back({piece, scene.bounds});
  if (const Box* box = piece->box_of(nodes.front())) scene.anchor = box->rect.moved({scene.bounds.x, 0});
  return scene;
}

}  // namespace passlens::layout
