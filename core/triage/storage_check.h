#pragma once

#include "core/eval/storage.h"
#include "core/triage/step_check.h"

namespace passlens::triage {

/// A View or a Shuffle counts stored elements, so it changes when its source is only stored differently. This adds
/// those of which the step did that to the region.
Region with_readers_of_stored_elements(Region region, const Snapshot& before, const Snapshot& after, const Step& step);

/// The second half of judging a step. The first takes every object to stay as it was written; this asks whether each
/// read of a bag that the step touched really finds its object there.
class StorageCheck {
 public:
  /// `graph` is the one that moves on from step to step.
  explicit StorageCheck(const Snapshot& graph) : storage_(graph) {}

  /// Takes in the step that the graph has just made.
  void notice(const Step& step);
  /// Compares what the step's reads find with what they should, in a world that has taken the step in.
  Judgement judge(const Step& step, const World& world, Memo& memo, const std::stop_token& stop) const;
  /// The step is to blame for those reads, and later ones are not.
  void put_down_to_this_step();

 private:
  Region region_around(const coco::Read& read) const;

  coco::Storage storage_;
  /// Reads that find something other than their object's own write. It may still be the same numbers.
  std::vector<coco::Read> suspects_;
  std::set<Use> spoiled_;
};

}  // namespace passlens::triage
