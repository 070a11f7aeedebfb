//! Why a question got no answer. Errors are data; the faces render them.

mod phrase;

use std::fmt;
use std::ops::Range;
use std::time::Duration;

pub use phrase::{Mention, Phrase, PhrasePart};
pub(crate) use phrase::{field, phrase};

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
    #[error("out of memory: this needs more than the {} allowed", bytes_in_words(*.0 as f64))]
    OutOfMemory(u64),
    /// A part of the answer has been given, and the budget or the methods do not reach the rest.
    #[error("{0}")]
    Incomplete(Box<Complaint>),
    /// The budget was cancelled.
    #[error("interrupted")]
    Interrupted,
    /// The work of a shard or of an estimate is done, and is no answer by itself.
    #[error("only a part of the work was asked for")]
    Partial,
    /// Two methods gave different answers, so neither can be trusted.
    #[error("verification failed: {0}")]
    Disagreement(String),
    /// A term is not the one that it was compared with.
    #[error("{0}")]
    Difference(Box<Complaint>),
}

impl Error {
    /// The cause, with the place and the mend where they are known.
    pub fn complaint(&self) -> Complaint {
        let allow_more = |name| {
            let mend = phrase!["allow more with ", field(name), ", or ask a smaller question"];
            Complaint::new(self.to_string()).mend(mend)
        };
        match self {
            Self::Input(complaint)
            | Self::Limit(complaint)
            | Self::Incomplete(complaint)
            | Self::Difference(complaint) => (**complaint).clone(),
            Self::OutOfTime(_) => allow_more("timeout"),
            Self::OutOfMemory(_) => allow_more("memory"),
            _ => Complaint::new(self.to_string()),
        }
    }

    /// A word by which a face tells errors apart: `input`, `limit`, `budget` or `disagreement`.
    pub fn sort(&self) -> &'static str {
        match self {
            Self::Input(_) | Self::Partial => "input",
            Self::Limit(_) => "limit",
            Self::OutOfTime(_) | Self::OutOfMemory(_) | Self::Incomplete(_) | Self::Interrupted => "budget",
            Self::Disagreement(_) | Self::Difference(_) => "disagreement",
        }
    }

    /// Puts the name of a file before the cause.
    pub(crate) fn in_file(self, name: &str) -> Self {
        self.amended(|complaint| Complaint { cause: phrase![name, ": ", complaint.cause], ..complaint })
    }

    /// Changes the complaint of bad input or of a limit. Any other error stays as it is.
    pub(crate) fn amended(self, amend: impl FnOnce(Complaint) -> Complaint) -> Self {
        match self {
            Self::Input(complaint) => amend(*complaint).into(),
            Self::Limit(complaint) => amend(*complaint).past_limit(),
            other => other,
        }
    }

    /// Blames this field, unless one is blamed already.
    pub(crate) fn about(self, field: &'static str) -> Self {
        self.amended(|complaint| Complaint { field: complaint.field.or(Some(field)), ..complaint })
    }
}

/// The commonest mend: to do without an option.
pub(crate) fn leave_out(option: Mention) -> Phrase {
    phrase!["leave ", option, " out"]
}

pub(crate) fn bytes_in_words(bytes: f64) -> String {
    let units = [(50, "PiB"), (40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
    let (shift, unit) =
        units.into_iter().find(|&(shift, _)| bytes >= (1u64 << shift) as f64).unwrap_or((0, "bytes"));
    match (bytes / (1u64 << shift) as f64 * 10.0).round() / 10.0 {
        1024.1.. => format!("{bytes:.0e} bytes"),
        number => format!("{number} {unit}"),
    }
}

/// A refusal: its cause, the place in the user's text, and the mend.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Complaint {
    /// What is wrong.
    pub cause: Phrase,
    /// The field of a [`Request`](crate::Request) that is at fault, such as `army`.
    pub field: Option<&'static str>,
    /// The word or cell at fault.
    pub excerpt: Option<Excerpt>,
    /// What to write instead.
    pub mend: Option<Phrase>,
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
    /// A complaint that names its cause. If the cause names an option, that field is at fault.
    pub fn new(cause: impl Into<Phrase>) -> Self {
        let cause = cause.into();
        Self { field: cause.first_field(), cause, excerpt: None, mend: None }
    }

    /// Blames this field.
    pub(crate) fn about(self, field: &'static str) -> Self {
        Self { field: Some(field), ..self }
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
    pub fn mend(mut self, mend: impl Into<Phrase>) -> Self {
        self.mend = Some(mend.into());
        self
    }

    /// The complaint as a refusal of something past a stated limit.
    pub fn past_limit(self) -> Error {
        Error::Limit(Box::new(self))
    }

    /// The cause and the mend in one line, with each option as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(&Mention) -> String) -> String {
        let parts = [&self.cause].into_iter().chain(&self.mend);
        parts.map(|part| part.worded(&spell)).collect::<Vec<_>>().join("; ")
    }
}

impl From<Complaint> for Error {
    fn from(complaint: Complaint) -> Self {
        Self::Input(Box::new(complaint))
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Mention::to_string))
    }
}
