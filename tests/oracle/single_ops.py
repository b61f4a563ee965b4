"""A recipe for each op of the tf dialect."""

import inspect
from typing import Any

import numpy as np
import tensorflow as tf
from draw import ANY, FLOATS, NUMBERS, SIGNED, Draw, recipe


def call(op: Any, *operands: Any, **attributes: Any) -> Any:
    """Raw ops take only keywords, and each has its own names for its operands."""
    return op(**dict(zip(inspect.signature(op).parameters, operands, strict=False)), **attributes)


def anything(d: Draw, least_rank: int = 0) -> tuple[Any, list[int]]:
    shape = d.shape(least_rank)
    return d.input(shape, d.dtype(ANY)), shape


@recipe("Identity Snapshot StopGradient PreventGradient ZerosLike OnesLike Rank")
def _(d: Draw, op: Any) -> Any:
    return call(op, anything(d)[0])


@recipe("Shape Size")
def _(d: Draw, op: Any) -> Any:
    return call(op, anything(d)[0], out_type=d.pick([tf.int32, tf.int64]))


@recipe("CheckNumerics")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.input(d.shape()), "not finite")


@recipe("EnsureShape")
def _(d: Draw, op: Any) -> Any:
    return call(op, *anything(d))


@recipe("IdentityN")
def _(d: Draw, op: Any) -> Any:
    return call(op, [anything(d)[0] for _ in range(d.between(1, 3))])


@recipe("Ceil Cos Elu Erf Erfc Exp Expm1 Floor Rint Round Selu Sigmoid Sin Softplus Softsign Tanh Inv Reciprocal")
def _(d: Draw, op: Any) -> Any:
    values = d.values(d.shape(), d.dtype(FLOATS))
    return call(op, d.feed(np.asarray(d.pick([values, values / 1024, np.round(values * 2) / 2]), values.dtype)))


@recipe("Log Log1p Rsqrt Sqrt")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.input(d.shape(), d.dtype(FLOATS), 1e-4, d.pick([1e-3, 8])))


@recipe("Abs Neg Sign Square Relu Relu6")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.input(d.shape(), d.dtype(SIGNED)))


@recipe("LeakyRelu")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.input(d.shape(), d.dtype(FLOATS)), d.pick([0.2, 0.0, -0.5, 1.5]))


@recipe("Softmax LogSoftmax")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.input(d.shape(1), d.dtype(FLOATS)))


def pair(d: Draw, dtype: str) -> list[Any]:
    shape = d.shape()
    operands = [d.input(d.broadcastable(shape), dtype), d.operand(d.broadcastable(shape), dtype)]
    return operands[:: d.pick([1, -1])]


@recipe("Add AddV2 Sub Mul Maximum Minimum SquaredDifference Less LessEqual Greater GreaterEqual")
def _(d: Draw, op: Any) -> Any:
    return call(op, *pair(d, d.dtype(NUMBERS)))


@recipe("Equal NotEqual")
def _(d: Draw, op: Any) -> Any:
    return call(op, *pair(d, d.dtype(ANY)))


@recipe("LogicalAnd LogicalOr")
def _(d: Draw, op: Any) -> Any:
    return call(op, *pair(d, "bool"))


@recipe("LogicalNot")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.input(d.shape(), "bool"))


@recipe("Div RealDiv FloorDiv FloorMod")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype([dtype for dtype in SIGNED if dtype != "float16"])
    return call(op, d.input(shape, dtype), d.operand(d.broadcastable(shape), dtype, *d.pick([(1, 5), (-5, -1)])))


@recipe("DivNoNan")
def _(d: Draw, op: Any) -> Any:
    shape = d.shape()
    return call(op, d.input(shape), d.feed(d.values(d.broadcastable(shape), "int32", -1, 2).astype("float32")))


@recipe("Pow")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype(SIGNED)
    return call(op, d.input(shape, dtype, 0.5, 3), d.operand(d.broadcastable(shape), dtype, 0, 3))


@recipe("AddN")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype(SIGNED)
    return call(op, [d.input(shape, dtype) for _ in range(d.between(1, 4))])


@recipe("ClipByValue")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype(SIGNED)
    bounds = d.pick([shape, []])
    return call(op, d.input(shape, dtype), d.operand(bounds, dtype, -3, 0), d.operand(bounds, dtype, 1, 6))


@recipe("SelectV2")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype(ANY)
    return call(op, d.input(d.broadcastable(shape), "bool"), *(d.operand(d.broadcastable(shape), dtype) for _ in "xy"))


@recipe("Select")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype(ANY)
    return call(op, d.input(d.pick([shape, shape[:1], []]), "bool"), d.input(shape, dtype), d.operand(shape, dtype))


@recipe("Cast")
def _(d: Draw, op: Any) -> Any:
    target = d.pick(ANY)
    return call(op, d.input(d.shape(), d.dtype(ANY), 0 if target.startswith("u") else -8), target)


