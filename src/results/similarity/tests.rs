//! Classes of generated programs, in which one student has a disguised copy of another's.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Listing, compare};
use crate::basics::JobPool;
use crate::model::{ProblemSimilarity, References, Source, Work};
use crate::settings::Languages;

/// How a language writes a function, a statement and a comment. `@` stands for the content.
struct Style {
    extension: &'static str,
    file: &'static str,
    function: &'static str,
    statement: &'static str,
    comment: &'static str,
}

const fn braced(extension: &'static str, file: &'static str, function: &'static str) -> Style {
    Style { extension, file, function, statement: "    @;\n", comment: "// @\n" }
}

const STYLES: &[Style] = &[
    Style {
        extension: "py",
        file: "@",
        function: "def NAME(A, B):\n@",
        statement: "    @\n",
        comment: "# @\n",
    },
    Style {
        extension: "rb",
        file: "@",
        function: "def NAME(A, B)\n@end\n",
        statement: "  @\n",
        comment: "# @\n",
    },
    braced("c", "@", "void NAME(int A, int B) {\n@}\n"),
    braced("cpp", "@", "void NAME(int A, int B) {\n@}\n"),
    braced("java", "class Work {\n@}\n", "void NAME(int A, int B) {\n@}\n"),
    braced("cs", "class Work {\n@}\n", "void NAME(int A, int B) {\n@}\n"),
    braced("js", "@", "function NAME(A, B) {\n@}\n"),
    braced("ts", "@", "function NAME(A: number, B: number) {\n@}\n"),
    braced("go", "package main\n@", "func NAME(A int, B int) {\n@}\n"),
    braced("kt", "@", "fun NAME(A: Int, B: Int) {\n@}\n"),
    braced("rs", "@", "fn NAME(A: i32, B: i32) {\n@}\n"),
];

/// Functions, each a list of statements on the parameters `A` and `B`.
type Program = Vec<Vec<String>>;

fn program() -> impl Strategy<Value = Program> {
    let pick = |choices: &'static [&'static str]| proptest::sample::select(choices);
    let operand = prop_oneof![
        pick(&["A", "B"]).prop_map(str::to_owned),
        (0..40u8).prop_map(|n| n.to_string())
    ];
    let statement = (
        pick(&["A", "B"]),
        pick(&["min", "max", "pow", "gcd"]),
        [operand.clone(), operand.clone(), operand],
        pick(&["+", "-", "*", "/", "%"]),
    );
    let statement = statement
        .prop_map(|(to, call, [x, y, z], sign)| format!("{to} = {call}({x}, {y}) {sign} {z}"));
    proptest::collection::vec(proptest::collection::vec(statement, 4..8), 3..6)
}

/// `author` decides the names, the comments and the layout.
fn written(program: &Program, style: &Style, author: usize) -> String {
    let mut functions = String::new();
    for (at, statements) in program.iter().enumerate() {
        let spaced = |statement: &String| statement.replace(' ', ["", " ", "  "][author % 3]);
        let body = String::from_iter(
            statements.iter().map(|one| style.statement.replace('@', &spaced(one))),
        );
        let function =
            style.function.replace('@', &body).replace("NAME", &format!("f{author}_{at}"));
        functions += &style.comment.replace('@', &format!("part {at} by number {author}"));
        functions +=
            &function.replace('A', &format!("a{author}")).replace('B', &format!("b{author}"));
        functions += &"\n".repeat(author % 4);
    }
    style.file.replace('@', &functions)
}

fn work(at: usize, extension: &str, text: String) -> Work {
    let sources = vec![Source { path: format!("work.{extension}"), text }];
    Work { id: format!("{at:02}"), team: at.to_string(), sources, ..Work::default() }
}

fn compared(works: &[Work], references: &References) -> ProblemSimilarity {
    compare("p", works, references, &Languages::built_in(), Listing::EveryPair, &JobPool::new(1))
}

fn of_class(programs: &[Program], style: &Style, references: &References) -> ProblemSimilarity {
    let one = |(at, program)| work(at, style.extension, written(program, style, at));
    compared(&Vec::from_iter(programs.iter().enumerate().map(one)), references)
}

fn flagged(found: &ProblemSimilarity) -> Vec<(u32, u32)> {
    found.pairs.iter().filter(|pair| pair.flagged).map(|pair| (pair.a, pair.b)).collect()
}

