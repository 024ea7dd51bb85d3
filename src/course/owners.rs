//! Says whose each submission is, where its id alone does not.

use std::collections::{BTreeMap, BTreeSet};

use super::people::{Match, People, may_be_one_name};
use super::roster::{Claim, Roster};
use crate::basics::{Diagnostic, text};
use crate::lms;
use crate::model::{Course, Directory, Identity, Origin, Owner, Person};

/// A submission's id and origin.
type Submission<'s> = (&'s str, &'s Origin);

pub struct Settled {
    /// By the submission's id as it was given.
    pub claims: BTreeMap<String, Claim>,
    /// New ids, for the submissions whose own is that of somebody else.
    pub renamed: BTreeMap<String, String>,
}

/// Fills in the course's owners and, if no gradebook has, its roster.
pub fn settle(
    course: &mut Course,
    submissions: &[Submission],
    roster: Option<&Roster>,
) -> Result<Settled, Diagnostic> {
    let claims = match roster {
        Some(roster) => roster.claims(submissions, |origin| has_its_row(course, origin))?,
        None => BTreeMap::new(),
    };
    if course.upload.is_none() {
        course.roster = people_without_gradebook(submissions, roster);
    }
    if course.roster.is_empty() {
        return Ok(Settled { claims, renamed: BTreeMap::new() });
    }
    let matching =
        Matching { course, people: People::new(&course.roster), has_roster: roster.is_some() };
    let mut owners = BTreeMap::new();
    for &(id, origin) in submissions {
        owners.extend(
            matching.owners(id, origin, claims.get(id)).map(|found| (id.to_owned(), found)),
        );
    }
    for (id, members) in groups_that_are_teams(&course.roster, submissions) {
        owners.entry(id.to_owned()).or_insert_with(|| members.into_iter().map(found).collect());
    }
    course.owners = owners;
    doubt_those_with_two(course, submissions);
    if let Some(roster) = roster {
        course.unclaimed_teams = unclaimed_teams(course, submissions, roster);
    }
    let renamed = keep_ids_apart(course, submissions);
    Ok(Settled { claims, renamed })
}

/// By submission, the members of each of the gradebook's groups, where there is no doubt that
/// they made it together.
fn groups_that_are_teams<'c>(
    roster: &'c [Person],
    submissions: &[Submission<'c>],
) -> BTreeMap<&'c str, Vec<&'c Person>> {
    let mut groups = BTreeMap::new();
    let mut uploads_of: BTreeMap<&str, usize> =
        submissions.iter().map(|(id, _)| (*id, 1)).collect();
    for &(id, origin) in submissions.iter().filter(|(id, origin)| lms::is_group_upload(id, origin))
    {
        let Some(system) = lms::of(origin) else { continue };
        let members =
            Vec::from_iter(roster.iter().filter(|it| system.is_from_group_of(origin, it)));
        members.iter().for_each(|member| *uploads_of.entry(&member.id).or_default() += 1);
        if let [first, _, ..] = members[..]
            && members.iter().all(|member| member.group == first.group)
            && !system.is_in_default_group(first, Some(id))
        {
            groups.insert(id, members);
        }
    }
    groups.retain(|_, members| members.iter().all(|member| uploads_of[&*member.id] == 1));
    groups
}

/// Whether the submission's id is that of its row in the gradebook.
fn has_its_row(course: &Course, origin: &Origin) -> bool {
    let is_same_system = course.upload.as_ref().map(|upload| &upload.lms) == origin.lms.as_ref();
    is_same_system && lms::of(origin).is_some_and(|lms| lms.shares_ids_with_gradebook())
}

/// Those of the roster or, if it has teams, those of the download: each member needs a row.
fn people_without_gradebook(submissions: &[Submission], roster: Option<&Roster>) -> Vec<Person> {
    let submitters = submissions.iter().map(|(_, origin)| &origin.submitters);
    let identities: Vec<&Identity> = match roster {
        Some(roster) => roster.people().collect(),
        None if submitters.clone().any(|team| team.len() > 1) => submitters.flatten().collect(),
        None => Vec::new(),
    };
    let mut people: BTreeMap<&str, Person> = BTreeMap::new();
    for identity in identities {
        let keys = lms::keys_of(identity.keys.iter().cloned());
        let is_theirs = |id: &&str| people.get(id).is_none_or(|holder| holder.keys == keys);
        let mut ids = identity.keys.iter().chain([&identity.name]).map(String::as_str);
        if let Some(id) = ids.find(is_theirs).filter(|id| !id.is_empty()) {
            let name = identity.name.clone();
            people.insert(id, Person { id: id.to_owned(), name, keys, ..Person::default() });
        }
    }
    people.into_values().collect()
}

