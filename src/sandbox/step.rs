//! One of the commands that a job runs in turn.

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub words: Vec<String>,
    /// The indices of the words that stand for the files which they match when it starts.
    pub patterns: Vec<usize>,
}

impl From<Vec<String>> for Step {
    fn from(words: Vec<String>) -> Step {
        Step { words, patterns: Vec::new() }
    }
}
