"""Graphs of awkward shapes. Each function adds its nodes to the default graph, and returns the result."""

from typing import Any

import numpy as np
import tensorflow as tf

CHANNELS = 8


def image() -> Any:
    return tf.compat.v1.placeholder(tf.float32, (1, 8, 8, CHANNELS), "x")


def weights(rng: np.random.Generator, *shape: int) -> Any:
    return tf.constant(rng.normal(0, np.prod(shape[:-1]) ** -0.5, shape).astype(np.float32))


def layer(rng: np.random.Generator, x: Any, side: int) -> Any:
    convolved = tf.nn.conv2d(x, weights(rng, side, side, CHANNELS, CHANNELS), 1, "SAME")
    return tf.nn.relu(tf.nn.bias_add(convolved, weights(rng, CHANNELS)))


def concatenation(rng: np.random.Generator, ways: int) -> Any:
    x = image()
    return tf.concat([tf.nn.relu(x * weights(rng, CHANNELS)) for _ in range(ways)], 3)


def towers(rng: np.random.Generator, count: int) -> Any:
    x, tops = image(), []
    for index in range(count):
        with tf.name_scope(f"tower_{index}"):
            tops.append(tf.reduce_mean(layer(rng, layer(rng, layer(rng, x, 3), 1), 3), [1, 2]))
    return tf.concat(tops, 1) @ weights(rng, count * CHANNELS, 10)


def irregular(rng: np.random.Generator, size: int) -> Any:
    """Random ops on recent values, so that no two stretches of the graph are alike."""
    x = image()
    values, unread = [x], set()

    def earlier() -> Any:
        index = max(0, len(values) - int(rng.geometric(0.3)))
        unread.discard(index)
        return values[index]

    # Nothing amplifies a difference, so rounding stays small however deep the graph is.
    ops = [
        lambda: tf.tanh(earlier()),
        lambda: tf.sigmoid(earlier() + x),
        lambda: tf.nn.relu6(earlier()),
        lambda: tf.maximum(earlier(), earlier()),
        lambda: (earlier() - earlier()) * 0.4,
        lambda: tf.nn.avg_pool2d(earlier(), 3, 1, "SAME"),
        lambda: tf.nn.max_pool2d(earlier(), 2, 1, "SAME"),
        lambda: tf.sigmoid(layer(rng, earlier(), 1)),
        lambda: tf.transpose(earlier(), [0, 2, 1, 3]),
        lambda: tf.concat([earlier()[..., :3], earlier()[..., 3:]], 3),
    ]
    while len(values) < size:
        if overdue := [index for index in unread if index < len(values) - 12]:
            unread.remove(overdue[0])
            values.append(tf.minimum(values[overdue[0]], earlier()))
        else:
            values.append(ops[rng.integers(len(ops))]())
        unread.add(len(values) - 1)
    return tf.concat([values[index] for index in sorted(unread)], 3)


def loop(rng: np.random.Generator, iterations: int) -> Any:
    x = tf.compat.v1.placeholder(tf.float32, (4, 16), "x")
    matrix = rng.normal(0, 0.1, (16, 16)).astype(np.float32)

    def body(count: Any, state: Any) -> tuple[Any, Any]:
        return count + 1, tf.tanh(state @ matrix + x)

    return tf.while_loop(lambda count, _: count < iterations, body, (0, x))[1]


def tensor(_: np.random.Generator, millions: int) -> Any:
    """One value with this many million elements, from small inputs."""
    column = tf.compat.v1.placeholder(tf.float32, (millions * 100, 1), "column")
    row = tf.compat.v1.placeholder(tf.float32, (1, 10_000), "row")
    return tf.reduce_max(tf.multiply(column, row, name="large"), 1)
