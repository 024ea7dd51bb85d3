//! Programs whose result differs from run to run. They count their runs in a file, so these use `none`.

use super::one_case;

#[test]
fn a_first_failure_is_repeated_and_a_different_result_is_flagged() {
    let lab = one_case("");
    let programs = [
        ("right", "print(1)"),
        ("wrong", "print(runs + 1)"),
        ("lucky", "print(int(runs == 4))"),
        ("shaky", "print(1) if runs > 1 else __import__('os').abort()"),
    ];
    for (id, body) in programs {
        let count =
            format!("log = open({:?}, 'ab', 0)\nlog.write(b'x')\nruns = log.tell()", lab.path(id));
        lab.write(&format!("class/{id}/p.py"), format!("{count}\n{body}"));
    }
    // The second time is from the cache, which has to run nothing and flag the same.
    let mut counts = Vec::new();
    for _ in 0..2 {
        lab.judge("grade class --isolation none --jobs 1").exits(3);
        let flagged = programs.map(|(id, _)| lab.report().text(id).contains("varies"));
        assert_eq!(flagged, [false, false, true, true]);
        counts.push(programs.map(|(id, _)| lab.read(id).len()));
    }
    assert_eq!(counts, [[1, 5, 4, 2]; 2]);
}
