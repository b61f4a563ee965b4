#pragma once

#include "core/triage/compare/compare.h"

namespace passlens::pairing {

/// An input of each model, by index.
struct InputPair {
  Both<std::size_t> index;
  Evidence evidence;
};

/// Whether two names are the same but for what converters add, as in `serving_default_x:0`.
bool is_same_name(std::string_view a, std::string_view b);

/// Pairs the inputs by the pins, then by name, then by shape and position. Throws if one that is read stays alone.
std::vector<InputPair> pair_inputs(const Both<const Snapshot*>& graphs, const std::vector<Both<std::string>>& pins);

/// The other ways to pair the inputs that were paired by position alone.
std::vector<std::vector<InputPair>> crossings_of(const std::vector<InputPair>& pairs,
                                                 const Both<const Snapshot*>& graphs);

/// How to get B's shape from A's, for two inputs whose contents cannot tell: NCHW for NHWC, say.
std::optional<Arrangement> likely_arrangement(const Ints& from, const Ints& to);

/// A term for each input of each model. One that is not given is made from its partner's tensor, or generated within
/// the range of the model that `leader` names.
Both<Terms> input_terms(const Both<Given>& models, const std::vector<InputPair>& pairs, std::size_t leader,
                        std::uint64_t seed);

}  // namespace passlens::pairing
