#pragma once

#include "views/window/main_window.h"

// What the benchmarks of the window share.
namespace passlens::bench {

/// Runs the event loop meanwhile.
void wait_until(const std::function<bool()>& is_done);
double milliseconds_of(const std::function<void()>& work);

/// Shows the window with its usual panels, and returns once the pipeline has ended and all is at rest.
void open(views::MainWindow& window, const QString& model);

}  // namespace passlens::bench
