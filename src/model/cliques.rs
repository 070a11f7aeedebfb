//! Clique covers. At most one slot of a clique stands, so a cover bounds how many pieces fit.

use std::collections::BTreeSet;

use super::{Conflicts, Model, Slot};

const UNCOVERED: u32 = u32::MAX;

/// A partition of one kind's slots into cliques.
#[derive(Clone, Debug)]
pub(crate) struct Cliques {
    /// For each slot of the kind, its clique.
    labels: Vec<u32>,
    pub number: usize,
    /// No more pieces of the kind fit.
    pub capacity: u32,
}

impl Cliques {
    /// The two tightest covers of a kind, among the families of lines and a greedy cover by pairs.
    pub fn tightest(conflicts: &Conflicts, kind: usize) -> Vec<Self> {
        let model = &*conflicts.model;
        let slots: Vec<Slot> = model.slots().filter(|&slot| model.kind(slot) == kind).collect();
        let ridden = model
            .lines
            .iter()
            .filter(|line| line.riders.iter().filter(|&&slot| model.kind(slot) == kind).nth(1).is_some());
        let families: BTreeSet<u32> = ridden.map(|line| line.family).collect();
        let mut covers = Vec::new();
        let mut consider = |cover: Self| {
            covers.push(cover);
            covers.sort_by_key(|cover| cover.capacity);
            covers.truncate(2);
        };
        for &family in &families {
            consider(Self::grow(model, &slots, |slot, _| {
                let mut lines = conflicts.lines(slot).iter().map(|&line| &model.lines[line as usize]);
                lines.find(|line| line.family == family).map_or(vec![slot], |line| line.riders.clone())
            }));
        }
        if families.is_empty() || !model.pairs.is_empty() {
            consider(Self::grow(model, &slots, |slot, free| {
                let mut clique = vec![slot];
                for &other in conflicts.partners(slot) {
                    if free(other) && clique.iter().all(|member| conflicts.partners(other).contains(member)) {
                        clique.push(other);
                    }
                }
                clique
            }));
        }
        covers
    }

    /// Covers each slot that is still free with the free part of a clique around it.
    fn grow(
        model: &Model,
        slots: &[Slot],
        around: impl Fn(Slot, &dyn Fn(Slot) -> bool) -> Vec<Slot>,
    ) -> Self {
        let mut cover = Self { labels: vec![UNCOVERED; model.len()], number: 0, capacity: 0 };
        for &slot in slots {
            let free = |other: Slot| {
                cover.labels[other as usize] == UNCOVERED && model.kind(other) == model.kind(slot)
            };
            if free(slot) {
                let mut clique = around(slot, &free);
                clique.retain(|&member| free(member));
                clique.iter().for_each(|&member| cover.labels[member as usize] = cover.number as u32);
                cover.capacity += clique
                    .iter()
                    .map(|&member| u32::from(model.weights[member as usize].size))
                    .max()
                    .unwrap_or(0);
                cover.number += 1;
            }
        }
        cover
    }

    /// The clique of a slot, if it is of this kind.
    pub fn of(&self, slot: Slot) -> Option<usize> {
        Some(self.labels[slot as usize]).filter(|&label| label != UNCOVERED).map(|label| label as usize)
    }

    /// The same cover, once the slots are numbered in this order.
    pub fn renumbered(&self, order: &[Slot]) -> Self {
        Self { labels: order.iter().map(|&slot| self.labels[slot as usize]).collect(), ..*self }
    }

    /// The slots of each clique, ascending.
    pub fn members(&self) -> Vec<Vec<Slot>> {
        let mut members = vec![Vec::new(); self.number];
        for slot in 0..self.labels.len() as Slot {
            if let Some(clique) = self.of(slot) {
                members[clique].push(slot);
            }
        }
        members
    }

    /// After each of these slots, a bound on the power that it and those before it can add.
    pub fn running_capacity(
        &self,
        model: &Model,
        slots: impl Iterator<Item = Slot>,
    ) -> impl Iterator<Item = u32> {
        let mut heaviest = vec![0; self.number];
        slots.scan(0, move |capacity, slot| {
            if let Some(clique) = self.of(slot) {
                let gain = model.power(slot).saturating_sub(heaviest[clique]);
                heaviest[clique] += gain;
                *capacity += gain;
            }
            Some(*capacity)
        })
    }
}
