"""What every section is given."""

from dataclasses import dataclass

from cases import Case
from programs import Programs
from report import Report
from tensorflow_peer import TensorFlow
from timing import Timing


@dataclass
class Bench:
    cases: list[Case]
    ours: Programs
    tensorflow: TensorFlow
    report: Report
    patience: float

    def limit(self, ours: Timing, target: float) -> float:
        """The seconds after which a peer is stopped: never before the target is settled."""
        return max(self.patience, 1.1 * target * ours.seconds)

    def named(self, *names: str) -> list[Case]:
        return [case for case in self.cases if case.name in names]
