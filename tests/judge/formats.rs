//! What earlier releases stored. The data is never regenerated: every later version has to read it
//! as it is.

use serde_json::Value;

use crate::lab::*;

fn with_stored(folder: &str) -> Lab {
    let lab = Lab::empty();
    std::os::unix::fs::symlink(format!("{PROJECT}/tests/data/{folder}"), lab.path("old")).unwrap();
    lab
}

#[test]
fn results_of_format_1_open_whole() {
    let lab = with_stored("format-1");
    lab.judge("merge old").exits(0);
    assert_eq!(["1", "2", "3"].map(|id| lab.report().score(id).unwrap()), [84.5, 84.5, 50.0]);
    holds(&lab.read("results/gradebook.csv"), "Sample Two,2,s2,A,16.90\n");
    lab.judge("show s3 --out old").exits(0).says("Expected `4` but got `3`");
}

/// `report.json` only gains fields.
fn has_all_of(now: &Value, then: &Value) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(key, field)| has_all_of(&now[key], field))
        }
        (Value::Array(items), Value::Array(earlier)) if items.len() == earlier.len() => {
            items.iter().zip(earlier).for_each(|(item, earlier)| has_all_of(item, earlier));
        }
        _ => assert_eq!(now, then),
    }
}

/// The shards hold every kind of result, and `merged` is what format 1's own judge made of them.
#[test]
fn shards_of_format_1_give_the_reports_that_they_gave_then() {
    let lab = with_stored("format-1-shards");
    lab.judge("merge old/shard-1 old/shard-2")
        .exits(3)
        .says("move the mean so far from 54.38 to 59.38");
    // What a checker quoted from a hidden case is now for staff alone.
    let leak =
        "the checker check.py reports a fault of its own or of the case: expected ['HIDDEN']";
    let mended = "a case could not be judged";
    for (name, then) in lab.tree("old/merged") {
        let now = lab.read(&format!("results/{}", name.display()));
        let (now, then) = (now.replace(leak, mended), then.replace(leak, mended));
        match name.extension().unwrap().to_str().unwrap() {
            "csv" => assert_eq!(now, then),
            "json" => has_all_of(&now.parse().unwrap(), &then.parse().unwrap()),
            // Feedback has gained words, but not other scores, diffs or tests.
            "txt" => {
                let is_kept =
                    |line: &&str| line.contains(" / ") || line.trim_start().starts_with('|');
                then.lines().filter(is_kept).for_each(|line| holds(&now, line));
            }
            _ => {
                let tests = then.lines().filter(|line| line.contains("<testcase"));
                tests.for_each(|test| holds(&now, test.split(" message=").next().unwrap()));
            }
        }
    }
    assert!(!lab.read("results/feedback/8.txt").contains("HIDDEN"));
    holds(&lab.read("results/records/run.json"), r#""format":2"#);
    for folder in ["old/shard-2", "results"] {
        lab.judge(&format!("show 8 --out {folder}")).exits(0).says(leak);
    }
}

#[test]
fn one_student_is_regraded_among_results_of_format_1() {
    let lab = Lab::empty();
    for (name, text) in with_stored("format-1-results").tree("old") {
        let level = format!(r#""isolation":"{}""#, best_level());
        lab.write(name.to_str().unwrap(), text.replace(r#""isolation":"full""#, &level));
    }
    lab.write("class/a.py", SUM).write("class/b.py", SUM);
    lab.judge("grade class --student a")
        .exits(0)
        .says("a: 0 / 100 → 100 / 100")
        .says("earlier version");
    assert_eq!(["a", "b"].map(|id| lab.report().score(id).unwrap()), [100.0, 0.0]);
    lab.judge("grade class --student a").exits(0).says("earlier version");
}

#[test]
fn results_of_format_1_are_reported_again_with_the_same_scores() {
    let lab = with_stored("format-1-shards");
    lab.judge("report --out old/shard-1").exits(2).says("judge merge");
    let stored = with_stored("format-1-results");
    let lab = Lab::empty();
    stored.tree("old/").iter().for_each(|(name, text)| _ = lab.write(name.to_str().unwrap(), text));
    let ran = lab.judge("report").exits(0).says("No score changed");
    assert!(!ran.all().contains("have changed since"), "{}", ran.all());
    holds(&lab.read("results/records/run.json"), r#""format":2"#);
}

/// A copy of what format 2's own judge stored, as if it had been graded on this machine. `lab` has
/// every kind of group, golden, build tool and framework, so every piece of its fingerprint is held.
fn format_2(folder: &str) -> Lab {
    let lab = Lab::empty();
    let level = format!(r#""isolation":"{}""#, best_level());
    for (name, text) in with_stored("format-2").tree(&format!("old/{folder}")) {
        lab.write(name.to_str().unwrap(), text.replace(r#""isolation":"full""#, &level));
    }
    lab
}

fn assert_as_in_format_2(lab: &Lab, folder: &str) {
    let stored = format_2("lab");
    assert_eq!(lab.read(&format!("{folder}/scores.csv")), stored.read("results/scores.csv"));
    let mut then = stored.report().without_timings();
    then["isolation"] = best_level().into();
    has_all_of(&Report::at(&lab.path(folder)).0, &then);
    let feedback = lab.read(&format!("{folder}/feedback/sample-ada.txt"));
    for marked in ["Unclear names", "A good start.", "Name this after what it holds."] {
        holds(&feedback, marked);
    }
}

#[test]
fn results_shards_and_marks_of_format_2_give_the_reports_that_they_gave_then() {
    let lab = format_2("lab");
    let ran = lab.judge("report").exits(0).says("No score changed");
    assert!(!ran.all().contains("attention"), "{}", ran.all());
    assert_as_in_format_2(&lab, "results");
    lab.judge("merge shard-1 shard-2 --out merged").exits(0);
    assert_as_in_format_2(&lab, "merged");
    lab.judge("grade class --shard 1/2 --out graded-today").exits(0);
    lab.judge("merge graded-today shard-2 --out mixed").exits(0);
    assert_eq!(lab.read("mixed/scores.csv"), lab.read("merged/scores.csv"));
}

#[test]
fn one_student_is_regraded_among_results_of_format_2() {
    let lab = format_2("lab");
    lab.write("class/sample-bo/stack.py", lab.read("solution/stack.py"));
    let ran = lab.judge("grade class --student sample-bo").exits(0);
    assert!(!ran.all().contains("attention"), "{}", ran.all());
    lab.report().scores(&[("sample-ada", 98.0), ("sample-bo", 61.67), ("sample-cy", 65.0)]);

    let lab = format_2("package");
    lab.write("class/sample-bo/sum.py", SUM);
    lab.judge("grade class --config sum --student sample-bo").exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn a_change_since_results_of_format_2_is_seen() {
    for (file, added) in [
        ("judge.toml", "limits.memory = '1GiB'"),
        ("staff/check.py", "# changed"),
        ("staff/driver.py", "# changed"),
        ("provided/limits.py", "# changed"),
        ("tests/test_stack.py", "# changed"),
        ("support/notes.txt", "changed"),
        ("fixtures/sum/secret/long.in", "0"),
        ("fixtures/sum/saved/1.expected/out.txt", "0"),
        ("fixtures/sum/talk/2.dialogue", "< Bye"),
    ] {
        let lab = format_2("lab");
        lab.write(file, lab.read(file) + added);
        lab.judge("grade class --student sample-ada")
            .exits(2)
            .says("another rubric or other cases");
    }
}
