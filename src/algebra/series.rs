//! Linear recurrent sequences, held as rational generating functions.
//!
//! A series is found from its first terms by the Berlekamp–Massey algorithm modulo several primes, or
//! directly if its poles are known. A single far term takes O(log n) products of polynomials (Bostan and
//! Mori, "A simple and fast algorithm for computing the N-th term of a linearly recurrent sequence", 2021).

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::dense::{Dense, bytes, checked_product, expansion, trimmed};
use super::poles::has_cyclotomic_factor;
use super::prime_field::Field;
use super::{Factor, Poles, factors};
use crate::error::Result;

/// A Toom–Cook multiplication holds about this many numbers as long as one factor, counting its result.
const MULTIPLICATION_COPIES: usize = 16;
/// Multiplying numbers of this length takes far longer than checking the time limit does.
const LONG_BITS: u64 = 1 << 12;
/// A fit gives up after one prime for every so many bits of the terms, and a few more. A prime has 62 bits,
/// so this allows coefficients about twice as long as the terms. Both are rough hand-set values.
const TERM_BITS_PER_PRIME: u64 = 30;
const EXTRA_PRIMES: usize = 4;

/// A generating function in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Series {
    pub numerator: Dense,
    /// Its constant term is 1.
    pub denominator: Dense,
    /// The denominator's factors, if they are known to be cyclotomic.
    pub poles: Option<Poles>,
}

impl Series {
    /// The sequence that begins with these terms, and from then on obeys the recurrence of these poles.
    /// Poles that cancel against the numerator are dropped.
    pub fn with_poles(terms: &[BigInt], mut poles: Poles, check: &dyn Fn() -> Result<()>) -> Result<Self> {
        let mut numerator = terms.to_vec();
        poles.multiply(&mut numerator, check)?;
        numerator = trimmed(numerator);
        for (&order, multiplicity) in &mut poles.0 {
            while *multiplicity > 0 && check().map(|()| has_cyclotomic_factor(&numerator, order))? {
                Poles([(order, 1)].into()).divide(&mut numerator, check)?;
                (numerator, *multiplicity) = (trimmed(numerator), *multiplicity - 1);
            }
        }
        poles.0.retain(|_, multiplicity| *multiplicity > 0);
        Ok(Self { numerator, denominator: poles.denominator(), poles: Some(poles) })
    }

    /// The series with the shortest recurrence that has these terms, or `None` unless at least `spare`
    /// terms remain beyond those that determine it.
    ///
    /// Denominators modulo successive primes are combined by the Chinese remainder theorem. Once a further
    /// prime changes nothing, the result is checked against the terms in exact arithmetic.
    pub fn fit(terms: &[BigInt], spare: usize, check: &dyn Fn() -> Result<()>) -> Result<Option<Self>> {
        let (mut guess, mut modulus) = (Dense::new(), BigInt::one());
        let bits = terms.iter().map(BigInt::bits).max().unwrap_or(0) + terms.len() as u64;
        for field in Field::all().take(EXTRA_PRIMES + (bits / TERM_BITS_PER_PRIME) as usize) {
            check()?;
            let residues =
                field.berlekamp_massey(&terms.iter().map(|term| field.of(term)).collect::<Vec<_>>());
            if 2 * (residues.len() - 1) + spare > terms.len() {
                break;
            }
            // An unlucky prime finds a shorter recurrence.
            if residues.len() > guess.len() {
                (guess, modulus) = (vec![BigInt::ZERO; residues.len()], BigInt::one());
            } else if residues.len() < guess.len() {
                continue;
            }
            let (inverse, mut is_stable) = (field.inverse(field.of(&modulus)), true);
            for (entry, residue) in guess.iter_mut().zip(residues) {
                let step = field.lift(field.times(field.minus(residue, field.of(entry)), inverse));
                is_stable &= step.is_zero();
                *entry += step * &modulus;
            }
            modulus *= field.0;
            let numerator =
                is_stable.then(|| checked_product(&guess, terms, terms.len(), check)).transpose()?;
            if let Some(numerator) = numerator.filter(|numerator| numerator.len() < guess.len()) {
                return Ok(Some(Self { numerator, denominator: trimmed(guess), poles: None }));
            }
        }
        Ok(None)
    }

    pub fn terms(&self) -> impl Iterator<Item = BigInt> {
        expansion(&self.numerator, &self.denominator)
    }

    /// The first so many of [`Self::terms`]. That is far quicker if the poles are known. `check` may stop the work.
    pub fn first_terms<E>(&self, length: usize, check: &dyn Fn() -> Result<(), E>) -> Result<Dense, E> {
        let Some(poles) = &self.poles else {
            return self.terms().take(length).map(|term| check().map(|()| term)).collect();
        };
        let mut terms: Dense = self.numerator.iter().take(length).cloned().collect();
        terms.resize(length, BigInt::ZERO);
        poles.divide(&mut terms, check).map(|()| terms)
    }

