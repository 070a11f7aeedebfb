//! Smaller models from a model: by placing pieces, by restricting it to some slots, and by splitting it into
//! connected components.

use super::{Bitset, Cardinality, Conflicts, Model, Slot, Sort, Substitution};
use crate::algebra::DisjointSets;

/// A model made of some of the slots of a parent model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub model: Model,
    /// For each slot, its number in the parent model.
    pub origins: Vec<Slot>,
    /// For each cover constraint, its number in the model that this part was most recently taken from.
    pub covers: Vec<usize>,
}

impl Part {
    /// Like [`Model::split`], but the origins of the new parts refer to this part's parent.
    pub fn split(&self, sets: Vec<Vec<Slot>>) -> Vec<Self> {
        let mut parts = self.model.split(sets);
        parts
            .iter_mut()
            .flat_map(|part| &mut part.origins)
            .for_each(|slot| *slot = self.origins[*slot as usize]);
        parts
    }
}

impl Model {
    /// The model that remains once these slots are occupied, with the quotas lowered to match. It loses their
    /// neighbours, and the slots of any kind whose quota is full. Returns `None` if the slots conflict or
    /// exceed a quota.
    pub fn placing(&self, slots: &[Slot]) -> Option<Part> {
        let mut tallies = self.tallies.clone();
        for (tally, power) in tallies.iter_mut().zip(self.powers(slots)) {
            tally.degrees = tally.degrees.after(power)?;
        }
        let mut free = vec![true; self.len()];
        if !slots.is_empty() {
            let conflicts = Conflicts::of(self);
            for &slot in slots {
                std::mem::take(&mut free[slot as usize]).then_some(())?;
                conflicts.neighbours(slot).for_each(|other| free[other as usize] = false);
            }
        }
        let fits = |slot: Slot| self.power(slot) <= tallies[self.kind(slot)].degrees.most;
        let mut rest =
            self.around(slots, self.slots().filter(|&slot| free[slot as usize] && fits(slot)).collect());
        rest.model.tallies = tallies;
        let forbidden_slots = Bitset::of(
            rest.model.len(),
            rest.model.cardinalities.iter().flat_map(Cardinality::forbidden_slots),
        );
        if forbidden_slots.len() > 0 {
            let allowed = rest
                .model
                .keeping(rest.model.slots().filter(|&slot| !forbidden_slots.contains(slot)).collect());
            let origins = allowed.origins.iter().map(|&slot| rest.origins[slot as usize]).collect();
            let covers = allowed.covers.iter().map(|&cover| rest.covers[cover]).collect();
            rest = Part { origins, covers, ..allowed };
        }
        Some(rest)
    }

    /// The model induced on these slots, numbered in this order, when all other slots are empty.
    pub fn keeping(&self, slots: Vec<Slot>) -> Part {
        self.around(&[], slots)
    }

    /// Like [`Self::keeping`], but the `occupied` slots are fixed as occupied and not as empty. The quotas
    /// stay as they are, and the caller must leave out the neighbours of those slots.
    pub fn around(&self, occupied: &[Slot], slots: Vec<Slot>) -> Part {
        self.divide(occupied, vec![slots], true).pop().expect("one set gives one part")
    }

    /// The connected components, each in ascending order, found by union-find. Every constraint but a quota
    /// connects its slots, and a score connects all of them.
    pub fn components(&self) -> Vec<Vec<Slot>> {
        let mut sets = DisjointSets::new(self.len());
        for (sort, constraint) in self.constraints() {
            let mut first = None;
            let mut join = |slot: Slot| sets.join(*first.get_or_insert(slot), slot);
            if sort == Sort::Score { self.slots().for_each(join) } else { constraint.scope(&mut join) }
        }
        // A root is the least slot of its component, so it is met first.
        let (mut components, mut index) = (Vec::<Vec<Slot>>::new(), vec![0; self.len()]);
        for slot in self.slots() {
            let root = sets.root(slot);
            if root == slot {
                index[slot as usize] = components.len();
                components.push(Vec::new());
            }
            components[index[root as usize]].push(slot);
        }
        components
    }

