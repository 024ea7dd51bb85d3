"""Gives a driver the student's function, without running the student's program.

Python 2 has to read the harness too, which is why its types are in comments.
"""

import __future__

import ast
import io
import json
import os
import sys
import traceback
import types

from judge_harness_content import as_json, as_text
from judge_harness_setup import BUILT_IN, set_up_statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable  # noqa: F401

FUTURE_FLAGS = sum(getattr(__future__, name).compiler_flag for name in __future__.all_feature_names)


class _ReadsInput(BaseException):
    """Ends a statement that has turned out to be part of the program."""


class _NoInput(io.RawIOBase):
    """Stops whatever reads it while the source is loaded, and is empty afterwards."""

    is_loading = True

    def readable(self):
        # type: () -> bool
        return True

    def fileno(self):
        # type: () -> int
        return os.open(os.devnull, os.O_RDONLY)

    def readinto(self, buffer):
        # type: (Any) -> int
        if self.is_loading:
            raise _ReadsInput
        return 0


def _let_reads_escape(tree):
    # type: (ast.Module) -> None
    """Keeps a loop that asks again after a bare `except:` from swallowing `_ReadsInput`."""
    BUILT_IN["_JudgeReadsInput"] = _ReadsInput
    model = ast.parse("try: pass\nexcept _JudgeReadsInput: raise").body[0]  # type: Any
    for node in ast.walk(tree):
        handlers = getattr(node, "handlers", [])
        if any(one.type is None or "BaseException" in ast.dump(one.type) for one in handlers):
            handlers.insert(0, model.handlers[0])


def _run_notebook(path):
    # type: (str) -> dict[str, Any]
    """Runs every cell, past any statement that fails or reads the input."""
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = path
    sys.path += [os.path.dirname(path) or ".", os.environ["JUDGE_NOTEBOOK"]]
    __import__("judge_notebook").run(vars(module), goes_on=True)
    return vars(module)


def _run_definitions(path, function):
    # type: (str, str) -> dict[str, Any]
    """Runs the top-level statements that are not part of the program, past any that fail."""
    with open(path, "rb") as file:
        source = file.read()
    if b"__import__('judge_notebook')" in source[:200]:
        return _run_notebook(path)
    flags = compile(source, path, "exec", 0, True).co_flags & FUTURE_FLAGS
    tree = ast.parse(source, path)
    _let_reads_escape(tree)
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = path
    folder = os.path.dirname(path)
    if folder:
        # In a project it may be a module of a package, or a script among its neighbours.
        sys.path.append(folder)
        if sys.version_info[0] > 2:
            module.__package__ = folder.replace("/", ".")
    for statement in set_up_statements(tree, function):
        tree.body = [statement]
        try:
            eval(compile(tree, path, "exec", flags, True), vars(module))
        except (SystemExit, _ReadsInput):
            pass
        except Exception:
            traceback.print_exc()
    return vars(module)


def load():
    # type: () -> Callable[..., Any]
    """The student's function. Read the input first: it is closed to the student's code."""
    path, name = os.environ["JUDGE_FILE"], os.environ["JUDGE_FUNCTION"]
    stdout, no_input = sys.stdout, _NoInput()
    with open(os.devnull, "w") as nowhere:
        sys.stdin, sys.stdout = io.TextIOWrapper(io.BufferedReader(no_input)), nowhere
        names = _run_definitions(path, name)
    sys.stdout, no_input.is_loading = stdout, False
    holders = [
        value for value in names.values() if getattr(value, "__module__", "") == "submission"
    ]
    holders = [
        value
        for value in holders
        if not isinstance(value, types.FunctionType) and hasattr(value, name)
    ]
    found = names.get(name)  # type: Callable[..., Any] | None
    if found is None and len(holders) == 1 and callable(holders[0]):
        found = getattr(holders[0](), name)
    if not callable(found):
        sys.exit("judge: " + path + " does not define a function " + name)
    return found


def answer(value):
    # type: (object) -> None
    """Makes `value` the output. With None, what was printed is the output."""
    if value is not None:
        with open(os.environ["JUDGE_RESULT"], "w") as result:
            result.write(as_text(value) + "\n")


def call_with_json():
    # type: () -> None
    arguments = json.load(sys.stdin)
    answer(as_json(load()(*arguments)))
