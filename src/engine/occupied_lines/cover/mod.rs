//! Decides whether k riders cover a board, by choosing the lines that they occupy.
//!
//! Every target needs an occupied line, and k pieces occupy at most k lines of each family. The cases are the
//! *frames*: the first and last empty column, and the first and last empty row. These four lines bound a box, and
//! any other line meets the box's border at most twice. So k queens on n×n can waste only 8k − 4n + 4 meetings, which is
//! almost nothing when k is near n/2. `node` propagates that bound, and `placement` looks for pieces that occupy
//! the chosen lines.
//!
//! The split into boxes is that of *Hint and Conquer*, as Davies gives it in "The queen domination number
//! γ(Q₃₅) = 19". His cases also fix each family's deficit of occupied lines. Here a deficit counts as waste.

mod clauses;
mod frames;
mod interior;
mod lines;
mod node;
mod placement;

use std::collections::VecDeque;

pub(crate) use clauses::CaseClauses;
use frames::Frame;
use interior::Interior;
use node::{Next, Node, Tables};
use placement::Placer;

use super::Incidence;
use crate::engine::cases::{Cases, Halt, Meter};
use crate::engine::simd::{Isa, Simd, with_isa};
use crate::error::Result;
use crate::model::Slot;
use crate::run::{Budget, Lease};

/// For each piece beyond this many, the search has four times as many cases, up to 2 to the second number. Saved
/// searches depend on both.
const PIECES_OF_WHOLE_BOXES: usize = 4;
const MOST_CASES_LOG: usize = 14;

/// The steps of a node for each word of its sets of points, and beside those. Rough, hand-set values.
const STEPS_PER_WORD: usize = 90;
const STEPS_PER_NODE: usize = 400;

/// The steps to set up a frame, for each point of the board: where the points fill a grid, so that many frames share a box, and
/// where they do not. Then the steps to set up a case. Rough, hand-set values.
const STEPS_PER_POINT_OF_A_GRID: usize = 10;
const STEPS_PER_POINT: usize = 200;
const STEPS_PER_CASE: usize = 500;

/// Tells whether some pieces that cover the board obey the other rules too.
pub(crate) type Acceptance = dyn Fn(&[Slot]) -> bool + Send + Sync;

/// A problem of covering by one kind of rider, with the number of pieces left open.
pub(crate) struct RiderCover {
    pub incidence: Incidence,
    /// For each point, whether it must be on an occupied line.
    pub is_target: Vec<bool>,
    /// For each point, its slot if a piece may stand there.
    pub slots: Vec<Option<Slot>>,
    pub company: Company,
}

/// What the rules say about pieces that share a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Company {
    Free,
    /// No two pieces do.
    Forbidden,
    /// Each piece shares a line with another.
    Paired,
    /// Shared lines join all the pieces.
    Connected,
}

impl RiderCover {
    /// A lower bound on the sum of the deficits. A family's *deficit* is the number of pieces less its number of
    /// occupied lines. The sum is the size of a forest that joins the pieces along each line.
    pub fn least_deficit(&self, pieces: usize) -> usize {
        match self.company {
            Company::Free | Company::Forbidden => 0,
            Company::Paired => pieces.div_ceil(2),
            Company::Connected => pieces.saturating_sub(1),
        }
    }

    /// The same problem with pieces only on these slots, which are ascending.
    pub fn confined_to(&self, slots: &[Slot]) -> Self {
        Self {
            incidence: Incidence { symmetries: Vec::new(), ..self.incidence.clone() },
            is_target: self.is_target.clone(),
            slots: self
                .slots
                .iter()
                .map(|slot| slot.filter(|slot| slots.binary_search(slot).is_ok()))
                .collect(),
            company: self.company,
        }
    }

    /// Whether there are as many points as crossings of a column and a row.
    pub fn is_grid(&self) -> bool {
        self.slots.len() == self.incidence.families[0].len() * self.incidence.families[1].len()
    }

    /// Roughly the steps that [`Self::cases`] takes.
    pub fn setup_steps(&self, pieces: usize) -> u64 {
        let choices = |family: usize| self.incidence.families[family].len().min(pieces + 1).pow(2) / 2;
        let frames = choices(0) * choices(1) / self.incidence.symmetries.len().max(1);
        let steps =
            self.slots.len() * if self.is_grid() { STEPS_PER_POINT_OF_A_GRID } else { STEPS_PER_POINT };
        frames as u64 * steps as u64 + STEPS_PER_CASE as u64 * cases_wanted(pieces) as u64
    }

    /// The cases of a search for exactly so many pieces.
    pub fn cases(&self, pieces: usize, accepts: Box<Acceptance>, budget: &Budget) -> Result<Box<dyn Cases>> {
        self.cases_for(pieces, accepts, Simd::chosen()?, budget)
    }

