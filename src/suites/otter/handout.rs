//! A cell's code as `otter assign` hands it out.

use regex::regex;

/// The lines that end so are left out.
const DROPPED: [&str; 5] =
    ["# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED", "# IGNORE"];

/// A block that is never closed takes the rest of the cell with it.
pub fn without_solutions(source: &str) -> String {
    let mut kept = Vec::new();
    let mut block_ends_with: Option<&str> = None;
    for line in source.lines().map(str::trim_end) {
        let margin = &line[..line.len() - line.trim_start().len()];
        if let Some(end) = block_ends_with {
            block_ends_with = (!line.ends_with(end)).then_some(end);
        } else if regex!(r"(?i)^\s*#\s*BEGIN\s*IGNORE").is_match(line) {
            block_ends_with = Some("# END IGNORE");
        } else if regex!(r"(?i)^\s*#\s*BEGIN SOLUTION").is_match(line) {
            block_ends_with = Some("# END SOLUTION");
            kept.extend((!line.ends_with("NO PROMPT")).then(|| format!("{margin}...")));
        } else if DROPPED.iter().any(|end| line.ends_with(end)) {
            continue;
        } else if regex!("# ?SOLUTION").is_match(line) {
            let assigned = regex!(r"^[\w\s.,]+=").find(line);
            kept.push(assigned.map_or(format!("{margin}..."), |it| format!("{} ...", it.as_str())));
        } else {
            kept.push(line.to_owned());
        }
    }
    kept.join("\n")
}

#[test]
fn every_kind_of_solution_is_taken_out() {
    let solved = "x = 2 # SOLUTION\ndef f():\n    # BEGIN SOLUTION\n    y = 1\n    # END SOLUTION\n    \
        return y # SOLUTION\nseed(4) # SEED\nz = 3 # SOLUTION NO PROMPT\n\"\"\" # BEGIN PROMPT\nz = ...\n\"\"\" # END PROMPT";
    assert_eq!(without_solutions(solved), "x = ...\ndef f():\n    ...\n    ...\nz = ...");
}
