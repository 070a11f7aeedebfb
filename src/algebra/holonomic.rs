//! Linear recurrences with polynomial coefficients, c₀(n)·a(n) + c₁(n)·a(n-1) + … = 0, and how to guess them.
//!
//! Each n gives one linear equation for the polynomials. Modulo a prime, their solutions form a module, and a basis
//! of least degrees is updated one equation at a time (Beckermann and Labahn, "Fraction-free computation of matrix
//! rational interpolants and matrix GCDs", 2000). With N terms and order r that takes O(r·N²) steps. The
//! coefficients are then rebuilt as fractions from several primes.

use std::collections::VecDeque;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Field;
use super::dense::{Dense, trimmed, value};
use crate::error::Result;

/// Rebuilding gives up after so many primes, which allow coefficients of about 600 digits.
const MOST_PRIMES: usize = 64;

/// A sequence that is given by a recurrence and its first terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Holonomic {
    /// c₀, c₁ and so on. They have no common factor, and the leading coefficient of c₀ is positive.
    pub coefficients: Vec<Dense>,
    /// The terms from n = 0, up to where the recurrence takes over.
    pub initial: Dense,
}

/// The solutions of the equations so far, for one order and one prime.
pub(crate) struct Interpolation {
    field: Field,
    basis: Vec<Solution>,
    /// The n of the next equation.
    next: usize,
}

struct Solution {
    /// By the power of n, and then by the polynomial.
    entries: Vec<u64>,
    /// How many terms, from n = 0, had been seen when it last changed. It has predicted all the later ones.
    seen: usize,
}

impl Interpolation {
    /// For the terms from n = `first` on.
    pub fn new(field: Field, order: usize, first: usize) -> Self {
        let next = first + order;
        let unit = |own| Solution { entries: (0..=order).map(|i| u64::from(i == own)).collect(), seen: next };
        Self { field, basis: (0..=order).map(unit).collect(), next }
    }

    pub fn order(&self) -> usize {
        self.basis.len() - 1
    }

    /// Adds the equations that these residues of the terms give, beyond those that have been added.
    pub fn extend(&mut self, residues: &[u64]) {
        while self.next < residues.len() {
            self.add_equation(&residues[self.next - self.order()..=self.next]);
            self.next += 1;
        }
    }

    /// Of the solutions that fail the equation, the one of least degree mends the others, and is then multiplied by
    /// the linear factor that vanishes at this n.
    fn add_equation(&mut self, window: &[u64]) {
        let (field, n, width) = (self.field, self.next as u64, window.len());
        let longest = self.basis.iter().map(|own| own.entries.len()).max().unwrap_or(0);
        let mut weights: Vec<u64> = window.iter().rev().copied().collect();
        (width..longest).for_each(|index| weights.push(field.times(weights[index - width], n)));
        let residuals: Vec<u64> = self.basis.iter().map(|own| field.dot(&own.entries, &weights)).collect();
        let failing = || (0..width).filter(|&index| residuals[index] != 0);
        let Some(pivot) = failing().min_by_key(|&index| self.basis[index].entries.len()) else { return };
        let entries = std::mem::take(&mut self.basis[pivot].entries);
        let scale = field.minus(0, field.inverse(residuals[pivot]));
        self.basis[pivot].entries = [&vec![0; width][..], &entries].concat();
        for index in failing() {
            let factor =
                if index == pivot { field.minus(0, n) } else { field.times(residuals[index], scale) };
            field.add_times(&mut self.basis[index].entries, factor, &entries);
            self.basis[index].seen = self.next + 1;
        }
    }

    fn oldest(&self) -> &Solution {
        self.basis.iter().min_by_key(|own| own.seen).expect("the basis is not empty")
    }

    /// The fewest terms, from n = 0, that determine a recurrence which all the later terms obey.
    pub fn seen(&self) -> usize {
        self.oldest().seen
    }

    /// That recurrence with no common factor, and with c₀ monic. A term that breaks a recurrence only multiplies it by a
    /// linear factor, which cancels here. There is none if c₀ or the last polynomial is 0.
    fn reduced(&self) -> Option<Vec<Vec<u64>>> {
        let (field, width, entries) = (self.field, self.basis.len(), &self.oldest().entries);
        let polynomials: Vec<Vec<u64>> =
            (0..width).map(|i| trimmed(entries[i..].iter().step_by(width).copied().collect())).collect();
        let leading = *polynomials[0].last().filter(|_| !polynomials[width - 1].is_empty())?;
        let common = polynomials.iter().fold(Vec::new(), |common, own| field.gcd(&common, own));
        let divisor = field.product(&common, &[field.times(leading, field.inverse(*common.last()?))]);
        Some(polynomials.iter().map(|own| field.divide(own, &divisor)[0].clone()).collect())
    }
}

