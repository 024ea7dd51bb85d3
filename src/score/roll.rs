//! Who gets a row in the reports, and for whose work: uploaders, their partners and groups, and
//! those on the roster who handed in nothing.

use std::collections::BTreeMap;

use crate::course::who::Names;
use crate::fault::Fault;
use crate::model::*;
use crate::store::Records;
use crate::text;

pub struct Roll<'a> {
    pub records: &'a Records,
    seats: BTreeMap<&'a str, Seat<'a>>,
    uploads: BTreeMap<&'a str, Handed>,
}

/// One row of the reports.
#[derive(Default)]
pub(super) struct Seat<'a> {
    pub person: Option<&'a Person>,
    /// By problem, the uploader whose work counts for this student, if not their own.
    pub borrowed: BTreeMap<usize, &'a str>,
    pub flags: Vec<Flag>,
    /// Nothing may go into the gradebook for this student until a person has looked.
    pub withheld: bool,
}

/// The little of a record that partners are worked out from.
struct Handed {
    origin: Origin,
    /// By problem, for work that is not missing: its fingerprint and its authors.
    works: Vec<Option<(String, Vec<String>)>>,
}

/// Each partner, with the uploaders who name them.
type Claims<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// Whom a person has to look at, and why.
type Doubt<'a> = (Vec<&'a str>, String);

