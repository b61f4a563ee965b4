#include "views/values/tensor_viewer.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QToolButton>
#include <cmath>

#include "core/formats/numpy/numpy.h"
#include "views/style/text.h"
#include "views/values/value_summary.h"

namespace passlens::views {
namespace {

using Layer = ValueReport::Layer;

double finite_limit(const Layer& layer) { return std::fmax(std::fmax(-layer.statistics.min, layer.statistics.max), 0); }

}  // namespace

TensorViewer::TensorViewer(QWidget* parent) : QWidget(parent) {
  views_->setObjectName("view");
  views_->setAccessibleName(tr("How to show the value"));
  views_->addItems({tr("List"), tr("Table"), tr("Heat map"), tr("Heat, all"), tr("Histogram")});
  views_->setItemData(static_cast<int>(View::heat_map_of_all),
                      tr("A heat map of the largest magnitude along all the other axes"), Qt::ToolTipRole);
  layers_->setObjectName("layer");
  layers_->setAccessibleName(tr("Which side to show"));
  layers_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  layers_->setMinimumContentsLength(4);
  summary_->setObjectName("value summary");
  summary_->setTextFormat(Qt::RichText);
  readout_->setObjectName("element");
  readout_->setTextFormat(Qt::PlainText);
  for (QLabel* label : {summary_, readout_}) {
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setWordWrap(true);
  }
  table_->setModel(&numbers_);
  table_->setWordWrap(false);
  table_->setTextElideMode(Qt::ElideMiddle);  // The exponent is at the end.
  table_->setCornerButtonEnabled(false);
  table_->setTabKeyNavigation(false);
  table_->setSelectionMode(QAbstractItemView::ContiguousSelection);
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table_->verticalHeader()->setResizeContentsPrecision(0);
  table_->verticalHeader()->setHighlightSections(false);
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table_->setMinimumHeight(60);
  table_->addAction(copy_);
  copy_->setShortcut(QKeySequence::Copy);
  copy_->setShortcutContext(Qt::WidgetShortcut);
  for (QWidget* page : std::array<QWidget*, 3>{table_, heat_map_, histogram_}) stack_->addWidget(page);

  auto* worst = new QToolButton;
  to_worst_->setToolTip(tr("Go to the element that changes most; of one side alone, to its NaN or its largest"));
  worst->setDefaultAction(to_worst_);
  auto* more = new QToolButton;
  more->setText("…");
  more->setToolTip(tr("Copy or save"));
  more->setAccessibleName(more->toolTip());
  more->setMenu(menu_);
  more->setPopupMode(QToolButton::InstantPopup);
  controls_->setSpacing(3);
  for (QWidget* control : std::array<QWidget*, 4>{views_, layers_, worst, more}) controls_->addWidget(control);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 4, 4, 2);
  rows->setSpacing(3);
  rows->addLayout(controls_);
  for (QWidget* row : std::array<QWidget*, 5>{summary_, slices_, pages_, stack_, readout_})
    rows->addWidget(row, row == stack_ ? 1 : 0);

  connect(views_, &QComboBox::currentIndexChanged, this, &TensorViewer::arrange);
  connect(layers_, &QComboBox::activated, this, [this](int chosen) {
    wanted_layer_ = chosen;
    if (report_.change() == nullptr) element_.reset();
    arrange();
  });
  for (SliceBar* bar : {pages_, slices_}) {
    connect(bar, &SliceBar::moved, this, [this] {
      element_.reset();
      fill_view();
    });
  }
  connect(to_worst_, &QAction::triggered, this, &TensorViewer::go_to_worst);
  connect(copy_, &QAction::triggered, this, &TensorViewer::copy);
  connect(heat_map_, &HeatMap::element_chosen, this, [this](qint64 element) { note_element(element); });
  connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
    if (index.isValid()) note_element(numbers_.element_at(index));
  });
  show_message({});
}

void TensorViewer::add_control(QWidget* widget) { controls_->insertWidget(0, widget, 1); }

void TensorViewer::show_message(const QString& text) {
  show_report({});
  summary_->setText(text.toHtmlEscaped());
}

