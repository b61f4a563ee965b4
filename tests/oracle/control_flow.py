"""Recipes for conditionals, loops and the lists that loops fill."""

from typing import Any

import numpy as np
import tensorflow as tf
from draw import Draw, recipe


def count(draw: Draw, most: int = 12) -> Any:
    """A constant, so that short loops are unrolled, or else an input."""
    value = np.asarray(draw.between(0, most), "int32")
    return tf.constant(value) if draw.flag() else draw.feed(value)


def condition(draw: Draw, x: Any) -> Any:
    return draw.pick([lambda: draw.operand([], "bool"), lambda: tf.reduce_sum(x) > 0])()


def stateful(value: Any, op: Any) -> Any:
    """An assertion turns a StatelessIf into an If, and a StatelessWhile into a While."""
    if "Stateless" in op.__name__:
        return value
    with tf.control_dependencies([tf.raw_ops.Assert(condition=True, data=[0])]):
        return tf.identity(value)


@recipe("If StatelessIf")
def conditional(draw: Draw, op: Any) -> Any:
    x, weights, bias = draw.input([2, 5, 5, 3]), draw.weights([3, 3, 3, 3]), draw.weights([3])
    branches = [
        lambda: tf.nn.relu(tf.nn.conv2d(x, weights, 1, "SAME") + bias),
        lambda: tf.concat([x, x], 3),
        lambda: x,
        lambda: tf.ones([2, 5, 5, 3]),
        lambda: tf.cond(tf.reduce_max(x) > 7.9, lambda: -x, lambda: x * bias),
    ]
    first, second = draw.pick(branches), draw.pick(branches)
    return tf.cond(condition(draw, x), lambda: [stateful(first(), op), x], lambda: [second()] * 2)


@recipe("While StatelessWhile")
def loop(draw: Draw, op: Any) -> Any:
    a, b, weights, limit = draw.input([3, 4]), draw.input([3, 4]), draw.operand([4, 4], low=-1, high=1), count(draw)
    bodies = [
        lambda i, a, b: (tf.tanh(a @ weights + b), b),
        lambda i, a, b: (b, a),
        lambda i, a, b: (b, a + b),
        lambda i, a, b: (a + tf.exp(tf.transpose(weights))[0],) * 2,
        lambda i, a, b: (tf.cond(i % 2 == 0, lambda: a / 2, lambda: a + b), b),
        lambda i, a, b: (tf.while_loop(lambda j, c: j < i, lambda j, c: (j + 1, c + b), (0, a))[1], b),
        lambda i, a, b: (a + weights[i % 4], tf.ones_like(b)),
    ]
    body = draw.pick(bodies)
    return tf.while_loop(lambda i, a, b: i < limit, lambda i, a, b: (stateful(i + 1, op), *body(i, a, b)), (0, a, b))


@recipe("growing_loop")
def growing_loop(draw: Draw, _: Any) -> Any:
    x, limit = draw.input([2, 3]), count(draw)
    start = draw.pick([x, x[:0]])
    grown = tf.while_loop(
        lambda i, rows: i < limit,
        lambda i, rows: (i + 1, tf.concat([rows, tf.sin(x + tf.reduce_sum(rows, 0))], 0)),
        (0, start),
        shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, 3])),
    )[1]
    return tf.concat([x, grown * 2], 0)


@recipe("converging_loop")
def converging_loop(draw: Draw, _: Any) -> Any:
    x = draw.input([5], low=1, high=90)
    return tf.while_loop(lambda r: tf.reduce_max(tf.abs(r * r - x)) > 0.01, lambda r: [(r + x / r) / 2], [x])


@recipe("TensorListReserve TensorListFromTensor TensorListGetItem TensorListSetItem TensorListStack TensorListLength")
def recurrence(draw: Draw, _: Any) -> Any:
    steps = draw.between(1, 12)
    xs, weights = tf.transpose(draw.input([2, steps, 3]), [1, 0, 2]), draw.weights([3, 3])
    items = tf.TensorArray(tf.float32, tf.shape(xs)[0]).unstack(xs)
    states = tf.TensorArray(tf.float32, tf.shape(xs)[0], element_shape=draw.pick([xs.shape[1:], [None, 3], None]))

    def step(i: Any, state: Any, states: Any) -> Any:
        state = tf.tanh(items.read(i) + state @ weights)
        return i + 1, state, states.write(i, state)

    length = tf.raw_ops.TensorListLength(input_handle=items.flow)
    _, last, states = tf.while_loop(lambda i, *_: i < length, step, (0, tf.zeros_like(xs[0]), states))
    return last, states.stack()


@recipe("scan map_fn")
def functional(draw: Draw, name: Any) -> Any:
    xs = draw.input([draw.between(1, 12), 4])
    return tf.scan(lambda total, x: total / 2 + x, xs) if name == "scan" else tf.map_fn(tf.nn.softmax, xs)
