//! Counts a few pieces on one huge board, by a proved formula instead of a model.
//!
//! The board is taken as one member of a family in n, whose formula is then evaluated there. The constants
//! here only choose between exact methods. All are rough hand-set values, not fitted to measurements.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::clusters::Clusters;
use super::flats::Flats;
use super::strip::Strip;
use super::{BoxFamily, Length, is_plain, term};
use crate::algebra::{Polynomial, Powers};
use crate::error::Result;
use crate::model::MOST_CELLS;
use crate::problem::{Kind, Problem};
use crate::run::Budget;

/// A smaller board is counted at once, or is no easier by a formula.
const FEWEST_CELLS: usize = 400;
/// Clusters are used only if the largest board that they count is so many times smaller than the real one.
const LEAST_CLUSTER_SAVING: usize = 2;

/// For the flats, a board is a strip of fixed height if it is at most this high and more than so many times
/// as long.
const HIGHEST_STRIP: usize = 100;
const STRIP_ASPECT: usize = 10;
/// The largest slope or constant with which a side is written as linear in n. Periods grow with the slope.
const LARGEST_COEFFICIENT: usize = 8;

/// A transfer matrix is small up to this height, and pays on a board at least so many times as long.
const HIGHEST_TRANSFER: usize = 8;
const TRANSFER_ASPECT: usize = 100;
/// The numbers of pieces for a transfer matrix. With fewer the flats are quicker, and with more it is large.
const TRANSFER_PIECES: RangeInclusive<usize> = 4..=8;

/// The steps to find one flat and the vertices of its polytope.
const STEPS_PER_FLAT: f64 = 1e5;
/// A family's formula needs boards with a side of about this many times (longest ride's step · slope)².
const SIDE_PER_SQUARED_STEP: f64 = 3.0;
/// The steps to compile and plan one cell of a model.
const STEPS_PER_CELL: f64 = 1e3;
/// How many placements a direct search counts in one step, thanks to bitsets and symmetry.
const PLACEMENTS_PER_STEP: f64 = 1e3;
/// The flats are not tried beyond this many steps, even if the board is too large for a model.
const MOST_FLAT_STEPS: f64 = 1e13;

/// The chess polynomial, if a formula is the quicker way to it.
pub(crate) fn count_huge(problem: &Problem, budget: &Budget) -> Result<Option<Polynomial>> {
    let geometry = &problem.board.geometry;
    if geometry.size() < FEWEST_CELLS || !is_plain(problem) {
        return Ok(None);
    }
    let mut plain = BoxFamily {
        problem: problem.clone(),
        sides: geometry.sides().iter().copied().map(Length::fixed).collect(),
    };
    if let Some(mut clusters) = Clusters::of(&plain) {
        let counted: usize = geometry
            .sides()
            .iter()
            .zip(&clusters.thresholds)
            .map(|(&side, threshold)| side.min(threshold + 1))
            .product();
        if LEAST_CLUSTER_SAVING * counted > geometry.size() {
            return Ok(None);
        }
        budget.remark(|| {
            format!("a formula: the clusters of leapers are weighed on boards of at most {counted} cells")
        });
        return clusters.polynomial(geometry.sides(), budget).map(Some);
    }
    let (short, long) = (geometry.rows().min(geometry.columns()), geometry.rows().max(geometry.columns()));
    if !plain.is_flat() {
        return Ok(None);
    }
    if let Some(count) = by_transfer(&plain, short, long, budget)? {
        return Ok(Some(count));
    }
    let n = family_parameter(short, long);
    if !is_worth_flats(problem, n.map(|n| long.div_ceil(n))) {
        return Ok(None);
    }
    if let Some(n) = n.map(|n| n as i64) {
        for side in plain.sides.iter_mut().filter(|side| side.start >= n) {
            let slope = (side.start + n / 2) / n;
            *side = Length { slope, start: side.start - slope * n };
        }
    }
    budget.remark(|| "a formula: the lattice points of the flats".into());
    Flats::of(&plain, budget)?.map(|flats| flats.polynomial(n.unwrap_or(0) as u64, budget)).transpose()
}

