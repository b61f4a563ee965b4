#include "core/triage/tolerance.h"

#include <cmath>
#include <unordered_set>

#include "core/eval/inputs.h"
#include "core/kernels/arithmetic.h"

namespace passlens::triage {
namespace {

constexpr double ulps_allowed = 16;
constexpr double ulps_of_shaking = 4;
constexpr double noise_allowed = 6;
constexpr double ulps_of_new_noise = 64;
constexpr Int rare_one_in = 500;
constexpr double overshadowing_size = 1e6;
constexpr double overshadowed_share = 0x1p-12;

double ulp_of(DType dtype) {
  return dtype == DType::f16 ? 0x1p-10 : dtype == DType::bf16 ? 0x1p-7 : dtype == DType::f64 ? 0x1p-52 : 0x1p-23;
}

/// Below this, an ulp no longer shrinks with the number.
double least_normal_of(DType dtype) {
  return dtype == DType::f16 ? 0x1p-14 : dtype == DType::f64 ? 0x1p-1022 : 0x1p-126;
}

/// Calls `visit` with the elements of floats of any width, as float or as double.
template <class Visit>
auto with_elements(const Tensor& a, const Tensor& b, const Visit& visit) {
  if (a.dtype() == DType::f32) return visit(a.values<float>(), b.values<float>());
  const Tensor wide_a = kernels::cast(a, DType::f64).value();
  const Tensor wide_b = kernels::cast(b, DType::f64).value();
  return visit(wide_a.values<double>(), wide_b.values<double>());
}

/// Computes terms from sources that are off by a few ulps, and puts each result on the way off by a few more. That
/// shows cancellation wherever it happens, and leaves alone constants such as an exponent. An overflow becomes NaN,
/// so that it shows in all that is computed from it. Minus infinity stays, because masks use it on purpose.
class Shaking : public Evaluation {
 public:
  Shaking(const Sides& sides, Memo& memo, std::uint64_t seed, const std::stop_token& stop)
      : Evaluation(stop), random_(seed), spares_exact_(sides.has_exact_sources) {
    const Terms& sources = sides.sources;
    const std::vector<Tensor> tensors = memo.compute(sources, stop);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      shaken_sources_.emplace(sources[i].key(), spares_exact_ ? tensors[i] : shake(tensors[i]));
      varying_.insert(sources[i].key());
    }
  }

 private:
  Tensor recall(const Term& term) override {
    const auto found = shaken_sources_.find(term.key());
    return found != shaken_sources_.end() ? found->second : Tensor();
  }

  Tensor finish(const Term& term, const Terms& operands, Tensor result) override {
    if (std::ranges::none_of(operands, [&](const Term& operand) { return varying_.contains(operand.key()); }))
      return result;
    varying_.insert(term.key());
    return shake(result);
  }

  /// A number that needs only half of its digits has hardly been rounded.
  static bool looks_exact(double x, DType dtype) {
    int exponent = 0;
    const double digits = std::ldexp(std::frexp(x, &exponent), -std::ilogb(ulp_of(dtype)) / 2);
    return digits == std::floor(digits);
  }

  Tensor shake(const Tensor& tensor) {
    if (!is_float(tensor.dtype())) return tensor;
    return dispatch<float, double, Float16, BFloat16>(tensor.dtype(), [&]<class T>(T) {
      using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
      const auto unit = static_cast<Real>(ulps_of_shaking * ulp_of(tensor.dtype()) / 128);
      const auto least_normal = static_cast<Real>(least_normal_of(tensor.dtype()));
      const auto shake_one = [=](T element, std::uint8_t chance) {
        constexpr Real infinity = std::numeric_limits<Real>::infinity();
        const auto x = convert<Real>(element);
        const Real size = x == 0 || x == -infinity ? 0 : std::max(std::abs(x), least_normal);
        return convert<T>(x == infinity ? Real{NAN} : x + (size * (unit * (static_cast<Real>(chance) - Real{127.5}))));
      };
      return Tensor::build<T>(tensor.dims(), [&](std::span<T> out) {
        const std::span<const T> in = tensor.values<T>();
        // The random bytes come a block at a time, so that the loop over the elements vectorises.
        std::array<std::uint64_t, 32> words{};
        for (std::size_t first = 0; first < out.size(); first += sizeof(words)) {
          std::ranges::generate(words, [&] { return random_.bits(); });
          const auto chances = std::bit_cast<std::array<std::uint8_t, sizeof(words)>>(words);
          const std::span<const T> block = in.subspan(first, std::min(chances.size(), in.size() - first));
          kernels::loop_over<T>(
              [&] { std::transform(block.begin(), block.end(), chances.begin(), &out[first], shake_one); });
        }
        for (std::size_t i = 0; spares_exact_ && i < out.size(); ++i) {
          if (looks_exact(convert<double>(in[i]), tensor.dtype())) out[i] = in[i];
        }
      });
    });
  }

