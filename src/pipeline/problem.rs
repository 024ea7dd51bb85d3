//! One student's work on one problem, part by part.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use tracing::info;

use super::grader::Grader;
use super::kept_sources::within_budget;
use super::strategy::{self, LackOfDriver, RunStrategy};
use super::texts::{fingerprint_of, texts_of};
use super::{
    constant_answer, flags, interpreters, machine, missing_functions, notebooks, root_causes,
    staff, typed_goldens,
};
use crate::basics::{Fault, Size, about, text};
use crate::cases::CaseRunner;
use crate::config::{Problem, ProblemPart};
use crate::files::File;
use crate::model::{
    Basis, CaseRun, Concern, Flag, InTheOpen, PartResult, ProblemRecord, ProblemStatus, Risk,
    Source,
};
use crate::parts::{PartInput, Remarks};
use crate::toolchain::{Build, Sources, first_error, missing_program};

/// A fault leaves the work ungraded; only an interruption is an error. `own_name` is the student's
/// for the main file, if that is known.
pub fn grade(
    grader: &Grader,
    problem: &Problem,
    sources: &Sources,
    own_name: Option<&str>,
) -> Result<ProblemRecord, Fault> {
    interpreters::grade(grader, problem, sources.clone(), |sources| {
        OneProblem { grader, problem, sources, texts: &texts_of(sources), own_name }.grade()
    })
}

/// The work, under one interpreter.
struct OneProblem<'g, 'a> {
    grader: &'g Grader<'a>,
    problem: &'g Problem,
    sources: &'g Sources,
    texts: &'g [Source],
    own_name: Option<&'g str>,
}

