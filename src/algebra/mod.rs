//! Exact arithmetic. Knows no chess.

mod polynomial;

pub use polynomial::Polynomial;
pub(crate) use polynomial::{Degrees, Powers};
