//! CMake, Maven, Gradle, Cargo and npm, with dependencies that staff fetch once.
//!
//! The dependencies come from folders on this machine, so that no test needs the network.

use std::path::Path;
use std::process::Command;

use crate::lab::{Lab, Ran, best_level, has, has_full, has_program, holds, levels, need};

const DEBIANS_MAVEN: &str = "/usr/share/maven-repo";

pub const JAVA: &str = "import org.apache.commons.lang3.math.NumberUtils;
public class Sum { public static void main(String[] a) {
  var in = new java.util.Scanner(System.in);
  System.out.println(NumberUtils.toInt(in.next()) + NumberUtils.toInt(in.next()));
} }";

/// Writes a file in the reference and in the work of `right`, `broken` and `greedy`.
fn for_all(lab: &Lab, name: &str, text: &str) {
    for folder in ["solution", "class/right/lab", "class/broken", "class/greedy"] {
        lab.write(&format!("{folder}/{name}"), text);
    }
}

/// Nothing builds before the fetch. After it, `greedy` asks for more than the reference does.
fn grades(lab: &Lab, fetch: &mut Command, first_error: &str) {
    lab.judge("reference --check").exits(2).says("judge fetch");
    lab.judge("export student early").says("the export lacks them");
    Ran::of(fetch).exits(0);
    let store = std::fs::read(lab.path("dependencies/sum.tar")).unwrap();
    let report = lab.grade_and_hold();
    report.scores(&[("right", 100.0), ("broken", 0.0)]).held(&[("greedy", 0.0)]);
    holds(report.work("broken").to_string().as_str(), "compile-error");
    holds(
        lab.feedback("broken").lines().find(|line| line.contains("does not build")).unwrap(),
        first_error,
    );
    holds(&report.text("greedy"), "for want of a dependency");
    assert!(std::fs::read(lab.path("dependencies/sum.tar")).unwrap() == store);
    lab.judge("export student handout").exits(0);
    lab.judge("test class/right --config handout").exits(0);
}

#[test]
fn cmake_builds_a_tree_that_later_commands_can_use() {
    if !has("c") || !has_program("cmake") {
        return;
    }
    let groups = "[[problems.sum.groups]]\nname = 'sample'\n[[problems.sum.groups]]\nname = 'secret'\n\
                  [[problems.sum.groups]]\nname = 'again'\ncommand = ['cmake', '--build', 'build']";
    let lab = Lab::sum(&format!(
        "build = [['cmake', '-B', 'build'], ['cmake', '--build', 'build']]\nrun = ['build/sum']\n{groups}"
    ));
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\nadd_library(add SHARED add.c)\n\
                 set_target_properties(add PROPERTIES VERSION 1.0)\nadd_executable(sum sum.c)\ntarget_link_libraries(sum add)\n";
    for id in ["right/lab", "broken"] {
        lab.write(&format!("class/{id}/CMakeLists.txt"), lists)
            .write(&format!("class/{id}/add.c"), "int add(int a, int b) { return a + b; }");
        lab.write(&format!("class/{id}/sum.c"), "#include <stdio.h>\nint add(int, int);\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }");
    }
    lab.write(
        "class/right/lab/build/CMakeCache.txt",
        "CMAKE_HOME_DIRECTORY:INTERNAL=/Users/ada/lab",
    );
    lab.write("class/broken/add.c", "int add(int a, int b) { return c; }");
    for level in levels() {
        lab.judge(&format!("grade class --isolation {level}")).exits(0);
        lab.report().scores(&[("right", 100.0), ("broken", 0.0)]);
        holds(&lab.feedback("broken"), "It does not build: add.c:1:32: error:");
    }
}

