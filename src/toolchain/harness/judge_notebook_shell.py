"""IPython as a kernel has it, with no screen, no history on disk and no talk of its own."""

from __future__ import annotations

import ast
import atexit
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

import judge_notebook_plots
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics import execution
from traitlets.config import Config

# These run the student's own code, so what is printed under them is the student's.
WATCHING = {"time", "timeit", "capture", "prun", "run"}
# There is no network, and these would try for seconds to reach one.
INSTALLS = re.compile(
    r"\s*(\S*python[\d.]* -m )?(\S*/)?(pip[\d.]*|conda|mamba|apt(-get)?) .*install"
)


class Result:
    def __init__(self) -> None:
        self.errors: list[BaseException] = []
        # That of the last expression, if Jupyter would show it.
        self.value: object = None


class Compiler(CachingCompiler):
    """Gives a cell's code the file and the lines that it has in the notebook's script."""

    file = "<cell>"
    lines_before = 0

    def cache(self, *_: Any, **__: Any) -> str:
        return self.file

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        before = "\n" * self.lines_before if filename == self.file else ""
        tree: ast.AST = super().ast_parse(before + source, filename, symbol)
        return tree


class LastValue(DisplayHook):
    """A cell's last value is kept, and is no output."""

    def compute_format_data(self, result: object) -> tuple[dict[str, Any], dict[str, Any]]:
        self.shell.result.value = result
        return {}, {}

    def write_output_prompt(self) -> None:
        pass


class Shell(InteractiveShell):
    result = Result()
    # The cell that is being run, and its first line.
    _source = ""
    _first_line = 1
    _may_run_next: Callable[[], bool]
    _goes_on = False

    @classmethod
    def start(cls, module: ModuleType) -> Shell:
        config = Config()
        config.HistoryManager.enabled = False
        make = cls if cls.initialized() else cls.instance
        shell: Shell = make(
            config=config,
            user_module=module,
            ipython_dir=tempfile.mkdtemp(),
            compiler_class=Compiler,
            displayhook_class=LastValue,
        )
        # It would empty the notebook's names, and refuse `open(0)`.
        atexit.unregister(shell.atexit_operations)
        shell.user_ns.pop("open", None)
        shell.set_hook("show_in_pager", lambda *_, **__: None)
        shell.display_formatter.format = as_printed
        vars(execution)["print"] = lambda *_, **__: None
        warnings.filterwarnings("ignore", "To exit: use")
        sys.path.append("")
        return shell

    def run(
        self,
        source: str,
        place: tuple[str, int] = ("<cell>", 1),
        may_run_next: Callable[[], bool] = lambda: True,
        goes_on: bool = False,
    ) -> Result:
        """Runs a cell, which begins at a file and a line. It asks before each statement."""
        judge_notebook_plots.close_all()
        self.result = Result()
        self.compile.file, self._first_line = place
        self._source, self._may_run_next, self._goes_on = source, may_run_next, goes_on
        self.run_cell(source, store_history=True)
        return self.result

    def run_cell(self, raw_cell: str, *more: Any, **options: Any) -> Any:
        """A magic such as `%%capture` calls this with a part of the cell."""
        start = max(0, self._source.rfind(raw_cell.strip()))
        self.compile.lines_before = self._first_line - 1 + self._source.count("\n", 0, start)
        return super().run_cell(raw_cell, *more, **options)

    async def run_code(self, code_obj: CodeType, result: Any = None, **options: Any) -> bool:
        """Tells whether the rest of the cell is to be left."""
        judge_notebook_plots.let_show_close()
        has_failed = not self._may_run_next() or await super().run_code(code_obj, result, **options)
        return bool(has_failed) and not self._goes_on

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if error is not None:
            self.result.errors.append(error)

    def _format_exception_for_storage(self, _: BaseException) -> dict[str, Any]:
        """No history is kept, and this would take longer than most notebooks do."""
        return {}

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str]:
        """Plots are drawn as `MPLBACKEND` says, whatever the notebook asks for."""
        return gui, os.environ.get("MPLBACKEND", "")

    def aside(self, magic: str = "") -> contextlib.AbstractContextManager[object]:
        """What a magic or a command prints is no output of the program, unless that is captured."""
        is_output = magic not in WATCHING and sys.stdout is sys.__stdout__
        return contextlib.redirect_stdout(sys.stderr) if is_output else contextlib.nullcontext()

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        with self.aside(magic_name):
            if not INSTALLS.match(f"{magic_name} {line}"):
                return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        with self.aside(magic_name):
            return super().run_cell_magic(magic_name, line, cell)

    def system(self, cmd: str) -> None:
        """IPython's own needs a terminal. The command gets none of the program's input."""
        command = self.var_expand(cmd, depth=1)
        ran = subprocess.run(
            "" if INSTALLS.match(command) else command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.user_ns["_exit_code"] = ran.returncode
        with self.aside():
            sys.stdout.write(ran.stdout.decode(errors="replace"))


def as_printed(value: object, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
    """What is given to `display` is output, as if it were printed. A plot is not."""
    is_plot = type(value).__module__.startswith("matplotlib")
    return ({} if is_plot else {"text/plain": str(value)}), {}
