//! One mistake is one item of what to fix first, with all the points that it costs.

use crate::lab::*;

const ADD: &str = "def add(a, b):\n    return a + b\n";
const MAIN: &str = "def main():\n    print(add(*map(int, input().split())))\n";

#[track_caller]
fn fixes(lab: &Lab, id: &str, expected: &[&str]) {
    let feedback = lab.feedback(id);
    let lines = feedback.lines().skip_while(|line| *line != "What to fix first:").skip(1);
    let items = Vec::from_iter(lines.take_while(|line| !line.is_empty()).map(|line| &line[5..]));
    assert_eq!(items.len(), expected.len(), "{feedback}");
    for (item, start) in items.iter().zip(expected) {
        assert!(item.starts_with(start), "{start:?} does not start an item of:\n{feedback}");
    }
}

#[test]
fn a_mistake_has_the_points_of_every_group_and_check_that_it_fails() {
    let lab = Lab::sum(
        "limits.time = '100ms'
         groups = [{ name = 'sample', points = 10 }, { name = 'secret', points = 60 }, { name = 'f', points = 20, function = 'add' }]
         checks = [{ name = 'form', points = 6, signatures = ['add(a, b)'] }, { name = 'later', points = 4, requires = ['sample', 'secret'], signatures = [] }]",
    );
    lab.case("sum/f/1", "[1, 2]", "3").case("sum/f/2", "[5, 2]", "7");
    let class = [
        ("crash", format!("{ADD}class Oops(Exception): pass\ninput()\nraise Oops")),
        ("idle", format!("{ADD}{MAIN}")),
        ("lacks", SUM.to_owned()),
        ("misnamed", format!("def Add(a, b): return a + b\n{SUM}")),
        ("nested", format!("def main():\n    def add(a, b): pass\n    {SUM}main()")),
        ("few", format!("def add(a): pass\n{SUM}")),
        ("many", format!("def add(a, b, c, d=1): pass\n{SUM}")),
        ("hangs", "while True: pass".to_owned()),
        ("syntax", format!("{ADD}print(")),
        ("wrong", format!("{ADD}print(int(input().split()[0]))")),
        ("two", format!("{ADD}a, b = map(int, input().split())\nif a < 0: [][0]\n[][1]")),
    ];
    class.iter().for_each(|(id, source)| _ = lab.write(&format!("class/{id}.py"), source));
    lab.grade();
    fixes(&lab, "crash", &["sample, secret and later (74 points): the program "]);
    fixes(
        &lab,
        "idle",
        &["sample, secret and later (74 points): main() is defined but never called"],
    );
    let in_add = |id, words| fixes(&lab, id, &[&format!("f and form (26 points): {words}")]);
    in_add("lacks", "there is no function `add`");
    in_add("misnamed", "there is no function `add`, though there is one named `Add`");
    in_add("nested", "there is no function `add` at the top level of the file");
    in_add("few", "`add` takes 1 argument, and is called with 2");
    in_add("many", "`add` takes 3 arguments, and is called with 2");
    let lacks = "f and form (26 points): there is no function `add`";
    fixes(&lab, "hangs", &["sample, secret and later (74 points): the program ", lacks]);
    fixes(&lab, "syntax", &["sum (100 points): it does not build"]);
    fixes(&lab, "wrong", &["sample, secret and later (74 points): expected `3` but got `1`"]);
    let hidden = "secret (20 points): runtime error, crash with IndexError";
    fixes(
        &lab,
        "two",
        &["sample, secret and later (54 points): the program crashed with IndexError", hidden],
    );
}

#[test]
fn a_mistake_is_followed_through_suites_and_names_nothing_hidden() {
    let lab = Lab::empty();
    lab.write(
        "judge.toml",
        "[problems.calc]\nreference = 'solution/calc.py'\ngroups = [
            { name = 'open', points = 20, visible = true, suite = { framework = 'unittest', files = ['test_open.py'] } },
            { name = 'closed', points = 80, suite = { framework = 'unittest', files = ['test_closed.py'] } }]",
    );
    let suite = |calls: &[(&str, &str)]| {
        let tests = calls.iter().map(|(name, call)| {
            format!("    def test_{name}(self): self.assertEqual(calc.{call}, 4)\n")
        });
        format!("import unittest, calc\nclass T(unittest.TestCase):\n{}", String::from_iter(tests))
    };
    lab.write("test_open.py", suite(&[("add", "add(2, 2)"), ("twice", "twice(2)")]));
    let hidden = [
        ("add_1", "add(1, 3)"),
        ("add_0", "add(0, 4)"),
        ("twice", "twice(2.0)"),
        ("z", "seven01(4)"),
    ];
    lab.write("test_closed.py", suite(&hidden));
    let (twice, last) = ("def twice(a): return 2 * a\n", "def seven01(a): return a\n");
    lab.write("solution/calc.py", format!("{ADD}{twice}{last}")).judge("reference").exits(0);
    lab.write("class/lacks/calc.py", twice);
    let tells = "def seven01(a): getattr(__import__('os'), f'x{a}')";
    lab.write("class/tells/calc.py", format!("{ADD}{twice}{tells}"));
    lab.write(
        "class/wrong/calc.py",
        format!("def add(a, b): return 0\n{twice}def seven01(a): pass"),
    );
    lab.write("class/few/calc.py", format!("def add(a): pass\n{twice}{last}")).grade();
    let both = "open and closed (50 points): ";
    fixes(
        &lab,
        "lacks",
        &[
            &format!("{both}there is no function `add`"),
            "closed (20 points): there is no function `seven01`",
        ],
    );
    fixes(&lab, "wrong", &[&format!("{both}the test fails"), "closed (20 points): wrong result"]);
    fixes(&lab, "few", &[&format!("{both}`add` takes 1 argument, and is called with 2")]);
    assert!(!lab.feedback("tells").contains("x4"));
}

