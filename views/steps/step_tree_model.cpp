#include "views/steps/step_tree_model.h"

#include <QApplication>
#include <QLocale>
#include <QScopedValueRollback>

#include "core/ir/text.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {

StepTreeModel::StepTreeModel(const Session& session, QObject* parent)
    : QAbstractItemModel(parent), session_(session), groups_(1) {
  connect(&session, &Session::opened, this, [this] {
    marked_.clear();
    list_only(is_filtered_ ? std::optional(std::vector<int>()) : std::nullopt);
  });
  connect(&session, &Session::steps_arrived, this, &StepTreeModel::group_new_steps);
  connect(&session, &Session::compiled, this, [this] {
    if (shows_idle_passes_) rebuild();
  });
}

void StepTreeModel::list_only(std::optional<std::vector<int>> steps) {
  is_filtered_ = steps.has_value();
  listed_ = std::move(steps).value_or(std::vector<int>());
  rebuild();
}

void StepTreeModel::show_idle_passes(bool shows) {
  shows_idle_passes_ = shows;
  rebuild();
}

void StepTreeModel::rebuild() {
  const QScopedValueRollback rebuilding(is_rebuilding_, true);
  beginResetModel();
  groups_.assign(1, {});
  group_new_steps();
  if (shows_idle_passes_ && !is_filtered_ && session_.compilation() != nullptr) add_idle_passes();
  endResetModel();
}

std::size_t StepTreeModel::insert_group(std::size_t parent, int row, std::string_view name) {
  if (!is_rebuilding_) beginInsertRows(index_of_group(parent), row, row);
  std::vector<std::size_t>& siblings = groups_[parent].children;
  const int begin = row < std::ssize(siblings) ? groups_[siblings[row]].begin : groups_[parent].end;
  for (const std::size_t later : std::span(siblings).subspan(row)) ++groups_[later].row;
  siblings.insert(siblings.begin() + row, groups_.size());
  groups_.push_back({name, begin, begin, parent, row});
  if (!is_rebuilding_) endInsertRows();
  return groups_.size() - 1;
}

std::size_t StepTreeModel::last_child_named(std::size_t parent, std::string_view name) {
  const std::vector<std::size_t>& children = groups_[parent].children;
  return !children.empty() && groups_[children.back()].name == name
             ? children.back()
             : insert_group(parent, static_cast<int>(children.size()), name);
}

void StepTreeModel::group_new_steps() {
  while (!is_filtered_ && std::ssize(listed_) < session_.step_count())
    listed_.push_back(static_cast<int>(listed_.size()) + 1);
  while (groups_[0].end < std::ssize(listed_)) {
    const int begin = groups_[0].end;
    const Step& step = session_.step(listed_[begin]);
    int end = begin + 1;
    while (end < std::ssize(listed_) && session_.step(listed_[end]).pass == step.pass &&
           session_.step(listed_[end]).phase == step.phase)
      ++end;
    const std::size_t phase = last_child_named(0, step.phase);
    const std::size_t pass = last_child_named(phase, step.pass);
    const int offset = groups_[pass].begin;
    if (!is_rebuilding_) beginInsertRows(index_of_group(pass), begin - offset, end - 1 - offset);
    for (const std::size_t group : {std::size_t{0}, phase, pass}) groups_[group].end = end;
    if (is_rebuilding_) continue;
    endInsertRows();
    for (const std::size_t group : {phase, pass})
      Q_EMIT dataChanged(index_of_group(group, 1), index_of_group(group, 1));
  }
}

void StepTreeModel::add_idle_passes() {
  const auto named = [this](std::string_view name) {
    return [this, name](std::size_t group) { return groups_[group].name == name; };
  };
  int phase_row = 0;
  for (const Phase& phase : session_.debugger()->plan()) {
    // A step by hand cuts its phase in two.
    std::vector<std::size_t> parts;
    for (; phase_row < std::ssize(groups_[0].children); ++phase_row) {
      const std::size_t part = groups_[0].children[phase_row];
      if (groups_[part].name != phase.name && groups_[part].name != HandStep::phase) break;
      if (groups_[part].name == phase.name) parts.push_back(part);
    }
    if (parts.empty() && !phase.passes.empty()) parts.push_back(insert_group(0, phase_row++, phase.name));
    int row = 0;
    for (const Pass& pass : phase.passes) {
      const std::vector<std::size_t>& runs = groups_[parts.front()].children;
      const auto has_it = [&](std::size_t part) {
        return std::ranges::any_of(groups_[part].children, named(pass.name));
      };
      if (const auto run = std::ranges::find_if(runs, named(pass.name)); run != runs.end()) {
        row = std::max(row, groups_[*run].row + 1);
      } else if (std::ranges::none_of(parts, has_it)) {
        insert_group(parts.front(), row++, pass.name);
      }
    }
  }
}