impl<'a> Roll<'a> {
    pub fn new(records: &'a Records) -> Result<Roll<'a>, Fault> {
        let (run, mut uploads) = (&records.run, BTreeMap::new());
        let may_share = !run.course.roster.is_empty()
            || run.rubric.problems.iter().any(|problem| !problem.checks.is_empty());
        for id in &run.recorded {
            let record = if may_share { records.student(id)? } else { Record::default() };
            let work = |work: Work| {
                (work.status != Status::Missing).then_some((work.fingerprint, work.authors))
            };
            uploads.insert(
                &**id,
                Handed {
                    origin: record.origin,
                    works: record.problems.into_iter().map(work).collect(),
                },
            );
        }
        let mut roll = Roll { records, seats: BTreeMap::new(), uploads };
        let directory = Directory::new(&run.course.roster);
        roll.seat_everyone(&directory);
        (0..run.rubric.problems.len()).for_each(|problem| roll.pair_up(problem, &directory));
        Ok(roll)
    }

    fn seat_everyone(&mut self, directory: &Directory<'a>) {
        let run = &self.records.run;
        let mut groups = Vec::new();
        for (&id, upload) in &self.uploads {
            let in_group = |person: &&Person| person.is_in_group(&upload.origin);
            let members: Vec<&Person> = run.course.roster.iter().filter(in_group).collect();
            if !members.is_empty() {
                groups.push((id, members));
                continue;
            }
            let mut seat = Seat {
                person: directory.of_submission(id, upload.origin.lms.is_some()),
                ..Seat::default()
            };
            let is_someone_else = |person: &&Person| {
                upload.origin.lms == Some(Lms::Moodle)
                    && !shares_a_word(&person.name, &upload.origin)
            };
            let doubt = match seat.person.take_if(|person| is_someone_else(&&**person)) {
                Some(other) => Some(format!(
                    "the gradebook has {} under this number, so the score is not uploaded",
                    other.name
                )),
                None => (seat.person.is_none() && !run.course.roster.is_empty())
                    .then(|| "not in the gradebook, so the score is not uploaded".to_owned()),
            };
            seat.flags.extend(doubt.map(|doubt| Flag::new(Concern::Roster, doubt)));
            self.seats.insert(id, seat);
        }
        let seated: std::collections::BTreeSet<&str> =
            self.seats.values().filter_map(|seat| Some(&*seat.person?.id)).collect();
        // Until everyone is recorded, somebody without a record may yet turn out to be a partner.
        let is_whole = run.recorded.len() == run.students.len();
        for person in
            run.course.roster.iter().filter(|person| is_whole && !seated.contains(&*person.id))
        {
            self.seats
                .entry(&person.id)
                .or_insert(Seat { person: Some(person), ..Seat::default() });
        }
        for (upload, members) in groups {
            for member in members {
                let seat = self
                    .seats
                    .entry(&member.id)
                    .or_insert(Seat { person: Some(member), ..Seat::default() });
                seat.borrowed =
                    (0..run.rubric.problems.len()).map(|problem| (problem, upload)).collect();
            }
        }
    }

    fn work(&self, id: &str, problem: usize) -> Option<&(String, Vec<String>)> {
        self.uploads.get(id)?.works.get(problem)?.as_ref()
    }

    fn pair_up(&mut self, problem: usize, directory: &Directory<'a>) {
        let (claims, mut doubts) = self.read_headers(problem, directory);
        for (partner, uploaders) in claims {
            doubts.extend(self.settle(problem, partner, uploaders));
        }
        for (ids, message) in &doubts {
            ids.iter().for_each(|id| self.raise(problem, id, message));
        }
    }

    fn read_headers(
        &self,
        problem: usize,
        directory: &Directory<'a>,
    ) -> (Claims<'a>, Vec<Doubt<'a>>) {
        let has_roster = !self.records.run.course.roster.is_empty();
        let by_person: BTreeMap<&str, &'a str> =
            self.seats.iter().filter_map(|(id, seat)| Some((&*seat.person?.id, *id))).collect();
        let by_id: BTreeMap<String, &'a str> =
            self.seats.keys().map(|id| (id.to_lowercase(), *id)).collect();
        let find = |key: &String| {
            directory
                .by_key(key)
                .and_then(|person| by_person.get(&*person.id))
                .or(by_id.get(key))
                .copied()
        };
        let (mut claims, mut doubts) = (Claims::new(), Vec::new());
        for &id in self.seats.keys() {
            let Some((_, authors)) = self.work(id, problem).filter(|work| !work.1.is_empty())
            else {
                continue;
            };
            let known: Vec<&str> = authors.iter().filter_map(find).collect();
            let unknown = text::list(authors.iter().filter(|author| find(author).is_none()));
            if known.contains(&id) {
                known
                    .iter()
                    .filter(|&&other| other != id)
                    .for_each(|other| claims.entry(other).or_default().push(id));
                doubts.extend((!unknown.is_empty()).then(|| {
                    (
                        vec![id],
                        format!("the partner {unknown} is not in the gradebook or the class"),
                    )
                }));
            } else if has_roster {
                let message = format!(
                    "{id} uploaded work whose header names {}, but not the uploader; nobody else \
                     is credited",
                    text::list(authors)
                );
                doubts.push(([vec![id], known].concat(), message));
            } else if authors.len() > 1 {
                doubts.push((
                    vec![id],
                    "the header names a partner, who can only be credited with --gradebook"
                        .to_owned(),
                ));
            }
        }
        (claims, doubts)
    }

    /// Credits a partner with the work that names them, unless that is in doubt.
    fn settle(
        &mut self,
        problem: usize,
        partner: &'a str,
        uploaders: Vec<&'a str>,
    ) -> Option<Doubt<'a>> {
        let [uploader] = uploaders[..] else {
            let message = format!(
                "{partner} is named as the partner of {}, and is credited with neither's work",
                text::list(&uploaders)
            );
            return Some(([vec![partner], uploaders].concat(), message));
        };
        let sources = |id| self.work(id, problem).map(|work| &work.0);
        if sources(partner).is_none() {
            self.seats.get_mut(partner)?.borrowed.insert(problem, uploader);
            return None;
        }
        let message =
            "named as partners, but they handed in different work; each keeps their own result";
        (sources(partner) != sources(uploader))
            .then(|| (vec![partner, uploader], message.to_owned()))
    }

