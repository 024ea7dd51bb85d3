//! Which student a name, a login or an id means.

use std::collections::BTreeMap;

use super::people::words;
use crate::basics::{Diagnostic, text};
use crate::model::{Course, Directory, Origin, Person};

/// Each student's id in the reports, with their other names.
#[derive(Default)]
pub struct StudentLookup(BTreeMap<String, Vec<String>>);

impl StudentLookup {
    /// Those who handed something in, and the rest of the roster.
    pub fn new<'a>(
        submitters: impl Iterator<Item = (&'a str, &'a Origin)>,
        course: &Course,
    ) -> StudentLookup {
        let directory = Directory::new(course);
        let of = |person: &Person| Vec::from_iter(person.names().map(str::to_owned));
        let mut names: BTreeMap<String, Vec<String>> =
            course.roster.iter().map(|person| (person.id.clone(), of(person))).collect();
        let in_teams = course.owners.values().filter(|owners| owners.len() > 1).flatten();
        let strangers = in_teams.filter(|owner| !owner.is_on_roster);
        names.extend(strangers.map(|owner| (owner.id.clone(), vec![owner.name.clone()])));
        for (id, origin) in submitters {
            let person = directory.of_submission(id, origin);
            let known = person.and_then(|person| names.remove(&person.id)).unwrap_or_default();
            let alone = origin.submitters.iter().filter(|_| origin.submitters.len() == 1);
            let own = alone.flat_map(|one| one.keys.clone()).chain(origin.name.clone());
            names.insert(id.to_owned(), known.into_iter().chain(own).collect());
        }
        StudentLookup(names)
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|id, _| keeps(id));
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// For files, where a part of a name would be too loose to put a grade on.
    pub fn exactly(&self, who: &str) -> Result<&str, Diagnostic> {
        self.identify(who, false)
    }

    /// For the command line, where one word of a name will do.
    pub fn loosely(&self, who: &str) -> Result<&str, Diagnostic> {
        self.identify(who, true)
    }

    fn identify(&self, who: &str, loosely: bool) -> Result<&str, Diagnostic> {
        if let Some((id, _)) = self.0.get_key_value(who) {
            return Ok(id);
        }
        let squashed = text::squash(who);
        let wanted = words(who);
        let whole = |name: &str| {
            (text::squash(name) == squashed || words(name) == wanted)
                && numbers(name).eq(numbers(who))
        };
        let part = |name: &str| loosely && wanted.iter().all(|word| words(name).contains(word));
        let mut ids = self.ids_with(whole);
        if ids.is_empty() {
            ids = self.ids_with(part);
        }
        match ids[..] {
            [id] if !squashed.is_empty() => Ok(id),
            [_, _, ..] if !squashed.is_empty() => {
                Err(Diagnostic::new(format!("`{who}` could be {}", text::list(ids)))
                    .help("give the id"))
            }
            _ => Err(self.nobody_is(who)),
        }
    }

    /// The students who have a name or an id that fits.
    fn ids_with(&self, fits: impl Fn(&str) -> bool) -> Vec<&str> {
        let has_it =
            |(id, names): &(&String, &Vec<String>)| fits(id) || names.iter().any(|name| fits(name));
        self.0.iter().filter(has_it).map(|(id, _)| &**id).collect()
    }

    fn nobody_is(&self, who: &str) -> Diagnostic {
        let error = Diagnostic::new(format!("there is no student `{who}`"));
        let all = self.0.iter().flat_map(|(id, names)| names.iter().chain([id]));
        match text::nearest(who, all.map(String::as_str)) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error,
        }
    }
}

/// Punctuation is passed over in a name, but `team-1-12` is not `team-11-2`.
fn numbers(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}
