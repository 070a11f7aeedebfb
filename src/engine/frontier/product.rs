//! The product of all the automata of a model. A key holds the bits of the [`Conjunction`], and after them
//! those of each packed automaton.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::conjunction::{Conjunction, Limits, Matrix};
use super::states::HashedKeys;
use crate::engine::transfer::{States, Transfer};
use crate::error::{Complaint, Error, Result};
use crate::model::{Automata, BitCursor, Model, Slot, Transition};
use crate::run::Budget;

/// The most bits in a key.
pub(super) const WIDEST: usize = 1024;

/// States are fully normalised if no turn has more nodes than this, which take a millisecond, and if that takes
/// no more operations on diagrams than the second number. Both are hand-set, and saved tables depend on them.
const MOST_NODES_TO_NORMALISE: usize = 400;
const MOST_WORK_TO_NORMALISE: usize = 1 << 25;

/// A product may take this many operations on diagrams, and so many more for each entry of the model.
const MOST_OPERATIONS: usize = 1 << 26;
pub(super) const OPERATIONS_PER_ENTRY: usize = 40;

pub(super) fn most_work(model: &Model) -> usize {
    MOST_OPERATIONS.saturating_add(OPERATIONS_PER_ENTRY.saturating_mul(model.constraint_size()))
}

pub(super) fn too_wide() -> Error {
    Complaint::new(format!("its frontier has more than {WIDEST} bits, which is the limit")).past_limit()
}

/// What all the automata do in one turn.
struct Step {
    matrix: u32,
    /// The number of bits of the conjunction before the turn.
    old_bits: usize,
    transitions: Vec<Arc<dyn Transition>>,
}

pub(crate) struct Product {
    conjunction: Conjunction,
    steps: Vec<Step>,
    sequence: Vec<u32>,
    /// For each packed automaton, the position of its first bit.
    positions: Vec<usize>,
    key_words: usize,
}

impl Product {
    /// The product for one order. It fails with a limit if a key would be too long, or the diagrams too large.
    pub(super) fn of(model: &Model, order: &[Slot], budget: &Budget) -> Result<Self> {
        Self::bounded(model, order, WIDEST, most_work(model), budget)?.ok_or_else(too_wide)
    }

    /// The same product, or `None` if a key would need more than `most_bits`. It fails with a limit if the
    /// diagrams take more than `most_work` operations.
    pub(super) fn bounded(
        model: &Model,
        order: &[Slot],
        most_bits: usize,
        most_work: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let limits = Limits {
            bits: most_bits,
            nodes_to_normalise: MOST_NODES_TO_NORMALISE,
            work_to_normalise: MOST_WORK_TO_NORMALISE,
        };
        Self::within(Automata::of(model, order, most_work, budget)?, limits, budget)
    }

    /// A product whose states are normalised whatever that costs. Its steps therefore do not depend on how far
    /// the board goes on.
    pub fn normalised(model: &Model, order: &[Slot], most_work: usize, budget: &Budget) -> Result<Self> {
        let limits = Limits { bits: WIDEST, nodes_to_normalise: usize::MAX, work_to_normalise: usize::MAX };
        Self::within(Automata::of(model, order, most_work, budget)?, limits, budget)?.ok_or_else(too_wide)
    }

    /// A product whose states are not normalised, as for a model with many nodes.
    #[cfg(test)]
    pub(super) fn plain(model: &Model, order: &[Slot]) -> Result<Self> {
        let (limits, budget) =
            (Limits { bits: WIDEST, nodes_to_normalise: 0, work_to_normalise: 0 }, &Budget::default());
        Self::within(Automata::of(model, order, usize::MAX, budget)?, limits, budget)?.ok_or_else(too_wide)
    }

    fn within(mut automata: Automata, limits: Limits, budget: &Budget) -> Result<Option<Self>> {
        let Some(conjunction) = Conjunction::of(&mut automata, limits, budget)? else { return Ok(None) };
        let mut bits = conjunction.matrices.iter().map(Vec::len).max().unwrap_or(1);
        let mut positions = Vec::new();
        for transitions in &automata.packed {
            positions.push(bits);
            bits += transitions.iter().map(|transition| transition.bits()).max().unwrap_or(0);
        }
        if bits > limits.bits {
            return Ok(None);
        }
        let (mut steps, mut sequence, mut numbers, mut old_bits) =
            (Vec::new(), Vec::new(), FxHashMap::default(), 1);
        for (turn, &matrix) in conjunction.sequence.iter().enumerate() {
            let transitions: Vec<_> =
                automata.packed.iter().map(|transitions| Arc::clone(&transitions[turn])).collect();
            let mut marks = vec![matrix.into(), old_bits as u64];
            transitions.iter().for_each(|transition| push_list(&mut marks, transition.marks()));
            let number = *numbers.entry(marks).or_insert(steps.len() as u32);
            steps.extend((number as usize == steps.len()).then_some(Step { matrix, old_bits, transitions }));
            sequence.push(number);
            old_bits = conjunction.matrices[matrix as usize].len();
        }
        Ok(Some(Self { conjunction, steps, sequence, positions, key_words: bits.div_ceil(64) }))
    }

    /// The number of turns.
    pub fn len(&self) -> usize {
        self.sequence.len()
    }

