//! Exact arithmetic. Knows no chess.

mod cone;
mod domain;
mod group;
mod lots;
mod polynomial;
mod residue;

pub(crate) use cone::{Form, Vertex};
pub(crate) use domain::{Domain, Residue, Whole};
pub(crate) use group::{Group, Subgroup};
pub(crate) use lots::{Random, draw_lots};
pub use polynomial::Polynomial;
pub(crate) use polynomial::{Degrees, Powers};
pub(crate) use residue::{from_residues, moduli};
