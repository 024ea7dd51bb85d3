//! The bundled assignment: its fixtures and its sample class.

use crate::lab::*;

#[test]
fn the_fixtures_catch_wrong_algorithms() {
    let lab = Lab::empty();
    let start = "from itertools import permutations\ns = list(map(int, \
                 open(0).read().split()))\nT = [(a, b, 15-a-b, 20-2*a-b, 5, 2*a+b-10, a+b-5, \
                 10-b, 10-a) for a, b in permutations(range(1, 10), 2)]\nT = [t for t in T if \
                 sorted(t) == list(range(1, 10))]\n";
    let finish = "\nprint(min(sum(abs(a - b) for a, b in zip(s, t)) for t in T))";
    let mut wrong = vec![
        (
            "rows".to_owned(),
            "print(sum(abs(sum(s[k:k + 3]) - 15) for k in (0, 3, 6))); exit()".to_owned(),
        ),
        (
            "by-the-one".to_owned(),
            "T = [t for t in T if 1 in s and t.index(1) == s.index(1)] or T".to_owned(),
        ),
        ("repeats-allowed".to_owned(), "T.append([5] * 9)".to_owned()),
        ("no-diagonals".to_owned(), "T += [t[3:] + t[:3] for t in T]".to_owned()),
        (
            "low-ceiling".to_owned(),
            "print(min(35, *(sum(abs(a - b) for a, b in zip(s, t)) for t in T))); exit()"
                .to_owned(),
        ),
    ];
    wrong.extend((0..8).map(|k| (format!("lacks-{k}"), format!("del T[{k}]"))));
    for (id, flaw) in &wrong {
        lab.write(&format!("class/{id}.py"), format!("{start}{flaw}{finish}"));
    }
    lab.write("class/right.py", format!("{start}{finish}"))
        .bundled("grade class --problem forming")
        .exits(0);
    let report = lab.report();
    assert_eq!(report.score("right"), Some(100.0));
    for (id, _) in &wrong {
        let verdicts = report.verdicts(id);
        assert!(
            verdicts[3..].contains(&"wrong-answer") && verdicts.contains(&"accepted"),
            "{id}: {verdicts:?}"
        );
    }
    assert_eq!(
        [&report.verdicts("rows")[..3], &report.verdicts("by-the-one")[..3]],
        [["accepted"; 3]; 2]
    );
}

#[test]
fn the_sample_class_gets_the_scores_that_its_names_promise() {
    if !has("c") {
        return;
    }
    let lab = Lab::empty();
    // Sample 2 is left out: it spends 20 s on the extra credit.
    let scores = [
        ("01-full-marks", 110.0, 100.0),
        ("03-brute-force", 55.0, 100.0),
        ("04-prints-a-table", 60.0, 100.0),
        ("05-prints-its-time", 80.5, 100.0),
        ("08-prompts", 40.0, 0.0),
        ("09-crashes", 30.0, 90.75),
        ("10-stray-prose", 10.0, 100.0),
        ("11-half-the-squares", 31.67, 83.5),
        ("12-one-problem", 0.0, 100.0),
    ];
    let students: String = scores.iter().map(|(id, ..)| format!(" --student sample{id}")).collect();
    std::os::unix::fs::symlink(format!("{PROJECT}/fixtures/submissions"), lab.path("class"))
        .unwrap();
    lab.bundled(&format!("grade class{students}"))
        .exits(0)
        .says("the golden of order3/all is written out in the source");
    for (id, enumerate, forming) in scores {
        let problems = lab.report().student(&format!("sample{id}"))["problems"].clone();
        assert_eq!(
            [0, 1].map(|at| problems[at]["score"].as_f64().unwrap()),
            [enumerate, forming],
            "{id}"
        );
    }
    let feedback = |id| lab.read(&format!("results/feedback/sample{id}.txt"));
    holds(
        &feedback("05-prints-its-time"),
        "1 extra line: line 9, `Took 0 minutes`; accepted for 10% off",
    );
    holds(
        &feedback("11-half-the-squares"),
        "4 of the 8 squares are missing; each is a mirror image of one you printed",
    );
}
