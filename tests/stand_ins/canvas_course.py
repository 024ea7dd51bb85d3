"""What Canvas keeps of an assignment, and the rules by which that changes."""

import math
from typing import Any

from serving import TEACHER, Json, Lms


class Course(Lms):
    """A student may also have `sections`, `test_student`, `excused` and `late_policy_status`.

    A file's `fault` is `refused`, `locked` or `short`.
    """

    PAGE = "/courses/310/assignments/7712"
    SETTINGS = {
        "points": 100,
        "due": None,
        "published": True,
        "grading_type": "points",
        "rubric": False,
        "moderated": False,
        "closed_period": False,
        "blind": False,
        "groups": False,
        "lists_groups": True,
        "grade_individually": False,
        # Grades are posted by hand.
        "hidden": False,
        # The percentage that the late policy takes for each day.
        "deduction": None,
        "page_size": 100,
        "next_on_other_origin": False,
        # Newer servers have no verifiers, say 403 for no right, and finish an upload with 201.
        "newer": False,
        "tells_rights": True,
        "refuse_attachments": False,
    }

    def enrol(self, student: Json) -> None:
        self.students[student["id"]] = {
            "excused": None,
            "late_policy_status": None,
            **student,
            "submission_id": self.new_id(),
            "attempts": [],
            "comments": [],
            "entered": None,
            "grader": None,
            "graded_at": None,
            "graded_attempt": None,
            "posted_at": None,
            "group_stored": False,
        }

    def take_history(self, student: Json) -> None:
        for attempt in student.get("attempts", []):
            self.do_submit(student["id"], **attempt)
        self.students[student["id"]]["late_policy_status"] = student.get("late_policy_status")
        if student.get("excused"):
            self.do_excuse(student["id"])

    def team(self, student: Json) -> list[Json]:
        if not self.settings["groups"] or not student.get("group"):
            return [student]
        return [other for other in self.students.values() if other.get("group") == student["group"]]

    def graded_with(self, student: Json) -> list[Json]:
        return [student] if self.settings["grade_individually"] else self.team(student)

    def posts_by_hand(self) -> bool:
        return any(self.settings[name] for name in ("hidden", "blind", "moderated"))

    def anonymizes(self) -> bool:
        active = (student for student in self.students.values() if not student.get("inactive"))
        return self.settings["blind"] and any(not student["posted_at"] for student in active)

    def due(self, student: Json) -> Any:
        return student.get("due", self.settings["due"])

    def seconds_late(self, student: Json, attempt: Json | None) -> int:
        if student["late_policy_status"] == "late":
            return int(student.get("seconds_late_override", 0))
        due = self.due(student)
        return 0 if due is None else max(0, int((attempt["at"] if attempt else self.now) - due))

    def is_late(self, student: Json, attempt: Json | None) -> bool:
        if student["excused"]:
            return False
        if student["late_policy_status"]:
            return bool(student["late_policy_status"] == "late")
        return attempt is not None and self.seconds_late(student, attempt) > 0

    def deducted(self, student: Json) -> float | None:
        attempt = student["attempts"][-1] if student["attempts"] else None
        percent = self.settings["deduction"]
        if not percent or student["entered"] is None or not self.is_late(student, attempt):
            return None
        days = math.ceil(self.seconds_late(student, attempt) / 86400)
        return float(min(student["entered"], days * percent * self.settings["points"] / 100))

    def score(self, student: Json) -> float | None:
        entered = student["entered"]
        return None if entered is None else float(entered - (self.deducted(student) or 0))

    def touch(self, student: Json) -> None:
        student["group_stored"] = True
        if not self.posts_by_hand():
            student["posted_at"] = student["posted_at"] or self.now

    def grade(self, student: Json, score: float | None, grader: int | None) -> list[Json]:
        """Gives those who got the grade."""
        members = [m for m in self.graded_with(student) if m is student or not m["excused"]]
        for member in members:
            member.update(entered=score, grader=grader, graded_at=self.now, excused=False)
            member["graded_attempt"] = len(member["attempts"])
            self.touch(member)
        return members

    def excuse(self, student: Json, grader: int) -> None:
        student.update(excused=True, entered=None, grader=grader, graded_at=self.now)
        self.touch(student)

    def comment(self, student: Json, comment: Json) -> None:
        attempt = len(student["attempts"]) or None
        student["comments"].append(
            {"id": self.new_id(), "at": self.now, "attempt": attempt, **comment}
        )
        self.touch(student)

    def outcome(self, student: Json) -> Json:
        comments = student["comments"]
        return {
            "score": self.score(student),
            "excused": bool(student["excused"]),
            "feedback": [comment["text"] for comment in comments],
            "files": [file["text"] for comment in comments for file in comment["files"]],
            "visible": student["posted_at"] is not None,
        }

    def do_submit(
        self,
        student: int,
        files: list[Json] | None = None,
        at: int | None = None,
        text: str | None = None,
        url: str | None = None,
    ) -> None:
        kept = [self.keep(file) for file in files or []]
        attempt = {"at": at or self.tick(600), "files": kept, "text": text, "url": url}
        for member in self.team(self.students[student]):
            if member["attempts"]:
                member["attempts"][-1]["last_score"] = member["entered"]
            member["attempts"].append(dict(attempt))
            member.update(late_policy_status=None, group_stored=True)

    def do_grade(self, student: int, score: float | None, by: int | None = TEACHER) -> None:
        """`by` is null for the missing policy, and negative for a tool."""
        self.tick(600)
        self.grade(self.students[student], score, by)

    def do_comment(
        self, student: int, text: str, file: Json | None = None, by: int = TEACHER
    ) -> None:
        self.tick(600)
        files = [self.keep(file)] if file else []
        self.comment(self.students[student], {"author": by, "text": text, "files": files})

    def do_excuse(self, student: int) -> None:
        self.tick(600)
        self.excuse(self.students[student], TEACHER)

    def do_reveal(self) -> None:
        for student in self.students.values():
            student["posted_at"] = self.now
