//! `judge doctor`

use std::sync::Arc;

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen::{self, BAD, BOLD, DIM, GOOD};
use crate::basics::Fault;
use crate::cases::Services;
use crate::config;
use crate::sandbox::{Level, Sandbox};
use crate::settings::{BuildTool, Framework, Language, Languages};
use crate::suites;
use crate::toolchain::{Toolchains, examine_build_tool};

pub fn run(options: &Options) -> CommandResult {
    let has_config = options.config.is_some() || config::find().is_ok();
    let languages =
        if has_config { options.assignment()?.languages } else { Languages::built_in() };

    let levels = [Level::Full, Level::Landlock, Level::None].into_iter();
    let mut refusals = Vec::new();
    let mut working =
        levels.filter(|level| options.isolation.is_none_or(|asked| *level >= asked)).filter_map(
            |level| Sandbox::open(level, &[]).map_err(|fault| refusals.push((level, fault))).ok(),
        );
    let Some(sandbox) = working.next() else { return Err(refusals.remove(0).1.into()) };
    screen::line(BOLD, &format!("Isolation: {}", sandbox.level()));
    for (level, fault) in refusals {
        screen::line(BAD, &format!("  `{level}` is not available: {fault}"));
        remedies(level)
            .iter()
            .for_each(|remedy| screen::line(Style::new(), &format!("    {remedy}")));
    }
    if sandbox.level() == Level::None {
        screen::line(Style::new(), "  Programs only run here if you pass --isolation none.");
    }

    let toolchains = Toolchains::new(sandbox, None);
    let services = Services::new(&toolchains, Default::default(), 1);
    let of_language = |language: &Arc<Language>| {
        let found = toolchains.toolchain(language).and_then(|toolchain| {
            toolchains.check(language)?;
            Ok(format!("{} ({})", toolchain.version(), toolchain.tool.display()))
        });
        row(&language.id, found)
    };
    let rows = std::thread::scope(|scope| {
        let exams = Vec::from_iter(languages.iter().map(|one| scope.spawn(|| of_language(one))));
        Vec::from_iter(exams.into_iter().map(|exam| exam.join().expect("an exam panicked")))
    });
    let frameworks = Framework::ALL.map(|framework| {
        row(&framework.needs().name, suites::examine(&services, &languages, framework))
    });
    // Those without a build file are a language's own programs.
    let tools = BuildTool::all().filter(|tool| !tool.build_files.is_empty());
    let tools = tools.map(|tool| row(&tool.programs[0], examine_build_tool(tool))).collect();
    super::exit::unless_interrupted()?;
    screen::print("\n");
    screen::table(&["Framework", "State", "Found"], &[], frameworks.into());
    screen::print("\n");
    screen::table(&["Build tool", "State", "Found"], &[], tools);
    screen::print("\n");
    screen::table(&["Language", "State", "Toolchain"], &[], rows);
    Ok(Exit::Done)
}

fn row(name: &str, found: Result<String, Fault>) -> (Style, Vec<String>) {
    let (style, state) = match &found {
        Ok(_) => (GOOD, "ok"),
        Err(Fault::NotInstalled { .. }) => (DIM, "missing"),
        Err(Fault::UnfitVersion { .. }) => (BAD, "unfit"),
        Err(_) => (BAD, "broken"),
    };
    let found = found.unwrap_or_else(|fault| fault.to_string());
    (style, vec![name.to_owned(), state.to_owned(), found])
}

fn remedies(level: Level) -> &'static [&'static str] {
    match level {
        _ if cfg!(windows) => &["For isolation, run judge in WSL 2: wsl --install"],
        _ if !cfg!(target_os = "linux") => {
            &["For isolation, run judge in a Linux virtual machine, such as Lima's or UTM's."]
        }
        Level::Full => &[
            "It needs Linux 5.14 or later, and user namespaces for ordinary users.",
            "Ubuntu 24.04: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0",
            "Other systems: sudo sysctl user.max_user_namespaces=15000",
            "Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
             --security-opt systempaths=unconfined",
        ],
        _ => &["It needs Linux 5.13 or later with `landlock` in the lsm= boot option; in a \
                container, Docker 23 or later."],
    }
}
