//! GoogleTest, with GoogleMock.

use regex::regex;

use super::native::{self, Recipe};
use crate::basics::Fault;
use crate::files::{File, base_name, folder_of};
use crate::settings::Test;
use crate::suites::driver::{Built, OtherWork, Runnable, TestDriver, words};
use crate::suites::events;
use crate::suites::mending::Compiler;
use crate::suites::workspace::{Made, Workspace};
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

fn is_its_own(path: &str) -> bool {
    regex!("(^|/)g(test|mock)[^/]*$|google(test|mock)/").is_match(path)
}

fn recipe(workspace: &Workspace) -> Recipe {
    let is_whole_library = |path: &&String| {
        matches!(base_name(path), "gtest-all.cc" | "gmock-all.cc" | "gmock-gtest-all.cc")
    };
    let sources: Vec<String> =
        workspace.staff_files().map(|file| &file.path).filter(is_whole_library).cloned().collect();
    let mut flags = native::provided_headers(workspace, ["gtest/gtest.h", "gmock/gmock.h"]);
    flags.extend(sources.iter().map(|path| format!("-I./{}..", folder_of(path))));
    let has_mocks = native::suite_mentions(workspace, "gmock/");
    let mut libraries = words(["-lgmock", "-lgtest"]);
    libraries.retain(|library| sources.is_empty() && (has_mocks || library != "-lgmock"));
    Recipe {
        harness: ("harness.cpp", include_str!("../harness/judge_googletest.cpp")),
        test_flags: Vec::new(),
        compiler: Compiler::Gcc,
        programs: None,
        flags,
        sources,
        is_its_own,
        libraries,
        prepare: |source, at| source.to_owned() + &TRIPWIRE.replace("NUMBER", &at.to_string()),
        make_up: |_| Vec::new(),
        names_of,
    }
}

/// An id is `Suite.Name`, `Prefix/Suite.Name/0` for a parameter, or `Suite/0.Name` for a type.
fn names_of(test: &Test) -> (&str, &str) {
    let name = test.id.strip_prefix(&test.class).unwrap_or_default().trim_start_matches('.');
    let mut parts = test.class.split('/');
    let suite = if name.contains('/') { parts.next_back() } else { parts.next() };
    (suite.unwrap_or_default(), name.split('/').next().unwrap_or_default())
}

impl TestDriver for GoogleTest {
    fn find(&self, workspace: &Workspace) -> Result<String, Fault> {
        recipe(workspace).shared_objects(workspace).map(|_| "gtest/gtest.h".to_owned())
    }

    fn is_its_own(&self, path: &str) -> bool {
        is_its_own(path)
    }

    fn build_alone(&self, workspace: &Workspace) -> Result<Made, Fault> {
        recipe(workspace).build_alone(workspace)
    }

    fn with_other_work(
        &self,
        workspace: &Workspace,
        built: &Built,
        work: OtherWork,
    ) -> Result<Option<Built>, Fault> {
        recipe(workspace).with_other_work(workspace, built, work)
    }

    fn build(&self, workspace: &Workspace) -> Result<Built, Fault> {
        recipe(workspace).build(workspace)
    }

    fn select(&self, workspace: &Workspace, _: &Runnable, tests: &[&Test], call: &mut Call) {
        call.outside.push(events::plan(&workspace.secret, &[]));
        if !tests.is_empty() {
            // A filter has no way to escape its own marks, which the name of a type may hold.
            let pattern = |test: &&Test| test.id.replace([':', '-', '*'], "?") + ":";
            let filter: String = tests.iter().map(pattern).collect();
            call.env.push(("GTEST_FILTER".to_owned(), filter + "JudgeTripwire.*"));
        }
    }

    fn without_row(&self, file: &File, body: usize, id: &str) -> Option<String> {
        let (suite, name) = id.rsplit_once('.').filter(|_| id.contains('/'))?;
        let is = |what: &str, value: &str| {
            let running = "::testing::UnitTest::GetInstance()->current_test_info()";
            format!("::std::string({running}->{what}()) == {}", serde_json::Value::from(value))
        };
        let guard = format!("if ({} && {}) return;", is("test_case_name", suite), is("name", name));
        let mut text = file.text();
        text.insert_str(body, &guard);
        Some(text)
    }

    fn command_for(&self, _: &Workspace, test: &Test) -> Vec<String> {
        words(["./tests", &format!("--gtest_filter={}", test.id)])
    }
}
