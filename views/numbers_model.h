#pragma once

#include <QAbstractTableModel>

#include "views/session.h"

namespace passlens::views {

/// The elements of a value, before beside after. It shows one page, since a view cannot scroll through millions.
class NumbersModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  static constexpr Int page_size = 10000;

  void show(ValueReport report);
  void turn_to(Int page);
  Int page_count() const { return (size() + page_size - 1) / page_size; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

 private:
  Int size() const { return std::max(report_.sides[0].tensor.size(), report_.sides[1].tensor.size()); }

  ValueReport report_;
  Int first_ = 0;
};

}  // namespace passlens::views
