use std::fs;
use std::io::Write;

use super::*;
use crate::config::{self, fixtures};

const SOLUTION: &str = "import sys\n\ndef mean(values):\n    total = 0  # so far\n    for value in values:\n        total += value\n    return total / len(values)\n";
const LONG_GOLDEN: &str = "Ada 91 passes\nBo 47 fails\nCy 78 passes\nDee 66 passes\nEd 12 fails\n";
const TEST: &str = "import calc\ndef test_open():\n    assert calc.mean([1]) == 1\n";
const HIDDEN: &str =
    "import calc\ndef test_closed():\n    got = calc.mean([7001, 7003])\n    assert got == 7002\n";

const CONFIG: &str = "
[problems.p]
required = ['calc.py']
reference = 'solution'
provided = 'staff'
support = ['support']
templates = ['start.py']
groups = [
    { name = 'sample' },
    { name = 'secret' },
    { name = 'open', visible = true, suite = { framework = 'pytest', files = ['open'] } },
    { name = 'closed', suite = { framework = 'pytest', files = ['closed'] } },
]";

const FILES: &[(&str, &str)] = &[
    ("solution/calc.py", SOLUTION),
    ("staff/main.py", "import calc\nprint(calc.mean(list(map(int, input().split()))))\n"),
    ("support/words.txt", "a"),
    ("start.py", "def mean(values):\n    pass\n"),
    ("open/test_open.py", TEST),
    ("closed/test_closed.py", HIDDEN),
    ("fixtures/p/open/tests.toml", "tests = [{ id = 'test_open', file = 'open/test_open.py' }]"),
    (
        "fixtures/p/closed/tests.toml",
        "tests = [{ id = 'test_closed', file = 'closed/test_closed.py' }]",
    ),
];

const GOLDENS: &[(&str, &str)] = &[
    ("sample/1", "1\n"),
    ("secret/1", "2\n"),
    ("secret/2", LONG_GOLDEN),
    ("secret/3", "7002\n"),
    ("secret/4", "8114\n"),
    ("secret/5", "No such student\n"),
];

/// Every kind of place whose files students or their visible runs get.
const PLACES: [&str; 5] = ["staff", "support", "open", "fixtures/p/sample/1.files", "exposed"];

/// The refusal of the assignment above with more files, or nothing.
fn refusal(more: &[(&str, &[u8])]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let exposed = folder.path().join("exposed");
    write("judge.toml", format!("languages.python3.expose = [{exposed:?}]{CONFIG}").as_bytes());
    FILES.iter().for_each(|(name, text)| write(name, text.as_bytes()));
    for (case, golden) in GOLDENS {
        write(&format!("fixtures/p/{case}.in"), b"0\n");
        write(&format!("fixtures/p/{case}.ans"), golden.as_bytes());
    }
    more.iter().for_each(|(name, bytes)| write(name, bytes));
    let mut assignment = config::load(folder.path()).unwrap();
    let checked = fixtures::load(&mut assignment).and_then(|()| refuse_leaks(&assignment, &[]));
    checked.err().map_or(String::new(), |error| error.in_one_line())
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, why: &str) {
    let said = refusal(&[(name, bytes.as_ref())]);
    assert!(said.contains(why), "{name}: {said:?}\n{}", String::from_utf8_lossy(bytes.as_ref()));
}

fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("old/a", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap().into_inner()
}

/// A text as editors, notebooks and archivers keep it.
fn copies(text: &str) -> Vec<Vec<u8>> {
    let wide = text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let within = format!("Notes for next year, which are rather long.\n\n{text}\nThe end.\n");
    vec![wide, gzip.finish().unwrap(), zipped(&zipped(text.as_bytes())), within.into()]
}

#[test]
fn each_secret_is_known_in_each_place_and_however_it_is_kept() {
    let secrets =
        [(SOLUTION, "has a source"), (LONG_GOLDEN, "secret/2"), (HIDDEN, "has hidden tests")];
    for (secret, why) in secrets {
        for place in PLACES {
            assert_refused(&format!("{place}/copy.txt"), format!("{secret} "), why);
        }
        copies(secret).into_iter().for_each(|copy| assert_refused("staff/copy.dat", copy, why));
    }
    assert_refused("closed/copy.txt", SOLUTION, "has a source");
    assert_refused("fixtures/p/secret/2.files/copy.txt", LONG_GOLDEN, "secret/2");
    assert_refused("start.py", SOLUTION.replace("so far", "TODO"), "is all in `templates`");
}

