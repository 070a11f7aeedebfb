//! The states of the frontier engine, kept in the order of a hash so that equal ones meet.
//!
//! The hash is a bijection, so it replaces the key. Hashes are spread evenly, so two rounds of a radix sort
//! nearly sort them: the first into shards that fit a cache, and the second into buckets of about one entry.
//! Threads share the work of each round. The order depends only on the set of keys, as a replay needs.

use super::product::{Product, Stepper};
use crate::engine::transfer::{Addition, Program, SHARD, States, Stretch, fit, join, threads};
use crate::error::Result;
use crate::run::{Budget, Lease};

/// An odd multiplier, and its inverse modulo 2^64.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const INVERSE: u64 = 0xf1de_83e1_9937_733d;

/// The old states are cut into at most so many chunks, and the new ones into at most so many shards.
const MOST_CHUNKS: usize = 256;
const MOST_SHARDS: usize = 1 << 12;

/// The bytes leased for an old state, and for each word of its key. They cover two entries, two additions, and
/// the copies of the new keys, with the spare capacity that lists keep.
pub(super) const BYTES_PER_STATE: usize = 32;
pub(super) const BYTES_PER_KEY_WORD: usize = 64;

/// Mixes the later words of a key.
#[inline(always)]
fn mixed(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash: u64, &word| (hash.rotate_left(29) ^ word).wrapping_mul(MULTIPLIER))
}

/// Replaces the first word of a key by a hash of the whole key.
#[inline(always)]
fn scramble(key: &mut [u64]) {
    let word = key[0] ^ mixed(&key[1..]);
    key[0] = (word ^ word >> 32).wrapping_mul(MULTIPLIER);
}

#[inline(always)]
fn unscramble(key: &mut [u64]) {
    let word = key[0].wrapping_mul(INVERSE);
    key[0] = word ^ word >> 32 ^ mixed(&key[1..]);
}

pub(super) struct HashedKeys<'a> {
    product: &'a Product,
    /// The scrambled keys, in ascending order.
    keys: Vec<u64>,
    chunks: Vec<Chunk>,
    /// The new keys of each shard.
    fresh: Vec<Vec<u64>>,
    /// The buffers of each thread.
    scratches: Vec<Scratch>,
    lease: Lease,
    budget: &'a Budget,
}

/// The successors of some consecutive old states, in the order of their shards. Each *entry* is a scrambled
/// key, and then a word with the [`Addition`] that leads to it.
#[derive(Default)]
struct Chunk {
    entries: Vec<u64>,
    /// For each shard, the index of its first entry, and last the number of entries.
    starts: Vec<u32>,
}

struct Scratch {
    entries: Vec<u64>,
    starts: Vec<u32>,
    lease: Lease,
}

impl<'a> HashedKeys<'a> {
    pub fn new(product: &'a Product, budget: &'a Budget) -> Result<Self> {
        // The key of zeros is its own hash.
        let (keys, lease) = (vec![0; product.key_words()], budget.lease(0)?);
        Ok(Self {
            product,
            keys,
            chunks: Vec::new(),
            fresh: Vec::new(),
            scratches: Vec::new(),
            lease,
            budget,
        })
    }
}

impl States for HashedKeys<'_> {
    fn key_words(&self) -> usize {
        self.product.key_words()
    }

    fn words(&self) -> &[u64] {
        &self.keys
    }

    fn restore(&mut self, words: &[u64]) -> Result<()> {
        self.lease.cover(size_of_val(words))?;
        self.keys = words.to_vec();
        Ok(())
    }

    fn retain(&mut self, kept: &[bool]) {
        let (words, mut length) = (self.key_words(), 0);
        for state in (0..kept.len()).filter(|&state| kept[state]) {
            self.keys.copy_within(state * words..(state + 1) * words, length);
            length += words;
        }
        self.keys.truncate(length);
    }

    fn advance(&mut self, turn: usize, program: &mut Program) -> Result<()> {
        let (old, words, budget) = (self.len(), self.key_words(), self.budget);
        self.lease.cover(old.saturating_mul(BYTES_PER_STATE + BYTES_PER_KEY_WORD * words))?;
        let stepper = self.product.stepper(turn, old);
        let shards = (2 * old / SHARD).next_power_of_two().min(MOST_SHARDS);
        let chunk_states = (SHARD / 2).max(old.div_ceil(MOST_CHUNKS));
        let threads = threads(shards, budget);
        while self.scratches.len() < threads {
            self.scratches.push(Scratch { entries: Vec::new(), starts: Vec::new(), lease: budget.lease(0)? });
        }

        self.chunks.resize_with(old.div_ceil(chunk_states), Chunk::default);
        let chunks = self.keys.chunks(chunk_states * words).zip(&mut self.chunks).enumerate();
        budget.deal(&mut self.scratches[..threads], chunks, |scratch, (index, (keys, chunk))| {
            scratch.make_room(2 * (keys.len() / words) * (words + 1))?;
            // Most keys have one word or two, and those cases are compiled on their own.
            match words {
                1 => scratch.expand(&stepper, keys, index * chunk_states, shards, chunk, 1),
                2 => scratch.expand(&stepper, keys, index * chunk_states, shards, chunk, 2),
                _ => scratch.expand(&stepper, keys, index * chunk_states, shards, chunk, words),
            }
            Ok(())
        })?;

        program.stretches.resize_with(shards, Stretch::default);
        self.fresh.resize_with(shards, Vec::new);
        let (chunks, outputs) = (&self.chunks, program.stretches.iter_mut().zip(&mut self.fresh).enumerate());
        budget.deal(&mut self.scratches[..threads], outputs, |scratch, (shard, (stretch, keys))| {
            let own = |chunk: &'_ Chunk| {
                (chunk.starts[shard] as usize * (words + 1), chunk.starts[shard + 1] as usize * (words + 1))
            };
            let parts: Vec<&[u64]> =
                chunks.iter().map(|chunk| &chunk.entries[own(chunk).0..own(chunk).1]).collect();
            scratch.make_room(parts.iter().map(|part| part.len()).sum())?;
            match words {
                1 => scratch.merge(&parts, shards, stretch, keys, 1),
                2 => scratch.merge(&parts, shards, stretch, keys, 2),
                _ => scratch.merge(&parts, shards, stretch, keys, words),
            }
            Ok(())
        })?;

        program.states = program.stretches.iter().map(|stretch| stretch.states).sum();
        join(&mut self.fresh, &mut self.keys, budget)
    }
}

