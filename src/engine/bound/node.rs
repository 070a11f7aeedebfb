//! A node of the search tree: the slots and covers that are still undecided there, and its children.

use super::tables::Tables;
use crate::model::{Bitset, Slot};

/// Child i of a node places candidate i and bars the earlier candidates, so the children share no placement.
#[derive(Clone, Default)]
pub(super) struct Node {
    /// The slots that may still be placed.
    pub free: Bitset,
    /// The covers that no placed piece meets. A piece that blocks another may open a cover again.
    pub open: Bitset,
    /// The covers of the score that stay met whatever is placed later. Empty unless the score is capped.
    pub surely_met: Bitset,
    /// A set of covers for the fixed attackers and one for each placed piece: those that it still reaches
    /// past the other pieces. Empty unless the tables have `shadows`.
    unblocked_attacks: Vec<u64>,
    /// Whether the placed slots exceed a quota. Only the slots that a search starts with can do that.
    pub is_overfull: bool,
    /// The Lagrange multiplier of each cover, from which the children's relaxations start. Empty until a
    /// relaxation has been solved.
    pub weights: Vec<f32>,
    pub candidates: Vec<Slot>,
    /// Whether there is a last child, which bars all the candidates and places nothing.
    pub may_skip: bool,
    /// Bit i is set if an earlier candidate dominates candidate i, which is then barred without a child.
    pub dominated: u64,
    /// The number of children that have been entered or passed over.
    pub tried: usize,
}

impl Node {
    pub fn root(tables: &Tables, free: Bitset, weights: Vec<f32>) -> Self {
        let (bits, by_fixed_attackers) = (64 * tables.reach.words, tables.reach.row(tables.model.len()));
        let mut open = Bitset::of(bits, 0..tables.covers as Slot);
        open.subtract(by_fixed_attackers);
        let unblocked_attacks =
            if tables.shadows.is_some() { by_fixed_attackers.to_vec() } else { Vec::new() };
        Self {
            free,
            open,
            surely_met: Bitset::of(bits * usize::from(tables.is_capped), []),
            unblocked_attacks,
            weights,
            ..Self::default()
        }
    }

    pub fn bytes(&self) -> usize {
        8 * (self.free.0.len() + 2 * self.open.0.len() + self.unblocked_attacks.len())
            + 4 * (self.weights.len() + self.candidates.len())
            + size_of::<Self>()
    }

    /// The number of children.
    #[inline]
    pub fn choices(&self) -> usize {
        self.candidates.len() + usize::from(self.may_skip)
    }

    /// Branches on these slots, one of which must be placed, unless the node already has a branching that is
    /// as narrow.
    pub fn branch_if_narrower(&mut self, slots: &[Slot]) {
        if self.choices() == 0 || slots.len() < self.choices() {
            slots.clone_into(&mut self.candidates);
            (self.may_skip, self.dominated) = (false, 0);
        }
    }

    /// Like [`Self::branch_if_narrower`], for those of these slots that are free. Says whether there are any.
    pub fn branch_on_free(&mut self, slots: &[Slot]) -> bool {
        let free = || slots.iter().copied().filter(|&slot| self.free.contains(slot));
        let number = free().count();
        if self.choices() == 0 || number < self.choices() {
            self.candidates.clear();
            self.candidates.extend(free());
            (self.may_skip, self.dominated) = (false, 0);
        }
        number > 0
    }

    /// Moves to the next child, and gives the slot that it places, if any. `None` means that no child is
    /// left.
    #[inline]
    pub fn next_choice(&mut self) -> Option<Option<Slot>> {
        while self.tried < self.choices() {
            self.tried += 1;
            self.chosen().inspect(|&slot| self.free.remove(slot));
            if self.dominated.checked_shr(self.tried as u32 - 1).is_none_or(|flags| flags & 1 == 0) {
                return Some(self.chosen());
            }
        }
        None
    }

    /// The slot that the current child places, if any.
    #[inline]
    pub fn chosen(&self) -> Option<Slot> {
        self.candidates.get(self.tried.wrapping_sub(1)).copied()
    }

    /// Copies the parent's state into this node's own allocations.
    #[inline]
    pub fn inherit(&mut self, parent: &Self) {
        self.free.0.clone_from(&parent.free.0);
        self.open.0.clone_from(&parent.open.0);
        self.surely_met.0.clone_from(&parent.surely_met.0);
        self.unblocked_attacks.clone_from(&parent.unblocked_attacks);
        self.weights.clone_from(&parent.weights);
        self.is_overfull = false;
    }

    /// Adds `slot` to the slots already `placed`: it bars slots, meets covers, and may block or be blocked.
    #[inline]
    pub fn place(&mut self, tables: &Tables, placed: &[Slot], slot: Slot) {
        let (slots, reach) = (tables.model.len(), tables.reach.row(slot as usize));
        self.free.subtract(tables.adjacency.barred_by(slot));
        self.surely_met
            .0
            .iter_mut()
            .zip(tables.sure_reach.row(slot as usize))
            .for_each(|(met, more)| *met |= more);
        let Some(shadows) = &tables.shadows else { return self.open.subtract(reach) };
        for (word, open) in self.open.0.iter_mut().enumerate() {
            let (mut own, mut before, mut after) = (reach[word], 0, 0);
            for index in 0..=placed.len() {
                let other = index.checked_sub(1).map_or(slots, |index| placed[index] as usize);
                let attacks = &mut self.unblocked_attacks[index * reach.len() + word];
                before |= *attacks;
                *attacks &= !shadows.row(other * slots + slot as usize)[word];
                after |= *attacks;
                if index > 0 {
                    own &= !shadows.row(slot as usize * slots + other)[word];
                }
            }
            self.unblocked_attacks.push(own);
            *open = (*open | before) & !(after | own);
        }
    }
}