impl<'a> OneProblem<'_, 'a> {
    fn grade(&self) -> Result<ProblemRecord, Fault> {
        let OneProblem { grader, problem, sources, texts, .. } = *self;
        let mut record = ProblemRecord {
            language: Some(sources.language.id.clone()),
            ..ProblemRecord::default()
        };
        match self.examine(&mut record).and_then(|()| self.spared_cases(&record)) {
            Ok(spared) => {
                flags::on_work(&mut record, problem, texts, &sources.language);
                record.flags.extend(typed_goldens::flag(
                    grader.assignment,
                    problem,
                    &record,
                    texts,
                    &sources.language,
                ));
                constant_answer::name(&mut record, problem, spared.as_ref());
                missing_functions::name(grader, &mut record, problem, texts, &sources.language);
                root_causes::name(&mut record, problem, texts, sources);
            }
            Err(Fault::Interrupted) => return Err(Fault::Interrupted),
            Err(fault) => record.leave_ungraded(fault.to_string(), fault.in_full()),
        }
        record.fingerprint = fingerprint_of(sources, texts);
        record.is_template = problem.is_template(&texts[0].text);
        (record.sources, record.cut) = within_budget(texts.to_vec(), &grader.assignment.languages);
        if record.cut.is_some() {
            record
                .notes
                .push("the source is so long that reports show it without its comments".to_owned());
        }
        Ok(record)
    }

    /// A case that the reference too passes only with constant text is meant to look for such text.
    fn spared_cases(&self, record: &ProblemRecord) -> Result<Option<HashSet<String>>, Fault> {
        let OneProblem { grader, problem, .. } = *self;
        if constant_answer::weak_passes(record).is_empty() {
            return Ok(None);
        }
        grader.services.memo.once(&("spared cases", &problem.name), || {
            let Some(sources) = &staff::reference_of(grader.assignment, problem) else {
                return Ok(None);
            };
            info!(target: "reference", "sees whether the reference passes on constant text too");
            let _about = about("the reference");
            let mut record = ProblemRecord::default();
            OneProblem { sources, texts: &texts_of(sources), own_name: None, ..*self }
                .examine(&mut record)?;
            Ok(Some(constant_answer::weak_passes(&record)))
        })
    }

    fn examine(&self, record: &mut ProblemRecord) -> Result<(), Fault> {
        let OneProblem { grader, problem, sources, texts, .. } = *self;
        let size = Size(sources.files.iter().map(|file| file.bytes.len() as u64).sum());
        if let Some(limit) = problem.largest_source.filter(|limit| size > *limit) {
            record.status = ProblemStatus::CompileError;
            record.reason = format!("the source is {size}, over the limit of {limit}");
            record.open.compiler_output.clone_from(&record.reason);
            record.parts = problem
                .parts()
                .map(|one| (one.part.name.clone(), PartResult::DidNotBuild))
                .collect();
            return Ok(());
        }
        refuse_name_clashes(problem, sources.home(), texts)?;
        if sources.has_notebook() && !problem.groups.is_empty() {
            // Within a case, only staff would be told of this fault.
            let whole = sources.clone().run_under(&problem.running);
            grader.services.toolchains.program(&whole)?.require_ipython()?;
        }
        let strategy =
            strategy::choose(grader, problem, &sources.clone().including(&problem.include), texts)?;
        record.language = Some(strategy.plain.language().id.clone());
        record.notes.extend(strategy.notes.iter().cloned());
        match &strategy.lack_of_driver {
            Some(LackOfDriver::OnlyFunction(why)) => {
                record.leave_ungraded_for(why.clone());
                return Ok(());
            }
            Some(LackOfDriver::IdleProgram(why)) => {
                record.flags.push(Flag::new(Concern::Files, why).holding(Risk::TooLow));
            }
            None => {}
        }

        let mut results = self.run_parts(&strategy, !problem.running.is_interactive)?;
        if results.warm_differs {
            info!(target: "confirm", "a cold run differs from its warm one, so every part is run again cold");
            results = self.run_parts(&strategy, false)?;
        }
        results.enter_in(record, problem, &strategy)?;
        if problem.samples().is_none_or(|samples| samples.visible) {
            record.open.notes.extend(strategy.notes.iter().cloned());
        }
        if record.status == ProblemStatus::CompileError {
            record.reason = first_error(&record.compiler_output);
        }
        if sources.project.is_some() && !record.compiler_output.is_empty() {
            self.blame_for_build(&record.compiler_output)?;
        }
        if problem.failed_runs(record).next().is_some() {
            record.compiler_warnings = strategy.plain.warnings().to_owned();
        }
        flags::on_dependencies(record, sources);
        if record.runs().any(|run| run.waits_for_a_key) {
            let note = "it asks or waits for a key after its last output. Nobody is there to press \
                        one, so that was left out of account";
            record.notes.push(note.to_owned());
        }
        machine::allow_for(record, &strategy.plain, grader.services.toolchains)?;
        // It comes last, so that what fails only in its run decides nothing.
        notebooks::look_over(record, problem, &strategy.plain)
    }

    /// A project's failed build is the student's, unless the reference's fails too. Without a
    /// reference, the toolchain and the provided build file are looked at.
    fn blame_for_build(&self, complaint: &str) -> Result<(), Fault> {
        let OneProblem { grader, problem, sources, .. } = *self;
        let reference = grader.services.staff.try_reference(problem.project_reference(), |it| {
            // A file with only functions does not build alone, the reference's no more than a student's.
            let build = if problem.samples().is_some() { it.build()? } else { it.build_tree()? };
            Ok(build
                .complaint()
                .map(|said| first_error(said) + flags::advice_on_dependencies(&it.sources, said)))
        })?;
        if reference.is_some() {
            return Ok(());
        }
        if let Some(program) = staffs_missing_program(sources, complaint) {
            let why = format!("the provided build file calls `{program}`, which the sandbox lacks");
            return Err(Fault::Toolchain(why));
        }
        if sources.language.hello.is_some() {
            grader.services.toolchains.check(&sources.language)?;
        }
        Ok(())
    }

    fn run_parts(&self, strategy: &RunStrategy<'a>, may_run_warm: bool) -> Result<Results, Fault> {
        let (problem, judge) = (self.problem, self.grader.case_judge(self.problem, self.texts));
        let plain_cases = problem.cases().filter(|(group, _)| group.runs_the_program()).count();
        let mut input = PartInput {
            part_name: "",
            groups: &problem.groups,
            program: &strategy.plain,
            target: strategy.target(),
            samples: &strategy.samples,
            own_name: self.own_name,
            target_cases: plain_cases.saturating_sub(strategy.samples.len()),
            judge,
            runner: CaseRunner::new(judge, may_run_warm),
            remarks: Remarks::default(),
        };
        let mut results = Results::default();
        for next in problem.parts_in_order().expect("circles are refused when the config is read") {
            let name = &next.part.name;
            input.part_name = name;
            let _about = about(name);
            let result = match run_part(problem, next, &mut input, &results.parts) {
                Ok(result) => result,
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(fault) => {
                    let why = fault.to_string();
                    if problem.matters(next.part) || matches!(next.kind.basis(), Basis::Cases(_)) {
                        results.fault.get_or_insert(fault);
                    } else {
                        judge.services.warn(format!("the check `{name}` is skipped: {why}"));
                    }
                    PartResult::Fault { why }
                }
            };
            info!(target: "result", "{}", result.in_a_line());
            results.parts.insert(name.clone(), result);
            results.take_words_of(next, problem, &mut input.remarks);
        }
        if let Some(case) = &input.runner.varies_on {
            let message =
                format!("its result on {case} varies from run to run, so the score is partly luck");
            input.remarks.flags.push(Flag::new(Concern::Varies, message).holding(Risk::Either));
        }
        Ok(Results { remarks: input.remarks, warm_differs: input.runner.warm_differs, ..results })
    }
}

/// A program that a build did not find, that the staff's own build file names, and that is not there.
fn staffs_missing_program<'c>(sources: &Sources, complaint: &'c str) -> Option<&'c str> {
    let program = missing_program(complaint)?;
    let mut build_files =
        sources.provided().iter().filter(|file| sources.is_build_file(&file.path));
    build_files.any(|file| text::mentions(&file.text(), program)).then_some(program)
}

