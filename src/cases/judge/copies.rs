//! Cases that give a program a file which already matches the golden of that file.
//!
//! The copy may be left over from the staff's own trial, or be an input that has to stay as it is.
//! So a pass is tried again without it.

use tracing::info;

use crate::basics::{Fault, text};
use crate::cases::services::Services;
use crate::cases::target::{RunTarget, matching_copies};
use crate::compare;
use crate::model::CaseRun;
use crate::settings::{Case, Group, RunSettings};

/// One case, which may have [`matching_copies`].
pub struct Copies<'c, 'a> {
    pub services: &'c Services<'a>,
    pub settings: &'c RunSettings,
    pub group: &'c Group,
    pub case: &'c Case,
    /// Runs the case and gives its verdict, with no thought of copies.
    pub judge: &'c dyn Fn(RunTarget) -> Result<CaseRun, Fault>,
}

impl Copies<'_, '_> {
    /// What becomes of a run that was made `with` them.
    pub fn weigh(&self, target: RunTarget, with: CaseRun) -> Result<CaseRun, Fault> {
        let Copies { group, case, judge, .. } = *self;
        let names = matching_copies(target.program, group, case);
        if names.is_empty() || !with.accepted() {
            return Ok(with);
        }
        let are_inputs = self.reference_needs_them()?;
        if are_inputs.unwrap_or_else(|| names.iter().all(|name| self.is_edited_in_place(name))) {
            return Ok(with);
        }
        let listed = text::list(&names);
        info!(target: "confirm", "the staff's {listed} matches its golden, so the case is run without it");
        let without = judge(lacking(target))?;
        if without.accepted() || are_inputs == Some(false) {
            return Ok(without);
        }
        if self.are_read_by(target)? {
            return Ok(with);
        }
        if group.cases.iter().all(|other| matching_copies(target.program, group, other) == names) {
            return Ok(without);
        }
        let doubt = format!(
            "it passes {} with the staff's own {listed}, which it neither reads nor writes; name a \
             `reference`, or take that copy out",
            case.name
        );
        Ok(CaseRun { doubt: Some(doubt), ..with })
    }

    /// None if there is no reference that passes the case.
    fn reference_needs_them(&self) -> Result<Option<bool>, Fault> {
        let Copies { services, group, case, judge, .. } = *self;
        let Some(named) = group.reference.as_ref().filter(|_| group.runs_the_program()) else {
            return Ok(None);
        };
        services.memo.once(&("needs its copies", case.path.to_string_lossy()), || {
            let runs = services.staff.built(named).map(RunTarget::plain);
            match runs.and_then(|target| Ok((judge(target)?, judge(lacking(target))?))) {
                Ok((with, without)) => Ok(with.accepted().then_some(!without.accepted())),
                Err(Fault::Interrupted) => Err(Fault::Interrupted),
                // Grading needs no reference that runs.
                Err(_) => Ok(None),
            }
        })
    }

    /// Whether some case has a copy of its own that the program has to change.
    fn is_edited_in_place(&self, name: &str) -> bool {
        self.group.cases.iter().any(|case| {
            let mut own = case.files.iter().skip(self.settings.support.len());
            own.any(|own| own.path == name && !compare::is_as_expected(self.group, case, own))
        })
    }

    /// Whether they make any difference to what the program prints, or to how it ends.
    fn are_read_by(&self, target: RunTarget) -> Result<bool, Fault> {
        let with = target.run(self.settings, self.group, self.case)?;
        let without = lacking(target).run(self.settings, self.group, self.case)?;
        Ok(with.stdout != without.stdout || with.ending != without.ending)
    }
}

fn lacking<'p, 'a>(target: RunTarget<'p, 'a>) -> RunTarget<'p, 'a> {
    RunTarget { lacks_copies: true, ..target }
}
