//! How the GitHub Action and the recipes come by a binary. The "server" is a folder.

use std::process::Command;

use crate::lab::{Lab, PROJECT, Ran, has_program, holds};

const NAME: &str = "judge-1.2.3-x86_64-unknown-linux-gnu";
const RELEASE: &str = "server/staff/judge/releases/download/v1.2.3";

/// A release whose `judge` only prints a word, and its checksum.
fn released() -> (Lab, String) {
    let lab = Lab::empty();
    lab.script(&format!("{NAME}/judge"), "echo released").write("output", "").write("path", "");
    let pack = format!(
        "mkdir -p {RELEASE} && tar -czf {RELEASE}/{NAME}.tar.gz {NAME} && cd {RELEASE} && \
         sha256sum *.tar.gz | tee SHA256SUMS"
    );
    let sums = Ran::of(Command::new("sh").args(["-c", &pack]).current_dir(&lab.0)).exits(0).stdout;
    (lab, sums[..64].to_owned())
}

fn download(lab: &Lab, reference: &str, sha256: &str) -> Ran {
    let mut action = Command::new(format!("{PROJECT}/scripts/action-install"));
    action.arg("download").env_clear().envs([
        ("PATH", "/usr/bin:/bin"),
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
        ("GITHUB_ACTION_PATH", PROJECT),
        ("GITHUB_SERVER_URL", &format!("file://{}", lab.path("server").display())),
        ("JUDGE_REPOSITORY", "staff/judge"),
        ("JUDGE_REF", reference),
        ("JUDGE_SHA256", sha256),
    ]);
    let files = [("RUNNER_TEMP", "temp"), ("GITHUB_OUTPUT", "output"), ("GITHUB_PATH", "path")];
    Ran::of(action.envs(files.map(|(variable, name)| (variable, lab.path(name)))))
}

fn has_tools() -> bool {
    ["curl", "git", "sha256sum"].into_iter().all(has_program)
}

#[test]
fn the_action_takes_a_release_only_with_its_checksum() {
    if !has_tools() {
        return;
    }
    let (lab, sha256) = released();
    download(&lab, "v1.2.3", &"0".repeat(64)).exits(1).says("does not have the checksum");
    assert!(!lab.path("temp/judge/bin/judge").exists());
    for given in ["", &sha256] {
        download(&lab, "v1.2.3", given).exits(0);
        let judge = format!("{}/judge", lab.read("path").lines().last().unwrap());
        Ran::of(&mut Command::new(judge)).says("released");
        assert_eq!(lab.read("output"), "", "nothing is to be built");
    }
    lab.write(&format!("{RELEASE}/SHA256SUMS"), "");
    download(&lab, "v1.2.3", "").exits(1);
}

#[test]
fn without_a_release_the_action_asks_for_a_cached_build() {
    if !has_tools() {
        return;
    }
    let (lab, _) = released();
    download(&lab, "main", "").exits(0);
    download(&lab, "v9.9.9", "").exits(0).says("built from source");
    let output = lab.read("output");
    let keys: Vec<&str> = output.lines().collect();
    holds(keys[0], "key=judge-x86_64-unknown-linux-gnu-");
    assert_eq!(keys, [keys[0]; 2]);
}

#[test]
fn the_gitlab_recipes_take_a_release_only_with_its_checksum() {
    if !has_tools() {
        return;
    }
    for (recipe, job) in [("student", "test"), ("staff", "default")] {
        let text = std::fs::read_to_string(format!("{PROJECT}/docs/recipes/gitlab-{recipe}.yml"));
        let recipe: serde_json::Value = serde_saphyr::from_str(&text.unwrap()).unwrap();
        let script = format!("{}\njudge", recipe[job]["before_script"][0].as_str().unwrap());
        let (lab, sha256) = released();
        let run = |sha256: &str| {
            let address = format!("file://{}/{NAME}.tar.gz", lab.path(RELEASE).display());
            let mut shell = Command::new("bash");
            shell.args(["-ec", &script]).current_dir(&lab.0);
            Ran::of(shell.env("JUDGE_URL", address).env("JUDGE_SHA256", sha256))
        };
        run(&"0".repeat(64)).exits(1);
        run(&sha256).exits(0).says("released");
    }
}

#[test]
fn a_gradescope_export_takes_its_binary_out_of_a_wheel() {
    let lab = Lab::sum("");
    let mut for_x86 = b"\x7fELF".to_vec();
    for_x86.resize(18, 0);
    for_x86.extend(b"\x3e of the wheel");
    let wheel = |name: &str, binary: &[u8]| {
        lab.write(&format!("judge_grader-1.data/scripts/{name}"), binary);
        let pack = "-m zipfile --create judge.whl judge_grader-1.data";
        Ran::of(Command::new("python3").args(pack.split(' ')).current_dir(&lab.0)).exits(0);
        std::fs::remove_dir_all(lab.path("judge_grader-1.data")).unwrap();
        lab.judge("export gradescope --binary judge.whl")
    };
    wheel("judge.exe", b"MZ").exits(2).says("it is not for x86-64 Linux");
    wheel("other", &for_x86).exits(2).says("not a wheel of judge");
    wheel("judge", &for_x86).exits(0);
    let unpack = ["-m", "zipfile", "--extract", "autograder.zip", "unpacked"];
    Ran::of(Command::new("python3").args(unpack).current_dir(&lab.0)).exits(0);
    assert_eq!(std::fs::read(lab.path("unpacked/judge")).unwrap(), for_x86);
}
