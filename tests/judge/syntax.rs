//! Source is read by parsers, so comments, strings and names cannot mislead grading.
