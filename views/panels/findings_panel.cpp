#include "views/panels/findings_panel.h"

#include <QBoxLayout>
#include <QFileDialog>

#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {

FindingsPanel::FindingsPanel(MainWindow& window) : session_(window.session()) {
  summary_->setTextFormat(Qt::PlainText);
  summary_->setWordWrap(true);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  list_->setObjectName("findings");
  skip_->setObjectName("skip");
  auto* top = new QHBoxLayout;
  top->addWidget(summary_, 1);
  top->addWidget(reduce_);
  top->addWidget(skip_);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(list_, 1);
  bottom->addWidget(details_, 2);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 4, 4, 0);
  rows->addLayout(top);
  rows->addLayout(bottom, 1);
  setFocusProxy(list_);
  window.add_panel({.title = tr("Findings"), .content = this, .key = tr("Alt+8")});
  window.menus().add(window.menus().menu(tr("&Check")), tr("Re&duce the Finding…"), {tr("Ctrl+Shift+K")}, [this] {
    const triage::Finding* here = session_.finding_at(session_.current_step());
    choose_folder_and_reduce(here != nullptr ? here : chosen());
  });

  connect(&session_, &Session::verdicts_arrived, this, &FindingsPanel::refresh);
  connect(&session_, &Session::finding_shown, this, [this](const triage::Finding& finding) {
    const QSignalBlocker blocker(list_);
    list_->setCurrentRow(static_cast<int>(session_.finding_at(finding.step) - session_.report().findings.data()));
    describe_chosen();
  });
  const auto show_chosen = [this] {
    if (chosen() != nullptr) session_.show_finding(*chosen());
  };
  connect(list_, &QListWidget::currentRowChanged, this, show_chosen);
  connect(list_, &QListWidget::itemClicked, this, show_chosen);
  connect(reduce_, &QPushButton::clicked, this, [this] { choose_folder_and_reduce(chosen()); });
  connect(skip_, &QPushButton::clicked, this, [this] { session_.skip_step(chosen()->step); });
}

const triage::Finding* FindingsPanel::chosen() const {
  const std::vector<triage::Finding>& findings = session_.report().findings;
  return list_->currentRow() >= 0 && list_->currentRow() < std::ssize(findings) ? &findings[list_->currentRow()]
                                                                                : nullptr;
}

void FindingsPanel::refresh() {
  const triage::Report& report = session_.report();
  const int steps = session_.debugger()->history()->size();
  summary_->setText(session_.has_whole_report() ? qt(report.summary(steps))
                    : report.steps.empty()      ? tr("Ctrl+F5 checks every step, and stops at the first bad rewrite.")
                                                : tr("Checked up to step %1.").arg(report.steps.size()));
  const QSignalBlocker blocker(list_);
  while (list_->count() > std::ssize(report.findings)) delete list_->item(list_->count() - 1);
  for (int row = 0; row < std::ssize(report.findings); ++row) {
    const triage::Finding& finding = report.findings[row];
    if (row == list_->count()) list_->addItem("");
    list_->item(row)->setText(QString("✗ %1  %2: %3")
                                  .arg(finding.step)
                                  .arg(qt(session_.step(finding.step).rule), qt(to_string(finding.kind))));
  }
  describe_chosen();
}

void FindingsPanel::describe_chosen() {
  const triage::Finding* finding = chosen();
  QStringList lines;
  if (finding != nullptr) {
    const Step& step = session_.step(finding->step);
    lines << tr("%1, at %2").arg(qt(step.rule), qt(to_string(step.source())));
    for (const std::string& line : finding->explanation()) lines << qt(line);
  }
  if (details_->toPlainText() != lines.join('\n')) details_->setPlainText(lines.join('\n'));
  for (QPushButton* button : {reduce_, skip_}) button->setEnabled(finding != nullptr);
}

void FindingsPanel::choose_folder_and_reduce(const triage::Finding* finding) {
  if (finding == nullptr) {
    note(session_, tr("There is no finding here to reduce. Ctrl+F5 runs to the first."));
    return;
  }
  const int step = finding->step;
  // A save dialog, so that the reproducer gets a new folder, and not one whose files it would replace.
  const Path suggestion =
      session_.debugger()->model()->options.file.parent_path() / fmt::format("reduced-step-{}", step);
  const QString folder =
      QFileDialog::getSaveFileName(this, tr("Name a folder for the reproducer"), qt_path(suggestion));
  // The rules may have been reloaded while the dialog was open.
  const triage::Finding* current = session_.finding_at(step);
  if (!folder.isEmpty() && current != nullptr) session_.reduce(*current, to_path(folder));
}

}  // namespace passlens::views
