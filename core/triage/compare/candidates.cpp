#include "core/triage/compare/candidates.h"

#include <map>
#include <set>

#include "core/ir/text.h"

namespace passlens::pairing {
namespace {

constexpr double convincing_distance = 0.02;
/// A compiler spells one op as at most about this many in a row.
constexpr int near_ops_for_one = 12;
constexpr int far_ops_for_one = 48;
constexpr int far_generations = 3;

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

/// Measures values of the follower against one of the leader.
class Gauge {
 public:
  Gauge(ValueId value, const Region& region, const Links& links, Memo& memo, std::stop_token stop)
      : links_(links),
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
      found.push_back({candidate, std::move(way), distance, layers});
    }
  }

  /// Among equals, one that is free goes first, and then one with the same shape.
  void sort(std::vector<Candidate>& found) const {
    std::ranges::stable_sort(found, {}, [&](const Candidate& c) {
      return std::tuple(c.distance, links_.of_follower(c.value) != nullptr, c.arrangement.from != c.arrangement.to);
    });
  }

 private:
  const Sample& sample_for(ValueId candidate) {
    const Type type = in_units_of(type_, links_.follower.type(candidate));
    const auto found = samples_.find(type.quantization.get());
    if (found != samples_.end()) return found->second;
    const Tensor real = memo_.compute(Stored{numbers_.raw, type.quantization}.real(), stop_);
    return samples_.try_emplace(type.quantization.get(), real, step_of(type), range_).first->second;
  }

  const Links& links_;
  Memo& memo_;
  std::stop_token stop_;
  Type type_;
  Range range_;
  Stored numbers_;
  Feeding feeding_;
  std::map<const Quantization*, Sample> samples_;
};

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

}  // namespace

std::vector<Candidate> candidates_for(ValueId value, const Region& region, Search search, const Links& links,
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
    for (const Use use : follower.graph().uses(next.node)) {
      if (follower.place(use.user) >= 0) waiting.emplace(follower.place(use.user), use.user);
    }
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
    const auto convinces = [](const Candidate& candidate) { return candidate.distance < convincing_distance; };
    if (is_near && !is_convinced && std::ranges::any_of(std::span(found).subspan(first_new), convinces)) {
      is_convinced = true;
      waiting.clear();
    }
    const auto is_perfect = [](const Candidate& c) {
      return c.distance == 0 && c.arrangement.from == c.arrangement.to;
    };
    if (is_near && std::ranges::any_of(std::span(found).subspan(first_new), is_perfect)) break;
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      if (follower.at({node.id, i}).varies && !reached.contains({node.id, i})) reach({node.id, i}, distance);
    }
  }
  gauge.sort(found);
  return found;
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
