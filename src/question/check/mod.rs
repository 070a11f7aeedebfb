//! Checks whether a position obeys the rules. It works from the problem alone, with no model, so it is also
//! an independent test of every placement that an engine finds.

mod position;
mod rules;
#[cfg(test)]
mod tests;

use super::{Options, Placement, Verification};
use crate::engine::reference;
use crate::error::{Complaint, Error, Result, field, leave_out};
use crate::problem::{Cell, Lines, Man, Mark, Problem, Rule, Square};
use crate::run::Budget;
use position::Position;
use rules::Examined;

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
    /// The problem's rules that hold.
    pub(crate) obeyed: Vec<Rule>,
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
    /// A piece attacks more or fewer pieces than [`Rule::Attacks`] or [`Rule::AttacksBetween`] asks for.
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
    /// So many pairs of pieces have an attack between them, which [`Rule::Pairs`] forbids.
    Pairs(u64),
    /// A square is covered or guarded too often, or too seldom.
    Covered {
        /// The rule that counts.
        rule: Rule,
        /// The first such square.
        square: Square,
        /// The number of pieces that cover or guard it.
        pieces: u64,
    },
    /// The piece on this square is not needed, as [`Rule::Irredundant`] or [`Rule::Minimal`] asks.
    Needless(Rule, Square),
    /// One more piece keeps the other rules and limits, against [`Rule::Saturated`].
    Unsaturated {
        /// A kind that can be added.
        kind: usize,
        /// The first square on which it can be added.
        square: Square,
    },
    /// A line, or the cells of a quota, have too many pieces or too few. Of one sort of line, only the first is given.
    Quota {
        /// The sort of line, if it is one.
        lines: Option<Lines>,
        /// The first and the last of the open squares, if there are any.
        ends: Option<[Square; 2]>,
        /// The number of pieces on them.
        standing: u64,
    },
    /// The square of a clue is attacked by too many pieces, or too few.
    Clue {
        /// The square of the clue.
        square: Square,
        /// The number of pieces that attack it.
        attackers: u64,
    },
    /// A piece stands on this square, which is not one of the only squares that pieces may use.
    Outside(Square),
    /// A symmetry that must keep the position takes the piece on the first square to the second, where it is missing.
    Asymmetric([Square; 2]),
    /// The weights add up to this, which is not the sum that the optimum asks for.
    Weight(u64),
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

    /// The number of squares that are neither occupied nor attacked. If the problem names target squares, only those
    /// count.
    pub fn safe(&self) -> usize {
        self.unguarded.iter().filter(|&&cell| self.man_on(cell).is_none()).count()
    }

    /// Each of the problem's rules, with whether it holds.
    pub fn rules(&self) -> impl ExactSizeIterator<Item = (Rule, bool)> {
        self.placement.problem.rules.list.iter().map(|rule| (*rule, self.obeyed.contains(rule)))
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
            let mut cells = position.attacked_by(man)?;
            cells.retain(|&cell| self.problem.board.mark(cell) != Mark::Wall);
            Ok(cells)
        };
        self.men.iter().map(attacked).collect()
    }

    /// Checks this placement against the rules of its problem. The time is linear in the number of cells and
    /// in the army's moves. A rule about one piece more or less repeats that for each square.
    ///
    /// # Errors
    /// Fails if the board is past the limit, or if the budget is spent.
    pub fn check(&self, budget: &Budget) -> Result<Verdict> {
        let (problem, geometry) = (&*self.problem, &self.problem.board.geometry);
        // A user's position is checked for these when it is read, so only a faulty engine can break them.
        if !self.men.is_sorted_by(|one, next| one.cell < next.cell)
            || !self.men.iter().all(|&man| problem.board_admits(man))
            || !problem.given.iter().all(|man| self.men.binary_search(man).is_ok())
        {
            return Err(Error::Disagreement("a placement does not fit its board and given pieces".into()));
        }
        problem.check_colours()?;
        let mut examined = Examined::of(problem, &self.men, budget)?;
        let (mut breaches, mut obeyed) = (Vec::new(), Vec::new());
        for &rule in &problem.rules.list {
            let breach = examined.breach_of(rule)?;
            obeyed.extend(breach.is_none().then_some(rule));
            breaches.extend(breach.filter(|breach| !breaches.contains(breach)));
        }
        breaches.extend(examined.breaches_of_limits());
        let outside = self.men.iter().filter(|man| !problem.restrictions.allow(man.cell));
        breaches.extend(outside.map(|man| geometry.square(man.cell)).min().map(Breach::Outside));
        breaches.extend(self.asymmetry()?);
        if let Some((weights, total)) = problem.summands() {
            breaches
                .extend(Some(weights.sum(&self.men)).filter(|&sum| !total.contains(sum)).map(Breach::Weight));
        }
        for (kind, specified) in problem.army.iter().enumerate() {
            let standing = self.men.iter().filter(|man| man.kind == kind).count() as u64;
            breaches
                .extend((!specified.quota.contains(standing)).then_some(Breach::Number { kind, standing }));
        }
        let is_attacked = geometry
            .cells()
            .zip(examined.attackers)
            .map(|(cell, attackers)| attackers > 0 && problem.board.mark(cell) != Mark::Wall);
        let mut verdict = Verdict {
            holds: false,
            breaches,
            verification: Verification::NotAsked,
            placement: self.clone(),
            attacks: examined.attacks,
            unguarded: examined.unguarded,
            obeyed,
            is_attacked: is_attacked.collect(),
        };
        if let Some(score) = problem.rules.score {
            let covered = verdict.covered(score.occupied);
            verdict.breaches.extend((!score.squares.contains(covered)).then_some(Breach::Coverage(covered)));
        }
        Ok(Verdict { holds: verdict.breaches.is_empty(), ..verdict })
    }

    /// The first piece whose image is missing, under some symmetry that must keep the position.
    fn asymmetry(&self) -> Result<Option<Breach>> {
        let geometry = &self.problem.board.geometry;
        let fixing = self.problem.fixing()?;
        let moved = fixing
            .iter()
            .flat_map(|symmetry| self.men.iter().zip(self.men.iter().map(self.problem.mover(symmetry))));
        let missing = moved.filter_map(|(&man, image)| {
            Some([man, image.filter(|image| self.men.binary_search(image).is_err())?])
        });
        Ok(missing.map(|men| men.map(|man| geometry.square(man.cell))).min().map(Breach::Asymmetric))
    }
}
