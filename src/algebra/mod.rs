//! Exact arithmetic. Knows no chess.

mod group;
mod lots;
mod polynomial;
mod residue;

pub(crate) use group::{Group, Subgroup};
pub(crate) use lots::{Random, draw_lots};
pub use polynomial::Polynomial;
pub(crate) use polynomial::{Degrees, Powers};
pub(crate) use residue::{from_residues, moduli};
