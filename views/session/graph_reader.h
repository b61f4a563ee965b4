#pragma once

#include <QPointer>

#include "views/session/session.h"

namespace passlens::views {

/// Puts questions to the graph that a session shows, on a thread of its own. The newest question wins.
class GraphReader {
 public:
  /// Runs on the thread, and gives what the interface is to do with the answer.
  using Question = std::function<std::function<void()>(const Cursor&)>;

  explicit GraphReader(Session& session) : session_(session), worker_(&session.add_worker()) {}
  GraphReader(const GraphReader&) = delete;
  GraphReader& operator=(const GraphReader&) = delete;
  ~GraphReader() {
    if (worker_) worker_->cancel();
  }

  void ask(Question question);
  bool is_busy() const { return worker_->is_busy(); }

 private:
  Session& session_;
  QPointer<Worker> worker_;  ///< It goes with the session.
  std::shared_ptr<ReaderOfShown<Cursor>> cursor_ = std::make_shared<ReaderOfShown<Cursor>>();
};

}  // namespace passlens::views
