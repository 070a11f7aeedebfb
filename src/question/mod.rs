//! The questions that can be asked of a problem, and their answers.

mod by_square;
mod check;
mod compose;
mod count;
mod distribution;
mod explain;
mod export;
mod formula;
mod hits;
mod list;
mod optimum;
mod placement;
mod proof;
mod rooks;
mod solve;
mod symmetry;
#[cfg(test)]
mod tests;
pub mod types;

pub use by_square::{SquareCounts, count_by_square};
pub use check::{Breach, Verdict, check};
pub use compose::{Clues, Puzzle, compose};
pub use count::{ChessPolynomial, Count, count, polynomial, probability};
pub use distribution::{Statistic, distribution};
pub(crate) use explain::{Address, Branch, Choice, Node, Occurrence, Rectangle, Step};
pub use explain::{Explanation, Outline, explain};
pub(crate) use export::Body;
pub use export::{Export, ExportFormat, export};
pub use formula::{Basis, Obstacle, Value, values};
pub use formula::{Denominator, Growth, PeriodicCoefficient, Recurrence};
pub use formula::{
    Formula, PolynomialFormula, Sequence, Status, Terms, formula, optimum_formula, polynomial_formula,
};
pub(crate) use formula::{check_has_units, unfitted};
pub use hits::hits;
pub use list::{Placements, list, sample};
pub use optimum::{Goal, Optima, Optimum, optimum};
pub use placement::{Chequering, Placement};
pub(crate) use proof::{Claim, Split};
pub use rooks::{QAnalogues, RookTheory, q_rooks, rooks};
pub use symmetry::{Burnside, Orbits, symmetry};

use crate::engine::Engine;
use crate::formula::Formulas;
use crate::problem::Extreme;
use crate::run::Budget;

/// How to answer a question. The default lets the planner choose the engines, and does not verify.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The threads, time and memory that the work may use.
    pub budget: Budget,
    /// An engine to use in place of the planner's choice. A problem that this engine cannot take is refused.
    pub engine: Option<Engine>,
    /// Whether to compute the answer a second time by an independent method, and compare the two.
    pub verify: bool,
    /// Whether an optimum's placements will be counted next, which its search may then do on the way.
    pub(crate) will_count: bool,
    /// Set when the placements that are counted are known to have the most or the fewest pieces of this kind.
    /// The number after the last kind stands for the squares attacked.
    pub(crate) optimal: Option<(usize, Extreme)>,
    /// Whether formulas, and the other methods that see a problem's structure, are ruled out.
    pub(crate) uses_only_engines: bool,
    /// The formulas that the questions with these options, or with clones of them, have proved on the way.
    pub(crate) formulas: Formulas,
}

/// The outcome of [`Options::verify`]. If the second method gives a different answer, the question fails with
/// an error instead.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Verification {
    /// Verification was not asked for.
    NotAsked,
    /// Two methods agree.
    Agreed {
        /// The first method, in words.
        first: String,
        /// The second method, in words.
        second: String,
    },
    /// No second method could answer. The text gives the reason.
    Unavailable(String),
}
