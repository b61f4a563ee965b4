#pragma once

#include <array>

#include "core/triage/compare/subject.h"

namespace passlens::pairing {

/// For file A and for file B.
template <class T>
using Both = std::array<T, 2>;
inline constexpr Both<std::string_view> letters{"A", "B"};

/// Why two tensors are taken for the same one.
enum class Evidence : std::uint8_t {
  pin,        ///< The user said so.
  name,       ///< Only for inputs, outputs and saved tensors.
  position,   ///< Among the inputs or the outputs.
  shape,      ///< No other input or output would fit.
  values,     ///< Fed the same, they come out the same.
  recovery,   ///< With one in the place of the other, what follows them agrees.
  structure,  ///< A guess: the same place in the graph, and nothing to confirm it.
};

enum class Status : std::uint8_t { identical, agrees, differs, unchecked };

/// How far two tensors are apart, in real units.
struct Deviation {
  double worst = 0;
  double rms = 0;
  Int element = -1;  ///< The worst.
};

/// Of one region in each file, when both are fed the same.
struct Judgement {
  /// Makes saturation the fault. `whole` is the deviation with what it cuts off.
  void blame_range(const Deviation& whole);

  Status status = Status::unchecked;
  Deviation deviation = {};
  double bound = 0;      ///< What rounding explains. It is worked out in full only if a first estimate is exceeded.
  double step = 0;       ///< Of the result's quantisation, if it has one.
  double clipped = 0;    ///< What saturating removes, as a share of the signal.
  std::string why = {};  ///< It is unchecked, or differs in more than its numbers.
};

struct Pair {
  enum class Role : std::uint8_t { input, inner, output };

  /// The tensors that one side's region computes, or the paired one if it computes none.
  std::vector<std::string> names_in_region(std::size_t side) const;
  /// In steps if the result is quantised, and otherwise in real units.
  std::string amount(double real) const;
  /// The evidence, and how the layouts relate.
  std::string grounds() const;

  Role role = Role::inner;
  Both<std::shared_ptr<const Subject>> subjects;
  Both<ValueId> values;
  Both<Region> regions;
  Evidence evidence = Evidence::values;
  Arrangement arrangement;  ///< From A's shape to B's.
  Judgement local;
  std::optional<Deviation> total = {};  ///< With each file running on its own, so inherited error counts too.
  /// The tensors behind `local` and `total`, in the leader's shape if they can be. Absent where there is none.
  Both<Stored> fed = {};
  Both<Stored> own = {};
  std::string place = {};  ///< The branch or iteration, for a pair inside control flow.

  std::string name(std::size_t side) const { return subjects[side]->name(values[side]); }
};

struct Report {
  /// "agrees", "differs" or "unchecked".
  std::string_view verdict() const;
  /// The earliest pair whose regions have the same inputs and not the same result. Null if there is none.
  const Pair* first_divergence() const;

  Both<std::shared_ptr<const Subject>> subjects;
  std::size_t leader = 0;   ///< The side whose values the other's regions are fed.
  std::vector<Pair> pairs;  ///< In the leader's order.
  Both<std::vector<ValueId>> unpaired = {};
  std::vector<std::string> notes = {};
  std::string why_unchecked = {};         ///< The first thing that could not be compared.
  std::vector<std::string> summary = {};  ///< Sentences that say it all.
};

/// With a capital and a full stop.
std::string as_sentence(std::string clause);
std::string_view to_string(Evidence evidence);
std::string_view to_string(Status status);

}  // namespace passlens::pairing
