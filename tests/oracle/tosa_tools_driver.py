"""Arm's TOSA tools as programs: the generator of test cases, the reference model, and the schema's compiler."""

import importlib.util
import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

Arrays = dict[str, np.ndarray]
HOME = Path(importlib.util.find_spec("tosa_tools").submodule_search_locations[0])
EXTENSIONS = ["bf16", "controlflow", "doubleround", "dynamic", "fft", "inexactround", "int16", "int4", "variable"]


@dataclass
class Outcome:
    status: str  # "valid", "unpredictable", "error" or "crash"
    outputs: Arrays = field(default_factory=dict)
    message: str = ""


def load(path: Path) -> np.ndarray:
    array = np.load(path)
    return array.view(ml_dtypes.bfloat16) if array.dtype.kind == "V" else array


def generate(op: str, folder: Path, seed: int) -> list[Path]:
    """The folders of seeded cases of one op: valid ones, ones with special values, and ones that must be refused."""
    command = [Path(sys.executable).with_name("tosa_verif_build_tests"), "--tosa-version", "1.0.2", "-o", folder]
    command += ["--filter", f"^{op}$", "--seed", seed, "--test-type", "both", "--tensor-dim-range", "1,9"]
    if op.endswith("fft2d"):
        command += ["--target-shape", "1,32,64", "8,4,64", "64,1,32", "32,32,1"]  # It makes no smaller ones.
    else:
        command += ["--test-selection-config", HOME / "conformance/cts-config_v1.0.json", "--maximum-tests", 5]
    command += ["--max-resize-output-dim", 64, "--extension", *(f"tosa-ext-{name}" for name in EXTENSIONS)]
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return sorted(path.parent for path in folder.rglob("desc.json"))


def inputs_of(case: Path) -> Arrays:
    description = json.loads((case / "desc.json").read_text())
    return {
        name: load(case / file) for name, file in zip(description["ifm_name"], description["ifm_file"], strict=True)
    }


def as_json(model: Path, scratch: Path) -> dict[str, Any]:
    command = [HOME / "bin/flatc", "--json", "--strict-json", "--defaults-json", "--raw-binary", "-o", scratch]
    subprocess.run([*command, HOME / "bin/tosa.fbs", "--", model], check=True, capture_output=True)
    return json.loads((scratch / f"{model.stem}.json").read_text())


def run_reference(model: Path, inputs: Arrays, output_names: list[str], scratch: Path) -> Outcome:
    for index, array in enumerate(inputs.values()):
        np.save(scratch / f"in{index}.npy", array)
    files = [f"out{index}.npy" for index in range(len(output_names))]
    for file in files:
        (scratch / file).unlink(missing_ok=True)
    description = {
        "tosa_file": str(model.resolve()),
        "ifm_name": list(inputs),
        "ifm_file": [f"in{index}.npy" for index in range(len(inputs))],
        "ofm_name": output_names,
        "ofm_file": files,
    }
    (scratch / "desc.json").write_text(json.dumps(description))
    # Without a PATH it does not start a debugger for the stack trace of each error.
    command = [HOME / "bin/tosa_reference_model", "--test_desc", scratch / "desc.json", "--tosa_level", "EIGHTK"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env={"PATH": ""})
    status = {0: "valid", 1: "unpredictable", 2: "error"}.get(done.returncode, "crash")
    if status != "valid":
        lines = [line for line in (done.stdout + done.stderr).splitlines() if "Different TOSA spec" not in line]
        return Outcome(status, message=" ".join(lines[:3]))
    if "Number of output tensors" in done.stdout + done.stderr:  # The file lists an output twice.
        return run_reference(model, inputs, as_json(model, scratch)["regions"][0]["blocks"][0]["outputs"], scratch)
    pairs = zip(output_names, files, strict=True)
    return Outcome(status, {name: load(scratch / file) for name, file in pairs})
