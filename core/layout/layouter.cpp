#include "core/layout/layouter.h"

#include <cmath>

namespace passlens::layout {
namespace {

constexpr double visible_reach = 900;
constexpr double guessed_piece_height = 2000;
constexpr double guessed_piece_width = 400;

/// A constant that has users is drawn beside them.
bool has_own_place(const StepView& view, NodeId id) {
  if (!view.has_box(id)) return false;
  return !view.either(id)->is(Category::constant) || (view.users(before, id).empty() && view.users(after, id).empty());
}

double mean_x(const std::vector<Port>& ports, double otherwise) {
  double sum = 0;
  for (const Port& port : ports) sum += port.at.x;
  return ports.empty() ? otherwise : sum / static_cast<double>(ports.size());
}

/// The x that goes on the scene's middle line: halfway between where values enter and where they leave.
double axis_of(const Piece& piece) {
  const double entry = mean_x(piece.entries, mean_x(piece.exits, piece.width / 2));
  return (entry + mean_x(piece.exits, entry)) / 2;
}

}  // namespace

Layouter::Layouter(std::shared_ptr<const History> history)
    : cursor_(std::move(history)),
      view_(std::make_unique<StepView>(cursor_)),
      partition_(cursor_.graph()),
      states_(partition_.size()) {
  for (NodeId id = 0; id < cursor_.graph().id_limit(); ++id) was_hub_.push_back(view_->is_hub(id));
}

void Layouter::set_detail(Detail detail) {
  if (detail == view_->detail()) return;
  leave_region();
  view_ = std::make_unique<StepView>(cursor_, detail);
  for (State& state : states_) state.piece = nullptr;
}

void Layouter::invalidate(NodeId id) {
  states_[partition_.piece_of(id)].piece = nullptr;
  states_[partition_.piece_of(view_->slot(id))].piece = nullptr;
}

/// A node shows in its own piece, in its operands' (as an edge) and in its users' (as a stub or a row).
void Layouter::invalidate_around(const NodeData& node) {
  const auto invalidate_users = [&](NodeId id) {
    for (const Use use : cursor_.graph().uses(id)) invalidate(use.user);
  };
  invalidate(node.id);
  invalidate_users(node.id);
  for (const ValueId operand : node.operands) {
    if (!operand || !view_->has_box(operand.node)) continue;
    invalidate(operand.node);
    if (was_hub_[operand.node] == view_->is_hub(operand.node)) continue;
    was_hub_[operand.node].flip();
    invalidate_users(operand.node);
  }
}

/// A step that lowers a node hands its regions to the new one.
PerSide<RegionId> Layouter::region_of(NodeId id) const {
  const RegionId region = id == no_node ? RegionId() : view_->either(id)->region;
  if (region == RegionId() || view_->step() == nullptr) return {region, region};
  for (const auto& [changed, was, is] : view_->step()->changes) {
    if (was && is && (was->region == region || is->region == region)) return {was->region, is->region};
  }
  return {region, region};
}

/// A region is cut afresh each time, since it may have had another owner, or not been there, a step earlier.
void Layouter::enter_region() {
  const PerSide<RegionId> regions = region_of(anchor_);
  if (regions[after] == RegionId()) return;
  region_ = regions[after];
  const int step = cursor_.position();
  cursor_.seek(std::max(step - 1, 0));
  Partition partition(cursor_.graph(), regions[before]);
  std::vector<NodeId> members = cursor_.graph().members(regions[before]);
  cursor_.seek(step);
  if (view_->step() != nullptr) partition.learn(*view_->step());
  std::ranges::copy(cursor_.graph().members(regions[after]), std::back_inserter(members));
  for (const NodeId id : members) partition.set_drawn(id, has_own_place(*view_, id));
  std::vector<State> states(partition.size());
  parked_ = {std::exchange(partition_, std::move(partition)), std::exchange(states_, std::move(states))};
  rebalance();
}

void Layouter::leave_region() {
  if (!parked_) return;
  partition_ = std::move(parked_->partition);
  states_ = std::move(parked_->states);
  parked_.reset();
  region_ = {};
}

void Layouter::move_to(int step) {
  leave_region();
  const History& history = cursor_.history();
  const int from = cursor_.position();
  cursor_.seek(step);
  view_ = std::make_unique<StepView>(cursor_, view_->detail());
  while (steps_learnt_ < step) partition_.learn(history.step(++steps_learnt_));
  was_hub_.resize(std::max<std::size_t>(was_hub_.size(), cursor_.graph().id_limit()));
  if (step == from) return;

  // Both ends count, since one step loses its marks and the other gains them.
  const bool is_long_jump = std::abs(step - from) > std::ssize(states_);
  std::vector<bool> is_done(was_hub_.size());
  for (int number = std::max(1, std::min(from, step)); number <= std::max(from, step); ++number) {
    for (const Change& change : history.step(number).changes) {
      if (!is_long_jump && change.before) invalidate_around(*change.before);
      if (!is_long_jump && change.after) invalidate_around(*change.after);
      if (is_done[change.id]) continue;
      is_done[change.id] = true;
      partition_.set_drawn(change.id,
                           has_own_place(*view_, change.id) && view_->either(change.id)->region == RegionId());
    }
  }
  if (is_long_jump) {
    for (State& state : states_) state.piece = nullptr;
    for (NodeId id = 0; id < was_hub_.size(); ++id) was_hub_[id] = view_->is_hub(id);
  }
  rebalance();
}

void Layouter::rebalance() {
  const auto invalidate_range = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first > 0 ? first - 1 : 0; i <= last + 1 && i < states_.size(); ++i)
      states_[i].piece = nullptr;
  };
  for (std::size_t i = 0; i < states_.size();) {
    const auto next = states_.begin() + static_cast<std::ptrdiff_t>(i) + 1;
    const bool may_have_changed = !states_[i].piece || (next != states_.end() && !next->piece);
    if (may_have_changed && partition_.split(i)) {
      states_.insert(next, State());
      invalidate_range(i, i + 1);
    } else if (may_have_changed && partition_.merge(i)) {
      states_.erase(next);
      invalidate_range(i, i);
    } else {
      ++i;
    }
  }
}

