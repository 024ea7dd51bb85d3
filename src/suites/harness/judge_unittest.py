"""Runs unittest's tests, and tells `judge` of each."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import unittest
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import judge_tripwire
from judge_events import (
    ROOT,
    Session,
    as_id,
    forget_score,
    never_runs,
    of_exception,
    of_function,
    of_skip,
    without_hidden_errors,
)


class Result(unittest.TestResult):
    def __init__(self, session: Session, file: str) -> None:
        super().__init__()
        self.session = session
        self.file = file
        self.report: dict[str, Any] | None = None

    def startTest(self, test: unittest.TestCase) -> None:
        forget_score(getattr(test, test._testMethodName, None))
        self.session.emit("start", as_id(test.id()))
        # Only a call of `addSuccess` makes it a pass.
        self.report = {"status": "skipped"}

    def stopTest(self, test: unittest.TestCase) -> None:
        function = getattr(test, test._testMethodName, None)
        report = {**of_function(function), **(self.report or {}), "file": self.file}
        report.update({"id": as_id(test.id()), "class": test.id().rpartition(".")[0]})
        self.session.emit("end", without_hidden_errors(report, function))
        self.report = None

    def note(self, test: unittest.TestCase, report: dict[str, Any]) -> None:
        if self.report is None:
            # A class or a module could not be set up, as in "setUpClass (module.Class)".
            holder = str(test).partition("(")[2].rstrip(")")
            self.session.emit("broken", {**report, "file": self.file, "class": holder})
        elif self.report["status"] not in ("failed", "error"):
            self.report = report

    def addSuccess(self, test: unittest.TestCase) -> None:
        function = getattr(test, test._testMethodName, None)
        self.note(test, never_runs(test, function) or {"status": "passed"})

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, of_exception(err[1], True))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, of_exception(err[1], False))

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            report = of_exception(err[1], isinstance(err[1], test.failureException))
            report["message"] += " " + as_id(subtest.id()[len(test.id()) :].strip())
            self.note(test, report)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.note(test, {"status": "skipped", "message": as_id(reason)})

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, {"status": "passed"})

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, {"status": "failed", "message": "it was expected to fail"})


def load(file: str) -> ModuleType:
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


def flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flattened(test)
        else:
            yield test


def tests_of(session: Session, module: ModuleType) -> list[unittest.TestCase]:
    """Without any that the file only imports, from the submission or from another test file."""
    if session.is_own(getattr(module, "load_tests", None)):
        del module.load_tests
    elsewhere = session.own | {os.path.normpath(ROOT + file) for file in session.setup["files"]}

    def is_of_the_file(test: unittest.TestCase) -> bool:
        home = sys.modules.get(type(test).__module__)
        return home is module or getattr(home, "__file__", None) not in elsewhere

    found = flattened(unittest.TestLoader().loadTestsFromModule(module))
    return [test for test in found if is_of_the_file(test) and session.wants(as_id(test.id()))]


def main() -> None:
    session = Session()
    judge_tripwire.watch_hidden_tests(session)
    session.open_the_root()
    for file in session.files:
        sys.argv = [file]
        try:
            tests = tests_of(session, load(file))
        except unittest.SkipTest as skip:
            session.leave_out(file, of_skip(skip)["message"])
            continue
        except BaseException as error:
            session.emit("broken", {**of_exception(error, False), "file": file})
            continue
        unittest.TestSuite(tests).run(Result(session, file))
    judge_tripwire.report(session)
    session.finish()


main()
