"""Recipes for the TFLite ops that work element by element, or only move elements."""

from math import prod
from typing import Any

import numpy as np
from lite_case import QUANTISED, Case, Grid, Tensor, recipe
from tensorflow.lite.python import schema_py_generated as schema

EVERY_KIND = ("float32", *QUANTISED)


def spread(c: Case, grid: Grid | None = None) -> Tensor:
    """Every value of eight bits, or many of a wider type."""
    x = c.input([24 if c.is_small else 4096], grid)
    if c.kind in ("int8", "uint8") and not c.is_small:
        x.values = np.arange(256).astype(c.dtype)
    return x


@recipe("RELU RELU6 LEAKY_RELU", *EVERY_KIND)
@recipe("RELU_N1_TO_1 RELU_0_TO_1 HARD_SWISH GELU", "float32", "int8", "uint8")
@recipe("ABS EXP", "float32", "int8", "int16")
@recipe("ELU", "float32", "int8")
def activation(c: Case) -> None:
    options: dict[str, Any] = {
        "LEAKY_RELU": {"table": "LeakyRelu", "alpha": c.pick(0.2, c.near(0.3, 8), -0.5)},
        "GELU": {"table": "Gelu", "approximate": c.flag()},
    }.get(c.op, {})
    x = spread(c, c.grid(2))
    c.emit([x], c.result(c.pick(x.grid, c.grid(), c.grid())), **options)


@recipe("LOG RSQRT", "float32", "int8", "int16")
def of_positives(c: Case) -> None:
    x = spread(c)
    x.values = np.maximum(x.values, x.grid.zero if x.grid else 0.01).astype(c.dtype)
    c.emit([x], c.result(c.grid()))


def unit_grid(c: Case, is_signed: bool, dtype: str = "") -> Grid | None:
    """What TFLite prescribes for results from 0 to 1, or from -1 to 1."""
    eight_bits = {"int8": Grid(1 / 128), "uint8": Grid(1 / 128, 128)} if is_signed else {}
    grids = {"int8": Grid(1 / 256, -128), "uint8": Grid(1 / 256), "int16": Grid(1 / 32768), **eight_bits}
    return grids.get(dtype or c.dtype)


@recipe("LOGISTIC TANH", *EVERY_KIND)
def squashing(c: Case) -> None:
    grid = Grid(2.0 ** -c.integer(10, 13)) if c.kind == "int16" and c.flag() else c.grid(8)
    c.emit([spread(c, grid)], c.result(unit_grid(c, c.op == "TANH")))


@recipe("SOFTMAX", *EVERY_KIND)
@recipe("LOG_SOFTMAX L2_NORMALIZATION", "float32", "int8", "uint8")
def along_rows(c: Case) -> None:
    x = c.input([*c.shape(0, 2), 3 * c.width()], c.grid(c.near(4)))
    if c.op == "SOFTMAX":
        dtype = "int16" if c.is_quantised and c.seed % 4 == 3 else c.dtype
        grid = unit_grid(c, False, dtype) if dtype == c.dtype else Grid(1 / 65536, -32768)
        c.emit([x], c.result(grid, dtype), "Softmax", beta=c.pick(1.0, c.near(1)))
    elif c.op == "LOG_SOFTMAX":
        c.emit([x], c.result(Grid(1 / 16, np.iinfo(c.dtype).max) if c.is_quantised else None))
    else:
        c.emit([x], c.result(unit_grid(c, True)), "L2Norm")


def pair(c: Case) -> list[Tensor]:
    shape = [*c.shape(1, 3), c.width()]
    other = c.pick(shape, shape, [c.pick(1, size) for size in shape][c.integer(0, len(shape)) :])
    return [c.input(shape), c.input(other)]


@recipe("ADD SUB MUL", *EVERY_KIND)
def arithmetic(c: Case) -> None:
    operands, grid = pair(c)[:: c.pick(1, -1)], c.grid(8)
    options = {"fusedActivationFunction": c.activation()}
    if c.kind == "int16" and c.op != "MUL" and c.seed % 3 == 1:
        grid, shape = Grid(2.0**-12), operands[0].values.shape
        operands = [c.input(shape, grid), c.input(shape, Grid(2.0 ** -c.integer(12, 16)))][:: c.pick(1, -1)]
        options["potScaleInt16"] = c.flag()
    c.emit(operands, c.result(grid), c.op.title(), **options)


@recipe("PRELU", "float32", "int8", "uint8")
@recipe("SQUARED_DIFFERENCE", "float32", "int8")
def other_pairs(c: Case) -> None:
    c.emit(pair(c), c.result(c.grid(16)))


@recipe("EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL", "int8", "uint8")
@recipe("LESS GREATER_EQUAL", "int16")
def comparison(c: Case) -> None:
    x, y = pair(c)
    if c.flag():
        x.grid = y.grid = c.grid(0.2)
        x.values, y.values = x.values // 32, y.values // 32
    c.emit([x, y], c.result(dtype="bool"))


