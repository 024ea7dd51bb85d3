//! What the resolving of every table shares: the file, and how its names, paths and limits are read.

use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::basics::{Diagnostic, Document, Points, text};
use crate::config::raw;
use crate::model::Part;
use crate::settings::{Drivers, Languages, Limits, SomeLimits, Spanned, StaffProgram, Text};

pub type Checked<T> = Result<T, Diagnostic>;

pub struct Resolver<'a> {
    pub document: &'a Document,
    pub root: PathBuf,
    pub languages: Languages,
    pub private: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Resolver<'_> {
    pub fn require(&self, holds: bool, span: Range<usize>, message: &str) -> Checked<()> {
        if holds { Ok(()) } else { Err(self.document.error(span, message)) }
    }

    /// A path of the instructor's, which may have been written on Windows.
    pub fn path(&mut self, written: &str) -> PathBuf {
        let path = self.root.join(written.replace('\\', "/"));
        let path = path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_owned);
        self.private.push(path.clone());
        path
    }

    pub fn program(&mut self, written: &Text) -> StaffProgram {
        let named_at = self.document.error(written.span(), "");
        StaffProgram::new(self.path(written.get_ref()), named_at)
    }

    /// A name that is also that of a file or folder.
    pub fn plain_name(&self, name: &Text) -> Checked<String> {
        let text = name.get_ref();
        let odd = text.contains(['/', '\\']) || text.contains(char::is_control);
        let plain = !odd && !matches!(text.trim(), "" | "." | "..");
        self.require(plain, name.span(), "this has to be a plain name, without a folder")?;
        Ok(text.clone())
    }

    /// A path within a submission or a working directory, which may have been written on Windows.
    pub fn inner_path(&self, written: &Text) -> Checked<String> {
        let path = written.get_ref().replace('\\', "/");
        let path = path.trim_start_matches("./");
        let is_plain = !path.contains(char::is_control)
            && path.split('/').all(|name| !matches!(name, "" | "." | ".."));
        let advice = "this has to be the path of a file within the folder, such as \"src/main.c\"";
        self.require(is_plain, written.span(), advice)?;
        let advice = "this names one file, so it takes no `*`";
        self.require(!path.contains('*'), written.span(), advice)?;
        Ok(path.to_owned())
    }

    pub fn command(&self, written: &Spanned<Vec<String>>) -> Checked<Vec<String>> {
        let command = written.get_ref();
        let require = |holds, message| self.require(holds, written.span(), message);
        require(command.first().is_some_and(|word| !word.is_empty()), "a command needs a program")?;
        require(
            command[0].contains('/') || !command[0].contains(' '),
            "a command is a list of words, such as [\"make\", \"all\"]",
        )?;
        require(
            command[0] == "find"
                || !command.iter().any(|word| matches!(&**word, "&&" | "|" | "<" | ">")),
            "a command is not read by a shell; for that, write [\"sh\", \"-c\", \"...\"]",
        )?;
        Ok(command.clone())
    }

    fn language(&self, id: &Text) -> Checked<String> {
        let unknown =
            || self.document.error(id.span(), format!("there is no language `{}`", id.get_ref()));
        let known = self.languages.get(id.get_ref()).map(|language| language.id.clone());
        known.ok_or_else(|| unknown().suggest(id.get_ref(), self.languages.ids()))
    }

    pub fn language_ids(&self, ids: &Option<Vec<Text>>) -> Checked<Option<Vec<String>>> {
        ids.as_ref().map(|ids| ids.iter().map(|id| self.language(id)).collect()).transpose()
    }

    pub fn text_of(&self, file: &StaffProgram) -> Checked<String> {
        let bytes = std::fs::read(&file.path)
            .map_err(|error| file.error(format!("cannot be read: {error}")))?;
        Ok(text::read(&bytes))
    }

    /// Lays one level's limits over those of the level above.
    pub fn limits(&self, outer: Limits, written: &raw::Limits) -> Checked<Limits> {
        Ok(self.some_limits(written)?.over(outer))
    }

    pub fn some_limits(&self, written: &raw::Limits) -> Checked<SomeLimits> {
        Ok(SomeLimits {
            time: self.limit(&written.time)?,
            memory: self.limit(&written.memory)?,
            output: self.limit(&written.output)?,
            disk: self.limit(&written.disk)?,
            processes: self.limit(&written.processes)?,
        })
    }

    fn limit<T: Copy + Default + Eq>(&self, written: &Option<Spanned<T>>) -> Checked<Option<T>> {
        let Some(written) = written else { return Ok(None) };
        let advice = "a limit has to be above 0";
        self.require(*written.get_ref() != T::default(), written.span(), advice)?;
        Ok(Some(*written.get_ref()))
    }

    pub fn drivers(
        &mut self,
        function: Option<&String>,
        files: &IndexMap<Text, Text>,
    ) -> Checked<Drivers> {
        let mut drivers = Drivers { function: function.cloned(), ..Drivers::default() };
        for (language, file) in files {
            let program = self.program(file);
            drivers.sources.insert(self.language(language)?, self.text_of(&program)?);
        }
        Ok(drivers)
    }

    pub fn part(
        &self,
        name: &Text,
        points: &Option<Spanned<Points>>,
        extra_credit: bool,
        requires: &[Text],
    ) -> Checked<Part> {
        if let Some(points) = points {
            let advice = "points cannot be negative";
            self.require(!points.get_ref().is_negative(), points.span(), advice)?;
        }
        Ok(Part {
            name: self.plain_name(name)?,
            points: points.as_ref().map(|points| points.get_ref().clone()).unwrap_or_default(),
            extra_credit,
            requires: requires.iter().map(|name| name.get_ref().clone()).collect(),
            hint: None,
        })
    }
}
