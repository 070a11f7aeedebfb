//! Certificates of optimality for an outside checker: a CNF formula which says that a better placement
//! exists, and its refutation in LRAT.

use std::io::{BufWriter, Write};

use crate::engine::sat::{self, Demand, Found};
use crate::error::{Complaint, Error, Result};
use crate::model::{Cnf, Counted, compile};
use crate::problem::{Man, Problem, Quota};
use crate::run::Budget;

#[cfg(all(test, sat_solver))]
mod tests;

/// The formula which says that one of the `better` problems has a placement. Its `Display` writes DIMACS.
pub(crate) struct Claim<'a> {
    /// The problem from which the better ones differ only in their quotas and score.
    pub shape: &'a Problem,
    pub better: &'a [Problem],
    /// The piece that each slot represents.
    pub men: Vec<Man>,
    pub cnf: Cnf,
}

impl<'a> Claim<'a> {
    fn new(shape: &'a Problem, better: &'a [Problem], budget: &Budget) -> Result<Self> {
        let scores = || better.iter().filter_map(|problem| problem.rules.score);
        let mut scored = shape.clone();
        scored.rules.score = scores().next();
        // An optimum of weights has one better problem, which bounds their sum.
        scored.weights = better.first().unwrap_or(shape).weights.clone();
        if scores().zip(scores().skip(1)).any(|(a, b)| a.occupied != b.occupied) {
            return Err(Complaint::new("one formula cannot score squares in two ways").into());
        }
        let compiled = compile(&scored, Counted::EveryKind, budget)?;
        let demand = |problem: &Problem| Demand {
            quotas: problem.quotas().map(Quota::degrees).collect(),
            score: problem.rules.score.map_or(Demand::ANY_SCORE, |score| score.squares.degrees()),
        };
        let demands: Vec<Demand> = better.iter().map(demand).collect();
        let cnf = sat::encode(&compiled.model, &compiled.given, &demands, budget)?;
        Ok(Self { shape, better, men: compiled.slots.men, cnf })
    }
}

/// Writes a `formula` in DIMACS which says that one of the `better` problems has a placement, and a `proof`
/// in LRAT that refutes it. Those problems must differ from `shape` only in their quotas and score.
///
/// Neither writer needs a buffer. After an error, whatever has been written must be discarded.
pub(crate) fn refute(
    shape: &Problem,
    better: &[Problem],
    formula: &mut dyn Write,
    proof: &mut dyn Write,
    budget: &Budget,
) -> Result<()> {
    let claim = Claim::new(shape, better, budget)?;
    let mut formula = BufWriter::new(formula);
    write!(formula, "{claim}")
        .and_then(|()| formula.flush())
        .map_err(|error| Complaint::new(format!("cannot write the formula: {error}")))?;
    match sat::prove(&claim.cnf, proof, budget)? {
        Found::Nothing => Ok(()),
        Found::Placement(_) => Err(Error::Disagreement("the SAT solver finds a better placement".into())),
        // With no limit on conflicts, only being stopped leaves a formula undecided.
        Found::Undecided => Err(Error::Interrupted),
    }
}
