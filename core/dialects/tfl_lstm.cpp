// One step of an LSTM, in floats or in integers. It may have peepholes, layer normalisation and a projection, and
// without weights for the input gate it lets in what it forgets.

#include <cmath>

#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_quantized.h"
#include "core/dialects/tfl_rows.h"
#include "core/ir/snapshot.h"
#include "core/kernels/integer_rows.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using enum DType;
using k::Unary;

/// Where a gate's operands are. `step` counts the results that give its integers a scale.
struct Gate {
  std::size_t weights, recurrent_weights, peephole, bias, norm, step;
};

constexpr std::size_t no_slot = 24;
constexpr Gate input_gate{1, 5, 9, 12, 20, 1};
constexpr Gate forget_gate{2, 6, 10, 13, 21, 2};
constexpr Gate cell_gate{3, 7, no_slot, 14, 22, 3};
constexpr Gate output_gate{4, 8, 11, 15, 23, 4};
constexpr std::size_t hidden_step = 5;
constexpr std::size_t projection = 16;
constexpr std::size_t projection_bias = 17;
constexpr std::size_t output_state = 18;
constexpr std::size_t cell_state = 19;

void require_operands(const Call& c) {
  const auto need = [&](std::size_t slot) {
    require(static_cast<bool>(c[slot]), "its operand '{}' is missing",
            c.node.op->operands.name(slot, c.operands.size()));
  };
  need(output_state);
  need(cell_state);
  for (const Gate& gate : {input_gate, forget_gate, cell_gate, output_gate}) {
    if (gate.step == input_gate.step && !c[gate.weights]) continue;
    for (const std::size_t slot : {gate.weights, gate.recurrent_weights, gate.bias}) need(slot);
    if (c[forget_gate.norm]) need(gate.norm);
  }
}

Term clipped(const Term& x, double limit) { return limit > 0 ? k::clamp(x, -limit, limit) : x; }

class FloatCell {
 public:
  explicit FloatCell(const Call& c) : c_(c) {}

  Term operator()(const Term& x) {
    const Term forget = k::unary(Unary::sigmoid, sum(forget_gate, x));
    const Term admit = c_[input_gate.weights] ? k::unary(Unary::sigmoid, sum(input_gate, x)) : k::scalar(1, x) - forget;
    cell_ = clipped((forget * cell_) + (activate(c_, sum(cell_gate, x)) * admit), c_("cell_clip").real());
    output_ = k::unary(Unary::sigmoid, sum(output_gate, x)) * activate(c_, cell_);
    if (c_[projection])
      output_ =
          clipped(rows::add_bias(times_weights(c_, output_, projection), c_[projection_bias]), c_("proj_clip").real());
    return output_;
  }

 private:
  Term sum(const Gate& gate, const Term& x) const {
    Term total = times_weights(c_, x, gate.weights);
    if (!c_[gate.norm]) total = rows::add_bias(total, c_[gate.bias]);
    const Term recurrent = c_[gate.recurrent_weights];
    total = total + (recurrent.rank() == 1 ? output_ * recurrent : times_weights(c_, output_, gate.recurrent_weights));
    if (c_[gate.peephole]) total = total + (cell_ * real_weights(c_, gate.peephole));
    if (!c_[gate.norm]) return total;
    const auto mean = [](const Term& values) { return k::reduce(k::Reduction::mean, values, {-1}, true); };
    const Term deviation = total - mean(total);
    const Term normal = deviation * k::unary(Unary::rsqrt, mean(deviation * deviation) + k::scalar(1e-8, total));
    return rows::add_bias(normal * c_[gate.norm], c_[gate.bias]);
  }

  const Call& c_;
  Term output_ = c_[output_state];
  Term cell_ = c_[cell_state];
};

/// int8 comes in and goes out. Gates are int16, in Q3 before their functions and in Q0 after.
class IntegerCell {
 public:
  explicit IntegerCell(const Call& c) : c_(c) {
    require(c.node.results.size() == hidden_step + 1, "int8 is implemented with 5 intermediates, not with {}",
            c.node.results.size() - 1);
    require(c(activation) == "TANH", "int8 is implemented only with TANH");
    const int exponent = operand_grid(c, cell_state, {i16}).exponent().value_or(0);
    require(exponent >= -15 && exponent <= -9, "the scale of its cell must be a power of two from 2⁻¹⁵ to 2⁻⁹");
    cell_bits_ = 15 + exponent;
  }

