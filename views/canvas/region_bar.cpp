#include "views/canvas/region_bar.h"

#include <QMouseEvent>

#include "core/eval/control_flow.h"
#include "core/ir/text.h"
#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

bool is_loop(const NodeData& owner) { return owner.op->flow == Flow::loop; }

QString runs_text(const NodeData& owner, Int count) {
  if (count == 0) return RegionBar::tr("did not run");
  return !is_loop(owner) ? RegionBar::tr("ran")
         : count == 1    ? RegionBar::tr("ran once")
                         : RegionBar::tr("ran %L1 times").arg(count);
}

/// That is where a region does its work. Its first argument is often a mere counter.
NodeId start_of_longest_path(const Snapshot& graph, RegionId region) {
  std::map<NodeId, int> length;
  NodeId start = no_node;
  const std::vector<NodeId> nodes = graph.in_order(region);
  for (const NodeId id : std::views::reverse(nodes)) {
    for (const Use use : graph.uses(id)) length[id] = std::max(length[id], length[use.user] + 1);
    if (!graph[id].is(Category::constant) && length[id] >= length[start]) start = id;
  }
  return start;
}

QToolButton* flat_button(const QString& text) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

}  // namespace

RegionBar::RegionBar(Session& session, Camera& camera, Menus& menus, QWidget* parent)
    : QWidget(parent), session_(session), camera_(camera), counter_(session.add_worker()) {
  setObjectName("regions");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  // The panes must not move between the two clicks of a double-click.
  setFixedHeight(QSpinBox().sizeHint().height() + 4);
  row_->setContentsMargins(2, 2, 6, 0);
  row_->setSpacing(3);
  hide();
  menus.add(menus.menu(tr("&View")), tr("&Enter the Region"), {tr("Alt+Down")}, [this] { enter_selection(); });
  menus.add(menus.menu(tr("&View")), tr("&Leave the Region"), {tr("Backspace"), tr("Alt+Up")}, [this] { leave(); });

  connect(&session, &Session::stopped, this, [this] { counter_.cancel(); });
  connect(&session, &Session::opened, this, [this](bool is_same_model) {
    if (!is_same_model) session_.choose_iterations({});
    values_.reset();
    places_.clear();
    shown_ = {};
    const Snapshot& graph = session_.debugger()->history()->initial();
    setVisible(graph.members({}).size() < graph.ids().size());
    build();
  });
  connect(&session, &Session::inspected, this, &RegionBar::refresh);
  connect(&session, &Session::scene_changed, this, [this](const auto& scene, bool is_refinement) {
    shown_ = scene->region;
    if (!is_refinement) refresh();
  });
}

std::optional<Moment> RegionBar::moment_with(NodeId id) const {
  if (isHidden() || id == no_node) return std::nullopt;
  for (const int step : {session_.shown_range().last, session_.shown_range().before()}) {
    if (Moment moment(*session_.debugger()->history(), step); moment.version(id)) return moment;
  }
  return std::nullopt;
}

NodeVersion RegionBar::node_shown(NodeId id) const {
  const std::optional<Moment> moment = moment_with(id);
  return moment ? moment->version(id) : nullptr;
}

std::vector<RegionBar::Place> RegionBar::find_places() const {
  std::vector<Place> places;
  if (const std::optional<Moment> moment = moment_with(shown_.owner)) {
    for (RegionId region = shown_; region != RegionId(); region = places.front().owner->region)
      places.insert(places.begin(), {region, moment->version(region.owner), true});
  }
  const NodeVersion selected = node_shown(session_.selection().either().node);
  if (selected && selected->op->region_count > 0 && selected->region == shown_) {
    for (const RegionId region : regions_of(*selected)) places.push_back({region, selected});
  } else if (!places.empty()) {
    places.push_back({{shown_.owner, 1 - shown_.index}, places.back().owner});
  }
  return places;
}

void RegionBar::refresh() {
  if (isHidden()) return;
  std::vector<Place> places = find_places();
  const auto is_same = [](const Place& a, const Place& b) {
    return a.region == b.region && a.is_on_the_way == b.is_on_the_way;
  };
  if (!std::ranges::equal(places, places_, is_same)) {
    places_ = std::move(places);
    build();
  }
  count_runs();
}

