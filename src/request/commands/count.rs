//! `count`: how many placements there are.

use std::collections::BTreeMap;

use crate::draw::Picture;
use crate::error::Result;
use crate::problem::Sizes;
use crate::question::{count, count_by_square, probability};
use crate::request::Content;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    if session.request.by_square {
        return prepare_by_square(session);
    }
    session.request.requires("output", &["n", "m"])?;
    session.request.requires("format", &["n", "m"])?;
    session.request.excludes("probability", &["output", "format", "read", "against"])?;
    let question = if session.request.probability { probability } else { count };
    let problems = session.placements_problem(Reading::Army)?;
    Ok(Box::new(move |session| {
        // The plot has a curve for each m, unless m alone varies.
        let is_in_m = problems.ranges.axis().is_some_and(|(size, _)| size == "m");
        let mut curves = BTreeMap::<_, Vec<_>>::new();
        session.for_each(&problems, &mut |problem, sizes| {
            let answer = question(problem, &session.options)?;
            if session.draws() {
                let (curve, size) = if is_in_m { (None, sizes.m) } else { (sizes.m, sizes.n) };
                curves.entry(curve).or_default().extend(size.map(|size| (size, answer.count.clone())));
            }
            let verification = answer.verification.clone();
            session.answer(sizes, Content::Count(answer))?;
            session.tell_verification(sizes, &verification);
            Ok(())
        })?;
        if session.draws() {
            let named = curves.into_iter().map(|(m, points)| (Sizes { m, n: None }.to_string(), points));
            let axis = if is_in_m { "m" } else { "n" };
            session.draw(&Picture::plot(&problems.family.to_string(), axis, &named.collect::<Vec<_>>())?)?;
        }
        Ok(())
    }))
}

fn prepare_by_square<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    session
        .request
        .excludes("by-square", &["probability", "format", "read", "against", "checkpoint", "estimate"])?;
    let problems = session.placements_problem(Reading::ArmyOnNamedSquares)?;
    Ok(Box::new(move |session| {
        let mut maps = Vec::new();
        session.for_each(&problems, &mut |problem, sizes| {
            if session.draws() {
                Picture::admits(problem, maps.len() + 1)?;
            }
            let counts = count_by_square(problem, &session.options)?;
            maps.extend(session.draws().then(|| (sizes, counts.clone())));
            let verification = counts.verification.clone();
            session.answer(sizes, Content::BySquare(counts.into()))?;
            session.tell_verification(sizes, &verification);
            Ok(())
        })?;
        if session.draws() {
            session.draw(&Picture::heat_maps(&Vec::from_iter(
                maps.iter().map(|(sizes, counts)| (*sizes, counts)),
            ))?)?;
        }
        Ok(())
    }))
}