/// A value of n in which both sides are linear with small coefficients. There is one if the sides are in a
/// simple ratio, if the longer is close to a small multiple of the shorter, or if the board is a strip.
fn family_parameter(short: usize, long: usize) -> Option<usize> {
    let (unit, slope) = (short.gcd(&long), (long + short / 2) / short);
    let is_close = short > HIGHEST_STRIP
        && slope <= LARGEST_COEFFICIENT
        && long.abs_diff(slope * short) <= LARGEST_COEFFICIENT;
    let is_strip = short <= HIGHEST_STRIP && long > STRIP_ASPECT * short;
    [(long / unit <= LARGEST_COEFFICIENT, unit), (is_close, short), (is_strip, long)]
        .into_iter()
        .find_map(|(suits, n)| suits.then_some(n))
}

/// Counts by a transfer matrix, if the numbers of pieces are exact and the board is a long, low strip.
fn by_transfer(plain: &BoxFamily, short: usize, long: usize, budget: &Budget) -> Result<Option<Polynomial>> {
    let exact =
        |kind: &Kind| u32::try_from(kind.quota.least).ok().filter(|_| kind.quota.least == kind.quota.most);
    let powers: Option<Powers> = plain.problem.army.iter().map(exact).collect();
    let is_small = |powers: &Powers| {
        TRANSFER_PIECES.contains(&powers.iter().map(|&power| power as usize).fold(0, usize::saturating_add))
    };
    let Some(powers) =
        powers.filter(is_small).filter(|_| short <= HIGHEST_TRANSFER && long >= TRANSFER_ASPECT * short)
    else {
        return Ok(None);
    };
    let grown = |&side: &Length| if side.start == long as i64 { Length::N } else { side };
    let strip = BoxFamily { problem: plain.problem.clone(), sides: plain.sides.iter().map(grown).collect() };
    let Some(proof) = Strip::of(&strip, budget).map_or(Ok(None), |strip| strip.prove(f64::INFINITY))? else {
        return Ok(None);
    };
    budget.remark(|| format!("a formula: {}", proof.reason));
    let count = term(&proof.series, long as u64, budget)?;
    Ok(Some([(powers, count.into_parts().1)].into_iter().collect()))
}

/// Whether the flats should take fewer steps than a direct count. `slope` is that of the longer side, if the
/// board belongs to a family in n. Otherwise each flat's shapes are all visited on the board itself.
fn is_worth_flats(problem: &Problem, slope: Option<usize>) -> bool {
    let (geometry, army) = (&problem.board.geometry, &problem.army);
    let pieces = army.iter().map(|kind| kind.quota.most).fold(0, u64::saturating_add).min(64) as i32;
    let conflicts =
        army.iter().map(|kind| kind.reach.rides.len() / 2 + kind.reach.leaps.len()).max().unwrap_or(0)
            + army.len()
            - 1;
    let longest = army
        .iter()
        .flat_map(|kind| &kind.reach.rides)
        .map(|step| step.x().abs().max(step.y().abs()))
        .max()
        .unwrap_or(1);
    let (cells, side) = (geometry.size() as f64, geometry.rows().max(geometry.columns()) as f64);
    let shapes =
        slope.map_or(side, |slope| SIDE_PER_SQUARED_STEP * ((longest * slope as i64) as f64).powi(2));
    let flats = STEPS_PER_FLAT * (conflicts as f64).powi(pieces - 2) * 2f64.powi(pieces)
        + (2.0 * conflicts as f64 * shapes).powi(pieces - 1);
    let direct = match &army[..] {
        _ if geometry.size() > MOST_CELLS => f64::INFINITY,
        // A rider of at most two lines is counted by matchings, with no search.
        [kind] if kind.reach.leaps.is_empty() && conflicts <= 2 => STEPS_PER_CELL * cells,
        _ => {
            STEPS_PER_CELL * cells
                + (1..pieces).map(|placed| cells / f64::from(placed)).product::<f64>() * cells
                    / PLACEMENTS_PER_STEP
        }
    };
    flats < direct.min(MOST_FLAT_STEPS)
}
