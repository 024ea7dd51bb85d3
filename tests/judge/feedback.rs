//! What students and instructors are told, and what students are not.

use crate::lab::*;

#[test]
fn a_hidden_case_reaches_no_file_for_students() {
    let lab = Lab::sum(
        "explainer = 'explain.py'\nforgive.other_lines = { keep = '^-?[0-9]+$', deduct = 10 }",
    );
    lab.write("explain.py", "import sys\nprint(*(open(path).read() for path in sys.argv[1:]))");
    lab.write(
        "class/echoes.py",
        "import sys\nline = input()\nprint(line)\nprint(line, file=sys.stderr)",
    );
    lab.write(
        "class/raises.py",
        "raise type('E' + input().split()[0] + 'Error', (Exception,), {})()",
    );
    lab.write(
        "class/forgiven.py",
        "line = input()\nprint('saw', line)\nprint(sum(map(int, line.split())))",
    )
    .grade();
    holds(&lab.read("results/report.html"), "7001");
    let mut shown = lab.tree("results/feedback");
    shown.push(("junit".into(), lab.read("results/junit.xml")));
    for id in ["echoes", "raises", "forgiven"] {
        let ran = lab.judge(&format!("test class/{id}.py --out own")).exits(1).says("secret/1");
        shown.extend(lab.tree("own").into_iter().chain([("terminal".into(), ran.all())]));
    }
    for (path, text) in shown {
        let words = || text.split(|c: char| !c.is_alphanumeric());
        assert!(
            !words().any(|word| ["7001", "7002", "7003", "E7001Error"].contains(&word)),
            "{path:?}"
        );
    }
}

#[test]
fn one_cause_is_shown_once_with_a_command_that_reproduces_it() {
    let lab = Lab::sum("");
    lab.case("sum/sample/2", "2 2", "4")
        .write("my sum.py", "print('Sum:', sum(map(int, input().split())))");
    let feedback = Ran::of(lab.command("test").arg("my sum.py"))
        .exits(1)
        .says("The same goes for sample/2.")
        .stdout;
    assert_eq!(feedback.matches("A prompt or label").count(), 1);
    holds(&feedback, "To reproduce: judge test 'my sum.py' --problem sum --case sample/1");
    let again = Ran::of(lab.command("test --problem sum --case sample/1").arg("my sum.py"))
        .exits(1)
        .says("1 + Sum: 3");
    assert!(!again.stdout.contains("sample/2"));
}

#[test]
fn crashes_are_named_with_the_students_own_line() {
    let crashes = [
        (
            "python3",
            "a.py",
            "import json\njson.loads('{')",
            "crashed with json.decoder.JSONDecodeError",
        ),
        (
            "python3",
            "b.py",
            "input()\ninput()",
            "reads past the end of the input at line 2 of b.py: `input()`",
        ),
        ("python3", "c.py", "raw_input()", "Python 2, but it was run as Python 3"),
        ("python3", "d.py", "print(3)", "the same output whatever the input"),
        ("c", "e.c", "int main() { return *(volatile int *)0; }", "a segmentation fault"),
        (
            "cpp",
            "f.cpp",
            "#include <vector>\nint main() { std::vector<int>().at(1); }",
            "std::out_of_range",
        ),
        (
            "java",
            "g.java",
            "class G { public static void main(String[] a) {\na[1] = null; } }",
            "at line 2 of g.java",
        ),
        (
            "javascript",
            "h.js",
            "\nnull.x",
            "TypeError (Cannot read properties of null (reading 'x')) at line 2",
        ),
        ("rust", "i.rs", "fn main() {\nNone::<u8>.expect(\"oh\"); }", "panic (oh) at line 2"),
        ("ruby", "j.rb", "1 / 0", "ZeroDivisionError (divided by 0) at line 1"),
    ];
    let lab = Lab::sum("languages = ['python3', 'c', 'cpp', 'java', 'javascript', 'rust', 'ruby']");
    let crashes: Vec<_> = crashes.into_iter().filter(|crash| has(crash.0)).collect();
    crashes.iter().for_each(|(_, name, source, _)| _ = lab.write(&format!("class/{name}"), source));
    lab.case("sum/sample/2", "2 2", "4").grade();
    for (_, name, _, said) in crashes {
        holds(&lab.read(&format!("results/feedback/{}.txt", &name[..1])), said);
    }
}

#[test]
fn an_explainer_never_changes_a_verdict() {
    let lab = Lab::sum("explainer = 'explain.py'");
    lab.write("class/a.py", "print(0)")
        .write("explain.py", "import sys\nprint('you said', open(sys.argv[2]).read())");
    let explained = lab.grade();
    holds(&lab.read("results/feedback/a.txt"), "You said 0.");
    lab.write("explain.py", "1 / 0").judge("grade class").exits(0).says("gave no explanation");
    assert_eq!(lab.report().without_timings(), explained.without_timings());
}

#[test]
fn each_what_if_is_what_its_setting_then_gives() {
    let slips = [
        "input('n? ') and print('Yes 1\\nNo 2')",
        "print('YES 1\\nno 2')",
        "print('Yes  1\\n\\nNo 2')",
        "print('No 2\\nYes 1')",
    ];
    let slips = slips
        .map(|program| (program, "Yes 1\nNo 2"))
        .into_iter()
        .chain([("print('hello\\n5')", "5")]);
    for (program, golden) in slips {
        let lab = Lab::empty();
        lab.write("judge.toml", "[problems.p]")
            .case("p/1", "x", golden)
            .write("class/a.py", program)
            .write("class/b.py", "print(9)");
        let said = lab
            .judge("grade class")
            .exits(0)
            .says("1 student fails only on")
            .says("from 0 to 50")
            .stdout;
        let setting = said.lines().find(|line| line.contains("forgive.")).unwrap();
        lab.write("judge.toml", format!("[problems.p]\n{setting}"))
            .judge("grade class")
            .exits(0)
            .says("mean 50");
    }
}

