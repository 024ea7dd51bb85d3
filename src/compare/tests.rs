mod fuzz;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::basics::Points;
use crate::model::{DiffSide, Failure, Slip};
use crate::settings::{Case, Comparison, Group, Mode, Pardon, Pattern, Tolerance};

fn judgement(comparison: Comparison, output: &[u8], golden: &str) -> Judgement {
    let case = Case { golden: golden.as_bytes().into(), ..Case::default() };
    let mut group = Group::default();
    (group.comparison, group.cases) = (comparison, vec![case.clone()]);
    judge(&group, &case, output)
}

fn plain(mode: Mode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

fn right(comparison: Comparison, output: &str, golden: &str) -> bool {
    matches!(judgement(comparison, output.as_bytes(), golden), Judgement::Right)
}

fn failure(mode: Mode, output: &str, golden: &str) -> Failure {
    match judgement(plain(mode), output.as_bytes(), golden) {
        Judgement::Wrong(failure) => failure,
        _ => panic!("{output:?} was accepted for {golden:?}"),
    }
}

fn forgiving(slips: &[(Slip, u64)]) -> Comparison {
    let pardon = |&(slip, deduct): &(Slip, u64)| Pardon {
        slip,
        deduct: Points::whole(deduct),
        keep: (slip == Slip::OtherLines).then(|| Pattern::trusted("^[0-9]+$")),
    };
    Comparison { forgive: slips.iter().map(pardon).collect(), ..Comparison::default() }
}

#[test]
fn non_finite_numbers_never_meet_a_tolerance() {
    let close = || Comparison { tolerance: Some(Tolerance::Bare(1e-6)), ..plain(Mode::Tokens) };
    assert!(right(close(), "1.0000005 2000001", "1 2e6"));
    assert!(right(close(), "nan", "nan"));
    for output in ["nan", "inf", "1e999", "1.00001", "0x1"] {
        assert!(!right(close(), output, "1"), "{output}");
    }
    assert!(!right(close(), "5", "inf"));
}

#[test]
fn json_is_compared_by_meaning() {
    let json = |output, golden| right(plain(Mode::Json), output, golden);
    assert!(json("{\"b\":[1.0,\"\\u00e9\"],\"a\":null}", "{\"a\": null, \"b\": [1, \"é\"]}"));
    assert!(
        !json("1", "true")
            && !json("null", "false")
            && !json("[1,2]", "[1]")
            && !json("\"1\"", "1")
    );
    assert!(!json("123456789012345678901234567890", "123456789012345678901234567891"));
}

#[test]
fn near_misses_are_named() {
    let named = [
        ("", "7", "the program printed nothing"),
        (
            "Enter n: 7",
            "7",
            "a prompt or label is printed with the right answer, as in `Enter n: 7`",
        ),
        (
            "The sum is 7.",
            "7",
            "other text is printed around the right answer, as in `The sum is 7.`",
        ),
        ("yes", "YES", "only upper and lower case differ"),
        ("[1,2]", "[1, 2]", "only the spacing differs"),
        ("1 2", "[1, 2]", "only brackets, commas or quotes differ"),
        ("b\na", "a\nb", "the right lines are in another order"),
        ("a\nc", "a\nb\nc", "1 of the 3 lines is missing, such as `b`"),
        (
            "a\na\nb\nb",
            "a\nb",
            "the right answer comes with 2 repeated lines: the first is line 2, `a`",
        ),
        ("7\ntook 2 s", "7", "the right answer comes with 1 extra line: line 2, `took 2 s`"),
        ("-7", "7", "expected `7` but got `-7`"),
        ("1 23", "12 3", "expected `12 3` but got `1 23`"),
    ];
    for (output, golden, message) in named {
        assert_eq!(failure(Mode::Lines, output, golden).message, message);
    }
    assert_eq!(
        failure(Mode::Exact, "7 \n", "7\n").cause.to_string(),
        "only line ends or trailing space differ"
    );
}

#[test]
fn the_cheapest_pardons_that_work_are_charged() {
    let comparison = || forgiving(&[(Slip::Prompts, 5), (Slip::OtherLines, 20), (Slip::Case, 0)]);
    let credit = |output: &str| match judgement(comparison(), output.as_bytes(), "7") {
        Judgement::Partial(credit, _) => credit.round().to_string(),
        Judgement::Right => "right".to_owned(),
        Judgement::Wrong(_) => "wrong".to_owned(),
    };
    let outputs = ["7", "n?\n7", "7\ndone", "n: 7\ndone", "n: 8", "6\n7", "6:7"];
    assert_eq!(outputs.map(credit), ["right", "0.95", "0.8", "0.75", "wrong", "wrong", "wrong"]);
}

#[test]
fn a_wrong_answer_lists_the_settings_that_would_accept_it() {
    let offers = |output| {
        failure(Mode::Lines, output, "7").if_forgiven.iter().map(|o| o.0).collect::<Vec<_>>()
    };
    assert_eq!(offers("n: 7"), [Slip::Prompts]);
    assert_eq!(offers("7\ntook 2 s"), [Slip::OtherLines]);
    assert_eq!(offers("8"), []);
}

#[test]
fn a_diff_keeps_a_late_difference_in_view() {
    let long = |middle: &str| {
        format!("{}{}{middle}{}\n", "same\n".repeat(5000), "x".repeat(900), "y".repeat(900))
    };
    let diff = failure(Mode::Lines, &long("\u{a0}"), &long(" ")).diff;
    let middles: Vec<_> =
        diff.iter().map(|line| (line.side, line.number, &*line.pieces[1])).collect();
    let expected = [(DiffSide::Expected, 5001, "·"), (DiffSide::Actual, 5001, "\\u{a0}")];
    assert_eq!(middles[2..], expected);
    assert!(diff.iter().all(|line| line.pieces.concat().len() < 200));
}

#[test]
fn printing_every_answer_is_never_forgiven() {
    let lenient = |keep: Option<&str>| {
        let mut comparison = forgiving(&[(Slip::Prompts, 0), (Slip::Case, 0), (Slip::Spacing, 0)]);
        let keep = keep.map(Pattern::trusted);
        comparison.forgive.extend(keep.is_some().then(|| Pardon {
            slip: Slip::OtherLines,
            deduct: Points::default(),
            keep,
        }));
        comparison
    };
    let forms = [
        ("01:#", Some(r"^\d\d:\d\d$")),
        ("<#>", None),
        ("Is it #?", None),
        ("n#:", None),
        ("Sum: #", Some(r"^Sum: \d+$")),
    ];
    for (form, keep) in forms {
        let answer = |number: u32| form.replace('#', &number.to_string());
        for prompt in ["maybe: ", ""] {
            let all: String =
                (10..30).map(|number| format!("{prompt}{}\n", answer(number))).collect();
            assert!(!right(lenient(keep), &all, &answer(17)), "{form}");
        }
        assert!(right(lenient(keep), &format!("Enter n: {}", answer(17)), &answer(17)), "{form}");
    }
}

#[test]
fn a_label_that_every_golden_has_does_not_keep_prompts_from_being_forgiven() {
    let comparison =
        Comparison { fixed_lines: vec!["Results:".to_owned()], ..forgiving(&[(Slip::Prompts, 0)]) };
    assert!(right(comparison, "Enter n:\nResults:\n7", "Results:\n7"));
}

fn answer() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("[a-c0-9]{1,3}( [a-c0-9]{1,3}){0,2}", 1..8)
}