@recipe("Sum Mean Prod Max Min")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype([*FLOATS[:-1], "int32", "int64"])
    axes = d.axis(len(shape)) if shape and d.flag() else d.axes(len(shape))
    return call(op, d.input(shape, dtype, -1.5, 2), d.parameter(axes), keep_dims=d.flag())


@recipe("Any All")
def _(d: Draw, op: Any) -> Any:
    shape = d.shape()
    return call(op, d.input(shape, "bool"), d.parameter(d.axes(len(shape))), keep_dims=d.flag())


@recipe("ArgMax ArgMin")
def _(d: Draw, op: Any) -> Any:
    shape = d.shape(1)
    return call(op, d.input(shape, d.dtype(ANY)), d.parameter(d.axis(len(shape))), d.pick([tf.int32, tf.int64]))


@recipe("TopKV2")
def _(d: Draw, op: Any) -> Any:
    shape = [*d.shape(), d.between(1, 12)]
    count = d.between(0, shape[-1])
    # A k of 0 crashes TFLite, and an export can refuse it only if it is a constant.
    k = d.parameter(count, d.pick(["int16", "int32", "int32", "int64"])) if count > 0 else 0
    index_type = d.pick([tf.int16, tf.int32, tf.int32, tf.int64])
    return list(call(op, d.input(shape, d.dtype(NUMBERS)), k, index_type=index_type))


@recipe("FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars")
def _(d: Draw, op: Any) -> Any:
    low, high = d.pick([(-6.0, 6.0), (0.0, 6.0), (-1.3, 4.1), (0.5, 3.0), (-5.0, -1.0)])
    return call(op, d.input(d.shape()), low, high, d.pick([8, 8, 4, 12]), d.flag())


@recipe("FakeQuantWithMinMaxVarsPerChannel")
def _(d: Draw, op: Any) -> Any:
    shape = d.shape(1)
    low, high = d.weights(shape[-1:], low=-6, high=0), d.weights(shape[-1:], low=1, high=6)
    return call(op, d.input(shape), low, high, d.pick([8, 4]), d.flag())


@recipe("Reshape")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    target = [int(size) for size in d.rng.permutation(shape)] + d.pick([[], [1]])
    if target and d.flag():
        target[d.axis(len(target))] = -1
    return call(op, x, d.parameter(target))


@recipe("Squeeze")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    return call(op, x, [axis for axis in d.axes(len(shape)) if shape[axis] == 1])


@recipe("ExpandDims")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    return call(op, x, d.parameter(d.axis(len(shape) + 1)))


@recipe("Range")
def _(d: Draw, op: Any) -> Any:
    dtype, sign = d.dtype(["float32", "int32", "int64", "float64"]), d.pick([1, -1])
    limit = d.input([], dtype, *sorted([3 * sign, 9 * sign]))
    return call(op, d.operand([], dtype, -2, 2), limit, d.operand([], dtype, *sorted([sign, 3 * sign])))


@recipe("Fill")
def _(d: Draw, op: Any) -> Any:
    return call(op, d.parameter(d.shape()), d.input([], d.dtype(ANY)))


@recipe("BroadcastTo")
def _(d: Draw, op: Any) -> Any:
    shape = d.shape()
    return call(op, d.input(d.broadcastable(shape), d.dtype(ANY)), d.parameter(shape))


@recipe("Transpose")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    return call(op, x, d.parameter(d.rng.permutation(len(shape))))


@recipe("ReverseV2")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    return call(op, x, d.parameter(d.axes(len(shape))))


@recipe("Tile")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    return call(op, x, d.parameter(d.several(len(shape), 1, 2)))


@recipe("Slice")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    begin, width = [d.between(0, size - 1) for size in shape], d.pick(["int32", "int64"])
    sizes = [d.pick([-1, d.between(1, size - first)]) for size, first in zip(shape, begin, strict=True)]
    return call(op, x, d.parameter(begin, width), d.parameter(sizes, width))


@recipe("StridedSlice")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d, 1)
    kinds = [d.pick(["range", "range", "shrink_axis"]) for _ in range(d.between(1, len(shape)))]
    for extra in d.pick([[], [], ["ellipsis"], ["new_axis"], ["new_axis", "ellipsis", "new_axis"]]):
        kinds.insert(d.between(0, len(kinds)), extra)
    masks = {f"{kind}_mask": 0 for kind in ["shrink_axis", "ellipsis", "new_axis"]}
    bounds = []
    for entry, kind in enumerate(kinds):
        if kind == "range":
            step = d.pick([1, 1, 2, -1, -2])
            begin = d.pick([0, 1, -1, -2, -9 * step] if step != 1 or d.unknown == "none" else [0, -1])
            bounds.append([begin, d.pick([2, -1, 9 * step, 9 * step, 99 * step]), step])
        else:
            masks[f"{kind}_mask"] |= 1 << entry
            index = d.pick([0, -1])
            bounds.append([index, index + 1, 1])
    ranges = sum(1 << entry for entry, kind in enumerate(kinds) if kind == "range")
    masks |= {f"{side}_mask": ranges & d.between(0, 1023) for side in ["begin", "end"]}
    width = d.pick(["int32", "int64"])
    return call(op, x, *(d.parameter(column, width) for column in np.transpose(bounds)), **masks)