    /// The model induced on each of some disjoint unions of components, in one pass. Constraints that lie in
    /// other components are left out.
    pub fn split(&self, sets: Vec<Vec<Slot>>) -> Vec<Part> {
        self.divide(&[], sets, false)
    }

    /// The model induced on each of some disjoint sets. A part keeps the symmetries that map it to itself.
    ///
    /// If `others_are_empty`, there is one set, and the slots outside it are fixed and not merely elsewhere.
    /// The part then also keeps the constraints that have none of its slots, since those can make it infeasible.
    fn divide(&self, occupied: &[Slot], sets: Vec<Vec<Slot>>, others_are_empty: bool) -> Vec<Part> {
        // For each old slot, its part and its number there.
        let mut new_slots: Vec<Option<(u32, Slot)>> = vec![None; self.len()];
        for (part, set) in (0..).zip(&sets) {
            (0..).zip(set).for_each(|(new, &old)| new_slots[old as usize] = Some((part, new)));
        }
        let new_slot = |slot: Slot| new_slots[slot as usize].map(|(part, new)| (part as usize, new));
        let is_occupied = Bitset::of(self.len(), occupied.iter().copied());
        let mut parts: Vec<Part> =
            sets.into_iter().map(|origins| Part { origins, ..Part::default() }).collect();
        for (index, Part { model, origins, .. }) in parts.iter_mut().enumerate() {
            model.weights = origins.iter().map(|&slot| self.weights[slot as usize]).collect();
            model.factors =
                origins.iter().filter_map(|&slot| self.factors.get(slot as usize).cloned()).collect();
            model.tallies.clone_from(&self.tallies);
            model.orders = vec![Vec::new(); self.orders.len()];
            let within = |slot: Slot| new_slot(slot).filter(|&(part, _)| part == index).map(|(_, new)| new);
            let restricted =
                |images: &Vec<Slot>| origins.iter().map(|&slot| within(images[slot as usize])).collect();
            let preserves_occupied = |images: &&Vec<Slot>| {
                occupied.iter().all(|&slot| is_occupied.contains(images[slot as usize]))
            };
            model.symmetries =
                self.symmetries.iter().filter(preserves_occupied).filter_map(restricted).collect();
            model.dedup_symmetries();
        }
        let substitution = |slot| {
            new_slot(slot).map_or(
                if is_occupied.contains(slot) { Substitution::Occupied } else { Substitution::Empty },
                |(_, new)| Substitution::Renamed(new),
            )
        };
        let conflicts = self.lines.len() + self.pairs.len();
        for (index, (_, constraint)) in
            self.constraints().enumerate().filter(|(_, (sort, _))| *sort != Sort::Score)
        {
            let mut home = others_are_empty.then_some(0);
            if home.is_none() {
                constraint.scope(&mut |slot| home = home.or_else(|| Some(new_slot(slot)?.0)));
            }
            if let Some(Part { model, covers, .. }) = home.map(|part| &mut parts[part]) {
                constraint.restrict(&substitution, model);
                // The covers follow the conflicts, and each leaves at most one cover.
                covers.resize(model.cover_constraints.len(), index.saturating_sub(conflicts));
            }
        }
        parts.iter_mut().filter(|_| !self.cardinalities.is_empty()).for_each(|part| part.model.sort_pairs());
        if let [only] = &mut parts[..] {
            only.model.score = self.score.as_ref().and_then(|score| score.substituted(substitution));
        }
        for (index, order) in self.orders.iter().enumerate() {
            order
                .iter()
                .filter_map(|&slot| new_slot(slot))
                .for_each(|(part, new)| parts[part].model.orders[index].push(new));
        }
        parts
    }

    /// Drops each symmetry that acts on the slots as the identity does, or as another symmetry does.
    pub(super) fn dedup_symmetries(&mut self) {
        self.symmetries.retain(|images| (0..).zip(images).any(|(slot, &image)| slot != image));
        self.symmetries.sort_unstable();
        self.symmetries.dedup();
    }
}
