//! Counts on one long, open strip by its transfer matrix, with no model of the whole board.
//!
//! A model grows with the length, and where riders cover squares or count their attacks, with its square. The
//! matrix comes from a short strip, so neither its time nor its memory depends on the length.

use super::strip::Strip;
use super::{BoxFamily, Length, is_plain, is_uniform};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::model::MOST_CELLS;
use crate::problem::{Problem, Tiling};
use crate::run::Budget;

/// A strip is at least this many times as long as it has cells in a column.
const LEAST_ASPECT: usize = 12;
/// The matrix pays from this length on where the model is quadratic, and from the second length on otherwise.
/// Both are hand-set.
const LEAST_LENGTH_WITH_RIDERS: usize = 100;
const LEAST_LENGTH: usize = 3000;
/// The matrix has a copy of its states for each number of pieces up to a quota. Past this quota, an engine's
/// polynomials are quicker. Hand-set.
const MOST_COUNTED_PIECES: u64 = 32;
/// The effort on the matrix, for each column of the strip. A larger matrix is left to the engines, whose sums are
/// quicker. Hand-set.
const STEPS_PER_COLUMN: f64 = 1e6;

/// Whether the board is a strip so long that its transfer matrix is worth a try.
pub(crate) fn is_long_strip(problem: &Problem) -> bool {
    let geometry = &problem.board.geometry;
    let length = geometry.sides().iter().copied().max().unwrap_or(0);
    let rides = problem.army.iter().any(|kind| !kind.reach.rides.is_empty() || !kind.reach.hops.is_empty());
    let is_quadratic = rides && !is_plain(problem);
    let is_few = |number: u64| number <= MOST_COUNTED_PIECES || number == u64::MAX;
    if !is_quadratic && !problem.army.iter().all(|kind| is_few(kind.quota.least) && is_few(kind.quota.most)) {
        return false;
    }
    let least_length = if is_quadratic { LEAST_LENGTH_WITH_RIDERS } else { LEAST_LENGTH };
    let is_long = length >= least_length && length / LEAST_ASPECT >= geometry.size() / length;
    is_long && geometry.size() <= MOST_CELLS && is_uniform(problem) && geometry.tiling == Tiling::Squares
}

/// The count on a long strip as a constant polynomial, if its transfer matrix is small.
pub(crate) fn count_long_strip(problem: &Problem, budget: &Budget) -> Result<Option<Polynomial>> {
    let geometry = &problem.board.geometry;
    let length = geometry.sides().iter().copied().max().unwrap_or(0);
    let side = |&side: &usize| if side == length { Length::N } else { Length::fixed(side) };
    let family = BoxFamily { problem: problem.clone(), sides: geometry.sides().iter().map(side).collect() };
    let count = |strip: Strip| strip.count(length, STEPS_PER_COLUMN * length as f64);
    let Some((count, reason)) = Strip::of(&family, budget).map_or(Ok(None), count)? else { return Ok(None) };
    budget.remark(|| reason);
    Ok(Some(Polynomial::monomial(Vec::new(), count)))
}
