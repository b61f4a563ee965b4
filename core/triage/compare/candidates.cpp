#include "core/triage/compare/candidates.h"

#include <map>
#include <set>

#include "core/ir/text.h"

namespace passlens::pairing {
namespace {

constexpr double convincing_distance = 0.02;
/// Numbers this close may be one of many copies, such as the zeros of a dead layer, so the wiring must decide.
constexpr double same_distance = 1e-5;
/// A compiler spells one op as at most about this many in a row.
constexpr int near_ops_for_one = 12;
constexpr int far_ops_for_one = 48;
constexpr int far_generations = 3;
/// With more users than this, a value leads into many branches that have nothing to do with each other.
constexpr std::size_t crowd = 32;
constexpr std::size_t next_in_line = 4;

/// How far a value of the follower is from linked ones.
struct Distance {
  int ops = 0;
  int layers = 0;
  bool may_move_axes = false;
};

bool may_move_axes(const NodeData& node) {
  const std::string name = lower_case(node.op->short_name());
  return name == "transpose" || name == "reshape" || name == "einsum" || name.find("matmul") != std::string::npos ||
         name == "fully_connected" || node.op->region_count > 0 || !node.problem.empty();
}

std::set<ValueId> starting_points(const Region& region, Search search, const Links& links) {
  std::set<ValueId> starts;
  std::vector<ValueId> generation = region.boundary;
  for (int age = 0; age < (search == Search::near ? 1 : far_generations); ++age) {
    for (const ValueId anchor : std::exchange(generation, {})) {
      const Link* link = links.of_leader(anchor);
      if (link == nullptr) continue;
      starts.insert(link->follower);
      generation.insert(generation.end(), link->leader_region.boundary.begin(), link->leader_region.boundary.end());
    }
  }
  return starts;
}

/// Measures values of the follower against one of the leader.
class Gauge {
 public:
  Gauge(ValueId value, const Region& region, const Links& links, Memo& memo, std::stop_token stop)
      : region_(region),
        links_(links),
        memo_(memo),
        stop_(std::move(stop)),
        type_(links.leader.type(value)),
        range_(links.leader.range(value)),
        numbers_(links.leader.numbers(value)),
        feeding_(links, region.boundary) {}

  void measure(ValueId candidate, int layers, const std::function<bool(const Arrangement&)>& is_possible,
               std::vector<Candidate>& found) {
    Type type = links_.follower.type(candidate);
    if (type.is_static() && element_count(type.dims()) != element_count(type_.dims())) return;
    Tensor real;
    try {
      const Stored numbers = feeding_.numbers(candidate, type_);
      type = numbers.raw.type();
      if (element_count(type.dims()) == element_count(type_.dims())) real = memo_.compute(numbers.real(), stop_);
    } catch (const Error&) {
      // It may still be the counterpart, of an op that passlens does not know.
      if (!type.is_static()) type.shape = type_.shape;
    }
    for (Arrangement& way : arrangements(type.dims(), type_.dims())) {
      if (!way.permutation.empty() && !is_possible(way)) continue;
      const double distance = real ? sample_for(candidate).distance(real, way) : 1;
      found.push_back({candidate, std::move(way), distance, layers, distance < same_distance ? misfit(candidate) : 0});
    }
  }

  /// Among equals, one that is free goes first, then one that is wired alike, and then one with the same shape.
  void sort(std::vector<Candidate>& found) const {
    std::ranges::stable_sort(found, {}, [&](const Candidate& c) {
      return std::tuple(c.distance, links_.of_follower(c.value) != nullptr, c.misfit,
                        c.arrangement.from != c.arrangement.to);
    });
  }

 private:
  int misfit(ValueId candidate) const {
    const Region own =
        links_.follower.region_behind(candidate, [&](ValueId value) { return links_.of_follower(value); });
    const std::set<ValueId> expected = starting_points(region_, Search::near, links_);
    const auto shared = std::ranges::count_if(own.boundary, [&](ValueId value) { return expected.contains(value); });
    const bool are_related = std::ranges::any_of(region_.nodes, [&](NodeId led) {
      const Category category = links_.leader.graph()[led].op->category;
      return std::ranges::any_of(own.nodes, [&](NodeId id) { return links_.follower.graph()[id].is(category); });
    });
    return static_cast<int>(std::ssize(own.boundary) + std::ssize(expected) - (2 * shared)) + (are_related ? 0 : 1);
  }

