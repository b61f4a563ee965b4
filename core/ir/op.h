#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/ir/attribute.h"
#include "core/ir/term.h"

namespace passlens {

/// What kind of work an op does. The window colours by it.
enum class Category : std::uint8_t {
  input,   ///< Owns an index among its region's arguments, and never dies.
  output,  ///< Owns an index among its region's results.
  constant,
  layer,
  activation,
  pool,
  normalization,
  arithmetic,
  shape,
  quantization,
  control,
  opaque,  ///< Not known to passlens: drawn, but never rewritten or evaluated.
};

/// How an op runs its two regions.
enum class Flow : std::uint8_t {
  none,
  conditional,  ///< The first operand chooses between `then` and `else`, and the others are that branch's arguments.
  loop,         ///< While the `condition` holds for the carried values, the `body` maps them to the next ones.
};

struct AttributeSpec {
  std::string_view name;
  Attribute fallback;  ///< The default. It also fixes the kind of value.
  std::vector<std::string_view> choices = {};
};

/// Operand names, written as "input filter bias?": `?` marks one that may be absent, `...` one that repeats,
/// and `...?` one that may repeat no times at all.
class OperandNames {
 public:
  OperandNames(const char* spelling);

  std::string_view spelling() const { return spelling_; }
  bool accepts(std::size_t count) const { return count >= required_ && (repeating_ || count <= names_.size()); }
  bool is_optional(std::size_t slot) const { return slot >= required_ && !repeating_; }
  /// The name of `slot` in a node that has `count` operands.
  std::string name(std::size_t slot, std::size_t count) const;

 private:
  std::string_view spelling_;
  std::vector<std::string_view> names_;
  std::size_t required_ = 0;
  std::optional<std::size_t> repeating_;
};

class Snapshot;
struct NodeData;

/// One application of an op, as its meaning sees it.
struct Call {
  /// An absent term past the last operand.
  Term operator[](std::size_t slot) const { return slot < operands.size() ? operands[slot] : Term(); }
  const Attribute& operator()(std::string_view name) const { return attributes.get(name); }
  /// Terms are raw numbers; this says what an operand's numbers stand for. Null if it is absent or not quantised.
  const Quantization* quantization(std::size_t slot) const;
  /// What the node says of a result before it is computed, which for a new node is nothing.
  Type declared(std::size_t result = 0) const;

  const Terms& operands;
  const Attributes& attributes;
  const Snapshot& graph;
  const NodeData& node;
};

/// Lets a meaning return either one term or several.
struct Results {
  Results(Term term) : terms{std::move(term)} {}
  Results(Terms several) : terms(std::move(several)) {}

  Terms terms;
};

/// One row of a dialect's table. The verifier, the printer, the interpreter and the docs all read it.
struct Op {
  using Meaning = std::function<Results(const Call&)>;
  using ResultCount = std::function<std::size_t(const Attributes&, std::size_t operand_count)>;

  std::string_view name;  ///< With its dialect, such as "tfl.CONV_2D".
  Category category;
  OperandNames operands;
  std::vector<AttributeSpec> attributes;
  std::string_view summary;
  Meaning meaning;  ///< In terms of kernels. Empty for inputs, outputs and opaque ops. Only types for control flow.

  ResultCount result_count = {};  ///< Empty for the usual single result.
  std::size_t dtype_operand = 0;  ///< The results have its element type if the meaning cannot tell yet.
  std::size_t region_count = 0;
  bool is_elementwise = false;      ///< Each element of the result comes from the same place in each operand.
  bool is_stepwise = false;         ///< Its floats come in steps, as those of Floor do, so rounding can flip them.
  bool keeps_quantization = false;  ///< It only moves elements, so a new node's results take that of `dtype_operand`.
  /// Attributes that files carry and that cannot change a result, such as one that repeats an operand's type.
  const std::vector<std::string_view>* annotations = nullptr;
  Flow flow = Flow::none;
  bool needs_scalar_condition = false;  ///< Otherwise any shape with one element will do.

  std::string_view dialect() const;
  std::string_view short_name() const;
  const AttributeSpec* attribute(std::string_view attribute_name) const;
  /// `given`, with the defaults for all that it leaves out.
  Attributes with_defaults(Attributes given) const;
};

/// `const`, the op that all dialects share. Its tensor is the attribute `value`.
const Op& constant_op();

/// The stand-in for an op that passlens does not know.
const Op& opaque_op(std::string_view name);

}  // namespace passlens
