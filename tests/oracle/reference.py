"""What TensorFlow and TensorFlow Lite compute."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from draw import Array

Arrays = dict[str, Array]


def channels_last(graph_def: Any) -> Any:
    """TensorFlow has few NCHW kernels for the CPU, so each such node becomes an NHWC one between transposes."""
    result = type(graph_def)()
    result.CopyFrom(graph_def)

    def add(op: str, name: str, inputs: list[str], **attributes: Any) -> str:
        values = {key: tf.compat.v1.AttrValue(**fields) for key, fields in attributes.items()}
        result.node.add(op=op, name=name, input=inputs, attr=values)
        return name

    def constant(name: str, values: list[int]) -> str:
        tensor = tf.make_tensor_proto(values, tf.int32)
        return add("Const", name, [], value={"tensor": tensor}, dtype={"type": tensor.dtype})

    for node in list(result.node):
        if "data_format" not in node.attr or node.attr["data_format"].s != b"NCHW" or node.op == "BiasAdd":
            continue
        name, order, dtype = node.name, [0, 2, 3, 1], {"type": node.attr["T"].type}
        node.name, node.attr["data_format"].s = f"{name}/nhwc", b"NHWC"
        for key in {"strides", "dilations", "ksize", "explicit_paddings"} & set(node.attr):
            entries = node.attr[key].list.i
            entries[:] = np.reshape(entries, (4, len(entries) // 4))[order].ravel().astype(int).tolist()
        slot = 2 if node.op == "Conv2DBackpropInput" else 0
        there = constant(f"{name}/there", order)
        node.input[slot] = add("Transpose", f"{name}/in", [node.input[slot], there], T=dtype)
        if slot == 2 and node_size(result, node.input[0]) == 4:
            int32 = {"type": tf.int32.as_datatype_enum}
            node.input[0] = add("Gather", f"{name}/sizes", [node.input[0], there], Tparams=int32, Tindices=int32)
        add("Transpose", name, [node.name, constant(f"{name}/back", [0, 3, 1, 2])], T=dtype)
    return result


def node_size(graph_def: Any, name: str) -> int:
    """The length of the vector that a constant or a placeholder holds."""
    attr = next(node.attr for node in graph_def.node if node.name == name)
    return int((attr["value"].tensor.tensor_shape if "value" in attr else attr["shape"].shape).dim[0].size)


def run_tensorflow(graph_def: Any, feeds: Arrays, outputs: list[str]) -> Arrays:
    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with tf.Graph().as_default():
        tf.import_graph_def(channels_last(graph_def), name="")
        with tf.compat.v1.Session(config=config) as session:
            values = session.run([f"{name}:0" for name in outputs], {f"{name}:0": v for name, v in feeds.items()})
    return {name: np.asarray(value) for name, value in zip(outputs, values, strict=True)}


def interpret(path: Path, feeds: Arrays, resolver: str) -> Arrays:
    kernels = tf.lite.experimental.OpResolverType[resolver]
    interpreter = tf.lite.Interpreter(str(path), experimental_op_resolver_type=kernels, num_threads=1)
    for port in interpreter.get_input_details():
        interpreter.resize_tensor_input(port["index"], feeds[port["name"]].shape, strict=True)
    interpreter.allocate_tensors()
    for port in interpreter.get_input_details():
        interpreter.set_tensor(port["index"], feeds[port["name"]])
    interpreter.invoke()
    return {
        port["name"]: interpreter.get_tensor(port["index"])
        if all(port["shape"])
        else np.zeros(port["shape"], port["dtype"])
        for port in interpreter.get_output_details()
    }


class Lite:
    """TensorFlow Lite's interpreter, in another process because some of its kernels abort."""

    def __init__(self) -> None:
        self.context = multiprocessing.get_context("forkserver")
        self.context.set_forkserver_preload(["tensorflow"])
        self.pool = ProcessPoolExecutor(1, self.context)

    def run(self, path: Path, feeds: Arrays, resolver: str) -> Arrays:
        try:
            return self.pool.submit(interpret, path, feeds, resolver).result()
        except BrokenProcessPool as error:
            self.pool = ProcessPoolExecutor(1, self.context)
            raise RuntimeError("the interpreter crashed") from error
