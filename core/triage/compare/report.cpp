#include "core/triage/compare/report.h"

namespace passlens::pairing {

void Judgement::blame_range(const Deviation& whole) {
  status = Status::differs;
  deviation = whole;
  why = fmt::format("the quantised range is too narrow, and cuts off {:.0f}% of the signal", 100 * clipped);
}

std::vector<std::string> Pair::names_in_region(std::size_t side) const {
  std::vector<std::string> names;
  for (const NodeId id : regions[side].nodes) {
    const NodeData& node = subjects[side]->graph()[id];
    for (std::uint32_t i = 0; i < node.results.size(); ++i) {
      if (id != values[side].node || i == values[side].result) names.push_back(subjects[side]->name({id, i}));
    }
  }
  return names.empty() ? std::vector{name(side)} : names;
}

std::string Pair::amount(double real) const {
  if (local.step == 0) return fmt::format("{:.3g}", real);
  const std::string steps = fmt::format(fmt::runtime(real < 100 * local.step ? "{:.2g}" : "{:.0f}"), real / local.step);
  return steps + (steps == "1" ? " step" : " steps");
}

std::string Pair::grounds() const {
  const std::string layouts = to_string(arrangement);
  return fmt::format("{}{}{}", to_string(evidence), layouts.empty() ? "" : "; ", layouts);
}

const Pair* Report::first_divergence() const {
  const auto found = std::ranges::find(pairs, Status::differs, [](const Pair& pair) { return pair.local.status; });
  return found == pairs.end() ? nullptr : &*found;
}

std::string_view Report::verdict() const {
  return first_divergence() != nullptr ? "differs" : why_unchecked.empty() ? "agrees" : "unchecked";
}

std::string as_sentence(std::string clause) {
  if (!clause.empty()) clause[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(clause[0])));
  return clause + ".";
}

std::string_view to_string(Evidence evidence) {
  constexpr std::array names{"pinned",      "same name",           "same position",          "only fitting shape",
                             "same values", "what follows agrees", "same place, unconfirmed"};
  return names.at(static_cast<std::size_t>(evidence));
}

std::string_view to_string(Status status) {
  constexpr std::array names{"identical", "agrees", "differs", "unchecked"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace passlens::pairing
