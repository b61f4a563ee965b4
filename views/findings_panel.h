#pragma once

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QTextBrowser>

#include "views/session.h"

namespace passlens::views {

/// What the check has found. Choosing a finding shows its step, and its numbers.
class FindingsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsPanel(Session& session, QWidget* parent = nullptr);

 private:
  const triage::Finding* chosen() const;
  void refresh();
  void describe_chosen();
  void choose_folder_and_reduce();

  Session& session_;
  QLabel* summary_ = new QLabel;
  QListWidget* list_ = new QListWidget;
  QTextBrowser* details_ = new QTextBrowser;
  QPushButton* reduce_ = new QPushButton(tr("Reduce…"));
  QPushButton* skip_ = new QPushButton(tr("Skip this step"));
};

}  // namespace passlens::views
