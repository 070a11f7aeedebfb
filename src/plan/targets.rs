//! The values that an optimum may take, ranked from the best to the worst.
//!
//! An optimisation problem is solved as a series of decision problems: "is there a placement with this
//! value?". Each such value is a *target*. Rank 0 is the best target that the cheap bounds allow, so a lower
//! rank is always better, whether the most or the least is wanted. Checkpoints store ranks, so the bounds in
//! this file are part of their format.

use crate::algebra::Degrees;
use crate::engine::Survey;
use crate::error::Result;
use crate::model::{Bitset, Condition, Cover, Model, Slot};
use crate::problem::Extreme;
use crate::run::checkpoint::{Encode, Encoder, key};

/// The quantity to maximise or minimise. Every kind of the model must be counted.
#[derive(Clone, Debug)]
pub(crate) enum Objective {
    /// The number of pieces.
    Pieces,
    /// The number of the score's covers that are met, which is the number of squares attacked.
    Score,
    /// The sum of these numbers, one for each slot. All together they are less than 2^31.
    Weight(Vec<u32>),
    /// A parameter of the army, such as the k of `k queens k knights`. The list has each value, in ascending
    /// order, with the quota that it gives each kind.
    Listed(Vec<(u64, Vec<Degrees>)>),
}

impl Encode for Objective {
    fn encode(&self, encoder: &mut Encoder) {
        match self {
            Self::Pieces => "Pieces".encode(encoder),
            Self::Score => "Score".encode(encoder),
            Self::Weight(weights) => encoder.object(&[("Weight", weights)]),
            Self::Listed(values) => encoder.object(&[("Listed", values)]),
        }
    }
}

/// The ranked targets of one model.
pub(super) struct TargetValues {
    /// The model, with quotas and a range of scores that are wide enough for every target.
    pub model: Model,
    pub objective: Objective,
    pub extreme: Extreme,
    /// The least target value. It is 0 for [`Objective::Listed`], whose values come from the list.
    lowest: usize,
    /// The number of targets. It is 0 if the cheap bounds already show that there is no placement.
    pub len: usize,
}

impl TargetValues {
    /// Bounds the objective by clique covers from above, and by the cover constraints from below.
    pub fn new(model: Model, mut objective: Objective, extreme: Extreme) -> Self {
        let capacities = Survey::of(&model).capacities();
        let fits = |window: &[Degrees]| {
            window.iter().zip(&capacities).all(|(degrees, &capacity)| degrees.least <= capacity)
        };
        let values = match &mut objective {
            _ if !fits(&model.window()) || model.is_infeasible() => 0..0,
            Objective::Pieces => {
                let least: u32 = model.tallies.iter().map(|tally| tally.degrees.least).sum();
                fewest_to_cover(&model).max(least as usize)..capacities.iter().sum::<u32>() as usize + 1
            }
            Objective::Weight(weights) => 0..weights.iter().sum::<u32>() as usize + 1,
            Objective::Score => 0..most_to_score(&model, &capacities) + 1,
            Objective::Listed(values) => {
                let fewest = fewest_to_cover(&model) as u64;
                values.retain(|(_, window)| {
                    fits(window)
                        && window.iter().map(|degrees| u64::from(degrees.most)).sum::<u64>() >= fewest
                });
                0..values.len()
            }
        };
        Self { model, objective, extreme, lowest: values.start, len: values.len() }
    }

    /// The key under which a checkpoint saves the incumbent and the bound.
    pub fn key(&self, shares_proofs: bool) -> String {
        let extreme = if self.extreme == Extreme::Max { "Max" } else { "Min" };
        let top = (self.len > 0).then(|| self.value(0));
        key(&[&self.model, &self.objective, &extreme, &self.len, &top, &shares_proofs])
    }

    /// Converts a rank to an index into the ascending values. The map is its own inverse.
    fn ascending_index(&self, rank: usize) -> usize {
        if self.extreme == Extreme::Max { self.len - 1 - rank } else { rank }
    }

    /// The objective's value at a rank.
    pub fn value(&self, rank: usize) -> u64 {
        match &self.objective {
            Objective::Listed(values) => values[self.ascending_index(rank)].0,
            _ => (self.lowest + self.ascending_index(rank)) as u64,
        }
    }

    /// The rank of the value of some slots, which must be free of conflicts. Returns `None` if they break a
    /// quota or another constraint, and so are no placement.
    pub fn rank_of(&self, slots: &[Slot]) -> Option<usize> {
        let (model, powers) = (&self.model, self.model.powers(slots));
        let standing = Bitset::of(model.len(), slots.iter().copied());
        let stands = |slot| standing.contains(slot);
        (Degrees::admit(&model.window(), &powers) && model.others_hold(stands)).then_some(())?;
        match &self.objective {
            Objective::Pieces => Some(self.ascending_index(slots.len() - self.lowest)),
            Objective::Weight(weights) => {
                Some(self.ascending_index(slots.iter().map(|&slot| weights[slot as usize] as usize).sum()))
            }
            Objective::Score => Some(self.ascending_index(
                model.score.as_ref()?.covers.iter().filter(|cover| cover.is_met(stands)).count(),
            )),
            Objective::Listed(values) => {
                (0..self.len).find(|&rank| Degrees::admit(&values[self.ascending_index(rank)].1, &powers))
            }
        }
    }

