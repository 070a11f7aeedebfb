//! The model of a *tight packing*: the placements that have as many pieces as a clique cover has room for.
//!
//! Each clique then holds exactly one piece, so it becomes a cover constraint, and nothing needs to count the
//! pieces. Propagation removes the slots that are forced or impossible, merges those that are equivalent, and adds
//! some of the pairs that are implied.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::propagation::Propagation;
use super::{CliqueCover, Cover, Lists, Model, Slot, Sort, Substitution, Tally, Weight, turns_of};
use crate::algebra::{CompactSort, Degrees};
use crate::error::Result;
use crate::run::Budget;

/// The search for failed literals takes quadratic time, so it ends after so many tests for a conflict, which is a
/// few tenths of a second. Hand-set. The reduced model depends on it, so it is part of the checkpoint format.
const MOST_PROBING_STEPS: usize = 30_000_000;

/// The placements of a tight packing, one for each placement of a smaller model that counts no pieces.
pub(crate) struct TightPacking {
    pub model: Model,
    /// The product of the factors of the forced slots.
    pub factor: BigUint,
}

impl Model {
    /// Whether the model has one kind, and no constraints but pairs of two slots and plain covers.
    pub fn suits_clique_cover(&self) -> bool {
        self.lines.is_empty()
            && self.sort_outside(&[Sort::Cover, Sort::Factors]).is_none()
            && self.kinds().len() == 1
            && self.pairs.iter().all(|[a, b]| a != b)
    }

    /// The placements that contain the `given` slots and reach the capacity of a cover, or `None` if propagation
    /// shows that there is none. The model must [suit](Self::suits_clique_cover).
    pub fn tight_packing(
        &self,
        cover: &CliqueCover,
        given: &[Slot],
        budget: &Budget,
    ) -> Result<Option<TightPacking>> {
        let mut model = Self {
            weights: self.weights.clone(),
            pairs: self.pairs.clone(),
            cover_constraints: self.cover_constraints.clone(),
            ..Self::default()
        };
        let covers = cover.cliques().chain(given.chunks(1));
        model
            .cover_constraints
            .extend(covers.map(|guards| Cover { guards: guards.into(), rays: Vec::new() }));
        model.pairs.extend(cover.overpriced(self).map(|slot| [slot, slot]));
        let Some((mut model, images)) = model.simplified(budget)? else { return Ok(None) };

        let kind = self.kind(0);
        model.weights.fill(Weight { kind: kind as u16, size: 1 });
        model.tallies.clone_from(&self.tallies);
        model.tallies[kind] = Tally { degrees: Degrees { least: 0, most: u32::MAX }, counted: false };
        let mut factor = BigUint::from(1u8);
        model.factors = vec![factor.clone(); if self.factors.is_empty() { 0 } else { model.len() }];
        for (own, image) in self.factors.iter().zip(&images) {
            match image {
                Substitution::Occupied => factor *= own,
                Substitution::Renamed(slot) => model.factors[*slot as usize] *= own,
                Substitution::Empty => {}
            }
        }
        let cliques = Vec::from_iter(cover.cliques());
        model.orders = self.orders.iter().map(|order| clique_by_clique(order, &cliques, &images)).collect();
        let covers = FxHashSet::from_iter(model.cover_constraints.iter().map(|cover| &cover.guards[..]));
        let pairs = FxHashSet::from_iter(model.pairs.iter().map(|pair| &pair[..]));
        let mut symmetries = Vec::new();
        for symmetry in &self.symmetries {
            budget.check()?;
            let induced = induced(symmetry, &images, model.len());
            symmetries
                .extend(induced.filter(|induced| permutes(induced, &covers) && permutes(induced, &pairs)));
        }
        model.symmetries = symmetries;
        model.dedup_symmetries();
        Ok(Some(TightPacking { model, factor }))
    }