    /// Someone who is in doubt and has no work to show gets no score.
    fn raise(&mut self, problem: usize, id: &str, message: &str) {
        let has_no_work = self.work(id, problem).is_none();
        let seat = self.seats.get_mut(id).expect("only seats are found");
        seat.withheld |= has_no_work && !seat.borrowed.contains_key(&problem);
        let flag = Flag::new(Concern::Partner, message);
        if !seat.flags.contains(&flag) {
            seat.flags.push(flag);
        }
    }

    /// Sorted.
    pub fn ids(&self) -> Vec<&'a str> {
        self.seats.keys().copied().collect()
    }

    pub fn has(&self, id: &str) -> bool {
        self.seats.contains_key(id)
    }

    pub fn len(&self) -> usize {
        self.seats.len()
    }

    pub fn person(&self, id: &str) -> Option<&'a Person> {
        self.seats.get(id)?.person
    }

    pub fn names(&self) -> Result<Names, Fault> {
        let origin = |id: &'a String| Ok((&**id, self.records.student(id)?.origin));
        let recorded =
            self.records.run.recorded.iter().filter(|id| self.seats.contains_key(&***id));
        let origins = recorded.map(origin).collect::<Result<Vec<_>, Fault>>()?;
        let roster: Vec<Person> =
            self.seats.values().filter_map(|seat| seat.person.cloned()).collect();
        Ok(Names::new(origins.iter().map(|(id, origin)| (*id, origin)), &roster))
    }

    pub fn graded(&self, id: &str) -> Result<Graded, Fault> {
        let (run, seat) = (&self.records.run, &self.seats[id]);
        let missing = |problem: &ProblemRubric| Work {
            name: problem.name.clone(),
            reason: "nothing was handed in".to_owned(),
            ..Work::default()
        };
        let is_own = self.uploads.contains_key(id)
            && !seat.borrowed.values().any(|uploader| *uploader == id);
        let mut record = match is_own {
            true => self.records.student(id)?,
            false => Record {
                id: id.to_owned(),
                problems: run.rubric.problems.iter().map(missing).collect(),
                ..Record::default()
            },
        };
        let mut team = id;
        for (&problem, &uploader) in &seat.borrowed {
            let mut theirs = self.records.student(uploader)?;
            let name = self
                .person(uploader)
                .filter(|_| uploader != id)
                .map(|person| &person.name)
                .or(theirs.origin.name.as_ref());
            let mut work = theirs.problems.swap_remove(problem);
            work.notes.insert(
                0,
                format!(
                    "this is the work that {} handed in",
                    name.map_or(uploader, String::as_str)
                ),
            );
            record.origin.marked_late |= theirs.origin.marked_late;
            (record.problems[problem], team) = (work, uploader);
        }
        let pair =
            record.problems.iter().map(|work| &work.authors).find(|authors| authors.len() > 1);
        let is_doubted = seat.flags.iter().any(|flag| flag.kind == Concern::Partner)
            && !run.course.roster.is_empty();
        let team = pair
            .filter(|_| !is_doubted)
            .map(|pair| pair.join(" "))
            .or(seat.person.and_then(|person| person.group.clone()))
            .unwrap_or(team.to_owned());
        let uploaders: Vec<_> = seat.borrowed.values().map(|&id| (id, self.person(id))).collect();
        Ok(Graded { team, ..super::policy::apply(run, record, seat, &uploaders) })
    }
}

/// Moodle's number may be a group's, which can equal some participant's.
fn shares_a_word(name: &str, origin: &Origin) -> bool {
    let folder = text::squash(origin.name.as_deref().unwrap_or_default());
    let words: Vec<String> = name.split_whitespace().map(text::squash).collect();
    // Under blind marking a folder's name is one word.
    words.is_empty()
        || !origin.name.iter().any(|name| name.contains(' '))
        || words.iter().any(|word| folder.contains(word))
}
