#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/snapshot.h"

// A picture of one step, as coordinates and text. It holds both sides, so that what survives does not move.
namespace passlens::layout {

enum Side : std::uint8_t { before, after };
inline constexpr std::array sides{before, after};
template <class T>
using PerSide = std::array<T, 2>;

struct Point {
  double x = 0;
  double y = 0;
};

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  Rect moved(Point by) const { return {x + by.x, y + by.y, width, height}; }
  Rect united(const Rect& other) const;
};

/// All nodes have one width, so that a step which renames an op moves nothing.
namespace metrics {
inline constexpr double node_width = 164;
inline constexpr double constant_width = 108;
inline constexpr double header_height = 22;
inline constexpr double line_height = 16;
inline constexpr double stub_width = 124;
inline constexpr double stub_height = 18;
}  // namespace metrics

/// What a picture shows beyond the usual.
struct Detail {
  bool all_attributes = false;
  bool small_values = false;  ///< The numbers of small constants, and room on the edges for those of results.

  bool operator==(const Detail&) const = default;
};

enum class Mark : std::uint8_t { none, rewired, edited, created, replaced, dead, ghost };

/// A line inside a node: a constant operand or an attribute. One with no name has numbers of the constant above it.
struct Row {
  std::string name;
  std::string value;
  bool is_changed = false;
};

/// What one side shows in a box. Nothing, if there is no node.
struct Face {
  NodeVersion node;
  Mark mark = Mark::none;
  std::vector<Row> rows = {};
  std::string caption = {};  ///< The result's shape, or a stub's text.
  Point caption_at = {};
  bool is_caption_leftward = false;

  double height() const;
};

struct Box {
  /// A stub stands for an edge that is not drawn, and its face holds the node at the far end.
  bool is_stub = false;
  Rect rect = {};
  PerSide<Face> faces = {};
};

/// The nodes that an edge joins.
struct Ends {
  NodeId producer = no_node;
  NodeId user = no_node;

  bool operator==(const Ends&) const = default;
};

struct Wire {
  std::vector<Point> curve;  ///< A start, then three points for each cubic Bézier segment.
  PerSide<bool> is_shown{};  ///< On one side only, if the step rewired it.
  bool has_arrow = true;
  PerSide<Ends> ends{};
};

/// Where a value leaves one piece or enters the next.
struct Port {
  NodeId key = no_node;
  Point at;
  PerSide<bool> is_shown{};
};

/// Part of a graph that dot has laid out by itself.
struct Piece {
  /// The box that shows the node on either side, or null. Stubs do not count.
  const Box* box_of(NodeId id) const;

  double width = 0;
  double height = 0;
  std::vector<Box> boxes;
  std::vector<Wire> wires;
  std::vector<Port> entries;
  std::vector<Port> exits;
};

struct Scene {
  struct Strip {
    std::shared_ptr<const Piece> piece;  ///< Null until it is laid out.
    Rect rect;
  };

  int step = 0;
  RegionId region;            ///< The one that is drawn: after the step, unless it dies there.
  std::vector<Strip> strips;  ///< From top to bottom.
  Rect bounds;
  Rect anchor;                ///< The node that was asked for, or else the one that the step rewrote.
  Rect focus;                 ///< That node, and whatever the step changed near it.
  bool is_beginning = false;  ///< There is no rewrite to look at, and the anchor is the first node.

  /// The index of the strip at this height, or of the nearest one.
  std::size_t strip_at(double y) const;
  const Box* box_at(Point point, Side side) const;
};

}  // namespace passlens::layout
