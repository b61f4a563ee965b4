#include "core/triage/report.h"

#include <array>

namespace passlens::triage {

std::string_view Report::verdict() const {
  if (findings.empty()) return why_unchecked.empty() ? "agrees" : "unchecked";
  return std::to_array<std::string_view>({"differs", "differs", "invalid", "cycle", "cycle"})
      .at(static_cast<std::size_t>(findings.front().kind));
}

std::vector<std::string> Finding::explanation() const {
  std::vector<std::string> lines{message + "."};
  if (!before) return lines;
  lines.push_back(fmt::format("Inputs: {}, {}.", input_set,
                              is_injected ? "injected at the step's boundary" : "reached from the model's inputs"));
  if (changes_outputs)
    lines.push_back(
        fmt::format("On its own inputs, the model's outputs {}.", *changes_outputs ? "change" : "do not change"));
  return lines;
}

std::map<Verdict, int> Report::counts() const {
  std::map<Verdict, int> by_verdict;
  for (const StepVerdict& step : steps) ++by_verdict[step.verdict];
  return by_verdict;
}

std::string Report::summary(int step_count) const {
  std::string text = !findings.empty()       ? fmt::format("The first bad rewrite is step {}.", findings.front().step)
                     : why_unchecked.empty() ? "It agrees on these inputs."
                                             : fmt::format("Not all of it was checked: {}.", why_unchecked);
  text += fmt::format(" Steps: {}", step_count);
  for (const auto& [kind, count] : counts()) text += fmt::format("; {} {}", count, to_string(kind));
  if (std::ssize(steps) < step_count) text += fmt::format("; {} not reached", step_count - std::ssize(steps));
  return text + ".";
}

std::string_view to_string(Verdict verdict) {
  return std::to_array<std::string_view>({"identical", "within rounding", "differs", "invalid", "not checked"})
      .at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(Finding::Kind kind) {
  return std::to_array<std::string_view>({"differs", "drift", "invalid", "cycle", "budget spent"})
      .at(static_cast<std::size_t>(kind));
}

}  // namespace passlens::triage