@recipe("Split")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d, 1)
    axis = d.axis(len(shape))
    return call(op, d.parameter(axis, "int32"), x, d.pick([n for n in range(1, 5) if shape[axis] % n == 0]))


@recipe("SplitV")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d, 1)
    axis = d.axis(len(shape))
    first = d.between(0, shape[axis])
    return call(op, x, d.parameter([first, d.pick([-1, shape[axis] - first])]), d.parameter(axis, "int32"), 2)


@recipe("Pack")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    return call(op, [x] + [d.operand(shape, x.dtype.name) for _ in range(d.between(0, 2))], d.axis(len(shape) + 1))


@recipe("Unpack")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d, 1)
    axis = d.axis(len(shape))
    return call(op, x, shape[axis], axis)


@recipe("Concat ConcatV2")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d, 1)
    axis, parts = d.axis(len(shape)), [x]
    for _ in range(d.between(1, 2)):
        shape[axis] = d.between(0, 3)
        parts.append(d.operand(shape, x.dtype.name))
    return call(op, axis % len(shape), parts) if op is tf.raw_ops.Concat else call(op, parts, d.parameter(axis))


@recipe("Gather GatherV2")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d, 1)
    axis = 0 if op is tf.raw_ops.Gather else d.axis(len(shape))
    batch = d.pick([0, d.between(0, axis % len(shape))])
    indices = d.operand(
        shape[:batch] + d.several(d.between(0, 2), 1, 3), d.pick(["int32", "int64"]), 0, shape[axis] - 1
    )
    return call(op, x, indices) if op is tf.raw_ops.Gather else call(op, x, indices, d.parameter(axis), batch)


@recipe("OneHot")
def _(d: Draw, op: Any) -> Any:
    shape, dtype = d.shape(), d.dtype(ANY)
    indices = d.input(shape, d.pick(["int32", "int64", "uint8"]), -1, 4)
    on, off = d.operand([], dtype), d.operand([], dtype)
    return call(op, indices, d.parameter(d.between(1, 4), "int32"), on, off, d.between(-1, len(shape)))


@recipe("Pad PadV2")
def _(d: Draw, op: Any) -> Any:
    x, shape = anything(d)
    border = [d.operand([], x.dtype.name)] if op is tf.raw_ops.PadV2 else []
    return call(op, x, d.parameter(d.values([len(shape), 2], "int32", 0, 2)), *border)


@recipe("MirrorPad")
def _(d: Draw, op: Any) -> Any:
    (x, shape), mode = anything(d, 1), d.pick(["REFLECT", "SYMMETRIC"])
    return call(op, x, d.parameter([d.several(2, 0, size - (mode == "REFLECT")) for size in shape]), mode)


@recipe("SpaceToBatchND BatchToSpaceND")
def _(d: Draw, op: Any) -> Any:
    block = np.array(d.several(d.pick([1, 2, 2, 2, 3]), 1, 3))
    borders = d.values([len(block), 2], "int32", 0, 1)
    sizes = np.array(d.several(len(block), 3, 4))
    lead = [2, *(sizes * block - borders.sum(1))] if op is tf.raw_ops.SpaceToBatchND else [2 * block.prod(), *sizes]
    x = d.input(lead + d.several(d.pick([0, 1, 1, 1, 2]), 1, 3), d.dtype(NUMBERS))
    return call(op, x, d.parameter(block), d.parameter(borders))


@recipe("SpaceToDepth DepthToSpace")
def _(d: Draw, op: Any) -> Any:
    block, (n, h, w, c) = d.between(2, 3), d.several(4, 1, 3)
    shape = [n, h * block, w * block, c] if op is tf.raw_ops.SpaceToDepth else [n, h, w, c * block * block]
    x, layout = image(d, shape, d.dtype(ANY))
    return call(op, x, block, layout)


@recipe("ResizeBilinear ResizeNearestNeighbor")
def _(d: Draw, op: Any) -> Any:
    grid = d.pick([(False, False), (True, False), (False, True)])
    return call(op, d.input(d.several(4, 1, 6), d.dtype(NUMBERS)), d.parameter(d.several(2, 1, 9), "int32"), *grid)


def image(d: Draw, nhwc: list[int], dtype: str = "float32") -> tuple[Any, str]:
    layout = d.pick(["NHWC", "NHWC", "NCHW"])
    return d.input(in_layout(layout, nhwc), dtype, -2, 2), layout


def in_layout(layout: str, nhwc: list[Any]) -> list[Any]:
    return [nhwc["NHWC".index(axis)] for axis in layout]
