//! The generating function of a strip's count.
//!
//! The matrix M is too large for its characteristic polynomial. Instead we find the minimal polynomial of the
//! vectors v, Mv, M²v, … by Wiedemann's method ("Solving sparse linear equations over finite fields", 1986):
//! Berlekamp–Massey guesses it from a random projection. The guess is then checked exactly on the whole
//! vector, and a recurrence that the vector obeys once, it obeys for ever. Its order d bounds that of the
//! count, so 2d terms determine the generating function. The cost is O(d) sparse products with M.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};
use rand::{Rng, SeedableRng};

use super::Strip;
use super::columns::{Arithmetic, Columns, forward};
use crate::algebra::dense::{Dense, bytes, digits};
use crate::algebra::{Field, Polynomial, Random, Series};
use crate::error::{Error, Result};
use crate::formula::{Bivariate, Length, Proof, WORKING_COPIES, term};
use crate::model::{Counted, compile};
use crate::plan::Planner;
use crate::run::Lease;

/// The proof is abandoned if so many periods show no recurrence.
const MOST_TERMS: usize = 1 << 13;
/// Between two guesses, the terms grow by a fixed number and by one part in so many. Rough hand-set values.
const FEWEST_NEW_TERMS: usize = 4;
const GROWTH_DIVISOR: usize = 4;
/// A guess is worth checking once it has predicted so many terms.
const SPARE_TERMS: usize = 2;
/// The width of a digit in the first Kronecker substitution that is tried.
const FIRST_DIGIT_BITS: usize = 64;
/// Unpacked into a number of its own, a digit of 64 bits takes so many times the memory.
const DIGIT_COPIES: usize = 9;

/// The most states in all the layers, and the steps that building one takes. The second is hand-set.
const MOST_STATES: usize = 1 << 25;
const STEPS_TO_BUILD_A_STATE: f64 = 2000.0;
/// The steps to add one exact sum, beside one for each of its words. A rough, hand-set value.
const STEPS_PER_SUM: f64 = 60.0;
/// One count is not worth a proof unless going through its columns takes more steps than this. Hand-set.
const MIN_STEPS_FOR_PROOF: f64 = 3e8;
/// A rough allowance for what an exact sum takes beside its digits.
const SUM_OVERHEAD_BYTES: usize = 40;

/// Exact sums, in which a piece weighs 2 to this power.
struct Exact(usize);

impl Arithmetic for Exact {
    type Sum = BigInt;

    fn zero(&self) -> BigInt {
        BigInt::ZERO
    }

    fn one(&self) -> BigInt {
        BigInt::one()
    }

    fn add(&self, sum: &mut BigInt, term: &BigInt, is_placed: bool) {
        if is_placed && self.0 > 0 { *sum += term << self.0 } else { *sum += term }
    }

    fn bytes(&self, sum: &BigInt) -> usize {
        SUM_OVERHEAD_BYTES + (sum.bits() as usize + self.0) / 6
    }
}

/// Residues modulo the field's prime.
impl Arithmetic for Field {
    type Sum = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn one(&self) -> u64 {
        1
    }

    fn add(&self, sum: &mut u64, term: &u64, _: bool) {
        *sum = (*sum + term).min((*sum + term).wrapping_sub(self.0));
    }
}

/// A strip with its transfer matrix.
struct Counter<'a> {
    strip: &'a Strip<'a>,
    columns: Columns,
    /// The polynomials of the strips that are too short for the matrix.
    short_strips: Vec<Polynomial>,
}

/// What a strip's transfer matrix gives when each piece weighs a power of 2.
struct Solution {
    /// A series whose recurrence every state obeys.
    states: Series,
    /// The generating function of the count, by n.
    count: Series,
    /// No strip of more columns than this has been looked at.
    length: usize,
    /// Covers the two series and the work on them.
    _lease: Lease,
}

