#include "core/layout/dot.h"

#include <gvc.h>

#include <mutex>

#include "core/layout/ranking.h"

#ifdef _WIN32
extern "C" __declspec(dllimport) gvplugin_library_t gvplugin_dot_layout_LTX_library;
#else
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;  // NOLINT(readability-identifier-naming)
#endif

namespace passlens::layout {
namespace {

constexpr double points_per_inch = 72;

/// Older versions of Graphviz take strings that are not const.
void set(void* object, std::string name, std::string value) {
  std::string fallback;
  agsafeset(object, name.data(), value.data(), fallback.data());
}

std::string inches(double points) { return fmt::format("{:.4f}", points / points_per_inch); }

/// With the one plug-in that is linked, and no search for others.
GVC_t* make_context() {
  GVC_t* const context = gvContextPlugins(nullptr, 0);
  gvAddLibrary(context, &gvplugin_dot_layout_LTX_library);
  return context;
}

Coordinates run_dot(const Sketch& sketch) {
  // Graphviz keeps its state in globals.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static GVC_t* const context = make_context();

  std::string name = "piece";
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> owner(agopen(name.data(), Agdirected, nullptr), agclose);
  Agraph_t* const graph = owner.get();
  set(graph, "ranksep", inches(static_cast<double>(sketch.rank_gap)));
  set(graph, "nodesep", inches(20));
  const auto rank_group = [&](std::string group_name) {
    Agraph_t* group = agsubg(graph, group_name.data(), 1);
    set(group, "rank", "same");
    return group;
  };

  std::vector<Agnode_t*> nodes;
  for (const Sketch::Shape& shape : sketch.shapes) {
    name = std::to_string(nodes.size());
    Agnode_t* const node = nodes.emplace_back(agnode(graph, name.data(), 1));
    set(node, "shape", "box");
    set(node, "fixedsize", "true");
    set(node, "label", "");  // With no text to measure, Graphviz loads no fonts.
    set(node, "width", inches(shape.width));
    set(node, "height", inches(shape.height));
    if (shape.rank != Sketch::Rank::any)
      agsubnode(rank_group(shape.rank == Sketch::Rank::first ? "first" : "last"), node, 1);
  }
  const std::vector<int> ranks = ranks_of(sketch);
  std::vector<Agedge_t*> edges;
  for (const Sketch::Edge& edge : sketch.edges) {
    edges.push_back(agedge(graph, nodes[edge.from], nodes[edge.to], nullptr, 1));
    set(edges.back(), "dir", "none");
    set(edges.back(), "minlen", std::to_string(std::max(1, std::abs(ranks[edge.to] - ranks[edge.from]))));
    set(edges.back(), "weight", std::to_string(edge.weight));
  }

  require(gvLayout(context, graph, "dot") == 0, "Graphviz could not lay the graph out");
  const boxf bounds = GD_bb(graph);
  const auto flip = [&](pointf point) { return Point{point.x - bounds.LL.x, bounds.UR.y - point.y}; };
  Coordinates result{.width = bounds.UR.x - bounds.LL.x, .height = bounds.UR.y - bounds.LL.y};
  for (Agnode_t* node : nodes) result.centres.push_back(flip(ND_coord(node)));
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Point from = result.centres[sketch.edges[i].from];
    const Point to = result.centres[sketch.edges[i].to];
    std::vector<Point>& curve = result.curves.emplace_back(std::vector{from, from, to, to});
    const splines* const routed = ED_spl(edges[i]);
    if (routed == nullptr || routed->size == 0) continue;
    curve.clear();
    for (const pointf point : std::span(routed->list[0].list, routed->list[0].size)) curve.push_back(flip(point));
  }
  gvFreeLayout(context, graph);
  return result;
}

}  // namespace

const Coordinates& Dot::lay_out(const Sketch& sketch) {
  constexpr std::size_t most_remembered = 4096;
  const Hash key = hash_of(sketch.shapes, sketch.edges, sketch.rank_gap);
  if (const auto found = by_structure_.find(key); found != by_structure_.end()) return found->second;
  if (by_structure_.size() >= most_remembered) by_structure_.clear();
  return by_structure_.emplace(key, sketch.shapes.empty() ? Coordinates() : run_dot(sketch)).first->second;
}

}  // namespace passlens::layout
