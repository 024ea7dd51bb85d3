//! A command for GCC, where it is plain enough to be sure of what each word does.

use std::path::Path;

use crate::files::{File, stem_and_extension};
use crate::sandbox::Job;
use crate::settings::items;
use crate::toolchain::find::AvailableShortcut;

/// These take a folder, within the same word.
const FOLDER_FLAGS: [&str; 3] = ["-I", "-iquote", "-idirafter"];

/// These change what is read before a source, or what kind of file is read or written.
const UNPLAIN_FLAGS: [&str; 6] = ["-include", "-imacros", "-x", "-M", "-Wp,", "-fsyntax-only"];

pub struct GccCommand<'j> {
    /// All but `-o`, with its path, and the sources.
    pub flags: Vec<&'j str>,
    pub sources: Vec<&'j File>,
}

impl<'j> GccCommand<'j> {
    pub fn of(available: &AvailableShortcut, job: &'j Job) -> Option<GccCommand<'j>> {
        let (program, arguments) = job.argv.split_first()?;
        let mut command = GccCommand { flags: Vec::new(), sources: Vec::new() };
        let mut words = arguments.iter().filter(|_| available.tool == Path::new(program));
        while let Some(word) = words.next() {
            let extension = stem_and_extension(word).1;
            if word == "-o" {
                words.next();
            } else if word.starts_with('-') {
                let is_plain = !UNPLAIN_FLAGS.iter().any(|flag| word.starts_with(flag));
                command.flags.push(is_plain.then_some(word)?);
            } else if items(&available.language.extensions).iter().any(|own| own == extension) {
                let path = Path::new(&job.cwd).join(word);
                command.sources.push(job.files.iter().rfind(|file| path == Path::new(&file.path))?);
            } else {
                return None;
            }
        }
        (!command.sources.is_empty()).then_some(command)
    }
}

/// The folder of the submission in which a flag has headers looked for.
pub fn own_folder_in(flag: &str) -> Option<&str> {
    let folder = FOLDER_FLAGS.iter().find_map(|name| flag.strip_prefix(name))?;
    folder.starts_with('.').then_some(folder)
}
