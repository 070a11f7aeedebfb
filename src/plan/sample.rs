//! Exactly uniform sampling of placements, by the reduction of sampling to counting for self-reducible
//! problems (Jerrum, Valiant and Vazirani, "Random generation of combinatorial structures from a uniform
//! distribution", 1986).
//!
//! Each draw first gets its number of pieces of each kind, with probabilities from the model's polynomial. A
//! disconnected model divides those pieces between two halves, in proportion to the halves' counts. A
//! connected model is left to its engine, if that can sample from its own tables. A search is split into
//! units, of which each draw takes one in proportion to its count, and a short search lists its placements.
//! Otherwise we choose which slot of one clique is occupied, again by exact counts, and go on with the smaller model.
//! Draws are made in batches, so that draws which have made the same choices share the counts.
//!
//! Rejection sampling is tried first, for as long as a count would take. It needs no count, and suits a few
//! pieces on a large board.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use num_bigint::BigUint;
use rand::Rng;
use rustc_hash::FxHashMap;

use super::unit_counts::UnitCounts;
use super::{Plan, Planner};
use crate::algebra::{Degrees, Polynomial, Powers, Random, weighted_choice};
use crate::engine::{Engine, Listed, Survey, lister};
use crate::error::Result;
use crate::model::{Cliques, Conflicts, Model, Part, Slot};
use crate::run::{Budget, Poller};

/// If no engine can count the model, rejection sampling runs for this many steps, about a second, before the
/// problem is refused. Hand-set.
const MOST_REJECTION_STEPS: f64 = 1e9;

/// The steps of testing two pieces for a conflict, or of drawing one slot. A rough, hand-set value. It
/// decides when rejection sampling gives up, so changing it changes the samples that a seed gives.
const STEPS_PER_CONFLICT_TEST: usize = 10;

/// A model's placements are listed if it has at most so many slots and about so many independent sets, until there
/// are too many. Hand-set. Under test the lists are short, so that small problems take the other ways too.
const MOST_LISTED_SLOTS: usize = 256;
const MOST_INDEPENDENT_SETS: f64 = 1e5;
const MOST_LISTED: usize = if cfg!(test) { 10 } else { 1000 };

/// Units and lists are used only once a search of more steps than this has been met. So a seed gives a small problem
/// the same samples in every release, which the page's links rely on. Hand-set.
const MIN_STEPS_FOR_UNITS: f64 = if cfg!(test) { 1e3 } else { 2e6 };

/// The units of so many searches are kept from one batch to the next.
const MOST_SEARCHES: usize = 2;

/// An unfinished placement: its index in the batch, and the number of pieces of each kind that it still
/// needs.
type Draw = (usize, Powers);

/// Some draws that have made the same choices so far, with the slots from which they are still to be filled.
struct Task {
    within: Arc<Part>,
    slots: Vec<Slot>,
    /// The slots of `within` that have just been added to all of these draws.
    placed: Vec<Slot>,
    draws: Vec<Draw>,
}

impl Task {
    fn all_of(part: Arc<Part>, draws: Vec<Draw>) -> Self {
        Self { slots: part.model.slots().collect(), within: part, placed: Vec::new(), draws }
    }
}

/// Draws from the placements of one model.
pub(crate) struct Sampler {
    whole: Arc<Part>,
    plan: Result<Plan>,
    /// The terms of the model's polynomial, once they are needed.
    terms: Option<Vec<(Powers, BigUint)>>,
    /// The units of the longest searches, which serve every batch.
    searches: Searches,
    engine: Option<Engine>,
    budget: Budget,
}

type Searches = Vec<(Model, Arc<UnitCounts>)>;

impl Sampler {
    pub fn new(whole: Part, engine: Option<Engine>, budget: &Budget) -> Self {
        let plan = Planner::new(budget, engine, false).for_drawing().plan(&whole.model, &[]);
        Self {
            whole: Arc::new(whole),
            plan,
            terms: None,
            searches: Vec::new(),
            engine,
            budget: budget.without_remarks(),
        }
    }

    /// Whether the counts that the first draws needed are kept, so that a small batch costs no more for each draw.
    pub fn keeps_counts(&self) -> bool {
        !self.searches.is_empty()
    }

    /// Fails if no allowed engine counts the model. Draws are then left to rejection sampling, which may be long.
    pub fn check_plan(&self) -> Result<()> {
        self.plan.as_ref().map(|_| ()).map_err(Clone::clone)
    }

