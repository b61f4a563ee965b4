#pragma once

#include <QComboBox>
#include <QSortFilterProxyModel>
#include <QTextBrowser>
#include <QTreeView>

#include "views/compare/comparison_session.h"
#include "views/compare/pairs_model.h"
#include "views/values/tensor_viewer.h"

// The docks of the comparison window.
namespace passlens::views {

/// The error of every pair, to be sorted by any column.
class PairsTable : public QTreeView {
  Q_OBJECT

 public:
  explicit PairsTable(QWidget* parent = nullptr);

  void show_report(const pairing::Report* report);
  /// By its number in the report. Negative for none.
  void mark(int pair);

 Q_SIGNALS:
  void chosen(int pair);

 private:
  PairsModel pairs_;
  QSortFilterProxyModel sorted_;
  bool is_marking_ = false;
};

/// A pair's two regions side by side, with what differs marked.
class RegionsPanel : public QTextBrowser {
 public:
  explicit RegionsPanel(QWidget* parent = nullptr);

  void show_pair(const pairing::Pair& pair);
  QSize sizeHint() const override { return {400, 240}; }
};

/// A pair's two tensors, and their difference.
class PairValues : public TensorViewer {
 public:
  explicit PairValues(ComparisonSession& session, QWidget* parent = nullptr);

  /// Null for none.
  void show_pair(const pairing::Pair* pair);

 private:
  ComparisonSession& session_;
  const pairing::Pair* pair_ = nullptr;
  QComboBox* feeding_ = new QComboBox;
};

}  // namespace passlens::views
