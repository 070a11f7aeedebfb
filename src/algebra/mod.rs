//! Exact arithmetic and small general algorithms: polynomials, rational generating functions, finite fields
//! and groups, linear programs and matchings. Nothing here knows about chess.

mod assignment;
mod bareiss;
mod chinese_remainder;
mod closed_form;
mod degrees;
pub(crate) mod dense;
mod diagram;
mod disjoint_sets;
mod factor;
mod group;
mod matching;
mod polynomial;
mod polytope;
mod prime_field;
mod random;
mod series;
mod simplex;
mod sort;
mod stable_random;
mod strong_components;
mod truncated;

pub(crate) use assignment::{Assignment, assignment};
pub(crate) use bareiss::{Domain, Ordered, Residue};
pub(crate) use chinese_remainder::{from_residues, moduli};
pub(crate) use closed_form::{Part, closed_form};
pub(crate) use degrees::{Degrees, Extreme};
pub(crate) use diagram::{Diagram, Diagrams};
pub(crate) use disjoint_sets::DisjointSets;
pub(crate) use factor::{Factor, factors, subsets};
pub(crate) use group::{Class, Group, Lattice, Subgroup};
pub(crate) use matching::{Matching, Neighbours, sides};
pub use polynomial::Polynomial;
pub(crate) use polynomial::Powers;
pub(crate) use polytope::{PointCounter, Slab, invert};
pub(crate) use prime_field::Field;
pub(crate) use random::{Random, weighted_choice};
pub(crate) use series::{Poles, Series};
pub(crate) use simplex::{Form, Tableau};
pub(crate) use sort::CompactSort;
pub(crate) use stable_random::StableRandom;
pub(crate) use strong_components::strong_components;
pub(crate) use truncated::{Truncated, Truncation};
