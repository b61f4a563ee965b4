#include <QDeadlineTimer>

#include "views/session/session_run.h"

namespace passlens::views {

using namespace std::chrono_literals;

void Session::look_at(std::size_t first, std::size_t last) {
  in_view_ = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last)};
}

void Session::show(NodeId anchor) {
  const auto job = [this, run = run_, shown = shown_, anchor, detail = detail_,
                    is_excerpt = is_only_neighbourhood_](const Worker::Context& context) {
    layout::Layouter& layouter = run->layouter.of(*shown);
    const int position = shown->position();
    const int step = shown->range().last;
    layouter.set_detail(detail);
    publish(context, is_excerpt ? layouter.show_around(position, {anchor}) : layouter.show(position, anchor), step,
            false);
    if (!is_excerpt) complete_scene(context, layouter, step);
  };
  look_at(1, 0);  // Nothing, until the panes have the new scene.
  layout_.start(job, report_failure());
}

void Session::publish(const Worker::Context& context, layout::Scene scene, int step, bool is_refinement) {
  scene.step = step;
  // After a jump, the last to hold a scene frees the boxes of a whole graph. That must not be the interface's thread.
  const auto let_go = [](const layout::Scene* old) { retire(std::shared_ptr<const layout::Scene>(old)); };
  const std::shared_ptr<const layout::Scene> shared(new layout::Scene(std::move(scene)), let_go);
  context.report([this, shared, is_refinement] {
    drawn_step_ = shared->step;
    Q_EMIT scene_changed(shared, is_refinement);
  });
}

/// Whatever is in view comes at once. The rest waits to see whether the user stays at this step.
void Session::complete_scene(const Worker::Context& context, layout::Layouter& layouter, int step) {
  const QDeadlineTimer pause(pause_between_keys);
  QDeadlineTimer news_due(QDeadlineTimer::Forever);
  const auto publish_within = [&](std::chrono::milliseconds delay) {
    news_due = std::min(news_due, QDeadlineTimer(delay));
  };
  while (!layouter.is_complete()) {
    stop_if_requested(context.stop);
    if (const Strips strips = in_view_; layouter.extend_within(strips.first, strips.last)) {
      publish_within(16ms);
    } else if (pause.hasExpired()) {
      layouter.extend(1);
      publish_within(200ms);
    } else {
      hold_back(context, 4ms);
    }
    if (!news_due.hasExpired() && !layouter.is_complete()) continue;
    publish(context, layouter.scene(), step, true);
    news_due = QDeadlineTimer::Forever;
  }
  while (layouter.read_ahead()) stop_if_requested(context.stop);
}

}  // namespace passlens::views
