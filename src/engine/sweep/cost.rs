//! What a sweep would cost. [`offer`] estimates the states at a few cuts of each order. [`dry_run`] makes a dry
//! run, which computes the true states without their sums.
//!
//! Costs are in steps of about a nanosecond. The constants are rough hand-set values, not a fit; the choices that
//! they lead to are audited by `bench/run --planner`.

use super::{SORTS, Schedule, WIDEST};
use crate::engine::survey::CountedLayer;
use crate::engine::transfer::{PowerRanges, Walk, Windows, volume};
use crate::engine::{Method, Offer, Survey};
use crate::model::{Frontier, Line, Slot};
use crate::run::Budget;

/// The states are estimated at this many evenly spaced cuts of an order.
const CUTS: usize = 4;
/// An order is *near* the narrowest if its frontier is wider by at most one part in this many.
const NEAR_WIDTH: usize = 4;
/// The estimates are loose, so an order that is not near the narrowest must promise this many times fewer steps.
const WIDE_HANDICAP: f64 = 30.0;

/// The steps to build the schedule, for each unit of the model's constraint size.
const SETUP_STEPS: f64 = 20.0;
/// The steps that deciding a slot takes, however few the states are.
const STEPS_A_SLOT: f64 = 300.0;
/// The steps to make one word of a new key. Adding one word of the sums takes one step.
const STEPS_A_KEY_WORD: f64 = 8.0;
/// The steps for a state, beside its sums, where a step is replayed.
const STEPS_TO_REPLAY: f64 = 3.0;
/// The steps for a word of the sums, in tables too large for the caches.
const STEPS_A_LARGE_SUM_WORD: f64 = 2.0;
/// The sums gain one limb in about this many slots.
const SLOTS_A_LIMB: usize = 200;
/// The bytes that a state takes for its additions, for each word of its key, and for each word of its sums.
const BYTES_A_STATE: f64 = 16.0;
const BYTES_A_KEY_WORD: f64 = 32.0;
const BYTES_A_SUM_WORD: f64 = 16.0;

/// A line with bystanders is empty, ridden, or holds a bystander, so it adds about log₂ 3 bits to a state.
const BITS_A_MIXED_LINE: f64 = 1.6;
/// Neighbouring covers are mostly met together, so each adds less than a bit to a state.
const BITS_A_COVER: f64 = 0.7;
/// With fewer bits than this the states are so few that no probe for a better estimate is made.
const FEWEST_PROBED_BITS: f64 = 8.0;

/// The steps that a dry run takes for a word of a key, where the keys are merged. Riders and covers set so many
/// bits at once that the keys are sorted instead.
const DRY_STEPS_MERGED: f64 = 10.0;
const DRY_STEPS_SORTED: f64 = 25.0;
/// The states are *rising* if, in the first third of the sweep, they grew by more than this factor over the
/// last quarter of the slots so far.
const RISING_GROWTH: f64 = 4.0;
/// The mean cost of the remaining slots as a multiple of the latest one's, while the states rise and after.
const AHEAD_RISING: f64 = 4.0;
const AHEAD_SETTLED: f64 = 0.5;
/// A dry run may cost the rival's price divided by this, or by the second number while the states rise.
const DRY_RUN_DIVISOR: f64 = 3.0;
const RISING_DRY_RUN_DIVISOR: f64 = 8.0;
/// No dry run may take more steps than this.
const LONGEST_DRY_RUN: f64 = 1e10;
/// A sweep is hopeless if its estimate is this many times the rival's price. Strips stay far below that, and
/// queens on a square board far above.
const HOPELESS: f64 = 1e4;
/// A hopeless sweep's growth is assumed to repeat at most this many times.
const MOST_GROWTH_PERIODS: f64 = 2.0;

/// One of the model's orders, with its frontier.
struct Pass {
    order: usize,
    frontier: Frontier,
    width: usize,
}

/// The words in a key for a frontier of this width, roughly.
fn key_words(width: usize) -> f64 {
    (width / 64 + 1).next_power_of_two() as f64
}

/// The words in one state's sums after this many slots, roughly.
fn sum_words(windows: &Windows, turn: usize) -> f64 {
    volume(&windows.after(turn)) as f64 * (1 + turn / SLOTS_A_LIMB) as f64
}

