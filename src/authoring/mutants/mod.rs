//! Plants small faults in a problem's reference, and sees which of them its cases miss. A *mutant*
//! is the reference with one fault, and a *survivor* is one that passes every case.

mod bench;
mod inputs;
mod keep;
mod mutant;
mod own_tests;
mod reference;
mod spread;
mod trial;

use std::collections::HashSet;

use self::bench::Bench;
pub use self::bench::Fate;
pub use self::inputs::{InputSearch, Telling};
pub use self::keep::{Kept, keep};
pub use self::mutant::Mutant;
pub use self::own_tests::use_the_references_tests;
use self::reference::Reference;
pub use self::trial::Depth;
use crate::basics::{Diagnostic, Fault, Trouble, about};
use crate::config::Problem;
use crate::pipeline::Grader;

/// One problem's references, each known to pass its groups.
pub struct Survey<'s, 'a> {
    grader: &'s Grader<'a>,
    benches: Vec<Bench<'s, 'a>>,
    /// What is left out, and why.
    pub notes: Vec<String>,
}

/// The mutants to try.
pub struct Sample {
    pub mutants: Vec<Mutant>,
    /// How many there are in all.
    pub possible: usize,
}

impl<'s, 'a> Survey<'s, 'a> {
    pub fn of(grader: &'s Grader<'a>, problem: &'s Problem) -> Result<Self, Trouble> {
        let mut notes = Vec::new();
        let references = reference::named_by_groups(grader, problem, &mut notes)?;
        let mut benches = Vec::new();
        for reference in references {
            benches.push(Bench::of(grader, problem, reference)?);
        }
        if benches.is_empty() {
            notes.clear();
            benches.push(of_an_accepted_solution(grader, problem)?);
        }
        let references = || benches.iter().map(|bench| &bench.reference);
        let unread = references().flat_map(|reference| reference.unread.iter().cloned());
        if references().all(|reference| reference.files.iter().all(|it| it.mutations.is_empty())) {
            let error =
                format!("there is nothing to change in the reference of `{}`", problem.name);
            let why = unread.reduce(|all, next| all + "\n" + &next);
            let usual = "it has no operator, constant or simple statement outside its tests";
            return Err(Diagnostic::new(error).help(why.as_deref().unwrap_or(usual)).into());
        }
        notes.extend(unread);
        Ok(Survey { grader, benches, notes })
    }

    /// The same on every run, in the order of the files and their lines.
    pub fn sample(&self, most: usize) -> Result<Sample, Diagnostic> {
        // Two references may share a file.
        let mut seen = HashSet::new();
        let files = self.benches.iter().flat_map(|bench| &bench.reference.files);
        let files = Vec::from_iter(files.filter(|file| seen.insert(&file.path)));
        let kinds = files.iter().map(|file| file.mutations.iter().map(|it| it.kind).collect());
        let picked = spread::pick(&Vec::from_iter(kinds), most).into_iter();
        let mutants = picked.map(|(file, at)| Mutant::of(files[file], &files[file].mutations[at]));
        Ok(Sample {
            mutants: mutants.collect::<Result<_, _>>()?,
            possible: files.iter().map(|file| file.mutations.len()).sum(),
        })
    }

    /// One fate for each mutant. `tick` is called as each is known.
    pub fn try_all(
        &self,
        mutants: &[Mutant],
        depth: Depth,
        tick: impl Fn() + Sync,
    ) -> Result<Vec<Tried>, Fault> {
        self.grader.services.job_pool.each(mutants, |mutant| {
            let tried = self.try_one(mutant, depth);
            tick();
            tried
        })
    }

    /// It survives only if it does so in each reference that has its file.
    fn try_one(&self, mutant: &Mutant, depth: Depth) -> Result<Tried, Fault> {
        let _about = about(&mutant.name);
        if !mutant.parses {
            return Ok(Tried { fate: Fate::Unbuilt, is_of_first: false });
        }
        for (at, bench) in self.benches.iter().enumerate() {
            let Some(file) = mutant.within(&bench.reference) else { continue };
            // Only the first reference's mutants are kept.
            let depth = if at == 0 { depth } else { Depth::FirstCatch };
            match bench.fate_of(&[file], depth)? {
                Fate::Survives => {}
                fate => return Ok(Tried { fate, is_of_first: at == 0 }),
            }
        }
        Ok(Tried { fate: Fate::Survives, is_of_first: false })
    }

    /// The paths of the references, as they are shown.
    pub fn references(&self) -> Vec<&str> {
        self.benches.iter().map(|bench| bench.reference.shown.as_str()).collect()
    }
}

pub struct Tried {
    pub fate: Fate,
    /// It met that fate in the problem's first reference.
    is_of_first: bool,
}

/// A package has no reference, so the first of its accepted solutions that will do stands in.
fn of_an_accepted_solution<'s, 'a>(
    grader: &'s Grader<'a>,
    problem: &'s Problem,
) -> Result<Bench<'s, 'a>, Trouble> {
    let mut refusal = None;
    for solution in problem.solutions.iter().filter(|solution| solution.is_right()) {
        for reference in Reference::of_solution(grader, problem, solution) {
            match Bench::of(grader, problem, reference) {
                Err(Trouble::Mistake(mistake)) => refusal = refusal.or(Some(mistake)),
                settled => return settled,
            }
        }
    }
    let error = Diagnostic::new(format!("`{}` has no solution to plant faults in", problem.name));
    let advice = "name a `reference`, or file an accepted solution in a language that is installed \
        and that judge can parse";
    Err(refusal.unwrap_or(error.help(advice)).into())
}
