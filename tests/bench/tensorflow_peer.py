"""TensorFlow's converter and TensorFlow Lite, in a process that is warm already and can be stopped."""

import multiprocessing
import os
import sys
from multiprocessing.pool import Pool

from timing import Timing


def be_quiet() -> None:
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def do(job: str, *arguments: object) -> float:
    import tensorflow_jobs  # Only the other process may import TensorFlow.

    return float(getattr(tensorflow_jobs, job)(*arguments))


class TensorFlow:
    def __init__(self) -> None:
        self.pool: Pool | None = None

    def time(self, job: str, *arguments: object, limit: float = 60) -> Timing:
        """`job` names a function of tensorflow_jobs. It is stopped after `limit` seconds."""
        if self.pool is None:
            self.pool = multiprocessing.get_context("spawn").Pool(1, be_quiet)
            self.pool.apply(do, ("warm_up",))
        try:
            # The slack is for loading, and for the quick runs that a slow one may follow.
            return Timing(self.pool.apply_async(do, (job, *arguments)).get(limit + 1))
        except multiprocessing.TimeoutError:
            self.close()
            return Timing(limit, is_unfinished=True)
        except Exception as error:
            return Timing(0, failure=f"TensorFlow, {job}: {str(error)[:200]}")

    def close(self) -> None:
        if self.pool is not None:
            self.pool.terminate()
        self.pool = None
