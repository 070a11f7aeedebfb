//! Bit slices: one bit for each of 512 keys, in eight lanes.
//!
//! Every intrinsic here is safe to call because `self` proves that the processor has it.

#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

#[cfg(target_arch = "x86_64")]
use crate::engine::simd::{Avx2, Avx512};
use crate::engine::simd::{Isa, Portable};

pub(super) type Lanes = [u64; 8];

pub(super) trait Slices: Isa {
    type Slice: Copy;

    fn slice(self, lanes: Lanes) -> Self::Slice;
    fn lanes(self, slice: Self::Slice) -> Lanes;
    fn or(self, a: Self::Slice, b: Self::Slice) -> Self::Slice;
    /// Adds the number of bits in each lane to its sum.
    fn add_ones(self, sums: Self::Slice, slice: Self::Slice) -> Self::Slice;
    /// In each run of twice `SIZE` bits, swaps the upper half of `a` with the lower half of `b`.
    fn swap<const SIZE: u32>(self, a: Self::Slice, b: Self::Slice) -> [Self::Slice; 2];

    /// Transposes the 64×64 bits of each lane, by swapping ever smaller corners.
    #[inline(always)]
    fn transpose(self, slices: &mut [Self::Slice; 64]) {
        macro_rules! eight {
            ($first:expr, $apart:literal) => {{
                let rows = &mut slices[$first..][..7 * $apart + 1];
                let [a, e] = self.swap::<{ 4 * $apart }>(rows[0], rows[4 * $apart]);
                let [b, f] = self.swap::<{ 4 * $apart }>(rows[$apart], rows[5 * $apart]);
                let [c, g] = self.swap::<{ 4 * $apart }>(rows[2 * $apart], rows[6 * $apart]);
                let [d, h] = self.swap::<{ 4 * $apart }>(rows[3 * $apart], rows[7 * $apart]);
                let ([a, c], [b, d]) = (self.swap::<{ 2 * $apart }>(a, c), self.swap::<{ 2 * $apart }>(b, d));
                let ([e, g], [f, h]) = (self.swap::<{ 2 * $apart }>(e, g), self.swap::<{ 2 * $apart }>(f, h));
                [rows[0], rows[$apart]] = self.swap::<$apart>(a, b);
                [rows[2 * $apart], rows[3 * $apart]] = self.swap::<$apart>(c, d);
                [rows[4 * $apart], rows[5 * $apart]] = self.swap::<$apart>(e, f);
                [rows[6 * $apart], rows[7 * $apart]] = self.swap::<$apart>(g, h);
            }};
        }
        for first in 0..8 {
            eight!(first, 8);
        }
        for first in 0..8 {
            eight!(8 * first, 1);
        }
    }
}

/// The lower half of each run of twice so many bits.
#[inline(always)]
const fn lower(size: u32) -> u64 {
    u64::MAX / ((1 << size) + 1)
}

impl Slices for Portable {
    type Slice = Lanes;

    #[inline(always)]
    fn slice(self, lanes: Lanes) -> Lanes {
        lanes
    }

    #[inline(always)]
    fn lanes(self, slice: Lanes) -> Lanes {
        slice
    }

    #[inline(always)]
    fn or(self, a: Lanes, b: Lanes) -> Lanes {
        std::array::from_fn(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    fn add_ones(self, sums: Lanes, slice: Lanes) -> Lanes {
        std::array::from_fn(|lane| sums[lane] + u64::from(slice[lane].count_ones()))
    }

    #[inline(always)]
    fn swap<const SIZE: u32>(self, a: Lanes, b: Lanes) -> [Lanes; 2] {
        let change = |lane: usize| (a[lane] >> SIZE ^ b[lane]) & lower(SIZE);
        [
            std::array::from_fn(|lane| a[lane] ^ change(lane) << SIZE),
            std::array::from_fn(|lane| b[lane] ^ change(lane)),
        ]
    }
}

#[cfg(target_arch = "x86_64")]
impl Slices for Avx512 {
    type Slice = __m512i;

    #[inline(always)]
    fn slice(self, lanes: Lanes) -> __m512i {
        // SAFETY: both are any 64 bytes.
        unsafe { transmute(lanes) }
    }

    #[inline(always)]
    fn lanes(self, slice: __m512i) -> Lanes {
        // SAFETY: both are any 64 bytes.
        unsafe { transmute(slice) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: see the module's comment.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn add_ones(self, sums: __m512i, slice: __m512i) -> __m512i {
        // SAFETY: see the module's comment.
        unsafe { _mm512_add_epi64(sums, _mm512_popcnt_epi64(slice)) }
    }

    #[inline(always)]
    fn swap<const SIZE: u32>(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        /// The second operand where the first is set, and elsewhere the third.
        const SELECT: i32 = 0xCA;
        // SAFETY: see the module's comment.
        unsafe {
            let lower = _mm512_set1_epi64(lower(SIZE) as i64);
            [
                _mm512_ternarylogic_epi64::<SELECT>(lower, a, _mm512_slli_epi64::<SIZE>(b)),
                _mm512_ternarylogic_epi64::<SELECT>(lower, _mm512_srli_epi64::<SIZE>(a), b),
            ]
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl Slices for Avx2 {
    type Slice = [__m256i; 2];

    #[inline(always)]
    fn slice(self, lanes: Lanes) -> Self::Slice {
        // SAFETY: both are any 64 bytes.
        unsafe { transmute(lanes) }
    }

    #[inline(always)]
    fn lanes(self, slice: Self::Slice) -> Lanes {
        // SAFETY: both are any 64 bytes.
        unsafe { transmute(slice) }
    }

    #[inline(always)]
    fn or(self, a: Self::Slice, b: Self::Slice) -> Self::Slice {
        // SAFETY: see the module's comment.
        unsafe { [_mm256_or_si256(a[0], b[0]), _mm256_or_si256(a[1], b[1])] }
    }

    /// Each half of a byte looks its bits up.
    #[inline(always)]
    fn add_ones(self, mut sums: Self::Slice, slice: Self::Slice) -> Self::Slice {
        // SAFETY: see the module's comment.
        unsafe {
            let ones =
                _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let low = _mm256_set1_epi8(15);
            for half in 0..2 {
                let lows = _mm256_shuffle_epi8(ones, _mm256_and_si256(slice[half], low));
                let highs =
                    _mm256_shuffle_epi8(ones, _mm256_and_si256(_mm256_srli_epi16::<4>(slice[half]), low));
                sums[half] = _mm256_add_epi64(
                    sums[half],
                    _mm256_sad_epu8(_mm256_add_epi8(lows, highs), _mm256_setzero_si256()),
                );
            }
            sums
        }
    }

    #[inline(always)]
    fn swap<const SIZE: u32>(self, mut a: Self::Slice, mut b: Self::Slice) -> [Self::Slice; 2] {
        // SAFETY: see the module's comment.
        unsafe {
            let (lower, size) = (_mm256_set1_epi64x(lower(SIZE) as i64), _mm_set1_epi64x(SIZE.into()));
            for half in 0..2 {
                let change =
                    _mm256_and_si256(_mm256_xor_si256(_mm256_srl_epi64(a[half], size), b[half]), lower);
                (a[half], b[half]) = (
                    _mm256_xor_si256(a[half], _mm256_sll_epi64(change, size)),
                    _mm256_xor_si256(b[half], change),
                );
            }
            [a, b]
        }
    }
}