#[test]
fn an_edited_copy_of_the_reference_is_known() {
    let swap = format!("b0VIM 9.0\0\0{}", Vec::from_iter(SOLUTION.lines().rev()).join("\0"));
    let lines = Vec::from_iter(SOLUTION.split_inclusive('\n'));
    for copy in [
        swap,
        serde_json::json!({ "cells": [{ "cell_type": "code", "source": lines }] }).to_string(),
        SOLUTION.replace("total", "sum_so_far").replace("# so far", ""),
        SOLUTION.replace("total += value", "total = value + total\n\tprint(total)"),
        SOLUTION.replace('\n', "\n# "),
    ] {
        assert_refused("staff/.calc.py.swp", copy, "has a source");
    }
}

#[test]
fn short_goldens_are_known_by_their_name_their_length_or_their_company() {
    assert_refused("support/1.ans", "2\n", "secret/1");
    assert_refused("support/last.txt", "No such student", "secret/5");
    assert_refused("support/key.csv", "3,7002\n4,8114\n5,No such student\n", "has a golden");
}

#[test]
fn what_is_shared_on_purpose_is_not_refused() {
    let header = b"struct node { int value; struct node *next; };\nint length(struct node *list);";
    let starter = SOLUTION.replace("total += value", "pass  # TODO");
    let (faulty, opens) =
        (SOLUTION.replace("len(values)", "len(values) + 1"), format!("{SOLUTION}open('db.txt')"));
    let prints = format!("print({LONG_GOLDEN:?} if input() else 0)");
    let model = format!("{HIDDEN}{}", SOLUTION.replace("def mean", "def model"));
    let table = format!("Name, mark and result of everyone in the class\n{LONG_GOLDEN}");
    let all: &[&[(&str, &[u8])]] = &[
        &[("solution/calc.h", header), ("staff/calc.h", header)],
        &[("start.py", starter.as_bytes()), ("staff/starter.py", starter.as_bytes())],
        &[("staff/starter.py", starter.as_bytes())],
        &[("start.py", faulty.as_bytes()), ("support/faulty.py", faulty.as_bytes())],
        &[("support/rate.txt", b"2\n"), ("support/year.txt", b"7002")],
        &[("solution/calc.py", opens.as_bytes()), ("support/db.txt", table.as_bytes())],
        &[
            ("fixtures/p/secret/2.args", b"a.txt"),
            ("fixtures/p/secret/2.files/a.txt", LONG_GOLDEN.as_bytes()),
        ],
        &[
            ("fixtures/p/sample/1.files/in", b"b a"),
            ("fixtures/p/secret/2.files/in", LONG_GOLDEN.as_bytes()),
        ],
        &[("fixtures/p/secret/3.files/encoded.txt", LONG_GOLDEN.as_bytes())],
        &[
            ("fixtures/p/sample/1.ans", LONG_GOLDEN.as_bytes()),
            ("support/a", LONG_GOLDEN.as_bytes()),
        ],
        &[("staff/main.py", prints.as_bytes())],
        &[("closed/test_closed.py", model.as_bytes())],
        &[("staff/test_yourself.py", TEST.as_bytes())],
    ];
    for files in all {
        assert_eq!(refusal(files), "", "{}", files[0].0);
    }
}

#[test]
fn a_test_of_a_tiny_reference_is_no_copy_of_it() {
    let test = b"def test_open(n): assert double(n) == n * 2\n";
    let tiny = ("solution/calc.py", &b"def double(n):\n    return 2 * n\n"[..]);
    assert_eq!(refusal(&[tiny, ("open/test_open.py", test)]), "");
    let copy = ("staff/old", &b"def double(x):\n    return x * 2  # as it was last year\n"[..]);
    assert!(refusal(&[tiny, copy]).contains("has a source"));
}

#[test]
fn a_file_can_be_declared_no_secret() {
    let config = format!("not_secret = ['start.py', 'staff/lab1.py']{CONFIG}");
    let copy = format!("# From lab 1\n{SOLUTION}");
    let declared = [
        ("judge.toml", config.as_bytes()),
        ("start.py", SOLUTION.as_bytes()),
        ("staff/lab1.py", copy.as_bytes()),
    ];
    assert_eq!(refusal(&declared), "");
    assert!(refusal(&declared[1..]).contains("not_secret"));
}
