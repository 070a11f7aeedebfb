//! A kind with one piece or two, beside many of others. The count is a sum over where one such piece stands, up to
//! symmetry, and each case is a problem with a given piece.

use std::collections::BTreeMap;

use super::route::{cost, count, planning_steps};
use super::{Offer, Task};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::model::Counted;
use crate::problem::{Cell, Man, Offset, Problem};

/// A kind with more pieces to place has too many cases.
const MOST_PIECES: u64 = 2;
/// A larger board has too many cases.
const MOST_CELLS: usize = 1 << 16;

pub(super) fn offer<'a>(task: &Task<'a>) -> Result<Option<Offer<'a>>> {
    let (task, problem @ Problem { board, army, given, .. }) = (*task, task.problem);
    let placed = problem.numbers_of(given);
    let left = |kind: usize| army[kind].quota.most.saturating_sub(placed[kind].into());
    let is_few = |&kind: &usize| {
        army[kind].quota.least == army[kind].quota.most && (1..=MOST_PIECES).contains(&left(kind))
    };
    // The planner has cases of its own for blockers.
    let has_many = (0..army.len()).any(|kind| left(kind) > MOST_PIECES)
        && army.iter().all(|kind| !kind.piece.is_blocker());
    let few = (0..army.len()).filter(is_few).map(left).sum::<u64>();
    let suits =
        has_many && few <= MOST_PIECES && task.generators.is_empty() && board.geometry.size() <= MOST_CELLS;
    let Some(kind) = (0..army.len()).find(is_few).filter(|_| suits) else { return Ok(None) };
    let cases = orbits(problem, kind);
    let with_piece = move |cell: Cell| {
        let mut case = problem.clone();
        case.given.push(Man { cell, kind });
        case.given.sort_unstable();
        case
    };
    let Some(&middle) = cases.keys().nth(cases.len() / 2) else { return Ok(None) };
    let one = cost(&Task { problem: &with_piece(middle), ..task })? + planning_steps(&task);
    let reason =
        format!("{} places for one of the {}, up to symmetry", cases.len(), army[kind].piece.plural());
    let (steps, pieces) = (one * cases.len() as f64, left(kind) as usize);
    Ok(Some(Offer::new("a sum of cases", reason, steps, move || {
        let (mut sum, quiet) = (Polynomial::ZERO, task.budget.without_remarks());
        for (cell, copies) in cases {
            let own = count(&Task { problem: &with_piece(cell), budget: &quiet, ..task })?;
            let is_whole = task.counted == Counted::EveryKind;
            sum.add(
                if is_whole { own } else { Polynomial::monomial(Vec::new(), own.total()) }.scaled(copies, 1),
            );
        }
        Ok(Some(sum.scaled(1, pieces)))
    })))
}

/// The least cell of each orbit of the places for one more piece, with the orbit's size.
fn orbits(problem: &Problem, kind: usize) -> BTreeMap<Cell, usize> {
    let (geometry, symmetries) = (&problem.board.geometry, problem.symmetries());
    // On a bare board, a shift along the glued axes keeps the problem too.
    let may_shift = (problem.board.is_uniform() && !geometry.is_twisted())
        && (problem.given.is_empty() && problem.targets.is_none() && problem.restrictions.only.is_none());
    let shifted = |cell: Cell| {
        let position = geometry.position(cell);
        geometry.cell_at(Offset::from_fn(|axis| {
            if may_shift && geometry.wraps(axis) { 0 } else { position.0[axis] }
        }))
    };
    let is_free =
        |&cell: &Cell| problem.admits(Man { cell, kind }) && problem.given.iter().all(|man| man.cell != cell);
    let mut orbits = BTreeMap::new();
    for cell in geometry.cells().filter(is_free) {
        let images = symmetries.iter().filter_map(|symmetry| shifted(geometry.image(symmetry, cell)?));
        *orbits.entry(images.min().unwrap_or(cell)).or_default() += 1;
    }
    orbits
}
