//! The statistics of a model from which the engines estimate their costs: its conflict graph, its clique
//! covers, and the approximate number of its placements.
//!
//! That number comes from Knuth's estimator ("Estimating the efficiency of backtrack programs", 1975). Its
//! probes are seeded, so the estimates are the same on every run.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::Engine;
use crate::algebra::{CompactSort, Extreme, StableRandom};
use crate::model::{Cliques, Conflicts, Model, Slot, Tally};

/// Estimates are capped at about this value, so that their sums and products stay finite.
pub(super) const ASTRONOMICAL: f64 = 1e100;

/// The number of probes that Knuth's estimator averages. Hand-set.
const PROBES: u32 = 6;

/// From this many slots on, only one probe is made, since a probe can take quadratic time. Hand-set.
const MIN_SLOTS_FOR_ONE_PROBE: usize = 2000;

/// The speedup of a search from each symmetry other than the identity. The ideal is 1, but only the first
/// pieces are placed up to symmetry, and some of their positions are symmetric themselves. A rough, hand-set
/// value.
const GAIN_PER_SYMMETRY: f64 = 0.85;

/// Further symmetries than so many gain next to nothing. Hand-set.
const MOST_USEFUL_SYMMETRIES: usize = 15;

/// Mean degrees are compared as fixed-point numbers with this denominator. It decides ties in the order of
/// the kinds, on which the units of a search depend, so it must not change.
const MEAN_DEGREE_SCALE: u64 = 16;

/// The states of a sweep in the most promising order, as the ranked engine has counted them.
pub(super) struct CountedStates {
    pub order: usize,
    pub layers: Vec<CountedLayer>,
    /// Whether they reach the last turn, and have not been given up.
    pub is_whole: bool,
}

/// The states after so many turns.
pub(super) struct CountedLayer {
    pub turns: usize,
    pub states: f64,
    /// Whether the turns since the last layer repeat earlier ones, so that a sweep can replay them.
    pub is_repeated: bool,
}

/// A model with the statistics that cost estimates need.
pub(crate) struct Survey<'a> {
    pub model: &'a Model,
    pub(super) conflicts: Conflicts<'a>,
    /// Each kind that has slots, with its best partitions into cliques. The first has the least capacity.
    pub(super) clique_partitions: Vec<(usize, Vec<Cliques>)>,
    /// Whether an engine that has a cheap method should offer its dearer methods too, as verifying needs.
    pub thorough: bool,
    /// The cost of the best offer so far, which limits the effort that is spent on the next.
    pub cost_to_beat: f64,
    /// A kind of which no placement has fewer pieces, or more, than its quota allows. The number after the last
    /// kind stands for the score.
    pub optimal: Option<(usize, Extreme)>,
    /// The engine that the user has forced, which then offers even what another would do far better.
    pub forced: Option<Engine>,
    /// The number of shards that will share the units.
    pub shards: usize,
    pub(super) counted_states: RefCell<Option<CountedStates>>,
    placements_by_size: OnceCell<Vec<f64>>,
}

impl<'a> Survey<'a> {
    pub fn of(model: &'a Model) -> Self {
        let conflicts = Conflicts::of(model);
        let clique_partitions =
            model.kinds().into_iter().map(|kind| (kind, Cliques::tightest(&conflicts, kind))).collect();
        Self {
            model,
            conflicts,
            clique_partitions,
            thorough: false,
            cost_to_beat: f64::INFINITY,
            optimal: None,
            forced: None,
            shards: 1,
            counted_states: RefCell::default(),
            placements_by_size: OnceCell::new(),
        }
    }

    /// For each kind, an upper bound on the power of its variable, from its quota and its best clique cover.
    pub fn capacities(&self) -> Vec<u32> {
        let mut capacities = vec![0; self.model.tallies.len()];
        for (kind, partitions) in &self.clique_partitions {
            let tally = self.model.tallies[*kind];
            capacities[*kind] = (partitions[0].capacity * u32::from(tally.counted)).min(tally.degrees.most);
        }
        capacities
    }

    /// Whether a quota may exclude a placement.
    pub fn has_quota(&self) -> bool {
        self.clique_partitions.iter().any(|(kind, partitions)| {
            let Tally { degrees, counted } = self.model.tallies[*kind];
            counted && (degrees.least > 0 || degrees.most < partitions[0].capacity)
        })
    }