struct Matching<'c> {
    course: &'c Course,
    people: People<'c>,
    has_roster: bool,
}

impl Matching<'_> {
    /// None where the submission's id says it all.
    fn owners(&self, id: &str, origin: &Origin, claim: Option<&Claim>) -> Option<Vec<Owner>> {
        if let Some(claim) = claim {
            return Some(claim.people.iter().map(|one| self.owner(one, true)).collect());
        }
        if !origin.members.is_empty() {
            let members = self.course.roster.iter().filter(|one| origin.members.contains(&one.id));
            return Some(members.map(found).collect());
        }
        if !origin.submitters.is_empty() {
            return Some(origin.submitters.iter().map(|one| self.owner(one, false)).collect());
        }
        let owner = match lms::of(origin) {
            Some(_) if has_its_row(self.course, origin) => return None,
            Some(system) => self.by_name_alone(id, origin, system),
            None if self.has_roster => self.by_folder_name(id),
            None => return None,
        };
        Some(vec![owner])
    }

    fn owner(&self, identity: &Identity, is_from_roster: bool) -> Owner {
        let described = described(identity);
        match self.people.find(identity, is_from_roster) {
            Match::ByKey(person) if !may_be_one_name(&identity.name, &person.name) => {
                let doubt = format!(
                    "{described} is {} in {}; see that they are one person",
                    person.name,
                    self.list()
                );
                Owner { doubt: Some(doubt), ..found(person) }
            }
            Match::ByKey(person) | Match::ByName(person) => found(person),
            Match::Several(people) => {
                let ids = text::list(people.iter().map(|person| &person.id));
                self.stranger(identity, &format!("{described} could be any of {ids} in"))
            }
            Match::Nobody => self.stranger(identity, &format!("{described} is not in")),
        }
    }

    fn by_name_alone(&self, id: &str, origin: &Origin, system: &dyn lms::Lms) -> Owner {
        let identity = Identity::new(origin.name.as_deref().unwrap_or_default(), []);
        // A site may use the SIS id as its own number, which then tells namesakes apart.
        if let Match::Several(namesakes) = self.people.find(&identity, false)
            && let [person] = Vec::from_iter(
                namesakes.into_iter().filter(|one| one.keys.iter().any(|key| key == id)),
            )[..]
        {
            return found(person);
        }
        let mut owner = self.owner(&identity, false);
        if owner.is_on_roster && system.shares_ids_with_gradebook() {
            let name = system.name();
            owner.doubt = Some(format!(
                "matched by name alone; to match by login, give the export of {name} as --roster"
            ));
        }
        owner
    }

    fn by_folder_name(&self, id: &str) -> Owner {
        let identity = Identity::new("", [id]);
        match self.people.find(&identity, true) {
            Match::ByKey(person) if self.course.upload.is_some() => {
                let doubt =
                    "no row of the roster has this submission, so it is matched by its name";
                Owner { doubt: Some(doubt.to_owned()), ..found(person) }
            }
            _ => Owner {
                id: id.to_owned(),
                doubt: Some(format!("no row of the roster has this submission{}", self.effect())),
                ..Owner::default()
            },
        }
    }

    /// `trouble` ends where the name of the list of people goes.
    fn stranger(&self, identity: &Identity, trouble: &str) -> Owner {
        Owner {
            id: identity.id().to_owned(),
            name: identity.name.clone(),
            is_on_roster: false,
            doubt: Some(format!("{trouble} {}{}; {ADVICE}", self.list(), self.effect())),
        }
    }

    fn list(&self) -> &'static str {
        if self.course.upload.is_some() { "the gradebook" } else { "the roster" }
    }

    fn effect(&self) -> &'static str {
        if self.course.upload.is_some() { ", so the score is not uploaded" } else { "" }
    }
}

const ADVICE: &str = "a row in --roster can say whose it is";

