//! What `judge pull` brings, and what it leaves alone.

use std::fs;

use super::site::*;

#[test]
fn every_student_comes_once_from_every_page_and_nobody_else_does() {
    for system in BOTH {
        let mut class = vec![
            student(ADA, RIGHT).with("sections", 2),
            student(BO, PARTLY),
            absent(CY).with("looked", true),
            student(DI, RIGHT).with("inactive", true),
            student(ED, WRONG).with("name", NAMES[0]),
            absent(FAY),
        ];
        if system == Canvas {
            class.push(student(GUS, RIGHT).with("test_student", true));
        }
        let settings = if system == Canvas { json!({ "page_size": 2 }) } else { json!({}) };
        let report = Site::graded(system, settings, &class).lab.report();
        let mut ids = report.ids();
        ids.sort();
        assert_eq!(ids, [ADA, BO, CY, ED, FAY].map(|id| id.to_string()));
        has_percentages(&report, &[(ADA, 100.0), (BO, 40.0), (ED, 0.0)]);
        holds(&report.text(&CY.to_string()), "Núñez");
    }
}

#[test]
fn lateness_goes_by_the_time_of_each_attempt_and_each_students_own_due_time() {
    for system in BOTH {
        let late = |id| with_attempts(id, [attempt(RIGHT, DUE + DAY + HOUR)]);
        let extended = match system {
            Canvas => late(DI).with("due", DUE + 2 * DAY),
            Moodle => late(DI).with("due", DUE - DAY).with("extension", DUE + 2 * DAY),
        };
        let class = [
            with_attempts(ADA, [attempt(RIGHT, DUE)]),
            late(BO),
            late(CY).with("due", DUE + DAY),
            extended,
            with_attempts(ED, [attempt(PARTLY, DUE - HOUR), attempt(RIGHT, DUE + 1)]),
            student(FAY, RIGHT).with("due", DUE - DAY),
            late(GUS).with("due", json!(null)),
        ];
        let site = Site::new(system, json!({}), &class);
        let report = site.configure(TEN_A_DAY).pull_and_grade();
        has_percentages(&report, &[(ADA, 100.0), (BO, 80.0), (CY, 90.0), (DI, 100.0)]);
        has_percentages(&report, &[(ED, 90.0), (FAY, 90.0), (GUS, 100.0)]);
        site.configure(&format!("{TEN_A_DAY}[submissions]\nattempts = 'last-on-time'"));
        has_percentages(&site.pull_and_grade(), &[(ED, 40.0)]);
    }
}

#[test]
fn an_extension_that_is_given_later_comes_with_the_next_pull() {
    for system in BOTH {
        let late = |id| with_attempts(id, [attempt(RIGHT, DUE + HOUR)]);
        let site = Site::new(system, json!({}), &[late(ADA), late(BO)]);
        has_percentages(&site.configure(TEN_A_DAY).pull_and_grade(), &[(ADA, 90.0), (BO, 90.0)]);
        site.ask(json!({ "do": "edit", "student": ADA, "due": DUE + DAY }));
        let key = site.either("due", "extension");
        site.ask(json!({ "do": "edit", "student": BO }).with(key, DUE + DAY));
        has_percentages(&site.pull_and_grade(), &[(ADA, 100.0), (BO, 100.0)]);
    }
}

#[test]
fn canvas_excuses_and_statuses_set_by_hand_count() {
    let late = |id| with_attempts(id, [attempt(RIGHT, DUE + HOUR)]);
    let class = [
        student(ADA, WRONG).with("excused", true),
        absent(BO).with("excused", true),
        late(CY).with("late_policy_status", "none"),
        late(DI).with("late_policy_status", "extended"),
        student(ED, RIGHT)
            .with("late_policy_status", "late")
            .with("seconds_late_override", 2 * DAY),
    ];
    let site = Site::new(Canvas, json!({}), &class);
    let report = site.configure(TEN_A_DAY).pull_and_grade();
    for id in [ADA, BO] {
        assert_eq!(report.student(&id.to_string())["status"], "excused");
    }
    has_percentages(&report, &[(CY, 100.0), (DI, 100.0), (ED, 80.0)]);
}

#[test]
fn moodle_work_is_found_behind_a_reopened_attempt_and_a_draft_is_held() {
    let draft = attempt(WRONG, DUE - HOUR).with("draft", true);
    let class = [
        student(ADA, RIGHT).with("reopened", true),
        with_attempts(BO, [attempt(RIGHT, DUE - HOUR).with("draft", true)]),
        with_attempts(CY, [attempt(RIGHT, DUE - DAY), draft]),
    ];
    let site = Site::new(Moodle, json!({}), &class);
    site.configure(TEN_A_DAY).pull().exits(0);
    site.judge("grade class").exits(3);
    let report = site.lab.report();
    has_percentages(&report, &[(ADA, 100.0)]);
    assert_eq!(score_in(&report, BO), None);
    assert_ne!(score_in(&report, CY), Some(0.0), "a draft does not displace what was handed in");
}

