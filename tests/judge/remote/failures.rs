//! Whichever request fails, and however, running again comes to the same end and posts nothing twice.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use super::site::*;

/// A `stall` lasts until judge is killed.
const KILLED: [&str; 1] = ["stall-after"];
const OTHERS: [&str; 9] = [
    "500-after",
    "drop-after",
    "403",
    "truncated",
    "html",
    "429",
    "500-before",
    "drop-before",
    "stall-before",
];

/// For a request that changes nothing, the last four are the same as others.
fn that_differ_for<'f>(
    request: &Value,
    failures: &'f [&'f str],
) -> impl Iterator<Item = &'f &'f str> {
    let label = request["label"].as_str().unwrap();
    let writes = ["PUT", "save", "upload", "comments/files"].iter().any(|it| label.contains(it));
    failures.iter().filter(move |how| writes || !OTHERS[5..].contains(how))
}

fn class() -> [Value; 3] {
    let twice = with_attempts(BO, [attempt(WRONG, DUE - DAY), attempt(PARTLY, DUE + HOUR)]);
    [student(ADA, RIGHT), twice.with("due", DUE + DAY), absent(CY)]
}

/// Gives the exit code, unless it was killed.
fn run_into(site: &Site, line: &str, how: &str, at: usize) -> Option<i32> {
    site.fail(json!({ "how": how, "at": at }));
    let mut command = site.command(line);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    if how.starts_with("stall") {
        while site.tell("stalled") == false && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
    }
    let code = child.wait().unwrap().code();
    site.tell("recover");
    assert!(matches!(code, None | Some(0 | 2 | 3)), "{code:?}");
    code
}

fn sweep_pull(system: System, failures: &[&str]) {
    let settings = if system == Canvas { json!({ "page_size": 2 }) } else { json!({}) };
    let site = Site::new(system, settings, &class());
    site.configure(TEN_A_DAY).pull().exits(0);
    let (whole, requests) = (site.lab.tree("class"), site.requests());
    for (index, request) in requests.iter().enumerate() {
        for how in that_differ_for(request, failures) {
            let case = format!("{how} at request {}, {}", index + 1, request["label"]);
            let _ = fs::remove_dir_all(site.lab.path("class"));
            let code = run_into(&site, "pull class", how, index + 1);
            if code != Some(0) {
                assert!(!["429", "403"].contains(how), "{case}: it has to wait and go on");
                assert_eq!(site.pull().code, Some(0), "{case}");
            }
            assert_eq!(site.lab.tree("class"), whole, "{case}");
            assert!(site.downloads() <= 4, "{case}: at most one of three files is fetched again");
        }
    }
}

/// Puts the results and the pulled folder back as they were, without any record of a push.
fn put_back(site: &Site, files: &[(std::path::PathBuf, Vec<u8>)]) {
    for (path, _) in site.lab.tree("") {
        if files.iter().all(|(known, _)| *known != path) {
            fs::remove_file(site.lab.path("").join(path)).unwrap();
        }
    }
    for (path, bytes) in files {
        let path = site.lab.path("").join(path);
        if fs::read(&path).ok().as_ref() != Some(bytes) {
            fs::write(path, bytes).unwrap();
        }
    }
}

/// It ends with a push that nothing disturbs.
fn sweep_push(site: &Site, line: &str, failures: &[&str]) {
    let read = |(path, _)| (fs::read(site.lab.path("").join(&path)).unwrap(), path);
    let files = site.lab.tree("").into_iter().map(read);
    let files = Vec::from_iter(files.map(|(bytes, path)| (path, bytes)));
    site.written();
    site.requests();
    site.tell("save");
    site.judge(line).exits(0);
    let (state, requests) = (site.tell("state"), site.requests());
    let writes = sorted_writes(site);
    assert!(!writes.is_empty());
    for (index, request) in requests.iter().enumerate() {
        for how in that_differ_for(request, failures) {
            let case = format!("{how} at request {}, {}", index + 1, request["label"]);
            site.tell("restore");
            put_back(site, &files);
            let code = run_into(site, line, how, index + 1);
            if code != Some(0) {
                assert!(!["429", "403"].contains(how), "{case}: it has to wait and go on");
                let again = site.judge(line);
                assert_eq!(again.code, Some(0), "{case}: {}", again.all());
            }
            assert_eq!(site.tell("state"), state, "{case}");
            assert_eq!(sorted_writes(site), writes, "{case}");
        }
    }
    site.tell("restore");
    put_back(site, &files);
    site.judge(line).exits(0);
}

