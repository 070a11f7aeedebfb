//! `show`: how a problem was read.

use super::warn_of_unused_methods;
use crate::draw::Picture;
use crate::error::Result;
use crate::question::Placement;
use crate::request::Content;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let problems = session.problems(Reading::AnyArmy)?;
    warn_of_unused_methods(session);
    Ok(Box::new(move |session| {
        let mut sheet = Vec::new();
        for (sizes, problem) in problems.each() {
            let problem = problem?;
            session.budget().check()?;
            let start = problem.start();
            if session.draws() {
                Picture::admits(&problem, sheet.len() + 1)?;
                sheet.push(sizes.caption().into_iter().fold(start.clone(), Placement::with_caption));
            }
            session.answer(sizes, Content::Board(start))?;
        }
        if session.draws() {
            session.draw(&Picture::sheet(sheet)?)?;
        }
        Ok(())
    }))
}
