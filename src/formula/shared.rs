//! Proved formulas that the counts of a range of boards share.
//!
//! Each board is taken as a member of a family in n. Nothing says how many more members will be asked for, so a
//! family's formula is made once its members have cost as much as the formula would. That at most doubles the least
//! possible cost, as in the ski-rental problem. The constants here only choose between exact methods. All are rough
//! hand-set values, unless they say otherwise.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::BigUint;
use num_integer::Integer;

use super::clusters::SmallBoards;
use super::flats::{Flats, rectangle};
use super::strip::Strip;
use super::{BoxFamily, Length, Proof, is_uniform, term};
use crate::algebra::{Polynomial, Powers};
use crate::error::Result;
use crate::problem::{Board, Geometry, Glue, Kind, Problem, Symmetry, Tiling, Vector};
use crate::run::Budget;

/// So many accounts of families are kept, and so many counts.
const MOST_KEPT: usize = 128;

/// For the flats, a board is a strip of fixed height if it is at most this high and more than so many times
/// as long.
const HIGHEST_STRIP: usize = 100;
const STRIP_ASPECT: usize = 10;
/// The largest slope or constant with which a side is written as linear in n. Periods grow with the slope.
const LARGEST_COEFFICIENT: usize = 8;

/// For a few pieces a transfer matrix is small up to this height, and pays on a board at least so many times as long.
const HIGHEST_TRANSFER: usize = 8;
const TRANSFER_ASPECT: usize = 100;
/// The numbers of pieces for such a matrix. With fewer the flats are quicker, and with more it is large.
const TRANSFER_PIECES: RangeInclusive<usize> = 4..=8;
/// The steps to prove that matrix's formula for a strip of no height, and the factor for each row. Fitted to queens on
/// 7 and 8 rows.
const TRANSFER_STEPS: f64 = 3e3;
const TRANSFER_GROWTH: f64 = 5.0;

/// Any other strip's proof is tried on a board so many times as long as high, once so many lengths have been counted,
/// in at least so many steps. It may take as many steps as they did, and is tried again when those have grown by this
/// factor.
const LEAST_ASPECT: u64 = 6;
const FEWEST_LENGTHS: usize = 4;
const FEWEST_STEPS: f64 = 3e7;
const RETRY_GROWTH: f64 = 4.0;

/// What has been proved so far, and what the counts without a proof have cost. Clones share their state.
#[derive(Clone, Default)]
pub(crate) struct Formulas {
    accounts: Arc<Mutex<Vec<Account>>>,
    small_boards: Arc<Mutex<SmallBoards>>,
    counts: Arc<Mutex<Vec<(Problem, Polynomial)>>>,
    /// The totals on oblongs, each under the same problem with rows and columns swapped.
    transposed: Arc<Mutex<Vec<(Problem, BigUint)>>>,
}

/// A method of proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Flats,
    Transfer,
}

/// A board as the member n of a family, with a way to prove that family's formula.
pub(crate) struct Member {
    family: BoxFamily,
    pub way: Way,
    n: u64,
}

struct Account {
    family: BoxFamily,
    way: Way,
    formula: Option<Arc<Formula>>,
    /// The members that have been counted in other ways, and their steps.
    members: usize,
    spent: f64,
    /// The most steps within which a proof has failed. It is infinite if the proof had no limit.
    failed_within: f64,
}

enum Formula {
    Flats(Flats),
    Transfer(Proof),
}

impl std::fmt::Debug for Formulas {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Formulas").finish_non_exhaustive()
    }
}

impl Formulas {
    pub fn small_boards(&self) -> MutexGuard<'_, SmallBoards> {
        self.small_boards.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The chess polynomial of a problem, if it has been kept for a formula to be interpolated from.
    pub fn recall(&self, problem: &Problem) -> Option<Polynomial> {
        let counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.iter().find(|(own, _)| own == problem).map(|(_, polynomial)| polynomial.clone())
    }

    pub fn remember(&self, problem: &Problem, polynomial: Polynomial) {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.retain(|(own, _)| own != problem);
        counts.truncate(MOST_KEPT);
        counts.insert(0, (problem.clone(), polynomial));
    }

