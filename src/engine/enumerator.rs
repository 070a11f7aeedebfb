//! The interface of a search that lists placements one at a time.

use std::cmp::Ordering;

use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// The outcome of looking for the next placement.
#[derive(PartialEq, Eq)]
pub(crate) enum Listed {
    Placement,
    /// The search has paused or restarted; ask again.
    NotYet,
    NoMore,
}

/// A search that lists each placement of a model once, in an order that is the same on every run.
pub(crate) trait Enumerator: Send {
    /// Searches on until the next placement, a pause, or the end of the list.
    fn advance(&mut self, budget: &Budget) -> Result<Listed>;

    fn model(&self) -> &Model;

    /// The steps made so far.
    fn steps(&self) -> u64;

    /// The slots of the placement that was found last.
    fn placement(&self) -> &[Slot];

    /// Whether the last placement's preimage under a symmetry is listed before it (`Less`), after it, or is
    /// the same placement. The symmetry maps each slot to its entry in `images`.
    fn compare_image(&self, images: &[Slot]) -> Ordering;

    /// Suggests a known placement, to guide a search that has found none.
    fn prefer(&mut self, _placement: &[Slot]) {}
}

/// Compares the position of another placement in a depth-first search with that of the current one.
///
/// `decisions` is the current path from the root: each node's candidates, and the index of the child taken.
/// At each node the other placement belongs to the child of the first candidate that it `contains`, or to the
/// last child if it contains none. The first node at which the two children differ decides.
pub(super) fn compare_paths<'a>(
    decisions: impl Iterator<Item = (&'a [Slot], usize)>,
    contains: impl Fn(Slot) -> bool,
) -> Ordering {
    let mut orders = decisions.map(|(candidates, choice)| {
        candidates.iter().position(|&slot| contains(slot)).unwrap_or(candidates.len()).cmp(&choice)
    });
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