impl<'a> Counter<'a> {
    /// Returns `None` if the strip has no matrix that can be built in a small share of `most_steps`.
    fn of(strip: &'a Strip<'a>, most_steps: f64) -> Result<Option<Self>> {
        match strip.columns(MOST_STATES.min((most_steps / STEPS_TO_BUILD_A_STATE) as usize)) {
            Err(Error::Limit(_)) => Ok(None),
            Err(Error::OutOfMemory(_)) if most_steps.is_finite() => Ok(None),
            columns => Ok(Some(Self { strip, columns: columns?, short_strips: Vec::new() })),
        }
    }

    /// Counts the strips that are too short for the matrix, as a proof needs.
    fn count_short_strips(&mut self, counted: Counted) -> Result<()> {
        let Self { strip, columns, short_strips } = self;
        let budget = &strip.budget.without_remarks();
        for columns in (0..columns.first_length).filter(|_| columns.short_strips.is_none()) {
            let model = compile(&strip.problem(columns), counted, budget)?.model;
            short_strips.push(Planner::new(budget, None, false).plan(&model, &[])?.execute(budget)?);
        }
        Ok(())
    }

    /// The steps to take exact sums through so many periods. A sum gains at most a bit in each layer.
    fn steps(&self, periods: usize) -> f64 {
        let mean_words = periods as f64 * self.columns.period.len() as f64 / 128.0;
        periods as f64 * self.columns.size() as f64 * (STEPS_PER_SUM + mean_words)
    }

    fn prove(&mut self, most_steps: f64) -> Result<Option<Proof>> {
        if most_steps.is_finite() && !self.is_within(most_steps)? {
            return Ok(None);
        }
        self.count_short_strips(Counted::WhereNeeded)?;
        Ok(self.solve(0)?.map(|solution| Proof { reason: self.reason(&solution), series: solution.count }))
    }

