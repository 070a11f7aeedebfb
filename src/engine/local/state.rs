//! A set of slots that may break constraints, with the price of each change.
//!
//! The *cost* is the sum over the constraints of weight times shortfall. Each slot keeps what its counters would add to the cost
//! if it were placed or removed, so most prices are read in constant time. What rays and further constraints add is
//! worked out when it is asked for. A price only guides the search, and is approximate where a slot counts twice in a constraint.

use super::counters::{Counters, RayPlace, Role, indices};
use super::sparse_set::SparseSet;
use crate::model::{Model, Slot};

/// The steps to bring a counter up to date, to follow a ray, and to look at a slot's place on one.
/// Rough, hand-set values.
const STEPS_PER_COUNTER: u64 = 10;
const STEPS_PER_RAY: u64 = 30;
const STEPS_PER_PLACE: u64 = 7;

/// What a change would add to the cost: one more, or one fewer.
type Prices = [i64; 2];
const MORE: usize = 0;
const FEWER: usize = 1;

#[derive(Clone, Copy, Default)]
struct Count {
    count: u32,
    weight: i32,
    prices: [i32; 2],
    /// The constraint's cost, if it applies.
    cost: i32,
}

pub(super) struct State {
    pub model: Model,
    pub counters: Counters,
    counts: Vec<Count>,
    /// Whether each ray attacks, and how many of its slots are nearer than its first piece.
    attacks: Vec<(bool, u32)>,
    prices: Vec<Prices>,
    pub placed: SparseSet,
    /// The number of pieces of each kind.
    pub numbers: Vec<u32>,
    /// The constraints that are broken.
    pub broken: SparseSet,
    /// The covers of the score that are not as it is wanted: unmet if it should be high, and otherwise met.
    pub missed: SparseSet,
    wants_high_score: bool,
    /// The work done so far, in steps of about a nanosecond.
    pub steps: u64,
}

impl State {
    /// No slot is placed at first.
    pub fn new(model: Model, wants_high_score: bool) -> Self {
        let counters = Counters::of(&model);
        let length = counters.list.len();
        let mut state = Self {
            counts: vec![Count { weight: 1, ..Count::default() }; length],
            attacks: vec![(false, 0); counters.rays.len()],
            prices: vec![[0; 2]; model.len()],
            placed: SparseSet::new(model.len()),
            numbers: vec![0; model.tallies.len()],
            broken: SparseSet::new(length),
            missed: SparseSet::new(if model.score.is_some() { length } else { 0 }),
            wants_high_score,
            steps: 0,
            model,
            counters,
        };
        (0..state.attacks.len()).for_each(|ray| state.follow(ray));
        (0..length as u32).for_each(|counter| state.update(counter));
        state
    }

    pub fn count(&self, counter: u32) -> u32 {
        self.counts[counter as usize].count
    }

    /// Whether a price can be more than [`Self::quick_price`].
    pub fn has_slow_prices(&self) -> bool {
        !self.attacks.is_empty() || !self.model.further.is_empty()
    }

    /// What the slot's counters add to the cost if it changes.
    #[inline]
    pub fn quick_price(&self, slot: Slot) -> i64 {
        self.prices[slot as usize][usize::from(self.placed.contains(slot))]
    }

    /// What the rays and the further constraints add to the cost if the slot changes.
    pub fn slow_price(&mut self, slot: Slot) -> i64 {
        let is_occupied = |other: Slot| self.placed.contains(other) != (other == slot);
        let (mut price, is_added) = (0, !self.placed.contains(slot));
        for &place in self.counters.on_rays.of(slot) {
            let RayPlace { ray, distance, attacks, is_counted } = self.counters.places[place as usize];
            let ((own, counter), (did_attack, empty)) =
                (&self.counters.rays[ray as usize], self.attacks[ray as usize]);
            self.steps += STEPS_PER_PLACE;
            if distance <= empty
                && attacks.filter(|_| is_added).unwrap_or_else(|| own.attacks(is_occupied)) != did_attack
            {
                // A piece that both blocks a ray and attacks its square leaves the count as it is.
                let prices = self.counts[*counter as usize].prices;
                let cancels = is_counted && is_added == did_attack;
                price += i64::from(if cancels {
                    -prices[usize::from(!is_added)]
                } else {
                    prices[usize::from(did_attack)]
                });
            }
        }
        for &counter in self.counters.further.of(slot) {
            let Role::Further(number) = self.counters.list[counter as usize].role else { continue };
            let (further, Count { count, weight, .. }) =
                (&self.model.further[number as usize], self.counts[counter as usize]);
            price += i64::from(weight)
                * (i64::from(further.constraint().shortfall(&is_occupied)) - i64::from(count));
            self.steps += STEPS_PER_COUNTER * self.counters.slots(counter).len() as u64;
        }
        price
    }

