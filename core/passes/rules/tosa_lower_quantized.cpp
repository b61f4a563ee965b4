// From TensorFlow Lite's quantised ops to TOSA's integer ones, bit for bit as its reference kernels compute them.
// RESCALE with double rounding is exactly their multiplication, and it matters whether scales are multiplied as floats.

#include <cmath>

#include "core/dialects/tfl.h"
#include "core/dialects/tfl_quantized.h"
#include "core/ir/verifier.h"
#include "core/kernels/fixed_functions.h"
#include "core/passes/rules/quantized.h"
#include "core/passes/rules/tosa_builder_layers.h"

namespace passlens::passes::build {
namespace {

using enum DType;
using kernels::Multiplier;
using tfl::Grid;

/// A node, with the quantisation of its operands and its result.
struct Quantized {
  Value operator[](std::size_t slot) const { return node.input(slot); }
  Grid in(std::size_t slot = 0) const { return tfl::operand_grid(call, slot); }
  Grid out() const { return tfl::result_grid(call); }
  kernels::Window window() const { return tfl::window_of(node.attributes()); }

  Value activated(Value x) const {
    return node.attributes().find(tfl::activation) != nullptr ? held(x, tfl::activation_bounds(call)) : x;
  }

  static Value held(Value x, kernels::Bounds bounds) {
    const kernels::Bounds all = kernels::bounds_of(x.type().dtype);
    if (bounds.low <= all.low && bounds.high >= all.high) return x;
    return clamp(x, static_cast<double>(bounds.low), static_cast<double>(bounds.high));
  }

