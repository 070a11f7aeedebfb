//! Runs plans. The executor counts the leaves on threads, reports progress, and then evaluates the sums and
//! products above them.

use super::{Leaf, Plan, product};
use crate::algebra::{CompactSort, Polynomial};
use crate::error::Result;
use crate::run::checkpoint::key;
use crate::run::{Budget, Split, Work};

/// Work of fewer steps than this, about half a millisecond, does not repay starting threads. Hand-set.
const MIN_STEPS_FOR_THREADS: f64 = 5e5;

/// A leaf gets all the threads to itself only from this many steps on, which is about 0.1 s. Hand-set.
const MIN_STEPS_TO_RUN_ALONE: f64 = 1e8;

/// A leaf gets all the threads to itself only if it costs this many times as much as the others together.
/// Hand-set, a little above 1 so that two equal leaves still run side by side.
const DOMINANT_LEAF_RATIO: f64 = 1.3;

/// The user is told that a leaf cannot use the GPU only if it takes more steps than this, which is about a
/// second.
const MIN_STEPS_FOR_GPU_REMARK: f64 = 1e9;

impl Plan {
    /// Computes the whole polynomial, ignoring any checkpoint or shard.
    pub fn execute(&self, budget: &Budget) -> Result<Polynomial> {
        Ok(Self::execute_all(std::slice::from_ref(self), &budget.without_checkpoint())?.remove(0))
    }

    /// Runs several plans together, with one measure of progress. The budget's checkpoint, shard or estimate
    /// applies.
    pub fn execute_all(plans: &[Self], budget: &Budget) -> Result<Vec<Polynomial>> {
        let leaves: Vec<&Leaf> = plans.iter().flat_map(Self::leaves).collect();
        let mut counted = count_leaves(&leaves, budget)?.into_iter();
        if let Err(partial) = budget.check_whole() {
            plans.iter().try_for_each(|plan| plan.sum_cases(budget))?;
            return Err(partial);
        }
        // Products are usually instant, but a long one must not run behind a progress bar that looks
        // finished.
        budget.restart_progress();
        plans.iter().map(|plan| plan.evaluate(&mut counted, budget)).collect()
    }

    /// Runs only the sums of cases. A shard cannot evaluate a plan, but must still do its share of those.
    fn sum_cases(&self, budget: &Budget) -> Result<()> {
        match self {
            Self::Cases(cases, _) => cases.execute(budget).map(drop),
            Self::Product { factors, .. } => {
                factors.iter().try_for_each(|(factor, _)| factor.sum_cases(budget))
            }
            _ => Ok(()),
        }
    }

    /// Evaluates the tree, given the polynomials of its leaves in the order of [`Self::leaves`].
    fn evaluate(&self, leaves: &mut impl Iterator<Item = Polynomial>, budget: &Budget) -> Result<Polynomial> {
        match self {
            Self::Constant(constant) | Self::Found(constant, ..) => Ok(constant.clone()),
            Self::Leaf(_) => Ok(leaves.next().expect("every leaf is counted")),
            Self::Cases(cases, _) => cases.execute(budget),
            Self::Tight(plan, _) => plan.evaluate(leaves, budget),
            Self::Product { factors, window } => {
                let factors = factors
                    .iter()
                    .map(|(factor, exponent)| Ok((factor.evaluate(leaves, budget)?, *exponent)));
                product::of(factors.collect::<Result<_>>()?, window, budget)
            }
        }
    }
}

/// Counts each leaf. The leaves that cannot be split into units run side by side, if memory allows. The
/// others run one after another, each on all threads.
fn count_leaves(leaves: &[&Leaf], budget: &Budget) -> Result<Vec<Polynomial>> {
    budget.restart_progress();
    // Leaves finish in any order, so the checkpoint is told all their keys before the first one begins.
    let key_of = |leaf: &&Leaf| budget.checkpoint().map(|_| key(&[&leaf.model, &leaf.offer.method]));
    let keys: Vec<Option<String>> = leaves.iter().map(key_of).collect();
    budget.checkpoint().inspect(|checkpoint| checkpoint.ask_for(keys.iter().flatten()));
    let total: f64 = leaves.iter().map(|leaf| leaf.offer.cost).sum();
    let threads_for = |cost: f64| if cost < MIN_STEPS_FOR_THREADS { 1 } else { budget.threads() };
    let (mut indivisible, divisible): (Vec<usize>, Vec<usize>) =
        (0..leaves.len()).partition(|&index| leaves[index].offer.method.is_indivisible());
    indivisible.compact_sort_by(|&a, &b| leaves[b].offer.cost.total_cmp(&leaves[a].offer.cost));
    let fit_together = budget.has_room(indivisible.iter().map(|&index| leaves[index].offer.memory).sum());
    let others: f64 = indivisible.iter().skip(1).map(|&index| leaves[index].offer.cost).sum();
    // A leaf that outweighs the others together does better with all the threads to itself.
    let is_balanced = indivisible.first().is_some_and(|&first| {
        leaves[first].offer.cost < MIN_STEPS_TO_RUN_ALONE.max(DOMINANT_LEAF_RATIO * others)
    });
    let threads = if fit_together && is_balanced && !budget.is_estimating() {
        threads_for(others).min(indivisible.len())
    } else {
        1
    };

    let counted = budget.team(threads, indivisible.len(), |budget, queue| {
        let budget = &budget.for_one_of(threads);
        queue
            .map(|turn| indivisible[turn])
            .map(|index| Ok((index, leaves[index].count(keys[index].as_deref(), 1, total, budget)?)))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut sums = vec![Polynomial::ZERO; leaves.len()];
    counted.into_iter().flatten().for_each(|(index, sum)| sums[index] = sum);
    for index in divisible {
        sums[index] = leaves[index].count(
            keys[index].as_deref(),
            threads_for(leaves[index].offer.cost),
            total,
            budget,
        )?;
    }
    Ok(sums)
}

impl Leaf {
    /// Counts the leaf, and saves its progress in the checkpoint under `key`. `total` is the cost of the
    /// whole run, of which this leaf's progress is a share.
    pub(super) fn count(
        &self,
        key: Option<&str>,
        threads: usize,
        total: f64,
        budget: &Budget,
    ) -> Result<Polynomial> {
        let (method, weight) = (&self.offer.method, self.offer.cost / total);
        if let Some(sum) = budget.checkpoint().zip(key).and_then(|(saved, key)| saved.finished_sum(key)) {
            budget.advance(weight);
            return method.finish(&self.model, sum, budget);
        }
        if budget.wants_gpu() && !method.takes_gpu(budget) && self.offer.cost > MIN_STEPS_FOR_GPU_REMARK {
            budget.remark(|| format!("{} has no kernel for a GPU, and runs on the CPU", method.name()));
        }
        let job = method.job(&self.model, budget)?;
        let filing =
            || (key.unwrap_or_default().to_owned(), Split::new(method.name(), job.units(), job.marks()));
        let work = Work {
            units: job.units(),
            threads: if method.is_indivisible() { 1 } else { job.threads().unwrap_or(threads) },
            weight,
        };
        budget
            .sum(work, filing, &|units, budget, share| job.sum(units, budget, share))
            .and_then(|sum| method.finish(&self.model, sum, budget))
    }
}
