//! The command line: the only code that prints or exits.

mod cache;
mod doctor;
mod draft;
mod exit;
mod export;
mod fetch;
mod files;
mod github;
mod grade;
mod gradescope;
mod gradescope_binary;
mod init;
mod login;
mod manual;
mod merge;
mod mutants;
mod options;
mod pull;
mod push;
mod reference;
mod report;
mod review;
#[cfg(test)]
mod schema;
mod screen;
mod setup_script;
mod show;
mod similar;
mod slurm;
mod stress;
mod summary;
mod test;
mod verbose;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::exit::{CommandResult, Exit};
use crate::basics::{Diagnostic, Trouble};
use crate::remote::tokens;
use crate::sandbox;

const EXAMPLES: &str = "\
Examples:
  judge init lab1                           write a working assignment to start from
  judge reference                           write its generated inputs and goldens
  judge verify                              see that its known solutions get their verdicts
  judge grade submissions/                  grade a class
  judge grade all.zip --gradebook out.csv   go from an LMS's download to its upload
  judge pull class                          bring a class from Canvas or Moodle
  judge push                                post its scores and feedback there
  judge show ada                            see one student's failures, with diffs
  judge review                              mark by hand in a browser
  judge test . --fail-under 80              grade one submission, as a CI step

Exit codes: 0 done; 1 a gate failed; 2 bad usage, config or input; 3 some work is ungraded;
130 interrupted.";

/// Grades programming assignments: builds each submission, runs it in a sandbox, and compares its
/// output with goldens.
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    options: options::Options,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Grade a class: a folder or an LMS zip
    #[command(after_help = "Examples:\n  judge grade submissions.zip --problem sum --gradebook \
                            export.csv\n  judge grade class --student ada\n  judge grade class \
                            --slurm 16 --sbatch=--time=20")]
    Grade(grade::Args),
    /// Grade one submission, and print the student's view
    #[command(
        after_help = "Examples:\n  judge test sum.py\n  judge test . --fail-under 80 --out results"
    )]
    Test(test::Args),
    /// Ask for a token for the LMS, test it, and keep it
    Login,
    /// Bring the class from Canvas or Moodle into a folder
    #[command(after_help = "Examples:\n  judge pull class && judge grade class")]
    Pull(pull::Args),
    /// Post the scores and feedback to Canvas or Moodle, and read them back
    #[command(after_help = "Examples:\n  judge push --dry-run\n  judge push --early --yes")]
    Push(push::Args),
    /// Show one student's results from the last run, with diffs
    Show(show::Args),
    /// Mark by hand, comment on lines and settle what needs attention, in a browser
    #[command(after_help = "Examples:\n  judge review\n  judge review --no-open --port 8123")]
    Review(review::Args),
    /// Score and write the reports again, with today's marks and overrides; run nothing
    Report(report::Args),
    /// Find similar work in a class; run nothing
    #[command(
        after_help = "Examples:\n  judge similar submissions.zip\n  judge similar class --past last-year --all"
    )]
    Similar(similar::Args),
    /// Write generated inputs and all goldens
    Reference(reference::Args),
    /// Download the reference's dependencies, for builds and runs that have no network
    Fetch,
    /// Hold known solutions against their expected verdicts, and check the cases
    Verify,
    /// Search for a small input on which a submission and the reference differ
    #[command(after_help = "Examples:\n  judge stress ada/sum.py --save negative")]
    Stress(stress::Args),
    /// Plant small faults in the reference, and list those that the cases miss
    #[command(
        after_help = "Examples:\n  judge mutants --save\n  judge mutants --problem stack --write mutants"
    )]
    Mutants(mutants::Args),
    /// Write a working assignment to start from
    #[command(
        after_help = "Examples:\n  judge init lab1\n  judge init lab2 --example magic-squares"
    )]
    Init(init::Args),
    /// Show the isolation level and the toolchains on this machine
    Doctor,
    /// Show the cache's size, or clear it
    Cache(cache::Args),
    /// Join the results of shards
    #[command(after_help = "Examples:\n  judge merge shard-1 shard-2 --out results")]
    Merge(merge::Args),
    /// Write the assignment for students, or for Gradescope
    #[command(subcommand)]
    Export(export::Kind),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  judge completions fish > ~/.config/fish/completions/judge.fish"
    )]
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man { dir: std::path::PathBuf },
    /// What an exported autograder runs on Gradescope
    #[command(hide = true)]
    RunAutograder(gradescope::Args),
}

pub fn main() -> ExitCode {
    let token = sandbox::take_from_environment(tokens::VARIABLE);
    let Cli { options, command } = Cli::parse();
    if options.verbose {
        verbose::start();
    }
    // Without a handler, a signal ends us at once, which is as safe.
    let _ = match command {
        // These may be waiting for a server or a person, and the next run goes on from any point.
        Command::Login | Command::Pull(_) | Command::Push(_) => {
            ctrlc::set_handler(|| std::process::exit(130))
        }
        _ => ctrlc::set_handler(on_signal),
    };
    ExitCode::from(exit_code(run(options, command, token.as_ref())))
}

fn on_signal() {
    if sandbox::interrupted() {
        // Asked twice. The helpers clean up by themselves when we are gone.
        std::process::exit(130);
    }
    sandbox::interrupt();
}

fn run(options: options::Options, command: Command, token: Option<&OsString>) -> CommandResult {
    match command {
        Command::Grade(args) => grade::run(&options, &args),
        Command::Test(args) => test::run(&options, &args),
        Command::Login => login::run(&options),
        Command::Pull(args) => pull::run(&options, &args, token),
        Command::Push(args) => push::run(&options, &args, token),
        Command::Show(args) => show::run(&options, &args),
        Command::Review(args) => review::run(&options, &args),
        Command::Report(args) => report::run(&options, &args),
        Command::Similar(args) => similar::run(&options, &args),
        Command::Reference(args) => reference::run(&options, &args),
        Command::Cache(args) => cache::run(&options, &args),
        Command::Fetch => fetch::run(&options),
        Command::Verify => verify::run(&options),
        Command::Stress(args) => stress::run(&options, &args),
        Command::Mutants(args) => mutants::run(&options, &args),
        Command::Init(args) => init::run(&options, &args),
        Command::Merge(args) => merge::run(&options, &args),
        Command::Export(kind) => export::run(&options, &kind),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man { dir } => manual::man(Cli::command(), &dir),
        Command::RunAutograder(args) => gradescope::run(&options, &args),
        Command::Doctor => doctor::run(&options),
    }
}

fn exit_code(result: CommandResult) -> u8 {
    match result {
        Ok(exit) => exit as u8,
        Err(_) if sandbox::interrupted() => {
            screen::say("interrupted; earlier reports are unchanged");
            130
        }
        Err(Trouble::Mistake(diagnostic)) => {
            screen::diagnose(&diagnostic);
            2
        }
        Err(Trouble::Fault(fault)) => {
            screen::diagnose(&Diagnostic::new(fault.to_string()));
            Exit::Ungraded as u8
        }
    }
}

#[test]
fn the_command_line_is_consistent() {
    Cli::command().debug_assert();
}
