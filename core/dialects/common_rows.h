#pragma once

#include "core/ir/op.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/reduction.h"

// Rows that stand in several dialects with nothing but their names changed.
namespace passlens::rows {

Op input(std::string_view name);
Op output(std::string_view name);
Op identity(std::string_view name, std::string_view summary = "Passes its input on unchanged.");

Op unary(std::string_view name, kernels::Unary kind);
Op binary(std::string_view name, kernels::Binary kind);
Op reduction(std::string_view name, kernels::Reduction kind);
Op arg_extreme(std::string_view name, kernels::Reduction kind, AttributeSpec output_type);
/// Its indices have the type that the attribute `index_type` names, if the op is given one.
Op top_k(std::string_view name);

Op relu(std::string_view name);
Op relu6(std::string_view name);
Op leaky_relu(std::string_view name);
Op softmax(std::string_view name);
Op log_softmax(std::string_view name);
Op logical_and(std::string_view name);
Op logical_or(std::string_view name);
Op logical_not(std::string_view name);
Op select(std::string_view name);
Op select_rows(std::string_view name);
Op add_n(std::string_view name);
Op local_response_norm(std::string_view name, std::string_view radius);
Op fake_quant(std::string_view name);
Op fake_quant_by_attributes(std::string_view name);
Op matmul(std::string_view name, std::string_view transpose_a, std::string_view transpose_b);

Op reshape(std::string_view name);
Op squeeze(std::string_view name);
Op expand_dims(std::string_view name);
Op shape(std::string_view name, AttributeSpec out_type);
Op rank(std::string_view name);
Op filled_like(std::string_view name, std::string_view summary, double value);
Op range(std::string_view name);
Op fill(std::string_view name);
Op broadcast_to(std::string_view name);
Op transpose(std::string_view name);
Op reverse(std::string_view name);
Op tile(std::string_view name);
Op slice(std::string_view name);
Op strided_slice(std::string_view name);
Op split(std::string_view name, std::string_view count);
Op split_by_sizes(std::string_view name, std::string_view count);
Op concat(std::string_view name);
Op pack(std::string_view name);
Op unpack(std::string_view name);
Op gather(std::string_view name);
Op one_hot(std::string_view name);
Op pad(std::string_view name, const char* operands);
Op mirror_pad(std::string_view name);
Op space_to_batch(std::string_view name);
Op batch_to_space(std::string_view name);
Op space_to_depth(std::string_view name);
Op depth_to_space(std::string_view name);
Op resize_bilinear(std::string_view name);
Op resize_nearest(std::string_view name);

inline Op with_attribute(Op op, AttributeSpec spec) {
  op.attributes.push_back(std::move(spec));
  return op;
}

/// For an op whose results have the element type of another operand than the first.
inline Op with_data_in(std::size_t slot, Op op) {
  op.dtype_operand = slot;
  return op;
}

/// For an op that always has this many results.
inline Op::ResultCount results(std::size_t count) {
  return [count](const Attributes&, std::size_t) { return count; };
}

/// An element type given as such, or by a name in either case, as TFLite's "INT32" is.
DType dtype_from(const Attribute& attribute);
/// (x − mean) / √(variance + epsilon) × scale + offset, along the last axis.
Term batch_norm(const Term& x, const Term& scale, const Term& offset, const Term& mean, const Term& variance,
                double epsilon);
/// Adds a vector along the last axis, if there is one.
Term add_bias(const Term& x, const Term& bias);

}  // namespace passlens::rows
