//! A function's result that is not plain data is compared by what it holds.

use crate::lab::*;

const CONFIG: &str =
    "[problems.f]\nreference = 'ref.EXT'\n[[problems.f.groups]]\nname = 'sample'\nfunction = 'f'\n";

/// Each case's input picks one of the expressions. In `rows`, the first of each is the reference's,
/// the second is as right, and the third is wrong.
fn assert_compared(
    extension: &str,
    config: &str,
    program: fn(&[&str]) -> String,
    rows: &[[&str; 3]],
) {
    let lab = Lab::empty();
    lab.write("judge.toml", CONFIG.replace("EXT", extension) + config);
    for (column, name) in ["ref", "class/right", "class/wrong"].into_iter().enumerate() {
        let expressions: Vec<&str> = rows.iter().map(|row| row[column]).collect();
        lab.write(&format!("{name}.{extension}"), program(&expressions));
    }
    for at in 0..rows.len() {
        lab.write(&format!("fixtures/f/sample/{at:02}.in"), format!("[{at}]"));
    }
    lab.judge("reference").exits(0);
    let report = lab.grade();
    for (at, row) in rows.iter().enumerate() {
        let verdicts = ["right", "wrong"].map(|id| report.verdicts(id)[at]);
        assert_eq!(verdicts, ["accepted", "wrong-answer"], "{row:?}\n{}", report.text("right"));
    }
}

fn python(expressions: &[&str]) -> String {
    let classes = "import collections, datetime, decimal, fractions
class Node:
    def __init__(self, v, next=None): self.v, self.next = v, next
class Leaf(Node): pass
class Slim(object):
    __slots__ = ['v']
    def __init__(self, v): self.v = v
def ring(v):
    first = Node(v); first.next = Node(0, first); return first
";
    format!("{classes}def f(n): return [lambda: {}][n]()\n", expressions.join(", lambda: "))
}

const PYTHON: &[[&str; 3]] = &[
    ["Node(6)", "Node(2 * 3)", "Node(-1)"],
    ["Node(1, Node(2))", "Node(1, Node(2.0))", "Node(1, Leaf(2))"],
    ["[{'a': Slim(1)}]", "[{'a': Slim(1)}]", "[{'a': Slim(2)}]"],
    ["ring(1)", "ring(1)", "Node(1, Node(0))"],
    ["{8, 0, 'a'}", "frozenset(['a', 0, 8])", "{8, 'a'}"],
    ["{(1, 2): 3, (0, 0): 1}", "{(0, 0): 1, (1, 2): 3}", "{(1, 2): 4, (0, 0): 1}"],
    ["{1: 2, 10: 1}", "{10.0: 1, 1.0: 2}", "{'1': 2, '10': 1}"],
    ["[{'1': 2}]", "[{u'1': 2}]", "[{1: 2}]"],
    ["{None: 1, 'a': {0.5: 2}}", "{'a': {0.5: 2}, None: 1}", "{'null': 1, 'a': {0.5: 2}}"],
    ["collections.deque([1, 2])", "collections.deque([1, 2])", "collections.deque([2, 1])"],
    ["(n for n in [1, 2])", "iter([1, 2])", "(n for n in [1])"],
    ["decimal.Decimal('1.50')", "decimal.Decimal('1.5')", "decimal.Decimal('1.51')"],
    ["fractions.Fraction(1, 2)", "fractions.Fraction(2, 4)", "fractions.Fraction(1, 3)"],
    ["datetime.date(2020, 1, 2)", "datetime.date(2020, 1, 2)", "datetime.date(2020, 2, 1)"],
    ["bytearray(b'a')", "bytearray([97])", "bytearray(b'b')"],
    ["[1j, float('inf')]", "[1j, 1e999]", "[1j, float('nan')]"],
];

#[test]
fn pythons_values() {
    let python3 = [
        ["Pair(1, 2)", "Pair(b=2, a=1)", "Pair(2, 1)"],
        ["Suit.A", "Suit(1)", "Suit.B"],
        ["{1: 2}.keys()", "{1: 3}.keys()", "{2: 2}.keys()"],
    ];
    let with_dataclass = |expressions: &[&str]| {
        let pair = "import dataclasses, enum\n@dataclasses.dataclass\nclass Pair:\n    a: int\n    b: int\nSuit = enum.Enum('Suit', 'A B')\n";
        pair.to_owned() + &python(expressions)
    };
    assert_compared("py", "", with_dataclass, &[PYTHON, &python3].concat());
    if has("python2") {
        assert_compared("py2", "", python, PYTHON);
    }
}

#[test]
fn numpy_and_pandas_values() {
    let Some(config) = python_with("pandas") else { return };
    let rows = [
        ["np.eye(2)", "[[1, 0], [0, np.int8(1)]]", "np.ones((2, 2))"],
        ["pd.Series({'a': 1})", "pd.Series([1], index=['a'])", "pd.Series({'b': 1})"],
        ["pd.Series([1, np.nan])", "pd.Series([1.0, None])", "pd.Series([1, 2])"],
        [
            "pd.DataFrame({'a': [1]})",
            "pd.DataFrame([[1]], columns=['a'])",
            "pd.DataFrame({'b': [1]})",
        ],
        ["pd.DataFrame({'a': [1]})", "pd.DataFrame({'a': [1.0]})", "pd.DataFrame({'a': [1]}, [5])"],
        ["pd.Timestamp(0)", "pd.Timestamp('1970')", "pd.Timestamp('1971')"],
    ];
    let program = |expressions: &[&str]| {
        "import numpy as np, pandas as pd\n".to_owned() + &python(expressions)
    };
    assert_compared("py", &config, program, &rows);
}

