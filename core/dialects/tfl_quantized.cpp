#include "core/dialects/tfl_quantized.h"

#include <cmath>
#include <map>

#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/ir/snapshot.h"
#include "core/kernels/joining.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;

/// The runtime copies or compares their raw integers, whatever the scales.
constexpr const char* moving_ops =
    "RESHAPE SQUEEZE EXPAND_DIMS BROADCAST_TO TRANSPOSE REVERSE_V2 REVERSE_SEQUENCE TILE SLICE STRIDED_SLICE SPLIT "
    "SPLIT_V UNPACK GATHER GATHER_ND MIRROR_PAD SPACE_TO_DEPTH DEPTH_TO_SPACE BATCH_TO_SPACE_ND FILL SELECT "
    "RESIZE_NEAREST_NEIGHBOR DYNAMIC_UPDATE_SLICE MAXIMUM MINIMUM";
/// Likewise, but not every result has the quantisation of the data.
constexpr const char* reading_ops = "SHAPE RANK ARG_MAX ARG_MIN TOPK_V2 CAST SELECT_V2";
/// Likewise, but the runtime insists that the operands and the result are quantised alike.
constexpr const char* strict_ops = "PACK PADV2 REDUCE_MAX REDUCE_MIN";
/// Their meanings are their own, and by convention their results are quantised as their data is.
constexpr const char* conserving_ops =
    "CONCATENATION PAD SPACE_TO_BATCH_ND MAX_POOL_2D AVERAGE_POOL_2D RESIZE_BILINEAR";

bool is_among(const Op& op, std::string_view names) {
  return fmt::format(" {} ", names).find(fmt::format(" {} ", op.short_name())) != std::string::npos;
}

bool is_new(const Call& c) { return c.declared().dtype == DType::unknown; }

/// A scale on wide integers counts only if they are the data: it may also sit on a shape or on an index.
bool meets_quantization(const Call& c) {
  for (std::size_t slot = 0; slot < c.operands.size(); ++slot) {
    if (is_quantized(c, slot) && (size_of(c[slot].dtype()) <= 2 || slot == c.node.op->dtype_operand)) return true;
  }
  return false;
}

Grid grid_of(const Type& type, const Quantization& q) {
  k::verify_quantization(type, q);
  require(q.scales.size() == 1, "it is not implemented for {} with a scale for each channel", type);
  require(q.scales[0] > 0, "{} has a scale of 0", type);
  return {type.dtype, q.scales[0], q.zero_points[0]};
}

void require_one_grid(const Call& c) {
  for (std::size_t slot = 0; slot < c.operands.size(); ++slot) {
    if (!is_quantized(c, slot) || size_of(c[slot].dtype()) > 2) continue;
    require(operand_grid(c, slot) == result_grid(c), "TFLite needs its operands and its result quantised alike");
  }
}

/// Only parts of uint8 are brought onto the result's grid, and by way of floats.
Term concatenate(const Call& c) {
  require(c(activation) == "NONE", "an activation is not implemented for quantised {}", c[0].dtype());
  if (c[0].dtype() == DType::i8) require_one_grid(c);
  Terms parts = c.operands;
  for (std::size_t slot = 0; slot < parts.size() && c[0].dtype() == DType::u8; ++slot) {
    const Grid from = operand_grid(c, slot, {DType::u8});
    const Grid to = result_grid(c);
    if (from == to) continue;
    const float ratio = from.scale * (1 / to.scale);
    const Term steps = (k::cast(k::all_values(DType::u8), DType::f32) * Tensor::scalar(ratio)) -
                       Tensor::scalar(static_cast<float>(from.zero) * ratio);
    parts[slot] = k::look_up(parts[slot], k::quantize(steps, {{1}, {to.zero}}, DType::u8));
  }
  return k::concat(parts, c("axis").integer());
}

Term real_zero(const Call& c) { return k::scalar(static_cast<double>(result_grid(c).zero), c[0]); }

Term pad_blocks_with_real_zero(const Call& c) {
  const Ints block = c[1].ints();
  const Ints borders = c[2].ints();
  Ints amounts{0, 0};
  amounts.insert(amounts.end(), borders.begin(), borders.end());
  amounts.resize(std::max<std::size_t>(amounts.size(), 2 * c[0].rank()));
  return k::space_to_batch(k::pad(c[0], amounts, real_zero(c)), block, Ints(borders.size(), 0));
}

