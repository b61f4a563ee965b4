#pragma once

#include <QLabel>
#include <QPlainTextEdit>

#include "views/session/session.h"

namespace passlens::views {

/// The text of a rule, with one line marked: that of the current step's `replace`, unless another is asked for.
class SourceView : public QWidget {
  Q_OBJECT

 public:
  explicit SourceView(Session& session, QWidget* parent = nullptr);

  void show_line(const Source& source, const QString& remark);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void follow_session();

  Session& session_;
  std::string_view shown_file_;
  QLabel* heading_ = new QLabel;
  QPlainTextEdit* text_ = new QPlainTextEdit;
};

}  // namespace passlens::views
