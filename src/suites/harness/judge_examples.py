"""Runs the examples of one doctest, and gives the report of a test."""

from __future__ import annotations

import doctest
import re
from typing import Any

from judge_events import of_example, of_exception, plain
from judge_mismatch import of_mismatch

_NUMPY_TRUTH = re.compile(r"\bnp\.(True|False)_")
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:u?int|float|complex)\d+\(([^()]*)\)")
_NUMPY_TEXT = re.compile(r"""\bnp\.(?:str|bytes)_\((b?(['"])(?:\\.|(?!\2)[^\\])*\2)\)""")


class Checker(doctest.OutputChecker):
    """An answer is also right if it would be so as NumPy 1 printed it."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        pairs = [(want, got), (_NUMPY_TRUTH.sub(r"\1", want), _as_numpy_1_has_it(got))]
        return any(doctest.OutputChecker.check_output(self, *pair, optionflags) for pair in pairs)


def _as_numpy_1_has_it(text: str) -> str:
    def number(found: re.Match[str]) -> str:
        has_two_parts = re.search(r"(?<=[^e])[-+].*j$", found[1])
        return f"({found[1]})" if has_two_parts else found[1]

    return _NUMPY_SCALAR.sub(number, _NUMPY_TEXT.sub(r"\1", _NUMPY_TRUTH.sub(r"\1", text)))


class Runner(doctest.DocTestRunner):
    """Keeps the first failure, and counts the examples that pass."""

    def __init__(self, flags: int) -> None:
        quiet = doctest.REPORT_ONLY_FIRST_FAILURE | doctest.FAIL_FAST
        super().__init__(Checker(), verbose=False, optionflags=flags & ~quiet)
        self.passes = 0
        self.failure: dict[str, Any] | None = None

    def report_success(self, *_: Any, **__: Any) -> None:
        self.passes += 1

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        found = of_mismatch(example.source, example.want, got)
        self.failure = self.failure or {key: plain(text) for key, text in found.items()}

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        self.failure = self.failure or of_example(example, exc_info[1])


def parsed(text: str, name: str) -> list[doctest.Example]:
    return doctest.DocTestParser().get_examples(text, name)


def run(
    examples: list[doctest.Example], name: str, names: dict[str, Any], flags: int = 0
) -> dict[str, Any]:
    """The examples see a copy of `names`. Only one that has run and matched is evidence."""
    due = [example for example in examples if not example.options.get(doctest.SKIP)]
    if not due:
        return {"status": "skipped", "message": "it has no example to run"}
    test = doctest.DocTest(examples, names, name, None, None, None)
    if not callable(test.globs.get("_")):
        # It would hide the last value, which an example may ask for.
        test.globs.pop("_", None)
    runner = Runner(flags)
    try:
        # Later examples run after a failure too, since they may undo what earlier ones did.
        runner.run(test, clear_globs=False)
    except BaseException as error:
        return runner.failure or of_exception(error, False)
    if runner.failure or runner.passes < len(due):
        return runner.failure or {"status": "failed", "message": "not every example was run"}
    return {"status": "passed"}
