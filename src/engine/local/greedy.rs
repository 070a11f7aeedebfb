//! A first placement, in one pass.

use crate::model::{Bitset, Conflicts, Lists, Model, Slot};

/// Builds a set of slots without conflicts and within the upper quotas. It adds the attacker of each unmet cover
/// that meets the most others, in the board's order, and then, if it `fills`, every slot that still fits.
pub(crate) fn greedy(model: &Model, fills: bool) -> Vec<Slot> {
    let attackers = |cover: &crate::model::Cover| {
        let mut slots = Vec::from_iter(cover.attackers().filter(|_| !cover.has_fixed_attacker()));
        slots.sort_unstable();
        slots.dedup();
        slots
    };
    let mut unmet: Vec<Vec<Slot>> = model.all_covers().map(attackers).collect();
    let entries =
        || (0..).zip(&unmet).flat_map(|(cover, slots)| slots.iter().map(move |&slot| (slot, cover)));
    let (reach, conflicts) = (Lists::gather(model.len(), entries), Conflicts::of(model));
    let mut gains = Vec::from_iter(model.slots().map(|slot| reach.of(slot).len()));
    let (mut placed, mut barred, mut numbers) =
        (Vec::new(), Bitset::of(model.len(), []), vec![0; model.tallies.len()]);
    let covers = unmet.len();
    for turn in 0..covers + if fills { model.len() } else { 0 } {
        let fits = |&slot: &Slot| {
            !barred.contains(slot) && numbers[model.kind(slot)] < model.tallies[model.kind(slot)].degrees.most
        };
        let best = match turn.checked_sub(covers) {
            None => unmet[turn].iter().copied().filter(fits).max_by_key(|&slot| gains[slot as usize]),
            Some(slot) => Some(slot as Slot).filter(fits),
        };
        let Some(slot) = best else { continue };
        placed.push(slot);
        numbers[model.kind(slot)] += 1;
        conflicts.neighbours(slot).chain([slot]).for_each(|other| barred.insert(other));
        for &cover in reach.of(slot) {
            std::mem::take(&mut unmet[cover as usize])
                .into_iter()
                .for_each(|other| gains[other as usize] -= 1);
        }
    }
    placed
}
