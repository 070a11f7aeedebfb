//! Chooses an order, and estimates what the frontier engine would cost.
//!
//! No formula predicts the states of a product of automata, so the estimate comes from a dry run, which makes
//! the states without their sums. If that is cut short, the states of the later turns are extrapolated from
//! their widths. Planning takes a small share of what the best other method would.
//!
//! Costs are in steps of about a nanosecond. The constants are rough hand-set values.

use super::orders::Hypergraph;
use super::product::{Product, WIDEST};
use super::states::{BYTES_PER_KEY_WORD, BYTES_PER_STATE};
use super::{Order, Sum};
use crate::algebra::CompactSort;
use crate::engine::survey::ASTRONOMICAL;
use crate::engine::transfer::{PowerRanges, Summation, Transfer, Walk, Windows, repetition};
use crate::engine::{Method, Offer, Survey, sweep};
use crate::error::Error;
use crate::model::{Frontier, Model, Slot};
use crate::run::Budget;

/// Planning may take the cost to beat divided by this, within the two limits below.
const PLANNING_DIVISOR: f64 = 20.0;
const LEAST_PLANNING_STEPS: f64 = 1e6;
const MOST_DRY_RUN_STEPS: f64 = 4e8;

/// The steps to find the orders and the product, for each entry of the model.
const SETUP_STEPS: f64 = 300.0;
/// The steps of one operation on diagrams.
const STEPS_PER_OPERATION: f64 = 20.0;
/// A product may take this many operations on diagrams, and so many more for each entry of the model. They
/// decide which states are fully normalised, so saved tables depend on both.
const MOST_OPERATIONS: usize = 1 << 26;
const OPERATIONS_PER_ENTRY: usize = 40;

/// The steps that a turn takes, however few the states are, when it makes keys and when it is replayed.
const STEPS_PER_TURN: f64 = 1500.0;
const STEPS_PER_REPLAYED_TURN: f64 = 300.0;
/// The steps to make an addition, for each word of its key. A packed automaton takes the second number more.
const STEPS_PER_KEY_WORD: f64 = 15.0;
const STEPS_PER_PACKED_STEP: f64 = 60.0;
/// The steps to fetch the sums of an addition. Adding each of their words takes one more.
const STEPS_PER_ADDITION: f64 = 1.5;
/// The mean number of additions for a state.
const ADDITIONS_PER_STATE: f64 = 1.6;
/// Once the steps repeat, the keys are made for about this many periods before they are replayed.
const PERIODS_BEFORE_REPLAY: usize = 3;
/// States that still multiply at the end of a dry run are assumed to grow by at most this factor more.
const MOST_FURTHER_GROWTH: f64 = 8.0;
/// A dry run ends early if its estimates are this many times below their limits, or the square of that above.
const CLEAR_MARGIN: f64 = 300.0;
/// An estimate of memory is loose, so the engine declines only if it is this many times too large.
const MEMORY_TOLERANCE: f64 = 3.0;

/// An order from the graph has no rows to replay, so it must be narrower than the geometry's by this factor.
const GRAPH_HANDICAP: f64 = 1.15;
/// An order's product is made only if its rough width is at most this many times the least. The rough width
/// overrates long lines, whose covers share their bits.
const MOST_WIDTH_RATIO: f64 = 2.2;
/// No other order is tried once a product is this narrow.
const NARROW_BITS: usize = 10;
/// A sweep that keeps more covers open than this may lose to the frontier engine, which merges them.
const MOST_SWEPT_COVERS: usize = 64;

/// Why the engine declines a model.
pub(super) struct Refusal {
    pub reason: String,
    /// Whether more effort would not change the outcome.
    pub is_final: bool,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { reason: error.complaint().cause.to_string(), is_final: true }
    }
}

pub(super) fn most_work(model: &Model) -> usize {
    MOST_OPERATIONS.saturating_add(OPERATIONS_PER_ENTRY.saturating_mul(model.constraint_size()))
}

fn setup_steps(model: &Model) -> f64 {
    SETUP_STEPS * model.constraint_size() as f64
}

