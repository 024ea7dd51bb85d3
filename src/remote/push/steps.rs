//! What to do for a student, from what is wished and what is there. The preview, the last look before a
//! post and the reading back all ask this.
//!
//! After a post the answer has to be "done", so a post needs no ledger and no trust in its reply. A
//! record keeps the version of the work, and is posted only while the LMS has the same.

use super::wishes::{SUPERSEDED, Target, Wish};
use crate::basics::Points;
use crate::remote::stamp::Stamp;
use crate::remote::system::{Feedback, Giver, Post, Room, Standing};

pub enum Step {
    /// There is nothing to post, for this reason.
    Nothing(&'static str),
    /// All is there as wished.
    Done,
    LeftOut(String),
    Post(Post),
}

fn left_out(why: &str) -> Step {
    Step::LeftOut(why.to_owned())
}

pub fn for_one(target: &Target, standing: &Standing) -> Step {
    let step = match &target.wish {
        Wish::Nothing(why) => return Step::Nothing(why),
        Wish::LeftOut(why) => return left_out(why),
        Wish::NoGrade => return no_grade(standing),
        Wish::Excuse => excuse(standing),
        _ if standing.version != target.student.version() => return left_out(SUPERSEDED),
        _ if standing.is_excused => return left_out("they have been excused since the pull"),
        Wish::Early(feedback) => early(target, feedback, standing),
        Wish::Grade { has_own_lateness: true, .. } if standing.will_be_deducted => left_out(
            "the late policy would deduct, heedless of their override or of the attempt that counts; \
             set their due time or their status in the LMS",
        ),
        Wish::Grade { points, feedback, .. } => grade(target, points, feedback, standing),
    };
    match (&step, &standing.obstacle, &standing.feedback) {
        (Step::Post(_) | Step::LeftOut(_), Some(why), _) => left_out(why),
        (Step::Post(_), _, Room::Unseen(Some(_))) => left_out(
            "until it is released, the LMS does not show whether it has a person's feedback, which \
             a post would replace",
        ),
        _ => step,
    }
}

fn no_grade(standing: &Standing) -> Step {
    match standing.grade.as_ref().filter(|grade| grade.giver == Giver::Judge) {
        Some(grade) if !grade.points.is_zero() => Step::LeftOut(format!(
            "they now have no work, and still have the {} of an earlier push; keep or erase it in the LMS",
            grade.points.round()
        )),
        _ => Step::Nothing("handed in nothing; `judge grade --zero-missing` gives them 0"),
    }
}

fn excuse(standing: &Standing) -> Step {
    match &standing.grade {
        _ if standing.is_excused => Step::Done,
        Some(grade) if grade.giver == Giver::Person => Step::LeftOut(format!(
            "an excuse would replace the {} that a person gave",
            grade.points.round()
        )),
        _ => Step::Post(Post { excuses: true, ..Post::default() }),
    }
}

fn early(target: &Target, feedback: &Feedback, standing: &Standing) -> Step {
    let work = target.work.as_deref();
    if standing.stamps.iter().any(|stamp| stamp.is_for(work)) {
        return Step::Done;
    }
    if standing.earlier_grade.is_some() {
        return left_out(
            "feedback alone would erase an earlier attempt's grade from the gradebook",
        );
    }
    if matches!(standing.feedback, Room::Off | Room::Taken) {
        return left_out("the assignment takes no feedback, or a person's is in its place");
    }
    // Where this takes the place of an earlier post, that one's grade is still ours.
    let ours = standing.grade.as_ref().filter(|grade| grade.giver == Giver::Judge);
    let stamp = Stamp::new(true, work, &feedback.text, ours.map(|grade| &grade.points));
    Step::Post(Post { feedback: Some(feedback.clone()), stamp: Some(stamp), ..Post::default() })
}

fn grade(target: &Target, points: &Points, feedback: &Feedback, standing: &Standing) -> Step {
    let (work, there) = (target.work.as_deref(), standing.grade.as_ref());
    let is_same = there.is_some_and(|there| there.points == *points);
    let is_a_persons = there.is_some_and(|there| there.giver == Giver::Person);
    if let Some(there) = there.filter(|_| is_a_persons && !is_same) {
        let (there, points) = (there.points.round(), points.round());
        return Step::LeftOut(format!(
            "a person gave {there}, which stays; erase it to have {points} posted"
        ));
    }
    let last = standing.stamps.iter().rfind(|stamp| !stamp.is_early);
    let has_feedback = last.is_some_and(|stamp| stamp.is_for(work) && stamp.is_of(&feedback.text));
    let has_room = !matches!(standing.feedback, Room::Off | Room::Taken);
    if is_same && (has_feedback || standing.feedback == Room::Off) {
        return Step::Done;
    }
    if is_same && !has_room {
        return left_out("the grade is there, but the feedback would replace a person's file");
    }
    let is_stale = there.is_some_and(|there| there.is_stale) && !is_a_persons;
    let posted = if has_room { &feedback.text } else { "" };
    Step::Post(Post {
        excuses: false,
        grade: (!is_same || is_stale).then(|| points.clone()),
        feedback: has_room.then(|| feedback.clone()),
        stamp: Some(Stamp::new(false, work, posted, (!is_a_persons).then_some(points))),
    })
}

/// For students of whom a grade for one goes to all but the excused. It is sent once, and only if it
/// is right for each.
pub fn for_group(targets: &[Target], standings: &mut [Standing]) -> Vec<Step> {
    share_our_grade(standings);
    let pairs = || targets.iter().zip(&*standings);
    let mut steps = Vec::from_iter(pairs().map(|(target, standing)| for_one(target, standing)));
    let Some(sent) = steps.iter().find_map(grade_of).cloned() else { return steps };
    let objector = pairs().zip(&steps).find(|((target, standing), step)| {
        let is_excused =
            standing.is_excused || matches!(step, Step::Post(Post { excuses: true, .. }));
        let agrees = matches!(&target.wish, Wish::Grade { points, .. } if *points == sent);
        !is_excused && (!agrees || matches!(step, Step::LeftOut(_)))
    });
    let why = match objector {
        Some(((target, _), _)) => Some(format!(
            "a grade would go to their whole group, and not be right for {}; have the LMS grade each \
             member alone",
            target.label
        )),
        None if targets
            .iter()
            .any(|it| it.student.may_be_in_any_group && it.student.attempts.is_empty()) =>
        {
            Some("a grade would go to their whole group, which is not known".to_owned())
        }
        None => None,
    };
    let mut is_sent = false;
    for step in &mut steps {
        match (&mut *step, &why) {
            (Step::Post(Post { grade: Some(_), .. }), Some(why)) => *step = left_out(why),
            (Step::Post(post @ Post { grade: Some(_), .. }), None) => {
                post.grade.take_if(|_| is_sent);
                is_sent = true;
            }
            _ => {}
        }
    }
    steps
}

fn grade_of(step: &Step) -> Option<&Points> {
    if let Step::Post(post) = step { post.grade.as_ref() } else { None }
}

/// One member's post has the stamp for a grade that all of them got.
fn share_our_grade(standings: &mut [Standing]) {
    let mut grades = standings.iter().flat_map(|standing| &standing.grade);
    let Some(ours) = grades.find(|grade| grade.giver == Giver::Judge).cloned() else { return };
    for grade in standings.iter_mut().flat_map(|standing| &mut standing.grade) {
        if grade.points == ours.points {
            grade.giver = Giver::Judge;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::system::{Enrolled, Grade};

    fn target(points: u64) -> Target {
        let feedback = Feedback { headline: String::new(), text: format!("{points} points") };
        let wish = Wish::Grade { points: Points::whole(points), feedback, has_own_lateness: false };
        Target { label: "Bo".to_owned(), student: Enrolled::default(), work: None, wish }
    }

    fn with_grade(points: u64, giver: Giver) -> Standing {
        let grade = Grade { points: Points::whole(points), giver, is_stale: false };
        Standing { grade: Some(grade), ..Standing::default() }
    }

    #[test]
    fn a_persons_grade_does_not_become_ours_by_being_equal() {
        let Step::Post(post) = for_one(&target(8), &with_grade(8, Giver::Person)) else { panic!() };
        assert!(post.grade.is_none() && !post.stamp.unwrap().claims(&Points::whole(8)));
        assert!(matches!(for_one(&target(9), &with_grade(8, Giver::Person)), Step::LeftOut(_)));
        for giver in [Giver::Judge, Giver::Policy] {
            assert!(grade_of(&for_one(&target(9), &with_grade(8, giver))).is_some());
        }
    }

    #[test]
    fn a_shared_grade_is_sent_once_and_only_if_it_is_right_for_all() {
        let sent = |targets: [Target; 2], mut standings: [Standing; 2]| {
            let steps = for_group(&targets, &mut standings);
            steps.iter().filter_map(grade_of).count()
        };
        let none = Standing::default;
        assert_eq!(sent([target(9), target(9)], [none(), none()]), 1);
        assert_eq!(sent([target(9), target(7)], [none(), none()]), 0);
        assert_eq!(sent([target(9), target(9)], [none(), with_grade(8, Giver::Person)]), 0);
        let halfway = [with_grade(8, Giver::Judge), with_grade(8, Giver::Person)];
        assert_eq!(sent([target(9), target(9)], halfway), 1);
        let excused = Standing { is_excused: true, ..none() };
        assert_eq!(sent([target(9), target(7)], [none(), excused]), 1);
    }
}
