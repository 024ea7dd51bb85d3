"""Says how an example of a doctest failed, whichever framework ran it."""

from __future__ import annotations

import re
import textwrap

LONGEST_VALUE = 600
LONGEST_IN_A_LINE = 60

# How doctest words a failure for unittest, which keeps nothing else of it.
_IN_WORDS = re.compile(
    r"^Failed example:\n(?P<source>(?: {4}.*\n|\n)+)"
    r"(?:Expected nothing\n|Expected:\n(?P<want>(?: {4}.*\n)+))"
    r"(?:Got nothing|Got:\n(?P<got>(?: {4}.*\n?)+))",
    re.MULTILINE,
)


def of_mismatch(source: str, want: str, got: str) -> dict[str, str]:
    """The message has the gist, and the trace the whole."""
    differs_at = next((at for at, pair in enumerate(zip(want, got)) if len(set(pair)) > 1), None)
    differs_at = min(len(want), len(got)) if differs_at is None else differs_at
    wanted, given = (_in_a_line(value, differs_at) for value in (want, got))
    values = [_around(value, differs_at, LONGEST_VALUE) for value in (want, got)]
    return {
        "status": "failed",
        "message": f"`{_in_a_line(source, 0)}`: expected {wanted}, got {given}",
        "trace": f"{shown(source)}\nExpected:\n{_block(values[0])}\nGot:\n{_block(values[1])}",
    }


def in_words_of_unittest(message: str) -> dict[str, str] | None:
    found = _IN_WORDS.search(message)
    if not found:
        return None
    return of_mismatch(*(re.sub(r"(?m)^ {4}", "", part or "") for part in found.groups()))


def shown(source: str) -> str:
    """An example, as it is typed at Python's prompt."""
    return ">>> " + _around(source, 0, LONGEST_VALUE).rstrip("\n").replace("\n", "\n... ")


def _block(value: str) -> str:
    return textwrap.indent(value.rstrip("\n") if value else "nothing", "    ")


def _in_a_line(value: str, at: int) -> str:
    return " ".join(_around(value, at, LONGEST_IN_A_LINE).split()) or "nothing"


def _around(text: str, at: int, length: int) -> str:
    """A long text is cut so that what is at this place stays."""
    start = max(0, min(at - length // 2, len(text) - length))
    before, after = "..." * (start > 0), "..." * (start + length < len(text))
    return before + text[start : start + length] + after
