#include "views/numbers_model.h"

#include <fmt/ranges.h>

#include <QGuiApplication>

#include "views/text.h"
#include "views/theme.h"

namespace passlens::views {
namespace {

constexpr int difference_column = 2;

}  // namespace

void NumbersModel::show(ValueReport report) {
  beginResetModel();
  report_ = std::move(report);
  first_ = 0;
  endResetModel();
}

void NumbersModel::turn_to(Int page) {
  beginResetModel();
  first_ = page * page_size;
  endResetModel();
}

int NumbersModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(std::clamp<Int>(size() - first_, 0, page_size));
}

int NumbersModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : 3; }

QVariant NumbersModel::data(const QModelIndex& index, int role) const {
  if (role == Qt::TextAlignmentRole) return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  const Int element = first_ + index.row();
  const bool is_difference = index.column() == difference_column;
  const Tensor& tensor = is_difference ? report_.difference : report_.sides.at(index.column()).tensor;
  if (element >= tensor.size()) return {};
  if (role == Qt::BackgroundRole && is_difference && tensor.at(element) != 0)
    return Theme(QGuiApplication::palette()).changed_background;
  if (role == Qt::ToolTipRole || (role == Qt::DisplayRole && !is_float(tensor.dtype())))
    return qt(element_text(tensor, element));
  return role == Qt::DisplayRole ? QString::number(tensor.at(element), 'g', is_difference ? 3 : 6) : QVariant();
}

QVariant NumbersModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role != Qt::DisplayRole) return {};
  if (orientation == Qt::Horizontal) return std::array{tr("Before"), tr("After"), tr("Change")}.at(section);
  const Tensor& longer = report_.sides[report_.sides[1].tensor.size() == size() ? 1 : 0].tensor;
  return first_ + section < size() ? qt(fmt::format("{}", fmt::join(unravel(first_ + section, longer.dims()), ",")))
                                   : QVariant();
}

}  // namespace passlens::views
