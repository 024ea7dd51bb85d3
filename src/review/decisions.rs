//! Adds, withdraws and restores overrides. Each change is told back as edits to whole files, by
//! which the page can undo it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::desk::Desk;
use crate::basics::{Diagnostic, Document, Fault, Points, Trouble, fingerprint};
use crate::course::override_edits::{self, NewOverride};
use crate::course::overrides;
use crate::files::file_stem;
use crate::model::Override;
use crate::{score, store};

#[derive(Deserialize)]
pub struct Decision {
    /// Who the override is for.
    owner: String,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Action {
    Add {
        keys: Box<NewOverride>,
        /// The ids of the overrides that the marker was shown.
        seen: Vec<String>,
        /// The marker has answered yes to the questions.
        is_confirmed: bool,
    },
    /// By its id.
    Withdraw(String),
    Edit(Vec<Edit>),
}

#[derive(Serialize, Deserialize)]
pub struct Edit {
    /// The name of a saved override's file, or nothing for the overrides file.
    file: String,
    from: String,
    to: String,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    edits: Vec<Edit>,
    /// If there are any, nothing was changed.
    questions: Vec<String>,
    /// Something that failed after the change was saved.
    trouble: Option<String>,
}

/// An override, with where it stands.
struct Placed {
    file: String,
    document: Document,
    at: usize,
    decision: Override,
}

/// The same whichever file it is in.
pub fn id_of(decision: &Override) -> String {
    fingerprint(&Override { file_fingerprint: None, ..decision.clone() })
}

fn changed_elsewhere() -> Diagnostic {
    Diagnostic::new("that override has since been changed, in another tab or in its file")
}

impl Desk {
    /// Also grades the student again, if it changes which of their files count.
    pub(super) fn decide(
        &mut self,
        Decision { owner, action }: Decision,
    ) -> Result<Outcome, Trouble> {
        let lock = self.begin_change()?;
        let edits = match action {
            Action::Add { keys, seen, is_confirmed } => {
                let (edits, questions) = self.edits_to_add(&owner, &keys, &seen)?;
                if !is_confirmed && !questions.is_empty() {
                    return Ok(Outcome { questions, ..Outcome::default() });
                }
                edits
            }
            Action::Withdraw(id) => {
                let mut own = self.overrides_of(&owner)?.into_iter();
                let placed =
                    own.find(|one| id_of(&one.decision) == id).ok_or_else(changed_elsewhere)?;
                vec![
                    placed
                        .edited(override_edits::with_withdrawn(&placed.document.text, placed.at))?,
                ]
            }
            Action::Edit(edits) => edits,
        };
        self.save_edits(&edits)?;
        drop(lock);
        let mut trouble = None;
        if self.today.class.course.to_regrade.contains_key(&owner) {
            trouble = (self.regrade)(&self.today.class).err().map(|trouble| {
                let why = match trouble {
                    Trouble::Mistake(mistake) => mistake.in_one_line(),
                    Trouble::Fault(fault) => fault.to_string(),
                };
                format!("The override is saved, but needs `judge grade` on the whole class. Grading this student alone failed: {why}")
            });
        }
        Ok(Outcome { edits, trouble, questions: Vec::new() })
    }

    /// An override that gives the same key as an earlier one replaces it.
    fn edits_to_add(
        &self,
        owner: &str,
        keys: &NewOverride,
        seen: &[String],
    ) -> Result<(Vec<Edit>, Vec<String>), Trouble> {
        let table = override_edits::with_added("", owner, keys);
        let stem = String::from_iter(owner.chars().take(40));
        let file = format!("{}-{}.toml", file_stem(&stem), &fingerprint(&table)[..8]);
        let there = self.overrides_document(&file)?;
        let new = self.parse(&there.path, &table)?.remove(0).decision;
        let mut questions = self.questions_on(owner, &new)?;
        let mut edits = Vec::new();
        for earlier in self.overrides_of(owner)? {
            if earlier.file == file {
                return Err(Diagnostic::new("this student already has just that override").into());
            }
            let Some(key) = earlier.decision.shared_key(&new) else { continue };
            if !seen.contains(&id_of(&earlier.decision)) {
                let words = score::override_in_words(&self.today.class.course, &earlier.decision);
                questions
                    .push(format!("It replaces an override that someone has just made: {words}."));
            }
            edits.push(earlier.edited(override_edits::with_replaced(
                &earlier.document.text,
                earlier.at,
                &key,
            ))?);
        }
        let to = override_edits::with_added(&there.text, owner, keys);
        edits.push(Edit { file, from: there.text.to_string(), to });
        Ok((edits, questions))
    }

