#pragma once

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QTextBrowser>

#include "views/window/main_window.h"

namespace passlens::views {

/// What the check has found. Choosing a finding shows its step, and its numbers.
class FindingsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsPanel(MainWindow& window);

 private:
  const triage::Finding* chosen() const;
  void refresh();
  void describe_chosen();
  void choose_folder_and_reduce(const triage::Finding* finding);

  Session& session_;
  QLabel* summary_ = new QLabel;
  QListWidget* list_ = new QListWidget;
  QTextBrowser* details_ = new QTextBrowser;
  QPushButton* reduce_ = new QPushButton(tr("Reduce…"));
  QPushButton* skip_ = new QPushButton(tr("Skip this step"));
};

}  // namespace passlens::views
