//! Slip days follow from the results of the earlier assignments.

use serde_json::json;

use crate::downloads::{LATE, WRONG, attempt, zipped};
use crate::lab::*;

/// Assignments side by side, each due on the 14th, with three slip days and two at a time.
struct Term(Lab);

impl Term {
    fn set(&self, lab: &str, earlier: &str) -> &Term {
        let slip_days = format!("slip_days = {{ total = 3, most = 2, earlier = [{earlier}] }}");
        self.0.write(&format!("{lab}/judge.toml"), format!("[problems.sum]\n{LATE}{slip_days}\n"));
        self.0.write(&format!("{lab}/fixtures/sum/sample/1.in"), "2 2\n");
        self.0.write(&format!("{lab}/fixtures/sum/sample/1.ans"), "4\n");
        self
    }

    /// Each student has a file or a folder, an id, and some days of lateness.
    fn hand_in(&self, lab: &str, students: &[(&str, &str, u32)]) -> &Term {
        let mut overrides = String::new();
        for (folder, id, days) in students {
            self.0.write(&format!("{lab}/class/{folder}/sum.py"), SUM);
            let time = format!("2031-02-{} 22:00:00", 14 + days);
            overrides +=
                &format!("[[override]]\nstudent = '{id}'\nreason = 'time'\nsubmitted = {time}\n");
        }
        self.0.write(&format!("{lab}/overrides.toml"), overrides);
        self
    }

    fn judge(&self, lab: &str, line: &str) -> Ran {
        Ran::of(self.0.command(line).current_dir(self.0.path(lab)))
    }

    fn report(&self, lab: &str) -> Report {
        Report::at(&self.0.path(&format!("{lab}/results")))
    }
}

fn by_folder(days: [u32; 3]) -> Vec<(&'static str, &'static str, u32)> {
    ["ada", "bo", "cy"].into_iter().zip(days).map(|(id, days)| (id, id, days)).collect()
}

#[test]
fn days_are_spent_through_the_term_and_a_regrade_gives_them_back() {
    let term = Term(Lab::empty());
    term.set("lab1", "").hand_in("lab1", &by_folder([2, 3, 0]));
    term.set("lab2", "'../lab1/results'").hand_in("lab2", &by_folder([2, 0, 1]));
    term.set("lab3", "'../lab2/results', '../lab2/./results/'")
        .hand_in("lab3", &by_folder([1, 2, 2]));
    term.judge("lab2", "grade class")
        .exits(2)
        .says("names ../lab1/results as earlier, but there are no results");
    term.judge("lab2", "test class/ada").exits(0);
    for (lab, scores) in [
        ("lab1", [100.0, 90.0, 100.0]),
        ("lab2", [90.0, 100.0, 100.0]),
        ("lab3", [90.0, 90.0, 100.0]),
    ] {
        term.judge(lab, "grade class").exits(0);
        assert_eq!(["ada", "bo", "cy"].map(|id| term.report(lab).score(id).unwrap()), scores);
    }
    let feedback = term.0.read("lab1/results/feedback/bo.txt");
    holds(&feedback, "less 2 slip days, so 10% of the maximum is deducted");
    holds(&feedback, "slip days: 2 used on this assignment, and 1 of 3 left");
    assert_eq!(term.report("lab2").student("cy")["slip_days"], json!({ "used": 1, "left": 2 }));

    term.hand_in("lab1", &by_folder([0, 3, 0]))
        .judge("lab1", "report")
        .says("have changed for ada (2 → 0)");
    term.judge("lab3", "report")
        .exits(0)
        .says("the slip days of ada in ../lab2/results have changed")
        .says("ada: 90 / 100 → 100 / 100");
    assert_eq!(term.report("lab3").student("ada")["slip_days"], json!({ "used": 1, "left": 0 }));
    term.judge("lab2", "report").says("../lab1/results now takes 0 of their slip days, not 2");

    for part in [1, 2] {
        term.judge("lab3", &format!("grade class --shard {part}/2 --out part{part}")).exits(0);
    }
    term.judge("lab3", "merge part1 part2").exits(0).says("No score changed");
    term.judge("lab2", "grade class --student bo --out few").exits(0);
    term.set("lab3", "'../lab2/few'")
        .judge("lab3", "report")
        .exits(2)
        .says("only some of the students");
    term.set("lab3", "'part1'").judge("lab3", "report").exits(2).says("only shard 1/2");
    term.set("lab3", "'results'").judge("lab3", "report").exits(2).says("earlier than itself");
    term.set("lab1", "'../lab2/results'")
        .judge("lab1", "grade class")
        .exits(2)
        .says("earlier than itself");
}

#[test]
fn moodles_numbers_mean_nothing_in_another_assignment() {
    let term = Term(Lab::empty());
    let grade = |lab: &str, earlier: &str, names: [&str; 2], days: [u32; 2]| {
        let [first, second] =
            [0, 1].map(|at| format!("{}_{}_assignsubmission_file", names[at], at + 71));
        term.set(lab, earlier).hand_in(lab, &[(&first, "71", days[0]), (&second, "72", days[1])]);
        term.judge(lab, "grade class")
    };
    grade("lab1", "", ["Ada Quill", "Bo Reed"], [2, 0]).exits(0);
    grade("lab2", "'../lab1/results'", ["Bo Reed", "Ada Quill"], [2, 2]).exits(0);
    term.report("lab2").scores(&[("71", 100.0), ("72", 90.0)]);
    // Everybody has a day left, but not everybody has two.
    grade("blind", "'../lab1/results'", ["Participant"; 2], [1, 2])
        .exits(3)
        .says("may have only 1 left");
    term.report("blind").scores(&[("71", 100.0)]).held(&[("72", 100.0)]);
    grade("next", "'../blind/results'", ["Ada Quill", "Bo Reed"], [0, 2]).exits(3);
    term.report("next").scores(&[("71", 100.0)]).held(&[("72", 100.0)]);
}

#[test]
fn an_attempt_that_slip_days_cover_is_as_good_as_on_time() {
    for rule in ["best", "last-on-time"] {
        let slip_days = "slip_days = { total = 2 }";
        let lab = Lab::sum(&format!("{LATE}{slip_days}\n[submissions]\nattempts = '{rule}'\n"));
        let attempts = [("14-10-00-00", WRONG), ("16-10-00-00", SUM), ("18-10-00-00", SUM)];
        let entries = attempts.map(|(time, text)| attempt("A B", "ab", time, &[("sum.py", text)]));
        lab.write("class.zip", zipped(&entries.concat())).judge("grade class.zip").exits(0);
        lab.report().scores(&[("ab", 100.0)]);
        holds(&lab.feedback("ab"), "2 used on this assignment, and 0 of 2 left");
    }
}
