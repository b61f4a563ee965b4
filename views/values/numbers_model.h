#pragma once

#include <QAbstractTableModel>

#include "core/eval/plane.h"
#include "views/values/value_report.h"

namespace passlens::views {

/// Elements of a value, read only when a view asks for them. It shows one page from the plane's origin on, since a
/// view cannot scroll through millions.
class NumbersModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  static constexpr Int page_size = 10000;

  /// A row for each element and a column for each layer. `plane` runs along the flattened tensor.
  void show_list(std::vector<ValueReport::Layer> layers, Plane plane);
  /// One layer, with the cells marked in which `change` is not 0.
  void show_plane(ValueReport::Layer layer, Numbers change, Plane plane);

  Int element_at(const QModelIndex& index) const;
  QModelIndex index_of(Int element) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

 private:
  std::vector<ValueReport::Layer> layers_;
  Numbers change_;
  Plane plane_;
  bool is_list_ = true;
};

/// The real value, and after it the stored one if that is quantised. Without `digits`, it has them all.
QString cell_text(const ValueReport::Layer& layer, Int element, std::optional<int> digits = {});

}  // namespace passlens::views
