//! The tree of files that a project's build leaves, as each run gets it.

use std::collections::{BTreeMap, HashSet};
use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use super::layout::Layout;
use super::store::Store;
use crate::basics::{Fault, MIB};
use crate::files::{File, is_header, is_machine_code, stem_and_extension};
use crate::sandbox::{self, Job, Outcome, TreeBuild};
use crate::settings::Project;

/// What a build adds to the root is shared among the cases, read-only, from this size on.
const WORTH_SHARING: usize = MIB as usize;

#[derive(Default)]
pub struct BuiltTree {
    /// Oldest first, so that a tool which is run again finds them up to date.
    files: Vec<File>,
    folders: Vec<String>,
    links: Vec<(String, String)>,
    /// The entries of the root that are in the build folder, each with its path there.
    shared: Vec<(String, String)>,
}

impl BuiltTree {
    /// `products` are as a tree's build collects them. `slot` is this tree's own folder there.
    pub fn install(
        products: &[File],
        sources: &[File],
        build_folder: &Path,
        slot: usize,
    ) -> Result<BuiltTree, Fault> {
        let mut tree = BuiltTree::default();
        let shared = worth_sharing(products, sources);
        for File { path: name, bytes } in products {
            if let Some(link) = name.strip_suffix("//") {
                tree.links.push((link.to_owned(), String::from_utf8_lossy(bytes).into_owned()));
            } else if name.ends_with('/') {
                tree.folders.push(name.clone());
            } else {
                if shared.contains(&entry_of(name)) {
                    sandbox::put_in_build_folder(build_folder, &format!("{slot}/{name}"), bytes)?;
                }
                tree.files.push(File::new(name, bytes.clone()));
            }
        }
        let link = |entry: &str| (entry.to_owned(), format!("{{build_folder}}/{slot}/{entry}"));
        tree.shared = shared.into_iter().map(link).collect();
        Ok(tree)
    }

    /// Puts it in a job's case folder. What the job `writes` in, or is given, is never shared.
    pub fn lay_out(&self, job: &mut Job, writes: impl Fn(&str) -> bool) {
        let shared: Vec<_> = self.shared.iter().filter(|(entry, _)| !writes(entry)).collect();
        let is_copied = |name: &str| !shared.iter().any(|(entry, _)| entry == entry_of(name));
        job.files.extend(self.files.iter().filter(|file| is_copied(&file.path)).cloned());
        job.folders.extend(self.folders.iter().filter(|name| is_copied(name)).cloned());
        job.links.extend(self.links.iter().chain(shared).cloned());
        job.has_built_tree = true;
    }
}

/// What a build of the project has to make anew, and what it leaves out.
pub fn settings(project: &Project, layout: &Layout, job: &Job) -> TreeBuild {
    let outdated = layout.files.iter().filter(|file| may_be_made(file, project, layout));
    let scraps = project.tools.iter().flat_map(|tool| &tool.scraps).map(|it| format!("work/{it}"));
    TreeBuild {
        outdated: outdated.map(|file| file.path.clone()).collect(),
        scraps: scraps.chain(job.links.iter().map(|(link, _)| link.clone())).collect(),
    }
}

/// Such a file is dated back, which has it made anew only if there is a rule for it.
fn may_be_made(file: &File, project: &Project, layout: &Layout) -> bool {
    let Some(path) = file.path.strip_prefix("work/") else { return false };
    let (stem, extension) = stem_and_extension(path);
    let is_source = layout.sources.contains(&format!("./{path}")) || matches!(extension, "y" | "l");
    let is_provided = layout.provided.iter().any(|file| file.path == path);
    let mut required = project.required.iter().filter(|path| !is_header(path));
    let is_like_required = required.any(|own| stem_and_extension(own).0 == stem);
    let is_program = is_machine_code(&file.bytes) || project.paths_in_run().any(|own| own == path);
    project.required.iter().all(|own| own != path)
        && (is_program || !is_provided && (is_like_required || !is_source))
}

/// The file that `run` starts, if it is one of the tree and is not there.
pub fn program_not_made<'p>(
    project: &'p Project,
    store: Option<&Store>,
    built: &Outcome,
) -> Option<&'p str> {
    let program =
        project.run.first().filter(|_| project.installed_program(&project.run).is_none())?;
    let path = format!("work/{}", program.trim_start_matches("./"));
    let leads_to_it = |name: &str| match name.strip_suffix("//") {
        Some(link) => Path::new(&path).starts_with(link),
        None => name.strip_suffix(EXE_SUFFIX) == Some(&path) || name == path,
    };
    let is_there = built.files.iter().any(|file| leads_to_it(&file.path))
        || store.is_some_and(|store| store.claims(&path));
    (!is_there).then_some(program)
}

/// The entry of the root that a path lies in: `work/target` for `work/target/debug/app`.
pub fn entry_of(path: &str) -> &str {
    path.match_indices('/').nth(1).map_or(path, |(at, _)| &path[..at])
}

/// The large entries that hold only what the build made, and that work from any place.
fn worth_sharing<'p>(products: &'p [File], sources: &[File]) -> Vec<&'p str> {
    let mut fixed: HashSet<&str> = sources.iter().map(|file| entry_of(&file.path)).collect();
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for File { path: name, bytes } in products {
        *sizes.entry(entry_of(name)).or_default() += bytes.len();
        if name.ends_with("//") || sandbox::names_the_case_folder(bytes) {
            fixed.insert(entry_of(name));
        }
    }
    sizes.retain(|entry, size| cfg!(unix) && *size >= WORTH_SHARING && !fixed.contains(entry));
    sizes.into_keys().collect()
}
