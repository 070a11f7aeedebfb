//! Queens and other pieces that ride along the rows of a low, long rectangle (Chaiken, Hanusa and Zaslavsky,
//! "Nonattacking queens in a rectangular strip", 2010).
//!
//! Each piece has a row of its own, and any other attack spans only a few columns. So a cluster of attacks has a
//! bounded width, and from that length on the count of q pieces is a polynomial of degree q in the length.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::binomial;

use super::route::{cost_of, trial_plan};
use super::{Offer, Task};
use crate::algebra::{CompactSort, Polynomial, Powers};
use crate::model::Counted;
use crate::problem::{Board, Geometry, Glue, Kind, Mark, Offset, Problem, Reach};
use crate::run::Budget;

/// A higher strip has too many pieces for a search on the lengths that are needed.
const MOST_ROWS: usize = 12;
/// On a lower strip the counts are so quick that a range may well do them twice.
const FEWEST_ROWS_TO_KEEP: usize = 4;

pub(super) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let (task, problem @ Problem { board, army, rules, given, restrictions, .. }) = (*task, task.problem);
    let geometry = &board.geometry;
    let along = usize::from(geometry.rows() > geometry.columns());
    let (length, height) = (geometry.sides()[along], geometry.sides()[1 - along]);
    let rides_rows = |Kind { reach, .. }: &Kind| {
        reach.rides.contains(&Offset::from_fn(|axis| (axis == along).into()))
            && reach.hops.is_empty()
            && reach.paths.is_empty()
    };
    let suits = (geometry.is_rectangle() && geometry.glue == Glue::Flat && (1..=MOST_ROWS).contains(&height))
        && (board.is_uniform() && board.tally(|mark| mark != Mark::Open) == 0 && restrictions.only.is_none())
        && (given.is_empty()
            && task.generators.is_empty()
            && rules.are_peace_alone()
            && army.iter().all(rides_rows));
    let pieces =
        army.iter().map(|kind| kind.quota.most).fold(0, u64::saturating_add).min(height as u64) as usize;
    let first = suits.then(|| {
        widest_cluster(&Reach::of_all(army.iter().map(|kind| &kind.reach)), along, height, pieces)
    })?;
    let shortened = move |length: usize| {
        let geometry =
            if along == 0 { Geometry::flat(height, length) } else { Geometry::flat(length, height) };
        Problem { board: Board::open(geometry), targets: None, ..problem.clone() }
    };
    // A length that the interpolation needs is counted here too, so that a range of lengths counts it only once.
    let is_needed = (first..=first + pieces).contains(&length)
        && height >= FEWEST_ROWS_TO_KEEP
        && task.budget.shards().is_none();
    let longest = &shortened(first + pieces);
    let steps = if is_needed || length > first + pieces && task.formulas.recall(longest).is_some() {
        0.0
    } else if length > first + pieces {
        (pieces + 1) as f64 * cost_of(&trial_plan(&Task { problem: longest, ..task })).ok()?
    } else {
        return None;
    };
    let direct = move |length: usize, budget: &Budget| {
        let problem = &shortened(length);
        let by_engines =
            || trial_plan(&Task { problem, counted: Counted::EveryKind, ..task })?.execute(budget);
        let counts = task.formulas.recall(problem).map_or_else(by_engines, Ok)?;
        task.formulas.remember(problem, counts.clone());
        Ok(counts)
    };
    if is_needed {
        let reason = "this length is short, so the engines count it".into();
        return Some(Offer::new("a low strip", reason, steps, move || direct(length, task.budget).map(Some)));
    }
    let reason = format!(
        "each piece has a row of its own, so from length {first} on the count is a polynomial in the length"
    );
    Some(Offer::new("a low strip", reason, steps, move || {
        let mut sums = BTreeMap::<Powers, BigInt>::new();
        // Lagrange's interpolation through equally spaced lengths.
        for step in 0..=pieces {
            let counts = direct(first + step, &task.budget.without_remarks())?;
            let excess = BigInt::from(length - first);
            let times: BigInt =
                binomial(excess.clone(), step.into()) * binomial(excess - step - 1, (pieces - step).into());
            let times = if (pieces - step).is_multiple_of(2) { times } else { -times };
            counts.terms().for_each(|(powers, ways)| {
                *sums.entry(powers.to_vec()).or_default() += &times * BigInt::from(ways.clone())
            });
        }
        let natural = |(powers, sum)| (powers, BigUint::try_from(sum).expect("a count is not negative"));
        Ok(Some(sums.into_iter().map(natural).collect::<Polynomial>()))
    }))
}

/// A bound on the columns between the ends of a path of attacks through so many pieces on different rows. The rows
/// that a path crosses are at most twice the sum of its pieces' distances from the middle.
fn widest_cluster(reach: &Reach, along: usize, height: usize, pieces: usize) -> usize {
    let lengths = |step: &Offset| [along, 1 - along].map(|axis| step.0[axis].unsigned_abs() as usize);
    let crosses = |[_, rows]: &[usize; 2]| (1..height).contains(rows);
    let mut doubled: Vec<usize> = (0..height).map(|row| (2 * row).abs_diff(height - 1)).collect();
    doubled.compact_sort_by(|a, b| b.cmp(a));
    let crossed: usize = doubled[..pieces].iter().sum();
    let rides = || reach.rides.iter().map(lengths).filter(crosses);
    let leaps = reach.leaps.iter().map(lengths).filter(crosses);
    // A leap counts only for what it spans beyond the shallowest ride over the same rows.
    let by_rides = |rows: usize| rides().map(|[columns, step]| columns * rows / step).max().unwrap_or(0);
    let beyond = leaps.map(|[columns, rows]| columns.saturating_sub(by_rides(rows))).max().unwrap_or(0);
    by_rides(crossed) + pieces.saturating_sub(1) * beyond
}
