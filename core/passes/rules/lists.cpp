// From TensorFlow's lists to plain tensors, which have the items along their first axis.

#include "core/dialects/canon.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

constexpr OpName fill{"canon.Fill"};
constexpr OpName range{"canon.Range"};

Tensor index(double value) { return Tensor::scalar(value, DType::i32); }
Node as_vector(Value x) { return create(canon::reshape, {cast_to(x, DType::i32), Tensor::indices({-1})}); }
Node length_of(Value list) { return create(canon::gather, {create(canon::shape, {list}), index(0)}); }

Outcome reserve(Node list) {
  const Node item_shape = create(canon::maximum, {as_vector(list.input(0)), index(0)});
  const Node shape = create(canon::concat, {as_vector(list.input(1)), item_shape});
  replace(list).with(create(fill, {shape, Tensor::scalar(0, list.type().dtype)}));
  return applied();
}

/// A list to which nothing has been written gives zeros of the shape that its reader asks for.
Objection may_be_blank(Value list, Value item_shape) {
  if (!item_shape.is_constant()) return decline("the shape of its items is not a constant", item_shape.producer());
  const Ints asked = item_shape.constant().ints();
  const bool is_open = item_shape.constant().rank() == 0 || std::ranges::count(asked, unknown_dim) > 0;
  if (is_open || std::ranges::equal(list.type().dims() | std::views::drop(1), asked)) return std::nullopt;
  return decline("the list does not know the shape of its items", list.producer());
}

Outcome get_item(Node get) {
  if (const Objection objection = may_be_blank(get.input(0), get.input(2))) return *objection;
  replace(get).with(create(canon::gather, {get.input(0), get.input(1)}));
  return applied();
}

Outcome stack(Node node) {
  if (const Objection objection = may_be_blank(node.input(0), node.input(1))) return *objection;
  replace(node).with(node.input(0));
  return applied();
}

/// Fills up, with zeros, the dimensions that the first item settles.
Value with_room_for(Value list, Value item) {
  const Node wanted = create(canon::concat, {as_vector(length_of(list).output()), create(canon::shape, {item})});
  const Node after = create(canon::sub, {wanted, create(canon::shape, {list})});
  const Tensor before = Tensor::indices(Ints(list.type().rank(), 0));
  return create(canon::pad, {list, create(canon::pack, {before, after}, {{"axis", 1}})}).output();
}

Outcome set_item(Node set) {
  Value list = set.input(0);
  const Value item = set.input(2);
  if (list.type().rank() != item.type().rank() + 1)
    return decline("the list does not know the shape of its items", list.producer());
  Ints column(list.type().rank(), 1);
  column[0] = -1;
  const Node places =
      create(canon::reshape, {create(range, {index(0), length_of(list), index(1)}), Tensor::indices(column)});
  const bool has_room =
      item.type().is_static() && std::ranges::equal(list.type().dims() | std::views::drop(1), item.type().dims());
  if (!has_room) list = with_room_for(list, item);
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
  constexpr std::string_view shape_known = "The list's type says as much about its items as the reader's does.";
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
