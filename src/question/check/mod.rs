//! Checks whether a position obeys the rules. It works from the problem alone, with no model, so it is also
//! an independent test of every placement that an engine finds.

mod position;
#[cfg(test)]
mod tests;

use super::{Options, Placement, Verification};
use crate::algebra::{CompactSort, DisjointSets};
use crate::engine::reference;
use crate::error::{Complaint, Error, Result, field, leave_out};
use crate::problem::{Cell, Man, Piece, Problem, Rule, Square};
use crate::run::Budget;
use position::Position;

/// The reference engine verifies a check of at most this many pieces, since it scans all of them at each step
/// of each ride.
const MOST_VERIFIED_PIECES: usize = 128;

/// The answer of [`check`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the position obeys all the rules, and so has no breaches.
    pub holds: bool,
    /// The ways in which the position fails. Breaches of the problem's rules come first, in the order of
    /// those rules.
    pub breaches: Vec<Breach>,
    /// Whether a second method confirmed the verdict.
    pub verification: Verification,
    pub(crate) placement: Placement,
    /// The cell of each attacker and of its victim, in the order of their squares.
    pub(crate) attacks: Vec<[Cell; 2]>,
    /// The target cells that nothing attacks, in the order of their squares.
    pub(crate) unguarded: Vec<Cell>,
    /// For each cell, whether a piece attacks it.
    pub(crate) is_attacked: Vec<bool>,
}

/// One way in which a position fails. A `kind` is an index into [`Problem::pieces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Breach {
    /// Some pieces attack each other, which this rule forbids. [`Verdict::attacks`] lists them.
    Attacks(Rule),
    /// The piece on the first square attacks the piece on the second, which this rule forbids. There may be
    /// more such attacks.
    Attack(Rule, [Square; 2]),
    /// A piece attacks more or fewer pieces than [`Rule::Attacks`] asks for.
    Victims {
        /// Where the first such piece stands.
        square: Square,
        /// The number of pieces that it attacks.
        victims: u64,
    },
    /// A region has too many pieces, or too few.
    Region {
        /// The index of the region. Regions are in the order of their first cells.
        region: usize,
        /// The number of pieces in the region.
        standing: u64,
    },
    /// Some squares are not attacked, which this rule forbids. [`Verdict::unguarded`] lists them. Under
    /// [`Rule::Cover`], only the empty ones are at fault.
    Unguarded(Rule),
    /// No piece attacks another, but the position is not maximal: one more piece fits.
    Room {
        /// A kind that can be added.
        kind: usize,
        /// The first square on which it can be added.
        square: Square,
    },
    /// No chain of attacks joins the pieces on these squares, as [`Rule::Connected`] asks. It is `None` if there
    /// is no piece at all.
    Disconnected(Option<[Square; 2]>),
    /// The bishops on these squares stand on one colour.
    Bishops([Square; 2]),
    /// The position has more or fewer pieces of some kind than the army asks for.
    Number {
        /// The kind whose number is wrong.
        kind: usize,
        /// The number of pieces of that kind on the board.
        standing: u64,
    },
    /// The position covers this many squares, which is not the number that the optimum asks for.
    Coverage(u64),
}

impl Verdict {
    /// The position that was checked.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// Each attack, as the square of the attacker and the square of its victim, in sorted order. Attacks on
    /// blockers are left out.
    pub fn attacks(&self) -> impl ExactSizeIterator<Item = [Square; 2]> {
        self.attacks.iter().map(|cells| cells.map(|cell| self.square(cell)))
    }

    /// The squares that nothing attacks, whether occupied or not, in sorted order. If the problem names
    /// target squares, only those are listed.
    pub fn unguarded(&self) -> impl ExactSizeIterator<Item = Square> {
        self.unguarded.iter().map(|&cell| self.square(cell))
    }

    pub(crate) fn square(&self, cell: Cell) -> Square {
        self.placement.problem.board.geometry.square(cell)
    }

    /// The piece on a cell.
    pub(crate) fn man_on(&self, cell: Cell) -> Option<Man> {
        let men = &self.placement.men;
        men.binary_search_by_key(&cell, |man| man.cell).ok().map(|index| men[index])
    }

    /// The number of target squares that are attacked. If `occupied` is set, the occupied ones count too.
    pub(crate) fn covered(&self, occupied: bool) -> u64 {
        let missed = self.unguarded.iter().filter(|&&cell| !occupied || self.man_on(cell).is_none());
        (self.placement.problem.targets().count() - missed.count()) as u64
    }

