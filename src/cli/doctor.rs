//! `judge doctor`

use anstyle::Style;

use super::exit::{CommandResult, Exit};
use super::options::Options;
use super::screen::{self, BAD, BOLD, DIM, GOOD};
use crate::cases::Services;
use crate::config;
use crate::sandbox::{Level, Sandbox};
use crate::settings::{Framework, Languages};
use crate::suites;
use crate::toolchain::Toolchains;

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
    let examine = |language| {
        let toolchain = toolchains.toolchain(language).map_err(|fault| (DIM, "missing", fault))?;
        toolchains.check(language).map_err(|fault| (BAD, "broken", fault))?;
        Ok(format!("{} ({})", toolchain.version(), toolchain.tool.display()))
    };
    let rows = std::thread::scope(|scope| {
        let exams: Vec<_> = languages
            .iter()
            .map(|language| (language, scope.spawn(|| examine(language))))
            .collect();
        Vec::from_iter(exams.into_iter().map(|(language, exam)| {
            match exam.join().expect("an exam panicked") {
                Ok(found) => (GOOD, vec![language.id.clone(), "ok".to_owned(), found]),
                Err((style, state, fault)) => {
                    (style, vec![language.id.clone(), str::to_owned(state), format!("{fault}")])
                }
            }
        }))
    });
    let services = Services::new(&toolchains, Default::default(), 1);
    let frameworks = Framework::ALL.map(|framework| {
        let name = framework.needs().name.clone();
        match suites::examine(&services, &languages, framework) {
            Ok(found) => (GOOD, vec![name, "ok".to_owned(), found]),
            Err(fault) => (DIM, vec![name, "missing".to_owned(), fault.to_string()]),
        }
    });
    super::exit::unless_interrupted()?;
    screen::print("\n");
    screen::table(&["Framework", "State", "Found"], &[], frameworks.into());
    screen::print("\n");
    screen::table(&["Language", "State", "Toolchain"], &[], rows);
    Ok(Exit::Done)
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
