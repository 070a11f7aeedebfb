//! A model as matrices of bits: the covers that each slot reaches, and the slots that reach each cover.

use std::cmp::Reverse;

use super::counters::MOST_COUNT;
use super::quotas::{Quotas, quota_slots};
use super::weights::Inequality;
use crate::algebra::CompactSort;
use crate::engine::simd::Simd;
use crate::engine::vector::{WORDS, Words, padded};
use crate::error::{Complaint, Result};
use crate::model::{Adjacency, Bitset, Conflicts, Cover, Model, Ray, Slot, Sort};
use crate::run::{Budget, Lease};

/// The most slots, and the most covers. A matrix then takes 32 MiB, and a cover's number fits 16 bits.
const MOST_BITS: usize = 1 << 14;
/// The largest table of shadows, 64 MiB. Without that table, blocking is noticed only at the leaves.
const MOST_SHADOW_WORDS: usize = 1 << 23;
/// From so many pieces, the search is split at the hardest covers, not at the strongest slots. The value is
/// set by hand, and the units of saved searches depend on it.
const MANY_PIECES: u64 = 10;

/// Rows of bits, each of `words` words.
pub(super) struct Matrix {
    pub words: usize,
    bits: Vec<u64>,
}

impl Matrix {
    fn new(rows: usize, words: usize, lease: &mut Lease) -> Result<Self> {
        Ok(Self { words, bits: lease.table(rows * words, 0)? })
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words..][..self.words]
    }

    fn set(&mut self, row: usize, bit: usize) {
        self.bits[row * self.words + bit / 64] |= 1 << (bit % 64);
    }
}

pub(super) struct Kind {
    pub slots: Bitset,
    /// The most that one slot adds to the power of the kind's variable.
    pub heaviest: u32,
    /// Whether two slots of this kind conflict.
    pub has_conflicts: bool,
    /// The most covers that one slot reaches.
    pub strength: u32,
}

/// Sets of slots as one vector each, for bit-sliced counters.
pub(super) struct VectorTables {
    /// The slots of each kind.
    pub kinds: Vec<Words>,
    /// The slots that may meet each cover.
    pub attackers: Vec<Words>,
}

/// The sorts of constraint that the search enforces as it goes. It asks any other constraint at each leaf.
const ENFORCED: &[Sort] = &[Sort::Line, Sort::Pair, Sort::Cover, Sort::Cardinality, Sort::Score];

/// All that the search reads and never changes. Threads share it.
pub(super) struct Tables {
    pub model: Model,
    pub adjacency: Adjacency,
    pub kinds: Vec<Kind>,
    /// The number of covers. The cover constraints are numbered first, and then the covers of the score.
    pub covers: usize,
    /// The covers of the score.
    pub scored: Bitset,
    /// The covers that each slot meets if nothing blocks it. A last row has the covers that fixed attackers
    /// meet.
    pub reach: Matrix,
    /// The covers of the score that each slot meets whatever else is placed.
    pub sure_reach: Matrix,
    /// The slots that may meet each cover.
    pub attackers: Matrix,
    /// For each row of `reach` and each slot, the covers that the slot hides from that row's attacker.
    pub shadows: Option<Matrix>,
    /// The cardinality constraints that bind while each slot is placed. A last list has those that always
    /// bind, but for the quotas.
    pub cardinalities: Vec<Vec<usize>>,
    pub quotas: Quotas,
    pub inequalities: Vec<Inequality>,
    /// Present if the slots fit one vector, and their gains fit bit-sliced counters.
    pub vectors: Option<VectorTables>,
    /// Whether the search enforces some constraint only loosely, so that each leaf must be put to it.
    pub checks_leaves: bool,
    /// Roughly the steps of that check, where it fails.
    pub check_steps: usize,
    /// The steps to ask the further constraints about a node.
    pub further_steps: usize,
    /// Whether the score has an upper bound that a placement could exceed.
    pub is_capped: bool,
    /// Whether some slot is an orbit of several pieces.
    pub has_orbits: bool,
    pub simd: Simd,
    pub bytes: usize,
    _lease: Lease,
}

