#include "core/layout/ranking.h"

namespace passlens::layout {

std::vector<int> ranks_of(const Sketch& sketch) {
  std::vector<std::vector<std::uint32_t>> users(sketch.shapes.size());
  std::vector<int> waiting_for(sketch.shapes.size());
  for (const Sketch::Edge& edge : sketch.edges) {
    users[edge.from].push_back(edge.to);
    ++waiting_for[edge.to];
  }
  std::vector<std::uint32_t> order;
  std::vector<int> ranks(sketch.shapes.size(), 1);
  // Both sides together may have a cycle. Then no shape is ready, and the first that is left goes next.
  for (const bool breaks_cycles : {false, true}) {
    for (std::uint32_t start = 0; start < users.size(); ++start) {
      if (waiting_for[start] < 0 || (waiting_for[start] > 0 && !breaks_cycles)) continue;
      waiting_for[order.emplace_back(start)] = -1;
      for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
        std::erase_if(users[order[next]], [&](std::uint32_t user) { return waiting_for[user] < 0; });
        for (const std::uint32_t user : users[order[next]]) {
          ranks[user] = std::max(ranks[user], ranks[order[next]] + 1);
          if (--waiting_for[user] == 0) waiting_for[order.emplace_back(user)] = -1;
        }
      }
    }
  }
  const int last = std::ranges::max(ranks);
  for (const std::uint32_t shape : std::views::reverse(order)) {
    int highest_user = last + 1;
    for (const std::uint32_t user : users[shape]) highest_user = std::min(highest_user, ranks[user]);
    if (!users[shape].empty()) ranks[shape] = highest_user - 1;
  }
  int top = last;
  int bottom = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (sketch.shapes[i].rank != Sketch::Rank::any) continue;
    top = std::min(top, ranks[i]);
    bottom = std::max(bottom, ranks[i]);
  }
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (sketch.shapes[i].rank != Sketch::Rank::any)
      ranks[i] = sketch.shapes[i].rank == Sketch::Rank::first ? top - 1 : bottom + 1;
  }
  return ranks;
}

}  // namespace passlens::layout
