//! How many placements there are: in all, or by the number of pieces of each kind.

use num_bigint::BigUint;

use super::{Options, Verification};
use crate::algebra::Polynomial;
use crate::engine::reference;
use crate::error::Result;
use crate::problem::Problem;

/// The answer of [`count`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of placements.
    pub count: BigUint,
    /// Whether a second method confirmed it.
    pub verification: Verification,
}

/// The answer of [`polynomial`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChessPolynomial {
    /// One variable for each kind, in the army's order.
    pub polynomial: Polynomial,
    /// Whether a second method confirmed it.
    pub verification: Verification,
}

/// Counts the placements.
pub fn count(problem: &Problem, options: &Options) -> Result<Count> {
    let ChessPolynomial { polynomial, verification } = polynomial(problem, options)?;
    Ok(Count { count: polynomial.total(), verification })
}

/// Counts the placements by the number of pieces of each kind.
pub fn polynomial(problem: &Problem, options: &Options) -> Result<ChessPolynomial> {
    let polynomial = reference::polynomial(problem, &options.budget)?;
    Ok(ChessPolynomial { polynomial, verification: Verification::NotAsked })
}
