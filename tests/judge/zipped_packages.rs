//! Problem packages that come as `.zip` or `.kpp`.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::contests::{DOUBLE, NEGATE, contest};
use crate::lab::*;

const FILES: [(&str, &str); 5] = [
    ("problem.yaml", "name: Twice"),
    (".timelimit", "2"),
    ("data/secret/1.in", "21\n"),
    ("data/secret/1.ans", "42\n"),
    ("submissions/accepted/a.py", DOUBLE),
];

/// A text that starts with `->` makes a link.
fn zipped(top: &str, files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        let (name, options) = (format!("{top}{name}"), SimpleFileOptions::default());
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => {
                zip.start_file(name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Runs with a temporary folder of its own, and sees that nothing is left in that.
fn tidily(lab: &Lab, line: &str) -> Ran {
    let temporary = tempfile::tempdir().unwrap();
    let ran = Ran::of(lab.command(line).env("TMPDIR", temporary.path()));
    assert_eq!(std::fs::read_dir(&temporary).unwrap().count(), 0, "{}", ran.all());
    ran
}

#[test]
fn a_zip_opens_with_or_without_a_top_folder() {
    for (file, top) in [("twice.zip", ""), ("twice.kpp", "twice/"), ("Copy.ZIP", "twice/")] {
        let lab = Lab::empty();
        lab.write(file, zipped(top, &FILES)).write("class/ada.py", DOUBLE);
        tidily(&lab, &format!("grade class --config {file}")).exits(0);
        lab.report().all_score(100.0);
        assert_eq!(lab.report().work("ada")["name"], "twice");
        tidily(&lab, &format!("report --config {file}")).exits(0);
    }
}

#[test]
fn links_scripts_and_large_inputs_work_in_a_zip() {
    let large = format!("21\n{}", " ".repeat(1 << 20));
    let more = [
        ("problem.yaml", "validation: custom"),
        ("data/secret/2.in", &large),
        ("data/secret/2.ans", "->1.ans"),
        ("data/sample", "->secret"),
        (
            "output_validators/v/run",
            "#!/bin/sh\n[ \"$(cat)\" = \"$(cat $2)\" ] && exit 42; exit 43",
        ),
    ];
    let lab = Lab::empty();
    lab.write("twice.zip", zipped("", &[&FILES[1..], &more].concat()));
    lab.write("class/ada.py", DOUBLE).write("class/bo.py", NEGATE);
    tidily(&lab, "grade class --config twice.zip").exits(0);
    assert_eq!(lab.report().scores(&[("ada", 100.0), ("bo", 0.0)]).verdicts("ada").len(), 4);
}

#[test]
fn a_zip_that_leads_outside_itself_is_refused() {
    let lab = Lab::empty();
    lab.write("outside/kept", "");
    let outside = format!("->{}", lab.path("outside").display());
    let refused: [(&[(&str, &str)], &str); 5] = [
        (&[("../escaped", "x")], "leads outside the archive"),
        (&[("way", &outside), ("way/escaped", "x")], "behind a link"),
        (&[("data/sample", &outside)], "not in the archive"),
        (&[("here", "->."), ("up", "->here/..")], "`up`: it is a link to something"),
        (&[("data/secret/2.in", "->gone")], "not in the archive"),
    ];
    for (more, said) in refused {
        lab.write("twice.zip", zipped("", &[&FILES, more].concat()));
        tidily(&lab, "verify --config twice.zip").exits(2).says(said);
        assert_eq!(lab.tree("outside").len(), 1);
    }
    let whole = zipped("", &FILES);
    lab.write("twice.zip", &whole[..whole.len() / 2]);
    tidily(&lab, "verify --config twice.zip").exits(2).says("twice.zip: it is damaged");
}

#[test]
fn zips_are_problems_of_a_contest_which_may_be_a_zip_too() {
    let lab = contest();
    lab.write("cup/twice.kpp", zipped("", &FILES)).write("class/ada/twice.py", DOUBLE);
    lab.write("cup/negate.zip", zipped("", &FILES));
    lab.write("cup/slides.zip", zipped("", &[("intro.tex", "")]));
    tidily(&lab, "grade class --config cup").exits(0).says("negate.zip is passed over");
    lab.report().scores(&[("ada", 300.0), ("bo", 100.0)]);

    let of = |name: &str| FILES.map(|(path, text)| (format!("{name}/{path}"), text));
    let both = [of("double"), of("twice")].concat();
    let both = Vec::from_iter(both.iter().map(|(path, text)| (&**path, *text)));
    lab.write("all.zip", zipped("cup/", &both));
    tidily(&lab, "test class/ada --config all.zip").exits(0).says("200 / 200");
    lab.write("judge.toml", "[problems.double]\npackage = 'cup/twice.kpp'");
    tidily(&lab, "test class/ada").exits(0).says("100 / 100");
}
