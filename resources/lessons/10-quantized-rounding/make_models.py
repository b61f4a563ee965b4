#!/usr/bin/env python3
"""Writes this lesson's TFLite files. It needs flatc, and the source tree for the schema."""

import json
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCHEMA = HERE.parents[2] / "core/schemas/tflite.fbs"
QUANTIZE = 114

# Each is two QUANTIZE ops in a row. These are the types and the scales of their results.
GRIDS = {
    "model": (("INT8", 0.75), ("INT8", 0.5)),
    "cases/finer": (("INT16", 0.375), ("INT16", 0.25)),
    "cases/clipping": (("INT8", 0.25), ("INT8", 0.5)),
    "cases/wider": (("INT16", 0.25), ("INT8", 0.5)),
    "cases/same": (("INT8", 0.5), ("INT8", 0.75)),
}


def tensor(name: str, dtype: str, scale: float) -> dict[str, object]:
    return {"name": name, "shape": [16], "type": dtype, "quantization": {"scale": [scale], "zero_point": [0]}}


for name, (middle, last) in GRIDS.items():
    graph = {
        "tensors": [tensor("x", "INT8", 0.5), tensor("middle", *middle), tensor("y", *last)],
        "operators": [{"inputs": [0], "outputs": [1]}, {"inputs": [1], "outputs": [2]}],
        "inputs": [0],
        "outputs": [2],
    }
    code = {"deprecated_builtin_code": QUANTIZE, "builtin_code": "QUANTIZE", "version": 2}
    model = {"version": 3, "operator_codes": [code], "subgraphs": [graph], "buffers": [{}]}
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "model.json"
        text.write_text(json.dumps(model))
        subprocess.run(["flatc", "--binary", "-o", folder, SCHEMA, text], check=True)
        (HERE / f"{name}.tflite").write_bytes(text.with_suffix(".bin").read_bytes())
