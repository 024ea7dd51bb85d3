//! Decides which mutants a set of tests catches, so that chance and tricks earn nothing.
//!
//! Every run has the same tests, so none can tell from its company what it is run on. A mutant is
//! caught if they fail on it in each of several *looks*, which differ as text, and pass on right
//! solutions before, between and after. Tests that go by chance or by the text nearly always show
//! it in the usual rounds, and then have to stand many more.

use tracing::info;

use super::versions::{Counts, Version};
use crate::basics::Fault;

/// How often a mutant has to fail. Whatever the chance of a test's failing, it gets through
/// the wary rounds for fewer than one mutant in 50,000.
const USUAL_ROUNDS: usize = 2;
const WARY_ROUNDS: usize = 6;

/// How often the rounds are begun again without a test that has failed on a right solution.
const MOST_ATTEMPTS: usize = 60;

/// How one run went. Tests go by their places in the list of all.
#[derive(Debug, PartialEq)]
pub enum Showing {
    Passes,
    /// These failed, or stopped the run. `is_in_a_test` is false where their loading or set-up did.
    Fails {
        tests: Vec<usize>,
        is_in_a_test: bool,
    },
    /// None failed, but these were skipped or are not there.
    Lacks(Vec<usize>),
}

pub trait Runs {
    /// Look 0 is the version as staff wrote it.
    fn on(&mut self, version: Version, look: usize, tests: &[usize]) -> Result<Showing, Fault>;

    /// From now on, no look may be spared.
    fn be_wary(&mut self) {}
}

#[derive(Default)]
pub struct Catches {
    /// None for a mutant that is missed. For one that is caught, the test that did it, if one did.
    pub by_mutant: Vec<Option<Option<usize>>>,
    pub dropped: Vec<usize>,
    /// A test failed on the reference, in some look, after it had passed there.
    pub is_unsteady: bool,
    /// A test was not run there again, so it may be sound.
    pub has_lost_tests: bool,
    pub gave_up: bool,
}

/// Why the rounds have to begin again.
enum Setback {
    FailsWhenRight { tests: Vec<usize>, solution: usize, were_run: bool },
    VariesOnAMutant,
    Fault(Fault),
}

impl From<Fault> for Setback {
    fn from(fault: Fault) -> Setback {
        Setback::Fault(fault)
    }
}

pub fn find(
    runs: &mut impl Runs,
    counts: Counts,
    mut tests: Vec<usize>,
    mut is_wary: bool,
) -> Result<Catches, Fault> {
    let mut catches = Catches { by_mutant: vec![None; counts.mutants], ..Catches::default() };
    for _ in 0..MOST_ATTEMPTS {
        if tests.is_empty() {
            return Ok(catches);
        }
        if is_wary {
            runs.be_wary();
        }
        match (Attempt { runs, counts, tests: &tests, is_wary, last_look: 0 }).make() {
            Ok(by_mutant) => return Ok(Catches { by_mutant, ..catches }),
            Err(Setback::Fault(fault)) => return Err(fault),
            Err(Setback::VariesOnAMutant) => {
                info!(target: "mutants", "a catch does not repeat, so each has to stand more runs");
                is_wary = true;
            }
            Err(Setback::FailsWhenRight { tests: failing, solution, were_run }) => {
                info!(target: "mutants", "a test fails on a right solution, so the runs begin again without it");
                tests.retain(|test| !failing.contains(test));
                catches.dropped.extend(failing);
                catches.is_unsteady |= solution == 0 && were_run;
                catches.has_lost_tests |= solution == 0 && !were_run;
                is_wary |= solution == 0;
            }
        }
    }
    Ok(Catches { gave_up: !tests.is_empty(), ..catches })
}

struct Attempt<'t, R> {
    runs: &'t mut R,
    counts: Counts,
    tests: &'t [usize],
    is_wary: bool,
    /// The look that the reference had last.
    last_look: usize,
}

