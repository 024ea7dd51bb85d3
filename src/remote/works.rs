//! Sorts students into those who share one piece of work.

use std::collections::BTreeMap;

use super::system::{Attempt, Enrolled, Group};

pub struct Work<'e> {
    /// Set if there are several members.
    pub group: Option<&'e Group>,
    pub members: Vec<&'e Enrolled>,
    /// Never empty.
    pub attempts: &'e [Attempt],
}

impl Work<'_> {
    pub fn id(&self) -> &str {
        self.group.map_or(&self.members[0].id, |group| &group.id)
    }

    pub fn name(&self) -> &str {
        self.group.map_or(&self.members[0].name, |group| &group.name)
    }

    pub fn newest(&self) -> &Attempt {
        self.attempts.last().expect("work has an attempt")
    }
}

/// A group's work is its newest. A member who brought other work from an earlier group keeps that.
pub fn of(students: &[Enrolled]) -> Vec<Work<'_>> {
    let mut groups: BTreeMap<&str, Vec<&Enrolled>> = BTreeMap::new();
    let mut alone = Vec::new();
    for student in students {
        match &student.group {
            Some(group) => groups.entry(&group.id).or_default().push(student),
            None => alone.push(student),
        }
    }
    let mut works = Vec::new();
    for all in groups.into_values() {
        let source = *all.iter().max_by_key(|member| recency(member)).expect("it has a member");
        let version = source.version();
        let (members, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|one| one.attempts.is_empty() || one.version() == version);
        alone.extend(others);
        let group = source.group.as_ref().filter(|_| members.len() > 1);
        works.push(Work { group, members, attempts: &source.attempts });
    }
    for student in alone {
        works.push(Work { group: None, members: vec![student], attempts: &student.attempts });
    }
    works.retain(|work| !work.attempts.is_empty());
    works.sort_by(|a, b| a.id().cmp(b.id()));
    works
}

/// Of equally new ones, the longer history is ahead.
fn recency(student: &Enrolled) -> impl Ord + use<> {
    (student.attempts.last().map(|attempt| attempt.time), student.attempts.len())
}
