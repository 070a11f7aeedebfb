//! The count as a function of n: a rational generating function that is proved where a method applies. Otherwise it is
//! guessed from computed terms, or else a recurrence with polynomial coefficients is.

mod by_pieces;
mod fitting;
mod growth;
mod optimum;
mod periods;
mod recurrence;
mod values;
mod verify;

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;

pub use by_pieces::{PolynomialFormula, polynomial_formula};
pub(crate) use fitting::unfitted;
pub use growth::Growth;
pub use optimum::optimum_formula;
pub use periods::{Denominator, PeriodicCoefficient};
pub use recurrence::Recurrence;
pub use values::{Basis, Value, values};

use super::{Options, Verification};
use crate::algebra::{Factor, Part, Series, closed_form};
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::formula::{BoxFamily, Proof};
use crate::problem::{Family, Problem};
use crate::run::Budget;

/// A fit is tried in place of a proof that would take more steps than this, about a minute. Hand-set.
const MOST_PROOF_STEPS: f64 = 6e10;
/// Under a longer time limit, a proof may take so many steps for each second of it. Hand-set.
const PROOF_STEPS_PER_SECOND: f64 = 5e8;
/// The search for the first n that has a valid problem goes up to this n.
const LATEST_START: u64 = 200;
/// The factors, the closed form and the text of a formula take about this many times the memory of its
/// series. A rough, hand-set value.
const FORMULA_COPIES: usize = 16;

/// How far a formula can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The formula is proved. The text gives the argument.
    Proved(String),
    /// The formula is a conjecture. It agrees with the computed terms, but nothing proves that it holds
    /// beyond them.
    Fitted {
        /// How many terms were computed, from n = 0.
        terms: usize,
        /// How many of the last terms the formula predicted correctly without being fitted to them.
        confirmed: usize,
    },
}

/// A count or an optimum as a function of n. Where a small n has no valid problem, as when a side would be negative, the
/// count is 0.
///
/// Everything that a fitted formula says is a conjecture. By default it gives only the values that were
/// [counted](Self::checked).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formula {
    /// Whether the formula is proved or only fitted.
    pub status: Status,
    /// The least n from which the closed form holds. The generating function holds from 0.
    pub valid_from: u64,
    /// The least period, if the formula is a quasi-polynomial.
    pub period: Option<BigUint>,
    /// The closed form's value at n = -1, if the formula is a quasi-polynomial for a count.
    pub at_minus_one: Option<BigInt>,
    /// Whether [`Self::at_minus_one`] is a number of combinatorial types. That is so for fixed numbers of
    /// riders on the n×n board, if no step is a multiple of a shorter one.
    pub counts_types: bool,
    /// How fast the count grows, if it grows exponentially.
    pub growth: Option<Growth>,
    /// After [`Self::with_residues`]: for each n modulo the period, a polynomial in n, lowest power first.
    pub residues: Option<Vec<Vec<BigRational>>>,
    /// After [`Self::with_coefficients`]: the coefficient of each power of n, lowest power first.
    pub coefficients: Option<Vec<PeriodicCoefficient>>,
    /// After [`Self::with_denominators`]: for each prime of the period, a configuration that accounts for it.
    pub denominators: Option<Vec<Denominator>>,
    /// For the formula of an optimum, the n that have no placement. The generating function has 0 there, and
    /// [`Self::at`] refuses them.
    pub no_placement: Vec<u64>,
    /// For a proved formula, whether direct counts confirmed it. For a fitted one, whether a second method
    /// confirmed the counts behind it.
    pub verification: Verification,
    pub(crate) series: Series,
    pub(crate) factors: Vec<Factor>,
    /// The parts of the closed form, or `None` if there is no readable one.
    pub(crate) parts: Option<Vec<Part>>,
    /// The first n that has a problem.
    pub(crate) first: u64,
    /// Whether the values are optima, and not counts.
    pub(crate) is_of_optimum: bool,
    /// Whether a fit may give values that were not counted.
    extrapolates: bool,
}

/// The terms that were computed, when no formula fits them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The n of the first count.
    pub first: u64,
    /// The counts, one for each n.
    pub counts: Vec<BigUint>,
    /// What stopped the computation of the next term.
    pub stopped: Error,
    /// Why no formula was found.
    pub obstacle: Obstacle,
}

/// Why some [`Terms`] have no formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// No linear recurrence that the first half of the terms determines predicts the rest, whether its coefficients are
    /// constants or polynomials.
    NoRecurrence,
    /// There are too few terms to test a fit. The numbers in the board or the army may take effect at a
    /// larger n, or repeat with a longer period, than these terms would show.
    TooFew {
        /// A fit must be tested up to this n at least.
        needed: u64,
    },
    /// An expression in the problem compares or divides by terms that are not linear in n, so no number of
    /// terms is known to be enough for a test.
    Nonlinear,
}

/// The answer of [`formula`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sequence {
    /// A formula was proved or fitted.
    Formula(Box<Formula>),
    /// No recurrence with constant coefficients fits, but one with polynomial coefficients does.
    Recurrence(Box<Recurrence>),
    /// No formula was found. These are the terms that were computed.
    Terms(Terms),
}

impl Status {
    /// For a fit, the n at which it was checked against a count. `first` is the first n that has a problem.
    fn checked(&self, first: u64) -> Option<RangeInclusive<u64>> {
        match self {
            Self::Proved(_) => None,
            Self::Fitted { terms, .. } => Some(first..=*terms as u64 - 1),
        }
    }
}