    /// Has the reference engine check the same position, and compares the verdicts.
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
        if reference::check_position(problem, men, budget)? != (self.holds, attacks, unguarded) {
            return Err(Error::Disagreement("check and reference judge the position differently".into()));
        }
        Ok(Verification::Agreed { first: "check".into(), second: "reference".into() })
    }
}

/// Checks a position against the rules and the army's numbers. The position consists of the problem's given
/// pieces.
///
/// ```
/// use bezzel::{Options, Setup, check};
///
/// let problem = Setup::parse("4x4")?.given("Qc3,Nb4").position(None)?.problem()?;
/// let verdict = check(&problem, &Options::default())?;
/// assert!(!verdict.holds);
/// assert!(verdict.attacks().map(|[from, to]| format!("{from}-{to}")).eq(["c3-b4"]));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the army has an unknown number, if an engine is forced, or if verifying gives another answer, and
/// otherwise as [`Placement::check`] does. A position that breaks the rules is not an error.
pub fn check(problem: &Problem, options: &Options) -> Result<Verdict> {
    if problem.unknown.is_some() {
        let complaint = Complaint::new("`check` cannot give a value to k, `max` or `min`");
        return Err(complaint.about("army").mend("write a number, or leave the army out").into());
    }
    if options.engine.is_some() {
        return Err(Complaint::new("`check` uses no engine")
            .about("engine")
            .mend(leave_out(field("engine")))
            .into());
    }
    let mut problem = problem.clone();
    let men = std::mem::take(&mut problem.given);
    let placement = Placement::new(problem, men);
    let mut verdict = placement.check(&options.budget)?;
    if options.verify {
        verdict.verification = verdict.verify(&options.budget)?;
    }
    Ok(verdict)
}

impl Placement {
    /// For each piece, the cells that it attacks.
    pub(crate) fn reaches(&self, budget: &Budget) -> Result<Vec<Vec<Cell>>> {
        let mut position = Position::of(&self.problem, &self.men, budget)?;
        let attacked = |&man: &Man| {
            let mut cells = Vec::new();
            position.for_each_attacked(man, |cell, _| cells.push(cell))?;
            cells.sort_unstable();
            cells.dedup();
            Ok(cells)
        };
        self.men.iter().map(attacked).collect()
    }

    /// Checks this placement against the rules of its problem. The time is linear in the number of cells and
    /// in the army's moves.
    ///
    /// # Errors
    /// Fails if the board is past the limit, or if the budget is spent.
    pub fn check(&self, budget: &Budget) -> Result<Verdict> {
        let (problem, geometry) = (&*self.problem, &self.problem.board.geometry);
        // A user's position is checked for these when it is read, so only a faulty engine can break them.
        if !self.men.is_sorted_by(|one, next| one.cell < next.cell)
            || !self.men.iter().all(|&man| problem.admits(man))
            || !problem.given.iter().all(|man| self.men.binary_search(man).is_ok())
        {
            return Err(Error::Disagreement("a placement does not fit its board and given pieces".into()));
        }
        problem.check_colours()?;
        let mut position = Position::of(problem, &self.men, budget)?;
        let (attacks, is_attacked) = position.attacks()?;
        let unguarded = position.unguarded(&is_attacked)?;
        let empty_unguarded = unguarded.iter().filter(|&&cell| !position.is_taken(cell)).count();

        let squares = |cells: [Cell; 2]| cells.map(|cell| geometry.square(cell));
        let mut breaches = Vec::new();
        for &rule in &problem.rules.list {
            let breach = match rule {
                Rule::Peace | Rule::Maximal if !attacks.is_empty() => Some(Breach::Attacks(rule)),
                Rule::Peace | Rule::Any => None,
                Rule::KindPeace => {
                    self.attack_on_a_kind(budget)?.map(|cells| Breach::Attack(rule, squares(cells)))
                }
                Rule::ColourPeace => {
                    let side = |cell| position.piece_on(cell).map(Piece::side);
                    let hostile = attacks.iter().find(|&&[from, to]| side(from) != side(to));
                    hostile.map(|&cells| Breach::Attack(rule, squares(cells)))
                }
                Rule::Attacks(number) => self
                    .first_with_wrong_victims(&attacks, number)
                    .map(|(cell, victims)| Breach::Victims { square: geometry.square(cell), victims }),
                Rule::Connected => self.disconnection(&attacks),
                Rule::Cover => (empty_unguarded > 0).then_some(Breach::Unguarded(rule)),
                Rule::Guard => (!unguarded.is_empty()).then_some(Breach::Unguarded(rule)),
                Rule::Maximal => position
                    .addable_piece(&is_attacked)?
                    .map(|Man { cell, kind }| Breach::Room { kind, square: geometry.square(cell) }),
            };
            breaches.extend(breach.filter(|breach| !breaches.contains(breach)));
        }
        if problem.rules.opposite_bishops {
            breaches.extend(
                problem.bishops().filter_map(|kind| self.bishops_on_one_colour(kind)).map(Breach::Bishops),
            );
        }
        breaches.extend(self.region_breaches());
        for (kind, specified) in problem.army.iter().enumerate() {
            let standing = self.men.iter().filter(|man| man.kind == kind).count() as u64;
            breaches
                .extend((!specified.quota.contains(standing)).then_some(Breach::Number { kind, standing }));
        }
        let mut verdict = Verdict {
            holds: false,
            breaches,
            verification: Verification::NotAsked,
            placement: self.clone(),
            attacks,
            unguarded,
            is_attacked,
        };
        if let Some(score) = problem.rules.score {
            let covered = verdict.covered(score.occupied);
            verdict.breaches.extend((!score.squares.contains(covered)).then_some(Breach::Coverage(covered)));
        }
        Ok(Verdict { holds: verdict.breaches.is_empty(), ..verdict })
    }

