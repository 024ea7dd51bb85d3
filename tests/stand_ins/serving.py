"""What the stand-ins for Canvas and Moodle share: HTTP on loopback, a log, and injected failures.

A stand-in prints its addresses as a line of JSON. It then answers each line of JSON on its standard
input with another, until that input ends. `{"do": "submit", "student": 7, ...}` calls the method
`do_submit` of the `Stage` or of its `Lms`, with the other keys as arguments.
"""

import copy
import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Json = dict[str, Any]

TEACHER = 3
COLLEAGUE = 4
# A token is this and its owner's role, such as `teacher` or `student`.
TOKEN = "s3cr3t0f"
LOGIN_PAGE = "<!DOCTYPE html><html><title>Log in</title><form>Please log in</form></html>"


@dataclass
class Part:
    """A field of a multipart form."""

    name: str
    filename: str | None
    content: bytes


@dataclass
class Request:
    # `lms`, or `files` for the second origin.
    origin: str
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    def parts(self) -> list[Part]:
        if self.headers.get_content_type() != "multipart/form-data":
            return []
        boundary = b"\r\n--" + str(self.headers.get_boundary()).encode()
        parts = []
        for section in (b"\r\n" + self.body).split(boundary)[1:-1]:
            head, _, content = section.partition(b"\r\n\r\n")
            names = dict(re.findall(r'\b(name|filename)="([^"]*)"', head.decode()))
            parts.append(Part(names["name"], names.get("filename"), content))
        return parts

    def pairs(self) -> list[tuple[str, str]]:
        """The fields of the query and of a form."""
        pairs = parse_qsl(urlsplit(self.target).query, keep_blank_values=True)
        if self.headers.get_content_type() == "application/x-www-form-urlencoded":
            pairs += parse_qsl(self.body.decode(), keep_blank_values=True)
        return pairs + [(p.name, p.content.decode()) for p in self.parts() if p.filename is None]

    def fields(self) -> Json:
        """The fields nested as Rails and PHP do it, where `a[b][]` adds to a list."""
        nested: Json = {}
        for name, value in self.pairs():
            *outer, last = re.findall(r"[^\[\]]+", name)
            table = nested
            for key in outer:
                table = table.setdefault(key, {})
            table[last] = [*table.get(last, []), value] if name.endswith("[]") else value
        return nested


@dataclass
class Reply:
    status: int
    body: str
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


def as_json(value: Any, status: int = 200) -> Reply:
    return Reply(status, json.dumps(value), "application/json; charset=utf-8")


def redirect(url: str, status: int = 302) -> Reply:
    return Reply(status, "You are being redirected.", headers={"Location": url})


