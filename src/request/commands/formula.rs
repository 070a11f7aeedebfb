//! `formula`: the count as a function of n, and likewise the optimum.

use std::ops::RangeInclusive;

use crate::draw::Plot;
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::{Family, Sizes};
use crate::question::{
    Basis, Formula, Goal, Obstacle, Sequence, Value, formula, optimum_formula, polynomial_formula, values,
};
use crate::request::numbers::Numbers;
use crate::request::problems::{Problems, Reading};
use crate::request::session::{Session, Work};
use crate::request::{Content, Interim};

/// Without values of n, a plot has so many.
const PLOTTED: u64 = 20;

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    request.excludes("format", &["json"])?;
    request.excludes("poly", &["n", "output", "verify"])?;
    request.algebra_format()?;
    let problems = session.placements_problem(Reading::Army)?;
    if session.draws() && problems.ranges.m.as_ref().is_some_and(Numbers::is_several) {
        problems.refuse_several(phrase![field("output"), " plots one formula"])?;
    }
    if let Some(Numbers(ranges)) = problems.ranges.n.as_ref().filter(|_| session.draws()) {
        Plot::admits(ranges.iter().map(|range| range.end() - range.start() + 1).sum())?;
    }
    Ok(Box::new(move |session| {
        for_each_m(session, &problems, &|family, sizes| {
            answer(session, family, sizes, problems.ranges.n.as_ref())
        })
    }))
}

/// Calls `answer` with the family in n for each value of m, or with the only one.
fn for_each_m(
    session: &Session,
    problems: &Problems,
    answer: &dyn Fn(&Family, Sizes) -> Result<()>,
) -> Result<()> {
    problems.ranges.each_m().try_for_each(|m| {
        let (family, sizes) = (problems.with_m(m), Sizes { m, n: None });
        session.check_wants_more()?;
        session.begin(sizes)?;
        session.describe(&family);
        answer(&family, sizes)
    })
}

fn give_value(session: &Session, sizes: Sizes, value: Value) -> Result<()> {
    let (n, verification) = (Some(value.n), value.verification.clone());
    session.answer(sizes, Content::Value(value))?;
    session.tell_verification(Sizes { n, ..sizes }, &verification);
    session.check_wants_more()
}

/// `max` or `min`, with `formula`.
pub(super) fn prepare_optimum<'a>(session: &Session<'a>, goal: Goal) -> Result<Work<'a>> {
    let request = session.request;
    request.excludes("formula", &["show", "proof", "output", "checkpoint", "estimate", "engine"])?;
    request.excludes("format", &["json"])?;
    request.algebra_format()?;
    let mut problems = session.problems(Reading::Army)?;
    problems.family = goal.default_rule().into_iter().fold(problems.family, Family::with_default_rule);
    Ok(Box::new(move |session| {
        for_each_m(session, &problems, &|family, sizes| {
            let values = &problems.ranges.n;
            if let Some(Numbers(ranges)) = values {
                // This says why that n has no problem, if it has none.
                family.at(*ranges[0].start())?;
            }
            let formula = optimum_formula(family, goal, &session.options)?;
            session.tell_verification(sizes, &formula.verification);
            match values {
                Some(Numbers(ranges)) => {
                    formula.values(ranges, session.budget(), |value| give_value(session, sizes, value))
                }
                None => session.answer(sizes, Content::Formula(formula.into())),
            }
        })
    }))
}

fn answer(session: &Session, family: &Family, sizes: Sizes, numbers: Option<&Numbers>) -> Result<()> {
    let (request, options) = (session.request, &session.options);
    if request.poly {
        return session
            .answer(sizes, Content::PolynomialFormula(polynomial_formula(family, options)?.into()));
    }
    let mut report =
        Report { session, sizes, gives_values: numbers.is_some(), plot: Plot::default(), bases: Vec::new() };
    match numbers {
        None => {
            let formula = find(family, sizes, session)?;
            let plotted = session.draws().then(|| formula.clone());
            session.answer(sizes, Content::Formula(formula.into()))?;
            if let Some(formula) = plotted {
                let formula = if request.extrapolate { formula.extrapolating() } else { formula };
                formula.values(&[first_values(&formula)], &options.budget, |value| report.add(value))?;
            }
        }
        Some(Numbers(ranges)) if request.extrapolate => {
            let formula = find(family, sizes, session)?.extrapolating();
            if !formula.domain().contains(ranges[0].start()) {
                // This says why that n has no problem.
                family.at(*ranges[0].start())?;
            }
            let is_conjectured =
                |range: &RangeInclusive<u64>| formula.basis(*range.end()) == Basis::Conjectured;
            if let Some(checked) = formula.checked().filter(|_| ranges.iter().any(is_conjectured)) {
                session.interim(Interim::CheckedUpTo(*checked.end()))?;
            }
            formula.values(ranges, &options.budget, |value| report.add(value))?;
        }
        Some(Numbers(ranges)) => {
            let verification = values(family, ranges, options, |value| report.add(value))?;
            session.tell_verification(sizes, &verification);
        }
    }
    if session.draws() {
        session.draw(&report.plot.picture(&format!("{family} ({})", report.bases.join(", then ")), "n"))?;
    }
    Ok(())
}

/// The formula, after a remark on its verification. If there is none, the terms are the answer, and this fails.
fn find(family: &Family, sizes: Sizes, session: &Session) -> Result<Formula> {
    let terms = match formula(family, &session.options)? {
        Sequence::Formula(formula) => {
            session.tell_verification(sizes, &formula.verification);
            if let Some(checked) = formula.checked().filter(|_| session.options.verify) {
                session.remark(format!("past n = {}, the formula stays a conjecture", checked.end()));
            }
            return Ok(*formula);
        }
        Sequence::Terms(terms) => terms,
    };
    let (obstacle, stopped) = (terms.obstacle, terms.stopped.clone());
    session.answer(sizes, Content::Terms(terms.into()))?;
    if !session.request.as_text && obstacle != Obstacle::NoRecurrence {
        session.remark(obstacle.to_string());
    }
    let complaint = match stopped {
        Error::Interrupted => return Err(stopped),
        Error::OutOfTime(time) => {
            Complaint::new(format!("no formula fits the terms that {} s give", time.as_secs_f64())).mend(
                phrase![field("timeout"), " allows more, though the count may have no linear recurrence"],
            )
        }
        Error::Input(own) | Error::Limit(own) | Error::Incomplete(own) => {
            Complaint { cause: phrase!["no formula fits the terms so far: ", own.cause], ..*own }
        }
        other => Complaint::new(format!("no formula fits the terms so far: {other}")),
    };
    Err(Error::Incomplete(complaint.into()))
}

fn first_values(formula: &Formula) -> RangeInclusive<u64> {
    let (first, last) = formula.domain().into_inner();
    first.max(1)..=last.min(first.max(1) + PLOTTED - 1)
}

/// Sends each value to the listener, to the plot, or to both.
struct Report<'a> {
    session: &'a Session<'a>,
    sizes: Sizes,
    gives_values: bool,
    plot: Plot,
    /// Where the values so far came from, in their order. Each basis has a curve of its own.
    bases: Vec<&'static str>,
}

impl Report<'_> {
    fn add(&mut self, value: Value) -> Result<()> {
        if self.session.draws() {
            let basis = value.basis.name();
            if !self.bases.contains(&basis) {
                self.bases.push(basis);
                self.plot.begin_curve(if value.basis == Basis::Conjectured { basis } else { "" });
            }
            self.plot.push(value.n, &value.count)?;
        }
        if self.gives_values { give_value(self.session, self.sizes, value) } else { Ok(()) }
    }
}
