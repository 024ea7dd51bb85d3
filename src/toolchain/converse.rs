//! Two programs that talk to each other, each in a sandbox of its own.

use std::io::{self, PipeReader};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::{Call, Program};
use crate::fault::Fault;
use crate::sandbox::{Cell, Ending, Job, Limit, Outcome, Pipes, Usage};

/// How long a program that is already rejected may run on, to end by itself and say why.
const LAST_WORDS: Duration = Duration::from_millis(200);

type Rejects<'a> = &'a (dyn Fn(Ending) -> bool + Sync);

impl Program<'_> {
    /// Runs this program with its output feeding `partner`'s input, and the other way round, and
    /// returns both outcomes. If the partner ends first in a way that `rejects`, how this program
    /// ends does not count.
    pub fn converse(
        &self,
        call: &Call,
        partner: &Program,
        their_call: &Call,
        rejects: Rejects,
    ) -> Result<(Outcome, Outcome), Fault> {
        self.make_ready()?;
        partner.make_ready()?;
        let (job, mut their_job) = (self.run_job(call), partner.run_job(their_call));
        // Only the partner's close is passed on, so a program that closes and then crashes is the first.
        their_job.may_close_output = true;
        let mut said = Outcome::default();
        let outcome = self.site.fairly(&job, |job| {
            // The partner's computing is not the program's waiting. It is only known afterwards, so
            // a run that it may have cut short is repeated with more on the clock.
            let mut for_partner = 0;
            loop {
                let (mut job, mut their_job) = (job.clone(), their_job.clone());
                let slack = job.limits.wall_ms / 10;
                job.limits.wall_ms += for_partner;
                their_job.limits.wall_ms += job.limits.wall_ms;
                let ((hears, partner_says), (partner_hears, says)) =
                    (io::pipe().map_err(no_pipe)?, io::pipe().map_err(no_pipe)?);
                let ours = Side::new(self, &job, (hears, says))?;
                let theirs = Side::new(partner, &their_job, (partner_hears, partner_says))?;
                let mut outcome;
                (outcome, said) = talk(ours, theirs, rejects)?;
                let Usage { cpu_ms, waited_ms, .. } = said.usage;
                if outcome.ending != Ending::Over(Limit::Wall) || cpu_ms <= for_partner + slack {
                    // A partner that gets no CPU holds up the program as well.
                    outcome.usage.waited_ms += waited_ms + cpu_ms.min(for_partner);
                    return Ok(outcome);
                }
                for_partner = 4 * cpu_ms;
            }
        })?;
        Ok((outcome, said))
    }
}

fn no_pipe(error: io::Error) -> Fault {
    Fault::Sandbox(format!("cannot make a pipe: {error}"))
}

struct Side<'a> {
    cell: Cell,
    job: &'a Job,
    /// Its input. Reading on after its end spares the other side a SIGPIPE.
    unheard: PipeReader,
}

impl<'a> Side<'a> {
    fn new(program: &Program, job: &'a Job, pipes: Pipes) -> Result<Side<'a>, Fault> {
        let unheard = pipes.0.try_clone().map_err(no_pipe)?;
        Ok(Side { cell: program.site.new_cell(Some(pipes))?, job, unheard })
    }

    /// Lets the other side see that this one has ended, and reads until that one has too.
    fn leave(mut self) {
        drop(self.cell);
        let _ = io::copy(&mut self.unheard, &mut io::sink());
    }
}

/// A side's end is noted before it leaves, so the other cannot see that end and seem the first.
fn talk(mut ours: Side, mut theirs: Side, rejects: Rejects) -> Result<(Outcome, Outcome), Fault> {
    let (rejected_first, stop_ours) = (&OnceLock::new(), ours.cell.stopper());
    let (still_running, has_ended) = mpsc::channel::<()>();
    let (outcome, (said, was_stopped)) = thread::scope(|scope| {
        let partner = scope.spawn(move || {
            let said = theirs.cell.run(theirs.job);
            let is_rejection = said.as_ref().is_ok_and(|said| rejects(said.ending));
            if !rejected_first.get_or_init(|| is_rejection) {
                theirs.leave();
                return (said, false);
            }
            drop(theirs);
            let lingers = has_ended.recv_timeout(LAST_WORDS) == Err(RecvTimeoutError::Timeout);
            (said, lingers.then(stop_ours).is_some())
        });
        let outcome = ours.cell.run(ours.job);
        rejected_first.get_or_init(|| false);
        drop(still_running);
        ours.leave();
        (outcome, partner.join().expect("a side panicked"))
    });
    let (mut outcome, said) = (if was_stopped { Outcome::default() } else { outcome? }, said?);
    if rejected_first.get() == Some(&true) {
        outcome.ending = Ending::Exit(0);
    }
    Ok((outcome, said))
}
