//! The choices that make a method of this engine. Checkpoints store their names.

use super::arithmetic::{Limbs, Residues, width};
use super::mirror::paired_order;
use super::outline::Outline;
use super::residues::{Points, from_values};
use super::seam::Seam;
use super::steps::{Items, Key, Steps};
use crate::algebra::Polynomial;
use crate::engine::Survey;
use crate::error::Result;
use crate::model::Model;
use crate::run::Budget;

/// How much of the board the passes cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Extent {
    Whole,
    /// Two halves, and then an inner product. On a symmetric board one half serves for both.
    Halves,
    /// All of it, once for each orbit of first rows.
    Seam,
}

/// What fixes the passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Route {
    /// A place in `model.orders`.
    pub order: usize,
    pub extent: Extent,
    /// Whether each row is taken from both ends, so that a state stands for its mirror image too.
    pub is_mirrored: bool,
}

/// The pattern of a first row, and the number of patterns that it stands for.
pub(super) type Orbit = (Key, u32);

impl Route {
    /// The passes, and the first rows. There are none if the model lacks the symmetry, if a key needs too many bits, or
    /// if there are over `most_patterns` first rows.
    pub(super) fn outline(
        self,
        survey: &Survey,
        most_patterns: usize,
        budget: &Budget,
    ) -> Result<Option<(Outline, Vec<Orbit>)>> {
        let own = &survey.model.orders[self.order];
        let paired = self.is_mirrored.then(|| paired_order(survey.model, own)).flatten();
        let items = Items::of(&survey.conflicts, paired.as_ref().map_or(own, |(order, _)| order));
        let mirror = paired.as_ref().and_then(|(_, images)| items.images(images));
        if self.is_mirrored && (mirror.is_none() || self.extent == Extent::Seam) {
            return Ok(None);
        }
        let (outline, orbits) = match self.extent {
            Extent::Whole => {
                (Outline::whole(Steps::of(&items, &[], 0), mirror.as_deref()), Some(vec![(0, 1)]))
            }
            Extent::Halves => (Outline::halves(&items, mirror.as_deref()), Some(vec![(0, 1)])),
            Extent::Seam => {
                let Some(seam) = Seam::of(&items) else { return Ok(None) };
                let outline = Outline::whole(Steps::of(&items, &seam.items, seam.turns), None);
                let orbits =
                    outline.as_ref().map(|_| seam.orbits(&items, most_patterns, budget)).transpose()?;
                (outline, orbits.flatten())
            }
        };
        Ok(outline.zip(orbits))
    }
}

/// A *run* takes one first row and one point through all the passes. A unit is one run, or a *batch* of them that fills
/// the lanes, and for residues one prime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Variant {
    pub route: Route,
    /// The number of primes, the spare one included. With none, the sums are whole numbers.
    pub primes: usize,
    pub is_batch: bool,
    pub runs: usize,
}

impl Variant {
    pub fn has_residues(&self) -> bool {
        self.primes > 0
    }

    pub fn runs_per_unit(&self) -> usize {
        match (self.is_batch, self.primes) {
            (false, _) => 1,
            (true, 0) => width::<Limbs>(),
            (true, _) => width::<Residues>(),
        }
    }

    pub fn units(&self) -> usize {
        self.runs.div_ceil(self.runs_per_unit()).saturating_mul(self.primes.max(1))
    }

    pub fn name(&self) -> &'static str {
        if self.has_residues() { "ranked (residues)" } else { "ranked" }
    }

    /// The model's polynomial, given the sum of all the units.
    pub fn finish(&self, model: &Model, sum: Polynomial, budget: &Budget) -> Result<Polynomial> {
        if !self.has_residues() {
            return Ok(sum);
        }
        from_values(&sum, model, &Points::of(&Survey::of(model)), self.primes, budget)
    }
}
