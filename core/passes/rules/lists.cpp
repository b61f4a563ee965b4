// From TensorFlow's lists to plain tensors, which have the items along their first axis.

#include "core/dialects/canon.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

constexpr OpName fill{"canon.Fill"};
constexpr OpName range{"canon.Range"};

Tensor number(double value) { return Tensor::scalar(value, DType::i32); }
Node as_vector(Value x) { return create(canon::reshape, {cast_to(x, DType::i32), Tensor::indices({-1})}); }
Node length_of(Value list) { return create(canon::gather, {create(canon::shape, {list}), number(0)}); }

Outcome reserve(Node list) {
  const Node item_shape = create(canon::maximum, {as_vector(list.input(0)), number(0)});
  const Node shape = create(canon::concat, {as_vector(list.input(1)), item_shape});
  replace(list).with(create(fill, {shape, Tensor::scalar(0, list.type().dtype)}));
  return applied();
}

bool has_items_of(Value list, const Ints& dims) {
  return element_count(dims) != unknown_dim && std::ranges::equal(list.type().dims() | std::views::drop(1), dims);
}

/// Fills up, with zeros, the dimensions that no item has settled yet.
Value with_room(Value list, Value item_shape) {
  const Node wanted = create(canon::concat, {as_vector(length_of(list).output()), as_vector(item_shape)});
  const Node after = create(canon::sub, {wanted, create(canon::shape, {list})});
  const Tensor before = Tensor::indices(Ints(list.type().rank(), 0));
  return create(canon::pad, {list, create(canon::pack, {before, after}, {{"axis", 1}})}).output();
}

/// A list to which nothing has been written gives zeros of the shape that its reader asks for.
Outcome read(Node reader, Value item_shape, Value index) {
  if (!item_shape.is_constant()) return decline("the shape of its items is not a constant", item_shape.producer());
  Value list = reader.input(0);
  const Ints asked = item_shape.constant().ints();
  const bool is_open = item_shape.constant().rank() == 0 || std::ranges::count(asked, unknown_dim) > 0;
  if (!is_open && !has_items_of(list, asked)) {
    if (!list.type().has_rank(std::ssize(asked) + 1))
      return decline("the list does not know the rank of its items", list.producer());
    list = with_room(list, item_shape);
  }
  replace(reader).with(index ? create(canon::gather, {list, index}).output() : list);
  return applied();
}

Outcome get_item(Node get) { return read(get, get.input(2), get.input(1)); }
Outcome stack(Node node) { return read(node, node.input(1), {}); }

Outcome set_item(Node set) {
  Value list = set.input(0);
  const Value item = set.input(2);
  if (!list.type().has_rank(item.type().rank() + 1))
    return decline("the list does not know the rank of its items", list.producer());
  Ints column(list.type().rank(), 1);
  column[0] = -1;
  const Node places =
      create(canon::reshape, {create(range, {number(0), length_of(list), number(1)}), Tensor::indices(column)});
  if (!has_items_of(list, item.type().dims())) list = with_room(list, create(canon::shape, {item}).output());
  replace(set).with(create(canon::select, {create(canon::equal, {places, set.input(1)}), item, list}));
  return applied();
}

Outcome from_tensor(Node list) {
  replace(list).with(list.input(0));
  return applied();
}

Outcome length(Node node) {
  replace(node).with(length_of(node.input(0)));
  return applied();
}

}  // namespace

std::vector<Rule> lists() {
  constexpr std::string_view always = "Always: a list is a tensor with its items along the first axis.";
  constexpr std::string_view shape_known =
      "The shape that it asks for is a constant, and the list knows the rank of its items.";
  return {
      {"CanonicalizeTensorListReserve", OpName{"tf.TensorListReserve"}, reserve, always},
      {"CanonicalizeTensorListFromTensor", OpName{"tf.TensorListFromTensor"}, from_tensor, always},
      {"CanonicalizeTensorListLength", OpName{"tf.TensorListLength"}, length, always},
      {"CanonicalizeTensorListGetItem", OpName{"tf.TensorListGetItem"}, get_item, shape_known},
      {"CanonicalizeTensorListStack", OpName{"tf.TensorListStack"}, stack, shape_known},
      {"CanonicalizeTensorListSetItem", OpName{"tf.TensorListSetItem"}, set_item,
       "The rank of the list's items is known."},
  };
}

}  // namespace passlens::passes
