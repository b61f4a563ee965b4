"""Keras networks as TensorFlow's converter quantises them."""

from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from reference import Arrays
from tensorflow.lite.python import schema_py_generated as schema
from tensorflow.lite.tools import flatbuffer_utils
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

SCHEMES = ("int8", "uint8", "16x8", "float16", "dynamic")


def vision(x: Any) -> Any:
    """A block each from MobileNetV3, a face detector and a segmenter."""
    x = layers.Conv2D(32, 3, 2, "same", activation="hard_swish")(x)
    y = layers.ReLU(6)(layers.BatchNormalization()(layers.DepthwiseConv2D(7, padding="same")(x)))
    gate = layers.Conv2D(32, 1, activation="sigmoid")(layers.GlobalAveragePooling2D(keepdims=True)(y))
    x = layers.PReLU("glorot_uniform", shared_axes=[1, 2])(x + layers.Conv2D(32, 1)(y * gate))
    y = layers.LeakyReLU(0.1)(layers.Conv2D(48, 3, padding="same")(layers.MaxPooling2D()(x)))
    wide = [layers.Conv2DTranspose(16, 3, 2, "same")(y), layers.UpSampling2D(interpolation="bilinear")(y), x]
    return layers.Softmax()(layers.Conv2D(12, 1)(layers.AveragePooling2D(2)(layers.Concatenate()(wide))))


def speech(x: Any) -> Any:
    """Unrolled, because the converter crashes when it calibrates a loop."""
    x = layers.Conv1D(40, 3, activation="relu")(x)
    x = layers.Bidirectional(layers.LSTM(32, return_sequences=True, unroll=True))(x)
    return layers.Dense(24, activation="tanh")(layers.LSTM(48, unroll=True)(x))


def gated(x: Any) -> Any:
    return layers.Dense(24)(layers.GRU(32, unroll=True)(x))


def transformer(x: Any) -> Any:
    for _ in range(2):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(4, 16)(x, x))
        x = layers.LayerNormalization()(x + layers.Dense(64)(layers.Dense(128, activation="gelu")(x)))
    return layers.Dense(20)(x)


NETWORKS: dict[str, tuple[tuple[int, ...], Callable[[Any], Any]]] = {
    "vision": ((32, 32, 3), vision),
    "speech": ((6, 20), speech),
    "gated": ((6, 40), gated),
    "transformer": ((16, 64), transformer),
}


def convert(function: Any, samples: Any, scheme: str) -> bytes:
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if scheme == "float16":
        converter.target_spec.supported_types = [tf.float16]
    elif scheme != "dynamic":
        converter.representative_dataset = lambda: ([sample] for sample in samples)
    if scheme == "16x8":
        wide = tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
        converter.target_spec.supported_ops = [wide, tf.lite.OpsSet.TFLITE_BUILTINS]
    if scheme in ("int8", "uint8"):
        converter.inference_input_type = converter.inference_output_type = tf.as_dtype(scheme)
    # The reference kernels run versions of some ops that their resolver does not own up to.
    model = flatbuffer_utils.convert_bytearray_to_object(converter.convert())
    for code in model.operatorCodes:
        code.version = min(code.version, 2 if code.builtinCode == schema.BuiltinOperator.BROADCAST_TO else 1)
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def conversions(names: list[str]) -> Iterator[tuple[str, bytes, Arrays, float]]:
    """Each with its input, and how many times the usual error its floats may have."""
    random = np.random.default_rng(0)
    for name in names or NETWORKS:
        keras.utils.set_random_seed(0)
        shape, build = NETWORKS[name]
        x = keras.Input(shape, batch_size=1)
        model = keras.Model(x, build(x))
        traced = tf.function(model).get_concrete_function(tf.TensorSpec([1, *shape], name="x"))
        function = convert_variables_to_constants_v2(traced, lower_control_flow=False)
        samples = random.normal(size=(8, 1, *shape)).astype("float32")
        for scheme in SCHEMES:
            content = convert(function, samples, scheme)
            port = tf.lite.Interpreter(model_content=content).get_input_details()[0]
            scale, zero = port["quantization"]
            feed = samples[0]
            if scale:
                limits = np.iinfo(port["dtype"])
                feed = np.clip(np.round(feed / scale) + zero, limits.min, limits.max).astype(port["dtype"])
            # A float that is off by one in its last place can move a hybrid layer's input by a whole step.
            yield f"{name}/{scheme}", content, {port["name"]: feed}, 500 if scheme == "dynamic" else 5