void RegionBar::build() {
  // One of them may be the button whose click has led here.
  while (const std::unique_ptr<QLayoutItem> item{row_->takeAt(0)}) {
    if (item->widget() == nullptr) continue;
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  QToolButton* model = flat_button(tr("Model"));
  row_->addWidget(model);
  connect(model, &QToolButton::clicked, this, [this] {
    if (!places_.empty()) session_.reveal(places_.front().region.owner);
  });
  std::size_t loops = 0;
  bool has_gap = false;
  for (Place& place : places_) {
    if (place.is_on_the_way) row_->addWidget(new QLabel("›"));
    if (!place.is_on_the_way && !std::exchange(has_gap, true)) {
      row_->addStretch();
      row_->addWidget(new QLabel(tr("Enter:")));
    }
    add_widgets(place, loops);
    if (place.iteration != nullptr) ++loops;
  }
  if (!has_gap) row_->addStretch();
}

void RegionBar::add_widgets(Place& place, std::size_t loop_depth) {
  const QString role = qt(region_name(*place.owner->op, place.region.index));
  place.button = flat_button(place.is_on_the_way ? QString("%1: %2").arg(qt(label(*place.owner)), role) : role);
  place.button->setAutoRaise(place.is_on_the_way);
  place.button->setToolTip(tooltip(tr("The %1 of %2").arg(role, qt(describe(*place.owner)))));
  row_->addWidget(place.button);
  const auto next = static_cast<std::size_t>(&place - places_.data()) + 1;
  const NodeId came_from = next < places_.size() && places_[next].is_on_the_way ? places_[next].region.owner : no_node;
  connect(place.button, &QToolButton::clicked, this, [this, region = place.region, came_from] {
    came_from != no_node ? session_.reveal(came_from) : enter(region);
  });
  if (place.is_on_the_way && is_loop(*place.owner)) {
    place.iteration = new QSpinBox;
    place.iteration->setAccessibleName(tr("Iteration"));
    place.iteration->setPrefix(tr("iteration "));
    place.iteration->setKeyboardTracking(false);
    place.iteration->setEnabled(false);
    row_->addWidget(place.iteration);
    connect(place.iteration, &QSpinBox::valueChanged, this,
            [this, loop_depth](int value) { choose_iteration(loop_depth, value); });
  }
  place.runs = new QLabel;
  place.runs->setForegroundRole(QPalette::PlaceholderText);
  row_->addWidget(place.runs);
}

void RegionBar::count_runs() {
  constexpr std::size_t memory_budget = std::size_t{128} << 20U;
  std::vector<std::pair<RegionId, int>> wanted;
  for (const Place& place : places_) {
    if (const std::optional<Moment> moment = moment_with(place.region.owner))
      wanted.emplace_back(place.region, moment->position());
  }
  if (wanted.empty() || wanted.size() != places_.size()) {
    counter_.cancel();
    return;
  }
  if (!values_)
    values_ = std::make_shared<Values>(session_.debugger()->model(), session_.debugger()->history(), memory_budget);
  const auto job = [this, values = values_, wanted,
                    iterations = session_.iterations()](const Worker::Context& context) {
    values->choose_iterations(iterations);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      values->seek(wanted[i].second);
      try {
        context.report(
            [this, i, count = values->run_count(wanted[i].first, context.stop)] { show_count(i, count, {}); });
      } catch (const Error& error) {
        context.report([this, i, why = qt(error.what())] { show_count(i, std::nullopt, why); });
      }
    }
  };
  counter_.start(job, failure_to(session_));
}

