//! Arithmetic in a prime field of one word, polynomials over it, and the Berlekamp–Massey algorithm.
//!
//! Polynomials list their coefficients from the lowest power up. Products and divisions take quadratic time.

use num_bigint::BigInt;
use num_integer::Integer;

use super::dense::trimmed;

/// The integers modulo a prime below 2^62.
#[derive(Clone, Copy)]
pub(crate) struct Field(pub u64);

impl Field {
    /// The fields of the primes below 2^62, from the largest down.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::below(1 << 62)
    }

    /// The fields of the primes between 37 and an even limit, from the largest down. The Miller–Rabin test is
    /// deterministic below 2^64 with the first twelve primes as bases.
    pub fn below(limit: u64) -> impl Iterator<Item = Self> {
        (19..limit / 2).rev().map(|half| Self(2 * half + 1)).filter(|field| {
            let twos = (field.0 - 1).trailing_zeros();
            [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().all(|base| {
                let first = field.power(base, (field.0 - 1) >> twos);
                let mut squares = std::iter::successors(Some(first), |&last| Some(field.times(last, last)));
                first == 1 || squares.by_ref().take(twos as usize).any(|square| square == field.0 - 1)
            })
        })
    }

    /// The residue of an integer.
    pub fn of(self, number: &BigInt) -> u64 {
        number.mod_floor(&self.0.into()).try_into().expect("a residue fits a word")
    }

    /// The number nearest 0 with this residue.
    pub fn lift(self, residue: u64) -> BigInt {
        BigInt::from(residue) - if residue > self.0 / 2 { self.0 } else { 0 }
    }

    pub fn minus(self, a: u64, b: u64) -> u64 {
        if a >= b { a - b } else { a + self.0 - b }
    }

    /// a·b + c.
    pub fn mul_add(self, a: u64, b: u64, c: u64) -> u64 {
        ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(self.0)) as u64
    }

    pub fn times(self, a: u64, b: u64) -> u64 {
        self.mul_add(a, b, 0)
    }

    pub fn power(self, base: u64, exponent: u64) -> u64 {
        (0..64).rev().fold(1, |power, bit| {
            self.times(self.times(power, power), if exponent >> bit & 1 == 1 { base } else { 1 })
        })
    }

    /// By Fermat's little theorem.
    pub fn inverse(self, a: u64) -> u64 {
        self.power(a, self.0 - 2)
    }

    /// Adds `factor` times `terms` to `sum`, up to the length of the shorter.
    pub fn add_times(self, sum: &mut [u64], factor: u64, terms: &[u64]) {
        sum.iter_mut().zip(terms).for_each(|(sum, &term)| *sum = self.mul_add(factor, term, *sum));
    }

    /// The sum of the products, up to the length of the shorter list. Eight products fit in 128 bits.
    pub fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        a.chunks(8).zip(b.chunks(8)).fold(0, |sum, (a, b)| {
            let products = a.iter().zip(b).map(|(&a, &b)| u128::from(a) * u128::from(b));
            ((products.sum::<u128>() + u128::from(sum)) % u128::from(self.0)) as u64
        })
    }

    pub fn product(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut product = vec![0; a.len() + b.len()];
        (0..).zip(a).for_each(|(power, &a)| self.add_times(&mut product[power..], a, b));
        trimmed(product)
    }

    /// The coefficients of the polynomial with these values at 0, 1, 2 and so on, by Newton's divided differences.
    pub fn interpolate(self, mut terms: Vec<u64>) -> Vec<u64> {
        for order in 1..terms.len() {
            let inverse = self.inverse(order as u64);
            for index in (order..terms.len()).rev() {
                terms[index] = self.times(self.minus(terms[index], terms[index - 1]), inverse);
            }
        }
        for point in (0..terms.len()).rev() {
            for index in point + 1..terms.len() {
                terms[index - 1] = self.mul_add(self.minus(0, point as u64), terms[index], terms[index - 1]);
            }
        }
        terms
    }

    /// Long division of polynomials, giving the quotient and the remainder.
    pub fn divide(self, dividend: &[u64], divisor: &[u64]) -> [Vec<u64>; 2] {
        let (mut rest, degree) = (dividend.to_vec(), divisor.len() - 1);
        let (mut quotient, inverse) =
            (vec![0; rest.len().saturating_sub(degree)], self.inverse(divisor[degree]));
        for power in (0..quotient.len()).rev() {
            quotient[power] = self.times(rest[power + degree], inverse);
            self.add_times(&mut rest[power..], self.minus(0, quotient[power]), divisor);
        }
        [quotient, trimmed(rest)]
    }

    /// Euclid's algorithm on polynomials. The result need not be monic.
    pub fn gcd(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let (mut a, mut b) = (a.to_vec(), trimmed(b.to_vec()));
        while !b.is_empty() {
            let [_, rest] = self.divide(&a, &b);
            (a, b) = (b, rest);
        }
        a
    }

    /// The shortest linear recurrence of some terms, in quadratic time (Massey, "Shift-register synthesis
    /// and BCH decoding", 1969).
    ///
    /// The result is the connection polynomial, whose constant term is 1. Its length is one more than the
    /// number of initial terms that the recurrence needs, so its highest coefficients may be 0.
    pub fn berlekamp_massey(self, terms: &[u64]) -> Vec<u64> {
        let (mut current, mut earlier, mut gap, mut scale) = (vec![1], vec![1], 1, 1);
        for known in 0..terms.len() {
            let discrepancy = current
                .iter()
                .zip(terms[..=known].iter().rev())
                .fold(0, |sum, (&a, &b)| self.mul_add(a, b, sum));
            if discrepancy != 0 {
                let (factor, old) = (self.minus(0, self.times(discrepancy, scale)), current.clone());
                let grows = 2 * (current.len() - 1) <= known;
                current.resize(if grows { known + 3 - current.len() } else { current.len() }, 0);
                self.add_times(current.get_mut(gap..).unwrap_or_default(), factor, &earlier);
                if grows {
                    (earlier, gap, scale) = (old, 0, self.inverse(discrepancy));
                }
            }
            gap += 1;
        }
        current
    }
}
