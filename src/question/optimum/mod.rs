//! Optima: the most pieces (the independence number, under peace), the fewest pieces (the domination number,
//! under cover), and the most or the fewest squares attacked.

mod answer;
mod optimisation;
mod stored;
#[cfg(test)]
mod tests;
mod verify;

use std::borrow::Cow;

pub use answer::{Optima, Optimum};
use optimisation::Optimisation;
use verify::verify;

use super::{Options, Placement, Verification};
use crate::engine::Engine;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::model::{Counted, compile};
use crate::plan::{Bounds, LineCoverBound, Methods, optimise};
use crate::problem::{Extreme, Man, Problem, Quota, Rule};
use crate::run::{Budget, Checkpoint};
use crate::structure::{most_pieces_by_line_ends, rider_lines};

/// What [`optimum`] looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The most pieces that fit. If the army is written with k, as in `k queens k knights`, the largest k.
    /// If the cells have weights, the greatest sum of those under the pieces.
    Max,
    /// The fewest pieces, the least k, or the least sum of weights. The default rule is [`Rule::Cover`], so this is a smallest
    /// dominating set.
    Min,
    /// The most squares attacked. The default rule is [`Rule::Any`].
    Coverage {
        /// Whether to look for the fewest squares instead.
        least: bool,
        /// Whether occupied squares count too.
        occupied: bool,
    },
    /// The most squares that are neither occupied nor attacked. The default rule is [`Rule::Any`].
    Safe {
        /// Whether to look for the fewest such squares instead.
        least: bool,
    },
}

impl Goal {
    /// The rule that holds unless others are chosen.
    pub fn default_rule(self) -> Option<Rule> {
        match self {
            Self::Max => None,
            Self::Min => Some(Rule::Cover),
            Self::Coverage { .. } | Self::Safe { .. } => Some(Rule::Any),
        }
    }
}

/// Finds the optimal value, and a placement that has it.
///
/// Running out of time or memory is not an error here. The answer then has the best placement found so far
/// and a bound, and [`Optimum::proved`] is false.
///
/// ```
/// use bezzel::{Goal, Options, Problem, optimum};
///
/// let options = Options::default();
/// let fewest = optimum(&Problem::parse("8x8", "queens")?, Goal::Min, &options)?;
/// assert_eq!((fewest.value, fewest.proved), (Some(5), true));
/// assert_eq!(fewest.count(&options)?.distinct, 638u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the goal is [`Goal::Min`] and the empty board obeys the rules, if the problem is past a limit, if
/// a forced engine cannot take it, or if verifying gives another answer.
pub fn optimum(problem: &Problem, goal: Goal, options: &Options) -> Result<Optimum> {
    let problem = goal.default_rule().into_iter().fold(problem.clone(), Problem::with_default_rule);
    let asked = problem.unknown.as_ref().and_then(|unknown| unknown.extreme);
    if matches!((goal, asked), (Goal::Max, Some(Extreme::Min)) | (Goal::Min, Some(Extreme::Max)))
        && problem.army.len() == 1
    {
        let complaint = Complaint::new("the question asks for the most and the fewest of one kind");
        return Err(complaint.about("army").mend("leave the word `max` or `min` out of the army").into());
    }
    let has_plain_k = problem.unknown.as_ref().is_some_and(|unknown| unknown.extreme.is_none());
    let is_about_k = has_plain_k && matches!(goal, Goal::Max | Goal::Min);
    if problem.weights.is_some() && (is_about_k || !matches!(goal, Goal::Max | Goal::Min)) {
        let cause = phrase![
            "this optimum is ",
            if is_about_k { "of k" } else { "of squares" },
            ", so it cannot take ",
            field("weights")
        ];
        return Err(Complaint::new(cause).about("weights").mend(leave_out(field("weights"))).into());
    }
    let optimisation = Optimisation::new(
        if is_about_k { problem } else { with_optimum_resolved(&problem, options)?.into_owned() },
        goal,
    )?;
    // Shards can share a proof only if they all refute the same targets. Bisection of a weight leads each shard to
    // targets of its own, and no target would be searched in full.
    let shares_proofs =
        !optimisation.is_about_weight() && options.budget.checkpoint().is_some_and(Checkpoint::shares_proofs);
    let found = stored::find_or_recall(
        optimisation,
        &if shares_proofs || options.budget.is_estimating() { options.clone() } else { unsharded(options) },
    )?;
    let [value, bound] =
        [found.value, found.bound].map(|value| value.map(|value| found.optimisation.mirrored(value)));
    Ok(Optimum { value, bound, ..found })
}

