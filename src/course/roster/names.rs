//! Finds a submission by what a row of the roster calls it.

use std::collections::BTreeMap;

use super::line::Line;
use crate::basics::{Diagnostic, text};
use crate::lms;
use crate::model::Origin;

type Upload<'s> = (&'s str, &'s Origin);

pub struct Names<'s> {
    by_id: BTreeMap<String, Vec<Upload<'s>>>,
    /// By the letters and digits of its id, and of the name that its download gives.
    by_letters: BTreeMap<String, Vec<Upload<'s>>>,
    /// What stands before a login or a team in most names, such as `lab3-`.
    prefix: String,
}

impl<'s> Names<'s> {
    pub fn new(submissions: &[Upload<'s>], lines: &[Line]) -> Names<'s> {
        let mut names =
            Names { by_id: BTreeMap::new(), by_letters: BTreeMap::new(), prefix: String::new() };
        for &(id, origin) in submissions {
            names.by_id.entry(id.to_lowercase()).or_default().push((id, origin));
            let name = origin.name.as_deref().unwrap_or(id);
            names.by_letters.entry(text::squash(name)).or_default().push((id, origin));
        }
        // Logins and assignments can both hold `-`, so a name cannot just be split.
        let mut best = (names.count_found(lines), String::new());
        for prefix in names.common_prefixes() {
            names.prefix.clone_from(&prefix);
            let found = names.count_found(lines);
            if found > best.0 {
                best = (found, prefix);
            }
        }
        Names { prefix: best.1, ..names }
    }

    /// The starts of over half of the names that end in `-` or `_`, shortest first.
    fn common_prefixes(&self) -> Vec<String> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for id in self.by_id.keys() {
            for (at, _) in id.match_indices(['-', '_']) {
                *counts.entry(&id[..=at]).or_default() += 1;
            }
        }
        counts.retain(|_, count| 2 * *count > self.by_id.len());
        counts.into_keys().map(str::to_owned).collect()
    }

    fn count_found(&self, lines: &[Line]) -> usize {
        let is_found =
            |line: &&Line| !self.candidates(line).is_empty() || self.with_key_of(line).is_some();
        lines.iter().filter(is_found).count()
    }

    fn with_id(&self, name: &str) -> &[Upload<'s>] {
        let name = name.to_lowercase();
        let with_prefix = self.by_id.get(&format!("{}{name}", self.prefix));
        let found = with_prefix.or_else(|| self.by_id.get(&name));
        found.filter(|_| !name.is_empty()).map_or(&[], Vec::as_slice)
    }

    /// A host and an LMS each clean a team's name in their own way.
    fn of_team(&self, team: &str) -> &[Upload<'s>] {
        let cleaned = |name: String| self.by_letters.get(&text::squash(&name));
        let found = cleaned(format!("{}{team}", self.prefix)).or_else(|| cleaned(team.to_owned()));
        match self.with_id(team) {
            [] if !text::squash(team).is_empty() => found.map_or(&[], Vec::as_slice),
            exactly => exactly,
        }
    }

    fn candidates(&self, line: &Line) -> &[Upload<'s>] {
        let options = if line.folder.is_empty() {
            [self.of_team(&line.team), self.with_id(&line.github_login), &[]]
        } else {
            let exactly = self.by_id.get(&line.folder.to_lowercase());
            let stem = crate::files::stem_and_extension(&line.folder).0;
            // A loose file, an archive or a URL has an ending that its submission's id lacks.
            [exactly.map_or(&[][..], Vec::as_slice), self.with_id(&line.folder), self.with_id(stem)]
        };
        options.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// By the row's folder, or else by its team or its GitHub login.
    pub fn named_by(&self, line: &Line) -> Result<Option<Upload<'s>>, Diagnostic> {
        match self.candidates(line) {
            [] => Ok(None),
            [only] => Ok(Some(*only)),
            several => {
                let exactly = several.iter().find(|(id, _)| *id == line.folder).copied();
                let ids = text::list(several.iter().map(|(id, _)| id));
                let error = Diagnostic::new(format!("this row could mean {ids}"));
                exactly.map(Some).ok_or(error.help("give the exact name in a column `folder`"))
            }
        }
    }

    /// The submission that is named after the person themselves.
    pub fn with_key_of(&self, line: &Line) -> Option<Upload<'s>> {
        if !line.folder.is_empty() {
            return None;
        }
        let keys = lms::keys_of(line.identity.keys.iter().cloned());
        let found = keys.iter().filter_map(|key| <&[Upload; 1]>::try_from(self.with_id(key)).ok());
        found.map(|[only]| *only).find(|(id, origin)| match lms::of(origin) {
            Some(system) if system.shares_ids_with_gradebook() => line.number == *id,
            Some(_) => !origin.submitters.is_empty(),
            None => true,
        })
    }
}