#[test]
fn a_group_shares_its_work_which_is_downloaded_once() {
    let groups = json!({ "groups": true });
    let unlisted = groups.clone().with("lists_groups", false);
    for (system, settings) in [(Canvas, groups.clone()), (Canvas, unlisted), (Moodle, groups)] {
        let class = [
            absent(ADA).with("group", group(31)),
            student(BO, RIGHT).with("group", group(31)),
            student(CY, PARTLY).with("group", group(32).with("name", "Bits & Bytes 31")),
            absent(DI).with("group", group(32).with("name", "Bits & Bytes 31")),
            absent(ED).with("group", group(33)),
        ];
        let site = Site::graded(system, settings, &class);
        let report = site.lab.report();
        has_percentages(&report, &[(ADA, 100.0), (BO, 100.0), (CY, 40.0), (DI, 40.0)]);
        assert!(score_in(&report, ED).is_none_or(|score| score == 0.0));
        assert_eq!(site.downloads(), 2);
        lacks(&site.lab.read("results/report.json"), "&amp;");
    }
}

#[test]
fn work_in_moodles_default_group_earns_nobody_a_score_unasked() {
    let class = [student(ADA, RIGHT), absent(BO), student(CY, RIGHT).with("group", group(31))];
    let site = Site::new(Moodle, json!({ "groups": true }), &class);
    site.pull().exits(0);
    site.judge("grade class").exits(3);
    site.push().exits(3);
    assert_eq!(site.written(), [CY]);
}

#[test]
fn typed_text_is_graded_as_the_student_typed_it() {
    let typed = "<p>read a b</p><p>[ $a -lt 0 ] &amp;&amp; exit 1</p><p>echo $((a + b))</p>";
    for system in BOTH {
        let class = [with_attempts(ADA, [json!({ "at": DUE, "text": typed })]), student(BO, RIGHT)];
        let site = Site::new(system, json!({}), &class);
        let report = site.configure("languages = ['shell']").pull_and_grade();
        has_percentages(&report, &[(ADA, 100.0), (BO, 100.0)]);
    }
}

#[test]
fn a_link_in_place_of_files_is_given_no_zero() {
    let link = json!({ "at": DUE, "url": "https://example.edu/my-work" });
    let site = Site::new(Canvas, json!({}), &[with_attempts(ADA, [link]), student(BO, RIGHT)]);
    site.configure("[gradebook]\nzero_for_missing = true").pull();
    site.judge("grade class");
    site.push().exits(3);
    assert_eq!(site.written(), [BO]);
}

#[test]
fn a_second_pull_downloads_only_what_is_new_and_deletes_nothing() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[student(ADA, PARTLY), student(BO, WRONG)]);
        site.pull().exits(0);
        assert_eq!(site.downloads(), 2);
        site.lab.write("class/.notes", "mine");
        site.pull().exits(0);
        assert_eq!(site.downloads(), 0);

        site.hands_in_again(ADA, RIGHT);
        site.ask(json!({ "do": "edit", "student": BO, "inactive": true }));
        has_percentages(&site.pull_and_grade(), &[(ADA, 100.0)]);
        assert_eq!(site.downloads(), 1);
        for kept in [PARTLY, WRONG, RIGHT, "mine"] {
            assert!(site.has_file("class", kept), "{kept}");
        }
    }
}

#[test]
fn a_file_that_is_replaced_by_another_of_its_name_and_size_is_fetched() {
    let same_size = RIGHT.replace('+', "-");
    let site = Site::graded(Moodle, json!({}), &[student(ADA, &same_size)]);
    site.hands_in_again(ADA, RIGHT);
    has_percentages(&site.pull_and_grade(), &[(ADA, 100.0)]);
}

#[test]
fn a_pulled_file_that_was_removed_costs_no_points_and_is_fetched_again() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[student(ADA, RIGHT), student(BO, PARTLY)]);
        site.pull().exits(0);
        let (path, _) = site.lab.tree("class").into_iter().find(|(_, text)| text == RIGHT).unwrap();
        fs::remove_file(site.lab.path("class").join(path)).unwrap();
        site.judge("grade class");
        site.push().exits(3).says(NAMES[0]);
        assert_eq!(site.written(), [BO]);
        has_percentages(&site.pull_and_grade(), &[(ADA, 100.0)]);
    }
}

