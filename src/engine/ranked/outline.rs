//! The passes of a board, before any state is listed.

use super::halves::{Pairing, Reflection};
use super::passes::{Pass, passes};
use super::steps::{Item, Items, Steps};

pub(super) struct Outline {
    pub steps: Steps,
    pub passes: Vec<Pass>,
    /// For half a board: the number of passes that make the lower table, and the passes that follow the last.
    pub pairing: Option<(usize, Pairing)>,
}

impl Outline {
    /// There is none if a key needs too many bits.
    pub fn whole(steps: Steps, mirror: Option<&[Item]>) -> Option<Self> {
        Some(Self { passes: passes(&steps, mirror, &[], steps.steps.len())?, steps, pairing: None })
    }

    pub fn half(items: &Items, mirror: Option<&[Item]>) -> Option<Self> {
        let (reflection, steps) = (Reflection::of(items, mirror)?, Steps::of(items, &[], 0));
        let cuts = [reflection.turns, items.order.len() - reflection.turns];
        let passes = passes(&steps, mirror, &cuts, cuts[1])?;
        let lower = passes.iter().position(|pass| pass.steps.end == cuts[0])?;
        let pairing = Pairing::of(items, &reflection, &passes[lower], passes.last()?)?;
        Some(Self { steps, passes, pairing: Some((lower + 1, pairing)) })
    }
}
