//! The formula for a few pieces on a torus, from the flats in `equations.rs`.
//!
//! A torus of aN columns and bN rows is covered a·b times by a square one with the side a·b·N. A conflict on it is the
//! same equation on the square, times the least factor that makes it blind to whole turns round the smaller torus.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Pow;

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

/// A family of tori whose sides keep their ratio.
pub(super) struct Tori {
    pub conflicts: Conflicts,
    /// The side of the square torus that covers each, and how many times it does.
    pub side: Length,
    pub sheets: i64,
}

impl Tori {
    /// Returns `None` for any other family, and if a ride's step is a multiple of a shorter one, since that is no set of
    /// equations modulo the side.
    pub fn of(BoxFamily { problem, sides }: &BoxFamily) -> Option<Self> {
        let [columns, rows] = sides[..] else { return None };
        (problem.board.geometry.glue == Glue::Torus && columns.slope > 0 && rows.slope > 0).then_some(())?;
        let [across, up] = [rows.slope, columns.slope].map(|slope| slope / columns.slope.gcd(&rows.slope));
        let side = Length::sum([(across, columns)]);
        (side == Length::sum([(up, rows)]) && suits_army(problem)).then_some(())?;
        let mut turns = turns(Tiling::Squares);
        turns.retain(|[first, _]| columns == rows || first[1] == 0);
        let mut conflicts = Conflicts::under(&problem.army, &turns)?;
        for own in conflicts.relations.iter_mut().flatten() {
            (own.modulus == 0).then_some(())?;
            let factor = across / across.gcd(&own.form[0]) * (up / up.gcd(&own.form[1]));
            (own.form, own.value) = (own.form.map(|entry| entry * factor), own.value * i128::from(factor));
        }
        Some(Self { conflicts, side, sheets: across * up })
    }
}

/// Returns `None` if the method does not apply, or would take more than `most_steps`.
pub(in crate::formula) fn prove(
    family: &BoxFamily,
    most_steps: f64,
    budget: &Budget,
) -> Result<Option<Proof>> {
    let is_quick = |tori: &Tori| {
        let (pieces, _, steps) = poset_cost(&family.problem, &tori.conflicts);
        steps * (GROWTH_OF_FLATS * (tori.sheets as f64).sqrt()).powi(pieces - 2) <= most_steps
    };
    let Some(tori) = Tori::of(family).filter(is_quick) else { return Ok(None) };
    let weigh = |_: &[u32], flats: &[Flat<Equations>]| moebius_sum(flats, &tori, budget);
    let flats = Flats::weighed(&family.problem, &tori.conflicts, &Equations::none, &weigh, budget)?;
    let reason = "Smith's normal form gives each pattern's formula";
    flats.map_or(Ok(None), |flats| flats.proof(family.first(), reason, budget))
}

/// The sum of these flats' numbers of points, each times its Möbius value. All must have the same number of pieces.
fn moebius_sum(
    flats: &[Flat<Equations>],
    &Tori { side, sheets, .. }: &Tori,
    budget: &Budget,
) -> Result<Series, Failure> {
    let mut values = BTreeMap::<Diagonal, BigInt>::new();
    for Flat { positions, value, .. } in flats {
        budget.check()?;
        *values.entry(positions.diagonal()?.0).or_default() += *value;
    }
    let lifts = Pow::pow(BigInt::from(sheets), flats.first().map_or(0, |flat| flat.positions.pieces()));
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
        budget.check().map(|()| {
            own.map(|(diagonal, value)| diagonal.points(side.at(n)) * value).sum::<BigInt>() / &lifts
        })
    };
    Ok(Series::with_poles(&(0..length).map(term).collect::<Result<Dense>>()?, poles, &|| budget.check())?)
}
