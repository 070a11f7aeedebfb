//! One file for each command. Each reads and checks its input, and returns the work that is left, so
//! that bad input is refused before a checkpoint is opened or a job is queued.

mod check;
pub(super) mod compose;
mod count;
mod explain;
pub(super) mod export;
mod formula;
mod list;
mod optimum;
pub(super) mod pieces;
pub(super) mod poly;
mod riders;
mod rooks;
mod show;
mod symmetry;
mod types;

use super::session::{Session, Work};
use super::values::choice;
use super::{Command, Request};
use crate::error::{Result, field, phrase};
use crate::question::Goal;
use crate::write::Format;

pub(super) fn prepare<'a>(session: &Session<'a>) -> Result<Work<'a>> {
    let &Request { command, least, occupied, safe, .. } = session.request;
    match command {
        Command::Count => count::prepare(session),
        Command::Poly => poly::prepare(session),
        Command::Symmetry => symmetry::prepare(session),
        Command::List => list::prepare(session),
        Command::Max => optimum::prepare(session, Goal::Max),
        Command::Min => optimum::prepare(session, Goal::Min),
        Command::Coverage if safe => optimum::prepare(session, Goal::Safe { least }),
        Command::Coverage => optimum::prepare(session, Goal::Coverage { least, occupied }),
        Command::Check => check::prepare(session),
        Command::Compose => compose::prepare(session),
        Command::Rooks => rooks::prepare(session),
        Command::Explain => explain::prepare(session),
        Command::Formula => formula::prepare(session),
        Command::Types => types::prepare(session),
        Command::Export => export::prepare(session),
        Command::Show => show::prepare(session),
        Command::Pieces => pieces::prepare(session),
    }
}

/// For a command that counts nothing. It takes these flags so that it can stand in for one that does.
fn warn_of_unused_methods(session: &Session) {
    let Request { command, engine, verify, .. } = session.request;
    for (name, _) in
        [("engine", engine.is_some()), ("verify", *verify)].iter().filter(|(_, is_given)| *is_given)
    {
        session.warn(phrase![format!("`{command}` counts nothing, so "), field(name), " changes nothing"]);
    }
}

impl Request {
    /// How a polynomial or a formula is to be written.
    ///
    /// # Errors
    /// `format` names none of the [`Format`]s.
    pub fn algebra_format(&self) -> Result<Format> {
        match &self.format {
            _ if self.triangle => Ok(Format::Oeis),
            Some(name) => choice("format", name, Format::ALL, Format::name),
            None => Ok(Format::Text),
        }
    }
}
