#pragma once

#include "core/dialects/tosa.h"
#include "core/passes/rule.h"

/// Lets a lowering to TOSA read as a formula. Each function adds the nodes that legal TOSA needs for its job, and none
/// if there is nothing to do. If TOSA cannot do it, it throws, and the lowering declines in those words.
namespace passlens::passes::build {

using Values = std::vector<Value>;

/// The rule `Convert<Op>`, which replaces a node by what `formula` builds.
Rule conversion(std::string_view op, std::function<Values(Node)> formula, std::string_view legal_when,
                Source where = Here::current());
Rule conversion(std::string_view op, const std::function<Value(Node)>& formula, std::string_view legal_when = "Always.",
                Source where = Here::current());

/// The contents of an operand that TOSA wants to be a constant.
const Tensor& constant_operand(Node node, std::size_t slot);
/// A new constant in the region of `beside`.
Value constant(Value beside, const Tensor& tensor);
/// A vector of one number, as TOSA wants a zero point.
Value single(Value beside, double number, DType dtype);
inline Value zero_like(Value x) { return single(x, 0, x.type().dtype); }

/// One op. Booleans and integers that it does not take go through int32.
Value make(const Op& op, Values operands, const Attributes& attributes = {});

/// A number takes the element type of the values beside it.
using Argument = std::variant<Value, double>;
/// One op that works element by element, on operands that are given equal ranks. `shift` is for MUL.
Value each(const Op& op, const std::vector<Argument>& arguments, const Attributes& attributes = {}, int shift = 0);
inline Value operator+(Value a, const Argument& b) { return each(tosa::add, {a, b}); }
inline Value operator-(Value a, const Argument& b) { return each(tosa::sub, {a, b}); }
Value operator*(Value a, const Argument& b);
/// Integers round towards zero.
Value operator/(Value a, Value b);
Value operator-(Value x);
inline Value operator>(Value a, const Argument& b) { return each(tosa::greater, {a, b}); }
inline Value operator<(Value a, const Argument& b) { return each(tosa::greater, {b, a}); }
inline Value equal(Value a, const Argument& b) { return each(tosa::equal, {a, b}); }
inline Value both(Value a, Value b) { return each(tosa::logical_and, {a, b}); }
inline Value either(Value a, Value b) { return each(tosa::logical_or, {a, b}); }
inline Value select(Value condition, const Argument& a, const Argument& b) {
  return each(tosa::select, {condition, a, b});
}
Value clamp(Value x, double low, double high);
/// For any base and exponent, though POW takes only some.
Value power(Value base, Value exponent);

/// As canon.Cast converts. TOSA cannot make an int64, so that is left to a canon.Cast, which its readers see through.
Value cast(Value x, DType dtype);
/// A float of 16 bits as float32, where a sum keeps its digits and a reciprocal does not overflow.
Value precise(Value x);

/// (x − `from_zero`) × multiplier / 2^shift + `to_zero`, with one multiplier or one for each channel.
struct Rescale {
  Ints multipliers{Int{1} << 30};
  Ints shifts{30};
  Int from_zero = 0;
  Int to_zero = 0;
  bool rounds_twice = false;
};
Value rescale(Value x, DType dtype, const Rescale& how = {});

/// Throws NotYetKnown unless all are known.
const Ints& static_dims(Value x);
/// At most one dimension may be unknown.
Value reshape(Value x, const Ints& dims);
Value transpose(Value x, const Ints& permutation);
Value broadcast(Value x, const Ints& dims);
Value slice(Value x, const Ints& start, Ints size);
Value slice(Value x, Int axis, Int first, Int size);
Value pad(Value x, const Ints& amounts, Value border = {});
Value concat(Values parts, Int axis);
Value gather(Value x, Value indices, Int axis, Int batch_axes = 0);

// The lowerings, by the file that defines them.
std::vector<Rule> arithmetic_lowerings();
std::vector<Rule> layer_lowerings();
std::vector<Rule> movement_lowerings();
std::vector<Rule> resize_lowerings();
std::vector<Rule> quantized_lowerings();

}  // namespace passlens::passes::build
