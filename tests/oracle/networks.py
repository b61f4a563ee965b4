"""Whole Keras networks, with seeded weights, frozen."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from draw import Array
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2


def application(name: str, side: int, layout: str = "channels_last") -> Any:
    keras.config.set_image_data_format(layout)
    shape = (side, side, 3) if layout == "channels_last" else (3, side, side)
    return getattr(keras.applications, name)(
        weights=None, input_shape=shape, include_top=name != "VGG16", classes=10, classifier_activation=None
    )


def attention() -> Any:
    tokens = keras.Input((12, 16))
    attended = keras.layers.MultiHeadAttention(4, 8)(tokens, tokens)
    return keras.Model(tokens, keras.layers.LayerNormalization()(tokens + attended))


NETWORKS: dict[str, Callable[[], Any]] = {
    "EfficientNetB0": partial(application, "EfficientNetB0", 64),
    "EfficientNetV2B0": partial(application, "EfficientNetV2B0", 64),
    "MobileNetV3Small": partial(application, "MobileNetV3Small", 64),
    "Xception": partial(application, "Xception", 71),
    "ConvNeXtTiny": partial(application, "ConvNeXtTiny", 32),
    "VGG16": partial(application, "VGG16", 32),
    "ResNet50V2": partial(application, "ResNet50V2", 64),
    "InceptionResNetV2": partial(application, "InceptionResNetV2", 107),
    "MobileNetChannelsFirst": partial(application, "MobileNet", 64, "channels_first"),
    "MultiHeadAttention": attention,
}


def calibrated(build: Callable[[], Any]) -> tuple[Any, Array]:
    """Fresh weights would let the signal die out, and with it any mistake in an early layer."""
    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    model = build()
    for weight in model.trainable_weights:
        if len(weight.shape) == 1:
            is_scale = weight.name not in ("bias", "beta")
            weight.assign(rng.uniform(0.5, 1, weight.shape) if is_scale else rng.uniform(-0.1, 0.5, weight.shape))
    for layer in model.layers:
        if hasattr(layer, "momentum"):
            layer.momentum = 0.0  # One batch then sets the statistics.
    spread = 60 if any(isinstance(layer, keras.layers.Rescaling) for layer in model.layers) else 1
    batch = rng.normal(0, spread, (6, *model.input_shape[1:])).astype(np.float32)
    model(batch, training=True)
    return model, batch


def frozen(model: Any, batch: int | None) -> Any:
    spec = tf.TensorSpec((batch, *model.input_shape[1:]), tf.float32, "x")
    return convert_variables_to_constants_v2(
        tf.function(lambda x: model(x, training=False)).get_concrete_function(spec)
    )


def converted(function: Any) -> bytes:
    return bytes(tf.lite.TFLiteConverter.from_concrete_functions([function], tf.Module()).convert())