fn state_bytes(key_words: f64, sum_words: f64) -> f64 {
    BYTES_A_STATE + BYTES_A_KEY_WORD * key_words + BYTES_A_SUM_WORD * sum_words
}

/// The sweep in the order with the lowest estimate.
pub(in crate::engine) fn offer(survey: &Survey) -> Result<Offer, String> {
    let pass = |(order, slots): (usize, &Vec<Slot>)| {
        let frontier = Frontier::of(survey.model, slots);
        Pass { order, width: frontier.width(), frontier }
    };
    let passes: Vec<Pass> = survey.model.orders.iter().enumerate().map(pass).collect();
    let narrowest = passes.iter().map(|pass| pass.width).min().unwrap_or(0);
    // Without lines, a wider frontier means more states, so only the narrowest orders are estimated.
    let is_near = |pass: &Pass| pass.width <= narrowest + narrowest / NEAR_WIDTH;
    let promising = passes
        .iter()
        .filter(|pass| pass.width <= WIDEST && (is_near(pass) || !survey.model.lines.is_empty()));
    let offers = promising.map(|pass| (pass.offer(survey), if is_near(pass) { 1.0 } else { WIDE_HANDICAP }));
    let cheapest =
        offers.min_by(|a, b| (a.0.cost * a.1).total_cmp(&(b.0.cost * b.1))).map(|(offer, _)| offer);
    cheapest.ok_or_else(|| format!("its frontier would hold {narrowest} slots, and the limit is {WIDEST}"))
}

/// The price of a sweep whose states the ranked engine has counted. There is none if a quota may drop some.
pub(in crate::engine) fn from_known_states(survey: &Survey) -> Option<Offer> {
    let known = survey.counted_states.borrow();
    let known = known.as_ref().filter(|known| known.is_whole && !survey.has_quota())?;
    let (order, slots) = (known.order, &survey.model.orders[known.order]);
    let (windows, width) = (Windows::of(survey, slots, &|_| true), Frontier::of(survey.model, slots).width());
    let (mut cost, mut memory, mut before) = (SETUP_STEPS * survey.model.constraint_size() as f64, 0f64, 0);
    for &CountedLayer { turns: turn, states, is_repeated } in &known.layers {
        let keys = if is_repeated { STEPS_TO_REPLAY } else { DRY_STEPS_MERGED * key_words(width) };
        let words = sum_words(&windows, turn);
        cost += (turn - before) as f64 * (STEPS_A_SLOT + states * (keys + STEPS_A_LARGE_SUM_WORD * words));
        (memory, before) = (memory.max(states * state_bytes(key_words(width), words)), turn);
    }
    Some(Offer {
        method: Method::Sweep { order },
        cost,
        memory,
        reason: format!("a frontier of at most {width} slots"),
    })
}

/// Whether a sweep is likely to fit the memory.
pub(crate) fn sweep_has_room(survey: &Survey, budget: &Budget) -> bool {
    let mut offers = from_known_states(survey).into_iter().chain(offer(survey));
    survey.model.sort_outside(SORTS).is_none() && offers.any(|offer| budget.has_room(offer.memory))
}

