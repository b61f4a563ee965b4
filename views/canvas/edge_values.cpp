#include "views/canvas/edge_values.h"

#include "core/layout/number_lines.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

constexpr double smallest_zoom = 0.5;

/// Whatever is unknown may turn out to be 1.
bool may_be_small(const NodeData& node) {
  if (node.results.empty() || node.is(Category::constant)) return false;
  double size = 1;
  for (const Int dim : node.results[0].shape.value_or(Ints()))
    size *= dim == unknown_dim ? 1 : static_cast<double>(dim);
  return size <= layout::most_numbers_shown;
}

/// A value that cannot be computed has no numbers. The panel Value says why.
std::vector<std::string> numbers_of(Values& values, NodeId id, const std::stop_token& stop) {
  try {
    return layout::number_lines(values.compute(ValueId{id}, stop));
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

EdgeValueSource::EdgeValueSource(Session& session, Camera& camera, layout::PerSide<GraphPane*> panes)
    : QObject(panes[layout::before]), session_(session), camera_(camera), panes_(panes) {
  connect(&camera, &Camera::changed, this, &EdgeValueSource::compute);
  connect(&session, &Session::step_changed, this, &EdgeValueSource::forget);
  // Queued, because the step does not count as drawn until its inspection is over.
  connect(&session, &Session::inspected, this, &EdgeValueSource::compute, Qt::QueuedConnection);
  connect(&session, &Session::opened, this, [this] {
    forget();
    values_ = std::make_shared<std::unique_ptr<Values>>();
  });
}

void EdgeValueSource::set_on(bool is_on) {
  forget();
  is_on_ = is_on;
  compute();
}

void EdgeValueSource::forget() {
  if (!is_on_) return;
  worker_.cancel();
  asked_ = {};
  for (GraphPane* pane : panes_) pane->show_values({});
}

void EdgeValueSource::compute() {
  if (!is_on_ || !session_.is_drawn() || camera_.scene() == nullptr || camera_.zoom() < smallest_zoom) return;
  layout::PerSide<std::set<NodeId>> wanted;
  layout::PerSide<EdgeValues> known;
  const QRectF near = at_least(camera_.in_view(), {4000, 6000});
  for (const layout::Side side : layout::sides) {
    known[side] = panes_[side]->overlay().values;
    for_each_node(*camera_.scene(), side, near, [&](const layout::Face& face, const QRectF& /*rect*/) {
      if (face.mark != layout::Mark::ghost && may_be_small(*face.node) && !known[side].contains(face.node->id))
        wanted[side].insert(face.node->id);
    });
  }
  const auto was_asked = [&](layout::Side side) { return std::ranges::includes(asked_[side], wanted[side]); };
  if (std::ranges::all_of(layout::sides, was_asked)) return;
  asked_ = wanted;

  const auto job = [this, wanted, known, values = values_, model = session_.debugger()->model(),
                    history = session_.debugger()->history(), range = session_.shown_range(),
                    iterations = session_.iterations(),
                    budget = session_.memory_budget() / 4](const Worker::Context& context) {
    if (!*values) *values = std::make_unique<Values>(model, history, budget);
    (*values)->choose_iterations(iterations);
    for (const layout::Side side : layout::sides) {
      (*values)->seek(side == layout::before ? range.before() : range.last);
      EdgeValues all = known[side];
      for (const NodeId id : wanted[side]) all[id] = numbers_of(**values, id, context.stop);
      context.report([this, side, all] { panes_[side]->show_values(all); });
    }
  };
  worker_.start(job, failure_to(session_));
}

}  // namespace passlens::views