NodeId Layouter::default_anchor() const {
  const Step* step = view_->step();
  if (step != nullptr && step->root != no_node)
    return view_->either(step->main_edit().subject.node) ? step->main_edit().subject.node : step->root;
  const std::vector<NodeId> first = partition_.members(0);
  return first.empty() ? no_node : first.front();
}

double Layouter::build(std::size_t index) {
  State& state = states_[index];
  if (!state.piece) state.piece = std::make_shared<const Piece>(build_piece(*view_, partition_, index, dot_));
  return state.last_height = state.piece->height;
}

Scene Layouter::show(int step, NodeId anchor) {
  move_to(step);
  anchor_ = view_->either(anchor) ? anchor : default_anchor();
  enter_region();
  NodeId placed = anchor_;
  if (anchor_ != no_node && view_->slot(anchor_) == anchor_ && view_->either(anchor_)->is(Category::constant)) {
    for (const Side side : sides) {
      if (const std::vector<NodeId> users = view_->users(side, anchor_); !users.empty()) placed = users.front();
    }
    if (!view_->has_box(anchor_)) anchor_ = placed;
  }
  anchor_piece_ = placed == no_node ? 0 : partition_.piece_of(view_->slot(placed));
  build(anchor_piece_);
  double reached = 0;
  for (std::size_t i = anchor_piece_; i > 0 && reached < visible_reach;) reached += build(--i);
  reached = 0;
  for (std::size_t i = anchor_piece_ + 1; i < states_.size() && reached < visible_reach; ++i) reached += build(i);
  return scene();
}

bool Layouter::extend(std::size_t count) {
  std::size_t built = 0;
  for (std::size_t distance = 1; distance < states_.size() && built < count; ++distance) {
    for (const std::size_t index : {anchor_piece_ + distance, anchor_piece_ - distance}) {
      if (index >= states_.size() || states_[index].piece) continue;
      build(index);
      ++built;
    }
  }
  return built > 0;
}

Scene Layouter::scene() const {
  Scene scene{.step = cursor_.position(), .region = region_};
  double y = 0;
  double last_exit = 0;
  for (const auto& [piece, last_height] : states_) {
    Rect rect{-guessed_piece_width / 2, y, guessed_piece_width, last_height > 0 ? last_height : guessed_piece_height};
    if (piece) {
      // The further an edge must move sideways between two pieces, the more room it gets to do so.
      const double axis = axis_of(*piece);
      const double sideways = std::abs(mean_x(piece->entries, axis) - axis - last_exit) +
                              (20.0 * static_cast<double>(piece->entries.size()));
      rect = {-axis, y + (piece->entries.empty() && y > 0 ? 40 : std::min(sideways / 5, 80.0)), piece->width,
              piece->height};
      last_exit = mean_x(piece->exits, axis) - axis;
    }
    scene.strips.push_back({piece, rect});
    scene.bounds = scene.bounds.united(rect);
    y = rect.y + rect.height;
  }
  locate_anchor(scene);
  return scene;
}

void Layouter::locate_anchor(Scene& scene) const {
  const auto for_each_box = [&](std::size_t index, const auto& visit) {
    if (index >= scene.strips.size() || !scene.strips[index].piece) return;
    const auto& [piece, rect] = scene.strips[index];
    for (const Box& box : piece->boxes) {
      if (!box.is_stub) visit(box, box.rect.moved({rect.x, rect.y}));
    }
  };
  scene.anchor = {0, scene.strips[anchor_piece_].rect.y, 0, 0};
  for_each_box(anchor_piece_, [&](const Box& box, const Rect& rect) {
    if (std::ranges::any_of(box.faces, [&](const Face& face) { return face.node && face.node->id == anchor_; }))
      scene.anchor = rect;
  });
  scene.focus = scene.anchor;
  if (anchor_ != default_anchor()) return;
  scene.is_beginning = view_->step() == nullptr || view_->step()->root == no_node;
  for (const std::size_t index : {anchor_piece_ - 1, anchor_piece_, anchor_piece_ + 1}) {
    for_each_box(index, [&](const Box& box, const Rect& rect) {
      if (box.faces[after].mark > Mark::rewired) scene.focus = scene.focus.united(rect);
    });
  }
}

}  // namespace passlens::layout
