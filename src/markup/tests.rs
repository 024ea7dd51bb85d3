use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::*;
use crate::basics::fuzz;

fn plot(source: &str) -> Option<Picture> {
    (source == "plot.png").then(|| Picture { address: "picture?1".into(), width: 400, height: 200 })
}

fn places(blocks: Option<Vec<Block>>) -> Vec<(usize, usize, String)> {
    let blocks = blocks.unwrap().into_iter();
    blocks.map(|it| (it.first, it.last, it.markup.replace('\n', ""))).collect()
}

fn markup(markdown: &str) -> String {
    places(from_markdown(markdown, &mut plot)).into_iter().map(|(.., markup)| markup).collect()
}

#[test]
fn each_block_and_each_item_knows_its_lines() {
    let text = "# Title\n\nOne\ntwo[^a]\n\n3. [x] c\n   - d\n4. e\n\n---\n\n[^a]: Note\n";
    let expected = [
        (1, 1, "<h1>Title</h1>"),
        (3, 4, "<p>Onetwo<sup>[a] </sup></p>"),
        (6, 7, "<ol start=\"3\"><li>☑c<ul><li>d</li></ul></li></ol>"),
        (8, 8, "<ol start=\"4\"><li>e</li></ol>"),
        (10, 10, "<hr>"),
        (12, 12, "<p><sup>[a] </sup>Note</p>"),
    ];
    assert_eq!(
        places(from_markdown(text, &mut plot)),
        expected.map(|(a, z, it)| (a, z, it.to_owned()))
    );
}

#[test]
fn html_is_divided_where_its_lines_are() {
    let text = "<html><title>T</title><body><div>\n<p>One\n<p>Two</p><p>Three</p>\n\nLoose</div>";
    let expected = [(2, 2, "<p>One</p>"), (3, 3, "<p>Two</p><p>Three</p>"), (5, 5, "Loose<br>")];
    assert_eq!(
        places(from_html(text, &mut plot)),
        expected.map(|(a, z, it)| (a, z, it.to_owned()))
    );
}

#[test]
fn tables_formulas_and_pictures_are_set_out() {
    assert!(markup("| a |\n|--:|\n| 1 |").contains("<td data-align=\"right\">1</td>"));
    assert_eq!(markup("$x^2$"), "<p><math><msup><mi>x</mi><mn>2</mn></msup></math></p>");
    assert!(markup("```math\n\\frac12\n```").starts_with("<math display=\"block\"><mfrac>"));
    assert_eq!(
        markup("$\\nosuch<b>$, $5 or $6"),
        "<p><code>$\\nosuch&lt;b&gt;$</code>, $5 or $6</p>"
    );
    assert!(markup("<img src=plot.png width=100>").contains("width=\"100\" height=\"50\""));
    assert!(markup("![Plot](gone.png)").contains("[picture not shown: Plot]"));
}

#[test]
fn a_type_in_angle_brackets_is_not_taken_for_a_tag() {
    assert_eq!(markup("A List<String> of <name>s"), "<p>A List&lt;String&gt; of &lt;name&gt;s</p>");
    assert_eq!(markup("No <script> here, <b>but</b>"), "<p>No &lt;script&gt; here, <b>but</b></p>");
}

#[test]
fn nothing_that_runs_fetches_or_styles_is_left() {
    let html = "<p id=a class=b style='x:y' onclick=f()><a href='javascript:f()'>A</a>\
        <script>f()</script><style>*{}</style><link href=x><base href=x><meta http-equiv=refresh>\
        <math href=x><mglyph src=x></math><button>B</button></p>";
    let expected = "<p><a title=\"javascript:f()\">A</a><math></math>B</p>";
    assert_eq!(places(from_html(html, &mut plot))[0].2, expected);
}

#[test]
fn deep_and_huge_text_is_quick() {
    let started = Instant::now();
    for unit in ["> ", "- ", "*a ", "[", "<b>", "<table><td>", "<a><p>", "$a$ "] {
        from_markdown(&(unit.repeat(8000) + "end"), &mut plot);
    }
    for (open, close) in
        [("{", "}"), ("\\sqrt", ""), ("x^{", "}"), ("\\left(", "\\right)"), ("\\not", "")]
    {
        for depth in [32, 199, 399, 4000] {
            assert!(
                !markup(&format!("${} x{}$", open.repeat(depth), close.repeat(depth))).is_empty()
            );
        }
    }
    let deep = from_html(&("<blockquote>".repeat(20_000) + "end"), &mut plot).unwrap();
    assert!(deep[0].markup.contains("end") && deep[0].markup.len() < 2000);
    assert!(from_html(&"<br>".repeat(70_000), &mut plot).is_none());
    assert!(started.elapsed() < Duration::from_secs(30));
}

proptest! {
    #![proptest_config(fuzz::config(300))]

    #[test]
    fn fuzz_markup(text in fuzz::text(
        "<¦>¦</¦<p>¦<math>¦<mtext>¦<table>¦<svg>¦<style>¦<script>¦<img src=x onerror=f ¦<!--¦-->¦\
         <a href=¦$¦$$¦\\frac¦\\text{¦{¦}¦- ¦> ¦```¦[^a]¦: ¦![¦](¦)¦|¦---",
        30,
    )) {
        let both = [from_markdown(&text, &mut plot), from_html(&text, &mut plot)];
        for blocks in both.map(Option::unwrap) {
            prop_assert!(blocks.windows(2).all(|pair| pair[0].last < pair[1].first));
            for block in blocks {
                prop_assert!(!regex::regex!("<(img|script|style|svg|!)").is_match(&block.markup));
            }
        }
    }
}
