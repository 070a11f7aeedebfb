//! What the methods for rooks share.

use num_bigint::BigInt;

use super::Task;
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::problem::{Kind, Mark, Offset, Vector};

/// The one kind of a task, if that rides just the rows and the columns of a rectangle with no wall, and no symmetry
/// is to be kept. It may leap as well.
pub(super) fn lone_rook<'a>(task: &Task<'a>) -> Option<&'a Kind> {
    let ([kind], board) = (&task.problem.army[..], &task.problem.board) else { return None };
    let suits = kind.reach.lines().eq([(0, 1), (1, 0)].map(|(x, y)| Offset::from(Vector { x, y })))
        && (kind.reach.hops.is_empty() && kind.reach.paths.is_empty() && task.generators.is_empty())
        && (board.geometry.is_rectangle()
            && board.geometry.size() > 0
            && board.tally(|mark| mark == Mark::Wall) == 0);
    suits.then_some(kind)
}

/// The polynomial of the placements that add peaceful rooks to the given ones and to some others, whose signed
/// numbers of ways `placed` has by their number. No placement has more pieces than it has entries for.
pub(super) fn with_free_rooks(task: &Task, placed: Vec<BigInt>) -> Result<Polynomial> {
    let (geometry, given) = (&task.problem.board.geometry, task.problem.given.len());
    let mut counts = vec![BigInt::ZERO; placed.len()];
    for (first, mut ways) in placed.into_iter().enumerate() {
        task.budget.check()?;
        for (free, count) in counts[first..].iter_mut().enumerate() {
            *count += &ways;
            let [rows, columns] =
                [geometry.rows(), geometry.columns()].map(|side| side - given - first - free);
            ways = ways * rows * columns / (free + 1);
        }
    }
    let wanted =
        (given as u32..).zip(counts).filter(|&(rooks, _)| task.problem.army[0].quota.contains(rooks.into()));
    Ok(wanted
        .map(|(rooks, count)| (vec![rooks], count.try_into().expect("a count is not negative")))
        .collect())
}
