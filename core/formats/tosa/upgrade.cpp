// From the operators of version 0.80 to those of 1.0, where most numbers have moved from attributes into operands.

#include "core/dialects/tosa.h"
#include "core/formats/tosa/elements.h"
#include "core/formats/tosa/program.h"
#include "core/kernels/elementwise.h"

namespace passlens::tosa {
namespace {

using enum DType;
using Types = std::unordered_map<std::string, Declaration>;

/// Adds to a block whatever stands for one old operator.
class Upgrade {
 public:
  /// `everywhere` has the tensors of all blocks, for those that this one captures.
  Upgrade(Block& block, const Types& everywhere, const Operator& old)
      : block_(block), everywhere_(everywhere), old_(old), new_{old.op, old.inputs, old.outputs} {}

  void run() {
    const Op* row = find_op("tosa." + old_.op);
    for (const auto& [name, value] : old_.attributes) {
      if (row == nullptr || row->attribute(name) != nullptr || name.ends_with("_graph"))
        new_.attributes.set(name, value);
    }
    if (!old_.inputs.empty() && !old_.outputs.empty() && input().dtype != unknown) convert();
    block_.operators.push_back(std::move(new_));
  }

 private:
  void convert() {
    const std::string& op = old_.op;
    if (op.ends_with("CONV2D") || op == "CONV3D") convolution();
    if (op == "FULLY_CONNECTED") fully_connected();
    if (op == "AVG_POOL2D" || op == "NEGATE") add_numbers({"input_zp", "output_zp"}, input().dtype);
    if (op == "MATMUL") add_numbers({"a_zp", "b_zp"}, input().dtype);
    if (op == "MUL") add_numbers({"shift"}, i8);
    if (op == "TABLE") add_lists({"entries"}, input().dtype);
    if (op == "RESHAPE") add_lists({"shape"});
    if (op == "SLICE") add_lists({"start", "size"});
    if (op == "TILE") add_lists({"multiples"});
    if (op == "RESIZE") add_lists({"scale", "offset", "border"});
    if (op == "PAD") {
      add_lists({"padding"});
      add_operand("pad_const", typed_number("pad_const").reshaped({1}));
    }
    if (op == "CLAMP") {
      for (const char* bound : {"min_val", "max_val"}) new_.attributes.set(bound, typed_number(bound));
    }
    if (op == "RESCALE") rescale();
    if (op == "DIM") dimension();
  }

  const Declaration& declared(const std::string& name) const {
    if (const auto own = block_.tensors.find(name); own != block_.tensors.end()) return own->second;
    const auto found = everywhere_.find(name);
    require(found != everywhere_.end(), "the tensor '{}' is not declared", name);
    return found->second;
  }

  const Type& input(std::size_t slot = 0) const {
    require(slot < old_.inputs.size(), "it has too few operands");
    return declared(old_.inputs[slot]).type;
  }

  const Attribute& get(std::string_view name) const { return old_.attributes.get(name); }

  /// Writers leave out a table that holds only zeros.
  Int number(std::string_view name) const { return old_.attributes.find(name) != nullptr ? get(name).integer() : 0; }

  /// The old tables have one field for an integer and one for a float32.
  Tensor typed_number(const std::string& name) const {
    const DType dtype = input().dtype;
    if (!is_float(dtype)) return Tensor::scalar(static_cast<double>(number(name + "_int")), dtype);
    const Tensor& bytes = get(name + "_fp").tensor();
    return Tensor::scalar(bytes.size() == 0 ? 0 : unpack("FP32", {}, bytes.bytes(), nullptr).at(0), dtype);
  }

  std::string declare(std::string_view role, Declaration declaration) {
    std::string name = fmt::format("{}/{}", old_.outputs[0], role);
    while (block_.tensors.contains(name) || everywhere_.contains(name))
      name += fmt::format("_{}", block_.tensors.size());
    block_.tensors.emplace(name, std::move(declaration));
    return name;
  }

  std::string constant(std::string_view role, const Tensor& tensor) {
    std::string name = declare(role, {tensor.type(), tensor});
    block_.operators.push_back({"CONST", {}, {name}});
    return name;
  }

  void add_operand(std::string_view role, const Tensor& tensor) { new_.inputs.push_back(constant(role, tensor)); }