  Node node;
  const Call& call;
};

/// Sums of 48 bits have a multiplier of 16, and are rounded once.
Value scaled(Value x, Int from_zero, const std::vector<Multiplier>& multipliers, const Grid& to) {
  const bool is_wide = x.type().dtype == i64;
  Rescale how{.multipliers = {}, .shifts = {}, .from_zero = from_zero, .to_zero = to.zero, .rounds_twice = !is_wide};
  for (const Multiplier m : multipliers) {
    how.multipliers.push_back(is_wide ? m.short_mantissa() : m.mantissa);
    // A dead channel has a multiplier of zero and often a huge bias, which only a long shift may be given.
    how.shifts.push_back(m.mantissa == 0 ? 62 : (is_wide ? 15 : 31) - m.shift);
    require(how.shifts.back() >= 2, "its scales are too far apart for RESCALE");
  }
  return rescale(x, to.dtype, how);
}

/// (x − its zero point) × 2^`headroom` × `factor`, in int32.
Value aligned(Value x, const Grid& from, double factor = 1, int headroom = 0) {
  const Grid wide{i32};
  // RESCALE rounds twice only for a long shift, so the headroom can join the factor only where nothing is rounded.
  if (factor == 0.5 || factor == 1) return scaled(x, from.zero, {Multiplier::of(std::ldexp(factor, headroom))}, wide);
  const Value raised = from.dtype == i16 ? cast(x, i32) * std::ldexp(1, headroom) : aligned(x, from, 1, headroom);
  return scaled(raised, 0, {Multiplier::of(factor)}, wide);
}

Layer layer_of(const Quantized& q, std::size_t input, std::size_t bias, bool is_convolution) {
  require(!is_float(q[input].type().dtype), "it quantises its input while it runs");
  const Grid in = q.in(input);
  const Grid out = q.out();
  const Quantization& weights = tfl::quantization_of(q.call, 1);
  std::vector<Multiplier> multipliers;
  for (const float scale : weights.scales) {
    const bool as_floats = weights.scales.size() == 1 && !is_convolution;
    multipliers.push_back(Multiplier::of((as_floats ? in.scale * scale : double{in.scale} * scale) / out.scale));
  }
  const Attribute* stated = q.node.attributes().find("quantized_bias_type");
  const bool sums_in_int32 = q[bias] ? q[bias].type().dtype == i32 : stated != nullptr && *stated == "INT32";
  const auto finish = [=, &q](Value sums) {
    return q.activated(scaled(sums_in_int32 ? cast(sums, i32) : sums, 0, multipliers, out));
  };
  return {q[input],
          q[1],
          q[bias] ? cast(q[bias], tosa::accumulator_of(in.dtype)) : Value(),
          in.zero,
          weights.zero_points[0],
          finish};
}

Value multiply_by_weights(const Quantized& q) {
  Layer layer = layer_of(q, 0, 2, false);
  if (!q.node.get("keep_num_dims").flag()) layer.input = reshape(q[0], {q.node.type().dim(0), q[1].type().dim(1)});
  return fully_connected(layer);
}

Value add_or_subtract(const Quantized& q, const Op& op) {
  const Grid x = q.in(0);
  const Grid y = q.in(1);
  const Grid out = q.out();
  const Attribute* allowed = q.node.attributes().find("pot_scale_int16");
  require(
      x.dtype != i16 || (allowed != nullptr && !allowed->flag()) || !x.exponent() || !y.exponent() || !out.exponent(),
      "TFLite adds int16 with scales that are powers of two in a way of its own");
  const int headroom = x.dtype == i16 ? 15 : 20;
  const double step = 2 * std::max(x.scale, y.scale);
  const Value a = aligned(q[0], x, x.scale / step, headroom);
  const Value b = aligned(q[1], y, y.scale / step, headroom);
  return q.activated(scaled(each(op, {a, b}), 0, {Multiplier::of(step / std::ldexp(out.scale, headroom))}, out));
}

Value multiply(const Quantized& q) {
  const Value a = aligned(q[0], q.in(0));
  const Value product = a * aligned(q[1], q.in(1));
  return q.activated(scaled(product, 0, {Multiplier::of(q.in(0).scale * q.in(1).scale / q.out().scale)}, q.out()));
}

Value mean(const Quantized& q) {
  const Ints axes = constant_operand(q.node, 1).ints();
  const Int count = reduced_count(q[0].type(), axes);
  const Multiplier divided = Multiplier::of(double{q.in().scale} / q.out().scale).divided_by(count);
  const Value sums = reduce(tosa::reduce_sum, aligned(q[0], q.in()), axes);
  return reshape(scaled(sums, 0, {divided}, q.out()), q.node.type().dims());
}

/// 1 / (1 + x) for a fraction x, from (1 + x) / 2, by three rounds of Newton's method with two bits before the point.
Value fixed_reciprocal(Value half_divisor) {
  constexpr double one = 1 << 29;
  const auto times = [](Value a, const Argument& b) { return each(tosa::mul, {a, b}, {}, 31); };
  Value guess = times(half_divisor, std::round(one * -32 / 17)) + std::round(one * 48 / 17);
  for (int round = 0; round < 3; ++round)
    guess = guess + (times(guess, each(tosa::sub, {one, times(half_divisor, guess)})) * 4.0);
  return select(guess < 2 * one, guess * 2.0, double{std::numeric_limits<std::int32_t>::max()});
}

/// An element lies at most 255 steps below the largest of its row, so a table holds every exponential.
Value softmax(const Quantized& q) {
  require(q.in().dtype == i8 && q.out().dtype == i8, "only int8 is lowered");
  const double step = std::ldexp(q.node.get("beta").real() * q.in().scale, 26);
  const Multiplier to_logit = Multiplier::of(std::min<double>(step, std::numeric_limits<std::int32_t>::max()));
  Ints table(256, 0);
  for (std::int32_t gap = 0; gap <= std::min<Int>((Int{31} << 26) >> to_logit.shift, 255); ++gap)
    table[gap] = kernels::fixed::exp_of_negative(kernels::scale(-gap, to_logit));

  const auto shifted = [](Value x, const Argument& bits) {
    return each(tosa::arithmetic_right_shift, {x, bits}, {{"round", true}});
  };
  const Value x = cast(q[0], i32);
  const Value weights = gather(constant(x, Tensor::indices(table)), reduce(tosa::reduce_max, x, {-1}) - x, 0);
  const Value sum = reduce(tosa::reduce_sum, shifted(weights, 12.0), {-1});
  const Value room = each(tosa::clz, {sum});
  const Value inverse = fixed_reciprocal(each(tosa::logical_left_shift, {sum, room - 1.0}));
  const Value bits = each(tosa::sub, {35.0, room});
  const Value share = shifted(each(tosa::mul, {weights, inverse}, {}, 31), each(tosa::minimum, {bits, 31.0}));
  return rescale(select(bits > 31.0, 0.0, share), i8, {.to_zero = q.out().zero});
}

/// An int8 has few values, so the op itself can fill a table.
Value by_table(const Quantized& q) {
  require(q.in().dtype == i8, "only int8 is lowered");
  const Terms results = apply_op(q.call.graph, q.call.node, {kernels::all_values(i8)});
  return make(tosa::lookup, {q[0], constant(q[0], results.front().value())});
}

std::function<Value(const Quantized&)> clamping(float low, float high) {
  return [=](const Quantized& q) {
    const Value x =
        q.in() == q.out() ? q[0] : scaled(q[0], q.in().zero, {Multiplier::of(q.in().scale / q.out().scale)}, q.out());
    return Quantized::held(x, q.out().bounds(low, high));
  };
}

/// The least float that is rounded to more than `steps` steps of `scale`.
float least_above(float steps, float scale) {
  float x = (steps + 0.5F) * scale;
  while (std::isfinite(x) && std::round(x / scale) > steps) x = std::nextafter(x, -HUGE_VALF);
  while (std::round(x / scale) <= steps) x = std::nextafter(x, HUGE_VALF);
  return x;
}

Value quantize(const Quantized& q) {
  const Grid out = q.out();
  if (!is_float(q[0].type().dtype))
    return scaled(q[0], q.in().zero, {Multiplier::of(double{q.in().scale} / out.scale)}, out);
  // TOSA cannot divide. A reciprocal tells the two nearest integers, and a table which of them TFLite would take.
  const auto [low, high] = kernels::bounds_of(out.dtype);
  std::vector<double> thresholds;
  for (Int raw = low; raw < high; ++raw)
    thresholds.push_back(least_above(static_cast<float>(raw - out.zero), out.scale));
  const Value steps = each(tosa::floor, {q[0] * (1 / double{out.scale})}) + static_cast<double>(out.zero - low);
  const Value held =
      make(tosa::clamp, {steps}, {{"max_val", static_cast<double>(high - low - 1)}, {"nan_mode", "IGNORE"}});
  const Value below = make(tosa::cast, {held}, {{tosa::out_type, i32}});
  const Value threshold = gather(constant(below, Tensor::of(f32, {high - low}, thresholds)), below, 0);
  return cast(below + cast(each(tosa::greater_equal, {q[0], threshold}), i32) + static_cast<double>(low), out.dtype);
}

Value dequantize(const Quantized& q) { return (cast(q[0], f32) - static_cast<double>(q.in().zero)) * q.in().scale; }

Value concatenate(const Quantized& q) {
  Values parts;
  for (std::size_t slot = 0; slot < q.node.input_count(); ++slot) {
    require(q[slot].type().dtype != u8 || q.in(slot) == q.out(), "its operands are not quantised alike");
    parts.push_back(q[slot]);
  }
  return concat(parts, q.node.get("axis").integer());
}

Value pad_with_real_zero(const Quantized& q) {
  return pad(q[0], constant_operand(q.node, 1).ints(), single(q[0], static_cast<double>(q.out().zero), q.out().dtype));
}

Rule row(std::string_view op, std::function<Value(const Quantized&)> formula, Source where = Here::current()) {
  const auto lower = [formula = std::move(formula)](Node node) {
    const Snapshot& graph = node.graph().snapshot();
    const NodeData data = node.data();
    Terms operands;
    for (const ValueId operand : data.operands) operands.push_back(static_term(graph, operand));
    return formula({node, {operands, data.attributes, graph, data}});
  };
  return if_quantized(conversion(op, lower, "Its numbers are quantised, and TOSA has its integer types.", where), true);
}

}  // namespace

std::vector<Rule> quantized_lowerings() {
  return {
      row("tfl.CONV_2D", [](const Quantized& q) { return convolution(layer_of(q, 0, 2, true), q.window()); }),
      row("tfl.DEPTHWISE_CONV_2D",
          [](const Quantized& q) { return depthwise_convolution(layer_of(q, 0, 2, true), q.window()); }),
      row("tfl.TRANSPOSE_CONV",
          [](const Quantized& q) {
            return transposed_convolution(layer_of(q, 2, 3, true), q.window(), q.node.type());
          }),
      row("tfl.FULLY_CONNECTED", multiply_by_weights),
      row("tfl.BATCH_MATMUL",
          [](const Quantized& q) {
            return matmul(layer_of(q, 0, 2, false), q.node.get("adj_x").flag(), q.node.get("adj_y").flag());
          }),
      // TFLite pools the raw integers, so the zero points stay 0.
      row("tfl.MAX_POOL_2D", [](const Quantized& q) { return q.activated(pool(tosa::max_pool2d, q[0], q.window())); }),
      row("tfl.AVERAGE_POOL_2D",
          [](const Quantized& q) { return q.activated(pool(tosa::avg_pool2d, q[0], q.window())); }),
      row("tfl.ADD", [](const Quantized& q) { return add_or_subtract(q, tosa::add); }),
      row("tfl.SUB", [](const Quantized& q) { return add_or_subtract(q, tosa::sub); }),
      row("tfl.MUL", multiply),
      row("tfl.MEAN", mean),
      row("tfl.SOFTMAX", softmax),
      row("tfl.PAD", pad_with_real_zero),
      row("tfl.CONCATENATION", concatenate),
      row("tfl.QUANTIZE", quantize),
      row("tfl.DEQUANTIZE", dequantize),
      row("tfl.RELU", clamping(0, HUGE_VALF)),
      row("tfl.RELU6", clamping(0, 6)),
      row("tfl.RELU_N1_TO_1", clamping(-1, 1)),
      row("tfl.RELU_0_TO_1", clamping(0, 1)),
      row("tfl.ABS", by_table),
      row("tfl.ELU", by_table),
      row("tfl.EXP", by_table),
      row("tfl.GELU", by_table),
      row("tfl.HARD_SWISH", by_table),
      row("tfl.LEAKY_RELU", by_table),
      row("tfl.LOG", by_table),
      row("tfl.LOGISTIC", by_table),
      row("tfl.RSQRT", by_table),
      row("tfl.TANH", by_table),
  };
}

}  // namespace passlens::passes::build
