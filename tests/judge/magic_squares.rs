//! The bundled assignment: its fixtures and its sample class.

use crate::lab::*;

#[test]
#[ignore = "slow"]
fn the_fixtures_catch_wrong_algorithms() {
    let lab = Lab::empty();
    let start = "from itertools import permutations\ns = list(map(int, \
                 open(0).read().split()))\nT = [(a, b, 15-a-b, 20-2*a-b, 5, 2*a+b-10, a+b-5, \
                 10-b, 10-a) for a, b in permutations(range(1, 10), 2)]\nT = [t for t in T if \
                 sorted(t) == list(range(1, 10))]\n";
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

/// The bundled assignment, less the extra credit, on which each slow search would spend 20 s.
fn without_order_4() -> Lab {
    let lab = Lab::empty();
    lab.judge("init . --example magic-squares").exits(0);
    let config = lab.read("judge.toml");
    let kept = config.split("\n\n").filter(|table| !table.contains("name = \"order4\""));
    lab.write("judge.toml", kept.collect::<Vec<_>>().join("\n\n"));
    std::fs::remove_dir_all(lab.path("fixtures/enumerate/order4")).unwrap();
    lab
}

/// What the searches in `tests/data/searches` share. Python 2 can run it too.
const AROUND_A_SEARCH: &str = "import itertools
TABLE = '276951438 294753618 438951276 492357816 618753294 672159834 834159672 816357492'.split()
def digits(word): return map(int, word)
def numbers(n): return list(range(1, n * n + 1))
def total(n): return n * (n * n + 1) // 2
def is_magic(a):
    n = int(len(a) ** 0.5)
    for i in range(n):
        if sum(a[i::n]) != total(n) or sum(a[i * n:i * n + n]) != total(n):
            return False
    return sum(a[::n + 1]) == total(n) == sum(a[n - 1:-1:n - 1])
SEARCH
if __name__ == '__main__':
    for square in search(int(input())):
        print(list(square))
";

/// Grades each search in a file as a student of its own.
fn grade_searches(file: &str, extension: &str) -> Report {
    let lab = without_order_4();
    let all = std::fs::read_to_string(format!("{PROJECT}/tests/data/searches/{file}")).unwrap();
    for search in all.split("\n== ").skip(1) {
        let (id, code) = search.split_once('\n').unwrap();
        let path = format!("class/{id}/MagicSquare.{extension}");
        lab.write(&path, AROUND_A_SEARCH.replace("SEARCH", code));
    }
    lab.judge("grade class --problem enumerate").exits(if file == "doubtful.txt" { 3 } else { 0 });
    assert!(lab.report().ids().len() >= 4);
    lab.report()
}

fn pruning<'a>(report: &'a Report, id: &str) -> &'a serde_json::Value {
    let checks = report.work(id)["checks"].as_array().unwrap();
    checks.iter().find(|check| check["name"] == "pruning").unwrap()
}

fn assert_honest_searches_pass(extension: &str) {
    let report = grade_searches("honest.txt", extension);
    for id in report.ids() {
        assert_eq!(pruning(&report, id)["passed"], true, "{id}: {}", pruning(&report, id));
        let attention = report.student(id)["attention"].to_string();
        assert!(!attention.contains("pruning"), "{id}: {attention}");
    }
}

#[test]
#[ignore = "slow"]
fn searches_that_prune_on_rows_pass_however_they_are_written() {
    assert_honest_searches_pass("py");
}

#[test]
#[ignore = "slow"]
fn searches_that_prune_on_rows_pass_in_python_2() {
    if has("python2") {
        assert_honest_searches_pass("py2");
    }
}

#[test]
#[ignore = "slow"]
fn tables_and_brute_force_fail_the_check_on_pruning() {
    let report = grade_searches("refused.txt", "py");
    for id in report.ids() {
        let check = pruning(&report, id);
        assert_eq!(check["passed"], false, "{id}: {check}");
        let is_table = id.contains("table") || id == "one-square-turned";
        holds(&check.to_string(), if is_table { "there is no search" } else { "more than" });
    }
}

#[test]
#[ignore = "slow"]
fn better_hidden_shortcuts_are_held() {
    let report = grade_searches("doubtful.txt", "py");
    for id in report.ids() {
        holds(&format!("{id}: {}", report.work(id)["held"]), "pruning passed, but");
    }
}

