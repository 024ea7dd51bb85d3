"""The rows for large outputs and large inputs."""

import json
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

from measure import ROUNDS, expect_full_marks, grade, row, run, usage_of_judge, write

COUNTING = """#include <stdio.h>
int main() { int n; scanf("%d", &n); for (int i = 1; i <= n; i++) printf("%d\\n", VALUE); }
"""
MISTAKES = {
    "one line in 13,000": "i + (i % 13000 == 0)",
    "the last line": "i < n ? i : 10 * n",
    "every line": "i - 1",
    "two lines swapped": "i == n / 2 ? i + 1 : i == n / 2 + 1 ? i - 1 : i",
}
FORGIVE = "forgive = { prompts = true, case = true, spacing = true }"

LINE_COUNTING = """#include <stdio.h>
int main() { int c, lines = 0; while ((c = getchar_unlocked()) != EOF) lines += c == 10;
printf("%d\\n", lines); }
"""


def first_and_second(folder: Path, value: str, full_marks: int) -> list[float]:
    """The times of a grading with an empty cache, and of a regrade."""
    write(folder, {"class/sample/p.c": COUNTING.replace("VALUE", value)})
    times = []
    for _ in range(ROUNDS):
        shutil.rmtree(folder / "cache", ignore_errors=True)
        times.append([run(grade(1, "--cache-dir", "cache"), folder) for _ in range(2)])
    expect_full_marks(folder, full_marks)
    return [statistics.median(column) for column in zip(*times, strict=True)]


def wrong_answers(folder: Path) -> None:
    golden = "".join(f"{n}\n" for n in range(1, 1_000_001))
    write(folder, {"fixtures/p/1.in": "1000000\n", "fixtures/p/1.ans": golden})
    for work, settings in [("A million lines", ""), ("… with three slips forgiven", FORGIVE)]:
        write(folder, {"judge.toml": f"[problems.p]\n{settings}\n"})
        right = first_and_second(folder, "i", 1)
        wrong = [first_and_second(folder, value, 0) for value in MISTAKES.values()]
        first, second = map(max, zip(*wrong, strict=True))
        row(
            f"{work}: the slowest wrong answer over a right one",
            f"{first:.2f} s / {right[0]:.2f} s = {first / right[0]:.1f}×; "
            f"regraded {second:.2f} s / {right[1]:.2f} s",
        )


def large_inputs(folder: Path) -> None:
    write(folder, {"judge.toml": "[problems.p]\n"})
    for megabytes in (20, 60, 100):
        lines = megabytes * 100_000
        case = f"fixtures/p/{megabytes}"
        write(folder, {f"{case}.in": "1234 5678\n" * lines, f"{case}.ans": f"{lines}\n"})
    write(folder, {f"class/{n}/p.c": f"// {n}\n{LINE_COUNTING}" for n in range(30)})
    usage = usage_of_judge(grade(1), folder)
    expect_full_marks(folder, 30)
    students = json.loads((folder / "results/report.json").read_text())["students"]
    cases = [case for student in students for case in student["problems"][0]["cases"]]
    theirs = sum(case["cpu_ms"] for case in cases) / 1000
    ours = usage.cpu_seconds - theirs
    row(
        "30 students, inputs of 20, 60 and 100 MB: all other CPU over the programs'",
        f"{ours:.1f} s / {theirs:.1f} s = {ours / theirs:.2f}×",
    )
    row("… memory of judge itself", f"{usage.megabytes:.0f} MB")


ROWS: dict[str, Callable[[Path], None]] = {"wrong": wrong_answers, "inputs": large_inputs}
