//! The numbers by which the branches of a step multiply, in each lane.

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::Count;
use crate::engine::ranked::arithmetic::Arithmetic;
use crate::engine::ranked::kernel::{MOST_WORDS, Multiplier};
use crate::engine::ranked::steps::Factor;

impl Count<'_> {
    /// A factor in each run of a unit. `powers` remembers the powers of the runs' points.
    pub(super) fn multiplier<A: Arithmetic>(
        &self,
        factor: &Factor,
        unit: usize,
        arithmetic: A,
        powers: &mut FxHashMap<u64, Vec<u64>>,
    ) -> Multiplier<A> {
        let mut multiplier = [[Zeroable::zeroed(); MOST_WORDS]; 2];
        if *factor == Factor::default() {
            return multiplier;
        }
        let (prime, runs) = self.parts(unit);
        let mut values = vec![1; runs.len()];
        if let Some((slot, field)) = factor.slot.zip(self.primes.get(prime)) {
            let power = self.points.power(self.model, slot);
            let at_points = || runs.clone().map(|run| field.power(self.run(run).0 as u64, power)).collect();
            values.clone_from(powers.entry(power).or_insert_with(at_points));
            if let Some(weight) =
                self.model.factors.get(slot as usize).map(|weight| field.of(&weight.clone().into()))
            {
                values.iter_mut().for_each(|value| *value = field.times(*value, weight));
            }
        }
        for (lane, (run, value)) in runs.zip(values).enumerate() {
            let (_, (pattern, _)) = self.run(run);
            let fits = factor.pattern.is_none_or(|(bit, is_set)| (pattern >> bit & 1 == 1) == is_set);
            [multiplier[0][lane], multiplier[1][lane]] =
                arithmetic.prepare(if fits { value as u32 } else { 0 });
        }
        if self.variant.is_batch { multiplier } else { multiplier.map(|words| [words[0]; MOST_WORDS]) }
    }
}
