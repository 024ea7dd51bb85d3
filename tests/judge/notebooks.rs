//! Jupyter notebooks.

use serde_json::json;

use crate::lab::{Lab, SUM, has, holds};

fn notebook(cells: &[&str]) -> String {
    let code = cells.iter().map(
        |source| json!({ "cell_type": "code", "source": source, "outputs": [{ "text": "3" }] }),
    );
    let title = json!({ "cell_type": "markdown", "source": ["# coding: none\n", "print(0)"] });
    json!({ "cells": Vec::from_iter([title].into_iter().chain(code)), "nbformat": 4 }).to_string()
}

#[test]
fn code_cells_run_in_order_and_errors_name_their_cell() {
    if !has("python3") {
        return;
    }
    for config in
        ["", "required = ['sum.ipynb']", "required = ['sum.ipynb']\nrun = ['python3', 'sum.py']"]
    {
        let lab = Lab::sum(config);
        let magics = "%matplotlib inline\n!pip install nothing\nimport os\nassert os.environ['MPLBACKEND'] == 'Agg'";
        lab.write(
            "class/right/sum.ipynb",
            notebook(&[
                magics,
                "%%bash\nexit 1",
                "%%time\nn = input().split()",
                "display(sum(map(int, n)))",
            ]),
        );
        lab.write("class/right/.ipynb_checkpoints/sum-checkpoint.ipynb", notebook(&[]));
        lab.write("class/crashes/sum.ipynb", notebook(&["a = 1", "\nprint(b)"]));
        lab.write("class/syntax/sum.ipynb", notebook(&["a = 1", "b = 2", "if a\n  b"]));
        lab.write("class/stored-output/sum.ipynb", notebook(&["pass"]));
        lab.grade().scores(&[
            ("right", 100.0),
            ("crashes", 0.0),
            ("syntax", 0.0),
            ("stored-output", 0.0),
        ]);
        holds(&lab.feedback("crashes"), "at cell 3, line 2 of sum.ipynb: `print(b)`");
        holds(&lab.feedback("syntax"), "cell 4, line 1");
    }
}

#[test]
fn a_script_wins_over_its_notebook_and_a_damaged_one_is_not_a_zero() {
    if has("python3") {
        let lab = Lab::sum("");
        lab.write("class/both/sum.py", SUM).write("class/both/sum.ipynb", notebook(&["pass"]));
        lab.write("class/damaged/sum.ipynb", &notebook(&[SUM])[..40]);
        lab.judge("grade class").exits(3).says("a damaged notebook");
        assert_eq!(
            [lab.report().score("both"), lab.report().score("damaged")],
            [Some(100.0), None]
        );
    }
}

#[test]
fn what_jupyter_and_colab_provide_is_stood_in_for() {
    if has("python3") {
        let lab = Lab::sum("required = ['sum.py']");
        let cells = [
            "from google.colab import drive\ndrive.mount('/content')\nget_ipython().run_line_magic('a', 'b')\ncd ..",
            "%%writefile lib.py\ndef add(line):\n    return sum(map(int, line.split()))",
            "%%capture\nprint('noise')",
            "from __future__ import annotations\nimport lib\ntotal = %time lib.add(input())\nprint(total)",
        ];
        lab.write("class/ada/sum.ipynb", notebook(&cells)).grade().all_score(100.0);
    }
}

#[test]
fn no_notebook_stops_the_class() {
    let lab = Lab::sum("");
    let magics = [("nested", "%%capture\n"), ("many", "!ls\n"), ("in-a-string", "!ls\n")];
    for (id, magic) in magics {
        let opening = if id == "in-a-string" { "\"\"\"\n" } else { "" };
        let sources = [opening.to_owned() + &magic.repeat(20_000), SUM.to_owned()];
        let cells =
            sources.map(|source| serde_json::json!({"cell_type": "code", "source": source}));
        lab.write(
            &format!("class/{id}/sum.ipynb"),
            serde_json::json!({"cells": cells}).to_string(),
        );
    }
    lab.write("class/plain/sum.py", SUM).judge("grade class").exits(3);
    lab.report().scores(&[("plain", 100.0)]);
    assert_eq!(magics.map(|(id, _)| lab.report().score(id)), [None; 3]);
}
