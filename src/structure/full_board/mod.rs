//! Rooks on a full rectangle, where every two rows are alike and so are every two columns.

mod connected;
mod marked_cells;

use super::rooks::lone_rook;
use super::{Offer, Task};

pub(super) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    lone_rook(task).filter(|kind| kind.reach.leaps.is_empty())?;
    connected::offer(task).or_else(|| marked_cells::offer(task))
}
