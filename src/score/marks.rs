//! Joins the marks that people gave into a record.

use super::team::Team;
use crate::model::{Concern, Course, Flag, PartResult, ProblemRecord, ProblemStatus};

pub fn enter(course: &Course, problem: &str, team: &Team, record: &mut ProblemRecord) {
    let was_handed_in = record.status != ProblemStatus::Missing;
    for marks in course.marks.iter().filter(|marks| marks.problem == problem) {
        let check = &marks.check;
        if matches!(record.parts.get(check), Some(PartResult::NotApplicable { .. })) {
            continue;
        }
        let Some((points, comment)) =
            team.members().iter().find_map(|member| marks.given.get(member.id))
        else {
            if matches!(record.status, ProblemStatus::Graded | ProblemStatus::CompileError) {
                record.leave_ungraded_for(format!("{check} has not been marked yet"));
            }
            continue;
        };
        if !was_handed_in && points.is_zero() {
            continue;
        }
        if !was_handed_in {
            let doubt = format!("the mark for {check} counts, though no source was found for it");
            record.flags.push(Flag::new(Concern::Files, doubt));
        }
        let mark = PartResult::Marked { points: points.clone(), comment: comment.clone() };
        record.parts.insert(check.clone(), mark);
    }
}
