//! What source code says, read by a real parser. Each language is one module in `languages`, behind
//! the trait in `language`; `questions` is what the rest of `judge` asks.

mod code;
mod disabled;
mod disguise;
mod entry;
mod exits;
mod header;
mod highlight;
mod items;
mod kept_streams;
mod language;
mod languages;
mod literals;
mod mutations;
pub mod notebook;
mod opening;
mod outline;
mod parse;
mod paths;
mod questions;
mod scan;
mod shape;
mod shell_commands;
mod signature;
mod statements;
#[cfg(test)]
mod tests;
mod usage;

pub use disabled::with_tests_enabled;
pub use disguise::{disguised, outside_functions, with_comments, without_doctests};
pub use entry::{acts, has_entry_point, is_script, uncalled_start};
pub use exits::{with_exit_code, with_exits_calling};
pub use highlight::{Shade, highlight};
pub use items::{Item, items, uses_of, with_replaced};
pub use kept_streams::{Stream, line_that_keeps};
pub use language::{Harness, RawSource};
pub use literals::{Decorated, Literals, python_docstrings, python_literals};
pub use mutations::{Mutation, MutationKind, mutations, test_modules};
pub use opening::{opening_imports, opening_includes};
pub use outline::Outline;
pub use paths::{
    PathUse, WrittenPath, file_modules, misspelt_headers, windows_only_imports, written_paths,
};
pub use questions::{
    allows_one_main, calls, classes_with, equals_everything, function_names, guess_to_start,
    harness, harness_data, has_a_call, header_lines, imported, imports, included_sources,
    is_program, lines_that_test, looks_like, main_class, older_dialect, parses, prepare,
    second_reader_of_input, signatures, spelling_of, strings, traces_end_innermost,
    uses_neighbours_without_import, without_function, without_main, without_package,
    without_remarks, words,
};
pub use shape::{Shape, Unit, UnitKind, shapes};
pub use shell_commands::{ShellCommand, shell_commands};
pub use signature::Signature;
pub use statements::{Statement, keep_statements, python_statements};
pub use usage::{Construct, Sighting, Usage};
