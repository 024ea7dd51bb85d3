"""Runs a student's cells, with the staff's given cells and tests between them."""

from __future__ import annotations

import functools
import json
import linecache
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from judge_events import HERE, ROOT, Session, of_exception

# The notebook's laps are marked in the session's channel, so that has to be there first.
SESSION = Session()
sys.path.append(os.environ["JUDGE_NOTEBOOK"])
from judge_notebook import Cell, Notebook  # noqa: E402
from judge_notebook_plots import close_all  # noqa: E402
from judge_notebook_shell import Result  # noqa: E402

sys.path.remove(os.environ["JUDGE_NOTEBOOK"])

# Given cells are numbered from here, clear of the student's.
FIRST_GIVEN = 1_000_000
SETTINGS: dict[str, Any] = {}
# The notebook takes the place of this module.
STARTED = sys.modules["__main__"]

Report = dict[str, Any]


def of_error(error: BaseException) -> Report:
    return of_exception(error, isinstance(error, AssertionError))


def remember(file: str, source: str) -> None:
    """Traces are to quote code that is in no file."""
    linecache.cache[file] = (0, None, [line + "\n" for line in source.split("\n")], file)


def run_staffs_code(notebook: Notebook, source: str, name: str) -> Result:
    """Runs a cell as it is written, whatever the student has told IPython to do with cells."""
    shell, file = notebook.shell, ROOT + name
    remember(file, source)
    hooks = ["ast_transformers", "input_transformers_post", "custom_exceptions"]
    students = {hook: getattr(shell, hook) for hook in hooks}
    for hook, value in students.items():
        setattr(shell, hook, type(value)())
    shell.last_execution_result = None
    result = shell.run(source, (file, 1))
    for hook, value in students.items():
        setattr(shell, hook, value)
    # Hiding tracebacks does not hide these.
    ended: Any = shell.last_execution_result
    if ended is not None and not ended.success and not result.errors:
        result.errors.append(ended.error_before_exec or ended.error_in_exec)
    return result


def run_given(notebook: Notebook, place: int, source: str) -> None:
    own_file, notebook.file = notebook.file, f"{ROOT}given cell {place + 1}"
    remember(notebook.file, source)
    notebook.run_cell(Cell(FIRST_GIVEN + place, 1, source, False))
    notebook.file = own_file


def run_and_report(run: Callable[[], Report], test: dict[str, Any], is_guess: bool) -> None:
    SESSION.emit("start", test["id"])
    close_all()
    try:
        report = run()
    except BaseException as error:
        report = of_error(error)
    if is_guess and report["status"] != "passed":
        report["doubt"] = "a test failed, and it cannot be told after which cell it should run"
    for event in ("doubt", "tampering"):
        if report.get(event):
            SESSION.emit(event, report.pop(event))
    SESSION.emit("end", {**report, **test})


def read_steps() -> dict[str, Any]:
    """They hold hidden tests, so they are gone before any of the submission runs."""
    path = os.path.join(HERE, "steps.json")
    with open(path, encoding="utf-8") as text:
        plan: dict[str, Any] = json.load(text)
    os.remove(path)
    steps = [it for it in plan["steps"] if "test" not in it or SESSION.wants(it["test"]["id"])]
    while steps and "test" not in steps[-1]:
        steps.pop()
    return {**plan, "steps": steps}


def main(
    run_test: Callable[[Notebook, Any], Report],
    before_cell: Callable[[Notebook, str], None] | None = None,
) -> None:
    plan = read_steps()
    SETTINGS.update(plan["settings"] or {})
    SESSION.open_the_root()
    cells = [{**step["own"], "is_after_input": False} for step in plan["steps"] if "own" in step]
    data = {"path": plan["path"], "cells": cells}
    notebook = Notebook(ROOT + plan["file"], ModuleType("__main__"), data=data)
    for step in plan["steps"]:
        if "test" in step:
            run = functools.partial(run_test, notebook, step["with"])
            run_and_report(run, step["test"], step["is_guess"])
            continue
        if before_cell:
            before_cell(notebook, (step.get("own") or step["given"])["source"])
        if "own" in step:
            notebook.run_cell(Cell(**step["own"], is_after_input=False))
        else:
            run_given(notebook, **step["given"])
    SESSION.finish()
