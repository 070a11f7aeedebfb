//! Recognises Ferrers boards, and finds their rook numbers.

use num_bigint::BigUint;

use crate::algebra::dense::trimmed;
use crate::error::Result;
use crate::problem::{Cell, Man, Problem};
use crate::run::Budget;

/// Columns that stand side by side on one edge.
pub(super) struct Ferrers {
    /// The heights of the columns, which are positive and never fall.
    pub heights: Vec<usize>,
}

/// The number of open cells in each column from the left, and in each row from the top.
fn lengths(problem: &Problem) -> [Vec<usize>; 2] {
    let geometry = &problem.board.geometry;
    let (mut columns, mut rows) = (vec![0; geometry.columns()], vec![0; geometry.rows()]);
    for Cell(cell) in geometry.cells().filter(|&cell| problem.admits(Man { cell, kind: 0 })) {
        columns[cell % geometry.columns()] += 1;
        rows[cell / geometry.columns()] += 1;
    }
    [columns, rows]
}

impl Ferrers {
    /// The Ferrers board that some order of the rows and columns makes of a problem's board, if there is one.
    ///
    /// That is so exactly when the lengths of the columns are the conjugate partition of those of the rows.
    pub fn with_lines_sorted(problem: &Problem) -> Option<Self> {
        let [mut heights, rows] = lengths(problem);
        heights.retain(|&height| height > 0);
        heights.sort_unstable();
        let conjugate = (0..heights.len()).rev().map(|place| rows.iter().filter(|&&row| row > place).count());
        conjugate.eq(heights.iter().copied()).then_some(Self { heights })
    }

    /// The board itself, if it is a Ferrers board in one of its four corners. Closed lines may surround it.
    pub fn as_written(problem: &Problem) -> Option<Self> {
        let is_monotone = |lengths: Vec<usize>| {
            let lengths = trimmed(lengths);
            let inner = &lengths[lengths.iter().take_while(|&&length| length == 0).count()..];
            inner.is_sorted() || inner.iter().rev().is_sorted()
        };
        Self::with_lines_sorted(problem).filter(|_| lengths(problem).into_iter().all(is_monotone))
    }

    /// A column of height h has h - k free cells beside k rooks in the lower columns.
    pub fn rook_numbers(&self, budget: &Budget) -> Result<Vec<BigUint>> {
        let mut numbers = vec![BigUint::from(1u8)];
        for &height in &self.heights {
            budget.check()?;
            numbers.extend((numbers.len() <= height).then_some(BigUint::ZERO));
            for rooks in (1..numbers.len()).rev() {
                let with_one_here = &numbers[rooks - 1] * (height - (rooks - 1));
                numbers[rooks] += with_one_here;
            }
        }
        Ok(numbers)
    }
}
