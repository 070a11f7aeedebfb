//! Dense polynomials in a few variables over the integers, cut off above a top power of each variable.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::Powers;

/// The bits for one exponent in a packed monomial. The highest is set when the exponent has passed its top.
const FIELD_BITS: usize = 16;

/// The coefficients of a polynomial, in the order of [`Truncation::powers`]. Trailing zeros may be left out.
pub(crate) type Truncated = Vec<BigInt>;

/// The monomials that are kept, numbered in mixed radix, so that the index of a product is the sum of the indices.
pub(crate) struct Truncation {
    tops: Powers,
    /// For each index, its exponents side by side in one word.
    packed: Vec<u128>,
    /// Added to packed exponents, it sets the highest bit of each field that is past its top.
    bias: u128,
    highest_bits: u128,
}

impl Truncation {
    /// Returns `None` if there would be more than `most` monomials, or too many variables to pack.
    pub fn new(tops: Powers, most: usize) -> Option<Self> {
        let limit = 1u32 << (FIELD_BITS - 2);
        let fits = tops.len() <= u128::BITS as usize / FIELD_BITS && tops.iter().all(|&top| top < limit);
        let length = tops.iter().try_fold(1usize, |length, &top| length.checked_mul(top as usize + 1));
        length.filter(|&length| fits && length <= most)?;
        let (mut packed, mut bias, mut highest_bits) = (vec![0], 0, 0);
        for (shift, &top) in (0..).step_by(FIELD_BITS).zip(&tops) {
            let raised = |power: u32| packed.iter().map(move |lower| lower | u128::from(power) << shift);
            packed = (0..=top).flat_map(raised).collect();
            bias |= u128::from(2 * limit - 1 - top) << shift;
            highest_bits |= u128::from(2 * limit) << shift;
        }
        Some(Self { tops, packed, bias, highest_bits })
    }

    pub fn len(&self) -> usize {
        self.packed.len()
    }

    pub fn powers(&self, index: usize) -> Powers {
        let field = |variable: usize| u32::from((self.packed[index] >> (FIELD_BITS * variable)) as u16);
        (0..self.tops.len()).map(field).collect()
    }

    /// Adds a multiple of a power of one variable, unless that is cut off.
    pub fn add_power(&self, sum: &mut Truncated, variable: usize, power: u32, coefficient: i64) {
        if power <= self.tops[variable] {
            let stride: usize = self.tops[..variable].iter().map(|&top| top as usize + 1).product();
            let index = stride * power as usize;
            sum.resize(sum.len().max(index + 1), BigInt::ZERO);
            sum[index] += coefficient;
        }
    }

    /// Adds the product of two polynomials and a number.
    pub fn add_product(&self, sum: &mut Truncated, a: &[BigInt], b: &[BigInt], times: i64) {
        sum.resize(sum.len().max(self.len().min((a.len() + b.len()).saturating_sub(1))), BigInt::ZERO);
        for (i, b) in b.iter().enumerate().filter(|(_, b)| !b.is_zero()) {
            let (factor, biased) = (b * times, self.packed[i] + self.bias);
            let is_one = factor.is_one();
            for ((sum, a), packed) in sum.iter_mut().skip(i).zip(a).zip(&self.packed) {
                match (packed + biased) & self.highest_bits {
                    0 if is_one => *sum += a,
                    0 if !a.is_zero() => *sum += a * &factor,
                    _ => {}
                }
            }
        }
    }

    pub fn product(&self, a: &[BigInt], b: &[BigInt]) -> Truncated {
        let mut product = Truncated::new();
        self.add_product(&mut product, a, b, 1);
        product
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_that_is_cut_off_does_not_carry_into_the_next_variable() {
        let truncation = Truncation::new(vec![1, 2], 6).unwrap();
        let mut sum = vec![BigInt::one()];
        (0..2).for_each(|variable| truncation.add_power(&mut sum, variable, 1, 1));
        let cube = truncation.product(&truncation.product(&sum, &sum), &sum);
        assert_eq!(cube, [1, 3, 3, 6, 3, 3].map(BigInt::from));
        assert_eq!(truncation.powers(5), [1, 2]);
        assert!(Truncation::new(vec![1, 2], 5).is_none());
    }
}
