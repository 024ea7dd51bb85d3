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
        let label = read_name(entry, &HashSet::new()).unwrap();
        assert_eq!(
            (&*label.id, label.origin.marked_late, label.content),
            (id, late, content),
            "{entry}"
        );
    }
    assert_eq!(read_name("lab_1.py", &HashSet::new()), None);
}

#[test]
fn the_gradebook_settles_a_name_that_ends_in_a_number() {
    let label = read_name("team_12_4021_99310_main.py", &["4021".to_owned()].into()).unwrap();
    assert_eq!((&*label.id, label.content), ("4021", file("main.py")));
}

#[test]
fn copy_suffixes_come_off() {
    let uuid = "main-0b9f2c1e-7a54-4c1d-9e0f-123456789012.py";
    let own = ["main-12.py", uuid, "my-main.py"].map(without_copy_suffix);
    assert_eq!(own, [Some("main.py".into()), Some("main.py".into()), None]);
}

#[test]
fn a_suffix_may_stand_before_either_dot() {
    let own = ["my-1.util.h", "my.util-1.h", "Makefile-2"].map(without_copy_suffix);
    assert_eq!(own.map(Option::unwrap), ["my.util.h", "my.util.h", "Makefile"]);
}

#[test]
fn a_name_unlike_the_students_own_is_taken_for_a_group() {
    let hides = |file: &str, name: &str| {
        let origin = Origin { name: Some(file.to_owned()), ..Origin::default() };
        Canvas.hides_a_group(&origin, &Person { name: name.to_owned(), ..Person::default() })
    };
    assert!(hides("teamfig", "Quill, Ada") && hides("adaquill", "Quill, Ada"));
    assert!(!hides("ørnvalezoë", "Ørn-Vale, Zoë") && !hides("quillada", "Ada Quill"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn a_name_gives_back_the_id_and_the_file(
        name in "[b-kø0-9]{1,8}(_[b-k]{1,4})?", id in "[0-9]{1,7}", late: bool, own in "[a-zA-Z0-9_ é-]{1,12}\\.py"
    ) {
        let mark = if late { "_LATE" } else { "" };
        let label = read_name(&format!("{name}{mark}_{id}_99310_{own}"), &HashSet::new()).unwrap();
        prop_assert_eq!((&label.id, label.origin.marked_late, label.content), (&id, late, file(&own)));
    }

    #[test]
    fn no_name_is_a_crash(entry in "(anon|LATE|12|a|é|_|_|\\.|text.html){0,9}") {
        prop_assert!(read_name(&entry, &HashSet::new()).is_none_or(|label| entry.contains(&label.id)));
    }
}
