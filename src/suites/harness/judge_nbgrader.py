"""Runs nbgrader's test cells."""

from __future__ import annotations

import numbers
import os
import traceback
from typing import Any

from judge_between import Report, main, of_error, run_staffs_code

TEST_FILE = "the test cell"


def run_test(notebook: Any, test: tuple[float, str]) -> Report:
    points, source = test
    if not run_staffs_code(notebook, "assert False", TEST_FILE).errors:
        return {"status": "passed", "tampering": "a test cell that has to fail does not"}
    result = run_staffs_code(notebook, source, TEST_FILE)
    if result.errors:
        return of_failure(result.errors[0])
    return {"status": "passed", **of_last_value(result.value, points)}


def of_failure(error: BaseException) -> Report:
    """A bare `assert` has no message, so its line serves as one."""
    report = of_error(error)
    frames = traceback.extract_tb(error.__traceback__)
    if report["status"] == "failed" and not report["message"] and frames:
        report["message"] = frames[-1].line or ""
    return report


def of_last_value(value: Any, points: float) -> Report:
    """A cell that ends with a number gives that many points."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not points:
        return {}
    given = float(value)
    if given > points and type(value).__module__ == "builtins":
        return {"doubt": f"a test cell of {points:g} points ends with the value {given:g}"}
    return {"credit": given / points} if 0 <= given < points else {}


os.environ["NBGRADER_EXECUTION"] = "autograde"
main(run_test)
