//! `symmetry`: Burnside's table.

use crate::error::Result;
use crate::question::symmetry;
use crate::request::Content;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let problems = session.problems(Reading::Army)?;
    session.warn_of_unused_targets(&problems);
    Ok(Box::new(move |session| {
        session.for_each(&problems, &mut |problem, sizes| {
            let table = symmetry(problem, &session.options)?;
            let verification = table.verification.clone();
            session.answer(sizes, Content::Symmetry(table.into()))?;
            session.tell_verification(sizes, &verification);
            Ok(())
        })
    }))
}
