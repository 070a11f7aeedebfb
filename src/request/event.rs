//! What a face hears while a request runs.

use std::time::Duration;

use super::{Answer, Interim};
use crate::error::{Phrase, Result};

/// Something that happens on the way to the end of a request.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// The problem that begins next has this value of m.
    SecondSize {
        /// The value.
        m: u64,
    },
    /// The work on another problem begins.
    Begin {
        /// Its n, if a range is asked for.
        n: Option<u64>,
    },
    /// How far the work on the current problem has come.
    Progress {
        /// From 0 to 1.
        share: f64,
        /// What a search for an optimum knows so far; otherwise empty.
        headline: String,
    },
    /// A part of the next answer, known long before the rest.
    Interim(Interim),
    /// An answer, or one item of a list.
    Answer(Answer),
    /// Something worth telling a person, such as the result of a verification.
    Remark(Phrase),
    /// Something was not done as the user may think. A face should not hide it.
    Warning(Phrase),
}

/// The face's side of a request. Any function from an event to a `Result<()>` is one.
pub trait Listener: Send + Sync {
    /// Takes an event. Remarks and progress may come from any thread of the work.
    ///
    /// # Errors
    /// An error for an answer or an interim answer ends the request with that error. An error for
    /// progress cancels the work. Any other is ignored.
    fn hear(&self, event: Event) -> Result<()>;

    /// How often [`Event::Progress`] should come. A face with a thread to spare can ask the
    /// [`Budget`](crate::Budget) instead.
    fn progress_period(&self) -> Option<Duration> {
        None
    }

    /// Whether a person watches, who should hear how the problem was read even without `verbose`.
    fn is_watched(&self) -> bool {
        false
    }
}

impl<F: Fn(Event) -> Result<()> + Send + Sync> Listener for F {
    fn hear(&self, event: Event) -> Result<()> {
        self(event)
    }
}
