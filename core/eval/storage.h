#pragma once

#include <map>
#include <set>

#include "core/dialects/coco_objects.h"
#include "core/ir/step.h"

namespace passlens::coco {

/// When something happens: during one instruction, or by default after the last, when the outputs are read.
struct Moment {
  static constexpr Int end = std::numeric_limits<Int>::max();

  Int position = end;
  NodeId instruction = no_node;  ///< Of two at one position, the older node goes first.

  auto operator<=>(const Moment&) const = default;
};

/// One use of an object by a Load, a Copy, a Shuffle, an output, or an op that has not been lowered.
struct Read {
  Moment moment;
  Use use;
  NodeId object = no_node;

  auto operator<=>(const Read&) const = default;
};

/// A buffer, which lasts for as long as an object names it.
struct Bag {
  /// The positions of its first write, and of its last read or write.
  Int first() const { return writes.empty() ? Moment::end : writes.begin()->position; }
  Int last() const;
  /// Up to the end of its furthest object, which may be `Extent::open`.
  Int bytes() const { return ends.empty() ? 0 : *ends.rbegin(); }

  std::set<NodeId> objects;
  std::set<Moment> writes;
  std::set<Read> reads;
  std::multiset<Int> ends;
};

/// Who writes and who reads each bag of a graph, and when. It follows a step at the cost of what that step touched.
///
/// An op that is not an instruction is computed during the first instruction that needs it.
class Storage {
 public:
  explicit Storage(const Snapshot& graph);

  /// Takes in a valid step that the graph has just made. Returns each read that may now find something else.
  std::set<Read> update(const Step& step);

  const Snapshot& graph() const { return graph_; }
  const std::map<Int, Bag>& bags() const { return bags_; }
  /// Empty if no object names it.
  const Bag& bag(Int number) const;
  Moment moment(NodeId id) const { return id < entries_.size() ? entries_[id].moment : Moment(); }
  Read read(Use use) const { return {moment(use.user), use, graph_.operand(use).node}; }

  /// A number above every bag's.
  Int unused_bag() const { return bags_.empty() ? 0 : bags_.rbegin()->first + 1; }
  /// After every instruction, with room for others in between.
  Int next_position() const;
  /// The bags whose last use is before `position`, the latest first. Never more than a few dozen.
  Ints free_bags(Int position) const;

  static constexpr Int position_gap = 10;

 private:
  struct Place {
    Int bag = 0;
    Extent extent;
    std::optional<Moment> write;
  };
  struct FiledRead {
    Int bag = 0;
    Read read;

    bool operator==(const FiledRead&) const = default;
  };
  struct Entry {
    Moment moment;
    std::optional<Place> place;
    std::vector<FiledRead> reads;  ///< By slot. One with no object stands for any other operand.
  };

  void index_all();
  Moment moment_afresh(const NodeData& node) const;
  std::vector<NodeId> retime(std::vector<NodeId> pending);
  void file_object(NodeId id);
  void file_reads(NodeId id, std::set<Read>& touched);
  void edit_bag(Int number, const std::function<void(Bag&)>& edit);
  void add_reads_after(const Place& place, bool only_its_own, std::set<Read>& touched) const;

  const Snapshot& graph_;
  std::vector<Entry> entries_;  ///< By node. Empty until the graph has an object.
  std::map<Int, Bag> bags_;
  std::set<std::pair<Int, Int>> bags_by_last_use_;
  std::set<Moment> instructions_;
};

/// What is left of an extent as writes cover parts of it.
class Uncovered {
 public:
  explicit Uncovered(Extent whole);

  bool empty() const { return parts_.empty(); }
  bool overlaps(Extent extent) const;
  /// An open extent is not certain to cover anything.
  void cover(Extent extent);

 private:
  std::map<Int, Int> parts_;  ///< From each part's end to its beginning.
};

}  // namespace passlens::coco
