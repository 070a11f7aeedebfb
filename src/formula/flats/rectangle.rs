//! The formula for a few pieces on a rectangle.

use super::conflicts::Conflicts;
use super::ehrhart::{Boards, steps_per_class};
use super::{BY_EHRHART, Flats, classes_of_flats, longest_line, suits_army};
use crate::error::Result;
use crate::formula::polygon::{Band, turns};
use crate::formula::{BoxFamily, Proof};
use crate::problem::{Glue, Problem, Tiling};
use crate::run::Budget;

/// Where a side has a constant term, each further piece has about this many times as many shapes. Hand-set.
const UNDILATED_GROWTH: f64 = 2.0;

/// Whether the flats can give a formula for the rectangles of a problem that singles out no cell.
pub(in crate::formula) fn suits(problem: &Problem) -> bool {
    let geometry = &problem.board.geometry;
    geometry.axes() == 2 && geometry.glue == Glue::Flat && suits_army(problem)
}

/// The estimated steps of [`flats`]. Longer steps and steeper sides give longer periods, and larger determinants.
pub(in crate::formula) fn cost(BoxFamily { problem, sides }: &BoxFamily) -> f64 {
    let numbers: Vec<u64> = problem.army.iter().map(|kind| kind.quota.most).collect();
    let (pieces, symmetries) =
        (numbers.iter().sum::<u64>() as f64, if sides[0] == sides[1] { 8.0 } else { 4.0 });
    let slope = sides.iter().map(|side| side.slope).max().unwrap_or(1) as f64;
    let is_dilated = sides.iter().all(|side| side.start == 0);
    let period =
        longest_line(&problem.army).powi(2) * slope * if is_dilated { 1.0 } else { UNDILATED_GROWTH };
    let classes = classes_of_flats(&problem.army, &numbers, 1.0) / symmetries;
    classes.max(1.0) * steps_per_class(pieces, period)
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
    let bands = [0, 1].map(|axis| Band::of_side(axis, sides[axis]));
    Boards { bands: &bands, sides: Some(sides) }.flats(problem, &conflicts, budget)
}

pub(in crate::formula) fn prove(family: &BoxFamily, budget: &Budget) -> Result<Option<Proof>> {
    flats(family, budget)?.map_or(Ok(None), |flats| flats.proof(family.first(), BY_EHRHART, budget))
}
