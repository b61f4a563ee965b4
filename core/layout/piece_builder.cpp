#include "core/layout/piece_builder.h"

#include "core/ir/text.h"

namespace passlens::layout {
namespace {

constexpr std::size_t most_stubs_at_one_node = 5;
/// dot's time follows the summed length of the edges, in ranks, and it cannot be interrupted.
constexpr int most_total_length = 900;
constexpr Int rank_gap_for_values = 88;

/// Where the curve first comes down to the height `y`.
double x_at(const std::vector<Point>& curve, double y) {
  constexpr int samples = 16;
  for (std::size_t i = 0; i + 3 < curve.size(); i += 3) {
    for (int sample = 0; sample <= samples; ++sample) {
      const double t = static_cast<double>(sample) / samples;
      const double s = 1 - t;
      const auto blend = [&](double Point::* axis) {
        return (s * s * s * curve[i].*axis) + (3 * s * s * t * curve[i + 1].*axis) +
               (3 * s * t * t * curve[i + 2].*axis) + (t * t * t * curve[i + 3].*axis);
      };
      if (blend(&Point::y) >= y) return blend(&Point::x);
    }
  }
  return curve.back().x;
}

class PieceBuilder {
 public:
  PieceBuilder(const StepView& view, std::function<std::size_t(NodeId)> piece_of)
      : view_(view), piece_of_(std::move(piece_of)) {}

  Piece build(std::vector<NodeId> slots, Dot& dot) {
    std::erase_if(slots, [&](NodeId id) { return view_.slot(id) != id; });
    for (const NodeId slot : slots) node_vertex(slot);
    find_overlong_edges(slots);
    for (const NodeId slot : slots) {
      for (const Side side : sides) connect_operands(side, slot);
      for (const Side side : sides) connect_distant_users(side, slot);
    }
    return place(dot.lay_out(sketch()));
  }

 private:
  enum class Kind : std::uint8_t { node, entry, exit, stub_in, stub_out };
  struct Vertex {
    Kind kind;
    NodeId key;
    Box box;
  };
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    PerSide<bool> is_shown{};
    PerSide<Ends> ends{};
  };

  std::uint32_t vertex(Kind kind, NodeId key, NodeId second_key = no_node) {
    const auto [entry, is_new] = vertex_index_.try_emplace({kind, key, second_key}, vertices_.size());
    if (is_new) vertices_.push_back({kind, key, {.is_stub = kind != Kind::node}});
    return entry->second;
  }

  std::uint32_t node_vertex(NodeId slot) {
    const std::size_t count = vertices_.size();
    const std::uint32_t index = vertex(Kind::node, slot);
    if (index == count) vertices_.back().box.faces = {view_.face(before, slot), view_.face(after, slot)};
    return index;
  }

  void link(Side side, std::uint32_t from, std::uint32_t to, Ends ends) {
    const auto [entry, is_new] = link_index_.try_emplace({from, to}, links_.size());
    if (is_new) links_.push_back({from, to});
    links_[entry->second].is_shown[side] = true;
    links_[entry->second].ends[side] = ends;
  }

  /// A constant that the step touched is drawn beside each of its users, unless it took the slot of a node.
  bool is_local_constant(NodeId id) const { return view_.slot(id) == id && view_.either(id)->is(Category::constant); }

  void find_overlong_edges(const std::vector<NodeId>& slots) {
    struct Span {
      std::uint32_t from;
      std::uint32_t to;
      int length = 0;
    };
    std::vector<Span> spans;
    for (std::uint32_t to = 0; to < slots.size(); ++to) {
      for (const ValueId operand : view_.either(view_.occupant(after, slots[to]))->operands) {
        const auto from = vertex_index_.find({Kind::node, view_.slot(operand.node), no_node});
        if (from != vertex_index_.end() && !view_.is_hub(operand.node)) spans.push_back({from->second, to});
      }
    }
    // dot ranks each node somewhere between as early and as late as it can stand.
    std::vector<int> early(slots.size());
    std::vector<int> late(slots.size());
    for (const Span& span : spans) early[span.to] = std::max(early[span.to], early[span.from] + 1);
    for (const Span& span : std::views::reverse(spans)) late[span.from] = std::min(late[span.from], late[span.to] - 1);
    int total = 0;
    for (Span& span : spans)
      total += span.length = std::min(early[span.to] - early[span.from], late[span.to] - late[span.from]);
    std::ranges::stable_sort(spans, std::greater<>(), &Span::length);
    for (auto span = spans.begin(); total > most_total_length && span->length > 2; total -= (span++)->length) {
      overlong_.emplace(slots[span->from], slots[span->to]);
    }
  }

