#pragma once

#include <array>

#include "core/ir/term.h"

namespace passlens::triage {

/// Made-up values for a step's boundary. Fed to the model they would never arrive there: a bias or a normalisation
/// erases their scale.
enum class InputSet : std::uint8_t {
  signed_values,  ///< Both signs, and some exact zeros.
  negative,       ///< Shows a dropped activation, and zero padding in a maximum.
  large,          ///< Shows Relu6 taken for Relu.
  small,          ///< Shows a lost epsilon.
};

inline constexpr std::array input_sets{InputSet::signed_values, InputSet::negative, InputSet::large, InputSet::small};

std::string_view to_string(InputSet set);

/// A tensor of `type` from the set. Integers are whole numbers of about the same sizes.
Term injected(const Type& type, InputSet set, Int seed);

}  // namespace passlens::triage
