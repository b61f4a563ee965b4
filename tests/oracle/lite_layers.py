"""Recipes for the TFLite ops that have weights or windows."""

from collections.abc import Sequence
from math import prod, sqrt
from typing import Any

import numpy as np
from lite_case import QUANTISED, Case, Grid, Tensor, recipe
from tensorflow.lite.python import schema_py_generated as schema


def weights(c: Case, shape: Sequence[int], axis: int = 0, per_channel: bool = False) -> Tensor:
    """Sized so that a layer's outputs are about as large as its inputs."""
    reach = 1.5 / sqrt(prod(shape) / shape[axis])
    if c.kind == "float32":
        return c.constant(c.random.uniform(-reach, reach, shape), "float32")
    if c.kind == "uint8":
        return c.constant(c.numbers(shape, "uint8"), "uint8", Grid(c.near(reach / 127, 2), c.integer(100, 156)))
    scales = np.array([c.near(reach / 127, 2) for _ in range(shape[axis] if per_channel else 1)])
    return c.constant(c.random.integers(-127, 128, shape), "int8", Grid(scales, 0, axis))


def bias(c: Case, x: Tensor, w: Tensor, count: int, dtype: str = "") -> Tensor:
    values = c.random.normal(0, 1, count)
    if not c.is_quantised:
        return c.constant(values, "float32")
    dtype = dtype or ("int64" if c.kind == "int16" else "int32")
    return c.constant(values / (x.scale * w.scale), dtype, Grid(x.scale * w.scale))


def bias_type(c: Case) -> tuple[str, dict[str, Any]]:
    if c.kind == "int16" and c.flag():
        return "int32", {"quantizedBiasType": schema.TensorType.INT32}
    return "", {}


def sliding(c: Case) -> dict[str, Any]:
    strides = {"strideH": c.integer(1, 3), "strideW": c.integer(1, 3)}
    return {"padding": c.integer(0, 1), "fusedActivationFunction": c.activation(), **strides}


def image(c: Case, channels: int) -> Tensor:
    sides = (5, 5) if c.is_small else (5, 12)
    return c.input([c.integer(1, 2), c.integer(*sides), c.integer(*sides), channels])


@recipe("CONV_2D DEPTHWISE_CONV_2D", "float32", "hybrid", *QUANTISED)
def convolution(c: Case) -> None:
    options = {**sliding(c), "dilationHFactor": c.integer(1, 2), "dilationWFactor": c.integer(1, 2)}
    depth, size = c.width(), [c.integer(1, 3), c.integer(1, 3)]
    if c.op == "CONV_2D":
        groups = c.pick(1, 1, 1, 2)
        count, (dtype, stated) = c.width() * groups, bias_type(c)
        x, w = image(c, depth * groups), weights(c, [count, *size, depth], 0, groups > 1 or c.flag())
        c.emit([x, w, bias(c, x, w, count, dtype)], c.result(c.grid()), "Conv2D", **options, **stated)
    else:
        copies = c.pick(1, 1, 2, 3)
        x, w = image(c, depth), weights(c, [1, *size, depth * copies], 3, c.kind == "hybrid" or c.flag())
        operands = [x, w, bias(c, x, w, depth * copies)]
        c.emit(operands, c.result(c.grid()), "DepthwiseConv2D", depthMultiplier=copies, **options)


@recipe("TRANSPOSE_CONV", "float32", "hybrid", *QUANTISED)
def transposed_convolution(c: Case) -> None:
    options, depth, count = sliding(c), c.width(), c.width()
    size, (dtype, stated) = [c.integer(1, 3), c.integer(1, 3)], bias_type(c)
    x = c.input([c.integer(1, 2), c.integer(1, 4), c.integer(1, 4), depth])
    w = weights(c, [count, *size, depth], 0, c.kind == "hybrid" or c.flag())
    batch, *sides, _ = x.values.shape
    strides = [options["strideH"], options["strideW"]]
    full = [(n - 1) * s + (k if options["padding"] else s) for n, s, k in zip(sides, strides, size, strict=True)]
    operands = [c.constant([batch, *full, count]), w, x] + [bias(c, x, w, count, dtype)] * c.flag()
    c.emit(operands, c.result(c.grid()), "TransposeConv", **options, **stated)


