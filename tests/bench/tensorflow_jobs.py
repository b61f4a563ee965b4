"""What is timed in TensorFlow's process. Each job gives seconds."""

import os
import warnings
from functools import partial

import lite
import numpy as np
import tensorflow as tf
from cases import Case
from timing import best_of

warnings.simplefilter("ignore")
THREAD_COUNTS = {1, os.cpu_count() or 1}  # Whichever is quicker counts.


def warm_up() -> float:
    function = tf.function(tf.nn.relu).get_concrete_function(tf.TensorSpec([1]))
    return best_of(tf.lite.TFLiteConverter.from_concrete_functions([function], tf.Module()).convert, most=1)


def convert(case: Case) -> float:
    inputs, outputs = list(np.load(case.inputs)), list(np.load(case.expected))
    load = tf.compat.v1.lite.TFLiteConverter.from_frozen_graph
    return best_of(lambda: load(str(case.model), inputs, outputs).convert())


def load_and_run(case: Case) -> float:
    inputs = dict(np.load(case.inputs))

    def once(threads: int) -> None:
        lite.invoke(lite.load(case.model, lite.KEEP_ALL, threads), inputs)

    return min(best_of(partial(once, threads), budget=0.3) for threads in THREAD_COUNTS)


def run_again(case: Case, way: str) -> float:
    inputs = dict(np.load(case.inputs))

    def on(threads: int) -> float:
        interpreter = lite.load(case.model, getattr(lite, way), threads)
        if way != "REFERENCE":
            lite.invoke(interpreter, inputs)  # The first run packs the weights.
        return best_of(lambda: lite.invoke(interpreter, inputs), budget=0.2)

    return min(on(threads) for threads in ({1} if way == "REFERENCE" else THREAD_COUNTS))
