#pragma once

#include "views/session/session.h"
#include "views/values/tensor_viewer.h"

namespace passlens::views {

/// The selected node's result, or one of its operands, on both sides of the step.
class ValuePanel : public TensorViewer {
  Q_OBJECT

 public:
  explicit ValuePanel(Session& session, QWidget* parent = nullptr);

 private:
  void offer(const Inspection& inspection);
  void request(int choice);

  Session& session_;
  std::vector<Inspection::Choice> choices_;
  std::optional<triage::Finding> finding_;  ///< Offered before the choices.
  QComboBox* chooser_ = new QComboBox;
};

}  // namespace passlens::views
