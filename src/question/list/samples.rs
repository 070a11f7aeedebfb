//! Uniform random placements. To make the symmetry classes uniform, it uses rejection: a placement is kept
//! with probability one over the size of its orbit, and is then replaced by its canonical form.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::domain::{Domain, Pieces};
use super::{Class, Classes, Source};
use crate::algebra::Random;
use crate::error::Result;
use crate::model::{Counted, Slot};
use crate::plan::Sampler;
use crate::question::{Options, Placement, count};
use crate::run::Lease;

/// A batch grows until its draws times the model's slots reach this. Like the next three constants, it is
/// hand-set, and changing it changes the samples that a seed gives.
const BATCH_SLOTS: usize = 1 << 20;

/// Each batch has a fixed cost, so it is this many times as large as the one before.
const BATCH_GROWTH: usize = 4;

/// Once the sampler keeps its counts, a batch has at most so many draws, so that few are made in vain.
const BATCH_WITH_KEPT_COUNTS: usize = 16;

/// The fixed memory of one draw counts as this many slots.
const OVERHEAD_SLOTS: usize = 64;

pub(super) struct Samples {
    classes: Classes,
    /// This is `None` if the given pieces rule out every placement.
    sampler: Option<Sampler>,
    pieces: Pieces,
    given: Vec<Slot>,
    drawn: std::vec::IntoIter<Vec<Slot>>,
    batch: usize,
    random: Random,
    _lease: Lease,
}

impl Samples {
    pub fn new(classes: Classes, seed: u64, options: &Options) -> Result<Self> {
        let Options { budget, engine, .. } = options;
        let Domain { model, given, pieces, lease, .. } =
            Domain::of(&classes.problem, Counted::WhereNeeded, &[], budget)?;
        // Rejection would never end if no class had the kind of symmetry that is wanted.
        let unweighted = classes.problem.without_factors();
        let has_none = classes.kind.is_some() && count(&unweighted, options)?.count == 0u8.into();
        let sampler =
            model.placing(&given).filter(|_| !has_none).map(|rest| Sampler::new(rest, *engine, budget));
        let batch = classes.group.symmetries.len();
        Ok(Self {
            classes,
            sampler,
            pieces,
            given,
            drawn: Vec::new().into_iter(),
            batch,
            random: Random::seed_from_u64(seed),
            _lease: lease,
        })
    }
}

impl Source for Samples {
    fn next(&mut self) -> Result<Option<Placement>> {
        let Self { classes, sampler: Some(sampler), random, .. } = self else { return Ok(None) };
        loop {
            if self.drawn.len() == 0 {
                self.drawn = sampler.draw(self.batch, random)?.into_iter();
                let most = if sampler.keeps_counts() { BATCH_WITH_KEPT_COUNTS } else { usize::MAX };
                self.batch = (BATCH_GROWTH * self.batch)
                    .min(most)
                    .min(BATCH_SLOTS / (self.pieces.len() + OVERHEAD_SLOTS))
                    .max(1);
            }
            let Some(slots) = self.drawn.next() else { return Ok(None) };
            let men = self.pieces.of(&[&slots[..], &self.given].concat());
            let chequering = *classes.chequerings().choose(random).expect("a board has a colouring");
            let Class { least: (men, chequering), stabiliser, size } = classes.class_of(&men, chequering);
            if classes.wants(&stabiliser)
                && random.random_ratio(stabiliser.len() as u32, (stabiliser.len() * size) as u32)
            {
                return Ok(Some(classes.placement(men, chequering, &stabiliser)));
            }
        }
    }
}