fn found(person: &Person) -> Owner {
    Owner { id: person.id.clone(), name: person.name.clone(), is_on_roster: true, doubt: None }
}

/// "Ada Quill (70051, aquill@example.edu)", or as much of that as is known.
fn described(identity: &Identity) -> String {
    match (&*identity.name, identity.keys.join(", ")) {
        (name, keys) if keys.is_empty() => name.to_owned(),
        ("", keys) => keys,
        (name, keys) => format!("{name} ({keys})"),
    }
}

/// Someone who is matched with two submissions gets neither, unless one is theirs by its id.
fn doubt_those_with_two(course: &mut Course, submissions: &[Submission]) {
    let directory = Directory::new(course);
    let mut submissions_of: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for &(id, origin) in submissions {
        let people = match course.owners.get(id) {
            Some(owners) => owners.iter().filter_map(|owner| directory.of_owner(owner)).collect(),
            None => Vec::from_iter(directory.of_submission(id, origin)),
        };
        for person in people {
            submissions_of.entry(person.id.clone()).or_default().push(id);
        }
    }
    for owner in course.owners.values_mut().flatten().filter(|owner| owner.is_on_roster) {
        if let several @ [_, _, ..] = &submissions_of[&owner.id][..] {
            owner.is_on_roster = false;
            owner.doubt = Some(format!(
                "{} all seem to be from {} ({}), who is credited with none; {ADVICE}",
                text::list(several),
                owner.name,
                owner.id
            ));
        }
    }
}

/// Where one member of a team handed in under their own name, the work may or may not be the team's.
fn unclaimed_teams(
    course: &Course,
    submissions: &[Submission],
    roster: &Roster,
) -> BTreeMap<String, String> {
    let (directory, people) = (Directory::new(course), People::new(&course.roster));
    let uploaders =
        submissions.iter().filter_map(|(id, origin)| directory.of_submission(id, origin));
    let uploaders = BTreeSet::from_iter(uploaders.map(|person| &person.id));
    let id_of = |member: &Identity| match people.find(member, true) {
        Match::ByKey(person) | Match::ByName(person) => Some(&person.id),
        Match::Several(_) | Match::Nobody => None,
    };
    let mut unclaimed = BTreeMap::new();
    for (team, members) in roster.teams() {
        let (with_work, without): (Vec<_>, Vec<_>) =
            members.into_iter().filter_map(id_of).partition(|id| uploaders.contains(id));
        if !with_work.is_empty() {
            unclaimed.extend(without.into_iter().map(|id| (id.clone(), team.to_owned())));
        }
    }
    unclaimed
}

/// Submissions, people and the strangers in teams all have rows in one report, by their ids.
fn keep_ids_apart(course: &mut Course, submissions: &[Submission]) -> BTreeMap<String, String> {
    let people = BTreeSet::from_iter(course.roster.iter().map(|person| person.id.clone()));
    let mut taken = people.clone();
    taken.extend(submissions.iter().map(|(id, _)| (*id).to_owned()));
    let mut free_id = |mut id: String, prefix: &str| {
        while !taken.insert(id.clone()) {
            id = format!("{prefix}-{id}");
        }
        id
    };
    let mut renamed = BTreeMap::new();
    for &(id, origin) in submissions {
        let Some(mut owners) = course.owners.remove(id) else { continue };
        let mut new_id = id.to_owned();
        let is_own = matches!(&owners[..], [only] if only.is_on_roster && only.id == id);
        let is_an_owner = |person: &Person| owners.iter().any(|owner| owner.id == person.id);
        let mut holders =
            course.roster.iter().filter(|person| person.keys.iter().any(|key| key == id));
        let is_anothers_key = origin.lms.is_some() && holders.any(|person| !is_an_owner(person));
        if (people.contains(id) || is_anothers_key) && !is_own {
            new_id = free_id(new_id, origin.lms.as_ref().map_or("folder", |lms| &lms.0));
            renamed.insert(id.to_owned(), new_id.clone());
        }
        if owners.len() > 1 {
            for stranger in owners.iter_mut().filter(|owner| !owner.is_on_roster) {
                stranger.id = free_id(stranger.id.clone(), "unmatched");
            }
        }
        course.owners.insert(new_id, owners);
    }
    renamed
}
