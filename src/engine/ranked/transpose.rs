//! Transposes square tiles of words, whose rows have 32 bytes.

use crate::engine::simd::{Isa, Portable};

/// One row of a tile: four words of 64 bits, or eight of 32.
pub(super) type Row = [u64; 4];

pub(super) trait Transpose: Isa {
    #[inline(always)]
    fn transpose_4(self, rows: [Row; 4]) -> [Row; 4] {
        let mut columns = rows;
        for index in 0..16 {
            columns[index % 4][index / 4] = rows[index / 4][index % 4];
        }
        columns
    }

    #[inline(always)]
    fn transpose_8(self, rows: [Row; 8]) -> [Row; 8] {
        let rows: [[u32; 8]; 8] = bytemuck::cast(rows);
        let mut columns = rows;
        for index in 0..64 {
            columns[index % 8][index / 8] = rows[index / 8][index % 8];
        }
        bytemuck::cast(columns)
    }
}

impl Transpose for Portable {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Row, Transpose};
    use crate::engine::simd::{Avx2, Avx512};

    /// Interleaves the 64-bit words of two pairs of rows, and then exchanges their halves.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn of_wide_words([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
        let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
        [
            _mm256_permute2x128_si256::<0x20>(ab_even, cd_even),
            _mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd),
            _mm256_permute2x128_si256::<0x31>(ab_even, cd_even),
            _mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd),
        ]
    }

    /// Interleaving two rows makes wide words, each with two words of one column.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn of_narrow_words([a, b, c, d, e, f, g, h]: [__m256i; 8]) -> [__m256i; 8] {
        let (low, high) = (|a, b| _mm256_unpacklo_epi32(a, b), |a, b| _mm256_unpackhi_epi32(a, b));
        let [zero, one, four, five] = of_wide_words([low(a, b), low(c, d), low(e, f), low(g, h)]);
        let [two, three, six, seven] = of_wide_words([high(a, b), high(c, d), high(e, f), high(g, h)]);
        [zero, one, two, three, four, five, six, seven]
    }

    macro_rules! by_avx2 {
        ($($isa:ty),+) => {$(
            impl Transpose for $isa {
                #[inline(always)]
                fn transpose_4(self, rows: [Row; 4]) -> [Row; 4] {
                    // SAFETY: the token proves AVX2, which AVX-512 includes.
                    cast(unsafe { of_wide_words(cast(rows)) })
                }

                #[inline(always)]
                fn transpose_8(self, rows: [Row; 8]) -> [Row; 8] {
                    // SAFETY: the token proves AVX2, which AVX-512 includes.
                    cast(unsafe { of_narrow_words(cast(rows)) })
                }
            }
        )+};
    }
    by_avx2!(Avx2, Avx512);
}
