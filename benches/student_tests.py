"""The rows for students' own tests: 30 students on 15 mutants, beside a shell loop."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from classes import JUNIT_JARS, configure
from measure import grade, row, run, size, write

MUTANTS = 15


class Kind(NamedTuple):
    """In the texts, `#` is the number of a function, and of the mutant that breaks it."""

    name: str
    framework: str
    solution: tuple[str, str]
    function: str
    tests: tuple[str, str]
    test: str
    # Runs the tests in the current folder, as far as the first that fails.
    command: str


PYTEST = Kind(
    "pytest",
    "pytest",
    ("steps.py", "ALL"),
    "def step#(n):\n    return n + 1 if n > # else 0\n",
    ("test_steps.py", "from steps import *\nALL"),
    "def test_#():\n    assert (step#(#), step#(99)) == (0, 100)\n",
    f"{sys.executable} -B -m pytest -q -x -p no:cacheprovider",
)
JUNIT = Kind(
    "JUnit 5",
    "junit",
    ("Steps.java", "public class Steps {\nALL}\n"),
    "  static int step#(int n) { return n > # ? n + 1 : 0; }\n",
    ("StepsTest.java", "import org.junit.jupiter.api.*;\nclass StepsTest {\nALL}\n"),
    "  @Test void test#() { Assertions.assertEquals(0, Steps.step#(#)); }\n",
    f"javac -cp {JUNIT_JARS} *.java && "
    f"java -cp {JUNIT_JARS}:. org.junit.platform.console.ConsoleLauncher -c StepsTest",
)


def filled(form: tuple[str, str], each: str, numbers: range) -> dict[str, str]:
    return {form[0]: form[1].replace("ALL", "".join(each.replace("#", str(n)) for n in numbers))}


def race(kind: Kind, folder: Path) -> None:
    tests = f"{{ framework = '{kind.framework}', files = ['{kind.tests[0]}'] }}"
    configure(
        folder, f"reference = 'solution'\ngroups = [{{ name = 'own', student_tests = {tests} }}]"
    )
    solution = filled(kind.solution, kind.function, range(MUTANTS))
    write(folder / "solution", solution)
    for n in range(MUTANTS):
        mutant = {name: text.replace(f"n > {n} ", f"n >= {n} ") for name, text in solution.items()}
        write(folder / f"mutants/{n:02}", mutant)
    # They catch from 6 to all 15.
    catches = [6 + student % 10 for student in range(size(30))]
    for student, count in enumerate(catches):
        own = filled(kind.tests, kind.test.replace("test", f"test{student}x", 1), range(count))
        write(folder / f"class/{student:02}", own)

    ours = run(grade(1, "--cache-dir", "empty"), folder)
    students = json.loads((folder / "results/report.json").read_text())["students"]
    if [round(one["score"] * MUTANTS / 100) for one in students] != catches:
        sys.exit("judge counts other catches than the students have")
    attempt = (
        f'rm -rf work; mkdir work; cp "$student"/* "$version"/* work; (cd work; {kind.command})'
    )
    loop = (
        f"for student in class/*; do version=solution; {attempt} || exit 1; "
        f"for version in mutants/*; do {attempt} || echo >>caught; done; done"
    )
    by_hand = run(["bash", "-c", loop], folder)
    if len((folder / "caught").read_text()) != sum(catches):
        sys.exit("the loop counts other catches than the students have")
    work = f"Students' own tests in {kind.name}, {len(catches)} students, {MUTANTS} mutants"
    row(work, f"{by_hand:.1f} s / {ours:.1f} s = {by_hand / ours:.1f}×")


ROWS: dict[str, Callable[[Path], None]] = {
    "own-pytest": partial(race, PYTEST),
    "own-junit": partial(race, JUNIT),
}
