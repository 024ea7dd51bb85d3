//! The bundled assignment: its fixtures and its sample class.

use crate::lab::*;

#[test]
fn the_fixtures_catch_wrong_algorithms() {
    let lab = Lab::empty();
    let start = "from itertools import permutations\ns = list(map(int, open(0).read().split()))\n\
                 T = [(a, b, 15-a-b, 20-2*a-b, 5, 2*a+b-10, a+b-5, 10-b, 10-a) for a, b in permutations(range(1, 10), 2)]\n\
                 T = [t for t in T if sorted(t) == list(range(1, 10))]\n";
    let finish = "\nprint(min(sum(abs(a - b) for a, b in zip(s, t)) for t in T))";
    let mut wrong = vec![
        (
            "rows".to_owned(),
            "print(sum(abs(sum(s[k:k + 3]) - 15) for k in (0, 3, 6))); exit()".to_owned(),
        ),
        (
            "by-the-one".to_owned(),
            "T = [t for t in T if 1 in s and t.index(1) == s.index(1)] or T".to_owned(),
        ),
        ("repeats-allowed".to_owned(), "T.append([5] * 9)".to_owned()),
        ("no-diagonals".to_owned(), "T += [t[3:] + t[:3] for t in T]".to_owned()),
        (
            "low-ceiling".to_owned(),
            "print(min(35, *(sum(abs(a - b) for a, b in zip(s, t)) for t in T))); exit()"
                .to_owned(),
        ),
    ];
    wrong.extend((0..8).map(|k| (format!("lacks-{k}"), format!("del T[{k}]"))));
    for (id, flaw) in &wrong {
        lab.write(&format!("class/{id}.py"), format!("{start}{flaw}{finish}"));
    }
    lab.write("class/right.py", format!("{start}{finish}"))
        .bundled("grade class --problem forming")
        .exits(0);
    let report = lab.report();
    assert_eq!(report.score("right"), Some(100.0));
    for (id, _) in &wrong {
        let verdicts = report.verdicts(id);
        assert!(
            verdicts[3..].contains(&"wrong-answer") && verdicts.contains(&"accepted"),
            "{id}: {verdicts:?}"
        );
    }
    assert_eq!(
        [&report.verdicts("rows")[..3], &report.verdicts("by-the-one")[..3]],
        [["accepted"; 3]; 2]
    );
}
