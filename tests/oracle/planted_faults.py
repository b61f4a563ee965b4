#!/usr/bin/env python3
"""Holds `passlens-cli compare` against faults that are planted in TFLite files.

Each pair of arguments is a model and its TFLite twin, with inputs.npz beside the model. The twins must agree. Then one
op of the twin at a time is spoiled and all its tensors renamed, and the blame must fall on that op. TensorFlow Lite
decides whether a change is a fault: it must move the op's result by a fifth of its size, and reach an output.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from tensorflow.lite.python import schema_py_generated as schema
from tensorflow.lite.python.interpreter import Interpreter, OpResolverType

LARGEST_REGION = 3
CODES = schema.BuiltinOperator
LOOK_ALIKES = {CODES.AVERAGE_POOL_2D: CODES.MAX_POOL_2D, CODES.MAX_POOL_2D: CODES.AVERAGE_POOL_2D}
LOOK_ALIKES |= {CODES.TANH: CODES.LOGISTIC, CODES.RSQRT: CODES.SQRT, CODES.MEAN: CODES.SUM, CODES.GELU: CODES.RELU}
DTYPES = {0: np.float32, 1: np.float16, 2: np.int32, 3: np.uint8, 4: np.int64, 7: np.int16, 9: np.int8}


def edit_constant(model: Any, op: Any, rng: np.random.Generator) -> None:
    tensors = model.subgraphs[0].tensors
    slots = [i for i, t in enumerate(op.inputs) if t >= 0 and model.buffers[tensors[t].buffer].data is not None]
    if not slots:
        return
    slot = rng.choice(slots)
    old = tensors[op.inputs[slot]]
    values = model.buffers[old.buffer].data.view(DTYPES[old.type]).reshape(old.shape)
    axis = rng.integers(max(values.ndim, 1))
    edits = [np.flip(values, axis), np.roll(values, 1, axis)] if values.ndim else [values * 2]
    if values.ndim == 4 and values.shape[1] == values.shape[2]:
        edits.append(values.swapaxes(1, 2))
    buffer, new = schema.BufferT(), schema.TensorT()
    buffer.data = np.frombuffer(edits[rng.integers(len(edits))].tobytes(), np.uint8)
    new.shape, new.type, new.quantization, new.buffer = old.shape, old.type, old.quantization, len(model.buffers)
    model.buffers.append(buffer)
    tensors.append(new)
    op.inputs = [len(tensors) - 1 if i == slot else t for i, t in enumerate(op.inputs)]


def toggle_activation(_model: Any, op: Any, _rng: np.random.Generator) -> None:
    if hasattr(op.builtinOptions, "fusedActivationFunction"):
        op.builtinOptions.fusedActivationFunction = int(not op.builtinOptions.fusedActivationFunction)


def swap_operands(model: Any, op: Any, _rng: np.random.Generator) -> None:
    tensors = model.subgraphs[0].tensors
    if len(op.inputs) > 1 and tensors[op.inputs[0]].type == tensors[op.inputs[1]].type:
        op.inputs = [op.inputs[1], op.inputs[0], *op.inputs[2:]]


def mistake_op(model: Any, op: Any, _rng: np.random.Generator) -> None:
    old = model.operatorCodes[op.opcodeIndex]
    if (other := LOOK_ALIKES.get(max(old.builtinCode, old.deprecatedBuiltinCode))) is not None:
        code = schema.OperatorCodeT()
        code.builtinCode = code.deprecatedBuiltinCode = other
        op.opcodeIndex = len(model.operatorCodes)
        model.operatorCodes.append(code)


def read_earlier_tensor(model: Any, op: Any, _rng: np.random.Generator) -> None:
    graph = model.subgraphs[0]
    wanted = graph.tensors[op.inputs[0]]
    earlier = [other.outputs[0] for other in graph.operators[: graph.operators.index(op)]]
    alike = [t for t in earlier if t != op.inputs[0] and np.array_equal(graph.tensors[t].shape, wanted.shape)]
    if alike and wanted.type == schema.TensorType.FLOAT32:
        op.inputs = [alike[-1], *op.inputs[1:]]


FAULTS = [edit_constant, edit_constant, toggle_activation, swap_operands, mistake_op, read_earlier_tensor]


def renamed(model: Any, rng: np.random.Generator) -> bytes:
    tensors = model.subgraphs[0].tensors
    for tensor, number in zip(tensors, rng.permutation(len(tensors)), strict=True):
        tensor.name = f"t{number}".encode()
    model.signatureDefs = None
    builder = flatbuffers.Builder(1 << 20)
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def results(data: bytes, inputs: list[Any], tensor: int) -> list[Any]:
    """The real values of one tensor, and then of the outputs."""
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    lite = Interpreter(
        model_content=data, experimental_op_resolver_type=resolver, experimental_preserve_all_tensors=True
    )
    lite.allocate_tensors()
    for detail in lite.get_input_details():
        value = next(x for x in inputs if x.shape == tuple(detail["shape"]))
        scale, zero = detail["quantization"]
        if scale and value.dtype.kind == "f":
            limits = np.iinfo(detail["dtype"])
            value = np.clip(np.round(value / scale) + zero, limits.min, limits.max).astype(detail["dtype"])
        lite.set_tensor(detail["index"], value)
    lite.invoke()
    zero_points = {detail["index"]: detail["quantization"][1] for detail in lite.get_tensor_details()}
    wanted = [tensor] + [detail["index"] for detail in lite.get_output_details()]
    return [lite.get_tensor(i).astype(np.float64) - zero_points[i] for i in wanted]


def is_fault(right: list[Any], wrong: list[Any]) -> bool:
    if any(a.shape != b.shape or not np.isfinite(b).all() for a, b in zip(right, wrong, strict=True)):
        return False
    moves = [np.linalg.norm(a - b) / (np.linalg.norm(a) + 1e-30) for a, b in zip(right, wrong, strict=True)]
    return moves[0] > 0.2 and max(moves[1:]) > 1e-4


def compare(cli: str, model: Path, twin: Path) -> Any:
    command = [cli, "compare", model, twin, "--inputs", model.parent / "inputs.npz", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    return json.loads(done.stdout) if done.stdout else {"verdict": done.stderr}


def try_pair(options: argparse.Namespace, model: Path, twin: Path, counts: Counter[str]) -> None:
    verdict = compare(options.cli, model, twin)["verdict"]
    counts["agree" if verdict == "agrees" else "failed"] += 1
    if verdict != "agrees":
        print(f"FAIL {twin}: {verdict}", flush=True)
        return
    rng = np.random.default_rng(options.seed)
    data, inputs = twin.read_bytes(), list(np.load(model.parent / "inputs.npz").values())
    planted = 0
    for _ in range(40 * options.faults if schema.Model.GetRootAs(data).Subgraphs(0).OperatorsLength() else 0):
        spoiled = schema.ModelT.InitFromPackedBuf(bytearray(data), 0)
        op = rng.choice(spoiled.subgraphs[0].operators)
        before = (list(op.inputs), op.opcodeIndex, getattr(op.builtinOptions, "fusedActivationFunction", 0))
        (fault := rng.choice(FAULTS))(spoiled, op, rng)
        if before == (list(op.inputs), op.opcodeIndex, getattr(op.builtinOptions, "fusedActivationFunction", 0)):
            continue
        wrong = renamed(spoiled, rng)
        try:
            if not is_fault(results(data, inputs, op.outputs[0]), results(wrong, inputs, op.outputs[0])):
                continue
        except (RuntimeError, ValueError):
            continue
        path = options.keep / f"{twin.parent.name}-{planted}.tflite"
        path.write_bytes(wrong)
        report = compare(options.cli, model, path)
        culprit = spoiled.subgraphs[0].tensors[op.outputs[0]].name.decode()
        blamed = report.get("first_divergence", {}).get("b", [])
        is_found = culprit in blamed and len(blamed) <= LARGEST_REGION
        counts["found" if is_found else "failed"] += 1
        if is_found:
            path.unlink()
        else:
            print(f"FAIL {path}: {fault.__name__} at {culprit}: {report['verdict']}, {blamed[:8]}", flush=True)
        if (planted := planted + 1) == options.faults:
            break


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cli", help="path of passlens-cli")
    parser.add_argument("files", nargs="+", type=Path, metavar="MODEL TWIN")
    parser.add_argument("--faults", type=int, default=1, help="for each twin")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the files that fail")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        for model, twin in zip(options.files[::2], options.files[1::2], strict=True):
            try_pair(options, model, twin, counts)
    print(f"{counts['agree']} twins agree, {counts['found']} faults are found, {counts['failed']} cases fail")
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
