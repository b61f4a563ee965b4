#!/usr/bin/env python3
"""Runs clang-format on every C++ file, and clang-tidy on each one that has changed since it last passed.

Build first: a source counts as changed when its object file is newer than its stamp, so headers count too.
Paths given as arguments narrow clang-tidy to the files under them.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "release"
STAMPS = BUILD / "lint"
PLUGIN_SOURCE = ROOT / "packaging" / "own_code_only.cpp"
PLUGIN = STAMPS / "own_code_only.so"
# Clang cannot read GCC's precompiled headers, and does not know all of its flags.
GCC_ONLY = re.compile(r" -Winvalid-pch| -include \S+cmake_pch\.hxx| -fno-semantic-interposition| -Werror| -fopenmp")


def own_files() -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.h"]
    names = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()
    return [ROOT / name for name in names if (ROOT / name).exists()]


def build_plugin() -> dict[str, str]:
    """Gives its entry for the compilation database, so that it is linted too."""
    headers = subprocess.check_output(["llvm-config-19", "--includedir"], text=True).strip()
    command = ["c++", "-std=c++20", "-shared", "-fPIC", "-fno-rtti", "-isystem", headers, str(PLUGIN_SOURCE)]
    command += ["-o", PLUGIN.name]
    if not PLUGIN.exists() or PLUGIN.stat().st_mtime < PLUGIN_SOURCE.stat().st_mtime:
        subprocess.run(command, cwd=STAMPS, check=True)
    return {"directory": str(STAMPS), "file": str(PLUGIN_SOURCE), "command": shlex.join(command)}


def tidy(entry: dict[str, str]) -> bool:
    source = Path(entry["file"])
    stamp = STAMPS / f"{source.relative_to(ROOT)}.passed"
    built = Path(entry["directory"]) / entry["command"].split(" -o ")[1].split()[0]
    inputs = [source, built, ROOT / ".clang-tidy"]
    if stamp.exists() and all(path.exists() and path.stat().st_mtime < stamp.stat().st_mtime for path in inputs):
        return True
    command = ["clang-tidy-19", "--quiet", f"-load={PLUGIN}", "--checks=own-code-only", f"-p={STAMPS}", str(source)]
    done = subprocess.run(command, capture_output=True, text=True)
    print(done.stdout, end="", flush=True)
    if done.returncode == 0:
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    return done.returncode == 0


def main() -> int:
    files = own_files()
    formatted = subprocess.run(["clang-format-19", "--dry-run", "--Werror", *files]).returncode == 0
    folders = [Path(argument).resolve() for argument in sys.argv[1:]] or [ROOT]
    wanted = {file for file in files if any(file.is_relative_to(folder) for folder in folders)}
    STAMPS.mkdir(exist_ok=True)
    entries = [*json.loads((BUILD / "compile_commands.json").read_text()), build_plugin()]
    entries = [entry for entry in entries if Path(entry["file"]) in wanted]
    for entry in entries:
        entry["command"] = GCC_ONLY.sub("", entry["command"])
    (STAMPS / "compile_commands.json").write_text(json.dumps(entries))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(tidy, entries)).count(False)
    print(
        f"clang-format {'passed' if formatted else 'failed'}; clang-tidy failed on {failures} of {len(entries)} files"
    )
    return int(failures > 0 or not formatted)


if __name__ == "__main__":
    sys.exit(main())
