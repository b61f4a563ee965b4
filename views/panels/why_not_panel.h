#pragma once

#include <QTreeWidget>

#include "views/window/main_window.h"

namespace passlens::views {

/// What each rule that could apply to the selected node says about it. A click on a line shows that line, and one on
/// a node shows that node. A rule that would apply can be applied.
class WhyNotPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit WhyNotPanel(MainWindow& window);

 Q_SIGNALS:
  void line_chosen(const passlens::Source& source, const QString& remark);

 private:
  void show_answers(const std::vector<Answer>& answers);
  void follow(const QModelIndex& cell);
  void apply_current();

  MainWindow& window_;
  Session& session_;
  std::vector<Answer> answers_;
};

/// Goes to where a rule declined a node, and asks about that node.
void ask_why_not(MainWindow& window, Tally::Example example);

}  // namespace passlens::views
