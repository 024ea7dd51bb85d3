"""Runs a notebook's cells in IPython, and keeps a journal by which `judge` can go past one that
stops the run."""

from __future__ import annotations

import contextlib
import json
import linecache
import os
import sys
import traceback
from types import ModuleType
from typing import Any, NamedTuple

import judge_notebook_outputs
import judge_notebook_stand_ins
from judge_notebook_shell import Result, Shell

HERE = os.path.dirname(os.path.abspath(__file__))
LONGEST_TRACE = 4000
# A harness's way to end a statement that reads the input. It is no failure of the cell.
READS_INPUT = "_ReadsInput"


class Cell(NamedTuple):
    number: int
    # In the notebook's script, by which all of `judge` counts lines.
    first_line: int
    source: str
    is_after_input: bool


class Journal:
    """Only the process that `judge` started writes to it, or marks laps in the output."""

    def __init__(self) -> None:
        self.settings: dict[str, Any] = {"lap": "", "stops": []}
        self.process = self.file = self.output = -1
        with contextlib.suppress(OSError), open(os.path.join(HERE, "settings.json")) as text:
            self.settings = json.load(text)
        process, output = getattr(sys, "judge_laps", (os.getpid(), 1))
        is_started_by_another = os.environ.get("JUDGE_JOURNAL", str(process)) != str(os.getpid())
        if not is_started_by_another:
            os.environ["JUDGE_JOURNAL"] = str(process)
            self.process, self.output = process, os.dup(output)
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
            self.file = os.open(os.path.join(HERE, "journal"), flags)

    def write(self, event: str, value: object) -> None:
        if os.getpid() == self.process:
            os.write(self.file, json.dumps({event: value}).encode() + b"\n")

    def begin_lap(self) -> None:
        for stream in (sys.stdout, sys.__stdout__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        if os.getpid() == self.process:
            os.write(self.output, self.settings["lap"].encode())


JOURNAL = Journal()


class Notebook:
    """The cells of the stub at `file`, or those in `data`, ready to be run in `module`.

    With `goes_on`, a statement that fails costs no other, even in its own cell.
    """

    def __init__(
        self, file: str, module: ModuleType, goes_on: bool = False, data: Any = None
    ) -> None:
        if data is None:
            with open(file, encoding="utf-8-sig", newline="\n") as stub:
                data = json.loads(stub.readlines()[2][1:])
        self.path: str = data["path"]
        self.cells = [Cell(**cell) for cell in data["cells"]]
        self.file = file
        self.goes_on = goes_on
        self._remember_lines()
        judge_notebook_stand_ins.install("".join(cell.source for cell in self.cells))
        self.shell = Shell.start(module)
        self.outputs = judge_notebook_outputs.if_asked_for(self.shell)

    def _remember_lines(self) -> None:
        """Traces and `inspect` are to find the cells, and not the stub."""
        lines: list[str] = []
        for cell in self.cells:
            lines += ["\n"] * (cell.first_line - 1 - len(lines))
            lines += [line + "\n" for line in cell.source.split("\n")[:-1]]
        linecache.cache[self.file] = (0, None, lines, self.file)

    def run_cell(self, cell: Cell) -> Result:
        """Runs one of the student's cells, under limits of its own."""
        at = {"path": self.path, "cell": cell.number, "is_after_input": cell.is_after_input}
        count = 0

        def may_run_next() -> bool:
            nonlocal count
            statement = {**at, "nth": count}
            count += 1
            if statement in JOURNAL.settings["stops"]:
                return False
            JOURNAL.write("begins", statement)
            return True

        JOURNAL.begin_lap()
        result = Result()
        if may_run_next():
            place = (self.file, cell.first_line)
            result = self.shell.run(cell.source, place, may_run_next, self.goes_on)
        for error in result.errors:
            if type(error).__name__ != READS_INPUT and not ends_the_program(cell, error):
                trace = trace_of(error)
                JOURNAL.write("raised", trace)
                print(trace, end="", file=sys.__stderr__, flush=True)
        if self.outputs:
            self.outputs.finish_cell(self.path, cell.number)
        JOURNAL.write("idle", {})
        return result

    def run_all(self) -> None:
        for cell in self.cells:
            errors = self.run_cell(cell).errors
            is_program = self.shell.user_module.__name__ == "__main__"
            if is_program and errors and ends_the_program(cell, errors[-1]):
                raise errors[-1]
        JOURNAL.begin_lap()


def ends_the_program(cell: Cell, error: BaseException) -> bool:
    """Once it has read its input, a program may well exit as soon as it has answered."""
    return isinstance(error, SystemExit) and cell.is_after_input


def trace_of(error: BaseException) -> str:
    """As Python would write it, without IPython's frames and ours."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if f"{os.sep}IPython{os.sep}" not in frame.filename and not frame.filename.startswith(HERE)
    ]
    if isinstance(error, SyntaxError):
        frames = []
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames[-8:])]
    last = "".join(traceback.format_exception_only(type(error), error))
    text = "".join(lines)[-LONGEST_TRACE:] + last[:LONGEST_TRACE].rstrip("\n") + "\n"
    return text.replace(os.getcwd() + os.sep, "").encode(errors="backslashreplace").decode()


def run(names: dict[str, Any], goes_on: bool = False) -> None:
    """Called by a stub, with its own globals."""
    while os.environ["JUDGE_NOTEBOOK"] in sys.path:
        sys.path.remove(os.environ["JUDGE_NOTEBOOK"])
    module = sys.modules.get(names["__name__"])
    if module is None or vars(module) is not names:
        # It is run by `runpy` or `exec`, in globals that are no module's.
        module = ModuleType(names["__name__"])
        vars(module).update(names)
    try:
        Notebook(names["__file__"], module, goes_on).run_all()
    finally:
        names.update(vars(module))
