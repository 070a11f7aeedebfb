//! Chooses a variant. The layouts of a route give its exact number of states, and take about the square root of its
//! work. The plainest route is laid out first, and the others only for a small share of the best cost so far.

use super::arithmetic::Limbs;
use super::cost::Price;
use super::outline::Outline;
use super::passes::Pass;
use super::residues::{Points, bits_of_total, primes_for};
use super::schedule::{Depth, Schedule};
use super::seam::Seam;
use super::steps::{Items, Key};
use super::variant::{Extent, Route, Variant};
use crate::algebra::CompactSort;
use crate::engine::survey::{CountedLayer, CountedStates};
use crate::engine::{Engine, Method, Offer, Survey, sweep};
use crate::error::{Error, Result};
use crate::model::{Frontier, Slot};
use crate::run::Budget;

/// A route may be laid out for this share of the best other engine's cost, and all the further routes together for
/// this share of the best one's. A route never gets more than some ten seconds. All are hand-set.
const SHARE_OF_RIVAL: f64 = 0.25;
const SHARE_OF_BEST: f64 = 0.1;
const MOST_EFFORT: f64 = 1e10;

/// The estimate of a sweep can be far too high. So beyond a first few steps, a route gets only so many for each slot and
/// each state that it has found. That is about a tenth of what a sweep takes. Hand-set on knights, camels and zebras.
const FREE_EFFORT: f64 = 2e6;
const STEPS_PER_SWEPT_STATE: f64 = 0.6;

/// A route that keeps the first row in its states has their square, so it can win only on a small board.
const MOST_EFFORT_ACROSS_SEAM: f64 = 2e8;

/// The steps to cut an order into passes, for each slot and each square of the frontier's width, and the steps for each
/// pattern of a first row. Rough, hand-set values.
const STEPS_TO_CUT: f64 = 6.0;
const STEPS_PER_PATTERN: f64 = 1e3;

/// A lattice has at least so many times as many slots as its frontier. Hand-set.
const FEWEST_ROWS: usize = 4;

/// Orders are tried if they are wider than the narrowest by at most one part in this many.
const NEAR_WIDTH: usize = 8;

/// Against another engine, the lanes must be at least one in so many of the bits. Riders leave fewer alone. Hand-set.
const FEWEST_LANES: usize = 5;

/// No slot takes fewer steps for each state and run. A rough lower bound.
const LEAST_STEPS_PER_STATE: f64 = 0.02;

/// A further route takes about so many times as long to lay out as the one before, at the least.
const NEXT_EFFORT: f64 = 2.0;

/// No route takes less than this share of the memory of the plainest one.
const LEAST_SHARE_OF_MEMORY: f64 = 0.25;

const MOST_UNITS: usize = 1 << 24;

/// A variant, and the steps of the shard that has the most to do.
pub(super) struct Candidate {
    pub offer: Offer,
    pub variant: Variant,
    slowest: f64,
}

/// Whether the model is a lattice of many rows with no quota. Under a quota a search may be far quicker, and with few
/// rows the frontier engine may find a far better order.
pub(crate) fn suits_ranked(survey: &Survey) -> bool {
    let has_rows = |order: &Vec<Slot>| {
        let (width, most) = (Frontier::of(survey.model, order).width(), order.len() / FEWEST_ROWS);
        let on_seam = || Seam::of(&Items::of(&survey.conflicts, order)).map_or(0, |seam| seam.items.len());
        width <= most || width < Key::BITS as usize && width <= most + on_seam()
    };
    !survey.has_quota() && survey.model.orders.iter().any(has_rows)
}

