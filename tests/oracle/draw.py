"""Seeded random choices, from which a case builds its graph."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import tensorflow as tf

T = TypeVar("T")
Array = np.ndarray[Any, Any]

FLOATS = ["float32"] * 6 + ["float64", "float16"]
SIGNED = FLOATS + ["int32", "int32", "int64", "int16", "int8"]
NUMBERS = SIGNED + ["uint8", "uint32"]
ANY = NUMBERS + ["bool", "uint16"]


class Draw:
    """The inputs that it hands out are placeholders of the default graph, and their values are in `feeds`."""

    def __init__(self, seed: Sequence[int]) -> None:
        self.rng = np.random.default_rng(seed)
        self.feeds: dict[str, Array] = {}
        self.unknown = self.pick(["none", "none", "batch", "image"])

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.rng.integers(len(choices))]

    def flag(self) -> bool:
        return self.pick([False, True])

    def between(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def several(self, count: int, low: int, high: int) -> list[int]:
        return [self.between(low, high) for _ in range(count)]

    def dtype(self, choices: Sequence[str]) -> str:
        return self.pick(choices)

    def shape(self, least_rank: int = 0) -> list[int]:
        return self.several(max(least_rank, self.pick([0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 6, 7])), 1, 4)

    def axis(self, rank: int) -> int:
        return self.between(-rank, rank - 1)

    def axes(self, rank: int) -> list[int]:
        return [axis - self.pick([0, rank]) for axis in range(rank) if self.flag()]

    def broadcastable(self, shape: list[int]) -> list[int]:
        if self.flag():
            return shape
        return [self.pick([1, size]) for size in shape[self.pick([0, self.between(0, len(shape))]) :]]

    def values(self, shape: Sequence[int], dtype: str = "float32", low: float = -8, high: float = 8) -> Array:
        if dtype == "bool":
            return np.asarray(self.rng.random(shape) < 0.5)
        if "int" in dtype:
            least = max(np.ceil(low), 0 if dtype.startswith("u") else low)
            return np.asarray(self.rng.integers(int(least), int(high) + 1, shape), dtype)
        return np.asarray(self.rng.uniform(low, high, shape), tf.as_dtype(dtype).as_numpy_dtype)

    def feed(self, values: Array) -> Any:
        hidden = {"none": [], "batch": [0], "image": [0, 1, 2]}[self.unknown]
        last = max(values.ndim - 1, 1)
        shape = [None if axis in hidden and axis < last else size for axis, size in enumerate(values.shape)]
        name = f"in{len(self.feeds)}"
        self.feeds[name] = values
        return tf.compat.v1.placeholder(values.dtype, shape, name)

    def input(self, shape: Sequence[int], dtype: str = "float32", low: float = -8, high: float = 8) -> Any:
        return self.feed(self.values(shape, dtype, low, high))

    def weights(self, shape: Sequence[int], dtype: str = "float32", low: float = -1, high: float = 1) -> Any:
        return tf.constant(self.values(shape, dtype, low, high))

    def operand(self, shape: Sequence[int], dtype: str = "float32", low: float = -8, high: float = 8) -> Any:
        return self.pick([self.input, self.weights])(shape, dtype, low, high)

    def parameter(self, values: Any, dtype: str | None = None) -> Any:
        """Sizes, axes or bounds: 32 or 64 bits, and now and then not a constant."""
        array = np.asarray(values, dtype or self.pick(["int32", "int32", "int64"]))
        if self.between(0, 7) > 0:
            return tf.constant(array)
        name = f"in{len(self.feeds)}"
        self.feeds[name] = array
        return tf.compat.v1.placeholder(array.dtype, array.shape, name)


Recipe = Callable[[Draw], Any]
RECIPES: dict[str, Recipe] = {}


def recipe(names: str) -> Callable[[Callable[[Draw, Any], Any]], None]:
    """Registers a function that builds a graph for each of `names`. It gets TensorFlow's op, or else the name."""

    def register(build: Callable[[Draw, Any], Any]) -> None:
        for name in names.split():
            op = getattr(tf.raw_ops, name, name)
            RECIPES[name] = lambda draw, op=op: build(draw, op)  # type: ignore[misc]

    return register