@recipe("MAXIMUM MINIMUM", *QUANTISED)
def extreme(c: Case) -> None:
    x, y = pair(c)
    y.grid = x.grid
    c.emit([x, y], c.result(x.grid))


@recipe("QUANTIZE", *EVERY_KIND, "int32")
def quantize(c: Case) -> None:
    targets = {"float32": QUANTISED, "int16": ("int8", "int16", "int32"), "int32": ("int8", "int16")}
    dtype = c.pick(*targets.get(c.kind, ("int8", "uint8")))
    x, grid = spread(c, Grid(0.1, 3) if c.kind == "int32" else None), c.grid(dtype=dtype) or Grid(c.near(1e-5))
    if c.kind == "float32" and c.flag():
        x.values, grid = x.values.reshape(2, 4, -1), Grid(np.array([c.near(grid.scale) for _ in range(4)]), 0, 1)
    elif c.kind == "float32":
        x.values = (np.round(x.values / grid.scale * 2) * grid.scale / 2).astype("float32")  # Many lie near halves.
    c.emit([x], c.result(grid, dtype))


@recipe("DEQUANTIZE", "float16", *QUANTISED)
def dequantize(c: Case) -> None:
    per_channel = Grid(np.array([c.near(0.1) for _ in range(3)]), 0, 1)
    x = c.input([2, 3, 4], per_channel if c.kind in ("int8", "uint8") and c.flag() else None)
    c.emit([x], c.result(dtype="float32"))


@recipe("MEAN SUM REDUCE_MAX REDUCE_MIN", *QUANTISED)
@recipe("REDUCE_PROD", "int8", "int16")
def reduction(c: Case) -> None:
    x = c.input(c.shape(1, 2) if c.op == "REDUCE_PROD" else c.shape(2, 4))
    axes = c.random.permutation(x.values.ndim)[: 1 if c.op == "REDUCE_PROD" else c.integer(1, 2)]
    may_rescale = c.op in ("MEAN", "REDUCE_PROD") or (c.op == "SUM" and c.kind != "int16")
    grid = c.grid(4 if c.op == "MEAN" else 16) if may_rescale and c.seed % 4 else x.grid
    c.emit([x, c.constant(axes)], c.result(grid), "Reducer", keepDims=c.flag())


@recipe("CONCATENATION PACK", *QUANTISED)
def join(c: Case) -> None:
    shape, grid = c.shape(), c.grid()
    may_rescale = c.op == "CONCATENATION" and c.kind == "uint8"
    parts = [c.input(shape, None if may_rescale and c.flag() else grid) for _ in range(c.integer(1, 3))]
    options = {"valuesCount": len(parts)} if c.op == "PACK" else {}
    c.emit(parts, c.result(grid), c.op.title(), axis=c.integer(0, len(shape) - 1), **options)


@recipe("PAD PADV2 MIRROR_PAD", *QUANTISED)
@recipe("SPACE_TO_BATCH_ND", "int8", "uint8")
def padding(c: Case) -> None:
    x = c.input([1, 2, 4, 2])
    if c.op == "SPACE_TO_BATCH_ND":
        c.emit([x, c.constant([2, 3]), c.constant([[1, 1], [0, 2]])], c.result(x.grid))
        return
    operands = [x, c.constant([[0, 0], *c.random.integers(0, 2, (3, 2))])]
    options = {"table": "MirrorPad", "mode": c.integer(0, 1)} if c.op == "MIRROR_PAD" else {}
    c.emit(operands + [c.input([1], x.grid)] * (c.op == "PADV2"), c.result(x.grid), **options)


@recipe("RESHAPE TRANSPOSE SLICE STRIDED_SLICE GATHER SQUEEZE EXPAND_DIMS REVERSE_V2 BROADCAST_TO", "int8", "int16")
@recipe("TILE SPACE_TO_DEPTH DEPTH_TO_SPACE BATCH_TO_SPACE_ND", "int8", "uint8")
def movement(c: Case) -> None:
    parameters, options = {
        "RESHAPE": ([[-1, 8]], {}),
        "TRANSPOSE": ([c.random.permutation(4)], {}),
        "SLICE": ([[0, 1, 0, 1], [1, -1, 2, 2]], {}),
        "STRIDED_SLICE": ([[0, 0, 1, 3], [2, 2, 2, 0], [1, 1, 1, -2]], {"table": "StridedSlice"}),
        "GATHER": ([[1, 0, 1]], {"table": "Gather", "axis": c.integer(0, 3)}),
        "SQUEEZE": ([], {"table": "Squeeze"}),
        "EXPAND_DIMS": ([[c.integer(0, 4)]], {}),
        "REVERSE_V2": ([[c.integer(0, 3)]], {}),
        "BROADCAST_TO": ([[2, 2, 2, 2, 4]], {}),
        "TILE": ([[1, 2, 1, 2]], {}),
        "SPACE_TO_DEPTH": ([], {"table": "SpaceToDepth", "blockSize": 2}),
        "DEPTH_TO_SPACE": ([], {"table": "DepthToSpace", "blockSize": 2}),
        "BATCH_TO_SPACE_ND": ([[2, 1], [[1, 0], [0, 0]]], {}),
    }[c.op]
    x = c.input([2, 2, 2, 4])
    c.emit([x, *map(c.constant, parameters)], c.result(x.grid), **options)


