//! `judge review` in a browser.

mod comments;
mod flows;
mod names;
mod overrides;
mod pointer_and_keys;
mod tabs;
mod walk;

use crate::browser::Browser;
use crate::lab::*;
use crate::review_server::{DESIGN, Review, SOURCE};

const OPEN: &str = "dialog[open] h1";

/// Starts a browser on an address.
type Start = fn(&str) -> Option<Browser>;

pub fn open(review: &Review, at: &str) -> Option<Browser> {
    open_in(Browser::at, review, at)
}

fn open_in(start: Start, review: &Review, at: &str) -> Option<Browser> {
    let mut page = start(&format!("{}{at}", review.address))?;
    page.wait_until_loaded();
    Some(page)
}

/// The number in the margin of a line.
fn number(line: usize) -> String {
    format!(".file [data-number='{line}']")
}

/// Ada, Bo and Cy have 70 points, and wait for marks in `design`, of 20, and in `style`, of 10.
fn class_with_two_checks() -> Lab {
    let style = "name = 'style'\npoints = 10\nmarks = 'style.csv'\n\
        items = [{ label = 'Long lines', points = -1 }, { label = 'Tabs', points = -3 }]";
    let lab = Lab::sum(&format!(
        "groups = [{{ name = 'sample', points = 10 }}, {{ name = 'secret', points = 60 }}]\n\
         {DESIGN}[[problems.sum.checks]]\n{style}"
    ));
    for id in ["ada", "bo", "cy"] {
        lab.write(&format!("class/{id}/sum.py"), format!("{SOURCE}# {id} wrote this\n"));
    }
    lab.judge("grade class").exits(3);
    lab
}

impl Browser {
    fn wait_until_loaded(&mut self) {
        self.until("document.querySelector('#panel')?.ariaBusy === 'false'");
        self.until("document.querySelector('#panel').open || !location.hash.includes('student=')");
    }

    #[track_caller]
    pub fn wait_until_saved(&mut self) {
        self.until("document.querySelector('#panel').ariaBusy === 'false' && document.querySelector('#saved').textContent === 'Saved'");
    }

    /// What some fields hold.
    fn values(&mut self, selector: &str) -> Vec<String> {
        let values = self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].map((node) => node.value)"
        ));
        serde_json::from_value(values).unwrap()
    }

    /// What each box says of its mark, once the keys that wait for a load have been acted on.
    fn marks(&mut self) -> Vec<String> {
        self.until("document.querySelector('#panel').ariaBusy !== 'true'");
        self.texts(".mark > .spread .score")
    }

    /// Clicks the first button or link with some text.
    #[track_caller]
    fn choose(&mut self, text: &str) {
        let button = format!(
            "[...document.querySelectorAll('button')].find((node) => node.checkVisibility() \
             && node.textContent.startsWith({text:?}))"
        );
        let middle = self.middle_of_node(&button);
        self.drag(middle, middle);
    }
}
