#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QStackedWidget>
#include <QTableView>

#include "views/session/saver.h"
#include "views/values/heat_map.h"
#include "views/values/histogram_view.h"
#include "views/values/numbers_model.h"
#include "views/values/slice_bar.h"

namespace passlens::views {

/// Shows a tensor, or two and their difference: as a list, a table, a heat map or a histogram. Nothing that it does on
/// the interface thread depends on their size.
class TensorViewer : public QWidget {
  Q_OBJECT

 public:
  enum class View : std::uint8_t { list, table, heat_map, heat_map_of_all, histogram };

  explicit TensorViewer(QWidget* parent = nullptr);

  /// `report` has been summarized. The view stays, and so does the slice if the shape does.
  void show_report(ValueReport report);
  /// In place of any numbers.
  void show_message(const QString& text);
  void set_view(View view);
  void go_to_worst();
  /// Asks the owner to write one of the report's layers as `.npy`: its real values, or with `is_raw` the stored ones.
  void save(std::size_t layer, bool is_raw, const Path& path);

  /// Puts a widget of the owner's first in the top row.
  void add_control(QWidget* widget);
  const ValueReport& report() const { return report_; }
  /// Copying and saving.
  QMenu& menu() { return *menu_; }
  bool is_busy() const { return heat_map_->is_busy(); }

 Q_SIGNALS:
  void save_requested(const passlens::Path& path, const passlens::views::Saver::Write& write);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  View view() const { return static_cast<View>(views_->currentIndex()); }
  const ValueReport::Layer& layer() const { return report_.layers.at(std::max(layers_->currentIndex(), 0)); }
  SliceBar& active_bar() const { return view() == View::list ? *pages_ : *slices_; }
  void arrange();
  void fill_view();
  void fill_menu();
  void go_to(Int element);
  void note_element(std::optional<Int> element);
  void copy() const;

  ValueReport report_;
  NumbersModel numbers_;
  std::optional<Int> element_;  ///< The one that the user is at.
  int wanted_layer_ = 1;
  QHBoxLayout* controls_ = new QHBoxLayout;
  QComboBox* views_ = new QComboBox;
  QComboBox* layers_ = new QComboBox;
  QLabel* summary_ = new QLabel;
  QLabel* readout_ = new QLabel;
  SliceBar* slices_ = new SliceBar(this);
  SliceBar* pages_ = new SliceBar(this);
  QStackedWidget* stack_ = new QStackedWidget;
  QTableView* table_ = new QTableView;
  HeatMap* heat_map_ = new HeatMap;
  HistogramView* histogram_ = new HistogramView;
  QMenu* menu_ = new QMenu(tr("&Copy or Save the Value"), this);
  QAction* to_worst_ = new QAction(tr("Worst"), this);
  QAction* copy_ = new QAction(tr("&Copy the Selected Numbers"), this);
};

}  // namespace passlens::views
