//! Cover constraints, which ask for at least one piece: a square must be attacked, as in a dominating set, or
//! a slot must be ruled out, as in a maximal independent set.
//!
//! Where no piece can block another, a cover is a plain clause over its guards. Otherwise it also has rays,
//! on which only the nearest piece counts.

use super::{Constraint, Sort, Substitution};
use crate::algebra::Diagram;
use crate::error::{Error, Result};
use crate::model::{Automata, Clauses, Condition, FALSE, Literal, Model, Slot, TRUE, variable};

/// A slot on a ray, and whether it attacks back along the ray or only blocks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RaySlot {
    pub slot: Slot,
    pub attacks: bool,
}

/// The slots that a square sees in one direction, nearest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ray {
    /// In normal form the first slot only blocks, unless the ray has hurdles.
    pub slots: Vec<RaySlot>,
    /// Whether a piece that is already fixed attacks from beyond the last slot.
    pub has_fixed_attacker: bool,
    /// For a hopper's ray, the slots that it hops over, one of which must be occupied. Empty for any other
    /// ray.
    pub hurdles: Vec<Slot>,
}

impl Ray {
    /// The same ray as a hopper's, with these hurdles. Returns `None` if there are none, since it could never
    /// attack.
    pub(in crate::model) fn over(self, hurdles: Vec<Slot>) -> Option<Self> {
        (!hurdles.is_empty()).then_some(Self { hurdles, ..self })
    }

    /// Every slot that the ray depends on.
    pub fn scope(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().map(|ray_slot| ray_slot.slot).chain(self.hurdles.iter().copied())
    }

    /// Whether the nearest piece on the ray attacks, and has a hurdle if it needs one.
    pub fn attacks(&self, is_occupied: impl Fn(Slot) -> bool) -> bool {
        self.has_hurdle(&is_occupied) && self.first_piece_attacks(is_occupied)
    }

    /// Whether one of the ray's hurdles is occupied, or the ray needs none.
    pub fn has_hurdle(&self, is_occupied: impl Fn(Slot) -> bool) -> bool {
        self.hurdles.is_empty() || self.hurdles.iter().any(|&slot| is_occupied(slot))
    }

    fn first_piece_attacks(&self, is_occupied: impl Fn(Slot) -> bool) -> bool {
        self.slots
            .iter()
            .find(|ray_slot| is_occupied(ray_slot.slot))
            .map_or(self.has_fixed_attacker, |ray_slot| ray_slot.attacks)
    }

    /// A literal that holds when the ray attacks. It is built from the far end, so that the squares of a line
    /// share their gates.
    fn literal(&self, clauses: &mut Clauses) -> Result<Literal> {
        let far_end = if self.has_fixed_attacker { TRUE } else { FALSE };
        let first_piece_attacks = self.slots.iter().try_rfold(far_end, |beyond, ray_slot| {
            let sign = if ray_slot.attacks { 1 } else { -1 };
            Ok::<_, Error>(sign * clauses.either([variable(ray_slot.slot), sign * beyond])?)
        })?;
        if self.hurdles.is_empty() {
            return Ok(first_piece_attacks);
        }
        let has_hurdle = clauses.any(self.hurdles.iter().copied().map(variable).collect())?;
        Ok(-clauses.either([-first_piece_attacks, -has_hurdle])?)
    }

    /// The function of the turns that holds when the ray attacks.
    fn diagram(&self, automata: &mut Automata) -> Diagram {
        let mut attacks = Diagram::constant(self.has_fixed_attacker);
        for ray_slot in self.slots.iter().rev() {
            let is_occupied =
                automata.diagrams.node(automata.turn(ray_slot.slot), [Diagram::FALSE, Diagram::TRUE]);
            attacks = automata.diagrams.choice(is_occupied, Diagram::constant(ray_slot.attacks), attacks);
        }
        if self.hurdles.is_empty() {
            return attacks;
        }
        let has_hurdle = automata.diagrams.any(automata.turns(&self.hurdles));
        automata.diagrams.choice(has_hurdle, attacks, Diagram::FALSE)
    }
}

/// A cover is met when one of its guards is occupied, or one of its rays attacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cover {
    /// The slots that meet the cover and cannot be blocked, in ascending order.
    pub guards: Vec<Slot>,
    pub rays: Vec<Ray>,
}

impl Cover {
    /// Makes a cover in normal form: the attackers at the near end of a ray become guards, and the slots at
    /// its far end that cannot change the outcome are dropped. Returns `None` if the cover is always met.
    pub(in crate::model) fn new(mut guards: Vec<Slot>, mut rays: Vec<Ray>) -> Option<Self> {
        for Ray { slots, has_fixed_attacker, hurdles } in &mut rays {
            while slots.pop_if(|ray_slot| ray_slot.attacks == *has_fixed_attacker).is_some() {}
            let open = slots.iter().take_while(|ray_slot| ray_slot.attacks && hurdles.is_empty()).count();
            guards.extend(slots.drain(..open).map(|ray_slot| ray_slot.slot));
        }
        if rays.iter().any(|ray| ray.has_fixed_attacker && ray.slots.is_empty() && ray.hurdles.is_empty()) {
            return None;
        }
        rays.retain(|ray| ray.has_fixed_attacker || !ray.slots.is_empty());
        guards.sort_unstable();
        guards.dedup();
        Some(Self { guards, rays })
    }

