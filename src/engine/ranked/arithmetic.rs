//! What a word of a table holds: one limb of a whole number, or a residue.

use std::ops::BitOr;

use bytemuck::Pod;

/// The bytes of a whole register, which are two cache lines.
pub(super) const REGISTER_BYTES: usize = 128;

/// The words in a whole register.
pub(super) const fn width<A: Arithmetic>() -> usize {
    REGISTER_BYTES / size_of::<A::Word>()
}

/// The operations on words. They have no branches, so that loops over them become vector instructions.
pub(super) trait Arithmetic: Copy + Send + Sync {
    type Word: Pod + Send + Sync + From<u32> + Into<u64> + BitOr<Output = Self::Word>;

    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;

    /// A factor in the form that [`Self::times`] takes.
    fn prepare(self, factor: u32) -> [Self::Word; 2];

    fn times(self, word: Self::Word, factor: [Self::Word; 2]) -> Self::Word;

    /// The word that a pass starts from, given the table's word and that of the limb below. `masks` has all bits
    /// set for each of the two that exists.
    fn carried(self, words: [Self::Word; 2], masks: [u64; 2]) -> Self::Word;

    /// The bits that a limb stands for.
    fn radix(self) -> u32;
}

/// Whole numbers, in limbs with spare bits. A pass carries once, as it reads: it keeps `radix` bits of a limb, and adds
/// the rest of the limb below. That is under 2^(radix + 1), and the spare bits hold all that one pass can add.
#[derive(Clone, Copy)]
pub(super) struct Limbs {
    radix: u32,
}

impl Limbs {
    /// For passes that multiply the largest word by at most `growth`. There are none if a carry could exceed a limb.
    pub fn for_growth(growth: f64) -> Option<Self> {
        let spare = (growth as u64).checked_next_power_of_two()?.ilog2();
        (spare < 32).then(|| Self { radix: 63 - spare })
    }
}

impl Arithmetic for Limbs {
    type Word = u64;

    /// Only the lanes of a register that are not in use can wrap around.
    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    fn prepare(self, factor: u32) -> [u64; 2] {
        assert!(factor <= 1, "only residues take weights");
        [u64::from(factor).wrapping_neg(), 0]
    }

    #[inline(always)]
    fn times(self, word: u64, [mask, _]: [u64; 2]) -> u64 {
        word & mask
    }

    #[inline(always)]
    fn carried(self, [own, below]: [u64; 2], masks: [u64; 2]) -> u64 {
        (own & masks[0] & ((1 << self.radix) - 1)).wrapping_add((below & masks[1]) >> self.radix)
    }

    fn radix(self) -> u32 {
        self.radix
    }
}

/// Residues modulo a prime below 2^31.
#[derive(Clone, Copy)]
pub(super) struct Residues(pub u32);

impl Residues {
    /// Of a number below twice the prime.
    #[inline(always)]
    fn reduced(self, number: u32) -> u32 {
        number.min(number.wrapping_sub(self.0))
    }
}

impl Arithmetic for Residues {
    type Word = u32;

    #[inline(always)]
    fn add(self, a: u32, b: u32) -> u32 {
        self.reduced(a.wrapping_add(b))
    }

    /// Shoup's form: the factor, and its ratio to the prime in 32 bits.
    fn prepare(self, factor: u32) -> [u32; 2] {
        [factor, ((u64::from(factor) << 32) / u64::from(self.0)) as u32]
    }

    /// The ratio gives the quotient by the prime, or one less.
    #[inline(always)]
    fn times(self, word: u32, [factor, ratio]: [u32; 2]) -> u32 {
        let quotient = (u64::from(word).wrapping_mul(ratio.into()) >> 32) as u32;
        self.reduced(word.wrapping_mul(factor).wrapping_sub(quotient.wrapping_mul(self.0)))
    }

    #[inline(always)]
    fn carried(self, [own, _]: [u32; 2], _: [u64; 2]) -> u32 {
        own
    }

    fn radix(self) -> u32 {
        32
    }
}
