//! Lists independent sets by backtracking with randomised restarts, in memory that does not grow with their
//! number.
//!
//! Each level of a depth-first search decides one clique of a partition: which of its slots is placed, or
//! none. The search first tries the board's own order. If that yields nothing soon, it restarts with the
//! clique of the fewest free slots first and seeded random ties, and with a geometrically growing limit on
//! its steps, as restarts cure heavy-tailed running times (Gomes, Selman and Kautz, "Boosting combinatorial
//! search through randomization", 1998). It never restarts after the first placement, so the list is
//! complete, has no repeats, and is the same on every run.

use std::cmp::Ordering;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::Survey;
use super::bound::DepthFirst;
use super::enumerator::{Enumerator, Listed, compare_paths};
use crate::algebra::Random;
use crate::error::Result;
use crate::model::{Cliques, Conflicts, Model, Slot};
use crate::run::{Budget, Poller};

// The limits on steps are rough hand-set values. Each is a fixed number, plus some passes over the
// constraints so that a large model has time to reach a leaf.

/// The limit on the first attempt, in the board's order.
const FIRST_STEPS: u64 = 3_000_000;
const FIRST_PASSES: u64 = 4;
/// The limit from which the restarts grow.
const RESTART_STEPS: u64 = 20_000;
const RESTART_PASSES: u64 = 2;
/// Each restart lengthens the limit by one part in so many.
const GROWTH_DIVISOR: u64 = 6;
/// The steps of one decision, besides the slots that it bars.
const STEPS_PER_DECISION: usize = 10;

/// A search for the placements that contain the `given` slots: a [`Lister`] if only conflicts bind, and
/// otherwise branch and bound. Every kind of the model must be counted.
pub(crate) fn lister(model: Model, given: &[Slot], budget: &Budget) -> Result<Box<dyn Enumerator>> {
    Ok(if model.has_only_conflicts() && model.weights.iter().all(|weight| weight.size == 1) {
        Box::new(Lister::new(model, given))
    } else {
        Box::new(DepthFirst::listing(model, given, budget)?)
    })
}

/// A partition of one kind's slots into cliques, with counts of what is still free.
struct Partition {
    cliques: Cliques,
    members: Vec<Vec<Slot>>,
    /// The number of free slots in each clique.
    free: Vec<u32>,
    /// The number of cliques with a free slot, which bounds the pieces that can still be added.
    alive: u32,
}

/// The decision on one clique.
struct Frame {
    candidates: Vec<Slot>,
    /// The number of choices made so far. The choice after the last candidate is to place none.
    tried: usize,
    /// The length of the trail before the decision.
    trail: usize,
    kind: usize,
    clique: usize,
}

impl Frame {
    fn chosen(&self) -> Option<Slot> {
        self.candidates.get(self.tried.wrapping_sub(1)).copied()
    }
}

/// The state of the search. Every kind of the model must be counted, and every slot must be one piece.
pub(crate) struct Lister {
    conflicts: Conflicts<'static>,
    /// The kinds that have slots. A kind whose slots bar more comes earlier.
    kinds: Vec<usize>,
    /// The tightest partitions of each kind.
    partitions: Vec<Vec<Partition>>,
    /// The number of placed slots of each kind.
    numbers: Vec<u32>,
    is_free: Vec<bool>,
    is_placed: Vec<bool>,
    placed: Vec<Slot>,
    /// The slots that have been barred, in order.
    trail: Vec<Slot>,
    frames: Vec<Frame>,
    /// Whether the current node is yet to be examined.
    is_fresh: bool,
    /// The steps before the next restart, or `None` once a placement has been found.
    steps_left: Option<u64>,
    restarts: u32,
    steps: u64,
    /// The slots to try first after a restart, in ascending order.
    preferred: Vec<Slot>,
    random: Random,
}

impl Lister {
    pub fn new(model: Model, given: &[Slot]) -> Self {
        let survey = Survey::of(&model);
        let kinds = survey.most_restrictive_first().iter().map(|(slots, _)| model.kind(slots[0])).collect();
        let mut partitions: Vec<Vec<Partition>> = model.tallies.iter().map(|_| Vec::new()).collect();
        for (kind, tightest) in survey.clique_partitions {
            partitions[kind].extend(tightest.into_iter().map(|cliques| {
                let members = cliques.members();
                let free = members.iter().map(|clique| clique.len() as u32).collect();
                Partition { alive: members.len() as u32, cliques, members, free }
            }));
        }
        let mut lister = Self {
            kinds,
            partitions,
            numbers: vec![0; model.tallies.len()],
            is_free: vec![true; model.len()],
            is_placed: vec![false; model.len()],
            placed: Vec::new(),
            trail: Vec::new(),
            frames: Vec::new(),
            is_fresh: true,
            steps_left: Some(FIRST_STEPS + FIRST_PASSES * model.constraint_size() as u64),
            restarts: 0,
            steps: 0,
            preferred: Vec::new(),
            random: Random::seed_from_u64(0),
            conflicts: Conflicts::owning(model),
        };
        for &slot in given {
            lister.is_fresh &= lister.is_free[slot as usize];
            lister.place(slot);
        }
        lister
    }
}

impl Enumerator for Lister {
    fn steps(&self) -> u64 {
        self.steps
    }

    fn model(&self) -> &Model {
        &self.conflicts.model
    }

    fn placement(&self) -> &[Slot] {
        &self.placed
    }

    fn compare_image(&self, images: &[Slot]) -> Ordering {
        let decisions = self.frames.iter().map(|frame| (&frame.candidates[..], frame.tried - 1));
        compare_paths(decisions, |slot| self.is_placed[images[slot as usize] as usize])
    }

