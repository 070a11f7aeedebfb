//! The passes of a board, before any state is listed.

use super::halves::{Pairing, Reflection};
use super::passes::{Pass, passes};
use super::steps::{Item, Items, Steps};

pub(super) struct Outline {
    pub steps: Steps,
    pub passes: Vec<Pass>,
    /// For a board in halves: the number of passes that make the lower table, and the passes that follow the last.
    pub pairing: Option<(usize, Pairing)>,
    /// The pass that begins the upper table anew, if the lower one has passes of its own.
    pub restart: Option<usize>,
}

impl Outline {
    /// There is none if a key needs too many bits.
    pub fn whole(steps: Steps, mirror: Option<&[Item]>) -> Option<Self> {
        let passes = passes(&steps, mirror, &[], steps.steps.len())?;
        Some(Self { passes, steps, pairing: None, restart: None })
    }

    /// One half of a symmetric board, or else both halves.
    pub fn halves(items: &Items, mirror: Option<&[Item]>) -> Option<Self> {
        let Some(reflection) = Reflection::of(items, mirror) else {
            return Self::from_both_ends(items, mirror);
        };
        let steps = Steps::of(items, &[], 0);
        let cuts = [reflection.turns, items.order.len() - reflection.turns];
        let passes = passes(&steps, mirror, &cuts, cuts[1])?;
        let lower = passes.iter().position(|pass| pass.steps.end == cuts[0])?;
        let pairing = Pairing::of(items, &reflection, &passes[lower], passes.last()?)?;
        Some(Self { steps, passes, pairing: Some((lower + 1, pairing)), restart: None })
    }

    /// The lower table comes from the last turns, in reverse. That saves no pass, but half of the limbs.
    fn from_both_ends(items: &Items, mirror: Option<&[Item]>) -> Option<Self> {
        let (forward, all) = (Steps::of(items, &[], 0), items.order.len());
        let mut upper = passes(&forward, mirror, &[], all)?;
        upper.truncate(upper.partition_point(|pass| pass.steps.end <= all / 2));
        let turns = all - upper.last()?.steps.end;
        let reversed = Vec::from_iter(items.order.iter().rev().copied());
        let mut steps = Steps::of(&Items::of(items.conflicts, &reversed), &[], 0);
        let mut passes = passes(&steps, mirror, &[turns], turns)?;
        // The two sweeps end on opposite sides of the board, and the pairing needs them on the same side.
        passes.push(passes.last()?.transposition());
        let pairing = Pairing::of(items, &Reflection::none(items, turns), passes.last()?, upper.last()?)?;
        let lower = passes.len();
        passes.extend(
            upper
                .into_iter()
                .map(|pass| Pass { steps: turns + pass.steps.start..turns + pass.steps.end, ..pass }),
        );
        steps.steps.splice(turns.., forward.steps.into_iter().take(all - turns));
        steps.factors.splice(turns.., forward.factors.into_iter().take(all - turns));
        Some(Self { steps, passes, pairing: Some((lower, pairing)), restart: Some(lower) })
    }

    /// The share of the board that the table after so many passes has counted.
    pub fn share_done(&self, passes: usize) -> f64 {
        let end = |passes: usize| self.passes[..passes].last().map_or(0, |pass| pass.steps.end);
        let start = self.restart.filter(|&restart| restart < passes).map_or(0, end);
        (end(passes) - start) as f64 / self.steps.steps.len() as f64
    }
}
