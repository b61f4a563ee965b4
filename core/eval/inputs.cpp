#include "core/eval/inputs.h"

#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

#include "core/kernels/elementwise.h"

namespace passlens {
namespace {

template <class T>
Int count_infinities(std::span<const T> numbers) {
  return std::ranges::count_if(numbers, [](T x) { return std::isinf(x); });
}

Tensor narrowed_to_fit(const Tensor& tensor, const NodeData& input, std::vector<std::string>& notes) {
  const DType wanted = input.results[0].dtype;
  const bool is_numpy_default = (tensor.dtype() == DType::f64 && wanted == DType::f32) ||
                                (tensor.dtype() == DType::i64 && wanted == DType::i32) ||
                                (tensor.dtype() == DType::f32 && wanted == DType::bf16);
  if (!is_numpy_default) return tensor;
  Tensor narrow = kernels::cast(tensor, wanted).value();
  require(is_float(wanted) || narrow.ints() == tensor.ints(),
          "the input '{}' is int32, and the given integers do not fit", input.name);
  notes.push_back(fmt::format("the input '{}' was converted from {} to {}", input.name, tensor.dtype(), wanted));
  if (wanted == DType::f32 && count_infinities(narrow.values<float>()) > count_infinities(tensor.values<double>()))
    notes.back() += ", and numbers beyond its range became infinite";
  return narrow;
}

}  // namespace

std::uint64_t Random::bits() {
  // SplitMix64.
  std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

double Random::signed_value() {
  // The sum of four uniform numbers is close to normal, and needs no library function.
  const std::uint64_t word = bits();
  const std::uint64_t sum = (word & 0xFFFFU) + ((word >> 16U) & 0xFFFFU) + ((word >> 32U) & 0xFFFFU) + (word >> 48U);
  return ((static_cast<double>(sum) + 0.5) / 65535 - 2) * std::numbers::sqrt3;
}

Tensor random_tensor(DType dtype, const Ints& dims, std::uint64_t seed) {
  Random random(seed);
  return dispatch_any(dtype, [&]<class T>(T) {
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      for (T& element : out) {
        if constexpr (!std::is_integral_v<T>) {
          element = convert<T>(random.signed_value());
        } else {
          element = static_cast<T>(sizeof(T) <= 2 && dtype != DType::boolean ? random.bits() : random.bits() % 2);
        }
      }
    });
  });
}

Tensor generate_input(const NodeData& input, DType dtype, std::uint64_t seed, Int variant) {
  const Type& type = input.results[0];
  require(type.shape.has_value(), "the input '{0}' has no shape: give --input-shape {0}=…, or a tensor", input.name);
  Ints dims = type.dims();
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] == unknown_dim) dims[axis] = axis == 0 ? variant : 64 + (32 * variant);
  }
  return random_tensor(dtype, dims, hash_of(seed, input.index()).low);
}

NamedTensors generate_inputs(const Snapshot& graph, std::uint64_t seed, Int variant, NamedTensors given) {
  for (const NodeId id : graph.inputs()) {
    const NodeData& input = graph[id];
    if (!given.contains(input.name)) given[input.name] = generate_input(input, input.results[0].dtype, seed, variant);
  }
  return given;
}

NamedTensors match_inputs(const Snapshot& graph, const NamedTensors& given, std::vector<std::string>& notes) {
  NamedTensors matched;
  for (const auto& [name, tensor] : given) {
    const NodeData& input = input_named(graph, name);
    const Type& wanted = input.results[0];
    const Tensor fitted = narrowed_to_fit(tensor, input, notes);
    require(fitted.dtype() == wanted.dtype, "the input '{}' has the type {}, but the given tensor is {}", name,
            wanted.dtype, tensor.dtype());
    require(merge(wanted, fitted.type()).has_value(), "the input '{}' has the shape {}, but the given tensor is {}",
            name, wanted, tensor.type());
    require(matched.emplace(input.name, fitted).second, "the input '{}' is given twice", input.name);
  }
  return matched;
}

const NodeData& input_named(const Snapshot& graph, std::string_view name) {
  std::vector<std::string> names;
  for (const NodeId id : graph.inputs()) {
    if (without_result_zero(graph[id].name) == without_result_zero(name)) return graph[id];
    names.push_back(fmt::format("'{}'", graph[id].name));
  }
  fail("the model has no input called '{}'; it has {}", name,
       names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
}

std::string_view without_result_zero(std::string_view name) {
  return name.ends_with(":0") ? name.substr(0, name.size() - 2) : name;
}

std::string known_spelling(std::string_view name, const std::function<bool(const std::string&)>& is_known) {
  const std::string given(name);
  const std::string other = name.ends_with(":0") ? std::string(without_result_zero(name)) : given + ":0";
  return !is_known(given) && is_known(other) ? other : given;
}

}  // namespace passlens
