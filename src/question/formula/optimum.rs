//! The most or the fewest pieces, as a function of n.

use num_bigint::BigInt;

use super::fitting::{Counter, unfitted};
use super::verify::{EXTRA_TERMS, TIME_TO_VERIFY_FIT, TIME_TO_VERIFY_PROOF, compare, within};
use super::{Formula, Obstacle, Status, first_problem, member};
use crate::algebra::Series;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::formula::{BoxFamily, Fit, Fitter, Proof};
use crate::problem::{Extreme, Family, Problem};
use crate::question::optimum::relaxed;
use crate::question::{Goal, Options, Verification, optimum};

/// A series for the optima, with its status and the n that have no placement.
type Found = (Series, Status, Vec<u64>);

/// Finds a formula for the most or the fewest pieces. On an open strip of fixed height it is proved, under any rules.
/// On any other board it is fitted to proved optima, and is a conjecture.
///
/// A few small boards may have [no placement](Formula::no_placement), and so no optimum.
///
/// ```
/// use bezzel::{Family, Goal, Options, optimum_formula};
///
/// let options = Options::default();
/// let fewest = optimum_formula(&Family::parse("6xn", "wazirs")?, Goal::Min, &options)?;
/// assert_eq!(fewest.at(1000, &options.budget)?, 1430.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the goal is a coverage, if infinitely many strips have no placement, if a strip's transfer matrix is too
/// large, if no formula fits the optima that can be proved, or if the budget is spent.
pub fn optimum_formula(family: &Family, goal: Goal, options: &Options) -> Result<Formula> {
    if !matches!(goal, Goal::Max | Goal::Min) {
        return Err(Complaint::new("only the most and the fewest pieces have a formula")
            .about("formula")
            .into());
    }
    let family = &goal.default_rule().into_iter().fold(family.clone(), Family::with_default_rule);
    let (first, problem) = first_problem(family)?;
    let classes = [("distinct", problem.equivalence.distinct), ("chequered", problem.equivalence.chequered)];
    if let Some((name, _)) = classes.into_iter().find(|&(_, is_set)| is_set) {
        let complaint = Complaint::new(phrase!["an optimum does not depend on ", field(name)]);
        return Err(complaint.about(name).mend(leave_out(field(name))).into());
    }
    let (series, status, no_placement) = match prove(family, &problem, goal, options)? {
        Some(proved) => proved,
        None => fit(family, first, &problem, goal, options)?,
    };
    let mut formula = Formula::new(series, status, first, &options.budget)?;
    formula.valid_from = formula.valid_from.max(no_placement.last().map_or(0, |last| last + 1));
    (formula.no_placement, formula.at_minus_one, formula.is_of_optimum) = (no_placement, None, true);
    if options.verify {
        formula.verification = verify(&formula, family, goal, options)?;
    }
    Ok(formula)
}

/// Returns `None` unless the board is an open strip, and the army depends on neither n nor k.
fn prove(family: &Family, problem: &Problem, goal: Goal, options: &Options) -> Result<Option<Found>> {
    let extreme = if goal == Goal::Min { Extreme::Min } else { Extreme::Max };
    let boxes = if problem.unknown.is_none() { BoxFamily::of(family, relaxed(problem, goal)?) } else { None };
    let proved = boxes.map(|boxes| boxes.prove_optimum(extreme, &options.budget)).transpose()?.flatten();
    Ok(proved.map(|(Proof { series, mut reason }, no_placement)| {
        if !no_placement.is_empty() {
            let list: Vec<String> = no_placement.iter().map(u64::to_string).collect();
            reason += &format!("; the term is 0 where there is no placement, at n = {}", list.join(", "));
        }
        (series, Status::Proved(reason), no_placement)
    }))
}

/// The proved optimum of one problem, or `None` if it has no placement. The second part says whether a second method
/// confirmed that.
fn proved_optimum(problem: &Problem, goal: Goal, options: &Options) -> Result<(Option<u64>, bool)> {
    let found = optimum(problem, goal, options)?;
    found.stopped.map_or(Ok((found.value, matches!(found.verification, Verification::Agreed { .. }))), Err)
}

/// Proves one optimum after another, until a formula passes the tests of a fit. Every n that it predicts must have a
/// placement.
fn fit(family: &Family, first: u64, problem: &Problem, goal: Goal, options: &Options) -> Result<Found> {
    let fitter = Fitter::of_optimum(family, problem, first).ok_or_else(|| {
        Complaint::new(format!("no formula is fitted: {}", Obstacle::Nonlinear)).about("formula")
    })?;
    let (counter, mut terms, mut no_placement) =
        (Counter::new(options)?, vec![BigInt::ZERO; first as usize], Vec::new());
    let mut extend = || {
        let n = counter.begin(terms.len())?;
        let (value, _) = proved_optimum(&member(family, n)?, goal, &counter.options)?;
        no_placement.extend(value.is_none().then_some(n));
        terms.push(value.unwrap_or(0).into());
        let fit = fitter.fit(&terms, &counter.options.budget)?;
        let fit =
            fit.filter(|fit| no_placement.last().is_none_or(|&last| last + (fit.predicted as u64) <= n));
        let found = |Fit { series, predicted }| {
            (series, Status::Fitted { terms: terms.len(), confirmed: predicted }, no_placement.clone())
        };
        Ok::<_, Error>(fit.map(found))
    };
    let stopped = loop {
        match extend() {
            Ok(None) => {}
            Ok(Some(found)) => return Ok(found),
            Err(error) => break unfitted(error),
        }
    };
    let Error::Incomplete(own) = stopped else { return Err(stopped) };
    let words =
        |(n, term): (u64, &BigInt)| if no_placement.contains(&n) { "none".into() } else { term.to_string() };
    let optima: Vec<String> = (0..).zip(&terms).skip(first as usize).map(words).collect();
    let known = if optima.is_empty() {
        String::new()
    } else {
        format!("; the optima from n = {first} are {}", optima.join(", "))
    };
    Err(Error::Incomplete(Complaint { cause: phrase![own.cause, known], ..*own }.into()))
}

/// A proved formula is compared with optima that are searched for. Those behind a fit are proved again by a second method.
fn verify(formula: &Formula, family: &Family, goal: Goal, options: &Options) -> Result<Verification> {
    let checked = formula.checked();
    let is_fit = checked.is_some();
    let options = within(options, if is_fit { TIME_TO_VERIFY_FIT } else { TIME_TO_VERIFY_PROOF }, is_fit);
    let search = |problem: &Problem| {
        let (value, is_confirmed) = proved_optimum(problem, goal, &options)?;
        Ok((is_confirmed || !is_fit).then(|| value.unwrap_or(0).into()))
    };
    let range = checked.unwrap_or(formula.first..=formula.recurrence_from() + EXTRA_TERMS - 1);
    let agreed = |last| {
        let optima = format!("the optima for n = {} to {last}", formula.first);
        let [first, second] =
            if is_fit { [optima, "those of a second method".into()] } else { ["the formula".into(), optima] };
        Verification::Agreed { first, second }
    };
    let last = compare(family, range, &mut formula.terms(), &search)?;
    Ok(last.map_or(Verification::Unavailable("no second search is quick enough".into()), agreed))
}
