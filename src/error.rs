//! Why a question got no answer. Errors are data; the faces render them.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong or ambiguous.
    #[error("{0}")]
    Input(Box<Complaint>),
    /// The problem is past a stated limit.
    #[error("{0}")]
    Limit(Box<Complaint>),
    /// The budget's time is spent.
    #[error("out of time: no answer within {} s", .0.as_secs_f64())]
    OutOfTime(Duration),
    /// The work needs more than this many bytes, which is all that the budget or the system gives.
    #[error("out of memory: this needs more than the {} allowed", bytes_in_words(*.0))]
    OutOfMemory(u64),
    /// The budget was cancelled.
    #[error("interrupted")]
    Interrupted,
    /// The work of a shard or of an estimate is done, and is no answer by itself.
    #[error("only a part of the work was asked for")]
    Partial,
    /// Two methods gave different answers, so neither can be trusted.
    #[error("verification failed: {0}")]
    Disagreement(String),
}

fn bytes_in_words(bytes: u64) -> String {
    let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|&(shift, _)| bytes >> shift > 0)
        .unwrap_or((0, "bytes"));
    let tenths = (bytes as f64 / (1u64 << shift) as f64 * 10.0).round();
    format!("{} {unit}", tenths / 10.0)
}

/// A refusal: its cause, the place in the user's text, and the mend.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Complaint {
    /// What is wrong.
    pub cause: String,
    /// The word or cell at fault.
    pub excerpt: Option<Excerpt>,
    /// What to write instead.
    pub mend: Option<String>,
}

/// A piece of the user's text, with the part at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// One line of what the user wrote.
    pub text: String,
    /// The bytes of `text` at fault.
    pub span: Range<usize>,
    /// Which line or row this is, from 1.
    pub line: usize,
}

impl Complaint {
    /// A complaint that names its cause.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), excerpt: None, mend: None }
    }

    /// Points at the bytes `span` of `text`.
    #[must_use]
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.excerpt = Some(Excerpt { text: text.to_owned(), span, line: 1 });
        self
    }

    /// Says which line the excerpt is.
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.excerpt = self.excerpt.map(|excerpt| Excerpt { line, ..excerpt });
        self
    }

    /// Suggests a mend.
    #[must_use]
    pub fn mend(mut self, mend: impl Into<String>) -> Self {
        self.mend = Some(mend.into());
        self
    }

    /// The complaint as a refusal of something past a stated limit.
    pub fn past_limit(self) -> Error {
        Error::Limit(Box::new(self))
    }
}

impl From<Complaint> for Error {
    fn from(complaint: Complaint) -> Self {
        Self::Input(Box::new(complaint))
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.mend {
            Some(mend) => write!(f, "{}; {mend}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}
