#pragma once

#include "core/triage/compare/alignment.h"

namespace passlens::pairing {

/// If each region of a pair that differs has one conditional or one loop, the first divergence inside those: in the
/// branch that ran, or in the earliest iteration that has one.
std::optional<Pair> divergence_inside(const Pair& pair, const Alignment& outer);

}  // namespace passlens::pairing
