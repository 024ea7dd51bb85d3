"""A stand-in for Moodle's web services, on a site under /learn. serving.py says how to run it."""

import html
import json
import re
from typing import Any
from urllib.parse import quote

from moodle_course import HTML, NO_GRADE, Course, cleaned
from serving import LOGIN_PAGE, TEACHER, TOKEN, Json, Refusal, Reply, Request, as_json, main

COURSE, CMID, INSTANCE = 8, 42, 17
# A viewer is a non-editing teacher who is in no group, and a marker is any other.
USERS = {"teacher": TEACHER, "marker": 4, "viewer": 5, "student": 6, "outsider": 7}
GRADE = "userid grade attemptnumber addattempt workflowstate"
# Each function's required parameters, and its optional ones.
FUNCTIONS = {
    "core_webservice_get_site_info": ("", "serviceshortnames"),
    "core_course_get_course_module": ("cmid", ""),
    "mod_assign_get_assignments": ("", "courseids capabilities includenotenrolledcourses"),
    "mod_assign_list_participants": (
        "assignid groupid filter",
        "skip limit onlyids includeenrolments tablesort",
    ),
    "mod_assign_get_submissions": ("assignmentids", "status since before"),
    "mod_assign_get_submission_status": ("assignid", "userid groupid"),
    "mod_assign_get_user_flags": ("assignmentids", ""),
    "mod_assign_get_participant": ("assignid userid", "embeduser"),
    "mod_assign_get_user_mappings": ("assignmentids", ""),
    "mod_assign_get_grades": ("assignmentids", "since"),
    "gradereport_user_get_grade_items": ("courseid", "userid groupid"),
    "mod_assign_save_grade": (f"assignmentid applytoall {GRADE}", "plugindata advancedgradingdata"),
    "mod_assign_save_grades": ("assignmentid applytoall grades", ""),
}
FORMS = {
    "grade": r"-?\d+(\.\d+)?",
    "workflowstate": "[a-zA-Z]*",
    **dict.fromkeys(["addattempt", "applytoall", "onlyids", "includeenrolments"], "[01]"),
    **dict.fromkeys(["cmid", "assignid", "assignmentid", "userid", "attemptnumber"], r"-?\d+"),
}


def exception(code: str) -> Refusal:
    return Refusal(as_json({"exception": "moodle_exception", "errorcode": code, "message": "Ups"}))


def script_error(code: str, status: int = 200) -> Refusal:
    return Refusal(as_json({"error": "Ups", "errorcode": code, "stacktrace": None}, status))


def check(fields: Json, required: str, optional: str) -> None:
    is_complete = {*required.split()} <= fields.keys() <= {*required.split(), *optional.split()}
    forms = (re.fullmatch(FORMS[name], fields[name]) for name in fields.keys() & FORMS.keys())
    if not is_complete or not all(forms):
        raise exception("invalidparameter")


