"""What the harnesses of Python's frameworks share: the plan, the events, and the reports."""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.util
import inspect
import itertools
import json
import os
import sys
import traceback
import unittest
from collections.abc import Iterable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

import judge_mismatch

HERE = os.path.dirname(os.path.abspath(__file__))
ROOT = os.path.join(os.getcwd(), "")
# What `judge` gives this one run. That is `HERE` too, unless a server has started the harness.
GIVEN = os.path.join(os.path.dirname(os.getcwd()), "judge")
LONGEST_MESSAGE = 4000
MOST_FRAMES = 8


class Session:
    """One start of a framework. It has to be made before any of the submission is imported."""

    def __init__(self) -> None:
        plan = os.path.join(GIVEN, "plan")
        with open(plan, encoding="utf-8", newline="\n") as lines:
            secret, *tests = [line.rstrip("\n") for line in lines]
        os.remove(plan)
        with open(os.path.join(GIVEN, "setup.json"), encoding="utf-8") as text:
            self.setup: dict[str, Any] = json.load(text)
        self.wanted = {test.split("\t")[0] for test in tests}
        needed = {test.split("\t")[1] for test in tests}
        self.files: list[str] = [one for one in self.setup["files"] if one in needed or not tests]
        self.own = {os.path.normpath(ROOT + path) for path in self.setup["own"]}
        self._not_to_run: list[str] = []
        with contextlib.suppress(FileNotFoundError):
            with open(os.path.join(GIVEN, "not-to-run"), encoding="utf-8", newline="\n") as ids:
                self._not_to_run = ids.read().split("\n")
        self.stops_at_a_failure = os.path.exists(os.path.join(GIVEN, "stop-at-a-failure"))
        self._secret = secret
        self._channel = open(os.dup(1), "w", encoding="utf-8")
        self._process = os.getpid()
        # For `judge_notebook`: a notebook that this process imports has its laps marked here.
        vars(sys)["judge_laps"] = (self._process, self._channel.fileno())
        self._places: dict[str, int] = {}
        self._collected = 0
        # The classes of the tests that are run.
        self.classes: set[type] = set()
        # A new interpreter of `multiprocessing` would begin by running the harness again, unless
        # that is a package's `__main__`, as under `python -m`.
        sys.modules["__main__"].__spec__ = ModuleSpec("judge.__main__", None)

    def has(self, test: str, file: str, is_skipped: bool = False) -> None:
        """Tells of a test before any is run, whether or not it is wanted."""
        self._places[test] = self._collected
        self._collected += 1
        self.emit("has", {"id": test, "file": file, "status": "skipped" if is_skipped else "error"})

    def enter_hook(self, tests: Iterable[str]) -> None:
        """What runs next sets these tests up, or tears them down."""
        self.emit("hook", {"places": [self._places[it] for it in tests if it in self._places]})

    def wants(self, test: str) -> bool:
        return (test in self.wanted or not self.wanted) and test not in self._not_to_run

    def is_own(self, function: object) -> bool:
        """Whether the submission defines a function."""
        code = getattr(getattr(function, "__func__", function), "__code__", None)
        path = str(getattr(code, "co_filename", ""))
        return (_normal(path) if path.startswith("/") else os.path.abspath(path)) in self.own

    def open_the_root(self) -> None:
        """Lets tests import the submission, once the framework has imported what it needs."""
        sys.path.remove(HERE)
        sys.path[:0] = [ROOT.rstrip(os.sep), ROOT + "src"]
        of_the_solution = self.setup["own"] if self.setup.get("is_a_students") else []
        for path in self.setup["required"] + of_the_solution:
            # The assignment may be to write a module such as `queue`.
            sys.modules.pop(os.path.splitext(path)[0], None)
        if self.setup.get("is_a_students"):
            # A file of tests that starts itself, as students' often do, would end the run.
            for framework in filter(None, map(sys.modules.get, ("unittest", "pytest"))):
                vars(framework)["main"] = lambda *given, **named: None
        with contextlib.suppress(ImportError):
            # It would look in Gradescope's own folder.
            files = importlib.import_module("gradescope_utils.autograder_utils.files")
            files.check_submitted_files.__defaults__ = (ROOT,)

    def emit(self, event: str, value: object) -> None:
        if os.getpid() != self._process:
            os._exit(0)
        with contextlib.suppress(Exception):
            sys.stdout.flush()
        self._channel.write(f"\n{self._secret}{_encode({event: value})}\n")
        self._channel.flush()
        if self.stops_at_a_failure and event == "end" and isinstance(value, dict):
            if value["status"] not in ("passed", "skipped"):
                os._exit(0)

    def leave_out(self, name: str, why: str) -> None:
        """Tells of a test, or of a file or a class of them, that the framework does not run."""
        self.emit("left-out", {"id": as_id(name), "status": "skipped", "message": as_id(why)})

    def finish(self) -> NoReturn:
        """Threads and exit handlers that the submission has left are not waited for."""
        self.emit("done", {})
        os._exit(0)


_encode = json.JSONEncoder().encode
# Thousands of the framework's functions are asked about, from a few dozen files.
_normal = functools.lru_cache(maxsize=None)(os.path.abspath)


