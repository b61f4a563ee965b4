#pragma once

#include <QLabel>
#include <QSlider>
#include <QToolBar>

#include "views/session.h"

namespace passlens::views {

/// The stepping buttons, the scrubber, and the current step spelled out.
class Timeline : public QWidget {
  Q_OBJECT

 public:
  Timeline(Session& session, const QList<QAction*>& buttons, QWidget* parent = nullptr);

 private:
  void show_position();
  void show_edit(const QString& edit);
  void show_rule();

  Session& session_;
  QSlider* scrubber_ = new QSlider(Qt::Horizontal);
  QLabel* position_ = new QLabel;
  QLabel* edit_ = new QLabel;
  QLabel* rule_ = new QLabel;
};

}  // namespace passlens::views
