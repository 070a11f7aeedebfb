//! Whether a position obeys the rules, from the problem alone.

mod position;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Options, Placement, Verification};
use crate::engine::reference;
use crate::error::{Complaint, Error, Result};
use crate::problem::{Cell, Geometry, Man, Orthodox, Problem, Rule};
use crate::run::Budget;
use position::Position;

/// The reference engine scans all the pieces at each step of each ride.
const MOST_VERIFIED_PIECES: usize = 128;

/// What [`check`] finds. A square is its file and rank, from 1 at the bottom left, and squares sort
/// by file, then by rank.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether there is no breach.
    pub holds: bool,
    /// What fails, the rules first and in their order.
    pub breaches: Vec<Breach>,
    /// Whether a second method confirmed it.
    pub verification: Verification,
    pub(crate) placement: Placement,
    /// From and to, sorted as squares.
    pub(crate) attacks: Vec<[Cell; 2]>,
    /// The targets that nothing attacks, sorted as squares.
    pub(crate) unguarded: Vec<Cell>,
    /// For each cell, whether a piece attacks it.
    pub(crate) is_attacked: Vec<bool>,
}

/// One way in which a position fails. A kind is a place in [`Problem::pieces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Breach {
    /// This rule forbids [`Verdict::attacks`].
    Attacks(Rule),
    /// This rule forbids [`Verdict::unguarded`] squares: [`Rule::Cover`] only the empty ones.
    Unguarded(Rule),
    /// The position is peaceful, but not maximal.
    Room {
        /// A kind that can be added.
        kind: usize,
        /// The first square that takes it.
        square: [u64; 2],
    },
    /// The bishops on these squares stand on one colour.
    Bishops([[u64; 2]; 2]),
    /// The army asks for another number of pieces.
    Number {
        /// Of which kind.
        kind: usize,
        /// How many stand.
        standing: u64,
    },
    /// This many squares are covered, and the optimum is another number.
    Coverage(u64),
}

impl Verdict {
    /// The position that was checked.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// The square of each attacking piece with that of the piece it attacks, sorted.
    pub fn attacks(&self) -> impl ExactSizeIterator<Item = [[u64; 2]; 2]> {
        self.attacks.iter().map(|cells| cells.map(|cell| self.square(cell)))
    }

    /// The squares that nothing attacks, occupied or not, sorted. If targets are named, only those.
    pub fn unguarded(&self) -> impl ExactSizeIterator<Item = [u64; 2]> {
        self.unguarded.iter().map(|&cell| self.square(cell))
    }

    pub(crate) fn square(&self, cell: Cell) -> [u64; 2] {
        square(&self.placement.problem.board.geometry, cell)
    }

    /// The piece on a cell.
    pub(crate) fn man_on(&self, cell: Cell) -> Option<Man> {
        let men = &self.placement.men;
        men.binary_search_by_key(&cell, |man| man.cell).ok().map(|index| men[index])
    }

    /// Asks the reference engine the same.
    fn verify(&self, budget: &Budget) -> Result<Verification> {
        let Placement { problem, men, .. } = &self.placement;
        if !reference::takes(problem) || men.len() > MOST_VERIFIED_PIECES {
            return Ok(Verification::Unavailable(
                "the position is too large for the reference engine".into(),
            ));
        }
        let (mut attacks, mut unguarded) = (self.attacks.clone(), self.unguarded.clone());
        attacks.sort_unstable();
        unguarded.sort_unstable();
        if reference::judge(problem, men, budget)? != (self.holds, attacks, unguarded) {
            return Err(Error::Disagreement("check and reference judge the position differently".into()));
        }
        Ok(Verification::Agreed { first: "check".into(), second: "reference".into() })
    }
}

fn square(geometry: &Geometry, cell: Cell) -> [u64; 2] {
    let position = geometry.position(cell);
    [position.x as u64 + 1, position.y as u64 + 1]
}

