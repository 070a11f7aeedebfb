//! Dense polynomials in a few variables, cut off above a top power of each variable.
//!
//! Coefficients are residues modulo a power of 2, in a fixed number of words, so arithmetic allocates nothing. A
//! signed sum may wrap round on the way, and is still exact if its result is a natural number that fits.

use num_bigint::BigUint;

use super::Powers;

/// The bits for one exponent in a packed monomial. The highest is set when the exponent has passed its top.
const FIELD_BITS: usize = 16;

/// The coefficients of a polynomial one after another, each with its lowest word first. Trailing zero coefficients
/// may be left out.
pub(crate) type Truncated = Vec<u64>;

/// The monomials that are kept, numbered in mixed radix, so that the index of a product is the sum of the indices.
pub(crate) struct Truncation {
    tops: Powers,
    /// The number of words in a coefficient.
    pub words: usize,
    /// For each index, its exponents side by side in one word.
    packed: Vec<u128>,
    /// Added to packed exponents, it sets the highest bit of each field that is past its top.
    bias: u128,
    highest_bits: u128,
}

/// Adds or subtracts a multiple of a number, modulo the length of the sum.
#[inline]
fn add_multiple(sum: &mut [u64], number: &[u64], times: u64, is_negative: bool) {
    // Subtracting is adding to the complement.
    let (flip, mut carry) = (if is_negative { u64::MAX } else { 0 }, 0);
    for (sum, &word) in sum.iter_mut().zip(number) {
        let wide = u128::from(word) * u128::from(times) + u128::from(*sum ^ flip) + carry;
        (*sum, carry) = (wide as u64 ^ flip, wide >> u64::BITS);
    }
}

impl Truncation {
    /// For results below 2^`bits`. Returns `None` if a polynomial would take more than `most` words, or if there
    /// are too many variables to pack.
    pub fn new(tops: Powers, bits: usize, most: usize) -> Option<Self> {
        let (limit, words) = (1u32 << (FIELD_BITS - 2), bits / u64::BITS as usize + 1);
        let fits = tops.len() <= u128::BITS as usize / FIELD_BITS && tops.iter().all(|&top| top < limit);
        let length = tops.iter().try_fold(words, |length, &top| length.checked_mul(top as usize + 1));
        length.filter(|&length| fits && length <= most)?;
        let (mut packed, mut bias, mut highest_bits) = (vec![0], 0, 0);
        for (shift, &top) in (0..).step_by(FIELD_BITS).zip(&tops) {
            let raised = |power: u32| packed.iter().map(move |lower| lower | u128::from(power) << shift);
            packed = (0..=top).flat_map(raised).collect();
            bias |= u128::from(2 * limit - 1 - top) << shift;
            highest_bits |= u128::from(2 * limit) << shift;
        }
        Some(Self { tops, words, packed, bias, highest_bits })
    }

    /// The number of monomials.
    pub fn len(&self) -> usize {
        self.packed.len()
    }

    pub fn one(&self) -> Truncated {
        (0..self.words).map(|word| u64::from(word == 0)).collect()
    }

    /// The exponents and the coefficient of each term.
    pub fn terms(&self, polynomial: &[u64]) -> impl Iterator<Item = (Powers, BigUint)> {
        polynomial.chunks_exact(self.words).zip(&self.packed).map(|(words, packed)| {
            let powers =
                (0..self.tops.len()).map(|variable| u32::from((packed >> (FIELD_BITS * variable)) as u16));
            (
                powers.collect(),
                BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect()),
            )
        })
    }

    /// Adds a power of one variable, unless that is cut off.
    pub fn add_power(&self, sum: &mut Truncated, variable: usize, power: u32) {
        if power <= self.tops[variable] {
            let stride: usize = self.tops[..variable].iter().map(|&top| top as usize + 1).product();
            let first = self.words * stride * power as usize;
            sum.resize(sum.len().max(first + self.words), 0);
            add_multiple(&mut sum[first..], &self.one(), 1, false);
        }
    }

    /// Adds the product of two polynomials and a number. It is quickest if `b` has few words that are not 0.
    pub fn add_product(&self, sum: &mut Truncated, a: &[u64], b: &[u64], times: i32) {
        let words = self.words;
        sum.resize(sum.len().max((self.len() * words).min((a.len() + b.len()).saturating_sub(words))), 0);
        let zeros = a.iter().take_while(|&&word| word == 0).count() / words;
        for (place, &word) in b.iter().enumerate().filter(|(_, word)| **word != 0) {
            let (index, shift) = (place / words, place % words);
            let (wide, biased) =
                (u128::from(word) * u128::from(times.unsigned_abs()), self.packed[index] + self.bias);
            let terms = sum
                .chunks_exact_mut(words)
                .skip(index)
                .zip(a.chunks_exact(words))
                .zip(&self.packed)
                .skip(zeros);
            for ((sum, a), _) in terms.filter(|(_, packed)| (*packed + biased) & self.highest_bits == 0) {
                add_multiple(&mut sum[shift..], a, wide as u64, times < 0);
                if wide >> u64::BITS != 0 {
                    add_multiple(&mut sum[shift + 1..], a, (wide >> u64::BITS) as u64, times < 0);
                }
            }
        }
    }

    pub fn product(&self, a: &[u64], b: &[u64]) -> Truncated {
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
        let truncation = Truncation::new(vec![1, 2], 8, 6).unwrap();
        let mut sum = truncation.one();
        (0..2).for_each(|variable| truncation.add_power(&mut sum, variable, 1));
        let cube = truncation.product(&truncation.product(&sum, &sum), &sum);
        assert_eq!(cube, [1, 3, 3, 6, 3, 3]);
        assert_eq!(truncation.terms(&cube).last(), Some((vec![1, 2], 3u8.into())));
        assert!(Truncation::new(vec![1, 2], 8, 5).is_none());
    }

    #[test]
    fn a_sum_that_is_negative_on_the_way_ends_exact() {
        let truncation = Truncation::new(vec![0], 250, 4).unwrap();
        let (large, mut sum) = ([u64::MAX, 7, 0, 0], Truncated::new());
        [-5, i32::MAX].into_iter().for_each(|times| truncation.add_product(&mut sum, &large, &large, times));
        let expected = ((BigUint::from(8u8) << 64u8) - 1u8).pow(2) * (i32::MAX as u32 - 5);
        assert_eq!(truncation.terms(&sum).next().unwrap().1, expected);
    }
}
