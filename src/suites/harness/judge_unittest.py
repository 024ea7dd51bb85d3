"""Runs unittest's tests, and tells `judge` of each."""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import judge_lacking
import judge_tripwire
from judge_events import (
    ROOT,
    Session,
    as_id,
    forget_score,
    imported,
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
        judge_lacking.take_use()

    def stopTest(self, test: unittest.TestCase) -> None:
        function = getattr(test, test._testMethodName, None)
        report = {**of_function(function), **(self.report or {}), "file": self.file}
        report.update({"id": as_id(test.id()), "class": test.id().rpartition(".")[0]})
        report.update(judge_lacking.take_use() or {})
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


class Suite(unittest.TestSuite):
    """Tells whose set-up or tear-down runs. unittest has no public way to follow that."""

    def __init__(self, session: Session, file: str, tests: list[unittest.TestCase]) -> None:
        super().__init__(tests)
        self.session = session
        self.file = file
        self.ids: dict[object, list[str]] = {}
        for test in tests:
            self.ids.setdefault(type(test), []).append(as_id(test.id()))

    def _tearDownPreviousClass(self, test: object, result: Any) -> None:
        if result._previousTestClass not in (type(test), None):
            self.session.enter_hook(self.ids.get(result._previousTestClass, []))
        super()._tearDownPreviousClass(test, result)  # type: ignore[misc]
        if result._previousTestClass is not type(test):
            self.session.emit("hook", {"file": self.file})

    def _handleClassSetUp(self, test: object, result: Any) -> None:
        if result._previousTestClass is not type(test):
            self.session.enter_hook(self.ids[type(test)])
        super()._handleClassSetUp(test, result)  # type: ignore[misc]


def load(session: Session, file: str) -> ModuleType:
    try:
        return imported(file)
    except ImportError as error:
        with judge_lacking.done_without(session, error) as is_changed:
            if is_changed:
                return load(session, file)
        raise


def flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flattened(test)
        else:
            yield test


def tests_of(session: Session, file: str, module: ModuleType) -> list[unittest.TestCase]:
    """Without any that the file only imports, from the submission or from another test file."""
    if session.is_own(getattr(module, "load_tests", None)):
        del module.load_tests
    elsewhere = session.own | {os.path.normpath(ROOT + it) for it in session.setup["files"]}

    def is_of_the_file(test: unittest.TestCase) -> bool:
        home = sys.modules.get(type(test).__module__)
        is_at_home = home is module or getattr(home, "__file__", None) not in elsewhere
        return is_at_home and not session.is_own(getattr(test, test._testMethodName, None))

    found = list(
        filter(is_of_the_file, flattened(unittest.TestLoader().loadTestsFromModule(module)))
    )
    for test in found:
        holders = (test, getattr(test, test._testMethodName, None))
        is_skipped = any(getattr(one, "__unittest_skip__", False) for one in holders)
        session.has(as_id(test.id()), file, is_skipped)
    session.classes.update(map(type, found))
    return [test for test in found if session.wants(as_id(test.id()))]


def main() -> None:
    session = Session()
    judge_tripwire.watch_hidden_tests(session)
    session.open_the_root()
    for file in session.files:
        sys.argv = [file]
        session.emit("hook", {"file": file})
        try:
            tests = tests_of(session, file, load(session, file))
        except unittest.SkipTest as skip:
            session.leave_out(file, of_skip(skip)["message"])
            continue
        except BaseException as error:
            session.emit("broken", {**of_exception(error, False), "file": file})
            continue
        Suite(session, file, tests).run(Result(session, file))
    session.emit("idle", {})
    judge_tripwire.report(session)
    session.finish()


main()
