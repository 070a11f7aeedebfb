//! A rook that also leaps. Its placements are permutations in which some differences are forbidden.

pub(super) mod chains;
pub(super) mod used_columns;

use super::rooks::lone_rook;
use super::{Offer, Task};
use crate::problem::Kind;

pub(super) fn offers<'a>(task: &Task<'a>) -> impl Iterator<Item = Offer<'a>> {
    chains::offer(task).into_iter().chain(used_columns::offer(task))
}

fn peaceful_rook<'a>(task: &Task<'a>) -> Option<&'a Kind> {
    lone_rook(task).filter(|_| task.problem.rules.are_peace_alone())
}