Op::Meaning quantized_meaning_of(const Op& op) {
  static const auto by_name = [] {
    std::map<std::string_view, Op::Meaning> index{
        {"CONCATENATION", concatenate},
        {"PAD", [](const Call& c) { return k::pad(c[0], c[1].ints(), real_zero(c)); }},
        {"SPACE_TO_BATCH_ND", pad_blocks_with_real_zero},
    };
    for (const auto group : {quantized_activations, quantized_arithmetic, quantized_layers}) {
      for (auto& [name, meaning] : group()) index.emplace(name, std::move(meaning));
    }
    return index;
  }();
  if (const auto found = by_name.find(op.short_name()); found != by_name.end()) return found->second;
  if (is_among(op, strict_ops)) {
    return [plain = op.meaning](const Call& c) {
      require_one_grid(c);
      return plain(c);
    };
  }
  return [](const Call& c) -> Results {
    std::size_t slot = 0;
    while (!is_quantized(c, slot)) ++slot;
    fail("it is not implemented for quantised {}", c[slot].dtype());
  };
}

}  // namespace

void add_quantized_meaning(Op& op) {
  op.keeps_quantization = is_among(op, moving_ops) || is_among(op, strict_ops) || is_among(op, conserving_ops);
  if (is_among(op, moving_ops) || is_among(op, reading_ops)) return;
  op.meaning = [plain = op.meaning, quantized = quantized_meaning_of(op)](const Call& c) -> Results {
    if (!meets_quantization(c)) return plain(c);
    try {
      const Term result = quantized(c).terms.front();
      return is_new(c) && !c.node.op->keeps_quantization ? Term(result.type()) : result;
    } catch (const NotYetKnown&) {
      if (is_new(c)) throw;
      return Term(Type{c.declared().dtype});  // It need not be that of any operand.
    }
  };
}

k::Bounds Grid::bounds(float low, float high) const {
  const k::Bounds limits = k::bounds_of(dtype);
  const auto nearest = [&](float real) { return zero + convert<std::int32_t>(std::round(real / scale)); };
  return {std::max(limits.low, nearest(low)), std::min(limits.high, nearest(high))};
}

k::Rescaling Grid::from_sums(double factor) const {
  return {.multipliers = {k::Multiplier::of(factor)}, .to_zero = zero, .dtype = dtype};
}

std::optional<int> Grid::exponent() const {
  const float exact = std::log2(scale);
  return std::abs(exact - std::round(exact)) < 1e-3F ? std::optional(static_cast<int>(std::round(exact)))
                                                     : std::nullopt;
}

bool stands_for_reals(DType dtype, const Quantization* q) {
  return is_integer(dtype) && q != nullptr && q->scales != std::vector{0.0F};
}

bool is_quantized(const Call& c, std::size_t slot) {
  return c[slot] && stands_for_reals(c[slot].dtype(), c.quantization(slot));
}

const Quantization& quantization_of(const Call& c, std::size_t slot) {
  require(is_quantized(c, slot), "its operand '{}' is {}, and not quantised as the others are",
          c.node.op->operands.name(slot, c.operands.size()), c[slot].type());
  k::verify_quantization(c[slot].type(), *c.quantization(slot));
  return *c.quantization(slot);
}

Grid operand_grid(const Call& c, std::size_t slot, std::initializer_list<DType> dtypes) {
  const Quantization& q = quantization_of(c, slot);
  require(std::ranges::count(dtypes, c[slot].dtype()) > 0, "it is not implemented for quantised {}", c[slot].dtype());
  return grid_of(c[slot].type(), q);
}

Grid result_grid(const Call& c, std::size_t result) {
  if (is_new(c)) return operand_grid(c, c.node.op->dtype_operand);
  const Type type = c.declared(result);
  require(stands_for_reals(type.dtype, type.quantization.get()), "its result is {}, and not quantised", type);
  return grid_of(type.with_shape(std::nullopt), *type.quantization);
}

void require_result_grid(const Call& c, float scale, Int zero) {
  if (is_new(c)) return;
  const Grid grid = result_grid(c);
  require(std::abs(grid.scale - scale) <= scale / 1000 && grid.zero == zero,
          "its result must have the scale {} and the zero point {}, not {} and {}", scale, zero, grid.scale, grid.zero);
}

k::Bounds activation_bounds(const Call& c) {
  const auto [low, high] = activation_range(c(activation).text());
  return result_grid(c).bounds(low, high);
}

}  // namespace passlens::tfl
