//! A seeded random walk of clicks, keys, undo and restarts, beside a model of what they should do.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

const STUDENTS: [&str; 3] = ["ada", "bo", "cy"];
/// Each with what it is worth, and what its two items take off.
const CHECKS: [(&str, i64, [i64; 2]); 2] = [("design", 20, [2, 5]), ("style", 10, [1, 3])];

#[derive(Clone, Debug, Default, PartialEq)]
struct Mark {
    /// Full marks are the check's worth.
    points: Option<i64>,
    items: BTreeSet<usize>,
    comment: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Work {
    marks: [Mark; 2],
    /// By line.
    comments: BTreeMap<usize, String>,
}

impl Work {
    fn total(&self, check: usize) -> Option<i64> {
        let (Mark { points, items, .. }, (_, worth, costs)) = (&self.marks[check], CHECKS[check]);
        let start = points.or((!items.is_empty()).then_some(worth))?;
        Some((start - items.iter().map(|&item| costs[item]).sum::<i64>()).max(0))
    }
}

struct Walk {
    lab: Lab,
    review: Option<Review>,
    page: Browser,
    seed: u64,
    open: usize,
    works: [Work; 3],
    /// Each is a student, with their work as it was.
    undo: Vec<(usize, Work)>,
    redo: Vec<(usize, Work)>,
    /// A comment has the focus.
    is_typing: bool,
}

impl Walk {
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % bound
    }

    /// It is made of keys that would do harm as shortcuts.
    fn word(&mut self) -> String {
        format!("Wfx{}n2u.", self.below(1000))
    }

    fn change(&mut self, change: impl FnOnce(&mut Work)) {
        let before = self.works[self.open].clone();
        change(&mut self.works[self.open]);
        if self.works[self.open] != before {
            self.undo.push((self.open, before));
            self.redo.clear();
        }
    }

    fn leave_field(&mut self) {
        if std::mem::take(&mut self.is_typing) {
            let key = ["Enter", "Escape"][self.below(2)];
            self.page.press(&[key]);
        }
    }

    fn click(&mut self, selector: &str) {
        self.page.wait_until_loaded();
        self.page.click(selector);
        self.is_typing = false;
    }

    fn mark(&mut self) {
        let (check, item) = (self.below(2), self.below(2));
        let (name, worth, _) = CHECKS[check];
        let toggle = |work: &mut Work| {
            let items = &mut work.marks[check].items;
            if !items.remove(&item) {
                items.insert(item);
            }
        };
        self.click(&format!("[data-check={name}] h3"));
        match self.below(7) {
            0 => {
                self.click(&format!("[data-check={name}] .item:nth-child({})", item + 1));
                self.change(toggle);
            }
            1 => {
                self.page.type_in(&format!("{}", item + 1));
                self.change(toggle);
            }
            2 | 3 => {
                let (key, points) = [("f", Some(worth)), ("x", None)][item];
                self.page.type_in(key);
                self.change(|work| {
                    work.marks[check].points = points;
                    work.marks[check].items.clear();
                });
            }
            4 | 5 => {
                let (points, key) = (self.below(9) as i64, ["Enter", "Escape"][item]);
                self.page.type_in(&format!("g{points}"));
                self.page.press(&[key]);
                if key == "Enter" {
                    self.change(|work| work.marks[check].points = Some(points));
                }
            }
            _ => {
                let word = self.word();
                self.page.type_in(&format!("m{word}"));
                self.change(|work| work.marks[check].comment += &word);
                self.is_typing = true;
            }
        }
    }

    fn comment(&mut self) {
        let (slip, line, word) = (1 + self.below(5), 1 + self.below(5), self.word());
        self.leave_field();
        self.click(&number(slip));
        self.click(&number(line));
        self.page.type_in(&word);
        self.change(|work| *work.comments.entry(line).or_default() += &word);
        self.is_typing = true;
    }

