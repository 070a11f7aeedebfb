//! Prices the variants. The layouts of a route give its exact number of states and additions. The plainest route is
//! laid out first, and the others only while they may repay the effort.

use super::arithmetic::Limbs;
use super::cost::Price;
use super::effort::Effort;
use super::outline::Outline;
use super::passes::Pass;
use super::residues::{Points, bits_of_total, primes_for};
use super::schedule::Schedule;
use super::variant::{Extent, Route, Variant};
use crate::algebra::CompactSort;
use crate::engine::survey::{CountedLayer, CountedStates};
use crate::engine::{Engine, Method, Offer, Survey, sweep};
use crate::error::{Error, Result};
use crate::run::Budget;

/// A route that keeps the first row in its states has their square, so it gets only so many steps. Hand-set.
const MOST_EFFORT_ACROSS_SEAM: f64 = 2e8;

/// The steps to list a pattern of a first row. A rough, hand-set value.
const STEPS_PER_PATTERN: f64 = 1e3;

/// Against another engine, the lanes must be at least one in so many of the bits. Riders leave fewer alone. Hand-set.
const FEWEST_LANES: usize = 5;

/// No slot takes fewer steps for each state and run. A rough lower bound.
const LEAST_STEPS_PER_STATE: f64 = 0.02;

/// No route takes less than this share of the memory of the plainest one.
const LEAST_SHARE_OF_MEMORY: f64 = 0.25;

const MOST_UNITS: usize = 1 << 24;

/// One of the model's orders.
pub(super) struct Order {
    pub number: usize,
    /// The bits that a first row can fix.
    pub seam_bits: usize,
    /// The states that the growth of the first ones foretells.
    pub foreseen: Option<f64>,
}

/// A variant, and the steps of the shard that has the most to do.
pub(super) struct Candidate {
    pub offer: Offer,
    pub variant: Variant,
    slowest: f64,
}

pub(super) struct Comparison<'a> {
    survey: &'a Survey<'a>,
    budget: &'a Budget,
    effort: Effort,
    points: usize,
    /// An upper bound on the bits of the count.
    bits: u64,
    /// The best first.
    candidates: Vec<Candidate>,
    /// The reason to give if there are none.
    refusal: &'static str,
}

impl<'a> Comparison<'a> {
    pub fn new(survey: &'a Survey<'a>, effort: Effort, budget: &'a Budget) -> Self {
        let (points, bits) = (Points::of(survey).len(), bits_of_total(survey));
        Self {
            survey,
            budget,
            effort,
            points,
            bits,
            candidates: Vec::new(),
            refusal: "its passes would be too large",
        }
    }

    pub fn finish(self) -> std::result::Result<Vec<Candidate>, String> {
        if self.candidates.is_empty() { Err(self.refusal.into()) } else { Ok(self.candidates) }
    }

    pub fn try_order(&mut self, order: &Order) -> Result<()> {
        if order.seam_bits > 0 {
            self.attempt(order, Extent::Seam, false)?;
        }
        if order.foreseen.is_some_and(|states| self.is_hopeless(states))
            || !self.attempt(order, Extent::Whole, false)?
        {
            return Ok(());
        }
        let is_done =
            self.attempt(order, Extent::Halves, false)? && self.attempt(order, Extent::Halves, true)?;
        if !is_done || self.tries_all() {
            self.attempt(order, Extent::Whole, true)?;
        }
        Ok(())
    }

    fn is_forced(&self) -> bool {
        self.survey.forced == Some(Engine::Ranked)
    }

    /// Where tests force this engine, every route is laid out, however little it could gain.
    fn tries_all(&self) -> bool {
        cfg!(test) && self.is_forced()
    }

    /// The steps of the best candidate, if it fits the memory.
    fn best_cost(&self) -> f64 {
        let best = self
            .candidates
            .first()
            .filter(|best| !self.tries_all() && self.budget.has_room(best.offer.memory));
        best.map_or(f64::INFINITY, |best| best.offer.cost)
    }

    /// Whether an order with so many states must lose, or be far too large.
    fn is_hopeless(&mut self, states: f64) -> bool {
        if sweep::is_far_too_many(states, self.budget) {
            self.refusal = "its states do not fit the memory";
            return true;
        }
        let least = LEAST_STEPS_PER_STATE * states * self.survey.model.len() as f64 * self.points as f64;
        least > self.best_cost().min(self.survey.cost_to_beat)
    }

