#pragma once

#include <QBoxLayout>
#include <QScrollArea>

#include "core/formats/files.h"

namespace passlens::views {

/// What the window shows while no model is open. It scrolls, so that it never sets the least size of the graphs.
class StartPage : public QScrollArea {
  Q_OBJECT

 public:
  StartPage(const Path& examples_folder, QWidget* parent = nullptr);

  void offer_lessons(const QList<QAction*>& lessons);

 Q_SIGNALS:
  void open_requested();
  void comparison_requested();
  /// `rules` is empty for an example that has none of its own.
  void example_chosen(const passlens::Path& model, const passlens::Path& rules);

 private:
  QVBoxLayout* lessons_ = new QVBoxLayout;
};

}  // namespace passlens::views
