//! A running `judge review`, and requests to it that need no browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::lab::*;

pub struct Review {
    process: Child,
    pub address: String,
}

impl Review {
    pub fn start(lab: &Lab) -> Review {
        Review::of(lab, lab.command("review --no-open"))
    }

    pub fn of(lab: &Lab, mut command: Command) -> Review {
        command.env("XDG_STATE_HOME", lab.path(".state"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{}", lab.judge("report").all());
        Review { process, address: address.trim().to_owned() }
    }

    /// Such as `127.0.0.1:8123`.
    pub fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap()
    }

    pub fn secret(&self) -> &str {
        self.address.split('/').nth(3).unwrap()
    }

    /// Sends a request line and headers as they are. Returns the status and all that follows it.
    pub fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.host()).unwrap();
        let length = body.len();
        let request = format!("{head}\nConnection: close\nContent-Length: {length}\n\n");
        let _ = stream.write_all((request.replace('\n', "\r\n") + body).as_bytes());
        let mut reply = String::new();
        let _ = stream.read_to_string(&mut reply);
        (reply[9..12].parse().unwrap(), reply)
    }

    pub fn get(&self, path: &str) -> Value {
        let (status, reply) = self
            .send(&format!("GET /{}/{path} HTTP/1.1\nHost: {}", self.secret(), self.host()), "");
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, String) {
        let (secret, host) = (self.secret(), self.host());
        let head = format!(
            "POST /{secret}/{path} HTTP/1.1\nHost: {host}\nOrigin: http://{host}\nContent-Type: application/json"
        );
        self.send(&head, &body.to_string())
    }

    /// Sets fields of the problem `sum` as the page would, having seen what they hold.
    pub fn set(&self, open: &str, fields: &[(Value, Value)]) -> (u16, String) {
        let sheet = self.get(&format!("student?id={open}"))["problems"][0]["sheet"].take();
        let mut changes = Vec::new();
        for (field, value) in fields {
            let slot =
                sheet["slots"].as_array().unwrap().iter().find(|slot| slot["field"] == *field);
            let from = slot.map_or(json!([null]), |slot| slot["values"].clone());
            changes.push(json!({ "field": field, "from": from, "to": [value] }));
        }
        self.post("step", &json!({ "problem": "sum", "changes": changes }))
    }

    /// Sets one field of a mark for `design`, on the work that is shown. `item` may be empty.
    pub fn mark(&self, id: &str, kind: &str, item: &str, value: Value) -> (u16, String) {
        let sheet = self.get(&format!("student?id={id}"))["problems"][0]["sheet"].take();
        let of_work = json!({ "student": sheet["student"], "kind": "work", "check": "design" });
        let mut field = of_work.clone();
        field["kind"] = kind.into();
        if !item.is_empty() {
            field["id"] = item.into();
        }
        self.set(id, &[(field, value), (of_work, sheet["checks"][0]["work"].clone())])
    }

    /// As Ctrl-C does.
    pub fn stop(mut self) {
        Ran::of(Command::new("kill").args(["-INT", &self.process.id().to_string()])).exits(0);
        assert_eq!(self.process.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub const DESIGN: &str = "\
[[problems.sum.checks]]
name = 'design'   # by a person
points = 20
marks = 'design.csv'
items = [
    { label = 'Unclear names', points = -2 },  # the usual one
    { label = 'No functions', points = -5 },
]
";

pub const SOURCE: &str =
    "# Author: Some One\nx = input().split()\ny = map(int, x)\nprint(sum(y))\n";

/// Ada, Bo and Cy have the cases right, and wait for their marks.
pub fn unmarked_class() -> Lab {
    let lab = Lab::sum(&format!(
        "groups = [{{ name = 'sample', points = 20 }}, {{ name = 'secret', points = 60 }}]\n{DESIGN}"
    ));
    for id in ["ada", "bo", "cy"] {
        lab.write(&format!("class/{id}/sum.py"), format!("{SOURCE}# {id} wrote this\n"));
    }
    lab.judge("grade class").exits(3).says("judge review");
    lab
}
