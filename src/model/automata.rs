//! The automata of a model's constraints, for one order of its slots. The frontier engine runs their product.
//!
//! An automaton reads one slot in each *turn*, and learns whether it is occupied. It comes in one of two forms.
//! One with few states is a [`Diagram`]: each node is a state, and minimality is automatic. One with too many
//! states to list packs its state into bits, and has a [`Transition`] for each turn.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Model, Slot, turns_of};
use crate::algebra::{Diagram, Diagrams};
use crate::error::{Complaint, Result};
use crate::run::{Budget, Lease};

/// The most operations on diagrams that one constraint may take. This bounds the memory that is in use before
/// it is leased.
const MOST_WORK_PER_CONSTRAINT: usize = 1 << 20;

/// A step of a packed automaton counts as this many operations on diagrams. A rough, hand-set value.
const OPERATIONS_PER_STATE: usize = 10;

/// One turn of an automaton whose state is packed into bits. It starts with all bits clear, and accepts if no
/// turn rejects. States with the same future should have the same bits, since only equal states are merged.
pub(crate) trait Transition: Send + Sync {
    /// The number of bits in a state after this turn.
    fn bits(&self) -> usize;

    /// Numbers that define the transition. Turns with equal marks are taken to do the same.
    fn marks(&self) -> Vec<u64>;

    /// Writes the next state, or returns false to reject.
    fn step(&self, old: BitCursor<&[u64]>, is_occupied: bool, new: BitCursor<&mut [u64]>) -> bool;
}

/// The bits that hold one of so many values.
pub(crate) fn bits_for(values: usize) -> usize {
    values.next_power_of_two().ilog2() as usize
}

/// The bits of a key from some position on, which are read or written in sequence.
pub(crate) struct BitCursor<Words> {
    pub words: Words,
    pub position: usize,
}

impl BitCursor<&[u64]> {
    /// Reads a number of at most 32 bits.
    #[inline]
    pub fn read(&mut self, bits: usize) -> u32 {
        if bits == 0 {
            return 0;
        }
        let (word, shift) = (self.position / 64, self.position % 64);
        let above = if shift + bits > 64 { self.words[word + 1] << (64 - shift) } else { 0 };
        self.position += bits;
        ((self.words[word] >> shift | above) & ((1 << bits) - 1)) as u32
    }
}

impl BitCursor<&mut [u64]> {
    /// Writes a number that fits in at most 32 bits, which must be clear.
    #[inline]
    pub fn write(&mut self, bits: usize, number: u32) {
        if bits == 0 {
            return;
        }
        let (word, shift) = (self.position / 64, self.position % 64);
        self.words[word] |= u64::from(number) << shift;
        if shift + bits > 64 {
            self.words[word + 1] |= u64::from(number) >> (64 - shift);
        }
        self.position += bits;
    }
}

/// The automata of all the constraints of a model.
pub(crate) struct Automata<'a> {
    /// The variables of these diagrams are the turns.
    pub diagrams: Diagrams,
    /// The start of each automaton that is a diagram.
    pub starts: Vec<Diagram>,
    /// The transitions of each packed automaton, one for each turn.
    pub packed: Vec<Vec<Arc<dyn Transition>>>,
    /// For each slot, its position in the order.
    turns: Vec<u32>,
    most_work: usize,
    lease: Lease,
    budget: &'a Budget,
}

impl<'a> Automata<'a> {
    /// Fails with a limit if the diagrams take more than `most_work` operations.
    pub fn of(model: &Model, order: &[Slot], most_work: usize, budget: &'a Budget) -> Result<Self> {
        let turns = turns_of(order);
        let (diagrams, lease) = (Diagrams::new(most_work.min(MOST_WORK_PER_CONSTRAINT)), budget.lease(0)?);
        let mut automata =
            Self { diagrams, starts: Vec::new(), packed: Vec::new(), turns, most_work, lease, budget };
        model.constraints().try_for_each(|(_, constraint)| constraint.automaton(&mut automata))?;
        Ok(automata)
    }

    /// The number of turns.
    pub fn len(&self) -> usize {
        self.turns.len()
    }

    pub fn turn(&self, slot: Slot) -> u32 {
        self.turns[slot as usize]
    }

    /// The turns of some slots, in ascending order.
    pub fn turns(&self, slots: &[Slot]) -> Vec<u32> {
        let mut turns: Vec<u32> = slots.iter().map(|&slot| self.turn(slot)).collect();
        turns.sort_unstable();
        turns
    }

    /// Adds the automaton that starts at this node.
    pub(super) fn require(&mut self, start: Diagram) -> Result<()> {
        self.starts.push(start);
        self.check()
    }

    /// The diagram of a packed automaton, which lists all the states that it reaches.
    pub(super) fn unpacked(&mut self, transitions: &[Arc<dyn Transition>]) -> Result<Diagram> {
        let words = transitions.iter().map(|transition| transition.bits()).max().unwrap_or(0) / 64 + 1;
        // For each turn and each state before it, the numbers of its two successors.
        let (mut states, mut layers) = (vec![vec![0; words]], Vec::new());
        for transition in transitions {
            let (mut numbers, mut next_states) = (FxHashMap::default(), Vec::new());
            let mut successor = |state: &[u64], is_occupied| {
                let mut next = vec![0; words];
                let (old, new) = (
                    BitCursor { words: state, position: 0 },
                    BitCursor { words: &mut next[..], position: 0 },
                );
                transition.step(old, is_occupied, new).then(|| {
                    *numbers.entry(next).or_insert_with_key(|next| {
                        next_states.push(next.clone());
                        next_states.len() - 1
                    })
                })
            };
            layers.push(Vec::from_iter(
                states.iter().map(|state| [false, true].map(|own| successor(state, own))),
            ));
            states = next_states;
            self.diagrams.work += OPERATIONS_PER_STATE * states.len();
            if self.diagrams.has_given_up() {
                return self.check().map(|()| Diagram::FALSE);
            }
        }
        let mut nodes = vec![Diagram::TRUE; states.len()];
        for (turn, layer) in layers.iter().enumerate().rev() {
            let cofactor = |successor: Option<usize>| successor.map_or(Diagram::FALSE, |state| nodes[state]);
            nodes = layer
                .iter()
                .map(|successors| self.diagrams.node(turn as u32, successors.map(cofactor)))
                .collect();
        }
        Ok(nodes[0])
    }

    /// Fails if the diagrams have given up, or are past the budget. Otherwise it allows them more work.
    pub fn check(&mut self) -> Result<()> {
        if self.diagrams.has_given_up() {
            return Err(Complaint::new("the automata of its rules are too large").past_limit());
        }
        self.diagrams.most_work = self.most_work.min(self.diagrams.work + MOST_WORK_PER_CONSTRAINT);
        self.lease.cover(self.diagrams.bytes() + 2 * size_of_val(&self.starts[..]))?;
        self.budget.check()
    }
}
