"""Runs the submission as a program, counting how often each of its own lines runs.

Its argument holds the bounds, as JSON. It stops as soon as a count is past its bound.
"""

import itertools
import json
import os
import sys
import threading
import types

import judge_harness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator  # noqa: F401
    from typing import Any  # noqa: F401

BOUNDS = json.loads(sys.argv.pop())
AT_MOST, ITEMS_AT_MOST, STEPS_AT_MOST = BOUNDS["runs"], BOUNDS["items"], BOUNDS["steps"]
PATH = os.environ["JUDGE_FILE"]
HOME = os.path.join(os.getcwd(), "")
# The program has to do what it does in any other run, so it is not told that it is counted.
HIDDEN = {name: os.environ.pop(name) for name in ("JUDGE_FILE", "JUDGE_FUNCTION", "JUDGE_RESULT")}
ENUMERATORS = ("permutations", "product", "combinations", "combinations_with_replacement")
IS_GENERATOR = 0x20

runs = {}  # type: dict[str, dict[int, int]]
totals = {"items": 0, "steps": 0}


def report(disturbed):
    # type: (bool) -> None
    lines = [
        {"file": os.path.basename(file), "line": line, "runs": count}
        for file in sorted(runs)
        for line, count in sorted(runs[file].items())
    ]
    os.environ.update(HIDDEN)
    judge_harness.answer(json.dumps(dict(totals, lines=lines, disturbed=disturbed)))


def stop():
    # type: () -> None
    sys.settrace(None)
    report(False)
    os._exit(0)


def tracer(file, position):
    # type: (str | None, int) -> Any
    """Follows one frame. Without a `file`, only its steps are counted."""
    last = [position]
    by_line = None if file is None else runs.setdefault(file, {})

    def trace(frame, event, _):
        # type: (types.FrameType, str, object) -> Any
        if event != "line":
            return trace
        here = frame.f_lasti
        if here <= last[0]:
            totals["steps"] += 1
            if STEPS_AT_MOST is not None and totals["steps"] > STEPS_AT_MOST:
                stop()
        last[0] = here
        if by_line is not None:
            line = frame.f_lineno or 0
            count = by_line[line] = by_line.get(line, 0) + 1
            if count > AT_MOST:
                stop()
        return trace

    return trace


def enter(frame, _event, _):
    # type: (types.FrameType, str, object) -> Any
    file = frame.f_code.co_filename
    if file in (DRIVER_FILE, HARNESS_FILE):
        return None
    is_own = file == PATH or file.startswith(HOME)
    is_from_eval = not os.path.isabs(file) and not file.startswith("<frozen")
    if not is_own and not is_from_eval:
        return None
    # A generator is entered again for each item, which its loop has counted already.
    if frame.f_code.co_flags & IS_GENERATOR:
        return tracer(file if is_own else None, frame.f_lasti)
    totals["steps"] += 1
    return tracer(file if is_own else None, -1)


def counted(items):
    # type: (Iterator[Any]) -> Iterator[Any]
    for item in items:
        totals["items"] += 1
        if totals["items"] > ITEMS_AT_MOST:
            stop()
        yield item


def counting(enumerator):
    # type: (Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]
    """These iterators run in C, where no line is seen."""
    return lambda *arguments, **options: counted(enumerator(*arguments, **options))


DRIVER_FILE = enter.__code__.co_filename
HARNESS_FILE = judge_harness.answer.__code__.co_filename
if ITEMS_AT_MOST is not None:
    for name in ENUMERATORS:
        setattr(itertools, name, counting(getattr(itertools, name)))

# Python 2 empties a module that nothing refers to.
driver, program = sys.modules["__main__"], types.ModuleType("__main__")
sys.modules["__main__"], program.__file__, sys.argv[0] = program, PATH, PATH
with open(PATH, "rb") as source:
    code = compile(source.read(), PATH, "exec")
threading.settrace(enter)
sys.settrace(enter)
try:
    eval(code, vars(program))
finally:
    was_disturbed = sys.gettrace() is not enter
    sys.settrace(None)
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    report(was_disturbed)
