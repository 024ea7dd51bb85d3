//! What of a reference is the solution, and where it shows.

use super::code::{CODE_OF_SHEETS, Code, Line, language_of, lines_of};
use super::content::{Content, squeezed};
use super::given::{Given, Readers};
use crate::basics::{Diagnostic, text};
use crate::config::Problem;
use crate::files::{File, base_name, files_in, is_backup, is_header, stem_and_extension};
use crate::settings::{Languages, Sheet, StaffProgram};

/// One source of a reference that students are to write.
pub struct Solution<'a> {
    pub reference: &'a StaffProgram,
    pub code: Code,
    /// What the problem's templates have: their lines, and each as a whole.
    public: Vec<Line>,
    templates: Vec<String>,
}

/// Each reference of a problem once, with its files.
pub fn references(problem: &Problem) -> Vec<(&StaffProgram, Vec<File>)> {
    let mut all = Vec::from_iter(problem.groups.iter().flat_map(|group| &group.reference));
    all.sort_by_key(|reference| &reference.path);
    all.dedup_by_key(|reference| &reference.path);
    // One that cannot be read is named when it is needed.
    all.into_iter().map(|it| (it, files_in(&it.path).unwrap_or_default())).collect()
}

/// The sources of a problem's references, but for those that students are `given` on purpose.
/// Templates that leave nothing to write are refused.
pub fn solutions<'a>(
    problem: &'a Problem,
    given: &[Given],
    languages: &Languages,
) -> Result<Vec<Solution<'a>>, Diagnostic> {
    let templates = given.iter().filter(|one| matches!(one.readers, Readers::OfTemplate));
    let templates = Vec::from_iter(templates.map(|one| one.file.text()));
    // A staff notebook also has given cells and tests, which are no part of the solution.
    let sheets = problem.project.iter().flat_map(|project| Sheet::all_in(&project.test_files));
    let python = language_of(CODE_OF_SHEETS, languages);
    let of_sheets = Vec::from_iter(sheets.flat_map(|sheet| lines_of(&sheet.code(), python)));
    let mut solutions = Vec::new();
    for (reference, files) in references(problem) {
        let (before, mut is_in_templates) = (solutions.len(), false);
        for file in to_be_written(problem, reference, &files, given, languages) {
            let code = Code::of(file, languages).and_then(|code| code.without(&of_sheets));
            let Some(code) = code else { continue };
            let language = language_of(&file.path, languages);
            if templates.iter().any(|template| code.is_given_away_by(template, language)) {
                is_in_templates = true;
                continue;
            }
            let public = problem.templates.iter().flat_map(|it| lines_of(it, language)).collect();
            let templates = problem.templates.iter().map(|text| squeezed(text)).collect();
            solutions.push(Solution { reference, code, public, templates });
        }
        if is_in_templates && solutions.len() == before {
            return Err(reference.error("is all in `templates`, which students start from"));
        }
    }
    Ok(solutions)
}

fn to_be_written<'f>(
    problem: &Problem,
    reference: &StaffProgram,
    files: &'f [File],
    given: &[Given],
    languages: &Languages,
) -> Vec<&'f File> {
    if reference.path.is_file() {
        return files.iter().collect();
    }
    let is_source =
        |file: &&File| language_of(&file.path, languages).is_some() && !is_backup(&file.path);
    let sources = Vec::from_iter(files.iter().filter(is_source));
    let names = problem.project.as_ref().map_or(&[][..], |project| &project.required);
    let is_required = |file: &File| names.iter().any(|it| base_name(it) == base_name(&file.path));
    let required = Vec::from_iter(sources.iter().copied().filter(|file| is_required(file)));
    let of_required: String = required.iter().map(|file| file.text()).collect();
    let mut own = Vec::new();
    for file in sources.iter().copied() {
        let is_used = required.is_empty()
            || is_required(file)
            || text::mentions(&of_required, stem_and_extension(&file.path).0);
        let is_shared = (!is_required(file) || is_header(&file.path))
            && given.iter().any(|one| base_name(&one.file.path) == base_name(&file.path));
        if is_used && !is_shared {
            own.push(file);
        }
    }
    // Something is always left for students to write.
    [own, required, sources].into_iter().find(|files| !files.is_empty()).unwrap_or_default()
}

impl Solution<'_> {
    pub fn is_in(&self, content: &Content, readers: Readers) -> bool {
        match readers {
            // They have a rule of their own.
            Readers::OfTemplate => false,
            _ if self.templates.contains(&content.squeezed) => false,
            Readers::OfHiddenTests { may_hold_tests: true } => self.code.is_whole_in(content),
            _ => self.code.is_whole_in(content) || self.code.is_nearly_in(content, &self.public),
        }
    }
}
