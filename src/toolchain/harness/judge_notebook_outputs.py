"""Writes down what Jupyter would show under each cell. `judge` asks for that only in a run that
has nothing hidden in it, since students read it."""

from __future__ import annotations

import base64
import json
import os
import sys
from typing import Any

from judge_notebook_shell import Shell
from judge_notebook_stand_ins import Idle

# The file's being there is what asks for it.
FILE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "outputs")
# Characters that one cell prints, and bytes for the whole notebook.
MOST_PRINTED = 20_000
MOST_KEPT = 4 * 1024 * 1024
MEDIA = "text/plain text/html text/markdown text/latex image/png image/jpeg image/svg+xml".split()
LEFT_OUT = {"output_type": "left_out"}


class Copying:
    """A stream that also tells `outputs` what is written to it."""

    def __init__(self, outputs: Outputs, name: str) -> None:
        self._outputs, self._name, self._stream = outputs, name, getattr(sys, name)

    def write(self, text: str) -> Any:
        written = self._stream.write(text)
        self._outputs.add_printed(self._name, text)
        return written

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class Outputs:
    """Those of the cell that is running, as nbformat 4 has them."""

    def __init__(self, shell: Shell) -> None:
        self.process = os.getpid()
        self.kept: list[dict[str, Any]] = []
        self.printed = 0
        self.room = MOST_KEPT
        os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        sys.stdout, sys.stderr = Copying(self, "stdout"), Copying(self, "stderr")
        # The shell has put plain printing in the place of IPython's own formats.
        del shell.display_formatter.format
        shell.display_formatter.active_types = MEDIA
        shell.display_pub.publish = self.add_data
        shell.display_pub.clear_output = self.clear
        keep_value = shell.displayhook.compute_format_data

        def show_value(value: object) -> Any:
            # What `grader.check` gives here is our stand-in, and no output of the student's.
            if not isinstance(value, Idle):
                self.add_data(*shell.display_formatter.format(value))
            return keep_value(value)

        shell.displayhook.compute_format_data = show_value

    def add_printed(self, name: str, text: str) -> None:
        fitting = text[: max(0, MOST_PRINTED - self.printed)]
        self.printed += len(text)
        if fitting and self.kept and self.kept[-1].get("name") == name:
            self.kept[-1]["text"] += fitting
        elif fitting:
            self.kept.append({"output_type": "stream", "name": name, "text": fitting})
        if fitting != text:
            self.leave_out()

    def add_data(self, data: dict[str, Any], *_: object, **__: object) -> None:
        forms = {}
        for media, content in data.items():
            text = base64.b64encode(content).decode() if isinstance(content, bytes) else content
            if isinstance(text, str):
                forms[media] = text
        if not forms:
            return
        output = {"output_type": "display_data", "data": forms}
        if size_of(output) > self.room:
            self.leave_out()
        else:
            self.room -= size_of(output)
            self.kept.append(output)

    def leave_out(self) -> None:
        if self.kept[-1:] != [LEFT_OUT]:
            self.kept.append(LEFT_OUT)

    def clear(self, *_: object, **__: object) -> None:
        self.room += sum(size_of(output) for output in self.kept if "data" in output)
        self.kept, self.printed = [], 0

    def finish_cell(self, path: str, cell: int) -> None:
        self.room -= min(self.printed, MOST_PRINTED)
        outputs = [LEFT_OUT] if self.kept and self.room < -MOST_PRINTED else self.kept
        line = json.dumps({"path": path, "cell": cell, "outputs": outputs}, ensure_ascii=False)
        if os.getpid() == self.process:
            with open(FILE, "ab") as file:
                file.write(line.encode(errors="replace") + b"\n")
        self.kept, self.printed = [], 0


def size_of(output: dict[str, Any]) -> int:
    return len(json.dumps(output))


def if_asked_for(shell: Shell) -> Outputs | None:
    return Outputs(shell) if os.path.exists(FILE) else None
