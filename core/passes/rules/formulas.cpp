// TensorFlow ops that canon does without, because a formula of its other ops says the same.

#include "core/passes/rules/formulas.h"

#include "core/dialects/canon.h"
#include "core/dialects/tf.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

Tensor number(double value, const Type& like) { return Tensor::scalar(value, like.dtype); }

Rule formula(std::string_view tf_op, Node (*build)(Node), Source where = Here::current()) {
  const auto expand = [build, where](Node node) {
    replace(node, where).with(build(node));
    return applied();
  };
  return {intern(fmt::format("Canonicalize{}", op_named(tf_op).short_name())), OpName{tf_op}, expand,
          "Always: the formula gives the same values."};
}

Node reciprocal(Node node) { return create(canon::div, {number(1, node.type()), node.input(0)}); }

Node div_no_nan(Node node) {
  const Tensor zero = number(0, node.type());
  return create(canon::select, {create(canon::equal, {node.input(1), zero}), zero, node.as(canon::div)});
}

Node clip(Node node) {
  return create(canon::maximum, {create(canon::minimum, {node.input(0), node.input(2)}), node.input(1)});
}

Node softsign(Node node) {
  return create(canon::div, {node.input(0), create(canon::add, {node.as(canon::abs), number(1, node.type())})});
}

Node selu(Node node) {
  const Node below_zero = create(canon::elu, {create(canon::minimum, {node.input(0), number(0, node.type())})});
  const Node elu =
      create(canon::add, {node.as(canon::relu), create(canon::mul, {below_zero, number(tf::selu_alpha, node.type())})});
  return create(canon::mul, {elu, number(tf::selu_scale, node.type())});
}

/// tanh(x/2) × (eˣ + 1). Unlike eˣ − 1, it does not cancel near zero.
Node expm1(Node node) {
  const Node tanh = create(canon::tanh, {create(canon::mul, {node.input(0), number(0.5, node.type())})});
  return create(canon::mul, {tanh, create(canon::add, {node.as(canon::exp), number(1, node.type())})});
}

/// 2 atanh(s) for s = x / (2 + x), by its series, where log(1 + x) would lose the digits of a small x.
Node log_of_one_plus(Value x) {
  const auto plus = [&](const Operand& a, double b) { return create(canon::add, {a, number(b, x.type())}); };
  const auto times = [](const Operand& a, const Operand& b) { return create(canon::mul, {a, b}); };
  const Node s = create(canon::div, {x, plus(x, 2)});
  const Node s2 = times(s, s);
  const Node series =
      times(s, plus(times(s2, plus(times(s2, plus(times(s2, number(2.0 / 7, x.type())), 2.0 / 5)), 2.0 / 3)), 2));
  const Node is_small = create(canon::less, {create(canon::abs, {x}), number(0.2, x.type())});
  return create(canon::select, {is_small, series, create(canon::log, {plus(x, 1)})});
}

/// max(x, 0) + log(1 + e^−|x|), which cannot overflow.
Node softplus(Node node) {
  const Node tail = create(canon::exp, {create(canon::neg, {node.as(canon::abs)})});
  return create(canon::add, {node.as(canon::relu), log_of_one_plus(tail.output())});
}

Node size(Node node) {
  return create(canon::prod, {node.as(canon::shape, {{"out_type", node.get("out_type")}}), Tensor::indices({0})});
}

Node rank(Node node) {
  return create(canon::squeeze, {create(canon::shape, {node.as(canon::shape)})}, {{"squeeze_dims", Ints{0}}});
}

}  // namespace

Node filled_like(Node node, double value) {
  return create(canon::broadcast_to, {number(value, node.type()), node.as(canon::shape)});
}

Node sum_of_all(Node node) {
  Node sum = create(canon::identity, {node.input(0)});
  for (std::size_t i = 1; i < node.input_count(); ++i) sum = create(canon::add, {sum, node.input(i)});
  return sum;
}

Node select_rows(Node node) {
  Value condition = node.input(0);
  if (condition.type().rank() == 1 && node.input(1).type().rank() > 1) {
    Ints column(node.input(1).type().rank(), 1);
    column[0] = -1;
    condition = create(canon::reshape, {condition, Tensor::indices(column)}).output();
  }
  return create(canon::select, {condition, node.input(1), node.input(2)});
}

Node fake_quant_args(Node node) {
  return create(canon::fake_quant,
                {node.input(0), Tensor::scalar(node.get("min").real()), Tensor::scalar(node.get("max").real())},
                {{"num_bits", node.get("num_bits")}, {"narrow_range", node.get("narrow_range")}});
}

std::vector<Rule> formulas() {
  return {
      formula("tf.AddN", sum_of_all),
      formula("tf.Cast", [](Node node) { return node.as(canon::cast, {{"dtype", node.get("DstT")}}); }),
      formula("tf.ClipByValue", clip),
      formula("tf.DivNoNan", div_no_nan),
      formula("tf.Expm1", expm1),
      formula("tf.FakeQuantWithMinMaxArgs", fake_quant_args),
      formula("tf.Inv", reciprocal),
      formula("tf.Log1p", [](Node node) { return log_of_one_plus(node.input(0)); }),
      formula("tf.OnesLike", [](Node node) { return filled_like(node, 1); }),
      formula("tf.Rank", rank),
      formula("tf.Reciprocal", reciprocal),
      formula("tf.Select", select_rows),
      formula("tf.Selu", selu),
      formula("tf.Size", size),
      formula("tf.Softplus", softplus),
      formula("tf.Softsign", softsign),
      formula("tf.ZerosLike", [](Node node) { return filled_like(node, 0); }),
  };
}

}  // namespace passlens::passes
