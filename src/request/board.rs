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
        self.requires("from", &["cells"])?;
        self.excludes("cells", &["legend"])?;
        let setup = self.read_board().map_err(|error| error.about("board"))?;
        let Some(columns) = &self.permutation else { return Ok(setup) };
        let values = self.numbers()?.filter(|values| values.each().nth(1).is_none());
        setup.permutation_at(columns, values.and_then(|values| values.each().next()))
    }

    fn read_board(&self) -> Result<Setup> {
        let read = |text, otherwise: fn(&str, &str) -> Result<Setup>| match &self.cells {
            Some(order) => Setup::from_cells(text, order, self.from),
            None => otherwise(text, &self.legend.join(",")),
        };
        match &self.board {
            None => Err(missing("board", "write a size such as 8x8, or rows joined by `/`")),
            Some(Source::Typed(text)) => read(text, Setup::parse_with_legend),
            Some(Source::Contents { text, name }) => {
                read(text, Setup::from_drawing_with_legend).map_err(|error| match name {
                    Some(name) => error.in_file(name),
                    None => error,
                })
            }
            Some(Source::File(_)) => Err(unopened("board")),
        }
    }
}