#[test]
fn cargo() {
    if !has("rust") || !has_program("cargo") {
        return;
    }
    let lab = Lab::sum(
        "build = [['cargo', 'build']]\nrun = ['target/debug/sum']\nreference = 'solution'",
    );
    lab.write("registry/adder/Cargo.toml", "[package]\nname = 'adder'\nversion = '1.0.0'\n");
    lab.write("registry/adder/src/lib.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }");
    lab.write("registry/adder/.cargo-checksum.json", r#"{"files":{}}"#);
    lab.write(
        "home/config.toml",
        "[source]\ncrates-io.replace-with = 'near'\nnear.directory = 'registry'\n",
    );
    let manifest = "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\nadder = '1'\n";
    for_all(&lab, "Cargo.toml", manifest);
    let main = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
                println!(\"{}\", line.split(' ').map(|n| n.parse().unwrap()).fold(0, adder::add)); }";
    for_all(&lab, "src/main.rs", main);
    let vandal = "fn main() { assert!(std::fs::write(\"../store/cargo/adder/src/lib.rs\", \"\").is_err()); }";
    if best_level() != "none" {
        lab.write("class/right/lab/build.rs", vandal);
    }
    lab.write("class/broken/src/main.rs", "fn main() { oops(); }")
        .write("class/greedy/Cargo.toml", format!("{manifest}rand = '0.8'\n"));
    grades(&lab, lab.command("fetch").env("CARGO_HOME", lab.path("home")), "error[E0425]");
}

#[test]
fn npm() {
    if !has("javascript") || !has_program("npm") {
        return;
    }
    let lab = Lab::sum(
        "build = [['npm', 'ci'], ['npm', 'run', 'build']]\nrun = ['node', 'dist/sum.js']\nreference = 'solution'",
    );
    lab.write("package/package.json", r#"{"name": "adder", "version": "1.0.0"}"#)
        .write("package/index.js", "module.exports = (a, b) => +a + +b;");
    Ran::of(Command::new("tar").args(["czf", "adder.tgz", "package"]).current_dir(lab.path("")))
        .exits(0);
    // Tools keep their caches among the dependencies.
    let build = "node -e \"require('adder')\" && mkdir node_modules/.cache && node --check sum.js && mkdir dist && cp sum.js dist";
    let package = serde_json::json!({ "scripts": { "build": build }, "dependencies": { "adder": lab.path("adder.tgz") } });
    for_all(&lab, "package.json", &package.to_string());
    let main =
        "console.log(require('fs').readFileSync(0, 'utf8').split(' ').reduce(require('adder')));";
    for_all(&lab, "sum.js", main);
    lab.write("class/broken/sum.js", "let let;").write("class/broken/dist/sum.js", main);
    lab.write("class/right/lab/node_modules/adder/index.js", "module.exports = () => 0;");
    lab.write("class/greedy/sum.js", format!("require('left-pad');{main}"));
    grades(&lab, &mut lab.command("fetch"), "SyntaxError");
}

pub fn debians_version(artifact: &str) -> Option<String> {
    let versions = std::fs::read_dir(Path::new(DEBIANS_MAVEN).join(artifact)).ok()?.flatten();
    versions
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .find(|name| name.starts_with(char::is_numeric) && !name.ends_with('x'))
}

/// The problem `sum` for Maven, its `pom.xml`, and the command that fetches its dependencies.
pub fn maven_project() -> Option<(Lab, String, Command)> {
    let plugin = |name: &str| {
        let version = debians_version(&format!("org/apache/maven/plugins/{name}"))?;
        Some(format!(
            "<plugin><artifactId>{name}</artifactId><version>{version}</version></plugin>"
        ))
    };
    let plugins = plugin("maven-compiler-plugin").zip(plugin("maven-resources-plugin"));
    if !has("java")
        || !has_program("mvn")
        || !need("Debian's plug-ins for Maven", plugins.is_some())
    {
        return None;
    }
    let (compiler, resources) = plugins.unwrap();
    let jar = "{store}/maven/org/apache/commons/commons-lang3/debian/commons-lang3-debian.jar";
    let lab = Lab::sum(&format!(
        "build = [['./mvnw', 'compile']]\nrun = ['java', '-cp', 'target/classes:{jar}', 'Sum']\nreference = 'solution'\n"
    ));
    let place = format!("<id>central</id><url>file://{DEBIANS_MAVEN}</url>");
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>lab</groupId><artifactId>sum</artifactId><version>1</version>
        <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
        <dependencies><dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>debian</version></dependency></dependencies>
        <build><plugins>{compiler}{resources}</plugins></build></project>"
    );
    lab.write(
        "home/.m2/settings.xml",
        format!(
            "<settings><mirrors><mirror>{}<mirrorOf>*</mirrorOf></mirror></mirrors></settings>",
            place.replace("central", "near")
        ),
    );
    let mut fetch = lab.command("fetch");
    fetch.env("MAVEN_OPTS", format!("-Duser.home={}", lab.path("home").display()));
    Some((lab, pom, fetch))
}

#[test]
#[ignore = "slow"]
fn maven() {
    let Some((lab, pom, mut fetch)) = maven_project() else { return };
    for_all(&lab, "pom.xml", &pom);
    for_all(&lab, "src/main/java/Sum.java", JAVA);
    lab.write("class/broken/src/main/java/Sum.java", "class Sum { Oops a; }")
        .write("class/greedy/pom.xml", pom.replace("commons-lang3", "commons-text"));
    grades(&lab, &mut fetch, "Sum.java:[1,13] cannot find symbol");
}

#[test]
#[ignore = "slow"]
fn gradle() {
    let has_library = debians_version("org/apache/commons/commons-lang3").is_some();
    if !has("java") || !has_program("gradle") || !need("commons-lang3", has_library) || !has_full()
    {
        return;
    }
    // Gradle stores only what it has downloaded, so the folder is served on this machine's loopback.
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || server.incoming().flatten().for_each(serve_a_file));
    let lab = Lab::sum(
        "build = [['./gradlew', 'installDist']]\nrun = ['build/install/sum/bin/sum']\nreference = 'solution'",
    );
    let script = format!(
        "plugins {{ id 'application' }}\napplication.mainClass = 'Sum'\nrepositories {{ maven {{ url = 'http://{address}'; allowInsecureProtocol = true }} }}\n\
         dependencies {{ implementation 'org.apache.commons:commons-lang3:debian' }}\n"
    );
    for_all(&lab, "build.gradle", &script);
    for_all(&lab, "settings.gradle", "rootProject.name = 'sum'");
    for_all(&lab, "src/main/java/Sum.java", JAVA);
    lab.write("class/broken/src/main/java/Sum.java", "class Sum { Oops a; }")
        .write("class/greedy/build.gradle", script.replace("commons-lang3", "commons-text"));
    grades(&lab, &mut lab.command("fetch"), "Sum.java:1: error: cannot find symbol");
}

fn serve_a_file(mut client: std::net::TcpStream) {
    use std::io::{BufRead, BufReader, Write};
    let head: Vec<String> = BufReader::new(&client)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let mut words = head.first().into_iter().flat_map(|line| line.split(' '));
    let (method, path) = (words.next(), words.next().filter(|path| !path.contains("..")));
    let file = path.and_then(|path| std::fs::read(format!("{DEBIANS_MAVEN}{path}")).ok());
    let (status, body) = file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    let _ = write!(
        client,
        "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    let _ = client.write_all(if method == Some("GET") { &body } else { &[] });
}
