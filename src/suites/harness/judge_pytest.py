"""Runs pytest with a plug-in that tells `judge` of each test."""

from __future__ import annotations

import faulthandler
import importlib
import os
import sys
import warnings
from collections.abc import Callable, Generator
from typing import Any

import judge_lacking
import judge_tripwire
import pytest
from judge_events import (
    HERE,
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

Wrapper = Generator[None, Any, None]

# pytest imports these late, when a student's `code.py` or `cmd.py` would be found instead.
IMPORTED_LATE = ["pdb", "difflib", "doctest"]

REWRITER = "AssertionRewritingHook"

# Options of pytest and its plug-ins that would run tests out of this one's sight, or not run them.
OVERRULED = {
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    "forked": False,
    "stepwise": False,
    "stepwise_skip": False,
    "usepdb": False,
}


class Reporter:
    session: Session

    def __init__(self, fork: Callable[[], None] | None) -> None:
        self.fork = fork
        self.report: dict[str, Any] = {}
        self.running = ""
        self.skip: dict[str, Any] | None = None
        self.items: list[pytest.Item] = []
        self.item: pytest.Item | None = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        options = vars(config.option)
        options.update({name: value for name, value in OVERRULED.items() if name in options})
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        if not self.fork:
            self.session.open_the_root()
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Wrapper:
        if self.fork:
            self.fork()
            faulthandler.enable()
            self.begin()
            self.session.open_the_root()
            session.config.args = self.session.files or [ROOT]
        if self.session.stops_at_a_failure:
            # Nobody reads why a test fails in such a run, and rewriting `assert` is slow.
            sys.meta_path[:] = [it for it in sys.meta_path if type(it).__name__ != REWRITER]
        yield

    def begin(self) -> None:
        self.session = Session()
        judge_tripwire.watch_hidden_tests(self.session)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        # A test file may import functions named like tests from the submission.
        items[:] = [it for it in items if not self.session.is_own(getattr(it, "function", None))]
        for item in items:
            is_skipped = any(map(item.get_closest_marker, ("skip", "skipif", "xfail")))
            self.session.has(as_id(item.nodeid), item.nodeid.partition("::")[0], is_skipped)
        items[:] = self.items = [item for item in items if self.session.wants(as_id(item.nodeid))]
        self.session.classes.update(filter(None, (getattr(it, "cls", None) for it in items)))

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        for item in items:
            self.session.leave_out(item.nodeid, "the settings deselect it")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped and isinstance(report.longrepr, tuple):
            self.session.leave_out(report.nodeid, report.longrepr[2].replace("Skipped: ", "", 1))

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        if issubclass(warning_message.category, pytest.PytestCollectionWarning):
            place = f"{warning_message.filename}:{warning_message.lineno}"
            self.session.leave_out(place, str(warning_message.message))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        file = collector.nodeid.partition("::")[0]
        if isinstance(collector, pytest.Module):
            self.session.emit("hook", {"file": file})
        outcome = yield
        self.session.emit("idle", {})
        if outcome.excinfo and isinstance(outcome.excinfo[1], SystemExit):
            # pytest would end its whole run if a module exits while it is imported.
            self.session.emit("broken", {**of_exception(outcome.excinfo[1], False), "file": file})
            outcome.force_result(pytest.CollectReport(collector.nodeid, "failed", "it exits", None))
        elif not outcome.excinfo and outcome.get_result().failed:
            raised = getattr(getattr(outcome.get_result(), "call", None), "excinfo", None)
            error = raised and raised.value.__cause__
            with judge_lacking.done_without(self.session, error or Exception()) as is_changed:
                if is_changed:
                    again = collector.ihook.pytest_make_collect_report(collector=collector)
                    outcome.force_result(again)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        """What several tests share is charged to all of them, and to no other."""
        if fixturedef.scope == "function":
            yield
            return
        users = [it for it in self.items if it is self.item or uses(it, fixturedef, request)]
        ids = [as_id(item.nodeid) for item in users]
        self.session.enter_hook(ids)
        # Finalizers run last to first.
        request.addfinalizer(lambda: self.session.emit("idle", {}))
        yield
        request.addfinalizer(lambda: self.session.enter_hook(ids))
        self.session.emit("start", self.running)

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: Any) -> None:
        if isinstance(node, pytest.Collector):
            error = call.excinfo.value
            if isinstance(error, pytest.Collector.CollectError):
                error = error.__cause__ or error
            file = node.nodeid.partition("::")[0]
            self.session.emit("broken", {**of_exception(error, False), "file": file})

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        forget_score(getattr(item, "function", None))
        self.item, self.running = item, as_id(item.nodeid)
        self.session.emit("start", self.running)
        self.report, self.skip = {"status": "skipped"}, None
        judge_lacking.take_use()
        outcome = yield
        if outcome.excinfo:
            return
        function = getattr(item, "function", None)
        if self.report["status"] == "passed":
            self.report = (
                self.skip or never_runs(getattr(item, "instance", None), function) or self.report
            )
        report = {**of_function(function), **self.report, "id": as_id(item.nodeid)}
        report.update(judge_lacking.take_use() or {})
        report["file"] = item.nodeid.partition("::")[0]
        report["class"] = getattr(getattr(item, "cls", None), "__name__", "")
        self.session.emit("end", without_hidden_errors(report, function))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Wrapper:
        if call.when == "setup":
            # Only a call that ends well makes it a pass. A plug-in may try a test again.
            self.report, self.skip = {"status": "skipped"}, None
        raised = call.excinfo
        result = (yield).get_result()
        raised = call.excinfo or raised
        if self.report["status"] in ("failed", "error", "timed-out"):
            return
        if result.skipped and self.session.setup["is_a_students"] and must_fail(item, result):
            self.report = {"status": "passed"}
        elif result.skipped:
            # A test goes on after a subtest of its is skipped, and pytest then calls it passed.
            self.skip = self.report = of_skip(raised.value if raised else None)
        elif raised:
            is_assertion = isinstance(raised.value, (AssertionError, pytest.fail.Exception))
            self.report = of_exception(raised.value, is_assertion)
        elif result.failed:
            self.report = {"status": "failed", "message": as_id(str(result.longrepr))}
        elif call.when == "call":
            self.report = {"status": "passed"}

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str]:
        """No letter is printed for a test, since it would pass for the test's own output."""
        return report.outcome, "", ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> Wrapper:
        outcome = yield
        if not outcome.excinfo:
            judge_tripwire.report(self.session)
            self.session.finish()


