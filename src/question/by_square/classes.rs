//! Classes of squares that are known to be used by equally many placements.

use rustc_hash::FxHashMap;

use crate::algebra::DisjointSets;
use crate::error::Result;
use crate::problem::{Cell, Man, Mark, Offset, Orthodox, Problem, Tiling};

/// For each cell, the first cell of its class.
pub(super) fn representatives(problem: &Problem) -> Result<Vec<Cell>> {
    let geometry = &problem.board.geometry;
    let mut classes = DisjointSets::new(geometry.size());
    let mut join = |image: &dyn Fn(Cell) -> Option<Cell>| {
        for cell in geometry.cells().filter(|&cell| !problem.board.mark(cell).is_closed()) {
            image(cell).inspect(|image| classes.join(cell.0 as u32, image.0 as u32));
        }
    };
    for symmetry in problem.symmetries().iter().skip(1).chain(&problem.fixing()?) {
        join(&|cell| geometry.image(symmetry, cell));
    }
    if is_plain(problem) {
        if let Some(margins) = margins(problem) {
            join(&|cell| geometry.cell_at(drawn_to_margins(problem, geometry.position(cell), &margins)));
        }
        if let Some([columns, rows]) = first_twin_lines(problem) {
            let width = geometry.columns();
            join(&|cell| Some(Cell(rows[cell.0 / width] * width + columns[cell.0 % width])));
        }
    }
    Ok(geometry.cells().map(|cell| Cell(classes.root(cell.0 as u32) as usize)).collect())
}

/// Whether nothing but the board's marks tells one square from another, on square cells that are not twisted.
fn is_plain(problem: &Problem) -> bool {
    let geometry = &problem.board.geometry;
    (problem.is_about_attacks_alone() && problem.given.is_empty() && problem.equivalence.fixed.is_empty())
        && (problem.targets.is_none() && problem.restrictions.only.is_none())
        && (geometry.tiling == Tiling::Squares && !geometry.is_twisted())
}

/// For each axis of a board with no marks, how far from an edge that edge can still matter.
///
/// Among at most k peaceful leapers, a square's number depends only on the clusters of k pieces around it, and those
/// lie within k - 1 leaps of it. For any other army the margin is the whole side.
fn margins(problem: &Problem) -> Option<Vec<u64>> {
    let only_leap = problem
        .army
        .iter()
        .all(|kind| kind.reach.rides.is_empty() && kind.reach.hops.is_empty() && kind.reach.paths.is_empty());
    let is_local = only_leap && problem.rules.are_peace_alone();
    let pieces = problem.army.iter().fold(0u64, |sum, kind| sum.saturating_add(kind.quota.most));
    let margin = |axis: usize| {
        let leaps = problem.army.iter().flat_map(|kind| &kind.reach.leaps);
        let longest = leaps.map(|leap| leap.0[axis].unsigned_abs()).max().unwrap_or(0);
        if is_local { longest.saturating_mul(pieces.saturating_sub(1)) } else { u64::MAX }
    };
    problem.board.is_uniform().then(|| (0..problem.board.geometry.axes()).map(margin).collect())
}

/// The first position that is as near to each edge that matters. A glued axis has no edge.
fn drawn_to_margins(problem: &Problem, mut position: Offset, margins: &[u64]) -> Offset {
    let geometry = &problem.board.geometry;
    for (axis, (&side, &margin)) in geometry.sides().iter().zip(margins).enumerate() {
        let place = position.0[axis] as u64;
        if geometry.wraps(axis) {
            position.0[axis] = 0;
        } else if place.min(side as u64 - 1 - place) >= margin {
            position.0[axis] = margin as i64;
        }
    }
    position
}

/// For peaceful rooks, which may swap two lines that are open on the same squares: the first such twin of each
/// column, and of each row.
fn first_twin_lines(problem: &Problem) -> Option<[Vec<usize>; 2]> {
    let (board, geometry) = (&problem.board, &problem.board.geometry);
    let are_rooks = matches!(&problem.army[..], [kind] if kind.piece.orthodox() == Some(Orthodox::Rook));
    let has_walls = board.tally(|mark| mark == Mark::Wall) > 0;
    (are_rooks && problem.rules.are_peace_alone() && geometry.is_rectangle() && !has_walls).then_some(())?;
    let (columns, rows) = (geometry.columns(), geometry.rows());
    Some([([columns, 1], [rows, columns]), ([rows, columns], [columns, 1])].map(
        |([lines, gap], [length, step])| {
            let mut firsts = FxHashMap::<Vec<bool>, usize>::default();
            let is_open = |cell: usize| problem.admits(Man { cell: Cell(cell), kind: 0 });
            let squares = |line: usize| (0..length).map(|place| is_open(line * gap + place * step)).collect();
            (0..lines).map(|line| *firsts.entry(squares(line)).or_insert(line)).collect()
        },
    ))
}
