#pragma once

#include "core/teaching/exercise.h"

namespace passlens::teaching {

/// A sentence about a student's rules, and the line of theirs that it concerns, or 0.
struct Remark {
  /// From an error's message, which may start with the file and the line.
  static Remark from_error(std::string_view message);
  /// As "line 3: …".
  std::string with_line() const;

  std::string text = {};
  int line = 0;
};

/// What the rules did on one graph.
struct CaseMark {
  enum class Kind : std::uint8_t {
    right,
    does_too_little,  ///< It declines, or leaves too many ops.
    must_decline,
    changes_values,
    breaks,  ///< It makes the graph invalid, or never stops.
    error,   ///< In the Lua.
  };

  Kind kind = Kind::right;
  Remark remark = {};
  bool meets_demand = false;  ///< It fires, or declines, as it must.
  bool keeps_values = false;
  NodeId node = no_node;  ///< Where it should have fired.
};

struct Marks {
  struct Share {
    int right = 0;
    int of = 0;
  };

  bool passes() const { return graphs.of > 0 && graphs.right == graphs.of; }

  std::optional<Remark> error;  ///< If the Lua does not load, or stops with an error on any graph.
  std::vector<CaseMark> cases;  ///< One for each of the exercise's.
  Share graphs;
  Share fires;
  Share declines;
  Share values;
};

/// Tries `lua` on every graph of the exercise. It throws only when stopped.
Marks mark(const Exercise& exercise, std::string_view lua, const std::stop_token& stop = {});

/// A line for each graph, to be handed in.
std::string report_text(const Exercise& exercise, const Marks& marks);

}  // namespace passlens::teaching