#[test]
fn a_golden_that_the_class_disagrees_with_is_doubted() {
    let lab = Lab::sum("");
    (0..3).for_each(|n| _ = lab.write(&format!("class/{n}.py"), SUM));
    assert!(!lab.judge("grade class").exits(0).stdout.contains("attention"));
    lab.case("sum/secret/2", "2 2", "5")
        .judge("grade class")
        .exits(0)
        .says("the expected output of secret/2 in sum may be wrong: 3 of the 3");
}

#[test]
fn zeros_close_calls_and_copies_need_attention_but_a_template_does_not() {
    let lab = Lab::sum("templates = ['start.py']\nlimits.time = '200ms'");
    let padded = |code: &str| format!("# {}\n{code}", "comment ".repeat(30));
    for name in ["start.py", "class/t1.py", "class/t2.py"] {
        lab.write(name, padded("pass"));
    }
    lab.write("class/a.py", padded(SUM)).write("class/b.py", padded(SUM).replace('\n', "\r\n"));
    lab.write("class/a2/sum.py", padded("pass")).write("class/a2/mine/sum.py", SUM);
    lab.write("class/slow.py", "import time\nwhile time.process_time() < 0.82: pass\nprint(3)");
    let ran = lab
        .judge("grade class")
        .exits(0)
        .says("a and b: identical sources")
        .says("t1 and t2: scored zero")
        .says("of its 1 s");
    assert_eq!(ran.stdout.matches("identical").count(), 1);
}

#[test]
fn a_students_text_stays_text_in_every_format() {
    let lab = Lab::sum("");
    let hostile = "</script><img src=x>\\x1b[2J\\n::error::x ##[group] \\u202e";
    lab.write(
        "class/=1+1;@A<b>\u{1b}[0m/<i>\n::warning::.py",
        format!("import sys\nprint('{hostile}')\nprint('{hostile}', file=sys.stderr)"),
    );
    lab.write("class/=1+1;@A<b>\u{1b}[0m/##[error]<b>.pdf", "");
    let terminal = lab.judge("grade class").exits(0).all()
        + &lab.judge("show 11ab0m").exits(0).says("<img src=x>").all();
    let files = lab.tree("results").into_iter().filter(|(path, _)| !path.starts_with("records"));
    for (path, text) in files.chain([("terminal.txt".into(), terminal)]) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("html" | "xml") => assert!(
                !["<img", "<b>", "<i>\n", "\u{1b}", "\u{202e}"]
                    .iter()
                    .any(|bad| text.contains(bad)),
                "{path:?}"
            ),
            Some("txt") => assert!(
                !text.contains(['\u{1b}', '\u{202e}'])
                    && !text.contains("##[")
                    && !text.lines().any(|line| line.trim().starts_with("::"))
            ),
            Some("csv") if path.ends_with("scores.csv") => holds(&text, "\n'=1+1;'@A<b>\\x1b[0m,"),
            _ => assert!(!text.contains('\u{1b}')),
        }
    }
}

#[test]
fn a_wrong_answer_of_thousands_of_lines_gets_a_short_summary() {
    let lab = Lab::empty();
    let golden = std::fs::read(format!("{PROJECT}/fixtures/enumerate/order4/all.ans")).unwrap();
    lab.case("p/sample/1", "4", golden).write("a.py", "for n in range(7040): print([n] * 16)");
    for mode in ["lines", "unordered-lines"] {
        let feedback = lab
            .write("judge.toml", format!("[problems.p]\ncompare = '{mode}'"))
            .judge("test a.py")
            .exits(1)
            .stdout;
        assert!(feedback.lines().count() < 30, "{feedback}");
    }
}

#[test]
fn what_is_set_apart_for_early_feedback_owes_nothing_to_a_hidden_case() {
    let checks = "[[problems.sum.checks]]\nname = 'name'\nfile_name = 'sum.py'\n\
                  [[problems.sum.checks]]\nname = 'after'\nfile_name = 'sum.py'\nrequires = ['secret']\n";
    let lab = Lab::sum(checks);
    lab.write("class/right/sum.py", SUM)
        .write("class/hidden/sum.py", "print(3) if input() == '1 2' else open('absent')")
        .write("class/visible/sum.py", "open('absent')")
        .write("class/broken/sum.py", "print(");
    lab.grade();
    let open = |id: &str| {
        let record = lab.read(&format!("results/records/students/{id}.json"));
        serde_json::from_str::<serde_json::Value>(&record).unwrap()["problems"]["sum"]["open"]
            .take()
    };
    let advice = "opens a file that is not there";
    holds(&lab.feedback("hidden"), advice);
    assert_eq!(open("hidden"), open("right"));
    assert_eq!(open("right")["parts"], serde_json::json!(["sample", "name"]));
    holds(&open("visible")["notes"].to_string(), advice);
    holds(&open("broken")["compiler_output"].to_string(), "SyntaxError");
}