  void add_integers(std::string_view role, const Ints& values, DType dtype) {
    const Tensor tensor = kernels::cast(Tensor::indices(values, i64), dtype).value();
    require(kernels::cast(tensor, i64).ints() == values, "its {} does not fit in {}", role, dtype);
    add_operand(role, tensor);
  }

  void add_numbers(std::initializer_list<std::string_view> names, DType dtype) {
    for (const std::string_view name : names) add_integers(name, {number(name)}, dtype);
  }

  void add_lists(std::initializer_list<std::string_view> names, DType dtype = i64) {
    for (const std::string_view name : names) add_integers(name, get(name).ints(), dtype);
  }

  void convolution() {
    add_numbers({"input_zp"}, input(0).dtype);
    add_numbers({"weight_zp"}, input(1).dtype);
    new_.attributes.set("acc_type", accumulator_of(input().dtype));
  }

  /// The matrix as a batch of images of one pixel.
  std::string as_pixels(std::size_t slot, std::string_view role) {
    const Declaration matrix = declared(old_.inputs[slot]);
    require(matrix.type.has_rank(2), "it needs a matrix, not {}", matrix.type);
    const Ints dims{matrix.type.dim(0), 1, 1, matrix.type.dim(1)};
    std::string name = declare(role, {.type = matrix.type.with_shape(dims), .is_int4 = matrix.is_int4});
    if (matrix.contents && !matrix.is_variable) {
      block_.tensors.at(name).contents = matrix.contents.reshaped(dims);
      block_.operators.push_back({"CONST", {}, {name}});
    } else {
      const std::string shape = constant("shape", Tensor::indices(dims, i64));
      block_.operators.push_back({"RESHAPE", {old_.inputs[slot], shape}, {name}});
    }
    return name;
  }

  void fully_connected() {
    new_.attributes = {};
    convolution();
    new_.inputs[0] = as_pixels(0, "input");
    new_.inputs[1] = as_pixels(1, "weight");
    const std::string pixels = declare("pixels", {{declared(old_.outputs[0]).type.dtype}});
    block_.operators.push_back({"CONV2D", new_.inputs, {pixels}, new_.attributes});
    new_ = {"RESHAPE", {pixels}, old_.outputs};
    add_integers("shape", {input(0).dim(0), input(1).dim(0)}, i64);
  }

  void rescale() {
    add_lists({"multiplier"}, get("scale32").flag() ? i32 : i16);
    add_lists({"shift"}, i8);
    for (const auto& [side, dtype] :
         {std::pair("input", input().dtype), {"output", declared(old_.outputs[0]).type.dtype}}) {
      const std::string flag = fmt::format("{}_unsigned", side);
      const bool is_unsigned = get(flag).flag() || dtype == u8 || dtype == u16;
      new_.attributes.set(flag, is_unsigned);
      const std::string zero = fmt::format("{}_zp", side);
      if (is_unsigned) {
        add_operand(zero, kernels::cast(Tensor::indices({number(zero)}), dtype).value());
      } else {
        add_numbers({zero}, dtype);
      }
    }
    new_.attributes.set("rounding_mode", get("double_round").flag() ? "DOUBLE_ROUND" : "SINGLE_ROUND");
  }

  void dimension() {
    if (!input().shape || input().dim(number("axis")) == unknown_dim) return;
    const Tensor size = Tensor::scalar(static_cast<double>(input().dim(number("axis"))), i64);
    block_.tensors[old_.outputs[0]] = {size.type(), size};
    new_ = {"CONST", {}, old_.outputs};
  }

  Block& block_;
  const Types& everywhere_;
  const Operator& old_;
  Operator new_;
};

}  // namespace

void upgrade(Program& program) {
  Types everywhere;
  for (const Block& block : program.blocks) everywhere.insert(block.tensors.begin(), block.tensors.end());
  for (Block& block : program.blocks) {
    for (const Operator& old : std::exchange(block.operators, {})) {
      concerning(fmt::format("it is damaged: {} '{}'", old.op, old.outputs.empty() ? "" : old.outputs[0]),
                 [&] { Upgrade(block, everywhere, old).run(); });
    }
  }
}

}  // namespace passlens::tosa
