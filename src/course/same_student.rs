//! Finds the students of one assignment among those of another, whose ids may be others.

use std::collections::{BTreeMap, BTreeSet};

use super::people::{may_be_one_name, spellings};
use crate::basics::text;
use crate::lms;
use crate::model::{Course, LmsId, Origin, Person, Traits, UserNumber};

/// With this many on both sides and none in common, two classes are taken to name people in
/// different ways.
const ENOUGH_TO_OVERLAP: usize = 3;

/// Of the student with this id, who may have a row of the roster and a submission.
pub fn traits(course: &Course, id: &str, person: Option<&Person>, origin: &Origin) -> Traits {
    if id.starts_with("anon-") && (origin.lms.is_some() || person.is_some()) {
        // Logins come only once the LMS has revealed who is who.
        let revealed = person.filter(|person| !person.keys.is_empty());
        return revealed.map_or(Traits::default(), |person| Traits {
            name: person.name.clone(),
            keys: person.keys.clone(),
            number: None,
        });
    }
    let mut traits = match (person, &origin.submitters[..]) {
        (Some(person), _) => {
            Traits { name: person.name.clone(), keys: person.keys.clone(), number: None }
        }
        (None, [only]) => Traits {
            name: only.name.clone(),
            keys: lms::keys_of(only.keys.iter().cloned()),
            number: None,
        },
        (None, _) if origin.lms.is_none() => {
            Traits { keys: vec![id.to_lowercase()], ..Traits::default() }
        }
        (None, _) => Traits { name: origin.name.clone().unwrap_or_default(), ..Traits::default() },
    };
    let in_gradebook = course.upload.as_ref().zip(person);
    traits.number = match in_gradebook {
        Some((upload, person)) => lasting(&upload.lms, &person.id),
        // An anonymous download has no names, and its ids are for that assignment alone.
        None => origin.name.as_ref().and(origin.lms.as_ref()).and_then(|lms| lasting(lms, id)),
    };
    traits
}

fn lasting(system: &LmsId, id: &str) -> Option<UserNumber> {
    let system = lms::by_id(system).filter(|system| system.has_lasting_ids())?;
    Some(UserNumber { system: system.name().to_owned(), number: id.to_owned() })
}

/// Which of the `theirs` one of our students is, by their places.
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    Surely(usize),
    /// Any of these, or nobody.
    Perhaps(Vec<usize>),
}

/// One for each of `ours`. The firmest evidence is used first, and only where it points one way.
pub fn find_all(ours: &[&Traits], theirs: &[&Traits]) -> Vec<Found> {
    let (ours, theirs) = (Student::all(ours), Student::all(theirs));
    let mut pairs = BTreeMap::new();
    for evidence in [Evidence::Number, Evidence::Key, Evidence::LikeKey, Evidence::Name] {
        let new = evidence.pairs(&ours, &theirs, &pairs);
        pairs.extend(new);
    }
    let taken = BTreeSet::from_iter(pairs.values().copied());
    let left = Vec::from_iter((0..theirs.len()).filter(|at| !taken.contains(at)));
    let should_overlap = ours.len().min(theirs.len()) >= ENOUGH_TO_OVERLAP;
    let may_be = |one: &Student, other: &Student| {
        let are_named_alike =
            !pairs.is_empty() || !should_overlap && one.is_named == other.is_named;
        let can_tell = are_named_alike && !one.is_blind && !other.is_blind;
        !one.has_another_number_than(other) && (!can_tell || one.has_name_of(other))
    };
    let mut found = Vec::new();
    for (at, one) in ours.iter().enumerate() {
        found.push(match pairs.get(&at) {
            Some(&other) => Found::Surely(other),
            None => Found::Perhaps(
                left.iter().copied().filter(|&at| may_be(one, &theirs[at])).collect(),
            ),
        });
    }
    found
}

struct Student<'t> {
    traits: &'t Traits,
    is_named: bool,
    is_blind: bool,
    /// The ways to write their name. Without one, a folder may be called by it.
    spellings: Vec<String>,
}

