//! Whether a Java project needs Maven or Gradle, or only the JDK and JUnit.

use std::collections::HashSet;
use std::path::Path;

use regex::regex;

use crate::files::{File, base_name};
use crate::settings::{Language, Rules};
use crate::syntax;

/// The packages of the JDK, and of what comes with an installed JUnit.
const AT_HAND: &[&str] = &[
    "java",
    "javax",
    "jdk",
    "sun",
    "com.sun",
    "org.w3c",
    "org.xml",
    "junit",
    "org.junit",
    "org.hamcrest",
    "org.opentest4j",
];

/// Suites get this too, where it is installed.
const ASSERTJ: &str = "/usr/share/java/assertj-core.jar";

pub fn is_build_file(path: &str) -> bool {
    regex!(r"^(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.properties|libs\.versions\.toml)$")
        .is_match(base_name(path))
}

/// What only the build tool can supply: libraries that the sources import or that students may, and previews.
pub fn wants(files: &[File]) -> Vec<String> {
    let mut wanted = Vec::new();
    for file in files.iter().filter(|file| is_build_file(&file.path)) {
        let text = file.text();
        wanted.extend(if file.extension() == "xml" { of_pom(&text) } else { of_gradle(&text) });
        wanted.extend(text.contains("--enable-preview").then(|| "Java's previews".to_owned()));
    }
    wanted.retain(|name| !regex!("junit|hamcrest").is_match(name));
    // Without the sources of a jar, there is no telling what is in it.
    if wanted.is_empty() && !files.iter().any(is_a_library) {
        wanted.extend(foreign_import(files));
    }
    wanted
}

pub fn is_a_library(file: &File) -> bool {
    file.extension() == "jar" && !file.path.contains("wrapper")
}

/// The dependencies of the main code.
fn of_pom(text: &str) -> Vec<String> {
    let Ok(pom) = roxmltree::Document::parse(text) else { return Vec::new() };
    let lists = pom.root_element().children().filter(|it| it.has_tag_name("dependencies"));
    let mut names = Vec::new();
    for dependency in lists.flat_map(|list| list.children()) {
        let field = |name: &str| dependency.children().find(|it| it.has_tag_name(name))?.text();
        if field("scope").is_none_or(|scope| scope.trim() != "test") {
            names.extend(field("artifactId").map(|name| name.trim().to_owned()));
        }
    }
    names
}

fn of_gradle(text: &str) -> Vec<String> {
    let declaration = regex!(
        r"(?m)(?:^|[{;])\s*(?:implementation|api|compile|compileOnly|runtimeOnly|annotationProcessor)[ (]+([^\n]+)"
    );
    let names = declaration.captures_iter(text).map(|found| found[1].to_owned());
    let names = names.filter(|name| !name.starts_with("file") && !name.starts_with("project"));
    names.map(|name| name.trim_matches(['"', '\'', ')', '}', ' ', '\r']).to_owned()).collect()
}

fn foreign_import(files: &[File]) -> Option<String> {
    let java = Language { rules: Some(Rules::Java), ..Language::default() };
    let sources =
        Vec::from_iter(files.iter().filter(|it| it.extension() == "java").map(File::text));
    let own = sources.iter().filter_map(|source| syntax::without_package(&java, source));
    let mut known: HashSet<String> = own.map(|(package, _)| package).collect();
    known.extend(AT_HAND.iter().map(|name| (*name).to_owned()));
    known.extend(Path::new(ASSERTJ).exists().then(|| "org.assertj".to_owned()));
    let is_known = |import: &String| {
        let ends = import.match_indices('.').map(|(at, _)| at).chain([import.len()]);
        ends.into_iter().any(|end| known.contains(&import[..end]))
    };
    sources.iter().flat_map(|source| syntax::imported(&java, source)).find(|it| !is_known(it))
}
