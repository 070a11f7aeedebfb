//! `explain`: the cell decomposition, step by step.

use super::poly::renamed;
use crate::error::{Result, field, phrase};
use crate::question::{Outline, explain};
use crate::read::Variables;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};
use crate::request::values::choice;
use crate::request::{Content, Request};
use crate::write::Format;

impl Request {
    pub(in crate::request) const EXPLANATION_FORMATS: &[Format] = &[Format::Text, Format::Latex];
}

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    if let Some(name) = &request.format {
        choice("format", name, Request::EXPLANATION_FORMATS, Format::name)?;
    }
    let problems = session.placements_problem(Reading::ArmyOnNamedSquares)?;
    let variables = renamed(Variables::of(problems.family.pieces()), request)?;
    let mut outline = Outline::default();
    if let Some(cell) = &request.cell {
        outline = outline.with_cell(cell).map_err(|error| error.about("cell"))?;
    }
    if let Some(depth) = request.depth {
        outline = outline.with_depth(depth);
    }
    if request.direct {
        outline = outline.direct();
    }
    if request.worksheet {
        outline = outline.worksheet();
    }
    if session.draws() {
        problems.refuse_several(phrase![field("output"), " draws one tree"])?;
    }
    Ok(Box::new(move |session| {
        // The text of the tree has a legend of its own.
        let mut legend = variables.legend().filter(|_| !request.as_text || session.draws());
        session.for_each(&problems, &mut |problem, sizes| {
            let explanation = explain(problem, &outline, &session.options)?;
            if session.draws() {
                session.draw(&explanation.picture(&variables)?)?;
            }
            if let Some(legend) = legend.take() {
                session.remark(legend);
            }
            let verification = explanation.verification.clone();
            session.answer(sizes, Content::Explanation(explanation.into(), variables.clone()))?;
            session.tell_verification(sizes, &verification);
            Ok(())
        })
    }))
}
