//! Changes a marked check's `items` in `judge.toml`, and leaves the rest of the file as it is.

use toml_edit::{Array, DocumentMut, InlineTable, Item as Entry, RawString, TableLike, Value};

use super::resolve;
use crate::basics::{Diagnostic, Document};
use crate::model::Item;

/// An item to add, to change or to remove.
pub struct ItemEdit<'e> {
    pub problem: &'e str,
    pub check: &'e str,
    /// Its place among the check's items, unless it is new.
    pub at: Option<usize>,
    pub becomes: Option<&'e Item>,
}

/// The config's new text, which is known to be a valid config.
pub fn edit_items(config: &Document, edit: &ItemEdit) -> Result<String, Diagnostic> {
    let by_hand = || Diagnostic::new(format!("change this item in {}", config.path.display()));
    let mut document: DocumentMut = config.text.parse().map_err(|_| by_hand())?;
    apply(&mut document, edit).ok_or_else(by_hand)?;
    let text = document.to_string();
    resolve::assignment(&Document { path: config.path.clone(), text: text.as_str().into() })?;
    Ok(text)
}

fn apply(document: &mut DocumentMut, edit: &ItemEdit) -> Option<()> {
    let checks = document.get_mut("problems")?.get_mut(edit.problem)?.get_mut("checks")?;
    let is_it = |check: &Entry| check.get("name").and_then(Entry::as_str) == Some(edit.check);
    let at = (0..).map_while(|at| checks.get(at)).position(is_it)?;
    let check = checks.get_mut(at)?.as_table_like_mut()?;
    let items = check.entry("items").or_insert(toml_edit::value(Array::new()));
    match (edit.at, edit.becomes) {
        (Some(at), Some(item)) => fill_in(items.get_mut(at)?.as_table_like_mut()?, item),
        (Some(at), None) => remove(items, at)?,
        (None, Some(item)) => add(items, item)?,
        (None, None) => {}
    }
    Some(())
}

/// Comments stay, each on its line. Those around an item are kept with it or with the next one.
fn remove(items: &mut Entry, at: usize) -> Option<()> {
    let text =
        |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    if let Entry::ArrayOfTables(tables) = items {
        let table = tables.remove(at);
        return (!(text(table.decor().prefix()) + &table.to_string()).contains('#')).then_some(());
    }
    let array = items.as_array_mut()?;
    let removed = array.remove(at);
    let before = text(removed.decor().prefix()) + &text(removed.decor().suffix());
    let joined = |after: String| {
        let is_a_line_apart = !after.trim_start_matches(' ').starts_with('\n');
        if is_a_line_apart {
            format!("{before}{}", after.trim_start())
        } else {
            format!("{}{after}", before.trim_end())
        }
    };
    match array.get_mut(at) {
        Some(next) => {
            let prefix = joined(text(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
        }
        None => array.set_trailing(joined(text(Some(array.trailing())))),
    }
    Some(())
}

/// On a line of its own, so that two people's changes to different items can merge.
fn add(items: &mut Entry, item: &Item) -> Option<()> {
    let mut table = InlineTable::new();
    fill_in(&mut table, item);
    if let Entry::ArrayOfTables(tables) = items {
        tables.push(table.into_table());
        return Some(());
    }
    let array = items.as_array_mut()?;
    // What stands before the closing bracket may be a comment on the last item.
    let before = array.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    array.push_formatted(Value::from(table).decorated(format!("{before}\n    "), ""));
    array.set_trailing("\n");
    array.set_trailing_comma(true);
    Some(())
}

fn fill_in(table: &mut dyn TableLike, item: &Item) {
    let points = item.points.as_f64().to_string().parse().expect("a number");
    set(table, "label", Value::from(&item.label));
    set(table, "points", points);
    if !item.was.is_empty() || table.contains_key("was") {
        set(table, "was", Value::from_iter(&item.was));
    }
}

/// Keeps the spaces and the comment around a value that is there already.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Entry::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Entry::Value(value))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_an_item_keeps_every_comment_on_its_line() {
        let without = |items: &str, at| {
            let mut document: DocumentMut = format!("items = {items}").parse().unwrap();
            remove(&mut document["items"], at).unwrap();
            document["items"].to_string()
        };
        let items = "[\n  1, # one\n  # above\n  2, # two\n  3,\n]";
        assert_eq!(without(items, 0), " [\n  # one\n  # above\n  2, # two\n  3,\n]");
        assert_eq!(without(items, 1), " [\n  1, # one\n  # above\n  # two\n  3,\n]");
        assert_eq!(without(items, 2), " [\n  1, # one\n  # above\n  2, # two\n]");
        assert_eq!(without("[1, 2]", 0), " [2]");
    }
}