    fn prefer(&mut self, placement: &[Slot]) {
        self.preferred = placement.to_vec();
        self.preferred.sort_unstable();
    }

    fn advance(&mut self, budget: &Budget) -> Result<Listed> {
        let mut poller = Poller::new(budget);
        loop {
            if std::mem::take(&mut self.is_fresh) && self.may_meet_quotas() {
                let Some(frame) = self.next_decision() else {
                    self.steps_left = None;
                    return Ok(Listed::Placement);
                };
                self.frames.push(frame);
            }
            let Some(mut frame) = self.frames.pop() else { return Ok(Listed::NoMore) };
            self.undo(&frame);
            if frame.tried > frame.candidates.len() {
                continue;
            }
            frame.tried += 1;
            frame.candidates.iter().for_each(|&slot| self.bar(slot));
            let steps = STEPS_PER_DECISION + frame.chosen().map_or(0, |slot| self.place(slot));
            self.frames.push(frame);
            self.is_fresh = true;
            self.steps += steps as u64;
            poller.record(steps)?;
            match self.steps_left.map(|steps_left| steps_left.checked_sub(steps as u64)) {
                Some(None) => return Ok(self.restart()),
                left => self.steps_left = left.flatten(),
            }
        }
    }
}

impl Lister {
    fn restart(&mut self) -> Listed {
        while let Some(frame) = self.frames.pop() {
            self.undo(&frame);
        }
        self.restarts += 1;
        let first = RESTART_STEPS + RESTART_PASSES * self.model().constraint_size() as u64;
        self.steps_left =
            Some((0..self.restarts).fold(first, |limit, _| limit.saturating_add(limit / GROWTH_DIVISOR)));
        Listed::NotYet
    }

    fn may_meet_quotas(&self) -> bool {
        self.model().tallies.iter().zip(&self.numbers).zip(&self.partitions).all(
            |((tally, &number), partitions)| {
                let alive = partitions.iter().map(|partition| partition.alive).min().unwrap_or(0);
                number <= tally.degrees.most && number + alive >= tally.degrees.least
            },
        )
    }

    /// The next decision, if any piece can still be added. Kinds that are short of their quotas come first.
    fn next_decision(&mut self) -> Option<Frame> {
        let degrees = |kind: usize| self.conflicts.model.tallies[kind].degrees;
        let is_open =
            |&&kind: &&usize| self.numbers[kind] < degrees(kind).most && self.partitions[kind][0].alive > 0;
        let is_short = |kind: usize| self.numbers[kind] < degrees(kind).least;
        let kind = *self.kinds.iter().filter(is_open).min_by_key(|&&kind| !is_short(kind))?;
        let partitions = &self.partitions[kind];
        let (partition, clique) = if self.restarts == 0 {
            let from = self.frames.last().filter(|frame| frame.kind == kind).map_or(0, |frame| frame.clique);
            (&partitions[0], (from..partitions[0].free.len()).find(|&clique| partitions[0].free[clique] > 0)?)
        } else {
            let fewest = partitions.iter().map(|partition| partition.alive).min()?;
            let tightest = partitions.iter().filter(|partition| partition.alive == fewest);
            let cliques = tightest
                .flat_map(|partition| (0..partition.free.len()).map(move |clique| (partition, clique)));
            let random = &mut self.random;
            let alive = cliques.filter(|(partition, clique)| partition.free[*clique] > 0);
            alive.min_by_key(|(partition, clique)| (partition.free[*clique], random.random::<u32>()))?
        };
        let mut candidates: Vec<Slot> =
            partition.members[clique].iter().copied().filter(|&slot| self.is_free[slot as usize]).collect();
        if self.restarts > 0 {
            candidates.shuffle(&mut self.random);
            let (preferred, others): (Vec<Slot>, _) =
                candidates.iter().partition(|slot| self.preferred.binary_search(slot).is_ok());
            candidates = [preferred, others].concat();
        }
        Some(Frame { candidates, tried: 0, trail: self.trail.len(), kind, clique })
    }

    /// Places a slot and bars its neighbours. Returns the steps that this took.
    fn place(&mut self, slot: Slot) -> usize {
        self.numbers[self.conflicts.model.kind(slot)] += 1;
        self.is_placed[slot as usize] = true;
        self.placed.push(slot);
        let barred: Vec<Slot> = self
            .conflicts
            .neighbours(slot)
            .chain([slot])
            .filter(|&other| self.is_free[other as usize])
            .collect();
        barred.into_iter().for_each(|other| self.bar(other));
        self.conflicts.reach(slot)
    }

    fn bar(&mut self, slot: Slot) {
        if self.is_free[slot as usize] {
            self.trail.push(slot);
            self.set_free(slot, false);
        }
    }

    fn set_free(&mut self, slot: Slot, is_free: bool) {
        self.is_free[slot as usize] = is_free;
        for partition in &mut self.partitions[self.conflicts.model.kind(slot)] {
            let free = &mut partition.free
                [partition.cliques.of(slot).expect("a partition has every slot of its kind")];
            partition.alive -= u32::from(*free > 0);
            *free = if is_free { *free + 1 } else { *free - 1 };
            partition.alive += u32::from(*free > 0);
        }
    }

    /// Takes back a frame's last choice.
    fn undo(&mut self, frame: &Frame) {
        if let Some(slot) = frame.chosen() {
            self.numbers[frame.kind] -= 1;
            self.is_placed[slot as usize] = false;
            self.placed.pop();
        }
        while self.trail.len() > frame.trail
            && let Some(slot) = self.trail.pop()
        {
            self.set_free(slot, true);
        }
    }
}