    /// The number of words in a key. The first state has all its bits clear.
    pub fn key_words(&self) -> usize {
        self.key_words
    }

    /// Whether the automata of another product have the same places in a key.
    pub fn has_keys_like(&self, other: &Self) -> bool {
        (self.key_words, &self.positions) == (other.key_words, &other.positions)
    }

    fn step(&self, turn: usize) -> (&Step, &Matrix) {
        let step = &self.steps[self.sequence[turn] as usize];
        (step, &self.conjunction.matrices[step.matrix as usize])
    }

    /// The number of bits that are in use after a turn.
    pub(super) fn width(&self, turn: usize) -> usize {
        let (step, matrix) = self.step(turn);
        matrix.len() - 1 + step.transitions.iter().map(|transition| transition.bits()).sum::<usize>()
    }

    /// Whether some automaton is packed, which makes a step slower.
    pub(super) fn has_packed(&self) -> bool {
        !self.positions.is_empty()
    }

    /// Numbers that define the step of a turn, and that can be compared with those of another product.
    pub fn marks_of(&self, turn: usize) -> Vec<u64> {
        let ((step, matrix), mut marks) = (self.step(turn), Vec::new());
        marks.extend([step.old_bits as u64, matrix.len() as u64]);
        matrix
            .iter()
            .for_each(|sources| push_list(&mut marks, sources.iter().map(|&source| source.into()).collect()));
        step.transitions.iter().for_each(|transition| push_list(&mut marks, transition.marks()));
        marks
    }

    /// Prepares a turn for about this many states.
    pub fn stepper(&self, turn: usize, states: usize) -> Stepper<'_> {
        let ((step, matrix), words) = (self.step(turn), self.key_words);
        // The images of each old bit: the key that it gives if the slot is empty, and then if it is occupied.
        let mut images = vec![0; 2 * words * step.old_bits];
        for (bit, sources) in matrix.iter().enumerate() {
            sources.iter().for_each(|&source| images[source as usize * words + bit / 64] |= 1 << (bit % 64));
        }
        let digit_bits = match states {
            ..8 => 2,
            8..256 => 4,
            _ => 8,
        };
        let mut table = vec![0; (2 * words * step.old_bits.div_ceil(digit_bits)) << digit_bits];
        for (place, entries) in table.chunks_exact_mut((2 * words) << digit_bits).enumerate() {
            if place == 0 {
                entries[..2 * words].copy_from_slice(&images[..2 * words]);
            }
            for digit in 1usize..1 << digit_bits {
                let (bit, rest) = (place * digit_bits + digit.trailing_zeros() as usize, digit & (digit - 1));
                for word in 0..2 * words {
                    let image = images.get(2 * words * bit + word).copied().unwrap_or(0);
                    entries[2 * words * digit + word] = entries[2 * words * rest + word] | image;
                }
            }
        }
        Stepper { table, digit_bits, transitions: &step.transitions, positions: &self.positions }
    }
}

fn push_list(marks: &mut Vec<u64>, list: Vec<u64>) {
    marks.push(list.len() as u64);
    marks.extend(list);
}

impl Transfer for Product {
    fn sequence(&self) -> &[u32] {
        &self.sequence
    }

    fn marks(&self) -> Vec<u64> {
        let (mut marks, mut distinct) = (Vec::from_iter(self.positions.iter().map(|&bit| bit as u64)), 0);
        for (turn, &number) in self.sequence.iter().enumerate() {
            marks.push(number.into());
            if number == distinct {
                marks.extend(self.marks_of(turn));
                distinct += 1;
            }
        }
        marks
    }

    fn start<'a>(&'a self, budget: &'a Budget) -> Result<Box<dyn States + 'a>> {
        Ok(Box::new(HashedKeys::new(self, budget)?))
    }
}

/// One turn of the product. It multiplies by the matrix a digit at a time, by the method of the Four Russians.
pub(crate) struct Stepper<'a> {
    /// For each digit of a key and each of its values, the OR of the images of its bits.
    table: Vec<u64>,
    digit_bits: usize,
    transitions: &'a [Arc<dyn Transition>],
    positions: &'a [usize],
}

impl Stepper<'_> {
    /// Writes two keys to `next`: the successor if the slot is empty, and then if it is occupied. A successor
    /// whose lowest bit is set is rejected.
    #[inline(always)]
    pub fn successors(&self, key: &[u64], next: &mut [u64]) {
        let (pair, mut bit) = (2 * key.len(), 0);
        next.fill(0);
        let mut entries = &self.table[..];
        while let Some(own) = entries.split_off(..pair << self.digit_bits) {
            let digit = (key[bit / 64 % key.len()] >> (bit % 64)) as usize & ((1 << self.digit_bits) - 1);
            next.iter_mut().zip(&own[pair * digit..][..pair]).for_each(|(word, image)| *word |= image);
            bit += self.digit_bits;
        }
        for (transition, &position) in self.transitions.iter().zip(self.positions) {
            for (is_occupied, next) in [false, true].into_iter().zip(next.chunks_exact_mut(key.len())) {
                if next[0] & 1 == 0
                    && !transition.step(
                        BitCursor { words: key, position },
                        is_occupied,
                        BitCursor { words: next, position },
                    )
                {
                    next[0] |= 1;
                }
            }
        }
    }
}
