//! What tells the cases of a problem apart, where their lines only have to occur in the output.

use std::sync::Arc;

use crate::basics::ExpectedText;

/// The lines of a case that some other case of the problem does not expect.
#[derive(Debug)]
pub struct Answer {
    /// Its number among the problem's different answers.
    pub id: usize,
    pub lines: Vec<ExpectedText>,
}

/// The answers that are counted in one case's output.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// None if it expects only what every case does.
    pub own: Option<Arc<Answer>>,
    /// Some of those that would be wrong here.
    pub rivals: Vec<Arc<Answer>>,
}
