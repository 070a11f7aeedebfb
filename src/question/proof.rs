//! Certificates of optimality for an outside checker: a CNF formula which says that a better placement
//! exists, and its refutation in LRAT.

use std::fmt::Display;
use std::io::{BufWriter, Write};

use crate::engine::sat::{self, Case, Demand, Found};
use crate::engine::{CaseClauses, RiderCover};
use crate::error::{Complaint, Error, Result};
use crate::model::{Cnf, Counted, Literal, compile};
use crate::plan::RiderLines;
use crate::problem::{Man, Problem, Quota};
use crate::run::Budget;
use crate::structure::rider_lines;

#[cfg(all(test, sat_solver))]
mod tests;

/// A cover by so many riders is refuted in cases. With fewer, the plain formula is easy, and leaves less to trust.
const FEWEST_PIECES_FOR_CASES: usize = 5;

/// The formula which says that one of the `better` problems has a placement. Its `Display` writes DIMACS.
pub(crate) struct Claim<'a> {
    /// The problem from which the better ones differ only in their quotas and score.
    pub shape: &'a Problem,
    pub better: &'a [Problem],
    /// The piece that each slot represents.
    pub men: Vec<Man>,
    pub cnf: Cnf,
    /// If the formula is split into cases, `cnf` has only the clauses that they share.
    pub split: Option<Split>,
}

/// The sizes of a formula that is split into cases.
pub(crate) struct Split {
    /// The variable that selects each case.
    pub selectors: Vec<Literal>,
    /// The numbers of the variables and of the clauses, with those of the cases.
    pub variables: Literal,
    pub length: usize,
}

impl<'a> Claim<'a> {
    /// `cover` is the shape as a cover by riders, if it is one.
    fn new<'b>(
        shape: &'a Problem,
        better: &'a [Problem],
        cover: Option<&'b RiderCover>,
        budget: &Budget,
    ) -> Result<(Self, Option<CaseClauses<'b>>)> {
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
        let mut clauses = sat::encode_open(&compiled.model, &compiled.given, &demands, budget)?;
        let pieces = demands.iter().map(|demand| demand.quotas[0].most as usize).max().unwrap_or(0);
        let cover = cover.filter(|cover| {
            cover.incidence.families.len() > 2
                && (FEWEST_PIECES_FOR_CASES..cover.slots.len()).contains(&pieces)
        });
        let cases = cover.map(|cover| CaseClauses::new(cover, pieces, &mut clauses)).transpose()?;
        let selectors = cases.as_ref().map(|cases| Vec::from_iter((0..cases.len()).map(|_| clauses.fresh())));
        let cnf = clauses.finish();
        let mut split =
            selectors.map(|selectors| Split { selectors, variables: cnf.variables, length: cnf.length + 1 });
        if let Some((split, cases)) = split.as_mut().zip(cases.as_ref()) {
            for case in 0..cases.len() {
                let own = cases.case(case, cnf.variables, budget)?;
                (split.variables, split.length) =
                    (split.variables.max(own.variables), split.length + own.length);
            }
        }
        Ok((Self { shape, better, men: compiled.slots.men, cnf, split }, cases))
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
    let lines = rider_lines(shape, &compile(shape, Counted::EveryKind, budget)?.slots.men);
    let cover = if let Some(RiderLines::Cover(cover, _)) = &lines { Some(&**cover) } else { None };
    let (claim, cases) = Claim::new(shape, better, cover, budget)?;
    let mut formula = BufWriter::new(formula);
    write!(formula, "{claim}").map_err(unwritable("formula"))?;
    let Some((cases, split)) = cases.zip(claim.split.as_ref()) else {
        formula.flush().map_err(unwritable("formula"))?;
        return refuted(sat::prove(&claim.cnf, None, proof, budget)?);
    };
    // Each case is written and refuted in turn. The last clause asks for some case, and the last step refutes that.
    let (mut start, mut latest, mut units) = (claim.cnf.length as i64, split.length as i64, Vec::new());
    budget.restart_progress();
    for (number, &selector) in split.selectors.iter().enumerate() {
        let cnf = cases.case(number, claim.cnf.variables, budget)?;
        for clause in cnf.clauses() {
            writeln!(formula, "{} {}0", -selector, spaced(clause)).map_err(unwritable("formula"))?;
        }
        let mut case = Case { cnf: &cnf, selector, start, latest };
        refuted(sat::prove(&claim.cnf, Some(&mut case), proof, budget)?)?;
        (start, latest) = (start + cnf.length as i64, case.latest);
        units.push(latest);
        budget.advance(1.0 / cases.len() as f64);
    }
    writeln!(formula, "{}0", spaced(&split.selectors))
        .and_then(|()| formula.flush())
        .map_err(unwritable("formula"))?;
    let last = format!("{} 0 {}{} 0\n", latest + 1, spaced(&units), split.length);
    proof.write_all(last.as_bytes()).and_then(|()| proof.flush()).map_err(unwritable("proof"))
}

/// The numbers, each followed by a space.
fn spaced(numbers: &[impl Display]) -> impl Display {
    std::fmt::from_fn(move |f| numbers.iter().try_for_each(|number| write!(f, "{number} ")))
}

fn unwritable(what: &'static str) -> impl Fn(std::io::Error) -> Error {
    move |error| Complaint::new(format!("cannot write the {what}: {error}")).into()
}

fn refuted(found: Found) -> Result<()> {
    match found {
        Found::Nothing => Ok(()),
        Found::Placement(_) => Err(Error::Disagreement("the SAT solver finds a better placement".into())),
        // With no limit on conflicts, only being stopped leaves a formula undecided.
        Found::Undecided => Err(Error::Interrupted),
    }
}
