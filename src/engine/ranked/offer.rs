//! Chooses a variant. The layouts of a route give its exact number of states, and take about the square root of its
//! work. The plainest route is laid out first, and each other one only for a small share of the best cost so far.

use super::arithmetic::Limbs;
use super::cost::Price;
use super::residues::{Points, bits_of_total, primes_for};
use super::schedule::{Depth, Outline, Schedule};
use super::steps::Key;
use super::variant::{Extent, Route, Variant};
use crate::algebra::CompactSort;
use crate::engine::{Engine, Method, Offer, Survey, sweep};
use crate::error::{Error, Result};
use crate::model::Frontier;
use crate::run::Budget;

/// A route may be laid out for this share of the best other engine's cost, and for this share of the best route's.
/// It never gets more than some ten seconds. All are hand-set.
const SHARE_OF_RIVAL: f64 = 0.25;
const SHARE_OF_BEST: f64 = 0.06;
const MOST_EFFORT: f64 = 1e10;

/// The steps to cut an order into passes, for each slot and each square of the frontier's width, and the steps for each
/// pattern of a first row. Rough, hand-set values.
const STEPS_TO_CUT: f64 = 6.0;
const STEPS_PER_PATTERN: f64 = 1e3;

/// Orders are tried if they are wider than the narrowest by at most one part in this many.
const NEAR_WIDTH: usize = 8;

/// Against another engine, the lanes must be at least one in so many of the bits. Riders leave fewer alone. Hand-set.
const FEWEST_LANES: usize = 5;

/// No slot takes fewer steps for each state and run. A rough lower bound.
const LEAST_STEPS_PER_STATE: f64 = 0.02;

/// No route is laid out if, by the growth of its first states, it would need over this many times the memory.
const HOPELESS: f64 = 1e3;

const MOST_UNITS: usize = 1 << 24;

/// A variant, and the steps of the shard that has the most to do.
pub(super) struct Candidate {
    pub offer: Offer,
    pub variant: Variant,
    slowest: f64,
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
    frontiers.compact_sort_by_key(|(_, frontier)| frontier.width());
    let mut search = Search {
        survey,
        budget,
        points: Points::of(survey).len(),
        bits: 0,
        cutting: STEPS_TO_CUT * (model.len() * (narrowest + 2).pow(2)) as f64,
        candidates: Vec::new(),
    };
    if search.cutting > search.allowance() || frontiers.is_empty() {
        return Err("another engine takes less than its setup".into());
    }
    search.bits = bits_of_total(survey);
    let mut reason = "its passes would be too large";
    for &(order, _) in &frontiers {
        let route = |extent, is_mirrored| Route { order, extent, is_mirrored };
        let mut attempt = |route| search.attempt(route).map_err(|error| error.to_string());
        let seam = attempt(route(Extent::Seam, false))?;
        let whole = attempt(route(Extent::Whole, false))?;
        if whole == Outcome::Priced {
            let half = attempt(route(Extent::Half, false))?;
            if half != Outcome::Priced || attempt(route(Extent::Half, true))? != Outcome::Priced || cfg!(test)
            {
                attempt(route(Extent::Whole, true))?;
            }
        }
        if [seam, whole].contains(&Outcome::FewLanes) {
            reason = "each slot touches most of the frontier";
        }
    }
    if search.candidates.is_empty() { Err(reason.into()) } else { Ok(search.candidates) }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Priced,
    FewLanes,
    GivenUp,
}

struct Search<'a> {
    survey: &'a Survey<'a>,
    budget: &'a Budget,
    points: usize,
    bits: u64,
    /// The steps to cut an order into passes.
    cutting: f64,
    candidates: Vec<Candidate>,
}

