//! Eight words at a time: a set of slots, or a number for each of eight children.

use std::array::from_fn;

use crate::engine::simd::{Isa, Portable};

pub(super) const WORDS: usize = 8;

pub(super) type Words = [u64; WORDS];

/// Each operation works word by word.
pub(super) trait Wide: Isa {
    type Vector: Copy;

    fn vector(self, words: Words) -> Self::Vector;
    fn words(self, vector: Self::Vector) -> Words;
    fn splat(self, word: u64) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn count_ones(self, vector: Self::Vector) -> Self::Vector;
    fn is_zero(self, vector: Self::Vector) -> bool;
}

/// An instruction set with no vector popcount, whose vectors are left to the compiler.
trait Narrow: Isa {}

impl Narrow for Portable {}

macro_rules! by_word {
    ($($name:ident: $rule:expr),+) => {$(
        #[inline(always)]
        fn $name(self, mut a: Words, b: Words) -> Words {
            for word in 0..WORDS {
                a[word] = $rule(a[word], b[word]);
            }
            a
        }
    )+};
}

impl<I: Narrow> Wide for I {
    type Vector = Words;

    by_word!(
        and: std::ops::BitAnd::bitand,
        or: std::ops::BitOr::bitor,
        xor: std::ops::BitXor::bitxor,
        add: u64::wrapping_add,
        min: u64::min,
        max: u64::max
    );

    #[inline(always)]
    fn vector(self, words: Words) -> Words {
        words
    }

    #[inline(always)]
    fn words(self, vector: Words) -> Words {
        vector
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Words {
        [word; WORDS]
    }

    #[inline(always)]
    fn count_ones(self, mut vector: Words) -> Words {
        for word in &mut vector {
            *word = word.count_ones().into();
        }
        vector
    }

    #[inline(always)]
    fn is_zero(self, vector: Words) -> bool {
        vector.iter().fold(0, |any, word| any | word) == 0
    }
}

/// The first words, padded with 0.
#[inline(always)]
pub(super) fn padded(words: &[u64]) -> Words {
    from_fn(
        #[inline(always)]
        |word| words.get(word).copied().unwrap_or(0),
    )
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Narrow, Wide, Words};
    use crate::engine::simd::{Avx2, Avx512};

    impl Narrow for Avx2 {}

    macro_rules! by_instruction {
        ($($name:ident($($argument:ident),+): $instruction:ident),+) => {$(
            #[inline(always)]
            fn $name(self, $($argument: __m512i),+) -> __m512i {
                // SAFETY: the token shows that the processor has the instruction.
                unsafe { $instruction($($argument),+) }
            }
        )+};
    }

    impl Wide for Avx512 {
        type Vector = __m512i;

        by_instruction!(
            and(a, b): _mm512_and_si512,
            or(a, b): _mm512_or_si512,
            xor(a, b): _mm512_xor_si512,
            add(a, b): _mm512_add_epi64,
            min(a, b): _mm512_min_epu64,
            max(a, b): _mm512_max_epu64,
            count_ones(vector): _mm512_popcnt_epi64
        );

        #[inline(always)]
        fn vector(self, words: Words) -> __m512i {
            // SAFETY: both are any 512 bits.
            unsafe { transmute(words) }
        }

        #[inline(always)]
        fn words(self, vector: __m512i) -> Words {
            // SAFETY: both are any 512 bits.
            unsafe { transmute(vector) }
        }

        #[inline(always)]
        fn splat(self, word: u64) -> __m512i {
            // SAFETY: the token shows that the processor has the instruction.
            unsafe { _mm512_set1_epi64(word.cast_signed()) }
        }

        #[inline(always)]
        fn is_zero(self, vector: __m512i) -> bool {
            // SAFETY: the token shows that the processor has the instruction.
            unsafe { _mm512_test_epi64_mask(vector, vector) == 0 }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::simd::{Simd, with_isa};

    fn results<I: Wide>(isa: I, a: Words, b: Words) -> ([Words; 8], [bool; 2]) {
        let (word, a, b) = (a[0], isa.vector(a), isa.vector(b));
        let pairs = [I::and, I::or, I::xor, I::add, I::min, I::max].map(|rule| rule(isa, a, b));
        let all = [&pairs[..], &[isa.count_ones(a), isa.splat(word)]].concat();
        (from_fn(|index| isa.words(all[index])), [isa.is_zero(a), isa.is_zero(isa.xor(a, a))])
    }

    proptest! {
        #![proptest_config(crate::problem::random::config(100))]

        #[test]
        fn every_instruction_set_agrees_with_plain_words(a: Words, b: Words) {
            for simd in Simd::available() {
                prop_assert_eq!(with_isa!(simd, isa => results(isa, a, b)), results(Portable, a, b));
            }
        }
    }
}
