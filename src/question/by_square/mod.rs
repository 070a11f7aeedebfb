//! For each square, the number of placements that have a piece on it.
//!
//! Some engines find them all in one run, which costs a few counts. Any problem can instead be counted once for each
//! class of squares that are alike, with a piece given there. The cheaper way is taken.

mod classes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use super::optimum::with_optimum_resolved;
use super::symmetry::count_classes;
use super::{Options, Verification, count};
use crate::engine::{Engine, reference};
use crate::error::{Complaint, Error, Result, field, leave_out};
use crate::model::{Counted, Quotient, compile};
use crate::plan::Planner;
use crate::problem::limits::{CELLS, exceeded};
use crate::problem::{Cell, Equivalence, Kind, Man, Problem, Square};
use crate::structure::{Task, cost_with_planning, planning_steps};

/// The most bits in all the numbers together, which is about 80 million digits.
const MOST_BITS: u64 = 1 << 28;

/// Counts of fewer steps than this, about a second, run side by side and each on one thread. Hand-set.
const MOST_STEPS_ON_ONE_THREAD: f64 = 1e9;

/// The answer of [`count_by_square`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SquareCounts {
    /// The number of placements.
    pub count: BigUint,
    /// Whether a second method confirmed the numbers.
    pub verification: Verification,
    pub(crate) problem: Arc<Problem>,
    pub(crate) of_cell: Vec<BigUint>,
}

impl SquareCounts {
    /// The problem, with a number in the place of any `max` or `min`.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The number of placements that use a square, if the board has it.
    pub fn on(&self, square: Square) -> Option<&BigUint> {
        self.problem.board.geometry.locate(square).map(|cell| &self.of_cell[cell.0])
    }

    /// The numbers of each row, from the top. A closed square has 0. The layers of a box follow each other.
    pub fn rows(&self) -> Vec<Vec<&BigUint>> {
        let geometry = &self.problem.board.geometry;
        let cells = Vec::from_iter(geometry.cells().filter(|&cell| geometry.has(cell)));
        let rows = cells.chunk_by(|one, next| one.0 / geometry.columns() == next.0 / geometry.columns());
        rows.map(|row| row.iter().map(|cell| &self.of_cell[cell.0]).collect()).collect()
    }

    /// The squares that every placement uses, by file and then by rank. With no placement there is none.
    pub fn forced(&self) -> Vec<Square> {
        self.squares(&|cell| self.is_forced(cell))
    }

    /// The squares that no placement uses, though the board and the army let a piece stand there.
    pub fn impossible(&self) -> Vec<Square> {
        self.squares(&|cell| self.is_impossible(cell))
    }

    pub(crate) fn is_forced(&self, cell: Cell) -> bool {
        self.of_cell[cell.0] == self.count && self.count != BigUint::ZERO
    }

    pub(crate) fn is_impossible(&self, cell: Cell) -> bool {
        self.of_cell[cell.0] == BigUint::ZERO && men_on(&self.problem, cell).next().is_some()
    }

    fn squares(&self, is_wanted: &dyn Fn(Cell) -> bool) -> Vec<Square> {
        let geometry = &self.problem.board.geometry;
        let mut cells = Vec::from_iter(geometry.cells().filter(|&cell| is_wanted(cell)));
        cells.sort_unstable_by_key(|&cell| geometry.index_by_name(cell));
        cells.into_iter().map(|cell| geometry.square(cell)).collect()
    }
}

