//! `types`: how many combinatorial types of non-attacking riders there are.

use super::riders;
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::problem::Sizes;
use crate::question::Verification;
use crate::question::types::{self, Army, Rider};
use crate::read::{RiderFamily, Riders};
use crate::request::numbers::Numbers;
use crate::request::session::{Session, Work};
use crate::request::values::choice;
use crate::request::{Content, Request};
use crate::write::Format;

/// The riders and the lines of the published table.
const TABLE_SIZE: usize = 6;
/// The most riders whose problem spaces are tabulated within seconds.
const RIDERS_FOR_PROBLEM_TABLE: usize = 4;
/// The fewest riders whose number of types depends on the angles between their lines.
const RIDERS_FOR_ANGLES: usize = 4;
const DEFAULT_STEPS: u32 = 3;

impl Request {
    /// The ways to write a table of `types`.
    pub(crate) const TYPES_FORMATS: &[Format] = &[Format::Text, Format::Latex];
}

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let request = session.request;
    check_fields(request)?;
    let family =
        request.piece.as_deref().map(RiderFamily::read).transpose().map_err(|error| error.about("piece"))?;
    Ok(Box::new(move |session| match &family {
        Some(family) if request.list || request.record.is_some() || request.realise.is_some() => {
            riders::answer(session, family)
        }
        Some(family) => each_case(request, Some(family), None, &mut |sizes, riders| {
            session.begin(sizes)?;
            let outcome = match family.at(sizes).map_err(|error| error.about("piece"))? {
                Riders::Alike(rider, own) => answer(session, sizes, &rider, own.unwrap_or(riders)),
                Riders::Mixed(army) => answer_army(session, sizes, &army),
            };
            // A shard goes on to its part of the next case.
            if outcome == Err(Error::Partial) { Ok(()) } else { outcome }
        }),
        None => answer_without_piece(session),
    }))
}

fn check_fields(request: &Request) -> Result<()> {
    const QUESTIONS: &[&str] = &["table", "angles", "record", "realise", "list"];
    const POSITIONS: &[&str] = &["record", "realise", "list"];
    // A list with problem spaces can give their numbers as details.
    if !(request.list && request.problem_spaces) {
        request.excludes("details", QUESTIONS)?;
    }
    QUESTIONS.iter().try_for_each(|question| request.excludes(question, QUESTIONS))?;
    if request.piece.is_none() && !request.table && request.angles.is_none() {
        let complaint = Complaint::new("the piece is missing").about("piece");
        return Err(complaint
            .mend(phrase!["name a rider such as `queen`, or ask for ", field("table")])
            .into());
    }
    request.excludes("piece", &["table", "angles"])?;
    request.excludes("n", &["record", "realise"])?;
    request.excludes("m", QUESTIONS)?;
    request.excludes("spaces", &["details", "table", "angles", "list"])?;
    request.requires("steps", &["angles"])?;
    request.requires("limit", &["list"])?;
    request.requires("output", POSITIONS)?;
    request.requires("format", &["table"])?;
    request.excludes("format", &["json"])?;
    if let Some(name) = &request.format {
        choice("format", name, Request::TYPES_FORMATS, Format::name)?;
    }
    // Only a number of types, or the table of them, is a sum over units that a second method can check.
    for option in ["verify", "checkpoint", "estimate"] {
        request.excludes(option, &["list", "spaces", "record", "realise", "angles"])?;
    }
    request.excludes("problem-spaces", &["angles", "checkpoint", "estimate"])?;
    if !POSITIONS.iter().any(|name| request.has(name)) {
        request.excludes("problem-spaces", &["spaces"])?;
    }
    request.excludes("table", &["shard", "estimate"])
}

fn answer(session: &Session, sizes: Sizes, rider: &Rider, riders: usize) -> Result<()> {
    let (request, options) = (session.request, &session.options);
    let (is_proved, verification, content) = if request.spaces {
        return session.answer(sizes, Content::Spaces(types::spaces(rider, riders)));
    } else if request.problem_spaces {
        let answer = types::count_problem_spaces(rider, riders, options)?;
        (answer.proved, answer.verification.clone(), Content::ProblemSpaces(answer.into()))
    } else {
        let answer = types::count(rider, riders, options)?;
        (answer.proved, answer.verification.clone(), Content::Types(answer.into()))
    };
    session.answer(sizes, content)?;
    if !is_proved {
        session.describe(&"by two draws of random slopes, which agree");
    }
    session.tell_verification(sizes, &verification);
    Ok(())
}

fn answer_army(session: &Session, sizes: Sizes, army: &Army) -> Result<()> {
    needs_one_kind(session.request).map_or(Ok(()), Err)?;
    let answer = types::count_army(army, &session.options)?;
    let verification = answer.verification.clone();
    session.answer(sizes, Content::ArmyTypes(answer.into()))?;
    session.tell_verification(sizes, &verification);
    Ok(())
}

