#include "core/triage/report.h"

#include <array>

namespace passlens::triage {

std::string_view Report::verdict() const {
  if (findings.empty()) return why_unchecked.empty() ? "agrees" : "unchecked";
  return std::to_array<std::string_view>({"differs", "differs", "invalid", "cycle", "cycle"}).at(static_cast<std::size_t>(findings.front().kind));
}

std::string_view to_string(Verdict verdict) {
  return std::to_array<std::string_view>({"identical", "within rounding", "differs", "invalid", "not checked"}).at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(Finding::Kind kind) {
  return std::to_array<std::string_view>({"differs", "drift", "invalid", "cycle", "budget spent"}).at(static_cast<std::size_t>(kind));
}

}  // namespace passlens::triage
