//! Exact arithmetic. Knows no chess.

mod group;
mod polynomial;
mod residue;

pub(crate) use group::{Group, Subgroup};
pub use polynomial::Polynomial;
pub(crate) use polynomial::{Degrees, Powers};
pub(crate) use residue::{from_residues, moduli};
