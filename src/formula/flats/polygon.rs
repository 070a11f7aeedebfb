//! The formula for a few pieces on a convex polygon.

use super::conflicts::Conflicts;
use super::ehrhart::{Boards, steps_per_class};
use super::{has_lines, longest_line, poset_cost, suits_army};
use crate::error::Result;
use crate::formula::Proof;
use crate::formula::polygon::Polygon;
use crate::run::Budget;

pub(in crate::formula) fn conflicts(polygon: &Polygon) -> Option<Conflicts> {
    suits_army(&polygon.problem).then(|| Conflicts::under(&polygon.problem.army, &polygon.turns))?
}

/// The estimated steps of a proof.
fn cost(Polygon { problem, bands, .. }: &Polygon, conflicts: &Conflicts) -> f64 {
    let (pieces, flats, _) = poset_cost(problem, conflicts);
    let steepest = bands.iter().flat_map(|band| band.form).map(i64::abs).max().unwrap_or(1) as f64;
    // A cluster of leapers has no freedom but its place, so its vertices are those of the polygon.
    let growth =
        if has_lines(&problem.army) { (longest_line(&problem.army) * steepest).powi(2) } else { 1.0 };
    flats * steps_per_class(pieces.into(), growth) * bands.len() as f64 / 2.0
}

/// `first` is the first n that has a problem. Returns `None` if the method does not apply, or would take more than
/// `most_steps`.
pub(in crate::formula) fn prove(
    polygon: &Polygon,
    first: usize,
    most_steps: f64,
    budget: &Budget,
) -> Result<Option<Proof>> {
    let Some(conflicts) = conflicts(polygon).filter(|own| cost(polygon, own) <= most_steps) else {
        return Ok(None);
    };
    let flats = Boards { bands: &polygon.bands, sides: None }.flats(&polygon.problem, &conflicts, budget)?;
    flats.map_or(Ok(None), |flats| flats.proof(first, super::BY_EHRHART, budget))
}