impl Tables {
    pub fn of(model: Model, budget: &Budget) -> Result<Self> {
        let (slots, covers) = (model.len(), model.all_covers().count());
        if slots.max(covers) > MOST_BITS {
            let cause =
                format!("it has {slots} slots and {covers} covers, and the limit on each is {MOST_BITS}");
            return Err(Complaint::new(cause).past_limit());
        }
        let (slot_words, cover_words) = (slots.div_ceil(64).max(1), covers.div_ceil(64).max(1));
        let (conflicts, mut lease) = (Conflicts::of(&model), budget.lease(16 * model.constraint_size())?);
        let adjacency = Adjacency::of(&conflicts, slot_words, budget)?;
        let kind = |kind: usize| {
            let members = || model.slots().filter(|&slot| model.kind(slot) == kind);
            Kind {
                slots: Bitset::of(64 * slot_words, members()),
                heaviest: members().map(|slot| model.power(slot)).max().unwrap_or(0),
                strength: 0,
                has_conflicts: members()
                    .any(|slot| conflicts.neighbours(slot).any(|other| model.kind(other) == kind)),
            }
        };
        let mut kinds: Vec<Kind> = (0..model.tallies.len()).map(kind).collect();
        drop(conflicts);

        let has_rays = model.has_rays();
        let checks_leaves = has_rays || model.sort_outside(ENFORCED).is_some();
        // A score is counted in full. Any other check mostly fails at one of its first constraints.
        let check_steps = model.score.as_ref().map_or(0, |score| score.slots().count());
        let further_steps = model.further.iter().map(|further| further.steps_to_ask()).sum();
        let has_shadows = has_rays && (slots + 1) * slots * cover_words <= MOST_SHADOW_WORDS;
        let mut reach = Matrix::new(slots + 1, cover_words, &mut lease)?;
        let mut sure_reach = Matrix::new(slots, cover_words, &mut lease)?;
        let mut attackers = Matrix::new(covers, slot_words, &mut lease)?;
        let mut shadows =
            has_shadows.then(|| Matrix::new((slots + 1) * slots, cover_words, &mut lease)).transpose()?;
        for (number, cover) in model.all_covers().enumerate() {
            budget.check()?;
            for slot in cover.attackers().map(|slot| slot as usize) {
                reach.set(slot, number);
                attackers.set(number, slot);
            }
            if cover.has_fixed_attacker() {
                reach.set(slots, number);
            }
            cover
                .guards
                .iter()
                .filter(|_| number >= model.cover_constraints.len())
                .for_each(|&slot| sure_reach.set(slot as usize, number));
            if let Some(shadows) = &mut shadows {
                for_shadows(cover, slots, |attacker, blocker| {
                    shadows.set(attacker * slots + blocker as usize, number)
                });
            }
        }
        for kind in &mut kinds {
            kind.strength = kind
                .slots
                .iter()
                .map(|slot| reach.row(slot as usize).iter().map(|word| word.count_ones()).sum())
                .max()
                .unwrap_or(0);
        }
        let has_orbits = model.weights.iter().any(|weight| weight.size > 1);
        let is_small = slot_words <= WORDS && kinds.iter().all(|kind| kind.strength <= MOST_COUNT);
        let vectors = (is_small && !has_orbits).then(|| VectorTables {
            kinds: kinds.iter().map(|kind| padded(&kind.slots.0)).collect(),
            attackers: (0..covers).map(|cover| padded(attackers.row(cover))).collect(),
        });
        let mut cardinalities = vec![Vec::new(); slots + 1];
        for (index, cardinality) in
            model.cardinalities.iter().enumerate().filter(|(_, own)| quota_slots(own).is_none())
        {
            cardinalities[cardinality.when.map_or(slots, |slot| slot as usize)].push(index);
        }
        Ok(Self {
            cardinalities,
            quotas: Quotas::of(&model),
            inequalities: if has_orbits { Vec::new() } else { Inequality::all_of(&model) },
            vectors,
            scored: Bitset::of(64 * cover_words, model.cover_constraints.len() as Slot..covers as Slot),
            is_capped: model
                .score
                .as_ref()
                .is_some_and(|score| (score.degrees.most as usize) < score.covers.len()),
            has_orbits,
            simd: Simd::chosen()?,
            bytes: 8
                * (slots * slot_words
                    + 3 * slots * cover_words
                    + shadows.as_ref().map_or(0, |shadows| shadows.bits.len())),
            _lease: lease,
            model,
            adjacency,
            kinds,
            covers,
            reach,
            sure_reach,
            attackers,
            shadows,
            checks_leaves,
            check_steps,
            further_steps,
        })
    }