  /// How many pieces down an edge goes, or nothing if it is to be a stub.
  std::optional<std::size_t> reach(NodeId producer, NodeId user) const {
    const NodeId from = view_.slot(producer);
    const NodeId to = view_.slot(user);
    if (view_.is_hub(producer) || overlong_.contains({from, to})) return std::nullopt;
    const std::size_t distance = piece_of_(to) - piece_of_(from);
    return distance <= 1 ? std::optional(distance) : std::nullopt;
  }

  void connect_operands(Side side, NodeId slot) {
    const NodeVersion user = view_.node(side, view_.occupant(side, slot));
    if (!user) return;
    const std::uint32_t target = node_vertex(slot);
    std::vector<NodeId> distant;
    for (const ValueId operand : user->operands) {
      if (!operand || !view_.has_box(operand.node)) continue;
      const std::optional<std::size_t> distance = is_local_constant(operand.node) ? 0 : reach(operand.node, user->id);
      if (!distance) {
        distant.push_back(operand.node);
        continue;
      }
      const NodeId source = view_.slot(operand.node);
      link(side, *distance == 0 ? node_vertex(source) : vertex(Kind::entry, source), target, {operand.node, user->id});
    }
    for (std::size_t i = 0; i < std::min(distant.size(), most_stubs_at_one_node); ++i) {
      const NodeVersion producer = view_.node(side, distant[i]);
      if (!producer) continue;
      const bool stands_for_rest = i + 1 == most_stubs_at_one_node && distant.size() > most_stubs_at_one_node;
      const std::uint32_t stub = vertex(Kind::stub_in, view_.slot(producer->id), slot);
      const std::string name = producer->is_boundary() ? producer->name : label(*producer);
      vertices_[stub].box.faces[side] = {
          .node = producer,
          .caption = stands_for_rest ? fmt::format("{} more operands", distant.size() - i) : "from " + name};
      link(side, stub, target, {producer->id, user->id});
    }
  }

  void connect_distant_users(Side side, NodeId slot) {
    const NodeId producer = view_.occupant(side, slot);
    if (!view_.node(side, producer)) return;
    std::vector<NodeId> distant;
    for (const NodeId user : view_.users(side, producer)) {
      const std::optional<std::size_t> distance = reach(producer, user);
      if (!distance) distant.push_back(user);
      if (distance == 1) link(side, node_vertex(slot), vertex(Kind::exit, slot), {producer, user});
    }
    if (distant.empty()) return;
    const NodeVersion first = view_.node(side, distant.front());
    const std::uint32_t stub = vertex(Kind::stub_out, slot);
    vertices_[stub].box.faces[side] = {
        .node = first,
        .caption = distant.size() == 1 ? "to " + label(*first) : fmt::format("to {} users", distant.size())};
    link(side, node_vertex(slot), stub, {producer, first->id});
  }

  Sketch sketch() {
    Sketch result;
    if (view_.detail().small_values) result.rank_gap = rank_gap_for_values;
    for (auto& [kind, key, box] : vertices_) {
      const bool is_port = kind == Kind::entry || kind == Kind::exit;
      box.rect.width = is_port                  ? 1
                       : box.is_stub            ? metrics::stub_width
                       : is_local_constant(key) ? metrics::constant_width
                                                : metrics::node_width;
      box.rect.height = is_port       ? 1
                        : box.is_stub ? metrics::stub_height
                                      : std::max(box.faces[before].height(), box.faces[after].height());
      const Sketch::Rank rank = !is_port              ? Sketch::Rank::any
                                : kind == Kind::entry ? Sketch::Rank::first
                                                      : Sketch::Rank::last;
      result.shapes.push_back(
          {static_cast<std::int32_t>(box.rect.width), static_cast<std::int32_t>(box.rect.height), rank});
    }
    // The first edge into a node is usually the model's main line.
    std::vector<bool> is_reached(vertices_.size());
    for (const Link& edge : links_) {
      result.edges.push_back({edge.from, edge.to, is_reached[edge.to] ? 1U : 4U});
      is_reached[edge.to] = true;
    }
    return result;
  }

