//! Git clones, as they were when they were due.

use std::process::Command;

use crate::archives::zip;
use crate::downloads::{LATE, WRONG};
use crate::lab::*;

const EARLY: &str = "2031-02-14T12:00:00-06:00";
const WEEK_LATE: &str = "2031-02-21T12:00:00-06:00";
const AT_DUE: &str = "grade class --at-due";

fn git(lab: &Lab, clone: &str, date: &str, line: &str) -> String {
    let mut git = Command::new("git");
    git.current_dir(lab.path(&format!("class/{clone}")));
    git.args(["-c", "user.name=Sample", "-c", "user.email=sample@example.edu"]);
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_AUTHOR_DATE", date);
    let ran = Ran::of(git.env("GIT_COMMITTER_DATE", date).args(line.split(' '))).exits(0);
    ran.stdout.trim().to_owned()
}

/// Returns the commit's id.
fn commit(lab: &Lab, clone: &str, date: &str, source: &str) -> String {
    lab.write(&format!("class/{clone}/sum.py"), source);
    for line in ["init -q", "add -A", "commit -q --allow-empty -m work"] {
        git(lab, clone, date, line);
    }
    git(lab, clone, date, "rev-parse HEAD")
}

/// With the ids of the two commits of `mended`.
fn class() -> Option<(Lab, [String; 2])> {
    has_program("git").then(|| {
        let lab = Lab::sum(&format!("{LATE}grace = '5m'\n"));
        commit(&lab, "punctual", "2031-02-15T05:05:00Z", SUM);
        let ids = [commit(&lab, "mended", EARLY, WRONG), commit(&lab, "mended", WEEK_LATE, SUM)];
        git(&lab, "mended", EARLY, "gc -q");
        (lab, ids)
    })
}

#[test]
fn a_clone_is_graded_as_it_was_due_and_later_commits_are_flagged() {
    let Some((lab, ids)) = class() else { return };
    lab.judge("grade class").exits(0).says("mended: 1 commit is dated after the due time");
    lab.report().all_score(100.0);
    assert_eq!(lab.report().student("punctual")["attention"].to_string(), "[]");

    commit(&lab, "absent", WEEK_LATE, SUM);
    lab.write("class/plain/sum.py", SUM).write("class/punctual/sum.py", "not committed");
    let ran = lab.judge(AT_DUE).exits(0).says("can be forged").says("plain: this is no git clone");
    ran.says("absent: 1 commit is dated after").says("mended: 1 commit is dated after");
    let report = lab.report();
    report.scores(&[("punctual", 100.0), ("mended", 25.0), ("plain", 100.0)]);
    assert_eq!(report.student("mended")["commit"]["id"], ids[0]);
    assert_eq!(report.student("absent")["status"], "missing");
    holds(&lab.feedback("mended"), &ids[0][..12]);
}

#[test]
fn an_extension_moves_the_commit_for_a_whole_team() {
    let Some((lab, _)) = class() else { return };
    let grade = format!("{AT_DUE} --roster roster.csv");
    lab.write("roster.csv", "folder,login\nmended,ada\nmended,bo\npunctual,cy\n")
        .judge(&grade)
        .exits(0);
    lab.report().scores(&[("ada", 25.0), ("bo", 25.0)]);
    lab.write(
        "overrides.toml",
        "[[override]]\nstudent = 'bo'\nreason = 'ill'\ndue = 2031-02-22 23:00:00",
    );
    lab.judge("report").exits(3).says("another commit counts");
    lab.judge("grade class --roster roster.csv --student mended")
        .exits(2)
        .says("made with --at-due");
    for grade in [format!("{grade} --student ada"), grade] {
        lab.judge(&grade).exits(0);
        lab.report().scores(&[("ada", 100.0), ("bo", 100.0), ("punctual", 100.0)]);
    }
}

#[test]
fn a_roster_pins_commits_whatever_their_dates() {
    let Some((lab, ids)) = class() else { return };
    commit(&lab, "mended", EARLY, "print(0)\n# with a forged date\n");
    lab.judge(AT_DUE)
        .exits(3)
        .says("is dated before the due time, but holds work dated 2031-02-21");
    let roster = format!("folder,login,commit\nmended,ada,{}\npunctual,cy,0123456\n", &ids[1][..7]);
    lab.write("roster.csv", roster)
        .judge("grade class --roster roster.csv")
        .exits(3)
        .says("no single commit 0123456");
    assert_eq!(lab.report().scores(&[("mended", 100.0)]).student("mended")["commit"]["id"], ids[1]);
}

