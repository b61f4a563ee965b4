"""A recipe for each op that has a window, weights or statistics."""

from typing import Any

import numpy as np
import tensorflow as tf
from draw import FLOATS, Draw, recipe
from single_ops import call, image, in_layout
from tensorflow.python.framework import test_util


def window(d: Draw, layout: str, size: list[int], strides: list[int], explicit: bool = True) -> dict[str, Any]:
    padding = d.pick(["SAME", "VALID", "EXPLICIT"][: 3 if explicit else 2])
    attributes = {"strides": in_layout(layout, [1, *strides, 1]), "padding": padding, "data_format": layout}
    if padding == "EXPLICIT":
        amounts = [[0, 0], *(d.several(2, 0, side - 1) for side in size), [0, 0]]
        attributes["explicit_paddings"] = np.ravel(in_layout(layout, amounts)).tolist()
    return attributes


def strides_and_dilations(d: Draw) -> tuple[list[int], list[int]]:
    return (d.several(2, 1, 3), [1, 1]) if d.between(0, 2) else ([1, 1], d.several(2, 1, 2))


@recipe("Conv2D")
def _(d: Draw, op: Any) -> Any:
    groups, depth, size = d.pick([1, 1, 2, 3]), d.pick([1, 2, 3, 24]), d.several(2, 1, 4)
    x, layout = image(d, [d.between(1, 2), *d.several(2, 7, 12), groups * depth], d.dtype(FLOATS[:-1]))
    weights = d.pick([d.weights, d.weights, d.input])([*size, depth, groups * d.pick([1, 2, 17])], x.dtype.name)
    strides, dilations = strides_and_dilations(d)
    attributes = window(d, layout, size, strides)
    return call(op, x, weights, dilations=in_layout(layout, [1, *dilations, 1]), **attributes)


@recipe("DepthwiseConv2dNative")
def _(d: Draw, op: Any) -> Any:
    depth, size = d.pick([1, 3, 40]), d.several(2, 1, 4)
    x, layout = image(d, [d.between(1, 2), *d.several(2, 7, 20), depth])
    return call(op, x, d.weights([*size, depth, d.between(1, 3)]), **window(d, layout, size, [d.between(1, 3)] * 2))


@recipe("Conv2DBackpropInput")
def _(d: Draw, op: Any) -> Any:
    layout, size, strides = d.pick(["NHWC", "NHWC", "NCHW"]), d.several(2, 1, 4), d.several(2, 1, 3)
    attributes = window(d, layout, size, strides)
    shape = [d.between(1, 2), *d.several(2, 4, 9), d.between(1, 3)]
    weights = d.weights([*size, shape[3], d.between(1, 3)])
    with tf.Graph().as_default():
        forward = call(tf.raw_ops.Conv2D, tf.zeros(in_layout(layout, shape)), tf.zeros(weights.shape), **attributes)
    sizes = shape[1:3] if d.between(0, 5) == 0 else in_layout(layout, shape)
    return call(op, d.parameter(sizes, "int32"), weights, d.input(forward.shape), **attributes)


@recipe("MaxPool AvgPool")
def _(d: Draw, op: Any) -> Any:
    x, layout = image(d, [d.between(1, 2), *d.several(2, 4, 9), d.between(1, 3)], d.dtype(FLOATS))
    size = d.several(2, 1, 4)
    attributes = window(d, layout, size, d.several(2, 1, 3), explicit=op is tf.raw_ops.MaxPool)
    return call(op, x, in_layout(layout, [1, *size, 1]), **attributes)


@recipe("BiasAdd")
def _(d: Draw, op: Any) -> Any:
    shape, layout, dtype = d.shape(2), d.pick(["NHWC", "NCHW"]), d.dtype([*FLOATS, "int32"])
    return call(op, d.input(shape, dtype), d.operand([shape[1 if layout == "NCHW" else -1]], dtype), layout)


@recipe("MatMul BatchMatMul BatchMatMulV2")
def _(d: Draw, op: Any) -> Any:
    (m, k, n), dtype = d.several(3, 1, d.pick([4, 4, 90])), d.dtype([*FLOATS[:-1], "int32"])
    flip_a, flip_b = d.flag(), d.flag()
    left = right = [] if op is tf.raw_ops.MatMul else d.shape(2)[2:]
    if op is tf.raw_ops.BatchMatMulV2:
        left, right = d.broadcastable(left), d.broadcastable(right)
    a = d.input(left + ([k, m] if flip_a else [m, k]), dtype, -2, 2)
    return call(op, a, d.operand(right + ([n, k] if flip_b else [k, n]), dtype, -2, 2), flip_a, flip_b)


@recipe("Einsum")
def _(d: Draw, op: Any) -> Any:
    sizes = dict(zip("abcdef", d.several(6, 1, 4), strict=True))
    left, right = ("".join(d.rng.permutation(list(sizes))[: d.between(1, 4)]) for _ in "xy")
    result = "".join(label for label in d.rng.permutation(sorted({*left, *right})) if d.between(0, 2))
    dots, batch = d.pick([("", []), ("...", d.several(d.between(0, 2), 1, 3))])
    x = d.input(batch + [sizes[label] for label in left], low=-2, high=2)
    other_dots, other_batch = d.pick([("", []), (dots, d.broadcastable(batch))])
    y = d.operand([sizes[label] for label in right] + other_batch)
    return call(op, [x, y], f"{dots}{left},{right}{other_dots}->{dots}{result}")


@recipe("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def _(d: Draw, op: Any) -> Any:
    shape, is_training = d.several(4, 2, 4), d.between(0, 3) == 0
    x, layout = image(d, shape, "float32" if op is tf.raw_ops.FusedBatchNorm else d.pick(["float32"] * 4 + ["float16"]))
    statistics = [d.weights([0 if is_training else shape[3]], low=low) for low in (-1, 0.01)]
    parameters = [d.operand(shape[3:]), d.operand(shape[3:]), *statistics]
    return call(op, x, *parameters, d.pick([1e-3, 0.1]), data_format=layout, is_training=is_training)[0]


@recipe("BatchNormWithGlobalNormalization")
def _(d: Draw, op: Any) -> Any:
    test_util.set_producer_version(tf.compat.v1.get_default_graph(), 8)  # The last version that has this op.
    shape = d.several(4, 1, 4)
    return call(op, d.input(shape), *(d.weights(shape[3:], low=0.01) for _ in range(4)), 1e-3, d.flag())


@recipe("LRN")
def _(d: Draw, op: Any) -> Any:
    return call(
        op, d.input(d.several(4, 1, 7)), d.between(0, 5), d.pick([1, 2]), d.pick([1, 0.01]), d.pick([0.5, 0.75])
    )
