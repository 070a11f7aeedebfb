//! The reference engine: brute-force enumeration, straight from the problem's definitions. It shares no code
//! with the other engines, not even the model, and is the oracle of their tests. It is meant to be obviously
//! right, and is very slow.

use crate::algebra::Polynomial;
use crate::error::{Complaint, Result};
use crate::problem::{Cell, Man, Mark, Orthodox, Problem, Regions, Rule, Symmetry};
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
        let mut men = men.to_vec();
        men.sort_unstable();
        for (sum, subgroup) in sums.iter_mut().zip(subgroups) {
            if subgroup.iter().all(|symmetry| problem.image(symmetry, &men) == men) {
                sum.add_term(powers.clone(), 1u8.into());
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
    let mut enumeration =
        Enumeration { problem, men: problem.given.clone(), poller: Poller::new(budget), visitor };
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
    let enumeration =
        Enumeration { problem, men: men.to_vec(), poller: Poller::new(budget), visitor: &mut |_| {} };
    let holds = !enumeration.is_beyond_repair()
        && problem.army.iter().enumerate().all(|(index, kind)| kind.quota.contains(number_of(men, index)))
        && is_complete(problem, men);
    Ok((holds, pairs, unguarded))
}

fn number_of(men: &[Man], kind: usize) -> u64 {
    men.iter().filter(|man| man.kind == kind).count() as u64
}

/// Whether `attacker` attacks `target`, with walls and `men` in the way.
fn attacks(problem: &Problem, men: &[Man], attacker: Man, target: Cell) -> bool {
    let geometry = &problem.board.geometry;
    let moves = &problem.army[attacker.kind].reach;
    let is_taken = |cell| men.iter().any(|man| man.cell == cell);
    // Follows a ride. Returns whether it reaches the target, and the cell of the piece that ends it, if any.
    let ride = |step| {
        let mut cell = attacker.cell;
        while let Some(next) = geometry.step(cell, step).filter(|&next| next != attacker.cell) {
            if next == target || is_taken(next) {
                return (next == target, Some(next).filter(|&next| is_taken(next)));
            }
            if problem.board.mark(next) == Mark::Wall {
                break;
            }
            cell = next;
        }
        (false, None)
    };
    let hops_there =
        |&step: &_| ride(step).1.is_some_and(|hurdle| geometry.step(hurdle, step) == Some(target));
    target != attacker.cell
        && (moves.leaps.iter().any(|&leap| geometry.step(attacker.cell, leap) == Some(target))
            || moves.rides.iter().any(|&step| ride(step).0)
            || moves.hops.iter().any(hops_there))
}

/// The pieces that `attacker` attacks, other than blockers.
fn victims<'a>(problem: &'a Problem, men: &'a [Man], attacker: Man) -> impl Iterator<Item = &'a Man> {
    men.iter().filter(move |man| {
        !problem.army[man.kind].piece.is_blocker() && attacks(problem, men, attacker, man.cell)
    })
}

/// The state of the depth-first enumeration.
struct Enumeration<'a> {
    problem: &'a Problem,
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
        if (0..army.len()).all(|kind| army[kind].quota.contains(number_of(&self.men, kind)))
            && is_complete(self.problem, &self.men)
        {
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
        let geometry = &problem.board.geometry;
        let are_bishops_alike = |(index, a): (usize, &Man)| {
            problem.army[a.kind].piece.orthodox() == Some(Orthodox::Bishop)
                && men[..index]
                    .iter()
                    .any(|b| a.kind == b.kind && geometry.shade(a.cell) == geometry.shade(b.cell))
        };
        problem.army.iter().enumerate().any(|(index, kind)| number_of(men, index) > kind.quota.most)
            || problem.rules.want_peace() && !problem.has_blockers_or_hoppers() && !is_peaceful(problem, men)
            || problem.rules.opposite_bishops && men.iter().enumerate().any(are_bishops_alike)
    }
}

fn is_peaceful(problem: &Problem, men: &[Man]) -> bool {
    men.iter().rev().all(|&man| victims(problem, men, man).next().is_none())
}

/// Whether there is a piece, and attacks in either direction lead from it to all the others. Blockers are left out.
fn is_connected(problem: &Problem, men: &[Man]) -> bool {
    let mut left: Vec<Man> =
        men.iter().copied().filter(|man| !problem.army[man.kind].piece.is_blocker()).collect();
    let Some(first) = left.pop() else { return false };
    let mut reached = vec![first];
    while let Some(man) = reached.pop() {
        reached.extend(left.extract_if(.., |other| {
            attacks(problem, men, man, other.cell) || attacks(problem, men, *other, man.cell)
        }));
    }
    left.is_empty()
}

/// The target squares that are attacked. If `occupied` is set, the occupied ones count too.
pub(crate) fn covered(problem: &Problem, men: &[Man], occupied: bool) -> impl Iterator<Item = Cell> {
    problem.targets().filter(move |&cell| {
        men.iter().any(|&man| occupied && man.cell == cell || attacks(problem, men, man, cell))
    })
}

/// Whether the position obeys the remaining rules: those that further pieces could repair, and which
/// therefore cannot prune the enumeration.
fn is_complete(problem: &Problem, men: &[Man]) -> bool {
    let is_taken = |cell: Cell| men.iter().any(|man| man.cell == cell);
    let covered = |occupied: bool| covered(problem, men, occupied);
    let fits = |man: Man| {
        problem.admits(man) && !is_taken(man.cell) && is_peaceful(problem, &[men, &[man]].concat())
    };
    let piece = |man: &Man| &problem.army[man.kind].piece;
    let is_filled = |regions: &Regions| {
        let within = |region| men.iter().filter(|man| regions.region_of[man.cell.0] == Some(region)).count();
        (0..regions.names.len() as u32).all(|region| within(region) == regions.pieces as usize)
    };
    let holds = |rule: &Rule| match rule {
        Rule::Peace | Rule::Any => true,
        Rule::KindPeace => (0..problem.army.len()).all(|kind| {
            is_peaceful(problem, &men.iter().copied().filter(|man| man.kind == kind).collect::<Vec<_>>())
        }),
        Rule::ColourPeace => men
            .iter()
            .all(|man| victims(problem, men, *man).all(|other| piece(man).side() == piece(other).side())),
        Rule::Attacks(number) => men
            .iter()
            .all(|man| piece(man).is_blocker() || victims(problem, men, *man).count() == *number as usize),
        Rule::Connected => is_connected(problem, men),
        Rule::Cover | Rule::Guard => covered(*rule == Rule::Cover).eq(problem.targets()),
        Rule::Maximal => !problem
            .board
            .geometry
            .cells()
            .any(|cell| (0..problem.army.len()).any(|kind| fits(Man { cell, kind }))),
    };
    problem
        .rules
        .pool
        .is_none_or(|pool| pool.contains(problem.pooled().map(|kind| number_of(men, kind)).sum()))
        && problem.regions.as_ref().is_none_or(is_filled)
        && !(problem.rules.want_peace() && problem.has_blockers_or_hoppers() && !is_peaceful(problem, men))
        && problem.rules.list.iter().all(holds)
        && problem
            .rules
            .score
            .is_none_or(|score| score.squares.contains(covered(score.occupied).count() as u64))
}
