//! Searches for riders whose variables are the lines of the board, and not its squares.

mod colouring;
mod cover;
mod incidence;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use colouring::{Annealing, Armies, Place};
pub(crate) use cover::{CaseClauses, Company, RiderCover};
pub(crate) use incidence::{Incidence, LineNumber, MOST_FAMILIES, MOST_LINES, MOST_POINTS};
