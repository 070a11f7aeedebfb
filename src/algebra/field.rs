//! Numbers and polynomials modulo a prime.

use num_bigint::BigInt;
use num_integer::Integer;

use super::dense::trimmed;

/// The integers modulo a prime below 2^62.
#[derive(Clone, Copy)]
pub(super) struct Field(pub u64);

impl Field {
    /// The largest, descending. These bases make Miller and Rabin's test exact within a word.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..1u64 << 61).rev().map(|half| Self(2 * half + 1)).filter(|field| {
            let twos = (field.0 - 1).trailing_zeros();
            [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().all(|base| {
                let first = field.power(base, (field.0 - 1) >> twos);
                let mut squares = std::iter::successors(Some(first), |&last| Some(field.times(last, last)));
                first == 1 || squares.by_ref().take(twos as usize).any(|square| square == field.0 - 1)
            })
        })
    }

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
    fn fused(self, a: u64, b: u64, c: u64) -> u64 {
        ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(self.0)) as u64
    }

    pub fn times(self, a: u64, b: u64) -> u64 {
        self.fused(a, b, 0)
    }

    fn power(self, base: u64, exponent: u64) -> u64 {
        (0..64).rev().fold(1, |power, bit| {
            self.times(self.times(power, power), if exponent >> bit & 1 == 1 { base } else { 1 })
        })
    }

    pub fn inverse(self, a: u64) -> u64 {
        self.power(a, self.0 - 2)
    }

    /// Adds a multiple of `terms` to `sum`, as far as both go.
    pub fn add_times(self, sum: &mut [u64], factor: u64, terms: &[u64]) {
        sum.iter_mut().zip(terms).for_each(|(sum, &term)| *sum = self.fused(factor, term, *sum));
    }

    pub fn product(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut product = vec![0; a.len() + b.len()];
        (0..).zip(a).for_each(|(power, &a)| self.add_times(&mut product[power..], a, b));
        trimmed(product)
    }

    /// The quotient and the remainder.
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

    pub fn gcd(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let (mut a, mut b) = (a.to_vec(), trimmed(b.to_vec()));
        while !b.is_empty() {
            let [_, rest] = self.divide(&a, &b);
            (a, b) = (b, rest);
        }
        a
    }

    /// The shortest recurrence of some terms, by Berlekamp and Massey: a polynomial that begins with 1
    /// and has one more entry than the recurrence needs first terms. Its top entries may be 0.
    pub fn recurrence(self, terms: &[u64]) -> Vec<u64> {
        let (mut current, mut earlier, mut gap, mut scale) = (vec![1], vec![1], 1, 1);
        for known in 0..terms.len() {
            let error = current
                .iter()
                .zip(terms[..=known].iter().rev())
                .fold(0, |sum, (&a, &b)| self.fused(a, b, sum));
            if error != 0 {
                let (factor, old) = (self.minus(0, self.times(error, scale)), current.clone());
                let grows = 2 * (current.len() - 1) <= known;
                current.resize(if grows { known + 3 - current.len() } else { current.len() }, 0);
                self.add_times(current.get_mut(gap..).unwrap_or_default(), factor, &earlier);
                if grows {
                    (earlier, gap, scale) = (old, 0, self.inverse(error));
                }
            }
            gap += 1;
        }
        current
    }
}
