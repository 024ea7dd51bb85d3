//! In any class of teams, namesakes and missing or ungraded work, each score and each feedback
//! file belongs to that student, or to their team for that problem.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::lab::*;
use crate::people::{returned, uploaded};

const PROBLEMS: [&str; 2] = ["left", "right"];
const STUDENTS: usize = 6;

/// What two students, 0 and 1 or 2 and 3 or 4 and 5, did on one problem.
#[derive(Clone, Copy, Debug)]
enum Pair {
    Alone([Work; 2]),
    Together { uploader: usize, work: Work },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    Missing,
    /// Two programs, of which neither is clearly the one.
    Unclear,
    /// It is right on this many of the four cases.
    Passes(usize),
}

fn work() -> impl Strategy<Value = Work> {
    prop_oneof![1 => Just(Work::Missing), 1 => Just(Work::Unclear), 5 => (0..=4usize).prop_map(Work::Passes)]
}

fn pair() -> impl Strategy<Value = Pair> {
    prop_oneof![
        [work(), work()].prop_map(Pair::Alone),
        (0..2usize, work()).prop_map(|(uploader, work)| Pair::Together { uploader, work }),
    ]
}

/// Students 0 and 3 share a name, and so do 1 and 4, and 2 and 5.
fn name(student: usize) -> &'static str {
    ["Quill, Ada", "Reed, Bo", "Vale, Cy"][student % 3]
}

fn id(student: usize) -> usize {
    100 + student
}

fn assignment() -> Lab {
    let lab = Lab::empty();
    let mut config = String::new();
    for problem in PROBLEMS {
        config += &format!(
            "[problems.{problem}]\nfiles = ['{problem}*.py']\n[[problems.{problem}.checks]]\nname = 'header'\n\
             header = {{ fields = ['Id'], partner_fields = ['Partner'], ids = ['Id', 'Partner'] }}\n"
        );
        for case in 1..=4 {
            lab.case(&format!("{problem}/sample/{case}"), case.to_string(), "yes");
        }
    }
    let mut export = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\n".to_owned();
    for student in 0..STUDENTS {
        export += &format!("\"{}\",{},,user{student},A,\n", name(student), id(student));
    }
    lab.write("judge.toml", config).write("export.csv", export);
    lab
}

/// Canvas gives each file a number of its own.
fn write_upload(lab: &Lab, who: &str, file: &str, source: &str) {
    let earlier = std::fs::read_dir(lab.path("class")).map_or(0, Iterator::count);
    lab.write(&format!("class/{who}_{}_{file}.py", 7000 + earlier), source);
}

/// A failure prints the uploader's mark, which so turns up in the feedback.
fn hand_in(lab: &Lab, problem: &str, student: usize, partner: Option<usize>, work: Work) {
    let squashed = name(student).to_lowercase().replace(", ", "");
    let upload = |file: &str, passes: usize| {
        let partner = partner.map_or(String::new(), |other| format!("# Partner: user{other}\n"));
        let source = format!(
            "# Id: user{student}\n{partner}print('yes' if int(input()) <= {passes} else 'by-{student}-on-{problem}')"
        );
        write_upload(lab, &format!("{squashed}_{}", id(student)), file, &source);
    };
    match work {
        Work::Missing => {}
        Work::Passes(count) => upload(problem, count),
        Work::Unclear => {
            upload(&format!("{problem}_a"), 1);
            upload(&format!("{problem}_b"), 2);
        }
    }
}

/// Whose upload counts for a student, and what it is.
fn work_of(student: usize, pairs: &[Pair]) -> (usize, Work) {
    match pairs[student / 2] {
        Pair::Alone(works) => (student, works[student % 2]),
        Pair::Together { uploader, work } => (student / 2 * 2 + uploader, work),
    }
}

fn check_class(class: &[[Pair; STUDENTS / 2]; 2]) {
    let lab = assignment();
    for (problem, pairs) in PROBLEMS.iter().zip(class) {
        // Somebody has to hand in each problem.
        write_upload(&lab, "zed_999", problem, "# Id: zed\nprint(input())");
        for student in 0..STUDENTS {
            let (uploader, work) = work_of(student, pairs);
            let partner =
                matches!(pairs[student / 2], Pair::Together { .. }).then_some(student ^ 1);
            if uploader == student {
                hand_in(&lab, problem, student, partner, work);
            }
        }
    }
    lab.write("export.csv", lab.read("export.csv") + "Zed,999,,zed,A,\n");
    let ran = lab.judge("grade class --gradebook export.csv --zero-missing");
    assert!(matches!(ran.code, Some(0 | 3)), "{}", ran.all());
    let (scores, feedback) = (uploaded(&lab), returned(&lab));
    for student in 0..STUDENTS {
        let works = class.map(|pairs| work_of(student, &pairs));
        let points = works.map(|(_, work)| match work {
            Work::Missing => Some(0),
            Work::Unclear => None,
            Work::Passes(count) => Some(25 * count),
        });
        let due: Option<usize> = points.into_iter().sum();
        let due = due.map(|points| format!("{points}.00"));
        assert_eq!(
            scores.get(&id(student).to_string()),
            due.as_ref(),
            "student {student}: {}",
            ran.all()
        );

        let own_files =
            feedback.iter().filter(|(file, _)| file.contains(&format!("_{}_", id(student))));
        let text: String = own_files.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
        // Canvas takes feedback only under the name of an upload.
        let has_uploaded = works.iter().any(|&(by, work)| by == student && work != Work::Missing);
        for (problem, (uploader, work)) in PROBLEMS.iter().zip(works) {
            let is_shown = has_uploaded && due.is_some() && matches!(work, Work::Passes(..4));
            let marks = (0..STUDENTS).filter(|by| text.contains(&format!("by-{by}-on-{problem}")));
            let expected = Vec::from_iter(is_shown.then_some(uploader));
            assert_eq!(Vec::from_iter(marks), expected, "student {student}: {text}");
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(12), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn scores_and_feedback_go_to_the_student_or_their_team(class in [[pair(), pair(), pair()], [pair(), pair(), pair()]]) {
        check_class(&class);
    }
}