  Term operator()(const Term& x) {
    const Term forget = k::integer_sigmoid(sum(forget_gate, x));
    const Term admit =
        c_[input_gate.weights] ? k::integer_sigmoid(sum(input_gate, x)) : k::scalar(32767, forget) - forget;
    const Term fresh = k::integer_tanh(sum(cell_gate, x), 3);
    cell_ = saturated_sum(shifted_product(forget, cell_, 15), shifted_product(admit, fresh, 15 + cell_bits_));
    cell_ = clipped(cell_, limit("cell_clip", operand_grid(c_, cell_state)));

    const Term opened = wide(k::integer_sigmoid(sum(output_gate, x))) * wide(k::integer_tanh(cell_, cell_bits_));
    Grid hidden = result_grid(c_, hidden_step);
    hidden.dtype = i8;
    if (c_[projection]) hidden.zero = -hidden.zero;  // As the runtime has it.
    output_ = k::rescale(opened, hidden.from_sums(static_cast<float>(std::ldexp(1.0, -30) / hidden.scale)));
    if (c_[projection])
      output_ = clipped(product(output_, hidden, projection, c_[projection_bias], state_),
                        limit("proj_clip", result_grid(c_)));
    return output_;
  }

 private:
  static Term wide(const Term& x) { return k::cast(x, i32); }
  static Term saturated_sum(const Term& a, const Term& b) {
    return k::cast(k::clamp(wide(a) + wide(b), -32768, 32767), i16);
  }
  static Term shifted_product(const Term& a, const Term& b, int bits) {
    constexpr std::int32_t nearly_one = std::numeric_limits<std::int32_t>::max();  // It leaves 30 bits as they are.
    return k::cast(k::rescale(wide(a) * wide(b), {.multipliers = {{nearly_one, -bits}}}), i16);
  }

  double limit(std::string_view attribute, const Grid& grid) const {
    const auto most = static_cast<float>(k::bounds_of(grid.dtype).high);
    return std::trunc(std::min(static_cast<float>(c_(attribute).real()) / grid.scale, most));
  }

  Term product(const Term& x, const Grid& from, std::size_t weights, const Term& bias, const Grid& to) const {
    const Term sums = k::integer_matmul(x, c_[weights], false, true, {.input = from.zero});
    return k::rescale(sums, to.from_sums(operand_grid(c_, weights, {i8}).scale * from.scale / to.scale), bias);
  }

  Term sum(const Gate& gate, const Term& x) const {
    const bool is_normalized = static_cast<bool>(c_[gate.norm]);
    const float step = is_normalized ? result_grid(c_, gate.step).scale : 1.0F / 4096;
    Term total =
        product(x, operand_grid(c_, 0, {i8}), gate.weights, is_normalized ? Term() : c_[gate.bias], {i16, step});
    total = saturated_sum(total, product(output_, state_, gate.recurrent_weights, {}, {i32, step}));
    if (c_[gate.peephole]) {
      const float factor = std::ldexp(operand_grid(c_, gate.peephole, {i16}).scale, cell_bits_ - 15) / step;
      total = saturated_sum(total, k::rescale(wide(cell_) * wide(c_[gate.peephole]), Grid{i32}.from_sums(factor)));
    }
    if (!is_normalized) return total;
    const float gain = operand_grid(c_, gate.norm, {i16}).scale;
    const Term normal =
        k::integer_layer_norm(total, c_[gate.norm], c_[gate.bias], std::max(convert<std::int32_t>(10000 * gain), 1));
    return k::rescale(normal, Grid{i16}.from_sums(std::ldexp(gain, 12)));
  }

  const Call& c_;
  Grid state_ = operand_grid(c_, output_state, {i8});
  int cell_bits_ = 0;  ///< Before the point.
  Term output_ = c_[output_state];
  Term cell_ = c_[cell_state];
};

}  // namespace

Recurrence lstm_cell(const Call& c) {
  require_operands(c);
  if (c[0].dtype() == f32) return FloatCell(c);
  return IntegerCell(c);
}

}  // namespace passlens::tfl
