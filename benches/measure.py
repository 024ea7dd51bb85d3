"""What the benchmarks share: timing a command, and printing a row."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
JUDGE = os.environ.get("JUDGE", str(PROJECT / "target/release/judge"))
ROUNDS = 3

Command = list[str]


def size(usual: int) -> int:
    """The size of a class. `STUDENTS=5` makes a row quick, for work on the code."""
    return int(os.environ.get("STUDENTS", usual))


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def run(command: Command, folder: Path) -> float:
    """Seconds on the clock."""
    started = time.perf_counter()
    subprocess.run(
        command, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - started


def side_by_side(folder: Path, commands: dict[str, Command], rounds: int = ROUNDS) -> list[float]:
    """The median time of each command, taking turns so that noise falls on all alike."""
    times = [[run(command, folder) for command in commands.values()] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def row(work: str, measured: str) -> None:
    print(f"| {work} | {measured} |", flush=True)


def grade(jobs: int, *options: str) -> Command:
    return [JUDGE, "grade", "class", "--isolation", "full", "--jobs", str(jobs), *options]


def expect_full_marks(folder: Path, count: int) -> None:
    students = json.loads((folder / "results/report.json").read_text())["students"]
    right = sum(student["score"] == student["max_score"] for student in students)
    if right != count:
        sys.exit(f"{right} students have full marks, where {count} should")


class Usage(NamedTuple):
    seconds: float
    # The peak of the process itself, without its children.
    megabytes: float
    # With all its children.
    cpu_seconds: float


def usage_of_judge(command: Command, folder: Path) -> Usage:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().split()
            peak = int(status[status.index("VmHWM:") + 1]) if "VmHWM:" in status else peak
            time.sleep(0.02)
    cpu_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return Usage(time.perf_counter() - started, peak * 1024 / 1e6, cpu_seconds)
