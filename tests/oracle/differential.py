#!/usr/bin/env python3
"""Holds passlens against TensorFlow, and what it exports against TensorFlow Lite. It needs TensorFlow 2.19.

A model must compute what TensorFlow computes, before and after the pipeline. Its export must do so too, with and
without XNNPACK, or be refused with exit status 2 and the name of the node.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

# With oneDNN, TensorFlow itself gets some broadcast products wrong.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import control_flow  # noqa: F401
import idioms  # noqa: F401
import layers  # noqa: F401
import numpy as np
import tensorflow as tf
from draw import RECIPES, Draw
from reference import Arrays, Lite, run_tensorflow
from tensorflow.lite.python import schema_py_generated as schema

# Relative to the largest expected value, and absolute.
TOLERANCES = {"float16": (1e-2, 1e-3), "float32": (2e-5, 2e-7), "float64": (1e-7, 1e-9)}
# TFLite's arithmetic gives this in place of an infinity.
LARGEST = float(np.finfo(np.float32).max)


def mismatch(actual: Arrays, expected: Arrays, slack: float) -> str | None:
    if list(actual) != list(expected):
        return f"the outputs are {list(actual)}, not {list(expected)}"
    for name, wanted in expected.items():
        got = actual[name]
        if (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
            return f"{name} is {got.dtype}{list(got.shape)}, not {wanted.dtype}{list(wanted.shape)}"
        relative, absolute = TOLERANCES.get(wanted.dtype.name, (0, 0))
        scale = float(np.abs(wanted[np.isfinite(wanted)].astype(float)).max(initial=0))
        ours, theirs = (np.clip(side.astype(float), -LARGEST, LARGEST) for side in (got, wanted))
        wrong = ~np.isclose(ours, theirs, rtol=0, atol=slack * max(relative * scale, absolute), equal_nan=True)
        if wrong.any():
            return f"{wrong.sum()} of {wrong.size} in {name} differ, as {got[wrong][0]} from {wanted[wrong][0]}"
    return None


def count_ops(model: bytes) -> Counter[str]:
    names = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
    root = schema.Model.GetRootAs(model)
    graph = root.Subgraphs(0)
    codes = (root.OperatorCodes(graph.Operators(i).OpcodeIndex()) for i in range(graph.OperatorsLength()))
    return Counter(names[max(code.BuiltinCode(), code.DeprecatedBuiltinCode())] for code in codes)


class Judge:
    def __init__(self, cli: Path, folder: Path) -> None:
        self.cli, self.folder, self.lite = cli, folder, Lite()
        self.export = folder / "model.tflite"
        self.verdicts: Counter[str] = Counter()

    def passlens(self, *arguments: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.cli, *arguments], capture_output=True, text=True, timeout=600, check=False)

    def tell(self, case: str, verdict: str, detail: str = "") -> None:
        self.verdicts[verdict] += 1
        if detail:
            print(f"{verdict:8} {case}: {' '.join(detail.replace(f'{self.folder}/', '').split())}", flush=True)

    def verdict(self, model: Path, feeds: Arrays, expected: Arrays, slack: float) -> tuple[str, str]:
        inputs, outputs = self.folder / "inputs.npz", self.folder / "outputs.npz"
        np.savez(inputs, **feeds)
        options = [model, "--inputs", inputs, *(f"--output={name}" for name in expected)]
        for pipeline in ("none", "tflite"):
            done = self.passlens("run", *options, "--pipeline", pipeline, "-o", outputs)
            fault = f"status {done.returncode}: {done.stderr}" if done.returncode else None
            if fault := fault or mismatch(dict(np.load(outputs)), expected, slack):
                return "FAILED", f"run under {pipeline}: {fault}"
        self.export.unlink(missing_ok=True)
        if (done := self.passlens("compile", *options, "-o", self.export)).returncode != 0:
            is_refusal = done.returncode == 2 and re.search(r"\w+\.\w+ '", done.stderr) and not self.export.exists()
            return "refused" if is_refusal else "FAILED", done.stderr or "compile crashed"
        for resolver in ("BUILTIN_WITHOUT_DEFAULT_DELEGATES", "BUILTIN"):
            try:
                fault = mismatch(self.lite.run(self.export, feeds, resolver), expected, slack)
            except (RuntimeError, ValueError) as error:
                fault = str(error)
            if fault:
                return "FAILED", f"TFLite {resolver}: {fault}"
        return "agrees", ""

    def try_recipe(self, name: str, seed: int) -> bool:
        """False if TensorFlow itself does not run the graph."""
        draw = Draw([zlib.crc32(name.encode()), seed])
        try:
            with tf.Graph().as_default() as graph:
                results = tf.nest.flatten(RECIPES[name](draw))
                outputs = [tf.identity(result, f"out{i}").op.name for i, result in enumerate(results)]
            expected = run_tensorflow(graph.as_graph_def(), draw.feeds, outputs)
        except (tf.errors.OpError, TypeError, ValueError):
            self.tell(name, "without an oracle")
            return False
        is_text = seed % 4 == 3
        model = tf.io.write_graph(graph, str(self.folder), "model.pbtxt" if is_text else "model.pb", as_text=is_text)
        verdict, detail = self.verdict(Path(model), draw.feeds, expected, slack=1)
        given = " ".join(f"{value.dtype}{list(value.shape)}" for value in draw.feeds.values())
        self.tell(f"{name} {seed} ({given}, unknown: {draw.unknown})", verdict, detail)
        return True

    def try_network(self, name: str) -> None:
        import networks  # Keras is slow to load, and the recipes do without it.

        model, batch = networks.calibrated(networks.NETWORKS[name])
        for size in (None, 1):
            function, feeds = networks.frozen(model, size), {"x": batch[: size or 2]}
            graph_def = function.graph.as_graph_def()
            expected = run_tensorflow(graph_def, feeds, [function.outputs[0].op.name])
            path = tf.io.write_graph(graph_def, str(self.folder), "model.pb", as_text=False)
            verdict, detail = self.verdict(Path(path), feeds, expected, slack=20)
            if verdict == "agrees" and size == 1:
                ours, theirs = count_ops(self.export.read_bytes()), count_ops(networks.converted(function))
                detail = f"{ours.total()} ops, and the converter {theirs.total()}"
                detail += f"; more {dict(ours - theirs)}, fewer {dict(theirs - ours)}"
                verdict = "agrees" if ours.total() <= theirs.total() else "FAILED"
            self.tell(f"{name}, batch {size}", verdict, detail or "the same values")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path, help="the path of passlens-cli")
    parser.add_argument("names", nargs="*", help="ops, idioms or networks; by default, all")
    parser.add_argument("--networks", action="store_true", help="whole networks, instead of ops and idioms")
    parser.add_argument("--seeds", type=int, default=30, help="how many graphs for each op or idiom")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which the last case's files stay")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        judge = Judge(arguments.cli.resolve(), arguments.keep or Path(scratch))
        if arguments.networks:
            from networks import NETWORKS

            for name in arguments.names or NETWORKS:
                judge.try_network(name)
        else:
            listed = judge.passlens("ops").stdout.split("## tf\n")[1].split("##")[0]
            for op in set(re.findall(r"^\| (\w+) \|", listed, re.MULTILINE)) - {"Op", "Push", *RECIPES}:
                judge.tell(op, "FAILED", "it has no recipe")
            for name in arguments.names or RECIPES:
                seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
                if sum(judge.try_recipe(name, seed) for seed in seeds) < len(seeds) // 4:
                    judge.tell(name, "FAILED", "TensorFlow ran too few of its graphs")
        judge.lite.pool.shutdown()
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(judge.verdicts.items())))
    return int(judge.verdicts["FAILED"] > 0 or judge.verdicts["agrees"] == 0)


if __name__ == "__main__":
    sys.exit(main())
