//! The moves of local search on one model.
//!
//! A move first restores the numbers of pieces. If they are right, it mends a random broken constraint by its cheapest
//! change that is not tabu, and every constraint that stays broken gains weight. That is the scheme of NuMVC, by Cai, Su,
//! Luo and Sattar. A score is not a constraint that can be mended, so for a score random pieces are moved instead, with noise that
//! falls as in simulated annealing.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::LocalGoal;
use super::counters::{Role, indices};
use super::state::State;
use crate::algebra::Random;
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::{Budget, Poller};

// These are rough hand-set values.

/// A choice among more slots than this looks at only so many of them. With slow prices it looks at the second number,
/// and with further constraints at the best so many by their quick prices.
const SAMPLE_SIZE: usize = 1500;
const SLOW_SAMPLE_SIZE: usize = 128;
const FURTHER_SAMPLE_SIZE: usize = 12;
/// A slot that has changed is tabu for a random number of changes in this range.
const TABU_TENURE: std::ops::Range<u32> = 2..5;
/// One removal in so many takes a random piece.
const NOISE: u32 = 400;
/// The weights shrink to a third once they have grown by this much for each counter.
const MOST_MEAN_WEIGHT: usize = 3000;
/// No weight grows past this, so that no price overflows.
const MOST_WEIGHT: i32 = 1 << 24;
/// A score is treated as constraints if it may miss at most so many covers.
const FEW_MISSES: usize = 4;
/// A run of annealing has at least so many moves for each piece, and its temperature falls by the second number, down to
/// a share of that.
const MOVES_PER_PIECE: u64 = 60;
const HOTTEST: f32 = 0.8;
const COLDEST_SHARE: f32 = 0.2;

pub(super) struct Walk {
    pub state: State,
    /// The slots of each kind.
    by_kind: Vec<Vec<Slot>>,
    /// The time at which each slot last changed, by a clock that ticks at each change.
    changed: Vec<u64>,
    time: u64,
    /// How much weight has been added since the weights last shrank.
    added_weight: usize,
    /// The number of the current run of annealing, and how many moves it has left.
    run: usize,
    moves_left: u64,
    temperature: f32,
    candidates: Vec<Slot>,
    random: Random,
}

impl Walk {
    pub fn new(model: Model, wants_high_score: bool) -> Self {
        let mut by_kind = vec![Vec::new(); model.tallies.len()];
        model.slots().for_each(|slot| by_kind[model.kind(slot)].push(slot));
        Self {
            by_kind,
            changed: vec![0; model.len()],
            time: TABU_TENURE.end.into(),
            added_weight: 0,
            run: 0,
            moves_left: 0,
            temperature: 0.0,
            candidates: Vec::new(),
            random: Random::seed_from_u64(0),
            state: State::new(model, wants_high_score),
        }
    }

    /// Looks for a placement that meets the goal, for about so many steps. The placement is then the state's.
    pub fn search(&mut self, goal: &LocalGoal, steps: u64, budget: &Budget) -> Result<bool> {
        let (mut poller, end) = (Poller::new(budget), self.state.steps.saturating_add(steps));
        let anneals = self.state.model.score.is_some() && goal.most_misses > FEW_MISSES;
        while self.state.steps < end {
            let before = self.state.steps;
            let State { numbers, broken, missed, .. } = &self.state;
            let slot =
                if let Some(kind) = (0..numbers.len()).find(|&kind| numbers[kind] > goal.window[kind].most) {
                    self.worst_piece(Some(kind))
                } else if let Some(kind) =
                    (0..numbers.len()).find(|&kind| numbers[kind] < goal.window[kind].least)
                {
                    self.best_addition(kind, anneals)
                } else if !broken.items.is_empty() {
                    self.raise_weights(false);
                    let counter = *self.state.broken.items.choose(&mut self.random).expect("one is broken");
                    self.mend(counter)
                } else if missed.items.len() <= goal.most_misses {
                    return Ok(true);
                } else if anneals {
                    self.anneal(goal)
                } else {
                    self.raise_weights(true);
                    let counter = *self.state.missed.items.choose(&mut self.random).expect("one is missed");
                    self.mend(counter)
                };
            let Some(slot) = slot.or_else(|| self.state.placed.items.choose(&mut self.random).copied())
            else {
                break;
            };
            self.state.flip(slot);
            self.time += 1;
            self.changed[slot as usize] = self.time;
            self.state.steps += 30;
            poller.record((self.state.steps - before) as usize)?;
        }
        Ok(false)
    }

