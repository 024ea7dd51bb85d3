//! `judge init`

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::exit::{CommandResult, Exit};
use super::files::write_new;
use super::options::Options;
use super::{draft, screen};
use crate::files::{file_name, is_litter};

/// `build.rs` rebuilds the binary when one of these changes.
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");
static SMALL_EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");
static EXAMPLE_CONFIG: &[u8] = include_bytes!("../../judge.toml");
static EXAMPLE_FOLDERS: [(&str, Dir); 4] = [
    ("fixtures", include_dir!("$CARGO_MANIFEST_DIR/fixtures")),
    ("reference", include_dir!("$CARGO_MANIFEST_DIR/reference")),
    ("solutions", include_dir!("$CARGO_MANIFEST_DIR/solutions")),
    ("template", include_dir!("$CARGO_MANIFEST_DIR/template")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write in; nothing there is overwritten
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Write one of the examples: a small one of some kind, or the whole of magic-squares
    #[arg(long, value_name = "NAME", value_parser = ["c-project", "dialogue", "junit", "nbgrader", "notebook", "own-tests", "own-tests-java", "pytest", "sql", "magic-squares"])]
    example: Option<String>,
    /// Draft the assignment from what you have: a solution, inputs and outputs, unit tests or a Makefile
    #[arg(long, value_name = "PATH", conflicts_with = "example")]
    from: Option<PathBuf>,
}

fn files_of(folder: &Path, dir: &'static Dir) -> Vec<(PathBuf, &'static [u8])> {
    let within = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) if is_litter(&file_name(inner.path())) => Vec::new(),
        DirEntry::Dir(inner) => files_of(folder, inner),
        DirEntry::File(file) => vec![(folder.join(file.path()), file.contents())],
    };
    dir.entries().iter().flat_map(within).collect()
}

pub fn run(options: &Options, args: &Args) -> CommandResult {
    if let Some(source) = &args.from {
        return draft::run(options, source, &args.dir);
    }
    let files = match args.example.as_deref() {
        None => files_of(&args.dir, &STARTER),
        Some(name) if SMALL_EXAMPLES.contains(name) => {
            let all = files_of(Path::new(""), &SMALL_EXAMPLES).into_iter();
            all.filter_map(|(path, bytes)| {
                Some((args.dir.join(path.strip_prefix(name).ok()?), bytes))
            })
            .collect()
        }
        Some(_) => {
            let folders =
                EXAMPLE_FOLDERS.iter().flat_map(|(name, dir)| files_of(&args.dir.join(name), dir));
            [(args.dir.join(crate::config::FILE_NAME), EXAMPLE_CONFIG)]
                .into_iter()
                .chain(folders)
                .collect()
        }
    };
    write_new(&files)?;
    screen::line(
        screen::BOLD,
        &format!("Wrote {} files in `{}`. In that folder, try:", files.len(), args.dir.display()),
    );
    screen::print("  judge grade fixtures/submissions\n  judge verify\n");
    Ok(Exit::Done)
}