@recipe("CONV_3D", "float32")
def convolution_of_volumes(c: Case) -> None:
    depth, count = c.integer(1, 3), c.integer(1, 3)
    x = c.input([1 if c.is_small else 2, c.integer(3, 5), c.integer(3, 5), c.integer(3, 5), depth])
    w = weights(c, [c.integer(1, 2), c.integer(1, 2), c.integer(1, 2), depth, count], 4)
    dilations = {f"dilation{axis}Factor": c.integer(1, 2) for axis in "DHW"}
    operands = [x, w, bias(c, x, w, count) if c.flag() else None]
    c.emit(operands, c.result(), "Conv3D", strideD=c.integer(1, 2), **sliding(c), **dilations)


@recipe("FULLY_CONNECTED", "float32", "hybrid", *QUANTISED)
def fully_connected(c: Case) -> None:
    depth, count, (dtype, stated) = c.width(), c.width(), bias_type(c)
    x, w = c.input([*c.shape(1, 2), c.width(), depth]), weights(c, [count, depth], 0, c.flag())
    options = {"keepNumDims": c.flag(), "asymmetricQuantizeInputs": c.flag(), **stated}
    operands = [x, w, bias(c, x, w, count, dtype) if c.flag() else None]
    c.emit(operands, c.result(c.grid()), "FullyConnected", fusedActivationFunction=c.activation(), **options)


@recipe("BATCH_MATMUL", "float32", "hybrid", "int8", "int16")
def batch_matmul(c: Case) -> None:
    # With two batch axes, TFLite's hybrid kernel takes the scales of the wrong rows.
    batch = c.shape(0, 1 if c.kind == "hybrid" else 2)
    (m, k, n), adj_x, adj_y = (c.width(), c.width(), c.width()), c.flag(), c.flag()
    x = c.input(batch + ([k, m] if adj_x else [m, k]))
    sides = [n, k] if adj_y else [k, n]
    y = weights(c, sides) if c.kind == "hybrid" else c.input(c.pick(batch, batch[1:]) + sides)
    options = {"adjX": adj_x, "adjY": adj_y, "asymmetricQuantizeInputs": c.flag()}
    c.emit([x, y], c.result(c.grid(16 * sqrt(k))), "BatchMatMul", **options)


@recipe("EMBEDDING_LOOKUP", "float32", "hybrid", "int8")
def embedding(c: Case) -> None:
    table = weights(c, [5, *c.shape(1, 2)], 0, c.kind == "hybrid" and c.flag())
    ids = Tensor("int32", None, c.random.integers(0, 5, 4, "int32"), "input")
    c.emit([ids, table], c.result(table.grid if c.is_quantised else None))


@recipe("MAX_POOL_2D AVERAGE_POOL_2D", "float32", *QUANTISED)
@recipe("L2_POOL_2D", "float32")
def pool(c: Case) -> None:
    x = image(c, c.width())
    c.emit([x], c.result(x.grid), "Pool2D", filterHeight=c.integer(1, 4), filterWidth=c.integer(1, 4), **sliding(c))


@recipe("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", "float32", *QUANTISED)
def resize(c: Case) -> None:
    x, (corners, centres) = image(c, 2), c.pick((False, False), (True, False), (False, True))
    size = c.constant([c.integer(1, 8 if c.is_small else 30) for _ in range(2)])
    table = "ResizeBilinear" if c.op == "RESIZE_BILINEAR" else "ResizeNearestNeighbor"
    c.emit([x, size], c.result(x.grid), table, alignCorners=corners, halfPixelCenters=centres)


def state(c: Case, shape: Sequence[int], grid: Grid | None = None, dtype: str = "") -> Tensor:
    return Tensor(dtype or c.dtype, grid, np.zeros(shape, dtype or c.dtype), "variable")


def sequence(c: Case, batch: int, depth: int) -> tuple[Tensor, dict[str, Any]]:
    """An input, with an axis of time if the op has one."""
    # Without an activation, TFLite's LSTM reads memory that it has not written.
    options = {"asymmetricQuantizeInputs": c.flag(), "fusedActivationFunction": c.pick(4, 4, 4, 1, 3)}
    if "SEQUENCE" not in c.op:
        return c.input([batch, depth]), options
    time, is_time_major = c.integer(2, 6), c.flag()
    x = c.input([time, batch, depth] if is_time_major else [batch, time, depth])
    return x, {**options, "timeMajor": is_time_major}


