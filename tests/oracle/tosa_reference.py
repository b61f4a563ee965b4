#!/usr/bin/env python3
"""Holds passlens against Arm's TOSA reference model. It needs the package tosa-tools.

Without --models, Arm's generator makes seeded cases of every op. passlens must give each the outcome that the
reference model gives it, and write a valid one back so that the reference model gives the same values again.
With --models, each case under the folders (model.*, inputs.npz, expected.npz) is lowered to TOSA, and the reference
model must give its expected values.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import tosa_old_writer
from tosa_tools_driver import Arrays, Outcome, as_json, generate, inputs_of, run_reference

OPS = """argmax avg_pool2d conv2d conv3d depthwise_conv2d fft2d matmul max_pool2d rfft2d transpose_conv2d clamp erf
sigmoid tanh add arithmetic_right_shift bitwise_and bitwise_or bitwise_xor intdiv logical_and logical_left_shift
logical_right_shift logical_or logical_xor maximum minimum mul pow sub table abs bitwise_not ceil clz cos exp floor log
logical_not negate reciprocal rsqrt sin select equal greater greater_equal reduce_all reduce_any reduce_max reduce_min
reduce_product reduce_sum concat pad reshape reverse slice tile transpose gather scatter resize cast rescale const
identity cond_if while_loop const_shape"""
# Relative to the largest expected value. Sums of 16-bit floats may be rounded at every step.
TOLERANCES = {"float32": 2e-5, "float16": 2e-2, "bfloat16": 2e-2}
# The generator also makes cases that only version 1.1 allows.
LATER_TYPES = re.compile(r"i64|f8|f6|f4e|mx|bs32|_b_idx")


def widened(array: np.ndarray) -> np.ndarray:
    """passlens saves a bfloat16 as float32."""
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def mismatch(actual: Outcome, expected: Outcome, slack: float = 1, steps: int = 0) -> str | None:
    if actual.status != expected.status:
        return f"{actual.status} ({actual.message}), not {expected.status} ({expected.message})"
    for name, wanted in expected.outputs.items():
        got = actual.outputs[name]
        if (widened(got).dtype, got.shape) != (widened(wanted).dtype, wanted.shape):
            return f"{name} is {got.dtype}{list(got.shape)}, not {wanted.dtype}{list(wanted.shape)}"
        ours, theirs = got.astype(float), wanted.astype(float)
        scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
        allowed = slack * TOLERANCES.get(wanted.dtype.name, 0) * scale + steps * (1 + scale * 2**-21)
        wrong = ~np.isclose(ours, theirs, rtol=0, atol=allowed, equal_nan=True)
        if wrong.any():
            return f"{wrong.sum()} of {wrong.size} in {name} differ, as {ours[wrong][0]} from {theirs[wrong][0]}"
    return None


class Judge:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.counts: Counter[str] = Counter()
        self.sample: Arrays = {}

    def call(self, *arguments: object) -> Outcome:
        done = subprocess.run([self.options.cli, *map(str, arguments)], capture_output=True, text=True)
        if done.returncode == 2:
            return Outcome("unpredictable" if "unpredictable" in done.stderr else "error", message=done.stderr.strip())
        return Outcome("crash" if done.returncode else "valid", message=(done.stdout + done.stderr).strip())

    def run(self, model: Path, inputs: Arrays) -> Outcome:
        np.savez(self.scratch / "inputs.npz", **inputs)
        outcome = self.call("run", model, "--inputs", self.scratch / "inputs.npz", "-o", self.scratch / "outputs.npz")
        return Outcome("valid", dict(np.load(self.scratch / "outputs.npz"))) if outcome.status == "valid" else outcome

    def export_and_run(self, model: Path, inputs: Arrays, names: list[str]) -> Outcome:
        # The reference model takes no unknown dimensions.
        shapes = [f"--input-shape={name}={','.join(map(str, x.shape))}" for name, x in inputs.items() if x.shape]
        outcome = self.call("compile", model, *shapes, "-o", self.scratch / "exported.tosa")
        if outcome.status != "valid":
            return Outcome("refused", message=outcome.message)
        return run_reference(self.scratch / "exported.tosa", inputs, names, self.scratch)

    def note(self, case: Path, what: str, fault: str | None) -> bool:
        self.counts[f"{what}: {'FAILED' if fault else 'passed'}"] += 1
        if fault:
            print(f"FAIL {case.name}: {what}: {fault[:400]}", flush=True)
        return fault is None

    def keep(self, key: str, model: Path, inputs: Arrays, expected: Outcome) -> None:
        """Adds the first small case under each key to the sample."""
        size = model.stat().st_size + sum(array.nbytes for array in [*inputs.values(), *expected.outputs.values()])
        if size > 3000 or f"{key}/{expected.status}" in self.sample:
            return
        self.sample[f"{key}/{expected.status}"] = np.fromfile(model, np.uint8)
        for side, arrays in (("in", inputs), ("out", expected.outputs)):
            self.sample |= {f"{key}/{expected.status}/{side}/{name}": widened(x) for name, x in arrays.items()}

    def judge_case(self, op: str, case: Path) -> None:
        model, inputs = case / "test.tosa", inputs_of(case)
        description = json.loads((case / "desc.json").read_text())
        names = description["ofm_name"]
        expected = run_reference(model, inputs, names, self.scratch)
        if expected.status == "crash" or "Unsupported rank" in expected.message:
            self.counts["beyond the reference model"] += 1
            return
        # The specification leaves INEXACT_ROUND to the implementation, and the reference model uses floats.
        steps = int("_rmI_" in case.name)
        if not self.note(case, expected.status, mismatch(self.run(model, inputs), expected, steps=steps)):
            return
        kind = "float" if re.search(r"f16|f32", case.name) else "integer"
        if not steps:
            self.keep(f"{op} {kind if expected.status == 'valid' else ''}".strip(), model, inputs, expected)
        if expected.status != "valid":
            return
        if case.name != "const_shape_0_s":  # Its output is an empty shape, which passlens writes only as an operand.
            self.note(case, "written back", mismatch(self.export_and_run(model, inputs, names), expected, steps=steps))
        if self.options.serializer and not steps:
            old = self.scratch / "old.tosa"
            try:
                left = tosa_old_writer.write(self.options.serializer, as_json(model, self.scratch), inputs, old)
            except tosa_old_writer.Inexpressible:
                return
            inputs = {name: inputs[name] for name in left}
            if self.note(case, "as 0.80", mismatch(self.run(old, inputs), expected)):
                self.keep(f"{op} 0.80", old, inputs, expected)

    def judge_op(self, op: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            cases = [
                case for case in generate(op, Path(folder), self.options.seed) if not LATER_TYPES.search(case.name)
            ]
            random.Random(self.options.seed).shuffle(cases)
            refused = [case for case in cases if "ERRORIF" in case.name]
            others = [case for case in cases if case not in refused]
            self.note(Path(op), "ops", None if others else "the generator made no case")
            for case in others[: self.options.cases] + refused[: self.options.cases]:
                self.judge_case(op, case)

    def judge_model(self, case: Path) -> None:
        expected = Outcome("valid", dict(np.load(case / "expected.npz")))
        inputs = dict(np.load(case / "inputs.npz"))
        outcome = self.export_and_run(next(case.glob("model.*")), inputs, list(expected.outputs))
        self.note(case, "models", mismatch(outcome, expected, slack=5))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cli", help="path of passlens-cli")
    parser.add_argument("--ops", nargs="+", default=OPS.split())
    parser.add_argument("--cases", type=int, default=40, help="at most so many valid and faulty cases of each op")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--serializer", type=Path, help="the folder python of serialization_lib v0.80.1, to try 0.80")
    parser.add_argument("--sample", type=Path, help="writes a few small cases of each op here, for tests/formats")
    parser.add_argument("--models", nargs="+", type=Path, default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        judge = Judge(options, Path(scratch))
        for case in sorted(path.parent for folder in options.models for path in folder.rglob("expected.npz")):
            judge.judge_model(case)
        for op in [] if options.models else options.ops:
            judge.judge_op(op)
    if options.sample:
        np.savez_compressed(options.sample, **judge.sample)
    for what, count in sorted(judge.counts.items()):
        print(f"{count:6} {what}")
    return int(not judge.counts or any("FAILED" in what for what in judge.counts))


if __name__ == "__main__":
    sys.exit(main())