fn mode() -> impl Strategy<Value = Mode> {
    prop::sample::select(&[Mode::Exact, Mode::Lines, Mode::Tokens, Mode::UnorderedLines][..])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn lines_are_counted_and_skipped_as_they_are_read(
        start in "[a \n\r\u{feff}]{0,8}", ends in ["[a \n\r]{0,4}", "[a \n\r]{0,4}"], skipped in 0..6usize,
    ) {
        let [one, other] = ends.map(|end| format!("{start}{end}").into_bytes());
        prop_assert_eq!(modes::line_count(&one), modes::lines(&one).count());
        prop_assert!(modes::lines_after(&one, skipped).eq(modes::lines(&one).skip(skipped)));
        let same = modes::lines(&one).zip(modes::lines(&other)).take_while(|(a, b)| a == b).count();
        prop_assert_eq!(modes::same_lines(&one, &other), same);
    }

    #[test]
    fn the_way_of_saving_does_not_matter(lines in answer(), end in "(\n|\r\n|\r| \t\n)", tail in "[ \n]{0,3}") {
        let output = format!("\u{feff}{}{tail}", lines.join(&end));
        for mode in [Mode::Lines, Mode::Tokens, Mode::UnorderedLines] {
            prop_assert!(right(plain(mode), &output, &lines.join("\n")));
        }
    }

    #[test]
    fn only_unordered_lines_accepts_a_shuffle(
        (lines, shuffled) in answer().prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))
    ) {
        let (golden, output) = (lines.join("\n"), shuffled.join("\n"));
        prop_assert!(right(plain(Mode::UnorderedLines), &output, &golden));
        prop_assert_eq!(right(plain(Mode::Lines), &output, &golden), lines == shuffled);
    }

    #[test]
    fn no_mode_or_pardon_accepts_a_changed_dropped_or_repeated_line(
        lines in answer(), mode in mode(), at: prop::sample::Index, change in 0..3
    ) {
        let (mut output, at) = (lines.clone(), at.index(lines.len()));
        match change {
            0 => output[at].push('9'),
            1 => drop(output.remove(at)),
            _ => output.insert(at, lines[at].clone()),
        }
        let lenient = forgiving(&[Slip::Prompts, Slip::Case, Slip::Spacing, Slip::Order].map(|slip| (slip, 0)));
        let lenient = Comparison { mode, ..lenient };
        prop_assert!(!right(lenient, &output.join("\n"), &lines.join("\n")));
    }

    #[test]
    fn any_bytes_get_a_short_and_inert_description(output: Vec<u8>, golden in "\\PC{0,20}", mode in mode()) {
        if let Judgement::Wrong(failure) = judgement(plain(mode), &output, &golden) {
            let shown: String = failure.diff.iter().flat_map(|line| line.pieces.clone()).collect();
            prop_assert!(!(shown + &failure.message).contains(char::is_control));
            prop_assert!(failure.diff.len() < 30);
        }
    }
}
