//! `types`: how many combinatorial types of non-attacking riders there are.

use super::riders;
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::question::Verification;
use crate::question::types::{self, Rider, Table};
use crate::request::numbers::Numbers;
use crate::request::session::{Session, Work};
use crate::request::{Content, Request};

/// The riders and the lines of the published table.
const TABLE_SIZE: usize = 6;
/// The fewest riders whose number of types depends on the angles between their lines.
const RIDERS_FOR_ANGLES: usize = 4;
const DEFAULT_STEPS: u32 = 3;

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    check_fields(request)?;
    let rider = request
        .piece
        .as_deref()
        .map(str::parse::<Rider>)
        .transpose()
        .map_err(|error| error.about("piece"))?;
    Ok(Box::new(move |session| match &rider {
        Some(rider) if request.list || request.record.is_some() || request.realise.is_some() => {
            riders::answer(session, rider)
        }
        _ => answer(session, rider.as_ref()),
    }))
}

fn check_fields(request: &Request) -> Result<()> {
    const QUESTIONS: &[&str] = &["details", "table", "angles", "record", "realise", "list"];
    const POSITIONS: &[&str] = &["record", "realise", "list"];
    QUESTIONS.iter().try_for_each(|question| request.excludes(question, QUESTIONS))?;
    if request.piece.is_none() && !request.table && request.angles.is_none() {
        let complaint = Complaint::new("the piece is missing").about("piece");
        return Err(complaint
            .mend(phrase!["name a rider such as `queen`, or ask for ", field("table")])
            .into());
    }
    request.excludes("piece", &["table", "angles"])?;
    request.excludes("n", &["record", "realise"])?;
    request.excludes("spaces", &["details", "table", "angles", "list"])?;
    request.requires("steps", &["angles"])?;
    request.requires("limit", &["list"])?;
    request.requires("problem-spaces", POSITIONS)?;
    request.requires("output", POSITIONS)?;
    // Only a number of types, or the table of them, is a sum over units that a second method can check.
    for option in ["verify", "checkpoint", "estimate"] {
        request.excludes(option, &["list", "spaces", "record", "realise", "angles"])?;
    }
    request.excludes("table", &["shard", "estimate"])
}

fn answer(session: &Session, rider: Option<&Rider>) -> Result<()> {
    let (request, options) = (session.request, &session.options);
    let default = request.table.then_some(TABLE_SIZE).or(request.angles.map(|_| RIDERS_FOR_ANGLES));
    for (n, riders) in numbers_of_riders(request, default)? {
        session.begin(n)?;
        match (rider, request.angles) {
            (Some(rider), _) if request.spaces => {
                session.answer(n, Content::Spaces(types::spaces(rider, riders)))?
            }
            (Some(rider), _) => {
                let answer = match types::count(rider, riders, options) {
                    Err(Error::Partial) => continue,
                    answer => answer?,
                };
                let (is_proved, verification) = (answer.proved, answer.verification.clone());
                session.answer(n, Content::Types(answer.into()))?;
                if !is_proved {
                    session.describe(&"by two draws of random slopes, which agree");
                }
                session.tell_verification(n, &verification);
            }
            (None, Some(lines)) => {
                let angles = types::angles(lines, riders, request.steps.unwrap_or(DEFAULT_STEPS), options)?;
                session.answer(n, Content::Angles(angles.into()))?;
            }
            (None, None) => {
                let table = types::table(riders, TABLE_SIZE, options)?;
                let remark = options.verify.then(|| verified_entries(&table));
                session.answer(n, Content::Table(table.into()))?;
                remark.into_iter().for_each(|remark| session.remark(remark));
            }
        }
    }
    Ok(())
}

fn verified_entries(table: &Table) -> String {
    let entries = table.rows.iter().flat_map(|row| row.queen.iter().chain([&row.generic]));
    let verified =
        entries.clone().filter(|entry| matches!(entry.verification, Verification::Agreed { .. })).count();
    format!("verified by listing: {verified} of {} entries; any others have too many types", entries.count())
}

/// Each number of riders that is asked for. If they are a range, each is also an n.
pub(super) fn numbers_of_riders(
    request: &Request,
    default: Option<usize>,
) -> Result<impl Iterator<Item = (Option<u64>, usize)> + use<>> {
    let (numbers, is_range) = match (request.riders.as_deref(), request.numbers()?) {
        (None | Some("n"), Some(numbers)) => (numbers, true),
        (Some(_), Some(_)) => {
            Err(Complaint::new(phrase![field("n"), " is given, but the number of riders is not n"])
                .mend(phrase!["write ", field("riders").with("n")]))?
        }
        (Some("n"), None) => Err(Complaint::new("n has no value")
            .about("n")
            .mend(phrase!["give it values, as in ", field("n").with("1..6")]))?,
        (Some(text), None) => (Numbers::read("riders", text)?, text.contains(['.', ','])),
        (None, None) => {
            let missing = || {
                let complaint = Complaint::new("the number of riders is missing").about("riders");
                complaint.mend(phrase!["add it, as in ", field("riders").with("4")])
            };
            let riders = default.ok_or_else(missing)? as u64;
            (Numbers(vec![riders..=riders]), false)
        }
    };
    if numbers.is_endless() {
        request.check_needs_no_end(if request.n.is_some() { "n" } else { "riders" })?;
    }
    Ok(numbers.each().map(move |n| (is_range.then_some(n), n.try_into().unwrap_or(usize::MAX))))
}
