#pragma once

#include <QTreeWidget>

#include "views/session.h"

namespace passlens::views {

/// What each rule that could apply to the selected node says about it. A click on a line shows that line, and one on
/// a node shows that node.
class WhyNotPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit WhyNotPanel(Session& session, QWidget* parent = nullptr);

 Q_SIGNALS:
  void line_chosen(const passlens::Source& source, const QString& remark);

 private:
  void show_answers(const std::vector<Answer>& answers);
  void follow(const QModelIndex& cell);

  Session& session_;
  std::vector<Answer> answers_;
};

}  // namespace passlens::views