  /// Beside the edges that leave the box, on whichever side they take less room.
  void place_captions(std::uint32_t index, const Coordinates& coordinates, const std::vector<std::size_t>& outgoing) {
    constexpr double drop = 11;
    constexpr double gap = 5;
    constexpr double glyph_width = 6.8;
    Box& box = vertices_[index].box;
    const double centre = coordinates.centres[index].x;
    const double y = box.rect.y + box.rect.height + drop;
    const double overhang = box.rect.width / 2 + 14;
    double left = centre;
    double right = centre;
    for (const std::size_t edge : outgoing) {
      for (const double height : {y - gap, y + gap}) {
        const double x = x_at(coordinates.curves[edge], height);
        if (std::abs(x - centre) > overhang) continue;
        left = std::min(left, x);
        right = std::max(right, x);
      }
    }
    const bool is_leftward = centre - left + gap < right - centre;
    for (Face& face : box.faces) {
      // It may cover an edge, but never reaches under a neighbour.
      const auto glyphs = std::ranges::count_if(face.caption, [](unsigned char c) { return (c & 0xC0U) != 0x80U; });
      const double furthest = overhang - (glyph_width * static_cast<double>(glyphs));
      const double offset = std::min(furthest, (is_leftward ? centre - left : right - centre) + gap);
      face.is_caption_leftward = is_leftward;
      face.caption_at = {is_leftward ? centre - offset : centre + offset, y};
    }
  }

  Piece place(const Coordinates& coordinates) {
    Piece piece{.width = coordinates.width, .height = coordinates.height};
    std::vector<std::vector<std::size_t>> outgoing(vertices_.size());
    std::vector<PerSide<bool>> is_linked(vertices_.size());
    for (std::size_t i = 0; i < links_.size(); ++i) {
      const Link& edge = links_[i];
      Wire& wire = piece.wires.emplace_back(
          Wire{coordinates.curves[i], edge.is_shown, vertices_[edge.to].kind != Kind::exit, edge.ends});
      if (vertices_[edge.from].kind == Kind::entry) wire.curve.front() = coordinates.centres[edge.from];
      if (!wire.has_arrow) wire.curve.back() = coordinates.centres[edge.to];
      outgoing[edge.from].push_back(i);
      for (const Side side : sides) {
        if (edge.is_shown[side]) is_linked[edge.from][side] = is_linked[edge.to][side] = true;
      }
    }
    for (std::uint32_t i = 0; i < vertices_.size(); ++i) {
      auto& [kind, key, box] = vertices_[i];
      const Point centre = coordinates.centres[i];
      box.rect = box.rect.moved({centre.x - (box.rect.width / 2), centre.y - (box.rect.height / 2)});
      if (kind == Kind::node) place_captions(i, coordinates, outgoing[i]);
      if (kind == Kind::entry || kind == Kind::exit) {
        (kind == Kind::entry ? piece.entries : piece.exits).push_back({key, centre, is_linked[i]});
      } else {
        piece.boxes.push_back(std::move(box));
      }
    }
    return piece;
  }

  const StepView& view_;
  std::function<std::size_t(NodeId)> piece_of_;
  std::vector<Vertex> vertices_;
  std::vector<Link> links_;
  std::map<std::tuple<Kind, NodeId, NodeId>, std::uint32_t> vertex_index_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> link_index_;
  std::set<std::pair<NodeId, NodeId>> overlong_;
};

}  // namespace

Piece build_piece(const StepView& view, std::vector<NodeId> slots, std::function<std::size_t(NodeId)> piece_of,
                  Dot& dot) {
  return PieceBuilder(view, std::move(piece_of)).build(std::move(slots), dot);
}

}  // namespace passlens::layout