#[test]
fn nothing_in_a_repository_runs_a_command_or_hides_a_file() {
    let Some((lab, _)) = class() else { return };
    lab.write("class/punctual/.gitattributes", "* export-ignore filter=x diff=x\n");
    commit(&lab, "punctual", EARLY, SUM);
    let command =
        lab.script("trap", &format!("touch {}", lab.path("sprung").display())).path("trap");
    let keys = [
        "core.fsmonitor",
        "core.pager",
        "core.sshCommand",
        "filter.x.smudge",
        "diff.x.textconv",
        "gpg.program",
    ];
    for key in keys {
        git(&lab, "punctual", EARLY, &format!("config {key} {}", command.display()));
    }
    lab.judge(AT_DUE).exits(0);
    lab.report().scores(&[("punctual", 100.0)]);
    assert!(!lab.path("sprung").exists());
}

#[test]
fn a_repository_that_leads_elsewhere_or_is_not_whole_is_ungraded() {
    let Some((lab, _)) = class() else { return };
    lab.write("class/pointer/.git", "gitdir: ../punctual/.git\n").write("class/linked/README", "");
    std::os::unix::fs::symlink("../punctual/.git", lab.path("class/linked/.git")).unwrap();
    git(&lab, "", EARLY, "clone -q --shared punctual shared");
    git(
        &lab,
        "",
        EARLY,
        &format!("clone -q --depth 1 file://{} shallow", lab.path("class/mended").display()),
    );
    commit(&lab, "lfs", EARLY, "version https://git-lfs.github.com/spec/v1\n");
    commit(&lab, "swapped", EARLY, WRONG);
    let [wrong, right] = ["swapped", "punctual"].map(|clone| {
        let id = git(&lab, clone, EARLY, "rev-parse HEAD:sum.py");
        lab.path(&format!("class/{clone}/.git/objects/{}/{}", &id[..2], &id[2..]))
    });
    std::fs::remove_file(&wrong).and_then(|()| std::fs::copy(right, wrong)).unwrap();

    lab.judge(AT_DUE)
        .exits(3)
        .says("points to files elsewhere")
        .says("--unshallow")
        .says("Git LFS");
    for id in ["pointer", "linked", "shared", "shallow", "lfs", "swapped"] {
        assert_eq!(lab.report().student(id)["status"], "ungraded", "{id}");
    }
}

#[test]
fn clones_are_read_in_a_zip_one_folder_down_and_with_either_hash() {
    let Some((lab, _)) = class() else { return };
    lab.write("class/deep/repo/sum.py", "");
    git(&lab, "deep/repo", EARLY, "init -q --object-format=sha256");
    commit(&lab, "deep/repo", EARLY, SUM);
    commit(&lab, "deep/repo", WEEK_LATE, WRONG);
    let files = lab.tree("class").into_iter().map(|(path, _)| path.to_str().unwrap().to_owned());
    let files = Vec::from_iter(
        files.map(|name| (std::fs::read(lab.path("class").join(&name)).unwrap(), name)),
    );
    lab.write(
        "class.zip",
        zip(&Vec::from_iter(files.iter().map(|(bytes, name)| (&**name, bytes)))),
    );
    for class in ["class", "class.zip"] {
        lab.judge(&format!("grade {class} --at-due")).exits(0);
        lab.report().scores(&[("punctual", 100.0), ("mended", 25.0), ("deep", 100.0)]);
    }
}

#[test]
fn at_due_needs_a_due_time_and_clones() {
    let lab = Lab::sum("");
    lab.write("class/ada/sum.py", SUM).judge(AT_DUE).exits(2).says("--at-due needs a due time");
    lab.write("judge.toml", format!("[problems.sum]\n{LATE}"));
    lab.judge(AT_DUE).exits(2).says("--at-due needs git clones");
}

#[test]
fn better_work_on_another_branch_holds_the_score() {
    if !has_program("git") {
        return;
    }
    let lab = Lab::sum(LATE);
    for (id, date, source) in [
        ("aside", EARLY, SUM),
        ("late", WEEK_LATE, SUM),
        ("worse", EARLY, "print()"),
        ("undone", EARLY, SUM),
    ] {
        commit(&lab, id, EARLY, WRONG);
        git(&lab, id, date, "checkout -q -b work");
        commit(&lab, id, date, source);
        git(&lab, id, date, "checkout -q -");
    }
    for line in ["update-ref refs/remotes/origin/main work", "branch -q -D work", "gc -q"] {
        git(&lab, "aside", EARLY, line);
    }
    commit(&lab, "unborn", EARLY, SUM);
    for line in ["checkout -q --orphan other", "rm -q -f sum.py"] {
        git(&lab, "unborn", EARLY, line);
    }
    git(&lab, "undone", EARLY, "merge -q --no-ff work");
    commit(&lab, "undone", EARLY, WRONG);
    lab.judge(AT_DUE).exits(3).says("the branch origin/main would get 100 / 100");
    let counted = [("late", 25.0), ("worse", 25.0), ("undone", 25.0)];
    lab.report().held(&[("aside", 25.0), ("unborn", 0.0)]).scores(&counted);
    lab.grade_and_hold().held(&[("aside", 25.0), ("late", 25.0), ("unborn", 0.0)]);
}
