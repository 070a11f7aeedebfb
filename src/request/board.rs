//! From the fields that give a board to its setup.

use super::{Request, Source};
use crate::error::{Complaint, Error, Result};
use crate::read::Setup;

pub(super) fn missing(name: &'static str, mend: &str) -> Error {
    Complaint::new(format!("the {name} is missing")).about(name).mend(mend).into()
}

pub(super) fn unopened(name: &'static str) -> Error {
    Complaint::new("no file can be opened here").about(name).into()
}

impl Request {
    pub(super) fn setup(&self) -> Result<Setup> {
        let legend = self.legend.join(",");
        let setup = match &self.board {
            None => Err(missing("board", "write a size such as 8x8, or rows joined by `/`")),
            Some(Source::Typed(text)) => Setup::parse_with_legend(text, &legend),
            Some(Source::Contents { text, name }) => {
                Setup::from_drawing_with_legend(text, &legend).map_err(|error| match name {
                    Some(name) => error.in_file(name),
                    None => error,
                })
            }
            Some(Source::File(_)) => Err(unopened("board")),
        };
        setup.map_err(|error| error.about("board"))
    }
}