/// Counts, for each square, the placements that have a piece of any kind on it. Under weights, each placement counts
/// as it does for [`count`].
///
/// ```
/// use bezzel::{Options, Problem, count_by_square};
///
/// let queens = count_by_square(&Problem::parse("8x8", "8 queens")?, &Options::default())?;
/// assert_eq!(queens.on("a1".parse()?), Some(&4u8.into()));
/// assert_eq!(queens.on("d1".parse()?), Some(&18u8.into()));
/// assert!(queens.forced().is_empty() && queens.impossible().is_empty());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the problem asks for classes or for both colourings, if the table would be too large, and otherwise as
/// [`count`] does.
pub fn count_by_square(problem: &Problem, options: &Options) -> Result<SquareCounts> {
    problem.refuse_classes("has no squares of its own")?;
    let cells = problem.board.geometry.size();
    if problem.board.geometry.drawn_size() > CELLS {
        return Err(exceeded(
            Complaint::new("the board is too large for a table").about("board"),
            CELLS,
            "cells",
        ));
    }
    let options = &Options { budget: options.budget.without_checkpoint(), ..options.clone() };
    let problem = with_optimum_resolved(problem, options)?.into_owned();
    let total = count(&problem, options)?;
    if total.count.bits().saturating_mul(cells as u64) > MOST_BITS {
        let complaint = Complaint::new("the table would have too many digits");
        return Err(complaint.mend("the limit is about 80 million; ask about a smaller board").past_limit());
    }
    let (of_cell, verification) = if total.count == BigUint::ZERO {
        (vec![BigUint::ZERO; cells], total.verification)
    } else {
        Counter { problem: &problem, count: &total.count, options }.by_cheapest()?
    };
    // The sum over the squares counts each placement once for each of its pieces.
    let pieces =
        |end: fn(&Kind) -> u64| -> BigUint { problem.army.iter().map(|kind| &total.count * end(kind)).sum() };
    if !(pieces(|kind| kind.quota.least)..=pieces(|kind| kind.quota.most)).contains(&of_cell.iter().sum()) {
        return Err(Error::Disagreement("the numbers of the squares do not add up to the count".into()));
    }
    Ok(SquareCounts { count: total.count, verification, problem: problem.into(), of_cell })
}

impl Problem {
    /// Refuses a problem whose answers are not plain placements. `lack` says what a class of them cannot do.
    pub(super) fn refuse_classes(&self, lack: &str) -> Result<()> {
        let (name, cause) = match self.equivalence {
            Equivalence { distinct: true, .. } => {
                (field("distinct"), format!("a class of symmetric placements {lack}"))
            }
            Equivalence { chequered: true, .. } => {
                (field("chequered"), "the two colourings would only repeat each placement".into())
            }
            _ => return Ok(()),
        };
        Err(Complaint::new(cause).about(name.field).mend(leave_out(name)).into())
    }
}

/// The pieces that may stand on a cell.
fn men_on(problem: &Problem, cell: Cell) -> impl Iterator<Item = Man> {
    (0..problem.army.len()).map(move |kind| Man { cell, kind }).filter(|&man| problem.admits(man))
}

/// The ways to count by square, for a problem that has placements.
#[derive(Clone, Copy)]
struct Counter<'a> {
    problem: &'a Problem,
    count: &'a BigUint,
    options: &'a Options,
}

