//! A placement in the making, and what it already says of a cover.

use super::{Cover, Ray};
use crate::model::Bitset;

/// The slots that are placed, and those that may still be. All others stay empty.
#[derive(Clone, Copy)]
pub(crate) struct Partial<'a> {
    pub placed: &'a Bitset,
    pub free: &'a Bitset,
}

/// Whether a cover is met, and whether further pieces can change that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// Unmet, whatever else is placed.
    Impossible,
    /// Unmet, but a further piece may meet it.
    Unmet,
    /// Met, but a further piece may block the attack.
    Met,
    /// Met, whatever else is placed.
    Certain,
}

fn ray_status(ray: &Ray, Partial { placed, free }: Partial) -> Status {
    let has_hurdle = ray.has_hurdle(|slot| placed.contains(slot));
    if !has_hurdle && !ray.has_hurdle(|slot| free.contains(slot)) {
        return Status::Impossible;
    }
    // Only a free slot before the first piece can change whether the ray attacks.
    let (mut attacks, mut may_block, mut may_attack) = (ray.has_fixed_attacker, false, false);
    for ray_slot in &ray.slots {
        if placed.contains(ray_slot.slot) {
            attacks = ray_slot.attacks;
            break;
        }
        let is_free = free.contains(ray_slot.slot);
        may_block |= is_free & !ray_slot.attacks;
        may_attack |= is_free & ray_slot.attacks;
    }
    if attacks && has_hurdle {
        if may_block { Status::Met } else { Status::Certain }
    } else if attacks || may_attack {
        Status::Unmet
    } else {
        Status::Impossible
    }
}

impl Cover {
    #[inline]
    pub fn status(&self, partial: Partial) -> Status {
        if self.guards.iter().any(|&slot| partial.placed.contains(slot)) {
            return Status::Certain;
        }
        let may_be_guarded = self.guards.iter().any(|&slot| partial.free.contains(slot));
        let by_guards = if may_be_guarded { Status::Unmet } else { Status::Impossible };
        self.rays.iter().map(|ray| ray_status(ray, partial)).fold(by_guards, Status::max)
    }
}
