//! Random outputs, traces and conversations.

use proptest::prelude::*;
use proptest::sample::select;

use super::{forgiving, judgement};
use crate::basics::{Dialogue, Progress, fuzz};
use crate::compare::{Conversation, Judgement, describe_crash, own_line};
use crate::model::{Slip, Source};
use crate::settings::{Comparison, Languages, Mode};

const MODES: &[Mode] = &[
    Mode::Exact,
    Mode::Lines,
    Mode::Tokens,
    Mode::UnorderedLines,
    Mode::Json,
    Mode::Contains,
    Mode::Regex,
];
const ANSWERS: &[&str] = &[
    "Total: 5\nnot prime\n",
    "[1, 2]\n[3, 4]\n\n-0.5\n",
    r#"{"1.0": [1e3, null], "<keys>": [1], "<class>": "A", "<items>": {}}"#,
];
const PIECES: &str = "a¦A¦prime¦: ¦?¦>¦,¦.¦-¦/¦e¦[¦]¦{¦}¦^$¦\x1b[1m¦\x1b]";

const TRACES: &[&str] = &[
    "Traceback (most recent call last):\n  File \"./a.py\", line 2, in f\nValueError: no\n",
    "Exception in thread \"main\" a.B: no\n\tat A.f(a.py:2)\n",
    "thread 'main' panicked at a.py:1:1:\nno\n",
    "judge: no",
];

const DIALOGUES: &[&str] = &["< Name:\n> Ada\n<~ ^$\n<~ $\n< Ada 5\n>^D\n# note\n<~ a*\n"];

proptest! {
    #![proptest_config(fuzz::config(300))]

    #[test]
    fn any_output_is_judged_in_any_mode_and_in_few_words(
        output in prop_oneof![fuzz::bytes(PIECES, 30), fuzz::damaged(ANSWERS, PIECES).prop_map(Vec::from)],
        golden in fuzz::damaged(ANSWERS, PIECES),
        mode in select(MODES),
        slips in prop::sample::subsequence(&Slip::ALL[..], 0..3),
    ) {
        let lenient = forgiving(&Vec::from_iter(slips.into_iter().map(|slip| (slip, 5))));
        if let Judgement::Wrong(failure) = judgement(Comparison { mode, ..lenient }, &output, &golden) {
            prop_assert!(failure.message.len() < 2000 && failure.diff.len() < 30);
        }
    }

    #[test]
    fn any_trace_is_put_in_few_words(trace in fuzz::damaged(TRACES, "a.py¦:¦\", line ¦Error¦2")) {
        let sources = ["a.py", "a.ipynb"].map(|path| Source { path: path.into(), text: "# %% cell 1\né\n".into() });
        for language in Languages::built_in().iter() {
            prop_assert!(describe_crash(language, &sources, &trace, "exit code 1").message.len() < 1500);
        }
    }

    #[test]
    fn any_conversation_is_judged_and_shown_in_few_lines(
        script in fuzz::damaged(DIALOGUES, "<¦<~ ¦> ¦(¦$¦\\b"),
        shown in prop::collection::vec(fuzz::bytes("Name:¦Ada¦ 5¦\r\n¦\x1b[1m¦\x1b]", 8), 1..4),
    ) {
        let Ok(dialogue) = Dialogue::parse(&script) else { return Ok(()) };
        let typed_at = (1..shown.len().min(dialogue.0.len())).map(|turn| shown[..turn].concat().len());
        let progress = Progress { typed_at: typed_at.collect(), is_left_waiting: false };
        let conversation = Conversation::new(&dialogue, &progress, &shown.concat());
        let is_right = matches!(conversation.judge(), Judgement::Right);
        let excerpt = conversation.excerpt().text;
        prop_assert!(excerpt.lines().count() <= 31 && !(is_right && excerpt.contains("! expected here")));
    }
}

#[test]
fn a_flood_of_places_is_not_looked_up_one_by_one() {
    let sources = [Source { path: "a.py".into(), text: "x\n".repeat(5_000) }];
    let trace = format!("a.py:2\n{}", "a.py:99999\n".repeat(100_000));
    assert_eq!(own_line(&sources, &trace, false).unwrap(), " at line 2 of a.py: `x`");
    assert_eq!(own_line(&sources, &trace, true), None);
}
