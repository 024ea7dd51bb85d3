//! What every kind of part does, and what it is given to do it with.

use indexmap::IndexMap;

use crate::basics::Fault;
use crate::cases::{CaseJudge, CaseRunner, RunTarget};
use crate::model::{Basis, CaseRun, Cause, Concern, Flag, Part, PartResult, Risk, Source};
use crate::settings::{Group, Language, Languages, Rules};
use crate::toolchain::{Program, Toolchains};

pub trait PartKind {
    /// What its points rest on. Scoring, redaction and reports follow from this.
    fn basis(&self) -> Basis {
        Basis::Rule
    }

    /// What is wrong with its settings, if anything.
    fn mistake(&self, _part: &Part) -> Option<&'static str> {
        None
    }

    /// The groups whose cases it runs again.
    fn groups(&self) -> &[String] {
        &[]
    }

    /// Whether it runs cases again, and none of them is one that students are given.
    fn has_only_hidden_cases(&self, _groups: &[Group]) -> bool {
        false
    }

    /// Whether it runs any case again that students are not given.
    fn has_a_hidden_case(&self, _groups: &[Group]) -> bool {
        false
    }

    /// What it needs that this machine lacks. It is asked before anything is graded.
    fn lacks(&self, _toolchains: &Toolchains, _languages: &Languages) -> Option<String> {
        None
    }

    /// The result, if it could not run even with all that it `requires` passed.
    fn obstacle(&self, _input: &PartInput) -> Result<Option<PartResult>, Fault> {
        Ok(None)
    }

    fn run(&self, input: &mut PartInput) -> Result<PartResult, Fault>;

    /// The ids of the authors that a source names, for work that cannot be graded.
    fn authors(&self, _language: &Language, _source: &str) -> Option<Vec<String>> {
        None
    }
}

/// One student's work on one problem, as its parts see it.
pub struct PartInput<'i, 'a> {
    /// The name of the part that is being run.
    pub part_name: &'i str,
    pub groups: &'i [Group],
    /// The submission as it is.
    pub program: &'i Program<'a>,
    /// What the cases run: the submission, or a driver in front of it.
    pub target: RunTarget<'i, 'a>,
    /// The runs of the samples that were made to settle on `target`.
    pub samples: &'i [CaseRun],
    /// The student's own name for the main file, unless the LMS lost it.
    pub own_name: Option<&'i str>,
    /// The cases, over all groups, that `target` has yet to run.
    pub target_cases: usize,
    pub judge: CaseJudge<'i, 'a>,
    pub runner: CaseRunner<'i, 'a>,
    pub remarks: Remarks,
}

/// What parts find that is about the whole work.
#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    pub flags: Vec<Flag>,
    pub authors: Vec<String>,
    pub has_unknown_author: bool,
    /// Why the first build that a part made for itself failed.
    pub compiler_output: Option<String>,
    /// By check, the mistakes that it failed for, where those can fail cases too.
    pub causes: IndexMap<String, Vec<Cause>>,
}

impl PartInput<'_, '_> {
    pub fn language(&self) -> &Language {
        self.program.language()
    }

    /// The main file comes first.
    pub fn sources(&self) -> &[Source] {
        self.judge.sources
    }

    /// Holds the score, if this part's points could be wrong in that way.
    pub fn hold(&mut self, kind: Concern, risk: Risk, why: String) {
        let flag = Flag::new(kind, why).holding_part(self.part_name, risk);
        if !self.remarks.flags.contains(&flag) {
            self.remarks.flags.push(flag);
        }
    }

    /// The obstacle of a part that only knows Python.
    pub fn unless_python(&self) -> Option<PartResult> {
        let why = format!("it does not apply to {}", self.language().name());
        (self.language().rules != Some(Rules::Python)).then_some(PartResult::CannotRun { why })
    }

    /// Notes a mistake for which this part fails, so that feedback counts it once.
    pub fn blame(&mut self, cause: Cause) {
        self.remarks.causes.entry(self.part_name.to_owned()).or_default().push(cause);
    }

    /// The result of a check on Python that Python itself rejects.
    pub fn python_syntax_failure(&mut self) -> Result<Option<PartResult>, Fault> {
        if self.language().rules != Some(Rules::Python) || !self.program.build()?.failed() {
            return Ok(None);
        }
        self.blame(Cause::DoesNotBuild);
        Ok(Some(PartResult::fail("Python cannot parse the file")))
    }
}
