//! Two programs that talk to each other, each in a sandbox of its own.

use std::io;
use std::sync::OnceLock;
use std::thread;

use super::{Call, Program};
use crate::diagnostic::Fault;
use crate::sandbox::{Ending, Job, Outcome, Pipes};

impl Program<'_> {
    /// Runs this program with its output feeding `partner`'s input, and the other way round.
    /// Returns both outcomes, and whether the partner ended first in a way that `rejects`.
    pub fn converse(
        &self,
        call: &Call,
        partner: &Program,
        their_call: &Call,
        rejects: impl Fn(Ending) -> bool + Sync,
    ) -> Result<(Outcome, Outcome, bool), Fault> {
        self.make_ready()?;
        partner.make_ready()?;
        let (job, mut their_job) = (self.run_job(call), partner.run_job(their_call));
        let mut said = None;
        let outcome = self.site.fairly(&job, |job| {
            their_job.limits.wall_ms = partner.limits_of(their_call).wall_ms + job.limits.wall_ms;
            let failed = |error| Fault::Machine(format!("cannot make a pipe: {error}"));
            let ((hears, partner_says), (partner_hears, says)) =
                (io::pipe().map_err(failed)?, io::pipe().map_err(failed)?);
            let partner_was_first = OnceLock::new();
            // A helper holds its pipes until the end is noted, so the other side cannot see the
            // end, and end in turn, before that. Reading on afterwards spares it a SIGPIPE.
            let side = |program: &Program, job: &Job, pipes: Pipes, is_partner: bool| {
                let mut unheard = pipes.0.try_clone().map_err(failed)?;
                let mut cell = program.site.new_cell(Some(pipes))?;
                let outcome = cell.run(job);
                partner_was_first.get_or_init(|| is_partner);
                drop(cell);
                if !is_partner || outcome.as_ref().is_ok_and(|outcome| !rejects(outcome.ending)) {
                    let _ = io::copy(&mut unheard, &mut io::sink());
                }
                outcome
            };
            let (ours, theirs) = thread::scope(|scope| {
                let theirs =
                    scope.spawn(|| side(partner, &their_job, (partner_hears, partner_says), true));
                (side(self, job, (hears, says), false), theirs.join().expect("a side panicked"))
            });
            let theirs = theirs?;
            said = Some((partner_was_first.get() == Some(&true) && rejects(theirs.ending), theirs));
            ours
        })?;
        let (rejected_first, theirs) = said.expect("a run that ended has set it");
        Ok((outcome, theirs, rejected_first))
    }
}