    /// An upper bound on the number of slots in a placement.
    pub(super) fn most_pieces(&self) -> usize {
        let most = |(kind, partitions): &(usize, Vec<Cliques>)| {
            partitions[0].number.min(self.model.tallies[*kind].degrees.most as usize)
        };
        self.clique_partitions.iter().map(most).sum()
    }

    /// For each kind that has slots, those slots and their best clique cover. The kinds with the highest mean
    /// degree in the conflict graph come first.
    pub(super) fn most_restrictive_first(&self) -> Vec<(Vec<Slot>, &Cliques)> {
        let slots_of = |kind: usize| {
            self.model.slots().filter(|&slot| self.model.kind(slot) == kind).collect::<Vec<_>>()
        };
        let kinds = self.clique_partitions.iter().map(|(kind, partitions)| (slots_of(*kind), &partitions[0]));
        let mean_degree = |slots: &[Slot]| {
            let degrees: u64 = slots.iter().map(|&slot| self.conflicts.reach(slot) as u64).sum();
            MEAN_DEGREE_SCALE * degrees / slots.len() as u64
        };
        let mut kinds: Vec<_> = kinds.map(|kind| (mean_degree(&kind.0), kind)).collect();
        kinds.compact_sort_by_key(|&(degree, _)| std::cmp::Reverse(degree));
        kinds.into_iter().map(|(_, kind)| kind).collect()
    }

    /// The estimated number of independent sets within the upper quotas.
    pub fn placements(&self) -> f64 {
        self.placements_by_size().iter().sum()
    }

    /// The result of [`Self::placements_by_size_of`] for all the slots, computed once.
    pub(super) fn placements_by_size(&self) -> &[f64] {
        self.placements_by_size
            .get_or_init(|| self.placements_by_size_of(&self.model.slots().collect::<Vec<_>>()))
    }

    /// Entry k estimates the number of independent sets of k of these slots, within the upper quotas.
    ///
    /// A probe places random pieces until none fits. The product of its first k numbers of choices estimates
    /// the ordered placements of k pieces, and dividing by k! gives the unordered ones.
    pub(super) fn placements_by_size_of(&self, slots: &[Slot]) -> Vec<f64> {
        let probes = if slots.len() < MIN_SLOTS_FOR_ONE_PROBE { PROBES } else { 1 };
        let model = self.model;
        let places: FxHashMap<Slot, usize> = slots.iter().copied().zip(0..).collect();
        let mut random = StableRandom::new();
        let mut placements_by_size = vec![1.0];
        for _ in 0..probes {
            let mut room: Vec<u32> = model.tallies.iter().map(|tally| tally.degrees.most).collect();
            let (mut free, mut barred) = (slots.to_vec(), vec![false; slots.len()]);
            let mut estimate = 1.0;
            for placed in 1.. {
                if free.is_empty() || estimate > ASTRONOMICAL {
                    break;
                }
                estimate *= free.len() as f64 / placed as f64;
                placements_by_size.resize(placements_by_size.len().max(placed + 1), 0.0);
                placements_by_size[placed] += estimate / f64::from(probes);
                let slot = free.swap_remove(random.below(free.len() as u32) as usize);
                room[model.kind(slot)] = room[model.kind(slot)].saturating_sub(model.power(slot));
                self.conflicts
                    .neighbours(slot)
                    .filter_map(|other| places.get(&other))
                    .for_each(|&at| barred[at] = true);
                free.retain(|&other| {
                    model.power(other) <= room[model.kind(other)] && !barred[places[&other]]
                });
            }
        }
        placements_by_size
    }

    /// The estimated factor by which the model's symmetries speed up a search.
    pub(super) fn symmetry_gain(&self) -> f64 {
        1.0 + GAIN_PER_SYMMETRY * self.model.symmetries.len().min(MOST_USEFUL_SYMMETRIES) as f64
    }
}

/// The binomial coefficient in floating point, capped at [`ASTRONOMICAL`].
pub(super) fn choose(n: usize, k: usize) -> f64 {
    if k > n {
        return 0.0;
    }
    (0..k.min(n - k)).fold(1.0, |product, i| (product * (n - i) as f64 / (i + 1) as f64).min(ASTRONOMICAL))
}