/// The problem whose placements compete for a goal.
pub(super) fn relaxed(problem: &Problem, goal: Goal) -> Result<Problem> {
    let problem = goal.default_rule().into_iter().fold(problem.clone(), Problem::with_default_rule);
    Ok(Optimisation::new(problem, goal)?.relaxed)
}

/// The options for a search that is not divided among shards: every shard runs all of it.
fn unsharded(options: &Options) -> Options {
    let budget = options.budget.without_checkpoint();
    let kept =
        options.budget.checkpoint().map(|checkpoint| budget.clone().with_checkpoint(&checkpoint.whole()));
    Options { budget: kept.unwrap_or(budget), ..options.clone() }
}

/// Resolves an army such as `max queens`: finds the optimum, and returns the problem with that number in
/// place of the word. Any other problem is returned as it is.
pub(super) fn with_optimum_resolved<'a>(problem: &'a Problem, options: &Options) -> Result<Cow<'a, Problem>> {
    let Some(unknown) = &problem.unknown else { return Ok(Cow::Borrowed(problem)) };
    let goal = match unknown.extreme {
        Some(Extreme::Max) => Goal::Max,
        Some(Extreme::Min) => Goal::Min,
        None => Err(Complaint::new("k has no value here")
            .about("army")
            .mend("only `max` and `min` find k; write a number, or `max queens`"))?,
    };
    // A forced engine applies to the question that was asked, and not to this preliminary search.
    let optimisation = Optimisation::new(problem.clone(), goal)?;
    let (asked, limited) =
        (&options.budget, Options { budget: options.budget.for_work_without_units(), ..options.clone() });
    let options = &Options { engine: None, will_count: false, ..unsharded(&limited) };
    let unsampled = |error: Error| match error {
        Error::OutOfTime(_) if asked.is_estimating() && asked.check().is_ok() => {
            let complaint = Complaint::new(
                "the placements cannot be sampled, since the optimum is not found in a short while",
            );
            complaint.about("estimate").mend("write the number of pieces, or give a range of n").into()
        }
        other => other,
    };
    // No placement is needed here, unless it is to be verified or stored.
    if !options.verify
        && options.budget.checkpoint().is_none()
        && let Some(problem) =
            optimisation.by_structure(options).map_err(unsampled)?.and_then(|k| problem.with_k(k))
    {
        return Ok(Cow::Owned(problem));
    }
    let found = stored::find_or_recall(optimisation, options).map_err(unsampled)?;
    if let Some(error) = found.stopped {
        return Err(unsampled(error));
    }
    Ok(Cow::Owned(found.value.and_then(|k| problem.with_k(k)).unwrap_or_else(|| {
        // With no optimum there is no placement. Asking for more pieces than cells says the same.
        let mut infeasible = Problem { unknown: None, ..problem.clone() };
        let pieces = problem.board.geometry.size() as u64 + 1;
        let kind = unknown.numbers.iter().position(|number| number.uses_k()).unwrap_or(0);
        infeasible.army[kind].quota = Quota { least: pieces, most: pieces };
        infeasible
    })))
}

