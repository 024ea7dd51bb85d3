//! A headless browser, with a real mouse and real keys.

mod chromium;
mod firefox;

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use chromium::Chromium;
use firefox::Firefox;

/// What differs from one browser to another.
trait Driver {
    /// Opens a tab, turns to it, and loads a page there.
    fn new_tab(&mut self, address: &str);
    /// The tab that it is turned to.
    fn tab(&mut self) -> &mut Option<Value>;
    fn reload(&mut self);
    fn eval(&mut self, expression: &str) -> Value;
    /// Presses the mouse on one point, and lets go on another.
    fn drag(&mut self, from: (f64, f64), to: (f64, f64), with_shift: bool);
    /// A character or the name of a key, with `Control` and `Shift` or without.
    fn press(&mut self, key: &str, held: &[&str]);
    /// A method of the browser's own protocol.
    fn call(&mut self, method: &str, params: Value) -> Value;
}

pub struct Browser(Box<dyn Driver>);

impl Browser {
    pub fn open(page: &Path) -> Option<Browser> {
        Browser::at(&format!("file://{}", page.display()))
    }

    /// In Chromium.
    pub fn at(address: &str) -> Option<Browser> {
        let mut browser = Browser(Box::new(Chromium::start()?));
        browser.new_tab(address);
        Some(browser)
    }

    pub fn firefox_at(address: &str) -> Option<Browser> {
        let mut browser = Browser(Box::new(Firefox::start()?));
        browser.new_tab(address);
        Some(browser)
    }

    /// Opens a tab and turns to it. Returns the one before, for [`Browser::turn_to`].
    pub fn new_tab(&mut self, address: &str) -> Option<Value> {
        let before = self.0.tab().take();
        self.0.new_tab(address);
        before
    }

    pub fn turn_to(&mut self, tab: Option<Value>) -> Option<Value> {
        std::mem::replace(self.0.tab(), tab)
    }

    pub fn reload(&mut self) {
        self.0.reload();
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        self.0.eval(expression)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.0.call(method, params)
    }

    /// Only in Chromium, as are prints and downloads.
    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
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

    /// Waits until an element holds some text, and nothing is loading, so that no next key has to wait.
    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) {
        self.until(&format!("[...document.querySelectorAll({selector:?})].some((node) => node.textContent.includes({text:?}))"));
        self.until("!document.querySelector('dialog[open][aria-busy=true]')");
    }

    /// Presses the mouse on one point, and lets go on another.
    pub fn drag(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.0.drag(from, to, false);
    }

    #[track_caller]
    pub fn middle_of(&mut self, selector: &str) -> (f64, f64) {
        self.middle_of_node(&format!("document.querySelector({selector:?})"))
    }

    /// Waits until an expression gives an element.
    #[track_caller]
    pub fn middle_of_node(&mut self, node: &str) -> (f64, f64) {
        self.until(node);
        let middle = self.eval(&format!(
            "((node) => {{ node.scrollIntoView({{ block: 'nearest' }});
               const box = node.getBoundingClientRect();
               return [box.x + box.width / 2, box.y + box.height / 2] }})({node})"
        ));
        serde_json::from_value(middle).unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let middle = self.middle_of(selector);
        self.drag(middle, middle);
    }

    pub fn shift_click(&mut self, selector: &str) {
        let middle = self.middle_of(selector);
        self.0.drag(middle, middle, true);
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
        for key in text.chars() {
            self.0.press(&key.to_string(), if key.is_uppercase() { &["Shift"] } else { &[] });
        }
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].map((node) => node.textContent)"
        )))
        .unwrap()
    }

    /// Presses real keys, such as `a`, `Enter` and `Control+Shift+Z`.
    pub fn press(&mut self, keys: &[&str]) {
        for chord in keys {
            let mut held = Vec::from_iter(chord.split('+'));
            let key = held.pop().unwrap();
            self.0.press(key, &held);
        }
    }

    /// Activates an element as someone with only a keyboard would.
    pub fn enter(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({selector:?}).focus()"));
        self.press(&["Enter"]);
    }
}