    fn travel(&mut self, is_undo: bool) {
        self.leave_field();
        self.page.press(&[if is_undo { "Control+z" } else { "Control+Shift+Z" }]);
        let (from, to) = if is_undo {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        let Some((student, work)) = from.pop() else { return };
        to.push((student, std::mem::replace(&mut self.works[student], work)));
        self.open = student;
    }

    fn step(&mut self) {
        match self.below(20) {
            0..7 => self.mark(),
            7..10 => self.comment(),
            10 if !self.works[self.open].comments.is_empty() => {
                self.click(".editable .link:last-child");
                self.change(|work| drop(work.comments.pop_first()));
            }
            10..13 => {
                self.leave_field();
                let (key, next) =
                    [("n", (self.open + 1).min(2)), ("p", self.open.saturating_sub(1))]
                        [self.below(2)];
                self.page.type_in(key);
                self.open = next;
            }
            13 => {
                self.leave_field();
                let word = self.word();
                self.page.type_in(&word);
                self.page.wait_until_loaded();
                assert_eq!(self.page.values(".stray textarea"), [word]);
                self.page.choose("Discard");
            }
            14..17 => self.travel(true),
            17 | 18 => self.travel(false),
            _ => {
                // It is killed wherever it has got to.
                self.page.wait_until_loaded();
                self.review = None;
                self.mark();
                self.review = Some(Review::start(&self.lab));
                self.page.wait_until_saved();
                self.page.until("document.querySelector('#notices > .notice').hidden");
            }
        }
    }

    fn check_the_page(&mut self, at: &str) {
        self.page.wait_until_loaded();
        let work = self.works[self.open].clone();
        let shown = [0, 1].map(|check| match (work.total(check), CHECKS[check].1) {
            (Some(total), worth) => format!("{total} / {worth}"),
            (None, worth) => format!("not marked · {worth}"),
        });
        assert_eq!(self.page.texts(OPEN), [STUDENTS[self.open]], "{at}");
        assert_eq!(self.page.marks(), shown, "{at}");
        assert_eq!(self.page.values(".mark textarea"), work.marks.map(|mark| mark.comment), "{at}");
        let mut comments = self.page.values(".editable textarea");
        comments.retain(|text| !text.is_empty());
        assert_eq!(comments, Vec::from_iter(work.comments.into_values()), "{at}");
    }

    fn check_the_disk(mut self) {
        self.page.wait_until_saved();
        self.review = None;
        self.lab.judge("report");
        for (id, work) in STUDENTS.iter().zip(&self.works) {
            let total =
                work.total(0).zip(work.total(1)).map(|(one, other)| (70 + one + other) as f64);
            assert_eq!(self.lab.report().score(id), total, "{id}");
            // A server that was killed may have left a temporary file.
            let is_field = |path: &std::path::Path| path.extension().is_some_and(|it| it == "json");
            let files = self
                .lab
                .tree("marks")
                .into_iter()
                .filter(|(path, _)| is_field(path))
                .map(|(_, text)| text);
            let saved = String::from_iter(files.filter(|text| text.contains(&format!("\"{id}\""))));
            let typed = work.comments.values().chain(work.marks.iter().map(|mark| &mark.comment));
            let typed = Vec::from_iter(typed.filter(|text| !text.is_empty()));
            typed.iter().for_each(|text| holds(&saved, &format!("\"{text}\"")));
            assert_eq!(saved.matches("\"Wfx").count(), typed.len(), "{saved}");
        }
    }
}

fn walk(start: Start, seed: u64, steps: usize) {
    let lab = class_with_two_checks();
    let review = Review::start(&lab);
    let Some(page) = open_in(start, &review, "#student=ada") else { return };
    let (review, works) = (Some(review), Default::default());
    let mut walk = Walk {
        lab,
        review,
        page,
        seed,
        open: 0,
        works,
        undo: vec![],
        redo: vec![],
        is_typing: false,
    };
    for step in 0..steps {
        walk.step();
        walk.check_the_page(&format!("seed {seed}, step {step}"));
    }
    walk.check_the_disk();
}

/// `WALK_SEED` and `WALK_STEPS` give another walk.
#[test]
fn a_random_walk_loses_no_mark_and_no_word() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    walk(Browser::at, setting("WALK_SEED", 1), setting("WALK_STEPS", 80) as usize);
}

#[test]
#[ignore = "slow"]
fn nor_does_one_in_firefox() {
    walk(Browser::firefox_at, 2, 60);
}
