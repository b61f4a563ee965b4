#pragma once

#include <QTextBrowser>

#include "views/session/session.h"

namespace passlens::views {

/// The selected node on both sides of the step: its op, operands, attributes and types.
class Inspector : public QTextBrowser {
  Q_OBJECT

 public:
  explicit Inspector(Session& session, QWidget* parent = nullptr);

  QSize sizeHint() const override { return {400, 380}; }

 private:
  void show_inspection(const Inspection& inspection);

  const Session& session_;
};

}  // namespace passlens::views
