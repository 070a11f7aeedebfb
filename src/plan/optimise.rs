//! Anytime optimisation, which closes the gap between an incumbent and a bound from both sides.
//!
//! The *incumbent* is the best placement found so far, and local search improves it. The *bound* is the best
//! target value that has not been refuted, and exact methods tighten it by refuting one target after another.
//! In scheduling this is called destructive improvement of a bound, and in MaxSAT a linear UNSAT-SAT search.
//! The two sides take turns, in rounds whose length grows geometrically, until they meet. A run that is stopped
//! early still has a placement and a proved bound. On a narrow board, one pass of the frontier engine ends the
//! search.

use std::time::Duration;

use num_bigint::BigUint;

use super::by_lines::RiderLines;
use super::line_cover::LineCoverBound;
use super::subproblem::Subproblem;
use super::targets::Objective;
use crate::algebra::Degrees;
use crate::engine::Engine;
use crate::error::{Complaint, Error};
use crate::model::{Model, Part, Slot};
use crate::problem::Extreme;
use crate::run::Budget;
use crate::run::checkpoint::Sort;

/// An estimate samples the proof after a search of this long, which should have found the optimum. Hand-set.
const SEARCH_BEFORE_ESTIMATE: Duration = Duration::from_secs(3);

/// The limit on steps in the first round, which is under a millisecond. Hand-set.
const FIRST_ROUND_STEPS: u64 = 400_000;

/// Each round has this many times the steps of the round before. Hand-set.
const ROUND_GROWTH: u64 = 3;

/// What is known of an optimum when the search ends.
pub(crate) struct Bounds<Piece = Slot> {
    /// The incumbent: the value and the pieces of the best placement found.
    pub best: Option<(u64, Vec<Piece>)>,
    /// No placement has a better value than this. It is `None` if there is proved to be no placement at all.
    pub bound: Option<u64>,
    /// What stopped the search, if the incumbent has not met the bound.
    pub stopped: Option<Error>,
    /// The number of optimal placements, if the search has come to know it.
    pub ways: Option<BigUint>,
    /// The method that refuted the last target of some part, if that was not branch and bound or a count.
    pub method: Option<&'static str>,
}

/// How to search for an optimum.
#[derive(Clone, Copy, Default)]
pub(crate) struct Methods<'a> {
    pub line_cover: Option<&'a LineCoverBound>,
    /// The problem as points on lines, if it is one of riders that can be put so.
    pub lines: Option<&'a RiderLines>,
    /// A proved limit on the number of pieces.
    pub most_pieces: Option<u64>,
    /// The engine that must rule out the better values, if one is forced.
    pub engine: Option<Engine>,
    /// Whether a pass of the frontier engine should count the optima too. There must be no checkpoint.
    pub counts_ways: bool,
    /// The search gives up after a round of so many steps.
    pub last_round_steps: Option<u64>,
    /// The optimal value, if it is known already and only a placement is wanted.
    pub optimum: Option<u64>,
}

