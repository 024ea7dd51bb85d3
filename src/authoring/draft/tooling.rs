//! What a repository's build files mean for its unit tests: flags, files to provide, and packages to fetch.

use regex::regex;
use serde_json::Value;

use super::cmake::{self, Cmake};
use super::flags::Flags;
use super::frame::Draft;
use super::{java_builds, makefile};
use crate::basics::text;
use crate::files::{File, base_name, stem_and_extension};

#[derive(Default)]
pub struct Tooling {
    /// The files that have to be in the root when the tests are built.
    pub provided: Vec<File>,
    /// The paths of all that were read.
    pub read: Vec<String>,
    flags: Flags,
    /// What `judge fetch` has to get.
    to_fetch: Vec<String>,
    findings: Vec<String>,
}

/// Whether it is a build tool's file, or a test tool's settings. Those are nobody's solution.
pub fn is_build_file(path: &str) -> bool {
    let name = base_name(path);
    makefile::is_one(name)
        || name == cmake::FILE_NAME
        || java_builds::is_build_file(name)
        || is_of_node(name)
        || is_a_manifest(name)
        || is_of_a_framework(path)
        || regex!(r"(^|/)(gradlew|mvnw)(\.\w+)?$|gradle/wrapper/|eslint\.config\.").is_match(path)
}

/// Whether it is part of a copy of GoogleTest or Catch2.
pub fn is_of_a_framework(path: &str) -> bool {
    regex!(r"(^|/)(g(test|mock)([-_][\w-]+)?\.(h|cc)|catch(_amalgamated)?\.[ch]pp)$|(^|/)google(test|mock)/")
        .is_match(path)
}

pub fn is_of_node(path: &str) -> bool {
    regex!(
        r"^(package(-lock)?\.json|\.(babelrc|swcrc)(\.\w+)?|[tj]sconfig(\.\w+)?\.json|(babel|jest|vitest|vite)\.(config|setup)\.\w+)$"
    )
    .is_match(base_name(path))
}

fn is_a_manifest(path: &str) -> bool {
    matches!(path, "Cargo.toml" | "Cargo.lock" | "go.mod" | "go.sum")
}

fn has_any(files: &[File], extensions: &[&str]) -> bool {
    files.iter().any(|file| extensions.contains(&file.extension()))
}

impl Tooling {
    /// `files` are at their paths from the root.
    pub fn of(files: &[File]) -> Tooling {
        let mut tooling = Tooling::of_flags(files);
        if has_any(files, &["java"]) {
            tooling.read_java(files);
        }
        if has_any(files, &["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx"]) {
            tooling.read_node(files);
        }
        tooling.read_manifests(files);
        tooling.read_frameworks(files);
        tooling.read.extend(tooling.provided.iter().map(|file| file.path.clone()));
        tooling
    }

    pub fn needs_fetch(&self) -> bool {
        !self.to_fetch.is_empty()
    }

    pub fn fetch(&mut self, what: &str) {
        self.to_fetch.push(what.to_owned());
    }

    pub fn add_flag(&mut self, language: &'static str, flag: &str) {
        self.flags.entry(language).or_default().push(flag.to_owned());
    }

    /// Only the flags of C and C++, which a program without unit tests needs too.
    pub fn of_flags(files: &[File]) -> Tooling {
        let mut tooling = Tooling::default();
        // Beside a CMakeLists.txt, a Makefile is CMake's own or calls it.
        let (path, mut flags) = if let Some(cmake) = Cmake::find(files) {
            (cmake::FILE_NAME, cmake.flags())
        } else if let Some(file) = files.iter().find(|file| makefile::is_one(&file.path)) {
            (&*file.path, makefile::flags(&file.bytes))
        } else {
            return tooling;
        };
        let languages = [("c", "C", &["c"][..]), ("cpp", "C++", &["cpp", "cc", "cxx"])];
        for (id, name, extensions) in languages {
            if let Some(own) = flags.remove(id).filter(|_| has_any(files, extensions)) {
                tooling
                    .findings
                    .push(format!("{name} with the flags of {path}: {}", own.join(" ")));
                tooling.read.push(path.to_owned());
                tooling.flags.insert(id, own);
            }
        }
        tooling
    }

