#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

#include "core/debugger/values.h"
#include "views/canvas/graph_pane.h"
#include "views/window/menus.h"

namespace passlens::views {

/// Breadcrumbs from the model down to the region that is drawn. It tells which regions ran, picks the iteration of each
/// loop on the way, and leads into the regions of the selected node. It shows only for a model with control flow.
class RegionBar : public QWidget {
  Q_OBJECT

 public:
  RegionBar(Session& session, Camera& camera, Menus& menus, QWidget* parent = nullptr);

  /// From then on, a double-click or Enter there leads into a node.
  void watch(GraphPane& pane, layout::Side side);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  /// A region that is on the way, or that can be entered.
  struct Place {
    RegionId region;
    NodeVersion owner;
    bool is_on_the_way = false;
    QToolButton* button = nullptr;
    QSpinBox* iteration = nullptr;  ///< For a loop on the way.
    QLabel* runs = nullptr;
    std::optional<Int> count = {};
  };

  /// The graph after the steps that are shown, or before them if the node dies there. Nothing if neither has it.
  std::optional<Moment> moment_with(NodeId id) const;
  /// Null if there is no such moment.
  NodeVersion node_shown(NodeId id) const;
  std::vector<Place> find_places() const;
  void refresh();
  void build();
  void add_widgets(Place& place, std::size_t loop_depth);
  void count_runs();
  void show_count(std::size_t index, std::optional<Int> count, const QString& error);
  void choose_iteration(std::size_t loop_depth, Int iteration);

  void enter(RegionId region);
  /// The body of a loop, or the branch that ran.
  void enter_node(NodeId id);
  void enter_at(const GraphPane& pane, QPointF position);
  void enter_selection();
  void leave();

  Session& session_;
  Camera& camera_;
  Worker& counter_;
  std::shared_ptr<Values> values_;  ///< Used only by `counter_`.
  QHBoxLayout* row_ = new QHBoxLayout(this);
  RegionId shown_;
  std::vector<Place> places_;
  std::map<const QObject*, layout::Side> panes_;
  bool is_double_click_ = false;
};

}  // namespace passlens::views
