// Tensors in Lua. The arithmetic is the kernels', so a script can work on millions of weights.

#include "core/eval/statistics.h"
#include "core/ir/verifier.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/reduction.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/scripting/script.h"

namespace passlens::lua {
namespace {

namespace k = kernels;
constexpr const char* tensor_type = "tensor";

struct Held {
  Tensor tensor;
  Int bytes_charged;
};

const Tensor& self(lua_State* lua) {
  const Tensor* tensor = find_tensor(lua, 1);
  require(tensor != nullptr, "a tensor's method is called with a colon, as in t:shape()");
  return *tensor;
}

/// Refuses a result that is over the budget before it is computed.
int push_computed(lua_State* lua, const Term& term) {
  constexpr Int cost_of_a_kernel = 400;
  const Int bytes = element_count(term.dims()) * static_cast<Int>(size_of(term.dtype()));
  Script& script = Script::of(lua);
  script.charge_work(cost_of_a_kernel + (bytes / 16));
  script.charge_memory(bytes);
  return push_object(lua, tensor_type, Held{term.value(), bytes});
}

int push_element(lua_State* lua, const Tensor& tensor, Int index) {
  const double value = tensor.at(index);
  if (is_float(tensor.dtype())) return push(lua, value);
  return tensor.dtype() == DType::boolean
             ? push(lua, value != 0)
             : push(lua, tensor.dtype() == DType::i64 ? tensor.values<Int>()[index] : convert<Int>(value));
}

template <k::Binary op>
int binary(lua_State* lua) {
  const Tensor* typed = find_tensor(lua, 1) != nullptr ? find_tensor(lua, 1) : find_tensor(lua, 2);
  require(typed != nullptr, "one side must be a tensor");
  return push_computed(lua, k::binary(op, to_tensor(lua, 1, typed->dtype()), to_tensor(lua, 2, typed->dtype())));
}

template <k::Unary op>
int unary(lua_State* lua) {
  return push_computed(lua, k::unary(op, self(lua)));
}

int element(lua_State* lua) {
  const Int position = to_integer(lua, 2, "a position");
  require(position >= 1 && position <= self(lua).size(), "the position {} is outside 1 to {}", position,
          self(lua).size());
  return push_element(lua, self(lua), position - 1);
}

int values(lua_State* lua) {
  const Tensor& tensor = self(lua);
  return push_list(lua, tensor.size(), [&](std::size_t i) { push_element(lua, tensor, static_cast<Int>(i)); });
}

int sum(lua_State* lua) {
  return push_computed(lua, k::reduce(k::Reduction::sum, self(lua), to_ints(lua, 2, "the axes"), false));
}

Statistics scan(lua_State* lua) {
  Script::of(lua).charge_work(self(lua).size() / 2);
  return statistics_of(self(lua));
}

int release(lua_State* lua) {
  Held& held = *static_cast<Held*>(lua_touserdata(lua, 1));
  // This also runs as the sandbox closes, when it is no longer a Script.
  Sandbox::of(lua).charge_memory(-held.bytes_charged);
  held.~Held();
  return 0;
}

DType optional_dtype(lua_State* lua, int index) {
  return lua_isnoneornil(lua, index) ? DType::f32 : to_dtype(lua, index);
}

int make_tensor(lua_State* lua) {
  const DType dtype = optional_dtype(lua, 3);
  if (lua_type(lua, 1) == LUA_TNUMBER) {
    const Ints dims = lua_isnoneornil(lua, 2) ? Ints() : to_ints(lua, 2, "the shape");
    return push_computed(lua, k::broadcast_to(to_tensor(lua, 1, dtype), dims));
  }
  std::vector<double> numbers;
  for_each_item(lua, 1, "the values", [&] { numbers.push_back(to_number(lua, -1, "each value")); });
  const Ints dims = lua_isnoneornil(lua, 2) ? Ints{std::ssize(numbers)} : to_ints(lua, 2, "the shape");
  return push_computed(lua, Tensor::of(dtype, dims, numbers));
}

/// Any op of any dialect, on tensors.
int compute(lua_State* lua) {
  const Op& op = op_named(to_text(lua, 1, "the op"));
  NodeData node{.op = &op, .name = {}, .attributes = op.with_defaults(to_attributes(lua, 3, op))};
  Terms operands;
  for_each_item(lua, 2, "the operands", [&] {
    operands.emplace_back(to_tensor(lua, -1, operands.empty() ? DType::f32 : operands[0].dtype()));
  });
  node.operands = std::vector(operands.size(), ValueId{0});
  const Terms results = concerning(op.name, [&] { return apply_op(Snapshot(), node, operands); });
  require(!results.empty() && lua_checkstack(lua, static_cast<int>(results.size())) != 0,
          "{} has no results to compute", op.name);
  for (const Term& result : results) push_computed(lua, result);
  return static_cast<int>(results.size());
}

}  // namespace

int push(lua_State* lua, const Tensor& tensor) { return push_object(lua, tensor_type, Held{tensor, 0}); }

const Tensor* find_tensor(lua_State* lua, int index) {
  const Held* held = find_object<Held>(lua, index, tensor_type);
  return held != nullptr ? &held->tensor : nullptr;
}

Tensor to_tensor(lua_State* lua, int index, DType dtype) {
  if (const Tensor* tensor = find_tensor(lua, index)) return *tensor;
  require(lua_type(lua, index) == LUA_TNUMBER, "a tensor or a number is needed, not {}", type_name(lua, index));
  const double number = lua_tonumber(lua, index);
  Tensor scalar = Tensor::scalar(number, dtype);
  require(is_float(dtype) || scalar.at(0) == number, "{} does not fit in {}", number, dtype);
  return scalar;
}

void define_tensors(lua_State* lua) {
  using State = lua_State*;
  define_type(
      lua, tensor_type,
      {
          {"shape", [](State s) { return push(s, self(s).dims()); }},
          {"rank", [](State s) { return push(s, self(s).rank()); }},
          {"size", [](State s) { return push(s, self(s).size()); }},
          {"dtype", [](State s) { return push(s, to_string(self(s).dtype())); }},
          {"at", element},
          {"values", values},
          {"is_all", [](State s) { return push(s, self(s).is_all(to_number(s, 2, "the value"))); }},
          {"min", [](State s) { return push(s, scan(s).min); }},
          {"max", [](State s) { return push(s, scan(s).max); }},
          {"reshape",
           [](State s) { return push_computed(s, k::reshape(self(s), Tensor::indices(to_ints(s, 2, "the shape")))); }},
          {"transpose",
           [](State s) { return push_computed(s, k::transpose(self(s), to_ints(s, 2, "the permutation"))); }},
          {"broadcast_to",
           [](State s) { return push_computed(s, k::broadcast_to(self(s), to_ints(s, 2, "the shape"))); }},
          {"cast", [](State s) { return push_computed(s, k::cast(self(s), to_dtype(s, 2))); }},
          {"sum", sum},
          {"abs", unary<k::Unary::abs>},
          {"sqrt", unary<k::Unary::sqrt>},
          {"rsqrt", unary<k::Unary::rsqrt>},
          {"__unm", unary<k::Unary::neg>},
          {"__add", binary<k::Binary::add>},
          {"__sub", binary<k::Binary::sub>},
          {"__mul", binary<k::Binary::mul>},
          {"__div", binary<k::Binary::div>},
          {"__pow", binary<k::Binary::pow>},
          {"__len", [](State s) { return push(s, self(s).size()); }},
          {"__eq", [](State s) { return push(s, find_tensor(s, 2) != nullptr && self(s) == *find_tensor(s, 2)); }},
          {"__tostring",
           [](State s) { return push(s, std::string_view(fmt::format("{} {}", self(s).type(), to_string(self(s))))); }},
          {"__gc", release},
      });
  define_globals(lua,
                 {{"tensor", make_tensor},
                  {"indices", [](State s) { return push_computed(s, Tensor::indices(to_ints(s, 1, "the indices"))); }},
                  {"compute", compute}});
}

}  // namespace passlens::lua