    pub fn is_met(&self, is_occupied: impl Fn(Slot) -> bool) -> bool {
        self.guards.iter().any(|&slot| is_occupied(slot))
            || self.rays.iter().any(|ray| ray.attacks(&is_occupied))
    }

    /// Whether a piece that is already fixed meets the cover unless it is blocked.
    pub fn has_fixed_attacker(&self) -> bool {
        self.rays.iter().any(|ray| ray.has_fixed_attacker)
    }

    /// The slots that meet the cover if nothing blocks them. A slot may be repeated.
    pub fn attackers(&self) -> impl Iterator<Item = Slot> {
        self.guards
            .iter()
            .copied()
            .chain(self.ray_slots().filter(|ray_slot| ray_slot.attacks).map(|ray_slot| ray_slot.slot))
    }

    /// Every slot that the cover depends on. A slot may be repeated.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let hurdles = self.rays.iter().flat_map(|ray| &ray.hurdles);
        self.guards.iter().chain(hurdles).copied().chain(self.ray_slots().map(|ray_slot| ray_slot.slot))
    }

    fn ray_slots(&self) -> impl Iterator<Item = &RaySlot> {
        self.rays.iter().flat_map(|ray| &ray.slots)
    }

    /// The cover that remains after a substitution. Returns `None` if it is then always met.
    pub(in crate::model) fn substituted(&self, substitution: impl Fn(Slot) -> Substitution) -> Option<Self> {
        let renamed = |slot| substitution(slot).renamed();
        let is_occupied = |slot| substitution(slot) == Substitution::Occupied;
        let ray = |ray: &Ray| {
            let open = ray.slots.iter().take_while(|ray_slot| !is_occupied(ray_slot.slot));
            let slots = open
                .filter_map(|ray_slot| Some(RaySlot { slot: renamed(ray_slot.slot)?, ..*ray_slot }))
                .collect();
            let rest =
                Ray { slots, has_fixed_attacker: ray.first_piece_attacks(is_occupied), hurdles: Vec::new() };
            if ray.has_hurdle(is_occupied) {
                Some(rest)
            } else {
                rest.over(ray.hurdles.iter().copied().filter_map(renamed).collect())
            }
        };
        self.guards.iter().all(|&slot| !is_occupied(slot)).then_some(())?;
        Self::new(
            self.guards.iter().copied().filter_map(renamed).collect(),
            self.rays.iter().filter_map(ray).collect(),
        )
    }

    /// Literals of which one holds exactly when the cover is met.
    pub(in crate::model) fn literals(&self, clauses: &mut Clauses) -> Result<Vec<Literal>> {
        let guards = self.guards.iter().map(|&slot| Ok(variable(slot)));
        guards.chain(self.rays.iter().map(|ray| ray.literal(clauses))).collect()
    }

    /// The function of the turns that holds when the cover is met.
    pub(in crate::model) fn diagram(&self, automata: &mut Automata) -> Diagram {
        let mut is_met = automata.diagrams.any(automata.turns(&self.guards));
        for ray in &self.rays {
            let attacks = ray.diagram(automata);
            is_met = automata.diagrams.choice(attacks, Diagram::TRUE, is_met);
        }
        is_met
    }
}

impl Constraint for Cover {
    fn sort(&self) -> Sort {
        if self.rays.is_empty() { Sort::Cover } else { Sort::BlockedCover }
    }

    fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        self.slots().for_each(visit);
    }

    fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        self.is_met(is_occupied)
    }

    fn condition(&self) -> Condition {
        Condition::met(Some(self.clone()))
    }

    fn restrict(&self, substitution: &dyn Fn(Slot) -> Substitution, into: &mut Model) {
        into.cover_constraints.extend(self.substituted(substitution));
    }

    fn clauses(&self, clauses: &mut Clauses) -> Result<()> {
        let literals = self.literals(clauses)?;
        clauses.clause(&literals)
    }

    fn automaton(&self, automata: &mut Automata) -> Result<()> {
        let start = self.diagram(automata);
        automata.require(start)
    }
}

impl Model {
    /// The covers that must be met, and then those of the score.
    pub fn all_covers(&self) -> impl Iterator<Item = &Cover> + Clone {
        self.cover_constraints.iter().chain(self.score.iter().flat_map(|score| &score.covers))
    }

    pub fn has_rays(&self) -> bool {
        self.all_covers().any(|cover| !cover.rays.is_empty())
    }
}
