//! Polynomials from their values modulo small primes.
//!
//! Every variable becomes a power of one variable, so far apart that no two terms meet (Kronecker's substitution). That
//! polynomial is evaluated at 0, 1, 2 and so on, and interpolated for each prime. The Chinese remainder theorem gives
//! the coefficients. There is one prime more than their bound needs, so a wrong residue all but surely breaks the bound.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::algebra::{Field, Polynomial, Powers, from_residues};
use crate::engine::Survey;
use crate::error::{Error, Result};
use crate::model::{Model, Slot};
use crate::run::Budget;

/// Each prime has more than so many bits, and the sum of two residues fits 32.
const PRIME_BITS: u64 = 30;

/// The value for the i-th prime is the i-th digit of a coefficient, in this many bits. So the units add up.
const DIGIT_BITS: usize = 64;

pub(super) fn primes(number: usize) -> Vec<Field> {
    Field::below(1 << (PRIME_BITS + 1)).take(number).collect()
}

/// The primes that numbers of so many bits need, and a spare one.
pub(super) fn primes_for(bits: u64) -> usize {
    bits.div_ceil(PRIME_BITS) as usize + 1
}

/// An upper bound on the bits of the sum of all coefficients. A clique holds one of its slots, or none.
pub(super) fn bits_of_total(survey: &Survey) -> u64 {
    let cliques = survey.clique_partitions.iter().flat_map(|(_, partitions)| partitions[0].members());
    let choices =
        |clique: Vec<Slot>| clique.iter().map(|&slot| survey.model.factor(&[slot])).sum::<BigUint>() + 1u8;
    cliques.map(choices).product::<BigUint>().bits()
}

/// The substitution of one variable for all.
pub(super) struct Points {
    /// For each kind: the greatest common divisor of its slots' powers, and the number of its multiples that can occur.
    kinds: Vec<(u32, usize)>,
}

impl Points {
    pub fn of(survey: &Survey) -> Self {
        let model = survey.model;
        let mut kinds = vec![(1, 1); model.tallies.len()];
        for (kind, partitions) in
            survey.clique_partitions.iter().filter(|(kind, _)| model.tallies[*kind].counted)
        {
            let slots = model.slots().filter(|&slot| model.kind(slot) == *kind);
            let divisor = slots.fold(0, |divisor, slot| model.power(slot).gcd(&divisor));
            kinds[*kind] = (divisor, 1 + (partitions[0].capacity / divisor) as usize);
        }
        Self { kinds }
    }

    /// The number of terms that can occur, which is also that of the points.
    pub fn len(&self) -> usize {
        self.kinds.iter().fold(1, |points, &(_, powers)| points.saturating_mul(powers))
    }

    /// The power of the one variable that a slot weighs.
    pub fn power(&self, model: &Model, slot: Slot) -> u64 {
        let earlier: usize = self.kinds[..model.kind(slot)].iter().map(|&(_, powers)| powers).product();
        earlier as u64 * u64::from(model.power(slot) / self.kinds[model.kind(slot)].0)
    }

    /// The powers of the kinds that a power of the one variable stands for.
    fn powers(&self, mut power: usize) -> Powers {
        let own = |&(divisor, powers): &(u32, usize)| {
            let own = power % powers;
            power /= powers;
            own as u32 * divisor
        };
        self.kinds.iter().map(own).collect()
    }
}

/// The term that holds a value at a point, modulo the prime with this number.
pub(super) fn term(model: &Model, point: usize, prime: usize, value: u64) -> (Powers, BigUint) {
    (model.power_of(0, point as u32), BigUint::from(value) << (DIGIT_BITS * prime))
}

/// The model's polynomial within its quotas, from the sum of every [`term`].
pub(super) fn from_values(
    values: &Polynomial,
    model: &Model,
    points: &Points,
    number: usize,
    budget: &Budget,
) -> Result<Polynomial> {
    let digits: Vec<Vec<u64>> = (0..points.len() as u32)
        .map(|point| values.coefficient(&model.power_of(0, point)).to_u64_digits())
        .collect();
    let mut residues = Vec::new();
    for (prime, field) in primes(number).into_iter().enumerate() {
        let values = digits.iter().map(|digits| digits.get(prime).map_or(0, |digit| digit % field.0));
        budget.check()?;
        residues.push((field.interpolate(values.collect()), field.0));
    }
    let mut polynomial = Polynomial::ZERO;
    for power in 0..points.len() {
        let coefficient =
            from_residues(residues.iter().map(|(coefficients, prime)| (coefficients[power], *prime)));
        if coefficient.bits() > PRIME_BITS * (number as u64 - 1) {
            return Err(Error::Disagreement(
                "the count modulo a spare prime does not fit the other residues".into(),
            ));
        }
        let powers = points.powers(power);
        if model.tallies.iter().zip(&powers).all(|(tally, &power)| tally.degrees.contains(power)) {
            polynomial.add_term(powers, coefficient);
        }
    }
    Ok(polynomial)
}
