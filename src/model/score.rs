//! Turns the score into a kind of its own, so that the squares attacked are counted as pieces are.

use std::borrow::Cow;

use super::{Cardinality, Cover, Model, Ray, RaySlot, Slot, Tally, Weight, turns_of};
use crate::algebra::Degrees;

impl Model {
    /// An equivalent model with no score. Each cover of the score gets an *indicator*: a new slot of a new, last
    /// kind, which is occupied exactly when the cover is met. In each order it follows the cover's last slot.
    pub fn with_score_as_kind(&self) -> Cow<'_, Self> {
        let Some(Cardinality { covers, degrees, .. }) = &self.score else { return Cow::Borrowed(self) };
        let mut model = Self { score: None, symmetries: Vec::new(), ..self.clone() };
        model.tallies.push(Tally { degrees: *degrees, counted: true });
        // A kind with no slots has no say, so a score that is already out of range becomes a cover that nothing meets.
        model.cover_constraints.extend((covers.is_empty() && !degrees.contains(0)).then(Cover::default));
        for (indicator, cover) in (self.len() as Slot..).zip(covers) {
            model.factors.extend((!self.factors.is_empty()).then(|| 1u8.into()));
            model.weights.push(Weight { kind: self.tallies.len() as u16, size: 1 });
            // A ray that only the indicator can block is met when the indicator is empty.
            let slots = vec![RaySlot { slot: indicator, attacks: false }];
            let is_empty = Cover {
                guards: Vec::new(),
                rays: vec![Ray { slots, has_fixed_attacker: true, hurdles: Vec::new() }],
            };
            let covers = vec![cover.clone(), is_empty];
            model.cardinalities.push(Cardinality { when: None, covers, degrees: Degrees::exactly(1) });
        }
        for order in &mut model.orders {
            let turns = turns_of(order);
            let mut followers = vec![Vec::new(); self.len()];
            for (indicator, cover) in (self.len() as Slot..).zip(covers) {
                followers[cover.slots().map(|slot| turns[slot as usize] as usize).max().unwrap_or(0)]
                    .push(indicator);
            }
            *order = order
                .iter()
                .zip(followers)
                .flat_map(|(&slot, rest)| [slot].into_iter().chain(rest))
                .collect();
        }
        Cow::Owned(model)
    }
}
