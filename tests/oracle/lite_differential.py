#!/usr/bin/env python3
"""Holds passlens against the reference kernels of TensorFlow Lite. It needs TensorFlow 2.19.

Integers must be equal. Each case is one op on one kind of tensor, with random shapes, options and scales.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import lite_layers  # noqa: F401
import lite_ops  # noqa: F401
import numpy as np
from differential import Judge, mismatch
from lite_case import LITE_RECIPES, Case, model_of
from reference import Arrays

BUILT_IN = "BUILTIN_WITHOUT_DEFAULT_DELEGATES"


class LiteJudge(Judge):
    def expected(self, name: str, model: bytes, feeds: Arrays) -> Arrays | None:
        """Nothing if TensorFlow Lite does not run the model."""
        self.export.write_bytes(model)
        try:
            # The reference kernel of SUM misreads int8 as uint8.
            return self.lite.run(self.export, feeds, BUILT_IN if name.startswith("SUM/int8") else "BUILTIN_REF")
        except (RuntimeError, ValueError) as error:
            return self.lite.run(self.export, feeds, BUILT_IN) if "Didn't find op" in str(error) else None

    def try_model(self, name: str, model: bytes, feeds: Arrays, slack: float = 1) -> bool:
        """False if TensorFlow Lite does not run the model."""
        if (expected := self.expected(name, model, feeds)) is None:
            self.tell(name, "without an oracle")
            return False
        inputs, outputs = self.folder / "inputs.npz", self.folder / "outputs.npz"
        np.savez(inputs, **feeds)
        done = self.passlens("run", self.export, "--inputs", inputs, "-o", outputs)
        fault = f"status {done.returncode}: {done.stderr}" if done.returncode else None
        fault = fault or mismatch(dict(np.load(outputs)), expected, slack)
        self.tell(name, "FAILED" if fault else "agrees", fault or "")
        return True

    def try_op(self, op: str, kind: str, seeds: range) -> None:
        cases = (Case(op, kind, seed) for seed in seeds)
        if sum(self.try_model(case.name, model_of([case]), case.feeds()) for case in cases) < len(seeds) / 2:
            self.tell(f"{op}/{kind}", "FAILED", "TensorFlow Lite ran too few of its cases")

    def write_sample(self, stem: Path) -> None:
        """The first small case of each recipe that TensorFlow Lite runs, and more of those with many options."""
        cases, tensors = [], {}
        for op, kind in LITE_RECIPES:
            wanted = len(cases) + (3 if "LSTM" in op or op in ("CONV_2D", "FULLY_CONNECTED", "ADD", "QUANTIZE") else 1)
            for case in (Case(op, kind, seed, is_small=True) for seed in range(20)):
                if len(cases) < wanted and (expected := self.expected(case.name, model_of([case]), case.feeds())):
                    cases.append(case)
                    tensors |= case.feeds() | expected
        stem.with_suffix(".tflite").write_bytes(model_of(cases))
        np.savez_compressed(stem.with_suffix(".npz"), **tensors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path, help="the path of passlens-cli")
    parser.add_argument("names", nargs="*", help="ops, kinds such as int8 or hybrid, or networks; by default, all")
    parser.add_argument("--networks", action="store_true", help="converted Keras networks, instead of ops")
    parser.add_argument("--sample", type=Path, help="write the default tests' sample to this stem, instead")
    parser.add_argument("--seeds", type=int, default=30, help="how many cases for each op and kind")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which the last case's files stay")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        judge = LiteJudge(arguments.cli.resolve(), arguments.keep or Path(scratch))
        if arguments.sample:
            judge.write_sample(arguments.sample)
        elif arguments.networks:
            from lite_networks import conversions  # Keras is slow to load.

            for name, model, feeds, slack in conversions(arguments.names):
                if not judge.try_model(name, model, feeds, slack):
                    print(f"TensorFlow Lite does not run {name}")
        else:
            for op, kind in LITE_RECIPES:
                if not arguments.names or {op, kind, f"{op}/{kind}"} & set(arguments.names):
                    judge.try_op(op, kind, range(arguments.first_seed, arguments.first_seed + arguments.seeds))
        judge.lite.pool.shutdown()
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(judge.verdicts.items())))
    return int(judge.verdicts["FAILED"] > 0 or not (judge.verdicts["agrees"] or arguments.sample))


if __name__ == "__main__":
    sys.exit(main())
