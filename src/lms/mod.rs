//! The names that Canvas and Moodle give to the entries of a download.

use std::collections::HashSet;

use crate::model::{Lms, Origin};
use crate::sources::stem_and_extension;

/// What a top-level name says.
#[derive(Debug, PartialEq, Eq)]
pub struct Label {
    pub id: String,
    pub origin: Origin,
    pub content: Content,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    /// One file, under the student's own name for it.
    File(String),
    /// One file, of which only the extension is known.
    Nameless(String),
    Folder,
    /// Text or a link typed into the LMS.
    Typed(String),
}

fn is_number(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<name>[_LATE]_<user>_<attachment>_<file>` and its relatives. `known` ids from a gradebook
/// settle a name that itself ends in a number.
pub fn canvas(entry: &str, known: &HashSet<String>) -> Option<Label> {
    let tokens: Vec<&str> = entry.split('_').collect();
    let is_late = |token: &&str| token.eq_ignore_ascii_case("late");
    let label = |at: usize, content| {
        let marked_late = tokens[at.min(1)..at].last().is_some_and(is_late) || tokens[0] == "LATE";
        let is_anonymous = tokens[at - 1] == "anon";
        let name = tokens[..at].iter().enumerate().filter(|(k, token)| *k == 0 || !is_late(token));
        let name = (!is_anonymous).then(|| name.map(|pair| *pair.1).collect::<Vec<_>>().join("_"));
        // Canvas passes over uploaded feedback whose last token starts with `link`.
        let reply_to = match &content {
            Content::Typed(_) => None,
            _ if tokens[tokens.len() - 1].starts_with("link") && tokens.len() > at + 2 => {
                Some(format!("{}_feedback.txt", tokens[..at + 2].join("_")))
            }
            _ => Some(entry.to_owned()),
        };
        let origin = Origin { lms: Some(Lms::Canvas), name, marked_late, reply_to };
        Label { id: tokens[at].to_owned(), origin, content }
    };
    let anonymous = match tokens[..] {
        ["anon", ..] => Some(1),
        [late, "anon", ..] if is_late(&late) => Some(2),
        _ => None,
    };
    let may_be_id = |at: &usize| is_number(tokens[*at]) || anonymous == Some(*at);
    let content_after = |at: usize| match tokens[at + 1..] {
        [typed @ ("text.html" | "link.html")] => Some(Content::Typed(typed.to_owned())),
        [last] => {
            let (attachment, extension) = last.split_once('.')?;
            is_number(attachment).then(|| Content::Nameless(extension.to_owned()))
        }
        [attachment, ref file @ ..] => is_number(attachment).then(|| Content::File(file.join("_"))),
        [] => None,
    };
    let readings =
        (1..tokens.len()).filter(may_be_id).filter_map(|at| Some((at, content_after(at)?)));
    let (at, content) = readings.min_by_key(|(at, _)| !known.contains(tokens[*at]))?;
    Some(label(at, content))
}

/// `<name>_<participant>_assignsubmission_<plugin>[_<file>]`. The default group has no number.
pub fn moodle(entry: &str) -> Option<Label> {
    let (owner, rest) = entry.split_once("_assignsubmission_")?;
    let (name, id) =
        owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    let content = match (plugin, file) {
        ("file", "") => Content::Folder,
        ("file", file) => Content::File(file.to_owned()),
        (_, "") => Content::Typed(plugin.to_owned()),
        (_, file) => Content::Typed(file.to_owned()),
    };
    let name = Some(name.to_owned());
    Some(Label {
        id: id.to_owned(),
        origin: Origin { lms: Some(Lms::Moodle), name, ..Origin::default() },
        content,
    })
}

/// A file's name without the `-1` or `-<UUID>` that Canvas adds to a name it has seen before.
pub fn without_copy_suffix(name: &str) -> Option<String> {
    let (stem, extension) = stem_and_extension(name);
    let uuid =
        stem.len().checked_sub(37).and_then(|at| stem.split_at_checked(at)).filter(|(_, end)| {
            let groups = end
                .split('-')
                .map(|group| group.bytes().all(|b| b.is_ascii_hexdigit()).then_some(group.len()));
            groups.eq([0, 8, 4, 4, 4, 12].map(Some))
        });
    let (own, _) = uuid.or(stem.rsplit_once('-').filter(|(_, number)| is_number(number)))?;
    Some(if extension.is_empty() { own.to_owned() } else { format!("{own}.{extension}") })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn file(name: &str) -> Content {
        Content::File(name.to_owned())
    }

    #[test]
    fn every_canvas_form_is_read() {
        let forms = [
            ("quillada_4021_99310_main.py", "4021", false, file("main.py")),
            ("quillada_late_4021_99310_lab_2_3.py", "4021", true, file("lab_2_3.py")),
            ("7_4021_99310_late_work.py", "4021", false, file("late_work.py")),
            ("late_4021_99310_main.py", "4021", false, file("main.py")),
            ("quillada_LATE_4021_text.html", "4021", true, Content::Typed("text.html".into())),
            ("anon_Xy3Q9_99310_main.py", "Xy3Q9", false, file("main.py")),
            ("LATE_anon_Xy3Q9_99310_main.py", "Xy3Q9", true, file("main.py")),
            ("Quill_Ada_4021_99310.py", "4021", false, Content::Nameless("py".into())),
        ];
        for (entry, id, late, content) in forms {
            let label = canvas(entry, &HashSet::new()).unwrap();
            assert_eq!(
                (&*label.id, label.origin.marked_late, label.content),
                (id, late, content),
                "{entry}"
            );
        }
        assert_eq!(canvas("lab_1.py", &HashSet::new()), None);
    }

    #[test]
    fn the_gradebook_settles_a_name_that_ends_in_a_number() {
        let label = canvas("team_12_4021_99310_main.py", &["4021".to_owned()].into()).unwrap();
        assert_eq!((&*label.id, label.content), ("4021", file("main.py")));
    }

    #[test]
    fn every_moodle_form_is_read() {
        let forms = [
            ("Ada Quill_5531_assignsubmission_file_my_main.py", "5531", file("my_main.py")),
            ("Ada Quill_5531_assignsubmission_file_", "5531", Content::Folder),
            ("aq_12_Ada Quill_5531_assignsubmission_file", "5531", Content::Folder),
            (
                "Ada Quill_5531_assignsubmission_onlinetext",
                "5531",
                Content::Typed("onlinetext".into()),
            ),
            ("Default group_assignsubmission_file", "Default group", Content::Folder),
        ];
        for (entry, id, content) in forms {
            let label = moodle(entry).unwrap();
            assert_eq!((&*label.id, label.content), (id, content), "{entry}");
        }
    }

    #[test]
    fn copy_suffixes_come_off() {
        let uuid = "main-0b9f2c1e-7a54-4c1d-9e0f-123456789012.py";
        let own = ["main-12.py", uuid, "my-main.py"].map(without_copy_suffix);
        assert_eq!(own, [Some("main.py".into()), Some("main.py".into()), None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn a_name_gives_back_the_id_and_the_file(
            name in "[b-kø0-9]{1,8}(_[b-k]{1,4})?", id in "[0-9]{1,7}", late: bool, own in "[a-zA-Z0-9_ é-]{1,12}\\.py"
        ) {
            let mark = if late { "_LATE" } else { "" };
            let label = canvas(&format!("{name}{mark}_{id}_99310_{own}"), &HashSet::new()).unwrap();
            prop_assert_eq!((&label.id, label.origin.marked_late, label.content), (&id, late, file(&own)));
            let label = moodle(&format!("{name}_{id}_assignsubmission_file_{own}")).unwrap();
            prop_assert_eq!((label.id, label.content), (id, file(&own)));
        }

        #[test]
        fn no_name_is_a_crash(entry in "(anon|LATE|12|a|é|_|_|\\.|text.html){0,9}") {
            prop_assert!(canvas(&entry, &HashSet::new()).is_none_or(|label| entry.contains(&label.id)));
        }
    }
}
