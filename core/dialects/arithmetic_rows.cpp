#include <numeric>

#include "core/dialects/common_rows.h"
#include "core/ir/text.h"
#include "core/kernels/indexing.h"
#include "core/kernels/matmul.h"
#include "core/kernels/shaping.h"

namespace passlens::rows {
namespace {

namespace k = kernels;

std::pair<Category, std::string_view> about(k::Unary kind) {
  using enum k::Unary;
  constexpr Category activation = Category::activation;
  constexpr Category arithmetic = Category::arithmetic;
  switch (kind) {
    case abs: return {arithmetic, "The magnitude of each element."};
    case neg: return {arithmetic, "−x."};
    case sign: return {arithmetic, "−1, 0 or 1, by the sign of each element."};
    case square: return {arithmetic, "x²."};
    case ceil: return {arithmetic, "Rounds up."};
    case cos: return {arithmetic, "The cosine of each element."};
    case elu: return {activation, "x where it is positive, and eˣ − 1 elsewhere."};
    case erf: return {arithmetic, "The Gauss error function."};
    case erfc: return {arithmetic, "1 − erf(x)."};
    case exp: return {arithmetic, "eˣ."};
    case expm1: return {arithmetic, "eˣ − 1, accurate near zero."};
    case floor: return {arithmetic, "Rounds down."};
    case gelu:
    case gelu_tanh: return {activation, "x times the normal distribution function of x."};
    case hard_swish: return {activation, "x × relu6(x + 3) / 6."};
    case log: return {arithmetic, "The natural logarithm."};
    case log1p: return {arithmetic, "log(1 + x), accurate near zero."};
    case reciprocal: return {arithmetic, "1 / x."};
    case round: return {arithmetic, "Rounds to the nearest whole number, and halves to the even one."};
    case rsqrt: return {arithmetic, "1 / √x."};
    case sigmoid: return {activation, "1 / (1 + e⁻ˣ)."};
    case sin: return {arithmetic, "The sine of each element."};
    case softplus: return {activation, "log(1 + eˣ)."};
    case sqrt: return {arithmetic, "√x."};
    case tanh: return {activation, "The hyperbolic tangent."};
  }
  return {};
}

std::string_view about(k::Binary kind) {
  using enum k::Binary;
  switch (kind) {
    case add: return "x + y.";
    case sub: return "x − y.";
    case mul: return "x × y.";
    case div: return "x / y. Integers round towards zero.";
    case floor_div: return "x / y, rounded down.";
    case floor_mod: return "The remainder of x / y, with the sign of y.";
    case pow: return "x to the power y.";
    case maximum: return "The larger of x and y.";
    case minimum: return "The smaller of x and y.";
    case squared_difference: return "(x − y)².";
    case equal: return "Whether x = y.";
    case not_equal: return "Whether x ≠ y.";
    case less: return "Whether x is less than y.";
    case less_equal: return "Whether x is at most y.";
    case greater: return "Whether x is greater than y.";
    case greater_equal: return "Whether x is at least y.";
  }
  return {};
}

std::string_view about(k::Reduction kind) {
  using enum k::Reduction;
  switch (kind) {
    case sum: return "The sum over the given axes.";
    case mean: return "The mean over the given axes.";
    case product: return "The product over the given axes.";
    case max: return "The largest element over the given axes; of booleans, whether any is true.";
    case min: return "The smallest element over the given axes; of booleans, whether all are true.";
  }
  return {};
}

Op elementwise(Op op) {
  op.is_elementwise = true;
  return op;
}

Op stepwise_if(bool is_stepwise, Op op) {
  op.is_stepwise = is_stepwise;
  return op;
}

void require_per_channel(const Term& x, const Term& vector) {
  if (!x.type().shape || !vector.type().shape) return;
  require(vector.rank() == 1 && merge(vector.dim(0), x.dim(-1)), "{} does not have one value for each channel of {}",
          vector.type(), x.type());
}

Terms largest(const Call& c) {
  const Attribute* named = c.attributes.find("index_type");
  const DType index = named != nullptr ? named->dtype() : c.declared(1).dtype == DType::i16 ? DType::i16 : DType::i32;
  require(index == DType::i16 || index == DType::i32 || index == DType::i64, "its indices cannot be {}", index);
  if (!c[0].type().shape) return {c[0], Term(Type{index})};
  require(!c[1].is_known() || c[1].integer() >= 0, "k must not be negative");
  const Terms found = c[1].is_known() ? k::top_k(c[0], c[1].integer()) : k::top_k(Term(c[0].type()), unknown_dim);
  return {found[0], k::cast(found[1], index)};
}

}  // namespace

Op unary(std::string_view name, k::Unary kind) {
  const auto [category, summary] = about(kind);
  const bool is_stepwise =
      kind == k::Unary::floor || kind == k::Unary::ceil || kind == k::Unary::round || kind == k::Unary::sign;
  return stepwise_if(
      is_stepwise,
      elementwise({name, category, "x", {}, summary, [kind](const Call& c) { return k::unary(kind, c[0]); }}));
}

Op binary(std::string_view name, k::Binary kind) {
  const bool is_stepwise = kind == k::Binary::floor_div || kind == k::Binary::floor_mod;
  return stepwise_if(is_stepwise,
                     elementwise({name, Category::arithmetic, "x y", {}, about(kind), [kind](const Call& c) {
                                    return k::binary(kind, c[0], c[1]);
                                  }}));
}

Op reduction(std::string_view name, k::Reduction kind) {
  return {name,         Category::pool,
          "input axes", {{"keep_dims", false}},
          about(kind),  [kind](const Call& c) { return k::reduce(kind, c[0], c[1].ints(), c("keep_dims").flag()); }};
}

Op arg_extreme(std::string_view name, k::Reduction kind, AttributeSpec output_type) {
  return {name,
          Category::pool,
          "input axis",
          {std::move(output_type)},
          kind == k::Reduction::max ? "The first index of the largest element along an axis."
                                    : "The first index of the smallest element along an axis.",
          [kind](const Call& c) { return k::arg_extreme(kind, c[0], c[1], dtype_from(c("output_type"))); }};
}

Op top_k(std::string_view name) {
  return {name,
          Category::pool,
          "input k",
          {},
          "The k largest elements along the last axis in falling order, and their indices.",
          largest,
          results(2)};
}

Op relu(std::string_view name) {
  return elementwise({name, Category::activation, "x", {}, "max(x, 0).", [](const Call& c) { return k::relu(c[0]); }});
}

Op relu6(std::string_view name) {
  return elementwise(
      {name, Category::activation, "x", {}, "x, held between 0 and 6.", [](const Call& c) { return k::relu6(c[0]); }});
}

Op leaky_relu(std::string_view name) {
  return elementwise({name,
                      Category::activation,
                      "x",
                      {{"alpha", 0.2F}},
                      "x where it is positive, and alpha × x elsewhere.",
                      [](const Call& c) { return k::leaky_relu(c[0], c("alpha").real()); }});
}

Op softmax(std::string_view name) {
  return {name, Category::activation, "logits", {}, "eˣ, scaled to sum to 1 along the last axis.", [](const Call& c) {
            return k::softmax(c[0]);
          }};
}

Op log_softmax(std::string_view name) {
  return {
      name, Category::activation, "logits", {}, "The logarithm of the softmax along the last axis.", [](const Call& c) {
        return k::log_softmax(c[0]);
      }};
}

Op logical_and(std::string_view name) {
  return elementwise(
      {name, Category::arithmetic, "x y", {}, "x and y.", [](const Call& c) { return k::logical_and(c[0], c[1]); }});
}

Op logical_or(std::string_view name) {
  return elementwise(
      {name, Category::arithmetic, "x y", {}, "x or y.", [](const Call& c) { return k::logical_or(c[0], c[1]); }});
}

Op logical_not(std::string_view name) {
  return elementwise(
      {name, Category::arithmetic, "x", {}, "Not x.", [](const Call& c) { return k::logical_not(c[0]); }});
}

Op select(std::string_view name) {
  return elementwise({name,
                      Category::arithmetic,
                      "condition x y",
                      {},
                      "x where the condition holds, and y elsewhere.",
                      [](const Call& c) { return k::select(c[0], c[1], c[2]); }});
}

/// A vector of conditions lines up with the first axis, and not with the last.
Op select_rows(std::string_view name) {
  const auto meaning = [](const Call& c) {
    if (c[0].rank() != 1 || c[1].rank() <= 1) return k::select(c[0], c[1], c[2]);
    Ints column(c[1].rank(), 1);
    column[0] = c[0].dim(0);
    return k::select(k::with_dims(c[0], column), c[1], c[2]);
  };
  return with_data_in(
      1,
      {name, Category::arithmetic, "condition x y", {}, "x where the condition holds, by element or by row.", meaning});
}

Op add_n(std::string_view name) {
  return {name, Category::arithmetic, "terms...", {}, "The sum of all its operands.", [](const Call& c) {
            return std::accumulate(c.operands.begin() + 1, c.operands.end(), c[0]);
          }};
}

Op local_response_norm(std::string_view name, std::string_view radius) {
  return {name,
          Category::normalization,
          "input",
          {{radius, 5}, {"bias", 1.0}, {"alpha", 1.0}, {"beta", 0.5}},
          "Divides each element by a power of the sum of squares of nearby channels.",
          [radius](const Call& c) {
            return k::local_response_norm(c[0], c(radius).integer(), c("bias").real(), c("alpha").real(),
                                          c("beta").real());
          }};
}

Op fake_quant(std::string_view name) {
  return stepwise_if(true, {name,
                            Category::quantization,
                            "input min max",
                            {{"num_bits", 8}, {"narrow_range", false}},
                            "Rounds to the grid of a quantised range, and stays a float.",
                            [](const Call& c) {
                              return k::fake_quant(c[0], c[1], c[2], c("num_bits").integer(), c("narrow_range").flag());
                            }});
}

Op fake_quant_by_attributes(std::string_view name) {
  Op op = with_attribute(with_attribute(fake_quant(name), {"min", -6.0}), {"max", 6.0});
  op.operands = "input";
  op.meaning = [by_operands = std::move(op.meaning)](const Call& c) {
    return by_operands(
        {{c[0], Tensor::scalar(c("min").real()), Tensor::scalar(c("max").real())}, c.attributes, c.graph, c.node});
  };
  return op;
}

Op matmul(std::string_view name, std::string_view transpose_a, std::string_view transpose_b) {
  return {name,
          Category::layer,
          "a b",
          {{transpose_a, false}, {transpose_b, false}},
          "Multiplies the matrices in the last two axes.",
          [=](const Call& c) { return k::matmul(c[0], c[1], c(transpose_a).flag(), c(transpose_b).flag()); }};
}

DType dtype_from(const Attribute& attribute) {
  if (std::holds_alternative<DType>(attribute.variant())) return attribute.dtype();
  const std::string name = lower_case(attribute.text());
  const std::optional<DType> dtype = parse_dtype(name);
  if (!dtype) fail("the element type '{}' is not implemented", attribute.text());
  return *dtype;
}

Term batch_norm(const Term& x, const Term& scale, const Term& offset, const Term& mean, const Term& variance,
                double epsilon) {
  for (const Term& parameter : {scale, offset, mean, variance}) require_per_channel(x, parameter);
  const Term factor = scale * k::unary(k::Unary::rsqrt, variance + k::scalar(epsilon, variance));
  return k::cast((k::cast(x, scale.dtype()) - mean) * factor + offset, x.dtype());
}

Term add_bias(const Term& x, const Term& bias) {
  if (!bias) return x;
  require_per_channel(x, bias);
  return x + bias;
}

}  // namespace passlens::rows
