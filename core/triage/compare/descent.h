#pragma once

#include "core/triage/compare/alignment.h"

namespace passlens::pairing {

/// Where each region of a pair has one conditional or one loop, adds the first divergence inside those: in the branch
/// that ran, or in the earliest iteration that has one. Pairs that agree within rounding are looked into as well, since
/// the rounding of many iterations can hide a fault that is plain in one.
void look_inside_control_flow(Report& report, const Alignment& outer);

}  // namespace passlens::pairing
