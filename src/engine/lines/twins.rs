//! Counts matchings by eliminating one vertex at a time: it is used already, or stays free, or
//! takes a loop, or joins one of the free members of a class. On full, Ferrers and bishop boards
//! and their quotients one or two classes have a digit, so the time is polynomial.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Terms;
use super::elimination::Elimination;
use super::graph::Graph;
use crate::algebra::Degrees;
use crate::error::Result;
use crate::run::{Budget, Pulse, Share};

/// The matchings by their state and power.
type Layer = FxHashMap<(u128, u32), BigUint>;

pub(super) fn count(
    graph: &Graph,
    plan: &Elimination,
    degrees: Degrees,
    budget: &Budget,
    share: &mut Share,
) -> Result<Terms> {
    let heaviest = graph.bundles.iter().flatten().map(|strand| u64::from(strand.power)).max().unwrap_or(0);
    let mut layer = Layer::from_iter([((0, 0), BigUint::from(1u8))]);
    let (mut pulse, mut _held) = (Pulse::new(budget), budget.lease(0)?);
    for (done, step) in plan.steps.iter().enumerate() {
        let least = u64::from(degrees.least).saturating_sub(heaviest * step.left as u64);
        let (mut next, mut lease, mut used) = (Layer::default(), budget.lease(0)?, Vec::new());
        for ((state, power), ways) in layer {
            used.clear();
            used.extend(step.digits.iter().map(|digit| (state / digit.place % digit.radix) as u32));
            let own = step.digits.iter().zip(&mut used).find(|(digit, used)| digit.is_own && **used > 0);
            let is_free = own.map(|(_, used)| *used -= 1).is_none();
            let base: u128 =
                step.digits.iter().zip(&used).map(|(digit, &used)| u128::from(used) * digit.new_place).sum();
            let is_wanted = |power: u32| u64::from(power) >= least && power <= degrees.most;
            let words = ways.bits() as usize / 64 + 1;
            if is_free {
                let joins = step
                    .digits
                    .iter()
                    .zip(&used)
                    .map(|(digit, used)| (digit.label, digit.size - used, digit.new_place));
                for (label, partners, place) in
                    joins.chain([(step.loops, 1, 0)]).filter(|&(_, partners, _)| partners > 0)
                {
                    for strand in graph.bundle(label).iter().filter(|strand| is_wanted(power + strand.power))
                    {
                        *next.entry((base + place, power + strand.power)).or_default() +=
                            &ways * (u64::from(partners) * u64::from(strand.slots));
                    }
                }
            }
            if is_wanted(power) {
                *next.entry((base, power)).or_default() += ways;
            }
            // A map that is about to double holds both sizes for a moment.
            lease.cover(next.capacity() * 200 + next.len() * 8 * words)?;
            pulse.beat((step.digits.len() + 1) * (20 + words))?;
        }
        (layer, _held) = (next, lease);
        share.reach(done + 1, plan.steps.len());
    }
    Ok(layer.into_iter().map(|((_, power), ways)| (power, ways)).collect())
}