pub(in crate::engine) fn offers(original: &Survey, budget: &Budget) -> Result<Vec<Offer>, String> {
    let (rival, model) = (original.cost_to_beat, original.model.with_score_as_kind());
    let optimal = original.optimal.filter(|&(kind, _)| model.kinds().contains(&kind));
    // Where the sweep has the same states, it makes them faster, so only a narrower order is worth a look.
    let few_covers =
        |order: &Vec<Slot>| Frontier::of(&model, order).covers.into_iter().max() <= Some(MOST_SWEPT_COVERS);
    let is_swept = rival.is_finite()
        && optimal.is_none()
        && original.model.sort_outside(sweep::SORTS).is_none()
        && (model.cover_constraints.is_empty() || model.orders.iter().any(few_covers));
    let plan = || {
        let choice = Choice::of(&model, rival, if is_swept { 1.0 } else { f64::INFINITY }, budget)?;
        let scoreless = original.model.score.as_ref().map(|_| Survey::of(&model));
        let survey = scoreless.as_ref().unwrap_or(original);
        let sum = optimal.map_or(Sum::Exact, |(kind, extreme)| Sum::Optimal { kind, extreme });
        let estimate = choice.estimate(survey, &sum.summation(survey, &choice.slots), rival, budget)?;
        let offer = |sum: Sum, cost: f64, memory: f64| {
            estimate.admit(memory, budget)?;
            let (method, reason) = (Method::Frontier { order: choice.order, sum }, choice.reason(&estimate));
            Ok::<_, Refusal>(Offer { method, cost: setup_steps(&model) + cost, memory, reason })
        };
        let whole = offer(sum, estimate.key_steps + estimate.sum_steps, estimate.memory(2.0));
        // The terms of a score are added up in the end, so their residues would need a carry between digits.
        if budget.has_room(estimate.memory(2.0)) || sum != Sum::Exact || scoreless.is_some() {
            return whole.map(|offer| vec![offer]);
        }
        let bits = bits_of_count(survey);
        let cost = estimate.key_steps * crate::algebra::moduli(bits).len() as f64 + 2.0 * estimate.sum_steps;
        let by_residues =
            offer(Sum::Residues { bits }, cost, estimate.key_bytes + 2.0 * estimate.coefficient_bytes)?;
        Ok(whole.into_iter().chain([by_residues]).collect())
    };
    plan().map_err(|refusal| refusal.reason)
}

/// An upper bound on the bits of the number of placements. A clique of k slots has k + 1 placements.
fn bits_of_count(survey: &Survey) -> usize {
    let cliques = survey.clique_partitions.iter().flat_map(|(_, partitions)| partitions[0].members());
    1 + cliques.map(|clique| (clique.len() + 1).next_power_of_two().ilog2() as usize).sum::<usize>()
}

/// The narrowest order of a model, with its product.
pub(super) struct Choice {
    pub order: Order,
    pub slots: Vec<Slot>,
    product: Product,
    /// The greatest width of the product.
    bits: usize,
}

impl Choice {
    /// Ranks the orders by a rough width, and then compares the products of the best. It declines unless some
    /// order's rough width is less than `most_ratio` times that of the geometry's best.
    pub fn of(model: &Model, cost_to_beat: f64, most_ratio: f64, budget: &Budget) -> Result<Self, Refusal> {
        let not_worth = || Refusal { reason: "planning it would take too long".into(), is_final: false };
        if setup_steps(model) > cost_to_beat.max(LEAST_PLANNING_STEPS) / 2.0 {
            return Err(not_worth());
        }
        let _lease = budget.lease(4 * model.bytes())?;
        let graph = Hypergraph::of(model);
        let handicap = |order: Order| if matches!(order, Order::Geometry(_)) { 1.0 } else { GRAPH_HANDICAP };
        let mut candidates = Vec::new();
        for order in (0..model.orders.len()).map(Order::Geometry).chain([Order::Layers, Order::Greedy]) {
            budget.check()?;
            let slots = graph.order(order, model);
            candidates.push((graph.width(&slots) * handicap(order), order, slots));
        }
        drop(graph);
        let geometric =
            candidates[..model.orders.len()].iter().map(|own| own.0).fold(f64::INFINITY, f64::min);
        candidates.compact_sort_by(|a, b| a.0.total_cmp(&b.0));
        // Orders of equal width are mostly mirror images.
        candidates.dedup_by_key(|candidate| candidate.0);
        let least = candidates[0].0;
        if most_ratio.is_finite() && least >= most_ratio * geometric {
            return Err(Refusal { reason: "the sweep has the same frontier".into(), is_final: true });
        }

        let allowed = (cost_to_beat / PLANNING_DIVISOR).max(LEAST_PLANNING_STEPS) + setup_steps(model);
        let work = most_work(model).min((allowed / STEPS_PER_OPERATION) as usize);
        let (mut best, mut refusal) = (None::<(f64, Self)>, None);
        for (_, order, slots) in
            candidates.into_iter().filter(|candidate| candidate.0 <= MOST_WIDTH_RATIO * least)
        {
            let most_bits = best.as_ref().map_or(WIDEST, |(_, best)| best.bits + 1);
            match Product::of(model, &slots, most_bits, work, budget) {
                Ok(product) => {
                    let widths = || (0..product.len()).map(|turn| product.width(turn));
                    let bits = widths().max().unwrap_or(0);
                    let width =
                        (bits as f64 + widths().sum::<usize>() as f64 / slots.len() as f64) * handicap(order);
                    if best.as_ref().is_none_or(|best| width < best.0) {
                        best = Some((width, Self { order, slots, product, bits }));
                    }
                    if bits <= NARROW_BITS {
                        break;
                    }
                }
                Err(error) => {
                    _ = refusal.get_or_insert(Refusal { is_final: work == most_work(model), ..error.into() })
                }
            }
        }
        best.map(|(_, choice)| choice).ok_or_else(|| refusal.unwrap_or_else(not_worth))
    }

