//! Stream compaction of keys: copies the keys that have none of some bits, and changes their bits on the way.
//!
//! Every intrinsic here is safe to call because `self` proves that the processor has it.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use num_traits::PrimInt;

#[cfg(target_arch = "x86_64")]
use crate::engine::simd::{Avx2, Avx512};
use crate::engine::simd::{Isa, Portable};
use crate::error::Result;
use crate::run::Lease;

/// A vector store may overhang the end of the keys that are written by so many keys.
pub(super) const SLACK: usize = 8;

/// A placement of some rows of one half, as 64 or 128 bits.
pub(super) trait Key: PrimInt + Default {
    const WORDS: usize = size_of::<Self>() / 8;
    fn of(bits: u128) -> Self;
    /// A word of the key, counted from the lowest and modulo the number of words.
    fn word(self, index: usize) -> u64;
}

impl Key for u64 {
    fn of(bits: u128) -> Self {
        bits as u64
    }

    #[inline(always)]
    fn word(self, _: usize) -> u64 {
        self
    }
}

impl Key for u128 {
    fn of(bits: u128) -> Self {
        bits
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        (self >> (index % 2 * 64)) as u64
    }
}

/// A key passes if it has no bit of `test`, and is then written as `key & keep | add`.
pub(super) struct Filter<K> {
    pub test: K,
    pub keep: K,
    pub add: K,
}

/// Lengthens a list, if need be, to take so many keys from [`Filtering::filter`].
#[inline(always)]
pub(super) fn make_room<K: Key>(list: &mut Vec<K>, keys: usize, lease: &mut Lease) -> Result<()> {
    #[cold]
    fn grow<K: Key>(list: &mut Vec<K>, length: usize, lease: &mut Lease) -> Result<()> {
        lease.grow((length - list.len()) * size_of::<K>())?;
        list.reserve_exact(length - list.len());
        list.resize(length, K::zero());
        Ok(())
    }
    if keys + SLACK > list.len() { grow(list, (keys + SLACK) / 2 * 3, lease) } else { Ok(()) }
}

pub(super) trait Filtering: Isa {
    /// Writes the keys that pass, in order, and says how many they are.
    fn filter<K: Key>(self, keys: &[K], filter: &Filter<K>, passed: &mut [K]) -> usize;
}

impl Filtering for Portable {
    #[inline(always)]
    fn filter<K: Key>(self, keys: &[K], filter: &Filter<K>, passed: &mut [K]) -> usize {
        // The masks and each block of keys are copied first, so that no load waits for an earlier store.
        let (&Filter { test, keep, add }, mut length) = (filter, 0);
        // A closure would be called for each key where the code is optimised for size, as it is for a browser.
        macro_rules! pass {
            ($($key:ident),+) => {$(
                passed[length] = $key & keep | add;
                length += usize::from($key & test == K::zero());
            )+};
        }
        let (blocks, rest) = keys.as_chunks::<4>();
        for &[a, b, c, d] in blocks {
            pass!(a, b, c, d);
        }
        for &key in rest {
            pass!(key);
        }
        length
    }
}

/// A key of two words, or two copies of a key of one word.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn both<K: Key>(key: K) -> __m128i {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe { _mm_set_epi64x(key.word(1) as i64, key.word(0) as i64) }
}

/// From a mask of the words that pass, the mask of the words whose whole key passes.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn whole<K: Key>(words: u32) -> u32 {
    if K::WORDS == 1 { words } else { (words & words >> 1 & 0x55) * 3 }
}

// Both kernels read eight vectors before they write one. Where a load waits for the address of each
// earlier store, as under many hypervisors, that is three times as fast.
#[cfg(target_arch = "x86_64")]
impl Filtering for Avx512 {
    #[inline(always)]
    fn filter<K: Key>(self, keys: &[K], filter: &Filter<K>, passed: &mut [K]) -> usize {
        assert!(keys.len() + SLACK <= passed.len());
        let (from, to, words) =
            (keys.as_ptr().cast::<i64>(), passed.as_mut_ptr().cast::<i64>(), keys.len() * K::WORDS);
        // SAFETY: loads past the end are masked, and no more words are kept than were read, so a store
        // ends within the slack.
        unsafe {
            let test = _mm512_broadcast_i32x4(both(filter.test));
            let (keep, add) =
                (_mm512_broadcast_i32x4(both(filter.keep)), _mm512_broadcast_i32x4(both(filter.add)));
            let mut length = 0;
            macro_rules! pass {
                ($at:expr, $valid:expr, $($vector:ident $index:literal),+) => {
                    $(let $vector = _mm512_maskz_loadu_epi64($valid[$index], from.wrapping_add($at + 8 * $index));)+
                    $(let passing = whole::<K>(_mm512_mask_testn_epi64_mask($valid[$index], $vector, test).into());
                    let moved = _mm512_or_si512(_mm512_and_si512($vector, keep), add);
                    _mm512_storeu_si512(to.add(length).cast(), _mm512_mask_compress_epi64(moved, passing as u8, moved));
                    length += passing.count_ones() as usize;)+
                };
            }
            for block in 0..words / 64 {
                pass!(64 * block, [u8::MAX; 8], a 0, b 1, c 2, d 3, e 4, f 5, g 6, h 7);
            }
            let (at, valid) = (words / 64 * 64, ((1u64 << (words % 64)) - 1).to_le_bytes());
            match words % 64 {
                ..=8 => {
                    pass!(at, valid, a 0);
                }
                9..=32 => {
                    pass!(at, valid, a 0, b 1, c 2, d 3);
                }
                _ => {
                    pass!(at, valid, a 0, b 1, c 2, d 3, e 4, f 5, g 6, h 7);
                }
            }
            length / K::WORDS
        }
    }
}