@recipe("SPLIT UNPACK", *QUANTISED)
def parts(c: Case) -> None:
    x, axis = c.input([2, 2, 2]), c.integer(0, 2)
    results = [c.result(x.grid), c.result(x.grid)]
    if c.op == "SPLIT":
        c.emit([c.constant(axis), x], results, "Split", numSplits=2)
    else:
        c.emit([x], results, "Unpack", num=2, axis=axis)


@recipe("CAST", *QUANTISED)
def cast(c: Case) -> None:
    c.emit([c.input(c.shape())], c.result(dtype=c.pick("float32", "int32")))


@recipe("ARG_MAX ARG_MIN", "int8", "uint8")
def arg_extreme(c: Case) -> None:
    x, table = c.input(c.shape(2, 3)), c.op.title().replace("_", "")
    c.emit([x, c.constant(c.integer(0, 1))], c.result(dtype="int32"), table, outputType=schema.TensorType.INT32)


@recipe("TOPK_V2", *EVERY_KIND, "int32")
def top_k(c: Case) -> None:
    length = 3 * c.width()
    x = c.input([*c.shape(0, 2), length])
    c.emit([x, c.constant(c.integer(1, length))], [c.result(x.grid), c.result(dtype="int32")])


@recipe("GATHER_ND", "float32", "int8", "int32")
@recipe("SCATTER_ND", "float32", "int32")
def by_positions(c: Case) -> None:
    shape, outer = c.shape(), c.shape(1, 2)
    depth = c.integer(1, len(shape))
    positions = c.constant(c.random.integers(0, shape[:depth], [*outer, depth]))
    if c.op == "GATHER_ND":
        x = c.input(shape)
        c.emit([x, positions], c.result(x.grid))
    else:
        c.emit([positions, c.input(outer + shape[depth:]), c.constant(shape)], c.result())


@recipe("SPARSE_TO_DENSE", "float32", "int32")
def sparse_to_dense(c: Case) -> None:
    shape = c.shape()
    places = np.sort(c.random.permutation(prod(shape))[:4])
    positions = np.stack(np.unravel_index(places, shape), -1)
    values = c.input([len(places)])
    c.emit([c.constant(positions), c.constant(shape), values, c.input([])], c.result(), "SparseToDense")


@recipe("DYNAMIC_UPDATE_SLICE", "float32", "int8", "int32")
def update_slice(c: Case) -> None:
    shape = c.shape()
    x = c.input(shape)
    update = c.input([c.integer(1, size) for size in shape], x.grid)
    c.emit([x, update, c.constant([c.integer(-1, size) for size in shape])], c.result(x.grid))


@recipe("REVERSE_SEQUENCE", "float32", "int32")
def reverse_sequence(c: Case) -> None:
    shape = c.shape(2, 4)
    axis, batch = (int(i) for i in c.random.permutation(len(shape))[:2])
    lengths = c.constant(c.random.integers(1, shape[axis] + 1, shape[batch]))
    c.emit([c.input(shape), lengths], c.result(), "ReverseSequence", seqDim=axis, batchDim=batch)


@recipe("CUMSUM SEGMENT_SUM", "float32", "int32")
def sums(c: Case) -> None:
    shape = c.shape()
    if c.op == "CUMSUM":
        axis = c.constant(c.integer(-len(shape), len(shape) - 1))
        c.emit([c.input(shape), axis], c.result(), "Cumsum", exclusive=c.flag(), reverse=c.flag())
    else:
        c.emit([c.input(shape), c.constant(np.cumsum([0, *c.random.integers(0, 2, shape[0] - 1)]))], c.result())


@recipe("ZEROS_LIKE RANK WHERE", "float32", "int32")
def about_a_tensor(c: Case) -> None:
    x = c.input(c.shape())
    x.values = np.maximum(x.values, 0)
    c.emit([x], c.result(dtype={"RANK": "int32", "WHERE": "int64"}.get(c.op, "")))


@recipe("BROADCAST_ARGS", "int32", "int64")
def broadcast_args(c: Case) -> None:
    shape = c.shape()
    sides = [[c.pick(1, size) for size in shape][c.integer(0, len(shape) - 1) :] for _ in range(2)]
    c.emit([Tensor(c.dtype, None, np.array(side, c.dtype), "input") for side in sides], c.result())
