//! Who attacks what, by walking each move across the board.

use crate::problem::{Cell, Glue, Man, Manner, Mark, Path, Problem};

/// Whether `attacker` attacks `target`, with walls and `men` in the way.
pub(super) fn attacks(problem: &Problem, men: &[Man], attacker: Man, target: Cell) -> bool {
    let geometry = &problem.board.geometry;
    let is_taken = |cell| cell != attacker.cell && men.iter().any(|man| man.cell == cell);
    let is_wall = |cell| problem.board.mark(cell) == Mark::Wall;
    let most_passed = |manner| match manner {
        Manner::Ride if problem.rules.ignores_blocking => u32::MAX,
        Manner::Ride | Manner::Lame => 0,
        Manner::Hop | Manner::Cannon => 1,
    };
    let reaches = |path: Path| {
        // The pieces that have been passed, and whether the last square had one.
        let (mut at, mut pieces, mut is_just_past) = ((attacker.cell, path.leg), 0, false);
        for _ in 0..path.range {
            let Some(next @ (cell, _)) =
                geometry.advance(at.0, at.1).filter(|&next| next != (attacker.cell, path.leg))
            else {
                break;
            };
            let may_land = match path.manner {
                Manner::Ride => true,
                Manner::Hop => pieces == 1 && is_just_past,
                Manner::Cannon => pieces == 1,
                Manner::Lame => false,
            };
            if cell == target && may_land {
                return true;
            }
            (at, is_just_past) = (next, is_taken(cell));
            pieces += u32::from(is_just_past);
            if is_wall(cell) || pieces > most_passed(path.manner) {
                return false;
            }
        }
        path.manner == Manner::Lame && geometry.step(attacker.cell, path.step) == Some(target)
    };
    // Where no edges are joined, only a move towards the target can reach it.
    let gap = geometry.position(target) - geometry.position(attacker.cell);
    let may_reach =
        |path: &Path| geometry.glue != Glue::Flat || path.step.0.map(i64::signum) == gap.0.map(i64::signum);
    target != attacker.cell && problem.army[attacker.kind].reach.as_paths().filter(may_reach).any(reaches)
}

/// The pieces that `attacker` attacks, other than blockers.
pub(super) fn victims<'a>(
    problem: &'a Problem,
    men: &'a [Man],
    attacker: Man,
) -> impl Iterator<Item = &'a Man> {
    men.iter().filter(move |man| {
        !problem.army[man.kind].piece.is_blocker() && attacks(problem, men, attacker, man.cell)
    })
}

/// The target squares that are attacked. If `occupied` is set, the occupied ones count too.
pub(crate) fn covered(problem: &Problem, men: &[Man], occupied: bool) -> impl Iterator<Item = Cell> {
    problem.targets().filter(move |&cell| {
        men.iter().any(|&man| occupied && man.cell == cell || attacks(problem, men, man, cell))
    })
}
