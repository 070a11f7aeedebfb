//! Decides whether a placement exists, under any mix of rules, by reduction to Boolean satisfiability.
//!
//! The model becomes clauses (`encode`), and the conflict-driven clause-learning solver CaDiCaL decides them; see
//! Biere and others, "CaDiCaL 2.0" (2024). It finds placements quickly, but counting arguments can take it
//! exponential time. Only the solver needs the feature `sat`, and a target other than MSVC.

#[cfg(sat_solver)]
mod cadical;
mod encode;
#[cfg(sat_solver)]
mod lrat;
#[cfg(test)]
mod tests;

#[cfg(not(sat_solver))]
use absent as solver;
#[cfg(sat_solver)]
use cadical as solver;
pub(crate) use encode::{Demand, encode, encode_open};
pub(crate) use solver::prove;

use super::Engine;
use crate::error::Result;
use crate::model::{Cnf, Literal, Model, Slot};
use crate::run::Budget;

impl Engine {
    /// Whether this build has the engine. Proofs need [`Engine::Sat`] too.
    ///
    /// # Errors
    /// The engine is the SAT solver, and this build is without the feature `sat`, or is for MSVC.
    pub fn check(self) -> Result<()> {
        if self == Self::Sat { solver::require() } else { Ok(()) }
    }
}

/// The outcome of a search for one placement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    /// The slots of a placement, the given ones included.
    Placement(Vec<Slot>),
    /// It is proved that no placement exists.
    Nothing,
    /// The search used up the work that it was allowed.
    Undecided,
}

/// One case of a formula that is refuted case by case. In the whole formula, each of the case's clauses also has the
/// negation of its selector. So has each step of its proof, which therefore ends in that negation alone.
#[cfg_attr(not(sat_solver), expect(dead_code, reason = "only the solver reads it"))]
pub(crate) struct Case<'a> {
    pub cnf: &'a Cnf,
    pub selector: Literal,
    /// The number of the clause before its first, in the whole formula.
    pub start: i64,
    /// The number of the last clause or step so far. A proof moves it on.
    pub latest: i64,
}

/// Looks for a placement that holds the given slots. The same question always gets the same answer.
///
/// The solver gives up after about this many `conflicts`, of which it counts at most 2³¹ − 1.
pub(crate) fn find(model: &Model, given: &[Slot], conflicts: Option<u64>, budget: &Budget) -> Result<Found> {
    solver::require()?;
    solver::solve(&encode(model, given, &[Demand::of(model)], budget)?, conflicts, budget)
}

#[cfg(not(sat_solver))]
mod absent {
    use super::{Budget, Found, Result};
    use crate::error::Complaint;
    use crate::model::Cnf;

    fn refusal<T>() -> Result<T> {
        let (reason, mend) = if cfg!(target_env = "msvc") {
            (", since MSVC cannot compile CaDiCaL", "build under WSL, with the feature `sat`")
        } else {
            ("", "build with the feature `sat`, which needs a C++ compiler")
        };
        Err(Complaint::new(format!("this build has no SAT solver{reason}")).mend(mend).into())
    }

    pub fn require() -> Result<()> {
        refusal()
    }

    pub fn solve(_: &Cnf, _: Option<u64>, _: &Budget) -> Result<Found> {
        refusal()
    }

    pub fn prove(
        _: &Cnf,
        _: Option<&mut super::Case>,
        _: &mut dyn std::io::Write,
        _: &Budget,
    ) -> Result<Found> {
        refusal()
    }
}