    /// The cheapest of the candidates for each of its pieces, which empties their list. A tabu slot is the last
    /// resort, and ties go to the slot that has been unchanged the longest.
    fn cheapest(&mut self, temperature: f32) -> Option<Slot> {
        let Self { state, candidates, changed, random, time, .. } = self;
        let tenure = if temperature > 0.0 { 0 } else { random.random_range(TABU_TENURE) };
        let is_tabu = |slot: Slot| changed[slot as usize] + u64::from(tenure) > *time;
        let is_slow = state.has_slow_prices();
        state.steps += 4 * candidates.len() as u64;
        if is_slow && candidates.len() > FURTHER_SAMPLE_SIZE && !state.model.further.is_empty() {
            candidates.select_nth_unstable_by_key(FURTHER_SAMPLE_SIZE, |&slot| {
                (is_tabu(slot), state.quick_price(slot), changed[slot as usize])
            });
            candidates.truncate(FURTHER_SAMPLE_SIZE);
        } else if is_slow && candidates.len() > SLOW_SAMPLE_SIZE {
            (0..SLOW_SAMPLE_SIZE).for_each(|index| {
                let other = random.random_range(index as u32..candidates.len() as u32);
                candidates.swap(index, other as usize);
            });
            candidates.truncate(SLOW_SAMPLE_SIZE);
        }
        let mut best = (f32::INFINITY, u64::MAX, None);
        for slot in candidates.drain(..) {
            let price = state.quick_price(slot) + if is_slow { state.slow_price(slot) } else { 0 };
            let mut price = if is_tabu(slot) {
                f32::MAX
            } else {
                price as f32 / f32::from(state.model.weights[slot as usize].size)
            };
            // The least price after Gumbel noise is a draw from the Boltzmann distribution. Little noise passes 10.
            if temperature > 0.0 && price - 10.0 * temperature < best.0 {
                price += temperature * (-random.random::<f32>().max(f32::MIN_POSITIVE).ln()).ln();
                state.steps += 15;
            }
            if (price, changed[slot as usize]) < (best.0, best.1) {
                best = (price, changed[slot as usize], Some(slot));
            }
        }
        best.2
    }

    /// The piece whose removal costs least, of one kind or of any.
    fn worst_piece(&mut self, kind: Option<usize>) -> Option<Slot> {
        let State { placed, model, .. } = &self.state;
        let own = sample(&placed.items, &mut self.random)
            .filter(|&slot| kind.is_none_or(|kind| model.kind(slot) == kind));
        self.candidates.extend(own.take(SAMPLE_SIZE));
        if self.random.random_ratio(1, NOISE) {
            self.candidates.truncate(1);
        }
        self.cheapest(0.0)
    }

    /// The empty slot of a kind that costs least. It mends a broken constraint, if one wants such a piece.
    fn best_addition(&mut self, kind: usize, anneals: bool) -> Option<Slot> {
        if let Some(&counter) = self.state.broken.items.choose(&mut self.random) {
            self.gather_mending(counter);
            let State { placed, model, .. } = &self.state;
            self.candidates.retain(|&slot| !placed.contains(slot) && model.kind(slot) == kind);
        }
        if self.candidates.is_empty() {
            let empty = sample(&self.by_kind[kind], &mut self.random)
                .filter(|&slot| !self.state.placed.contains(slot));
            self.candidates.extend(empty.take(SAMPLE_SIZE));
        }
        self.cheapest(if anneals { self.temperature } else { 0.0 })
    }

