#pragma once

#include <QTreeWidget>

#include "views/window/main_window.h"

namespace passlens::views {

/// For each pass and each of its rules, how many candidates it applied to, and how many it declined and why. After a
/// second run, also which rewrites are gone and which are new. A reason leads to a node that it was given for.
class TallyPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit TallyPanel(MainWindow& window);

 private:
  void show_tallies(const Debugger& debugger, const std::vector<Tally>& tallies);
  void show_difference(const RunDifference& difference);
};

}  // namespace passlens::views