/// Checks the given pieces of a problem, as a whole position, against its rules and its army's numbers.
///
/// ```
/// use bezzel::{Options, Setup, check};
///
/// let problem = Setup::parse("4x4")?.given("Qc3,Nb4").position(None)?.problem()?;
/// let verdict = check(&problem, &Options::default())?;
/// assert!(!verdict.holds);
/// assert!(verdict.attacks().eq([[[3, 3], [2, 4]]]));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// The army has an unknown number, an engine is forced, verifying gives another answer, or as for
/// [`Placement::check`].
pub fn check(problem: &Problem, options: &Options) -> Result<Verdict> {
    if problem.unknown.is_some() {
        let complaint = Complaint::new("`check` cannot give a value to k, `max` or `min`");
        return Err(complaint.mend("write a number, or leave the army out").into());
    }
    if options.engine.is_some() {
        return Err(Complaint::new("`check` uses no engine").mend("leave `--engine` out").into());
    }
    let mut problem = problem.clone();
    let men = std::mem::take(&mut problem.given);
    let placement = Placement { problem: Arc::new(problem), men, symmetry: None, chequering: None };
    let mut verdict = placement.check(&options.budget)?;
    if options.verify {
        verdict.verification = verdict.verify(&options.budget)?;
    }
    Ok(verdict)
}

impl Placement {
    /// Checks it against its problem, in time linear in the cells and the army's moves.
    ///
    /// # Errors
    /// The board is past the limit, or the budget is spent.
    pub fn check(&self, budget: &Budget) -> Result<Verdict> {
        let (problem, geometry) = (&*self.problem, &self.problem.board.geometry);
        let mut position = Position::of(self, budget)?;
        let (attacks, is_attacked) = position.attacks()?;
        let unguarded = position.unguarded(&is_attacked)?;
        let bare = unguarded.iter().filter(|&&cell| !position.is_taken(cell)).count();

        let mut breaches = Vec::new();
        for &rule in &problem.rules.list {
            let breach = match rule {
                Rule::Peace | Rule::Maximal if !attacks.is_empty() => Some(Breach::Attacks(rule)),
                Rule::Peace | Rule::Any => None,
                Rule::Cover => (bare > 0).then_some(Breach::Unguarded(rule)),
                Rule::Guard => (!unguarded.is_empty()).then_some(Breach::Unguarded(rule)),
                Rule::Maximal => position
                    .room(&is_attacked)?
                    .map(|Man { cell, kind }| Breach::Room { kind, square: square(geometry, cell) }),
            };
            breaches.extend(breach.filter(|breach| !breaches.contains(breach)));
        }
        if problem.rules.opposite_bishops {
            breaches.extend(self.bishops_on_one_colour().map(Breach::Bishops));
        }
        for (kind, levied) in problem.army.iter().enumerate() {
            let standing = self.men.iter().filter(|man| man.kind == kind).count() as u64;
            breaches.extend((!levied.quota.contains(standing)).then_some(Breach::Number { kind, standing }));
        }
        if let Some(score) = problem.rules.score {
            let missed = if score.occupied { bare } else { unguarded.len() };
            let covered = (problem.targets().count() - missed) as u64;
            breaches.extend((!score.squares.contains(covered)).then_some(Breach::Coverage(covered)));
        }
        Ok(Verdict {
            holds: breaches.is_empty(),
            breaches,
            verification: Verification::NotAsked,
            placement: self.clone(),
            attacks,
            unguarded,
            is_attacked,
        })
    }

    fn bishops_on_one_colour(&self) -> Option<[[u64; 2]; 2]> {
        let pieces = self.pieces();
        let mut bishops = pieces.iter().filter(|(piece, _)| piece.orthodox() == Some(Orthodox::Bishop));
        let mut first = [None; 2];
        bishops.find_map(|&(_, [file, rank])| {
            Some([first[((file + rank) % 2) as usize].replace([file, rank])?, [file, rank]])
        })
    }
}
