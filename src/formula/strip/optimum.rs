//! The most or the fewest pieces on a strip, as a function of its length.
//!
//! In the (min, +) semiring, the vector v of the states' best values comes to grow by a fixed vector λ every few
//! periods (Cohen, Dubois, Quadrat and Viot, "A linear-system-theoretic view of discrete-event processes", 1985).
//! Mostly all the entries of λ are equal, but with riders they may differ.
//!
//! That it goes on for ever is proved by one more step. Each entry of the image of v + tλ is a minimum of linear
//! functions of t, so it is concave. If it lies on one line at t = 0, at t = 1 and at a t beyond its last corner,
//! it is that line for all t.

use num_bigint::BigInt;
use rand::{Rng, SeedableRng};

use super::Strip;
use super::columns::{Arithmetic, Columns, forward};
use crate::algebra::{Extreme, Poles, Random, Series};
use crate::engine::Engine;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::formula::Proof;
use crate::model::{Counted, compile};
use crate::plan::{Methods, Objective, optimise};

/// The most states in all the layers, and the most that are visited in the search for a repeat.
const MOST_STATES: usize = 1 << 27;
const MOST_VISITS: u64 = 1 << 36;
const MOST_PERIODS: usize = 1 << 12;

/// The value of a state that no placement reaches.
const NONE: i64 = i64::MAX;
/// A t beyond every corner. A corner lies within the difference of two numbers of pieces.
const FAR: i64 = 1 << 34;

/// The (min, +) semiring, in which a piece weighs this much. With a weight of -1 it finds the most.
struct Tropical(i64);

impl Arithmetic for Tropical {
    type Sum = i64;

    fn zero(&self) -> i64 {
        NONE
    }

    fn one(&self) -> i64 {
        0
    }

    fn add(&self, sum: &mut i64, &term: &i64, is_placed: bool) {
        *sum = (*sum).min(if is_placed && term != NONE { term + self.0 } else { term });
    }
}

/// The point at t of the line through two vectors, or `None` if they are not finite in the same places.
fn on_line(at_0: &[i64], at_1: &[i64], t: i64) -> Option<Vec<i64>> {
    let entry = |(&a, &b): (&i64, &i64)| {
        ((a == NONE) == (b == NONE)).then(|| if a == NONE { NONE } else { a + t * (b - a) })
    };
    at_0.iter().zip(at_1).map(entry).collect()
}

struct Search<'a> {
    strip: &'a Strip<'a>,
    columns: Columns,
    semiring: Tropical,
    endings: Vec<Vec<i64>>,
}

impl Search<'_> {
    /// The vector after some more periods, and the optimum for each length on the way.
    fn run(&self, mut values: Vec<i64>, periods: usize) -> Result<[Vec<i64>; 2]> {
        let mut optima = Vec::new();
        for _ in 0..periods {
            let best = |ending: &Vec<i64>| {
                let finite =
                    values.iter().zip(ending).filter(|&(&before, &after)| before != NONE && after != NONE);
                finite.map(|(before, after)| before + after).min().unwrap_or(NONE)
            };
            optima.extend(self.endings.iter().map(best));
            values = forward(&self.columns.period, values, &self.semiring, self.strip.budget)?;
        }
        Ok([values, optima])
    }

    /// If the vector and the optima go on linearly from here, in steps of so many periods: the optima of the
    /// first two steps.
    fn confirm(&self, values: &[i64], periods: usize) -> Result<Option<[Vec<i64>; 2]>> {
        let [next, first_optima] = self.run(values.to_vec(), periods)?;
        let Some(far) = on_line(values, &next, FAR) else { return Ok(None) };
        let ([after, second_optima], [after_far, far_optima]) =
            (self.run(next.clone(), periods)?, self.run(far, periods)?);
        let is_linear = on_line(values, &next, 2) == Some(after)
            && on_line(values, &next, FAR + 1) == Some(after_far)
            && on_line(&first_optima, &second_optima, FAR) == Some(far_optima);
        Ok(is_linear.then_some([first_optima, second_optima]))
    }

    /// The optima from the first length on, up to where they become linear, and then those of two steps.
    fn until_linear(&self) -> Result<Option<[Vec<i64>; 3]>> {
        let mut values = self.columns.first_sums(&self.semiring, self.strip.budget)?;
        // A random linear function of each vector shows which step is worth confirming.
        let mut random = Random::seed_from_u64(0);
        let weights: Vec<i64> = values.iter().map(|_| random.random()).collect();
        let (mut optima, mut projections, mut next_try) = (Vec::new(), Vec::<i64>::new(), 0);
        for now in 0..(MOST_VISITS / self.columns.size().max(1) as u64).min(MOST_PERIODS as u64) as usize {
            projections.push(
                values
                    .iter()
                    .zip(&weights)
                    .fold(0, |sum, (value, &weight)| sum.wrapping_add(value.wrapping_mul(weight))),
            );
            let growth = |end: usize, step: usize| projections[end].wrapping_sub(projections[end - step]);
            let step = (1..=now / 2).find(|&step| growth(now, step) == growth(now - step, step));
            if let Some(step) = step.filter(|_| now >= next_try) {
                if let Some([first, second]) = self.confirm(&values, step)? {
                    return Ok(Some([optima, first, second]));
                }
                next_try = now + now / 4 + step;
            }
            let [next, more] = self.run(values, 1)?;
            values = next;
            optima.extend(more);
        }
        Ok(None)
    }
}

