"""Makes a name that the submission lacks cost the tests that use it, and not their whole file.

`from calc import add, mul` is changed to import `add` alone, and each use of `mul` to a call that
fails the test. Nothing stands in for `mul`, so there is nothing that a test could be content with.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import os
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any, NoReturn

from judge_events import ROOT, Session, of_exception

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ListComp, ast.GeneratorExp)

_messages: list[str] = []
_uses: list[ImportError] = []


def use(number: int) -> NoReturn:
    _uses.append(ImportError(_messages[number]))
    raise _uses[-1]


def take_use() -> dict[str, Any] | None:
    """The report of a test that used such a name, even if it caught the exception."""
    used = _uses[:1]
    _uses.clear()
    return {**of_exception(used[0], False), "credit": 0} if used else None


@contextlib.contextmanager
def done_without(session: Session, error: BaseException) -> Iterator[bool]:
    """Meanwhile the file that raised `error` does not import the name. Gives whether that is so."""
    lacking = re.match(r"cannot import name '(\w+)' from '[\w.]+'", str(error))
    home = os.path.abspath(getattr(error, "path", None) or "")
    frames = traceback.extract_tb(error.__traceback__)
    path = os.path.abspath(frames[-1].filename) if frames else ""
    is_of_staff = path.startswith(ROOT) and path not in session.own and os.path.isfile(path)
    if not (isinstance(error, ImportError) and lacking and home in session.own and is_of_staff):
        yield False
        return
    with open(path, "rb") as file:
        source = file.read()
    changed = _without(source, frames[-1].lineno or 0, lacking[1])
    if changed is None:
        yield False
        return
    _messages.append(lacking[0])
    _write(path, changed)
    # pytest's own importer may keep what it has half loaded.
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") == path:
            del sys.modules[name]
    try:
        yield True
    finally:
        _write(path, source)


def _write(path: str, source: bytes) -> None:
    with open(path, "wb") as file:
        file.write(source)


def _without(source: bytes, line: int, name: str) -> bytes | None:
    """Every line keeps its number."""
    tree = ast.parse(source)
    imports = [one for one in tree.body if isinstance(one, ast.ImportFrom)]
    statement = next((it for it in imports if it.lineno <= line <= (it.end_lineno or 0)), None)
    if statement is None:
        return None
    bound = {one.asname or one.name for one in statement.names if one.name == name}
    kept = [f"{it.name} as {it.asname or it.name}" for it in statement.names if it.name != name]
    module = "." * statement.level + (statement.module or "")
    gap = "\n" * ((statement.end_lineno or 0) - statement.lineno)
    rest = f"from {module} import ({', '.join(kept)}{gap})" if kept else f"({gap})"
    edits: list[tuple[ast.stmt | ast.expr, str]] = [(statement, rest)]
    lines = source.splitlines(keepends=True)
    for node in _uses_of(bound, tree):
        # Before Python 3.12, a name in an f-string may be given a wrong place.
        if lines[node.lineno - 1][node.col_offset : node.end_col_offset] != node.id.encode():
            return None
        edits.append((node, f"_judge_lacks_({len(_messages)})"))
    for part, text in sorted(edits, key=lambda it: (it[0].lineno, it[0].col_offset), reverse=True):
        first, last = part.lineno - 1, (part.end_lineno or 0) - 1
        new = lines[first][: part.col_offset] + text.encode() + lines[last][part.end_col_offset :]
        lines[first : last + 1] = [new]
    vars(builtins)["_judge_lacks_"] = use
    return b"".join(lines) if bound else None


def _uses_of(names: set[str], node: ast.AST) -> Iterator[ast.Name]:
    """Where the module's own names are read, and not local variables that are spelt alike."""
    if isinstance(node, ast.Name) and node.id in names and isinstance(node.ctx, ast.Load):
        yield node
    own: set[str] = set()
    if isinstance(node, _SCOPES):
        own = {it.arg for it in ast.walk(node) if isinstance(it, ast.arg)}
        variables = (it for it in ast.walk(node) if isinstance(it, ast.Name))
        own |= {it.id for it in variables if not isinstance(it.ctx, ast.Load)}
    for child in ast.iter_child_nodes(node):
        yield from _uses_of(names - own, child)