def must_fail(item: pytest.Item, result: pytest.TestReport) -> bool:
    """Whether a test has failed as its mark says, and pytest would object if it did otherwise."""
    is_binding = any(
        mark.kwargs.get("strict") or mark.kwargs.get("raises")
        for mark in item.iter_markers("xfail")
    )
    return is_binding and result.when == "call" and hasattr(result, "wasxfail")


def uses(item: pytest.Item, fixture: Any, request: Any) -> bool:
    """Whether a test gets the value of a fixture that is made for this request."""
    info = getattr(item, "_fixtureinfo", None)
    if info is None or fixture not in info.name2fixturedefs.get(fixture.argname, ()):
        return False
    indices = getattr(getattr(item, "callspec", None), "indices", {})
    index = indices.get(fixture.argname, request.param_index)
    return request.node in item.listchain() and bool(index == request.param_index)


def main() -> None:
    reporter = Reporter(vars(sys).pop("judge_fork", None))
    for name in IMPORTED_LATE:
        importlib.import_module(name)
    settings = os.path.join(HERE, "pytest.ini")
    if reporter.fork:
        # That plug-in would keep the server's standard error.
        rest = ["-p", "no:faulthandler", "--noconftest"]
    else:
        reporter.begin()
        settings, rest = reporter.session.setup["settings"] or settings, reporter.session.files
    options = ["-c", settings, "--rootdir", ROOT, "--confcutdir", ROOT, "--capture=no", "-qq"]
    options += ["--maxfail=0", "--continue-on-collection-errors", "--tb=no", "--color=no"]
    options += ["-p", "no:randomly", "-o", "console_output_style=classic"]
    sys.argv = ["pytest"]
    sys.exit(pytest.main([*options, *rest], plugins=[reporter]))


main()
