//! What is run again and what is not. The programs log each run to a file, so these use `none`.

use std::fs;
use std::process::Stdio;

use crate::lab::*;

const GRADE: &str = "grade class --isolation none";

fn logging(lab: &Lab) -> String {
    format!(
        "line = input()\nprint(line, file=open({:?}, 'a'))\nprint(sum(map(int, line.split())))\n",
        lab.path("log")
    )
}

/// How many runs a command makes.
fn runs(lab: &Lab, line: &str) -> usize {
    lab.write("log", "").judge(line).exits(0);
    lab.read("log").lines().count()
}

fn graded_once() -> Lab {
    let lab = Lab::sum("");
    lab.write("class/a/sum.py", logging(&lab)).write("class/twin/sum.py", logging(&lab));
    assert_eq!(runs(&lab, GRADE), 4, "identical submissions run once");
    lab
}

#[test]
fn a_new_golden_comparison_or_weight_repeats_only_a_new_first_failure() {
    let lab = graded_once();
    let first = lab.tree("results");
    assert_eq!(runs(&lab, GRADE), 0);
    assert_eq!(lab.tree("results"), first);
    let weights = "[[problems.sum.groups]]\nname = 'sample'\npoints = \
                   1\n[[problems.sum.groups]]\nname = 'secret'\npoints = 3";
    lab.write("judge.toml", format!("[problems.sum]\ncompare = 'tokens'\n{weights}"))
        .write("fixtures/sum/secret/1.ans", "8");
    assert_eq!((runs(&lab, GRADE), lab.report().score("a")), (4, Some(3.0)));
    assert_eq!(lab.read("log"), "7001 1\n".repeat(4), "only the new failure is confirmed");
    assert_eq!(runs(&lab, GRADE), 0);
}

#[test]
fn anything_that_could_change_a_run_repeats_it() {
    let lab = graded_once();
    assert_eq!(runs(lab.case("sum/secret/1", "1 1", "2"), GRADE), 1);
    assert_eq!(runs(lab.write("class/a/sum.py", logging(&lab) + "# changed"), GRADE), 4);
    fs::rename(lab.path("class/a/sum.py"), lab.path("class/a/Sum.py")).unwrap();
    assert_eq!(runs(&lab, GRADE), 4);
    let python = "[languages.python3]";
    let version = format!("{python}\nversion = ['cat', {:?}]", lab.path("version"));
    for config in
        ["limits.time = '3s'", "input_file = 'in'", &format!("{python}\nenv.A = 'b'"), &version]
    {
        assert_eq!(
            runs(
                lab.write("version", "1").write("judge.toml", format!("[problems.sum]\n{config}")),
                GRADE
            ),
            8,
            "{config}"
        );
    }
    assert_eq!(runs(lab.write("version", "2"), GRADE), 8);
    assert_eq!(runs(&lab, &format!("{GRADE} --no-cache")), 8);
    if best_level() != "none" {
        assert_eq!(lab.grade().score("a"), Some(0.0), "in the sandbox the log is out of reach");
    }
}

#[test]
fn a_build_is_not_repeated_for_a_new_case() {
    let lab = Lab::sum("");
    let build = format!(
        "build = ['sh', '-c', 'echo >> $0; cp $1 $2/p', {:?}, '{{main}}', '{{out}}']",
        lab.path("log")
    );
    lab.write(
        "judge.toml",
        format!(
            "[problems.sum]\n[languages.sh]\nextensions = ['sh']\n{build}\nrun = ['sh', \
             '{{out}}/p']"
        ),
    );
    assert_eq!(runs(lab.write("class/a.sh", "read a b; echo $((a + b))"), GRADE), 1);
    assert_eq!(
        (runs(lab.case("sum/secret/9", "4 5", "9"), GRADE), lab.report().score("a")),
        (0, Some(100.0))
    );
}

#[test]
fn the_cache_may_be_damaged_cleared_or_bounded() {
    let lab = graded_once();
    lab.tree(".judge").iter().for_each(|(path, text)| {
        _ = lab.write(&format!(".judge/{}", path.display()), text.replace('7', "8"))
    });
    assert_eq!(runs(&lab, GRADE), 4);
    lab.report().all_score(100.0);
    lab.judge("cache --clear").exits(0).says("holds 0 bytes");
    assert_eq!(
        runs(lab.write("judge.toml", "cache_size = '600B'\n[problems.sum]"), GRADE).min(4),
        4
    );
    assert!(
        lab.tree(".judge")
            .iter()
            .map(|(path, _)| fs::metadata(lab.path(".judge").join(path)).unwrap().len())
            .sum::<u64>()
            <= 602
    );
    lab.judge(&format!("{GRADE} --cache-dir judge.toml"))
        .exits(0)
        .says("cannot write to the cache");
}

#[test]
fn a_killed_run_resumes_and_two_at_once_agree() {
    let lab = Lab::sum("limits.time = '20s'");
    let waits = format!(
        "import os, time\nwhile line == '7003 2' and not os.path.exists({:?}): time.sleep(0.02)",
        lab.path("go")
    );
    lab.write("class/a.py", logging(&lab) + &waits).write("log", "");
    let mut judge = lab
        .command(&format!("{GRADE} --jobs 1"))
        .env("TMPDIR", lab.path(""))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the third case runs", || lab.read("log").contains("7003"));
    judge.kill().and_then(|()| judge.wait()).unwrap();
    assert_eq!(runs(lab.write("go", ""), GRADE), 2);

    (0..20)
        .for_each(|n| _ = lab.case(&format!("sum/secret/n{n}"), format!("{n} 0"), n.to_string()));
    std::thread::scope(|scope| {
        ["x", "y"]
            .map(|out| (out, &lab))
            .map(|(out, lab)| {
                scope.spawn(move || lab.judge(&format!("{GRADE} --out {out}")).exits(0))
            })
            .len()
    });
    ["x", "y"].iter().for_each(|out| Report::at(&lab.path(out)).all_score(100.0));
    assert_eq!(runs(&lab, GRADE), 0);
}

#[test]
fn a_regrade_says_whose_score_moved_and_why() {
    let lab = Lab::sum("");
    let weights = |sample| {
        format!(
            "[problems.sum]\ngroups = [{{ name = 'sample', points = {sample} }}, {{ name = \
             'secret', points = 30 }}]"
        )
    };
    lab.write("judge.toml", weights(10))
        .write("class/a.py", SUM)
        .write("class/b.py", "print(3)")
        .grade();
    lab.judge("grade class").exits(0).says("No score changed");
    let ran = lab.write("fixtures/sum/secret/2.ans", "3").judge("grade class").exits(0);
    ran.says("secret/2 now wrong answer\n    a: 40 / 40 → 30 / 40")
        .says("secret/2 now accepted\n    b: 10 / 40 → 20 / 40");
    lab.write("judge.toml", weights(20))
        .judge("grade class")
        .exits(0)
        .says("sample is worth 20, not 10\n    a: 30 / 40 → 40 / 50\n    b:");
}

#[test]
fn another_class_in_the_same_folder_is_not_said_to_be_unchanged() {
    let lab = Lab::sum("");
    lab.write("class/a.py", SUM).write("other/b.py", SUM).grade();
    assert!(!lab.judge("grade other").exits(0).all().contains("No score changed"));
}
