//! The table of types by riders and lines, between its bounds.

use super::{Rider, Types, count};
use crate::error::Result;
use crate::problem::Orthodox;
use crate::question::Options;

/// The answer of [`table`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// By riders, then by lines.
    pub rows: Vec<TableRow>,
}

/// One entry of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableRow {
    /// The number of riders.
    pub riders: usize,
    /// The number of lines.
    pub lines: usize,
    /// With the lines in general position.
    pub generic: Types,
    /// For four lines, with those of the queen.
    pub queen: Option<Types>,
}

/// The types and their bounds, for up to so many riders and lines.
///
/// # Errors
/// As for [`count`].
pub fn table(riders: usize, lines: usize, options: &Options) -> Result<Table> {
    let queen = Rider::try_from(&Orthodox::Queen.piece())?;
    let row = |(riders, lines)| {
        let generic = count(&Rider::generic(lines)?, riders, options)?;
        let queen = (lines == queen.lines()).then(|| count(&queen, riders, options)).transpose()?;
        Ok(TableRow { riders, lines, generic, queen })
    };
    // The largest entry goes first, so that one past a limit is refused at once.
    let entries = (1..=riders).rev().flat_map(|riders| (1..=lines).rev().map(move |lines| (riders, lines)));
    let mut rows = entries.map(row).collect::<Result<Vec<_>>>()?;
    rows.reverse();
    Ok(Table { rows })
}