    /// The first two bishops of a kind that stand on the same colour.
    fn bishops_on_one_colour(&self, kind: usize) -> Option<[Square; 2]> {
        let geometry = &self.problem.board.geometry;
        let mut bishops: Vec<Cell> =
            self.men.iter().filter(|man| man.kind == kind).map(|man| man.cell).collect();
        bishops.compact_sort_by_key(|&cell| geometry.position(cell));
        let mut first = vec![None; geometry.shades()];
        let alike =
            bishops.into_iter().find_map(|cell| Some([first[geometry.shade(cell)].replace(cell)?, cell]));
        alike.map(|cells| cells.map(|cell| geometry.square(cell)))
    }

    /// The first attack on a piece's own kind, with the other kinds taken off the board.
    fn attack_on_a_kind(&self, budget: &Budget) -> Result<Option<[Cell; 2]>> {
        for kind in 0..self.problem.army.len() {
            let men: Vec<Man> = self.men.iter().copied().filter(|man| man.kind == kind).collect();
            if let Some(&attack) = Position::of(&self.problem, &men, budget)?.attacks()?.0.first() {
                return Ok(Some(attack));
            }
        }
        Ok(None)
    }

    /// The first piece that does not attack exactly `number` others, with the number that it does attack.
    fn first_with_wrong_victims(&self, attacks: &[[Cell; 2]], number: u32) -> Option<(Cell, u64)> {
        let geometry = &self.problem.board.geometry;
        let victims = |cell: Cell| {
            let first =
                attacks.partition_point(|[from, _]| geometry.position(*from) < geometry.position(cell));
            (cell, attacks[first..].iter().take_while(|[from, _]| *from == cell).count() as u64)
        };
        let men = self.men.iter().filter(|man| !self.problem.army[man.kind].piece.is_blocker());
        let wrong = men.map(|man| victims(man.cell)).filter(|&(_, victims)| victims != u64::from(number));
        wrong.min_by_key(|&(cell, _)| geometry.position(cell))
    }

    /// The first piece, with the first that no chain of attacks joins to it.
    fn disconnection(&self, attacks: &[[Cell; 2]]) -> Option<Breach> {
        let Problem { board, army, .. } = &*self.problem;
        let mut sets = DisjointSets::new(board.geometry.size());
        attacks.iter().for_each(|[from, to]| sets.join(from.0 as u32, to.0 as u32));
        let mut cells = self.men.iter().filter(|man| !army[man.kind].piece.is_blocker()).map(|man| man.cell);
        let Some(first) = cells.next() else { return Some(Breach::Disconnected(None)) };
        let other = cells.find(|cell| sets.root(cell.0 as u32) != sets.root(first.0 as u32))?;
        Some(Breach::Disconnected(Some([first, other].map(|cell| board.geometry.square(cell)))))
    }

    /// A breach for each region that has the wrong number of pieces.
    fn region_breaches(&self) -> Vec<Breach> {
        let Some(regions) = &self.problem.regions else { return Vec::new() };
        let mut numbers = vec![0; regions.names.len()];
        self.men
            .iter()
            .filter_map(|man| regions.region_of[man.cell.0])
            .for_each(|home| numbers[home as usize] += 1);
        let wrong =
            numbers.into_iter().enumerate().filter(|&(_, standing)| standing != u64::from(regions.pieces));
        wrong.map(|(region, standing)| Breach::Region { region, standing }).collect()
    }
}
