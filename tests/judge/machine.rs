//! The machine's trouble is never charged to a student.