impl Holonomic {
    /// The recurrence of this order that the terms from n = `first` up to `seen` determine, and that alone predicts those
    /// up to `end`. Returns `None` unless, in exact arithmetic, it gives every term from `seen` on.
    pub fn rebuilt(
        terms: &[BigInt],
        order: usize,
        [first, seen, end]: [usize; 3],
        check: &dyn Fn() -> Result<()>,
    ) -> Result<Option<Self>> {
        let (mut known, mut modulus) = (Vec::<Dense>::new(), BigInt::one());
        for field in Field::all().take(MOST_PRIMES) {
            check()?;
            let mut interpolation = Interpolation::new(field, order, first);
            interpolation.extend(&Vec::from_iter(terms[..end].iter().map(|term| field.of(term))));
            let Some(residues) = interpolation.reduced() else { break };
            // An unlucky prime finds other degrees.
            if !known.iter().map(Vec::len).eq(residues.iter().map(Vec::len)) {
                known = residues.iter().map(|own| vec![BigInt::ZERO; own.len()]).collect();
                modulus = BigInt::one();
            }
            let inverse = field.inverse(field.of(&modulus));
            for (entry, &residue) in known.iter_mut().flatten().zip(residues.iter().flatten()) {
                *entry += &modulus * field.times(field.minus(residue, field.of(entry)), inverse);
            }
            modulus *= field.0;
            let coefficients = without_denominators(&known, &modulus);
            let gives = |n: usize| {
                next_term(&coefficients, n, terms[..n].iter().rev()).is_some_and(|own| own == terms[n])
            };
            let from = (first + order..terms.len()).rfind(|&n| !gives(n)).map_or(first + order, |n| n + 1);
            if from <= seen {
                return Ok(Some(Self { coefficients, initial: terms[..from].to_vec() }));
            }
        }
        Ok(None)
    }

    pub fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The greatest degree of a coefficient.
    pub fn degree(&self) -> usize {
        self.coefficients.iter().map(Vec::len).max().unwrap_or(1) - 1
    }

    /// The terms from n = 0. They end where the recurrence gives no whole number.
    pub fn terms(&self) -> impl Iterator<Item = BigInt> {
        let mut recent = VecDeque::new();
        (0..usize::MAX).map_while(move |n| {
            let term =
                self.initial.get(n).cloned().or_else(|| next_term(&self.coefficients, n, recent.iter()))?;
            recent.push_front(term.clone());
            recent.truncate(self.order());
            Some(term)
        })
    }
}

/// a(n) from a(n-1), a(n-2) and so on, if the recurrence makes it a whole number.
fn next_term<'a>(
    coefficients: &[Dense],
    n: usize,
    earlier: impl Iterator<Item = &'a BigInt>,
) -> Option<BigInt> {
    let leading = Some(value(&coefficients[0], n)).filter(|leading| !leading.is_zero())?;
    let sum: BigInt = coefficients[1..].iter().zip(earlier).map(|(own, term)| value(own, n) * term).sum();
    let (quotient, remainder) = (-sum).div_rem(&leading);
    remainder.is_zero().then_some(quotient)
}

/// Reads each residue as a fraction whose parts are below the root of half the modulus, and multiplies all by their
/// least common denominator. The result is meaningless if the modulus is too small.
fn without_denominators(residues: &[Dense], modulus: &BigInt) -> Vec<Dense> {
    let (bound, mut common) = ((modulus / 2u8).sqrt(), BigInt::one());
    for residue in residues.iter().flatten() {
        // Euclid's algorithm keeps each remainder congruent to its cofactor times the residue.
        let (mut earlier, mut last) =
            ((modulus.clone(), BigInt::ZERO), (residue * &common % modulus, BigInt::one()));
        while last.0 > bound {
            let (times, remainder) = earlier.0.div_rem(&last.0);
            let next = (remainder, &earlier.1 - times * &last.1);
            earlier = std::mem::replace(&mut last, next);
        }
        common *= last.1.abs();
        if common > bound {
            break;
        }
    }
    let half = modulus / 2u8;
    let nearest = |residue: &BigInt| (residue * &common + &half) % modulus - &half;
    residues.iter().map(|own| own.iter().map(nearest).collect()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::problem::random::config(60))]

        #[test]
        fn a_recurrence_is_found_from_its_terms(
            others in vec(vec(1..99_999_999_999_999i64, 2..4), 1..4),
            initial in vec(1..999i64, 3..7),
        ) {
            let numbers = |list: Vec<i64>| list.into_iter().map(BigInt::from).collect::<Dense>();
            let coefficients = [vec![1]].into_iter().chain(others).map(numbers).collect();
            let sequence = Holonomic { coefficients, initial: numbers(initial) };
            let (terms, field): (Dense, _) = (sequence.terms().take(80).collect(), Field::all().next().unwrap());
            let mut interpolation = Interpolation::new(field, sequence.order(), 0);
            interpolation.extend(&Vec::from_iter(terms.iter().map(|term| field.of(term))));
            prop_assert!(interpolation.seen() < 40);
            let found = Holonomic::rebuilt(&terms, sequence.order(), [0, 40, 50], &|| Ok(())).unwrap().unwrap();
            prop_assert_eq!(&found.coefficients, &sequence.coefficients);
            prop_assert!(found.terms().take(120).eq(sequence.terms().take(120)));
        }
    }

    #[test]
    fn a_leading_coefficient_loses_its_denominators() {
        // The Catalan numbers, times 3n + 7.
        let binomial = |n: u32| num_integer::binomial(BigInt::from(2 * n), n.into());
        let terms: Dense = (0..40).map(|n| binomial(n) / (n + 1) * (3 * n + 7)).collect();
        let found = Holonomic::rebuilt(&terms, 1, [0, 12, 20], &|| Ok(())).unwrap().unwrap();
        // (n + 1)(3n + 4), and -2(2n - 1)(3n + 7).
        assert_eq!(found.coefficients, [[4, 7, 3], [14, -22, -12]].map(|own| own.map(BigInt::from)));
    }

    #[test]
    fn self_powers_have_no_recurrence() {
        let field = Field::all().next().unwrap();
        let residues: Vec<u64> = (0..100).map(|n| field.power(n, n)).collect();
        for order in 1..8 {
            let mut interpolation = Interpolation::new(field, order, 0);
            interpolation.extend(&residues);
            assert_eq!(interpolation.seen(), 100);
        }
    }
}