impl<'t> Student<'t> {
    fn all(class: &[&'t Traits]) -> Vec<Student<'t>> {
        // Under blind marking, Moodle's download calls everybody "Participant", in any language.
        let have_one_name = class.len() > 1 && class.iter().all(|one| one.name == class[0].name);
        class.iter().map(|traits| Student::new(traits, have_one_name)).collect()
    }

    fn new(traits: &'t Traits, has_everyones_name: bool) -> Student<'t> {
        let has_only_a_name = traits.keys.is_empty() && traits.number.is_none();
        let is_named = !traits.name.is_empty();
        let is_blind =
            has_only_a_name && (!is_named || has_everyones_name || traits.name == "Participant");
        let mut names = if is_named {
            spellings(&traits.name)
        } else {
            traits.keys.iter().map(|key| text::squash(key)).collect()
        };
        names.retain(|name| !is_blind && !name.is_empty());
        Student { traits, is_named, is_blind, spellings: names }
    }

    fn has_name_of(&self, other: &Student) -> bool {
        self.spellings.iter().any(|spelling| other.spellings.contains(spelling))
    }

    fn has_another_number_than(&self, other: &Student) -> bool {
        let numbers = self.traits.number.as_ref().zip(other.traits.number.as_ref());
        numbers.is_some_and(|(own, others)| own.system == others.system && own != others)
    }
}

#[derive(Clone, Copy)]
enum Evidence {
    /// The same number in the same LMS.
    Number,
    Key,
    /// A login that starts an email address, or a folder that is called by the LMS's number.
    LikeKey,
    Name,
}

impl Evidence {
    fn words_of(self, student: &Student) -> Vec<String> {
        let Traits { keys, number, .. } = student.traits;
        match self {
            Evidence::Number => {
                number.iter().map(|it| format!("{} {}", it.system, it.number)).collect()
            }
            Evidence::Key => keys.clone(),
            Evidence::LikeKey => {
                let starts = keys.iter().filter_map(|key| key.split('@').next());
                starts.chain(number.iter().map(|it| &*it.number)).map(str::to_owned).collect()
            }
            Evidence::Name => student.spellings.clone(),
        }
    }

    /// Whether two students who alone have this word are one.
    fn settles(self, word: &str, one: &Student, other: &Student) -> bool {
        let are_named = one.is_named && other.is_named;
        let is_enough = match self {
            Evidence::Number => true,
            // Each system gives out numbers of its own.
            Evidence::Key => {
                !word.bytes().all(|byte| byte.is_ascii_digit())
                    || one.has_name_of(other)
                    || may_be_one_name(&one.traits.name, &other.traits.name)
            }
            Evidence::LikeKey => !are_named || one.has_name_of(other),
            // With keys that differ, they may be namesakes.
            Evidence::Name => {
                !are_named || one.traits.keys.is_empty() || other.traits.keys.is_empty()
            }
        };
        is_enough && !one.has_another_number_than(other)
    }

    /// By word, the one student who has it, or None if several do. Those who are `paired` are left out.
    fn holders(
        self,
        class: &[Student],
        paired: BTreeSet<&usize>,
    ) -> BTreeMap<String, Option<usize>> {
        let mut holders = BTreeMap::new();
        for (at, student) in class.iter().enumerate().filter(|(at, _)| !paired.contains(at)) {
            for word in self.words_of(student) {
                let holder = holders.entry(word).or_insert(Some(at));
                *holder = holder.filter(|&holder| holder == at);
            }
        }
        holders
    }

    /// The places in `ours` and in `theirs` that this pairs, beyond the `known` ones.
    fn pairs(
        self,
        ours: &[Student],
        theirs: &[Student],
        known: &BTreeMap<usize, usize>,
    ) -> Vec<(usize, usize)> {
        let among_theirs = self.holders(theirs, known.values().collect());
        let mut links = BTreeSet::new();
        for (word, holder) in self.holders(ours, known.keys().collect()) {
            let both = holder.zip(among_theirs.get(&word).copied().flatten());
            links.extend(
                both.filter(|&(one, other)| self.settles(&word, &ours[one], &theirs[other])),
            );
        }
        let (mut from, mut to) = (vec![0; ours.len()], vec![0; theirs.len()]);
        for &(one, other) in &links {
            from[one] += 1;
            to[other] += 1;
        }
        links.into_iter().filter(|&(one, other)| from[one] == 1 && to[other] == 1).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Found::{Perhaps, Surely};
    use super::*;

    /// Each student is `name|keys|number in Canvas`.
    fn find(ours: &[&str], theirs: &[&str]) -> Vec<Found> {
        let read = |written: &&str| {
            let mut fields = written.split('|');
            let mut next = || fields.next().unwrap_or_default().to_owned();
            let (name, keys, number) = (next(), next(), next());
            Traits {
                name,
                keys: keys.split_whitespace().map(str::to_owned).collect(),
                number: (!number.is_empty())
                    .then(|| UserNumber { system: "Canvas".into(), number }),
            }
        };
        let [ours, theirs] = [ours, theirs].map(|class| Vec::from_iter(class.iter().map(read)));
        find_all(&Vec::from_iter(&ours), &Vec::from_iter(&theirs))
    }

    #[test]
    fn a_student_is_found_by_whatever_both_assignments_have() {
        for (one, other) in [
            ("Ada Quill||41", "Ada Marsh||41"),
            ("Ada Quill|aq@x.edu", "Quill, A.|7001 aq@x.edu"),
            ("|aq", "Ada Quill|aq@x.edu"),
            ("|41", "Ada Quill|aq|41"),
            ("Ada Quill", "quillada||41"),
            ("|ada-quill", "Ada Quill"),
            ("|101", "|101"),
        ] {
            assert_eq!(find(&[one], &["Bo Reed|br|42", other]), [Surely(1)], "{one} {other}");
        }
    }

    #[test]
    fn two_people_are_not_taken_for_one() {
        for (one, other) in [
            ("Ada Quill||41", "Ada Quill||42"),
            ("Ada Quill|41", "Bo Reed|41"),
            ("Ada Quill|41", "Bo Quill||41"),
            ("Ada Quill|aq@x.edu", "Al Quill|aq@y.edu"),
            ("|ada", "|bo"),
        ] {
            assert_eq!(find(&[one], &[other]), [Perhaps(vec![])], "{one} {other}");
        }
    }

    #[test]
    fn only_an_id_that_lasts_is_kept() {
        let system_of = |lms: &str, id: &str| {
            let (lms, name) = (Some(LmsId(lms.to_owned())), Some("Ada Quill".to_owned()));
            let origin = Origin { lms, name, ..Origin::default() };
            traits(&Course::default(), id, None, &origin).number.map(|number| number.system)
        };
        assert_eq!(system_of("canvas", "41").unwrap(), system_of("canvas-api", "41").unwrap());
        assert_eq!(system_of("moodle-api", "41").unwrap(), "Moodle");
        assert_eq!([system_of("moodle", "41"), system_of("moodle-api", "anon-3f")], [None, None]);
    }

    #[test]
    fn namesakes_need_more_than_their_name() {
        let class = ["Li Wei|lw1 -", "Li Wei|lw2 -", "Bo Reed"];
        assert_eq!(find(&["Li Wei|- lw2"], &class), [Surely(1)]);
        assert_eq!(find(&["Li Wei"], &class), [Perhaps(vec![0, 1])]);
        assert_eq!(find(&["Li Wei|lw3"], &class[1..]), [Perhaps(vec![0])]);
    }

    #[test]
    fn anyone_may_be_anyone_where_nothing_can_be_compared() {
        for theirs in [["", ""], ["Teilnehmer/in", "Teilnehmer/in"], ["|x1", "|x2"]] {
            assert_eq!(find(&["Ada Quill|aq"], &theirs), [Perhaps(vec![0, 1])]);
        }
        assert_eq!(find(&["Participant"], &["Participant"]), [Perhaps(vec![0])]);
        assert_eq!(find(&["|a", "|b", "|c"], &["|1", "|2", "|3"])[0], Perhaps(vec![0, 1, 2]));
    }
}
