//! A tool that fails because the sandbox hides a folder of its own.

use crate::lab::{Lab, has_full, holds};

/// An interpreter of shell scripts that needs its `etc`, and does not say so.
fn odd_tool() -> Lab {
    let tool = Lab::empty();
    tool.write("etc/settings", "").write("data/unused", "");
    tool.script("bin/odd", "[ -e \"${0%/*}/../etc/settings\" ] || exit 9\nexec sh \"$@\"");
    tool
}

#[test]
fn work_is_ungraded_and_the_message_has_the_key_that_mends_it() {
    if !has_full() {
        return;
    }
    let tool = odd_tool();
    let key = format!("expose = [{:?}]", tool.path("etc").canonicalize().unwrap());
    for hello in ["", "hello = 'echo hello'"] {
        let run = format!("run = [{:?}, '{{main}}']", tool.path("bin/odd"));
        let lab = Lab::sum(&format!("[languages.odd]\nextensions = ['odd']\n{run}\n{hello}\n"));
        lab.write("class/right/sum.odd", "read a b; echo $((a + b))");
        lab.judge("grade class").exits(3).says(&format!("`{key}` under [languages.odd]"));
        assert_eq!(lab.report().score("right"), None);

        lab.write("judge.toml", lab.read("judge.toml") + &key)
            .write("class/fails/sum.odd", "exit 1");
        lab.grade().scores(&[("right", 100.0), ("fails", 0.0)]);
    }
}

#[test]
fn a_folder_is_named_if_the_reference_needs_it_and_never_on_a_students_word() {
    if !has_full() {
        return;
    }
    let elsewhere = Lab::empty();
    elsewhere.write("tables/rate", "1");
    let folder = elsewhere.path("tables").canonicalize().unwrap();
    let needs_it =
        format!("cat {}/rate >/dev/null || exit 1\nread a b; echo $((a + b))", folder.display());
    let lab = Lab::sum("reference = 'sum.sh'");
    lab.write("sum.sh", &needs_it).write("class/ada/sum.sh", &needs_it);
    lab.grade().all_score(0.0);
    holds(
        &lab.judge("reference").all(),
        &format!("`expose = [{folder:?}]` under [languages.shell]"),
    );
}
