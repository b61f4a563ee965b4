#include <cmath>
#include <map>
#include <sstream>

#include "core/dialects/tosa_rows.h"
#include "core/ir/text.h"
#include "core/kernels/guards.h"
#include "core/kernels/shaping.h"

namespace passlens::tosa {
namespace {

namespace k = kernels;
using enum DType;

/// The types of data that the specification lists for each op. An op that is not here takes any.
const std::map<std::string, std::vector<DType>, std::less<>>& data_types() {
  static const auto by_op = [] {
    const std::vector<std::pair<std::vector<DType>, const char*>> groups{
        {{f32}, "FFT2D RFFT2D"},
        {{f16, bf16, f32}, "CEIL COS ERF EXP FLOOR LOG POW RECIPROCAL REDUCE_PRODUCT RSQRT SIGMOID SIN TANH"},
        {{i32, f16, bf16, f32}, "ABS ADD EQUAL GREATER GREATER_EQUAL MAXIMUM MINIMUM REDUCE_SUM SUB"},
        {{i8, i16, f16, bf16, f32},
         "ARGMAX AVG_POOL2D CLAMP CONV2D CONV3D DEPTHWISE_CONV2D MATMUL MAX_POOL2D RESIZE TRANSPOSE_CONV2D"},
        {{i8, i16, i32, f16, bf16, f32}, "GATHER MUL NEGATE REDUCE_MAX REDUCE_MIN SCATTER"},
        {{boolean, i8, i16, i32, f16, bf16, f32}, "CAST CONCAT PAD RESHAPE REVERSE SELECT SLICE TILE TRANSPOSE"},
        {{i8, i16, i32},
         "ARITHMETIC_RIGHT_SHIFT BITWISE_AND BITWISE_NOT BITWISE_OR BITWISE_XOR LOGICAL_LEFT_SHIFT "
         "LOGICAL_RIGHT_SHIFT"},
        {{i32}, "CLZ INTDIV"},
        {{i8, i16}, "TABLE"},
        {{i8, i16, i32, i64, u8, u16}, "RESCALE"},
        {{boolean}, "LOGICAL_AND LOGICAL_NOT LOGICAL_OR LOGICAL_XOR REDUCE_ALL REDUCE_ANY"},
    };
    std::map<std::string, std::vector<DType>, std::less<>> types;
    for (const auto& [dtypes, ops] : groups) {
      std::istringstream names(ops);
      for (std::string name; names >> name;) types.emplace(name, dtypes);
    }
    return types;
  }();
  return by_op;
}

/// Adds the checks that all ops on tensors share.
Op checked(Op op) {
  if (!data_types().contains(op.short_name())) return op;
  op.meaning = [plain = std::move(op.meaning)](const Call& c) {
    const Op& row = *c.node.op;
    const DType dtype = c[row.dtype_operand].dtype();
    require(takes(row, dtype), "TOSA has no {} for {}", row.short_name(), dtype);
    for (std::size_t slot = 0; slot < c.operands.size(); ++slot) {
      const Type& type = c.operands[slot].type();
      const bool is_empty = type.shape && std::ranges::count(type.dims(), 0) > 0;
      require(!is_empty || is_shape_operand(row, slot), "TOSA has no empty tensors, such as {}", type);
    }
    return plain(c);
  };
  return op;
}

std::pair<double, double> range_of(DType dtype) {
  const int bits = dtype == i64 ? 48 : static_cast<int>(8 * size_of(dtype));
  const double low = dtype == u8 || dtype == u16 ? 0 : -std::ldexp(1, bits - 1);
  return {low, low + std::ldexp(1, bits) - 1};
}

}  // namespace

std::vector<Op> table() {
  static const std::vector<std::string_view> annotations{location, result_names};
  std::vector<Op> ops;
  for (const auto group : {layer_rows, pool_rows, elementwise_rows, movement_rows}) {
    for (Op& op : group()) ops.emplace_back(checked(std::move(op))).annotations = &annotations;
  }
  return ops;
}

bool takes(const Op& op, DType dtype) {
  const auto found = data_types().find(op.short_name());
  return found == data_types().end() || std::ranges::count(found->second, dtype) > 0;
}

bool can_cast(DType from, DType to) {
  if (from == to || !takes(cast, from) || !takes(cast, to)) return false;
  if (from == boolean || to == boolean) return is_integer(from) || is_integer(to);
  return !is_float(from) || !is_float(to) || from == f32 || to == f32;
}

DType accumulator_of(DType dtype) { return is_float(dtype) ? f32 : dtype == i8 ? i32 : i64; }

bool is_shape_operand(const Op& op, std::size_t slot) {
  if (op.name == pad.name) return slot == 1;
  return slot > 0 &&
         (op.name == reshape.name || op.name == slice.name || op.name == tile.name || op.name == resize.name);
}

k::Window window_of(const Attributes& attributes) {
  const auto pair = [&](std::string_view name) {
    if (attributes.find(name) == nullptr) return k::Pair{1, 1};
    return k::Pair{list(attributes, name, 2)[0], list(attributes, name, 2)[1]};
  };
  const Ints& pads = list(attributes, "pad", 4);
  return {pair("kernel"), pair("stride"), pair("dilation"), {pads[0], pads[2]}, {pads[1], pads[3]}};
}

Attributes attributes_of(const Op& op, const k::Window& window) {
  const bool is_pool = op.category == Category::pool;
  const k::Pair& particular = is_pool ? window.size : window.dilations;
  return {{"stride", Ints{window.strides[0], window.strides[1]}},
          {is_pool ? "kernel" : "dilation", Ints{particular[0], particular[1]}},
          {"pad", Ints{window.before[0], window.after[0], window.before[1], window.after[1]}}};
}

AttributeSpec nan_mode() { return {"nan_mode", "PROPAGATE", {"PROPAGATE", "IGNORE"}}; }

std::string unpredictable(const Call& c, std::string_view cause) {
  return fmt::format("{}: the result is unpredictable, because {}", describe(c.node), cause);
}

Term narrowed(const Call& c, const Term& x, DType dtype) {
  const auto [low, high] = range_of(dtype);
  const std::string cause = fmt::format("a number does not fit in {}", dtype == i64 ? "int48" : to_string(dtype));
  return k::cast(k::within(x, low, high, unpredictable(c, cause)), dtype);
}

Term saturated(const Term& x, DType dtype) {
  const auto [low, high] = range_of(dtype);
  return k::cast(k::clamp(x, low, high), dtype);
}

Term as_int4(const Call& c, const Term& x) {
  require(x.dtype() == i8, "an int4 is held as int8, not as {}", x.dtype());
  return k::within(x, -8, 7, describe(c.node) + ": a number does not fit in int4");
}

void require_vector(const Call& c, std::size_t slot, DType dtype, Int size) {
  const Type wanted{dtype, Ints{size}};
  if (merge(c[slot].type(), wanted)) return;
  fail("its {} is {}, and must be {}", c.node.op->operands.name(slot, c.operands.size()), c[slot].type(), wanted);
}

Term zero_point(const Call& c, std::size_t slot, DType dtype) {
  require_vector(c, slot, dtype, 1);
  require(dtype == i8 || !c[slot].is_known() || c[slot].real() == 0, "the zero point of {} must be 0", dtype);
  return k::with_dims(c[slot], {});
}

void require_accumulator(const Call& c, DType widest) {
  const DType given = c("acc_type").dtype();
  require(given == widest || (given == f16 && c[0].dtype() == f16), "{} cannot be summed in {}", c[0].dtype(), given);
}

k::Window exact_window(k::Window window, const k::Pair& image) {
  window.output_size(image);
  for (const std::size_t axis : {0, 1}) {
    const Int travel = image[axis] + window.before[axis] + window.after[axis] - window.reach(axis);
    require(image[axis] == unknown_dim || travel % window.strides[axis] == 0,
            "a stride of {} does not divide the {} pixels that the window travels", window.strides[axis], travel);
  }
  return window;
}

const Ints& list(const Attributes& attributes, std::string_view name, std::size_t size) {
  const Ints& values = attributes.get(name).ints();
  require(values.size() == size, "{} has {} entries, not {}", name, values.size(), size);
  require(std::ranges::all_of(values, [](Int n) { return std::in_range<std::int32_t>(n); }), "{} is too large", name);
  return values;
}

Int axis_of(const Call& c) {
  const Int axis = c("axis").integer();
  require(axis >= 0 && axis < c[0].rank(), "{} has no axis {}", c[0].type(), axis);
  return axis;
}

}  // namespace passlens::tosa