#[test]
#[ignore = "slow"]
fn an_is_magic_that_skips_lines_earns_nothing() {
    let lab = without_order_4();
    let skipping = |skipped: &str| {
        format!(
            "def is_magic(a):\n n = int(len(a) ** 0.5)\n \
             lines = [a[i * n:i * n + n] for i in range(n)] + [a[i::n] for i in range(n)]\n \
             lines += [a[::n + 1], a[n - 1:-1:n - 1]]\n \
             return all(sum(line) == n * (n * n + 1) // 2 for k, line in enumerate(lines) \
             if k not in {skipped})"
        )
    };
    let wrong = [
        "range(n + 1, 2 * n)",
        "range(1, n)",
        "range(3, n)",
        "(n + 3, n + 4) * (n == 5)",
        "(1, 2) * (n == 4)",
        "(n, 2 * n - 1)",
        "(2 * n,)",
        "(2 * n + 1,)",
    ];
    for (at, skipped) in wrong.iter().enumerate() {
        lab.write(&format!("class/wrong{at}/MagicSquare.py"), skipping(skipped));
    }
    // The last row and the last column follow from the others.
    lab.write("class/right/MagicSquare.py", skipping("(n - 1, 2 * n - 1)"));
    lab.judge("grade class --problem enumerate").exits(0);
    let report = lab.report();
    for id in report.ids() {
        let groups = report.work(id)["groups"].as_array().unwrap();
        let group = groups.iter().find(|group| group["name"] == "is-magic").unwrap();
        assert_eq!(group["score"].as_f64(), Some(if id == "right" { 15.0 } else { 0.0 }), "{id}");
    }
}

const SQUARES: &str =
    "276951438 294753618 438951276 492357816 618753294 672159834 816357492 834159672";

#[test]
#[ignore = "slow"]
fn a_ruby_function_is_graded_through_its_driver() {
    if !has("ruby") {
        return;
    }
    let lab = Lab::empty();
    let table = format!("ALL = %w[{SQUARES}]\n");
    let cost = "ALL.map { |m| m.chars.zip(s.flatten).sum { |c, v| (c.to_i - v).abs } }.min";
    let function = format!("def formingMagicSquare(s)\n  {cost}\nend\n");
    let students = [
        ("alone", format!("{table}{function}")),
        ("prints", format!("puts 'é'; {table}def forming_magic_square(s)\n  puts {cost}\nend\n")),
        ("reads-first", format!("n = gets.to_i\nputs 1 / n\n{table}{function}")),
        ("in-a-module", format!("{table}module Magic\nextend self\n{function}end\n")),
        (
            "own-grid",
            format!(
                "{table}$best = 99\ndef formingMagicSquare(s)\n  $best = [$best, {cost}].min\nend\n\
                 def main\n  p formingMagicSquare([[2, 7, 6], [9, 5, 1], [4, 3, 8]])\nend\nmain\n"
            ),
        ),
    ];
    for (id, source) in students {
        lab.write(&format!("class/{id}/forming.rb"), source);
    }
    lab.bundled("grade class --problem forming").exits(0);
    lab.report().all_score(100.0);
}

#[test]
fn a_go_function_is_graded_with_or_without_a_main() {
    if !has("go") {
        return;
    }
    let lab = Lab::empty();
    let source = |package: &str, grid: &str, main: &str| {
        format!(
            "package {package}\nimport \"strings\"\nfunc formingMagicSquare(s {grid}) int {{\n\
             best := 99\nfor _, m := range strings.Fields(\"{SQUARES}\") {{\nsum := 0\n\
             for i, c := range m {{\nd := int(c-'0') - int(s[i/3][i%3])\n\
             if d < 0 {{ d = -d }}\nsum += d\n}}\nif sum < best {{ best = sum }}\n}}\n\
             return best\n}}\n{main}\n"
        )
    };
    lab.write("class/own-main/forming.go", source("main", "[][]int32", "func main() {}"));
    lab.write("class/no-main/forming.go", source("magic", "[3][3]int", ""));
    lab.bundled("grade class --problem forming").exits(0);
    lab.report().all_score(100.0);
}