void RegionBar::show_count(std::size_t index, std::optional<Int> count, const QString& error) {
  Place& place = places_.at(index);
  place.count = count;
  place.runs->setText(count ? runs_text(*place.owner, *count) : tr("not evaluated"));
  place.runs->setToolTip(count ? QString() : tooltip(error));
  if (place.iteration == nullptr) return;
  const auto depth = static_cast<std::size_t>(
      std::count_if(&places_.front(), &place, [](const Place& outer) { return outer.iteration != nullptr; }));
  const Ints& iterations = session_.iterations();
  const Int chosen = depth < iterations.size() ? iterations[depth] : last_iteration;
  // A loop that does not end has no last iteration, but its first ones can be read.
  const Int limit = count.value_or(session_.debugger()->model()->options.iteration_cap);
  const Int last = std::clamp<Int>(limit - 1, 0, std::numeric_limits<int>::max());
  const Int shown = chosen != last_iteration ? std::min(chosen, last) : count ? last : 0;
  const QSignalBlocker blocker(place.iteration);
  place.iteration->setEnabled(limit > 0);
  place.iteration->setMaximum(static_cast<int>(last));
  place.iteration->setValue(static_cast<int>(shown));
  if (shown != chosen && (chosen != last_iteration || !count)) choose_iteration(depth, shown);
}

void RegionBar::choose_iteration(std::size_t loop_depth, Int iteration) {
  Ints iterations = session_.iterations();
  iterations.resize(std::max(iterations.size(), loop_depth + 1), last_iteration);
  iterations[loop_depth] = iteration;
  session_.choose_iterations(std::move(iterations));
}

void RegionBar::enter(RegionId region) {
  const std::optional<Moment> moment = moment_with(region.owner);
  if (!moment) return;
  const NodeId start = start_of_longest_path(moment->excerpt(moment->members(region)), region);
  if (start != no_node) session_.reveal(start);
}

void RegionBar::enter_node(NodeId id) {
  const NodeVersion node = node_shown(id);
  if (!node || node->op->region_count == 0) return;
  const auto ran = [&](const Place& place) { return place.region == RegionId{id, else_region} && place.count == 1; };
  enter({id, is_loop(*node) ? body_region : std::ranges::any_of(places_, ran) ? else_region : then_region});
}

void RegionBar::enter_at(const GraphPane& pane, QPointF position) {
  const layout::Side side = panes_.at(&pane);
  const QPointF point = (position - pane.to_pane({})) / camera_.zoom();
  const layout::Box* box = camera_.scene() != nullptr ? camera_.scene()->box_at({point.x(), point.y()}, side) : nullptr;
  if (box == nullptr || box->is_stub) return;
  // A node that has handed its regions on is entered through its heir.
  const NodeVersion& heir = box->faces[layout::after].node;
  const NodeData& node = *(heir && heir->op->region_count > 0 ? heir : box->faces[side].node);
  // Under its header and its name, a node has a row for each region.
  const double top = camera_.scene()->strips[camera_.scene()->strip_at(point.y())].rect.y + box->rect.y;
  const double row = ((point.y() - top - layout::metrics::header_height) / layout::metrics::line_height) - 1;
  if (row >= 0 && row < static_cast<double>(node.op->region_count)) {
    enter({node.id, static_cast<std::uint32_t>(row)});
  } else {
    enter_node(node.id);
  }
}

void RegionBar::enter_selection() { enter_node(session_.selection().either().node); }

void RegionBar::leave() {
  if (shown_ != RegionId()) session_.reveal(shown_.owner);
}

void RegionBar::watch(GraphPane& pane, layout::Side side) {
  panes_[&pane] = side;
  pane.installEventFilter(this);
}

bool RegionBar::eventFilter(QObject* watched, QEvent* event) {
  if (isHidden()) return false;
  if (const auto* key = dynamic_cast<QKeyEvent*>(event);
      key != nullptr && event->type() == QEvent::KeyPress &&
      (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)) {
    enter_selection();
    return true;
  }
  if (event->type() == QEvent::MouseButtonDblClick) is_double_click_ = true;
  // The pane would take this release for another click, on a picture that is about to go.
  if (event->type() != QEvent::MouseButtonRelease || !std::exchange(is_double_click_, false)) return false;
  enter_at(dynamic_cast<GraphPane&>(*watched), dynamic_cast<QMouseEvent&>(*event).position());
  return true;
}

}  // namespace passlens::views
