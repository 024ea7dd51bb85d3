//! Finds a person of the course by id or, in any case, by login or SIS id.

use std::collections::BTreeMap;

use super::course::{Course, Owner, Person};
use super::origin::Origin;

pub struct Directory<'a> {
    by_id: BTreeMap<&'a str, &'a Person>,
    by_key: BTreeMap<&'a str, Option<&'a Person>>,
    owners: &'a BTreeMap<String, Vec<Owner>>,
}

impl<'a> Directory<'a> {
    pub fn new(course: &'a Course) -> Directory<'a> {
        let mut by_key: BTreeMap<&str, Option<&Person>> = BTreeMap::new();
        for person in &course.roster {
            for key in &person.keys {
                // A key that two people have means neither.
                let holder = by_key.entry(key).or_insert(Some(person));
                *holder = holder.filter(|holder| holder.id == person.id);
            }
        }
        let by_id = course.roster.iter().map(|person| (&*person.id, person)).collect();
        Directory { by_id, by_key, owners: &course.owners }
    }

    pub fn by_key(&self, key: &str) -> Option<&'a Person> {
        let key = key.to_lowercase();
        let by_login = || self.by_key.get(key.split_once('@')?.0);
        *self.by_key.get(&*key).or_else(by_login)?
    }

    pub fn of_owner(&self, owner: &Owner) -> Option<&'a Person> {
        self.by_id.get(&*owner.id).copied().filter(|_| owner.is_on_roster)
    }

    /// The one person behind a submission. An LMS's id can only be the LMS's; a folder's name may
    /// be a login.
    pub fn of_submission(&self, id: &str, origin: &Origin) -> Option<&'a Person> {
        match self.owners.get(id).map(Vec::as_slice) {
            Some([owner]) => self.of_owner(owner),
            Some(_) => None,
            None => {
                let by_login = || self.by_key(id).filter(|_| origin.lms.is_none());
                self.by_id.get(id).copied().or_else(by_login)
            }
        }
    }
}
