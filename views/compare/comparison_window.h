#pragma once

#include <QMainWindow>

#include "views/compare/model_pane.h"
#include "views/compare/pair_panels.h"
#include "views/window/banner.h"

namespace passlens::views {

/// Two files side by side, and where they differ.
class ComparisonWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit ComparisonWindow(ComparisonOptions options, QWidget* parent = nullptr);
  ComparisonWindow(const ComparisonWindow&) = delete;
  ComparisonWindow& operator=(const ComparisonWindow&) = delete;
  ~ComparisonWindow() override;

  ComparisonSession& session() { return session_; }
  ModelPane& pane(std::size_t side) { return *panes_[side]; }
  bool is_idle() const;

  /// That of the two files, or of one and the saved tensors. Null until they are compared.
  const pairing::Report* report() const;
  /// Null if none is selected.
  const pairing::Pair* pair() const;

  /// Now, or as soon as the files are compared.
  void go_to_first_divergence();
  /// The next pair after the selected one, or the one before it, among those that differ or among all.
  void go_to_neighbour(int direction, bool must_differ);
  /// The next node that is chosen in the other pane is pinned to the one that was chosen last.
  void begin_pin();
  void unpin();
  /// Inputs, and any tensors that a device saved.
  void load_tensors(const Path& file);
  void paint_by(bool is_made_here);
  void show_device(bool shows_device);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void show_models();
  void show_report();
  void tell_verdict();
  void paint();
  /// `from` is the pane that the user chose it in, which stays where it is.
  void select_pair(int number, const ModelPane* from = nullptr);
  void choose(std::size_t pane, ValueId value);
  /// The report's side that a pane shows, if it shows one.
  std::optional<std::size_t> side_in(std::size_t pane) const;

  ComparisonSession session_;
  Banner* banner_ = new Banner;
  pairing::Both<ModelPane*> panes_{new ModelPane("A"), new ModelPane("B")};
  PairsTable* table_ = new PairsTable;
  RegionsPanel* regions_ = new RegionsPanel;
  PairValues* values_ = new PairValues(session_);

  int pair_ = -1;
  std::pair<std::size_t, ValueId> last_chosen_;  ///< With its pane.
  bool is_pinning_ = false;
  bool wants_first_divergence_ = false;
  bool paints_error_made_ = true;
  bool shows_device_ = false;
};

}  // namespace passlens::views
