//! Holds a program's output against the golden, and says how they differ.

mod bad_ending;
mod conversation;
mod crash;
mod diff;
mod echo;
mod forgive;
mod json;
mod judgement;
mod kattis;
mod key_wait;
mod modes;
mod near_miss;
mod others;
mod search;
mod tally;
#[cfg(test)]
mod tests;
mod tokens;

pub use bad_ending::{judge_ending, without_last_prompt};
pub use conversation::Conversation;
pub use crash::{describe_crash, own_line};
pub use forgive::is_large;
pub use json::has_unclear_keys;
pub use judgement::{Judgement, answer_hash, judge, judge_text};
pub use key_wait::{failed_waiting_for_a_key, without_request_for_a_key};
pub use others::{Written, is_as_expected, with_others};
pub use search::sightings;
pub use tokens::number;