impl<R: Runs> Attempt<'_, R> {
    fn make(&mut self) -> Result<Vec<Option<Option<usize>>>, Setback> {
        for solution in 0..self.counts.solutions {
            self.require_pass(solution, 0)?;
        }
        let mut by_mutant = Vec::new();
        for mutant in 0..self.counts.mutants {
            by_mutant.push(match self.runs.on(Version::Mutant(mutant), 0, self.tests)? {
                Showing::Fails { tests, is_in_a_test } => Some(is_in_a_test.then(|| tests[0])),
                Showing::Passes | Showing::Lacks(_) => None,
            });
        }
        let rounds = if self.is_wary { WARY_ROUNDS } else { USUAL_ROUNDS };
        for look in 1..rounds {
            let caught = Vec::from_iter((0..by_mutant.len()).filter(|&at| by_mutant[at].is_some()));
            for (place, &mutant) in caught.iter().enumerate() {
                if place == 0 {
                    self.require_pass_in_a_new_look()?;
                }
                // The place moves on, so that a test which goes by the clock cannot keep in step.
                if self.is_wary && place == look * 7 % caught.len() {
                    self.require_pass_in_a_new_look()?;
                }
                if !self.fails_again(mutant, look)? {
                    by_mutant[mutant] = None;
                }
            }
        }
        let Some(first) = by_mutant.iter().position(Option::is_some) else { return Ok(by_mutant) };
        // Tests that have nothing but luck must not get even one.
        for look in rounds..WARY_ROUNDS {
            self.fails_again(first, look)?;
        }
        self.require_pass_in_a_new_look()?;
        Ok(by_mutant)
    }

    fn fails_again(&mut self, mutant: usize, look: usize) -> Result<bool, Setback> {
        match self.runs.on(Version::Mutant(mutant), look, self.tests)? {
            Showing::Fails { .. } => Ok(true),
            _ if self.is_wary => Ok(false),
            _ => Err(Setback::VariesOnAMutant),
        }
    }

    fn require_pass_in_a_new_look(&mut self) -> Result<(), Setback> {
        self.last_look += 1;
        self.require_pass(0, self.last_look)
    }

    fn require_pass(&mut self, solution: usize, look: usize) -> Result<(), Setback> {
        let (tests, were_run) = match self.runs.on(Version::Right(solution), look, self.tests)? {
            Showing::Passes => return Ok(()),
            Showing::Fails { tests, .. } => (tests, true),
            Showing::Lacks(tests) => (tests, false),
        };
        Err(Setback::FailsWhenRight { tests, solution, were_run })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tests that fail where a rule says so, given the test, the version and the number of the run.
    struct Simulated<F> {
        fails: F,
        runs: usize,
    }

    impl<F: Fn(usize, Version, usize) -> bool> Runs for Simulated<F> {
        fn on(&mut self, version: Version, _: usize, tests: &[usize]) -> Result<Showing, Fault> {
            self.runs += 1;
            let first = tests.iter().find(|&&test| (self.fails)(test, version, self.runs));
            let failure = |&test| Showing::Fails { tests: vec![test], is_in_a_test: true };
            Ok(first.map_or(Showing::Passes, failure))
        }
    }

    /// The mutants that are caught, and how many runs that takes.
    fn caught(
        counts: Counts,
        tests: usize,
        fails: impl Fn(usize, Version, usize) -> bool,
    ) -> (Vec<usize>, usize) {
        let mut simulated = Simulated { fails, runs: 0 };
        let found = find(&mut simulated, counts, (0..tests).collect(), false).unwrap().by_mutant;
        ((0..counts.mutants).filter(|&at| found[at].is_some()).collect(), simulated.runs)
    }

    const FIFTEEN: Counts = Counts { solutions: 1, mutants: 15 };

    #[test]
    fn steady_tests_cost_two_runs_for_each_catch_and_a_few_more() {
        let fails = |test, version, _| version == Version::Mutant(2 * test);
        assert_eq!(caught(FIFTEEN, 3, fails), (vec![0, 2, 4], 15 + 3 + 3 + 4));
    }

    #[test]
    fn a_test_that_one_right_solution_fails_costs_no_other_its_catch() {
        let fails = |test, version, _| {
            version == Version::Mutant(test) || (test, version) == (0, Version::Right(1))
        };
        assert_eq!(caught(Counts { solutions: 2, mutants: 3 }, 2, fails).0, [1]);
    }

    #[test]
    fn failing_from_some_run_on_catches_nothing() {
        for from in 0..40 {
            assert_eq!(caught(FIFTEEN, 1, |_, _, run| run > from).0, [0; 0], "{from}");
        }
    }

    #[test]
    fn failing_at_random_catches_a_mutant_for_fewer_than_one_student_in_200() {
        for (tests, mutants, chance) in [(1, 3, 128), (1, 15, 50), (25, 15, 8), (5, 1, 150)] {
            let is_lucky = |seed: &usize| {
                let fails = |test, _, run| {
                    blake3::hash(format!("{seed} {test} {run}").as_bytes()).as_bytes()[0] < chance
                };
                !caught(Counts { solutions: 1, mutants }, tests, fails).0.is_empty()
            };
            assert!((0..400).filter(is_lucky).count() <= 2, "{tests} tests, {mutants} mutants");
        }
    }
}
