#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QListView>

#include "core/debugger/search.h"
#include "views/session/session.h"

namespace passlens::views {

/// Finds nodes in the step that a session shows, and has the session reveal them. The arrows go through the matches,
/// Enter settles on one, and Escape leaves.
class SearchPanel : public QWidget {
  Q_OBJECT

 public:
  explicit SearchPanel(Session& session, QWidget* parent = nullptr);

  /// Takes the keyboard, with the last query selected.
  void begin();
  bool is_busy() const { return worker_.is_busy(); }

 Q_SIGNALS:
  /// The keyboard should go back to the graph.
  void finished();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void showEvent(QShowEvent* /*event*/) override { search(); }

 private:
  class Matches;

  void search();
  void show_matches(std::vector<NodeVersion> nodes);
  void reveal(int row);
  void settle();

  Session& session_;
  QLineEdit* query_ = new QLineEdit;
  QLabel* count_ = new QLabel;
  QListView* list_ = new QListView;
  Matches* matches_;
  bool wants_first_ = false;  ///< Enter came before the matches did.
  Worker& worker_ = session_.add_worker();
  /// Used only by the worker.
  std::shared_ptr<ReaderOfShown<NodeSearch>> index_ = std::make_shared<ReaderOfShown<NodeSearch>>();
};

}  // namespace passlens::views