const StepTreeModel::Group* StepTreeModel::group_at(const QModelIndex& index) const {
  if (!index.isValid()) return groups_.data();
  return holds_steps(index.internalId()) ? nullptr : &groups_[groups_[index.internalId()].children[index.row()]];
}

std::span<const int> StepTreeModel::steps_at(const QModelIndex& index) const {
  const Group* group = group_at(index);
  return group != nullptr ? std::span(listed_).subspan(group->begin, group->end - group->begin)
                          : std::span(listed_).subspan(groups_[index.internalId()].begin + index.row(), 1);
}

QModelIndex StepTreeModel::index_of_group(std::size_t group, int column) const {
  return group == 0 ? QModelIndex() : createIndex(groups_[group].row, column, groups_[group].parent);
}

std::optional<StepRange> StepTreeModel::range_of(const QModelIndex& index) const {
  const std::span<const int> steps = steps_at(index);
  return index.isValid() && !steps.empty() ? std::optional(StepRange{steps.front(), steps.back()}) : std::nullopt;
}

QModelIndex StepTreeModel::index_of(int step) const {
  const auto found = std::ranges::lower_bound(listed_, step);
  const auto position = static_cast<int>(found - listed_.begin());
  if (position >= groups_[0].end || *found != step) return {};
  std::size_t group = 0;
  while (!holds_steps(group)) {
    group = *std::ranges::upper_bound(groups_[group].children, position, {},
                                      [&](std::size_t child) { return groups_[child].end; });
  }
  return createIndex(position - groups_[group].begin, 0, group);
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
  return holds_steps(group - groups_.data()) ? group->end - group->begin : static_cast<int>(group->children.size());
}

int StepTreeModel::columnCount(const QModelIndex& /*parent*/) const { return 2; }

QVariant StepTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::TextAlignmentRole && index.column() == 1) return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  const std::span<const int> steps = steps_at(index);
  const Group* group = group_at(index);
  if (steps.empty() && role == Qt::ForegroundRole) return Theme(QApplication::palette()).faint_text;
  if (index.column() == 1) return verdict_data(steps, group != nullptr, role);
  if (role == Qt::DisplayRole) {
    const auto mark = steps.empty() ? marked_.end() : std::ranges::lower_bound(marked_, steps.front());
    const bool is_marked = mark != marked_.end() && *mark <= steps.back();
    return (is_marked ? "● " : "") + (group != nullptr ? qt(group->name) : step_data(steps.front(), role).toString());
  }
  if (role != Qt::ToolTipRole) return {};
  if (group == nullptr) return step_data(steps.front(), role);
  return tooltip(steps.empty() ? tr("%1 changed nothing").arg(qt(group->name))
                               : tr("%1: steps %2 to %3").arg(qt(group->name)).arg(steps.front()).arg(steps.back()));
}

QVariant StepTreeModel::verdict_data(std::span<const int> steps, bool is_group, int role) const {
  using triage::Verdict;
  if (role != Qt::DisplayRole && role != Qt::ForegroundRole && role != Qt::ToolTipRole) return {};
  const std::vector<triage::StepVerdict>& verdicts = session_.report().steps;
  // A group is as good as its worst step, and is not called good before all of it has been checked.
  const auto severity = [&](int number) {
    static constexpr std::array severities{0, 1, 3, 4, 2};
    return severities.at(static_cast<std::size_t>(verdicts[number - 1].verdict));
  };
  const auto unchecked = std::ranges::upper_bound(steps, std::ssize(verdicts));
  const auto worst_step = std::ranges::max_element(steps.begin(), unchecked, {}, severity);
  const triage::StepVerdict* worst = worst_step != unchecked ? &verdicts[*worst_step - 1] : nullptr;
  const bool is_good = worst != nullptr && worst->verdict <= Verdict::within_rounding;
  const bool is_known = worst != nullptr && (!is_good || unchecked == steps.end());
  if (role == Qt::DisplayRole) {
    const QString count = is_group ? QLocale().toString(std::ssize(steps)) : "";
    return is_known ? count + " " + glyph(worst->verdict) : count;
  }
  if (!is_known) return {};
  if (role == Qt::ToolTipRole) return tooltip(verdict_text(*worst));
  const Theme theme(QApplication::palette());
  return is_good ? theme.good_text : worst->verdict == Verdict::unchecked ? theme.doubt_text : theme.problem_text;
}

QVariant StepTreeModel::step_data(int number, int role) const {
  const Step& step = session_.step(number);
  const Change* subject = step.root == no_node ? nullptr : step.change(step.main_edit().subject.node);
  if (subject != nullptr && !subject->before) subject = step.change(step.root);
  const NodeData* node = subject != nullptr ? subject->before.get() : nullptr;
  if (role == Qt::ToolTipRole) {
    return tooltip(qt(node != nullptr ? fmt::format("{} on {}", step.rule, describe(*node)) : std::string(step.rule)));
  }
  return QString("%1  %2").arg(number).arg(qt(node != nullptr ? label(*node) : step.rule));
}

}  // namespace passlens::views
