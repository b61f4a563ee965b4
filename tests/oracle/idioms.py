"""Recipes for what frameworks write with several ops, and for the habits of TensorFlow 1."""

from typing import Any

import numpy as np
import tensorflow as tf
from draw import ANY, RECIPES, Draw, recipe

ROOT_HALF, TANH_SLOPE = 0.5**0.5, (2 / np.pi) ** 0.5
SPELLINGS = {
    "gelu": tf.nn.gelu,
    "gelu_erf": lambda x: 0.5 * x * (1 + tf.math.erf(x / 2**0.5)),
    "gelu_cdf": lambda x: x * (0.5 * (tf.math.erf(x * ROOT_HALF) + 1)),
    "gelu_halves": lambda x: x * (0.5 + 0.5 * tf.math.erf(x * ROOT_HALF)),
    "gelu_erfc": lambda x: 0.5 * x * tf.math.erfc(-x * ROOT_HALF),
    "gelu_tanh": lambda x: tf.nn.gelu(x, approximate=True),
    "gelu_cube": lambda x: x * 0.5 * (1 + tf.tanh(TANH_SLOPE * (x + 0.044715 * x * x * x))),
    "gelu_nested": lambda x: 0.5 * x * (1 + tf.tanh(x * TANH_SLOPE * (1 + 0.044715 * x * x))),
    "hard_swish": lambda x: x * tf.nn.relu6(x + 3) / 6,
    "hard_swish_gate": lambda x: x * (tf.nn.relu6(3 + x) * (1 / 6)),
    "hard_swish_clip": lambda x: tf.clip_by_value(x + 3, 0, 6) / 6 * x,
    "hard_swish_rounded": lambda x: x * tf.nn.relu6(x + 3) * 0.16667,
    "swish": tf.nn.silu,
    "l2_normalize": lambda x: tf.math.l2_normalize(x, -1),
}


@recipe(" ".join(SPELLINGS))
def _(d: Draw, name: str) -> Any:
    """Between layers, whose scales and shifts the rules would like to move."""
    x = d.input([2, 4, 4, 3], low=-3, high=3)
    for _ in range(d.between(0, 1)):
        x = tf.nn.conv2d(x, d.weights([1, 1, 3, 3]), 1, "SAME") + d.weights(d.pick([[3], []]))
    x = SPELLINGS[name](x * d.pick([1.0, 1.0, 1.5]))
    return tf.nn.conv2d(x, d.weights([1, 1, 3, 2]), 1, "VALID") if d.flag() else x


@recipe("atrous")
def _(d: Draw, _name: str) -> Any:
    x, padding = d.input([2, *d.several(2, 8, 11), 3]), d.pick(["SAME", "VALID"])
    return tf.nn.depthwise_conv2d(x, d.weights([3, 3, 3, 2]), [1] * 4, padding, dilations=d.several(2, 2, 3))


@recipe("unit_strides")
def _(d: Draw, _name: str) -> Any:
    """The slices that XNNPACK takes over. It needs those of an axis of unknown size to be inside it, and not empty."""
    shape = d.several(d.between(1, 4), 3, 4)
    begins = [None, 0, 1, -3] + ([-9, -2, 9] if d.unknown == "none" else [])
    spans = [slice(d.pick(begins), d.pick([None, None, 2, -1, 9])) for _ in shape]
    return d.input(shape)[tuple(spans)]


@recipe("computed_shapes")
def _(d: Draw, _name: str) -> Any:
    x = d.input(d.several(4, 2, 4))
    size = tf.shape(x, d.pick([tf.int32, tf.int64]))
    doubled = tf.image.resize(x, tf.cast(size[1:3] * 2, tf.int32))
    return [tf.reshape(x, [size[0], -1]), tf.reshape(x, [size[0], size[1] * size[2], size[3]]), doubled]


@recipe("Placeholder PlaceholderWithDefault NoOp")
def _(d: Draw, _name: Any) -> Any:
    x = d.input([2, 3])
    rate = tf.compat.v1.placeholder_with_default(d.weights([3]), [3], name="rate")
    if d.flag():
        d.feeds["rate"] = d.values([3])
    with tf.control_dependencies([tf.no_op(), tf.group(x)]):
        weights = tf.identity(tf.identity(d.weights([3, 4]), name="weights/read"))
        return tf.identity_n([tf.matmul(x * rate, weights), x])


@recipe("Const")
def _(d: Draw, _name: Any) -> Any:
    """Raw bytes, a full list, a short list whose last entry repeats, or no entry at all."""
    shape, dtype = d.shape(), tf.as_dtype(d.pick([*ANY, "uint64"]))
    values = d.values(shape, dtype.name)
    tensor = tf.make_tensor_proto(values)
    if d.between(0, 3):
        tensor = type(tensor)(dtype=tensor.dtype, tensor_shape=tensor.tensor_shape)
        for value in values.ravel()[: d.pick([0, 1, 2, values.size])]:
            entry = tf.make_tensor_proto(value)
            entry.ClearField("tensor_shape")
            tensor.MergeFrom(entry)
    attributes = {"value": tf.compat.v1.AttrValue(tensor=tensor), "dtype": tf.compat.v1.AttrValue(type=tensor.dtype)}
    constant = tf.compat.v1.get_default_graph().create_op("Const", [], [dtype], attrs=attributes).outputs[0]
    return [constant, -d.input([2])]


@recipe("PartitionedCall")
def _(d: Draw, _name: Any) -> Any:
    weights = d.values([4, 4])
    inner = tf.function(lambda x: tf.split(tf.matmul(x, weights), 2, axis=1))
    outer = tf.function(lambda x, y: (tf.concat(inner(x)[::-1], 1) + y, y, tf.tanh(inner(y)[1])))
    return outer(d.input([3, 4]), d.input([3, 4]))


@recipe("folding")
def _(d: Draw, _name: str) -> Any:
    """A layer, then what may or may not be folded into it."""
    x = RECIPES[d.pick(["Conv2D", "DepthwiseConv2dNative", "Conv2DBackpropInput", "MatMul", "BatchMatMulV2"])](d)
    for _ in range(d.between(1, 3)):
        shape = d.pick([[], [x.shape[-1] or 1]]) if x.shape.rank else []
        amount = d.weights(shape, x.dtype.name, 1, 2)
        x = d.pick([x + amount, amount - x, x * amount, tf.nn.relu(x), tf.nn.relu6(x - amount)])
    return x
