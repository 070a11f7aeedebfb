//! A case split on the positions of a few blockers, in the manner of cutset conditioning.
//!
//! Whether two pieces attack each other depends on the blockers between them. Once the blockers are placed,
//! the rules are pairwise conflicts again, which the fast engines take. So each placement of the blockers, up
//! to symmetry, is a case with a plan of its own. The cases are the units of the work, and each is planned
//! only when its turn comes.

use std::sync::Arc;

use super::{Plan, Planner};
use crate::algebra::Polynomial;
use crate::engine::Engine;
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::checkpoint::key;
use crate::run::{Budget, Lease, Poller, Split, Work};

/// The split is not made if some number of blockers has more placements than this. Hand-set.
const MOST_PLACEMENTS: usize = 1 << 22;
/// The cost of all cases is extrapolated from the plans of this many, evenly spaced. Hand-set.
const SAMPLED_CASES: usize = 3;
/// The steps that planning one case takes, for each entry of [`Model::constraint_size`]. A rough, hand-set
/// value.
const PLANNING_STEPS_PER_ENTRY: f64 = 150.0;

/// The memory of one case beside its slots: its entry in a growing list, and the allocator's overhead. A
/// rough, hand-set value.
const BYTES_PER_CASE: usize = 80;

/// The cases of one connected model.
#[derive(Clone, Debug)]
pub(crate) struct Cases {
    pub model: Model,
    /// The kind of the blockers.
    kind: usize,
    /// For each case, the blockers' slots and the size of their orbit under the model's symmetries.
    list: Vec<(Vec<Slot>, usize)>,
    engine: Option<Engine>,
    /// The estimated steps of all cases together.
    pub cost: f64,
    lease: Option<Arc<Lease>>,
}

impl Cases {
    /// The first kind that only blocks: it stands in the way in some cardinality constraint, and has no such
    /// constraint of its own. It comes with a lower bound on the steps of its cases. Returns `None` if there is no
    /// such kind, or it has too many placements.
    pub fn blocking_kind(model: &Model) -> Option<(usize, f64)> {
        // For each kind: whether it has a cardinality constraint, and whether it blocks a ray in one.
        let mut roles = vec![[false; 2]; model.tallies.len()];
        for cardinality in &model.cardinalities {
            cardinality.when.inspect(|&slot| roles[model.kind(slot)][0] = true);
            let slots = cardinality.covers.iter().flat_map(|cover| &cover.rays).flat_map(|ray| &ray.slots);
            slots
                .filter(|ray_slot| !ray_slot.attacks)
                .for_each(|ray_slot| roles[model.kind(ray_slot.slot)][1] = true);
        }
        let kind = roles.iter().position(|&role| role == [false, true])?;
        let slots = model.slots().filter(|&slot| model.kind(slot) == kind).count();
        let (mut placements, mut most) = (1usize, 1);
        for taken in 0..slots.min(model.tallies[kind].degrees.most as usize) {
            placements = placements.saturating_mul(slots - taken) / (taken + 1);
            most = Some(most.max(placements)).filter(|&most| most <= MOST_PLACEMENTS)?;
        }
        let planning = PLANNING_STEPS_PER_ENTRY * model.constraint_size() as f64;
        Some((kind, planning * most as f64 / (1 + model.symmetries.len()) as f64))
    }

    /// The key under which a checkpoint saves the cases of a model.
    pub fn key(model: &Model) -> String {
        key(&[model, &"cases"])
    }

    /// Splits on the [`Self::blocking_kind`].
    pub fn of(model: &Model, kind: usize, engine: Option<Engine>, budget: &Budget) -> Result<Self> {
        let slots: Vec<Slot> = model.slots().filter(|&slot| model.kind(slot) == kind).collect();
        let mut cases = Self { model: model.clone(), kind, list: Vec::new(), engine, cost: 0.0, lease: None };
        let mut lease = budget.lease(model.bytes())?;
        cases.extend(&mut Vec::new(), &slots, &mut lease, &mut Poller::new(budget))?;
        cases.lease = Some(lease.into());
        let sampled: Vec<_> =
            (0..cases.list.len()).step_by(cases.list.len().div_ceil(SAMPLED_CASES).max(1)).collect();
        for &case in &sampled {
            let one = cases.plan(case, &budget.without_remarks())?.cost()
                + PLANNING_STEPS_PER_ENTRY * model.constraint_size() as f64;
            cases.cost += one * cases.list.len() as f64 / sampled.len() as f64;
        }
        Ok(cases)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Adds a case for `placed` and for each of its extensions by `later` slots, where the placement is the
    /// lexicographically least of its orbit.
    fn extend(
        &mut self,
        placed: &mut Vec<Slot>,
        later: &[Slot],
        lease: &mut Lease,
        poller: &mut Poller,
    ) -> Result<()> {
        let (model, degrees) = (&self.model, self.model.tallies[self.kind].degrees);
        let power: u32 = placed.iter().map(|&slot| model.power(slot)).sum();
        poller.record(later.len() + (1 + model.symmetries.len()) * placed.len())?;
        let image = |images: &Vec<Slot>| {
            let mut image: Vec<Slot> = placed.iter().map(|&slot| images[slot as usize]).collect();
            image.sort_unstable();
            image
        };
        if degrees.contains(power) && model.symmetries.iter().map(image).all(|image| image >= *placed) {
            let stabiliser = 1 + model.symmetries.iter().map(image).filter(|image| image == placed).count();
            lease.grow(BYTES_PER_CASE + size_of_val(&placed[..]))?;
            self.list.push((placed.clone(), (model.symmetries.len() + 1) / stabiliser));
        }
        for (index, &slot) in later.iter().enumerate() {
            if power + self.model.power(slot) <= degrees.most {
                placed.push(slot);
                self.extend(placed, &later[index + 1..], lease, poller)?;
                placed.pop();
            }
        }
        Ok(())
    }

    fn plan(&self, case: usize, budget: &Budget) -> Result<Plan> {
        let (model, placed) = (&self.model, &self.list[case].0);
        let part = model.keeping(
            model.slots().filter(|slot| model.kind(*slot) != self.kind || placed.contains(slot)).collect(),
        );
        let given: Vec<Slot> =
            part.model.slots().filter(|&slot| part.model.kind(slot) == self.kind).collect();
        Planner::new(budget, self.engine, false).plan(&part.model, &given)
    }

    /// The sum over all cases, each multiplied by the size of its orbit.
    pub fn execute(&self, budget: &Budget) -> Result<Polynomial> {
        budget.restart_progress();
        let marks = self
            .list
            .iter()
            .flat_map(|(slots, ways)| slots.iter().map(|&slot| slot.into()).chain([*ways as u64]));
        let filing = || (Self::key(&self.model), Split::new("cases", self.len(), marks));
        let work = Work { units: self.len(), threads: budget.threads(), weight: 1.0 };
        budget.sum(work, filing, &|cases, budget, share| {
            let (mut sum, quiet) = (Polynomial::ZERO, budget.for_part().without_remarks());
            for case in cases {
                // A case that needs no engine never looks at the budget.
                budget.check()?;
                sum.add(self.plan(case, &quiet)?.execute(&quiet)?.scaled(self.list[case].1, 1));
                share.add_finished(|| Ok(std::mem::take(&mut sum)))?;
            }
            Ok(sum)
        })
    }
}
