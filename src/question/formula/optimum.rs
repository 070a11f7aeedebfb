//! The most or the fewest pieces on a strip, as a function of n.

use super::verify::{EXTRA_TERMS, TIME_TO_VERIFY_PROOF, compare};
use super::{Formula, Status, first_problem};
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::formula::{BoxFamily, Proof};
use crate::problem::{Extreme, Family, Problem, Statement};
use crate::question::optimum::relaxed;
use crate::question::{Goal, Options, Verification, optimum};

/// Proves a formula for the most or the fewest pieces on a strip of fixed height, under any rules.
///
/// A few short strips may have [no placement](Formula::no_placement), and so no optimum.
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
/// Fails unless the board is a strip with no closed cells, and the army depends on neither n nor k. It also fails
/// if the goal is a coverage, if infinitely many strips have no placement, if the transfer matrix is too large, or
/// if the budget is spent.
pub fn optimum_formula(family: &Family, goal: Goal, options: &Options) -> Result<Formula> {
    let (first, problem) = first_problem(family)?;
    let singled_out = [
        ("distinct", problem.equivalence.distinct),
        ("chequered", problem.equivalence.chequered),
        ("given", !family.given.is_empty()),
        ("fixed", !problem.equivalence.fixed.is_empty()),
        ("regions", problem.regions.is_some()),
        ("close", !family.modifiers.closing.is_empty() || !family.modifiers.closed.is_empty()),
    ];
    let stated = family.statements.iter().map(|own| (own.option(), !matches!(own, Statement::Rule(..))));
    if let Some((name, _)) = singled_out.into_iter().chain(stated).find(|&(_, is_set)| is_set) {
        let complaint = Complaint::new(phrase!["no formula for an optimum is proved with ", field(name)]);
        return Err(complaint.about(name).mend(leave_out(field(name))).into());
    }
    let extreme = if goal == Goal::Min { Extreme::Min } else { Extreme::Max };
    let boxes =
        if problem.unknown.is_none() { BoxFamily::of(family, relaxed(&problem, goal)?) } else { None };
    let proved = boxes.map(|boxes| boxes.prove_optimum(extreme, &options.budget)).transpose()?.flatten();
    let (Proof { series, mut reason }, no_placement) = proved.ok_or_else(|| {
        Complaint::new(
            "a formula for an optimum needs an open strip, and an army that depends on neither n nor k",
        )
        .about("formula")
        .mend(phrase!["write, say, `4xn knights`, or ", leave_out(field("formula"))])
    })?;
    if !no_placement.is_empty() {
        let list: Vec<String> = no_placement.iter().map(u64::to_string).collect();
        reason += &format!("; the term is 0 where there is no placement, at n = {}", list.join(", "));
    }
    let mut formula = Formula::new(series, Status::Proved(reason), first, &options.budget)?;
    formula.valid_from = formula.valid_from.max(no_placement.last().map_or(0, |last| last + 1));
    (formula.no_placement, formula.at_minus_one, formula.is_of_optimum) = (no_placement, None, true);
    if options.verify {
        let budget = options.budget.within(TIME_TO_VERIFY_PROOF).without_remarks();
        let options = Options { budget, verify: false, ..options.clone() };
        let search = |problem: &Problem| {
            let found = optimum(problem, goal, &options)?;
            found.stopped.map_or(Ok(Some(found.value.unwrap_or(0).into())), Err)
        };
        let agreed = |last| Verification::Agreed {
            first: "the formula".into(),
            second: format!("the optima for n = {} to {last}", formula.first),
        };
        let last = compare(
            family,
            formula.first..=formula.recurrence_from() + EXTRA_TERMS - 1,
            &mut formula.terms(),
            &search,
        )?;
        formula.verification =
            last.map_or(Verification::Unavailable("no second search is quick enough".into()), agreed);
    }
    Ok(formula)
}
