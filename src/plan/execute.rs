//! The one executor. It owns the threads and the progress of every plan.

use super::{Leaf, Plan, product};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::run::{Budget, Share};

/// Less work than this does not repay starting a thread.
const WORTH_THREADS: f64 = 5e5;

impl Plan {
    pub fn execute(&self, budget: &Budget) -> Result<Polynomial> {
        Ok(Self::execute_all(std::slice::from_ref(self), budget)?.remove(0))
    }

    /// Several plans as one run, with one measure of progress.
    pub fn execute_all(plans: &[Self], budget: &Budget) -> Result<Vec<Polynomial>> {
        let leaves: Vec<&Leaf> = plans.iter().flat_map(Self::leaves).collect();
        let mut counted = count_leaves(&leaves, budget)?.into_iter();
        // Products are usually instant. A long one must not stand behind a full bar.
        budget.restart_progress();
        plans.iter().map(|plan| plan.evaluate(&mut counted, budget)).collect()
    }

    fn evaluate(&self, leaves: &mut impl Iterator<Item = Polynomial>, budget: &Budget) -> Result<Polynomial> {
        match self {
            Self::Constant(constant) => Ok(constant.clone()),
            Self::Leaf(_) => Ok(leaves.next().expect("every leaf is counted")),
            Self::Cases(cases, _) => cases.execute(budget),
            Self::Product { factors, window } => {
                let factors = factors
                    .iter()
                    .map(|(factor, exponent)| Ok((factor.evaluate(leaves, budget)?, *exponent)));
                product::of(factors.collect::<Result<_>>()?, window, budget)
            }
        }
    }
}

/// Leaves of one unit run side by side if memory allows; the others in turn, each on all threads.
fn count_leaves(leaves: &[&Leaf], budget: &Budget) -> Result<Vec<Polynomial>> {
    budget.restart_progress();
    let total: f64 = leaves.iter().map(|leaf| leaf.offer.cost).sum();
    let threads_for = |cost: f64| if cost < WORTH_THREADS { 1 } else { budget.threads() };
    let (mut whole, divisible): (Vec<usize>, Vec<usize>) =
        (0..leaves.len()).partition(|&index| leaves[index].offer.method.is_indivisible());
    whole.sort_by(|&a, &b| leaves[b].offer.cost.total_cmp(&leaves[a].offer.cost));
    let fit_together = budget.has_room(whole.iter().map(|&index| leaves[index].offer.memory).sum());
    let others: f64 = whole.iter().skip(1).map(|&index| leaves[index].offer.cost).sum();
    // A leaf that outweighs the others together does better with all the threads to itself.
    let is_even = whole.first().is_some_and(|&first| leaves[first].offer.cost < 1e8f64.max(1.3 * others));
    let threads = if fit_together && is_even { threads_for(others).min(whole.len()) } else { 1 };

    let counted = budget.team(threads, whole.len(), |budget, queue| {
        let budget = &budget.for_one_of(threads);
        queue
            .map(|turn| Ok((whole[turn], leaves[whole[turn]].count(1, total, budget)?)))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut sums = vec![Polynomial::ZERO; leaves.len()];
    counted.into_iter().flatten().for_each(|(index, sum)| sums[index] = sum);
    for index in divisible {
        sums[index] = leaves[index].count(threads_for(leaves[index].offer.cost), total, budget)?;
    }
    Ok(sums)
}

impl Leaf {
    /// `total` is the cost of the whole plan, of which this leaf's progress is a share.
    pub(super) fn count(&self, threads: usize, total: f64, budget: &Budget) -> Result<Polynomial> {
        let job = self.offer.method.job(&self.model, budget)?;
        let share = self.offer.cost / total / job.units().max(1) as f64;
        let sums = budget.team(threads, job.units(), |budget, mut queue| {
            // Asking for the next unit means that the last one is done.
            let mut done = 0.0;
            let mut units = std::iter::from_fn(|| {
                budget.advance(std::mem::replace(&mut done, share));
                queue.next()
            });
            job.sum(&mut units, budget, &mut Share::new(budget, share))
        })?;
        let mut sum = Polynomial::ZERO;
        sums.into_iter().for_each(|part| sum.add(part));
        Ok(sum)
    }
}