#[test]
fn javascripts_values() {
    let rows = [
        ["new Set([2, 10])", "new Set([10, 2])", "new Set([2])"],
        ["new Map([['a', 1]])", "({ a: 1 })", "new Map()"],
        ["new Map([[[1], 2]])", "new Map([[[1], 2]])", "new Map([[[2], 2]])"],
        ["new Map([[1, 2]])", "({ 1: 2 })", "new Map([['1', 2]])"],
        ["new Node(1)", "new Node(1)", "new Leaf(1)"],
        ["new Uint8Array([1])", "[1]", "new Uint8Array([2])"],
        ["[1, 2].values()", "(function* () { yield 1; yield 2; })()", "[1].values()"],
        ["[2n ** 70n]", "[1180591620717411303424n]", "[2n ** 70n + 1n]"],
    ];
    let program = |expressions: &[&str]| {
        let classes = "class Node { constructor(v) { this.v = v; } }\nclass Leaf extends Node {}";
        format!(
            "{classes}\nfunction f(n) {{ return [() => {}][n](); }}",
            expressions.join(", () => ")
        )
    };
    if has("javascript") {
        assert_compared("js", "", program, &rows);
    }
}

fn with_reference(extension: &str, source: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("judge.toml", CONFIG.replace("EXT", extension))
        .write("fixtures/f/sample/1.in", "[3]");
    lab.write(&format!("ref.{extension}"), source).write(&format!("class/a.{extension}"), source);
    lab
}

#[test]
fn a_result_with_no_content_to_read_makes_no_golden() {
    let mut references =
        vec![("py", "def f(n): return [lambda: n]"), ("py", "def f(n): return object()")];
    if has("javascript") {
        references.push((
            "js",
            "class A { #n; constructor(n) { this.#n = n; } }\nconst f = (n) => new A(n);",
        ));
    }
    for (extension, source) in references {
        let lab = with_reference(extension, source);
        lab.judge("reference").exits(2).says("the result holds a");
        assert!(!lab.path("fixtures/f/sample/1.ans").exists());
    }
}

#[test]
fn a_stored_golden_without_its_content_is_refused() {
    let mut stored = vec![
        ("py", "class node: pass\ndef f(n): return [node()]", "[\"<node>\"]"),
        ("py", "def f(n): return {n}", "\"<set>\""),
    ];
    if has("javascript") {
        stored.extend([
            ("js", "const f = (n) => new Set([n])", "{}"),
            ("js", "const f = (n) => new Map([[n, n]])", "{}"),
        ]);
    }
    for (extension, source, golden) in stored {
        let lab = with_reference(extension, source);
        lab.write("fixtures/f/sample/1.ans", golden)
            .judge("grade class")
            .exits(2)
            .says("run `judge reference`");
        lab.judge("reference").exits(0);
        lab.grade().all_score(100.0);
    }

    let lab = with_reference("py", "def f(n): return '<Node>'");
    lab.write("fixtures/f/sample/1.ans", "\"<Node>\"").grade().all_score(100.0);
    std::fs::remove_file(lab.path("ref.py")).unwrap();
    lab.judge("test class/a.py").exits(2).says("u003c");
    lab.write("fixtures/f/sample/1.ans", r#""\u003cNode>""#).grade().all_score(100.0);
}

#[test]
fn a_drivers_answer_is_not_a_type_and_an_address() {
    let lab = Lab::empty();
    lab.write("judge.toml", CONFIG.replace("EXT", "py") + "drivers.python3 = 'driver.py'");
    lab.write("driver.py", "import judge_harness as h\nh.answer(h.load()(0))")
        .write("fixtures/f/sample/1.in", "");
    lab.write("ref.py", python(&["Node(1)"])).write("class/right.py", python(&["Node(3 - 2)"]));
    lab.write("class/wrong.py", python(&["Node(2)"])).judge("reference").exits(0);
    assert_eq!(["right", "wrong"].map(|id| lab.grade().score(id).unwrap()), [100.0, 0.0]);
}

#[test]
fn a_containers_own_fields_and_every_digit_of_a_whole_number_count() {
    let rows = [
        ["cart([1], 3)", "cart([1.0], 3)", "cart([1], 0)"],
        ["[1]", "cart([1], 3)", "cart([2], 3)"],
        ["2 ** 53 + 1", "9007199254740993", "(2 ** 54 + 2) / 2"],
        ["2 ** 53", "2 ** 54 / 2", "2 ** 53 + 1"],
    ];
    let with_cart = |expressions: &[&str]| {
        let cart = "class Cart(list): pass\ndef cart(items, total):\n    made = Cart(items); made.total = total; return made\n";
        cart.to_owned() + &python(expressions)
    };
    assert_compared("py", "", with_cart, &rows);
}

#[test]
fn the_reference_says_whether_a_stored_goldens_keys_are_strings() {
    let lab = with_reference("py", "def f(n): return {n: 1}");
    lab.write("fixtures/f/sample/1.ans", r#"{"3": 1}"#);
    lab.write("class/float.py", "def f(n): return {float(n): 1}");
    lab.write("class/string.py", "def f(n): return {str(n): 1}");
    lab.grade().scores(&[("a", 100.0), ("float", 100.0), ("string", 0.0)]);
    lab.write("ref.py", "def f(n): return {str(n): 1}");
    lab.grade().scores(&[("a", 0.0), ("float", 0.0), ("string", 100.0)]);
}
