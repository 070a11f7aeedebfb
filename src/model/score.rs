//! Turns a count of conditions into a kind of its own, so that squares or pairs are counted as pieces are.

use std::borrow::Cow;

use super::{Cardinality, Condition, Cover, Model, Ray, RaySlot, Slot, Tally, Weight, turns_of};
use crate::algebra::Degrees;

impl Model {
    /// An equivalent model with no score. Each cover of the score gets an *indicator*: a new slot of a new, last
    /// kind, which is occupied exactly when the cover is met. In each order it follows the cover's last slot.
    pub fn with_score_as_kind(&self) -> Cow<'_, Self> {
        let Some(Cardinality { covers, degrees, .. }) = &self.score else { return Cow::Borrowed(self) };
        let mut model =
            self.with_new_kind(covers.iter().map(|cover| cover.slots().collect()).collect(), *degrees);
        // A kind with no slots has no say, so a score that is already out of range becomes a cover that nothing meets.
        model.cover_constraints.extend((covers.is_empty() && !degrees.contains(0)).then(Cover::default));
        for (indicator, cover) in (self.len() as Slot..).zip(covers) {
            // A ray that only the indicator can block is met when the indicator is empty.
            let slots = vec![RaySlot { slot: indicator, attacks: false }];
            let is_empty = Cover {
                guards: Vec::new(),
                rays: vec![Ray { slots, has_fixed_attacker: true, hurdles: Vec::new() }],
            };
            let covers = vec![cover.clone(), is_empty];
            model.cardinalities.push(Cardinality { when: None, covers, degrees: Degrees::exactly(1) });
        }
        Cow::Owned(model)
    }

    /// An equivalent model with an indicator for each condition. The model must have no score.
    pub fn with_indicators(&self, conditions: Vec<Condition>) -> Self {
        let scope = |condition: &Condition| {
            let mut slots = Vec::new();
            condition.scope(&mut |slot| slots.push(slot));
            slots
        };
        let mut model =
            self.with_new_kind(conditions.iter().map(scope).collect(), Degrees { least: 0, most: u32::MAX });
        for (indicator, condition) in (self.len() as Slot..).zip(conditions) {
            let terms = vec![condition, Condition::Occupied(indicator).negated()];
            model.add_necessity(None, Condition::count(terms, Degrees::exactly(1)));
        }
        model
    }

    /// The model without its score and its symmetries, and with a new slot of a new kind for each of some scopes.
    fn with_new_kind(&self, scopes: Vec<Vec<Slot>>, degrees: Degrees) -> Self {
        let mut model = Self { score: None, symmetries: Vec::new(), ..self.clone() };
        model.tallies.push(Tally { degrees, counted: true });
        model.weights.resize(self.len() + scopes.len(), Weight { kind: self.tallies.len() as u16, size: 1 });
        if !self.factors.is_empty() {
            model.factors.resize(model.weights.len(), 1u8.into());
        }
        for order in &mut model.orders {
            let turns = turns_of(order);
            let mut followers = vec![Vec::new(); self.len().max(1)];
            for (indicator, scope) in (self.len() as Slot..).zip(&scopes) {
                followers[scope.iter().map(|&slot| turns[slot as usize] as usize).max().unwrap_or(0)]
                    .push(indicator);
            }
            let with_followers =
                |(turn, rest): (usize, Vec<Slot>)| order.get(turn).copied().into_iter().chain(rest);
            *order = followers.into_iter().enumerate().flat_map(with_followers).collect();
        }
        model
    }
}