    fn read_java(&mut self, files: &[File]) {
        let mut own = files.to_vec();
        own.retain(|file| java_builds::is_build_file(&file.path));
        let is_main =
            |file: &&File| regex!(r"^(pom\.xml|\w+\.gradle(\.kts)?)$").is_match(&file.path);
        let Some(main) = own.iter().find(is_main).map(|file| file.path.clone()) else { return };
        let resources = files.iter().filter(|file| file.path.contains("src/main/resources/"));
        self.provided.extend(resources.cloned());
        let wanted = java_builds::wants(files);
        if wanted.is_empty() {
            self.findings
                .push(format!("with javac, since {main} asks for nothing that is not installed"));
            self.read.extend(own.into_iter().map(|file| file.path));
        } else {
            self.findings.push(format!("by {main}"));
            self.to_fetch.extend(wanted);
            self.provided.extend(own);
        }
    }

    fn read_node(&mut self, files: &[File]) {
        let is_at_top = |file: &&File| is_of_node(&file.path) && !file.path.contains('/');
        let settings = Vec::from_iter(files.iter().filter(is_at_top));
        let package = settings.iter().find(|file| file.path == "package.json");
        let package: Value =
            package.and_then(|file| serde_json::from_str(&file.text()).ok()).unwrap_or_default();
        let of_jest = settings.iter().filter(|file| file.path.starts_with("jest.config."));
        let of_jest = of_jest.fold(package["jest"].to_string(), |all, file| all + &file.text());
        let is_set_up = |file: &&File| {
            let stem = stem_and_extension(&file.path).0;
            regex!("(?i)setup|teardown|transform").is_match(stem) && text::mentions(&of_jest, stem)
        };
        self.provided.extend(files.iter().filter(|it| is_at_top(it) || is_set_up(it)).cloned());

        let lists = ["dependencies", "devDependencies"].map(|key| package[key].as_object());
        let names = lists.into_iter().flatten().flat_map(|list| list.keys());
        // An installed Jest will do, and linters and the like play no part.
        let is_needless =
            regex!(r"^(jest|jest-cli|nodemon|husky|@types/.*|@jest/globals)$|lint|prettier");
        self.to_fetch.extend(names.filter(|name| !is_needless.is_match(name)).cloned());
        if !settings.is_empty() {
            self.findings.push(format!("with {}", text::list(settings.iter().map(|it| &it.path))));
        }
    }

    fn read_frameworks(&mut self, files: &[File]) {
        // The harness needs GoogleTest 1.10, which renamed TestCase to TestSuite.
        let is_too_old =
            |file: &File| base_name(&file.path) == "gtest.h" && !file.text().contains("TestSuite");
        if files.iter().any(is_too_old) {
            self.findings.push("with the installed GoogleTest, since yours is too old".to_owned());
            return self.add_flag("cpp", "-idirafter/usr/include/gtest");
        }
        let is_needed = |file: &&File| {
            is_of_a_framework(&file.path)
                && matches!(file.extension(), "h" | "hpp" | "cc" | "cpp")
                && !regex!("google(test|mock)/(test|samples)/").is_match(&file.path)
        };
        self.provided.extend(files.iter().filter(is_needed).cloned());
    }

    fn read_manifests(&mut self, files: &[File]) {
        for file in files.iter().filter(|file| is_a_manifest(&file.path)) {
            self.provided.push(file.clone());
            let text = file.text();
            if file.path == "Cargo.toml" {
                let manifest: toml::Table = toml::from_str(&text).unwrap_or_default();
                let lists =
                    ["dependencies", "dev-dependencies"].map(|it| manifest.get(it)?.as_table());
                self.to_fetch.extend(lists.into_iter().flatten().flat_map(|it| it.keys()).cloned());
            } else if file.path == "go.mod" && regex!("(?m)^require").is_match(&text) {
                self.to_fetch.push("the modules of go.mod".to_owned());
            }
        }
    }
}

