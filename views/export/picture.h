#pragma once

#include "core/debugger/step_range.h"
#include "core/formats/files.h"
#include "views/canvas/scene_painter.h"

namespace passlens::views {

/// Scenes side by side under a heading, for a file. It is always light, as paper and most slides are. It needs a
/// QGuiApplication for its fonts, but no display, and any thread may draw it.
struct Picture {
  struct Panel {
    QString title;
    /// A whole scene, or the part of one that `Layouter::show_around` gives.
    layout::Scene scene;
    layout::Side side = layout::after;
    Overlay overlay = {};
  };

  /// Whether the suffix is .svg, .png or .pdf.
  static bool can_write(const Path& path);
  void write(const Path& path) const;
  /// One <svg> element, which can stand in a file or in a page.
  QString svg() const;

  QStringList heading = {};  ///< The first line is bold.
  std::vector<Panel> panels = {};
};

/// Before and after: all of a small graph, and of any other the rewrite's neighbourhood.
Picture picture_of_step(const ShownSteps& shown, layout::Detail detail = {});
/// All of the graph that stands after `step`.
Picture picture_of_graph(const Snapshot& graph, int step, layout::Detail detail = {});

}  // namespace passlens::views
