//! The formula for a few pieces on a convex polygon. Each flat's points are those of a polytope whose facets move with
//! n. Its vertices bound the poles, and Brion's formula counts it for as many n as those need.

use num_bigint::BigInt;

use super::conflicts::Conflicts;
use super::lattice::Lattice;
use super::moebius::Flat;
use super::vertices::{Polytope, Vertices};
use super::{
    Failure, Flats, LONGEST_RECURRENCE, TERM_BYTES, longest_line, moebius_sum, poset_cost, suits_army,
};
use crate::algebra::dense::Dense;
use crate::algebra::{PointCounter, Poles};
use crate::error::Result;
use crate::formula::polygon::Polygon;
use crate::formula::{Proof, WORKING_COPIES};
use crate::run::Budget;

/// The steps for one choice of the facets at a vertex, if no move is long. Fitted to four and five queens on staircases.
const STEPS_PER_BASIS: f64 = 500.0;

pub(super) fn conflicts(polygon: &Polygon) -> Option<Conflicts> {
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
    let measure = |lattice: &Lattice, budget: &Budget| ehrhart_terms(lattice, polygon, budget);
    let weigh = |flats: &[Flat]| moebius_sum(flats, &measure, budget);
    let flats = Flats::weighed(&polygon.problem, &conflicts, &Lattice::in_the_plane, &weigh, budget)?;
    flats.map_or(Ok(None), |flats| flats.proof(first, super::BY_EHRHART, budget))
}

/// The poles of a flat's Ehrhart series, and its numbers of points for enough n to start their recurrence.
fn ehrhart_terms(lattice: &Lattice, polygon: &Polygon, budget: &Budget) -> Result<(Poles, Dense), Failure> {
    let polytope = Polytope::of(lattice, &polygon.bands);
    let vertices = Vertices::of(&polytope, false)?;
    let (poles, from) = (vertices.poles()?, vertices.settled.max(polygon.opens()));
    let length = Some(from.saturating_add(poles.degree().max(1)))
        .filter(|&length| length <= LONGEST_RECURRENCE)
        .ok_or(Failure::TooLarge)?;
    let _lease = budget
        .lease(WORKING_COPIES * length * TERM_BYTES * (polytope.facets() + vertices.velocities.len()))?;
    let members: Vec<_> = (0..length).map(|n| polytope.at(n)).collect();
    let counts =
        PointCounter::new(&|| budget.check()).count_family(&members, from)?.ok_or(Failure::TooLarge)?;
    Ok((poles, counts.into_iter().map(BigInt::from).collect()))
}