    /// What is probably a slip of the finger.
    fn questions_on(&self, owner: &str, new: &Override) -> Result<Vec<String>, Trouble> {
        let class = self.scored();
        let mut questions = Vec::new();
        if let Some((due, rule)) = new.due.zip(self.today.class.course.late.as_ref()) {
            let person = class.scores.has(owner).then(|| class.scores.person(owner)).flatten();
            let usual = person.and_then(|person| person.due).unwrap_or(rule.due);
            if due < usual {
                questions.push(format!(
                    "That is before the due time, {}, so it may make the work late.",
                    score::time_in_words(rule, usual)
                ));
            }
        }
        if let Some(points) = new.adjust.as_ref().filter(|_| class.scores.has(owner)) {
            let score = class.student(owner)?.score;
            let (before, after) = (score.total(), &score.total() + points);
            let earlier = self.overrides_of(owner)?.into_iter().filter_map(|it| it.decision.adjust);
            let earlier: Points = earlier.sum();
            if !earlier.is_zero() {
                questions.push(format!(
                    "This adds to the earlier adjustment of {:+}, which makes {:+}. To correct that one, withdraw it first.",
                    earlier.round(),
                    (&earlier + points).round()
                ));
            }
            let is_far_below = (&score.max + points) < Points::default();
            if after > before && after > &score.max + &score.max_extra || is_far_below {
                let (after, max) = (after.max(Points::default()).round(), score.max.round());
                questions.push(format!(
                    "An adjustment of {:+} makes the score {after} / {max}.",
                    points.round()
                ));
            }
        }
        Ok(questions)
    }

    fn overrides_of(&self, owner: &str) -> Result<Vec<Placed>, Diagnostic> {
        let saved = overrides::saved_files(&self.today.assignment)?;
        let names = saved.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let mut own = Vec::new();
        for file in [String::new()].into_iter().chain(names) {
            let document = self.overrides_document(&file)?;
            if overrides::stranger_in(&document, &self.stored.students)?.is_some() {
                continue;
            }
            for (at, entry) in self.parse(&document.path, &document.text)?.into_iter().enumerate() {
                if entry.student == owner {
                    own.push(Placed {
                        file: file.clone(),
                        document: document.clone(),
                        at,
                        decision: entry.decision,
                    });
                }
            }
        }
        Ok(own)
    }

    fn overrides_path(&self, file: &str) -> Result<PathBuf, Diagnostic> {
        if file.is_empty() {
            return Ok(self.overrides_file());
        }
        if file.starts_with('.') || file.contains(['/', '\\', ':']) || !file.ends_with(".toml") {
            return Err(Diagnostic::new(format!("`{file}` is no file of overrides")));
        }
        Ok(overrides::saved_folder(&self.today.assignment).join(file))
    }

    /// It is empty if there is no such file.
    fn overrides_document(&self, file: &str) -> Result<Document, Diagnostic> {
        let path = self.overrides_path(file)?;
        if path.exists() {
            Document::read(&path)
        } else {
            Ok(Document { path: path.into(), text: "".into() })
        }
    }

    fn parse(&self, path: &Path, text: &str) -> Result<Vec<overrides::Entry>, Diagnostic> {
        let document = Document { path: path.into(), text: text.into() };
        overrides::parse(&document, &self.today.assignment, &self.stored.students)
    }

    /// None is saved unless all can be.
    fn save_edits(&mut self, edits: &[Edit]) -> Result<(), Trouble> {
        for edit in edits {
            let document = self.overrides_document(&edit.file)?;
            if *document.text != edit.from {
                return Err(changed_elsewhere().into());
            }
            self.parse(&document.path, &edit.to)?;
        }
        for edit in edits {
            let path = self.overrides_path(&edit.file)?;
            if edit.to.is_empty() && !edit.file.is_empty() {
                std::fs::remove_file(&path).map_err(|error| Fault::io("remove", &path, error))?;
            } else {
                store::save_text(&path, &edit.to)?;
            }
        }
        self.read_again()
    }
}

impl Placed {
    /// `text` is the file's new text, if the change could be made.
    fn edited(&self, text: Option<String>) -> Result<Edit, Diagnostic> {
        let by_hand = || {
            Diagnostic::new(format!(
                "change the earlier override in {}",
                self.document.path.display()
            ))
        };
        Ok(Edit {
            file: self.file.clone(),
            from: self.document.text.to_string(),
            to: text.ok_or_else(by_hand)?,
        })
    }
}
