//! The formula for a few pieces on a convex polygon.

use super::conflicts::Conflicts;
use super::ehrhart::Boards;
use super::{longest_line, poset_cost, suits_army};
use crate::error::Result;
use crate::formula::Proof;
use crate::formula::polygon::Polygon;
use crate::run::Budget;

/// The steps for one choice of the facets at a vertex, if no move is long. Fitted to four and five queens on staircases.
const STEPS_PER_BASIS: f64 = 500.0;

pub(in crate::formula) fn conflicts(polygon: &Polygon) -> Option<Conflicts> {
    suits_army(&polygon.problem).then(|| Conflicts::under(&polygon.problem.army, &polygon.turns))?
}

/// The estimated steps of a proof.
fn cost(Polygon { problem, bands, .. }: &Polygon, conflicts: &Conflicts) -> f64 {
    let (pieces, flats, steps) = poset_cost(problem, conflicts);
    // A cluster of leapers has no freedom but its place, and its pieces share their facets' directions.
    let has_lines =
        problem.army.iter().any(|kind| !kind.reach.rides.is_empty() || !kind.reach.hops.is_empty());
    let (facets, rank) =
        if has_lines { (bands.len() as i32 * pieces, pieces + 1) } else { (bands.len() as i32, 2) };
    let bases: f64 = (0..rank.min(facets)).map(|i| f64::from(facets - i) / f64::from(i + 1)).product();
    let steepest = bands.iter().flat_map(|band| band.form).map(i64::abs).max().unwrap_or(1) as f64;
    steps + flats * bases * STEPS_PER_BASIS * (longest_line(&problem.army) * steepest).powi(2 * rank - 4)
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
