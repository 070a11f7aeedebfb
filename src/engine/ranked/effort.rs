//! How many steps the layouts of the routes may take. All the constants are hand-set.

use super::schedule::{Depth, Schedule};

/// All the routes together get this share of the best other engine's cost, and at most some ten seconds.
const SHARE_OF_RIVAL: f64 = 0.25;
const MOST_STEPS: f64 = 1e10;

/// The routes after the first that has a price get this share of the best price.
const SHARE_OF_BEST: f64 = 0.1;

/// A further route takes longer than the last one with a price by about the root of that one's classes, and at least
/// by this factor.
const NEXT_ROUTE: f64 = 2.0;

/// The estimate of a sweep can be far too high. So beyond a first few steps, the first route gets only so many for each
/// slot and each state, which is about a tenth of what a sweep takes.
const FREE_STEPS: f64 = 2e6;
const STEPS_PER_STATE: f64 = 0.6;

pub(super) struct Effort {
    /// The steps that are left for all routes.
    left: f64,
    /// The steps to cut an order into passes.
    cutting: f64,
    /// Once a route has a price: the steps that the next is expected to take, and those of all the routes since.
    next: Option<f64>,
    further: f64,
}

impl Effort {
    /// There is none if not even the cuts can be afforded.
    pub fn against(rival: f64, cutting: f64) -> Option<Self> {
        let left = (SHARE_OF_RIVAL * rival).min(MOST_STEPS);
        (cutting <= left).then_some(Self { left, cutting, next: None, further: 0.0 })
    }

    /// The steps for the next route, given the best price so far. There are none if they cannot be enough.
    pub fn allowance(&self, best: f64) -> Option<f64> {
        let allowance = self.left.min(SHARE_OF_BEST * best - self.further) - self.cutting;
        (allowance >= self.next.unwrap_or(0.0)).then_some(allowance)
    }

    /// How far to lay out a route. A sweep would take each state through about `slots` steps, and has `foreseen`
    /// states or more. Without `slots`, no sweep competes.
    pub fn depth(&self, allowance: f64, slots: Option<f64>, foreseen: f64) -> Depth {
        let per_state = slots.filter(|_| self.next.is_none()).map(|slots| STEPS_PER_STATE * slots);
        let first = per_state.map_or(allowance, |per_state| FREE_STEPS + per_state * foreseen);
        Depth::Layouts { most: allowance, first, per_state: per_state.unwrap_or(0.0) }
    }

    pub fn record(&mut self, schedule: &Schedule) {
        self.left -= self.cutting + schedule.effort;
        self.further += if self.next.is_some() { self.cutting + schedule.effort } else { 0.0 };
        let largest =
            schedule.layouts.iter().max_by_key(|layout| layout.states).filter(|_| schedule.is_whole);
        let factor = largest.map(|layout| (layout.read.len() as f64).sqrt().max(NEXT_ROUTE));
        self.next = factor.map(|factor| factor * schedule.effort).or(self.next);
    }
}
