//! Where the token goes, and what becomes of one that will not do.

use std::fs;
use std::io::{ErrorKind, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::site::*;

#[track_caller]
fn other_origin_never_saw_the_token(site: &Site) -> usize {
    let requests = site.requests();
    assert!(requests.iter().all(|request| request["token_in_url"] == false), "{requests:?}");
    let elsewhere = Vec::from_iter(requests.iter().filter(|request| request["origin"] == "files"));
    assert!(elsewhere.iter().all(|request| request["token"] == false), "{elsewhere:?}");
    elsewhere.len()
}

#[test]
fn the_token_is_in_no_log_report_export_or_sandbox() {
    let spy = "env\ncat /proc/$PPID/environ 2>/dev/null | tr '\\0' '\\n' | grep LMS\n";
    let spy = format!("({spy}) | grep -a -e LMS -e s3cr\necho looked\n");
    let newer = json!({ "newer": true });
    for (system, settings) in [(Canvas, json!({})), (Canvas, newer), (Moodle, json!({}))] {
        let site = Site::new(system, settings, &[student(ADA, &spy), student(BO, RIGHT)]);
        site.fail(json!({ "how": "drop-before", "match": site.download_label() }));
        let lines = [
            "pull class",
            "grade class --isolation none",
            "grade class",
            "push --yes",
            "export student for-students",
        ];
        let said = lines.map(|line| site.judge(&format!("{line} --verbose")).exits(0).all());
        holds(&site.feedback(ADA), "looked");
        site.has_scores(&[(BO, 100.0)]);
        let everything = said.concat() + &site.all_in("") + &site.tell("state").to_string();
        lacks(&everything, SECRET);
        lacks(&everything, "v3r1f13r");
        assert_eq!(other_origin_never_saw_the_token(&site) > 0, system == Canvas);
    }
}

#[test]
fn a_download_that_fails_does_not_show_what_authorises_it() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[student(ADA, RIGHT)]);
        for how in ["drop-before", "500-before", "html", "truncated"] {
            site.fail(json!({ "how": how, "match": site.download_label(), "times": 99 }));
            let everything = site.judge("pull class --verbose").exits(3).all() + &site.all_in("");
            lacks(&everything, SECRET);
            lacks(&everything, "v3r1f13r");
            site.tell("recover");
        }
    }
}

#[test]
fn an_address_on_another_origin_gets_no_token_and_makes_no_smaller_class() {
    let of_canvas = json!({ "page_size": 1, "next_on_other_origin": true });
    let of_moodle = json!({ "files_on_other_origin": true });
    for (system, settings) in [(Canvas, of_canvas), (Moodle, of_moodle)] {
        let site = Site::new(system, settings, &[student(ADA, RIGHT), student(BO, RIGHT)]);
        assert_ne!(site.pull().code, Some(0));
        other_origin_never_saw_the_token(&site);
    }
}

fn log_in(site: &Site, token: &str) -> Option<i32> {
    let mut command = site.command("login");
    command.env_remove("JUDGE_LMS_TOKEN").stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.take().unwrap(), "{token}").unwrap();
    let output = child.wait_with_output().unwrap();
    lacks(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), SECRET);
    output.status.code()
}

#[test]
fn login_keeps_a_good_token_for_its_owner_and_its_origin_alone() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[student(ADA, RIGHT)]);
        let pull = || Ran::of(site.command("pull class").env_remove("JUDGE_LMS_TOKEN"));
        pull().exits(2).says("judge login");
        assert_eq!(log_in(&site, &format!("{SECRET}nobody")), Some(2));
        assert!(!site.all_in("").contains(SECRET));
        assert_eq!(log_in(&site, &format!(" {TOKEN}\r")), Some(0));
        pull().exits(0);
        site.judge_as("nobody", "pull class").exits(2);

        for (path, _) in site.lab.tree("").iter().filter(|(_, text)| text.contains(TOKEN)) {
            assert!(path.starts_with("user-config/judge"), "{}", path.display());
            assert_eq!(
                fs::metadata(site.lab.path("").join(path)).unwrap().permissions().mode() & 0o77,
                0
            );
        }
        let other = Site::new(system, json!({}), &[]);
        site.lab.write("judge.toml", other.lab.read("judge.toml"));
        Ran::of(site.command("pull other").env_remove("JUDGE_LMS_TOKEN")).exits(2);
        assert!(other.requests().iter().all(|request| request["token"] == false));
    }
}

#[test]
fn plain_http_is_refused_for_any_host_but_loopback() {
    let site = Site::new(Canvas, json!({}), &[]);
    // Whatever judge might send would come here, as to a proxy, and go no further.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    for host in ["lms.invalid", "localhost.invalid", "127.0.0.1.invalid", "127.0.0.1@lms.invalid"] {
        let url = format!("http://{host}/courses/310/assignments/7712");
        site.lab.write("judge.toml", format!("[lms]\nurl = '{url}'\n[problems.sum]"));
        let mut command = site.command("pull class");
        command.env("ALL_PROXY", &address).env("JUDGE_LMS_TIMEOUT_MS", "100");
        Ran::of(command.env_remove("NO_PROXY").env_remove("no_proxy")).exits(2).says("url");
    }
    assert_eq!(proxy.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_token_without_the_right_to_grade_gets_an_error_and_no_empty_class() {
    let newer = json!({ "newer": true });
    for (system, settings) in [(Canvas, json!({})), (Canvas, newer), (Moodle, json!({}))] {
        let site = Site::graded(system, settings, &[student(ADA, RIGHT)]);
        let pulled = site.lab.tree("class");
        for role in ["student", "outsider", "viewer", "expired", "expired"] {
            println!("as {role}");
            site.requests();
            lacks(&site.judge_as(role, "pull class").exits(2).all(), SECRET);
            assert!(site.requests().len() < 8, "a refusal is not repeated");
            site.judge_as(role, "push --yes").exits(2);
        }
        site.wrote_nothing();
        assert_eq!(site.lab.tree("class"), pulled);
    }
}

#[test]
fn a_canvas_that_does_not_tell_a_tokens_rights_can_be_used() {
    let site = Site::graded(Canvas, json!({ "tells_rights": false }), &[student(ADA, RIGHT)]);
    site.judge_as("student", "pull class").exits(2);
    site.judge_as("viewer", "push --yes").exits(3).says(NAMES[0]);
    site.wrote_nothing();
    site.push().exits(0);
}

#[test]
fn a_class_in_which_nobody_has_handed_in_is_no_error() {
    for system in BOTH {
        let site = Site::graded(system, json!({}), &[absent(ADA), absent(BO)]);
        site.judge("push --early --yes").exits(0);
        site.push().exits(0);
        site.wrote_nothing();
    }
}
