#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/ir/snapshot.h"

namespace passlens {

/// Tensors by the names that they have in a model.
using NamedTensors = std::map<std::string, Tensor, std::less<>>;

/// A stream of numbers that is the same on every machine, which the standard distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits();
  /// From 0 up to, but not including, `limit`.
  Int below(Int limit) { return static_cast<Int>(bits() % static_cast<std::uint64_t>(limit)); }
  /// Bell-shaped, with mean 0 and deviation 1.
  double signed_value();

 private:
  std::uint64_t state_;
};

/// Signed floats; the whole range of narrow integers; and 0 or 1 for wide ones, which tend to be indices or counts.
Tensor random_tensor(DType dtype, const Ints& dims, std::uint64_t seed);

/// A tensor for one input, as `generate_inputs` makes it but with elements of any type.
Tensor generate_input(const NodeData& input, DType dtype, std::uint64_t seed, Int variant = 1);

/// `given`, and a generated tensor for each other input. An unknown batch gets the size `variant`, and any other
/// unknown dimension a size that an image network can work with.
NamedTensors generate_inputs(const Snapshot& graph, std::uint64_t seed, Int variant = 1, NamedTensors given = {});

/// `given`, keyed by the model's own names and in its own types. A tensor that fits no input is an error. NumPy's
/// default 64-bit types are narrowed, with a remark in `notes`.
NamedTensors match_inputs(const Snapshot& graph, const NamedTensors& given, std::vector<std::string>& notes);

/// An error that lists the inputs if there is no such one.
const NodeData& input_named(const Snapshot& graph, std::string_view name);

/// `name` without the `:0` that TensorFlow adds for a first result.
std::string_view without_result_zero(std::string_view name);

/// `name` if `is_known` takes it, or else the same with or without `:0` if it takes that, or else `name`. A converter
/// may leave `:0` in a tensor's name, and users give either.
std::string known_spelling(std::string_view name, const std::function<bool(const std::string&)>& is_known);

}  // namespace passlens
