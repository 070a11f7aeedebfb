//! Estimates the time and the memory of a pass.
//!
//! No formula predicts the states of a product of automata, so the estimate comes from a dry run, which makes
//! the states without their sums. If that is cut short, the states of the later turns are extrapolated from
//! their widths. Costs are in steps of about a nanosecond, and the constants are rough hand-set values.

use super::Order;
use super::choice::{Choice, LEAST_DRY_RUN_STEPS, Refusal};
use super::states::{BYTES_PER_KEY_WORD, BYTES_PER_STATE};
use crate::engine::Survey;
use crate::engine::survey::ASTRONOMICAL;
use crate::engine::transfer::{PowerRanges, Summation, Transfer, Walk, Windows, repetition, volume};
use crate::error::Error;
use crate::run::Budget;

/// A dry run takes at most the cost to beat divided by this, and never more than the second number of steps.
const DRY_RUN_DIVISOR: f64 = 20.0;
const MOST_DRY_RUN_STEPS: f64 = 4e8;

/// The steps that a turn takes, however few the states are, when it makes keys and when it is replayed.
const STEPS_PER_TURN: f64 = 1500.0;
const STEPS_PER_REPLAYED_TURN: f64 = 300.0;
/// The steps to make an addition, times the square of the words in its key. A packed automaton takes the second
/// number more.
const STEPS_PER_KEY: f64 = 10.0;
const STEPS_PER_PACKED_STEP: f64 = 60.0;
/// The steps to fetch the sums of an addition. Adding each of their words takes one more.
const STEPS_PER_ADDITION: f64 = 1.5;
/// The mean number of additions for a state.
const ADDITIONS_PER_STATE: f64 = 1.6;
/// Once the steps repeat, the keys are made for about this many periods before they are replayed.
const PERIODS_BEFORE_REPLAY: usize = 3;
/// The states have *settled* if the frontier has nearly its full width, and they grew by at most this factor over
/// the last quarter of the known turns.
const SETTLED_GROWTH: f64 = 1.4;
const NEARLY_FULL_WIDTH: f64 = 0.85;
/// Until then an extrapolation may be too low. With a key of one word at its full width, little room is left, and it
/// is doubted by that growth. Otherwise it is doubted by the cube, within these factors.
const WIDE_DOUBT: (f64, f64) = (5.0, 1000.0);
/// A short dry run can look easy by chance. So it goes on for the cost to beat divided by this, up to the second
/// number of steps.
const SHORTEST_RUN_DIVISOR: f64 = 1000.0;
const LONGEST_SHORT_RUN: f64 = 1e7;
/// A dry run ends early if its estimates are this many times below their limits. It also ends if the memory is too
/// small by the square of that.
const CLEAR_MARGIN: f64 = 100.0;
/// The estimate is looked at whenever the effort has grown by this factor.
const LOOK_GROWTH: f64 = 1.6;
/// An estimate of memory is loose, so the engine declines only if it is this many times too large.
const MEMORY_TOLERANCE: f64 = 3.0;

#[derive(Default)]
pub(super) struct Estimate {
    /// The steps to make the states, and to add up their sums.
    pub key_steps: f64,
    pub sum_steps: f64,
    /// The factor by which those may well be too low. It is 1 once the states have settled.
    pub doubt: f64,
    bits: usize,
    /// The states in the largest layer.
    states: f64,
    /// The most bytes that the states take, that a table takes, and that it would take with one word for each
    /// coefficient.
    pub key_bytes: f64,
    table_bytes: f64,
    pub coefficient_bytes: f64,
    /// Whether the dry run came to its end.
    is_exact: bool,
    /// Whether a longer dry run would not be made, even for a dearer rival.
    is_final: bool,
}

impl Estimate {
    /// Makes a dry run until the states settle, or it is clear how the pass compares with `cost_to_beat`.
    pub fn of(
        choice: &Choice,
        survey: &Survey,
        summation: &Summation,
        cost_to_beat: f64,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let most_effort = (cost_to_beat / DRY_RUN_DIVISOR).clamp(LEAST_DRY_RUN_STEPS, MOST_DRY_RUN_STEPS);
        let windows = Windows::of(survey, &choice.slots, &|_| true);
        let mut ranges = PowerRanges::new(survey.model, &choice.slots, &windows);
        let mut walk = Walk::new(&choice.product, budget)?;
        // For each turn so far, its states and whether it was replayed.
        let (mut layers, mut effort, mut next_look) = (Vec::new(), 0.0, LEAST_DRY_RUN_STEPS);
        while walk.turn < choice.slots.len() {
            let program = match walk.advance() {
                Err(Error::OutOfMemory(_) | Error::Limit(_)) => {
                    let estimate = Self::extrapolated(choice, survey, summation, &layers);
                    return Err(estimate.refusal(estimate.memory(2.0)));
                }
                program => program?,
            };
            layers.push((program.states as f64, walk.has_replayed));
            if walk.has_replayed {
                continue;
            }
            ranges.advance(&program, &mut walk);
            effort += STEPS_PER_TURN + Self::steps_per_key(choice) * program.len() as f64;
            if effort > next_look.min(most_effort) {
                let estimate = Self::extrapolated(choice, survey, summation, &layers);
                let (cost, memory) = (estimate.key_steps + estimate.sum_steps, estimate.memory(2.0));
                let is_easy = effort >= (cost_to_beat / SHORTEST_RUN_DIVISOR).min(LONGEST_SHORT_RUN)
                    && CLEAR_MARGIN * estimate.doubt * cost < cost_to_beat
                    && budget.has_room(CLEAR_MARGIN * memory);
                let is_hopeless =
                    !budget.has_room(memory / CLEAR_MARGIN.powi(2)) && next_look > LEAST_DRY_RUN_STEPS;
                let is_settled = estimate.doubt == 1.0;
                if is_easy || is_hopeless || is_settled || cost > cost_to_beat || effort > most_effort {
                    return Ok(Self {
                        is_final: is_hopeless || is_settled || effort > MOST_DRY_RUN_STEPS,
                        ..estimate
                    });
                }
                next_look = LOOK_GROWTH * effort;
            }
        }
        Ok(Self::extrapolated(choice, survey, summation, &layers))
    }

