#pragma once

namespace passlens::views {

class MainWindow;
class StepTree;

/// Adds the panels and the actions for following a run: its steps, rules, findings, breakpoints and pipeline.
void add_debugging(MainWindow& window, StepTree* steps);

}  // namespace passlens::views
