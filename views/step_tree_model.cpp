#include "views/step_tree_model.h"

#include <QLocale>

#include "core/ir/text.h"
#include "views/text.h"
#include "views/theme.h"

namespace passlens::views {

StepTreeModel::StepTreeModel(const Session& session, QObject* parent)
    : QAbstractItemModel(parent), session_(session), groups_(1) {
  connect(&session, &Session::opened, this, &StepTreeModel::reset);
  connect(&session, &Session::steps_arrived, this, &StepTreeModel::take_new_steps);
}

void StepTreeModel::reset() {
  beginResetModel();
  groups_.assign(1, {});
  endResetModel();
}

std::size_t StepTreeModel::last_child_named(std::size_t parent, std::string_view name, int step) {
  const auto rows = static_cast<int>(groups_[parent].children.size());
  if (rows == 0 || groups_[groups_[parent].children.back()].name != name) {
    beginInsertRows(index_of_group(parent), rows, rows);
    groups_[parent].children.push_back(groups_.size());
    groups_.push_back({.name = name, .steps = {step, step - 1}, .parent = parent, .row = rows});
    endInsertRows();
  }
  return groups_[parent].children.back();
}

void StepTreeModel::take_new_steps() {
  while (groups_[0].steps.last < session_.step_count()) {
    const int first = groups_[0].steps.last + 1;
    const Step& step = session_.step(first);
    int last = first;
    while (last < session_.step_count() && session_.step(last + 1).pass == step.pass &&
           session_.step(last + 1).phase == step.phase)
      ++last;
    const std::size_t phase = last_child_named(0, step.phase, first);
    const std::size_t pass = last_child_named(phase, step.pass, first);
    const int offset = groups_[pass].steps.first;
    beginInsertRows(index_of_group(pass), first - offset, last - offset);
    for (const std::size_t group : {std::size_t{0}, phase, pass}) groups_[group].steps.last = last;
    endInsertRows();
    for (const std::size_t group : {phase, pass})
      Q_EMIT dataChanged(index_of_group(group, 1), index_of_group(group, 1));
  }
}

std::size_t StepTreeModel::pass_holding(int step) const {
  std::size_t group = 0;
  while (!is_pass(group)) {
    group = *std::ranges::lower_bound(groups_[group].children, step, {},
                                      [&](std::size_t child) { return groups_[child].steps.last; });
  }
  return group;
}

const StepTreeModel::Group* StepTreeModel::group_at(const QModelIndex& index) const {
  if (!index.isValid()) return groups_.data();
  return is_pass(index.internalId()) ? nullptr : &groups_[groups_[index.internalId()].children[index.row()]];
}

QModelIndex StepTreeModel::index_of_group(std::size_t group, int column) const {
  return group == 0 ? QModelIndex() : createIndex(groups_[group].row, column, groups_[group].parent);
}

StepTreeModel::Range StepTreeModel::range_of(const QModelIndex& index) const {
  if (const Group* group = group_at(index)) return group->steps;
  const int number = groups_[index.internalId()].steps.first + index.row();
  return {number, number};
}

StepTreeModel::Range StepTreeModel::pass_around(int step) const { return groups_[pass_holding(step)].steps; }

QModelIndex StepTreeModel::index_of(int step) const {
  if (step < 1 || step > groups_[0].steps.last) return {};
  const std::size_t pass = pass_holding(step);
  return createIndex(step - groups_[pass].steps.first, 0, pass);
}

QModelIndex StepTreeModel::index(int row, int column, const QModelIndex& parent) const {
  return hasIndex(row, column, parent)
             ? createIndex(row, column, static_cast<quintptr>(group_at(parent) - groups_.data()))
             : QModelIndex();
}

QModelIndex StepTreeModel::parent(const QModelIndex& child) const {
  return child.isValid() ? index_of_group(child.internalId()) : QModelIndex();
}

int StepTreeModel::rowCount(const QModelIndex& parent) const {
  const Group* group = parent.column() > 0 ? nullptr : group_at(parent);
  if (group == nullptr) return 0;
  return is_pass(group - groups_.data()) ? group->steps.last - group->steps.first + 1
                                         : static_cast<int>(group->children.size());
}

int StepTreeModel::columnCount(const QModelIndex& /*parent*/) const { return 2; }

QVariant StepTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::TextAlignmentRole && index.column() == 1) return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  const Range range = range_of(index);
  const Group* group = group_at(index);
  if (index.column() == 1) return verdict_data(range, group != nullptr, role);
  if (group == nullptr) return step_data(range.first, role);
  if (role == Qt::ToolTipRole)
    return tooltip(tr("%1: steps %2 to %3").arg(qt(group->name)).arg(range.first).arg(range.last));
  return role == Qt::DisplayRole ? qt(group->name) : QVariant();
}

QVariant StepTreeModel::verdict_data(Range range, bool is_group, int role) const {
  using triage::Verdict;
  if (role != Qt::DisplayRole && role != Qt::ForegroundRole && role != Qt::ToolTipRole) return {};
  const std::vector<triage::StepVerdict>& verdicts = session_.report().steps;
  // A group is as good as its worst step, and is not called good before all of it has been checked.
  const auto severity = [](const triage::StepVerdict& step) {
    return std::array{0, 1, 3, 4, 2}.at(static_cast<std::size_t>(step.verdict));
  };
  const auto first = verdicts.begin() + std::min<Int>(range.first - 1, std::ssize(verdicts));
  const auto last = verdicts.begin() + std::min<Int>(range.last, std::ssize(verdicts));
  const auto worst = std::ranges::max_element(first, last, {}, severity);
  const bool is_good = worst != last && worst->verdict <= Verdict::within_rounding;
  const bool is_known = worst != last && (!is_good || range.last <= std::ssize(verdicts));
  if (role == Qt::DisplayRole) {
    const QString count = is_group ? QLocale().toString(range.last - range.first + 1) : "";
    return is_known ? count + " " + glyph(worst->verdict) : count;
  }
  if (!is_known) return {};
  if (role == Qt::ToolTipRole) return tooltip(verdict_text(*worst));
  return is_good                                ? Theme::good
         : worst->verdict == Verdict::unchecked ? Theme::outline(layout::Mark::edited)
                                                : Theme::problem;
}

QVariant StepTreeModel::step_data(int number, int role) const {
  const Step& step = session_.step(number);
  const Change* subject = step.root == no_node ? nullptr : step.change(step.main_edit().subject.node);
  if (subject != nullptr && !subject->before) subject = step.change(step.root);
  const NodeData* node = subject != nullptr ? subject->before.get() : nullptr;
  if (role == Qt::ToolTipRole) {
    return tooltip(qt(node != nullptr ? fmt::format("{} on {}", step.rule, describe(*node)) : std::string(step.rule)));
  }
  if (role != Qt::DisplayRole) return {};
  return QString("%1  %2").arg(number).arg(qt(node != nullptr ? label(*node) : step.rule));
}

}  // namespace passlens::views
