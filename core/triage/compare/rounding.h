#pragma once

#include <set>

#include "core/triage/compare/subject.h"

namespace passlens::pairing {

/// Where one region rounds coarsely: its quantised or 16-bit weights and values.
class Rounding {
 public:
  /// What the region is fed, and whether that was rounded on its way in.
  struct Fed {
    Term term;
    bool is_rounded = false;
  };

  Rounding(const Subject& subject, ValueId root, std::unordered_map<ValueId, Fed> boundary);

  ValueId root() const { return root_; }
  /// Absent for a value that the region computes.
  Term fed(ValueId value) const;
  /// Whether it computes a quantised value besides its root.
  bool may_saturate_inside() const;
  /// Equal for regions that round to the same grids.
  std::set<Hash> grids() const;
  /// Whether a saved tensor stands in for an op that rounds, whose rounding dithering therefore cannot show.
  bool has_hidden_rounding() const { return has_hidden_rounding_; }
  /// The root, with everything that was rounded on the way to it moved by one step, up or down at random.
  /// With `as_if_quantized`, float weights move as 8-bit ones would.
  Term dithered(Int seed, bool as_if_quantized) const;

 private:
  /// Those in the regions of conditionals and loops too.
  std::vector<NodeId> all_nodes() const;

  const Subject& subject_;
  ValueId root_;
  std::unordered_map<ValueId, Fed> boundary_;
  std::vector<NodeId> nodes_;  ///< Weights and the work on them too.
  bool has_hidden_rounding_ = false;
};

/// Equal for types that round to the same grid, and for all that are not coarse.
Hash grid_of(const Type& type);

}  // namespace passlens::pairing
