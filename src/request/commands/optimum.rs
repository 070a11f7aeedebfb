//! `max`, `min` and `coverage`: an optimum with its diagram, and then the number of placements that reach it.

use crate::draw::Picture;
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::Sizes;
use crate::question::{Goal, Optimum, Options, Placement, Verdict, optimum};
use crate::request::forecast::Axis;
use crate::request::problems::{Problems, Reading};
use crate::request::session::{Session, Work};
use crate::request::terms::Printed;
use crate::request::values::invalid;
use crate::request::{Content, Interim, OptimumReport, Request};

pub(super) fn prepare<'a>(session: &Session<'a>, goal: Goal) -> Result<Work<'a>> {
    let request = session.request;
    request.requires(
        "format",
        if matches!(goal, Goal::Max | Goal::Min) { &["formula", "n", "m"] } else { &["n", "m"] },
    )?;
    request.excludes("safe", &["occupied"])?;
    ["residues", "coefficients", "extrapolate"]
        .iter()
        .try_for_each(|name| request.requires(name, &["formula"]))?;
    if request.formula {
        return super::formula::prepare_optimum(session, goal);
    }
    request.excludes("proof", &["n", "m"])?;
    if request.estimate && will_count(request)? && Axis::of(request).is_none() {
        let complaint = Complaint::new("the placements of an optimum cannot be sampled before it is known");
        let mend = phrase!["add ", field("no-count"), ", for an estimate of the proof alone"];
        return Err(complaint.about("estimate").mend(mend).into());
    }
    let shown = request.show.as_deref().map(how_many).transpose()?;
    let mut problems = session.problems(Reading::ArmyOnNamedSquares)?;
    if let Some(rule) = goal.default_rule() {
        problems.family = problems.family.with_default_rule(rule);
    }
    if matches!(goal, Goal::Max | Goal::Min) {
        problems.refuse_unused_targets()?;
    }
    Ok(Box::new(move |session| answer(session, &problems, goal, shown)))
}

fn how_many(text: &str) -> Result<usize> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(usize::MAX);
    }
    text.parse().map_err(|_| invalid("show", text, "write a number, or `all`"))
}

fn is_b_file(request: &Request) -> Result<bool> {
    Ok(request.as_text && request.term_format()?.is_some())
}

/// A line of a b-file has no room for counts, unless a count is its term.
fn will_count(request: &Request) -> Result<bool> {
    Ok(!request.no_count && (!is_b_file(request)? || request.printed()? != Printed::Optimum))
}

fn answer(session: &Session, problems: &Problems, goal: Goal, shown: Option<usize>) -> Result<()> {
    let (request, mut sheet) = (session.request, Vec::new());
    let (is_b_file, will_count) = (is_b_file(request)?, will_count(request)?);
    let outcome = session.for_each(problems, &mut |problem, sizes| {
        if session.draws() {
            Picture::admits(problem, sheet.len() + 1)?;
        }
        let optimum = optimum(problem, goal, &Options { will_count, ..session.options.clone() })?;
        if session.request.is_partial() {
            optimum.stopped.clone().map_or(Ok(()), Err)?;
            let is_counted = if request.estimate { will_count } else { !request.no_count };
            let counts = is_counted.then(|| optimum.count(&session.options));
            return counts.transpose().map(drop).map_err(|error| uncounted(error, session));
        }
        let mut report = OptimumReport { optimum, counts: None, shown: None };
        // What is known by the time that the budget runs out is still an answer.
        let completed =
            Steps { session, sizes, is_b_file, will_count, sheet: &mut sheet }.complete(&mut report, shown);
        session.answer(sizes, Content::Optimum(report.into()))?;
        completed
    });
    if let Some(outputs) =
        session.outputs.filter(|_| session.draws() && (outcome.is_ok() || !sheet.is_empty()))
    {
        outputs.write_picture(&Picture::verdicts(&sheet, false)?, &session.budget().unstoppable())?;
    }
    outcome
}

/// What follows the search for one optimum: its examples, its proof and its counts.
struct Steps<'a> {
    session: &'a Session<'a>,
    sizes: Sizes,
    /// Whether the face prints only the term of each answer.
    is_b_file: bool,
    will_count: bool,
    sheet: &'a mut Vec<Verdict>,
}

impl Steps<'_> {
    fn complete(&mut self, report: &mut OptimumReport, shown: Option<usize>) -> Result<()> {
        let (session, optimum) = (self.session, &report.optimum);
        session.interim(Interim::Optimum(optimum.clone().into()))?;
        if shown.is_none() || !optimum.proved {
            optimum.example.iter().try_for_each(|example| self.draw(optimum, example))?;
        }
        match optimum.stopped.clone() {
            Some(Error::Limit(limit)) => {
                return Err(Error::Incomplete(
                    Complaint::new(phrase!["too large to prove: ", limit.cause]).into(),
                ));
            }
            Some(error) => return Err(error),
            None => session.tell_verification(self.sizes, &optimum.verification),
        }
        if let Some(most) = shown {
            let kept = report.shown.insert(Vec::new());
            for placement in optimum.classes(&session.options)?.take(most) {
                let placement = placement?;
                self.draw(optimum, &placement)?;
                kept.extend((!session.request.as_text).then_some(placement));
            }
        }
        if let Some(outputs) = session.outputs
            && let Some(remark) = outputs.write_proof(optimum, &session.options)?
        {
            session.remark(remark);
        }
        if self.will_count {
            let counts = report
                .counts
                .insert(optimum.count(&session.options).map_err(|error| uncounted(error, session))?);
            session.tell_verification(self.sizes, &counts.verification);
        }
        Ok(())
    }

    /// Gives a placement with its attacks to a face that prints it at once, and to the sheet.
    fn draw(&mut self, optimum: &Optimum, placement: &Placement) -> Result<()> {
        let (session, request) = (self.session, self.session.request);
        let is_printed = request.as_text && (!self.is_b_file || request.show.is_some());
        if !is_printed && !session.draws() {
            return Ok(());
        }
        let unproved = (!optimum.proved).then(|| "best found, not proved".to_owned());
        let words = self
            .sizes
            .caption()
            .into_iter()
            .chain(unproved)
            .reduce(|sizes, doubt| format!("{sizes}, {doubt}"));
        // The run's time may be spent.
        let verdict = words
            .into_iter()
            .fold(placement.clone(), Placement::with_caption)
            .check(&session.budget().unstoppable())?;
        let on_sheet = session.draws().then(|| verdict.clone());
        if is_printed {
            session.interim(Interim::Example(placement.clone(), verdict.into()))?;
        }
        if let Some(verdict) = on_sheet {
            Picture::admits(placement.problem(), self.sheet.len() + 1)?;
            self.sheet.push(verdict);
        }
        Ok(())
    }
}

/// Says that only the count has failed.
fn uncounted(error: Error, session: &Session) -> Error {
    let cause =
        phrase!["the optimum is proved, but its placements are not counted: ", error.complaint().cause];
    let is_wanted = session.request.printed().is_ok_and(|printed| printed != Printed::Optimum);
    let mend = if is_wanted { error.complaint().mend } else { Some(phrase!["add ", field("no-count")]) };
    let complaint = Complaint { mend, ..Complaint::new(cause) };
    match error {
        Error::Limit(_) => complaint.past_limit(),
        Error::OutOfTime(_) | Error::OutOfMemory(_) | Error::Incomplete(_) => {
            Error::Incomplete(complaint.into())
        }
        other => other,
    }
}