  const Sample& sample_for(ValueId candidate) {
    const Type type = in_units_of(type_, links_.follower.type(candidate));
    const auto found = samples_.find(type.quantization.get());
    if (found != samples_.end()) return found->second;
    const Tensor real = memo_.compute(Stored{numbers_.raw, type.quantization}.real(), stop_);
    return samples_.try_emplace(type.quantization.get(), real, step_of(type), range_).first->second;
  }

  Region region_;
  const Links& links_;
  Memo& memo_;
  std::stop_token stop_;
  Type type_;
  Range range_;
  Stored numbers_;
  Feeding feeding_;
  std::map<const Quantization*, Sample> samples_;
};

/// Whether the node has a counterpart already, or only leads to nodes that have.
bool is_spent(NodeId id, const Links& links, int depth = 4) {
  if (links.of_follower({id}) != nullptr) return true;
  const std::span<const Use> uses = links.follower.graph().uses(id);
  return depth > 0 && uses.size() == 1 && is_spent(uses[0].user, links, depth - 1);
}

/// The users of a value in the follower that are worth a look, by place. Of a crowd, `is_hasty` takes only those that
/// are next in line, since two files mostly have their branches in the same order.
std::vector<std::pair<int, NodeId>> users_of(ValueId value, const Links& links, bool is_hasty) {
  const std::span<const Use> uses = links.follower.graph().uses(value.node);
  const int earliest = uses.size() > crowd && is_hasty ? links.front() : 0;
  std::vector<std::pair<int, NodeId>> users;
  for (const Use use : uses) {
    if (const int place = links.follower.place(use.user); place >= earliest) users.emplace_back(place, use.user);
  }
  if (uses.size() <= crowd) return users;
  if (is_hasty && users.size() > next_in_line) {
    std::ranges::nth_element(users, users.begin() + next_in_line);
    users.resize(next_in_line);
  }
  std::erase_if(users, [&](const auto& user) { return is_spent(user.second, links); });
  return users;
}

/// If any order would do for an op that only reorders, a wrong order would pass, and the next op get the blame.
bool only_reorders(const Subject& leader, ValueId value, const Region& region) {
  return region.boundary.size() == 1 && leader.at(region.boundary[0]).term &&
         element_count(leader.type(region.boundary[0]).dims()) == element_count(leader.type(value).dims()) &&
         std::ranges::all_of(region.nodes, [&](NodeId id) { return leader.graph()[id].is(Category::shape); });
}

/// Where no op moves an axis, a result has the layout of its operands. Without this, a filter that is wrongly
/// transposed would pass for a right one between transposed images.
bool keeps_layout(const Arrangement& way, const Region& region, const Links& links) {
  const auto large_axes = [](const Ints& dims) { return std::ssize(dims) - std::ranges::count(dims, 1); };
  bool has_model = false;
  for (const ValueId anchor : region.boundary) {
    const Link* link = links.of_leader(anchor);
    if (link == nullptr || large_axes(link->arrangement.to) != large_axes(way.to)) continue;
    if (link->arrangement.permutation == way.permutation) return true;
    has_model |= large_axes(link->arrangement.from) == large_axes(way.from);
  }
  return !has_model && way.from != way.to;
}

std::vector<Candidate> search_for(ValueId value, const Region& region, Search search, bool is_hasty, const Links& links,
                                  Memo& memo, const std::stop_token& stop) {
  const Subject& follower = links.follower;
  const bool is_near = search == Search::near;
  const Distance limit{(is_near ? near_ops_for_one : far_ops_for_one) + (4 * static_cast<int>(region.nodes.size())),
                       region.layers + (is_near ? 0 : 1)};
  const bool may_permute = !only_reorders(links.leader, value, region);
  const bool leader_moves_axes =
      std::ranges::any_of(region.nodes, [&](NodeId id) { return may_move_axes(links.leader.graph()[id]); });
  Gauge gauge(value, region, links, memo, stop);
  std::vector<Candidate> found;
  const auto measure = [&](ValueId candidate, const Distance& distance) {
    const auto is_possible = [&](const Arrangement& way) {
      return may_permute && (leader_moves_axes || distance.may_move_axes || keeps_layout(way, region, links));
    };
    gauge.measure(candidate, distance.layers, is_possible, found);
  };

  std::unordered_map<ValueId, Distance> reached;
  std::map<int, NodeId> waiting;
  const auto reach = [&](ValueId next, Distance distance) {
    reached[next] = distance;
    for (const auto& user : users_of(next, links, is_hasty)) waiting.insert(user);
  };
  for (const ValueId start : starting_points(region, search, links)) reach(start, {});
  // The leader's op may leave the numbers as they are, as a reshape or a requantisation does.
  for (const ValueId start : starting_points(region, Search::near, links)) measure(start, {});

  bool is_convinced = false;
  while (!waiting.empty()) {
    const NodeData& node = follower.graph()[waiting.extract(waiting.begin()).mapped()];
    Distance distance;
    bool is_ready = true;
    for (const ValueId operand : node.operands) {
      if (const auto known = reached.find(operand); known != reached.end()) {
        distance = {std::max(distance.ops, known->second.ops), std::max(distance.layers, known->second.layers),
                    distance.may_move_axes || known->second.may_move_axes};
      } else if (operand && follower.at(operand).varies && links.of_follower(operand) == nullptr) {
        is_ready = false;
      }
    }
    distance = {distance.ops + 1, distance.layers + (is_layer(node) ? 1 : 0),
                distance.may_move_axes || may_move_axes(node)};
    if (!is_ready || distance.ops > limit.ops || distance.layers > limit.layers) continue;
    const std::size_t first_new = found.size();
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      const ValueId result{node.id, i};
      if (follower.at(result).varies && links.of_follower(result) == nullptr) measure(result, distance);
    }
    const auto convinces = [](const Candidate& candidate) {
      return candidate.distance < convincing_distance && candidate.misfit == 0;
    };
    if (is_near && !is_convinced && std::ranges::any_of(std::span(found).subspan(first_new), convinces)) {
      is_convinced = true;
      waiting.clear();
    }
    const auto is_perfect = [](const Candidate& c) {
      return c.distance == 0 && c.misfit == 0 && c.arrangement.from == c.arrangement.to;
    };
    if (is_near && std::ranges::any_of(std::span(found).subspan(first_new), is_perfect)) break;
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      if (follower.at({node.id, i}).varies && !reached.contains({node.id, i})) reach({node.id, i}, distance);
    }
  }
  gauge.sort(found);
  return found;
}

}  // namespace

std::vector<Candidate> candidates_for(ValueId value, const Region& region, Search search, const Links& links,
                                      Memo& memo, const std::stop_token& stop) {
  const auto is_crowded = [&](ValueId start) { return links.follower.graph().uses(start.node).size() > crowd; };
  if (search == Search::near && std::ranges::any_of(starting_points(region, search, links), is_crowded)) {
    std::vector<Candidate> found = search_for(value, region, search, true, links, memo, stop);
    if (!found.empty() && found[0].distance < convincing_distance && found[0].misfit == 0) return found;
  }
  return search_for(value, region, search, false, links, memo, stop);
}

std::vector<Candidate> readings_of(ValueId follower_value, ValueId value, const Links& links, Memo& memo,
                                   const std::stop_token& stop) {
  Gauge gauge(value, links.leader_region(value), links, memo, stop);
  std::vector<Candidate> found;
  // Where the shapes are the same, so must the order be.
  gauge.measure(follower_value, 0, [](const Arrangement& way) { return way.from != way.to; }, found);
  gauge.sort(found);
  return found;
}

}  // namespace passlens::pairing
