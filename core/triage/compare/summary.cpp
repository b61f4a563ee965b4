#include "core/triage/compare/summary.h"

#include <fmt/ranges.h>

namespace passlens::pairing {
namespace {

std::string subject_of(const Pair& pair, std::size_t side) {
  const NodeData& node = pair.subjects[side]->graph()[pair.values[side].node];
  const std::string op = node.is(Category::input) ? "" : fmt::format(" ({})", node.op->name);
  return fmt::format("'{}'{} of {}", pair.name(side), op, letters[side]);
}

std::string numbers_of(const Pair& pair, Memo& memo) {
  const Judgement& local = pair.local;
  if (pair.fed[0].raw.dims() != pair.fed[1].raw.dims())
    return fmt::format("A gives {} and B gives {}.", pair.fed[0].raw.type(), pair.fed[1].raw.type());
  const Int element = std::max<Int>(local.deviation.element, 0);
  const auto at = [&](std::size_t side) {
    const Stored& numbers = pair.fed[side];
    const std::string raw = element_text(memo.compute(numbers.raw), element);
    return numbers.quantization ? fmt::format("{:.5g} (raw {})", memo.compute(numbers.real()).at(element), raw) : raw;
  };
  const bool is_exact = local.bound == 0 && !is_float(pair.fed[0].raw.dtype());
  const std::string limit = !local.why.empty() ? local.why
                            : is_exact         ? "it must be exact"
                            : std::isinf(local.deviation.worst)
                                ? "only one of them is finite"
                                : "rounding explains at most " + pair.amount(local.bound);
  return fmt::format("At {}, A gives {} and B gives {}. That is {} apart; {}.",
                     unravel(element, pair.fed[0].raw.dims()), at(0), at(1), pair.amount(local.deviation.worst), limit);
}

std::string aftermath(const Report& report, const Pair& first) {
  // A divergence inside control flow is followed by that of the op as a whole.
  const auto later =
      std::ranges::count_if(report.pairs,
                            [&](const Pair& pair) { return &pair > &first && pair.local.status == Status::differs; }) -
      (first.place.empty() ? 0 : 1);
  if (later > 0) return fmt::format("{} later region{} too.", later, later == 1 ? " differs" : "s differ");
  if (!report.why_unchecked.empty()) return fmt::format("Not all of the rest was compared: {}.", report.why_unchecked);
  return first.role == Pair::Role::output
             ? "Nothing else differs."
             : "With the same values put there in both, the rest agrees: there is no second fault on these inputs.";
}

std::string outputs_on_their_own(const Report& report) {
  const Pair* worst = nullptr;
  const auto size = [](const Pair& pair) { return pair.total.value_or(Deviation()).worst; };
  for (const Pair& pair : report.pairs) {
    if (pair.role == Pair::Role::output && pair.total && (worst == nullptr || size(pair) > size(*worst))) worst = &pair;
  }
  if (worst == nullptr) return {};
  if (size(*worst) == 0) return "Run on their own, they give the same outputs.";
  return fmt::format("Run on their own, their outputs are up to {} apart, at '{}'.", worst->amount(size(*worst)),
                     worst->name(0));
}

/// It is no divergence, but it is the likeliest cause of poor results.
std::string saturation(const Report& report) {
  constexpr double worth_telling = 0.05;
  const auto worst = std::ranges::max_element(report.pairs, {}, [](const Pair& pair) { return pair.local.clipped; });
  if (worst == report.pairs.end() || worst->local.clipped < worth_telling || !worst->local.why.empty()) return {};
  const auto is_quantized = [&](std::size_t side) {
    return worst->subjects[side]->type(worst->values[side]).quantization != nullptr;
  };
  if (!is_quantized(0) && !is_quantized(1)) {
    return fmt::format("Quantised ranges on the way to {} cut off {:.0f}% of its signal.",
                       subject_of(*worst, report.leader), 100 * worst->local.clipped);
  }
  const std::size_t side = is_quantized(1) ? 1 : 0;
  return fmt::format("The quantised range of {} cuts off {:.0f}% of its signal.", subject_of(*worst, side),
                     100 * worst->local.clipped);
}

}  // namespace

std::vector<std::string> summarize(const Report& report, Memo& memo) {
  std::vector<std::string> lines;
  if (const Pair* first = report.first_divergence()) {
    lines = {fmt::format("The first divergence{} is between {} and {}{}.",
                         first->place.empty() ? "" : ", in " + first->place + ",", subject_of(*first, 0),
                         subject_of(*first, 1),
                         first->role == Pair::Role::input ? "" : ", whose regions are fed the same values"),
             numbers_of(*first, memo), aftermath(report, *first)};
  } else if (!report.why_unchecked.empty()) {
    lines = {fmt::format("No divergence was found, but not everything was compared: {}.", report.why_unchecked)};
  } else {
    const auto is_identical = [](const Pair& pair) { return pair.local.status == Status::identical; };
    const auto identical = std::ranges::count_if(report.pairs, is_identical);
    lines = {
        fmt::format("A and B agree on these inputs. Of {} pairs of tensors, {} are identical and {} within rounding.",
                    report.pairs.size(), identical, std::ssize(report.pairs) - identical)};
  }
  for (const std::string& line : {outputs_on_their_own(report), saturation(report)}) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

}  // namespace passlens::pairing
