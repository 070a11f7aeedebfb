//! A problem as a constraint model, which is all that an engine sees.
//!
//! A *slot* is a Boolean variable: one kind of piece on one cell. A placement is a set of occupied slots that
//! obeys the constraints:
//!
//! - A [`Line`] or a pair forbids slots to be occupied together. These are the edges of the *conflict graph*,
//!   and under peace alone the placements are its independent sets.
//! - A [`Cover`] asks for one of some slots, as a clause does. With a cover for each square, the placements
//!   are dominating sets.
//! - A [`Cardinality`] constraint bounds how many of some covers are met.
//! - A [`Further`] constraint is any other, which engines know only by what it answers.
//! - A [`Tally`] holds the *quota* of a kind, which bounds its number of pieces.
//!
//! Each kind has a variable, and a placement weighs the product of the variables of its pieces. The
//! polynomial of a model is the sum of these weights. A *window* is a range of powers for each variable.

mod attacks;
mod automata;
mod bitset;
mod clique_cover;
mod cliques;
mod cnf;
mod compile;
mod condition;
mod conflicts;
mod constraint;
mod encoding;
mod extremal;
mod frontier;
mod parts;
mod propagation;
mod quotas;
mod quotient;
mod score;
mod slots;
mod terms;
mod tight;
mod totalizer;
mod visibility;

pub(crate) use automata::{Automata, BitCursor, Transition, bits_for};
pub(crate) use bitset::{Bitset, ones};
pub(crate) use clique_cover::CliqueCover;
pub(crate) use cliques::Cliques;
pub(crate) use cnf::{Clauses, Cnf, FALSE, Literal, TRUE, variable};
pub(crate) use compile::{Compiled, Counted, MOST_CELLS, compile};
pub(crate) use condition::Condition;
pub(crate) use conflicts::{Adjacency, Conflicts, Lists};
pub(crate) use constraint::{
    Cardinality, Cover, Further, Line, Partial, Ray, RaySlot, Sort, Status, Substitution,
};
pub(crate) use frontier::{Frontier, turns_of};
pub(crate) use parts::Part;
pub(crate) use quotient::Quotient;
pub(crate) use terms::Terms;
pub(crate) use tight::TightPacking;
pub(crate) use totalizer::Unary;

use num_bigint::BigUint;

use crate::algebra::{Degrees, Powers};

/// The memory of one entry of a constraint, which is between a bare slot and a slot on a ray. A rough,
/// hand-set value.
const BYTES_PER_ENTRY: usize = 6;

/// The memory of a line, a cover or a ray beside its entries. A rough, hand-set value.
const BYTES_PER_LIST: usize = 96;

/// A slot's index in its model.
pub(crate) type Slot = u32;

/// What a slot represents: `size` pieces of one kind. The size is 1 except in a quotient model, where a slot
/// is an orbit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Weight {
    pub kind: u16,
    pub size: u16,
}

/// How the pieces of one kind are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tally {
    /// The quota: only these powers of the kind's variable are wanted.
    pub degrees: Degrees,
    /// Whether the kind keeps its variable. If not, the variable is set to 1, so its power is always 0, and
    /// `degrees` must admit 0.
    pub counted: bool,
}

/// Slots and the constraints on them.
///
/// Checkpoints save work under a hash of the model's encoding. So for a rule that has been released, the
/// numbering of the slots, the sequence of the constraints and the `orders` must never change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Model {
    /// What each slot represents. The weights that users give to cells are `factors` in a count, and a sum among the
    /// `further` constraints in an optimum.
    pub weights: Vec<Weight>,
    /// For each slot, the number by which it multiplies a placement. It is empty if they are all 1.
    pub factors: Vec<BigUint>,
    /// The quota of each kind.
    pub tallies: Vec<Tally>,
    pub lines: Vec<Line>,
    /// Conflicts between two slots, such as leaps make. Each has its lower slot first.
    pub pairs: Vec<[Slot; 2]>,
    /// The covers that must all be met.
    pub cover_constraints: Vec<Cover>,
    pub cardinalities: Vec<Cardinality>,
    /// The cardinality constraint that counts attacked squares, which an optimum may be about. It is
    /// unconditional.
    pub score: Option<Cardinality>,
    pub further: Vec<Further>,
    /// Candidate orders of all the slots, in which a sweep may have a narrow frontier.
    pub orders: Vec<Vec<Slot>>,
    /// Permutations of the slots that preserve the weights and the constraints. Together with the identity,
    /// which is left out, they form a group.
    pub symmetries: Vec<Vec<Slot>>,
}