    /// Whether the recurrence is so short that exact sums find and check it within some steps. This runs
    /// Wiedemann's method modulo one prime, which costs a small share of those steps.
    fn is_within(&self, most_steps: f64) -> Result<bool> {
        let (Self { strip, columns, .. }, mut random) = (self, Random::seed_from_u64(0));
        let field = Field::all().next().expect("there is a prime");
        let weights: Vec<u32> = (0..columns.states()).map(|_| random.random()).collect();
        let (mut sums, mut projections) = (columns.first_sums(&field, strip.budget)?, Vec::new());
        // Checking a recurrence takes half as many periods as guessing it.
        while projections.len() <= MOST_TERMS && 1.5 * self.steps(projections.len()) <= most_steps {
            for _ in 0..FEWEST_NEW_TERMS + projections.len() / GROWTH_DIVISOR {
                let projection: u128 = sums
                    .iter()
                    .zip(&weights)
                    .map(|(&sum, &weight)| u128::from(sum) * u128::from(weight))
                    .sum();
                projections.push((projection % u128::from(field.0)) as u64);
                sums = forward(&columns.period, sums, &field, strip.budget)?;
            }
            if 2 * field.berlekamp_massey(&projections).len() + SPARE_TERMS <= projections.len() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The counts of the strips that are shorter than the matrix's first length.
    fn short_counts(&self, exact: &Exact) -> Result<Dense> {
        let weigh = |polynomial: &Polynomial| {
            let term = |(powers, ways): (&[u32], &BigUint)| {
                BigInt::from(ways << (exact.0 * powers.iter().sum::<u32>() as usize))
            };
            polynomial.terms().map(term).sum()
        };
        let from_layers = self.columns.short_sums(exact, self.strip.budget)?;
        Ok(from_layers.unwrap_or_else(|| self.short_strips.iter().map(weigh).collect()))
    }

    /// Finds and proves the generating function in which each piece weighs 2^`bits`.
    fn solve(&self, bits: usize) -> Result<Option<Solution>> {
        let (Self { strip: Strip { length, budget, .. }, columns, .. }, exact) = (self, &Exact(bits));
        let mut random = Random::seed_from_u64(0);
        let weights: Vec<u32> = (0..columns.states()).map(|_| random.random()).collect();
        let (first, endings) = (columns.first_sums(exact, budget)?, columns.ending_sums(exact, budget)?);
        let (mut sums, mut projections, mut counts) =
            (first.clone(), Dense::new(), self.short_counts(exact)?);
        let mut lease =
            budget.lease(size_of_val(&weights[..]) + bytes(endings.iter().flatten().chain(&first)))?;
        let mut advance = |projections: &mut Dense, counts: &mut Dense| {
            projections.push(sums.iter().zip(&weights).map(|(sum, &weight)| sum * weight).sum());
            counts.extend(
                endings
                    .iter()
                    .map(|ending| sums.iter().zip(ending).map(|(sum, rest)| sum * rest).sum::<BigInt>()),
            );
            let newest = projections.last().into_iter().chain(&counts[counts.len() - endings.len()..]);
            lease.grow(WORKING_COPIES * bytes(newest))?;
            sums = forward(&columns.period, std::mem::take(&mut sums), exact, budget)?;
            budget.lease(bytes(&sums))
        };
        let states = loop {
            if projections.len() > MOST_TERMS {
                return Ok(None);
            }
            for _ in 1..FEWEST_NEW_TERMS + projections.len() / GROWTH_DIVISOR {
                advance(&mut projections, &mut counts)?;
            }
            let _sums = advance(&mut projections, &mut counts)?;
            if let Some(guess) = Series::fit(&projections, SPARE_TERMS, &|| budget.check())?
                && self.obeys(&guess, &first, exact)?
            {
                break guess;
            }
        };
        // The counts obey the same recurrence, in steps of one period, from the first length on.
        let order = columns.first_length + endings.len() * (states.order() + states.regular_from());
        while counts.len() < 2 * order {
            advance(&mut projections, &mut counts)?;
        }
        drop(sums);
        let Some(by_columns) = Series::fit(&counts, 0, &|| budget.check())? else { return Ok(None) };
        // A subsequence in arithmetic progression obeys a recurrence of no higher order.
        let terms = 2 * (length.reaches(0) + order.max(1));
        let longest = counts.len().max(length.at(terms).max(0) as usize);
        let count = if *length == Length::N {
            Some(by_columns)
        } else {
            Series::fit(&self.by_n(&by_columns, terms, &mut lease)?, 0, &|| budget.check())?
        };
        Ok(count.map(|count| Solution { states, count, length: longest, _lease: lease }))
    }

    /// The counts for the first `terms` values of n, picked from the counts by the number of columns.
    fn by_n(&self, by_columns: &Series, terms: usize, lease: &mut Lease) -> Result<Dense> {
        let (mut counts, mut recent) =
            (vec![BigInt::ZERO; self.strip.length.reaches(0)], self.strip.budget.lease(0)?);
        for (columns, count) in (0..).zip(by_columns.terms()) {
            // The expansion keeps as many counts as its order, and sums their multiples.
            self.strip.budget.check()?;
            recent.cover(bytes([&count]).saturating_mul((by_columns.order() + 1) * WORKING_COPIES))?;
            while counts.len() < terms && self.strip.length.at(counts.len()) == columns {
                lease.grow(WORKING_COPIES * bytes([&count]))?;
                counts.push(count.clone());
            }
            if counts.len() == terms {
                break;
            }
        }
        Ok(counts)
    }

    /// Whether every state obeys the recurrence of a series, from the same column as the series does. This
    /// applies the recurrence's polynomial in the matrix to the start vector, by Horner's rule.
    fn obeys(&self, series: &Series, first: &[BigInt], exact: &Exact) -> Result<bool> {
        let mut sums = first.to_vec();
        for power in 1..=series.order() + series.regular_from() {
            sums = forward(&self.columns.period, sums, exact, self.strip.budget)?;
            let coefficient = series.denominator.get(power).unwrap_or(&BigInt::ZERO);
            sums.iter_mut().zip(first).for_each(|(sum, first)| *sum += first * coefficient);
        }
        Ok(sums.iter().all(BigInt::is_zero))
    }

    /// A bound on every coefficient of the states' sums and of the counts, up to a length. It is the number
    /// of partial placements, times the most ways to finish one.
    fn most_placements(&self, length: usize) -> Result<BigInt> {
        let (Self { strip: Strip { budget, .. }, columns, .. }, exact) = (self, &Exact(0));
        let (mut sums, mut partial) =
            (columns.first_sums(exact, budget)?, self.short_counts(exact)?.into_iter().sum::<BigInt>());
        for _ in 0..=length / columns.endings.len() {
            partial += sums.iter().sum::<BigInt>();
            sums = forward(&columns.period, sums, exact, budget)?;
        }
        Ok(partial * columns.ending_sums(exact, budget)?.into_iter().flatten().fold(BigInt::one(), Ord::max))
    }

    fn reason(&self, Solution { states, .. }: &Solution) -> String {
        let (number, order) = (self.columns.states(), states.order() + states.regular_from());
        format!("the {number} states of the transfer matrix all obey one recurrence of order {order}")
    }
}

impl Strip<'_> {
    /// Returns `None` if there is no proof within about `most_steps`, which may be infinite.
    pub fn prove(&self, most_steps: f64) -> Result<Option<Proof>> {
        Counter::of(self, most_steps)?.map_or(Ok(None), |mut counter| counter.prove(most_steps))
    }

    /// The count of one long strip, with how it was found. It comes from a proved formula if that is quicker than
    /// to go through the columns. Returns `None` if there is no matrix that can be built in a small share of
    /// `most_steps`.
    pub fn count(&self, length: usize, most_steps: f64) -> Result<Option<(BigUint, String)>> {
        let counter = Counter::of(self, most_steps)?.filter(|counter| length >= counter.columns.first_length);
        let Some(mut counter) = counter else { return Ok(None) };
        let (more, endings) = (length - counter.columns.first_length, counter.columns.endings.len());
        let steps = counter.steps(more / endings);
        if steps > MIN_STEPS_FOR_PROOF
            && let Some(Proof { series, reason }) = counter.prove(steps)?
        {
            return Ok(Some((term(&series, length as u64, self.budget)?.into_parts().1, reason)));
        }
        let (columns, exact, budget) = (&counter.columns, &Exact(0), self.budget);
        let mut sums = columns.first_sums(exact, budget)?;
        budget.restart_progress();
        for _ in 0..more / endings {
            sums = forward(&columns.period, sums, exact, budget)?;
            budget.advance(endings as f64 / more as f64);
        }
        let count: BigInt = sums
            .iter()
            .zip(&columns.ending_sums(exact, budget)?[more % endings])
            .map(|(sum, rest)| sum * rest)
            .sum();
        Ok(Some((
            count.into_parts().1,
            format!("a power of a transfer matrix with {} states", columns.states()),
        )))
    }

    /// The generating function in two variables with its reason, by Kronecker substitution. The second variable is set to a power
    /// of 2, so large that the digits of each number are the coefficients of its polynomial. An identity of the
    /// numbers then holds for the polynomials too, provided that no coefficient in it can fill half a digit. If
    /// one could, the work is repeated with wider digits.
    pub fn prove_by_pieces(&self) -> Result<Option<(Bivariate, String)>> {
        let Some(mut counter) = Counter::of(self, f64::INFINITY)? else { return Ok(None) };
        counter.count_short_strips(Counted::EveryKind)?;
        let (mut bits, budget) = (FIRST_DIGIT_BITS, self.budget);
        while let Some(solution) = counter.solve(bits)? {
            let _digits = budget
                .lease((solution.states.bytes() + solution.count.bytes()).saturating_mul(DIGIT_COPIES))?;
            let [all, numerator, denominator] =
                [&solution.states.denominator, &solution.count.numerator, &solution.count.denominator]
                    .map(|list| list.iter().map(|entry| digits(entry.clone(), bits)).collect::<Vec<_>>());
            let size: BigInt =
                [&all, &numerator, &denominator].into_iter().flatten().flatten().map(BigInt::abs).sum();
            let needed = (size * counter.most_placements(solution.length)?).bits() as usize + 2;
            if needed <= bits {
                return Ok(Some((Bivariate { numerator, denominator }, counter.reason(&solution))));
            }
            bits = needed;
        }
        Ok(None)
    }
}