    pub fn reason(&self, estimate: &Estimate) -> String {
        format!("a frontier of {} bits and {}, {}", self.bits, estimate.states(), self.order.describe())
    }

    /// Makes a dry run for as long as its outcome is in doubt, and the effort is small beside `cost_to_beat`.
    pub fn estimate(
        &self,
        survey: &Survey,
        summation: &Summation,
        cost_to_beat: f64,
        budget: &Budget,
    ) -> Result<Estimate, Refusal> {
        let most_effort = (cost_to_beat / PLANNING_DIVISOR).clamp(LEAST_PLANNING_STEPS, MOST_DRY_RUN_STEPS);
        let windows = Windows::of(survey, &self.slots, &|_| true);
        let mut ranges = PowerRanges::new(survey.model, &self.slots, &windows);
        let mut walk = Walk::new(&self.product, budget)?;
        // For each turn so far, its states and whether it was replayed.
        let (mut layers, mut effort, mut next_look) = (Vec::new(), 0.0, LEAST_PLANNING_STEPS);
        while walk.turn < self.slots.len() {
            let program = match walk.advance() {
                Err(Error::OutOfMemory(_) | Error::Limit(_)) => {
                    let estimate = self.extrapolated(survey, summation, &layers);
                    return Err(estimate.refusal(estimate.memory(2.0)));
                }
                program => program?,
            };
            layers.push((program.states as f64, walk.has_replayed));
            if walk.has_replayed {
                continue;
            }
            ranges.advance(&program, &mut walk);
            effort += STEPS_PER_TURN + self.steps_per_key() * program.len() as f64;
            if effort > next_look.min(most_effort) {
                let estimate = self.extrapolated(survey, summation, &layers);
                let (cost, memory) = (estimate.key_steps + estimate.sum_steps, estimate.memory(2.0));
                let is_easy = CLEAR_MARGIN * cost < cost_to_beat && budget.has_room(CLEAR_MARGIN * memory);
                let is_hopeless =
                    next_look > LEAST_PLANNING_STEPS && !budget.has_room(memory / CLEAR_MARGIN.powi(2));
                if is_easy || is_hopeless || effort > most_effort {
                    return Ok(Estimate { is_final: is_hopeless || effort > MOST_DRY_RUN_STEPS, ..estimate });
                }
                next_look *= 3.0;
            }
        }
        Ok(self.extrapolated(survey, summation, &layers))
    }

    fn steps_per_key(&self) -> f64 {
        let packed = if self.product.has_packed() { STEPS_PER_PACKED_STEP } else { 0.0 };
        STEPS_PER_KEY_WORD * self.product.key_words() as f64 + packed
    }