    /// Returns `number` independent draws, or none if there is no placement. Their slots are numbered as in
    /// the model that the sampler's part was taken from.
    pub fn draw(&mut self, number: usize, random: &mut Random) -> Result<Vec<Vec<Slot>>> {
        let steps = self.plan.as_ref().map_or(MOST_REJECTION_STEPS, Plan::cost);
        let mut placements = if self.terms.is_none() {
            sample_by_rejection(&self.whole, number, steps, random, &self.budget)?
        } else {
            Vec::new()
        };
        if placements.len() == number {
            return Ok(placements);
        }
        let terms = match &mut self.terms {
            Some(terms) => terms,
            unknown => {
                let polynomial = self.plan.as_ref().map_err(Clone::clone)?.execute(&self.budget)?;
                unknown.insert(
                    polynomial.terms().map(|(powers, ways)| (powers.to_vec(), ways.clone())).collect(),
                )
            }
        };
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let draws =
            (placements.len()..number).map(|index| (index, weighted_choice(terms, random).clone())).collect();
        placements.resize(number, Vec::new());
        let tasks = vec![Task::all_of(Arc::clone(&self.whole), draws)];
        let mut batch = Batch {
            planner: Planner::new(&self.budget, self.engine, false).for_drawing(),
            searches: &mut self.searches,
            random,
            tasks,
            placements,
        };
        while let Some(task) = batch.tasks.pop() {
            batch.fill(task)?;
        }
        Ok(batch.placements)
    }
}

/// Rejection sampling, which applies if every kind has an exact number. It puts the pieces on random slots,
/// and keeps the placements that happen to obey the rules, until it has `number` of them or has spent its
/// `steps`.
fn sample_by_rejection(
    part: &Part,
    number: usize,
    mut steps: f64,
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Vec<Slot>>> {
    let model = &part.model;
    let mut by_kind = vec![Vec::new(); model.tallies.len()];
    model.slots().for_each(|slot| by_kind[model.kind(slot)].push(slot));
    let quotas = || model.tallies.iter().map(|tally| tally.degrees).zip(&by_kind);
    let has_orbits = model.weights.iter().any(|weight| weight.size > 1);
    if has_orbits
        || quotas()
            .any(|(degrees, slots)| degrees.least != degrees.most || degrees.least as usize > slots.len())
    {
        return Ok(Vec::new());
    }
    let (conflicts, mut poller) = (Conflicts::of(model), Poller::new(budget));
    let cover_check_steps = model.all_covers().map(|cover| cover.slots().count()).sum::<usize>()
        / if model.score.is_some() { 1 } else { model.cover_constraints.len().max(1) };
    let (mut placements, mut placement) = (Vec::new(), Vec::new());
    while placements.len() < number && steps > 0.0 {
        placement.clear();
        let is_peaceful =
            quotas().flat_map(|(degrees, slots)| (0..degrees.least).map(move |_| slots)).all(|slots| {
                let slot = slots[random.random_range(0..slots.len() as u32) as usize];
                let fits = placement.iter().all(|&other| !conflicts.conflict(slot, other));
                placement.push(slot);
                fits
            });
        let spent = (1 + placement.len())
            .saturating_mul(STEPS_PER_CONFLICT_TEST * (placement.len() + 1) + cover_check_steps);
        steps -= spent as f64;
        poller.record(spent)?;
        if is_peaceful && model.others_hold(|slot| placement.contains(&slot)) {
            placements.push(placement.iter().map(|&slot| part.origins[slot as usize]).collect());
        }
    }
    Ok(placements)
}

/// The state of one batch of draws.
struct Batch<'a> {
    planner: Planner<'a>,
    searches: &'a mut Searches,
    random: &'a mut Random,
    tasks: Vec<Task>,
    placements: Vec<Vec<Slot>>,
}

