#pragma once

#include <QTreeWidget>

#include "views/session.h"

namespace passlens::views {

/// For each pass and each of its rules, how many candidates it applied to, and how many it declined and why.
class TallyPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit TallyPanel(const Session& session, QWidget* parent = nullptr);

 private:
  void show_tallies(const std::vector<Tally>& tallies);
};

}  // namespace passlens::views
