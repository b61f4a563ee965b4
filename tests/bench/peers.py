#!/usr/bin/env python3
"""Times passlens beside its peers, and prints Markdown tables of the ratios and the targets.

passlens is timed as a whole process unless a table says otherwise, and each peer in a process that is warm already.
The quickest of up to five runs counts. It needs tensorflow, netron and playwright from PyPI, and Chromium, dot and
GNU time. make_cases.py writes cases.
"""

import argparse
import tempfile
import time
from pathlib import Path

import compiler_sections
import size_sections
import window_sections
from bench import Bench
from cases import find_cases
from programs import Programs
from report import Report
from tensorflow_peer import TensorFlow

SECTIONS = {
    "picture": window_sections.picture,
    "stepping": window_sections.stepping,
    "viewer": window_sections.viewer,
    "compile": compiler_sections.compiling,
    "run": compiler_sections.running,
    "evaluate": compiler_sections.evaluating,
    "recall": compiler_sections.recalling,
    "growth": size_sections.growth,
    "memory": size_sections.memory,
    "further": size_sections.further,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder with passlens, passlens-cli and the three *_bench")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="a case, or a folder of cases")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--cases", nargs="+", default=["*"], metavar="PATTERN", help="such as 'tf-transformer_*'")
    parser.add_argument("--patience", type=float, default=3, help="the seconds after which a beaten peer is stopped")
    options = parser.parse_args()
    cases = find_cases(options.folders, options.cases)
    if not cases:
        parser.error("there is no such case")

    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        ours = Programs(options.programs.resolve(), Path(scratch))
        bench = Bench(cases, ours, TensorFlow(), Report(), options.patience)
        for name in options.sections:
            try:
                SECTIONS[name](bench)
            except RuntimeError as error:
                bench.report.failures.append(f"The section {name} is cut short: {error}")
        bench.tensorflow.close()
    bench.report.finish()
    print(f"\nThis took {time.perf_counter() - start:.0f} seconds.")


if __name__ == "__main__":
    main()
