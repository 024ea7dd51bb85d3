"""The row for notebooks, beside `nbgrader autograde`."""

import csv
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import JUDGE, row, run, write

STUDENTS = 30
TOOLS = Path(os.environ.get("TOOLS", Path.home() / ".cache/judge-ci"))
# Both graders run the cells in this one Python.
PEERS = TOOLS / "notebook-peers/bin"

GIVEN = "import numpy as np\nimport pandas as pd\ntable = pd.read_csv('sales.csv')"
# A right answer, a wrong one, a visible test and a hidden one.
QUESTIONS = [
    (
        "def scaled(a):\n    return (a - a.mean()) / a.std()",
        "def scaled(a):\n    return a - a.mean()",
        "assert abs(scaled(np.arange(9.0)).mean()) < 1e-9",
        "assert np.isclose(scaled(np.arange(50.0)).std(), 1)",
    ),
    (
        "totals = table.groupby('shop').sold.sum()",
        "totals = table.groupby('shop').sold.mean()",
        "assert totals.sum() == table.sold.sum()",
        "assert len(totals) == 7",
    ),
    (
        "def solve(a, b):\n    return np.linalg.solve(a, b)",
        "def solve(a, b):\n    raise NotImplementedError()",
        "assert np.allclose(solve(np.eye(3), np.ones(3)), 1)",
        "assert np.allclose(solve(2 * np.eye(40), np.ones(40)), 0.5)",
    ),
    (
        "best = table.sort_values('sold').tail(5)",
        "raise NotImplementedError()",
        "assert len(best) == 5",
        "assert best.sold.max() == table.sold.max()",
    ),
]


def cell(name: str, source: str, **role: Any) -> dict[str, Any]:
    flags = {"grade": False, "solution": False, "locked": False, **role}
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **flags}}
    empty: dict[str, Any] = {"outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, "metadata": metadata, **empty}


def notebook(student: int | None) -> str:
    """A third of the students have all right, a third one answer wrong, and a third two."""
    mistakes = {(student + n) % len(QUESTIONS) for n in range(student % 3)} if student else set()
    cells = [cell("given", GIVEN, locked=True)]
    for n, (right, wrong, visible, hidden) in enumerate(QUESTIONS):
        answer = f"{wrong if n in mistakes else right}\nauthor = {student}"
        more = f"\n# BEGIN HIDDEN TESTS\n{hidden}\n# END HIDDEN TESTS" if student is None else ""
        cells.append(cell(f"answer{n}", answer, solution=True))
        cells.append(cell(f"test{n}", visible + more, grade=True, locked=True, points=25))
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return json.dumps({**whole, "nbformat": 4, "nbformat_minor": 4})


def beside_nbgrader(folder: Path) -> None:
    suite = "suite = { framework = 'nbgrader', files = ['source/hw/hw.ipynb'] }"
    files = {
        "judge.toml": f"languages.python3.tool = ['{PEERS}/python']\n"
        f"[[problems.hw.groups]]\nname = 'tests'\n{suite}\n",
        "source/hw/hw.ipynb": notebook(None),
        "source/hw/sales.csv": "shop,sold\n" + "".join(f"{n % 7},{n}\n" for n in range(2000)),
    }
    write(folder, files | {f"submitted/s{n}/hw/hw.ipynb": notebook(n) for n in range(STUDENTS)})
    nbgrader = ["env", f"PATH={PEERS}:/usr/bin:/bin", f"HOME={folder}", "nbgrader"]
    run([*nbgrader, "generate_assignment", "hw"], folder)
    theirs = run([*nbgrader, "autograde", "hw"], folder)
    ours = run([JUDGE, "grade", "submitted", "--isolation=full", "--jobs=1", "--no-cache"], folder)
    run([*nbgrader, "export"], folder)
    with (folder / "grades.csv").open() as grades:
        expected = {line["student_id"]: float(line["score"]) for line in csv.DictReader(grades)}
    students = json.loads((folder / "results/report.json").read_text())["students"]
    if {student["id"]: student["score"] for student in students} != expected:
        sys.exit("the scores are not those of nbgrader")
    row(
        "30 notebooks with NumPy and pandas: `nbgrader autograde` over judge",
        f"{theirs:.1f} s / {ours:.1f} s = {theirs / ours:.1f}×",
    )


ROWS: dict[str, Callable[[Path], None]] = {"notebooks": beside_nbgrader}
