"""A TFLite model of one op, with random shapes, scales and numbers, built straight into a FlatBuffer."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import flatbuffers
import numpy as np
from draw import Array
from tensorflow.lite.python import schema_py_generated as schema

QUANTISED = ("int8", "uint8", "int16")
# A kind is the element type of the activations, or "hybrid" for floats with quantised weights.
LITE_RECIPES: dict[tuple[str, str], Callable[["Case"], None]] = {}


def recipe(ops: str, *kinds: str) -> Callable[[Callable[["Case"], None]], Callable[["Case"], None]]:
    def register(function: Callable[["Case"], None]) -> Callable[["Case"], None]:
        LITE_RECIPES.update({(op, kind): function for op in ops.split() for kind in kinds})
        return function

    return register


@dataclass(frozen=True)
class Grid:
    scale: Any
    zero: int = 0
    axis: int = 0


@dataclass(eq=False)
class Tensor:
    dtype: str
    grid: Grid | None = None
    values: Array | None = None
    role: str = "result"  # Or "input", "constant", "variable" or "intermediate".
    name: str = ""

    @property
    def scale(self) -> Any:
        return self.grid.scale if self.grid else 1.0


@dataclass
class Case:
    op: str
    kind: str
    seed: int
    is_small: bool = False
    operands: list[Tensor | None] = field(default_factory=list)
    results: list[Tensor] = field(default_factory=list)
    options: Any = None

    def __post_init__(self) -> None:
        self.name = f"{self.op}/{self.kind}/{self.seed}"
        self.random = np.random.default_rng(zlib.crc32(self.name.encode()))
        self.dtype = "float32" if self.kind == "hybrid" else self.kind
        self.is_quantised = self.kind in QUANTISED
        # Some layers are wide enough for oneDNN.
        self.is_large = not self.is_small and self.seed % 3 == 2
        LITE_RECIPES[self.op, self.kind](self)
        for slot, tensor in enumerate(self.tensors()):
            tensor.name = f"{self.name}/{tensor.role}{slot}"

    def tensors(self) -> list[Tensor]:
        return [tensor for tensor in self.operands + self.results if tensor]

    def feeds(self) -> dict[str, Any]:
        return {tensor.name: tensor.values for tensor in self.tensors() if tensor.role == "input"}

    def integer(self, low: int, high: int) -> int:
        return int(self.random.integers(low, high + 1))

    def flag(self) -> bool:
        return self.integer(0, 1) == 1

    def pick(self, *choices: Any) -> Any:
        return choices[self.integer(0, len(choices) - 1)]

    def near(self, centre: float, factor: float = 4) -> float:
        return float(centre * factor ** self.random.uniform(-1, 1))

    def width(self) -> int:
        return self.integer(17, 80) if self.is_large else self.integer(1, 4 if self.is_small else 9)

    def shape(self, lowest_rank: int = 1, highest_rank: int = 4) -> list[int]:
        return [self.integer(1, 3 if self.is_small else 6) for _ in range(self.integer(lowest_rank, highest_rank))]

    def grid(self, reach: float = 4, dtype: str = "") -> Grid | None:
        """One that holds numbers up to about `reach`."""
        dtype = dtype or self.dtype
        if dtype not in QUANTISED:
            return None
        limits = np.iinfo(dtype)
        zero = 0 if dtype == "int16" else self.pick(limits.min, *[self.integer(limits.min, limits.max)] * 3)
        return Grid(self.near(2 * reach / (int(limits.max) - int(limits.min))), zero)

    def numbers(self, shape: Sequence[int], dtype: str) -> Array:
        if dtype in QUANTISED:
            return self.random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
        return np.asarray(self.random.normal(0, 1.5 if dtype.startswith("float") else 9, shape)).astype(dtype)

    def input(self, shape: Sequence[int], grid: Grid | None = None, dtype: str = "") -> Tensor:
        dtype = dtype or self.dtype
        return Tensor(dtype, grid or self.grid(dtype=dtype), self.numbers(shape, dtype), "input")

    def constant(self, values: Any, dtype: str = "int32", grid: Grid | None = None) -> Tensor:
        return Tensor(dtype, grid, np.asarray(values).astype(dtype), "constant")

    def result(self, grid: Grid | None = None, dtype: str = "") -> Tensor:
        return Tensor(dtype or self.dtype, grid)

    def activation(self) -> int:
        return int(self.pick(0, 0, 1, 2, 3))

    def emit(self, operands: list[Any], results: Tensor | list[Tensor], table: str = "", **options: Any) -> None:
        self.operands, self.results = operands, results if isinstance(results, list) else [results]
        if table:
            self.options = getattr(schema, f"{table}OptionsT")()
            assert set(options) <= set(vars(self.options)), options
            vars(self.options).update(options)


def describe(tensor: Tensor, buffers: list[Any]) -> Any:
    item = schema.TensorT()
    item.name, item.type = tensor.name, getattr(schema.TensorType, tensor.dtype.upper())
    item.isVariable = tensor.role == "variable"
    # A result's shape is left for both sides to find.
    item.shape, item.hasRank = ([], False) if tensor.values is None else (list(tensor.values.shape), True)
    if tensor.role == "constant" and tensor.values is not None:
        item.buffer = len(buffers)
        buffers.append(schema.BufferT())
        buffers[-1].data = np.frombuffer(tensor.values.tobytes(), np.uint8)
    if tensor.grid:
        item.quantization = schema.QuantizationParametersT()
        item.quantization.scale = np.atleast_1d(tensor.grid.scale).astype(np.float32)
        item.quantization.zeroPoint = [tensor.grid.zero] * len(item.quantization.scale)
        item.quantization.quantizedDimension = tensor.grid.axis
    return item


def model_of(cases: list[Case]) -> bytes:
    """The cases side by side in one graph."""
    model, graph = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs, model.buffers, model.operatorCodes = 3, [graph], [schema.BufferT()], []
    tensors = [tensor for case in cases for tensor in case.tensors()]
    index: dict[Tensor | None, int] = {None: -1, **{tensor: i for i, tensor in enumerate(tensors)}}

    def those(role: str, among: Sequence[Tensor]) -> list[int]:
        return [index[tensor] for tensor in among if tensor.role == role]

    graph.tensors = [describe(tensor, model.buffers) for tensor in tensors]
    graph.inputs, graph.outputs, graph.operators = those("input", tensors), those("result", tensors), []
    for case in cases:
        code, operator = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = getattr(schema.BuiltinOperator, case.op)
        code.deprecatedBuiltinCode = min(code.builtinCode, 127)
        code.version = 2 if case.op == "BROADCAST_TO" else 1
        operator.opcodeIndex = len(model.operatorCodes)
        operator.inputs = [index[tensor] for tensor in case.operands]
        operator.outputs, operator.intermediates = those("result", case.results), those("intermediate", case.results)
        if case.options:
            operator.builtinOptions = case.options
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(case.options).__name__[:-1])
        model.operatorCodes.append(code)
        graph.operators.append(operator)
    builder = flatbuffers.Builder(0)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
