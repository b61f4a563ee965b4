"""How long something takes."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0
    is_unfinished: bool = False  # It was stopped after these seconds.
    failure: str = ""


def best_of(work: Callable[[], object], most: int = 5, budget: float = 2) -> float:
    """The seconds of the quickest run. It starts no more runs once the budget is spent."""
    times: list[float] = []
    while len(times) < most and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
