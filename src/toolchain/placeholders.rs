//! What the `{names}` in commands and variables stand for.

use super::layout::Layout;
use super::store;
use crate::basics::{KIB, MIB};
use crate::files::{File, stem_and_extension};
use crate::sandbox::Limits;
use crate::settings::Language;

pub struct Placeholders<'a> {
    layout: &'a Layout,
    out: &'a str,
    memory_mib: u64,
    stack_kib: u64,
    database: Option<String>,
    /// The staff's SQL scripts that make a database, where none is given.
    setup: Vec<String>,
}

impl<'a> Placeholders<'a> {
    /// `given` are the files of the case.
    pub fn new(
        language: &Language,
        layout: &'a Layout,
        out: &'a str,
        limits: &Limits,
        given: &[File],
    ) -> Placeholders<'a> {
        let heap = limits.memory.saturating_sub(language.extra_memory.unwrap_or_default().0);
        let of_staff = || layout.provided.iter().chain(given);
        // The later file is the one that is more particular to the case.
        let database = of_staff().rfind(|file| file.bytes.starts_with(b"SQLite format 3\0"));
        let is_script = |path: &str| stem_and_extension(path).1.eq_ignore_ascii_case("sql");
        let mut scripts: Vec<_> =
            of_staff().filter(|file| database.is_none() && is_script(&file.path)).collect();
        scripts.sort_by_cached_key(|File { path, bytes }| {
            (!String::from_utf8_lossy(bytes).to_lowercase().contains("create table"), path.clone())
        });
        scripts.dedup_by_key(|file| &file.path);
        Placeholders {
            layout,
            out,
            memory_mib: (heap / MIB).max(16),
            // A runtime has to notice an overflow before the real stack ends.
            stack_kib: (limits.stack().min(heap) / KIB * 7 / 8).max(900),
            database: database.map(|File { path, .. }| format!("./{path}")),
            setup: scripts.into_iter().map(|File { path, .. }| format!("./{path}")).collect(),
        }
    }

    pub fn fill(&self, text: &str) -> String {
        if !text.contains('{') {
            return text.to_owned();
        }
        text.replace("{out}", self.out)
            .replace("{tmp}", "{case}/tmp")
            .replace("{work}", "{case}/work")
            .replace("{store}", &format!("{{case}}/{}", store::LINK))
            .replace("{memory_mib}", &self.memory_mib.to_string())
            .replace("{stack_kib}", &self.stack_kib.to_string())
            .replace("{database}", self.database.as_deref().unwrap_or(":memory:"))
            .replace("{classpath}", &self.classpath())
            .replace("{class}", &self.layout.class)
            .replace("{main}", &self.layout.main)
    }

    fn classpath(&self) -> String {
        // A driver may take the class path for one folder, to search it for the student's classes.
        if self.layout.has_driver && self.layout.jars.is_empty() {
            return self.out.to_owned();
        }
        let mut entries = vec![self.out, "."];
        entries.extend(self.layout.jars.iter().map(String::as_str));
        entries.join(if cfg!(windows) { ";" } else { ":" })
    }

    /// An argument that names a list is repeated for each item.
    pub fn expand(&self, argument: &str) -> Vec<String> {
        let filled = self.fill(argument);
        let lists = [
            ("{sources}", &self.layout.sources),
            ("{folders}", &self.layout.folders),
            ("{setup}", &self.setup),
        ];
        match lists.into_iter().find(|(mark, _)| argument.contains(mark)) {
            Some((mark, paths)) => paths.iter().map(|path| filled.replace(mark, path)).collect(),
            None => vec![filled],
        }
    }
}
