//! `list`: the placements, one at a time or drawn on a sheet.

use crate::draw::Picture;
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::{Problem, Sizes};
use crate::question::{Placement, list, sample};
use crate::request::problems::{Problems, Reading};
use crate::request::session::{Session, Work};
use crate::request::values::choice;
use crate::request::{Content, Request, Views};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    request.excludes("format", &["json"])?;
    request.excludes("sample", &["limit"])?;
    request.excludes("output", &["format", "json"])?;
    request.requires("seed", &["sample"])?;
    // Only a sample is drawn from counts.
    request.requires("engine", &["sample"])?;
    let format = request.placement_format()?;
    let names_squares = !session.draws() && (!request.as_text || ["squares", "ranks"].contains(&format));
    let problems = session.placements_problem(if names_squares {
        Reading::ArmyOnNamedSquares
    } else {
        Reading::Army
    })?;
    Ok(Box::new(move |session| {
        if session.draws() {
            return draw(session, &problems);
        }
        session.for_each(&problems, &mut |problem, sizes| {
            visit(session, problem, sizes, &mut |placement| {
                session.answer(sizes, Content::Placement(placement))
            })
        })
    }))
}

impl Request {
    /// How a list is to be written: one of [`Views::PLACEMENT_FORMATS`].
    ///
    /// # Errors
    /// `format` names none of them.
    pub fn placement_format(&self) -> Result<&'static str> {
        let formats = Views::PLACEMENT_FORMATS;
        choice("format", self.format.as_deref().unwrap_or(formats[0]), &formats, |name| name)
    }
}

/// Visits the placements that are asked for, and remarks on it if the problem has none.
fn visit(
    session: &Session,
    problem: &Problem,
    sizes: Sizes,
    visit: &mut dyn FnMut(Placement) -> Result<()>,
) -> Result<()> {
    let request = session.request;
    let placements = match request.sample {
        Some(_) => sample(problem, request.seed.unwrap_or(0), &session.options),
        None => list(problem, &session.options),
    }?;
    let most = request.sample.or(request.limit);
    let mut has_none = most != Some(0);
    for placement in placements.take(most.unwrap_or(usize::MAX)) {
        visit(placement?)?;
        has_none = false;
    }
    if has_none {
        session.remark(format!("no placement obeys the rules{}", sizes.at()));
    }
    Ok(())
}

fn draw(session: &Session, problems: &Problems) -> Result<()> {
    let mut sheet = Vec::new();
    session.for_each(problems, &mut |problem, sizes| {
        Picture::admits(problem, session.request.sample.unwrap_or(1))?;
        visit(session, problem, sizes, &mut |placement| {
            sheet.push(sizes.caption().into_iter().fold(placement, Placement::with_caption));
            Picture::admits(problem, sheet.len()).map_err(suggest_limit)
        })
    })?;
    session.draw(&Picture::sheet(sheet)?)
}

fn suggest_limit(error: Error) -> Error {
    error.amended(|complaint| {
        let mend =
            complaint.mend.map(|mend| phrase![mend, "; ", field("limit").with("N"), " takes the first N"]);
        Complaint { mend, ..complaint }
    })
}
