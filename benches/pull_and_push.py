"""The rows for a class of 1,000 on the stand-ins for Canvas and Moodle."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measure import JUDGE, PROJECT, expect_full_marks, grade, row, run, usage_of_judge, write

STUDENTS = 1000
DUE = 1_709_294_400
# About 20 kB, so that memory would show it if the files were kept there.
SOURCE = "read a b\necho $((a + b))\n" + "# A line of explanation, which is not run.\n" * 470


def student(number: int) -> dict[str, Any]:
    """Every tenth has handed in twice."""
    files = [{"name": "sum.sh", "text": f"# {number}\n{SOURCE}"}]
    hours = (1,) if number % 10 else (2, 1)
    return {
        "id": 5000 + number,
        "name": f"Student {number}",
        "login": f"s{number}",
        "attempts": [{"at": DUE - 3600 * before, "files": files} for before in hours],
    }


def ask(server: "subprocess.Popen[str]", **command: Any) -> Any:
    assert server.stdin and server.stdout
    print(json.dumps(command), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


def measure(server: "subprocess.Popen[str]", folder: Path, name: str, *arguments: str) -> None:
    usage = usage_of_judge([JUDGE, *arguments], folder)
    requests = len(ask(server, do="requests"))
    row(name, f"{requests:,} requests, {usage.megabytes:.0f} MB, {usage.seconds:.1f} s")


def whole_round(system: str, folder: Path) -> None:
    os.environ["JUDGE_LMS_TOKEN"] = "s3cr3t0fteacher"
    command = [sys.executable, "-B", str(PROJECT / f"tests/stand_ins/{system.lower()}.py")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdout
        url = json.loads(server.stdout.readline())["url"]
        ask(server, do="load", settings={"due": DUE}, students=list(map(student, range(STUDENTS))))
        config = f"[lms]\nurl = '{url}'\n[late]\nzone = 'UTC'\nper_day = 10\n[problems.sum]\n"
        case = {"fixtures/sum/sample/1.in": "1 2\n", "fixtures/sum/sample/1.ans": "3\n"}
        write(folder, {"judge.toml": config, **case})
        measure(server, folder, f"{system}, {STUDENTS:,} students: first pull", "pull", "class")
        measure(server, folder, "… second pull", "pull", "class")
        run(grade(2), folder)
        expect_full_marks(folder, STUDENTS)
        measure(server, folder, "… push", "push", "--yes")
        saved = sum(outcome["score"] == 100 for outcome in ask(server, do="state").values())
        ask(server, do="writes")
        measure(server, folder, "… second push", "push", "--yes")
        if saved != STUDENTS or ask(server, do="writes"):
            sys.exit(f"{system} has {saved} right grades, or the second push wrote something")


ROWS: dict[str, Callable[[Path], None]] = {
    "canvas": partial(whole_round, "Canvas"),
    "moodle": partial(whole_round, "Moodle"),
}
