#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>

#include "views/numbers_model.h"

namespace passlens::views {

/// The statistics and the numbers of the selected node's result, or of one of its operands.
class ValuePanel : public QWidget {
  Q_OBJECT

 public:
  explicit ValuePanel(Session& session, QWidget* parent = nullptr);

 private:
  void offer(const Inspection& inspection);
  void request(int choice);
  void show_report(const ValueReport& report);
  void show_element(Int element);

  Session& session_;
  std::vector<Inspection::Choice> choices_;
  std::optional<triage::Finding> finding_;  ///< Offered before the choices.
  NumbersModel numbers_;
  Int worst_element_ = 0;
  QComboBox* chooser_ = new QComboBox;
  QLabel* summary_ = new QLabel;
  QTableView* table_ = new QTableView;
  QSpinBox* page_ = new QSpinBox;
  QPushButton* to_worst_ = new QPushButton(tr("Worst element"));
};

}  // namespace passlens::views
