// Making single TOSA ops, and converting between element types.

#include "core/passes/rules/tosa_builder.h"

#include <cmath>

#include "core/dialects/canon.h"
#include "core/ir/verifier.h"
#include "core/kernels/elementwise.h"

namespace passlens::passes::build {
namespace {

using enum DType;

DType dtype_of(Value x) { return x.type().dtype; }

Value checked(const Op& op, const Values& operands, const Attributes& attributes) {
  const Node node = create(op, Operands(operands.begin(), operands.end()), attributes);
  infer_types(node.graph().snapshot(), node.data());
  return node.output();
}

/// TOSA computes nothing in int48, so an int64 must fit in int32. One that does not makes the result unpredictable.
Value as_int32(Value x) {
  Value narrow = cast(x, i32);
  require(!x.is_constant() || dtype_of(x) != i64 || narrow.constant().ints() == x.constant().ints(),
          "a constant does not fit in int32");
  return narrow;
}

/// CAST rounds to the nearest integer, and takes no NaN.
Value rounded_towards_zero(Value x) {
  const Attributes skips_nan{{"nan_mode", "IGNORE"}};
  return each(tosa::floor, {each(tosa::maximum, {x, 0.0}, skips_nan)}) +
         each(tosa::ceil, {each(tosa::minimum, {x, 0.0}, skips_nan)});
}

Value cast_from_int64(Value x, DType dtype) {
  const Node widening = x.producer();
  const bool was_narrow = widening.is(canon::cast) && is_integer(dtype_of(widening.input(0))) &&
                          tosa::takes(tosa::cast, dtype_of(widening.input(0)));
  return cast(was_narrow ? widening.input(0) : rescale(x, i32, {{1 << 14}, {14}}), dtype);
}

}  // namespace

Rule conversion(std::string_view op, std::function<Values(Node)> formula, std::string_view legal_when, Source where) {
  const auto convert = [formula = std::move(formula), where](Node node) {
    Operands results;
    try {
      for (const Value result : formula(node)) {
        // Only a new node takes over the quantisation of the old one.
        const bool is_requantized = result.type().with_shape({}) != node.output(results.size()).type().with_shape({});
        results.emplace_back(is_requantized && !result.producer().name().empty() ? make(tosa::identity, {result})
                                                                                 : result);
      }
    } catch (const Error& error) {
      return decline(intern(error.what()), {}, where);
    }
    replace(node, where).with_each(results);
    return applied();
  };
  return {intern(fmt::format("Convert{}", op_named(op).short_name())), OpName{op}, convert, legal_when};
}

Rule conversion(std::string_view op, const std::function<Value(Node)>& formula, std::string_view legal_when,
                Source where) {
  return conversion(op, [formula](Node node) { return Values{formula(node)}; }, legal_when, where);
}

const Tensor& constant_operand(Node node, std::size_t slot) {
  require(node.input(slot).is_constant(), "its operand '{}' is not a constant",
          node.op().operands.name(slot, node.input_count()));
  return node.input(slot).constant();
}

Value constant(Value beside, const Tensor& tensor) {
  return {beside.graph(), Operand(tensor).resolve(beside.graph(), Here::current(), beside.id().node)};
}

Value single(Value beside, double number, DType dtype) { return constant(beside, Tensor::filled(dtype, {1}, number)); }

Value make(const Op& op, Values operands, const Attributes& attributes) {
  const DType dtype = dtype_of(operands.at(op.dtype_operand));
  if (tosa::takes(op, dtype) || is_float(dtype) || !tosa::takes(op, i32)) return checked(op, operands, attributes);
  require(dtype != i64 || op.name != tosa::mul.name, "TOSA has no MUL for int64");
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    if (dtype_of(operands[slot]) == dtype && !tosa::is_shape_operand(op, slot))
      operands[slot] = as_int32(operands[slot]);
  }
  const Value result = checked(op, operands, attributes);
  return dtype_of(result) == i32 ? cast(result, dtype) : result;
}