impl Draft {
    /// After the last table of a problem. It does not add the files to provide.
    pub fn add_tooling(&mut self, tooling: &Tooling) {
        tooling.findings.iter().for_each(|finding| self.say("Build", finding.clone()));
        if !tooling.to_fetch.is_empty() {
            let names = text::shorten(&tooling.to_fetch.join(", "), 200);
            self.say("Packages", format!("{names}, which `judge fetch` gets"));
            self.awaits_fetch = true;
        }
        self.add_flags(&tooling.flags);
    }

    /// After the last table of a problem. A language's flags hold for all problems.
    pub fn add_flags(&mut self, flags: &Flags) {
        for (&language, own) in flags {
            match self.flags.get(language) {
                Some(earlier) if earlier == own => {}
                Some(_) => self.leave_out(
                    format!("the flags {}", own.join(" ")),
                    "an earlier problem has others, so draft each problem by itself",
                ),
                None => {
                    self.table(&format!("[languages.{language}]"));
                    self.set("flags", own.clone(), "as in your own build");
                    self.flags.insert(language, own.clone());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(files: &[(&str, &str)]) -> Tooling {
        Tooling::of(&Vec::from_iter(files.iter().map(|(it, text)| File::new(*it, text.as_bytes()))))
    }

    fn provided(tooling: &Tooling) -> Vec<&str> {
        tooling.provided.iter().map(|file| file.path.as_str()).collect()
    }

    fn pom(artifact: &str, scope: &str) -> String {
        format!(
            "<project xmlns='urn:pom'><dependencies><dependency><artifactId>{artifact}</artifactId>\
             <scope>{scope}</scope></dependency></dependencies></project>"
        )
    }

    #[test]
    fn maven_and_gradle_are_used_only_for_what_javac_and_junit_lack() {
        let plain = ("A.java", "package a; import a.B; import org.junit.Test; import java.util.*;");
        for enough in [pom("junit", "compile"), pom("mockito-core", "test")] {
            let tooling = of(&[plain, ("pom.xml", &enough)]);
            assert!(tooling.provided.is_empty() && tooling.to_fetch.is_empty());
        }
        // Students may use it, though the solution does not.
        let tooling = of(&[plain, ("pom.xml", &pom("gson", "compile"))]);
        assert_eq!((provided(&tooling), &*tooling.to_fetch[0]), (vec!["pom.xml"], "gson"));
        let gradle =
            ("build.gradle", "dependencies {\n testImplementation 'org.mockito:core:3'\n}");
        let tooling = of(&[("T.java", "import static org.mockito.Api.*;"), gradle]);
        assert_eq!(provided(&tooling), ["build.gradle"]);
        let gradle = ("build.gradle.kts", "dependencies {\n implementation(\"a:b:1\")\n}");
        assert_eq!(of(&[plain, gradle]).to_fetch, ["a:b:1"]);
    }

    #[test]
    fn the_settings_beside_a_package_go_with_it() {
        let package = r#"{"jest": {"setupFiles": ["./test/setup"]},
            "devDependencies": {"jest": "26", "eslint": "9", "@babel/preset-env": "7"}}"#;
        let files = [".babelrc", "package.json", "sum.js", "test/setup.js", "tsconfig.json"];
        let tooling = of(&files.map(|path| (path, package)));
        assert_eq!(
            provided(&tooling),
            [".babelrc", "package.json", "test/setup.js", "tsconfig.json"]
        );
        assert_eq!(tooling.to_fetch, ["@babel/preset-env"]);
        let only_jest = ("package.json", r#"{"devDependencies": {"jest": "29"}}"#);
        assert!(of(&[only_jest, ("sum.js", "")]).to_fetch.is_empty());
    }
}
