"""Gives a driver the student's function, without running the student's program.

Python 2 has to read this file too, which is why its types are in comments.
"""

import __future__

import ast
import json
import os
import sys
import traceback
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable  # noqa: F401

DEFINITIONS = ("FunctionDef", "AsyncFunctionDef", "ClassDef", "Lambda")
READERS = ("input", "raw_input", "stdin", "fileinput")
FUTURE_FLAGS = sum(getattr(__future__, name).compiler_flag for name in __future__.all_feature_names)


def _name(node):
    # type: (ast.AST) -> str
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _uses(node):
    # type: (ast.AST) -> set[str]
    """The functions that running `node` calls, and the readers that it touches."""
    used = set()
    if isinstance(node, ast.Call):
        used.add(_name(node.func))
    if _name(node) in READERS:
        used.add(_name(node))
    for child in ast.iter_child_nodes(node):
        if type(child).__name__ not in DEFINITIONS:
            used |= _uses(child)
    return used


def _program_parts(tree, function):
    # type: (ast.Module, str) -> set[str]
    """The names that lead to a read of the input or to a call of `function`."""
    parts = set(READERS) | {function}
    defined = [
        (node.name, _uses(node)) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)
    ]
    for _ in defined:
        parts |= {name for name, used in defined if used & parts}
    return parts


def _setup(statements, program, nested):
    # type: (list[ast.stmt], set[str], bool) -> list[ast.stmt]
    """The statements that are not the program, also from within the blocks that hold it."""
    kept = []  # type: list[ast.stmt]
    for statement in statements:
        is_guard = isinstance(statement, ast.If) and "__name__" in ast.dump(statement.test)
        if type(statement).__name__ in DEFINITIONS:
            kept.append(statement)
        elif is_guard or _uses(statement) & program:
            if not isinstance(statement, (ast.For, ast.While)):
                kept += _setup(getattr(statement, "body", []), program, True)
        elif not (nested and isinstance(statement, (ast.Expr, ast.While))):
            kept.append(statement)
    return kept


def _run_definitions(path, function):
    # type: (str, str) -> dict[str, Any]
    """Runs the top-level statements that are not part of the program, past any that fail."""
    with open(path, "rb") as file:
        source = file.read()
    flags = compile(source, path, "exec", 0, True).co_flags & FUTURE_FLAGS
    tree = ast.parse(source, path)
    program = _program_parts(tree, function)
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = path
    for statement in _setup(tree.body, program, False):
        tree.body = [statement]
        try:
            eval(compile(tree, path, "exec", flags, True), vars(module))
        except SystemExit:
            pass
        except Exception:
            traceback.print_exc()
    return vars(module)


def load():
    # type: () -> Callable[..., Any]
    """The student's function. Read the input first: it is closed to the student's code."""
    path, name = os.environ["JUDGE_FILE"], os.environ["JUDGE_FUNCTION"]
    stdout = sys.stdout
    with open(os.devnull, "w") as nowhere:
        sys.stdin, sys.stdout = open(os.devnull), nowhere
        names = _run_definitions(path, name)
    sys.stdout = stdout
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
            result.write(str(value) + "\n")


def _plain(value):
    # type: (Any) -> Any
    """JSON for NumPy's values, and a description that matches no golden for anything else."""
    return value.tolist() if hasattr(value, "tolist") else "<" + type(value).__name__ + ">"


def call_with_json():
    # type: () -> None
    arguments = json.load(sys.stdin)
    answer(json.dumps(load()(*arguments), default=_plain))