  Random random_;
  bool spares_exact_;
  std::unordered_map<Hash, Tensor> shaken_sources_;
  std::unordered_set<Hash> varying_;
};

/// One pair of tensors of the same type, and all that is known so far of how far apart they may be.
class Judge {
 public:
  /// Only elements below `ceiling` are judged. Under a ceiling they count as at least 1 in size.
  Judge(Tensor before, Tensor after, double loss, double ceiling)
      : before_(std::move(before)),
        after_(std::move(after)),
        ceiling_(ceiling),
        channels_(before_.rank() == 0 ? 1 : before_.dims().back()),
        bounds_(channels_),
        noise_(channels_) {
    if (!is_float(before_.dtype())) {
      // Narrow integers are quantised values, which a lossy rule may round anew.
      const bool may_move = loss > 0 && is_integer(before_.dtype()) && size_of(before_.dtype()) <= 2;
      steps_allowed_ = may_move ? std::ceil(loss * std::ldexp(1, 8 * static_cast<int>(size_of(before_.dtype())))) : 0;
      return;
    }
    with_elements(before_, before_, [&]<class T>(std::span<const T> was, std::span<const T>) {
      const auto limit = static_cast<T>(ceiling_);
      std::vector<T> largest(channels_, std::isfinite(ceiling_) ? 1 : -1);
      std::vector<T> skipped(channels_);
      kernels::vectorised([=, count = channels_, most = largest.data(), gaps = skipped.data()] {
        for (std::size_t row = 0; row < was.size(); row += count) {
          for (std::size_t c = 0; c < count; ++c) {
            const T size = std::abs(was[row + c]);
            const T counted = size < limit ? size : -1;
            most[c] = counted > most[c] ? counted : most[c];
            gaps[c] = counted < gaps[c] ? counted : gaps[c];
          }
        }
      });
      has_gaps_ = std::ranges::min(skipped) < 0;
      const double overall = largest_ = std::ranges::max(largest);
      const double ulp = ulp_of(before_.dtype());
      for (std::size_t c = 0; c < channels_; ++c) {
        bounds_[c] = (ulps_allowed * ulp * std::max<T>(largest[c], 0)) + ((ulp + loss) * std::max(overall, 0.0)) +
                     std::numeric_limits<T>::min();
      }
    });
  }

  double largest() const { return largest_; }
  bool has_gaps() const { return has_gaps_; }
  /// Whether every element was skipped.
  bool is_blind() const {
    return largest_ < 0 || (!is_unstable_.empty() && std::ranges::count(is_unstable_, false) == 0);
  }

  void learn_old_noise(const Tensor& shaken) { learn_noise(before_, shaken, HUGE_VAL); }

  /// A formula such as exp(x) - 1 rounds at the size of 1 however small its result is. It is forgiven that much and no
  /// more, since an unstable formula is a fault. But a tie that it misses by rounding may fall either way.
  void learn_new_noise(const Tensor& shaken, bool has_exact_sources) {
    const double most = ulps_of_new_noise * ulp_of(before_.dtype()) * std::max(largest_, 1.0) / noise_allowed;
    if (has_exact_sources || is_float(before_.dtype()))
      learn_noise(after_, shaken, has_exact_sources ? HUGE_VAL : most);
  }

  std::optional<Mismatch> worst() const {
    Mismatch found{.before = before_, .after = after_};
    double worst_ratio = 1;
    const auto consider = [&](std::size_t i, double distance, double bound) {
      if ((!is_unstable_.empty() && is_unstable_[i]) || distance <= std::max(bound, tiny)) return;
      ++found.count;
      if (distance <= worst_ratio * std::max(bound, tiny)) return;
      worst_ratio = distance / std::max(bound, tiny);
      found.element = static_cast<Int>(i);
      found.bound = bound;
    };
    if (is_float(before_.dtype())) {
      with_elements(before_, after_, [&](auto was, auto is) { scan_floats(was, is, consider); });
    } else {
      for (Int i = 0; i < before_.size(); ++i) {
        if (!is_same(before_, after_, i))
          consider(i, std::max(1.0, std::abs(after_.at(i) - before_.at(i))), steps_allowed_);
      }
    }
    return found.element < 0 ? std::nullopt : std::optional(found);
  }

 private:
  static constexpr double tiny = 1e-200;

  void learn_noise(const Tensor& still, const Tensor& shaken, double most) {
    is_unstable_.resize(before_.size());
    if (shaken.type() != before_.type()) return;
    if (!is_float(before_.dtype())) {
      for (Int i = 0; i < before_.size(); ++i) is_unstable_[i] = is_unstable_[i] || !is_same(still, shaken, i);
      return;
    }
    with_elements(still, shaken, [&](auto was, auto moved) {
      for (std::size_t row = 0; row < was.size(); row += channels_) {
        for (std::size_t c = 0; c < channels_; ++c) {
          if (!(std::abs(was[row + c]) < ceiling_)) continue;
          const double distance = std::abs(double{moved[row + c]} - was[row + c]);
          if (std::isfinite(distance)) noise_[c] = std::max(noise_[c], std::min(distance, most));
          if (!std::isfinite(distance) && std::isinf(most)) is_unstable_[row + c] = true;
        }
      }
    });
  }