    /// The n-th term, by the Bostan–Mori algorithm. Multiplying P(x)/Q(x) above and below by Q(-x) makes
    /// the denominator even, so only the even or the odd half of the numerator matters, and n is halved.
    ///
    /// `reserve` is called often with the bytes that the present step may take, and may stop the work.
    pub fn term(&self, mut n: u64, mut reserve: impl FnMut(usize) -> Result<()>) -> Result<BigInt> {
        let (mut above, mut below) = (self.numerator.clone(), self.denominator.clone());
        while n > 0 {
            // The new coefficients are twice as long as the old, and a multiplication needs room of its own.
            let longest = above.iter().chain(&below).map(|entry| bytes([entry])).max().unwrap_or(0);
            let old_and_new = (bytes(&above) + bytes(&below)).saturating_mul(3);
            let needed = old_and_new.saturating_add(longest.saturating_mul(MULTIPLICATION_COPIES));
            let length = usize::try_from(n).map_or(usize::MAX, |n| n.saturating_add(1));
            let mut half = |of: &[BigInt], parity: usize| {
                let powers = (parity..length.min(of.len() + below.len() - 1)).step_by(2);
                let entry = |power| mirrored_product(of, &below, power, || reserve(needed));
                powers.map(entry).collect::<Result<Dense>>()
            };
            (above, below, n) = (half(&above, (n % 2) as usize)?, half(&below, 0)?, n / 2);
        }
        Ok(above.into_iter().next().unwrap_or_default())
    }

    /// The memory that the coefficients take.
    pub fn bytes(&self) -> usize {
        bytes(&self.numerator) + bytes(&self.denominator)
    }

    /// The order of the recurrence.
    pub fn order(&self) -> usize {
        self.denominator.len() - 1
    }

    /// The first n from which the closed form gives the terms.
    pub fn regular_from(&self) -> usize {
        self.numerator.len().saturating_sub(self.order())
    }

    pub fn factors(&self) -> Vec<Factor> {
        match &self.poles {
            Some(poles) => {
                poles.0.iter().map(|(&order, &exponent)| Factor::of_unity(order, exponent)).collect()
            }
            None => factors(self.denominator.clone()),
        }
    }

    /// The closed form at n = -1. The denominator's leading coefficient must be 1 or -1.
    pub fn at_minus_one(&self) -> BigInt {
        // The closed form's function is the proper fraction that is left when the numerator is divided by the denominator.
        // Its expansion in 1/x has the values at negative n, with their signs changed. So the answer is minus the
        // coefficient of 1/x in the expansion of the whole function.
        let leading = &self.denominator[self.order()];
        let reversed = |of: &Dense| -> Dense { of.iter().rev().map(|entry| entry * leading).collect() };
        let Some(place) = self.numerator.len().checked_sub(self.order()) else { return BigInt::ZERO };
        -expansion(&reversed(&self.numerator), &reversed(&self.denominator)).nth(place).unwrap_or_default()
    }
}

/// The coefficient of x^`power` in a(x)·b(-x). `check` is called before each multiplication of long numbers.
fn mirrored_product(
    a: &[BigInt],
    b: &[BigInt],
    power: usize,
    mut check: impl FnMut() -> Result<()>,
) -> Result<BigInt> {
    check()?;
    let mut sum = BigInt::ZERO;
    for (index, b) in b.iter().enumerate().take(power + 1).filter(|(_, b)| !b.is_zero()) {
        let Some(a) = a.get(power - index) else { continue };
        if b.bits() > LONG_BITS {
            check()?;
        }
        sum = if index % 2 == 0 { sum + a * b } else { sum - a * b };
    }
    Ok(sum)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::problem::random::config(200))]

        #[test]
        fn a_series_is_found_from_its_terms(above in vec(-9..9i64, 0..9), below in vec(-99_999_999_999..99_999_999_999i64, 0..6)) {
            let [numerator, denominator] = [above, [vec![1], below].concat()].map(|list| trimmed(list.into_iter().map(BigInt::from).collect()));
            let terms: Dense = expansion(&numerator, &denominator).take(40).collect();
            let series = Series::fit(&terms[..21], 5, &|| Ok(())).unwrap().unwrap();
            prop_assert!(series.terms().take(40).eq(terms.iter().cloned()) && series.denominator.len() <= denominator.len());
            prop_assert_eq!(&series.term(37, |_| Ok(())).unwrap(), &terms[37]);
        }
    }

    #[test]
    fn factorials_have_no_linear_recurrence() {
        let terms: Dense = (0..30).map(|n| (1..=n).map(BigInt::from).product()).collect();
        assert_eq!(Series::fit(&terms, 1, &|| Ok(())), Ok(None));
    }
}
