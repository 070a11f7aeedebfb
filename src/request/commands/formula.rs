//! `formula`: the count as a function of n, and likewise the optimum.

use std::ops::RangeInclusive;

use crate::draw::Plot;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::problem::{Family, Sizes};
use crate::question::{
    Basis, Formula, Goal, Obstacle, Recurrence, Sequence, Value, check_has_units, formula, optimum_formula,
    polynomial_formula, unfitted, values,
};
use crate::request::numbers::Numbers;
use crate::request::problems::{Problems, Reading};
use crate::request::session::{Session, Work};
use crate::request::{Content, Interim};
use crate::run::Budget;

/// Without values of n, a plot has so many.
const PLOTTED: u64 = 20;

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    request.excludes("format", &["json"])?;
    request
        .excludes("poly", &["n", "output", "verify", "residues", "coefficients", "checkpoint", "estimate"])?;
    request.excludes("n", &["residues", "coefficients"])?;
    request.algebra_format()?;
    let problems = session.placements_problem(Reading::Army)?;
    if request.checkpoint.is_some() || request.estimate {
        check_has_units(&problems.with_m(problems.ranges.first().m))?;
    }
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
        match answer(&family, sizes) {
            // A shard or an estimate has no answer, and goes on to the next m.
            Err(Error::Partial) if session.request.is_partial() => Ok(()),
            outcome => outcome,
        }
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
    request.excludes("n", &["residues", "coefficients"])?;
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
                    let found = Found::Formula(formula.into());
                    let found =
                        if request.extrapolate { found.extrapolated_to(ranges, session)? } else { found };
                    found.values(ranges, session.budget(), &mut |value| give_value(session, sizes, value))
                }
                None => {
                    session.answer(sizes, Content::Formula(in_asked_form(formula, family, session)?.into()))
                }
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
            let found = find(family, sizes, session)?;
            let plotted = session.draws().then(|| found.clone());
            session.answer(sizes, found.content(family, session)?)?;
            if let Some(found) = plotted {
                let found = if request.extrapolate { found.extrapolating() } else { found };
                let (first, last) = found.domain().into_inner();
                let range = first.max(1)..=last.min(first.max(1) + PLOTTED - 1);
                found.values(&[range], &options.budget, &mut |value| report.add(value))?;
            }
        }
        Some(Numbers(ranges)) if request.extrapolate => {
            let found = find(family, sizes, session)?;
            if ranges[0].start() < found.domain().start() {
                // This says why that n has no problem.
                family.at(*ranges[0].start())?;
            }
            let found = found.extrapolated_to(ranges, session)?;
            found.values(ranges, &options.budget, &mut |value| report.add(value))?;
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

/// The formula with its residues or its coefficients, if those are asked for, and then with the reasons for its period.
fn in_asked_form(mut formula: Formula, family: &Family, session: &Session) -> Result<Formula> {
    let (residues, coefficients) = (session.request.residues, session.request.coefficients);
    if residues {
        formula = formula.with_residues()?;
    }
    if coefficients {
        formula = formula.with_coefficients()?;
    }
    if residues || coefficients { formula.with_denominators(family, session.budget()) } else { Ok(formula) }
}

/// What gives the values for each n.
#[derive(Clone)]
enum Found {
    Formula(Box<Formula>),
    Recurrence(Box<Recurrence>),
}

impl Found {
    fn content(self, family: &Family, session: &Session) -> Result<Content> {
        let asked = [("residues", session.request.residues), ("coefficients", session.request.coefficients)];
        match (self, asked.into_iter().find(|own| own.1)) {
            (Self::Formula(own), _) => Ok(Content::Formula(in_asked_form(*own, family, session)?.into())),
            (Self::Recurrence(own), None) => Ok(Content::Recurrence(own)),
            (Self::Recurrence(_), Some((name, _))) => {
                let cause = "only a recurrence with polynomial coefficients fits the count, and no polynomial for a class of n";
                Err(Complaint::new(cause).about(name).mend(leave_out(field(name))).into())
            }
        }
    }

    fn extrapolating(self) -> Self {
        match self {
            Self::Formula(own) => Self::Formula(own.extrapolating().into()),
            Self::Recurrence(own) => Self::Recurrence(own.extrapolating().into()),
        }
    }

    /// Lets a fit give the values in these ranges, after saying from where they are conjectures.
    fn extrapolated_to(self, ranges: &[RangeInclusive<u64>], session: &Session) -> Result<Self> {
        if let Some(last) = self.last_checked().filter(|last| ranges.iter().any(|range| range.end() > last)) {
            session.interim(Interim::CheckedUpTo(last))?;
        }
        Ok(self.extrapolating())
    }

    fn domain(&self) -> RangeInclusive<u64> {
        match self {
            Self::Formula(own) => own.domain(),
            Self::Recurrence(own) => own.domain(),
        }
    }

    /// For a fit, the last n that was counted.
    fn last_checked(&self) -> Option<u64> {
        match self {
            Self::Formula(own) => own.checked().map(|checked| *checked.end()),
            Self::Recurrence(own) => Some(*own.checked().end()),
        }
    }

    fn values(
        &self,
        ranges: &[RangeInclusive<u64>],
        budget: &Budget,
        visit: &mut dyn FnMut(Value) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Formula(own) => own.values(ranges, budget, visit),
            Self::Recurrence(own) => own.values(ranges, budget, visit),
        }
    }
}

/// The formula, after a remark on its verification. If there is none, the terms are the answer, and this fails.
fn find(family: &Family, sizes: Sizes, session: &Session) -> Result<Found> {
    let (verification, found) = match formula(family, &session.options)? {
        Sequence::Formula(own) => (own.verification.clone(), Found::Formula(own)),
        Sequence::Recurrence(own) => (own.verification.clone(), Found::Recurrence(own)),
        Sequence::Terms(terms) => {
            let (obstacle, stopped) = (terms.obstacle, terms.stopped.clone());
            session.answer(sizes, Content::Terms(terms.into()))?;
            if !session.request.as_text && obstacle != Obstacle::NoRecurrence {
                session.remark(obstacle.to_string());
            }
            return Err(unfitted(stopped));
        }
    };
    session.tell_verification(sizes, &verification);
    if let Some(last) = found.last_checked().filter(|_| session.options.verify) {
        session.remark(format!("past n = {last}, the formula stays a conjecture"));
    }
    Ok(found)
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
