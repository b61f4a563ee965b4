#include "views/values/value_panel.h"

#include "views/style/text.h"

namespace passlens::views {

ValuePanel::ValuePanel(Session& session, QWidget* parent) : TensorViewer(parent), session_(session) {
  chooser_->setObjectName("which value");
  chooser_->setAccessibleName(tr("Which value to show"));
  chooser_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  add_control(chooser_);

  connect(&session, &Session::opened, this, [this] { offer({}); });
  connect(&session, &Session::inspected, this, &ValuePanel::offer);
  connect(&session, &Session::value_computed, this, &ValuePanel::show_report);
  connect(this, &TensorViewer::save_requested, &session, &Session::save);
  connect(chooser_, &QComboBox::activated, this, &ValuePanel::request);
}

void ValuePanel::offer(const Inspection& inspection) {
  choices_ = inspection.values;
  chooser_->clear();
  const triage::Finding* finding = session_.finding_at(session_.current_step());
  finding_.reset();
  if (finding != nullptr && finding->before && finding->value.after == inspection.selection.after) {
    finding_ = *finding;
    chooser_->addItem(tr("finding: %1").arg(qt(finding->input_set)));
  }
  for (const Inspection::Choice& choice : choices_) chooser_->addItem(qt(choice.name));
  request(0);
}

void ValuePanel::request(int choice) {
  show_message(chooser_->count() == 0 ? tr("This node has no value.") : tr("Computing…"));
  if (finding_ && choice == 0) {
    session_.present(*finding_);
  } else if (!choices_.empty()) {
    session_.compute(choices_[choice - (finding_ ? 1 : 0)].value);
  }
}

}  // namespace passlens::views
