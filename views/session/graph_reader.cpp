#include "views/session/graph_reader.h"

namespace passlens::views {

void GraphReader::ask(Question question) {
  if (!session_.shown_steps()) return;
  const auto job = [reader = cursor_, shown = session_.shown_steps(),
                    question = std::move(question)](const Worker::Context& context) {
    Cursor& cursor = reader->of(*shown);
    cursor.seek(shown->position());
    context.report(question(cursor));
  };
  worker_->start(job, [&session = session_](const QString& message) { Q_EMIT session.failed(message); });
}

}  // namespace passlens::views
