"""The sections on the window."""

from bench import Bench
from cases import pairs, typical
from report import NOTHING, number

FRAME = 1000 / 60  # Milliseconds.
MOVES = {"next": "Next", "previous": "Previous", "jump": "Jump", "pan": "Pan", "zoom": "Zoom"}
STEPPED = ("tf-resnet50", "tf-nasnet_mobile", "tf-transformer_48", "tf-transformer_480")


def picture(bench: Bench) -> None:
    from drawing_peers import dot_time, netron_time, running_browser  # Only this section needs them.

    ours, report = bench.ours, bench.report
    report.table(
        "First picture",
        "Seconds. The target is 3× Netron, and above 1,000 nodes 10× Netron and 4× dot wherever that takes a second.",
        *("Model", "Nodes", "passlens", "Netron", "dot's layout"),
    )
    cases = [case for case in typical(bench.cases) if not case.is_int8]
    pictures = [ours.picture(case.model) for case in cases]  # Before the browser takes its share of the machine.
    with running_browser() as browser:
        for case, drawn in zip(cases, pictures, strict=True):
            nodes, dot = ours.nodes(case), NOTHING
            target = 10 if nodes > 1000 else 3
            netron = report.against(drawn, netron_time(browser, case.model, bench.limit(drawn, target)), target)
            if nodes > 1000:
                text = ours.output("passlens-cli", "show", case.model, "--pipeline", "none")
                laid_out = dot_time(text, bench.limit(drawn, 4))
                dot = report.against(drawn, laid_out, 4 if laid_out.seconds >= 1 else 0)
            report.row(case.name, f"{nodes:,}", report.seconds(drawn), netron, dot)


def stepping(bench: Bench) -> None:
    ours, report = bench.ours, bench.report
    report.table(
        "In the window",
        "Milliseconds until both panes are painted, at the 95th percentile. Pan and zoom are at the worst of six "
        "scales down to the whole graph. The target is one frame at 60 Hz, and 1.5× for ten times the nodes.",
        *("Model", "Steps", *MOVES.values(), "Search"),
    )
    stepped = [case for case in typical(bench.cases) if case.name in STEPPED or case.is_wide]
    for case in stepped:
        times = ours.stepping(case)
        cells = [report.at_most(times[move]["p95"], FRAME) for move in MOVES]
        report.row(case.name, f"{times['steps']:,}", *cells, number(times["search"]["p95"]))
    for small, large in pairs(stepped):
        ratios = [ours.stepping(large)[move]["p95"] / ours.stepping(small)[move]["p95"] for move in MOVES]
        report.row(f"{large.name} / {small.name}", "", *(report.at_most(ratio, 1.5, "×") for ratio in ratios), "")


def viewer(bench: Bench) -> None:
    report = bench.report
    for case in (case for case in bench.cases if case.family == "tensor"):
        result = bench.ours.report("viewer_bench", case.model, "large")
        report.table(
            f"A value of {result['elements']:,} elements",
            "Milliseconds. Meanwhile the window must never be deaf for longer than a frame.",
            *("In the panel Value", "Done after", "Longest stall"),
        )
        for what, times in result["times"].items():
            report.row(what, number(times["done"]), report.at_most(times["stall"], FRAME))