void TensorViewer::show_report(ValueReport report) {
  report_ = std::move(report);
  element_ = report_.layers.empty() ? std::nullopt : report_.blamed_element;
  summary_->setText(summary_html(report_, Theme(palette())));
  layers_->clear();
  for (const Layer& each : report_.layers) layers_->addItem(each.title);
  layers_->setCurrentIndex(std::min(wanted_layer_, layers_->count() - 1));
  to_worst_->setEnabled(std::ranges::any_of(report_.layers, [](const Layer& each) { return each.numbers.size() > 0; }));
  fill_menu();
  arrange();
}

void TensorViewer::set_view(View view) { views_->setCurrentIndex(static_cast<int>(view)); }

void TensorViewer::arrange() {
  const bool is_table = view() == View::list || view() == View::table;
  stack_->setCurrentIndex(is_table ? 0 : view() == View::histogram ? 2 : 1);
  layers_->setVisible(view() != View::list);
  copy_->setEnabled(is_table);
  const int line = fontMetrics().height();
  table_->verticalHeader()->setMinimumSectionSize(line);
  table_->verticalHeader()->setDefaultSectionSize(line + 5);
  table_->setSelectionBehavior(view() == View::list ? QAbstractItemView::SelectRows : QAbstractItemView::SelectItems);
  if (view() != View::list) pages_->hide();
  if (view() == View::list || view() == View::histogram) slices_->hide();
  if (!report_.layers.empty() && view() == View::list) {
    pages_->offer({std::max(report_.layers.front().numbers.size(), report_.layers.back().numbers.size())},
                  {.chooses_axes = false, .page_size = NumbersModel::page_size});
  } else if (!report_.layers.empty() && view() != View::histogram) {
    slices_->offer(layer().numbers.dims(), {.page_size = is_table ? NumbersModel::page_size : 0,
                                            .covers_other_axes = view() == View::heat_map_of_all});
  }
  if (element_ && *element_ >= 0 && *element_ < element_count(active_bar().plane().dims) && view() != View::histogram) {
    go_to(*element_);
  } else {
    fill_view();
  }
}

void TensorViewer::fill_view() {
  QHeaderView& header = *table_->horizontalHeader();
  note_element(std::nullopt);
  if (report_.layers.empty()) {
    numbers_.show_list({}, {});
    heat_map_->show_subject({});
    histogram_->show_layers({});
    if (view() == View::histogram) stack_->setCurrentWidget(heat_map_);
    return;
  }
  // The two sides share a scale, so that they can be compared by eye.
  std::vector<Layer> peers{layer()};
  for (const Layer& other : report_.layers) {
    if (&other != &layer() && !other.is_difference() && !layer().is_difference()) peers.push_back(other);
  }
  switch (view()) {
    case View::list:
      numbers_.show_list(report_.layers, pages_->plane());
      header.setSectionResizeMode(QHeaderView::Stretch);
      for (int column = 2; column < header.count(); ++column) {
        header.setSectionResizeMode(column, QHeaderView::Fixed);
        header.resizeSection(column, fontMetrics().horizontalAdvance(column == 2 ? "-0.00e-000" : "-0.00000"));
      }
      break;
    case View::table:
      header.setSectionResizeMode(QHeaderView::Interactive);
      numbers_.show_plane(layer(), report_.change() != nullptr ? report_.change()->numbers : Numbers(),
                          slices_->plane());
      header.setDefaultSectionSize(
          fontMetrics().horizontalAdvance(layer().is_quantized ? "-0.00000 (-000)0" : "-0.000000000"));
      break;
    case View::heat_map:
    case View::heat_map_of_all:
      heat_map_->show_subject({layer(), slices_->plane(), view() == View::heat_map_of_all,
                               std::max(finite_limit(peers.front()), finite_limit(peers.back()))});
      break;
    case View::histogram: histogram_->show_layers(peers); break;
  }
  // Quantised numbers are long, and their change is told in steps.
  table_->setColumnHidden(2, view() == View::list && report_.steps() != nullptr);
  // The header measures only its first rows, whose labels are the shortest.
  int widest = 0;
  for (int row = numbers_.rowCount() - 1; row >= 0; row -= 37)
    widest = std::max(widest, fontMetrics().horizontalAdvance(numbers_.headerData(row, Qt::Vertical).toString()));
  table_->verticalHeader()->setMinimumWidth(widest + fontMetrics().horizontalAdvance("00"));
}