#[test]
fn a_file_that_cannot_be_had_leaves_its_student_ungraded_until_it_can() {
    for system in BOTH {
        let faulty = |id, fault: &str| {
            let mut newer = attempt(RIGHT, DUE);
            newer["files"][0]["fault"] = fault.into();
            with_attempts(id, [attempt(WRONG, DUE - DAY), newer])
        };
        let locked = if system == Canvas { "locked" } else { "short" };
        let class =
            [faulty(ADA, "refused"), faulty(BO, "short"), faulty(CY, locked), student(DI, RIGHT)];
        let site = Site::new(system, json!({}), &class);
        site.pull().exits(3).says(NAMES[0]).says(NAMES[1]).says(NAMES[2]);
        site.judge("grade class").exits(3);
        site.push().exits(3);
        assert_eq!(site.written(), [DI]);
        site.tell("mend_files");
        has_percentages(&site.pull_and_grade(), &[(ADA, 100.0), (BO, 100.0), (CY, 100.0)]);
    }
}

#[test]
fn blind_marking_stays_blind() {
    for system in BOTH {
        let class = [student(ADA, RIGHT), student(BO, PARTLY), absent(CY)];
        let site = Site::new(system, json!({ "blind": true }), &class);
        let lines = ["pull class", "grade class", "push --dry-run", "push --yes", "pull class"];
        let said = lines.map(|line| site.judge(&format!("{line} --verbose")).exits(0).all());
        site.has_scores(&[(ADA, 100.0), (BO, 40.0)]);
        let everything = said.concat() + &site.all_in("");
        for person in class {
            let surname = person["name"].as_str().unwrap().rsplit(' ').next().unwrap();
            for telling in [surname, person["login"].as_str().unwrap(), &person["id"].to_string()] {
                lacks(&everything, telling);
            }
        }
    }
}

#[test]
fn a_failure_under_blind_marking_names_nobody() {
    for system in BOTH {
        let site = Site::graded(system, json!({ "blind": true }), &[student(ADA, RIGHT)]);
        for how in ["500-before", "drop-before", "html"] {
            site.fail(json!({ "how": how, "match": site.save_label(), "times": 99 }));
            lacks(&site.judge("push --yes --verbose").exits(3).all(), &ADA.to_string());
            site.tell("recover");
        }
    }
}

#[test]
fn work_that_was_pulled_blind_is_the_same_work_once_names_are_revealed() {
    for system in BOTH {
        let site = Site::graded(system, json!({ "blind": true }), &[student(ADA, RIGHT)]);
        site.tell("reveal");
        site.push().exits(0);
        assert_eq!(site.written(), [ADA]);
        assert_eq!(site.pull_and_grade().ids().len(), 1);
        site.push().exits(0);
        site.has_scores(&[(ADA, 100.0)]);
    }
}

#[test]
fn names_from_the_server_are_text_and_not_paths() {
    for system in BOTH {
        let site = Site::new(system, json!({}), &[]);
        let absolute = site.lab.path("escaped-absolute").display().to_string();
        let long = "é".repeat(300);
        let names = [
            "../../../escaped-up",
            "..\\..\\escaped-back",
            &absolute,
            "..",
            ".",
            "",
            "a\u{0}b",
            "\u{1b}[2Jclear",
            "my lab #1 é?.txt",
            "twice.txt",
            "twice.txt",
            &long,
        ];
        let file = |(n, name)| json!({ "name": name, "text": format!("note {n}") });
        let mut files = Vec::from_iter(names.iter().enumerate().map(file));
        // Moodle has a file's name in its address, where these cannot be.
        files.retain(|file| system == Canvas || file["name"] != "." && file["name"] != "..");
        files.push(json!({ "name": "escaped-in", "folder": "/../../../", "text": "in a folder" }));
        files.push(json!({ "name": "x", "folder": "/twice.txt/", "text": "under a file" }));
        files.push(json!({ "name": "sum.sh", "text": RIGHT }));
        let hostile = with_attempts(ADA, [json!({ "at": DUE, "files": files })]);
        let class = [hostile.with("name", "../../escaped-name \u{1b}[2J"), student(BO, PARTLY)];
        site.load(json!({}), &class);
        let pulled = site.judge("pull deep/er/class").exits(0);
        for (path, text) in site.lab.tree("") {
            let is_ours = path.starts_with("fixtures") || path.ends_with("judge.toml");
            assert!(is_ours || path.starts_with("deep/er/class"), "{}: {text}", path.display());
        }
        for file in &files {
            assert!(site.has_file("deep", file["text"].as_str().unwrap()), "{file}");
        }
        let graded = site.judge("grade deep/er/class").exits(0);
        let pushed = site.push().exits(0);
        lacks(&[pulled, graded, pushed].map(|ran| ran.all()).concat(), "\u{1b}[2J");
        site.has_scores(&[(ADA, 100.0), (BO, 40.0)]);
    }
}

#[test]
fn a_folder_of_another_assignment_is_not_pulled_into_or_pushed_from() {
    let site = Site::graded(Canvas, json!({}), &[student(ADA, RIGHT)]);
    let other = Site::new(Canvas, json!({}), &[student(ADA, WRONG)]);
    site.lab.write("judge.toml", other.lab.read("judge.toml"));
    site.push().exits(2);
    site.pull().exits(2);
    other.wrote_nothing();
    assert!(!site.has_file("class", WRONG));
}
