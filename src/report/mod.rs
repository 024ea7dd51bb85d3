//! Reports, each a pure function of the scored results, written student by student.

mod changes;
mod data;
pub mod github;
pub mod gradescope;
mod html;
mod junit;
mod overview;
mod plain;
mod reason;
mod sheet;
mod upload;
mod view;

use std::thread;

#[cfg(test)]
pub use self::data::Report;
pub use self::overview::Overview;
use self::sheet::Sheet;
pub use self::sheet::out_of;
pub use self::view::StudentView;
use crate::fault::Fault;
use crate::model::{Graded, Rubric};
use crate::score::Roll;
use crate::store::{Stage, file_stem};

const CLASS_FILES: [&str; 5] =
    ["report.json", "report.toml", "scores.csv", "junit.xml", "report.html"];

/// Students that one thread renders before they are written out and forgotten.
const STRETCH: usize = 16;

/// The files that [`publish`] writes for these students.
pub fn planned<'a>(ids: impl Iterator<Item = &'a str>, for_lms: bool) -> Vec<String> {
    let feedback = ids.flat_map(|id| ["txt", "html"].map(|kind| feedback_file(id, kind)));
    CLASS_FILES
        .iter()
        .chain(upload::FILES.iter().filter(|_| for_lms))
        .map(|name| (*name).to_owned())
        .chain(feedback)
        .collect()
}

fn feedback_file(id: &str, extension: &str) -> String {
    format!("feedback/{}.{extension}", file_stem(id))
}

/// What a student reads.
pub fn feedback(rubric: &Rubric, view: &StudentView) -> String {
    plain::render(&view.sheet(rubric), false)
}

/// What an instructor reads of one student: every failure, hidden ones too.
pub fn in_full(rubric: &Rubric, graded: &Graded) -> String {
    plain::render(&Sheet::for_staff(rubric, graded, false), true)
}

/// One student's share of the class's files, in the order of [`CLASS_FILES`].
struct Rendered {
    graded: Graded,
    reason: String,
    feedback: String,
    change: Option<changes::Change>,
    pieces: [Vec<u8>; 5],
}

/// Writes every report into `stage`, and notes how the scores differ from `earlier` ones.
pub fn publish(
    roll: &Roll,
    earlier: Option<&Roll>,
    stage: &Stage,
    jobs: usize,
) -> Result<Overview, Fault> {
    let (run, ids) = (&roll.records.run, roll.ids());
    let mut files =
        CLASS_FILES.iter().map(|name| stage.create(name)).collect::<Result<Vec<_>, _>>()?;
    let starts = [
        data::json_start(run).into(),
        data::toml_start(run, !ids.is_empty()).into(),
        data::csv_start(&run.rubric),
        junit::START.into(),
        html::start(run).into(),
    ];
    files.iter_mut().zip(starts).try_for_each(|(file, start): (_, Vec<u8>)| file.append(start))?;

    let (mut overview, mut returns) = (Overview::default(), upload::Returns::new(run, stage));
    let render_all = |ids: &[&str]| {
        ids.iter().map(|id| render(roll, earlier, stage, id)).collect::<Result<Vec<_>, _>>()
    };
    for round in ids.chunks(STRETCH * jobs.min(8)) {
        let stretches: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> =
                round.chunks(STRETCH).map(|ids| scope.spawn(move || render_all(ids))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a renderer panicked")).collect()
        });
        for student in stretches.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            files[0].append(if overview.rows.is_empty() { "" } else { ",\n" })?;
            files
                .iter_mut()
                .zip(student.pieces)
                .try_for_each(|(file, piece)| file.append(piece))?;
            returns.add(&student.graded, roll.person(&student.graded.id), &student.feedback)?;
            overview.changes.extend(student.change);
            overview.add(&run.rubric, &student.graded, student.reason);
        }
    }
    overview.upload = returns.finish()?;
    let ends = [data::JSON_END, "", "", junit::END, &html::end(run, &overview)];
    files
        .into_iter()
        .zip(ends)
        .try_for_each(|(mut file, end)| file.append(end).and_then(|()| file.close()))?;
    Ok(overview)
}

fn render(roll: &Roll, earlier: Option<&Roll>, stage: &Stage, id: &str) -> Result<Rendered, Fault> {
    let (rubric, graded) = (&roll.records.run.rubric, roll.graded(id)?);
    let view = StudentView::new(rubric, graded.clone());
    let sheet = view.sheet(rubric);
    let feedback = plain::render(&sheet, false);
    stage.write(&feedback_file(id, "txt"), feedback.as_bytes())?;
    stage.write(&feedback_file(id, "html"), html::feedback(&sheet).as_bytes())?;
    let (reason, student) = (reason::main_reason(&graded), data::Student::new(&graded));
    let junit = junit::student(rubric, &view, &sheet);
    let pieces = [
        student.json().into(),
        student.toml().into(),
        data::csv_student(&graded, &reason),
        junit.into(),
        html::student(rubric, &graded, roll.len()).into(),
    ];
    let before =
        earlier.filter(|earlier| earlier.has(id)).and_then(|earlier| earlier.graded(id).ok());
    let change = before.and_then(|before| changes::between(&before, &graded));
    Ok(Rendered { graded, reason, feedback, change, pieces })
}
