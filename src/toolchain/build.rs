//! Building a program: at most once, and only as far as the cache leaves a need.

use std::sync::LazyLock;
use std::sync::atomic::Ordering;

use regex::Regex;

use super::program::{Program, overrun};
use crate::cache::KeyMaker;
use crate::fault::Fault;
use crate::sandbox::{self, Ending, Job, Limits, Outcome};
use crate::text;

/// How much of a compiler's complaint is kept.
const COMPLAINT: usize = 6000;

/// Precompiling a header costs about three builds, so it waits for the third that would gain.
const WORTH_PRECOMPILING: usize = 3;

/// What a build leaves in `out/`.
type Products = Vec<(String, Vec<u8>)>;

impl Program<'_> {
    /// Builds it, once. `Some` is the compiler's complaint.
    pub fn build(&self) -> Result<Option<&str>, Fault> {
        let built = self.built.get_or_init(|| {
            if self.site.toolchain.build.is_empty() {
                return Ok(None);
            }
            // The verdict is kept apart from the products, which a regrade has no use for.
            let verdict = self.memo().outcome(
                || KeyMaker::default().bytes(b"verdict").finish(),
                &[],
                || {
                    let mut outcome = self.compile_or_recall()?;
                    let products = std::mem::take(&mut outcome.files);
                    self.shelved.get_or_init(|| self.shelve(&products)).clone().map(|()| outcome)
                },
            );
            Ok(complaint(&verdict?, &self.build_limits()))
        });
        built.as_ref().map(Option::as_deref).map_err(Fault::clone)
    }

    /// Sees that the build's products are on the shelf, for a run that is not in the cache.
    pub(super) fn make_ready(&self) -> Result<(), Fault> {
        if !self.language().build_uses("{out}") {
            return Ok(());
        }
        let ready = self.shelved.get_or_init(|| match self.compile_or_recall()? {
            outcome if outcome.succeeded() => self.shelve(&outcome.files),
            _ => Err(Fault::Toolchain(
                "the program built before, but does not now; run `judge cache --clear`".to_owned(),
            )),
        });
        ready.clone()
    }

    fn compile_or_recall(&self) -> Result<Outcome, Fault> {
        self.memo().outcome(
            || KeyMaker::default().bytes(b"products").finish(),
            &[],
            || {
                let outcome = self.compile()?;
                if !outcome.succeeded() {
                    self.check_toolchain()?;
                }
                Ok(outcome)
            },
        )
    }

    pub(super) fn shelve(&self, products: &Products) -> Result<(), Fault> {
        products.iter().try_for_each(|(name, bytes)| {
            sandbox::shelve(self.site.shelf()?, &format!("{}/{name}", self.slot), bytes)
        })
    }

    fn build_job(&self, command: &[String]) -> Job {
        let out = vec!["out".to_owned()];
        Job {
            files: self.layout.files.clone(),
            folders: out.clone(),
            collect: out,
            ..self.job(command, "{case}/out", self.build_limits())
        }
    }

    pub(super) fn compile(&self) -> Result<Outcome, Fault> {
        let job = self.build_job(&self.site.toolchain.build);
        if let Some(headers) = self.precompiled_headers() {
            let mut quick = job.clone();
            quick.env.push(("CPLUS_INCLUDE_PATH".to_owned(), headers));
            // A failure is repeated plainly, so that its message does not depend on who came first.
            if let Some(outcome) = Some(self.site.run(&quick)?).filter(Outcome::succeeded) {
                return Ok(outcome);
            }
        }
        self.site.run(&job)
    }

    /// The folder with the language's precompiled header, if this program can use it.
    fn precompiled_headers(&self) -> Option<String> {
        let (toolchain, header) = (&self.site.toolchain, self.language().precompile.as_ref()?);
        // Under a tight limit, the builds that came before the header was made would fail alone.
        let is_limited =
            self.language().build_time.is_some() || self.language().build_memory.is_some();
        let headers = toolchain.headers.as_ref().filter(|_| !is_limited)?;
        let includes =
            |bytes: &[u8]| bytes.windows(header.len()).any(|window| window == header.as_bytes());
        let is_wanted = self.layout.files.iter().any(|file| includes(&file.1));
        if !is_wanted || headers.wanted.fetch_add(1, Ordering::Relaxed) + 1 < WORTH_PRECOMPILING {
            return None;
        }
        let precompile = || {
            // The build's own flags, since GCC only takes a header that was compiled alike.
            let command: Vec<String> = toolchain
                .build
                .iter()
                .map(|argument| argument.replace("{sources}", "all.hh"))
                .collect();
            let source = (
                format!("{}/all.hh", self.layout.cwd),
                format!("#include <{header}>\n").as_bytes().into(),
            );
            let outcome = self
                .site
                .run(&Job { files: vec![source], ..self.build_job(&command) })
                .ok()
                .filter(Outcome::succeeded)?;
            sandbox::shelve(
                headers.folder.path(),
                header,
                format!("#include_next <{header}>\n").as_bytes(),
            )
            .ok()?;
            sandbox::shelve(
                headers.folder.path(),
                &format!("{header}.gch"),
                &outcome.files.first()?.1,
            )
            .ok()
        };
        headers
            .made
            .get_or_init(precompile)
            .map(|()| headers.folder.path().to_string_lossy().into_owned())
    }
}

pub(super) fn complaint(outcome: &Outcome, limits: &Limits) -> Option<String> {
    /// Linkers quote the random names of temporary files, which would make each report differ.
    static TEMPORARY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/scratch/(tmp|out)/(cc|rustc|go-build)[A-Za-z0-9]+").unwrap()
    });
    let cause = match outcome.ending {
        Ending::Exit(0) => return None,
        Ending::Exit(_) => String::new(),
        Ending::Over(limit) => format!("error: the build {}\n", overrun(limit, limits)),
        Ending::Signal(signal) => {
            format!("error: the build ended with {}\n", sandbox::signal_name(signal))
        }
    };
    let said = format!("{cause}{}{}", text::excerpt(&outcome.stdout, COMPLAINT), outcome.stderr)
        .replace("\"./", "\"");
    let said: String =
        said.split_inclusive('\n').map(|line| line.strip_prefix("./").unwrap_or(line)).collect();
    Some(text::excerpt(TEMPORARY.replace_all(&said, "(temporary)").as_bytes(), COMPLAINT))
}
