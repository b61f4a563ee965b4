#include "views/values/numbers_model.h"

#include <QGuiApplication>
#include <cmath>

#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {

QString cell_text(const ValueReport::Layer& layer, Int element, std::optional<int> digits) {
  const double number = layer.numbers.at(element);
  if (layer.is_quantized)
    return QString("%1 (%2)").arg(number_text(number, digits ? *digits - 2 : 9),
                                  qt(element_text(layer.stored, element)));
  if (layer.is_difference()) return number_text(number, digits ? *digits / 2 : 9);
  const bool is_rounded = digits && is_float(layer.stored.dtype());
  return is_rounded || !std::isfinite(number) ? number_text(number, digits.value_or(0))
                                              : qt(element_text(layer.stored, element));
}

void NumbersModel::show_list(std::vector<ValueReport::Layer> layers, Plane plane) {
  beginResetModel();
  layers_ = std::move(layers);
  change_ = {};
  plane_ = std::move(plane);
  is_list_ = true;
  endResetModel();
}

void NumbersModel::show_plane(ValueReport::Layer layer, Numbers change, Plane plane) {
  beginResetModel();
  layers_ = {std::move(layer)};
  change_ = std::move(change);
  plane_ = std::move(plane);
  is_list_ = false;
  endResetModel();
}

Int NumbersModel::element_at(const QModelIndex& index) const { return plane_.element(index.row(), index.column()); }

QModelIndex NumbersModel::index_of(Int element) const {
  const auto [row, column] = plane_.place_of(element);
  return index(static_cast<int>(row), static_cast<int>(column));
}

int NumbersModel::rowCount(const QModelIndex& parent) const {
  if (parent.isValid() || layers_.empty() || element_count(plane_.dims) == 0) return 0;
  return static_cast<int>(std::min(plane_.rows(), page_size));
}

int NumbersModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0
                          : static_cast<int>(is_list_ ? std::ssize(layers_) : std::min(plane_.columns(), page_size));
}

QVariant NumbersModel::data(const QModelIndex& index, int role) const {
  const ValueReport::Layer& layer = layers_.at(is_list_ ? index.column() : 0);
  const Int element = element_at(index);
  if (element >= layer.numbers.size()) return {};
  const bool is_finite = std::isfinite(layer.numbers.at(element));
  const Numbers& change = layer.is_difference() ? layer.numbers : change_;
  // Rounding leaves a float a hair away from the grid, and the narrow column has no room for an exponent.
  const bool is_steps = is_list_ && index.column() == 3;
  if (const double size = std::abs(layer.numbers.at(element));
      role == Qt::DisplayRole && is_steps && size > 0 && size < 0.01)
    return "≈0";
  switch (role) {
    case Qt::DisplayRole: return (is_finite ? "" : "⚠ ") + cell_text(layer, element, 6);
    case Qt::EditRole: return cell_text(layer, element);
    case Qt::ToolTipRole: return position_text(element, layer.numbers.dims()) + " = " + cell_text(layer, element);
    case Qt::TextAlignmentRole: return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ForegroundRole: return is_finite ? QVariant() : QColor(Qt::white);
    case Qt::BackgroundRole:
      if (!is_finite) return Theme::problem;
      return change && change.at(element) != 0 ? Theme(QGuiApplication::palette()).changed_background : QVariant();
    default: return {};
  }
}

QVariant NumbersModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const bool is_across = orientation == Qt::Horizontal;
  if (role != Qt::DisplayRole || section < 0 || section >= (is_across ? columnCount() : rowCount())) return {};
  if (!is_list_) {
    const Int axis = is_across ? plane_.column_axis : plane_.row_axis;
    return axis == Plane::no_axis ? QString() : QString::number(plane_.origin[axis] + section);
  }
  if (is_across) return layers_[section].title;
  const auto longest = std::ranges::max_element(layers_, {}, [](const auto& layer) { return layer.numbers.size(); });
  return position_text(plane_.element(section, 0), longest->numbers.dims()).remove(' ').mid(1).chopped(1);
}

}  // namespace passlens::views
