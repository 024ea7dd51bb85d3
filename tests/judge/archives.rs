//! Students' own archives, and the limits on all archives.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::lab::*;

pub fn zip<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn names_in(lab: &Lab, name: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(std::fs::File::open(lab.path(name)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

fn tar_gz(name: &str, size: u64, bytes: &[u8]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    tar.append_data(&mut header, name, bytes).unwrap();
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
fn archives_within_a_rezipped_class_are_opened() {
    let lab = Lab::sum("");
    let untidy = [
        ("hw\\src\\sum.py", SUM),
        ("__MACOSX/hw/._sum.py", "\0"),
        ("hw/.git/sum.py", "old"),
        ("hw/node_modules/a.js", ""),
    ];
    lab.write(
        "class.zip",
        zip(&[
            ("export/Zoe\u{308}.zip", zip(&untidy)),
            ("export/bo.tar.gz", tar_gz("./a/sum.py", SUM.len() as u64, SUM.as_bytes())),
            (
                "export/cy/outer.zip",
                zip(&[("inner.zip", zip(&[("sum.py", SUM)])), ("more.rar", vec![1])]),
            ),
            ("__MACOSX/export/._bo.tar.gz", vec![0]),
        ]),
    );
    lab.judge("grade class.zip").exits(0);
    assert_eq!(lab.report().ids(), ["Zoë", "bo", "cy"]);
    lab.report().all_score(100.0);
    holds(&lab.report().text("cy"), "more.rar was not used");
}

#[test]
fn a_bad_inner_archive_is_one_students_problem() {
    let lab = Lab::sum("");
    let nested = (0..5).fold(zip(&[("sum.py", SUM)]), |inner, _| zip(&[("again.zip", inner)]));
    let bad = [
        ("cut.zip", zip(&[("sum.py", SUM)])[..40].to_vec(), "damaged"),
        (
            "escapes.zip",
            zip(&[("sum.py", SUM), ("../../evil.py", "")]),
            "`../../evil.py` in it leads outside",
        ),
        ("huge.tgz", tar_gz("sum.py", 1 << 33, b""), "more than the limit of 512 MiB"),
        ("nested.zip", nested, "nested deeper"),
    ];
    bad.iter().for_each(|(name, bytes, _)| _ = lab.write(&format!("class/{name}"), bytes));
    lab.write("class/ok.py", SUM).judge("grade class").exits(3);
    assert_eq!(lab.report().score("ok"), Some(100.0));
    for (name, _, why) in bad {
        let id = name.split('.').next().unwrap();
        assert_eq!(lab.report().score(id), None);
        holds(&lab.report().text(id), why);
    }
}

#[test]
fn a_class_zip_that_escapes_or_is_damaged_is_refused_by_name() {
    let lab = Lab::sum("");
    lab.write("class.zip", zip(&[("a.py", SUM), ("b/..\\..\\x.py", SUM)]))
        .judge("grade class.zip")
        .exits(2)
        .says("b/..\\..\\x.py");
    lab.write("class.zip", "not a zip")
        .judge("grade class.zip")
        .exits(2)
        .says("class.zip: it is damaged");
    assert!(!lab.path("results").exists());
}

#[test]
fn a_bad_name_in_a_class_zip_refuses_that_file_only() {
    let lab = Lab::sum("");
    let long = "é".repeat(130);
    let names = [
        "ada/sum.py".to_owned(),
        format!("ada/{long}.pdf"),
        format!("bo/{long}.py"),
        "cy/sum.py".to_owned(),
        format!("cy/{}sum.py", "a/".repeat(70)),
        "di/su\0m.py".to_owned(),
    ];
    lab.write("class.zip", zip(&names.map(|name| (name, SUM)))).judge("grade class.zip").exits(3);
    let report = lab.report();
    let scores = ["ada", "bo", "cy", "di"].map(|id| report.score(id));
    assert_eq!(scores, [Some(100.0), None, Some(100.0), None]);
    holds(&report.text("ada"), "éé.pdf");
    holds(&report.text("bo"), "over 255 bytes");
    holds(&report.student("cy")["attention"].to_string(), "over 64 folders deep");
}