impl Scratch {
    /// Gives the entries this length, and any contents.
    fn make_room(&mut self, length: usize) -> Result<()> {
        if length > self.entries.capacity() {
            self.lease.refit(&mut self.entries, length)?;
        }
        self.entries.resize(length, 0);
        Ok(())
    }

    /// Fills a chunk with the successors of some keys, the first of which is the old state `first`.
    #[inline(always)]
    fn expand(
        &mut self,
        stepper: &Stepper,
        keys: &[u64],
        first: usize,
        shards: usize,
        chunk: &mut Chunk,
        words: usize,
    ) {
        let mut buffer = [0; 3 * super::product::WIDEST / 64];
        let (key, next) = buffer[..3 * words].split_at_mut(words);
        let mut length = 0;
        for (state, scrambled) in (first..).zip(keys.chunks_exact(words)) {
            key.copy_from_slice(scrambled);
            unscramble(key);
            stepper.successors(key, next);
            for (places, next) in [false, true].into_iter().zip(next.chunks_exact(words)) {
                // Every successor is written, and one that is rejected is then overwritten. This needs no branch.
                let entry = &mut self.entries[length..][..words + 1];
                entry[..words].copy_from_slice(next);
                scramble(&mut entry[..words]);
                entry[words] = Addition::of(state, places).word();
                length += (words + 1) * usize::from(next[0] & 1 == 0);
            }
        }
        fit(&mut chunk.entries, length, 0);
        distribute(&[&self.entries[..length]], [1, shards], &mut chunk.entries, &mut chunk.starts, words);
    }

    /// Sorts the entries of one shard, and makes a new state of each run of equal keys.
    #[inline(always)]
    fn merge(
        &mut self,
        parts: &[&[u64]],
        shards: usize,
        stretch: &mut Stretch,
        keys: &mut Vec<u64>,
        words: usize,
    ) {
        let (entries, size) = (&mut self.entries[..], words + 1);
        let number = entries.len() / size;
        distribute(parts, [shards, 2 * number.next_power_of_two()], entries, &mut self.starts, words);
        // An insertion sort finishes the buckets. It is stable, so a state's additions stay in their order.
        for next in 1..number {
            let mut at = next * size;
            while at > 0 && is_less(&entries[at..][..words], &entries[at - size..][..words]) {
                let (before, after) = entries[at - size..at + size].split_at_mut(size);
                before.swap_with_slice(after);
                at -= size;
            }
        }
        fit(keys, number * words, 0);
        fit(&mut stretch.additions, number, Addition::NONE);
        let (mut states, mut last) = (0, None::<&[u64]>);
        for (entry, addition) in entries.chunks_exact(size).zip(&mut stretch.additions) {
            let key = &entry[..words];
            let opens = last.is_none_or(|last| is_less(last, key));
            keys[states * words..][..words].copy_from_slice(key);
            *addition = Addition::from_word(entry[words]).opening(opens);
            (states, last) = (states + usize::from(opens), Some(key));
        }
        keys.truncate(states * words);
        stretch.states = states;
    }
}

#[inline(always)]
fn is_less(a: &[u64], b: &[u64]) -> bool {
    if a.len() == 1 || a[0] != b[0] { a[0] < b[0] } else { a[1..] < b[1..] }
}

/// One stable round of a radix sort. The hashes of the entries all lie in one of `earlier` equal ranges, which is
/// cut into `buckets` more. Both are powers of 2. `starts` gets the index of each bucket's first entry.
#[inline(always)]
fn distribute(
    parts: &[&[u64]],
    [earlier, buckets]: [usize; 2],
    sorted: &mut [u64],
    starts: &mut Vec<u32>,
    words: usize,
) {
    let (size, used, shift) = (words + 1, earlier.ilog2(), 63 - buckets.ilog2());
    let bucket = |entry: &[u64]| (entry[0] << used >> 1 >> shift) as usize;
    starts.clear();
    starts.resize(buckets + 2, 0);
    for part in parts {
        part.chunks_exact(size).for_each(|entry| starts[bucket(entry) + 2] += 1);
    }
    let mut sum = 0;
    for start in starts.iter_mut() {
        sum += *start;
        *start = sum;
    }
    for part in parts {
        for entry in part.chunks_exact(size) {
            let next = &mut starts[bucket(entry) + 1];
            sorted[*next as usize * size..][..size].copy_from_slice(entry);
            *next += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_gives_its_key_back() {
        for original in [&[0][..], &[u64::MAX], &[1 << 40, 7], &[6, 0, u64::MAX - 1]] {
            let mut key = original.to_vec();
            scramble(&mut key);
            unscramble(&mut key);
            assert_eq!(key, original);
        }
    }
}