/// For each set of four words, the permutation of half words that packs them.
#[cfg(target_arch = "x86_64")]
static PACKINGS: [[u32; 8]; 16] = {
    let mut packings = [[0; 8]; 16];
    let mut entry = 0;
    while entry < 16 * 8 {
        let (set, half) = (entry / 8, entry % 8);
        if set >> (half / 2) & 1 == 1 {
            packings[set][2 * (set & ((1usize << (half / 2)) - 1)).count_ones() as usize + half % 2] =
                half as u32;
        }
        entry += 1;
    }
    packings
};

#[cfg(target_arch = "x86_64")]
impl Filtering for Avx2 {
    #[inline(always)]
    fn filter<K: Key>(self, keys: &[K], filter: &Filter<K>, passed: &mut [K]) -> usize {
        assert!(keys.len() + SLACK <= passed.len());
        let (from, to, words) =
            (keys.as_ptr().cast::<i64>(), passed.as_mut_ptr().cast::<i64>(), keys.len() * K::WORDS);
        // SAFETY: loads past the end are masked, and no more words are kept than were read, so a store
        // ends within the slack.
        unsafe {
            let test = _mm256_broadcastsi128_si256(both(filter.test));
            let (keep, add) = (
                _mm256_broadcastsi128_si256(both(filter.keep)),
                _mm256_broadcastsi128_si256(both(filter.add)),
            );
            let mut length = 0;
            macro_rules! pass {
                ($valid:expr, $($vector:ident $index:literal),+) => {$(
                    let clear = _mm256_cmpeq_epi64(_mm256_and_si256($vector, test), _mm256_setzero_si256());
                    let passing = whole::<K>(_mm256_movemask_pd(_mm256_castsi256_pd(clear)) as u32 & $valid >> (4 * $index));
                    let packing = _mm256_loadu_si256(PACKINGS[passing as usize % 16].as_ptr().cast());
                    let $vector = (_mm256_permutevar8x32_epi32(_mm256_or_si256(_mm256_and_si256($vector, keep), add), packing), passing);)+
                    $(_mm256_storeu_si256(to.add(length).cast(), $vector.0);
                    length += $vector.1.count_ones() as usize;)+
                };
            }
            macro_rules! all {
                ($at:expr, $($vector:ident $index:literal),+) => {
                    $(let $vector = _mm256_loadu_si256(from.add($at + 4 * $index).cast());)+
                    pass!(u32::MAX, $($vector $index),+);
                };
            }
            macro_rules! last {
                ($at:expr, $($vector:ident $index:literal),+) => {{
                    let left = _mm256_set1_epi64x((words - $at) as i64);
                    $(let lanes = _mm256_set_epi64x(4 * $index + 3, 4 * $index + 2, 4 * $index + 1, 4 * $index);
                    let $vector = _mm256_maskload_epi64(from.wrapping_add($at + 4 * $index), _mm256_cmpgt_epi64(left, lanes));)+
                    pass!((1u32 << (words - $at)) - 1, $($vector $index),+);
                }};
            }
            for block in 0..words / 32 {
                all!(32 * block, a 0, b 1, c 2, d 3, e 4, f 5, g 6, h 7);
            }
            let at = words / 32 * 32;
            match words % 32 {
                ..=4 => last!(at, a 0),
                5..=16 => last!(at, a 0, b 1, c 2, d 3),
                _ => last!(at, a 0, b 1, c 2, d 3, e 4, f 5, g 6, h 7),
            }
            length / K::WORDS
        }
    }
}