    /// The windows (one range of numbers for each kind) that together hold the placements of a target. A
    /// total number of pieces needs several windows, since the kinds can share it in several ways.
    pub fn windows(&self, rank: usize) -> Result<Vec<Vec<Degrees>>> {
        match &self.objective {
            Objective::Pieces => {
                Degrees::shares(&self.model.window(), Degrees::exactly(self.value(rank) as u32))
            }
            Objective::Score | Objective::Weight(_) => Ok(vec![self.model.window()]),
            Objective::Listed(values) => Ok(vec![values[self.ascending_index(rank)].1.clone()]),
        }
    }

    /// The number of ranks, from 0 on, whose placements all have more than so many pieces.
    pub fn ranks_with_more_than(&self, pieces: u64) -> usize {
        let has_more = |window: &Vec<Degrees>| {
            window.iter().map(|degrees| u64::from(degrees.least)).sum::<u64>() > pieces
        };
        (0..self.len)
            .take_while(|&rank| self.windows(rank).is_ok_and(|windows| windows.iter().all(has_more)))
            .count()
    }

    /// The decision problem for one window of a target. For a score or a weight, it also admits better ones.
    pub fn decision_model(&self, rank: usize, window: &[Degrees]) -> Model {
        let mut decision_model = self.model.clone();
        decision_model.tallies.iter_mut().zip(window).for_each(|(tally, &degrees)| tally.degrees = degrees);
        if let (Objective::Score, Some(score)) = (&self.objective, &mut decision_model.score) {
            score.degrees = self.extreme.from(self.value(rank) as u32);
        }
        if let Objective::Weight(weights) = &self.objective {
            let terms = (0..).map(Condition::Occupied).zip(weights.iter().copied());
            decision_model.add_sum(terms.collect(), self.extreme.from(self.value(rank) as u32));
        }
        decision_model
    }

    /// The target to decide next, among some open ranks. Weights have too many values to refute one by one, so
    /// they are bisected once there is an incumbent. To refute a score refutes all better ones, so `stride` - 1 of
    /// those are passed over.
    pub fn next(&self, open: std::ops::Range<usize>, stride: usize) -> usize {
        let has_incumbent = open.end < self.len;
        match self.objective {
            Objective::Weight(_) if has_incumbent => open.start.midpoint(open.end - 1),
            Objective::Weight(_) => open.end - 1,
            Objective::Score if has_incumbent => open.start.saturating_add(stride).min(open.end) - 1,
            _ => open.start,
        }
    }
}

/// A lower bound on the pieces that meet all the cover constraints. It is the larger of the two classic
/// bounds for set cover: a greedy packing of covers that share no attacker, each of which needs its own
/// piece, and the number of covers divided by the most that one piece meets.
fn fewest_to_cover(model: &Model) -> usize {
    let covers = || model.cover_constraints.iter().filter(|cover| !cover.has_fixed_attacker());
    let (mut is_taken, mut disjoint) = (vec![false; model.len()], 0);
    for cover in covers() {
        if cover.attackers().all(|slot| !is_taken[slot as usize]) {
            cover.attackers().for_each(|slot| is_taken[slot as usize] = true);
            disjoint += 1;
        }
    }
    disjoint.max(
        covers().count().div_ceil(covers_per_slot(model, covers()).into_iter().max().unwrap_or(0).max(1)),
    )
}

/// An upper bound on the score: each piece meets as many covers as the best slot of its kind, and no two
/// pieces meet the same cover.
fn most_to_score(model: &Model, capacities: &[u32]) -> usize {
    let covers = || model.score.iter().flat_map(|score| &score.covers);
    let mut widest = vec![0; capacities.len()];
    (0..)
        .zip(covers_per_slot(model, covers()))
        .for_each(|(slot, covers_met)| widest[model.kind(slot)] = covers_met.max(widest[model.kind(slot)]));
    let most_met: u64 =
        widest.iter().zip(capacities).map(|(&widest, &pieces)| widest as u64 * u64::from(pieces)).sum();
    let already_met = covers().filter(|cover| cover.has_fixed_attacker()).count();
    (most_met + already_met as u64).min(covers().count() as u64) as usize
}

/// For each slot, an upper bound on how many of these covers it meets.
fn covers_per_slot<'a>(model: &Model, covers: impl Iterator<Item = &'a Cover>) -> Vec<usize> {
    let mut covers_per_slot = vec![0; model.len()];
    covers.flat_map(|cover| cover.attackers()).for_each(|slot| covers_per_slot[slot as usize] += 1);
    covers_per_slot
}
