//! A whole number on each cell.

use std::sync::Arc;

use super::limits::{check_markable, exceeded};
use super::{Board, Man, Problem, Quota};
use crate::error::{Complaint, Result};

/// An optimum's weights are added up in 32 bits, with room to spare.
const LARGEST_TOTAL: usize = (1 << 31) - 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Weights {
    /// The weight of each cell. It is 0 for a closed cell.
    pub of_cell: Arc<[u64]>,
    /// The range of the sum of the weights under the pieces. Only `max` and `min` set it. Otherwise a placement is
    /// counted as many times as the product of those weights.
    pub total: Option<Quota>,
}

impl Weights {
    /// Lays a matrix on a board, which must have the same rows and columns.
    pub fn on(rows: &[Vec<u64>], board: &Board) -> Result<Self> {
        check_markable(&board.geometry)?;
        let entries = board.geometry.entries(rows, "weights", "give a number for each cell")?;
        let weight =
            |(cell, entry): (_, Option<u64>)| entry.filter(|_| !board.mark(cell).is_closed()).unwrap_or(0);
        Ok(Self { of_cell: board.geometry.cells().zip(entries).map(weight).collect(), total: None })
    }

    /// The sum of the weights under some pieces, which saturates.
    pub fn sum(&self, men: &[Man]) -> u64 {
        men.iter().fold(0, |sum, man| sum.saturating_add(self.of_cell[man.cell.0]))
    }

    /// The same weights, to be added up and not multiplied.
    pub fn added(&self) -> Result<Self> {
        if self.of_cell.iter().map(|&weight| u128::from(weight)).sum::<u128>() > LARGEST_TOTAL as u128 {
            let complaint = Complaint::new("the weights are too large for an optimum").about("weights");
            return Err(exceeded(complaint, LARGEST_TOTAL, "for their sum over the board"));
        }
        Ok(Self { total: Some(Quota::ANY), ..self.clone() })
    }
}

impl Problem {
    /// The weight of each cell, if a count multiplies them.
    pub(crate) fn factors(&self) -> Option<&[u64]> {
        self.weights.as_ref().filter(|weights| weights.total.is_none()).map(|weights| &*weights.of_cell)
    }

    /// The same problem, in which the weights only limit the symmetries, and each placement counts once.
    pub(crate) fn without_factors(&self) -> Self {
        let mut problem = self.clone();
        problem.weights.iter_mut().for_each(|weights| _ = weights.total.get_or_insert(Quota::ANY));
        problem
    }

    /// The weights, with the range that their sum must lie in, if they are added.
    pub(crate) fn summands(&self) -> Option<(&Weights, Quota)> {
        self.weights.as_ref().and_then(|weights| Some((weights, weights.total?)))
    }
}
