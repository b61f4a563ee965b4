#include "core/layout/layouter.h"

#include "core/ir/chronicle.h"

namespace passlens::layout {

Layouter::Layouter(std::shared_ptr<const History> history)
    : history_(std::move(history)), model_(Partition(history_->initial(), {}), {}, 0) {}

bool Layouter::read_ahead() {
  constexpr int steps_at_once = 256;
  const int step = std::min(model_.steps_learnt() + steps_at_once, history_->size());
  history_->chronicle().read_up_to(step);
  model_.learn(*history_, step);
  return step < history_->size();
}

void Layouter::view_step(int step) {
  if (!view_ || view_->number() != step || view_->detail() != detail_)
    view_ = std::make_shared<const StepView>(Moment(*history_, step), detail_);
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

/// A region is cut when it is entered, since at another step it may have another owner, or not be there.
Stack& Layouter::stack_for(NodeId id) {
  const auto [was, is] = region_of(id);
  if (is != RegionId() && (!nested_ || nested_->region() != is || !nested_->is_near(view_->number()))) {
    const Moment& earlier = view_->moment(before);
    nested_.emplace(Partition(earlier.excerpt(earlier.members(was)), was), is, earlier.position());
  }
  Stack& stack = is != RegionId() && nested_ ? *nested_ : model_;
  stack.turn_to(view_);
  return stack;
}

NodeId Layouter::default_anchor() {
  if (view_->is_rewrite()) {
    const NodeId subject = view_->step()->main_edit().subject.node;
    return view_->either(subject) ? subject : view_->step()->root;
  }
  const std::vector<NodeId> first = stack_for(no_node).members(0);
  return first.empty() ? no_node : first.front();
}

Scene Layouter::show(int step, NodeId anchor) {
  constexpr double visible_reach = 900;
  view_step(step);
  const NodeId rewritten = default_anchor();
  anchor_ = view_->either(anchor) ? anchor : rewritten;
  shown_ = &stack_for(anchor_);
  const NodeId host = anchor_ == no_node ? no_node : view_->host(anchor_);
  if (!view_->has_box(anchor_)) anchor_ = host;
  is_default_anchor_ = anchor_ == rewritten;
  anchor_piece_ = host == no_node ? 0 : shown_->piece_of(host);

  const Piece& piece = shown_->build(anchor_piece_, dot_);
  const Box* box = piece.box_of(anchor_);
  double above = box != nullptr ? box->rect.y : 0;
  double below = piece.height - above;
  for (std::size_t i = anchor_piece_; i > 0 && above < visible_reach;) above += shown_->build(--i, dot_).height;
  for (std::size_t i = anchor_piece_ + 1; i < shown_->size() && below < visible_reach; ++i)
    below += shown_->build(i, dot_).height;
  // The focus takes in what the step changed in the pieces next door, and must not grow when they are laid out.
  for (const Change& change : view_->is_rewrite() ? std::span(view_->step()->changes) : std::span<const Change>()) {
    const std::size_t index = shown_->piece_of(view_->host(change.id));
    if (index + 1 == anchor_piece_ || index == anchor_piece_ + 1) shown_->build(index, dot_);
  }
  return scene();
}

std::optional<std::size_t> Layouter::missing_near(std::size_t middle, std::size_t reach) const {
  for (std::size_t distance = 0; distance <= reach; ++distance) {
    for (const std::size_t index : {middle + distance, middle - distance}) {
      if (index < shown_->size() && !shown_->is_built(index)) return index;
    }
  }
  return std::nullopt;
}

bool Layouter::extend(std::size_t count) {
  std::size_t built = 0;
  for (; built < count; ++built) {
    const std::optional<std::size_t> index = missing_near(anchor_piece_, shown_->size());
    if (!index) break;
    shown_->build(*index, dot_);
  }
  return built > 0;
}

bool Layouter::extend_within(std::size_t first, std::size_t last) {
  if (first > last) return false;
  const std::optional<std::size_t> index = missing_near((first + last) / 2, (last - first + 1) / 2);
  if (index) shown_->build(*index, dot_);
  return index.has_value();
}

Scene Layouter::scene() const {
  Scene scene{.step = view_->number(), .region = shown_->region(), .strips = shown_->strips()};
  for (const Scene::Strip& strip : scene.strips) scene.bounds = scene.bounds.united(strip.rect);
  locate_anchor(scene);
  return scene;
}

void Layouter::locate_anchor(Scene& scene) const {
  const auto in_scene = [](const Box& box, const Scene::Strip& strip) {
    return box.rect.moved({strip.rect.x, strip.rect.y});
  };
  const Scene::Strip& home = scene.strips[anchor_piece_];
  const Box* anchor = home.piece->box_of(anchor_);
  scene.focus = scene.anchor = anchor != nullptr ? in_scene(*anchor, home) : Rect{0, home.rect.y, 0, 0};
  if (!is_default_anchor_) return;
  scene.is_beginning = !view_->is_rewrite();
  for (const std::size_t index : {anchor_piece_ - 1, anchor_piece_, anchor_piece_ + 1}) {
    if (index >= scene.strips.size() || !scene.strips[index].piece) continue;
    for (const Box& box : scene.strips[index].piece->boxes) {
      if (!box.is_stub && box.faces[after].mark > Mark::rewired)
        scene.focus = scene.focus.united(in_scene(box, scene.strips[index]));
    }
  }
}

}  // namespace passlens::layout
