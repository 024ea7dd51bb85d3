//! What an assignment gives to work that should earn nothing.

use crate::lab::{Lab, SUM, holds};

#[test]
fn the_reference_and_the_report_say_what_work_that_does_nothing_earns() {
    let check =
        "[[problems.sum.checks]]\nname = 'own'\npoints = 10\nforbid = { calls = ['sorted'] }";
    let lab = Lab::sum(&format!("reference = 'sum.py'\n{check}"));
    lab.write("sum.py", "n = sum(map(int, input().split()))\nif n: print(n)\n");
    let sentence = "work that does nothing earns 35 / 110, through secret/3 and own";
    lab.judge("reference")
        .exits(0)
        .says(sentence)
        .says("work that is no program earns 10 / 110, through own");
    lab.write("class/ada/sum.py", SUM).judge("grade class").exits(0).says(sentence);
    holds(&lab.read("results/report.html"), sentence);
    let report = lab.report();
    assert_eq!(report.ids(), ["ada"]);
    assert_eq!(report.0["controls"][1]["passes"], serde_json::json!(["secret/3", "own"]));

    lab.write("judge.toml", lab.read("judge.toml").replace("points = 10", "points = 20"));
    lab.judge("report").exits(0).says("earns 45 / 120");
    let again = lab.judge("grade class --verbose").exits(0).stderr;
    assert!(!again.contains("[work that does nothing > sum > "), "{again}");
}

#[test]
fn grading_stops_if_work_that_is_no_program_passes_every_case() {
    let lab = Lab::empty();
    let group = "[[problems.p.groups]]\nname = 'unit'\nsuite = { framework = 'unittest', files = ['test_p.py'] }";
    lab.write(
        "judge.toml",
        format!("[problems.p]\nrequired = ['p.py']\nreference = 'solution'\n{group}"),
    );
    let tests = "import unittest\ndef f(): return 1\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(f(), 1)\n";
    lab.write("test_p.py", tests)
        .write("solution/p.py", "f = lambda: 1\n")
        .write("class/ada/p.py", "");
    for command in ["reference", "grade class"] {
        lab.judge(command)
            .exits(2)
            .says("is no program passes every case of `p`")
            .says("import it");
    }
    assert!(!lab.path("results/report.json").exists());
}
