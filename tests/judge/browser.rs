//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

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
    pub fn open(page: &Path) -> Option<Browser> {
        Browser::at(&format!("file://{}", page.display()))
    }

    /// `CHROMIUM` may name the browser.
    pub fn at(address: &str) -> Option<Browser> {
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
        let mut browser = Browser { process, replies, session: None, calls: 0, _profile: profile };
        browser.new_tab(address);
        Some(browser)
    }

    /// Opens a tab and turns to it. Returns the one before, for [`Browser::turn_to`].
    pub fn new_tab(&mut self, address: &str) -> Option<Value> {
        let before = self.session.take();
        let mut target = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"].take(), "flatten": true });
        self.session = Some(self.call("Target.attachToTarget", attach)["sessionId"].take());
        self.call("Runtime.enable", json!({}));
        self.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        self.resize(1300, 900);
        self.load("Page.navigate", json!({ "url": address }));
        before
    }

    pub fn turn_to(&mut self, tab: Option<Value>) -> Option<Value> {
        std::mem::replace(&mut self.session, tab)
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    /// Calls a method that loads a page, and waits for that.
    fn load(&mut self, method: &str, params: Value) {
        self.until("window.isOld = document.readyState === 'complete'");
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

    /// Waits until an expression is true.
    #[track_caller]
    pub fn until(&mut self, expression: &str) {
        let started = Instant::now();
        while self.eval(&format!("Boolean({expression})")) != true {
            if started.elapsed() > Duration::from_secs(30) {
                panic!("never true: {expression}\n{}", self.eval("document.body.innerText"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Waits until an element holds some text.
    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) {
        self.until(&format!("[...document.querySelectorAll({selector:?})].some((node) => node.textContent.includes({text:?}))"));
    }

    /// Presses the mouse on one point, and lets go on another.
    pub fn drag(&mut self, from: (f64, f64), to: (f64, f64)) {
        for (kind, (x, y)) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn middle_of(&mut self, selector: &str) -> (f64, f64) {
        let middle = self.eval(&format!(
            "{{ const node = document.querySelector({selector:?}); node.scrollIntoView({{ block: 'nearest' }});
               const box = node.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        serde_json::from_value(middle).unwrap()
    }

    pub fn click(&mut self, selector: &str) {
        let middle = self.middle_of(selector);
        self.drag(middle, middle);
    }

    /// Lays the page out as for paper, and returns how many pages a print of it has.
    pub fn print(&mut self) -> u64 {
        let pdf = self.call("Page.printToPDF", json!({}))["data"].take();
        self.call("Emulation.setEmulatedMedia", json!({ "media": "print" }));
        self.eval("dispatchEvent(new Event('beforeprint'))");
        self.eval(&format!(r"atob({pdf}).match(/\/Type \/Page\b/g).length")).as_u64().unwrap()
    }

    pub fn save_downloads_in(&mut self, folder: &Path) {
        self.call(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": folder }),
        );
    }

    pub fn type_in(&mut self, text: &str) {
        text.chars().for_each(|key| self.press(&[&key.to_string()]));
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.try_to_call(method, params);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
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
            let shift = if key.len() == 1 && key != key.to_lowercase() { 8 } else { 0 };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({
                    "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": shift,
                });
                self.call("Input.dispatchKeyEvent", event);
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
