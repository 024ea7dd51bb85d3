"""Runs the submission as a program, counting how often each of its own lines runs.

It stops at the first line that runs more often than the argument allows.
"""

import json
import os
import sys
import threading
import types

import judge_harness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

PATH, CAP = os.environ["JUDGE_FILE"], int(sys.argv.pop())
HOME = os.path.join(os.getcwd(), "")
runs = {}  # type: dict[tuple[str, int], int]


def report(disturbed):
    # type: (bool) -> None
    (file, line), most = max(sorted(runs.items()) or [((PATH, 0), 0)], key=lambda item: item[1])
    hottest = {"file": os.path.basename(file), "line": line, "runs": most, "disturbed": disturbed}
    judge_harness.answer(json.dumps(hottest))


def count(frame, event, _):
    # type: (types.FrameType, str, object) -> Any
    if event == "line":
        place = (frame.f_code.co_filename, frame.f_lineno)
        runs[place] = runs.get(place, 0) + 1
        if runs[place] > CAP:
            report(False)
            os._exit(0)
    return count


def enter(frame, _event, _):
    # type: (types.FrameType, str, object) -> Any
    file = frame.f_code.co_filename
    is_own = file == PATH or file.startswith(HOME) and not file.startswith(HOME + "judge_")
    return count if is_own else None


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