    /// Propagates until nothing changes. Returns the pairs and covers that are left, and what has become of each
    /// slot; or `None` if there is no placement. A pair of a slot with itself rules that slot out.
    fn simplified(mut self, budget: &Budget) -> Result<Option<(Self, Vec<Substitution>)>> {
        let mut images = Vec::from_iter(self.slots().map(Substitution::Renamed));
        let mut probing_steps = MOST_PROBING_STEPS;
        loop {
            budget.check()?;
            let is_identity =
                |new: &[Substitution]| new.iter().copied().eq(self.slots().map(Substitution::Renamed));
            let mut propagation = Propagation::of(&self, budget);
            if !propagation.propagate()? {
                return Ok(None);
            }
            let mut new = propagation.substitutions();
            let mut implied = Vec::new();
            // Probing is dear, so it waits until the other rules have made the model as small as they can.
            if is_identity(&new) {
                let Some(pairs) = propagation.probe(probing_steps)? else { return Ok(None) };
                probing_steps = probing_steps.saturating_sub(propagation.steps);
                (new, implied) = (propagation.substitutions(), pairs);
            }
            let is_done = is_identity(&new) && implied.is_empty();
            self.pairs.extend(implied);
            self = self.substituted(&new);
            for image in &mut images {
                *image = image.renamed().map_or(*image, |slot| new[slot as usize]);
            }
            if is_done {
                return Ok(Some((self, images)));
            }
        }
    }

    /// The pairs and the covers after a substitution, each once.
    fn substituted(&self, images: &[Substitution]) -> Self {
        let slots = images.iter().filter_map(|image| image.renamed()).max().map_or(0, |last| last + 1);
        let mut model = Self { weights: self.weights[..slots as usize].into(), ..Self::default() };
        self.constraints()
            .for_each(|(_, constraint)| constraint.restrict(&|slot| images[slot as usize], &mut model));
        model.sort_pairs();
        model.cover_constraints.compact_sort_by(Ord::cmp);
        model.cover_constraints.dedup();
        model
    }
}

/// An order of the reduced model. It follows an order of the original slots, but each slot brings with it the rest
/// of its first clique, so that few covers are open at once.
fn clique_by_clique(order: &[Slot], cliques: &[&[Slot]], images: &[Substitution]) -> Vec<Slot> {
    let turns = turns_of(order);
    let cliques_of = Lists::gather(order.len(), || {
        (0..).zip(cliques).flat_map(|(index, clique)| clique.iter().map(move |&slot| (slot, index)))
    });
    let (mut reduced, mut is_met) = (Vec::new(), vec![false; order.len()]);
    for &slot in order {
        let mut clique = cliques[cliques_of.of(slot)[0] as usize].to_vec();
        clique.compact_sort_by_key(|&member| turns[member as usize]);
        let members = clique.into_iter().filter_map(|member| images[member as usize].renamed());
        reduced.extend(members.filter(|&member| !std::mem::replace(&mut is_met[member as usize], true)));
    }
    reduced
}

/// What a symmetry does to the `slots` of the reduced model, if it permutes them. It then keeps their factors.
fn induced(symmetry: &[Slot], images: &[Substitution], slots: usize) -> Option<Vec<Slot>> {
    let mut induced = vec![None; slots];
    for (image, &moved) in images.iter().zip(symmetry) {
        if let Some(slot) = image.renamed() {
            let target = images[moved as usize].renamed()?;
            (*induced[slot as usize].get_or_insert(target) == target).then_some(())?;
        }
    }
    induced.into_iter().collect()
}

/// Whether a permutation of the slots permutes some ascending lists of them.
fn permutes(permutation: &[Slot], lists: &FxHashSet<&[Slot]>) -> bool {
    let mut image = Vec::new();
    lists.iter().all(|list| {
        image.clear();
        image.extend(list.iter().map(|&slot| permutation[slot as usize]));
        image.sort_unstable();
        lists.contains(&image[..])
    })
}