impl Batch<'_> {
    /// Takes a task one step further: it finishes the draws, or leaves smaller tasks for them.
    fn fill(&mut self, Task { within, mut slots, placed, draws }: Task) -> Result<()> {
        let Some((_, first)) = draws.first() else { return Ok(()) };
        // The narrowest quotas that admit all of these draws.
        let hull = |kind: usize| {
            let powers = || draws.iter().map(|(_, powers)| powers[kind]);
            Degrees { least: powers().min().unwrap_or(0), most: powers().max().unwrap_or(0) }
        };
        let window: Vec<Degrees> = (0..first.len()).map(hull).collect();
        slots.retain(|&slot| within.model.power(slot) <= window[within.model.kind(slot)].most);
        let mut part = within.model.around(&placed, slots);
        part.origins.iter_mut().for_each(|slot| *slot = within.origins[*slot as usize]);
        part.model
            .tallies
            .iter_mut()
            .zip(window)
            .filter(|(tally, _)| tally.counted)
            .for_each(|(tally, degrees)| tally.degrees = degrees);
        drop(within);

        let components = part.model.components();
        if let [only] = part.origins[..]
            && part.model.has_only_conflicts()
        {
            for (index, powers) in draws {
                let stands = if part.model.power(0) > 0 {
                    powers[part.model.kind(0)] > 0
                } else {
                    self.random.random()
                };
                self.placements[index].extend(stands.then_some(only));
            }
        } else if components.len() > 1 {
            let (left, right) = components.split_at(components.len() / 2);
            self.share(part.split(vec![left.concat(), right.concat()]), draws)?;
        } else if components.len() == 1 {
            if let Some((_, units)) = self.searches.iter().find(|(model, _)| *model == part.model) {
                self.choose_units(&Arc::new(part), &Arc::clone(units), draws);
                return Ok(());
            }
            let Some(draws) = self.draw_from_list(&part, draws)? else { return Ok(()) };
            let (offer, _) = self.planner.choose(&part.model, 1)?;
            if (offer.cost > MIN_STEPS_FOR_UNITS || !self.searches.is_empty())
                && let Some(units) = UnitCounts::of(&part.model, &offer, self.planner.budget)?.map(Arc::new)
            {
                // The first searches are the longest.
                if self.searches.len() < MOST_SEARCHES {
                    self.searches.push((part.model.clone(), Arc::clone(&units)));
                }
                self.choose_units(&Arc::new(part), &units, draws);
                return Ok(());
            }
            let targets: Vec<Powers> = draws.iter().map(|(_, powers)| powers.clone()).collect();
            let Some(drawn) = offer.method.draw(&part.model, &targets, self.random, self.planner.budget)
            else {
                return self.decide_clique(&Arc::new(part), draws);
            };
            for ((index, _), slots) in draws.iter().zip(drawn?) {
                self.placements[*index].extend(slots.into_iter().map(|slot| part.origins[slot as usize]));
            }
        }
        Ok(())
    }

    /// Finishes the draws from a list of all the placements, or gives them back if that would be long.
    fn draw_from_list(
        &mut self,
        Part { model, origins, .. }: &Part,
        draws: Vec<Draw>,
    ) -> Result<Option<Vec<Draw>>> {
        if self.searches.is_empty()
            || !model.has_only_conflicts()
            || model.len() > MOST_LISTED_SLOTS
            || Survey::of(model).placements() > MOST_INDEPENDENT_SETS
        {
            return Ok(Some(draws));
        }
        let mut counted = model.clone();
        counted.tallies.iter_mut().for_each(|tally| tally.counted = true);
        let (mut search, mut found) =
            (lister(counted, &[], self.planner.budget)?, FxHashMap::<Powers, Vec<_>>::default());
        for _ in 0..MOST_LISTED {
            match search.advance(self.planner.budget)? {
                Listed::Placement => found
                    .entry(model.powers(search.placement()))
                    .or_default()
                    .push(search.placement().to_vec()),
                Listed::NotYet => {}
                Listed::NoMore => {
                    for (index, powers) in draws {
                        let all = &found[&powers];
                        let slots = &all[self.random.random_range(0..all.len() as u32) as usize];
                        self.placements[index].extend(slots.iter().map(|&slot| origins[slot as usize]));
                    }
                    return Ok(None);
                }
            }
        }
        Ok(Some(draws))
    }

    /// Starts each draw with the pieces of a unit, and leaves a task for each start that is chosen.
    fn choose_units(&mut self, part: &Arc<Part>, units: &UnitCounts, draws: Vec<Draw>) {
        let mut chosen = BTreeMap::<_, Vec<Draw>>::new();
        for draw in draws {
            chosen.entry(units.choose(&part.model, &draw.1, self.random)).or_default().push(draw);
        }
        for (start, mut draws) in chosen {
            let (placed, slots) = units.partial(&part.model, start);
            for (index, powers) in &mut draws {
                placed.iter().for_each(|&slot| powers[part.model.kind(slot)] -= part.model.power(slot));
                self.placements[*index].extend(placed.iter().map(|&slot| part.origins[slot as usize]));
            }
            self.tasks.push(Task { within: Arc::clone(part), slots, placed, draws });
        }
    }

    fn count(&self, model: &Model) -> Result<Polynomial> {
        self.planner.plan(model, &[])?.execute(self.planner.budget)
    }

    /// Divides the pieces of each draw between two parts that no constraint joins. A division is chosen in
    /// proportion to the product of the parts' counts.
    fn share(&mut self, halves: Vec<Part>, draws: Vec<Draw>) -> Result<()> {
        let count = |half: &Part| {
            if half.model.tallies.iter().all(|tally| !tally.counted) {
                return Ok(Polynomial::monomial(half.model.powers(&[]), 1u8));
            }
            let mut half = half.model.clone();
            half.tallies.iter_mut().for_each(|tally| tally.degrees.least = 0);
            self.count(&half)
        };
        let (left, right) = (count(&halves[0])?, count(&halves[1])?);
        let mut shares = FxHashMap::default();
        let mut shared = [Vec::new(), Vec::new()];
        for (index, powers) in draws {
            let share = |(taken, ways): (&[u32], &BigUint)| {
                let rest: Powers = powers
                    .iter()
                    .zip(taken)
                    .map(|(power, taken)| power.checked_sub(*taken))
                    .collect::<Option<_>>()?;
                let ways = ways * right.coefficient(&rest);
                Some(([taken.to_vec(), rest], ways))
            };
            let choices: &Vec<_> =
                shares.entry(powers.clone()).or_insert_with(|| left.terms().filter_map(share).collect());
            shared
                .iter_mut()
                .zip(weighted_choice(choices, self.random))
                .for_each(|(draws, powers)| draws.push((index, powers.clone())));
        }
        self.tasks
            .extend(halves.into_iter().zip(shared).map(|(half, draws)| Task::all_of(Arc::new(half), draws)));
        Ok(())
    }

    /// Chooses for each draw which slot of the smallest clique is occupied, if any. It bisects the choices,
    /// so that one draw needs only logarithmically many counts.
    fn decide_clique(&mut self, part: &Arc<Part>, draws: Vec<Draw>) -> Result<()> {
        let (model, conflicts) = (&part.model, Conflicts::of(&part.model));
        let cliques = Cliques::tightest(&conflicts, model.kind(0))[0].members();
        let clique = cliques.into_iter().min_by_key(Vec::len).unwrap_or_default();
        let outside = |barred: &[Slot]| {
            model.slots().filter(|slot| barred.binary_search(slot).is_err()).collect::<Vec<_>>()
        };
        // Choice i is that slot i of the clique is occupied, and the last choice is that none is. Entry i of
        // `from` counts the placements that make one of the choices from i on.
        let mut from = FxHashMap::default();
        let mut pending = vec![(0..clique.len() + 1, draws)];
        while let Some((choices, draws)) = pending.pop() {
            if draws.is_empty() {
                continue;
            }
            if choices.len() == 1 {
                let chosen = clique.get(choices.start).copied();
                let mut barred: Vec<Slot> = chosen
                    .iter()
                    .flat_map(|&slot| conflicts.neighbours(slot))
                    .chain(clique.iter().copied())
                    .collect();
                barred.sort_unstable();
                let place = |(index, mut powers): Draw| {
                    if let Some(slot) = chosen {
                        powers[model.kind(slot)] -= model.power(slot);
                        self.placements[index].push(part.origins[slot as usize]);
                    }
                    (index, powers)
                };
                let draws = draws.into_iter().map(place).collect();
                self.tasks.push(Task {
                    within: Arc::clone(part),
                    slots: outside(&barred),
                    placed: Vec::from_iter(chosen),
                    draws,
                });
                continue;
            }
            let cuts = [choices.start, choices.start + choices.len() / 2, choices.end];
            for cut in cuts {
                if let Entry::Vacant(entry) = from.entry(cut) {
                    let count = |barred| self.count(&model.keeping(outside(barred)).model);
                    entry.insert(clique.get(..cut).map_or(Ok(Polynomial::ZERO), count)?);
                }
            }
            let (lower, upper) = draws.into_iter().partition(|(_, powers)| {
                let [start, middle, end] = cuts.map(|cut| from[&cut].coefficient(powers));
                *weighted_choice(&[(true, start - &middle), (false, middle - end)], self.random)
            });
            pending.extend([(cuts[0]..cuts[1], lower), (cuts[1]..cuts[2], upper)]);
        }
        Ok(())
    }
}