pub(in crate::engine) fn offers(survey: &Survey, budget: &Budget) -> std::result::Result<Vec<Offer>, String> {
    let candidates = candidates(survey, budget)?;
    if survey.has_quota() && survey.forced.is_none() && !budget.has_room(candidates[0].offer.memory) {
        return Err("its states do not fit the memory, and it drops none for a quota".into());
    }
    // To verify what no sweep has room for, a variant that shares neither its passes nor its sums is offered too.
    let differs = |other: &&Candidate| {
        let [own, other] = [&candidates[0], other].map(|candidate| candidate.variant);
        own.route != other.route && (own.primes > 0 || other.primes > 0)
    };
    let is_needed = survey.thorough && !sweep::sweep_has_room(survey, budget);
    let second = candidates.iter().find(differs).filter(|_| is_needed);
    Ok([&candidates[0]].into_iter().chain(second).map(|candidate| candidate.offer.clone()).collect())
}

/// At least one, the best first: those that fit the memory by their steps, and then the others by their memory.
pub(super) fn candidates(survey: &Survey, budget: &Budget) -> std::result::Result<Vec<Candidate>, String> {
    let model = survey.model;
    let mut frontiers =
        Vec::from_iter(model.orders.iter().map(|order| Frontier::of(model, order)).enumerate());
    let narrowest = frontiers.iter().map(|(_, frontier)| frontier.width()).min().unwrap_or(0);
    if narrowest >= Key::BITS as usize {
        return Err(format!("its frontier would hold {narrowest} slots, and the limit is {}", Key::BITS - 1));
    }
    // Orders with the same widths are taken to be images of each other.
    frontiers.retain(|(_, frontier)| frontier.width() <= narrowest + narrowest / NEAR_WIDTH);
    frontiers.dedup_by(|(_, a), (_, b)| (&a.widths, &a.covers) == (&b.widths, &b.covers));
    let cutting = STEPS_TO_CUT * (model.len() * (narrowest + 2).pow(2)) as f64;
    if cutting > SHARE_OF_RIVAL * survey.cost_to_beat {
        return Err("another engine takes less than its setup".into());
    }
    let (points, bits) = (Points::of(survey).len(), bits_of_total(survey));
    let refusal = "its passes would be too large";
    let mut search = Search {
        survey,
        budget,
        points,
        bits,
        cutting,
        effort: 0.0,
        spent: 0.0,
        most_effort: MOST_EFFORT,
        foreseen: 0.0,
        refusal,
        candidates: Vec::new(),
    };
    let foreseen = |(order, frontier): (usize, Frontier)| {
        (order, sweep::extrapolated_states(survey, order, budget), frontier.width())
    };
    let mut orders: Vec<_> = frontiers.into_iter().map(foreseen).collect();
    orders.compact_sort_by_key(|&(_, states, width)| (states.map(f64::to_bits), width));
    for (order, states, _) in orders {
        search.try_order(order, states).map_err(|error| error.to_string())?;
    }
    if search.candidates.is_empty() { Err(search.refusal.into()) } else { Ok(search.candidates) }
}

struct Search<'a> {
    survey: &'a Survey<'a>,
    budget: &'a Budget,
    points: usize,
    bits: u64,
    /// The steps to cut an order into passes, and those that the last route with a price took to lay out.
    cutting: f64,
    effort: f64,
    /// The steps that the routes after the first have taken, and the most that one may take.
    spent: f64,
    most_effort: f64,
    /// The states that the growth of the first ones foretells for the present order, or 0.
    foreseen: f64,
    /// The reason to give if no route gets a price.
    refusal: &'static str,
    candidates: Vec<Candidate>,
}

