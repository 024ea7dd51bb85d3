//! Catch2: the single header of version 2, and version 3 as a library or amalgamated.

use regex::regex;

use super::native::{self, Recipe};
use crate::basics::Fault;
use crate::files::base_name;
use crate::settings::Test;
use crate::suites::driver::{Built, OtherWork, TestDriver, words};
use crate::suites::mending::Compiler;
use crate::suites::workspace::{Made, Workspace};
use crate::toolchain::Call;

/// The harness expects five failures of it.
const TRIPWIRE: &str = r#"
#ifdef TEST_CASE
TEST_CASE("JudgeTripwire NUMBER") {
  SECTION("a") { CHECK(1 == 2); CHECK_FALSE(true); CHECK_THROWS((void)0); REQUIRE(1 == 2); }
  SECTION("b") { REQUIRE_FALSE(true); }
}
#endif
"#;

/// A header that only one version has.
const OF_2: &str = "catch2/catch.hpp";
const OF_3: &str = "catch2/catch_version_macros.hpp";

const OWN_FILES: [&str; 3] = ["catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp"];

pub struct Catch2;

/// The standard headers that version 2 brings into the file that has `CATCH_CONFIG_MAIN`.
const HEADERS_OF_MAIN: &str = "algorithm cassert cctype cerrno cfloat cmath cstdio cstdlib cstring ctime \
                               fstream iomanip iostream iterator limits map numeric regex set \
                               sstream stack stdexcept tuple";

fn is_its_own(path: &str) -> bool {
    OWN_FILES.contains(&base_name(path))
}

fn recipe(workspace: &Workspace) -> Result<Recipe, Fault> {
    let staff_file = |name: &str| {
        workspace.staff_files().map(|file| &file.path).find(|path| base_name(path) == name)
    };

    let provided = staff_file("catch.hpp").or(staff_file("catch_amalgamated.hpp"));
    let mut flags = words(["-DCATCH_CONFIG_NO_POSIX_SIGNALS", "-DCATCH_AMALGAMATED_CUSTOM_MAIN"]);
    flags.extend(native::provided_headers(workspace, ["catch2/catch.hpp", "catch.hpp"]));
    flags.extend(provided.map(|path| format!("-DJUDGE_CATCH_HEADER=\"{path}\"")));
    // Tests that were written for a copy of the header beside them find the installed one.
    flags.push("-idirafter/usr/include/catch2".to_owned());
    let is_library = provided.is_none()
        && native::suite_mentions(workspace, "catch2/catch_")
        && (!native::suite_mentions(workspace, "catch.hpp") || is_installed(workspace, OF_3)?);
    flags.extend(is_library.then(|| "-DJUDGE_CATCH_HEADER=<catch2/catch_all.hpp>".to_owned()));
    Ok(Recipe {
        harness: ("harness.cpp", include_str!("../harness/judge_catch2.cpp")),
        test_flags: Vec::new(),
        compiler: Compiler::Gcc,
        programs: None,
        flags,
        sources: Vec::from_iter(staff_file("catch_amalgamated.cpp").cloned()),
        is_its_own,
        libraries: Vec::from_iter(is_library.then(|| "-lCatch2".to_owned())),
        // The framework's own code, which takes long to compile, is in the harness.
        prepare: |source, number| {
            source.replace("CATCH_CONFIG_MAIN", "JUDGE_HAS_THE_MAIN")
                + &TRIPWIRE.replace("NUMBER", &number.to_string())
        },
        make_up: |source| {
            let headers =
                HEADERS_OF_MAIN.split(' ').filter(|_| source.contains("JUDGE_HAS_THE_MAIN"));
            headers.flat_map(|header| words(["-include", header])).collect()
        },
        names_of: |test| ("", test.id.strip_prefix("Scenario: ").unwrap_or(&test.id)),
    })
}

fn probe(workspace: &Workspace, header: &str) -> Call {
    let call = workspace.call(&["@cpp", "-E", "-x", "c++", "-o", "/dev/null", "-"]);
    Call { stdin: format!("#include <{header}>\n").as_bytes().into(), files: Vec::new(), ..call }
}

fn is_installed(workspace: &Workspace, header: &str) -> Result<bool, Fault> {
    Ok(workspace.shared(probe(workspace, header))?.1.is_none())
}

/// A test's name, as a command line has to give it.
fn escaped(test: &Test) -> String {
    regex!(r#"[\\,\[\]"~]"#).replace_all(&test.id, r"\$0").into_owned()
}

impl TestDriver for Catch2 {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        if !workspace.files.is_empty() {
            return recipe(workspace)?.shared_objects(workspace).map(|_| "catch2/".to_owned());
        }
        if is_installed(workspace, OF_3)? {
            return Ok("version 3".to_owned());
        }
        workspace.required(probe(workspace, OF_2)).map(|_| "version 2".to_owned())
    }

    fn is_its_own(&self, path: &str) -> bool {
        is_its_own(path)
    }

    fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        recipe(workspace)?.build_alone(workspace)
    }

    fn with_other_work(
        &self,
        workspace: &Workspace,
        built: &Built,
        work: OtherWork,
    ) -> Result<Option<Built>, Fault> {
        recipe(workspace)?.with_other_work(workspace, built, work)
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        recipe(workspace)?.build(workspace)
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        words(["./tests", &escaped(test)])
    }
}