    fn steps_per_key(choice: &Choice) -> f64 {
        let packed = if choice.product.has_packed() { STEPS_PER_PACKED_STEP } else { 0.0 };
        STEPS_PER_KEY * choice.product.key_words().pow(2) as f64 + packed
    }

    /// The estimate from the first layers. In the later ones, each bit is taken to multiply the states as much
    /// as it does in the last that is known.
    fn extrapolated(choice: &Choice, survey: &Survey, summation: &Summation, layers: &[(f64, bool)]) -> Self {
        let (turns, known) = (choice.slots.len(), layers.len().max(1));
        let states_at = |turn: usize| layers.get(turn).map_or(1.0, |layer| layer.0.max(1.0));
        // The width and the states vary within a row, so the later half of the known turns is looked at.
        let last = (known / 2..known).map(states_at).fold(1.0, f64::max);
        let last_width = (known / 2..known).map(|turn| choice.product.width(turn)).max().unwrap_or(0).max(1);
        let earlier = (0..=3 * (known - 1) / 4).map(states_at).fold(1.0, f64::max);
        let is_full = last_width as f64 >= NEARLY_FULL_WIDTH * choice.bits as f64;
        let is_settled = known == turns || is_full && last <= SETTLED_GROWTH * earlier;
        let doubt = match last / earlier {
            _ if is_settled => 1.0,
            growth if is_full && choice.product.key_words() == 1 => growth,
            growth => growth.powi(3).clamp(WIDE_DOUBT.0, WIDE_DOUBT.1),
        };
        let is_few = survey.model.tallies.iter().all(|tally| (tally.degrees.most as usize) < turns / 4);
        let most = if is_few && known < turns { survey.placements() } else { ASTRONOMICAL };
        let (period, repeating) = repetition(choice.product.sequence());
        let replayed = repeating.start.max(known) + PERIODS_BEFORE_REPLAY * period..repeating.end;

        let mut estimate =
            Self { doubt, bits: choice.bits, is_exact: known == turns, is_final: true, ..Self::default() };
        // The later turns are sampled, so that a look at a long strip is quick.
        let stride = ((turns - known) / 256).max(1) | 1;
        for turn in (0..known).chain((known..turns).step_by(stride)) {
            let (states, is_replayed, weight) = match layers.get(turn) {
                Some(&(states, is_replayed)) => (states, is_replayed, 1.0),
                None => {
                    let states = last.powf(choice.product.width(turn) as f64 / last_width as f64).min(most);
                    (states, replayed.contains(&turn), stride as f64)
                }
            };
            let (additions, words) = (ADDITIONS_PER_STATE * states, summation.words(turn + 1));
            let making = if is_replayed {
                STEPS_PER_REPLAYED_TURN
            } else {
                STEPS_PER_TURN + Self::steps_per_key(choice) * additions
            };
            estimate.key_steps += weight * making;
            estimate.sum_steps += weight * additions * (STEPS_PER_ADDITION + words);
            estimate.states = estimate.states.max(states);
            estimate.table_bytes = estimate.table_bytes.max(8.0 * states * words);
            let coefficients = volume(&summation.window(turn + 1)) as f64;
            estimate.coefficient_bytes = estimate.coefficient_bytes.max(8.0 * states * coefficients);
        }
        estimate.key_bytes =
            estimate.states * (BYTES_PER_STATE + BYTES_PER_KEY_WORD * choice.product.key_words()) as f64;
        estimate
    }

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

    /// The frontier, in words for the user.
    pub fn reason(&self, order: Order) -> String {
        format!("a frontier of {} bits and {}, {}", self.bits, self.states(), order.describe())
    }

    fn states(&self) -> String {
        if self.is_exact {
            format!("{} states", self.states)
        } else {
            format!("about {:.0e} states", self.states)
        }
    }
}
