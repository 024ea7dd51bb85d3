#!/usr/bin/env python3
"""Measures judge beside its peers, and prints the tables of docs/performance.md.

Usage: benches/run.py [ROW ...], where a row is one of the names in ROWS below. docs/performance.md
says what it needs.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import classes
import large
import notebooks
import pull_and_push
import student_tests
from chromium import Chromium
from measure import (
    JUDGE,
    PROJECT,
    ROUNDS,
    Command,
    expect_full_marks,
    grade,
    row,
    run,
    side_by_side,
    usage_of_judge,
)

PYTHON = "/usr/bin/python3"
CASES = 1000

C_SUM = """#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }
"""
C_FLOOD = '#include <stdio.h>\nint main() { for (;;) puts("0123456789012345678901234567890"); }\n'
CPP_SUM = """#include <bits/stdc++.h>
int main() { int a, b; std::cin >> a >> b; std::cout << a + b; }
"""
PYTHON_SUM = "a, b = map(int, input().split())\nprint(a + b)\n"


def assignment(folder: Path, cases: int, sources: list[tuple[str, str]], points: int = 100) -> None:
    (folder / "fixtures/sum/all").mkdir(parents=True, exist_ok=True)
    groups = f"groups = [{{ name = 'all', points = {points} }}]"
    config = f"languages.python3.tool = ['{PYTHON}']\n[problems.sum]\n{groups}\n"
    (folder / "judge.toml").write_text(config)
    for n in range(cases):
        (folder / f"fixtures/sum/all/{n}.in").write_text(f"{n} 1\n")
        (folder / f"fixtures/sum/all/{n}.ans").write_text(f"{n + 1}\n")
    for n, (name, source) in enumerate(sources):
        (folder / f"class/{n}").mkdir(parents=True, exist_ok=True)
        comment = "#" if name.endswith(".py") else "//"
        (folder / f"class/{n}/{name}").write_text(f"{comment} student {n}\n{source}")


def per_case(folder: Path, name: str, source: str, program: Command) -> None:
    assignment(folder, CASES, [(name, source)])
    subprocess.run(
        ["gcc", "-O2", "-o", folder / "loop", PROJECT / "benches/spawn_loop.c"], check=True
    )
    if name.endswith(".c"):
        run(["gcc", "-O2", "-o", "program", "class/0/sum.c"], folder)
    line = " ".join(program)
    loop = 'for f in fixtures/sum/all/*.in; do {} <"$f" | diff - "${{f%.in}}.ans" || exit 1; done'
    bwrap = f"bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc --tmpfs /run {line}"
    (folder / "oj").mkdir()
    for golden in (folder / "fixtures/sum/all").glob("*.ans"):
        shutil.copy(golden, folder / "oj" / f"{golden.stem}.out")
        shutil.copy(golden.with_suffix(".in"), folder / "oj")
    commands = {
        "bare spawn loop": ["./loop", str(CASES), *program],
        "judge": grade(1, "--no-cache"),
        "shell loop": ["bash", "-c", loop.format(f"timeout 2 {line}")],
        "bubblewrap": ["bash", "-c", loop.format(bwrap)],
        # With no network, since it looks for updates as it starts.
        "`oj test`": ["unshare", "-rn", "oj", "test", "-c", line, "-d", "oj"],
    }
    times = side_by_side(folder, commands)
    expect_full_marks(folder, 1)
    each = ", ".join(f"{n} {1000 * t / CASES:.2f}" for n, t in zip(commands, times, strict=True))
    row(f"{'C' if name.endswith('.c') else 'Python'}, ms per case", each)
    row("… judge over the bare loop", f"{times[1] / times[0]:.2f}×")
    row("… `oj test` over judge", f"{times[4] / times[1]:.1f}×")


def c_cases(folder: Path) -> None:
    per_case(folder, "sum.c", C_SUM, ["./program"])


def python_cases(folder: Path) -> None:
    per_case(folder, "sum.py", PYTHON_SUM, [PYTHON, "class/0/sum.py"])


def whole_class(folder: Path) -> None:
    sources = [("sum.c", C_SUM), ("sum.py", PYTHON_SUM)] * 150
    assignment(folder, 40, sources)
    one, two = run(grade(1, "--no-cache"), folder), run(grade(2, "--no-cache"), folder)
    row("300 students, 40 cases: 1 job over 2", f"{one:.1f} s / {two:.1f} s = {one / two:.2f}×")
    first = run(grade(2), folder)
    again = statistics.median(run(grade(2), folder) for _ in range(ROUNDS))
    assignment(folder, 0, [], points=50)
    reweighted = run(grade(2), folder)
    expect_full_marks(folder, 300)
    for name, seconds in [("unchanged", again), ("with new weights", reweighted)]:
        row(f"… regraded {name}", f"{seconds:.2f} s / {first:.1f} s = 1/{first / seconds:.0f}")


def scale(folder: Path) -> None:
    measured = []
    for count in (300, 3000):
        sources = [("sum.c", C_SUM if n % 100 else C_FLOOD) for n in range(count)]
        assignment(folder / str(count), 40, sources)
        measured.append(usage_of_judge(grade(2), folder / str(count)))
        expect_full_marks(folder / str(count), count - count // 100)
    few, many = measured
    row(
        "3,000 students over 300, 1% flooding",
        f"{many.seconds:.0f} s / {few.seconds:.1f} s = {many.seconds / few.seconds:.1f}×",
    )
    row("… memory of judge itself", f"{many.megabytes:.0f} MB")


def cpp(folder: Path) -> None:
    assignment(folder, 1, [("sum.cpp", CPP_SUM)] * 30)
    plainly = "for f in class/*/sum.cpp; do g++ -O2 -std=gnu++20 -o program $f || exit 1; done"
    plain, ours = side_by_side(
        folder, {"plain": ["bash", "-c", plainly], "judge": grade(1, "--no-cache")}, 1
    )
    expect_full_marks(folder, 30)
    row(
        "30 C++ submissions: plain builds over judge",
        f"{plain:.1f} s / {ours:.1f} s = {plain / ours:.1f}×",
    )


def reference(folder: Path) -> None:
    subprocess.run(
        ["cargo", "build", "--quiet", "--release", "--examples"], cwd=PROJECT, check=True
    )
    examples = PROJECT / "target/release/examples"
    ours = statistics.median(
        run(["sh", "-c", f"echo 4 | {examples}/enumerate > ours"], folder) for _ in range(9)
    )
    plain = run(["sh", "-c", f"{examples}/plain_search > plain"], folder)
    run(["cmp", "ours", "plain"], folder)
    row(
        "Order 4: the reference over the plain recursion",
        f"{1000 * ours:.0f} ms / {plain:.0f} s = {ours / plain:.2%}",
    )
    first = run(["sh", "-c", f"echo 5 | {examples}/enumerate | head -1"], folder)
    row("Order 5: its first line", f"{1000 * first:.0f} ms")


# Presses keys 50 times, and gives the milliseconds until each next student is painted.
STEPS = """(async (keys) => {
  const times = [];
  for (let step = 0; step < 50; step += 1) {
    // A marker takes at least this long to look at the work.
    await new Promise((done) => setTimeout(done, 300));
    const who = () => document.querySelector('#panel h1').textContent;
    const [before, started] = [who(), performance.now()];
    for (const key of keys) {
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    }
    while (who() === before) await new Promise((done) => setTimeout(done));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - started);
  }
  return times;
})"""


def marking(folder: Path) -> None:
    functions = "".join(f"def step{n}(x):\n    y = x * {n}\n    return y + 1\n" for n in range(100))
    assignment(folder, 8, [("sum.py", functions + PYTHON_SUM)] * 1000)
    with (folder / "judge.toml").open("a") as config:
        config.write("checks = [{ name = 'design', points = 10, marks = 'design.csv' }]\n")
    (folder / "marks/sum").mkdir(parents=True)
    for n in range(1, 1000, 2):
        (folder / f"marks/sum/{n}.toml").write_text(f"student = '{n}'\nmarks.design.points = 9\n")
    subprocess.run(grade(2), cwd=folder, stdout=subprocess.DEVNULL)
    browser = Chromium(folder / "profile")
    is_open = "document.querySelector('#panel')?.open"
    browser.open(f"file://{folder}/results/report.html#student=0", is_open)
    saved = statistics.median(browser.evaluate(f"{STEPS}('n')"))
    with subprocess.Popen(
        [JUDGE, "review", "--no-open"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdout
        browser.open(server.stdout.readline().decode().strip() + "#student=0", is_open)
        steps = {keys: browser.evaluate(f"{STEPS}('{keys}')") for keys in ("n", "u", "fu")}
        browser.close()
        server.terminate()
        server.communicate()
    names = {
        "n": "1,000 students: the next in `judge review`, over the saved report",
        "u": "… the next unmarked",
        "fu": "… a mark saved, then the next unmarked",
    }
    for keys, times in steps.items():
        usual = statistics.median(times)
        measured = (
            f"{usual:.0f} ms / {saved:.0f} ms = {usual / saved:.1f}×; slowest {max(times):.0f} ms"
        )
        row(names[keys], measured)


ROWS: dict[str, Callable[[Path], None]] = {
    **classes.ROWS,
    **student_tests.ROWS,
    **large.ROWS,
    **notebooks.ROWS,
    **pull_and_push.ROWS,
    "c": c_cases,
    "python": python_cases,
    "class": whole_class,
    "scale": scale,
    "cpp": cpp,
    "reference": reference,
    "marking": marking,
}

if __name__ == "__main__":
    os.environ.pop("PYTHONUNBUFFERED", None)
    if "JUDGE" not in os.environ:
        subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=PROJECT, check=True)
    print("| Work | Measured |\n|---|---|")
    for wanted in sys.argv[1:] or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            ROWS[wanted](Path(scratch))