#[test]
fn what_is_quoted_of_an_output_shows_what_is_wrong_with_it() {
    let lab = Lab::empty();
    lab.write("judge.toml", "[problems.p]\ncompare = 'unordered-lines'");
    lab.case("p/sample/1", "1", "[1, 2, 3, 4]\n[5, 6, 7, 8]\n").case("p/sample/2", "2", "[0]\n");
    let prints = |text: &str| format!("print('{text}' if input() == '1' else [0])");
    lab.write("class/blank.py", prints(r"\n5 6\n7 8\n\n1 2\n3 4"));
    lab.write("class/titles.py", prints(r"Square 1:\n5 6\n7 8\n---\nSquare 2\n1 | 2\n3 | 4"));
    lab.write("class/wrong.py", prints(r"Square:\n5 6\n7 8\nSquare:\n1 2\n4 3"));
    lab.write("class/same.py", "print('costs:')\nprint(4)").grade();
    holds(&lab.feedback("blank"), "the output has lines like `5 6`, and should");
    holds(
        &lab.feedback("titles"),
        "the values are right, but the layout is not: the output has lines like `5 6`, and should \
         have lines like `[1, 2, 3, 4]`; leave out other text, as in `Square 1:`",
    );
    assert!(!lab.feedback("wrong").contains("the values are right"));
    holds(&lab.feedback("same"), "whatever the input: `costs:` and 1 more line");
}

#[test]
#[ignore = "slow"]
fn a_function_that_the_tests_cannot_call_is_named() {
    let node = "const test = require('node:test'), { add } = require('./calc');\ntest('adds', () => { add(1, 2); });";
    let go = "package calc\nimport \"testing\"\nfunc TestAdds(t *testing.T) {\n\tAdd(1, 2)\n}\n";
    let python = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_adds(self): calc.add(1, 2)";
    for (language, framework, [test_file, test], [file, right, wrong], words) in [
        (
            "javascript",
            "node",
            ["calc.test.js", node],
            ["calc.js", "exports.add = () => 3;", "function add() {}"],
            "`add` is defined but not exported",
        ),
        (
            "go",
            "go",
            ["calc_test.go", go],
            ["calc.go", "package calc\nfunc Add(a, b int) {}", "package calc\nfunc Add(a int) {}"],
            "`Add` does not take the arguments that it is called with",
        ),
        (
            "python3",
            "unittest",
            ["test_calc.py", python],
            ["calc.py", ADD, "def main():\n    def add(a, b): pass"],
            "there is no function `add` at the top level",
        ),
    ] {
        if !has(language) {
            continue;
        }
        let lab = Lab::empty();
        let suite = format!("suite = {{ framework = '{framework}', files = ['{test_file}'] }}");
        lab.write("judge.toml", format!("[problems.calc]\nrequired = ['{file}']\nreference = 'solution'\ngroups = [{{ name = 'unit', {suite} }}]"));
        lab.write(test_file, test)
            .write(&format!("solution/{file}"), right)
            .judge("reference")
            .exits(0);
        lab.write(&format!("class/ada/{file}"), wrong).grade();
        fixes(&lab, "ada", &[&format!("unit (100 points): {words}")]);
    }
}

#[test]
fn the_costliest_mistake_comes_first_and_says_where_its_points_are() {
    let lab = Lab::sum(
        "groups = [{ name = 'sample', points = 10 }, { name = 'secret', points = 30 },
                   { name = 'large', points = 50, requires = ['secret'] },
                   { name = 'bonus', points = 5, extra_credit = true, requires = ['large'] }]",
    );
    lab.case("sum/large/1", "5 5\n", "10\n").case("sum/bonus/1", "6 6\n", "12\n");
    lab.write("class/ada.py", "a, b = map(int, input().split())\nprint(0 if a == 1 else [][a])");
    lab.grade().scores(&[("ada", 0.0)]);
    let hidden = "secret and large (80 points): runtime error, crash with IndexError. It costs 30 in \
                  secret; and 50 in large and 5 extra in bonus, which it kept from running";
    fixes(&lab, "ada", &[hidden, "sample (10 points): expected `3` but got `0`"]);
}