/// Runs the search, checks the placement that it finds, and verifies the optimum if that is asked for.
fn find_optimum(optimisation: Optimisation, options: &Options) -> Result<Optimum> {
    let budget = &options.budget;
    if optimisation.is_one_position(options) {
        return of_position(optimisation, options);
    }
    let Bounds { best, bound, stopped, ways, method } = search(&optimisation, options, None)?;
    if let Some(refusal @ (Error::Input(_) | Error::Disagreement(_))) = stopped {
        return Err(refusal);
    }
    if let Err(partial) = budget.check_whole() {
        return Err(stopped.unwrap_or(partial));
    }
    let (value, example) = best
        .map(|(value, men)| checked(&optimisation, value, men).map(|example| (value, example)))
        .transpose()?
        .unzip();
    let verification = if options.verify && stopped.is_none() {
        verify(&optimisation, value, method, options)?
    } else {
        Verification::NotAsked
    };
    Ok(Optimum {
        value,
        proved: stopped.is_none(),
        bound,
        example,
        stopped,
        verification,
        optimisation,
        ways,
    })
}

/// Searches until the optimum is proved, the budget is spent, or a round has had the last number of steps.
fn search(
    optimisation: &Optimisation,
    options: &Options,
    last_round_steps: Option<u64>,
) -> Result<Bounds<Man>> {
    let budget = &options.budget;
    if options.engine == Some(Engine::Reference) {
        let best = optimisation.by_reference(budget)?;
        return Ok(Bounds {
            bound: best.as_ref().map(|(value, _)| *value),
            best,
            stopped: None,
            ways: None,
            method: None,
        });
    }
    // A count that is only sampled would give no optimum.
    let optimum = optimisation.by_structure(&if budget.is_estimating() {
        unsharded(options)
    } else {
        options.clone()
    })?;
    budget.remark(|| match (optimum, options.engine) {
        (Some(_), _) => "local search for a placement".into(),
        (None, Some(engine)) => format!("local search, and the {engine} engine for the proof"),
        (None, None) => "local search, and branch and bound or a count for the proof".into(),
    });
    let compiled = compile(&optimisation.relaxed, Counted::EveryKind, budget)?;
    let line_cover = optimisation
        .peace_for_line_cover()
        .and_then(|peace| LineCoverBound::of(&compile(&peace, Counted::EveryKind, budget).ok()?.model));
    let lines = rider_lines(&optimisation.relaxed, &compiled.slots.men);
    let methods = Methods {
        line_cover: line_cover
            .as_ref()
            .filter(|_| options.engine.is_none_or(|engine| engine == Engine::Bound)),
        lines: lines.as_ref(),
        most_pieces: most_pieces_by_line_ends(&optimisation.relaxed, &compiled.slots.men)
            .filter(|_| options.engine.is_none()),
        engine: options.engine,
        counts_ways: options.will_count && budget.shards().is_none() && !options.verify,
        last_round_steps,
        optimum,
    };
    let objective = optimisation.objective(&compiled);
    let Bounds { best, bound, stopped, ways, method } =
        optimise(&compiled.model, &compiled.given, objective, optimisation.extreme, methods, budget);
    let men = |slots: Vec<u32>| slots.iter().map(|&slot| compiled.slots.men[slot as usize]).collect();
    Ok(Bounds { best: best.map(|(value, slots)| (value, men(slots))), bound, stopped, ways, method })
}

/// The number of squares that the given pieces attack, which `check` finds in linear time and with no model.
fn of_position(optimisation: Optimisation, options: &Options) -> Result<Optimum> {
    let verdict = super::check(&optimisation.relaxed, options)?;
    let occupied = optimisation.relaxed.rules.score.is_some_and(|score| score.occupied);
    let value = verdict.holds.then(|| verdict.covered(occupied));
    let example =
        value.map(|value| checked(&optimisation, value, optimisation.relaxed.given.clone())).transpose()?;
    let verification = verdict.verification;
    Ok(Optimum::without_search(optimisation, value, example, verification))
}

/// Returns the placement, once `check` has confirmed that it obeys the rules and has this value.
fn checked(optimisation: &Optimisation, value: u64, mut men: Vec<Man>) -> Result<Placement> {
    men.sort_unstable();
    for problem in optimisation.with_value(value)? {
        let placement = Placement::new(problem, men.clone());
        // The budget may be spent by now, and the best placement is still wanted.
        if placement.check(&Budget::default())?.holds {
            return Ok(placement);
        }
    }
    Err(Error::Disagreement(format!("a placement with the value {value} does not pass the check")))
}
