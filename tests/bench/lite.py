"""TensorFlow Lite's interpreter, in its three ways of running."""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

Arrays = dict[str, np.ndarray[Any, Any]]
Kernels = tf.lite.experimental.OpResolverType

REFERENCE = {"experimental_op_resolver_type": Kernels.BUILTIN_REF}
# The only way to read inner values.
KEEP_ALL = {
    "experimental_op_resolver_type": Kernels.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "experimental_preserve_all_tensors": True,
}
XNNPACK = {"experimental_op_resolver_type": Kernels.AUTO}


def load(model: Path | bytes, way: dict[str, Any], threads: int = 1) -> Any:
    source = {"model_path": str(model)} if isinstance(model, Path) else {"model_content": model}
    try:
        interpreter = tf.lite.Interpreter(**source, **way, num_threads=threads)
    except ValueError:
        if way is not REFERENCE:
            raise
        return load(model, KEEP_ALL, threads)  # The reference kernels lack a few ops, such as GELU.
    interpreter.allocate_tensors()
    return interpreter


def invoke(interpreter: Any, inputs: Arrays) -> Arrays:
    for port in interpreter.get_input_details():
        interpreter.set_tensor(port["index"], inputs[port["name"]])
    interpreter.invoke()
    return {port["name"]: interpreter.get_tensor(port["index"]) for port in interpreter.get_output_details()}
