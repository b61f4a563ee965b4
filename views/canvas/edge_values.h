#pragma once

#include "core/debugger/values.h"
#include "views/canvas/graph_pane.h"

namespace passlens::views {

/// While it is on, computes the small values that are in view, and hands them to the panes.
class EdgeValueSource : public QObject {
  Q_OBJECT

 public:
  EdgeValueSource(Session& session, Camera& camera, layout::PerSide<GraphPane*> panes);

  void set_on(bool is_on);

 private:
  void forget();
  void compute();

  Session& session_;
  Camera& camera_;
  layout::PerSide<GraphPane*> panes_;
  bool is_on_ = false;
  layout::PerSide<std::set<NodeId>> asked_;
  std::shared_ptr<std::unique_ptr<Values>> values_ = std::make_shared<std::unique_ptr<Values>>();
  Worker& worker_ = session_.add_worker();
};

}  // namespace passlens::views
