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
    // `may` says whether some free slot before the first piece would block, and whether one would attack.
    let (mut attacks, mut may) = (ray.has_fixed_attacker, [false; 2]);
    for ray_slot in &ray.slots {
        if placed.contains(ray_slot.slot) {
            attacks = ray_slot.attacks;
            break;
        }
        may[usize::from(ray_slot.attacks)] |= free.contains(ray_slot.slot);
    }
    match (attacks, has_hurdle, may) {
        (true, true, [false, _]) => Status::Certain,
        (true, true, _) => Status::Met,
        (false, _, [_, false]) => Status::Impossible,
        _ => Status::Unmet,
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
