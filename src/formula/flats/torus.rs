//! The formula for a few pieces on a square torus, from the flats in `equations.rs`.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;

use super::conflicts::Conflicts;
use super::equations::{Diagonal, Equations};
use super::moebius::Flat;
use super::{Failure, Flats, LONGEST_RECURRENCE, TERM_BYTES, poset_cost, suits_army};
use crate::algebra::dense::Dense;
use crate::algebra::{Poles, Series};
use crate::error::Result;
use crate::formula::polygon::turns;
use crate::formula::{BoxFamily, Length, Proof, WORKING_COPIES};
use crate::problem::{Glue, Tiling};
use crate::run::Budget;

/// A torus has about so many times the flats of the plane, for each piece after the second. Hand-set.
const GROWTH_OF_FLATS: f64 = 1.5;

/// The conflicts on a family of square tori. Returns `None` for any other family, and if a ride's step is a multiple
/// of a shorter one, since that is no set of equations modulo the side.
pub(super) fn conflicts(BoxFamily { problem, sides }: &BoxFamily) -> Option<Conflicts> {
    let is_square = matches!(sides[..], [columns, rows] if columns == rows && rows.slope > 0);
    (is_square && problem.board.geometry.glue == Glue::Torus && suits_army(problem)).then_some(())?;
    let conflicts = Conflicts::under(&problem.army, &turns(Tiling::Squares))?;
    conflicts.relations.iter().flatten().all(|own| own.modulus == 0).then_some(conflicts)
}

/// Returns `None` if the method does not apply, or would take more than `most_steps`.
pub(in crate::formula) fn prove(tori: &BoxFamily, most_steps: f64, budget: &Budget) -> Result<Option<Proof>> {
    let is_quick = |conflicts: &Conflicts| {
        let (pieces, _, steps) = poset_cost(&tori.problem, conflicts);
        steps * GROWTH_OF_FLATS.powi(pieces - 2) <= most_steps
    };
    let Some(conflicts) = conflicts(tori).filter(is_quick) else { return Ok(None) };
    let weigh = |flats: &[Flat<Equations>]| moebius_sum(flats, tori.sides[0], budget);
    let flats = Flats::weighed(&tori.problem, &conflicts, &Equations::none, &weigh, budget)?;
    let reason = "Smith's normal form gives each pattern's formula";
    flats.map_or(Ok(None), |flats| flats.proof(tori.first(), reason, budget))
}

/// The sum of these flats' numbers of points, each times its Möbius value.
fn moebius_sum(flats: &[Flat<Equations>], side: Length, budget: &Budget) -> Result<Series, Failure> {
    let mut values = BTreeMap::<Diagonal, BigInt>::new();
    for Flat { positions, value, .. } in flats {
        budget.check()?;
        *values.entry(positions.diagonal()?.0).or_default() += *value;
    }
    let (mut poles, mut from) = (Poles::default(), side.reaches(1));
    for Diagonal { free, equations } in values.keys() {
        // An equation 0 ≡ v has no solution once the side is past v.
        if let Some(&[0, value]) = equations.first() {
            from = from.max(side.reaches(value + 1));
            continue;
        }
        let period = equations.iter().try_fold(1, |period: i64, [factor, _]| {
            Some(period.lcm(factor)).filter(|&period| period <= LONGEST_RECURRENCE as i64)
        });
        let period = period.ok_or(Failure::TooLarge)? as usize;
        let orders = (1..=period).filter(|&order| period.is_multiple_of(order));
        poles.widen(&Poles(orders.map(|order| (order, free + 1)).collect()));
    }
    let length = Some(from + poles.degree())
        .filter(|&length| length <= LONGEST_RECURRENCE)
        .ok_or(Failure::TooLarge)?;
    let _lease = budget.lease(WORKING_COPIES * length * TERM_BYTES)?;
    let term = |n: usize| {
        let own = values.iter().filter(|_| side.at(n) > 0);
        budget.check().map(|()| own.map(|(diagonal, value)| diagonal.points(side.at(n)) * value).sum())
    };
    Ok(Series::with_poles(&(0..length).map(term).collect::<Result<Dense>>()?, poles, &|| budget.check())?)
}