class Refusal(Exception):
    """Ends a request with this reply."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Lms:
    """One assignment and its class.

    A student is `{id, name, login, attempts}`, and may have `group` (`{id, name}`), `due` (a time
    of their own) and `inactive`. An attempt is `{at, files, text}`, and a file `{name, text}`, with
    a `fault` if it cannot be had. Times are Unix seconds.
    """

    # The assignment's address in a browser, and its settings unless a class gives others.
    PAGE = ""
    SETTINGS: Json = {}

    def __init__(self, origins: dict[str, str], settings: Json, students: list[Json]) -> None:
        self.origins = origins
        self.settings = dict(self.SETTINGS)
        self.do_set(**settings)
        self.now = int(time.time())
        self.last_id = 90_000
        self.students: dict[int, Json] = {}
        self.files: dict[int, Json] = {}
        # Each grade or comment that a request has stored.
        self.writes: list[Json] = []
        for student in students:
            self.enrol(student)
        for student in students:
            self.take_history(student)

    def enrol(self, student: Json) -> None:
        raise NotImplementedError

    def take_history(self, student: Json) -> None:
        raise NotImplementedError

    def answer(self, request: Request) -> Reply:
        raise NotImplementedError

    def outcome(self, student: Json) -> Json:
        """At least `score`, `feedback` (a list of texts), `files` (another) and `visible`."""
        raise NotImplementedError

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def tick(self, seconds: int = 1) -> int:
        self.now = max(self.now + seconds, int(time.time()))
        return self.now

    def keep(self, file: Json) -> Json:
        kept = {**file, "id": self.new_id(), "size": len(file["text"].encode())}
        self.files[kept["id"]] = kept
        return kept

    def do_set(self, **settings: Any) -> None:
        assert settings.keys() <= self.SETTINGS.keys(), f"no such setting among {settings}"
        self.settings.update(settings)

    def do_edit(self, student: int, **fields: Any) -> None:
        self.students[student].update(fields)

    def do_mend_files(self) -> None:
        for file in self.files.values():
            file.pop("fault", None)

    def do_state(self) -> Json:
        return {str(id): self.outcome(student) for id, student in self.students.items()}


@dataclass
class Failure:
    """Strikes `times` requests that contain `match`, from the `at`th such request on."""

    how: str
    at: int = 1
    times: int = 1
    match: str = ""
    # With `how` of `meanwhile`, what happens just before the request is carried out.
    command: Json = field(default_factory=dict)
    seen: int = 0

    def strikes(self, label: str) -> bool:
        if self.match not in label:
            return False
        self.seen += 1
        return self.at <= self.seen < self.at + self.times


# Failures that answer in the place of the LMS, which does nothing.
INSTEAD = {
    "500-before": Reply(500, "<html>Internal Server Error</html>"),
    "429": Reply(429, "429 Too Many Requests (Rate Limit Exceeded)\n", "text/plain"),
    "403": Reply(403, "403 Forbidden (Rate Limit Exceeded)\n", "text/plain"),
    "html": Reply(200, LOGIN_PAGE),
    "drop-before": None,
    "stall-before": None,
}
# Failures that come after the request was carried out.
AFTER = {"500-after", "drop-after", "stall-after", "truncated"}


class Stage:
    """An LMS, with the log of its requests and the failures that are in store for them."""

    def __init__(self, system: type[Lms]) -> None:
        self.system = system
        self.origins: dict[str, str] = {}
        self.lock = threading.Lock()
        self.do_load({}, [])

    def do_load(self, settings: Json, students: list[Json]) -> None:
        self.lms = self.system(self.origins, settings, students)
        self.log: list[Json] = []
        self.do_recover()

    def do_save(self) -> None:
        self.saved = copy.deepcopy(self.lms)

    def do_restore(self) -> None:
        self.lms = copy.deepcopy(self.saved)

    def do_fail(self, **failure: Any) -> None:
        assert failure["how"] in {*INSTEAD, *AFTER, "meanwhile"}
        self.failures.append(Failure(**failure))

    def do_recover(self) -> None:
        self.failures: list[Failure] = []
        self.stalled = False

    def do_stalled(self) -> bool:
        return self.stalled

    def do_requests(self) -> list[Json]:
        """The requests since this was last asked."""
        log, self.log = self.log, []
        return log

    def do_writes(self) -> list[Json]:
        """What requests have stored since this was last asked."""
        writes, self.lms.writes = self.lms.writes, []
        return writes

    def obey(self, command: Json) -> Any:
        arguments = dict(command)
        name = "do_" + arguments.pop("do")
        return getattr(self if hasattr(self, name) else self.lms, name)(**arguments)

    def play(self, request: Request) -> tuple[Reply | None, str]:
        """The reply, if there is to be one, and the failure that struck."""
        function = dict(request.pairs()).get("wsfunction", "")
        label = f"{request.method} {request.path} {function}".strip()
        struck = [failure for failure in self.failures if failure.strikes(label)]
        how = struck[0].how if struck else ""
        everything = request.target + str(request.headers) + request.body.decode(errors="replace")
        entry: Json = {"origin": request.origin, "label": label, "failure": how}
        entry |= {"token": TOKEN in everything, "token_in_url": TOKEN in request.target}
        self.log.append(entry)
        self.stalled |= how.startswith("stall")
        if how in INSTEAD:
            return INSTEAD[how], how
        if how == "meanwhile":
            self.obey(struck[0].command)
        try:
            reply = self.lms.answer(request)
        except Refusal as refusal:
            reply = refusal.reply
        if how == "500-after":
            return INSTEAD["500-before"], how
        return (None if how in ("drop-after", "stall-after") else reply), how


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, stage: Stage, origin: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.stage = stage
        self.origin = origin

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Tests kill the client.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def serve(self) -> None:
        body = self.read_body()
        request = Request(self.server.origin, self.command, self.path, self.headers, body)
        with self.server.stage.lock:
            reply, how = self.server.stage.play(request)
        if how.startswith("stall"):
            # Until the client gives up, or is killed.
            self.rfile.read(1)
        if reply is None or how == "truncated":
            self.close_connection = True
        if reply is not None:
            self.send(reply, whole=how != "truncated")

    def send(self, reply: Reply, whole: bool) -> None:
        body = reply.body.encode()
        headers = {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"HTTP/1.1 {reply.status} {self.responses[reply.status][0]}\r\n{lines}\r\n"
        self.wfile.write(head.encode() + (body if whole else body[: len(body) // 2]))

    do_GET = do_POST = do_PUT = do_DELETE = serve


def main(system: type[Lms]) -> None:
    stage = Stage(system)
    for origin in ("lms", "files"):
        server = Server(stage, origin)
        stage.origins[origin] = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
    print(json.dumps({"url": stage.origins["lms"] + system.PAGE, **stage.origins}), flush=True)
    for line in sys.stdin:
        with stage.lock:
            answer = json.dumps(stage.obey(json.loads(line)))
        print(answer, flush=True)
