//! A score on the scale of the LMS's gradebook.

use crate::basics::Points;
use crate::lms;
use crate::model::{ScaledScore, Score, Upload};

/// None where the gradebook gives no points possible.
pub fn scaled(upload: &Upload, score: &Score) -> Option<ScaledScore> {
    let (system, possible) = lms::by_id(&upload.lms).zip(upload.possible.as_ref())?;
    let points = score.scaled(&possible.share_of(&score.max).unwrap_or(Points::whole(1)));
    let possible = possible.round();
    let is_cut = points > possible && !system.takes_grades_above_maximum();
    let points = if is_cut { possible } else { points };
    Some(ScaledScore { system: system.name(), points, possible, is_cut })
}
