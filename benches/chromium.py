"""Headless Chromium, driven over its DevTools pipe."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any


class Chromium:
    def __init__(self, profile: Path) -> None:
        pipes = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--remote-debugging-pipe",
            "--window-size=1400,900",
            f"--user-data-dir={profile}",
        ]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            ["sh", "-c", pipes, "sh", "chromium", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.calls = 0
        self.session: dict[str, str] = {}

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin and self.process.stdout
        self.calls += 1
        call = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(call).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            message = bytearray()
            while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
                message += byte
            reply = json.loads(message)
            if reply.get("id") == self.calls:
                return reply.get("result", {})

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        return reply.get("result", {}).get("value")

    def open(self, address: str, ready: str) -> None:
        """Opens a tab, and waits until the expression `ready` is true in it."""
        self.session = {}
        target = self.call("Target.createTarget", url=address)["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        while self.evaluate(ready) is not True:
            time.sleep(0.05)

    def close(self) -> None:
        self.process.communicate()
