"""The sections on the command line and the interpreter."""

import numpy as np
from bench import Bench
from cases import Case, typical
from report import NOTHING
from timing import Timing


def compiling(bench: Bench) -> None:
    ours, report = bench.ours, bench.report
    report.table(
        "Compiling and checking",
        "Seconds. The target is 10× TensorFlow's converter for `compile`, and 1× for `check`.",
        *("Model", "Nodes", "`compile`", "Converter", "`check`", "Converter"),
    )
    for case in (case for case in typical(bench.cases) if case.is_graphdef):
        compiled, checked = ours.compile(case), ours.check(case)
        theirs = bench.tensorflow.time("convert", case, limit=max(bench.limit(compiled, 10), bench.limit(checked, 1)))
        cells = [report.seconds(compiled), report.against(compiled, theirs, 10)]
        cells += [report.seconds(checked), report.against(checked, theirs, 1)]
        report.row(case.name, f"{ours.nodes(case):,}", *cells)


def error_of(bench: Bench, case: Case) -> str:
    """That of `run`, relative to the largest expected value. Integers must have none."""
    if bench.ours.run(case).failure:
        return NOTHING
    got, expected = np.load(bench.ours.file(case, ".npz")), np.load(case.expected)
    error = max(np.abs(got[name] - 1.0 * want).max() / np.abs(1.0 * want).max() for name, want in expected.items())
    return bench.report.judged(f"{error:.0e}" if error else "none", error <= (0 if case.is_int8 else 1e-3))


def running(bench: Bench) -> None:
    ours, report = bench.ours, bench.report
    report.table(
        "Running",
        "Seconds, beside TFLite loading the converter's file and running it once with every tensor kept. "
        "The target is 2× on the float CNNs. `compare` is of the two files.",
        *("Model", "`run`", "TFLite", "`run` of the GraphDef", "TFLite", "Error", "`compare`"),
    )
    for case in (case for case in bench.cases if not case.is_graphdef):
        theirs, target = bench.tensorflow.time("load_and_run", case), 2 if case.is_cnn and not case.is_int8 else 0
        twin = case.graphdef
        cells = []
        for one in (case, None if case.is_int8 else twin):
            ran = ours.run(one) if one else None
            cells += [report.seconds(ran), report.against(ran, theirs, target)] if ran else [NOTHING] * 2
        compared = report.seconds(ours.compare(twin, case.model)) if twin else NOTHING
        report.row(case.name, *cells, error_of(bench, case), compared)


def evaluating(bench: Bench) -> None:
    report = bench.report
    report.table(
        "Evaluating again with new inputs",
        "Milliseconds, in process. The target is 20× TFLite's reference kernels in float, and 8× in int8.",
        *("Model", "passlens", "Reference kernels", "Keep all", "XNNPACK"),
    )
    for case in (case for case in bench.cases if not case.is_graphdef):
        again = Timing(bench.ours.report("evaluation_bench", "again", case.model)["again"])
        targets = {"REFERENCE": 8 if case.is_int8 else 20, "KEEP_ALL": 0, "XNNPACK": 0}
        cells = [
            report.against(again, bench.tensorflow.time("run_again", case, way), target, 1000)
            for way, target in targets.items()
        ]
        report.row(case.name, report.seconds(again, 1000), *cells)


def recalling(bench: Bench) -> None:
    bench.report.table(
        "A value asked for again",
        "Kernels that run for a value before a step that does not affect it, and after. The target is none after.",
        *("Model", "Steps tried", "Before", "After"),
    )
    for case in bench.named("tf-mobilenet_v2", "tf-efficientnet_b0", "tf-transformer_48", "tf-irregular_1000"):
        counts = bench.ours.report("evaluation_bench", "recall", case.model)
        after = bench.report.judged(str(counts["kernels_again"]), counts["kernels_again"] == 0 < counts["asked"])
        bench.report.row(case.name, str(counts["asked"]), f"{counts['kernels_before']:,}", after)