fn sorted_writes(site: &Site) -> Vec<String> {
    let writes = site.tell("writes");
    let mut writes = Vec::from_iter(writes.as_array().unwrap().iter().map(Value::to_string));
    writes.sort();
    writes
}

/// On Moodle, Bo's feedback has to go beside a teacher's comment and file.
fn ready_to_push(system: System) -> Site {
    let settings = if system == Moodle { json!({ "feedback_files": true }) } else { json!({}) };
    let site = Site::graded(system, settings, &class());
    site.teacher_comments(BO, "Better");
    site.teacher_attaches(BO, "notes.txt", "By hand");
    site
}

#[test]
fn a_pull_that_is_killed_at_any_request_resumes() {
    for system in BOTH {
        sweep_pull(system, &KILLED);
    }
}

#[test]
fn a_push_that_is_killed_at_any_request_posts_nothing_twice() {
    for system in BOTH {
        sweep_push(&ready_to_push(system), "push --yes", &KILLED);
    }
}

#[test]
#[ignore = "slow"]
fn a_pull_comes_through_every_failure_at_every_request() {
    for system in BOTH {
        sweep_pull(system, &OTHERS);
    }
}

#[test]
#[ignore = "slow"]
fn a_push_comes_through_every_failure_at_every_request() {
    for system in BOTH {
        sweep_push(&ready_to_push(system), "push --yes", &OTHERS);
    }
}

#[test]
#[ignore = "slow"]
fn early_feedback_groups_and_regrades_come_through_a_lost_reply_at_every_request() {
    let lost = ["drop-after", "stall-after"];
    for system in BOTH {
        let class =
            [student(ADA, PARTLY).with("group", group(31)), absent(BO).with("group", group(31))];
        let site = Site::graded(system, json!({ "groups": true }), &class);
        sweep_push(&site, "push --early --yes", &lost);
        sweep_push(&site, "push --yes", &lost);
        site.hands_in(BO, RIGHT);
        site.pull_and_grade();
        sweep_push(&site, "push --yes", &lost);
    }
}

#[test]
#[ignore = "slow"]
fn posts_that_moodle_does_not_show_come_through_a_kill_at_every_request() {
    let killed = ["stall-before", "stall-after"];
    for settings in [
        json!({ "workflow": true }),
        json!({ "feedback_comments": false }),
        json!({ "blind": true }),
    ] {
        println!("{settings}");
        let site = Site::graded(Moodle, settings, &[student(ADA, PARTLY)]);
        sweep_push(&site, "push --yes", &killed);
        site.hands_in_again(ADA, RIGHT);
        site.pull_and_grade();
        sweep_push(&site, "push --yes", &killed);
    }
}

#[test]
fn throttling_is_waited_out_and_a_server_that_stays_down_is_given_up_on() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &class());
        for how in ["429", "403"] {
            site.fail(json!({ "how": how, "at": 2, "times": 3 }));
            site.pull().exits(0);
            site.tell("recover");
        }
        let pulled = site.lab.tree("class");
        for how in ["429", "500-before", "drop-before"] {
            site.fail(json!({ "how": how, "at": 3, "times": 1_000_000 }));
            site.pull().exits(3);
            assert_ne!(site.push().code, Some(0));
            site.tell("recover");
        }
        assert_eq!(site.lab.tree("class"), pulled);

        site.fail(json!({ "how": "403", "match": site.save_label(), "times": 3 }));
        site.push().exits(0);
        site.has_scores(&[(ADA, 100.0), (BO, 40.0)]);
    }
}

#[test]
fn a_request_that_is_never_answered_times_out() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[student(ADA, RIGHT)]);
        site.fail(json!({ "how": "stall-after", "match": site.save_label() }));
        Ran::of(site.command("push --yes").env("JUDGE_LMS_TIMEOUT_MS", "500"));
        site.push().exits(0);
        assert_eq!(site.tell("writes").as_array().unwrap().len(), site.either(2, 1));
    }
}

#[test]
fn a_save_that_is_answered_but_not_carried_out_is_named_and_the_rest_go_on() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[student(ADA, RIGHT), student(BO, RIGHT)]);
        site.fail(json!({ "how": "html", "match": site.save_label() }));
        let pushed = site.push();
        site.has_scores(&[(BO, 100.0)]);
        let is_saved = site.of(ADA)["score"] == 100.0;
        pushed.exits(if is_saved { 0 } else { 3 });
    }
}