    pub(super) fn cases_for(
        &self,
        pieces: usize,
        accepts: Box<Acceptance>,
        simd: Simd,
        budget: &Budget,
    ) -> Result<Box<dyn Cases>> {
        let placer = Placer::new(self, pieces, accepts);
        Ok(match self.slots.len().div_ceil(64) {
            ..=4 => Box::new(Search::<4>::new(self, pieces, placer, simd, budget)?),
            5..=12 => Box::new(Search::<12>::new(self, pieces, placer, simd, budget)?),
            _ => Box::new(Search::<{ super::MOST_POINTS / 64 }>::new(self, pieces, placer, simd, budget)?),
        })
    }
}

fn cases_wanted(pieces: usize) -> usize {
    1 << (2 * pieces.saturating_sub(PIECES_OF_WHOLE_BOXES)).min(MOST_CASES_LOG)
}

/// The search, with sets of targets in `WORDS` words.
struct Search<const WORDS: usize> {
    /// The boxes that their roots do not refute.
    boxes: Vec<(Interior, Tables<WORDS>)>,
    cases: Vec<Case>,
    placer: Placer,
    simd: Simd,
    _lease: Lease,
}

/// A box, and the outcomes of its first branchings.
#[derive(Clone, Copy)]
struct Case {
    interior: usize,
    /// The outcomes are the bits of this, from the lowest.
    path: u64,
    depth: u32,
}

impl<const WORDS: usize> Search<WORDS> {
    fn new(problem: &RiderCover, pieces: usize, placer: Placer, simd: Simd, budget: &Budget) -> Result<Self> {
        let (mut boxes, mut open) = (Vec::new(), VecDeque::new());
        let mut lease = budget.lease(0)?;
        for mut interior in Interior::all(problem, pieces, &mut lease, budget)? {
            budget.check()?;
            let mut tables = Tables::of(&interior, problem.least_deficit(pieces));
            if Node::root(&tables).propagate(&tables) {
                lease
                    .grow(size_of::<Node<WORDS>>() + size_of::<[u64; WORDS]>() * problem.incidence.lines())?;
                interior.find_automorphisms();
                tables.automorphisms.clone_from(&interior.automorphisms);
                open.push_back((Case { interior: boxes.len(), path: 0, depth: 0 }, Node::root(&tables)));
                boxes.push((interior, tables));
            }
        }
        // The trees are opened breadth first, so the largest get the most cases.
        let (mut cases, wanted) = (Vec::new(), cases_wanted(pieces));
        let _nodes = budget.lease(wanted * size_of::<Node<WORDS>>())?;
        while let Some((case, mut node)) = open.pop_front() {
            let tables = &boxes[case.interior].1;
            let is_split = cases.len() + open.len() < wanted && case.depth < u64::BITS;
            match if is_split { node.next(tables) } else { Next::Leaf } {
                Next::Refuted => {}
                Next::Leaf => cases.push(case),
                Next::Branch(line) => open.extend([false, true].map(|is_occupied| {
                    let mut child = node.clone();
                    child.decide(tables, line.family(), line.bit(), is_occupied);
                    let path = case.path | u64::from(is_occupied) << case.depth;
                    (Case { path, depth: case.depth + 1, ..case }, child)
                })),
            }
        }
        Ok(Self { boxes, cases, placer, simd, _lease: lease })
    }

    /// Searches a case depth first.
    #[inline(always)]
    fn search(&self, Case { interior, mut path, mut depth }: Case, meter: &mut Meter) -> Result<(), Halt> {
        let (interior, tables) = &self.boxes[interior];
        let mut stack = vec![Node::root(tables)];
        while let Some(node) = stack.last_mut() {
            meter.spend(STEPS_PER_NODE + STEPS_PER_WORD * WORDS)?;
            match node.next(tables) {
                Next::Refuted => _ = stack.pop(),
                Next::Leaf => {
                    for [occupied, empty] in interior.on_the_board([node.occupied(), node.empty()]) {
                        self.placer.search(occupied, empty, meter)?;
                    }
                    stack.pop();
                }
                Next::Branch(line) if depth > 0 => {
                    node.decide(tables, line.family(), line.bit(), path & 1 == 1);
                    (path, depth) = (path >> 1, depth - 1);
                }
                Next::Branch(line) => {
                    let mut other = node.clone();
                    node.decide(tables, line.family(), line.bit(), false);
                    other.decide(tables, line.family(), line.bit(), true);
                    stack.push(other);
                }
            }
        }
        Ok(())
    }
}

impl<const WORDS: usize> Cases for Search<WORDS> {
    fn len(&self) -> usize {
        self.cases.len()
    }

    fn marks(&self) -> (&'static str, Vec<u64>) {
        (
            "boxes",
            self.cases.iter().flat_map(|case| [case.interior as u64, case.path, case.depth.into()]).collect(),
        )
    }

    fn refute(&self, case: usize, meter: &mut Meter) -> Result<(), Halt> {
        with_isa!(self.simd, isa => isa.run(#[inline(always)] || self.search(self.cases[case], meter)))
    }
}
