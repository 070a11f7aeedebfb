//! The counts of a search's units, from which placements are drawn after a single count.
//!
//! A unit is a partial placement that stands for its orbit under the model's symmetries. So a unit that is chosen
//! in proportion to its count, and is then moved by a random symmetry, leads to every placement equally often.

use num_bigint::BigUint;
use rand::Rng;
use rustc_hash::FxHashMap;

use crate::algebra::{Powers, Random, weighted_choice};
use crate::engine::{Method, Offer};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::{Budget, Lease, Share};

/// The number of units is the square root of the search's steps times this, within the range. More units take longer
/// to list, and fewer leave more to search for each draw. Hand-set.
const UNITS_PER_ROOT_STEP: f64 = 0.5;
const UNITS: std::ops::RangeInclusive<f64> = 2.0..=50_000.0;
/// What a unit takes, beside its slots.
const UNIT_BYTES: usize = 200;

/// The slots that are placed, and those that may still be added.
pub(super) type Partial = (Vec<Slot>, Vec<Slot>);

/// Things to choose from, each with its weight.
type Choices<T> = Vec<(T, BigUint)>;

pub(super) struct UnitCounts {
    units: Vec<Partial>,
    /// For each number of pieces, the units with their counts, in blocks with the sums of those.
    blocks: FxHashMap<Powers, Choices<Choices<usize>>>,
    _lease: Lease,
}

impl UnitCounts {
    /// Returns `None` unless the offer is for a search that splits into smaller ones.
    pub fn of(model: &Model, offer: &Offer, budget: &Budget) -> Result<Option<Self>> {
        let wanted = (UNITS_PER_ROOT_STEP * offer.cost.sqrt()).clamp(*UNITS.start(), *UNITS.end()) as usize;
        let method = match offer.method {
            Method::Rows { .. } | Method::Halves { .. } => Method::Rows { units: wanted },
            Method::Search { .. } => Method::Search { units: wanted },
            _ => return Ok(None),
        };
        let budget = &budget.clone().with_device(Default::default());
        let job = method.job(model, budget)?;
        let lease = budget.lease(job.units() * (UNIT_BYTES + size_of::<Slot>() * model.len()))?;
        let units: Option<Vec<Partial>> = (0..job.units()).map(|unit| job.partial_placement(unit)).collect();
        let Some(units) = units.filter(|units| units.iter().all(|(_, free)| free.len() < model.len())) else {
            return Ok(None);
        };
        let counted = budget.team(budget.threads(), units.len(), |budget, queue| {
            let (mut taken, mut counts) = (Vec::new(), Vec::new());
            job.sum(
                &mut queue.inspect(|&unit| taken.push(unit)),
                budget,
                &mut Share::collecting(budget, &mut counts),
            )?;
            assert_eq!(taken.len(), counts.len(), "a search hands over its sum after each unit");
            Ok(Vec::from_iter(taken.into_iter().zip(counts)))
        })?;
        let mut counts = vec![None; units.len()];
        counted.into_iter().flatten().for_each(|(unit, count)| counts[unit] = Some(count));
        let mut blocks = FxHashMap::<Powers, Vec<(Vec<_>, BigUint)>>::default();
        for (unit, count) in counts.into_iter().flatten().enumerate() {
            for (powers, ways) in count.terms() {
                let blocks = blocks.entry(powers.to_vec()).or_default();
                if blocks.last().is_none_or(|(block, _)| block.len().pow(2) > units.len()) {
                    blocks.push(Default::default());
                }
                let (block, sum) = blocks.last_mut().expect("there is a block");
                block.push((unit, ways.clone()));
                *sum += ways;
            }
        }
        Ok(Some(Self { units, blocks, _lease: lease }))
    }

    /// The start of a random placement with these numbers of pieces, as a unit and the index of a symmetry. The
    /// index after the model's last symmetry is the identity.
    pub fn choose(&self, model: &Model, powers: &Powers, random: &mut Random) -> (usize, usize) {
        let block = weighted_choice(&self.blocks[powers], random);
        let unit = *weighted_choice(block, random);
        (unit, random.random_range(0..=model.symmetries.len() as u32) as usize)
    }

    pub fn partial(&self, model: &Model, (unit, symmetry): (usize, usize)) -> Partial {
        let image = |slots: &[Slot]| {
            let image =
                |&slot: &Slot| model.symmetries.get(symmetry).map_or(slot, |images| images[slot as usize]);
            let mut images: Vec<Slot> = slots.iter().map(image).collect();
            images.sort_unstable();
            images
        };
        (image(&self.units[unit].0), image(&self.units[unit].1))
    }
}
