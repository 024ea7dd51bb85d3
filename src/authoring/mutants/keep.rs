//! Keeps one caught mutant for each way of failing, as a folder to lay over the reference.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::bench::{Bench, Fate};
use super::mutant::Mutant;
use super::trial::Depth;
use super::{Survey, Tried};
use crate::basics::{Diagnostic, Fault, Trouble, about};
use crate::config::solutions;
use crate::files::{File, files_in};
use crate::settings::StaffProgram;

#[derive(Default)]
pub struct Kept {
    pub written: Vec<PathBuf>,
    /// How many folders were there before.
    pub earlier: usize,
    /// Caught mutants that were left out, since a folder has one that fails the same cases.
    pub alike: usize,
    /// And since they crash on every case, or fail only now and then.
    pub unfit: usize,
    /// And since they pass the group that they have to fail.
    pub unproven: usize,
}

/// It only adds folders. Those that are there are run too, so that one which was renamed or edited
/// still stands for its way of failing.
pub fn keep(
    survey: &Survey,
    mutants: &[Mutant],
    tried: &[Tried],
    group_to_fail: Option<&str>,
    folder: &Path,
) -> Result<Kept, Trouble> {
    let bench = &survey.benches[0];
    let mut earlier = Vec::new();
    for (_, path) in solutions::entries(folder).into_iter().filter(|(_, path)| path.is_dir()) {
        let mut files = files_in(&path)?;
        files.retain(|file| !StaffProgram::is_a_hint(&file.path));
        earlier.push((path, files));
    }
    let ways = bench.grader.services.job_pool.each(&earlier, |(path, files)| {
        let _about = about(&path.to_string_lossy());
        way_of_failing(bench, path, files)
    })?;
    let mut ways: HashSet<Vec<String>> = ways.into_iter().flatten().collect();
    let mut kept = Kept { earlier: earlier.len(), ..Kept::default() };
    for (mutant, tried) in mutants.iter().zip(tried).filter(|(_, tried)| tried.is_of_first) {
        let (Fate::Caught(catch), Some(file)) = (&tried.fate, mutant.within(&bench.reference))
        else {
            continue;
        };
        let is_there = earlier.iter().any(|(_, files)| files[..] == [file.clone()]);
        if !catch.loads || catch.varies {
            kept.unfit += 1;
        } else if group_to_fail.is_some_and(|group| {
            !catch.failed.iter().any(|case| Path::new(case).starts_with(group))
        }) {
            kept.unproven += 1;
        } else if !ways.insert(catch.failed.clone()) || is_there {
            kept.alike += 1;
        } else {
            kept.written.push(write(folder, &mutant.name, &file)?);
        }
    }
    Ok(kept)
}

fn way_of_failing(
    bench: &Bench,
    path: &Path,
    files: &[File],
) -> Result<Option<Vec<String>>, Trouble> {
    match bench.fate_of(files, Depth::Whole)? {
        Fate::Caught(catch) => Ok(Some(catch.failed)),
        Fate::Fault(why) => {
            let trouble = format!("could not be run, so nothing was written: {why}");
            Err(Fault::StaffProgram { path: path.to_owned(), trouble }.into())
        }
        Fate::Survives | Fate::Hangs | Fate::Unbuilt => Ok(None),
    }
}

/// Into a new folder, with a number after its name if that is taken.
fn write(parent: &Path, name: &str, file: &File) -> Result<PathBuf, Trouble> {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut paths = [name.to_owned()].into_iter().chain(numbered).map(|name| parent.join(name));
    let folder = paths.find(|path| path.symlink_metadata().is_err()).expect("numbers never end");
    let path = folder.join(&file.path);
    let written = fs::create_dir_all(path.parent().unwrap_or(&folder));
    let written = written.and_then(|()| fs::write(&path, &file.bytes));
    written.map_err(|error| Diagnostic::io("write", &path, error))?;
    Ok(folder)
}
