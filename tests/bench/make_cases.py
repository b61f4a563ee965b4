#!/usr/bin/env python3
"""Writes cases for the benchmark: graphs of awkward shapes at two sizes, and Keras networks with their TFLite twins.

A case is a folder with a model, inputs.npz, and expected.npz from TensorFlow or TensorFlow Lite's reference kernels.
"""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
sys.path.append(str(Path(__file__).parents[1] / "oracle"))

import lite
import networks
import numpy as np
import shapes
import tensorflow as tf
from reference import Arrays, run_tensorflow

SHAPES: dict[str, tuple[Callable[[np.random.Generator, int], Any], list[int]]] = {
    "concat": (shapes.concatenation, [500, 2000]),
    "towers": (shapes.towers, [125, 500]),
    "irregular": (shapes.irregular, [1000, 4000]),
    "loop": (shapes.loop, [2500, 10_000]),
    "tensor": (shapes.tensor, [50]),
}
NETWORKS = {
    "efficientnet_b0": partial(networks.application, "EfficientNetB0", 224),
    "xception": partial(networks.application, "Xception", 299),
    "convnext_tiny": partial(networks.application, "ConvNeXtTiny", 224),
    "vgg16": partial(networks.application, "VGG16", 224),
}
ALSO_INT8 = {"efficientnet_b0", "vgg16"}


def write_case(model: Path, content: bytes, inputs: Arrays, expected: Arrays) -> None:
    model.parent.mkdir(parents=True, exist_ok=True)
    model.write_bytes(content)
    np.savez(model.with_name("inputs.npz"), **inputs)
    np.savez(model.with_name("expected.npz"), **expected)
    print(model, flush=True)


def write_graph(folder: Path, graph: Any, inputs: Arrays, output: str) -> None:
    write_case(folder / "model.pb", graph.SerializeToString(), inputs, run_tensorflow(graph, inputs, [output]))


def write_shape(folder: Path, name: str) -> None:
    build, sizes = SHAPES[name]
    for size in sizes:
        rng = np.random.default_rng(0)
        with tf.Graph().as_default() as graph:
            tf.identity(build(rng, size), "y")
        graph_def = tf.compat.v1.graph_util.extract_sub_graph(graph.as_graph_def(), ["y"])
        for node in graph_def.node:
            node.attr.pop("_lower_using_switch_merge", None)
        placeholders = [op.outputs[0] for op in graph.get_operations() if op.type == "Placeholder"]
        inputs = {x.op.name: rng.standard_normal(x.shape, np.float32) for x in placeholders}
        write_graph(folder / f"tf-{name}_{size}", graph_def, inputs, "y")


def write_twin(folder: Path, content: bytes, image: Any) -> None:
    port = tf.lite.Interpreter(model_content=content).get_input_details()[0]
    scale, zero = port["quantization"]
    inputs = {port["name"]: np.clip(np.round(image / scale) + zero, -128, 127).astype(np.int8) if scale else image}
    write_case(folder / "model.tflite", content, inputs, lite.invoke(lite.load(content, lite.REFERENCE), inputs))


def write_network(folder: Path, name: str) -> None:
    model, batch = networks.calibrated(NETWORKS[name])
    function, image = networks.frozen(model, 1), batch[:1]
    write_graph(folder / f"tf-{name}", function.graph.as_graph_def(), {"x": image}, function.outputs[0].op.name)
    write_twin(folder / f"tflite-{name}", networks.converted(function), image)
    if name in ALSO_INT8:
        converter = tf.lite.TFLiteConverter.from_concrete_functions([function], tf.Module())
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: [[image]]
        converter.inference_input_type = converter.inference_output_type = tf.int8
        write_twin(folder / f"tflite-{name}_int8", converter.convert(), image)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*SHAPES, *NETWORKS], default=[*SHAPES, *NETWORKS])
    options = parser.parse_args()
    for name in options.only:
        (write_shape if name in SHAPES else write_network)(options.folder, name)


if __name__ == "__main__":
    main()