impl Strip<'_> {
    /// The optimum on one short strip.
    fn optimum(&self, columns: usize, extreme: Extreme) -> Result<Option<u64>> {
        let (problem, budget) = (self.problem(columns), &self.budget.without_remarks());
        let model = compile(&problem, Counted::EveryKind, budget)?.model;
        let methods = Methods { engine: Some(Engine::Frontier), ..Methods::default() };
        let bounds = optimise(&model, &[], Objective::Pieces, extreme, methods, budget);
        bounds.stopped.map_or(Ok(bounds.best.map(|(value, _)| value)), Err)
    }

    /// Proves a formula for the optimum. It also gives the n that have no placement, whose terms are 0.
    pub fn prove_optimum(&self, extreme: Extreme) -> Result<(Proof, Vec<u64>)> {
        let unproved = |cause: &str| {
            let mend = phrase![leave_out(field("formula")), ", and give values with ", field("n")];
            Complaint::new(format!("no formula is proved for this optimum: {cause}")).mend(mend)
        };
        let columns = self.columns(MOST_STATES).map_err(|error| match error {
            Error::Limit(limit) => unproved(&limit.cause).past_limit(),
            other => other,
        })?;
        let semiring = Tropical(if extreme == Extreme::Min { 1 } else { -1 });
        let short = |columns: usize| {
            Ok(self.optimum(columns, extreme)?.map_or(NONE, |value| semiring.0 * value as i64))
        };
        let mut optima = match columns.short_sums(&semiring, self.budget)? {
            Some(optima) => optima,
            None => (0..columns.first_length).map(short).collect::<Result<_>>()?,
        };
        let search =
            Search { strip: self, endings: columns.ending_sums(&semiring, self.budget)?, columns, semiring };
        let [more, first, second] = search
            .until_linear()?
            .ok_or_else(|| unproved("its states do not repeat in time").past_limit())?;
        optima.extend(more);

        let (linear_from, step) = (optima.len(), first.len());
        let by_columns = |columns: usize| match columns.checked_sub(linear_from) {
            None => optima[columns],
            Some(more) if first[more % step] == NONE => NONE,
            Some(more) => {
                first[more % step] + (more / step) as i64 * (second[more % step] - first[more % step])
            }
        };
        let regular_from = self.length.reaches(linear_from as i64);
        let term = |n: usize| usize::try_from(self.length.at(n)).map_or(0, by_columns);
        let terms: Vec<i64> = (0..regular_from + 2 * step).map(term).collect();
        let no_placement: Vec<u64> =
            (0..).zip(&terms).filter(|(_, term)| **term == NONE).map(|(n, _)| n).collect();
        if no_placement.last() >= Some(&(regular_from as u64)) {
            let n = no_placement[0];
            let cause = format!("there is no placement at n = {n}, nor at infinitely many other n");
            return Err(unproved(&cause).about("formula").into());
        }
        let terms: Vec<BigInt> =
            terms.into_iter().map(|term| if term == NONE { 0 } else { term.abs() }.into()).collect();
        let poles =
            Poles((1..=step).filter(|&order| step.is_multiple_of(order)).map(|order| (order, 2)).collect());
        let states = search.columns.states();
        let reason = format!(
            "the best values of the {states} states of the transfer matrix grow by the same amounts every {step} columns"
        );
        Ok((
            Proof { series: Series::with_poles(&terms, poles, &|| self.budget.check())?, reason },
            no_placement,
        ))
    }
}
