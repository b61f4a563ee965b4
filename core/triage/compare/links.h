#pragma once

#include <deque>

#include "core/eval/interpreter.h"
#include "core/triage/compare/report.h"

// One file, the leader, runs on its own. Wherever a value of the other, the follower, is linked to one of the leader's,
// its users are fed the leader's numbers. So each link is judged on the error of its own two regions alone.
namespace passlens::pairing {

struct Link {
  ValueId leader;
  ValueId follower;
  Arrangement arrangement;  ///< From the follower's shape to the leader's.
  Evidence evidence = Evidence::values;
  Region leader_region = {};
  Region follower_region = {};
  Stored computed = {};  ///< By the follower's region, in the leader's shape.
  Judgement judgement = {};
};

/// The links so far. Any change can be taken back, so that a link can be tried out.
class Links {
 public:
  Links(const Subject& leading, const Subject& following) : leader(leading), follower(following) {}

  /// Null if there is none.
  const Link* of_leader(ValueId value) const;
  /// Several values of the leader may stand for one of the follower: a tensor, and the same tensor reshaped or
  /// quantised. This is the link that leads to one of `preferred`, or else the first.
  const Link* of_follower(ValueId value, std::span<const ValueId> preferred = {}) const;
  std::vector<const Link*> all() const;
  /// The place in the follower of the value that was linked last.
  int front() const { return links_.empty() ? 0 : follower.place(links_.back().follower.node); }

  void add(Link link);
  void remove(const Link& link);
  /// Removes every link to either value, and to what the leader's stood for.
  void release(ValueId leader_value, ValueId follower_value = {});

  std::size_t mark() const { return journal_.size(); }
  void rewind(std::size_t mark);

  /// From the nearest linked values, as if `root` were not linked itself.
  Region leader_region(ValueId root, std::size_t most_nodes = std::numeric_limits<std::size_t>::max()) const;

  const Subject& leader;
  const Subject& follower;

 private:
  using Index = std::unordered_map<ValueId, std::vector<std::size_t>>;

  std::vector<std::size_t> active(const Index& index, ValueId value) const;
  void toggle(std::size_t number);

  std::deque<Link> links_;
  std::vector<bool> is_active_;
  std::vector<std::size_t> journal_;
  Index by_leader_;
  Index by_follower_;
};

/// The follower's values when it is fed through the links as they are now.
class Feeding {
 public:
  /// `anchors` are the leader's values that the comparison starts from.
  Feeding(const Links& links, std::vector<ValueId> anchors);
  Feeding(const Feeding&) = delete;
  Feeding& operator=(const Feeding&) = delete;

  /// In the units of `counterpart`, if it has none. Throws if it cannot be evaluated.
  Stored numbers(ValueId value, const Type& counterpart);
  const Link* link_of(ValueId value) const { return links_.of_follower(value, anchors_); }
  /// The type that a linked value is fed in.
  Type type_fed(const Link& link) const;

 private:
  Term bind(ValueId value) const;

  const Links& links_;
  std::vector<ValueId> anchors_;
  Interpreter interpreter_;
};

}  // namespace passlens::pairing