/// A file of the assignment must not replace a source, unless that is a copy of it.
fn refuse_name_clashes(problem: &Problem, home: &str, texts: &[Source]) -> Result<(), Fault> {
    let input_file = problem.running.input_file.as_ref().map(|name| File::new(name, []));
    for given in problem.cases().flat_map(|(_, case)| &case.files).chain(&input_file) {
        let mut namesakes =
            texts.iter().filter(|own| own.path.strip_prefix(home) == Some(&given.path));
        if namesakes.any(|own| own.text != given.text()) {
            return Err(Fault::NameClash(given.path.clone()));
        }
    }
    Ok(())
}

/// What one pass over all the parts found.
#[derive(Default)]
struct Results {
    parts: IndexMap<String, PartResult>,
    /// But for the notes and the compiler's output, which are sorted after each part.
    remarks: Remarks,
    notes: IndexSet<String>,
    compiler_output: Option<String>,
    open: InTheOpen,
    /// The first fault in a part that can change the score.
    fault: Option<Fault>,
    warm_differs: bool,
}

fn run_part(
    problem: &Problem,
    next: ProblemPart,
    input: &mut PartInput,
    earlier: &IndexMap<String, PartResult>,
) -> Result<PartResult, Fault> {
    let language = input.language();
    if next.languages.is_some_and(|ids| !ids.contains(&language.id)) {
        return Ok(PartResult::NotApplicable { language: language.name().to_owned() });
    }
    let mut groups = input.groups.iter().filter(|group| group.part.name == next.part.name);
    let is_about_tests = groups.any(|group| group.student_tests().is_some());
    if input.program.sources.lacks_all_code()
        && !is_about_tests
        && !matches!(next.kind.basis(), Basis::Mark)
    {
        return Ok(PartResult::fail("only tests were handed in"));
    }
    if let Some(result) = next.kind.obstacle(input)? {
        return Ok(result);
    }
    let mut needs = next.part.requires.clone();
    needs.retain(|name| !problem.is_met(name, &earlier[name]));
    if needs.is_empty() { next.kind.run(input) } else { Ok(PartResult::Blocked { needs }) }
}

impl Results {
    /// Takes what a part has just said, and tells apart what no hidden case had a bearing on.
    fn take_words_of(&mut self, done: ProblemPart, problem: &Problem, remarks: &mut Remarks) {
        let group = problem.groups.iter().find(|group| group.part.name == done.part.name);
        let is_open = match group {
            Some(group) => !group.hides_a_case(),
            None => {
                matches!(done.kind.basis(), Basis::Rule)
                    && !done.kind.has_a_hidden_case(&problem.groups)
            }
        };
        let complaint = remarks.compiler_output.take();
        if self.open.has_all_needs_of(done.part) {
            if is_open {
                self.open.parts.push(done.part.name.clone());
                self.open.notes.extend(remarks.notes.iter().cloned());
            }
            if group.is_some_and(|group| group.visible) && self.open.compiler_output.is_empty() {
                self.open.compiler_output = complaint.clone().unwrap_or_default();
            }
        }
        self.notes.extend(remarks.notes.drain(..));
        self.compiler_output = self.compiler_output.take().or(complaint);
    }

    fn enter_in(
        self,
        record: &mut ProblemRecord,
        problem: &Problem,
        strategy: &RunStrategy,
    ) -> Result<(), Fault> {
        let Results { parts, remarks, notes, compiler_output, open, fault, .. } = self;
        record.parts = parts;
        record.open = open;
        record.notes.extend(notes);
        record.flags.extend(remarks.flags);
        record.clues.causes = remarks.causes;
        record.authors = remarks.authors;
        record.has_unknown_author = remarks.has_unknown_author;

        // A file with only functions need not build alone if the groups that call them ran.
        let on_own_code = problem.groups.iter().filter(|group| group.student_tests().is_none());
        let mut runs = on_own_code.flat_map(|group| record.parts[&group.part.name].runs());
        let any_ran = runs.any(CaseRun::was_run);
        let is_built_by_tests = problem.groups.iter().any(|group| group.suite().is_some());
        let program = strategy.target().program;
        let build = if problem.has_only_student_tests() || program.sources.lacks_all_code() {
            Build::Succeeded
        } else if problem.samples().is_some() || !any_ran && !is_built_by_tests {
            program.build()?
        } else if any_ran {
            Build::Succeeded
        } else {
            program.build_tree()?
        };
        if let Some(own) = build.complaint() {
            record.open.compiler_output = own.to_owned();
        } else if !any_ran && compiler_output.is_some() && program.language().run_uses("{main}") {
            // A script's syntax error is its own, even if only hidden tests have met it.
            if let Some(own) = program.build()?.complaint() {
                record.open.compiler_output = own.to_owned();
            }
        }
        let complaint = build.complaint().map(str::to_owned).or(compiler_output);
        record.status = ProblemStatus::Graded;
        if let Some(complaint) = complaint {
            if !any_ran && !record.runs().any(CaseRun::accepted) {
                record.status = ProblemStatus::CompileError;
            }
            record.compiler_output = complaint;
        }
        let unjudged = record.parts.values().find_map(PartResult::unjudged_case);
        if let Some(fault) = unjudged.map(strategy::fault_in).or(fault) {
            record.leave_ungraded(fault.to_string(), fault.in_full());
        }
        Ok(())
    }
}
