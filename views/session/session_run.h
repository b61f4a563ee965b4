#pragma once

#include "core/debugger/values.h"
#include "core/layout/layouter.h"
#include "views/session/session.h"

namespace passlens::views {

/// One run of a pipeline, and its readers. Each reader is made and used only by its own worker.
struct Session::Run {
  Run(std::shared_ptr<const Model> model, PipelineOptions options) : debugger(std::move(model), std::move(options)) {}

  template <class Reader, class... Arguments>
  static Reader& made(std::unique_ptr<Reader>& reader, const Arguments&... arguments) {
    if (!reader) reader = std::make_unique<Reader>(arguments...);
    return *reader;
  }

  Debugger debugger;
  ReaderOfShown<layout::Layouter> layouter;
  std::unique_ptr<Cursor> questioner_cursor;
  std::unique_ptr<Values> values;
};

}  // namespace passlens::views
