#pragma once

#include <QAbstractItemModel>

#include "views/session/session.h"

namespace passlens::views {

/// Phases, the runs of passes in them, and their steps. A step's row is read from the history when it is shown.
class StepTreeModel : public QAbstractItemModel {
  Q_OBJECT

 public:
  explicit StepTreeModel(const Session& session, QObject* parent = nullptr);

  /// Lists only these steps, which are in order, or with nothing all of them as they arrive.
  void list_only(std::optional<std::vector<int>> steps);
  bool is_filtered() const { return is_filtered_; }
  const std::vector<int>& listed() const { return listed_; }
  /// Whether an unfiltered list also has the passes that took no step, once the pipeline has ended.
  void show_idle_passes(bool shows);
  /// The steps that get a breakpoint's dot, in order.
  void mark(std::vector<int> steps) { marked_ = std::move(steps); }

  /// The steps that a row stands for. None for a pass that took no step.
  std::optional<StepRange> range_of(const QModelIndex& index) const;
  bool is_pass(const QModelIndex& index) const {
    return index.parent().isValid() && !index.parent().parent().isValid();
  }
  /// Invalid if the step is not listed.
  QModelIndex index_of(int step) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;

 private:
  /// A phase or a run of a pass. An index holds the position of its parent in `groups_`.
  struct Group {
    std::string_view name;
    int begin = 0;  ///< Its part of `listed_`.
    int end = 0;
    std::size_t parent = 0;
    int row = 0;
    std::vector<std::size_t> children = {};
  };

  void rebuild();
  void group_new_steps();
  void add_idle_passes();
  std::size_t insert_group(std::size_t parent, int row, std::string_view name);
  std::size_t last_child_named(std::size_t parent, std::string_view name);
  bool holds_steps(std::size_t group) const { return group != 0 && groups_[group].parent != 0; }
  const Group* group_at(const QModelIndex& index) const;
  std::span<const int> steps_at(const QModelIndex& index) const;
  QModelIndex index_of_group(std::size_t group, int column = 0) const;
  QVariant step_data(int number, int role) const;
  QVariant verdict_data(std::span<const int> steps, bool is_group, int role) const;

  const Session& session_;
  std::vector<int> listed_;
  std::vector<int> marked_;
  std::vector<Group> groups_;  ///< The first is the root.
  bool is_filtered_ = false;
  bool shows_idle_passes_ = false;
  bool is_rebuilding_ = false;  ///< Then no row is announced by itself.
};

}  // namespace passlens::views
