//! Arithmetic modulo a prime with no division (Montgomery, "Modular multiplication without trial division", 1985).
//!
//! A residue x is held as x·2^64. The primes are small enough that 32 products can be added before one reduction.

use super::Field;

/// A prime field whose residues are in Montgomery's form.
#[derive(Clone, Copy)]
pub(crate) struct Montgomery {
    pub prime: u64,
    /// The inverse of the prime modulo 2^64.
    inverse: u64,
    /// The residue of 1.
    pub one: u64,
    /// 2^192 modulo the prime.
    cube: u64,
}

/// The inverse of an odd number modulo 2^64. Each step of Newton's iteration doubles the bits that are right.
pub(super) fn inverse_of_odd(odd: u64) -> u64 {
    (0..5).fold(odd, |inverse, _| inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse))))
}

impl Montgomery {
    /// Each prime has more than so many bits.
    const BITS: u64 = 58;

    /// How many of [`Self::all`] have a product of more than so many bits.
    pub fn needed_for(bits: u64) -> usize {
        (bits / Self::BITS) as usize + 1
    }

    /// The fields of the primes below 2^59, from the largest down. Checkpoints hold residues modulo these.
    pub fn all() -> impl Iterator<Item = Self> {
        Field::below(2 << Self::BITS).map(|field| Self {
            prime: field.0,
            inverse: inverse_of_odd(field.0),
            one: field.power(2, 64),
            cube: field.power(2, 192),
        })
    }

    /// The residue for a sum of at most 32 products of residues.
    #[inline(always)]
    pub fn reduce(self, products: u128) -> u64 {
        let multiple = u128::from((products as u64).wrapping_mul(self.inverse)) * u128::from(self.prime);
        self.minus((products >> 64) as u64, (multiple >> 64) as u64)
    }

    /// The residue of an integer of at most 114 bits, divided by 2^128. That is enough where only ratios matter.
    #[inline(always)]
    pub fn in_proportion(self, integer: i128) -> u64 {
        self.reduce((integer + (i128::from(self.prime) << 57)) as u128)
    }

    /// The residue of an integer of at most 114 bits.
    #[inline(always)]
    pub fn of(self, integer: i128) -> u64 {
        self.times(self.in_proportion(integer), self.cube)
    }

    /// The least natural number with this residue.
    pub fn least(self, residue: u64) -> u64 {
        self.reduce(residue.into())
    }

    #[inline(always)]
    pub fn plus(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.prime))
    }

    #[inline(always)]
    pub fn minus(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b).min(a.wrapping_sub(b).wrapping_add(self.prime))
    }

    #[inline(always)]
    pub fn times(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }

    /// The sum of the products of at most 32 pairs.
    #[inline(always)]
    pub fn dot<'a>(self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        self.reduce(pairs.map(|(&a, &b)| u128::from(a) * u128::from(b)).sum())
    }

    /// Inverts all these residues for the price of one inversion. If one is 0, it changes nothing and returns `None`.
    pub fn invert_all(self, residues: &mut [u64]) -> Option<()> {
        let mut product = self.one;
        let before = |&residue: &u64| {
            let next = self.times(product, residue);
            std::mem::replace(&mut product, next)
        };
        let products: Vec<u64> = residues.iter().map(before).collect();
        (product != 0).then_some(())?;
        // This is Fermat's little theorem.
        let mut inverse = (0..=Self::BITS).rev().fold(self.one, |power, bit| {
            let square = self.times(power, power);
            if (self.prime - 2) >> bit & 1 == 1 { self.times(square, product) } else { square }
        });
        for (residue, before) in residues.iter_mut().zip(products).rev() {
            (*residue, inverse) = (self.times(inverse, before), self.times(inverse, *residue));
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn residues_agree_with_division() {
        for field in Montgomery::all().take(3) {
            let plain = |integer: i128| integer.rem_euclid(field.prime.into()) as u64;
            let integers = [1, -1, 7, (1 << 114) - 1, 1 - (1 << 114), i128::from(field.prime) - 1];
            let mut inverses = integers.map(|integer| field.of(integer));
            field.invert_all(&mut inverses).unwrap();
            for (integer, inverse) in integers.into_iter().zip(inverses) {
                assert_eq!(field.least(field.of(integer)), plain(integer));
                assert_eq!(field.times(field.of(integer), inverse), field.one);
            }
            let largest = [field.prime - 1; 32];
            let square = field.times(largest[0], largest[0]);
            assert_eq!(field.dot(largest.iter().zip(&largest)), field.times(square, field.of(32)));
            assert_eq!(field.invert_all(&mut [field.one, 0]), None);
        }
    }
}