impl Formula {
    fn new(series: Series, status: Status, first: u64, budget: &Budget) -> Result<Self> {
        let _lease = budget.lease(FORMULA_COPIES * series.bytes())?;
        let factors = series.factors();
        let period = factors
            .iter()
            .try_fold(BigUint::from(1u8), |period, factor| Some(period.lcm(&factor.order?.into())));
        Ok(Self {
            status,
            valid_from: first.max(series.regular_from() as u64),
            at_minus_one: period.is_some().then(|| series.at_minus_one()),
            period,
            counts_types: false,
            growth: None,
            residues: None,
            coefficients: None,
            denominators: None,
            no_placement: Vec::new(),
            verification: Verification::NotAsked,
            parts: closed_form(&series, &factors, || budget.check())?,
            series,
            factors,
            first,
            extrapolates: false,
            is_of_optimum: false,
        })
    }

    /// The numerator and the denominator of the sum of a(n)·x^n, in lowest terms, lowest power first.
    pub fn generating_function(&self) -> [&[BigInt]; 2] {
        [&self.series.numerator, &self.series.denominator]
    }

    /// The coefficients of a(n-1), a(n-2) and so on in the shortest linear recurrence for a(n).
    pub fn recurrence(&self) -> Vec<BigInt> {
        self.series.denominator[1..].iter().map(|entry| -entry).collect()
    }

    /// The n from which the recurrence holds. From there on, it refers only to terms from
    /// [`Self::valid_from`] on.
    pub fn recurrence_from(&self) -> u64 {
        self.valid_from + self.series.order() as u64
    }

    fn verified(self, family: &Family, options: &Options) -> Result<Self> {
        let verification =
            if options.verify { self.verify(family, options)? } else { Verification::NotAsked };
        Ok(Self { verification, ..self })
    }
}

/// The first n that has a problem, and that problem.
fn first_problem(family: &Family) -> Result<(u64, Problem)> {
    if !family.uses_n() {
        let complaint = Complaint::new("a formula needs a board or an army in n");
        return Err(complaint.about("board").mend("write, say, `nxn 3 queens` or `4xn kings`").into());
    }
    let found = (0..LATEST_START).find_map(|n| Some((n, family.at(n).ok()?)));
    found.map_or_else(|| Ok((LATEST_START, family.at(LATEST_START)?)), Ok)
}

/// Refuses a family whose formula cannot be kept in a checkpoint, split into shards or sampled.
pub(crate) fn check_has_units(family: &Family) -> Result<()> {
    if crate::formula::has_units(family, &first_problem(family)?.1) {
        return Ok(());
    }
    let cause = "this formula has no units to keep, share or sample, since it is not for a few riders at peace on a \
                 growing rectangle or polygon";
    let mend = phrase!["run it as it is, or make its terms by `count` with ", field("n")];
    Err(Complaint::new(cause).mend(mend).into())
}

/// The problem for an n after the first valid one. If there is none, the family has no formula.
fn member(family: &Family, n: u64) -> Result<Problem> {
    family.at(n).map_err(|error| match error {
        Error::Input(complaint) => complaint.mend("a formula needs a problem for every large n").into(),
        other => other,
    })
}

/// Finds a formula for the count as a function of n. It proves one where a method applies, and otherwise fits
/// a conjecture to computed terms. If the budget has no time limit, it computes terms for 45 seconds.
///
/// ```
/// use bezzel::{Family, Options, Sequence, Status, formula};
///
/// let options = Options::default();
/// let Sequence::Formula(queens) = formula(&Family::parse("nxn", "3 queens")?, &options)? else { panic!() };
/// assert!(matches!(queens.status, Status::Proved(_)));
/// assert_eq!(queens.at(8, &options.budget)?, 10320.into());
/// assert_eq!((queens.period, queens.at_minus_one), (Some(2u8.into()), Some(36.into())));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if nothing depends on n, if a problem of the family is refused, if the budget is spent during a
/// proof, or if verifying gives another answer. Under a checkpoint or an estimate it also fails unless the formula is for a few
/// riders on a rectangle or a polygon, since no other has units.
pub fn formula(family: &Family, options: &Options) -> Result<Sequence> {
    let (first, problem) = first_problem(family)?;
    let seconds = options.budget.timeout().map_or(0.0, |time| time.as_secs_f64());
    let most_steps = MOST_PROOF_STEPS.max(PROOF_STEPS_PER_SECOND * seconds);
    let mut sequence = match prove(family, first, &problem, most_steps, options)? {
        Some(formula) => Sequence::Formula(formula.into()),
        None => fitting::fit(family, first, &problem, options)?,
    };
    if let Sequence::Formula(formula) = &mut sequence {
        formula.growth = Growth::of(formula, &options.budget)?;
    }
    Ok(sequence)
}

/// Proves a formula, if some method applies. `problem` is the family's first valid problem, that for n =
/// `first`.
fn prove(
    family: &Family,
    first: u64,
    problem: &Problem,
    most_steps: f64,
    options: &Options,
) -> Result<Option<Formula>> {
    // Under a checkpoint or an estimate no fit can stand in for the proof, since a fit has no units.
    let needs_units = options.budget.shards().is_some();
    let most_steps = if needs_units { check_has_units(family).map(|()| f64::INFINITY)? } else { most_steps };
    let proof = crate::formula::prove(family, first, problem, most_steps, &options.budget)?;
    let Some(Proof { series, reason }) = proof else {
        let too_long =
            Complaint::new("this formula has too long a period to prove").mend("ask about fewer pieces");
        return if needs_units { Err(too_long.past_limit()) } else { Ok(None) };
    };
    let options = &Options { budget: options.budget.without_checkpoint(), ..options.clone() };
    let formula = Formula::new(series, Status::Proved(reason), first, &options.budget)?;
    let counts_types = BoxFamily::of(family, problem.clone()).is_some_and(|own| own.counts_types());
    Formula { counts_types, ..formula }.verified(family, options).map(Some)
}
