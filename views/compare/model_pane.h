#pragma once

#include <QLabel>

#include "views/canvas/graph_pane.h"
#include "views/panels/search_panel.h"

namespace passlens::views {

/// One file of a comparison, drawn as it is.
class ModelPane : public QWidget {
  Q_OBJECT

 public:
  explicit ModelPane(const QString& letter, QWidget* parent = nullptr);
  ModelPane(const ModelPane&) = delete;
  ModelPane& operator=(const ModelPane&) = delete;
  ~ModelPane() override;

  /// Without a model, the pane hides.
  void open(std::shared_ptr<const Model> model);
  /// Selects a value, brings it into view and outlines its region, now or as soon as the graph is there.
  void show_value(ValueId value, std::vector<NodeId> region, bool moves_view);

  void begin_search();

  Session& session() { return session_; }
  Camera& camera() { return camera_; }
  GraphPane& graph() { return *graph_; }

 Q_SIGNALS:
  /// By the user.
  void chosen(passlens::ValueId value);

 private:
  void take_selection();

  QString letter_;
  Session session_{0};
  Camera camera_;
  QLabel* title_ = new QLabel;
  GraphPane* graph_ = new GraphPane(layout::after, camera_, session_);
  SearchPanel* search_ = new SearchPanel(session_);
  ValueId shown_;
  std::vector<NodeId> region_;
};

}  // namespace passlens::views
