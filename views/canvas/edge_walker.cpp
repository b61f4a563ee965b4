#include "views/canvas/edge_walker.h"

#include "core/ir/text.h"
#include "core/layout/step_view.h"
#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

/// Each once, and none that is only a row in its user.
std::vector<NodeId> ends_of(const layout::StepView& view, layout::Side side, const NodeData& node,
                            EdgeWalker::Direction direction) {
  std::vector<NodeId> ends;
  if (direction == EdgeWalker::Direction::to_user) {
    ends = view.users(side, node.id);
  } else {
    for (const ValueId operand : node.operands) ends.push_back(operand.node);
  }
  std::set<NodeId> seen;
  std::erase_if(ends, [&](NodeId id) { return !view.has_box(id) || !seen.insert(id).second; });
  return ends;
}

}  // namespace

bool EdgeWalker::is_selected(NodeId id) const {
  return session_.selection().before.node == id || session_.selection().after.node == id;
}

void EdgeWalker::follow(Direction direction) {
  const Selection& selection = session_.selection();
  const layout::Side side = selection.after ? layout::after : layout::before;
  const NodeId id = selection.either().node;
  const NodeId came_from = fork_.from && is_selected(fork_.ends[taken_]) ? fork_.from->id : no_node;
  const auto job = [=, this, shown = session_.shown_steps()](const Worker::Context& context) {
    const layout::StepView view(shown->moment());
    Fork fork{view.node(side, id), direction};
    if (fork.from) fork.ends = ends_of(view, side, *fork.from, direction);
    context.report([this, fork, came_from] { arrive(fork, came_from); });
  };
  if (session_.shown_steps()) worker_.start(job, failure_to(session_));
}

void EdgeWalker::arrive(Fork fork, NodeId came_from) {
  if (fork.ends.empty()) {
    Q_EMIT told(fork.direction == Direction::to_user ? tr("Nothing uses this node.")
                                                     : tr("No edge leads to this node."));
    return;
  }
  fork_ = std::move(fork);
  const auto back = std::ranges::find(fork_.ends, came_from);
  take(back != fork_.ends.end() ? back - fork_.ends.begin() : 0);
}

void EdgeWalker::take_neighbour(int distance) {
  if (!fork_.from || !is_selected(fork_.ends[taken_])) {
    Q_EMIT told(tr("Follow an edge first, with Ctrl+Up or Ctrl+Down."));
    return;
  }
  take((taken_ + fork_.ends.size() + distance) % fork_.ends.size());
}

void EdgeWalker::take(std::size_t index) {
  taken_ = index;
  session_.reveal(fork_.ends[index]);
  const QString where =
      fork_.direction == Direction::to_user ? tr("Edge %1 of %2 from %3.") : tr("Edge %1 of %2 into %3.");
  Q_EMIT told(where.arg(index + 1).arg(fork_.ends.size()).arg(qt(label(*fork_.from))) +
              (fork_.ends.size() > 1 ? tr(" Ctrl+Shift+Right takes the next.") : QString()));
}

}  // namespace passlens::views
