"""Turns a Python that is about to run a program into a server that forks once for each case.

Python imports this while it starts. Only the children return from the import, and each then runs
the program through the interpreter's own code, so that `__main__`, `sys.path`, tracebacks and exit
codes are those of a cold start. The server has a program's privileges and no more. It never runs
the student's code, and never reads an input.
"""

import sys

MODULES_OF_A_COLD_START = set(sys.modules)

import _socket  # noqa: E402
import atexit  # noqa: E402
import gc  # noqa: E402
import os  # noqa: E402
from _io import _IOBase  # noqa: E402

CONTROL = 3

# `ended_normally` has been held against these versions. Exit handlers run last to first, so any
# that start-up has registered would be skipped.
MAY_EXIT_EARLY = (3, 7) <= sys.version_info[:2] <= (3, 13) and not atexit._ncallbacks()


def ended_normally() -> bool:
    """Python removes `__file__` once the program has returned or crashed, but not on `exit()`."""
    main = vars(sys.modules["__main__"])
    return "__file__" not in main and not hasattr(sys, "last_value")


def has_finalizers() -> bool:
    """Whether a full shutdown would run code: `__del__`, a generator's end, a file's flush."""
    made = gc.get_objects()
    kinds = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
    if any(not issubclass(kind, _IOBase) for kind in kinds):
        return True
    return bool(kinds) and any(type(one) in kinds and not one.closed for one in made)


def exit_early() -> None:
    """Runs after all other exit handlers, and skips tearing down where nothing could tell."""
    try:
        plain_streams = sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__
        if MAY_EXIT_EARLY and plain_streams and ended_normally() and not has_finalizers():
            # C code may have output of its own buffered.
            if "ctypes" not in sys.modules and "cffi" not in sys.modules:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)
    except Exception:
        pass
    # A full shutdown has to collect `__main__`, which the server froze.
    gc.unfreeze()


def cover_tracks() -> None:
    own_folder = os.path.dirname(__file__)
    sys.path.remove(own_folder)
    sys.path_importer_cache.pop(own_folder, None)
    rest = os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]
    os.environ.update({"PYTHONPATH": rest} if rest else {})
    ours = sys.modules["sitecustomize"]
    for name in set(sys.modules) - MODULES_OF_A_COLD_START | {"sitecustomize"}:
        del sys.modules[name]
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours


def serve() -> None:
    """A request is three descriptors, and a reply the status, CPU microseconds and peak KiB."""
    control, home = _socket.socket(fileno=CONTROL), os.getcwd()
    os.chdir("/")
    cover_tracks()
    # Children leave the server's objects alone, which saves copying the pages that hold them.
    gc.freeze()
    control.send(b"0 %d 0" % int(1e6 * sum(os.times()[:2])))
    while True:
        _, passed, _, _ = control.recvmsg(1, 64)
        if not passed:
            os._exit(0)
        streams = memoryview(passed[0][2]).cast("i")
        child = os.fork()
        for target, stream in enumerate(streams):
            if not child:
                os.dup2(stream, target)
            os.close(stream)
        if not child:
            control.close()
            os.setsid()
            os.chdir(home)
            return
        _, status, usage = os.wait4(child, 0)
        cpu = int(1e6 * (usage.ru_utime + usage.ru_stime))
        control.send(b"%d %d %d" % (status, cpu, usage.ru_maxrss))


atexit.register(exit_early)
try:
    serve()
except BaseException:
    os._exit(1)