    /// The estimate from the first layers. In the later ones, each bit is taken to multiply the states as much
    /// as it does in the last that is known.
    fn extrapolated(&self, survey: &Survey, summation: &Summation, layers: &[(f64, bool)]) -> Estimate {
        let (turns, known) = (self.slots.len(), layers.len().max(1));
        let states_at = |turn: usize| layers.get(turn).map_or(1.0, |layer| layer.0.max(1.0));
        // The width and the states vary within a row, so the later half of the known turns is looked at.
        let last = (known / 2..known).map(states_at).fold(1.0, f64::max);
        let last_width = (known / 2..known).map(|turn| self.product.width(turn)).max().unwrap_or(0).max(1);
        let earlier = (0..=3 * (known - 1) / 4).map(states_at).fold(1.0, f64::max);
        let growth = if 2 * known < turns { (last / earlier).clamp(1.0, MOST_FURTHER_GROWTH) } else { 1.0 };
        let is_few = survey.model.tallies.iter().all(|tally| (tally.degrees.most as usize) < turns / 4);
        let most = if is_few && known < turns { survey.placements() } else { ASTRONOMICAL };
        let (period, repeating) = repetition(self.product.sequence());
        let replayed = repeating.start.max(known) + PERIODS_BEFORE_REPLAY * period..repeating.end;

        let mut estimate =
            Estimate { bits: self.bits, is_exact: known == turns, is_final: true, ..Estimate::default() };
        // The later turns are sampled, so that a look at a long strip is quick.
        let stride = ((turns - known) / 256).max(1) | 1;
        for turn in (0..known).chain((known..turns).step_by(stride)) {
            let (states, is_replayed, weight) = match layers.get(turn) {
                Some(&(states, is_replayed)) => (states, is_replayed, 1.0),
                None => {
                    let states = last.powf(self.product.width(turn) as f64 / last_width as f64).min(most);
                    (states, replayed.contains(&turn), stride as f64 * growth)
                }
            };
            let (additions, words) = (ADDITIONS_PER_STATE * states, summation.words(turn + 1));
            let making = if is_replayed {
                STEPS_PER_REPLAYED_TURN
            } else {
                STEPS_PER_TURN + self.steps_per_key() * additions
            };
            estimate.key_steps += weight * making;
            estimate.sum_steps += weight * additions * (STEPS_PER_ADDITION + words);
            estimate.states = estimate.states.max(states);
            estimate.table_bytes = estimate.table_bytes.max(8.0 * states * words);
            let coefficients = crate::engine::transfer::volume(&summation.window(turn + 1)) as f64;
            estimate.coefficient_bytes = estimate.coefficient_bytes.max(8.0 * states * coefficients);
        }
        estimate.key_bytes =
            estimate.states * (BYTES_PER_STATE + BYTES_PER_KEY_WORD * self.product.key_words()) as f64;
        estimate
    }
}

#[derive(Default)]
pub(super) struct Estimate {
    /// The steps to make the states, and to add up their sums.
    pub key_steps: f64,
    pub sum_steps: f64,
    bits: usize,
    /// The states in the largest layer.
    states: f64,
    /// The most bytes that the states take, that a table takes, and that it would take with one word for each
    /// coefficient.
    key_bytes: f64,
    table_bytes: f64,
    coefficient_bytes: f64,
    /// Whether the dry run came to its end.
    is_exact: bool,
    /// Whether a longer dry run would not be made, even for a dearer rival.
    is_final: bool,
}

impl Estimate {
    /// The bytes of a pass that holds this many tables.
    pub fn memory(&self, tables: f64) -> f64 {
        self.key_bytes + tables * self.table_bytes
    }

    /// Declines a pass that clearly needs more memory than the budget has.
    pub fn admit(&self, bytes: f64, budget: &Budget) -> Result<(), Refusal> {
        let tolerance = if self.is_exact { 1.0 } else { MEMORY_TOLERANCE };
        if budget.has_room(bytes / tolerance) { Ok(()) } else { Err(self.refusal(bytes)) }
    }

    fn refusal(&self, bytes: f64) -> Refusal {
        let reason = format!(
            "its frontier has {} bits and {}, which need about {bytes:.0e} bytes, more than the memory allows",
            self.bits,
            self.states()
        );
        Refusal { reason, is_final: self.is_final }
    }

    fn states(&self) -> String {
        if self.is_exact {
            format!("{} states", self.states)
        } else {
            format!("about {:.0e} states", self.states)
        }
    }
}
