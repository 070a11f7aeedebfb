//! The questions of `bezzel types` whose answers are positions: `--list`, `--record`, `--realise`.

use bezzel::types::{self, Configuration, Recording, Rider};
use bezzel::{Complaint, Picture};
use serde::Serialize;

use super::Arguments;
use crate::failure::{Failure, Outcome};
use crate::host;
use crate::output::Output;
use crate::session::{Reply, Session};
use crate::stream::Stream;
use crate::terminal;
use crate::views::Views;

/// What is said of one configuration. Parts that were not asked for are left out.
#[derive(Serialize)]
struct Report {
    piece: Rider,
    #[serde(skip_serializing_if = "Option::is_none")]
    realisable: Option<bool>,
    #[serde(flatten)]
    drawn: Option<Configuration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    canonical: Option<Recording>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relabellings: Option<Vec<Relabelling>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spaces: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extensions: Option<Vec<Recording>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem_spaces: Option<Vec<Configuration>>,
}

#[derive(Serialize)]
struct Relabelling {
    /// From 1.
    order: Vec<usize>,
    recording: Recording,
}

impl Arguments {
    pub(super) fn draw(&self, rider: &Rider, session: &Session) -> Outcome {
        let output = self.output.as_deref().map(Output::prepare).transpose()?;
        let mut sheet = Vec::new();
        Stream::with(&session.options.budget, |stream| {
            let mut tell = |report: Report, reply: &Reply| {
                if output.is_none() || !self.list {
                    for drawn in report.drawn.iter().chain(report.problem_spaces.iter().flatten()) {
                        host::attach(|| Views::riders(drawn.clone()));
                    }
                    stream.line(&if session.json {
                        reply.json_line(&report)?
                    } else {
                        self.text(&report, reply)
                    })?;
                }
                if output.is_some() {
                    sheet.extend(report.problem_spaces.unwrap_or_else(|| Vec::from_iter(report.drawn)));
                }
                if sheet.len() > Picture::MOST_DRAWINGS {
                    Picture::riders(&sheet)?;
                }
                Ok(())
            };
            if !self.list {
                return tell(self.one(rider, session)?, &Reply { n: None });
            }
            for (n, riders) in self.numbers(None)? {
                let chosen = self.slopes(rider, riders, session)?;
                for drawn in
                    types::list(&chosen, riders, &session.options)?.take(self.limit.unwrap_or(usize::MAX))
                {
                    tell(self.report(&chosen, Some(drawn?), session)?, &Reply { n })?;
                }
            }
            Ok(())
        })?;
        output.map_or(Ok(()), |output| Ok(output.write(&Picture::riders(&sheet)?, &session.options.budget)?))
    }

    /// The answer to `--record` or `--realise`.
    fn one(&self, rider: &Rider, session: &Session) -> Result<Report, Failure> {
        let options = &session.options;
        if let Some(points) = &self.record {
            let positions = Configuration::parse_positions(points)?;
            let chosen = self.slopes(rider, positions.len(), session)?;
            return self.report(&chosen, Some(types::record(&chosen, &positions, options)?), session);
        }
        let recording: Recording = self.realise.as_deref().unwrap_or_default().parse()?;
        let chosen = self.slopes(rider, recording.riders(), session)?;
        self.report(&chosen, types::realise(&chosen, &recording, options)?, session)
    }

    /// Settles the slopes for this many riders, which `--riders` must not gainsay.
    fn slopes(&self, rider: &Rider, riders: usize, session: &Session) -> Result<Rider, Failure> {
        if !self.list && !self.numbers(Some(riders))?.eq([(None, riders)]) {
            let cause = format!("the text has {riders} riders, and `--riders` says otherwise");
            return Err(Complaint::new(cause).mend("leave `--riders` out").into());
        }
        // Spaces are about one more rider. Up to four share their slopes, the first that can be special.
        let riders = riders.saturating_add(usize::from(self.spaces || self.problem_spaces)).max(4);
        let chosen = types::choose_slopes(rider, riders, &session.options)?;
        if chosen != *rider {
            terminal::remark(format_args!("the slopes of {rider} are {chosen}"));
        }
        Ok(chosen)
    }

    fn report(
        &self,
        rider: &Rider,
        drawn: Option<Configuration>,
        session: &Session,
    ) -> Result<Report, Failure> {
        let (options, wanted) = (&session.options, |is_wanted: bool| drawn.as_ref().filter(|_| is_wanted));
        let relabellings = wanted(self.record.is_some() && !self.spaces && !self.problem_spaces)
            .map(Configuration::relabellings);
        if let Some(None) = relabellings {
            terminal::remark(format_args!(
                "relabellings are listed for at most {} riders",
                Configuration::MOST_RELABELLED
            ));
        }
        let relabelling = |(order, recording): (Vec<usize>, _)| Relabelling {
            order: order.iter().map(|rider| rider + 1).collect(),
            recording,
        };
        let extensions = wanted(self.spaces).map(|drawn| drawn.spaces(&options.budget)).transpose()?;
        Ok(Report {
            piece: rider.clone(),
            realisable: self.realise.is_some().then_some(drawn.is_some()),
            canonical: wanted(!self.list).map(Configuration::canonical),
            relabellings: relabellings.flatten().map(|all| all.into_iter().map(relabelling).collect()),
            spaces: extensions.as_ref().map(|extensions| extensions.len().to_string()),
            extensions,
            problem_spaces: wanted(self.problem_spaces)
                .map(|drawn| types::problem_spaces(drawn, options))
                .transpose()?,
            drawn,
        })
    }

    fn text(&self, report: &Report, reply: &Reply) -> String {
        let Some(drawn) = &report.drawn else { return "no positions have this recording".into() };
        let entry = |drawn: &Configuration| format!("{}\t{drawn}", drawn.recording());
        let problems = report.problem_spaces.iter().flatten().map(|drawn| format!("  {}", entry(drawn)));
        if self.list {
            let n = reply.n.map(|n| format!("{n}\t")).unwrap_or_default();
            return [n + &entry(drawn)].into_iter().chain(problems).collect::<Vec<_>>().join("\n");
        }
        let mut lines = vec![format!("positions  {drawn}"), format!("recording  {}", drawn.recording())];
        lines.extend(report.canonical.iter().map(|canonical| format!("canonical  {canonical}")));
        if let Some(relabellings) = &report.relabellings {
            lines.push(format!("\nrelabellings: {}", relabellings.len()));
            lines.extend(relabellings.iter().map(|Relabelling { order, recording }| {
                format!(
                    "  {}  {recording}",
                    order.iter().map(|rider| format!("P{rider}")).collect::<Vec<_>>().join(" ")
                )
            }));
        }
        if let Some(extensions) = &report.extensions {
            let generic = types::spaces(&report.piece, drawn.positions().len());
            lines.push(format!("\nspaces: {}, of at most {generic}", extensions.len()));
            lines.extend(extensions.iter().map(|extension| format!("  {extension}")));
        }
        lines.extend(report.problem_spaces.iter().map(|found| format!("\nproblem spaces: {}", found.len())));
        lines.extend(problems);
        lines.join("\n")
    }
}
