//! The transfer-matrix method, for strips of fixed height (Stanley, "Enumerative Combinatorics" I, section
//! 4.7), under any rules.
//!
//! The frontier engine's steps repeat along a strip (`steps`), so its states give a matrix (`columns`). From that
//! follow the generating function of the `count`, and the `optimum` as a function of the length.

mod columns;
mod count;
mod optimum;
mod steps;

use columns::Columns;

use super::{BoxFamily, Length};
use crate::error::Result;
use crate::problem::{Board, Problem};
use crate::run::Budget;

/// A family in which just one side grows.
pub(super) struct Strip<'a> {
    family: &'a BoxFamily,
    /// The axis of that side, and its length. A *column* is a slice across that axis.
    axis: usize,
    length: Length,
    budget: &'a Budget,
}

impl<'a> Strip<'a> {
    pub fn of(family: &'a BoxFamily, budget: &'a Budget) -> Option<Self> {
        let mut growing = family.sides.iter().enumerate().filter(|(_, side)| side.slope > 0);
        let (axis, &length) = growing.next()?;
        growing.next().is_none().then_some(Self { family, axis, length, budget })
    }

    fn problem(&self, columns: usize) -> Problem {
        let side = |side: &Length| if side.slope > 0 { columns } else { side.start as usize };
        let board = Board::open(self.family.geometry(self.family.sides.iter().map(side).collect()));
        Problem { board, ..self.family.problem.clone() }
    }

    /// The transfer matrix. It fails with a limit if that is too large, or if there is none.
    fn columns(&self, most_states: usize) -> Result<Columns> {
        let quotas: Vec<_> = self.family.problem.quotas().collect();
        Columns::of(&self.repeating_steps()?, &quotas, self.family.is_unglued(), most_states, self.budget)
    }
}
