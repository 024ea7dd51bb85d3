"""Turns a Python that is about to run a program into a server that forks once for each case.

Python imports this while it starts. Only the children return from the import, and each then runs
the program through the interpreter's own code, so that `__main__`, `sys.path`, tracebacks and exit
codes are those of a cold start. The server has a program's privileges and no more. It never runs
a student's code, and never reads an input or even the name of a file, so all students can share it.

A harness with a long start of its own is run by the server instead, up to where it calls
`sys.judge_fork`. Only the children return from that.
"""

import sys

MODULES_OF_A_COLD_START = set(sys.modules)

import _socket  # noqa: E402
import atexit  # noqa: E402
import gc  # noqa: E402
import os  # noqa: E402
from _io import BufferedReader, TextIOWrapper, _IOBase  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CONTROL = 3
OF_HARNESS, OF_PROGRAM = [part.split() for part in os.environ.pop("JUDGE_PRELOADS").split(";")]
ROOT = os.environ.pop("JUDGE_ROOT")
FORKS_LATE = os.environ.pop("JUDGE_FORKS_LATE", None)

# NumPy imports these by itself on first use, so no program can depend on whether they are loaded.
LAZY_IN_NUMPY = ["numpy.ma", "numpy.random"]

# `ended_normally` has been held against these versions.
MAY_EXIT_EARLY = (3, 7) <= sys.version_info[:2] <= (3, 13)
HANDLERS_OF_START_UP = atexit._ncallbacks()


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
    still_open = [one for one in made if type(one) in kinds and not one.closed] if kinds else []
    return not all(map(is_the_harness_input, still_open))


def is_the_harness_input(stream: object) -> bool:
    """Whether this is a layer of the empty `sys.stdin` that a student's function is given."""
    if type(stream) is TextIOWrapper:
        return is_the_harness_input(stream.buffer)
    if type(stream) is BufferedReader:
        return is_the_harness_input(stream.raw)
    return type(stream).__module__ == "judge_harness"


def finish_exit_handlers() -> bool:
    """They run last to first, so start-up's are still due. Those cannot be run apart from later
    ones, so this returns False if there are both."""
    if HANDLERS_OF_START_UP and atexit._ncallbacks() == HANDLERS_OF_START_UP + 1:
        atexit.unregister(exit_early)
        atexit._run_exitfuncs()
        return True
    return not HANDLERS_OF_START_UP


def exit_early() -> None:
    """An exit handler that skips tearing down, where nothing could tell."""
    try:
        plain_streams = sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__
        is_quiet = MAY_EXIT_EARLY and plain_streams and ended_normally() and not has_finalizers()
        if is_quiet and finish_exit_handlers():
            sys.stdout.flush()
            sys.stderr.flush()
            # C code may have output of its own buffered, which C's own `exit` writes.
            if "ctypes" in sys.modules:
                sys.modules["ctypes"].pythonapi.exit(0)
            if "cffi" not in sys.modules:
                os._exit(0)
    except Exception:
        pass
    # A full shutdown has to collect `__main__`, which the server froze.
    gc.unfreeze()


class Lookups:
    """A finder that finds nothing, and notes each top-level module that is looked for."""

    def __init__(self) -> None:
        self.names: "set[str]" = set()

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        self.names.add(name.partition(".")[0])


def load_the_harness(home: str) -> None:
    """From the copy beside this file, but under the paths that a cold start finds it by."""
    for name in ("judge_harness_content", "judge_harness_setup", "judge_harness"):
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = os.path.join(home, name + ".py")
        with open(os.path.join(os.path.dirname(__file__), name + ".py"), "rb") as source:
            exec(compile(source.read(), module.__file__, "exec"), vars(module))


def import_without_warnings(names: "list[str]") -> None:
    """A program's own import would have shown the warning, or with pytest's settings, failed."""
    if not names:
        return
    import warnings

    raised, show = [], warnings.showwarning
    warnings.showwarning = lambda *details, **_: raised.append(details)
    warnings.simplefilter("always")
    showing_all = warnings.filters[0]
    for name in names:
        __import__(name)
    warnings.filters.remove(showing_all)  # type: ignore[attr-defined]
    warnings.showwarning = show
    if raised:
        raise RuntimeError("a fork would lack the warnings of a cold start")


def preload(lookups: Lookups, home: str) -> float:
    """Returns the CPU seconds that went on what a cold start may not need."""
    for name in OF_HARNESS:
        __import__(name)
    sys.meta_path.insert(0, lookups)
    if "judge_harness" in OF_PROGRAM:
        load_the_harness(home)
    import_without_warnings(OF_PROGRAM)
    seconds = sum(os.times()[:2])
    import_without_warnings(LAZY_IN_NUMPY if "numpy" in sys.modules else [])
    sys.meta_path.remove(lookups)
    return sum(os.times()[:2]) - seconds


def shadows_any(looked_for: "set[str]") -> bool:
    """Whether a cold start could have found a file of the submission, such as its `random.py`."""
    for _, folders, files in os.walk(ROOT):
        if any(name.partition(".")[0] in looked_for for name in folders + files):
            return True
    return False


def forget_the_submissions_folders() -> None:
    """`PYTHONPATH` may name one, and Python remembers that it was missing or empty."""
    for folder in list(sys.path_importer_cache):
        if folder.startswith(os.path.dirname(ROOT)):
            del sys.path_importer_cache[folder]


def reseed() -> None:
    """Python does this for `random` in every fork, but NumPy does not for its own generator."""
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def close_own_streams() -> None:
    """Otherwise one student could leave something in them, through `/proc`, for the next."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    os.close(nothing)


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


def start() -> None:
    home = os.getcwd()
    os.chdir("/")
    cover_tracks()
    lookups = Lookups()
    spare_seconds = preload(lookups, home)
    if FORKS_LATE:
        os.chdir(home)
        vars(sys)["judge_fork"] = lambda: or_die(lambda: serve(home, lookups, spare_seconds))
    else:
        serve(home, lookups, spare_seconds)


def or_die(work: "Callable[[], None]") -> None:
    try:
        work()
    except BaseException:
        os._exit(1)


def serve(home: str, lookups: Lookups, spare_seconds: float) -> None:
    """A request is three descriptors, and a reply the status, CPU microseconds and peak KiB."""
    control = _socket.socket(fileno=CONTROL)
    os.chdir("/")
    if len(os.listdir("/proc/self/task")) > 1:
        raise RuntimeError("a fork would lack the threads of a cold start")
    sys.stdout.flush()
    sys.stderr.flush()
    seconds = sum(os.times()[:2]) - spare_seconds
    forget_the_submissions_folders()
    close_own_streams()
    # Children leave the server's objects alone, which saves copying the pages that hold them.
    gc.freeze()
    with open("/proc/self/statm", "rb") as sizes:
        resident_kib = int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024
    control.send(b"0 %d %d" % (int(1e6 * seconds), resident_kib))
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
            os.chdir(home)
            if lookups.names and shadows_any(lookups.names):
                control.send(b"refused")
                os._exit(1)
            control.close()
            os.setsid()
            reseed()
            return
        _, status, usage = os.wait4(child, 0)
        cpu = int(1e6 * (usage.ru_utime + usage.ru_stime))
        control.send(b"%d %d %d" % (status, cpu, usage.ru_maxrss))


atexit.register(exit_early)
or_die(start)
