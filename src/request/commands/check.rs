//! `check`: whether a position obeys the rules.

use crate::draw::Picture;
use crate::error::Result;
use crate::question::check;
use crate::request::Content;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let problems = session.problems(Reading::Position)?;
    Ok(Box::new(move |session| {
        let mut sheet = Vec::new();
        session.for_each(&problems, &mut |problem, sizes| {
            if session.draws() {
                Picture::admits(problem, sheet.len() + 1)?;
            }
            let verdict = check(problem, &session.options)?;
            sheet.extend(session.draws().then(|| verdict.clone()));
            let verification = verdict.verification.clone();
            session.answer(sizes, Content::Verdict(verdict.into()))?;
            session.tell_verification(sizes, &verification);
            Ok(())
        })?;
        if session.draws() {
            session.draw(&Picture::verdicts(&sheet, true)?)?;
        }
        Ok(())
    }))
}
