//! A run that gave the right output, and then crashed or exited with an error code.

use super::judgement::Judgement;
use crate::basics::Points;
use crate::model::{Cause, Failure, Slip};
use crate::settings::Comparison;

/// The output without the prompt of the read that found no input, as in "Press Enter to exit".
pub fn without_last_prompt(output: &[u8]) -> &[u8] {
    let whole_lines = output.trim_ascii_end();
    let start = memchr::memrchr(b'\n', whole_lines).map_or(0, |at| at + 1);
    let last = String::from_utf8_lossy(&whole_lines[start..]).to_lowercase();
    let is_prompt = !output.ends_with(b"\n") || last.contains("press ");
    if is_prompt { &output[..start] } else { output }
}

/// `credit` is what the output alone would earn. `is_exit` tells an exit code from a signal.
pub fn judge_ending(
    comparison: &Comparison,
    credit: &Points,
    crash: Failure,
    is_exit: bool,
) -> Judgement {
    let cause = match crash.cause {
        Cause::ReadsPastInput => Cause::RightThenReads,
        Cause::Ended(_) if is_exit => Cause::RightThenExitCode,
        _ => Cause::RightThenCrashes,
    };
    let message = format!("the output is right, but then {}", crash.message);
    let failure = Failure { cause, message, ..crash };
    let Some(pardon) = comparison.forgive.iter().find(|pardon| pardon.slip == Slip::Ending) else {
        return Judgement::Wrong(failure);
    };
    let whole = Points::whole(1);
    let credit = (credit - &pardon.deduct.percent_of(&whole)).max(Points::default());
    if credit == whole {
        return Judgement::Right;
    }
    let off = (&(&whole - &credit) * &Points::whole(100)).round();
    let message = format!("{}; accepted for {off}% off", failure.message);
    Judgement::Partial(
        credit,
        Failure { cause: Cause::Deduction(vec![Slip::Ending]), message, ..failure },
    )
}
