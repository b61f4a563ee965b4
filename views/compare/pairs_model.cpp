#include "views/compare/pairs_model.h"

#include <QFont>

#include "views/style/text.h"

namespace passlens::views {
namespace {

using pairing::Pair;
using pairing::Status;

std::optional<pairing::Deviation> deviation_of(const Pair& pair, bool is_made_here) {
  if (!is_made_here) return pair.total;
  return pair.local.status == Status::unchecked ? std::nullopt : std::optional(pair.local.deviation);
}

QString text_of(const Pair& pair, int column) {
  switch (column) {
    case PairsModel::verdict: return status_text(pair.local.status);
    case PairsModel::made_here: return error_text(pair, true);
    case PairsModel::in_all: return error_text(pair, false);
    case PairsModel::name_in_a: return qt(pair.name(0));
    case PairsModel::name_in_b: return qt(pair.name(1));
    case PairsModel::evidence: return qt(pair.grounds());
    default: break;
  }
  if (pair.role == Pair::Role::input) return PairsModel::tr("input");
  const std::size_t side = pair.regions[1].nodes.empty() ? 0 : 1;
  const QString op = qt(pair.subjects[side]->graph()[pair.values[side].node].op->short_name());
  return pair.role == Pair::Role::output ? PairsModel::tr("%1, output").arg(op) : op;
}

}  // namespace

QString status_text(Status status) {
  constexpr std::array glyphs{"=", "✓", "✗", "?"};
  return QString("%1 %2").arg(glyphs.at(static_cast<std::size_t>(status)), qt(to_string(status)));
}

double error_of(const Pair& pair, bool is_made_here) {
  const std::optional<pairing::Deviation> deviation = deviation_of(pair, is_made_here);
  return deviation ? deviation->worst / (pair.local.step > 0 ? pair.local.step : 1) : -1;
}

QString error_text(const Pair& pair, bool is_made_here) {
  const std::optional<pairing::Deviation> deviation = deviation_of(pair, is_made_here);
  return deviation ? qt(pair.amount(deviation->worst)) : "?";
}

void PairsModel::show(const pairing::Report* report) {
  beginResetModel();
  report_ = report;
  endResetModel();
}

int PairsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || report_ == nullptr ? 0 : static_cast<int>(report_->pairs.size());
}

int PairsModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : column_count; }

QVariant PairsModel::data(const QModelIndex& index, int role) const {
  const Pair& pair = report_->pairs.at(index.row());
  const int column = index.column();
  const bool is_error = column == made_here || column == in_all;
  if (role == sort_role && is_error) return error_of(pair, column == made_here);
  if (role == sort_role || role == Qt::DisplayRole)
    return column == order ? QVariant(index.row() + 1) : text_of(pair, column);
  if (role == Qt::ToolTipRole && column != order)
    return tooltip(column == verdict && !pair.local.why.empty() ? qt(pair.local.why) : text_of(pair, column));
  if (role == Qt::TextAlignmentRole && (is_error || column == order))
    return QVariant(Qt::AlignRight | Qt::AlignVCenter);
  if (role != Qt::FontRole || pair.local.status != Status::differs) return {};
  QFont bold;
  bold.setBold(true);
  return bold;
}

QVariant PairsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::ToolTipRole && section == made_here)
    return tr("The worst element, when both regions are fed the same values");
  if (role == Qt::ToolTipRole && section == in_all) return tr("The worst element, when each model runs on its own");
  const QStringList titles{"#", tr("Verdict"), tr("Made here"), tr("With inherited"), tr("Op"),
                           "A", "B",           tr("Evidence")};
  return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

}  // namespace passlens::views
