//! Writes cases into a config, in the form that is easiest to read.

use toml::{Table, Value};

use super::frame::Draft;

/// Cases get a line each, unless those would be longer than this on average, or one far longer.
const WIDEST_CASE: usize = 240;
/// What a group can say for all its cases.
const SHARED_KEYS: [&str; 2] = ["compare", "limits"];

impl Draft {
    /// Ends the table of a group of `problem` with its cases.
    pub fn add_inline_cases(&mut self, problem: &str, mut cases: Vec<Table>) {
        for key in SHARED_KEYS {
            self.move_to_group(key, &mut cases);
        }
        let lines = Vec::from_iter(cases.iter().map(|case| one_line(&case.clone().into())));
        let widths = || lines.iter().map(|line| line.chars().count());
        if widths().sum::<usize>() <= WIDEST_CASE * lines.len()
            && widths().all(|width| width <= 2 * WIDEST_CASE)
        {
            let lines: String = lines.iter().map(|line| format!("    {line},\n")).collect();
            self.config += &format!("cases = [\n{lines}]\n");
            return;
        }
        for case in cases {
            self.table(&format!("[[problems.{problem}.groups.cases]]"));
            for (key, value) in case {
                self.set(&key, value, "");
            }
        }
    }

    fn move_to_group(&mut self, key: &str, cases: &mut [Table]) {
        let mut values = cases.iter().filter_map(|case| case.get(key));
        let Some(first) = values.next().cloned() else { return };
        if values.all(|value| *value == first) {
            self.set(key, first, "");
            for case in cases {
                case.remove(key);
            }
        }
    }
}

/// A table with its keys in the order given. Those without a value are left out.
pub fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Table {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// `4` rather than `4.0`.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 { Value::from(value as i64) } else { Value::from(value) }
}

fn one_line(value: &Value) -> String {
    match value {
        // JSON's escapes are TOML's too.
        Value::String(text) if text.contains('\n') => {
            serde_json::Value::from(&**text).to_string().replace('\x7f', "\\u007f")
        }
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(one_line)).join(", "))
        }
        Value::Table(table) => {
            let entry = |(key, value): (&String, &Value)| {
                format!("{} = {}", toml_edit::Key::new(key), one_line(value))
            };
            format!("{{ {} }}", Vec::from_iter(table.iter().map(entry)).join(", "))
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_read_back_as_it_was_in_either_form() {
        let odd = "\n'''a\"\"\" \\n\r\n\u{7f}\0é\n";
        for text in [odd.to_owned(), odd.repeat(40)] {
            let case = table([("output", Some(text.into())), ("input", None)]);
            let mut draft = Draft::default();
            draft.table("[[problems.p.groups]]");
            draft.add_inline_cases("p", vec![case.clone()]);
            let read: Table = toml::from_str(&draft.config).unwrap();
            assert_eq!(read["problems"]["p"]["groups"][0]["cases"][0], case.into());
        }
    }
}
