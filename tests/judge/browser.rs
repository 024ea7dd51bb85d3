//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::lab::need;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `CHROMIUM` may name the browser.
    pub fn open(page: &Path) -> Option<Browser> {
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
            .arg("--host-resolver-rules=MAP * ~NOTFOUND")
            .arg(format!("--user-data-dir={}", profile.path().display()));
        if crate::lab::is_root() {
            command.arg("--no-sandbox");
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser { process, replies, session: None, calls: 0, _profile: profile };
        let target =
            browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        browser.session =
            Some(
                browser
                    .call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))
                    ["sessionId"]
                    .take(),
            );
        browser.call("Runtime.enable", json!({}));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser.eval(
            "new Promise((done) => document.readyState === 'complete' ? done() : onload = \
             done).then(() => 0)",
        );
        Some(browser)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let mut reply: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium ended")).unwrap();
            assert!(
                reply["method"] != "Runtime.exceptionThrown" && reply["error"].is_null(),
                "{reply}"
            );
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let mut reply = self.call(
            "Runtime.evaluate",
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true }),
        );
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].map((node) => node.textContent)"
        )))
        .unwrap()
    }

    /// Presses real keys: characters, or `Enter`, `Escape`, `Tab` and `ArrowDown`.
    pub fn press(&mut self, keys: &[&str]) {
        for &key in keys {
            let (code, text) = match key {
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "Tab" => (9, ""),
                "ArrowDown" => (40, ""),
                _ => (0, key),
            };
            for kind in ["keyDown", "keyUp"] {
                self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code }));
            }
        }
    }

    /// Activates an element as someone with only a keyboard would.
    pub fn enter(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({selector:?}).focus()"));
        self.press(&["Enter"]);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It quits when its pipe closes, which `wait` sees to.
        let _ = self.process.wait();
    }
}
