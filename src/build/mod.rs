//! Builds boards, pieces, armies and problems from Rust values, without text.
//!
//! The results are equal to those that the module `read` makes from text, and obey the same limits.

mod army;
mod board;
mod piece;
mod problem;
mod restriction;

pub use army::{Amount, Army};
pub use board::Board;

use crate::error::{Complaint, Error};

/// Blames a field for an error from a check that also serves the text reader. The excerpt is dropped,
/// because the caller wrote no text.
fn blame(field: &'static str) -> impl Fn(Error) -> Error {
    move |error| error.amended(|complaint| Complaint { excerpt: None, ..complaint.about(field) })
}
