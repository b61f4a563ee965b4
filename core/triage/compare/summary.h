#pragma once

#include "core/eval/memo.h"
#include "core/triage/compare/report.h"

namespace passlens::pairing {

/// The verdict and its grounds, in a few sentences.
std::vector<std::string> summarize(const Report& report, Memo& memo);

}  // namespace passlens::pairing