/// Runs a property on seeded classes of 20.
fn for_classes(cases: u32, property: impl Fn(Vec<Program>, usize) -> Result<(), TestCaseError>) {
    let config =
        Config { cases, failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let class = proptest::collection::vec(program(), 20);
    runner.run(&(class, 1..20usize), |(class, copier)| property(class, copier)).unwrap();
}

#[test]
fn a_renamed_reformatted_and_reordered_copy_is_on_top_in_every_language() {
    for_classes(3, |mut class, copier| {
        class[copier] = class[0].iter().rev().cloned().collect();
        class[copier].iter_mut().for_each(|statements| statements.reverse());
        for style in STYLES {
            let found = of_class(&class, style, &References::default());
            prop_assert_eq!(flagged(&found), [(0, copier as u32)], "{}", style.extension);
            prop_assert!(!found.shown[0].matches.is_empty(), "{}", style.extension);
        }
        Ok(())
    });
}

#[test]
fn a_copy_among_dead_code_or_in_a_larger_file_is_on_top() {
    for_classes(8, |mut class, copier| {
        let mut copy = class[0].clone();
        for (statements, dead) in copy.iter_mut().zip(class[copier].clone()) {
            statements.splice(2..2, dead);
        }
        let other = class.remove(copier);
        class.push([other, copy].concat());
        prop_assert_eq!(flagged(&of_class(&class, &STYLES[4], &References::default())), [(0, 19)]);
        Ok(())
    });
}

#[test]
fn what_is_given_or_what_most_have_flags_nobody() {
    for_classes(4, |mut class, _| {
        let starter = class.split_off(15).concat();
        let style = &STYLES[0];
        let with_starter = |class: &[Program], count: usize| {
            let mut class = class.to_vec();
            class[..count].iter_mut().for_each(|program| program.extend(starter.clone()));
            class
        };
        let undeclared = References::default();
        prop_assert_eq!(flagged(&of_class(&with_starter(&class, 9), style, &undeclared)), []);
        prop_assert_eq!(flagged(&of_class(&with_starter(&class, 3), style, &undeclared)).len(), 3);
        let given = vec![written(&starter, style, 99)];
        let declared = References { given, ..References::default() };
        prop_assert_eq!(flagged(&of_class(&with_starter(&class, 3), style, &declared)), []);

        class[1] = class[0].clone();
        prop_assert_eq!(
            flagged(&of_class(&with_starter(&class, 15), style, &undeclared)),
            [(0, 1)]
        );
        Ok(())
    });
}

#[test]
fn where_most_have_one_source_they_still_rank_above_the_rest() {
    for_classes(4, |mut class, _| {
        let source = class[0].clone();
        class[1..15]
            .iter_mut()
            .for_each(|program| *program = [source.clone(), vec![program[0].clone()]].concat());
        let found = of_class(&class, &STYLES[4], &References::default());
        let with_source = Vec::from_iter(found.pairs.iter().filter(|pair| pair.a == 0));
        prop_assert!(with_source[..14].iter().all(|pair| pair.b < 15));
        Ok(())
    });
}

#[test]
fn short_programs_are_not_flagged_for_being_alike() {
    let usual = "a, b = map(int, input().split())\nprint(a + b)\n";
    let other = |at: usize| {
        format!("import sys\nprint(sum(int(w) for w in sys.stdin.read().split()[:{at}]))\n")
    };
    for size in [2, 3, 30] {
        let text = |at| if at < 2 { usual.to_owned() } else { other(at) };
        let works = Vec::from_iter((0..size).map(|at| work(at, "py", text(at))));
        assert_eq!(flagged(&compared(&works, &References::default())), []);
    }
}

#[test]
fn a_score_is_the_same_both_ways_and_from_0_to_1() {
    for_classes(4, |mut class, copier| {
        class[copier] = class[0].clone();
        let mut works = Vec::from_iter(
            class.iter().enumerate().map(|(at, one)| work(at, "c", written(one, &STYLES[2], at))),
        );
        let scores = |works: &[Work]| {
            Vec::from_iter(
                compared(works, &References::default()).pairs.iter().map(|pair| pair.score),
            )
        };
        let forwards = scores(&works);
        works.reverse();
        prop_assert_eq!(forwards.len(), 190);
        prop_assert!(forwards.iter().all(|score| (0.0..1.0).contains(score)));
        prop_assert_eq!(forwards, scores(&works));
        Ok(())
    });
}

#[test]
fn a_solution_is_no_safer_for_having_many_copies_or_a_small_class() {
    for_classes(3, |mut class, _| {
        let source = [class[0].clone(), class.pop().unwrap()].concat();
        class[..9].fill(source);
        let style = &STYLES[0];
        prop_assert_eq!(flagged(&of_class(&class, style, &References::default())).len(), 36);
        prop_assert_eq!(flagged(&of_class(&class[..2], style, &References::default())).len(), 1);
        let old = |at| Work { is_past: true, ..work(at, "py", written(&class[0], style, at)) };
        let past = [("p".to_owned(), (30..60).map(old).collect())].into();
        let with_past = References { past, ..References::default() };
        prop_assert_eq!(flagged(&of_class(&class[8..], style, &with_past)).len(), 30);
        Ok(())
    });
}

#[test]
fn a_pasted_task_in_a_comment_flags_nobody_in_a_language_that_is_not_parsed() {
    for_classes(2, |class, _| {
        let task = format!("/*\n{}*/\n", written(&class[10..].concat(), &STYLES[2], 0));
        let text = |at: usize| if at < 2 { task.clone() } else { String::new() } + &written(&class[at], &STYLES[2], 1);
        let works = Vec::from_iter((0..10).map(|at| work(at, "php", text(at))));
        prop_assert_eq!(flagged(&compared(&works, &References::default())), []);
        Ok(())
    });
}
