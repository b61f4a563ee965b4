"""Runs passlens's programs as whole processes. Each measurement is taken once, however many tables want it."""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

from cases import Case
from timing import Timing, best_of

PATIENCE = 60  # Seconds.
HERE = Path(__file__).parent
Word = str | Path


class Programs:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = folder
        self.scratch = scratch
        self.outputs: dict[tuple[Word, ...], str] = {}
        self.timings: dict[tuple[Word, ...], Timing] = {}

    def file(self, case: Case, suffix: str) -> Path:
        return self.scratch / f"{case.name}{suffix}"

    def launch(self, program: Word, *arguments: Word) -> str:
        # A child of this process would start with its peak memory. That of GNU time is next to nothing.
        command = ["time", "-f", "%M", "-o", self.scratch / "peak", self.folder / program, *arguments]
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment, start_new_session=True
        ) as child:
            try:
                output, errors = child.communicate(timeout=PATIENCE)
            except BaseException:
                os.killpg(child.pid, signal.SIGKILL)
                raise
        if child.returncode != 0:
            last_line = (errors or output).decode().strip().rpartition("\n")[2]
            raise RuntimeError(f"exit status {child.returncode}: {last_line}")
        return output.decode()

    def time(self, *command: Word, most: int = 5) -> Timing:
        def work() -> None:
            self.outputs[command] = self.launch(*command)

        if command not in self.timings:
            try:
                seconds = best_of(work, most)
                self.timings[command] = Timing(seconds, int((self.scratch / "peak").read_text()) * 1024 / 1e6)
            except subprocess.TimeoutExpired:
                self.timings[command] = Timing(PATIENCE, is_unfinished=True)
            except RuntimeError as error:
                self.timings[command] = Timing(0, failure=f"{' '.join(map(str, command))}: {error}")
        return self.timings[command]

    def output(self, *command: Word) -> str:
        timing = self.time(*command, most=1)
        if command not in self.outputs:
            raise RuntimeError(timing.failure or f"{' '.join(map(str, command))} takes more than {PATIENCE} s")
        return self.outputs[command]

    def report(self, *command: Word) -> Any:
        return json.loads(self.output(*command))

    def nodes(self, case: Case) -> int:
        counts = self.report("passlens-cli", "steps", case.model, "--pipeline", "none", "--json")["ops_before"]
        return int(sum(counts.values()))

    # The jobs.

    def compile(self, case: Case, suffix: str = ".tflite") -> Timing:
        return self.time("passlens-cli", "compile", case.model, "-o", self.file(case, suffix))

    def check(self, case: Case) -> Timing:
        return self.time("passlens-cli", "check", case.model, "--inputs", case.inputs)

    def steps(self, case: Case, *options: Word) -> Timing:
        return self.time("passlens-cli", "steps", case.model, *options)

    def run(self, case: Case) -> Timing:
        return self.time("passlens-cli", "run", case.model, "--inputs", case.inputs, "-o", self.file(case, ".npz"))

    def compare(self, case: Case, other: Path) -> Timing:
        return self.time("passlens-cli", "compare", case.model, other, "--inputs", case.inputs)

    def compare_with_export(self, case: Case) -> Timing:
        self.compile(case)
        return self.compare(case, self.file(case, ".tflite"))

    def picture(self, model: Path, *options: Word, most: int = 5) -> Timing:
        return self.time("passlens", model, *options, "--screenshot", self.scratch / "window.png", most=most)

    def recording(self, case: Case) -> Path:
        self.compile(case, ".passlens")
        return self.file(case, ".passlens")

    def lua(self, case: Case) -> Timing:
        return self.steps(case, "--passes", HERE / "busy_rules.lua")

    def reduce(self, case: Case) -> Timing:
        rules, folder = HERE / "faulty_rules.lua", self.file(case, "-reduced")
        return self.time("passlens-cli", "reduce", case.model, "--passes", rules, "-o", folder, most=1)

    def stepping(self, case: Case) -> Any:
        return self.report("stepping_bench", case.model)
