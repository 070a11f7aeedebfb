//! Whether a placement exists, under any mix of rules: the model becomes clauses, and CaDiCaL
//! decides them. Only the deciding needs the feature `sat`.

#[cfg(feature = "sat")]
mod cadical;
mod cnf;
mod counter;
mod encode;
#[cfg(feature = "sat")]
mod lrat;
#[cfg(test)]
mod tests;

#[cfg(not(feature = "sat"))]
use absent as solver;
#[cfg(feature = "sat")]
use cadical as solver;
pub(crate) use cnf::{Cnf, variable};
pub(crate) use encode::{Demand, encode};
pub(crate) use solver::prove;

use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// What a search for one placement comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    /// With the given slots.
    Placement(Vec<Slot>),
    /// There is none.
    Nothing,
    /// The work that was allowed is spent.
    Undecided,
}

/// A placement that holds the given slots. The same question always gets the same answer.
///
/// The solver gives up after about this many `conflicts`, of which it counts at most 2³¹ − 1.
pub(crate) fn find(model: &Model, given: &[Slot], conflicts: Option<u64>, budget: &Budget) -> Result<Found> {
    solver::require()?;
    solver::solve(&encode(model, given, &[Demand::of(model)], budget)?, conflicts, budget)
}

#[cfg(not(feature = "sat"))]
mod absent {
    use super::{Budget, Cnf, Found, Result};
    use crate::error::Complaint;

    fn refusal<T>() -> Result<T> {
        let complaint = Complaint::new("this build has no SAT solver");
        Err(complaint.mend("build with the feature `sat`, which needs a C++ compiler").into())
    }

    pub fn require() -> Result<()> {
        refusal()
    }

    pub fn solve(_: &Cnf, _: Option<u64>, _: &Budget) -> Result<Found> {
        refusal()
    }

    pub fn prove(_: &Cnf, _: &mut dyn std::io::Write, _: &Budget) -> Result<Found> {
        refusal()
    }
}