@recipe("LSTM UNIDIRECTIONAL_SEQUENCE_LSTM", "float32", "hybrid", "int8")
def lstm(c: Case) -> None:
    is_coupled, has_peepholes, is_normalised, is_projected = (c.flag() for _ in range(4))
    batch, depth, cells = c.integer(1, 3), c.width(), c.width() + 1
    # TFLite's integer peepholes count the outputs in place of the cells.
    outputs = c.width() if is_projected and not (has_peepholes and c.is_quantised) else cells
    x, options = sequence(c, batch, depth)
    out = c.grid(1)
    steps = [Grid(c.near(2.0**-12, 2)) for _ in range(4)]
    hidden = Grid(c.near(1 / 128, 1.5), c.integer(-20, 20)) if is_projected else out

    def vector(reach: float) -> Tensor:
        if c.is_quantised:
            return c.constant(c.numbers([cells], "int16"), "int16", Grid(c.near(reach / 32768, 2)))
        return c.constant(c.random.uniform(-reach, reach, cells), "float32")

    def gate() -> list[Any]:
        w, norm = weights(c, [cells, depth]), vector(1) if is_normalised else None
        peephole = weights(c, [cells]) if c.kind == "hybrid" else vector(0.5)
        b = bias(c, Tensor("int16", Grid(2.0**-10)), norm, cells) if norm else bias(c, x, w, cells)
        return [w, weights(c, [cells, outputs]), peephole if has_peepholes else None, b, norm]

    gates = [[None] * 5 if is_coupled and i == 0 else gate() for i in range(4)]
    w, recurrent, peepholes, biases, norms = zip(*gates, strict=True)
    projection = weights(c, [outputs, cells]) if is_projected else None
    shift = bias(c, Tensor("int8", hidden), projection, outputs) if projection and c.flag() else None
    cell = Grid(2.0 ** -c.integer(9, 15)) if c.is_quantised else None
    states = [state(c, [batch, outputs], out), state(c, [batch, cells], cell, "int16" if cell else "")]
    results = [c.result(out)]
    if c.is_quantised:
        options["fusedActivationFunction"] = 4
        results += [Tensor("int16", grid, np.zeros(0), "intermediate") for grid in [*steps, hidden]]
    operands = [x, *w, *recurrent, *peepholes[:2], peepholes[3], *biases, projection, shift, *states, *norms]
    table = "LSTM" if c.op == "LSTM" else "UnidirectionalSequenceLSTM"
    c.emit(operands, results, table, cellClip=c.pick(0, 10, 0.7), projClip=c.pick(0, 0.4), **options)


@recipe("RNN UNIDIRECTIONAL_SEQUENCE_RNN", "float32", "hybrid")
def rnn(c: Case) -> None:
    batch, depth, cells = c.integer(1, 3), c.width(), c.width()
    x, options = sequence(c, batch, depth)
    w = weights(c, [cells, depth])
    operands = [x, w, weights(c, [cells, cells]), bias(c, x, w, cells), state(c, [batch, cells])]
    c.emit(operands, c.result(), "RNN" if c.op == "RNN" else "SequenceRNN", **options)


@recipe("SVDF", "float32", "hybrid", "int8")
def svdf(c: Case) -> None:
    batch, depth, units, rank, length = c.integer(1, 3), c.width(), c.width(), c.integer(1, 2), c.integer(1, 4)
    x, options = sequence(c, batch, depth)
    memory = state(c, [batch, length * units * rank], *((Grid(c.near(2**-12)), "int16") if c.is_quantised else ()))
    time = weights(c, [units * rank, length])
    if c.is_quantised:
        options["fusedActivationFunction"] = 1
        time = c.constant(c.numbers(time.values.shape, "int16") // 16, "int16", Grid(c.near(2**-11)))
    operands = [x, weights(c, [units * rank, depth]), time, bias(c, memory, time, units) if c.flag() else None, memory]
    c.emit(operands, c.result(c.grid()), "SVDF", rank=rank, **options)