    /// Places a slot, or removes it if it is placed.
    pub fn flip(&mut self, slot: Slot) {
        let is_placed = !self.placed.contains(slot);
        self.placed.set(slot, is_placed);
        let (number, power) = (&mut self.numbers[self.model.kind(slot)], self.model.power(slot));
        *number = if is_placed { *number + power } else { *number - power };
        for index in 0..self.counters.counting.of(slot).len() {
            self.change(self.counters.counting.of(slot)[index], is_placed);
        }
        for index in 0..self.counters.conditional.of(slot).len() {
            self.update(self.counters.conditional.of(slot)[index]);
        }
        for index in 0..self.counters.on_rays.of(slot).len() {
            let RayPlace { ray, distance, .. } =
                self.counters.places[self.counters.on_rays.of(slot)[index] as usize];
            if distance <= self.attacks[ray as usize].1 {
                self.follow(ray as usize);
            }
        }
        for index in 0..self.counters.further.of(slot).len() {
            self.update(self.counters.further.of(slot)[index]);
        }
    }

    fn follow(&mut self, ray: usize) {
        let (own, counter) = &self.counters.rays[ray];
        let attacks = own.attacks(|slot| self.placed.contains(slot));
        self.steps += STEPS_PER_RAY;
        let empty = own.slots.iter().take_while(|own| !self.placed.contains(own.slot)).count() as u32;
        if std::mem::replace(&mut self.attacks[ray], (attacks, empty)).0 != attacks {
            self.change(*counter, attacks);
        }
    }

    /// Raises or lowers a count by 1.
    #[inline]
    fn change(&mut self, counter: u32, is_rise: bool) {
        let count = &mut self.counts[counter as usize].count;
        *count = if is_rise { *count + 1 } else { *count - 1 };
        let crosses_zero = *count == u32::from(is_rise);
        if let (Role::Child(parent), true) = (self.counters.list[counter as usize].role, crosses_zero) {
            self.change(parent, is_rise);
        }
        self.update(counter);
    }

    /// Gives a constraint, or a cover of the score, a new weight.
    pub fn reweigh(&mut self, counter: u32, weight: impl FnOnce(i32) -> i32) {
        let own = &mut self.counts[counter as usize].weight;
        let new = weight(*own);
        if std::mem::replace(own, new) != new {
            self.update(counter);
        }
    }

    /// Brings all that follows from a counter's count and weight up to date.
    fn update(&mut self, number: u32) {
        let (counter, old) = (&self.counters.list[number as usize], self.counts[number as usize]);
        let Count { count, weight, .. } = old;
        self.steps += STEPS_PER_COUNTER;
        let of_cover =
            |[more, fewer]: [i32; 2]| [if count == 0 { more } else { 0 }, if count == 1 { fewer } else { 0 }];
        let prices = match counter.role {
            Role::Required(range, when) => {
                let applies = when.is_none_or(|slot| self.placed.contains(slot));
                self.broken.set(number, applies && !range.contains(count));
                if let Some(slot) = when {
                    let shortfall = range.least.saturating_sub(count).max(count.saturating_sub(range.most));
                    let cost = weight.saturating_mul(shortfall.min(i32::MAX as u32) as i32);
                    let (prices, change) = (&mut self.prices[slot as usize], i64::from(cost - old.cost));
                    *prices = [prices[MORE] + change, prices[FEWER] - change];
                    self.counts[number as usize].cost = cost;
                }
                let more = i32::from(count >= range.most) - i32::from(count < range.least);
                let fewer = i32::from(count <= range.least && count > 0) - i32::from(count > range.most);
                [more, fewer].map(|change| if applies { weight * change } else { 0 })
            }
            Role::Child(parent) => of_cover(self.counts[parent as usize].prices),
            Role::Scored => {
                self.missed.set(number, (count == 0) == self.wants_high_score);
                of_cover(if self.wants_high_score { [-weight, weight] } else { [weight, -weight] })
            }
            Role::Further(further) => {
                let shortfall = self.model.further[further as usize]
                    .constraint()
                    .shortfall(&|slot| self.placed.contains(slot));
                self.steps += STEPS_PER_COUNTER * counter.slots.len() as u64;
                self.counts[number as usize].count = shortfall;
                return self.broken.set(number, shortfall > 0);
            }
        };
        if prices == old.prices {
            return;
        }
        self.counts[number as usize].prices = prices;
        let change = [MORE, FEWER].map(|side| i64::from(prices[side] - old.prices[side]));
        for &slot in self.counters.slots(number) {
            let prices = &mut self.prices[slot as usize];
            *prices = [prices[MORE] + change[MORE], prices[FEWER] + change[FEWER]];
        }
        self.steps += counter.slots.len() as u64;
        indices(&counter.children).for_each(|child| self.update(child as u32));
    }
}
