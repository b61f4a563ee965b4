#pragma once

#include <QAbstractItemModel>

#include "views/session.h"

namespace passlens::views {

/// Phases, the runs of passes in them, and their steps. Only the first two are stored: a step's row is read from the
/// history when it is shown.
class StepTreeModel : public QAbstractItemModel {
  Q_OBJECT

 public:
  explicit StepTreeModel(const Session& session, QObject* parent = nullptr);

  /// The steps that a row stands for.
  struct Range {
    int first = 0;
    int last = 0;
  };
  Range range_of(const QModelIndex& index) const;
  /// The run of a pass that holds `step`, which must be one of the steps so far.
  Range pass_around(int step) const;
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
    Range steps;
    std::size_t parent = 0;
    int row = 0;
    std::vector<std::size_t> children = {};
  };

  void reset();
  void take_new_steps();
  std::size_t last_child_named(std::size_t parent, std::string_view name, int step);
  std::size_t pass_holding(int step) const;
  bool is_pass(std::size_t group) const { return group != 0 && groups_[group].parent != 0; }
  const Group* group_at(const QModelIndex& index) const;
  QModelIndex index_of_group(std::size_t group, int column = 0) const;
  QVariant step_data(int number, int role) const;
  QVariant verdict_data(Range range, bool is_group, int role) const;

  const Session& session_;
  std::vector<Group> groups_;  ///< The first is the root.
};

}  // namespace passlens::views
