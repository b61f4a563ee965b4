#include "views/value_panel.h"

#include <QBoxLayout>
#include <QHeaderView>

#include "views/text.h"
#include "views/theme.h"

namespace passlens::views {
namespace {

QString statistics_table(const ValueReport& report, const Theme& theme) {
  QString rows;
  const auto add_row = [&](const QString& name, const auto& text_of) {
    rows += QString("<tr><td width='26%' style='color: %1'>%2</td>").arg(theme.faint_text.name(), name);
    for (const ValueReport::Side& side : report.sides)
      rows += QString("<td width='37%'>%1</td>").arg(side.tensor ? text_of(side) : "–");
    rows += "</tr>";
  };
  const auto pair = [](double a, const char* between, double b) {
    return QString::number(a, 'g', 4) + between + QString::number(b, 'g', 4);
  };
  using Side = ValueReport::Side;
  add_row("shape", [](const Side& side) { return html(shape_text(side.tensor.dims())); });
  add_row("range", [&](const Side& side) { return pair(side.statistics.min, " … ", side.statistics.max); });
  add_row("mean ± sd", [&](const Side& side) { return pair(side.statistics.mean, " ± ", side.statistics.deviation); });
  for (const auto& [name, member] : {std::pair("zeros", &Statistics::zeros), std::pair("⚠ NaN", &Statistics::nans),
                                     std::pair("⚠ infinite", &Statistics::infinities)}) {
    const auto count = member;
    if (report.sides[0].statistics.*count + report.sides[1].statistics.*count == 0) continue;
    add_row(name,
            [count](const Side& side) { return QLocale().toString(static_cast<qlonglong>(side.statistics.*count)); });
  }
  return "<table width='100%' cellspacing=0 cellpadding=1>" + rows + "</table>";
}

QString conclusion(const ValueReport& report) {
  for (const ValueReport::Side& side : report.sides) {
    if (!side.error.isEmpty()) return ValuePanel::tr("Not evaluated: %1").arg(side.error.toHtmlEscaped());
  }
  if (!report.sides[0].tensor || !report.sides[1].tensor) return {};
  if (!report.difference) return ValuePanel::tr("The shapes differ.");
  const double worst = report.difference.size() > 0 ? report.difference.at(report.worst_element) : 0;
  return worst == 0 ? ValuePanel::tr("Every element is the same.")
                    : ValuePanel::tr("The worst element changes by %1.").arg(worst, 0, 'g', 3);
}

}  // namespace

ValuePanel::ValuePanel(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
  chooser_->setAccessibleName(tr("Which value to show"));
  chooser_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  summary_->setObjectName("value summary");
  summary_->setTextFormat(Qt::RichText);
  summary_->setWordWrap(true);
  summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  table_->setModel(&numbers_);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table_->verticalHeader()->setMinimumSectionSize(fontMetrics().height());
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setWordWrap(false);
  page_->setPrefix(tr("page "));
  page_->setRange(1, 1);

  auto* controls = new QHBoxLayout;
  controls->addWidget(chooser_, 1);
  controls->addWidget(page_);
  controls->addWidget(to_worst_);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 4, 4, 0);
  rows->addLayout(controls);
  rows->addWidget(summary_);
  rows->addWidget(table_, 1);

  connect(&session, &Session::opened, this, [this] { offer({}); });
  connect(&session, &Session::inspected, this, &ValuePanel::offer);
  connect(&session, &Session::value_computed, this, &ValuePanel::show_report);
  connect(chooser_, &QComboBox::activated, this, &ValuePanel::request);
  connect(page_, &QSpinBox::valueChanged, this, [this](int page) { numbers_.turn_to(page - 1); });
  connect(to_worst_, &QPushButton::clicked, this, [this] { show_element(worst_element_); });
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
  show_report({});
  summary_->setText(chooser_->count() == 0 ? tr("This node has no value.") : tr("Computing…"));
  if (finding_ && choice == 0) {
    session_.present(*finding_);
  } else if (!choices_.empty()) {
    session_.compute(choices_[choice - (finding_ ? 1 : 0)].value);
  }
}

void ValuePanel::show_report(const ValueReport& report) {
  const bool has_numbers = report.sides[0].tensor || report.sides[1].tensor;
  summary_->setText((has_numbers ? statistics_table(report, Theme(palette())) : "") + "<div>" + conclusion(report) +
                    "</div>");
  numbers_.show(report);
  page_->setValue(1);
  page_->setMaximum(static_cast<int>(std::max<Int>(numbers_.page_count(), 1)));
  page_->setEnabled(page_->maximum() > 1);
  worst_element_ = report.worst_element;
  to_worst_->setEnabled(report.difference.size() > 0 && report.difference.at(worst_element_) != 0);
  if (report.is_finding && to_worst_->isEnabled()) {
    layout()->activate();
    show_element(worst_element_);
  }
}

void ValuePanel::show_element(Int element) {
  page_->setValue(static_cast<int>(element / NumbersModel::page_size) + 1);
  const QModelIndex index = numbers_.index(static_cast<int>(element % NumbersModel::page_size), 0);
  table_->setCurrentIndex(index);
  table_->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

}  // namespace passlens::views
