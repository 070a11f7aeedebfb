//! The reference engine: brute-force enumeration, straight from the problem's definitions. It shares no code
//! with the other engines, not even the model, and is the oracle of their tests. It is meant to be obviously
//! right, and is very slow.

mod attacks;
mod rules;

pub(crate) use attacks::covered;
use attacks::{attacks, victims};
use num_bigint::BigUint;
use rules::{are_bishops_opposite, holds, is_peaceful, is_within_limits, pairs, standing};

use crate::algebra::Polynomial;
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Man, Problem, Symmetry};
use crate::run::{Budget, Poller};

/// This limit bounds the depth of the recursion. In practice, time runs out on far smaller boards.
const MOST_CELLS: usize = 2500;

/// The steps of checking one piece against the rules. A rough, hand-set value that only decides how often the
/// budget is checked.
const STEPS_PER_PIECE: usize = 100;

/// Whether the problem is within the engine's limit.
pub(crate) fn takes(problem: &Problem) -> bool {
    problem.board.geometry.size() <= MOST_CELLS
}

/// The chess polynomial, with one variable for each kind.
#[cfg(test)]
pub(crate) fn polynomial(problem: &Problem, budget: &Budget) -> Result<Polynomial> {
    Ok(fixed(problem, &[Vec::new()], budget)?.remove(0))
}

/// For each list of symmetries, the chess polynomial of the placements that they all fix.
pub(crate) fn fixed(
    problem: &Problem,
    subgroups: &[Vec<Symmetry>],
    budget: &Budget,
) -> Result<Vec<Polynomial>> {
    let mut sums = vec![Polynomial::ZERO; subgroups.len()];
    visit(problem, budget, &mut |men| {
        let powers: Vec<u32> = (0..problem.army.len()).map(|kind| number_of(men, kind) as u32).collect();
        let factor: BigUint =
            problem.factors().iter().flat_map(|of_cell| men.iter().map(|man| of_cell[man.cell.0])).product();
        let mut men = men.to_vec();
        men.sort_unstable();
        for (sum, subgroup) in sums.iter_mut().zip(subgroups) {
            if subgroup.iter().all(|symmetry| problem.image(symmetry, &men) == men) {
                sum.add_term(powers.clone(), factor.clone());
            }
        }
    })?;
    Ok(sums)
}

/// Calls `visitor` once with each placement.
pub(crate) fn visit(problem: &Problem, budget: &Budget, visitor: &mut dyn FnMut(&[Man])) -> Result<()> {
    if !takes(problem) {
        let cause = format!("the reference engine takes at most {MOST_CELLS} cells");
        return Err(Complaint::new(cause)
            .about("engine")
            .mend("leave the choice of engine to the planner")
            .past_limit());
    }
    problem.check_rules()?;
    let mut enumeration = Enumeration {
        problem,
        fixing: problem.fixing()?,
        men: problem.given.clone(),
        poller: Poller::new(budget),
        visitor,
    };
    enumeration.extend(0)
}

/// Checks one position, whose `men` must be sorted. Returns whether it is a placement, the attacks of its
/// pieces on each other, and the target squares that it does not attack.
pub(crate) fn check_position(
    problem: &Problem,
    men: &[Man],
    budget: &Budget,
) -> Result<(bool, Vec<[Cell; 2]>, Vec<Cell>)> {
    let (mut pairs, mut unguarded) = (Vec::new(), problem.targets().collect::<Vec<_>>());
    for &man in men {
        budget.check()?;
        let victims = victims(problem, men, man);
        pairs.extend(victims.map(|victim| [man.cell, victim.cell]));
        unguarded.retain(|&cell| !attacks(problem, men, man, cell));
    }
    let holds = men.iter().all(|&man| problem.admits(man)) && is_placement(problem, &problem.fixing()?, men);
    Ok((holds, pairs, unguarded))
}

fn number_of(men: &[Man], kind: usize) -> u64 {
    men.iter().filter(|man| man.kind == kind).count() as u64
}

/// The state of the depth-first enumeration.
struct Enumeration<'a> {
    problem: &'a Problem,
    /// The symmetries that must keep a placement.
    fixing: Vec<Symmetry>,
    men: Vec<Man>,
    poller: Poller<'a>,
    visitor: &'a mut dyn FnMut(&[Man]),
}

impl Enumeration<'_> {
    /// Visits the current position if it is a placement, and then every extension by pieces on cells from
    /// `first` on.
    fn extend(&mut self, first: usize) -> Result<()> {
        self.poller.record(STEPS_PER_PIECE * (1 + self.men.len()))?;
        if self.is_beyond_repair() {
            return Ok(());
        }
        let army = &self.problem.army;
        if is_placement(self.problem, &self.fixing, &self.men) {
            (self.visitor)(&self.men);
        }
        for cell in self.problem.board.geometry.cells().skip(first) {
            for kind in 0..army.len() {
                let man = Man { cell, kind };
                if self.problem.admits(man) && self.men.iter().all(|other| other.cell != cell) {
                    self.men.push(man);
                    self.extend(cell.0 + 1)?;
                    self.men.pop();
                }
            }
        }
        Ok(())
    }

    /// Whether the position breaks a rule that no further piece can repair.
    fn is_beyond_repair(&self) -> bool {
        let (problem, men) = (self.problem, &self.men);
        let mut quotas = problem.restrictions.quotas.iter();
        problem.army.iter().enumerate().any(|(index, kind)| number_of(men, index) > kind.quota.most)
            || problem.rules.want_peace() && !problem.has_blockers_or_hoppers() && !is_peaceful(problem, men)
            || !are_bishops_opposite(problem, men)
            || quotas.any(|quota| quota.sets.iter().any(|set| standing(men, set) > quota.pieces.most))
    }
}

/// Whether the position has the army's numbers, obeys every rule and limit, and is as symmetric as it must be.
fn is_placement(problem: &Problem, fixing: &[Symmetry], men: &[Man]) -> bool {
    let rules = &problem.rules;
    problem.army.iter().enumerate().all(|(index, kind)| kind.quota.contains(number_of(men, index)))
        && rules
            .pool
            .is_none_or(|pool| pool.contains(problem.pooled().map(|kind| number_of(men, kind)).sum()))
        && fixing.iter().all(|symmetry| problem.image(symmetry, men).iter().all(|image| men.contains(image)))
        && is_within_limits(problem, men)
        && rules.list.iter().all(|&rule| holds(problem, men, rule))
        && rules
            .score
            .is_none_or(|score| score.squares.contains(covered(problem, men, score.occupied).count() as u64))
        && rules.pairs.is_none_or(|range| range.contains(pairs(problem, men)))
        && problem.summands().is_none_or(|(weights, total)| total.contains(weights.sum(men)))
}
