"""Markdown tables, and the count of the targets that are met."""

from timing import Timing

NOTHING = "–"


def number(value: float) -> str:
    """To two digits, or whole if it has more."""
    return f"{value:,.0f}" if value >= 10 else f"{value:#.2g}".rstrip(".")


class Report:
    def __init__(self) -> None:
        self.met = 0
        self.missed = 0
        self.failures: list[str] = []

    def table(self, title: str, remark: str, *headings: str) -> None:
        print(f"\n## {title}\n\n{remark}\n")
        self.row(*headings)
        self.row(*("---" for _ in headings))

    def row(self, *cells: str) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    def judged(self, text: str, is_met: bool) -> str:
        self.met += is_met
        self.missed += not is_met
        return f"{text} ✓" if is_met else f"**{text} ✗**"

    def seconds(self, timing: Timing, scale: float = 1) -> str:
        if not timing.failure:
            return (">" if timing.is_unfinished else "") + number(timing.seconds * scale)
        if timing.failure not in self.failures:
            self.failures.append(timing.failure)
        return f"fails ({self.failures.index(timing.failure) + 1})"

    def against(self, ours: Timing, theirs: Timing, target: float = 0, scale: float = 1) -> str:
        """The peer's time, and how many times faster passlens is."""
        text = self.seconds(theirs, scale)
        if theirs.failure:
            return text
        if ours.failure or ours.is_unfinished:
            return self.judged(text, False) if target else text
        ratio = theirs.seconds / ours.seconds
        text += f" = {'>' if theirs.is_unfinished else ''}{number(ratio)}×"
        return self.judged(text, ratio >= target) if target else text

    def at_most(self, value: float, limit: float, unit: str = "") -> str:
        return self.judged(number(value) + unit, value <= limit)

    def finish(self) -> None:
        print(f"\n{self.met} targets are met (✓), and {self.missed} are not (✗).")
        for index, failure in enumerate(self.failures, 1):
            print(f"\n({index}) {failure}")
