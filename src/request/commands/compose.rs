//! `compose`: given pieces that leave one solution.

use crate::draw::Picture;
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::Sizes;
use crate::question::{Clues, Placement, Puzzle, compose};
use crate::request::Content;
use crate::request::problems::Reading;
use crate::request::session::{Session, Work};

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    request.excludes("worksheet", &["json"])?;
    let clues = if request.fewest { Clues::Fewest } else { Clues::Minimal };
    let problems = session.placements_problem(Reading::ArmyOnNamedSquares)?;
    Ok(Box::new(move |session| {
        let mut sheet = Vec::new();
        let outcome = session.for_each(&problems, &mut |problem, sizes| {
            if session.draws() {
                Picture::admits(problem, sheet.len() + 2)?;
            }
            let puzzle =
                compose(problem, clues, request.seed.unwrap_or(0), &session.options).map_err(|error| {
                    error.amended(|own| Complaint { cause: phrase![own.cause, sizes.at()], ..own })
                })?;
            if !puzzle.clues.men.is_empty() && puzzle.left_to_place().is_empty() {
                session.warn(format!(
                    "every piece of this solution must be given{}, so none is left to place",
                    sizes.at()
                ));
            }
            sheet.extend(diagrams(&puzzle, sizes).into_iter().take(if request.worksheet { 1 } else { 2 }));
            let (verification, stopped) = (puzzle.verification.clone(), puzzle.stopped.clone());
            session.answer(sizes, Content::Puzzle(puzzle.into()))?;
            session.tell_verification(sizes, &verification);
            stopped.map_or(Ok(()), |error| Err(unproved(error)))
        });
        // A puzzle that was found before the budget ran out is still drawn.
        if let Some(outputs) = session.outputs.filter(|_| session.draws() && !sheet.is_empty()) {
            outputs.write_picture(&Picture::sheet(sheet)?, &session.budget().unstoppable())?;
        }
        outcome
    }))
}

/// The puzzle over its task and its rules, and its solution.
pub(in crate::request) fn diagrams(puzzle: &Puzzle, sizes: Sizes) -> [Placement; 2] {
    let title = sizes.caption().map(|caption| caption + ": ").unwrap_or_default();
    let lines = [vec![title + &puzzle.task()], puzzle.given.problem().conditions()].concat();
    [puzzle.given.clone().with_caption(lines.join("\n")), puzzle.solution.clone().with_caption("solution")]
}

/// Says that only the proof has failed.
fn unproved(error: Error) -> Error {
    match error {
        Error::OutOfTime(_) | Error::OutOfMemory(_) | Error::Limit(_) => {
            let cause = phrase![
                "the puzzle is sound, but its clues are not proved the fewest: ",
                error.complaint().cause
            ];
            let mend = phrase!["allow more with ", field("timeout"), ", or leave ", field("fewest"), " out"];
            Error::Incomplete(Complaint::new(cause).mend(mend).into())
        }
        other => other,
    }
}
