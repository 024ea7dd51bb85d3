//! Two programs that talk to each other, each in a sandbox of its own.

use std::io::{self, PipeReader};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use tracing::info;

use super::blame::{self, Task};
use super::context::{BuildContext, told};
use crate::basics::Fault;
use crate::sandbox::{Ending, Helper, Job, Limit, Outcome, Pipes, Usage};

/// How long a program that is already rejected may run on, to end by itself and say why.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// Whether the partner, by ending so, rejects the program.
pub type Rejects<'a> = &'a (dyn Fn(Ending) -> bool + Sync);

/// A built program, and its part in the conversation.
#[derive(Clone)]
pub struct Participant<'a> {
    pub context: &'a BuildContext<'a>,
    pub job: Job,
}

/// Returns the program's outcome, then the partner's.
pub fn run(
    program: Participant,
    mut partner: Participant,
    rejects: Rejects,
) -> Result<(Outcome, Outcome), Fault> {
    // Only the partner's close is passed on, so a program that closes and then crashes is the first.
    partner.job.may_close_output = true;
    let mut partner_outcome = Outcome::default();
    let outcome = program.context.run_fairly(&program.job, Task::Run, |job| {
        partner.job.is_witnessed = job.is_witnessed;
        let program = Participant { context: program.context, job: job.clone() };
        let outcomes = allow_for_partner(&program, &partner, rejects)?;
        partner_outcome = blame::unless_disturbed(outcomes.partner, Task::Run)?;
        if partner_outcome.usage.observed.was_stopped
            && outcomes.program.ending == Ending::Over(Limit::Wall)
        {
            return Err(Fault::Paused);
        }
        if !job.is_witnessed && matches!(partner_outcome.ending, Ending::Signal(_)) {
            // The next try is witnessed, and shows whether the signal is the partner's own.
            return Err(Fault::Killed);
        }
        Ok(outcomes.program)
    })?;
    Ok((outcome, partner_outcome))
}

struct Outcomes {
    program: Outcome,
    partner: Outcome,
}

/// The partner's computing is not the program's waiting. It is only known afterwards, so a run that
/// it may have cut short is repeated with more on the clock.
fn allow_for_partner(
    program: &Participant,
    partner: &Participant,
    rejects: Rejects,
) -> Result<Outcomes, Fault> {
    let slack_ms = program.job.limits.wall_ms / 10;
    let mut allowance_ms = 0;
    loop {
        let mut program = program.clone();
        let mut partner = partner.clone();
        program.job.limits.wall_ms += allowance_ms;
        partner.job.limits.wall_ms += program.job.limits.wall_ms;
        let (program_hears, partner_says) = io::pipe().map_err(no_pipe)?;
        let (partner_hears, program_says) = io::pipe().map_err(no_pipe)?;
        let program = Speaker::new(program, (program_hears, program_says))?;
        let partner = Speaker::new(partner, (partner_hears, partner_says))?;
        let mut outcomes = talk(program, partner, rejects)?;
        let Usage { cpu_ms, waited_ms, .. } = outcomes.partner.usage;
        if outcomes.program.ending != Ending::Over(Limit::Wall) || cpu_ms <= allowance_ms + slack_ms
        {
            // A partner that gets no CPU holds up the program as well.
            outcomes.program.usage.waited_ms += waited_ms + cpu_ms.min(allowance_ms);
            return Ok(outcomes);
        }
        info!(target: "repeat", "the interactor used up the clock, so it is run again with more");
        allowance_ms = 4 * cpu_ms;
    }
}

fn no_pipe(error: io::Error) -> Fault {
    Fault::Sandbox(format!("cannot make a pipe: {error}"))
}

/// A participant whose helper is started and connected to the other's.
struct Speaker {
    helper: Helper,
    job: Job,
    /// Its input. Reading on after its end spares the other a SIGPIPE.
    unheard: PipeReader,
}

impl Speaker {
    fn new(participant: Participant, (input, output): Pipes) -> Result<Speaker, Fault> {
        let unheard = input.try_clone().map_err(no_pipe)?;
        let helper = participant.context.start_helper(Some((input, output)))?;
        Ok(Speaker { helper, job: participant.job, unheard })
    }

    fn run(&mut self) -> Result<Outcome, Fault> {
        told(&self.job, Task::Run, self.helper.run(&self.job))
    }

    /// Lets the other see that this one has ended, and reads until that one has too.
    fn leave(mut self) {
        drop(self.helper);
        let _ = io::copy(&mut self.unheard, &mut io::sink());
    }
}

/// A speaker's end is noted before it leaves, so the other cannot see that end and seem the first.
fn talk(mut program: Speaker, mut partner: Speaker, rejects: Rejects) -> Result<Outcomes, Fault> {
    let rejected_first = OnceLock::new();
    let stop_program = program.helper.stopper();
    let (mut was_stopped, about) = (false, tracing::Span::current());
    let (still_running, has_ended) = mpsc::channel::<()>();
    let (outcome, partner_outcome) = thread::scope(|scope| {
        let partner_thread = scope.spawn(|| {
            let _about = about.enter();
            // A receiver cannot be shared, so it has to move to this thread.
            let has_ended = has_ended;
            let outcome = partner.run();
            let is_rejection = outcome.as_ref().is_ok_and(|outcome| rejects(outcome.ending));
            if !rejected_first.get_or_init(|| is_rejection) {
                partner.leave();
                return outcome;
            }
            drop(partner);
            if has_ended.recv_timeout(LAST_WORDS) == Err(RecvTimeoutError::Timeout) {
                stop_program();
                was_stopped = true;
            }
            outcome
        });
        let outcome = program.run();
        rejected_first.get_or_init(|| false);
        drop(still_running);
        program.leave();
        (outcome, partner_thread.join().expect("the partner's thread panicked"))
    });
    let mut outcome = if was_stopped { Outcome::default() } else { outcome? };
    if rejected_first.get() == Some(&true) {
        outcome.ending = Ending::Exit(0);
    }
    Ok(Outcomes { program: outcome, partner: partner_outcome? })
}
