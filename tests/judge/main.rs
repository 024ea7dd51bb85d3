//! Tests of the `judge` command, a module for each feature.
#![cfg(unix)]

mod archives;
mod authoring;
mod bad_input;
mod browser;
mod build_tools;
mod cache;
mod dialogues;
mod examples;
mod expectations;
mod feedback;
mod files;
mod forbid;
mod formats;
mod grading;
mod hidden;
mod hosted;
mod interactive;
#[cfg(target_os = "linux")]
mod isolation;
mod lab;
mod languages;
mod layers;
mod limits;
mod lms;
mod machine;
mod magic_squares;
mod memcheck;
mod more_languages;
mod notebooks;
mod packages;
mod page;
mod people;
mod projects;
mod reference;
mod results_by_content;
mod rubric;
mod settings;
mod shards;
mod snapshots;
mod suite_rules;
mod suites;
mod syntax;
mod teams;
mod warm;
