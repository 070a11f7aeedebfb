//! The formula for a few pieces on a rectangle. Each flat's vertices bound its poles, and `points` counts it for as
//! many n as those need.

use super::conflicts::Conflicts;
use super::lattice::Lattice;
use super::moebius::Flat;
use super::vertices::{Polytope, Vertices};
use super::{BY_EHRHART, Failure, Flats, LONGEST_RECURRENCE, TERM_BYTES};
use super::{classes_of_flats, extend_by_recurrence, longest_line, moebius_sum, points, suits_army};
use crate::algebra::Poles;
use crate::algebra::dense::Dense;
use crate::error::Result;
use crate::formula::polygon::{Band, turns};
use crate::formula::{BoxFamily, Length, Proof, WORKING_COPIES};
use crate::problem::{Glue, Problem, Tiling};
use crate::run::Budget;

/// The steps for one class of flats, over the fourth power of the number of pieces. Fitted to five and six queens.
const STEPS_PER_CLASS: f64 = 600.0;
/// Where a side has a constant term, each further piece has about this many times as many shapes. Hand-set.
const UNDILATED_GROWTH: f64 = 2.0;

/// Whether the flats can give a formula for the rectangles of a problem that singles out no cell.
pub(in crate::formula) fn suits(problem: &Problem) -> bool {
    let geometry = &problem.board.geometry;
    geometry.axes() == 2 && geometry.glue == Glue::Flat && suits_army(problem)
}

/// The estimated steps of [`flats`]. Longer steps and steeper sides give longer periods, and so more shapes.
pub(in crate::formula) fn cost(BoxFamily { problem, sides }: &BoxFamily) -> f64 {
    let numbers: Vec<u64> = problem.army.iter().map(|kind| kind.quota.most).collect();
    let (pieces, symmetries) =
        (numbers.iter().sum::<u64>() as f64, if sides[0] == sides[1] { 8.0 } else { 4.0 });
    let slope = sides.iter().map(|side| side.slope).max().unwrap_or(1) as f64;
    let is_dilated = sides.iter().all(|side| side.start == 0);
    let period =
        longest_line(&problem.army).powi(3) * slope * if is_dilated { 1.0 } else { UNDILATED_GROWTH };
    let classes = classes_of_flats(&problem.army, &numbers, 1.0) / symmetries;
    classes.max(1.0) * STEPS_PER_CLASS * pieces.powi(4) * period.powf(pieces - 2.0).max(1.0)
}

pub(in crate::formula) fn flats(
    BoxFamily { problem, sides }: &BoxFamily,
    budget: &Budget,
) -> Result<Option<Flats>> {
    let mut turns = turns(Tiling::Squares);
    turns.retain(|[across, _]| sides[0] == sides[1] || across[1] == 0);
    let Some(conflicts) = suits(problem).then(|| Conflicts::under(&problem.army, &turns)).flatten() else {
        return Ok(None);
    };
    let measure = |lattice: &Lattice, budget: &Budget| ehrhart_terms(lattice, sides, budget);
    let weigh = |flats: &[Flat]| moebius_sum(flats, &measure, budget);
    Flats::weighed(problem, &conflicts, &Lattice::in_the_plane, &weigh, budget)
}

pub(in crate::formula) fn prove(family: &BoxFamily, budget: &Budget) -> Result<Option<Proof>> {
    flats(family, budget)?.map_or(Ok(None), |flats| flats.proof(family.first(), BY_EHRHART, budget))
}

/// The poles of a flat's Ehrhart series, and its numbers of points for enough n to start their recurrence.
fn ehrhart_terms(lattice: &Lattice, sides: &[Length], budget: &Budget) -> Result<(Poles, Dense), Failure> {
    let is_dilated = lattice.origin.iter().all(|&at| at == 0) && sides.iter().all(|side| side.start == 0);
    let bands = [0, 1].map(|axis| Band::of_side(axis, sides[axis]));
    let vertices = Vertices::of(&Polytope::of(lattice, &bands), is_dilated)?;
    let has_cells = sides.iter().map(|side| side.reaches(1)).max().unwrap_or(0);
    let (poles, from) = (vertices.poles()?, if is_dilated { 0 } else { vertices.settled.max(has_cells) });
    let length = Some(from.saturating_add(poles.degree()))
        .filter(|&length| length <= LONGEST_RECURRENCE)
        .ok_or(Failure::TooLarge)?;
    let _lease = budget.lease(WORKING_COPIES * length * TERM_BYTES)?;
    if !is_dilated {
        return Ok((poles, points::count(lattice, sides, length, budget)?));
    }
    // By Ehrhart–Macdonald reciprocity the value at -n is that at n, up to sign, which halves the work.
    let half = points::count(lattice, sides, length / 2, budget)?;
    let mirrored = half[1..]
        .iter()
        .rev()
        .map(|term| if lattice.basis.len().is_multiple_of(2) { term.clone() } else { -term });
    let both: Dense = mirrored.chain(half.iter().cloned()).collect();
    let terms = extend_by_recurrence(&both, &poles, length / 2 + length).split_off(length / 2);
    Ok((poles, terms))
}
