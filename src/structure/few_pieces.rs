//! The offers of the methods in `formula`: for a few pieces on a large board, and for a long strip.

use super::route::{cost_of, planning_steps, trial_plan};
use super::{Offer, Task};
use crate::formula::{Arrangement, Clusters, Member, Way, count_long_strip, is_long_strip};
use crate::model::Counted;

/// A long strip's matrix is tried before the engines are asked, and gives up by itself if it is too large. So it is
/// offered at these steps, and so many for each cell, which is less than planning takes.
const STEPS_FOR_STRIP: f64 = 1e6;
const STEPS_PER_STRIP_CELL: f64 = 100.0;

/// The small boards need the counts of all sub-armies, which the planner underestimates by about this. Hand-set.
const CAUTION: f64 = 2.0;
/// The small boards of the clusters take about this share of the usual steps to plan. Hand-set.
const SHARE_OF_PLANNING: f64 = 0.2;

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
    let clusters = by_clusters(task);
    let has_clusters = clusters.is_some();
    offers.extend(clusters);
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
        && !has_clusters
        && is_long_strip(problem)
    {
        let (reason, cost) =
            ("the board is a long strip".into(), STEPS_FOR_STRIP + STEPS_PER_STRIP_CELL * cells);
        offers.push(Offer::new("a transfer matrix", reason, cost, move || count_long_strip(problem, budget)));
    }
    offers
}

fn by_clusters<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let Task { problem, generators, formulas, budget, .. } = *task;
    let clusters = Clusters::of(problem, generators).filter(|clusters| clusters.boards() > 1)?;
    let (boards, (largest, fixing)) = (clusters.boards(), &clusters.largest_board());
    let [cells, fewer] = [problem, largest].map(|own| own.board.geometry.size());
    let mut cost = 0.0;
    if !clusters.is_known(&formulas.small_boards()) {
        // A count's cost grows about as the cells to the power of half the pieces, which spares most hopeless plans.
        ((cells as f64 / fewer as f64).powf(clusters.pieces().max(2) as f64 / 2.0) >= boards as f64)
            .then_some(())?;
        let small = &Task { problem: largest, generators: fixing, counted: Counted::EveryKind, ..*task };
        cost = CAUTION
            * boards as f64
            * (cost_of(&trial_plan(small)).ok()? + SHARE_OF_PLANNING * planning_steps(small));
    }
    let reason = format!(
        "the pieces act only nearby, so {boards} boards of at most {fewer} cells give their clusters"
    );
    Some(Offer::new("a cluster expansion", reason, cost, move || {
        clusters.polynomial(&mut formulas.small_boards(), budget)
    }))
}