/// Finds the optimum among the placements that contain the `given` slots. Every kind must be counted.
pub(crate) fn optimise(
    model: &Model,
    given: &[Slot],
    objective: Objective,
    extreme: Extreme,
    methods: Methods,
    budget: &Budget,
) -> Bounds {
    let Some(rest) = model.placing(given) else {
        return Bounds { best: None, bound: None, stopped: None, ways: None, method: None };
    };
    // The objective on the remaining slots, and what the given pieces add to its value.
    let scored = |model: &Model| model.score.as_ref().map_or(0, |score| score.covers.len());
    let (objective, offset) = match objective {
        Objective::Pieces => (Objective::Pieces, given.len()),
        Objective::Score => (Objective::Score, scored(model) - scored(&rest.model)),
        Objective::Weight(weights) => {
            let of = |slots: &[Slot]| Vec::from_iter(slots.iter().map(|&slot| weights[slot as usize]));
            (Objective::Weight(of(&rest.origins)), of(given).iter().sum::<u32>() as usize)
        }
        Objective::Listed(values) => {
            let powers = model.powers(given);
            let lowered = |(value, window): (u64, Vec<Degrees>)| {
                let window = window.iter().zip(&powers).map(|(degrees, &power)| degrees.after(power));
                Some((value, window.collect::<Option<_>>()?))
            };
            (Objective::Listed(values.into_iter().filter_map(lowered).collect()), 0)
        }
    };
    let parts = independent_parts(rest, &objective);
    let is_whole = parts.len() == 1;
    // The lines name slots as the model does.
    let keeps_slots = is_whole && parts[0].origins.iter().copied().eq(model.slots());
    let methods = if keeps_slots { methods } else { Methods { lines: None, ..methods } };
    let mut subproblems: Vec<Subproblem> =
        parts.into_iter().map(|part| Subproblem::new(part, objective.clone(), extreme, methods)).collect();
    // The rounds before an estimate are not sampled.
    let estimating = budget.is_estimating().then_some(budget);
    let brief = estimating.map(|budget| budget.without_checkpoint().within(SEARCH_BEFORE_ESTIMATE));
    let budget = brief.as_ref().unwrap_or(budget);
    for subproblem in &mut subproblems {
        if let Some(line_cover) = methods.line_cover {
            let (fewest, targets) =
                (line_cover.fewest_pieces(&subproblem.origins) as u64, &subproblem.targets);
            subproblem.raise_bound((0..targets.len).take_while(|&rank| targets.value(rank) < fewest).count());
        }
        if let Some(most) = methods.most_pieces.filter(|_| is_whole) {
            let refuted = subproblem.targets.ranks_with_more_than(most.saturating_sub(given.len() as u64));
            subproblem.raise_bound(refuted);
            subproblem.method = (refuted > 0).then_some("the ends of lines");
        }
        if let Some(optimum) = methods.optimum.filter(|_| is_whole) {
            let targets = &subproblem.targets;
            subproblem.raise_bound(
                (0..targets.len).take_while(|&rank| targets.value(rank) + offset as u64 != optimum).count(),
            );
        }
        subproblem.restore(budget);
    }
    let total = |subproblems: &[Subproblem], value: fn(&Subproblem) -> Option<u64>| {
        subproblems.iter().map(value).sum::<Option<u64>>().map(|sum| sum + offset as u64)
    };
    let mut run_rounds = || {
        subproblems.iter_mut().try_for_each(|subproblem| subproblem.start(budget))?;
        if estimating.is_some() {
            subproblems.iter().try_for_each(Subproblem::check_estimable)?;
        }
        let mut steps = FIRST_ROUND_STEPS;
        loop {
            let best = total(&subproblems, Subproblem::incumbent_value);
            let bound = methods.optimum.or(total(&subproblems, Subproblem::bound));
            let Some(bound) = bound.filter(|&bound| best != Some(bound)) else { return Ok(()) };
            if subproblems.iter().all(Subproblem::is_solved) {
                return Err(Error::Disagreement(format!(
                    "the search does not find the optimum {bound}, which a count gave"
                )));
            }
            // A subproblem without progress is not saved, so one known key is enough to show that the
            // checkpoint belongs to this problem.
            if let Some(checkpoint) = budget.checkpoint() {
                checkpoint.admit(Sort::Optimum, subproblems.iter().map(|subproblem| &subproblem.key))?;
            }
            let best = best.map_or("none yet".into(), |best| best.to_string());
            budget.announce(format!("best {best}, bound {bound}"));
            for subproblem in subproblems.iter_mut().filter(|subproblem| !subproblem.is_solved()) {
                subproblem.round(steps, budget)?;
            }
            if methods.last_round_steps.is_some_and(|last| steps >= last) {
                return Err(Complaint::new("the search has used up its steps").past_limit());
            }
            steps = steps.saturating_mul(ROUND_GROWTH);
        }
    };
    let stopped = match (run_rounds().err(), estimating) {
        (Some(Error::OutOfTime(_)), Some(budget)) => {
            let sample = |subproblem: &Subproblem| {
                subproblem.check_estimable().and_then(|()| subproblem.sample_proof(budget))
            };
            Some(
                budget
                    .check()
                    .and_then(|()| subproblems.iter().try_for_each(sample))
                    .err()
                    .unwrap_or(Error::Partial),
            )
        }
        (stopped, _) => stopped,
    };
    subproblems.iter().for_each(|subproblem| subproblem.save(budget));
    budget.announce(String::new());
    let slots = subproblems.iter().flat_map(Subproblem::incumbent_slots).chain(given.iter().copied());
    let best = total(&subproblems, Subproblem::incumbent_value).map(|value| (value, slots.collect()));
    let bound = methods.optimum.or(total(&subproblems, Subproblem::bound));
    let method = subproblems.iter().find_map(|subproblem| subproblem.method);
    let ways = subproblems.into_iter().map(|subproblem| subproblem.ways).product();
    Bounds {
        stopped: stopped.filter(|_| best.as_ref().map(|best| best.0) != bound),
        best,
        bound,
        ways,
        method,
    }
}

/// Splits a model into parts whose optima add up. The connected components are such parts if the objective is
/// the number of pieces and no quota ties them together. Otherwise the model stays whole.
fn independent_parts(rest: Part, objective: &Objective) -> Vec<Part> {
    let model = &rest.model;
    let is_untied = model.tallies.iter().enumerate().all(|(kind, tally)| {
        tally.degrees.least == 0
            && (tally.degrees.most as usize >= model.len()
                || model.slots().all(|slot| model.kind(slot) != kind))
    });
    if !matches!(objective, Objective::Pieces) || !is_untied || model.is_infeasible() || model.len() == 0 {
        return vec![rest];
    }
    rest.split(model.components())
}
