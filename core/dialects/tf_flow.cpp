// TensorFlow's control flow, and the lists in which its loops collect values.
//
// A list is one tensor here, with its items stacked along the first axis. A dimension that the items have not settled
// yet is 0, so a list without any elements is one to which nothing has been written.

#include "core/dialects/flow_rows.h"
#include "core/dialects/tf_rows.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/joining.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tf {
namespace {

namespace k = kernels;

/// TensorFlow takes any other tensor for true unless it is empty, whatever its elements are.
Op with_scalar_condition(Op op) {
  op.needs_scalar_condition = true;
  return op;
}

Term zeros(const Type& type) {
  return type.is_static() ? k::broadcast_to(Tensor::scalar(0, type.dtype), type.dims()) : Term(type);
}

Type stacked(Type item, Int count) {
  if (item.shape) item.shape->insert(item.shape->begin(), count);
  return item;
}

Int length_of(const Term& list) { return list.type().shape ? list.dim(0) : unknown_dim; }

/// A scalar in place of a shape says that not even the rank is known.
Type item_type(const Call& c, const Term& shape) {
  Type item{c("element_dtype").dtype()};
  if (!shape.type().has_rank(1) || !shape.type().is_static()) return item;
  item.shape = shape.is_known() ? shape.ints() : k::dims_from(shape);
  require(std::ranges::all_of(item.dims(), [](Int dim) { return dim >= unknown_dim; }), "{} is not a shape",
          shape_text(item.dims()));
  return item;
}

/// The list with items of the type `item`, if it has any, and otherwise with zeros in their place.
Term with_items(const Term& list, const Type& item) {
  const Type wanted = stacked(item, length_of(list));
  if (!list.type().is_static()) return Term(wanted.shape || !list.type().shape ? wanted : list.type());
  if (merge(list.type(), wanted)) return list;
  const bool is_blank = element_count(list.dims()) == 0 && list.dtype() == item.dtype;
  require(is_blank, "the list {} cannot hold {}: items of different shapes are not implemented", list.type(), item);
  require(wanted.is_static() || !list.is_known(), "nothing has been written to the list, so its shape is open");
  return zeros(wanted);
}

Term reserve(const Call& c) {
  const Type item = item_type(c, c[0]);
  Type list = stacked(c[0].type().has_rank(0) ? item.with_shape(Ints{0}) : item, unknown_dim);
  if (!list.shape) return Term(list);
  if (c[0].is_known()) std::replace(list.shape->begin() + 1, list.shape->end(), unknown_dim, Int{0});
  if (!c[1].is_known()) return Term(list);
  require(c[1].integer() >= 0, "a list cannot have {} items", c[1].integer());
  list.shape->front() = c[1].integer();
  return zeros(list);
}

Term set_item(const Call& c) {
  require(!c("resize_if_index_out_of_bounds").flag(), "a list that grows is not implemented");
  const Term list = with_items(c[0], c[2].type());
  if (!list.is_known() || !c[1].is_known()) return Term(stacked(c[2].type(), length_of(list)));
  const Int index = c[1].integer();
  require(index >= 0 && index < list.dim(0), "the index {} is outside 0 to {}", index, list.dim(0) - 1);
  Terms parts = k::split(list, 0, {index, 1, list.dim(0) - index - 1});
  parts[1] = k::expand_dims(c[2], 0);
  return k::concat(parts, 0);
}

Term stack(const Call& c) {
  Term list = with_items(c[0], item_type(c, c[1]));
  const Int count = c("num_elements").integer();
  require(merge(length_of(list), count).has_value(), "the list has {} items, not {}", length_of(list), count);
  return list;
}

}  // namespace

std::vector<Op> flow_rows() {
  using enum Category;
  const AttributeSpec dtype{"element_dtype", DType::f32};
  return {
      with_scalar_condition(rows::conditional("tf.If")),
      with_scalar_condition(rows::conditional("tf.StatelessIf")),
      with_scalar_condition(rows::loop("tf.While")),
      with_scalar_condition(rows::loop("tf.StatelessWhile")),
      {"tf.TensorListReserve",
       shape,
       "element_shape num_elements",
       {dtype},
       "A list of items that are all zero.",
       reserve},
      {"tf.TensorListFromTensor",
       shape,
       "tensor element_shape",
       {dtype},
       "A list of the slices along the first axis.",
       [](const Call& c) { return c[0]; }},
      {"tf.TensorListGetItem",
       shape,
       "list index element_shape",
       {dtype},
       "One item of a list.",
       [](const Call& c) { return k::gather(with_items(c[0], item_type(c, c[2])), c[1], 0, 0); }},
      {"tf.TensorListSetItem",
       shape,
       "list index item",
       {dtype, {"resize_if_index_out_of_bounds", false}},
       "A list with one item replaced. All items must have one shape.",
       set_item},
      {"tf.TensorListStack",
       shape,
       "list element_shape",
       {dtype, {"num_elements", -1}},
       "The items of a list, stacked along a new first axis.",
       stack},
      {"tf.TensorListLength",
       shape,
       "list",
       {},
       "How many items a list has.",
       [](const Call& c) {
         const Int length = length_of(c[0]);
         return length == unknown_dim ? Term(Type{DType::i32, Ints()}) : Tensor::indices({length}).reshaped({});
       }},
  };
}

}  // namespace passlens::tf
