//! Exact arithmetic. Knows no chess.

mod polynomial;
mod residue;

pub use polynomial::Polynomial;
pub(crate) use polynomial::{Degrees, Powers};
pub(crate) use residue::{from_residues, moduli};
