//! An upper bound on the riders that each attack only a few others, by counting the ends of lines.
//!
//! The pieces on a line attack their neighbours on it, so an occupied line has just two directions in which a piece
//! attacks nothing. In f families of lines, a piece that attacks at most K others has at least 2f − K such directions.

use super::rider_lines::{has_one_rider, lines_along};
use crate::problem::{Cell, Glue, Man, Offset, Problem, Rule};

/// `men` has the piece of each slot. Returns `None` unless there is one kind of rider on a flat board, and a rule limits its attacks.
pub(crate) fn most_pieces_by_line_ends(problem: &Problem, men: &[Man]) -> Option<u64> {
    (problem.army.len() == 1 && problem.board.geometry.glue == Glue::Flat && has_one_rider(problem))
        .then_some(())?;
    let attacks = problem
        .rules
        .list
        .iter()
        .find(|rule| matches!(rule, Rule::Attacks(_) | Rule::AttacksBetween(..)))?
        .range()?;
    // Along two parallel rides, one victim could be met twice.
    let steps = Vec::from_iter(problem.army[0].reach.lines());
    let crosses = |a: &Offset, b: &Offset| {
        i128::from(a.x()) * i128::from(b.y()) != i128::from(a.y()) * i128::from(b.x())
    };
    (0..steps.len())
        .all(|index| steps[..index].iter().all(|other| crosses(other, &steps[index])))
        .then_some(())?;
    let families_on =
        |cells: &[Cell]| Vec::from_iter(steps.iter().map(|&step| lines_along(problem, cells, step)));
    // No piece stands where it could not attack enough others.
    let cells = Vec::from_iter(men.iter().map(|man| man.cell));
    let mut victims = vec![0; cells.len()];
    for line in families_on(&cells).iter().flatten() {
        let (first, last) = (line.iter().min(), line.iter().max());
        for point in line {
            let neighbours = usize::from(Some(point) != first) + usize::from(Some(point) != last);
            victims[*point] += if problem.rules.ignores_blocking { line.len() - 1 } else { neighbours };
        }
    }
    let cells = Vec::from_iter(
        cells
            .into_iter()
            .zip(victims)
            .filter(|&(_, victims)| victims >= attacks.least as usize)
            .map(|(cell, _)| cell),
    );
    let mut lines = Vec::from_iter(families_on(&cells).iter().map(|lines| lines.len() as u64));
    lines.sort_unstable();
    let bound = |families: usize| {
        let free_directions = (2 * families as u64).checked_sub(attacks.most.into())?;
        (2 * lines[..families].iter().sum::<u64>()).checked_div(free_directions)
    };
    let most = (1..=lines.len()).filter_map(bound).min()?;
    // Attacks come in pairs, so an odd number for each piece needs an even number of pieces.
    Some(if attacks.least == attacks.most && attacks.most % 2 == 1 { most - most % 2 } else { most })
}