  static bool is_same(const Tensor& a, const Tensor& b, Int index) {
    const std::size_t size = size_of(a.dtype());
    return std::ranges::equal(a.bytes().subspan(index * size, size), b.bytes().subspan(index * size, size));
  }

  template <class T, class Consider>
  void scan_floats(std::span<const T> was, std::span<const T> is, const Consider& consider) const {
    std::vector<T> bounds(channels_);
    for (std::size_t c = 0; c < channels_; ++c) bounds[c] = static_cast<T>(bounds_[c] + (noise_allowed * noise_[c]));
    kernels::vectorised([&, count = channels_] {
      for (std::size_t row = 0; row < was.size(); row += count) {
        int beyond = 0;  // Counted first, because this loop vectorises and nearly every row is fine.
        for (std::size_t c = 0; c < count; ++c) beyond += std::abs(is[row + c] - was[row + c]) <= bounds[c] ? 0 : 1;
        for (std::size_t i = row; beyond > 0 && i < row + count; ++i) {
          if (std::abs(was[i]) < ceiling_)
            consider(i, std::isfinite(is[i]) ? std::abs(double{is[i]} - was[i]) : HUGE_VAL, bounds[i - row]);
        }
      }
    });
  }

  Tensor before_;
  Tensor after_;
  double ceiling_;
  std::size_t channels_;
  std::vector<double> bounds_;
  std::vector<double> noise_;
  std::vector<bool> is_unstable_;
  double largest_ = 0;  ///< Below zero if no element is finite.
  double steps_allowed_ = 0;
  bool has_gaps_ = false;
};

Comparison differing(Mismatch mismatch, std::size_t pair) {
  mismatch.pair = pair;
  return {Comparison::Result::differs, std::move(mismatch)};
}

}  // namespace

Comparison compare(const Sides& sides, Memo& memo, double loss, int most_trials, const std::stop_token& stop) {
  using enum Comparison::Result;
  // Together, so that what the sides have in common is computed once.
  Terms both = sides.before;
  both.insert(both.end(), sides.after.begin(), sides.after.end());
  std::vector<Tensor> tensors;
  try {
    tensors = memo.compute(both, stop);
  } catch (const Error& error) {
    return differing({.before = memo.compute(sides.before, stop).front(), .after = {}, .failure = error.what()}, 0);
  }
  const auto before = std::span(tensors).first(sides.before.size());
  const auto after = std::span(tensors).last(sides.after.size());

  const auto beyond_noise = [&](Judge& judge, std::size_t pair) {
    std::optional<Mismatch> mismatch = judge.worst();
    // A few elements may be flips that shaking has not yet happened to repeat.
    const auto trials_for = [&](Int count) {
      return most_trials * (count * rare_one_in <= before[pair].size() ? 4 : 1);
    };
    for (int trial = 0; mismatch && trial < trials_for(mismatch->count); ++trial) {
      try {
        judge.learn_old_noise(Shaking(sides, memo, trial, stop).compute(sides.before[pair]));
        // The old side's noise is nearly always enough, so the new side's waits for the second half of the trials.
        if (2 * trial >= most_trials)
          judge.learn_new_noise(Shaking(sides, memo, trial, stop).compute(sides.after[pair]), sides.has_exact_sources);
      } catch (const Error&) {
        continue;  // Shaking has pushed an index out of range.
      }
      mismatch = judge.worst();
    }
    return mismatch;
  };

  Comparison comparison{identical};
  bool is_any_blind = false;
  for (std::size_t pair = 0; pair < before.size(); ++pair) {
    if (before[pair].type() != after[pair].type())
      return differing({.before = before[pair], .after = after[pair]}, pair);
    if (before[pair].size() == 0) continue;
    Judge judge(before[pair], after[pair], loss, HUGE_VAL);
    comparison.has_gaps |= judge.has_gaps();
    const bool has_moved = before[pair] != after[pair];
    if (has_moved) comparison.result = within_rounding;
    std::optional<Mismatch> mismatch = has_moved ? beyond_noise(judge, pair) : std::nullopt;
    is_any_blind |= judge.is_blind();
    while (has_moved && !mismatch && loss == 0 && judge.largest() >= overshadowing_size) {
      judge = Judge(before[pair], after[pair], loss, judge.largest() * overshadowed_share);
      mismatch = beyond_noise(judge, pair);
    }
    if (mismatch) return differing(*mismatch, pair);
  }
  if (is_any_blind) comparison.result = nothing_compared;
  return comparison;
}

}  // namespace passlens::triage
