//! Each rule and each limit, word for word.

use super::attacks::{attacks, covered, victims};
use crate::problem::{Cell, Man, Orthodox, Problem, Regions, Rule};

pub(super) fn is_peaceful(problem: &Problem, men: &[Man]) -> bool {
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

/// The pairs of pieces of which one attacks the other.
pub(super) fn pairs(problem: &Problem, men: &[Man]) -> u64 {
    let hits = |a: Man, b: Man| victims(problem, men, a).any(|&victim| victim == b);
    let earlier = |(index, &a): (usize, &Man)| {
        men[..index].iter().filter(|&&b| hits(a, b) || hits(b, a)).count() as u64
    };
    men.iter().enumerate().map(earlier).sum()
}

fn attackers(problem: &Problem, men: &[Man], cell: Cell) -> u32 {
    men.iter().filter(|&&man| attacks(problem, men, man, cell)).count() as u32
}

/// The positions with one piece less.
fn smaller(men: &[Man]) -> impl Iterator<Item = Vec<Man>> {
    (0..men.len()).map(|index| [&men[..index], &men[index + 1..]].concat())
}

/// The positions with one piece more.
fn larger(problem: &Problem, men: &[Man]) -> impl Iterator<Item = Vec<Man>> {
    let empty = problem.board.geometry.cells().filter(move |&cell| men.iter().all(|man| man.cell != cell));
    let added = empty.flat_map(|cell| (0..problem.army.len()).map(move |kind| Man { cell, kind }));
    added.filter(|&man| problem.admits(man)).map(move |man| [men, &[man]].concat())
}

pub(super) fn holds(problem: &Problem, men: &[Man], rule: Rule) -> bool {
    let piece = |man: &Man| &problem.army[man.kind].piece;
    let obeys_others = |men: Vec<Man>| {
        let mut others =
            problem.rules.list.iter().filter(|rule| !matches!(rule, Rule::Minimal | Rule::Saturated));
        is_within_limits(problem, &men) && others.all(|&rule| holds(problem, &men, rule))
    };
    match rule {
        Rule::Any => true,
        Rule::Peace => is_peaceful(problem, men),
        Rule::KindPeace => (0..problem.army.len()).all(|kind| {
            is_peaceful(problem, &men.iter().copied().filter(|man| man.kind == kind).collect::<Vec<_>>())
        }),
        Rule::ColourPeace => men
            .iter()
            .all(|man| victims(problem, men, *man).all(|other| piece(man).side() == piece(other).side())),
        Rule::Attacks(number) => holds(problem, men, Rule::AttacksBetween(number, number)),
        Rule::AttacksBetween(least, most) => men.iter().all(|man| {
            piece(man).is_blocker() || (least..=most).contains(&(victims(problem, men, *man).count() as u32))
        }),
        Rule::Pairs(least, most) => (least.into()..=most.into()).contains(&pairs(problem, men)),
        Rule::Connected => is_connected(problem, men),
        Rule::Cover | Rule::Guard => covered(problem, men, rule == Rule::Cover).eq(problem.targets()),
        Rule::CoverBetween(least, most) => problem.targets().all(|cell| {
            let standing = men.iter().filter(|man| man.cell == cell).count() as u32;
            (least..=most).contains(&(standing + attackers(problem, men, cell)))
        }),
        Rule::GuardBetween(least, most) => {
            problem.targets().all(|cell| (least..=most).contains(&attackers(problem, men, cell)))
        }
        Rule::Maximal => {
            is_peaceful(problem, men) && !larger(problem, men).any(|men| is_peaceful(problem, &men))
        }
        Rule::Irredundant => smaller(men).all(|others| {
            let still_covered: Vec<Cell> = covered(problem, &others, true).collect();
            covered(problem, men, true).any(|cell| !still_covered.contains(&cell))
        }),
        Rule::Minimal => !smaller(men).any(obeys_others),
        Rule::Saturated => !larger(problem, men).any(obeys_others),
    }
}

pub(super) fn are_bishops_opposite(problem: &Problem, men: &[Man]) -> bool {
    let shade = |man: &Man| problem.board.geometry.shade(man.cell);
    let is_repeated = |(index, a): (usize, &Man)| {
        problem.army[a.kind].piece.orthodox() == Some(Orthodox::Bishop)
            && men[..index].iter().any(|b| a.kind == b.kind && shade(a) == shade(b))
    };
    !problem.rules.opposite_bishops || !men.iter().enumerate().any(is_repeated)
}

/// The number of pieces on some cells.
pub(super) fn standing(men: &[Man], cells: &[Cell]) -> u64 {
    men.iter().filter(|man| cells.contains(&man.cell)).count() as u64
}

/// Whether the bishops, the regions, the quotas and the clues are right.
pub(super) fn is_within_limits(problem: &Problem, men: &[Man]) -> bool {
    let is_filled = |regions: &Regions| {
        let within = |region| men.iter().filter(|man| regions.region_of[man.cell.0] == Some(region)).count();
        (0..regions.names.len() as u32).all(|region| regions.pieces.contains(within(region) as u64))
    };
    let restrictions = &problem.restrictions;
    are_bishops_opposite(problem, men)
        && problem.regions.as_ref().is_none_or(is_filled)
        && restrictions
            .quotas
            .iter()
            .all(|quota| quota.sets.iter().all(|set| quota.pieces.contains(standing(men, set))))
        && restrictions
            .clues
            .iter()
            .all(|clue| clue.attackers.contains(attackers(problem, men, clue.cell).into()))
}
