#pragma once

#include "core/triage/compare/report.h"

namespace passlens::pairing {

struct Contrast {
  std::string name;
  Both<std::string> texts;  ///< Empty on a side that has no such thing.
  bool differs = false;
};

/// A pair's two regions side by side: their ops, and the attributes and constants of the main op of each.
std::vector<Contrast> contrast(const Pair& pair);

}  // namespace passlens::pairing
