//! `poly`: the chess polynomial.

use num_bigint::BigUint;

use crate::algebra::Polynomial;
use crate::draw::Picture;
use crate::error::Result;
use crate::problem::{Family, Sizes};
use crate::question::{Statistic, distribution, hits, polynomial};
use crate::read::{Powers, Variables};
use crate::request::problems::{Problems, Reading};
use crate::request::session::{Session, Work};
use crate::request::values::choice;
use crate::request::{Coefficient, Content, Request};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    request.excludes("format", &["json"])?;
    request.excludes("triangle", &["format", "json"])?;
    let format = request.algebra_format()?;
    request.excludes("by", &["hits"])?;
    let statistic =
        request.by.as_deref().map(|name| choice("by", name, Statistic::ALL, Statistic::name)).transpose()?;
    let mut problems = if statistic == Some(Statistic::Safe) {
        request.requires("group", &["distinct"])?;
        session.problems(Reading::Army)?
    } else {
        session.placements_problem(Reading::Army)?
    };
    problems.family = statistic
        .and_then(Statistic::default_rule)
        .into_iter()
        .fold(problems.family, Family::with_default_rule);
    let powers = request.read.as_ref().map(|_| powers(request, &problems)).transpose()?;
    let is_single = request.single || request.triangle || powers.is_some();
    let variables = if is_single || request.hits || statistic.is_some() {
        Variables::single()
    } else {
        Variables::of(problems.family.pieces())
    };
    let variables = renamed(variables, request)?;
    variables.suit(format).map_err(|error| error.about("variables"))?;
    Ok(Box::new(move |session| {
        let (mut legend, mut curves) = (variables.legend(), Vec::new());
        session.for_each(&problems, &mut |problem, sizes| {
            let answer = match statistic {
                Some(statistic) => distribution(problem, statistic, &session.options),
                None if request.hits => hits(problem, &session.options),
                None => polynomial(problem, &session.options),
            }?;
            let polynomial = if is_single { answer.polynomial.single() } else { answer.polynomial };
            if let Some(legend) = legend.take() {
                session.remark(legend);
            }
            curves
                .extend(session.draws().then(|| (sizes.caption().unwrap_or_default(), points(&polynomial))));
            match &powers {
                Some(powers) => row(session, sizes, &polynomial, powers)?,
                None => session.answer(sizes, Content::Polynomial(polynomial, variables.clone()))?,
            }
            session.tell_verification(sizes, &answer.verification);
            Ok(())
        })?;
        if session.draws() {
            let axis = statistic.map_or(if request.hits { "hits" } else { "pieces" }, Statistic::name);
            session.draw(&Picture::plot(&problems.family.to_string(), axis, &curves)?)?;
        }
        Ok(())
    }))
}

fn powers(request: &Request, problems: &Problems) -> Result<Powers> {
    let powers = request.powers.as_deref().map_or_else(|| Ok(Powers::default()), Powers::parse);
    let checked = powers.and_then(|powers| powers.check(problems.ranges.first()).map(|()| powers));
    checked.map_err(|error| error.about("powers"))
}

/// Gives each coefficient of a polynomial in one variable as an answer of its own. The polynomial 0 has the
/// one coefficient 0.
fn row(session: &Session, sizes: Sizes, polynomial: &Polynomial, powers: &Powers) -> Result<()> {
    let degree = polynomial.terms().next_back().map_or(0, |(powers, _)| powers[0]);
    powers.at(sizes, degree).map_err(|error| error.about("powers"))?.try_for_each(|power| {
        session.budget().check()?;
        let count = u32::try_from(power).map(|power| polynomial.coefficient(&[power])).unwrap_or_default();
        session.answer(sizes, Content::Coefficient(Coefficient { power, count }))
    })
}

/// The variables, under the names that the request gives them.
pub(super) fn renamed(variables: Variables, request: &Request) -> Result<Variables> {
    match &request.variables {
        Some(names) => variables.renamed(names).map_err(|error| error.about("variables")),
        None => Ok(variables),
    }
}

/// The coefficients by the number of pieces, for a plot.
pub(in crate::request) fn points(polynomial: &Polynomial) -> Vec<(u64, BigUint)> {
    polynomial.single().terms().map(|(powers, count)| (powers[0].into(), count.clone())).collect()
}
