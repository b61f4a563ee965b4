#pragma once

#include <QLabel>
#include <QToolBar>

#include "views/steps/scrubber.h"

namespace passlens::views {

/// The stepping buttons, the scrubber, and the current step spelled out.
class Timeline : public QWidget {
  Q_OBJECT

 public:
  Timeline(Session& session, const QList<QAction*>& buttons, QWidget* parent = nullptr);

  void add_button(QAction* action) { buttons_->addAction(action); }
  void mark_stops(std::vector<int> stops) { scrubber_->mark_stops(std::move(stops)); }

 private:
  void show_position();
  void show_edit(const QString& edit);
  void show_rule();

  Session& session_;
  QToolBar* buttons_ = new QToolBar;
  Scrubber* scrubber_ = new Scrubber(session_);
  QLabel* position_ = new QLabel;
  QLabel* edit_ = new QLabel;
  QLabel* rule_ = new QLabel;
};

}  // namespace passlens::views
