#pragma once

#include <QAbstractTableModel>

#include "core/triage/compare/report.h"

namespace passlens::views {

/// A row for each pair of tensors: its verdict, its errors, and why it is a pair.
class PairsModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column : std::uint8_t { order, verdict, made_here, in_all, op, name_in_a, name_in_b, evidence, column_count };
  /// Errors sort by their size, in steps where there are steps.
  static constexpr int sort_role = Qt::UserRole;

  /// Null for none. The report must last until the next call.
  void show(const pairing::Report* report);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  const pairing::Report* report_ = nullptr;
};

/// A glyph and a word, so that nothing depends on colour alone.
QString status_text(pairing::Status status);
/// The worst element's error in steps, or in real units if there are none. Negative if it is not known.
double error_of(const pairing::Pair& pair, bool is_made_here);
QString error_text(const pairing::Pair& pair, bool is_made_here);

}  // namespace passlens::views
