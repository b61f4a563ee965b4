#include "core/layout/stack.h"

#include <cmath>

#include "core/layout/piece_builder.h"

namespace passlens::layout {
namespace {

/// Past this, it is quicker to forget every piece than to find those that have changed.
constexpr int most_changes_followed = 256;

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

Stack::Stack(Partition partition, RegionId region, int step)
    : partition_(std::move(partition)),
      region_(region),
      first_step_(step),
      steps_learnt_(step),
      entries_(partition_.size()) {}

bool Stack::is_near(int step) const { return step > first_step_ && step <= steps_learnt_ + most_changes_followed; }

void Stack::learn(const History& history, int step) {
  for (; steps_learnt_ < step; ++steps_learnt_)
    partition_.learn(history.step(steps_learnt_ + 1), steps_learnt_ + 1, region_);
}

void Stack::turn_to(std::shared_ptr<const StepView> view) {
  if (view == view_) return;
  const std::shared_ptr<const StepView> earlier = std::exchange(view_, std::move(view));
  learn(view_->moment(after).history(), view_->number());
  if (!earlier || earlier->detail() != view_->detail() || !forget_around_steps(*earlier)) {
    for (Entry& entry : entries_) entry.piece = nullptr;
  }
  rebalance();
  unused_constants_.clear();
  if (!view_->is_rewrite()) return;
  for (const auto& [id, was, is] : view_->step()->changes) {
    const NodeData& node = *(is ? is : was);
    if (node.is(Category::constant) && node.region == region_ && view_->slot(id) == id && view_->host(id) == id)
      unused_constants_.push_back(id);
  }
}

/// False if the steps from the earlier view to this one are too many to follow.
bool Stack::forget_around_steps(const StepView& earlier) {
  const int first = std::max(1, std::min(earlier.number(), view_->number()));
  const int last = std::max(earlier.number(), view_->number());
  if (last - first > most_changes_followed) return false;
  std::size_t changes = 0;
  // Both ends count, since one step loses its marks and the other gains them.
  for (int number = first; number <= last; ++number) {
    const Step& step = earlier.moment(after).history().step(number);
    changes += step.changes.size();
    if (changes > most_changes_followed) return false;
    for (const Change& change : step.changes) forget_around(change, earlier);
  }
  return true;
}

/// A node shows in its own piece, in its users' (as a stub or a row) and in its operands' (as an edge).
void Stack::forget_around(const Change& change, const StepView& earlier) {
  const auto forget_users = [&](NodeId id) {
    for (const Use use : view_->moment(after).uses(id)) forget(use.user);
  };
  forget(change.id);
  forget_users(change.id);
  for_each_rewiring(change.before, change.after, [&](std::uint32_t /*slot*/, ValueId from, ValueId to) {
    for (const NodeId operand : {from.node, to.node}) {
      if (!view_->has_box(operand)) continue;
      forget(operand);
      if (earlier.is_hub(operand) != view_->is_hub(operand)) forget_users(operand);
    }
  });
}

void Stack::forget(NodeId id) { entries_[partition_.piece_of(id)].piece = entries_[piece_of(id)].piece = nullptr; }

void Stack::rebalance() {
  // An edge ends at a port or in a stub by how many pieces it spans, so the neighbours change too.
  const auto forget_range = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first > 0 ? first - 1 : 0; i <= last + 1 && i < size(); ++i) entries_[i].piece = nullptr;
  };
  for (std::size_t i = 0; i < size();) {
    const auto next = entries_.begin() + static_cast<std::ptrdiff_t>(i) + 1;
    const bool may_have_changed = !is_built(i) || (next != entries_.end() && !next->piece);
    if (may_have_changed && partition_.split(i, view_->number())) {
      entries_.insert(next, Entry());
      forget_range(i, i + 1);
    } else if (may_have_changed && partition_.merge(i, view_->number())) {
      entries_.erase(next);
      forget_range(i, i);
    } else {
      ++i;
    }
  }
}

std::vector<NodeId> Stack::members(std::size_t index) const {
  std::vector<NodeId> ids = partition_.members(index, view_->number());
  std::ranges::copy_if(unused_constants_, std::back_inserter(ids), [&](NodeId id) { return piece_of(id) == index; });
  return ids;
}

const Piece& Stack::build(std::size_t index, Dot& dot) {
  auto& [piece, rect] = entries_[index];
  if (piece) return *piece;
  piece = std::make_shared<const Piece>(
      build_piece(*view_, members(index), [&](NodeId slot) { return partition_.piece_of(slot); }, dot));
  rect = {-axis_of(*piece), 0, piece->width, piece->height};
  return *piece;
}

std::vector<Scene::Strip> Stack::strips() const {
  std::vector<Scene::Strip> strips;
  double y = 0;
  double last_exit = 0;
  for (const auto& [piece, rect] : entries_) {
    if (piece) {
      // The further an edge must move sideways between two pieces, the more room it gets to do so.
      const double sideways = std::abs(mean_x(piece->entries, -rect.x) + rect.x - last_exit) +
                              (20.0 * static_cast<double>(piece->entries.size()));
      y += piece->entries.empty() && y > 0 ? 40 : std::min(sideways / 5, 80.0);
      last_exit = mean_x(piece->exits, -rect.x) + rect.x;
    }
    strips.push_back({piece, rect.moved({0, y})});
    y += rect.height;
  }
  return strips;
}

}  // namespace passlens::layout