def imported(file: str) -> ModuleType:
    name = os.path.splitext(file)[0].replace("/", ".")
    folder = os.path.dirname(ROOT + file)
    # As under `unittest discover`, a test finds its neighbours first.
    sys.path.insert(0, folder)
    if os.path.exists(os.path.join(folder, "__init__.py")):
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(name, ROOT + file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def plain(text: str) -> str:
    """Text that is valid Unicode, and the same wherever the root is."""
    return text.replace(ROOT, "").encode(errors="backslashreplace").decode()


def as_id(name: str) -> str:
    return plain(name).translate({9: " ", 10: " ", 13: " "})


def of_exception(error: BaseException, is_assertion: bool) -> dict[str, Any]:
    return _of_doctest(error) or _as_raised(error, is_assertion)


def of_example(example: Any, error: BaseException) -> dict[str, Any]:
    """An example of a doctest has raised what it should not."""
    report = _as_raised(error, isinstance(error, AssertionError))
    expected = "\n" + example.want.rstrip()[:LONGEST_MESSAGE] if example.want else ""
    shown = judge_mismatch.shown(example.source) + expected
    return {**report, "trace": plain(f"{shown}\n{report['trace']}")}


def _of_doctest(error: Any) -> dict[str, Any] | None:
    """None unless it is how pytest or unittest tells of a doctest that has failed."""
    module, kind = type(error).__module__, type(error).__name__
    found = None
    if (module, kind) == ("_pytest.doctest", "MultipleDoctestFailures"):
        return _of_doctest(error.failures[0])
    if (module, kind) == ("doctest", "UnexpectedException"):
        return of_example(error.example, error.exc_info[1])
    if (module, kind) == ("doctest", "DocTestFailure"):
        found = judge_mismatch.of_mismatch(error.example.source, error.example.want, error.got)
    elif kind == "AssertionError" and error.args and isinstance(error.args[0], str):
        found = judge_mismatch.in_words_of_unittest(error.args[0])
    return {key: plain(text) for key, text in found.items()} if found else None


def _as_raised(error: BaseException, is_assertion: bool) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    inside = [one for one in frames if os.path.abspath(one.filename).startswith(ROOT)]
    inside = [one for one in inside if not one.filename.startswith("<")]
    # A recursion shows each line once.
    inside = [
        next(same) for _, same in itertools.groupby(inside, lambda one: (one.filename, one.lineno))
    ]
    lines = [
        f'File "{one.filename}", line {one.lineno}, in {one.name}\n  {one.line}'
        for one in inside[-MOST_FRAMES:]
    ]
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError):
        lines.append(f'File "{error.filename}", line {error.lineno}')
        message = error.msg
    return {
        "status": "failed" if is_assertion else "error",
        "kind": type(error).__name__,
        "message": plain(message[:LONGEST_MESSAGE]),
        "trace": plain("\n".join(lines)),
        "reads_input": isinstance(error, EOFError) and "reading a line" in message,
    }


def of_skip(skip: BaseException | None) -> dict[str, Any]:
    message = str(skip or "")
    if skip and isinstance(skip.__context__, ImportError):
        message += f" ({skip.__context__})"
    return {"status": "skipped", "message": as_id(message)}


def never_runs(case: object, function: object) -> dict[str, Any] | None:
    """unittest calls a test passed though its call only made a coroutine or a generator."""
    is_lazy = inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)
    # A class with its own `run`, as IsolatedAsyncioTestCase has, may well see to them.
    if is_lazy and isinstance(case, unittest.TestCase) and type(case).run is unittest.TestCase.run:
        return {"status": "skipped", "message": "nothing awaits or iterates it, so it never runs"}
    return None


def of_function(function: object) -> dict[str, Any]:
    """What a test's docstring and the decorators of gradescope-utils say."""
    lines = str(getattr(function, "__doc__", None) or "").strip().splitlines()
    facts: dict[str, Any] = {"description": plain(lines[0]) if lines else ""}
    weight = getattr(function, "__weight__", None)
    if weight is not None or hasattr(function, "__leaderboard_column__"):
        facts["weight"] = float(weight or 0)
    visibility = getattr(function, "__visibility__", None)
    if visibility is not None:
        facts["visible"] = visibility == "visible"
    score = getattr(function, "__score__", None)
    if weight and score is not None:
        facts["credit"] = min(1.0, max(0.0, float(score) / float(weight)))
    return facts


def forget_score(function: object) -> None:
    """`@partial_credit` keeps a score on the function, which several tests may share."""
    while function is not None:
        function = getattr(function, "__func__", function)
        getattr(function, "__dict__", {}).pop("__score__", None)
        function = getattr(function, "__wrapped__", None)


def without_hidden_errors(report: dict[str, Any], function: object) -> dict[str, Any]:
    """`@hide_errors` gives the words that stand for any failure."""
    words = getattr(function, "__hide_errors__", None)
    if not words or report["status"] in ("passed", "skipped"):
        return report
    return {**report, "status": "failed", "message": str(words), "trace": "", "is_quiet": True}
