"""A stand-in for Canvas's REST API, with files on a second origin. See serving.py for its use."""

import json
import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from canvas_course import Course
from serving import (
    LOGIN_PAGE,
    TEACHER,
    TOKEN,
    Json,
    Refusal,
    Reply,
    Request,
    as_json,
    main,
    redirect,
)

COURSE = "/api/v1/courses/310"
ASSIGNMENT = COURSE + "/assignments/7712"
# A viewer may see all grades, and change none.
USERS = {"teacher": TEACHER, "viewer": 5, "student": 6, "outsider": 7}
STAFF = {"id": TEACHER, "name": "Tam Lectern", "login": "tlectern"}


def iso(seconds: int | None) -> str | None:
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def is_true(value: Any) -> bool:
    return str(value).lower() in ("true", "1")


def with_string_ids(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: with_string_ids(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [with_string_ids(inner, key) for inner in value]
    return str(value) if isinstance(value, int) and re.search(r"(^|_)ids?$", key) else value


def error(status: int, message: str) -> Refusal:
    # Messages are in the user's language.
    return Refusal(as_json({"errors": [{"message": message}]}, status))


def not_found() -> Refusal:
    return error(404, "Die angegebene Ressource existiert nicht.")


def user_json(person: Json) -> Json:
    first, _, last = person["name"].rpartition(" ")
    return {
        "id": person["id"],
        "name": person["name"],
        "sortable_name": f"{last}, {first}",
        "short_name": person["name"],
        "login_id": person["login"],
        "sis_user_id": f"S-{person['login']}",
    }


def enrollments_of(person: Json) -> list[Json]:
    kind = "StudentViewEnrollment" if person.get("test_student") else "StudentEnrollment"
    return [
        {
            "id": person["id"] * 10 + section,
            "user_id": person["id"],
            "course_section_id": 50 + section,
            "type": "TeacherEnrollment" if person is STAFF else kind,
            "enrollment_state": "inactive" if person.get("inactive") else "active",
        }
        for section in range(person.get("sections", 1))
    ]


class Canvas(Course):
    # Of the request that is being answered.
    role: str
    fields: Json
    page_links: str

    def answer(self, request: Request) -> Reply:
        if request.origin == "files":
            return self.storage(request)
        if not request.headers.get("User-Agent"):
            return Reply(403, "<html>Forbidden</html>")
        self.tick(0)
        self.page_links = ""
        self.fields = request.fields()
        if request.body and request.headers.get_content_type() == "application/json":
            self.fields |= json.loads(request.body)
        self.role = request.headers.get("Authorization", "").removeprefix(f"Bearer {TOKEN}")
        if download := re.fullmatch(r"/files/(\d+)/download", request.path):
            return self.download(int(download[1]))
        if not request.path.startswith("/api/"):
            return Reply(200, LOGIN_PAGE)
        if self.role not in USERS:
            refusal = error(401, "Ungültiger Zugriffstoken.")
            refusal.reply.headers["WWW-Authenticate"] = 'Bearer realm="canvas-lms"'
            raise refusal
        value = self.route(request)
        if "canvas-string-ids" in request.headers.get("Accept", ""):
            value = with_string_ids(value)
        reply = as_json(value)
        if request.path.startswith("/api/v1/files/"):
            reply.body = "while(1);" + reply.body
        reply.headers = {"X-Request-Cost": "0.0731", "X-Rate-Limit-Remaining": "599.9269"}
        if self.page_links:
            reply.headers["link" if self.settings["newer"] else "Link"] = self.page_links
        return reply

    def route(self, request: Request) -> Any:
        one = ASSIGNMENT + r"/submissions/(\d+)"
        routes: dict[str, Callable[..., Any]] = {
            "GET /api/v1/users/self": lambda: {"id": USERS[self.role], "name": STAFF["name"]},
            f"GET {COURSE}": lambda: {"id": 310, "name": "Programming", "time_zone": "Etc/UTC"},
            f"GET {COURSE}/permissions": self.permissions,
            f"GET {COURSE}/late_policy": self.late_policy,
            f"GET {COURSE}/enrollments": lambda: self.enrollments(request),
            f"GET {COURSE}/users": lambda: self.users(request),
            f"GET {COURSE}/groups": lambda: self.groups(request),
            f"GET {ASSIGNMENT}": self.assignment,
            f"GET {ASSIGNMENT}/submissions": lambda: self.submissions(request),
            f"GET {one}": lambda id: self.submission(self.assigned(id)),
            f"PUT {one}": self.put,
            f"POST {one}/comments/files": self.start_upload,
            f"POST {ASSIGNMENT}/submissions/update_grades": self.update_grades,
            r"GET /api/v1/progress/(\d+)": self.progress,
            r"GET /api/v1/files/(\d+)(?:/create_success)?": self.finish_upload,
        }
        if request.path.startswith(COURSE):
            self.require("teacher", "viewer", "student")
        if "/anonymous_submissions/" in request.path:
            self.require("administrator")
        for pattern, serve in routes.items():
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                return serve(*map(int, found.groups()))
        raise not_found()

    def no_right(self) -> Refusal:
        body = {"status": "nicht berechtigt", "errors": [{"message": "Nicht berechtigt"}]}
        return Refusal(as_json(body, 403 if self.settings["newer"] else 401))

    def require(self, *roles: str) -> None:
        if self.role not in roles:
            raise self.no_right()

    def assigned(self, id: int) -> Json:
        self.require("teacher", "viewer")
        if id not in self.students or self.students[id].get("inactive"):
            raise not_found()
        return self.students[id]

    def includes(self, name: str) -> bool:
        return name in self.fields.get("include", [])

    def page(self, request: Request, items: list[Json]) -> list[Json]:
        size = min(int(self.fields.get("per_page", 10)), self.settings["page_size"])
        start = int(self.fields.get("page", "bookmark:0").removeprefix("bookmark:"))
        kept = [pair for pair in request.pairs() if pair[0] != "page"]
        starts = {"current": start, "next": start + size, "first": 0}
        if start + size >= len(items):
            del starts["next"]
        origin = self.origins["files" if self.settings["next_on_other_origin"] else "lms"]
        self.page_links = ",".join(
            f'<{origin}{request.path}?{urlencode([*kept, ("page", f"bookmark:{at}")])}>; rel="{to}"'
            for to, at in starts.items()
        )
        return items[start : start + size]

    def permissions(self) -> Json:
        if not self.settings["tells_rights"]:
            raise not_found()
        rights = {
            "manage_grades": self.role == "teacher",
            "view_all_grades": self.role in ("teacher", "viewer"),
        }
        return {name: rights.get(name, False) for name in self.fields.get("permissions", rights)}

    def late_policy(self) -> Json:
        self.require("teacher", "viewer")
        if self.settings["deduction"] is None:
            raise not_found()
        policy = {
            "id": 12,
            "course_id": 310,
            "late_submission_deduction_enabled": self.settings["deduction"] > 0,
            # The figure stays when the policy is switched off.
            "late_submission_deduction": float(self.settings["deduction"] or 25),
            "late_submission_interval": "day",
            "late_submission_minimum_percent_enabled": False,
            "late_submission_minimum_percent": 0.0,
            "missing_submission_deduction_enabled": True,
            "missing_submission_deduction": 100.0,
        }
        return {"late_policy": policy}

    def enrollments(self, request: Request) -> list[Json]:
        people = [] if self.role == "student" else [STAFF, *self.students.values()]
        found = [
            {**enrollment, "user": user_json(person)}
            for person in people
            for enrollment in enrollments_of(person)
            if enrollment["type"] in self.fields.get("type", [enrollment["type"]])
            and enrollment["enrollment_state"] in self.fields.get("state", ["active"])
        ]
        return self.page(request, found)

    def users(self, request: Request) -> list[Json]:
        kinds = self.fields.get("enrollment_type", ["teacher", "student"])
        found = []
        for person in [STAFF, *self.students.values()]:
            is_left_out = person.get("test_student") and not self.includes("test_student")
            if is_left_out or ("teacher" if person is STAFF else "student") not in kinds:
                continue
            state = "inactive" if person.get("inactive") else "active"
            if state not in self.fields.get("enrollment_state", [state]):
                continue
            found.append({**user_json(person), "email": f"{person['login']}@example.edu"})
            if self.includes("enrollments"):
                found[-1]["enrollments"] = enrollments_of(person)
        return self.page(request, found)

    def groups(self, request: Request) -> list[Json]:
        if not self.settings["lists_groups"]:
            raise self.no_right()
        everyone = [user_json(student) for student in self.students.values()]
        groups: dict[int, Json] = {}
        for student in self.students.values():
            if group := student.get("group"):
                groups.setdefault(group["id"], {**group, "group_category_id": 88, "users": []})
                groups[group["id"]]["users"].append(user_json(student))
        of_another_set = {"id": 9, "name": "Tutorial", "group_category_id": 89, "users": everyone}
        found = [*groups.values(), of_another_set]
        if not self.includes("users"):
            found = [{key: group[key] for key in group if key != "users"} for group in found]
        return self.page(request, found)

    def assignment(self) -> Json:
        settings = self.settings
        assignment = {
            "id": 7712,
            "course_id": 310,
            "name": "Adding up",
            "due_at": iso(settings["due"]),
            "points_possible": None if settings["points"] is None else float(settings["points"]),
            "grading_type": settings["grading_type"],
            "published": settings["published"],
            "post_manually": self.posts_by_hand(),
            "anonymous_grading": settings["blind"],
            "anonymize_students": self.anonymizes(),
            "moderated_grading": settings["moderated"],
            "group_category_id": 88 if settings["groups"] else None,
            "grade_group_students_individually": settings["grade_individually"],
            "allowed_attempts": -1,
            "submission_types": ["online_upload", "online_text_entry", "online_url"],
        }
        if settings["rubric"]:
            assignment["rubric"] = [{"id": "_71", "points": 100.0, "description": "Works"}]
            assignment["use_rubric_for_grading"] = True
        return assignment

    def submissions(self, request: Request) -> list[Json]:
        self.require("teacher", "viewer")
        students = [student for student in self.students.values() if not student.get("inactive")]
        if is_true(self.fields.get("grouped")):
            students = [student for student in students if self.team(student)[0] is student]
        return [self.submission(student) for student in self.page(request, students)]

    def attachment(self, file: Json) -> Json:
        url = f"{self.origins['lms']}/files/{file['id']}/download?download_frd=1"
        verifier = "" if self.settings["newer"] else f"&verifier=v3r1f13r{file['id']}"
        return {
            "id": file["id"],
            "display_name": file["name"],
            "filename": f"1709_{file['id']}",
            "size": file["size"],
            "content-type": "text/plain",
            "url": "" if file.get("fault") == "locked" else url + verifier,
        }

    def version(self, student: Json, number: int) -> Json:
        """The submission as of an attempt, from 1. With no attempt, the number is 0."""
        attempt = student["attempts"][number - 1] if number else None
        is_latest = number == len(student["attempts"])
        entered = student["entered"] if is_latest or not attempt else attempt["last_score"]
        score = self.score(student) if is_latest else entered
        matches = entered is None or student["graded_attempt"] == number
        status = student["late_policy_status"]
        is_missing = not attempt and self.seconds_late(student, None) > 0
        state = "submitted" if attempt else "unsubmitted"
        version = {
            "id": student["submission_id"],
            "user_id": student["id"],
            "assignment_id": 7712,
            "attempt": number or None,
            "submitted_at": iso(attempt["at"]) if attempt else None,
            "workflow_state": "graded" if matches and student["graded_at"] else state,
            "submission_type": None,
            "body": attempt["text"] if attempt else None,
            "url": attempt["url"] if attempt else None,
            "preview_url": f"{self.origins['lms']}{self.PAGE}/submissions/{student['id']}",
            "cached_due_date": iso(self.due(student)),
            "seconds_late": self.seconds_late(student, attempt),
            "late": self.is_late(student, attempt),
            "missing": not student["excused"] and (status == "missing" if status else is_missing),
            "late_policy_status": status,
            "excused": student["excused"],
            "score": score,
            "grade": None if score is None else f"{score:g}",
            "entered_score": None if entered is None else float(entered),
            "entered_grade": None if entered is None else f"{entered:g}",
            "points_deducted": self.deducted(student),
            "grader_id": student["grader"],
            "graded_at": iso(student["graded_at"]),
            "grade_matches_current_submission": matches,
            "posted_at": iso(student["posted_at"]),
        }
        if attempt and attempt["files"]:
            version["submission_type"] = "online_upload"
            version["attachments"] = [self.attachment(file) for file in attempt["files"]]
        elif attempt:
            version["submission_type"] = "online_url" if attempt["url"] else "online_text_entry"
        return version

    def comments(self, student: Json) -> list[Json]:
        comments = []
        for comment in student["comments"]:
            comments.append(
                {
                    "id": comment["id"],
                    "author_id": comment["author"],
                    "author_name": self.students.get(comment["author"], STAFF)["name"],
                    "created_at": iso(comment["at"]),
                    "edited_at": None,
                    "attempt": comment["attempt"],
                    "comment": comment["text"],
                }
            )
            if comment["files"]:
                comments[-1]["attachments"] = [self.attachment(file) for file in comment["files"]]
        return comments

    def submission(self, student: Json) -> Json:
        count = len(student["attempts"])
        submission = self.version(student, count)
        if self.includes("submission_history"):
            numbers = range(1, count + 1) or range(1)
            submission["submission_history"] = [self.version(student, n) for n in numbers]
        if self.includes("submission_comments"):
            submission["submission_comments"] = self.comments(student)
        if self.includes("group"):
            is_known = self.settings["groups"] and student["group_stored"] and student.get("group")
            submission["group"] = student["group"] if is_known else {"id": None, "name": None}
        if self.includes("user") and not self.anonymizes():
            submission["user"] = user_json(student)
        return submission

    def parse_grade(self, given: Any) -> float | None:
        text, points = "" if given is None else str(given), self.settings["points"] or 0
        if not text:
            return None
        if not re.fullmatch(r"-?\d+(\.\d+)?%?", text):
            raise Refusal(as_json({"error": "Ungültige Note"}, 400))
        score = float(text[:-1]) * points / 100 if text.endswith("%") else float(text)
        kind = self.settings["grading_type"]
        if kind == "not_graded" or (kind == "pass_fail" and score not in (0, points)):
            raise Refusal(as_json({"error": "Ungültige Note"}, 400))
        # The scheme's labels are 1 to 4.
        is_label = kind in ("gpa_scale", "letter_grade") and text in ("1", "2", "3", "4")
        if is_label and not is_true(self.fields.get("prefer_points_over_scheme")):
            return float(score * points / 4)
        return score

    def require_grading(self) -> None:
        self.require("teacher")
        settings = self.settings
        if not settings["published"] or settings["moderated"] or settings["closed_period"]:
            raise self.no_right()

    def write_grade(self, student: Json, change: Json) -> list[Json]:
        self.require_grading()
        if is_true(change.get("excuse")):
            if change.get("posted_grade"):
                raise Refusal(as_json({"error": "Befreit und benotet"}, 400))
            self.excuse(student, TEACHER)
            members = [student]
        elif "posted_grade" in change:
            members = self.grade(student, self.parse_grade(change["posted_grade"]), TEACHER)
        else:
            members = self.graded_with(student)
        for member in members:
            if "late_policy_status" in change:
                member.update(late_policy_status=change["late_policy_status"], grader=TEACHER)
            self.writes.append({"student": member["id"], "what": "grade"})
        return members

    def write_comment(self, student: Json, change: Json, files: list[Json]) -> None:
        comment = {
            "author": TEACHER,
            "text": change.get("text_comment", "").strip(),
            "files": files,
        }
        if "attempt" in change:
            comment["attempt"] = int(change["attempt"])
        for member in self.team(student) if is_true(change.get("group_comment")) else [student]:
            self.comment(member, comment)
            self.writes.append({"student": member["id"], "what": "feedback"})

    def attachable(self, ids: list[Any]) -> list[Json]:
        files = [self.files.get(int(id), {}) for id in ids]
        return [f for f in files if f.get("finished") and not self.settings["refuse_attachments"]]

    def put(self, id: int) -> Json:
        student = self.assigned(id)
        self.require("teacher")
        self.tick()
        change, comment = self.fields.get("submission"), self.fields.get("comment")
        members = self.write_grade(student, change) if change else [student]
        if comment:
            files = self.attachable(comment.get("file_ids", []))
            if len(files) < len(comment.get("file_ids", [])):
                raise self.no_right()
            self.write_comment(student, comment, files)
        reply = {**self.submission(student), "submission_comments": self.comments(student)}
        return {**reply, "all_submissions": [self.submission(member) for member in members]}

    def update_grades(self) -> Json:
        self.require_grading()
        if not self.fields.get("grade_data"):
            raise Refusal(as_json({"message": "'grade_data' parameter required"}, 400))
        self.job = self.fields["grade_data"]
        return {
            "id": 61,
            "workflow_state": "queued",
            "url": f"{self.origins['lms']}/api/v1/progress/61",
        }

    def progress(self, id: int) -> Json:
        """Runs the job."""
        self.tick()
        unknown = [id for id in self.job if int(id) not in self.students]
        for key in [id for id in self.job if id not in unknown]:
            student, change = self.students[int(key)], self.job.pop(key)
            change.pop("late_policy_status", None)
            score = self.parse_grade(change.get("posted_grade", student["entered"]))
            if score != student["entered"] or is_true(change.get("excuse")):
                self.write_grade(student, change)
            if "text_comment" in change or "file_ids" in change:
                self.write_comment(student, change, self.attachable(change.get("file_ids", [])))
        message = f"Couldn't find User(s) with API ids {unknown}" if unknown else None
        return {
            "id": id,
            "workflow_state": "failed" if unknown else "completed",
            "message": message,
        }

    def start_upload(self, id: int) -> Json:
        self.assigned(id)
        self.require("teacher")
        if "name" not in self.fields:
            raise Refusal(as_json({"message": "name is required"}, 400))
        file = self.keep({"name": self.fields["name"], "text": ""})
        file["params"] = {"key": str(file["id"]), "Policy": "e30+/=", "filename": file["name"]}
        return {"upload_url": f"{self.origins['files']}/upload", "upload_params": file["params"]}

    def finish_upload(self, id: int) -> Json:
        self.files[id]["finished"] = self.files[id].get("uploaded")
        return self.attachment(self.files[id])

    def download(self, id: int) -> Reply:
        has_verifier = self.fields.get("verifier") == f"v3r1f13r{id}"
        may = has_verifier or self.role in ("teacher", "viewer")
        if not may or self.files[id].get("fault") in ("refused", "locked"):
            return redirect(f"{self.origins['lms']}/login")
        return redirect(f"{self.origins['files']}/files/{id}?sf_verifier=v3r1f13r")

    def storage(self, request: Request) -> Reply:
        if request.method == "POST" and request.path == "/upload":
            return self.take_upload(request)
        found = re.fullmatch(r"/(files|signed)/(\d+)", request.path)
        if not found:
            return as_json([])
        if found[1] == "files":
            return redirect(f"/signed/{found[2]}?Signature=v3r1f13r")
        file = self.files[int(found[2])]
        return Reply(
            200, file["text"][: -3 if file.get("fault") == "short" else None], "text/plain"
        )

    def take_upload(self, request: Request) -> Reply:
        parts, fields = request.parts(), request.fields()
        file = self.files.get(int(fields.get("key", 0)))
        if not file or fields != file["params"] or parts[-1].name != "file":
            return Reply(403, "<Error><Code>AccessDenied</Code></Error>", "application/xml")
        file.update(text=parts[-1].content.decode(), size=len(parts[-1].content), uploaded=True)
        location = f"{self.origins['lms']}/api/v1/files/{file['id']}"
        if not self.settings["newer"]:
            return redirect(f"{location}/create_success?uuid=u{file['id']}", 303)
        file["finished"] = True
        return Reply(201, "{}", "application/json", {"Location": location})


if __name__ == "__main__":
    main(Canvas)