    /// A problem's total by `count`, unless it has been counted with rows and columns swapped, as in an array.
    pub fn total(&self, problem: &Problem, count: &dyn Fn() -> Result<BigUint>) -> Result<BigUint> {
        let Some(swapped) = transposed(problem) else { return count() };
        let kept = || self.transposed.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|(own, _)| own == problem).map(|(_, total)| total.clone());
        let total = known.map_or_else(count, Ok)?;
        let mut kept = kept();
        kept.truncate(MOST_KEPT);
        kept.insert(0, (swapped, total.clone()));
        Ok(total)
    }

    fn with_account<T>(
        &self,
        Member { family, way, .. }: &Member,
        action: impl FnOnce(&mut Account) -> T,
    ) -> T {
        let mut accounts = self.accounts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = accounts.iter().position(|account| account.way == *way && account.family == *family);
        let new = || Account {
            family: family.clone(),
            way: *way,
            formula: None,
            members: 0,
            spent: 0.0,
            failed_within: 0.0,
        };
        let mut account = known.map_or_else(new, |index| accounts.remove(index));
        let result = action(&mut account);
        accounts.truncate(MOST_KEPT);
        accounts.insert(0, account);
        result
    }

    /// Notes the steps of counting a member without its formula.
    pub fn charge(&self, member: &Member, steps: f64) {
        self.with_account(member, |account| {
            (account.members, account.spent) = (account.members + 1, account.spent + steps)
        });
    }

    /// The steps of the formula that the earlier members have not paid for, or `None` if it is not to be tried.
    pub fn price(&self, member: &Member) -> Option<f64> {
        self.with_account(member, |account| match (&account.formula, member.steps()) {
            (Some(_), _) => Some(0.0),
            (None, Some(steps)) => {
                account.failed_within.is_finite().then_some((steps - account.spent).max(0.0))
            }
            (None, None) => {
                let is_due = account.spent >= FEWEST_STEPS.max(RETRY_GROWTH * account.failed_within);
                (is_due && account.members >= FEWEST_LENGTHS && member.n >= LEAST_ASPECT * member.height())
                    .then_some(0.0)
            }
        })
    }

    /// The member's chess polynomial, by a formula that is proved now if it has not been. A transfer matrix gives
    /// only the total, unless the army's numbers are exact. Returns `None` if there is no proof.
    pub fn count(&self, member: &Member, budget: &Budget) -> Result<Option<Polynomial>> {
        let (mut formula, spent) =
            self.with_account(member, |account| (account.formula.clone(), account.spent));
        if formula.is_none() {
            let most_steps = if member.steps().is_some() { f64::INFINITY } else { spent };
            formula = member.prove(most_steps, budget)?.map(Arc::new);
            self.with_account(member, |account| {
                account.formula.clone_from(&formula);
                if formula.is_none() {
                    account.failed_within = most_steps;
                }
            });
        }
        match formula.as_deref() {
            None => Ok(None),
            Some(Formula::Flats(flats)) => flats.polynomial(member.n, budget).map(Some),
            Some(Formula::Transfer(proof)) => {
                let powers = exact_numbers(&member.family.problem.army).unwrap_or_default();
                Ok(Some(Polynomial::monomial(powers, term(&proof.series, member.n, budget)?.into_parts().1)))
            }
        }
    }
}

/// The same problem with rows and columns swapped, if it is on a bare, flat oblong and has the same count there.
fn transposed(problem: &Problem) -> Option<Problem> {
    let geometry = &problem.board.geometry;
    let is_oblong =
        geometry.is_rectangle() && geometry.glue == Glue::Flat && geometry.rows() != geometry.columns();
    (is_oblong && is_uniform(problem) && problem.is_about_attacks_alone()).then_some(())?;
    let square = Problem { board: Board::open(Geometry::flat(2, 2)), ..problem.clone() };
    let swaps_axes = |symmetry: &Symmetry| symmetry.turn.of(Vector { x: 1, y: 0 }.into()).x() == 0;
    let board = Board::open(Geometry::flat(geometry.columns(), geometry.rows()));
    square.symmetries().iter().any(swaps_axes).then_some(Problem { board, ..square })
}

