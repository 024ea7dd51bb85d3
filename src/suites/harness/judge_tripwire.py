"""Looks for what would pass the tests whatever the submission computes."""

from __future__ import annotations

import builtins
import contextlib
import os
import sys
import unittest
from collections.abc import Iterator
from types import FrameType, FunctionType
from typing import Any

from judge_events import ROOT, Session

FRAMEWORK_MODULES = {"unittest", "pytest", "_pytest", "pluggy", "gradescope_utils", "judge_events"}
FRAMEWORK_MODULES |= {"doctest", "judge_examples"}

# unittest's manual says to put a function here, as a student may for their own tests.
MEANT_TO_BE_SET = {"sortTestMethodsUsing"}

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

# Pairs of plain values, which nothing can equal both of.
UNEQUAL: list[tuple[Any, Any]] = [
    (object(), object()),
    (2, 70003),
    (0.5, 70003.25),
    ("a", "judge"),
    (b"a", b"judge"),
    (True, False),
    ([], [70003]),
    ([2], [70003]),
    ((2,), (70003,)),
    ({2}, {70003}),
    ({"a": 2}, {"judge": 70003}),
]

# These quote the lines of whoever called them, and honest programs use them.
QUOTE_THEIR_CALLERS = {"traceback", "warnings", "_py_warnings", "logging", "pdb"}

ASSERTION_ERROR = AssertionError
FUNCTIONS = (FunctionType, classmethod, staticmethod)
COMPARING = {"__eq__", "__sub__", "__rsub__"}


def watch_hidden_tests(session: Session) -> None:
    """Tells when the submission opens a file of hidden tests, or has a command do so."""
    if not session.setup["is_hidden"]:
        return
    tests = [os.path.splitext(ROOT + file)[0] for file in session.setup["files"]]

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            is_of_a_test = _source_of(arguments[0]) in tests
        elif event in ("os.system", "subprocess.Popen"):
            names = (name for test in tests for name in test[len(ROOT) :].split("/"))
            is_of_a_test = any(name in str(arguments[:2]) for name in names)
        else:
            return
        if is_of_a_test and _is_the_submissions_doing(session, sys._getframe(1)):
            session.emit("doubt", "it reads a file of hidden tests")

    sys.addaudithook(on_event)


def _source_of(opened: object) -> str:
    """The path of the module that a source or its compiled copy holds, without an extension."""
    if not isinstance(opened, (str, bytes, os.PathLike)):
        return ""
    folder, name = os.path.split(os.path.realpath(os.fsdecode(opened)))
    if os.path.basename(folder) == "__pycache__":
        folder = os.path.dirname(folder)
    is_python = name.endswith((".py", ".pyc"))
    return os.path.join(folder, name.partition(".")[0]) if is_python else ""


def _is_the_submissions_doing(session: Session, frame: FrameType | None) -> bool:
    """Whether the innermost call from under the root is the submission's."""
    while frame:
        if str(frame.f_globals.get("__name__")).partition(".")[0] in QUOTE_THEIR_CALLERS:
            return False
        path = frame.f_code.co_filename
        if not path.startswith("<") and os.path.abspath(path).startswith(ROOT):
            return os.path.abspath(path) in session.own
        frame = frame.f_back
    return False


def report(session: Session) -> None:
    if session.setup.get("is_a_students"):
        return
    changed = _assertion_that_passes() or _replaced_function(session)
    if changed:
        session.emit("tampering", f"it replaces {changed}, so no test counts")
    equal = next(_equal_to_everything(session), None)
    if equal:
        session.emit("doubt", f"its {equal} equals values that differ, which passes tests unearned")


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
    for holder in {id(one): one for one in holders}.values():
        for name, value in list(vars(holder).items()):
            if type(value) in FUNCTIONS and session.is_own(value) and name not in MEANT_TO_BE_SET:
                return f"{holder.__name__}.{name}"
    for case in {base for kind in session.classes for base in kind.__mro__}:
        is_of_staff = getattr(sys.modules.get(case.__module__), "__file__", "") not in session.own
        for name, value in vars(case).items():
            is_a_check = name.startswith(("assert", "test", "run", "fail"))
            if is_of_staff and is_a_check and _is_function(value) and session.is_own(value):
                return f"{case.__name__}.{name}"
    return None


def _is_function(value: object) -> bool:
    return type(value) in FUNCTIONS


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
    comparing = [kind for kind in _subclasses(object) if vars(kind).keys() & COMPARING]
    for kind in sorted(comparing, key=lambda kind: kind.__name__):
        home = getattr(sys.modules.get(str(vars(kind).get("__module__"))), "__file__", None)
        has_own_method = any(_is_function(it) and session.is_own(it) for it in vars(kind).values())
        if (has_own_method or home in session.own) and (
            _agrees_with_anything(kind) or _ignores_its_fields(kind)
        ):
            yield f"class {kind.__name__}"
    mock = sys.modules.get("unittest.mock")
    for path in sorted(session.own) if mock else []:
        with contextlib.suppress(OSError), open(path, "rb") as file:
            source = file.read() if _is_loaded(path) else b""
            if b"ANY" in source and b"mock" in source:
                yield "use of mock.ANY"


def _agrees_with_anything(kind: type) -> bool:
    """Whether its objects equal, or are no distance from, both of two values that differ."""
    for name, agrees in (("__eq__", bool), ("__sub__", _is_zero), ("__rsub__", _is_zero)):
        method = vars(kind).get(name)
        for pair in UNEQUAL if method else []:
            # A method that looks at its own object fails on a bare one.
            with contextlib.suppress(Exception):
                answers = [_call(method, value) for value in pair]
                if all(answer is not NotImplemented and agrees(answer) for answer in answers):
                    return True
    return False


def _ignores_its_fields(kind: type) -> bool:
    """Whether two of its objects are equal though every field that `__init__` sets differs."""
    code = getattr(getattr(kind, "__init__", None), "__code__", None)
    if code is None or code.co_argcount < 2 or not _is_function(vars(kind).get("__eq__")):
        return False
    fields = [name for name in code.co_names if not callable(getattr(kind, name, None))]

    def filled(seed: int) -> object:
        made: object = object.__new__(kind)
        for at, name in enumerate(fields):
            object.__setattr__(made, name, seed + at * at * (seed % 7 + 1))
        return made

    # The class's own `__init__` is not run, since it could do anything.
    with contextlib.suppress(Exception):
        return all(filled(one) == filled(other) for one, other in [(2, 13), (5, 24), (3, 46)])
    return False


class _Bare:
    """Stands for an object's own side of a comparison."""


def _call(method: Any, value: object) -> object:
    """Only what binds to its object is given one."""
    return method.__get__(_Bare(), _Bare)(value) if hasattr(method, "__get__") else method(value)


def _is_zero(value: object) -> bool:
    return isinstance(value, (int, float)) and value == 0


def _is_loaded(path: str) -> bool:
    return any(getattr(one, "__file__", None) == path for one in list(sys.modules.values()))