impl Search<'_> {
    /// `states` are those that the growth of the first ones foretells.
    fn try_order(&mut self, order: usize, states: Option<f64>) -> Result<()> {
        let route = |extent, is_mirrored| Route { order, extent, is_mirrored };
        (self.most_effort, self.foreseen) = (MOST_EFFORT, states.unwrap_or(0.0));
        if Seam::of(&Items::of(&self.survey.conflicts, &self.survey.model.orders[order])).is_some() {
            self.attempt(route(Extent::Seam, false))?;
            self.most_effort = MOST_EFFORT_ACROSS_SEAM;
        }
        if states.is_some_and(|states| self.is_hopeless(states))
            || !self.attempt(route(Extent::Whole, false))?
        {
            return Ok(());
        }
        let is_done =
            self.attempt(route(Extent::Halves, false))? && self.attempt(route(Extent::Halves, true))?;
        if !is_done || self.tries_all() {
            self.attempt(route(Extent::Whole, true))?;
        }
        Ok(())
    }

    /// Where tests force this engine, every route is laid out, however little it could gain.
    fn tries_all(&self) -> bool {
        cfg!(test) && self.survey.forced == Some(Engine::Ranked)
    }

    /// The steps of the best candidate, if it fits the memory.
    fn cost_to_beat(&self) -> f64 {
        let best = self
            .candidates
            .first()
            .filter(|best| !self.tries_all() && self.budget.has_room(best.offer.memory));
        best.map_or(f64::INFINITY, |best| best.offer.cost)
    }

    /// Whether an order with so many states must lose, or be far too large.
    fn is_hopeless(&self, states: f64) -> bool {
        let least = LEAST_STEPS_PER_STATE * states * self.survey.model.len() as f64 * self.points as f64;
        least > self.cost_to_beat().min(self.survey.cost_to_beat)
            || sweep::is_far_too_many(states, self.budget)
    }

    /// Adds the variants of a route, and says whether it has got a price.
    fn attempt(&mut self, route: Route) -> Result<bool> {
        let allowance =
            (SHARE_OF_RIVAL * self.survey.cost_to_beat).min(SHARE_OF_BEST * self.cost_to_beat() - self.spent);
        let allowance = allowance.min(self.most_effort) - self.cutting;
        let may_fit = |best: &Candidate| self.budget.has_room(LEAST_SHARE_OF_MEMORY * best.offer.memory);
        if allowance < NEXT_EFFORT * self.effort || !self.candidates.first().is_none_or(may_fit) {
            return Ok(false);
        }
        let is_priced = match self.lay_out(route, allowance) {
            Err(Error::OutOfMemory(_)) => false,
            is_priced => is_priced?,
        };
        let rank = |Candidate { offer, slowest, .. }: &Candidate| {
            [if self.budget.has_room(offer.memory) { 0.0 } else { offer.memory }, *slowest].map(f64::to_bits)
        };
        self.candidates.compact_sort_by_key(rank);
        Ok(is_priced)
    }

    fn lay_out(&mut self, route: Route, allowance: f64) -> Result<bool> {
        let (survey, most_patterns) = (self.survey, (allowance / STEPS_PER_PATTERN) as usize);
        let Some((outline, orbits)) = route.outline(survey, most_patterns, self.budget)? else {
            return Ok(false);
        };
        if survey.forced != Some(Engine::Ranked) && !has_lanes(&outline) {
            self.refusal = "each slot touches most of the frontier";
            return Ok(false);
        }
        let runs = orbits.len().saturating_mul(self.points);
        let has_rival = self.candidates.is_empty() && survey.forced != Some(Engine::Ranked);
        let per_state = if has_rival {
            STEPS_PER_SWEPT_STATE * survey.model.len() as f64 * (runs as f64).sqrt()
        } else {
            MOST_EFFORT
        };
        let first = FREE_EFFORT + per_state * self.foreseen;
        let schedule =
            Schedule::of(&outline, Depth::Layouts { most: allowance, first, per_state }, self.budget)?;
        if route.extent == Extent::Whole && !route.is_mirrored {
            let mut first = survey.counted_states.borrow_mut();
            if first.as_ref().is_none_or(|first| schedule.is_whole && !first.is_whole) {
                *first = Some(counted_states(route.order, &outline, &schedule));
            }
        }
        if !self.candidates.is_empty() {
            self.spent += self.cutting + if schedule.is_whole { schedule.effort } else { allowance };
        }
        if schedule.is_whole {
            self.effort = schedule.effort;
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

    fn reason(
        &self,
        Variant { route, primes, runs, .. }: Variant,
        outline: &Outline,
        states: usize,
    ) -> String {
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
