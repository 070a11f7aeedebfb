//! The offers of the methods in `formula`: for a few pieces on a large board, and for a long strip.

use super::{Offer, Task};
use crate::formula::{Arrangement, Clusters, Member, Way, count_long_strip, is_long_strip};
use crate::model::Counted;

/// The engines take longer on the real board than on a smaller one. So the clusters cost only so many steps for each
/// cell of their boards, which is less than planning does. The same goes for each cell of a long strip.
const NOMINAL_STEPS_PER_CELL: f64 = 100.0;

/// The nominal cost of the clusters is at most this, and that of a long strip is more, so the clusters come first.
const STEPS_BEFORE_CLUSTERS: f64 = 1e6;

pub(super) fn offers<'a>(task: &Task<'a>, members: &'a [Member]) -> Vec<Offer<'a>> {
    let Task { problem, generators, counted, formulas, budget } = *task;
    let (cells, mut offers) = (problem.board.geometry.size() as f64, Vec::new());
    for member in members {
        let reason = match member.way {
            Way::Flats => "the count is a quasi-polynomial in the side, by the lattice points of the flats",
            Way::Transfer => "the strip's transfer matrix gives a linear recurrence in its length",
        };
        let offer = |cost| {
            Offer::new("a proved formula", reason.into(), cost, move || formulas.count(member, budget))
        };
        offers.extend(formulas.price(member).map(offer));
    }
    if let Some(clusters) = Clusters::of(problem, generators) {
        let (largest, boards) = (clusters.largest_board(), clusters.boards());
        // The cost of a count grows at least as the cells to the power of half the pieces.
        let saves = (cells / largest as f64).powf(clusters.pieces().max(2) as f64 / 2.0) >= boards as f64
            || clusters.is_known(&formulas.small_boards());
        let reason = format!(
            "the pieces act only nearby, so {boards} boards of at most {largest} cells give their clusters"
        );
        let cost = STEPS_BEFORE_CLUSTERS.min(NOMINAL_STEPS_PER_CELL * (boards * largest) as f64);
        let count = move || clusters.polynomial(&mut formulas.small_boards(), budget);
        offers.extend((boards > 1 && saves).then(|| Offer::new("a cluster expansion", reason, cost, count)));
    }
    if let Some(arrangement) =
        problem.rules.are_peace_alone().then(|| Arrangement::of(problem, generators)).flatten()
    {
        let reason =
            "Möbius inversion over the ways in which the pieces can attack, each a lattice in a polytope";
        offers.push(Offer::new("flats", reason.into(), arrangement.cost(), move || {
            arrangement.polynomial(budget)
        }));
    }
    // A strip's matrix gives only a total, and has no units to save or to sample.
    if generators.is_empty()
        && counted == Counted::WhereNeeded
        && budget.shards().is_none()
        && is_long_strip(problem)
    {
        let (reason, cost) =
            ("the board is a long strip".into(), STEPS_BEFORE_CLUSTERS + NOMINAL_STEPS_PER_CELL * cells);
        offers.push(Offer::new("a transfer matrix", reason, cost, move || count_long_strip(problem, budget)));
    }
    offers
}
