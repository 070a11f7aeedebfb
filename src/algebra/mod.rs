//! Exact arithmetic. Knows no chess.

mod cone;
mod degrees;
mod domain;
mod group;
mod lots;
mod matching;
mod polynomial;
mod residue;

pub(crate) use cone::{Form, Vertex};
pub(crate) use degrees::Degrees;
pub(crate) use domain::{Domain, Residue, Whole};
pub(crate) use group::{Class, Group, Lattice, Subgroup};
pub(crate) use lots::{Random, draw_lots};
pub(crate) use matching::{Matching, Neighbours, sides};
pub use polynomial::Polynomial;
pub(crate) use polynomial::Powers;
pub(crate) use residue::{from_residues, moduli};
