//! Firefox, driven over Marionette: WebDriver's commands, as JSON with its length in front.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::Driver;
use crate::lab::need;

/// It picks its own port, and looks up no name.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("focusmanager.testmode", true);
"#;

pub struct Firefox {
    process: Child,
    stream: BufReader<TcpStream>,
    tab: Option<Value>,
    /// The tab that Firefox itself is turned to.
    shown: Option<Value>,
    _profile: tempfile::TempDir,
}

impl Firefox {
    pub fn start() -> Option<Firefox> {
        let program = ["firefox-esr", "firefox"].iter().find_map(|name| which::which(name).ok());
        need("Firefox", program.is_some());
        let profile = tempfile::tempdir().unwrap();
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new(program?);
        command.args([
            "--headless",
            "--marionette",
            "--no-remote",
            "--width=1300",
            "--height=1000",
        ]);
        command.arg("--profile").arg(profile.path()).env("HOME", profile.path());
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let port: u16 = loop {
            let written = std::fs::read_to_string(profile.path().join("MarionetteActivePort"));
            if let Ok(port) = written.unwrap_or_default().trim().parse() {
                break port;
            }
            assert!(process.try_wait().unwrap().is_none(), "Firefox ended");
            std::thread::sleep(Duration::from_millis(50));
        };
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_nodelay(true).unwrap();
        let stream = BufReader::new(stream);
        let mut firefox = Firefox { process, stream, tab: None, shown: None, _profile: profile };
        firefox.receive();
        firefox.send("WebDriver:NewSession", &json!({}));
        Some(firefox)
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.stream.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap();
        let mut message = vec![0; length.trim_end_matches(':').parse().expect("Firefox ended")];
        self.stream.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn send(&mut self, command: &str, params: &Value) -> Value {
        let message = json!([0, 1, command, params]).to_string();
        self.stream.get_mut().write_all(format!("{}:{message}", message.len()).as_bytes()).unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{command} {params}: {}", reply[2]);
        reply[3].take()
    }

    fn perform(&mut self, source: Value) {
        self.call("WebDriver:PerformActions", json!({ "actions": [source] }));
    }

    /// Each stroke is `keyDown` or `keyUp`, with its key.
    fn strike(&mut self, strokes: &[(&str, &str)]) {
        let actions = Vec::from_iter(
            strokes.iter().map(|(kind, key)| json!({ "type": kind, "value": code_of(key) })),
        );
        self.perform(json!({ "type": "key", "id": "keys", "actions": actions }));
    }
}

fn code_of(key: &str) -> &str {
    match key {
        "Backspace" => "\u{e003}",
        "Tab" => "\u{e004}",
        "Enter" => "\u{e006}",
        "Shift" => "\u{e008}",
        "Control" => "\u{e009}",
        "Escape" => "\u{e00c}",
        "ArrowUp" => "\u{e013}",
        "ArrowDown" => "\u{e015}",
        _ => key,
    }
}

impl Driver for Firefox {
    fn new_tab(&mut self, address: &str) {
        self.tab =
            Some(self.send("WebDriver:NewWindow", &json!({ "type": "window" }))["handle"].take());
        self.call("WebDriver:Navigate", json!({ "url": address }));
    }

    fn tab(&mut self) -> &mut Option<Value> {
        &mut self.tab
    }

    fn reload(&mut self) {
        self.call("WebDriver:Refresh", json!({}));
    }

    /// It takes one expression, and no statements.
    fn eval(&mut self, expression: &str) -> Value {
        let script = json!({ "script": format!("return {expression}"), "args": [] });
        self.call("WebDriver:ExecuteScript", script)["value"].take()
    }

    fn drag(&mut self, from: (f64, f64), to: (f64, f64), with_shift: bool) {
        let go =
            |(x, y): (f64, f64)| json!({ "type": "pointerMove", "x": x.round(), "y": y.round() });
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        if with_shift {
            self.strike(&[("keyDown", "Shift")]);
        }
        self.perform(
            json!({ "type": "pointer", "id": "mouse", "actions": [go(from), down, go(to), up] }),
        );
        if with_shift {
            self.strike(&[("keyUp", "Shift")]);
        }
    }

    fn press(&mut self, key: &str, held: &[&str]) {
        let keys = held.iter().copied().chain([key]);
        let down = keys.clone().map(|key| ("keyDown", key));
        self.strike(&Vec::from_iter(down.chain(keys.rev().map(|key| ("keyUp", key)))));
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        if self.shown != self.tab {
            self.shown.clone_from(&self.tab);
            self.send("WebDriver:SwitchToWindow", &json!({ "handle": self.tab }));
        }
        self.send(method, &params)
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