impl Counter<'_> {
    fn by_cheapest(&self) -> Result<(Vec<BigUint>, Verification)> {
        let (options, classes) = (self.options, classes::representatives(self.problem)?);
        let men = self.men_to_give(&classes);
        let (each, planning) = match men.get(men.len() / 2) {
            Some(&man) if options.engine.is_none() => self.steps_with(man)?,
            Some(_) => (f64::INFINITY, 0.0),
            None => (0.0, 0.0),
        };
        let cost = each * men.len() as f64;
        let at_once = match options.engine {
            Some(Engine::Reference) => Some(self.by_reference()?),
            _ if cost <= planning => None,
            _ => match self.in_one_run(cost) {
                Err(Error::Limit(_) | Error::OutOfMemory(_)) => None,
                // A forced engine may count the problem and still have no way to do this.
                Err(Error::Input(_)) if options.engine.is_some() => None,
                found => found?,
            },
        };
        match at_once {
            Some(found) if !options.verify => Ok((found, Verification::NotAsked)),
            Some(found) => {
                let options = &Options { engine: None, verify: false, ..options.clone() };
                let (again, _) = Counter { options, ..*self }.by_classes(&classes, &men, each)?;
                let [first, second] =
                    ["one run for all squares", "a count for each class of squares"].map(String::from);
                if again != found {
                    return Err(Error::Disagreement(format!("{first} and {second} give different tables")));
                }
                Ok((found, Verification::Agreed { first, second }))
            }
            None => self.by_classes(&classes, &men, each),
        }
    }

    /// The pieces that may stand on the first cell of each class, unless one is given there.
    fn men_to_give(&self, classes: &[Cell]) -> Vec<Man> {
        let mut is_wanted = Vec::from_iter((0..).map(Cell).zip(classes).map(|(cell, &first)| cell == first));
        self.problem.given.iter().for_each(|man| is_wanted[classes[man.cell.0].0] = false);
        let cells = self.problem.board.geometry.cells().filter(|cell| is_wanted[cell.0]);
        cells.flat_map(|cell| men_on(self.problem, cell)).collect()
    }

    fn with_given(&self, man: Man) -> Problem {
        let mut problem = self.problem.clone();
        problem.given.insert(problem.given.partition_point(|&other| other < man), man);
        problem
    }

    /// The estimated steps of a count with one more piece given, and those of planning alone.
    fn steps_with(&self, man: Man) -> Result<(f64, f64)> {
        let (problem, generators) =
            (&self.with_given(man).unfixed().with_implied_number(), &self.problem.fixing()?);
        let (formulas, budget) = (&self.options.formulas, &self.options.budget.without_remarks());
        let task = Task { problem, generators, counted: Counted::WhereNeeded, formulas, budget };
        Ok((cost_with_planning(&task)?, planning_steps(&task)))
    }

    /// By one run of an engine on each component, unless that takes more than so many steps.
    fn in_one_run(&self, most_steps: f64) -> Result<Option<Vec<BigUint>>> {
        let Options { budget, engine, .. } = self.options;
        let (fixing, unfixed) = (self.problem.fixing()?, self.problem.unfixed().with_implied_number());
        let compiled = compile(&unfixed, Counted::WhereNeeded, budget)?.with_factors();
        let quotient =
            (!fixing.is_empty()).then(|| compiled.fixed_by(&fixing).expect("there is a placement"));
        let (model, given) = match &quotient {
            Some(Quotient { model, given, .. }) => (model, given),
            None => (&compiled.model, &compiled.given),
        };
        if model.score.is_some() {
            return Ok(None);
        }
        budget.remark(|| "for all squares at once:".into());
        let plan = Planner::new(budget, *engine, false).occupancy(model, given, most_steps)?;
        if plan.cost() > most_steps {
            return Ok(None);
        }
        let (occupancy, mut of_cell) = (plan.execute(self.count, budget)?, self.zeros());
        for (slot, man) in compiled.slots.men.iter().enumerate() {
            let own = quotient.as_ref().map_or(Some(slot as u32), |quotient| quotient.orbits[slot]);
            own.inspect(|&own| of_cell[man.cell.0] += &occupancy[own as usize]);
        }
        Ok(Some(of_cell))
    }

    /// By a count for each of the `men`, which takes about so many steps. They stand on the cells that represent the
    /// `classes`.
    fn by_classes(&self, classes: &[Cell], men: &[Man], steps: f64) -> Result<(Vec<BigUint>, Verification)> {
        let budget = &self.options.budget;
        budget.remark(|| {
            format!("{} counts, each with a piece given on one of the squares that are alike", men.len())
        });
        budget.restart_progress();
        let threads = if steps < MOST_STEPS_ON_ONE_THREAD { budget.threads() } else { 1 };
        let counted = budget.team(threads, men.len(), |budget, queue| {
            let own = if threads > 1 { budget.for_part() } else { budget.clone() };
            let options = Options { budget: own.without_remarks(), ..self.options.clone() };
            let count = |unit: usize| {
                let (ways, verification) =
                    count_classes(&self.with_given(men[unit]), Counted::WhereNeeded, &options)?;
                budget.advance(1.0 / men.len() as f64);
                Ok((unit, ways.total(), verification))
            };
            queue.map(count).collect::<Result<Vec<_>>>()
        })?;
        let (mut sums, mut verifications) = (self.zeros(), vec![Verification::NotAsked; men.len()]);
        self.problem.given.iter().for_each(|man| sums[classes[man.cell.0].0].clone_from(self.count));
        for (unit, ways, verification) in counted.into_iter().flatten() {
            sums[men[unit].cell.0] += ways;
            verifications[unit] = verification;
        }
        let unverified = verifications.iter().find(|own| matches!(own, Verification::Unavailable(_)));
        let verification = unverified.or(verifications.last()).cloned().unwrap_or(Verification::NotAsked);
        Ok((classes.iter().map(|class| sums[class.0].clone()).collect(), verification))
    }

    fn by_reference(&self) -> Result<Vec<BigUint>> {
        let (mut of_cell, factors) = (self.zeros(), self.problem.factors());
        reference::visit(self.problem, &self.options.budget, &mut |men| {
            let ways: BigUint =
                factors.iter().flat_map(|own| men.iter().map(|man| own[man.cell.0])).product();
            men.iter().for_each(|man| of_cell[man.cell.0] += &ways);
        })?;
        Ok(of_cell)
    }

    fn zeros(&self) -> Vec<BigUint> {
        vec![BigUint::ZERO; self.problem.board.geometry.size()]
    }
}
