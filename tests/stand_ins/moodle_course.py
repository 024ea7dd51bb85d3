"""What Moodle keeps of an assignment, and the rules by which that changes."""

import html
import re
from typing import Any

from serving import TEACHER, Json, Lms

NO_GRADE = -1.0
HTML = 1
PLAIN = 2
# Those that survive Moodle's cleaning of HTML.
TAGS = "p|br|pre|b|i|em|strong|code|div|span|hr|a|ul|ol|li|small"


def cleaned(text: str) -> str:
    return re.sub(rf"<(?!/?(?:{TAGS})\b)/?[a-zA-Z][^>]*>", "", text)


def as_seen(comment: Json) -> str:
    """The text that a student reads on the page."""
    if comment["format"] == PLAIN:
        return str(comment["text"])
    lines = re.sub(r"<br ?/?>|</p>|</pre>", "\n", cleaned(comment["text"]))
    return html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", "", lines))


class Course(Lms):
    """A student may also have `extension`, `workflow`, `locked`, `overridden` (the gradebook's
    grade), `reopened` and `looked` (at the page, which makes a row).

    An attempt may be a `draft`. A file may have a `folder`, and the `fault` `refused` or `short`.
    """

    PAGE = "/learn/mod/assign/view.php?id=42"
    SETTINGS = {
        # Below 0 a scale of three, and 0 for no grade.
        "points": 100,
        "due": None,
        "rubric": False,
        "blind": False,
        "revealed": False,
        "groups": False,
        "workflow": False,
        # In the gradebook.
        "hidden": False,
        "feedback_comments": True,
        "feedback_files": False,
        # With a grade to pass, attempts are reopened until it is reached.
        "pass": None,
        "services": True,
        "maintenance": False,
        "downloads": True,
        "uploads": True,
        "upload_limit": 2 << 20,
        "lacks": [],
        "files_on_other_origin": False,
    }

    def __init__(self, origins: dict[str, str], settings: Json, students: list[Json]) -> None:
        # The attempts of each user and group. A group's has user 0, and a user's has group 0.
        self.rows: dict[tuple[int, int], list[Json]] = {}
        self.drafts: dict[int, list[Json]] = {}
        self.has_expired = False
        super().__init__(origins, settings, students)

    def enrol(self, student: Json) -> None:
        self.students[student["id"]] = {**student, "grades": {}, "number": self.new_id() - 89_500}

    def take_history(self, student: Json) -> None:
        for attempt in student.get("attempts", []):
            self.do_submit(student["id"], **attempt)
        if student.get("looked"):
            self.add_row((student["id"], 0), "new")
        if student.get("reopened"):
            self.do_reopen(student["id"])

    def is_blind(self) -> bool:
        return bool(self.settings["blind"] and not self.settings["revealed"])

    def participants(self) -> list[Json]:
        return [student for student in self.students.values() if not student.get("inactive")]

    def owner(self, student: Json) -> tuple[int, int]:
        if not self.settings["groups"]:
            return (student["id"], 0)
        return (0, student["group"]["id"] if student.get("group") else 0)

    def team(self, student: Json) -> list[Json]:
        if not self.settings["groups"]:
            return [student]
        return [other for other in self.participants() if self.owner(other) == self.owner(student)]

    def attempts(self, student: Json) -> list[Json]:
        return self.rows.get(self.owner(student), [])

    def latest(self, student: Json) -> int:
        attempts = self.attempts(student)
        return int(attempts[-1]["number"]) if attempts else 0

    def add_row(self, owner: tuple[int, int], status: str, number: int | None = None) -> Json:
        rows = self.rows.setdefault(owner, [])
        if number is None:
            number = rows[-1]["number"] + 1 if rows else 0
        row = {"id": self.new_id(), "owner": owner, "number": number, "status": status}
        rows.append({**row, "at": self.now, "files": [], "text": ""})
        return rows[-1]

    def open_row(self, owner: tuple[int, int]) -> Json:
        rows = self.rows.get(owner)
        return (
            rows[-1] if rows and rows[-1]["status"] != "submitted" else self.add_row(owner, "new")
        )

    def grade_row(self, student: Json, number: int) -> Json:
        """Makes it if need be, and the attempt too."""
        if all(row["number"] != number for row in self.attempts(student)):
            self.add_row(self.owner(student), "new", number)
        if number not in student["grades"]:
            row = {"id": self.new_id(), "number": number, "grade": NO_GRADE, "grader": -1}
            student["grades"][number] = {**row, "at": self.now, "comment": None, "files": []}
        grade: Json = student["grades"][number]
        return grade

    def is_released(self, student: Json) -> bool:
        return not self.settings["workflow"] or student.get("workflow") == "released"

    def in_gradebook(self, student: Json) -> Any:
        if "overridden" in student:
            return student["overridden"]
        if self.is_blind() or not self.is_released(student):
            return None
        grades = [row["grade"] for _, row in sorted(student["grades"].items())]
        return next((grade for grade in reversed(grades) if grade >= 0), None)

    def takes(self, student: Json, grade: float) -> bool:
        if self.settings["rubric"] or student.get("locked") or "overridden" in student:
            return False
        points = self.settings["points"]
        return grade == NO_GRADE or (1 <= grade < 4 if points < 0 else 0 <= grade <= points)

    def outcome(self, student: Json) -> Json:
        grades = [row for _, row in sorted(student["grades"].items())]
        scores = [row["grade"] for row in grades if row["grade"] != NO_GRADE]
        comments = [row["comment"] for row in grades if row["comment"]]
        return {
            "score": scores[-1] if scores else None,
            "feedback": [as_seen(comment) for comment in comments if comment["text"]],
            "stored": [comment["text"] for comment in comments],
            "files": [file["text"] for row in grades for file in row["files"]],
            "visible": bool(grades) and self.is_released(student) and not self.settings["hidden"],
            "workflow": student.get("workflow", ""),
            "attempts": [row["status"] for row in self.attempts(student)],
        }

    def do_submit(
        self,
        student: int,
        files: list[Json] | None = None,
        at: int | None = None,
        text: str = "",
        draft: bool = False,
        in_place: bool = False,
    ) -> None:
        """`in_place` edits the attempt that is there, as where there is no Submit button."""
        owner = self.owner(self.students[student])
        row = self.rows[owner][-1] if in_place else self.open_row(owner)
        row.update(at=at or self.tick(600), text=text, status="draft" if draft else "submitted")
        row["files"] = [self.keep(file) for file in files or []]
        if self.settings["groups"]:
            for member in self.team(self.students[student]):
                own = self.open_row((member["id"], 0))
                own["status"] = row["status"] if member["id"] == student else "draft"
                own["number"] = row["number"]

    def do_reopen(self, student: int) -> None:
        self.add_row(self.owner(self.students[student]), "reopened")

    def by_hand(self, student: int, by: int) -> Json:
        row = self.grade_row(self.students[student], self.latest(self.students[student]))
        row.update(at=self.tick(600), grader=by)
        return row

    def do_grade(self, student: int, score: float | None, by: int = TEACHER) -> None:
        self.by_hand(student, by)["grade"] = NO_GRADE if score is None else float(score)

    def do_comment(
        self,
        student: int,
        text: str,
        file: Json | None = None,
        plain: bool = False,
        by: int = TEACHER,
    ) -> None:
        """Types below what is in the box. An uploaded worksheet leaves -1 as the grader."""
        row = self.by_hand(student, by)
        if text:
            before = row["comment"] or {"text": "", "format": PLAIN if plain else HTML}
            row["comment"] = {**before, "text": before["text"] + text}
        if file:
            row["files"] = [*row["files"], self.keep(file)]

    def do_reveal(self) -> None:
        self.settings["revealed"] = True