void TensorViewer::go_to_worst() {
  if (report_.layers.empty()) return;
  const Layer* change = layer().is_difference() ? &layer() : report_.change();
  const bool has_changed = change != nullptr && change->statistics.zeros < change->numbers.size();
  element_ = report_.blamed_element.value_or((has_changed ? *change : layer()).statistics.largest);
  if (view() == View::histogram) {
    set_view(View::list);
  } else {
    arrange();
  }
}

void TensorViewer::go_to(Int element) {
  active_bar().move_to(element);
  fill_view();
  note_element(element);
  if (stack_->currentWidget() != table_) return;
  layout()->activate();
  table_->setCurrentIndex(numbers_.index_of(element));
  table_->scrollTo(numbers_.index_of(element), QAbstractItemView::PositionAtCenter);
}

void TensorViewer::note_element(std::optional<Int> element) {
  if (element) element_ = element;
  heat_map_->mark(element);
  QStringList parts;
  for (const Layer& each : report_.layers) {
    if (element && view() != View::list && each.numbers.dims() == layer().numbers.dims())
      parts << QString(each.title + " " + cell_text(each, *element, 6)).replace(' ', QChar::Nbsp);
  }
  // It keeps its line under a heat map, which would otherwise be drawn again at each click.
  readout_->setVisible(!parts.isEmpty() || stack_->currentWidget() == heat_map_);
  readout_->setText(" ");
  if (element && !parts.isEmpty())
    readout_->setText(position_text(*element, layer().numbers.dims()) + "  " + parts.join(",  "));
}

void TensorViewer::fill_menu() {
  menu_->clear();
  menu_->addAction(copy_);
  menu_->addSeparator();
  for (std::size_t i = 0; i < report_.layers.size(); ++i) {
    const Layer& each = report_.layers[i];
    const auto add = [&](const QString& text, bool is_raw) {
      connect(menu_->addAction(text.arg(QString(each.title).replace('&', "&&"))), &QAction::triggered, this,
              [this, i, is_raw] {
                const Path file = ask_where_to_save(this, tr("Save the tensor"), "value.npy", {"*.npy"});
                if (!file.empty() && i < report_.layers.size()) save(i, is_raw, file);
              });
    };
    add(each.is_quantized ? tr("Save %1, Real Values, as .npy…") : tr("Save %1 as .npy…"), false);
    if (each.is_quantized) add(tr("Save %1, Stored Integers, as .npy…"), true);
  }
}

void TensorViewer::save(std::size_t layer, bool is_raw, const Path& path) {
  Q_EMIT save_requested(path, [saved = report_.layers.at(layer), is_raw, path](const std::stop_token&) {
    const bool is_stored = !saved.is_difference() && (is_raw || !saved.is_quantized);
    numpy::write_npy(
        path, is_stored ? saved.stored : saved.numbers.to_tensor(saved.is_difference() ? DType::f64 : DType::f32));
  });
}

void TensorViewer::copy() const {
  const QItemSelectionRange range = table_->selectionModel()->selection().value(0);
  if (!range.isValid()) return;
  QString text;
  for (int row = range.top(); row <= range.bottom(); ++row) {
    for (int column = range.left(); column <= range.right(); ++column)
      text += numbers_.index(row, column).data(Qt::EditRole).toString() + (column < range.right() ? '\t' : '\n');
  }
  QGuiApplication::clipboard()->setText(text);
}

void TensorViewer::changeEvent(QEvent* event) {
  if (event->type() == QEvent::FontChange) arrange();
  if (event->type() == QEvent::PaletteChange && !report_.layers.empty())
    summary_->setText(summary_html(report_, Theme(palette())));
}

}  // namespace passlens::views
