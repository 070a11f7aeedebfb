//! What a search would cost, from Knuth's estimate of the size of its tree ("Estimating the efficiency of backtrack
//! programs", 1975).
//!
//! Costs are in steps of about a nanosecond. The constants are rough hand-set values, not a fit; the choices that
//! they lead to are audited by `bench/run --planner`.

use super::{WORDS, pairs, tail};
use crate::engine::survey::choose;
use crate::engine::{Method, Offer, Survey};
use crate::model::Slot;

/// The recursion must fit the stack of any thread.
const MOST_STACK: usize = 1 << 20;
/// The bytes of stack for each piece: this much for each word of a bitset, and a fixed part.
const STACK_A_WORD: usize = 32;
const STACK_A_FRAME: usize = 512;

/// A node of the tree takes this many steps, and one more for every [`WORDS_A_STEP`] words of a bitset.
const STEPS_A_NODE: f64 = 4.0;
const WORDS_A_STEP: f64 = 2.0;
/// A bitset of up to so many words is always gone through whole.
const MOST_WHOLE_WORDS: usize = 8;
/// The steps of one look-up in the tail's memo.
const STEPS_A_LOOK_UP: f64 = 25.0;
/// The look-ups that a set of the tail's slots needs double with this many more slots.
const SLOTS_A_DOUBLING: f64 = 6.0;
/// No piece is assumed to bar a greater share of the tail than this.
const MOST_BARRED_SHARE: f64 = 0.99;
/// The steps to set a search up, for each unit of the model's constraint size.
const SETUP_STEPS: f64 = 100.0;

/// Starting a unit takes a pass over the slots. So that this stays a small part of it, a unit gets this many
/// steps for each slot, and a fixed number more.
const UNIT_STEPS_A_SLOT: f64 = 400.0;
const UNIT_STEPS: f64 = 2e4;
const MOST_UNITS: f64 = 2e4;

pub(in crate::engine) fn offer(survey: &Survey) -> Result<Offer, String> {
    let model = survey.model;
    if let Some(offer) = pairs::offer(survey) {
        return Ok(offer);
    }
    let words = model.len().div_ceil(64);
    let Some(frame) = WORDS.into_iter().find(|&most| words <= most) else {
        return Err(format!(
            "it has {} slots, and the limit is {}",
            model.len(),
            64 * WORDS[WORDS.len() - 1]
        ));
    };
    let (kinds, capacities) = (survey.most_restrictive_first(), survey.capacities());
    if survey.most_pieces() * (STACK_A_WORD * frame + STACK_A_FRAME) > MOST_STACK {
        return Err("too many pieces may stand at once".into());
    }
    if capacities.iter().try_fold(1u64, |terms, &most| terms.checked_mul(u64::from(most) + 1)).is_none() {
        return Err("the polynomial has too many variables".into());
    }

    let (last, cover) = &kinds[kinds.len() - 1];
    let node = STEPS_A_NODE + words.max(frame.min(MOST_WHOLE_WORDS)) as f64 / WORDS_A_STEP;
    let (work, how) = if tail::serves(
        kinds.len(),
        capacities[model.kind(last[0])],
        &tail::blocks(model, last.clone(), cover),
    ) {
        let others: Vec<Slot> =
            kinds[..kinds.len() - 1].iter().flat_map(|(slots, _)| slots).copied().collect();
        // Each piece of the other kinds is assumed to bar the same share of the tail's slots.
        let barred = others.iter().map(|&slot| {
            survey
                .conflicts
                .neighbours(slot)
                .filter(|&other| model.kind(other) == model.kind(last[0]))
                .count()
        });
        let free_share =
            1.0 - (barred.sum::<usize>() as f64 / (others.len() * last.len()) as f64).min(MOST_BARRED_SHARE);
        let look_ups =
            |placed: usize| (last.len() as f64 * free_share.powi(placed as i32) / SLOTS_A_DOUBLING).exp2();
        let by_size = survey.placements_by_size_of(&others);
        let work: f64 = by_size
            .iter()
            .enumerate()
            .map(|(placed, number)| number * (node + STEPS_A_LOOK_UP * look_ups(placed)))
            .sum();
        (work, "kind by kind, with the last kind's polynomials remembered")
    } else {
        let (most, by_size) = (survey.most_pieces(), survey.placements_by_size());
        // With a lower quota, a placement of k pieces is visited only if it leaves enough cliques for the
        // rest.
        let least = model.tallies[model.kind(last[0])].degrees.least * cover.number as u32 / cover.capacity;
        let visited = |k: usize| match cover.number.checked_sub(least as usize) {
            Some(spare) if kinds.len() == 1 && k <= least as usize => {
                choose(spare + k, k) / choose(cover.number, k)
            }
            _ => 1.0,
        };
        let nodes: f64 = by_size.iter().take(most).enumerate().map(|(k, number)| number * visited(k)).sum();
        (nodes * node, "the last piece by popcount")
    };
    let (work, slots) = (work / survey.symmetry_gain(), model.len() as f64);
    Ok(Offer {
        method: Method::Search {
            units: (work / (UNIT_STEPS_A_SLOT * slots + UNIT_STEPS)).clamp(1.0, MOST_UNITS) as usize,
        },
        cost: work + slots * words as f64 + SETUP_STEPS * model.constraint_size() as f64,
        memory: 8.0 * slots * words as f64,
        reason: format!("backtracking over {} slots, {how}", model.len()),
    })
}
