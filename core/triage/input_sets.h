#pragma once

#include <array>

#include "core/ir/term.h"
#include "core/triage/region.h"

namespace passlens::triage {

/// Made-up values for a step's boundary. Fed to the model they would never arrive there: a bias or a normalisation
/// erases their scale.
struct InputSet {
  enum class Kind : std::uint8_t {
    signed_values,  ///< Both signs, and some exact zeros.
    negative,       ///< Shows a dropped activation, and zero padding in a maximum.
    positive,       ///< Gets through a root or a logarithm, and shows zero padding in a minimum.
    scaled,         ///< Large shows Relu6 taken for Relu, and small a lost epsilon.
    halves,         ///< Multiples of half the scale, which show how ties are broken.
    steering,       ///< Conditions either way, and counts and indices from 0 to 4, to drive what no input reached.
    indices,        ///< Integers from 0 up to the scale, for the rows of a table that no input reached.
  };

  std::string name() const;

  Kind kind = Kind::signed_values;
  double scale = 1;
};

inline constexpr std::array usual_input_sets{InputSet{InputSet::Kind::signed_values},
                                             InputSet{InputSet::Kind::negative}, InputSet{InputSet::Kind::scaled, 100},
                                             InputSet{InputSet::Kind::scaled, 0.001}};

/// The usual sets, and those that the nodes of a region call for, on either side of its step: ties if one of them can
/// flip, positive values for a pool or a reduction, the scale of any limit or epsilon that the usual sets do not reach,
/// and long integers if they newly pass through floats.
std::vector<InputSet> input_sets_for(const Snapshot& before, const Snapshot& after, const std::set<NodeId>& nodes);

bool is_index(const NodeData& node, std::size_t slot);
/// A set for each size that an index in the region might range over. The old side refuses those that are too large.
std::vector<InputSet> index_sets_for(const Snapshot& graph, const std::set<NodeId>& nodes);

/// Whether the last digit of an operand can flip the result.
bool can_flip(const Snapshot& graph, const NodeData& node);

/// A tensor of `type` from the set. Integers are whole numbers of about the same sizes.
Term injected(const Type& type, InputSet set, Int seed);

}  // namespace passlens::triage
