"""Runs otter's tests between the cells of a student's notebook."""

from __future__ import annotations

import ast
import contextlib
import doctest
import importlib
import inspect
import random
import re
import sys
import textwrap
import traceback
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import judge_between
import judge_examples
from judge_events import of_exception, plain

# The names that each file of functions has defined, by its question and its source.
_files: dict[tuple[str, str], dict[str, Any]] = {}
# The questions of which a case has run.
_begun: set[str] = set()


def examples_of_cell(code: str, output: str) -> list[doctest.Example]:
    """As otter makes them: one for each statement, with all of the output after the last."""
    *first, last = [ast.unparse(statement) for statement in ast.parse(code).body] or ["pass"]
    want = re.sub(r"(?m)^[ \t]*\n", doctest.BLANKLINE_MARKER + "\n", output)
    return [*(doctest.Example(source, "") for source in first), doctest.Example(last, want)]


def names_of_file(question: str, setup: str) -> dict[str, Any]:
    if (question, setup) not in _files:
        # The cases are known already, so the import of their decorator only has to succeed.
        module = ModuleType("otter.test_files")
        vars(module)["test_case"] = None
        sys.modules.setdefault("otter", ModuleType("otter"))
        sys.modules[module.__name__] = module
        names: dict[str, Any] = {}
        exec(compile(setup, f"<{question}>", "exec", dont_inherit=True), names)
        _files[question, setup] = names
    return _files[question, setup]


def call_function(code: str, own: dict[str, Any], names: dict[str, Any]) -> dict[str, Any]:
    """Each parameter is the student's variable of that name."""
    definition = ast.parse(code).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise TypeError("a test has to begin by defining a plain function")
    exec(compile(ast.Module([definition], []), "<test>", "exec", dont_inherit=True), own)
    function = own[definition.name]
    parameters = inspect.signature(function).parameters
    try:
        result = function(**{it: names if it == "env" else names.get(it) for it in parameters})
    except BaseException as error:
        report = of_exception(error, isinstance(error, AssertionError))
        frames = traceback.extract_tb(error.__traceback__)
        numbers = [frame.lineno or 1 for frame in frames if frame.filename == "<test>"]
        line = code.split("\n")[numbers[0] - 1].strip() if numbers else ""
        report["message"] = report["message"] or plain(line)
        return {**report, "trace": plain(f"{line}\n{report['trace']}")}
    if inspect.isgenerator(result):
        return {"status": "failed", "message": "nothing iterates the test, so it never runs"}
    return {"status": "passed"}


def run_case(test: dict[str, Any], body: dict[str, str], names: dict[str, Any]) -> dict[str, Any]:
    if body["kind"] == "function":
        return call_function(body["code"], names_of_file(test["question"], test["setup"]), names)
    if body["kind"] == "cell":
        examples = examples_of_cell(body["code"], body["output"])
    else:
        examples = judge_examples.parsed(textwrap.dedent(body["code"]), test["question"])
    # Under otter, a case with no example gives its points to everyone.
    return judge_examples.run(examples or [doctest.Example("pass", "")], test["question"], names)


@contextlib.contextmanager
def nothing_displayed(shell: Any) -> Iterator[None]:
    """What the student's code gives to `display` is no part of what an example prints."""
    usual = shell.display_formatter.format
    shell.display_formatter.format = lambda *_, **__: ({}, {})
    try:
        yield
    finally:
        shell.display_formatter.format = usual


def run_test(notebook: Any, test: dict[str, Any]) -> dict[str, Any]:
    """Its report is that of the first case to fail."""
    if test["question"] not in _begun:
        _begun.add(test["question"])
        seed(notebook, "")
    failures = []
    for case in test["cases"]:
        with nothing_displayed(notebook.shell):
            report = run_case(test, case["body"], notebook.shell.user_ns)
        if report["status"] not in ("passed", "skipped"):
            if case["message"]:
                report["message"] = f"{plain(case['message'])} ({report['message']})"
            failures.append(report)
    if judge_examples.run([doctest.Example("1", "2")], "", {})["status"] == "passed":
        return {"status": "passed", "tampering": "it changes doctest's checks, so no test counts"}
    return failures[0] if failures else {"status": "passed"}


def seed(notebook: Any, source: str) -> None:
    value, variable = (judge_between.SETTINGS.get(key) for key in ("seed", "seed_variable"))
    if value is None or source.startswith("%%"):
        return
    if variable:
        notebook.shell.user_ns[variable] = int(value)
        return
    random.seed(int(value))
    with contextlib.suppress(ImportError):
        importlib.import_module("numpy.random").seed(int(value))


judge_between.main(run_test, before_cell=seed)
