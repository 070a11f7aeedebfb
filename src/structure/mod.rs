//! Methods that see the structure of a problem, which its model no longer shows: that a board is large and plain,
//! that its lines are alike, or that it belongs to a family with a formula.
//!
//! Each method makes an [`Offer`] with its cost, in the planner's steps. [`route`] takes an offer that is cheaper than
//! planning would be, and otherwise compares the offers with the engines' plan.

mod cases;
mod counted_attacks;
mod few_pieces;
mod full_board;
mod low_strip;
mod optimum;
mod packed_cylinder;
mod reductions;
mod rider_lines;
mod rook_and_leap;
mod rooks;
mod route;
#[cfg(test)]
mod tests;
mod twins;

pub(crate) use counted_attacks::most_pieces_by_line_ends;
pub(crate) use optimum::best_numbers;
pub(crate) use rider_lines::rider_lines;
pub(crate) use route::{cost_with_planning, planning_steps, route};

use crate::algebra::{Degrees, Polynomial};
use crate::error::Result;
use crate::formula::Formulas;
use crate::model::Counted;
use crate::problem::{Problem, Quota, Symmetry};
use crate::run::Budget;

/// A count of the placements that some symmetries fix.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// Its own symmetries and equivalence are ignored.
    pub problem: &'a Problem,
    pub generators: &'a [Symmetry],
    pub counted: Counted,
    pub formulas: &'a Formulas,
    pub budget: &'a Budget,
}

impl Task<'_> {
    /// Whether the answer must keep the variable of a kind.
    fn counts(&self, kind: usize) -> bool {
        self.counted == Counted::EveryKind || self.problem.army[kind].quota != Quota::ANY
    }

    /// The numbers of each kind that are wanted.
    fn window(&self) -> Vec<Degrees> {
        self.problem.army.iter().map(|kind| kind.quota.degrees()).collect()
    }

    /// Whether any method here may apply.
    fn is_plain(&self) -> bool {
        self.problem.is_about_attacks_alone()
            && !self.generators.iter().any(Symmetry::swaps_sides)
            && (self.generators.is_empty() || self.problem.is_kept_by_all(self.generators))
    }
}

/// A way to do a task.
struct Offer<'a> {
    /// A few words that name the method.
    name: &'static str,
    /// The structure that it uses, in words for the user.
    reason: String,
    cost: f64,
    /// It gives `None` if the method turns out not to apply.
    count: Box<dyn FnOnce() -> Result<Option<Polynomial>> + 'a>,
}

impl<'a> Offer<'a> {
    fn new(
        name: &'static str,
        reason: String,
        cost: f64,
        count: impl FnOnce() -> Result<Option<Polynomial>> + 'a,
    ) -> Self {
        Self { name, reason, cost, count: Box::new(count) }
    }
}
