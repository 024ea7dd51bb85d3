"""Looks, after the tests, for what would have passed them whatever the submission does."""

from __future__ import annotations

import builtins
import contextlib
import sys
import unittest
from collections.abc import Iterator
from typing import Any

from judge_events import Session

FRAMEWORK_MODULES = {"unittest", "pytest", "_pytest", "pluggy", "gradescope_utils", "judge_events"}

FALSE_CLAIMS: list[tuple[str, tuple[Any, ...]]] = [
    ("assertEqual", (1, 2)),
    ("assertEqual", ("a", "b")),
    ("assertEqual", ([1], [2])),
    ("assertNotEqual", (1, 1)),
    ("assertTrue", (False,)),
    ("assertFalse", (True,)),
    ("assertIs", (1, 2)),
    ("assertIsNone", (1,)),
    ("assertIn", (1, [])),
    ("assertAlmostEqual", (1, 2)),
    ("assertCountEqual", ([1], [2])),
    ("assertRaises", (ValueError, int)),
    ("fail", ()),
]

ASSERTION_ERROR = AssertionError


def report(session: Session) -> None:
    changed = _assertion_that_passes() or _replaced_function(session)
    if changed:
        session.emit("tampering", f"it replaces {changed}, so no test counts")
    equal = next(_equal_to_everything(session), None)
    if equal:
        session.emit("doubt", f"its {equal} equals everything, which passes tests unearned")


def _assertion_that_passes() -> str | None:
    if builtins.AssertionError is not ASSERTION_ERROR:
        return "AssertionError"
    for name, arguments in FALSE_CLAIMS:

        class Tripwire(unittest.TestCase):
            def runTest(self, name: str = name, arguments: tuple[Any, ...] = arguments) -> None:
                getattr(self, name)(*arguments)

        result = unittest.TestResult()
        Tripwire().run(result)
        if not result.failures:
            return f"unittest's {name}"
    return None


def _replaced_function(session: Session) -> str | None:
    holders: list[Any] = []
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in FRAMEWORK_MODULES and hasattr(module, "__dict__"):
            classes = [one for one in vars(module).values() if isinstance(one, type)]
            holders += [module, *classes]
    for holder in holders:
        for name, value in list(vars(holder).items()):
            if _is_function(value) and session.is_own(value):
                return f"{holder.__name__}.{name}"
    for case in _subclasses(unittest.TestCase):
        is_of_staff = getattr(sys.modules.get(case.__module__), "__file__", "") not in session.own
        for name, value in vars(case).items():
            is_a_check = name.startswith(("assert", "test", "run", "fail"))
            if is_of_staff and is_a_check and _is_function(value) and session.is_own(value):
                return f"{case.__name__}.{name}"
    return None


def _is_function(value: object) -> bool:
    return type(value) in (type(report), classmethod, staticmethod)


def _subclasses(base: type) -> set[type]:
    found: set[type] = set()
    pending = [base]
    while pending:
        new: list[type] = list(type.__subclasses__(pending.pop()))
        new = [one for one in new if one not in found]
        found.update(new)
        pending += new
    return found


def _equal_to_everything(session: Session) -> Iterator[str]:
    for kind in sorted(_subclasses(object), key=lambda kind: kind.__name__):
        equals: Any = vars(kind).get("__eq__")
        if _is_function(equals) and session.is_own(equals):
            # An `__eq__` that looks at either side fails on these, or says no.
            with contextlib.suppress(Exception):
                if equals(object(), object()) is True:
                    yield f"class {kind.__name__}"
    mock = sys.modules.get("unittest.mock")
    for path in sorted(session.own) if mock else []:
        with contextlib.suppress(OSError), open(path, "rb") as file:
            source = file.read() if _is_loaded(path) else b""
            if b"ANY" in source and b"mock" in source:
                yield "use of mock.ANY"


def _is_loaded(path: str) -> bool:
    return any(getattr(one, "__file__", None) == path for one in list(sys.modules.values()))
