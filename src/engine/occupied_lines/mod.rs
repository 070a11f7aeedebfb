//! Searches for riders whose variables are the lines of the board, and not its squares.

mod colouring;
mod cover;
mod incidence;

pub(crate) use colouring::{Annealing, Armies, Place};
pub(crate) use cover::{Company, RiderCover};
pub(crate) use incidence::{Incidence, LineNumber, MOST_FAMILIES, MOST_LINES, MOST_POINTS};