/// The true price of a sweep, from a dry run of its states without their sums. The `estimate` can be a
/// million times too high where many placements lead to the same state. Returns `None` as soon as the sweep
/// looks dearer than `rival`, the price of the best other method, or the dry run itself looks too long.
pub(in crate::engine) fn dry_run(
    survey: &Survey,
    order: usize,
    estimate: f64,
    rival: f64,
    budget: &Budget,
) -> Option<Offer> {
    let slots = &survey.model.orders[order];
    let (windows, schedule) =
        (Windows::of(survey, slots, &|_| true), Schedule::of(&survey.conflicts, slots, budget).ok()?);
    let key_words = key_words(schedule.width);
    let (mut spent, mut cost, mut memory) = (0.0, SETUP_STEPS * survey.model.constraint_size() as f64, 0f64);
    let merging = if survey.model.lines.is_empty() && survey.model.cover_constraints.is_empty() {
        DRY_STEPS_MERGED
    } else {
        DRY_STEPS_SORTED
    };
    let (mut ranges, mut history) = (PowerRanges::new(survey.model, slots, &windows), Vec::new());
    let mut walk = Walk::new(&schedule, budget).ok()?;
    while walk.turn < slots.len() {
        let (program, turn) = (walk.advance().ok()?, walk.turn);
        let (states, words) = (program.states as f64, sum_words(&windows, turn));
        // A step that is replayed makes no keys.
        let keys = if walk.has_replayed { 0.0 } else { key_words * states };
        let step = STEPS_A_SLOT + STEPS_A_KEY_WORD * keys + states * words;
        let effort = STEPS_A_SLOT + merging * keys.midpoint(keys / key_words) + states;
        (spent, cost) = (spent + effort, cost + step);
        history.push(states);
        // States that still multiply, early in the sweep, have further to go.
        let growth = states / history[3 * turn / 4];
        let is_rising = 3 * turn < slots.len() && growth > RISING_GROWTH;
        let ahead = (slots.len() - turn) as f64 * if is_rising { AHEAD_RISING } else { AHEAD_SETTLED };
        memory = memory.max(states * state_bytes(key_words, words));
        let effort_ahead = effort * (slots.len() - turn) as f64 / 2.0;
        // Where the estimate agrees that the sweep is hopeless, the states will go on multiplying up to the
        // middle of the sweep.
        let quarters_ahead = (slots.len() as f64 / 2.0 / turn as f64).log(4.0 / 3.0).min(MOST_GROWTH_PERIODS);
        let multiplied =
            if is_rising && estimate > HOPELESS * rival { growth.powf(quarters_ahead) } else { 1.0 };
        // A dry run that would be given up later is given up now.
        let is_dearer = cost + step * ahead > rival
            || is_rising && spent > rival / RISING_DRY_RUN_DIVISOR
            || spent + effort_ahead > rival / DRY_RUN_DIVISOR
            || spent + effort_ahead * multiplied > LONGEST_DRY_RUN;
        if is_dearer {
            return None;
        }
        ranges.advance(&program, &mut walk);
    }
    let reason = format!("a frontier of at most {} slots, rehearsed", schedule.width);
    Some(Offer { method: Method::Sweep { order }, cost, memory, reason })
}

impl Pass {
    fn offer(&self, survey: &Survey) -> Offer {
        let order = &survey.model.orders[self.order];
        let windows = Windows::of(survey, order, &|_| true);
        let key_words = key_words(self.width);
        let (mut cost, mut memory) = (SETUP_STEPS * survey.model.constraint_size() as f64, 0f64);
        for cut in (1..=CUTS).map(|cut| cut * order.len() / (CUTS + 1)) {
            let states = self.states(survey, cut as u32);
            let words = sum_words(&windows, cut);
            cost += (STEPS_A_SLOT + states * (STEPS_A_KEY_WORD * key_words + words)) * order.len() as f64
                / CUTS as f64;
            memory = memory.max(states * state_bytes(key_words, words));
        }
        let reason = format!("a frontier of at most {} slots", self.width);
        Offer { method: Method::Sweep { order: self.order }, cost, memory, reason }
    }

    /// Estimates the states at a cut, as the least of three bounds. A state is a subset of the frontier. It
    /// is also determined by a bit or so for each line, leaper and cover that crosses the cut, and by the
    /// placement of the pieces that reach across the cut.
    fn states(&self, survey: &Survey, cut: u32) -> f64 {
        let (model, Frontier { turns, reaches, widths, covers }) = (survey.model, &self.frontier);
        let is_behind = |slot: Slot| turns[slot as usize] < cut;
        let reaching: Vec<Slot> =
            model.slots().filter(|&slot| is_behind(slot) && reaches[slot as usize][1] >= cut).collect();
        let leaping = reaching
            .iter()
            .filter(|&&slot| !survey.conflicts.partners(slot).iter().all(|&other| is_behind(other)));
        let crosses = |line: &&Line| line.slots().any(is_behind) && !line.slots().all(is_behind);
        let crossing: f64 = model
            .lines
            .iter()
            .filter(crosses)
            .map(|line| if line.bystanders.is_empty() { 1.0 } else { BITS_A_MIXED_LINE })
            .sum();
        let bits = (crossing + leaping.count() as f64).min(widths[cut as usize] as f64);
        let bits = bits + BITS_A_COVER * covers[cut as usize] as f64;
        if bits < FEWEST_PROBED_BITS {
            bits.exp2()
        } else {
            bits.exp2().min(survey.placements_by_size_of(&reaching).iter().sum())
        }
    }
}