fn exact_numbers(army: &[Kind]) -> Option<Powers> {
    let exact =
        |kind: &Kind| u32::try_from(kind.quota.least).ok().filter(|_| kind.quota.least == kind.quota.most);
    army.iter().map(exact).collect()
}

impl Member {
    /// The families of a problem that have a method of proof.
    pub fn all_of(problem: &Problem, needs_every_term: bool) -> Vec<Self> {
        let geometry = &problem.board.geometry;
        let (sides, mut members) = (geometry.sides(), Vec::new());
        if geometry.tiling != Tiling::Squares || geometry.size() == 0 || !is_uniform(problem) {
            return members;
        }
        let member = |way, n: usize, length: &dyn Fn(i64) -> Length| {
            let family = BoxFamily::like(problem, sides.iter().map(|&side| length(side as i64)).collect());
            Self { family, way, n: n as u64 }
        };
        let (short, long) =
            sides.iter().fold((usize::MAX, 0), |(short, long), &side| (side.min(short), side.max(long)));
        if let Some(n) = family_parameter(short, long).filter(|_| rectangle::suits(problem)) {
            let n_signed = n as i64;
            let linear = |side: i64| {
                let slope = if side >= n_signed { (side + n_signed / 2) / n_signed } else { 0 };
                Length { slope, start: side - slope * n_signed }
            };
            members.push(member(Way::Flats, n, &linear));
        }
        let is_strip = sides.iter().filter(|&&side| side == long).count() == 1;
        if is_strip && (!needs_every_term || exact_numbers(&problem.army).is_some()) {
            let length =
                |side: i64| if side == long as i64 { Length::N } else { Length::fixed(side as usize) };
            members.push(member(Way::Transfer, long, &length));
        }
        members
    }

    /// The longest of the sides that do not grow.
    fn height(&self) -> u64 {
        self.family.sides.iter().map(|side| side.start.unsigned_abs()).max().unwrap_or(0)
    }

    /// The estimated steps of the proof, if they can be foreseen.
    fn steps(&self) -> Option<f64> {
        let problem = &self.family.problem;
        if self.way == Way::Flats {
            return Some(rectangle::cost(&self.family));
        }
        let height = self.height() as usize;
        let pieces = exact_numbers(&problem.army)?
            .into_iter()
            .map(|number| number as usize)
            .fold(0, usize::saturating_add);
        let is_small =
            TRANSFER_PIECES.contains(&pieces) && height <= HIGHEST_TRANSFER && rectangle::suits(problem);
        let is_long = self.n >= (TRANSFER_ASPECT * height) as u64;
        (is_small && is_long).then(|| TRANSFER_STEPS * TRANSFER_GROWTH.powi(height as i32))
    }

    fn prove(&self, most_steps: f64, budget: &Budget) -> Result<Option<Formula>> {
        Ok(match self.way {
            Way::Flats => rectangle::flats(&self.family, &budget.without_checkpoint())?.map(Formula::Flats),
            Way::Transfer => {
                let proof =
                    Strip::of(&self.family, budget).map_or(Ok(None), |strip| strip.prove(most_steps))?;
                proof.inspect(|proof| budget.remark(|| proof.reason.clone())).map(Formula::Transfer)
            }
        })
    }
}

/// A value of n in which both sides are linear with small coefficients. There is one if the sides are in a
/// simple ratio, if the longer is close to a small multiple of the shorter, or if the board is a strip.
fn family_parameter(short: usize, long: usize) -> Option<usize> {
    let (unit, slope) = (short.gcd(&long), (long + short / 2) / short);
    let is_close = short > 2 * LARGEST_COEFFICIENT
        && slope <= LARGEST_COEFFICIENT
        && long.abs_diff(slope * short) <= LARGEST_COEFFICIENT;
    let is_strip = short <= HIGHEST_STRIP && long > STRIP_ASPECT * short;
    [(long / unit <= LARGEST_COEFFICIENT, unit), (is_close, short), (is_strip, long)]
        .into_iter()
        .find_map(|(suits, n)| suits.then_some(n))
}