Value each(const Op& op, const std::vector<Argument>& arguments, const Attributes& attributes, int shift) {
  Value last;
  Int rank = 0;
  for (const Argument& argument : arguments) {
    if (const Value* value = std::get_if<Value>(&argument)) rank = std::max(rank, (last = *value).type().rank());
  }
  Values operands;
  for (const Argument& argument : arguments) {
    if (const double* number = std::get_if<double>(&argument)) {
      operands.push_back(constant(last, Tensor::filled(dtype_of(last), Ints(rank, 1), *number)));
      continue;
    }
    Ints dims = std::get<Value>(argument).type().dims();
    dims.insert(dims.begin(), rank - std::ssize(dims), 1);
    operands.push_back(reshape(std::get<Value>(argument), dims));
  }
  if (op.name == tosa::mul.name) operands.push_back(single(last, shift, i8));
  return make(op, operands, attributes);
}

Value operator*(Value a, const Argument& b) { return cast(each(tosa::mul, {a, b}), dtype_of(a)); }

Value operator/(Value a, Value b) {
  if (!is_float(dtype_of(a))) return each(tosa::intdiv, {a, b});
  return cast(precise(a) * each(tosa::reciprocal, {precise(b)}), dtype_of(a));
}

Value operator-(Value x) {
  // NEGATE would saturate where a narrow integer should wrap around.
  return is_float(dtype_of(x)) ? make(tosa::negate, {x, zero_like(x), zero_like(x)}) : each(tosa::sub, {0.0, x});
}

Value clamp(Value x, double low, double high) {
  if (is_float(dtype_of(x)) || tosa::takes(tosa::clamp, dtype_of(x))) {
    const auto bound = [&](double number) { return Tensor::scalar(number, dtype_of(x)).at(0); };
    return make(tosa::clamp, {x}, {{"min_val", bound(low)}, {"max_val", bound(high)}});
  }
  const Value raised = each(tosa::maximum, {x, low});
  return std::isinf(high) ? raised : each(tosa::minimum, {raised, high});
}

Value cast(Value x, DType dtype) {
  const DType from = dtype_of(x);
  if (from == dtype) return x;
  if (x.is_constant()) return constant(x, kernels::cast(x.constant(), dtype).value());
  if (from == i64) return cast_from_int64(x, dtype);
  if (from == u8) return cast(rescale(x, i16), dtype);
  if (dtype == i64) return create(canon::cast, {cast(x, i32)}, {{"dtype", i64}}).output();
  if (dtype == u8) {
    const Value whole = cast(is_float(from) ? clamp(x, 0, 255) : x, i16);
    return rescale(each(tosa::bitwise_and, {whole, 255.0}), u8);
  }
  if (is_float(from) && dtype == boolean) return each(tosa::logical_not, {equal(x, 0.0)});
  if (from == boolean && is_float(dtype)) return cast(cast(x, i8), dtype);
  if (is_float(from) && is_float(dtype) && size_of(from) == size_of(dtype)) return cast(cast(x, f32), dtype);
  return checked(tosa::cast, {is_float(from) && !is_float(dtype) ? rounded_towards_zero(x) : x},
                 {{tosa::out_type, dtype}});
}

Value precise(Value x) { return is_float(dtype_of(x)) && size_of(dtype_of(x)) == 2 ? cast(x, f32) : x; }

Value rescale(Value x, DType dtype, const Rescale& how) {
  const DType from = dtype_of(x);
  const auto vector = [&](const Ints& numbers, DType as) { return cast(constant(x, Tensor::indices(numbers)), as); };
  const bool is_32 = from != i64;
  return checked(tosa::rescale,
                 {x, vector(how.multipliers, is_32 ? i32 : i16), vector(how.shifts, i8), vector({how.from_zero}, from),
                  vector({how.to_zero}, dtype)},
                 {{"scale32", is_32},
                  {"rounding_mode", how.rounds_twice ? "DOUBLE_ROUND" : "SINGLE_ROUND"},
                  {"per_channel", how.multipliers.size() > 1},
                  {"input_unsigned", from == u8},
                  {"output_unsigned", dtype == u8}});
}

}  // namespace passlens::passes::build
