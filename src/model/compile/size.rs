//! The limits on the size of a model, and the memory that is set aside for it.

use crate::error::{Complaint, Result};
use crate::model::Cover;
use crate::problem::{Problem, Reach, Rule};
use crate::run::{Budget, Lease};

pub(crate) const MOST_CELLS: usize = 1 << 20;
const MOST_SLOTS: usize = 1 << 22;
/// The limit on the entries of each sort of constraint, such as the slots times the moves that may reach
/// them.
const MOST_ENTRIES: usize = 1 << 27;

/// The memory of a line beside its slots: its copies, and a vertex and a step if the lines engine looks at
/// it. Like the sizes below, this is a rough, hand-set value that allows for the copies that planning makes.
pub(super) const BYTES_PER_LINE: usize = 800;

/// The memory of a cell, which is the index of its first slot.
const BYTES_PER_CELL: u64 = 4;

/// The memory of a slot with its images under the orders and symmetries, or of a cover beside its entries.
const BYTES_PER_SLOT_OR_COVER: u64 = 200;

/// The memory of one entry of a constraint.
const BYTES_PER_ENTRY: usize = 24;

/// An empty cover or ray takes as much memory as this many entries.
pub(super) const ENTRIES_PER_LIST: usize = 8;

/// The entries of the constraints that are made from lines of sight. Their number is hard to predict, so it is
/// checked as it grows.
pub(super) struct Entries<'a> {
    number: usize,
    pub lease: Lease,
    pub budget: &'a Budget,
}

impl<'a> Entries<'a> {
    pub fn new(lease: Lease, budget: &'a Budget) -> Self {
        Self { number: 0, lease, budget }
    }

    /// Counts a new list against the limit on entries, and sets memory aside for it.
    pub fn reserve(&mut self, length: usize) -> Result<()> {
        self.add(ENTRIES_PER_LIST + length)
    }

    pub fn reserve_for(&mut self, covers: &[Cover]) -> Result<()> {
        self.add(
            covers
                .iter()
                .map(|cover| ENTRIES_PER_LIST * (1 + cover.rays.len()) + cover.slots().count())
                .sum(),
        )
    }

    pub fn add(&mut self, entries: usize) -> Result<()> {
        self.number = within("slots on lines of sight", self.number as u64 + entries as u64, MOST_ENTRIES)?;
        self.lease.grow(BYTES_PER_ENTRY * entries)?;
        self.budget.check()
    }
}

/// Returns `number`, or refuses the problem if that is past the limit.
fn within(what: &str, number: u64, limit: usize) -> Result<usize> {
    let cause = || format!("the problem is too large: it has {number} {what}, and the limit is {limit}");
    (number <= limit as u64).then_some(number as usize).ok_or_else(|| Complaint::new(cause()).past_limit())
}

/// The memory that the model will take. It refuses a problem past the limits before anything is built.
pub(super) fn footprint(problem: &Problem, all: &Reach) -> Result<usize> {
    let cells = within("cells", problem.board.geometry.size() as u64, MOST_CELLS)?;
    let open = problem.board.tally(|mark| !mark.is_closed());
    let slots = within("slots (open cells times kinds)", (open * problem.army.len()) as u64, MOST_SLOTS)?;
    let moves = problem.army.iter().map(|kind| &kind.reach);
    let moves: usize = moves.map(|moves| moves.leaps.len() + moves.rides.len() / 2).sum();
    let constraint_size = within("conflicts (slots times moves)", slots as u64 * moves as u64, MOST_ENTRIES)?;
    // A cover lists every slot that reaches its square, so each ride counts as a whole line.
    let ridden = |step| (problem.board.geometry.longest_line(step) * problem.army.len()) as u64;
    let reach = all
        .lines()
        .chain(all.hops.iter().copied())
        .map(ridden)
        .fold((moves + 2 * problem.army.len()) as u64, u64::saturating_add);
    let covers = if problem.rules.has(Rule::Maximal) {
        slots + open
    } else {
        open * usize::from(problem.rules.want_covers() || problem.rules.has(Rule::Irredundant))
    };
    let guards = within(
        "guards (squares times what reaches them)",
        reach.saturating_mul(covers as u64),
        MOST_ENTRIES,
    )?;
    let bytes = BYTES_PER_CELL * cells as u64
        + BYTES_PER_SLOT_OR_COVER * (slots + covers) as u64
        + BYTES_PER_ENTRY as u64 * (constraint_size + guards) as u64;
    Ok(bytes.try_into().unwrap_or(usize::MAX))
}
