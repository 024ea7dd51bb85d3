//! Which student a name, a login or an id means.

use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::model::{Directory, Origin, Person};
use crate::text;

/// Each student's id in the reports, with their other names.
#[derive(Default)]
pub struct Names(BTreeMap<String, Vec<String>>);

impl Names {
    /// Those who handed something in, and the rest of the roster.
    pub fn new<'a>(
        submitters: impl Iterator<Item = (&'a str, &'a Origin)>,
        roster: &[Person],
    ) -> Names {
        let directory = Directory::new(roster);
        let of = |person: &Person| {
            [&person.id, &person.name].into_iter().chain(&person.keys).cloned().collect::<Vec<_>>()
        };
        let mut names: BTreeMap<String, Vec<String>> =
            roster.iter().map(|person| (person.id.clone(), of(person))).collect();
        for (id, origin) in submitters {
            let person = directory.of_submission(id, origin.lms.is_some());
            let known = person.and_then(|person| names.remove(&person.id)).unwrap_or_default();
            names.insert(id.to_owned(), known.into_iter().chain(origin.name.clone()).collect());
        }
        Names(names)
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
        let (squashed, wanted) = (text::squash(who), words(who));
        let whole = |name: &str| text::squash(name) == squashed || words(name) == wanted;
        let part = |name: &str| loosely && wanted.iter().all(|word| words(name).contains(word));
        for means in
            [&whole as &dyn Fn(&str) -> bool, &part].into_iter().filter(|_| !squashed.is_empty())
        {
            let matching = self
                .0
                .iter()
                .filter(|(id, names)| names.iter().chain([*id]).any(|name| means(name)));
            match matching.map(|student| &**student.0).collect::<Vec<_>>()[..] {
                [] => {}
                [id] => return Ok(id),
                ref ids => {
                    return Err(Diagnostic::new(format!("`{who}` could be {}", text::list(ids)))
                        .help("give the id"));
                }
            }
        }
        let all =
            self.0.iter().flat_map(|(id, names)| names.iter().chain([id])).map(String::as_str);
        let error = Diagnostic::new(format!("there is no student `{who}`"));
        Err(text::nearest(who, all)
            .into_iter()
            .fold(error, |error, near| error.help(format!("did you mean `{near}`?"))))
    }
}

/// The words of a name in a fixed order, so that "Quill, Ada" is "Ada Quill".
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> =
        name.split([' ', ',']).map(text::squash).filter(|word| !word.is_empty()).collect();
    words.sort();
    words
}
