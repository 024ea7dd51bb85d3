"""Runs the doctests of the staff's docstrings and text files, and tells `judge` of each."""

from __future__ import annotations

import doctest
import json
import os
import sys
from typing import Any

import judge_examples
import judge_tripwire
from judge_events import ROOT, Session, as_id, imported, of_exception


class Doctests:
    """Those of one of the staff's files."""

    def __init__(self, session: Session, file: str) -> None:
        self.session = session
        self.file = file
        # The student's file that has what the docstrings are of.
        self.module: str | None = session.setup["modules"].get(file)
        with open(ROOT + file, encoding="utf-8-sig") as text:
            whole = text.read()
        read: dict[str, Any] = {"docstrings": [[file, "", whole]], "options": []}
        if self.module:
            read = json.loads(whole)
        self.docstrings: list[list[str]] = read["docstrings"]
        self.flags = 0
        for option in read["options"]:
            self.flags |= doctest.OPTIONFLAGS_BY_NAME.get(option, 0)

    def names(self) -> dict[str, Any]:
        if not self.module:
            sys.path.insert(0, os.path.dirname(ROOT + self.file))
            return {"__name__": "__main__"}
        if not os.path.isfile(ROOT + self.module):
            raise ImportError(f"{self.module} was not handed in")
        sys.argv = [self.module]
        return vars(imported(self.module))

    def run(self) -> None:
        self.session.emit("hook", {"file": self.file})
        try:
            names = self.names()
        except BaseException as error:
            self.session.emit("broken", {**of_exception(error, False), "file": self.file})
            return
        for test, owner, text in self.docstrings:
            if self.session.wants(as_id(test)):
                self.session.emit("start", as_id(test))
                report = self.report_on(test, owner, text, names)
                self.session.emit("end", {**report, "id": as_id(test), "file": self.file})

    def report_on(self, test: str, owner: str, text: str, names: dict[str, Any]) -> dict[str, Any]:
        try:
            examples = judge_examples.parsed(text, test)
        except ValueError as error:
            return of_exception(error, False)
        report = judge_examples.run(examples, test, names, self.flags)
        # A student may write a function only to hold doctests, which the solution then lacks.
        is_asked_for = owner and not self.session.setup["is_a_students"]
        if report["status"] == "passed" and is_asked_for and owner not in names:
            # A built-in function of that name has answered in its place.
            return of_exception(NameError(f"name '{owner}' is not defined"), False)
        return report


def main() -> None:
    session = Session()
    # They are read first, since the submission could write to them.
    files = [Doctests(session, file) for file in session.files]
    judge_tripwire.watch_hidden_tests(session)
    session.open_the_root()
    for doctests in files:
        doctests.run()
    session.emit("idle", {})
    judge_tripwire.report(session)
    session.finish()


main()
