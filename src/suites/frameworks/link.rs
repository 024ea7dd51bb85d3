//! Links the objects of C++ tests, even if the work does not define all that they need.

use indexmap::IndexSet;
use regex::regex;
use tracing::info;

use crate::basics::Fault;
use crate::files::File;
use crate::suites::mending::{STUB_MARK, take_stderr};
use crate::suites::workspace::{Made, Workspace, harness};
use crate::toolchain::Call;

pub struct Linker<'l, 'a> {
    pub workspace: &'l Workspace<'l, 'a>,
    /// The libraries and the flags.
    pub args: Vec<String>,
    /// What is undefined costs only the tests that come to it.
    pub allows_gaps: bool,
}

impl Linker<'_, '_> {
    pub fn link(&self, objects: &[File]) -> Result<Made, Fault> {
        let made = self.workspace.build(self.call(objects))?;
        let has_gaps = made.as_ref().is_err_and(|said| said.contains("undefined reference"));
        if !has_gaps || !self.allows_gaps {
            return Ok(made);
        }
        info!(target: "rounds", "the work lacks symbols, so the tests are linked with stand-ins");
        let call = Call { collects_stderr: true, ..self.call(objects) };
        let (mut outcome, _) = self.workspace.attempt(call.with_args(["-Wl,--no-demangle"]))?;
        let mut call = self.call(objects).with_args(["-w", "{case}/judge/absent.cpp"]);
        call.outside.push(harness("absent.cpp", &stand_ins(&take_stderr(&mut outcome))));
        Ok(self.workspace.build(call)?.or(made))
    }

    fn call(&self, objects: &[File]) -> Call {
        let call = self.workspace.own_call(&["@cpp", "-o", "{case}/out/tests"]);
        on_objects(call, objects).with_args(&self.args).with_args(["-lm", "-s"])
    }
}

fn stand_ins(said: &str) -> String {
    let undefined = regex!(r"undefined reference to [`']([A-Za-z0-9_.$]+)'").captures_iter(said);
    let names = IndexSet::<String>::from_iter(undefined.map(|found| found[1].to_owned()));
    let all =
        String::from_iter(names.iter().enumerate().map(|(at, name)| format!(" X({at}, {name:?})")));
    let source = include_str!("../harness/judge_absent.cpp");
    format!("#define MARK {STUB_MARK:?}\n#define ABSENT(X){all}\n{source}")
}

/// From an archive the linker takes only what is needed, so a test may as well include a source.
pub fn archive(workspace: &Workspace, members: Vec<File>) -> Result<Vec<File>, Fault> {
    if members.is_empty() {
        return Ok(members);
    }
    let call = on_objects(workspace.own_call(&["ar", "rcs", "{case}/out/own.a"]), &members);
    workspace.build(call)?.map_err(|said| Fault::Toolchain(format!("`ar` failed: {said}")))
}

fn on_objects(call: Call, objects: &[File]) -> Call {
    let outside = Vec::from_iter(objects.iter().map(|it| it.at(it.path.replace("out/", "judge/"))));
    let args = outside.iter().map(|file| format!("{{case}}/{}", file.path)).collect();
    Call { args, outside, has_products: true, ..call }
}
