//! The constraints for the rules about one piece more or less: `minimal`, `saturated` and `irredundant`.
//!
//! A placement that obeys some constraints breaks them after one slot changes only if it breaks one that depends
//! on that slot. So each slot gets a condition on its own surroundings.

use super::{Condition, Cover, Model, Slot, Sort};
use crate::algebra::Degrees;
use crate::error::Result;

/// Sets memory aside for so many entries of conditions, or refuses them.
pub(super) type Reserve<'a> = &'a mut dyn FnMut(usize) -> Result<()>;

/// Some conditions, with those that depend on each slot.
pub(super) struct Dependants {
    conditions: Vec<Condition>,
    of_slot: Vec<Vec<u32>>,
}

impl Dependants {
    fn of(conditions: Vec<Condition>, slots: usize) -> Self {
        let mut of_slot = vec![Vec::new(); slots];
        for (index, condition) in (0..).zip(&conditions) {
            condition.scope(&mut |slot| {
                let own = &mut of_slot[slot as usize];
                own.extend((own.last() != Some(&index)).then_some(index));
            });
        }
        Self { conditions, of_slot }
    }

    /// The constraints of a model. `minimal` can leave the conflicts out, since taking a piece away breaks none.
    pub fn of_constraints(model: &Model, with_conflicts: bool) -> Self {
        let constraints =
            model.constraints().filter(|(sort, _)| with_conflicts || !Sort::CONFLICTS.contains(sort));
        Self::of(constraints.map(|(_, constraint)| constraint.condition()).collect(), model.len())
    }

    /// Requires of each occupied slot, or of each empty one, that some condition which depends on it gives a `reason`.
    fn require(
        &self,
        is_occupied: bool,
        reason: impl Fn(&Condition, Slot) -> Condition,
        model: &mut Model,
        reserve: Reserve,
    ) -> Result<()> {
        for (slot, indices) in (0..).zip(&self.of_slot) {
            let is_exempt =
                if is_occupied { Condition::Occupied(slot).negated() } else { Condition::Occupied(slot) };
            let mut reasons = Vec::new();
            for &index in indices {
                reasons.push(reason(&self.conditions[index as usize], slot));
                reserve(1 + reasons[reasons.len() - 1].size())?;
            }
            // The slot comes first, since it mostly settles the matter.
            let terms = vec![is_exempt, Condition::any(reasons)];
            model.add_necessity(Some(slot), Condition::count(terms, Degrees { least: 1, most: 2 }));
        }
        Ok(())
    }

    /// Requires that some condition fails without any one piece.
    pub fn require_minimal(&self, model: &mut Model, reserve: Reserve) -> Result<()> {
        self.require(true, |condition, slot| condition.given(slot, false).negated(), model, reserve)
    }

    /// Requires that some condition fails with any one more piece.
    pub fn require_saturated(&self, model: &mut Model, reserve: Reserve) -> Result<()> {
        self.require(false, |condition, slot| condition.given(slot, true).negated(), model, reserve)
    }
}

/// Requires that each piece has a private square: one whose cover is met with the piece and not without it.
pub(super) fn require_irredundant(covers: Vec<Cover>, model: &mut Model, reserve: Reserve) -> Result<()> {
    let covers = covers.into_iter().map(|cover| Condition::met(Some(cover))).collect();
    let is_private = |cover: &Condition, slot| {
        Condition::all(vec![cover.given(slot, true), cover.given(slot, false).negated()])
    };
    Dependants::of(covers, model.len()).require(true, is_private, model, reserve)
}
