//! The questions of `types` whose answers are positions of riders: `list`, `record` and `realise`.

use super::types::{each_case, needs_one_kind};
use crate::draw::Picture;
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::problem::Sizes;
use crate::question::types::{self, Configuration, Recording, Rider};
use crate::read::{RiderFamily, Riders};
use crate::request::session::Session;
use crate::request::{Content, Relabelling, RidersReport};

/// With fewer riders than this, no choice of slopes is special.
const FEWEST_FOR_SLOPES: usize = 4;

impl RidersReport {
    /// The picture of this report's own riders, in which any spaces that it lists are shaded.
    pub(crate) fn picture(&self) -> Result<Picture> {
        match (&self.drawn, &self.extensions) {
            (Some(drawn), Some(spaces)) => Picture::spaces(drawn, spaces, self.problem_spaces.as_deref()),
            _ => Picture::riders(self.drawn.as_slice()),
        }
    }
}

pub(super) fn answer(session: &Session, family: &RiderFamily) -> Result<()> {
    let request = session.request;
    session.begin(None)?;
    let draw = if request.problem_spaces { Picture::problem_spaces } else { Picture::riders };
    let (mut sheet, mut shaded) = (Vec::new(), None);
    let mut tell = |report: RidersReport, n: Option<u64>| {
        if session.draws() && request.spaces {
            shaded = Some(report.picture()?);
        } else if session.draws() {
            sheet.extend(
                report.problem_spaces.clone().unwrap_or_else(|| Vec::from_iter(report.drawn.clone())),
            );
        }
        if !session.draws() || !request.list {
            session.answer(n, Content::Riders(report.into()))?;
        }
        // This refuses a sheet that is too large, before more is listed.
        if sheet.len() > Picture::MOST_DRAWINGS { draw(&sheet).map(drop) } else { Ok(()) }
    };
    if request.list {
        each_case(request, Some(family), None, &mut |sizes, riders| {
            let (rider, own) = one_kind(session, family, sizes)?;
            let riders = own.unwrap_or(riders);
            let chosen = settle_slopes(session, &rider, riders)?;
            for drawn in
                types::list(&chosen, riders, &session.options)?.take(request.limit.unwrap_or(usize::MAX))
            {
                tell(report(session, &chosen, Some(drawn?))?, sizes.n)?;
            }
            Ok(())
        })?;
    } else {
        let at_fault = if request.record.is_some() { "record" } else { "realise" };
        let (rider, own) = one_kind(session, family, Sizes::default())?;
        let settle = |riders| {
            check_riders(session, family, own, riders)?;
            settle_slopes(session, &rider, riders)
        };
        tell(one(session, &settle).map_err(|error| error.about(at_fault))?, None)?;
    }
    if session.draws() { session.draw(&shaded.map_or_else(|| draw(&sheet), Ok)?) } else { Ok(()) }
}

/// The rider, with its number if it was written as an army.
fn one_kind(session: &Session, family: &RiderFamily, sizes: Sizes) -> Result<(Rider, Option<usize>)> {
    match family.at(sizes).map_err(|error| error.about("piece"))? {
        Riders::Alike(rider, number) => Ok((rider, number)),
        Riders::Mixed(_) => Err(needs_one_kind(session.request).expect("the request asks for positions")),
    }
}

/// The answer to `record` or `realise`. `settle` gives the rider, once the number of riders is known.
fn one(session: &Session, settle: &dyn Fn(usize) -> Result<Rider>) -> Result<RidersReport> {
    let (request, options) = (session.request, &session.options);
    if let Some(points) = &request.record {
        let positions = Configuration::parse_positions(points)?;
        let chosen = settle(positions.len())?;
        return report(session, &chosen, Some(types::record(&chosen, &positions, options)?));
    }
    let recording: Recording = request.realise.as_deref().unwrap_or_default().parse()?;
    let chosen = settle(recording.riders())?;
    report(session, &chosen, types::realise(&chosen, &recording, options)?)
}

/// Refuses a request that gives another number of riders than its positions or its recording have.
fn check_riders(session: &Session, family: &RiderFamily, own: Option<usize>, riders: usize) -> Result<()> {
    each_case(session.request, Some(family), Some(riders), &mut |sizes, asked| {
        let has = format!("the text has {riders} riders, and ");
        match own {
            Some(own) if own != riders => {
                Err(Complaint::new(format!("{has}the army has {own}")).mend("name the rider alone").into())
            }
            None if asked != riders || !sizes.is_empty() => {
                let cause = phrase![has, field("riders"), " says otherwise"];
                Err(Complaint::new(cause).mend(leave_out(field("riders"))).into())
            }
            _ => Ok(()),
        }
    })
}

/// Chooses the slopes of a generic rider for this many riders.
fn settle_slopes(session: &Session, rider: &Rider, riders: usize) -> Result<Rider> {
    let request = session.request;
    // Spaces are about one more rider.
    let riders = riders.saturating_add(usize::from(request.spaces || request.problem_spaces));
    let chosen = types::choose_slopes(rider, riders.max(FEWEST_FOR_SLOPES), &session.options)?;
    if chosen != *rider {
        session.remark(format!("the slopes of {rider} are {chosen}"));
    }
    Ok(chosen)
}

fn report(session: &Session, rider: &Rider, drawn: Option<Configuration>) -> Result<RidersReport> {
    let (request, options) = (session.request, &session.options);
    let wanted = |is_wanted: bool| drawn.as_ref().filter(|_| is_wanted);
    let relabellings = wanted(request.record.is_some() && !request.spaces && !request.problem_spaces)
        .map(Configuration::relabellings);
    if let Some(None) = relabellings {
        session
            .remark(format!("relabellings are listed for at most {} riders", Configuration::MOST_RELABELLED));
    }
    if let Some(drawn) = wanted(request.record.is_none()).filter(|drawn| !drawn.is_in_general_position()) {
        let recording = drawn.recording();
        session.warn(format!("three lines meet in the drawing of {recording}, since general position would pass the limit on coordinates"));
    }
    let relabelling = |(order, recording): (Vec<usize>, _)| Relabelling {
        order: order.iter().map(|rider| rider + 1).collect(),
        recording,
    };
    let extensions = wanted(request.spaces).map(|drawn| drawn.spaces(&options.budget)).transpose()?;
    Ok(RidersReport {
        piece: rider.clone(),
        realisable: request.realise.is_some().then_some(drawn.is_some()),
        canonical: wanted(!request.list).map(Configuration::canonical),
        relabellings: relabellings.flatten().map(|all| all.into_iter().map(relabelling).collect()),
        spaces: extensions.as_ref().map(|extensions| extensions.len().to_string()),
        extensions,
        problem_spaces: wanted(request.problem_spaces)
            .map(|drawn| types::problem_spaces(drawn, options))
            .transpose()?,
        extra_spaces: wanted(request.problem_spaces)
            .map(|drawn| types::extra_spaces(drawn, options).map(|extra| extra.to_string()))
            .transpose()?,
        drawn,
    })
}
