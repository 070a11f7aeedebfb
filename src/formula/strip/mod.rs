//! Strips of fixed height. A recurrence that the vector of all the states obeys once, it obeys for
//! ever. One is guessed from a random sum of the states, and then checked on each. Its order bounds
//! that of the count, so twice as many terms fix the generating function.

mod transfer;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rand::{Rng, SeedableRng};

use transfer::Transfer;

use super::{Length, Plain, Proof};
use crate::algebra::dense::{Dense, trimmed};
use crate::algebra::{Random, Series};
use crate::error::Result;
use crate::run::Budget;

const MOST_TERMS: usize = 1 << 13;

/// A generating function in x and in a variable for the number of pieces, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bivariate {
    /// By the power of x, and then by that of the pieces.
    pub numerator: Vec<Dense>,
    pub denominator: Vec<Dense>,
    pub reason: String,
}

struct Strip<'a> {
    transfer: Transfer,
    length: Length,
    budget: &'a Budget,
}

/// What a strip's transfer matrix gives when each piece weighs a power of 2.
struct Solution {
    /// The recurrence of all the states.
    states: Series,
    count: Series,
    /// No column past this one has been looked at.
    columns: usize,
}

impl<'a> Strip<'a> {
    fn of(plain: &Plain, budget: &'a Budget) -> Result<Option<Self>> {
        let (height, length, is_level) = match plain.sides[..] {
            _ if !plain.is_flat() => return Ok(None),
            [length, Length { slope: 0, start }] => (start, length, true),
            [Length { slope: 0, start }, length] => (start, length, false),
            _ => return Ok(None),
        };
        let transfer = Transfer::of(&plain.problem.army, height as usize, is_level, budget)?;
        Ok(transfer.map(|transfer| Self { transfer, length, budget }))
    }

    fn start(&self, weight: BigInt) -> Dense {
        [vec![weight], vec![BigInt::ZERO; self.transfer.is_final.len() - 1]].concat()
    }

    fn solve(&self, bits: usize) -> Result<Option<Solution>> {
        let (Self { transfer, length, budget }, mut random) = (self, Random::seed_from_u64(0));
        let weights: Vec<u32> = transfer.is_final.iter().map(|_| random.random()).collect();
        let (mut sums, mut mixed, mut counts) = (self.start(BigInt::one()), Dense::new(), Dense::new());
        let states = loop {
            if mixed.len() > MOST_TERMS {
                return Ok(None);
            }
            for _ in 0..4 + mixed.len() / 4 {
                mixed.push(sums.iter().zip(&weights).map(|(sum, &weight)| sum * weight).sum());
                counts.push(
                    sums.iter()
                        .zip(&transfer.is_final)
                        .filter(|(_, is_final)| **is_final)
                        .map(|(sum, _)| sum)
                        .sum(),
                );
                sums = transfer.advance(sums, bits, budget)?;
            }
            if let Some(guess) = Series::fit(&mixed, 2, || budget.check())?
                && self.obeys(&guess, bits)?
            {
                break guess;
            }
        };
        let order = states.order() + states.regular_from();
        let Some(by_columns) = Series::fit(&counts, 0, || budget.check())? else { return Ok(None) };
        // Every so many columns obey a recurrence of no higher order.
        let (first, terms) = (length.reaches(0), 2 * (length.reaches(0) + order.max(1)));
        let columns = mixed.len().max(length.at(terms).max(0) as usize);
        let count = if *length == Length::N {
            Some(by_columns)
        } else {
            let (mut later, mut last) = (by_columns.terms().skip(length.at(first) as usize), None);
            let wanted = std::iter::from_fn(|| {
                let steps = if last.is_none() { 1 } else { length.slope as usize };
                last = later.by_ref().take(steps).last().or(last.take());
                last.clone()
            });
            Series::fit(
                &vec![BigInt::ZERO; first].into_iter().chain(wanted).take(terms).collect::<Dense>(),
                0,
                || budget.check(),
            )?
        };
        Ok(count.map(|count| Solution { states, count, columns }))
    }

    /// Whether every state obeys the recurrence of a series, from where the series does. By Horner's rule.
    fn obeys(&self, series: &Series, bits: usize) -> Result<bool> {
        let mut sums = self.start(BigInt::one());
        for power in 1..=series.order() + series.regular_from() {
            sums = self.transfer.advance(sums, bits, self.budget)?;
            sums[0] += series.denominator.get(power).unwrap_or(&BigInt::ZERO);
        }
        Ok(sums.iter().all(BigInt::is_zero))
    }

    fn reason(&self, Solution { states, .. }: &Solution) -> String {
        let (number, order) = (self.transfer.is_final.len(), states.order() + states.regular_from());
        format!("the {number} states of the transfer matrix all obey one recurrence of order {order}")
    }
}

pub(super) fn prove(plain: &Plain, budget: &Budget) -> Result<Option<Proof>> {
    let Some(strip) = Strip::of(plain, budget)? else { return Ok(None) };
    Ok(strip.solve(0)?.map(|solution| Proof { reason: strip.reason(&solution), series: solution.count }))
}

/// The second variable is set to a power of 2, so large that the digits of each number are the
/// coefficients of its polynomial. An identity then holds for the polynomials too, if none of its
/// coefficients can fill half a digit.
pub(super) fn prove_by_pieces(plain: &Plain, budget: &Budget) -> Result<Option<Bivariate>> {
    let Some(strip) = Strip::of(plain, budget)? else { return Ok(None) };
    let (mut sums, mut totals, mut bits) = (strip.start(BigInt::one()), Dense::new(), 64);
    while let Some(solution) = strip.solve(bits)? {
        while totals.len() <= solution.columns {
            totals.push(sums.iter().sum());
            sums = strip.transfer.advance(sums, 0, budget)?;
        }
        let [all, numerator, denominator] =
            [&solution.states.denominator, &solution.count.numerator, &solution.count.denominator]
                .map(|list| list.iter().map(|entry| digits(entry.clone(), bits)).collect::<Vec<_>>());
        let size: BigInt =
            [&all, &numerator, &denominator].into_iter().flatten().flatten().map(BigInt::abs).sum();
        let needed = (size * totals.iter().sum::<BigInt>()).bits() as usize + 2;
        if needed <= bits {
            return Ok(Some(Bivariate { numerator, denominator, reason: strip.reason(&solution) }));
        }
        bits = needed;
    }
    Ok(None)
}

/// The digits nearest 0 in base 2^`bits`, the lowest first.
fn digits(mut number: BigInt, bits: usize) -> Dense {
    let mut digits = Dense::new();
    while !number.is_zero() {
        let rest = (&number + (BigInt::one() << (bits - 1))) >> bits;
        digits.push(number - (&rest << bits));
        number = rest;
    }
    trimmed(digits)
}
