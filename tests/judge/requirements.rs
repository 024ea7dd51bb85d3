//! `judge fetch` for the reference's `requirements.txt`, against wheels that are made here.

use std::io::{Cursor, Write};

use crate::lab::*;

const USES_ADDER: &str = "import adder\nprint(adder.total(map(int, input().split())))\n";
const RIGHT: &str = "total = sum\n";

fn write_wheel(lab: &Lab, name: &str, version: &str, source: &str) {
    let info = format!("{name}-{version}.dist-info");
    let files = [
        (format!("{name}.py"), source.to_owned()),
        (
            format!("{info}/METADATA"),
            format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"),
        ),
        (
            format!("{info}/WHEEL"),
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n".to_owned(),
        ),
        (format!("{info}/RECORD"), String::new()),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let wheel = zip.finish().unwrap().into_inner();
    lab.write(&format!("wheels/{name}-{version}-py3-none-any.whl"), wheel);
}

/// With no index, so that pip asks nobody.
fn list_of(lab: &Lab, wanted: &str) -> String {
    format!("--no-index\n--find-links {}\n{wanted}\n", lab.path("wheels").display())
}

#[test]
fn an_assignment_carries_the_packages_that_its_reference_names() {
    let Some(python) = python_with("pip") else { return };
    let lab = Lab::sum(&format!("reference = 'reference/sum.py'\n{python}"));
    write_wheel(&lab, "adder", "1", RIGHT);
    write_wheel(&lab, "adder", "2", "total = max\n");
    write_wheel(&lab, "wished", "1", RIGHT);
    lab.write("reference/sum.py", USES_ADDER);
    lab.write("reference/requirements.txt", list_of(&lab, "adder==1"));
    lab.write("class/ada/sum.py", USES_ADDER).write("class/plain/sum.py", SUM);
    lab.judge("reference --check").exits(2).says("so run `judge fetch`");
    lab.judge("grade class").exits(3).says("it uses adder").says("`judge fetch`");
    assert_eq!([lab.report().score("ada"), lab.report().score("plain")], [None, Some(100.0)]);

    let writes = "import adder\ntry:\n    open(adder.__file__, 'a')\nexcept OSError:\n    ";
    lab.write("class/writer/sum.py", format!("{writes}{SUM}"));
    lab.write("class/wisher/sum.py", USES_ADDER.replace("adder", "wished"));
    lab.write("class/wisher/requirements.txt", list_of(&lab, "wished"));
    lab.judge("fetch").exits(0).says("sum.pip.tar");
    lab.judge("grade class").exits(3).says("it uses wished");
    lab.report().scores(&[("ada", 100.0)]);
    assert_eq!(lab.report().score("wisher"), None);
    assert!(best_level() == "none" || lab.report().score("writer") == Some(100.0));

    lab.judge("export student").exits(0);
    lab.write("student/sum.py", USES_ADDER);
    lab.write("student/requirements.txt", list_of(&lab, "wished"));
    lab.judge("test student --config student --fail-under 100").exits(0);

    // Neither the old packages nor the cached runs stand in for new ones.
    lab.write("reference/requirements.txt", list_of(&lab, "adder==2"));
    lab.judge("test class/ada").exits(3).says("requirements.txt changed: run `judge fetch`");
    lab.judge("fetch").exits(0);
    lab.judge("test class/ada").says("Score: 0 / 100");
}

#[test]
fn a_suite_is_listed_and_run_with_the_fetched_packages() {
    let Some(python) = python_with("pip") else { return };
    let lab = Lab::empty();
    let suite = "suite = { framework = 'unittest', files = ['test_lab.py'] }";
    let group = format!("[[problems.lab.groups]]\nname = 'unit'\npoints = 100\n{suite}");
    let problem = "[problems.lab]\nrequired = ['lab.py']\nreference = 'reference'";
    lab.write("judge.toml", format!("{problem}\n{group}\n{python}"));
    let test = "import unittest, adder, lab\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(lab.three(), adder.total([1, 2]))\n";
    write_wheel(&lab, "adder", "1", RIGHT);
    lab.write("test_lab.py", test).write("reference/requirements.txt", list_of(&lab, "adder"));
    let work = "def three():\n    return 3\n";
    lab.write("reference/lab.py", work).write("class/ada/lab.py", work);
    lab.judge("fetch").exits(0);
    lab.judge("reference").exits(0);
    lab.grade().all_score(100.0);
}
