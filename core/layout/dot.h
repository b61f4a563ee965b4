#pragma once

#include <unordered_map>

#include "core/layout/scene.h"

namespace passlens::layout {

/// All that dot is told: sizes and edges, and no text.
struct Sketch {
  // NOLINTNEXTLINE(performance-enum-size): a Shape is hashed as bytes, and so can have no padding.
  enum class Rank : std::int32_t { any, first, last };
  struct Shape {
    std::int32_t width = 0;
    std::int32_t height = 0;
    Rank rank = Rank::any;
  };
  struct Edge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t weight = 1;  ///< A heavier edge is kept shorter and straighter.
  };

  std::vector<Shape> shapes;
  std::vector<Edge> edges;
  Int rank_gap = 36;
};

struct Coordinates {
  double width = 0;
  double height = 0;
  std::vector<Point> centres;
  std::vector<std::vector<Point>> curves;
};

/// Graphviz's dot. Networks repeat themselves, so results are remembered by structure.
class Dot {
 public:
  const Coordinates& lay_out(const Sketch& sketch);

 private:
  std::unordered_map<Hash, Coordinates> by_structure_;
};

}  // namespace passlens::layout
