// GELU and hard swish are both x × gate(x) × a number. Frameworks multiply those in any order, so these rules first
// take a product apart into its factors, and then ask what the factors are.

#include <cmath>
#include <numbers>

#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// Equal but for the rounding of a few constants.
bool is_near(double value, double wanted) { return std::abs(value - wanted) <= 4e-7 * std::abs(wanted); }

bool is_plain(Node node, const Op& op) { return node.is(op) && node.get(tfl::activation) == "NONE"; }

std::optional<double> as_number(Value value) {
  return value.is_constant() && value.constant().size() == 1 ? std::optional(value.constant().at(0)) : std::nullopt;
}

struct Product {
  double coefficient = 1;
  std::vector<Value> factors;

  /// Whether this is `wanted` × `x` to the power `power`.
  bool is(double wanted, Value x, std::size_t power = 1) const {
    return is_near(coefficient, wanted) && factors == std::vector<Value>(power, x);
  }
};

/// Multiplies `product` by `value`. It looks inside only what has no other user, and so stops at `x`, which has two.
void multiply(Product& product, Value value, int depth) {
  constexpr int deepest = 6;
  if (const std::optional<double> number = as_number(value)) {
    product.coefficient *= *number;
    return;
  }
  const bool is_open = depth == 0 || (depth < deepest && value.use_count() == 1);
  const Node node = is_open ? value.producer() : Node();
  if (is_plain(node, tfl::mul)) {
    multiply(product, node.input(0), depth + 1);
    multiply(product, node.input(1), depth + 1);
  } else if (is_plain(node, tfl::div) && as_number(node.input(1))) {
    multiply(product, node.input(0), depth + 1);
    product.coefficient /= node.input(1).constant().at(0);
  } else if (node.is(tfl::neg)) {
    multiply(product, node.input(0), depth + 1);
    product.coefficient = -product.coefficient;
  } else if (node.is(tfl::square) || (node.is(tfl::pow) && as_number(node.input(1)) == 3)) {
    product.factors.insert(product.factors.end(), node.is(tfl::square) ? 2 : 3, node.input(0));
  } else {
    product.factors.push_back(value);
  }
}

Product factors_of(Value value, int depth = 1) {
  Product product;
  multiply(product, value, depth);
  return product;
}

/// The `y` of `y + number`, if that is what `sum` computes before any activation.
Value added_to(Node sum, double number) {
  const WithConstant operands = sum.is(tfl::add) ? constant_either_side(sum) : WithConstant{};
  return operands && as_number(operands.constant) == number ? operands.other : Value();
}

/// `scale × (1 + op(…))`, spelled with the scale inside the sum or, if it is 1, not at all.
struct OnePlus {
  Node op;
  double scale = 0;
};

OnePlus one_plus(Value gate) {
  const Node sum = gate.producer();
  const WithConstant operands = is_plain(sum, tfl::add) ? constant_either_side(sum) : WithConstant{};
  const std::optional<double> scale = operands ? as_number(operands.constant) : std::nullopt;
  if (!scale) return {};
  const Product rest = factors_of(operands.other);
  return rest.factors.size() == 1 && is_near(rest.coefficient, *scale) ? OnePlus{rest.factors[0].producer(), *scale}
                                                                       : OnePlus{};
}

// Each of the next three gives the number by which `gate` is a multiple of its formula, or 0 if it is not one.

// 1 + erf(x / √2), or erfc(−x / √2)
double exact_gelu_gate(Value gate, Value x) {
  constexpr double root_half = std::numbers::sqrt2 / 2;
  if (const Node erfc = gate.producer(); erfc.is(canon::erfc))
    return factors_of(erfc.input(0)).is(-root_half, x) ? 1 : 0;
  const auto [erf, scale] = one_plus(gate);
  return erf.is(canon::erf) && factors_of(erf.input(0)).is(root_half, x) ? scale : 0;
}

// 1 + tanh(√(2/π) × (x + 0.044715 x³))
double approximate_gelu_gate(Value gate, Value x) {
  const auto [tanh, scale] = one_plus(gate);
  if (!tanh.is(tfl::tanh)) return 0;
  const Product argument = factors_of(tanh.input(0));
  if (argument.factors.size() != 1 || !is_near(argument.coefficient, std::numbers::sqrt2 * std::numbers::inv_sqrtpi))
    return 0;
  const Node sum = argument.factors[0].producer();
  if (!is_plain(sum, tfl::add) || (sum.input(0) != x && sum.input(1) != x)) return 0;
  return factors_of(sum.input(sum.input(0) == x ? 1 : 0)).is(0.044715, x, 3) ? scale : 0;
}

// relu6(x + 3)
double hard_swish_gate(Value gate, Value x) {
  const Node node = gate.producer();
  const Node sum = node.is(tfl::relu6) ? node.input(0).producer() : node;
  return added_to(sum, 3) == x && sum.get(tfl::activation) == (sum == node ? "RELU6" : "NONE") ? 1 : 0;
}

/// The activation `op` is `coefficient` × x × gate(x).
struct GatedActivation {
  double (*gate_scale)(Value gate, Value x);
  double coefficient;
  OpName op;
  Attributes attributes = {};
};

/// Whether a larger product will take this one in, along with one more number.
bool is_scaled_further(Node node) {
  if (!has_one_use(node)) return false;
  const Node user = node.output().users().front();
  if (is_plain(user, tfl::div)) return as_number(user.input(1)).has_value();
  return is_plain(user, tfl::mul) && (as_number(user.input(0)) || as_number(user.input(1)));
}

Outcome fuse_gated(Node root, const GatedActivation& activation) {
  if (root.type().dtype != DType::f32) return decline("it does not compute in float32");
  const Product product = factors_of(root.output(), 0);
  if (product.factors.size() != 2) return decline("it is not a product of two values and a number");
  auto [x, gate] = std::pair(product.factors[0], product.factors[1]);
  if (activation.gate_scale(gate, x) == 0) std::swap(x, gate);
  const double gate_scale = activation.gate_scale(gate, x);
  if (gate_scale == 0) return decline("neither factor is the gate of the other");
  if (x.type().shape != root.type().shape) return decline("a constant enlarges the result");
  const double rest = product.coefficient * gate_scale / activation.coefficient;
  if (!is_near(rest, 1) && is_scaled_further(root)) return decline("its user completes the product");
  const Node fused = create(activation.op, {x}, activation.attributes);
  replace(root).with(is_near(rest, 1) ? fused : create(tfl::mul, {fused, Tensor::scalar(rest)}));
  return applied();
}

Rule gated(std::string_view name, GatedActivation activation, std::string_view legal_when) {
  return {name,
          {tfl::mul, tfl::div},
          [activation = std::move(activation)](Node root) { return fuse_gated(root, activation); },
          legal_when};
}

}  // namespace

Pass fuse_gelu() {
  return {"FuseGeluPass",
          {gated("FuseGelu", {exact_gelu_gate, 0.5, tfl::gelu},
                 "It is x × (1 + erf(x / √2)) / 2, with no activation inside."),
           gated("FuseApproximateGelu", {approximate_gelu_gate, 0.5, tfl::gelu, {{"approximate", true}}},
                 "It is the tanh form of GELU, with its usual constants.")}};
}

Pass fuse_hard_swish() {
  return {"FuseHardSwishPass",
          {gated("FuseHardSwish", {hard_swish_gate, 1.0 / 6, tfl::hard_swish},
                 "It is x × relu6(x + 3) / 6, with no activation inside.")}};
}

}  // namespace passlens::passes