    /// Adds the variants of a route, and says whether it has got a price.
    fn attempt(&mut self, order: &Order, extent: Extent, is_mirrored: bool) -> Result<bool> {
        let may_fit = |best: &Candidate| self.budget.has_room(LEAST_SHARE_OF_MEMORY * best.offer.memory);
        let allowance =
            self.effort.allowance(self.best_cost()).filter(|_| self.candidates.first().is_none_or(may_fit));
        let Some(mut allowance) = allowance else { return Ok(false) };
        if order.seam_bits > 0 && extent != Extent::Seam {
            allowance = allowance.min(MOST_EFFORT_ACROSS_SEAM);
        }
        let has_price =
            match self.lay_out(order, Route { order: order.number, extent, is_mirrored }, allowance) {
                Err(Error::OutOfMemory(_)) => {
                    self.refusal = "its passes do not fit the memory";
                    false
                }
                has_price => has_price?,
            };
        let rank = |Candidate { offer, slowest, .. }: &Candidate| {
            [if self.budget.has_room(offer.memory) { 0.0 } else { offer.memory }, *slowest].map(f64::to_bits)
        };
        self.candidates.compact_sort_by_key(rank);
        Ok(has_price)
    }

    fn lay_out(&mut self, order: &Order, route: Route, allowance: f64) -> Result<bool> {
        let (survey, most_patterns) = (self.survey, (allowance / STEPS_PER_PATTERN) as usize);
        let Some((outline, orbits)) = route.outline(survey, most_patterns, self.budget)? else {
            return Ok(false);
        };
        if !self.is_forced() && !has_lanes(&outline) {
            self.refusal = "each slot touches most of the frontier";
            return Ok(false);
        }
        let (runs, foreseen) = (orbits.len().saturating_mul(self.points), order.foreseen.unwrap_or(0.0));
        let slots = (!self.is_forced())
            .then(|| survey.model.len() as f64 * ((orbits.len() * self.points.min(4)) as f64).sqrt());
        let foreseen = if route.extent == Extent::Seam { foreseen.sqrt() } else { foreseen };
        let schedule = Schedule::of(&outline, self.effort.depth(allowance, slots, foreseen), self.budget)?;
        self.effort.record(&schedule);
        if route.extent == Extent::Whole && !route.is_mirrored {
            let mut first = survey.counted_states.borrow_mut();
            if first.as_ref().is_none_or(|first| schedule.is_whole && !first.is_whole) {
                *first = Some(counted_states(route.order, &outline, &schedule));
            }
        }
        if schedule.is_whole {
            self.add_variants(route, &outline, &schedule, runs);
        }
        Ok(schedule.is_whole)
    }

    fn add_variants(&mut self, route: Route, outline: &Outline, schedule: &Schedule, runs: usize) {
        let is_unweighted = self.points == 1 && self.survey.model.factors.is_empty();
        let has_limbs = is_unweighted && Limbs::for_growth(schedule.growth).is_some();
        let sums = has_limbs.then_some(0).into_iter().chain([primes_for(self.bits)]);
        let variants =
            sums.flat_map(|primes| [false, true].map(|is_batch| Variant { route, primes, is_batch, runs }));
        for variant in
            variants.filter(|variant| (runs > 1 || !variant.is_batch) && variant.units() <= MOST_UNITS)
        {
            let price = Price { outline, schedule, variant, bits: self.bits };
            let (setup, work, units) = (price.of_setup(), price.of_units(self.points), variant.units());
            let slowest = setup + work * units.div_ceil(self.survey.shards) as f64 / units as f64;
            let (method, reason) =
                (Method::Ranked(variant), self.reason(variant, outline, schedule.most_states()));
            let offer = Offer { method, cost: setup + work, memory: price.bytes(), reason };
            self.candidates.push(Candidate { offer, variant, slowest });
        }
    }

    fn reason(&self, Variant { route, primes, runs, .. }: Variant, outline: &Outline, states: u64) -> String {
        let halves = if outline.restart.is_some() { ", from both ends" } else { ", on half the board" };
        let details = [
            route.is_mirrored.then(|| " up to the mirror of a row".into()),
            (route.extent == Extent::Halves).then(|| halves.into()),
            (route.extent == Extent::Seam)
                .then(|| format!(", for each of {} first rows", runs / self.points)),
            (self.points > 1).then(|| format!(", at {} points", self.points)),
            (primes > 0).then(|| format!(", modulo {primes} primes")),
        ];
        format!("at most {states} states{}", details.into_iter().flatten().collect::<String>())
    }
}

fn counted_states(order: usize, outline: &Outline, schedule: &Schedule) -> CountedStates {
    let mut stages = 0;
    let layer = |(pass, &stage): (&Pass, &usize)| {
        let states = schedule.layouts[schedule.stages[stage].output].states as f64;
        let is_repeated = stage < stages;
        stages = stages.max(stage + 1);
        CountedLayer { turns: pass.steps.end, states, is_repeated }
    };
    let layers = outline.passes.iter().zip(&schedule.sequence).map(layer).collect();
    CountedStates { order, layers, is_whole: schedule.is_whole }
}

fn has_lanes(outline: &Outline) -> bool {
    let lanes: usize = outline.passes.iter().map(|pass| pass.shape.lanes.count_ones() as usize).sum();
    FEWEST_LANES * lanes >= outline.passes.iter().map(|pass| pass.frontier.len()).sum()
}