class Moodle(Course):
    # Of the request that is being answered.
    role: str
    raw: bool

    def answer(self, request: Request) -> Reply:
        self.tick(0)
        fields = request.fields()
        if request.path == "/learn/webservice/rest/server.php":
            return self.call(fields)
        if request.path == "/learn/webservice/upload.php":
            return self.upload(request, fields)
        if request.path.startswith("/learn/webservice/pluginfile.php/"):
            return self.download(request, fields)
        return Reply(200, LOGIN_PAGE) if request.path.startswith("/learn/") else Reply(404, "")

    def sign_in(self, token: str) -> str | None:
        """Gives the code of what is wrong."""
        self.role = token.removeprefix(TOKEN)
        if self.role == "expired" and not self.has_expired:
            self.has_expired = True
            return "accessexception"
        if self.role not in USERS or not token.startswith(TOKEN):
            return "invalidtoken"
        return "sitemaintenance" if self.settings["maintenance"] else None

    def call(self, fields: Json) -> Reply:
        if not self.settings["services"]:
            return Reply(403, "")
        if fields.pop("moodlewsrestformat", "") != "json":
            return Reply(200, '<?xml version="1.0" ?>\n<RESPONSE/>', "application/xml")
        if code := self.sign_in(fields.pop("wstoken", "")):
            raise exception(code)
        function = fields.pop("wsfunction", "")
        self.raw = fields.get("moodlewssettingraw") in ("true", "1")
        fields = {k: v for k, v in fields.items() if not k.startswith("moodlewssetting")}
        if function not in FUNCTIONS or function in self.settings["lacks"]:
            raise exception("accessexception")
        check(fields, *FUNCTIONS[function])
        if int(fields.get("assignid") or fields.get("assignmentid") or INSTANCE) != INSTANCE:
            raise exception("invalidrecord")
        return as_json(getattr(self, function)(fields))

    def require_course(self) -> None:
        if self.role == "outsider":
            raise exception("requireloginerror")

    def require_grading(self) -> None:
        self.require_course()
        if self.role not in ("teacher", "marker"):
            raise exception("nopermission")

    def rows_of(self, fields: Json, name: str, rows: list[Json], may: bool = True) -> Json:
        """The reply of a function that takes `assignmentids`."""
        warning = {"item": "assignment", "itemid": INSTANCE, "message": "Ups"}
        if str(INSTANCE) not in fields["assignmentids"].values():
            return {"assignments": [], "warnings": []}
        if not may or self.role not in ("teacher", "marker"):
            return {"assignments": [], "warnings": [{**warning, "warningcode": "1"}]}
        if not rows:
            return {"assignments": [], "warnings": [{**warning, "warningcode": "3"}]}
        return {"assignments": [{"assignmentid": INSTANCE, name: rows}], "warnings": []}

    def core_webservice_get_site_info(self, fields: Json) -> Json:
        names = [name for name in FUNCTIONS if name not in self.settings["lacks"]]
        return {
            "sitename": "Loopback College",
            "username": self.role,
            "fullname": "Tam Lectern",
            "userid": USERS[self.role],
            "siteurl": self.origins["lms"] + "/learn",
            "functions": [{"name": name, "version": "2023100900"} for name in names],
            "downloadfiles": int(self.settings["downloads"]),
            "uploadfiles": int(self.settings["uploads"]),
            "usermaxuploadfilesize": self.settings["upload_limit"],
            "userprivateaccesskey": f"{TOKEN}private",
            "release": "4.3 (Build: 20231009)",
        }

    def core_course_get_course_module(self, fields: Json) -> Json:
        self.require_course()
        if int(fields["cmid"]) not in (CMID, INSTANCE):
            raise exception("invalidrecord")
        module = {"id": int(fields["cmid"]), "course": COURSE, "name": "Adding up", "groupmode": 0}
        module |= {"modname": "assign" if module["id"] == CMID else "quiz", "instance": INSTANCE}
        # Only those who may edit the activity are told more.
        if self.role == "teacher":
            method = "rubric" if self.settings["rubric"] else None
            module["advancedgrading"] = [{"area": "submissions", "method": method}]
            module["grade"] = self.settings["points"]
            module["gradepass"] = f"{self.settings['pass'] or 0:.2f}"
        return {"cm": module, "warnings": []}

    def feedback_plugins_on(self) -> list[str]:
        names = {"comments": "feedback_comments", "file": "feedback_files"}
        return [plugin for plugin, setting in names.items() if self.settings[setting]]

    def mod_assign_get_assignments(self, fields: Json) -> Json:
        if self.role == "outsider" or str(COURSE) not in fields.get("courseids", {}).values():
            warning = {"item": "course", "itemid": COURSE, "warningcode": "2", "message": "Ups"}
            return {"courses": [], "warnings": [warning]}
        settings = self.settings
        plugins = [("assignsubmission", name) for name in ("onlinetext", "file", "comments")]
        plugins += [("assignfeedback", name) for name in self.feedback_plugins_on()]
        assignment = {
            "id": INSTANCE,
            "cmid": CMID,
            "course": COURSE,
            "name": "Adding up",
            "nosubmissions": 0,
            "submissiondrafts": 1,
            "sendstudentnotifications": 0,
            "duedate": settings["due"] or 0,
            "cutoffdate": 0,
            "grade": settings["points"],
            "teamsubmission": int(settings["groups"]),
            "requireallteammemberssubmit": 0,
            "blindmarking": int(settings["blind"]),
            "revealidentities": int(settings["revealed"]),
            "attemptreopenmethod": "untilpass" if settings["pass"] else "manual",
            "maxattempts": -1,
            "markingworkflow": int(settings["workflow"]),
            "markingallocation": 0,
            "configs": [
                {"plugin": plugin, "subtype": subtype, "name": "enabled", "value": "1"}
                for subtype, plugin in plugins
            ],
        }
        another = {**assignment, "id": CMID, "cmid": 77, "name": "Taking away", "grade": 7}
        course = {"id": COURSE, "fullname": "Programming", "assignments": [another, assignment]}
        return {"courses": [course], "warnings": []}

    def participant(self, student: Json) -> Json:
        own = self.rows.get((student["id"], 0))
        status = own[-1]["status"] if own else ""
        participant = {
            "id": student["id"],
            "fullname": f"Participant {student['number']}" if self.is_blind() else student["name"],
            "submitted": status == "submitted",
            "requiregrading": status == "submitted" and not student["grades"],
            "grantedextension": "extension" in student,
            "submissionstatus": status,
        }
        if self.settings["groups"] and student.get("group"):
            participant["groupid"] = student["group"]["id"]
            participant["groupname"] = html.escape(student["group"]["name"], quote=False)
        return participant

    def mod_assign_list_participants(self, fields: Json) -> list[Json]:
        self.require_grading()
        participants = []
        for student in self.participants():
            participant = self.participant(student)
            participant["recordid"] = student["number"] if self.settings["blind"] else -1
            if not self.is_blind() and fields.get("onlyids") != "1":
                first, _, last = student["name"].rpartition(" ")
                participant |= {"firstname": first, "lastname": last, "suspended": False}
                participant["email"] = f"{student['login']}@example.edu"
            participants.append(participant)
        return participants[int(fields.get("skip", 0)) :][: int(fields.get("limit", 0)) or None]

    def named(self, fields: Json) -> Json:
        self.require_grading()
        student = self.students.get(int(fields.get("userid", 0)))
        if not student or student.get("inactive"):
            raise exception("usernotincourse")
        return student

    def mod_assign_get_participant(self, fields: Json) -> Json:
        student = self.named(fields)
        dates = {"duedate": student.get("due", self.settings["due"]) or 0, "cutoffdate": 0}
        return {**self.participant(student), **dates, "blindmarking": self.is_blind()}

    def file_area(self, area: str, files: list[Json]) -> list[Json]:
        origin = self.origins["files" if self.settings["files_on_other_origin"] else "lms"]
        listed = [
            {
                "filename": file["name"],
                "filepath": file.get("folder", "/"),
                "filesize": file["size"],
                "fileurl": f"{origin}/learn/webservice/pluginfile.php/106/{area}/{file['id']}/"
                + quote(file["name"], safe=""),
                "timemodified": 1_700_000_000 + file["id"],
                "mimetype": "text/plain",
                "isexternalfile": False,
            }
            for file in files
        ]
        return [{"area": area, "files": listed}]

    def editor_field(self, name: str, stored: Json | None) -> list[Json]:
        text = stored["text"] if stored else ""
        if self.raw:
            # A comment's format is given as 0, whichever is stored.
            format = 0 if name == "comments" or not text else HTML
            return [{"name": name, "description": name, "text": text, "format": format}]
        text = cleaned(text).replace("\n", "<br />\n")
        return [{"name": name, "description": name, "text": text, "format": 1}]

    def submission(self, row: Json) -> Json:
        typed = {
            "type": "onlinetext",
            "name": "Online text",
            "fileareas": self.file_area("submissions_onlinetext", []),
            "editorfields": self.editor_field("onlinetext", row),
        }
        files = self.file_area("submission_files", row["files"])
        return {
            "id": row["id"],
            "userid": row["owner"][0],
            "groupid": row["owner"][1],
            "attemptnumber": row["number"],
            "timecreated": row["at"] - 90_000,
            "timemodified": row["at"],
            "timestarted": None,
            "status": row["status"],
            "plugins": [
                typed,
                {"type": "file", "name": "File submissions", "fileareas": files},
                {"type": "comments", "name": "Submission comments"},
            ],
        }

    def mod_assign_get_submissions(self, fields: Json) -> Json:
        newest = [rows[-1] for rows in self.rows.values()]
        wanted = [
            {**self.submission(row), "gradingstatus": "notgraded"}
            for row in newest
            if fields.get("status", "") in ("", row["status"])
            and row["at"] >= int(fields.get("since", 0))
        ]
        return self.rows_of(fields, "submissions", wanted)

    def grade_json(self, student: Json, row: Json) -> Json:
        return {
            "id": row["id"],
            "userid": student["id"],
            "attemptnumber": row["number"],
            "timecreated": row["at"],
            "timemodified": row["at"],
            "grader": row["grader"],
            "grade": f"{row['grade']:.5f}",
        }

    def feedback_plugins(self, row: Json) -> list[Json]:
        plugins = {
            "comments": {
                "fileareas": self.file_area("feedback", []),
                "editorfields": self.editor_field("comments", row["comment"]),
            },
            "file": {"fileareas": self.file_area("feedback_files", row["files"])},
        }
        return [{"type": on, "name": on, **plugins[on]} for on in self.feedback_plugins_on()]

    def feedback(self, student: Json) -> Json | None:
        """Even a teacher gets none before it is released. Hiding the item keeps none from them."""
        row = student["grades"].get(self.latest(student))
        in_gradebook = self.in_gradebook(student)
        has_text = row and (row["files"] or (row["comment"] and row["comment"]["text"]))
        if in_gradebook is None and not (has_text and self.is_released(student)):
            return None
        feedback: Json = {"gradefordisplay": None, "gradeddate": None}
        if in_gradebook is not None:
            shown = f"{in_gradebook:.2f}&nbsp;/&nbsp;{self.settings['points']:.2f}"
            feedback = {"gradefordisplay": shown, "gradeddate": self.now}
        if row:
            feedback |= {"grade": self.grade_json(student, row)}
            feedback |= {"plugins": self.feedback_plugins(row)}
        return feedback

    def previous_attempt(self, student: Json, row: Json) -> Json:
        attempt = {"attemptnumber": row["number"], "submission": self.submission(row)}
        if grade := student["grades"].get(row["number"]):
            attempt["grade"] = self.grade_json(student, grade)
            attempt["feedbackplugins"] = self.feedback_plugins(grade)
        return attempt

    def mod_assign_get_submission_status(self, fields: Json) -> Json:
        student = self.named(fields)
        attempts = self.attempts(student)
        last = {
            "locked": False,
            "graded": self.latest(student) in student["grades"],
            "extensionduedate": student.get("extension"),
            "blindmarking": self.is_blind(),
            "gradingstatus": "notgraded",
            "usergroups": [student["group"]["id"]] if student.get("group") else [],
        }
        if self.settings["workflow"]:
            last["gradingstatus"] = student.get("workflow") or "notmarked"
        elif student["grades"].get(self.latest(student), {}).get("grade", NO_GRADE) >= 0:
            last["gradingstatus"] = "graded"
        if own := self.rows.get((student["id"], 0)):
            last["submission"] = self.submission(own[-1])
        if self.settings["groups"] and attempts:
            last["teamsubmission"] = self.submission(attempts[-1])
        if self.settings["groups"] and student.get("group"):
            last["submissiongroup"] = student["group"]["id"]
        status: Json = {"lastattempt": last, "warnings": []}
        if feedback := self.feedback(student):
            status["feedback"] = feedback
        if earlier := attempts[-2::-1]:
            status["previousattempts"] = [self.previous_attempt(student, row) for row in earlier]
        return status

    def mod_assign_get_user_flags(self, fields: Json) -> Json:
        flags = [
            {
                "id": student["number"] + 7,
                "userid": student["id"],
                "locked": 0,
                "mailed": 0,
                "extensionduedate": student.get("extension", 0),
                "workflowstate": student.get("workflow", ""),
                "allocatedmarker": 0,
            }
            for student in self.students.values()
            if "extension" in student or "workflow" in student
        ]
        return self.rows_of(fields, "userflags", flags)

    def mod_assign_get_user_mappings(self, fields: Json) -> Json:
        mappings = [{"id": one["number"], "userid": one["id"]} for one in self.students.values()]
        return self.rows_of(fields, "mappings", mappings, may=self.role == "teacher")

    def mod_assign_get_grades(self, fields: Json) -> Json:
        grades = [
            self.grade_json(student, row)
            for student in self.students.values()
            if (row := student["grades"].get(self.latest(student)))
            and row["at"] >= int(fields.get("since", 0))
        ]
        return self.rows_of(fields, "grades", grades)

    def grade_items(self, student: Json) -> Json:
        item = {
            "id": 80,
            "itemtype": "mod",
            "itemmodule": "assign",
            "iteminstance": INSTANCE,
            "cmid": CMID,
            "graderaw": self.in_gradebook(student),
            "grademax": self.settings["points"],
            "gradeishidden": self.settings["hidden"],
            "gradehiddenbydate": False,
            "gradeislocked": bool(student.get("locked")),
            "gradeisoverridden": "overridden" in student,
        }
        comment = student["grades"].get(self.latest(student), {}).get("comment")
        if comment and self.is_released(student) and not self.is_blind():
            item |= {"feedback": comment["text"], "feedbackformat": comment["format"]}
        another = {**item, "iteminstance": CMID, "cmid": 77, "graderaw": 7, "gradeislocked": True}
        total = {"id": 1, "itemtype": "course", "itemmodule": None, "graderaw": 7}
        person = {"courseid": COURSE, "userid": student["id"], "userfullname": student["name"]}
        return {**person, "gradeitems": [another, item, total]}

    def gradereport_user_get_grade_items(self, fields: Json) -> Json:
        self.require_grading()
        students = [self.named(fields)] if int(fields.get("userid", 0)) else self.participants()
        return {"usergrades": [self.grade_items(student) for student in students], "warnings": []}

    def save_one(self, student: Json, number: int, fields: Json) -> None:
        row, data = self.grade_row(student, number), fields.get("plugindata", {})
        editor = data.get("assignfeedbackcomments_editor")
        if self.settings["feedback_comments"] and editor:
            row["comment"] = {"text": editor["text"], "format": int(editor["format"])}
        elif self.settings["feedback_comments"] and row["comment"] and row["comment"]["text"]:
            raise exception("dmlwriteexception")
        if self.settings["feedback_files"] and "files_filemanager" in data:
            row["files"] = list(self.drafts.get(int(data["files_filemanager"]), []))
        if self.takes(student, float(fields["grade"])):
            row["grade"] = float(fields["grade"])
        if self.settings["workflow"]:
            student["workflow"] = fields["workflowstate"]
        row.update(at=self.now, grader=USERS[self.role])
        self.writes.append({"student": student["id"], "what": "save"})

    def save(self, fields: Json, to_all: bool) -> None:
        self.require_grading()
        self.tick()
        id = int(fields["userid"])
        if id not in self.students:
            self.enrol({"id": id, "name": "No Body", "login": "nobody", "inactive": True})
        student, number = self.students[id], int(fields["attemptnumber"])
        number = self.latest(student) if number < 0 else number
        for member in self.team(student) if to_all else [student]:
            self.save_one(member, number, fields)
        has_failed = 0 <= student["grades"][number]["grade"] < (self.settings["pass"] or 0)
        if number == self.latest(student) and (has_failed or fields["addattempt"] == "1"):
            self.do_reopen(id)

    def mod_assign_save_grade(self, fields: Json) -> None:
        self.save(fields, fields["applytoall"] == "1")

    def mod_assign_save_grades(self, fields: Json) -> None:
        grades, to_all = list(fields["grades"].values()), fields["applytoall"] == "1"
        for grade in grades:
            check(grade, GRADE, "plugindata advancedgradingdata")
        if to_all and len({self.owner(self.named(grade)) for grade in grades}) < len(grades):
            raise exception("invalidparameter")
        for grade in grades:
            self.save(grade, to_all)

    def require_script(self, fields: Json, setting: str) -> None:
        if "token" not in fields:
            raise script_error("missingparam")
        if code := self.sign_in(fields["token"]):
            raise script_error(code)
        if not self.settings[setting]:
            raise script_error("accessexception")

    def download(self, request: Request, fields: Json) -> Reply:
        self.require_script(fields, "downloads")
        id, _, name = request.path.split("/", 6)[6].partition("/")
        file = self.files.get(int(id))
        if not file or name != quote(file["name"], safe=""):
            raise script_error("filenotfound", 404)
        if file.get("fault") == "refused":
            # As long as the file if it can be, so that only the lack of a header tells.
            refusal = json.dumps({"error": "", "errorcode": "x"}).ljust(file["size"])
            return Reply(200, refusal, "application/json; charset=utf-8")
        text = file["text"][: -3 if file.get("fault") == "short" else None]
        return Reply(200, text, "text/plain", {"Content-Disposition": "attachment"})

    def upload(self, request: Request, fields: Json) -> Reply:
        if len(request.body) > 4 * self.settings["upload_limit"]:
            raise script_error("missingparam")
        self.require_script(fields, "uploads")
        item = int(fields.get("itemid", 0)) or self.new_id()
        area, folder = self.drafts.setdefault(item, []), fields.get("filepath", "/")
        listed: list[dict[str, Any]] = []
        for part in request.parts():
            if part.filename is None:
                continue
            if len(part.content) > self.settings["upload_limit"]:
                raise script_error("upload_error_ini_size")
            name = re.sub(r"[&<>\"`|':\\/]", "", part.filename)
            if any((file["name"], file["folder"]) == (name, folder) for file in area):
                listed.append({"filename": name, "errortype": "filenameexist", "error": "Ups"})
                continue
            area.append(self.keep({"name": name, "folder": folder, "text": part.content.decode()}))
            where = {"filearea": "draft", "itemid": item, "filepath": folder}
            listed.append({**where, "filename": name, "filesize": len(part.content)})
        return Reply(200, json.dumps(listed), "text/plain; charset=utf-8")


if __name__ == "__main__":
    main(Moodle)
