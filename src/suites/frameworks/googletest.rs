//! GoogleTest, with GoogleMock.

use super::native::{self, Recipe};
use crate::basics::Fault;
use crate::files::{base_name, folder_of};
use crate::settings::Test;
use crate::suites::driver::{Built, Runnable, TestDriver, words};
use crate::suites::events;
use crate::suites::workspace::Workspace;
use crate::toolchain::Call;

/// The harness expects ten failures of it.
const TRIPWIRE: &str = r#"
TEST(JudgeTripwire, FileNUMBER) {
  EXPECT_EQ(1, 2); EXPECT_NE(1, 1); EXPECT_TRUE(false); EXPECT_FALSE(true); EXPECT_STREQ("a", "b");
  EXPECT_NEAR(1, 3, 1); EXPECT_DOUBLE_EQ(1, 2);
  [] { ASSERT_EQ(1, 2); }(); [] { ASSERT_TRUE(false); }(); [] { ASSERT_FALSE(true); }();
}
"#;

pub struct GoogleTest;

fn recipe(workspace: &Workspace) -> Recipe {
    let is_whole_library = |path: &&String| {
        matches!(base_name(path), "gtest-all.cc" | "gmock-all.cc" | "gmock-gtest-all.cc")
    };
    let sources: Vec<String> =
        workspace.staff_files().map(|file| &file.path).filter(is_whole_library).cloned().collect();
    let mut flags: Vec<String> = ["gtest/gtest.h", "gmock/gmock.h"]
        .iter()
        .filter_map(|header| native::provided_header(workspace, header))
        .collect();
    flags.extend(sources.iter().map(|path| format!("-I./{}..", folder_of(path))));
    let has_mocks =
        workspace.files.iter().any(|file| memchr::memmem::find(&file.bytes, b"gmock/").is_some());
    let mut libraries = words(["-lgmock", "-lgtest"]);
    libraries.retain(|library| sources.is_empty() && (has_mocks || library != "-lgmock"));
    Recipe {
        harness: include_str!("../harness/judge_googletest.cpp"),
        flags,
        sources,
        is_its_own: |path| {
            base_name(path).starts_with("gtest")
                || base_name(path).starts_with("gmock")
                || path.contains("googletest/")
                || path.contains("googlemock/")
        },
        libraries,
        prepare: |source, number| {
            format!("{source}{}", TRIPWIRE.replace("NUMBER", &number.to_string()))
        },
    }
}

impl TestDriver for GoogleTest {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        native::shared_objects(workspace, &recipe(workspace)).map(|_| "gtest/gtest.h".to_owned())
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        native::build(workspace, &recipe(workspace))
    }

    fn select(
        &self,
        workspace: &Workspace,
        _runnable: &Runnable,
        tests: &[&Test],
        call: &mut Call,
    ) {
        call.outside.push(events::plan(&workspace.secret, &[]));
        if !tests.is_empty() {
            let filter: String = tests.iter().map(|test| format!("{}:", test.id)).collect();
            call.env.push(("GTEST_FILTER".to_owned(), filter + "JudgeTripwire.*"));
        }
    }

    fn command_for(&self, _workspace: &Workspace, test: &Test) -> Vec<String> {
        words(["./tests", &format!("--gtest_filter={}", test.id)])
    }
}
