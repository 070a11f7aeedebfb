//! `rooks`: the rook theory of a board.

use crate::draw::Picture;
use crate::error::Result;
use crate::problem::{Problem, Sizes};
use crate::question::{Placement, RookTheory, q_rooks, rooks};
use crate::request::Content;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let question = if session.request.q { q_rooks } else { rooks };
    let problems = session.problems(Reading::Rooks)?;
    Ok(Box::new(move |session| {
        let mut sheet = Vec::new();
        session.for_each(&problems, &mut |problem, sizes| {
            let theory = question(problem, &session.options)?;
            if session.draws() {
                Picture::admits(problem, sheet.len() + 1)?;
                sheet.extend(boards(problem, &theory, sizes)?);
            }
            let verification = theory.verification.clone();
            session.answer(sizes, Content::Rooks(theory.into()))?;
            session.tell_verification(sizes, &verification);
            Ok(())
        })?;
        if session.draws() { session.draw(&Picture::sheet(sheet)?) } else { Ok(()) }
    }))
}

/// The board, and beside it the increasing board with the same rook numbers, if there is one with any cells.
fn boards(problem: &Problem, theory: &RookTheory, sizes: Sizes) -> Result<Vec<Placement>> {
    let mut boards = vec![problem.start().with_caption(sizes.caption().unwrap_or("the board".into()))];
    if let Some(heights) = theory.increasing_board.as_ref().filter(|heights| !heights.is_empty()) {
        let name = format!("ferrers:{}", Vec::from_iter(heights.iter().map(u64::to_string)).join(","));
        boards.push(Problem::parse(&name, "rooks")?.start().with_caption("its increasing board"));
    }
    Ok(boards)
}
