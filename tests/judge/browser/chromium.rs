//! Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::Driver;
use crate::lab::need;

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// `CHROMIUM` may name the browser.
    pub fn start() -> Option<Chromium> {
        let names = [
            std::env::var("CHROMIUM").unwrap_or("chromium".into()),
            "chromium-browser".into(),
            "google-chrome".into(),
        ];
        let program = names.iter().find_map(|name| which::which(name).ok());
        need("Chromium", program.is_some());
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"])
            .arg(program?);
        command.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--remote-debugging-pipe",
        ]);
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        command
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .arg(format!("--user-data-dir={}", profile.path().display()));
        if crate::lab::is_root() {
            command.arg("--no-sandbox");
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        Some(Chromium { process, replies, session: None, calls: 0, _profile: profile })
    }

    /// Calls a method that loads a page, and waits for that.
    fn load(&mut self, method: &str, params: Value) {
        while self.eval("window.isOld = document.readyState === 'complete'") != true {
            std::thread::sleep(Duration::from_millis(20));
        }
        self.call(method, params);
        let is_loaded =
            json!({ "expression": "!window.isOld && document.readyState === 'complete'" });
        // The question fails if it is asked between the two pages.
        while self.try_to_call("Runtime.evaluate", is_loaded.clone())["result"]["result"]["value"]
            != true
        {
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn try_to_call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let reply: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium ended")).unwrap();
            assert!(reply["method"] != "Runtime.exceptionThrown", "{reply}");
            if reply["id"] == self.calls {
                return reply;
            }
        }
    }
}

fn modifiers(held: &[&str]) -> u8 {
    2 * u8::from(held.contains(&"Control")) + 8 * u8::from(held.contains(&"Shift"))
}

impl Driver for Chromium {
    fn new_tab(&mut self, address: &str) {
        let mut target = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"].take(), "flatten": true });
        self.session = Some(self.call("Target.attachToTarget", attach)["sessionId"].take());
        self.call("Runtime.enable", json!({}));
        self.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        let size = json!({ "width": 1300, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.load("Page.navigate", json!({ "url": address }));
    }

    fn tab(&mut self) -> &mut Option<Value> {
        &mut self.session
    }

    fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn eval(&mut self, expression: &str) -> Value {
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true }),
        );
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    fn drag(&mut self, from: (f64, f64), to: (f64, f64), with_shift: bool) {
        let modifiers = modifiers(if with_shift { &["Shift"] } else { &[] });
        for (kind, (x, y)) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "modifiers": modifiers });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn press(&mut self, key: &str, held: &[&str]) {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "Tab" => (9, ""),
            "Backspace" => (8, ""),
            "ArrowDown" => (40, ""),
            "ArrowUp" => (38, ""),
            _ if held.contains(&"Control") => (key.to_uppercase().as_bytes()[0], ""),
            _ => (0, key),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({
                "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": modifiers(held),
            });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.try_to_call(method, params);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It quits when its pipe closes, which `wait` sees to.
        let _ = self.process.wait();
    }
}
