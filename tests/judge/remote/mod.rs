//! `judge login`, `pull` and `push`, against the stand-ins for Canvas and Moodle in `tests/stand_ins`.

mod between_runs;
mod early;
mod failures;
mod pull;
mod push;
mod push_canvas;
mod push_moodle;
mod safety;
mod site;