    fn mend(&mut self, counter: u32) -> Option<Slot> {
        self.gather_mending(counter);
        self.cheapest(0.0)
    }

    /// Makes candidates of the slots whose change may bring a counter nearer to its range.
    fn gather_mending(&mut self, counter: u32) {
        let Self { state, candidates, random, .. } = self;
        let (counters, own) = (&state.counters, &state.counters.list[counter as usize]);
        let is_short = match own.role {
            Role::Required(range, when) => {
                candidates.extend(when);
                state.count(counter) < range.least
            }
            Role::Further(_) => {
                return candidates.extend(sample(counters.slots(counter), random).take(SAMPLE_SIZE));
            }
            Role::Scored | Role::Child(_) => state.count(counter) == 0,
        };
        let children = indices(&own.children)
            .map(|child| child as u32)
            .filter(|&child| (state.count(child) == 0) == is_short);
        let mut looked_at = 0;
        for counter in children.chain([counter]) {
            // A piece on a ray may be in the way, so it is a candidate in either case.
            let plain = counters.slots(counter).len();
            for (index, slot) in counters.scope(counter).enumerate() {
                let is_placed = state.placed.contains(slot);
                candidates.extend((is_placed != is_short || is_placed && index >= plain).then_some(slot));
                looked_at += 1;
            }
        }
        state.steps += 2 * looked_at;
    }

    /// Begins a move for a better score. It takes a random piece away, or now and then adds one where the numbers allow.
    fn anneal(&mut self, goal: &LocalGoal) -> Option<Slot> {
        // The lengths of the runs follow the ruler sequence, so short runs and long ones get like shares of the time.
        let length = |run: usize| {
            (MOVES_PER_PIECE * self.state.placed.items.len().max(1) as u64) << run.trailing_zeros().min(12)
        };
        if self.moves_left == 0 {
            self.run += 1;
            self.moves_left = length(self.run);
        }
        self.moves_left -= 1;
        self.temperature =
            HOTTEST * (COLDEST_SHARE + (self.moves_left as f32 / length(self.run) as f32).min(1.0));
        let kind = self.random.random_range(0..goal.window.len() as u32) as usize;
        if self.state.numbers[kind] < goal.window[kind].most && self.random.random() {
            return self.best_addition(kind, true);
        }
        let piece = self.state.placed.items.choose(&mut self.random).copied();
        // A piece that may stay away does so only if it is the least useful.
        let may_stay_away = |slot: &Slot| {
            self.state.numbers[self.state.model.kind(*slot)] > goal.window[self.state.model.kind(*slot)].least
        };
        if piece.as_ref().is_some_and(may_stay_away) { self.worst_piece(None) } else { piece }
    }

    /// Adds 1 to the weight of each constraint that is broken, or of each cover that the score misses.
    fn raise_weights(&mut self, of_score: bool) {
        let items = |state: &State, index: usize| {
            if of_score { &state.missed } else { &state.broken }.items.get(index).copied()
        };
        if items(&self.state, SAMPLE_SIZE).is_some() {
            return;
        }
        let mut index = 0;
        while let Some(counter) = items(&self.state, index) {
            self.state.reweigh(counter, |weight| (weight + 1).min(MOST_WEIGHT));
            index += 1;
        }
        self.added_weight += index;
        let counters = self.state.counters.list.len();
        if self.added_weight > MOST_MEAN_WEIGHT.saturating_mul(counters) {
            (0..counters as u32).for_each(|counter| self.state.reweigh(counter, |weight| weight / 3 + 1));
            self.added_weight = 0;
        }
    }
}

/// All the slots, from a random one onwards and round again.
fn sample<'a>(slots: &'a [Slot], random: &mut Random) -> impl Iterator<Item = Slot> + use<'a> {
    let start = random.random_range(0..slots.len().max(1) as u32) as usize;
    slots[start..].iter().chain(&slots[..start]).copied()
}
