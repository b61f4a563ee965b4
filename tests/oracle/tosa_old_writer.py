"""Writes a graph of TOSA 1.0 as a file of 0.80, with the Python serialiser of Arm's serialization_lib v0.80.1."""

import sys
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

STORED = {"BOOL": "?", "INT8": "i1", "INT16": "i2", "INT32": "i4", "FP16": "f2", "FP32": "f4", "SHAPE": "i8"}
CONVOLUTIONS = ("CONV2D", "CONV3D", "DEPTHWISE_CONV2D")
# How many of an op's operands are still operands in 0.80. The others are attributes there.
KEPT = dict.fromkeys(("AVG_POOL2D", "NEGATE", "PAD", "RESCALE", "RESHAPE", "RESIZE", "SLICE", "TABLE", "TILE"), 1)
KEPT |= {"MATMUL": 2, "MUL": 2} | dict.fromkeys((*CONVOLUTIONS, "TRANSPOSE_CONV2D"), 3)


class Inexpressible(Exception):
    """Version 0.80 has no such op or attribute."""


def numbers(element: str, data: list[int], count: int) -> np.ndarray:
    raw = bytes(data)
    if element in ("INT4", "INT48"):
        bits, whole = int(element[3:]), int.from_bytes(raw, "little")
        return np.array([(whole >> (bits * i)) % (1 << bits) for i in range(count)])  # Only their bits matter.
    return np.frombuffer(raw, STORED.get(element, ml_dtypes.bfloat16), count)


def write(library: Path, graph: dict[str, Any], inputs: dict[str, np.ndarray], path: Path) -> list[str]:
    """Returns the names of the inputs that are left: some have become attributes."""
    if str(library) not in sys.path:
        sys.path.insert(0, str(library))
    import serializer.tosa_serializer as ts

    out = ts.TosaSerializer("")
    left = []
    for region in graph["regions"]:
        if region["name"] != "main":
            out.startRegion(region["name"], "")
        for block in region["blocks"]:
            if block["name"] != "main":
                out.addBasicBlock(block["name"])
            names = write_block(ts, out, block, inputs if block["name"] == "main" else {})
            left = names if block["name"] == "main" else left
    path.write_bytes(out.serialize())
    return left


def write_block(ts: Any, out: Any, block: dict[str, Any], inputs: dict[str, np.ndarray]) -> list[str]:
    tensors = {tensor["name"]: tensor for tensor in block["tensors"]}
    constants = {s["name"]: numbers("SHAPE", s.get("data", []), s["rank"]) for s in block.get("shapes", [])}
    for name, tensor in tensors.items():
        if tensor.get("data"):
            constants[name] = numbers(tensor["type"], tensor["data"], int(np.prod(tensor["shape"])))
    operators = [op for op in block["operators"] if not op["op"].startswith("CONST")]
    needed = {name for op in operators for name in op["inputs"][: KEPT.get(op["op"])] + op["outputs"]}
    needed |= set(block["outputs"]) | (set(block["inputs"]) - set(inputs))
    if needed - set(tensors):
        raise Inexpressible  # A shape is an output.
    target = out.currRegion.currBasicBlock
    for name, tensor in tensors.items():
        if name in needed:
            target.addTensor(name, tensor["shape"], getattr(ts.DType, tensor["type"]), constants.get(name))
            if name in constants and name not in block["inputs"]:
                target.addOperator(ts.TosaOp.Op.CONST, [], [name])
    target.inputs, target.outputs = [name for name in block["inputs"] if name in needed], block["outputs"]
    for op in operators:
        kept = op["inputs"][: KEPT.get(op["op"])]
        moved = [(constants | inputs)[name].tolist() for name in op["inputs"][len(kept) :]]
        if not hasattr(ts.TosaOp.Op, op["op"]):
            raise Inexpressible
        attribute = old_attribute(ts, out, op, moved, tensors)
        target.addOperator(getattr(ts.TosaOp.Op, op["op"]), kept, op["outputs"], attribute if attribute.utype else None)
    return target.inputs


def old_attribute(ts: Any, out: Any, op: dict[str, Any], moved: list[list[Any]], tensors: dict[str, Any]) -> Any:
    name, new, old = op["op"], op.get("attribute", {}), ts.TosaSerializerAttribute()
    result = tensors[op["outputs"][0]]
    is_float = result["type"] in ("FP16", "FP32", "BF16")
    if new.get("nan_mode") == "IGNORE":
        raise Inexpressible
    first = [int(values[0]) if values and np.isfinite(values[0]) else 0 for values in moved]
    if name.endswith("POOL2D"):
        accumulator = getattr(ts.DType, new.get("acc_type", "UNKNOWN"))
        old.PoolAttribute(new["kernel"], new["stride"], new["pad"], *(first or [0, 0]), accumulator)
    elif name in CONVOLUTIONS:
        old.ConvAttribute(new["pad"], new["stride"], new["dilation"], *first, new["local_bound"])
    elif name == "TRANSPOSE_CONV2D":
        old.TransposeConvAttribute(new["out_pad"], new["stride"], result["shape"], *first, new["local_bound"])
    elif name == "PAD":
        old.PadAttribute(out.builder, moved[0], 0 if is_float else first[1], moved[1][0] if is_float else 0)
    elif name == "CLAMP":
        bounds = [numbers(result["type"], new[bound], 1).tolist()[0] for bound in ("min_val", "max_val")]
        old.ClampAttribute(out.builder, *([0, 0, *bounds] if is_float else [*bounds, 0, 0]))
    elif name == "RESCALE":
        flags = [new["scale32"], new["rounding_mode"] == "DOUBLE_ROUND", new["per_channel"]]
        old.RescaleAttribute(*first[2:], *moved[:2], *flags, new["input_unsigned"], new["output_unsigned"])
    elif name == "RESIZE":
        old.ResizeAttribute(*moved, ["NEAREST", "BILINEAR"].index(new["mode"]) + 1)
    elif name in ("RESHAPE", "SLICE", "TABLE", "TILE"):
        getattr(old, f"{name.title()}Attribute")(*moved)
    elif name in ("MATMUL", "MUL", "NEGATE"):
        {"MATMUL": old.MatMulAttribute, "MUL": old.MulAttribute, "NEGATE": old.NegateAttribute}[name](*first)
    elif "axis" in new:
        old.AxisAttribute(new["axis"])
    elif new and "nan_mode" not in new and name != "CAST":
        tables = {"ARITHMETIC_RIGHT_SHIFT": "ArithmeticRightShift", "FFT2D": "FFT", "RFFT2D": "RFFT"}
        getattr(old, tables.get(name, name.title().replace("_", "")) + "Attribute")(*new.values())
    return old