/// The refusal of a mixed army, if the request asks what is not defined for one.
pub(super) fn needs_one_kind(request: &Request) -> Option<Error> {
    let options = ["record", "realise", "list", "spaces", "problem-spaces"];
    let option = options.into_iter().find(|name| request.has(name))?;
    let cause = phrase![field(option), " is about recordings, which are defined only for riders of one kind"];
    Some(Complaint::new(cause).mend(phrase!["name one rider, or ", leave_out(field(option))]).into())
}

fn answer_without_piece(session: &Session) -> Result<()> {
    let (request, options) = (session.request, &session.options);
    let default = match request.angles {
        Some(_) => RIDERS_FOR_ANGLES,
        None if request.problem_spaces => RIDERS_FOR_PROBLEM_TABLE,
        None => TABLE_SIZE,
    };
    each_case(request, None, Some(default), &mut |sizes, riders| {
        session.begin(sizes)?;
        let (verifications, content): (Vec<_>, _) = if let Some(lines) = request.angles {
            let angles = types::angles(lines, riders, request.steps.unwrap_or(DEFAULT_STEPS), options)?;
            (Vec::new(), Content::Angles(angles.into()))
        } else if request.problem_spaces {
            let table = types::problem_table(riders, TABLE_SIZE, options)?;
            (
                table.rows.iter().map(|row| row.verification.clone()).collect(),
                Content::ProblemTable(table.into()),
            )
        } else {
            let table = types::table(riders, TABLE_SIZE, options)?;
            let entries = table.rows.iter().flat_map(|row| row.queen.iter().chain([&row.generic]));
            (entries.map(|entry| entry.verification.clone()).collect(), Content::Table(table.into()))
        };
        session.answer(sizes, content)?;
        if options.verify {
            let verified =
                verifications.iter().filter(|own| matches!(own, Verification::Agreed { .. })).count();
            let entries = verifications.len();
            session.remark(format!(
                "verified by listing: {verified} of {entries} entries; any others have too many types"
            ));
        }
        Ok(())
    })
}

/// Where the number of riders comes from.
enum Number {
    Fixed(u64),
    M,
    N,
}

/// Visits each m and n that is asked for, with its number of riders. A range of riders stands for n. An army has
/// its own numbers, and gets 0 here.
pub(super) fn each_case(
    request: &Request,
    family: Option<&RiderFamily>,
    default: Option<usize>,
    visit: &mut dyn FnMut(Sizes, usize) -> Result<()>,
) -> Result<()> {
    let mut ranges = request.ranges()?;
    let (uses_m, uses_n) = family.map_or((false, false), |family| (family.uses_m(), family.uses_n()));
    let is_army = matches!(family, Some(RiderFamily::Army(_)));
    let no_value = |size: &'static str| {
        let mend = phrase!["give it values, as in ", field(size).with("1..6")];
        Complaint::new(format!("{size} has no value")).about(size).mend(mend)
    };
    let unused = |size: &'static str| {
        let (lack, mend) = if is_army {
            ("the army has no", phrase![format!("write a number in {size}, as in `{size} rooks 1 bishop`")])
        } else {
            ("the number of riders is not", phrase!["write ", field("riders").with(size)])
        };
        Complaint::new(phrase![field(size), format!(" is given, but {lack} {size}")]).mend(mend)
    };
    let number = match request.riders.as_deref() {
        Some(_) if is_army => {
            Err(Complaint::new(phrase!["an army has its own numbers, so it cannot take ", field("riders")])
                .about("riders")
                .mend(leave_out(field("riders"))))?
        }
        None if is_army => Number::Fixed(0),
        Some("m") => Number::M,
        Some("n") => Number::N,
        None if ranges.n.is_some() && !uses_n => Number::N,
        None => {
            let missing = Complaint::new("the number of riders is missing").about("riders");
            Number::Fixed(
                default.ok_or(missing.mend(phrase!["add it, as in ", field("riders").with("4")]))? as u64
            )
        }
        Some(text) if !text.contains(['.', ',']) => Number::Fixed(Numbers::read("riders", text)?.first()),
        Some(_) if uses_n => Err(Complaint::new(phrase![
            "a range of ",
            field("riders"),
            " stands for n, which the piece uses"
        ])
        .about("riders")
        .mend(phrase!["write ", field("riders").with("m"), " with ", field("m").with("1..6")]))?,
        Some(_) if ranges.n.is_some() => Err(unused("n"))?,
        Some(text) => {
            let numbers = Numbers::read("riders", text)?;
            if numbers.is_endless() {
                request.check_needs_no_end("riders")?;
                request.excludes("riders", &["m"])?;
            }
            ranges.n = Some(numbers);
            Number::N
        }
    };
    let sizes = [
        ("m", ranges.m.is_some(), uses_m || matches!(number, Number::M)),
        ("n", ranges.n.is_some(), uses_n || matches!(number, Number::N)),
    ];
    for (size, is_given, is_used) in sizes {
        match (is_given, is_used) {
            (false, true) => Err(no_value(size))?,
            (true, false) => Err(unused(size))?,
            _ => {}
        }
    }
    for sizes in ranges.each() {
        let riders = match number {
            Number::Fixed(riders) => Some(riders),
            Number::M => sizes.m,
            Number::N => sizes.n,
        };
        visit(sizes, riders.unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    }
    Ok(())
}