impl Model {
    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn slots(&self) -> std::ops::Range<Slot> {
        0..self.len() as Slot
    }

    pub fn kind(&self, slot: Slot) -> usize {
        self.weights[slot as usize].kind.into()
    }

    /// What a slot adds to the power of its kind's variable.
    pub fn power(&self, slot: Slot) -> u32 {
        let Weight { kind, size } = self.weights[slot as usize];
        u32::from(size) * u32::from(self.tallies[usize::from(kind)].counted)
    }

    /// The exponents of the monomial that these slots weigh together.
    pub fn powers(&self, slots: &[Slot]) -> Powers {
        let mut powers = vec![0; self.tallies.len()];
        slots.iter().for_each(|&slot| powers[self.kind(slot)] += self.power(slot));
        powers
    }

    /// The product of the factors of these slots.
    pub fn factor(&self, slots: &[Slot]) -> BigUint {
        slots.iter().filter_map(|&slot| self.factors.get(slot as usize)).product()
    }

    /// The exponents of a power of one kind's variable.
    pub fn power_of(&self, kind: usize, power: u32) -> Powers {
        (0..self.tallies.len()).map(|other| if other == kind { power } else { 0 }).collect()
    }

    /// The quota of each kind.
    pub fn window(&self) -> Vec<Degrees> {
        self.tallies.iter().map(|tally| tally.degrees).collect()
    }

    /// The kinds that have a slot, ascending.
    pub fn kinds(&self) -> Vec<usize> {
        let mut present = vec![false; self.tallies.len()];
        self.slots().for_each(|slot| present[self.kind(slot)] = true);
        (0..present.len()).filter(|&kind| present[kind]).collect()
    }

    /// The number of entries in the model, slots and constraints together. It measures the cost of one pass.
    pub fn constraint_size(&self) -> usize {
        let on_lines: usize = self.lines.iter().map(|line| line.riders.len() + line.bystanders.len()).sum();
        let on_covers: usize = self.all_covers().map(|cover| cover.slots().count()).sum();
        let on_cardinalities = self.cardinalities.iter().flat_map(Cardinality::slots).count();
        let on_further: usize = self.further.iter().map(Further::size).sum();
        self.len() + on_lines + 2 * self.pairs.len() + on_covers + on_cardinalities + on_further
    }

    /// The approximate memory that the model takes.
    pub fn bytes(&self) -> usize {
        let rays: usize = self.all_covers().map(|cover| 1 + cover.rays.len()).sum();
        let counted: usize = self.cardinalities.iter().map(|cardinality| 1 + cardinality.covers.len()).sum();
        let permutations = self.orders.len() + self.symmetries.len();
        BYTES_PER_ENTRY * self.constraint_size()
            + size_of::<Slot>() * self.len() * permutations
            + BYTES_PER_LIST * (self.lines.len() + rays + counted)
    }

    fn next_family(&self) -> u32 {
        self.lines.last().map_or(0, |line| line.family + 1)
    }

    /// Adds an at-most-one constraint on each of some disjoint, ascending sets of slots, as a new family of
    /// lines.
    fn add_family(&mut self, sets: impl IntoIterator<Item = Vec<Slot>>) {
        let family = self.next_family();
        let lines = sets.into_iter().map(|riders| Line { family, riders, bystanders: Vec::new() });
        self.lines.extend(lines.filter(Line::constrains));
    }
}
