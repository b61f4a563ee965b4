#pragma once

#include "core/triage/compare/rounding.h"

namespace passlens::pairing {

/// Tells what saturating does to a region, from two copies of the model that compute in floats: one keeps each value
/// to its quantised range, and the other does not.
class Saturation {
 public:
  explicit Saturation(const Subject& subject);

  /// How far it moves each element of the region's root, as float32. Throws if an op has no meaning in floats.
  Term effect_on(const Rounding& region) const;

 private:
  const Subject& subject_;
  Snapshot limited_;
  Snapshot free_;
};

}  // namespace passlens::pairing