    /// The order in which to decide slots when the search is split into units. With few pieces, the slots
    /// that reach the most come first, kind by kind. With many, the slots at the covers with the fewest
    /// attackers do.
    pub fn split_order(&self) -> Vec<Slot> {
        let ones = |row: &[u64]| row.iter().map(|word| word.count_ones()).sum::<u32>();
        let reach = |slot: Slot| ones(self.reach.row(slot as usize)) + ones(self.adjacency.barred_by(slot));
        let pieces: u64 = self.model.tallies.iter().map(|tally| u64::from(tally.degrees.most)).sum();
        // The highest priority comes first.
        let priorities: Vec<(Option<u32>, usize, u32)> = if self.covers > 0 && pieces >= MANY_PIECES {
            let attackers: Vec<u32> = (0..self.covers).map(|cover| ones(self.attackers.row(cover))).collect();
            let fewest_attackers = |slot: Slot| {
                let covers = Bitset(self.reach.row(slot as usize).to_vec());
                covers.iter().map(|cover| attackers[cover as usize]).min().unwrap_or(u32::MAX)
            };
            self.model.slots().map(|slot| (None, 0, u32::MAX - fewest_attackers(slot))).collect()
        } else {
            let strength: Vec<_> = self.kinds.iter().map(|kind| kind.slots.iter().map(reach).max()).collect();
            let priority = |slot| (strength[self.model.kind(slot)], self.model.kind(slot), reach(slot));
            self.model.slots().map(priority).collect()
        };
        let mut order: Vec<Slot> = self.model.slots().collect();
        order.compact_sort_by_key(|&slot| Reverse(priorities[slot as usize]));
        order
    }
}

/// Visits each attacker of a cover with each slot that blocks all of the attacker's rays to it. The fixed
/// attackers together have the number `fixed`.
fn for_shadows(cover: &Cover, fixed: usize, mut visit: impl FnMut(usize, Slot)) {
    let paths = |ray: &'_ Ray| -> Vec<(usize, Vec<Slot>)> {
        let blockers = |before: usize| {
            ray.slots[..before]
                .iter()
                .filter(|ray_slot| !ray_slot.attacks)
                .map(|ray_slot| ray_slot.slot)
                .collect()
        };
        let slots =
            ray.slots.iter().enumerate().filter(|(_, ray_slot)| {
                ray_slot.attacks && cover.guards.binary_search(&ray_slot.slot).is_err()
            });
        slots
            .map(|(at, ray_slot)| (ray_slot.slot as usize, blockers(at)))
            .chain(ray.has_fixed_attacker.then(|| (fixed, blockers(ray.slots.len()))))
            .collect()
    };
    let mut paths: Vec<_> = cover.rays.iter().flat_map(paths).collect();
    paths.compact_sort_by_key(|path| path.0);
    for paths in paths.chunk_by(|a, b| a.0 == b.0) {
        let (attacker, blockers) = &paths[0];
        blockers
            .iter()
            .filter(|blocker| paths[1..].iter().all(|path| path.1.contains(blocker)))
            .for_each(|&blocker| visit(*attacker, blocker));
    }
}
