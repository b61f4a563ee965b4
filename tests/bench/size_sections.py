"""The sections on how time and memory follow the size of a model."""

from collections.abc import Callable

from bench import Bench
from cases import Case, pairs, typical
from programs import Programs
from report import NOTHING, Report, number
from timing import Timing

Job = Callable[[Programs, Case], Timing]

COMMON_JOBS: dict[str, Job] = {
    "`compile`": Programs.compile,
    "`check`": Programs.check,
    "`steps`": Programs.steps,
    "`run`": Programs.run,
    "`compare` with its export": Programs.compare_with_export,
    "First picture": lambda ours, case: ours.picture(case.model),
}
FURTHER_JOBS: dict[str, Job] = {
    "Saving a recording": lambda ours, case: ours.compile(case, ".passlens"),
    "First picture of it": lambda ours, case: ours.picture(ours.recording(case)),
    "`reduce`": Programs.reduce,
    "`steps` with Lua rules": Programs.lua,
    "`compile` to TOSA": lambda ours, case: ours.compile(case, ".tosa"),
    "`steps` to coco": lambda ours, case: ours.steps(case, "--pipeline", "coco"),
}


def growth_row(report: Report, what: str, small: Timing, large: Timing, limit: float) -> None:
    cells = [f"{report.seconds(small)} → {report.seconds(large)}", NOTHING, NOTHING, NOTHING]
    if not small.failure and not large.failure:
        cells[1] = report.at_most(large.seconds / small.seconds, 0 if large.is_unfinished else limit, "×")
    if small.megabytes and large.megabytes:
        cells[2] = f"{number(small.megabytes)} → {number(large.megabytes)}"
        cells[3] = report.at_most(large.megabytes / small.megabytes, limit, "×")
    report.row(what, *cells)


def growth(bench: Bench) -> None:
    ours, report = bench.ours, bench.report
    for small, large in pairs(bench.cases):
        factor = large.size / small.size
        report.table(
            f"From {small.name} to {large.name}",
            f"The job grows {factor:g}×, and the target is {1.2 * factor:g}× at most.",
            *("Job", "Seconds", "Growth", "Peak MB", "Growth"),
        )
        for what, job in (COMMON_JOBS if small.family == "loop" else COMMON_JOBS | FURTHER_JOBS).items():
            growth_row(report, what, job(ours, small), job(ours, large), 1.2 * factor)
        if small.is_network:
            first, last = ours.stepping(small), ours.stepping(large)
            for what, key in (("The first search", "first_search"), ("A later search", "search")):
                seconds = [Timing(times[key]["median"] / 1000) for times in (first, last)]
                growth_row(report, what, seconds[0], seconds[1], 1.2 * factor)


def memory(bench: Bench) -> None:
    ours, report = bench.ours, bench.report
    report.table(
        "Memory with the whole history",
        "Peak MB. The limit is 5× the file and 200 MB.",
        *("Model", "File", "Limit", "`compile`", "The window"),
    )
    for case in (case for case in typical(bench.cases) if case.is_graphdef):
        size = case.model.stat().st_size / 1e6
        limit = 5 * size + 200
        # With a step, the screenshot waits for the whole pipeline.
        timings = [ours.compile(case), ours.picture(case.model, "--step", "1", most=1)]
        cells = [report.at_most(one.megabytes, limit) if one.megabytes else report.seconds(one) for one in timings]
        report.row(case.name, number(size), number(limit), *cells)


def further(bench: Bench) -> None:
    bench.report.table("Further jobs", "Seconds. These have no peer.", "Model", *FURTHER_JOBS)
    for case in bench.named("tf-mobilenet_v2", "tf-resnet50", "tf-xception"):
        bench.report.row(case.name, *(bench.report.seconds(job(bench.ours, case)) for job in FURTHER_JOBS.values()))