impl Search<'_> {
    /// The steps that the next route may take to lay out.
    fn allowance(&self) -> f64 {
        let best =
            self.candidates.first().filter(|_| !cfg!(test)).map_or(f64::INFINITY, |best| best.offer.cost);
        (SHARE_OF_RIVAL * self.survey.cost_to_beat).min(SHARE_OF_BEST * best).min(MOST_EFFORT)
    }

    fn attempt(&mut self, route: Route) -> Result<Outcome> {
        match self.price(route) {
            Err(Error::OutOfMemory(_)) => Ok(Outcome::GivenUp),
            outcome => outcome,
        }
    }

    fn price(&mut self, route: Route) -> Result<Outcome> {
        let (survey, budget, allowance) = (self.survey, self.budget, self.allowance() - self.cutting);
        if allowance < 0.0 || route.extent == Extent::Whole && !route.is_mirrored && self.is_hopeless(route) {
            return Ok(Outcome::GivenUp);
        }
        let Some((outline, orbits)) =
            route.outline(survey, (allowance / STEPS_PER_PATTERN) as usize, budget)?
        else {
            return Ok(Outcome::GivenUp);
        };
        if survey.forced != Some(Engine::Ranked) && !has_lanes(&outline) {
            return Ok(Outcome::FewLanes);
        }
        let Some(schedule) = Schedule::of(&outline, Depth::Layouts(allowance), budget)? else {
            return Ok(Outcome::GivenUp);
        };
        if route.extent == Extent::Whole && !route.is_mirrored {
            let states = |(number, pass): (usize, &super::passes::Pass)| {
                (pass.steps.end, schedule.layouts[schedule.layout_after(number + 1)].states as f64)
            };
            survey
                .states
                .borrow_mut()
                .insert(route.order, outline.passes.iter().enumerate().map(states).collect());
        }
        let (runs, has_limbs) =
            (orbits.len().saturating_mul(self.points), Limbs::for_growth(schedule.growth).is_some());
        let has_limbs = has_limbs && self.points == 1 && survey.model.factors.is_empty();
        let mut variants = Vec::new();
        for primes in [0].into_iter().filter(|_| has_limbs).chain([primes_for(self.bits)]) {
            let batches = [false].into_iter().chain((runs > 1).then_some(true));
            variants.extend(batches.map(|is_batch| Variant { route, primes, is_batch, runs }));
        }
        for variant in variants.into_iter().filter(|variant| variant.units() <= MOST_UNITS) {
            let price = Price { outline: &outline, schedule: &schedule, variant, bits: self.bits };
            let (setup, work, units) = (price.of_setup(), price.of_units(self.points), variant.units());
            let slowest = setup + work * units.div_ceil(survey.shards) as f64 / units as f64;
            let reason = self.reason(&variant, schedule.most_states());
            let offer =
                Offer { method: Method::Ranked(variant), cost: setup + work, memory: price.bytes(), reason };
            self.candidates.push(Candidate { offer, variant, slowest });
        }
        drop(schedule);
        let rank = |Candidate { offer, slowest, .. }: &Candidate| {
            if budget.has_room(offer.memory) { (0.0, *slowest) } else { (offer.memory, *slowest) }
        };
        self.candidates
            .compact_sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        Ok(Outcome::Priced)
    }

    /// Whether the first states grow so fast that the route must lose, or be far too large.
    fn is_hopeless(&self, route: Route) -> bool {
        sweep::extrapolated_states(self.survey, route.order, self.budget).is_some_and(|states| {
            let least = LEAST_STEPS_PER_STATE * states * self.survey.model.len() as f64 * self.points as f64;
            let best =
                self.candidates.first().filter(|_| !cfg!(test)).map_or(f64::INFINITY, |best| best.offer.cost);
            least > best.min(self.survey.cost_to_beat) || !self.budget.has_room(states / HOPELESS)
        })
    }

    fn reason(&self, &Variant { route, primes, runs, .. }: &Variant, states: usize) -> String {
        let details = [
            route.is_mirrored.then(|| " up to the mirror of a row".into()),
            (route.extent == Extent::Half).then(|| ", on half the board".into()),
            (route.extent == Extent::Seam)
                .then(|| format!(", for each of {} first rows", runs / self.points)),
            (self.points > 1).then(|| format!(", at {} points", self.points)),
            (primes > 0).then(|| format!(", modulo {primes} primes")),
        ];
        format!("at most {states} states{}", details.into_iter().flatten().collect::<String>())
    }
}

fn has_lanes(outline: &Outline) -> bool {
    let lanes: usize = outline.passes.iter().map(|pass| pass.shape.lanes.count_ones() as usize).sum();
    FEWEST_LANES * lanes >= outline.passes.iter().map(|pass| pass.frontier.len()).sum()
}
