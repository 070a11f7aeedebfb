//! The count as a function of n: a rational generating function that is proved where a method applies, and
//! otherwise guessed from computed terms.

mod optimum;
mod values;
mod verify;

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

pub use optimum::optimum_formula;
pub use values::{Basis, Value, values};

use super::{Options, Verification, count};
use crate::algebra::dense::bytes;
use crate::algebra::{Factor, Part, Series, closed_form};
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::formula::{Bivariate, BoxFamily, Fit, Fitter, Proof, WORKING_COPIES};
use crate::problem::{Family, Problem};
use crate::run::Budget;

/// The time for computing terms, if the budget has no time limit of its own.
const DEFAULT_TIME_FOR_TERMS: Duration = Duration::from_secs(45);
const MOST_TERMS: usize = 600;
/// A fit is tried in place of a strip's proof that would take more steps than this, about a minute. Hand-set.
const MOST_PROOF_STEPS: f64 = 6e10;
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
    /// Whether [`Self::at_minus_one`] is a number of combinatorial types. That is so for a fixed number of
    /// riders of one kind on the n×n board, if no step is a multiple of a shorter one.
    pub counts_types: bool,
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
    /// No linear recurrence that the first half of the terms determines predicts the rest.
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
pub enum Sequence {
    /// A formula was proved or fitted.
    Formula(Box<Formula>),
    /// No formula was found. These are the terms that were computed.
    Terms(Terms),
}

/// The answer of [`polynomial_formula`]: a generating function in two variables, in which the coefficient of
/// x^n·z^k is the number of placements of k pieces at size n. It is always proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolynomialFormula(pub(crate) Bivariate);

impl PolynomialFormula {
    /// The numerator and the denominator, in lowest terms. Each is indexed by the power of x, and then by the
    /// number of pieces.
    pub fn generating_function(&self) -> [&[Vec<BigInt>]; 2] {
        [&self.0.numerator, &self.0.denominator]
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

/// The problem for an n after the first valid one. If there is none, the family has no formula.
fn member(family: &Family, n: u64) -> Result<Problem> {
    family.at(n).map_err(|error| match error {
        Error::Input(complaint) => complaint.mend("a formula needs a problem for every large n").into(),
        other => other,
    })
}

/// Whether the army is a fixed number of one rider whose steps are primitive vectors.
fn counts_types(problem: &Problem) -> bool {
    let [kind] = &problem.army[..] else { return false };
    let moves = kind.piece.moves();
    kind.quota.least == kind.quota.most
        && moves.leaps.is_empty()
        && moves.rides.iter().all(|step| step.x.gcd(&step.y) == 1)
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
/// proof, or if verifying gives another answer.
pub fn formula(family: &Family, options: &Options) -> Result<Sequence> {
    let (first, problem) = first_problem(family)?;
    match prove(family, first, &problem, MOST_PROOF_STEPS, options)? {
        Some(formula) => Ok(Sequence::Formula(formula.into())),
        None => fit(family, first, &problem, options),
    }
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
    let Some(plain) = BoxFamily::of(family, problem.clone()) else { return Ok(None) };
    let Some(Proof { series, reason }) = plain.prove(most_steps, &options.budget)? else { return Ok(None) };
    let formula = Formula::new(series, Status::Proved(reason), first, &options.budget)?;
    let counts_types = plain.is_square() && counts_types(problem);
    Formula { counts_types, ..formula }.verified(family, options).map(Some)
}

/// Counts one term after another, until a fit passes its test.
fn fit(family: &Family, first: u64, problem: &Problem, options: &Options) -> Result<Sequence> {
    let fitter = Fitter::new(family, problem, first);
    let (budget, mut terms) =
        (options.budget.or_timeout(DEFAULT_TIME_FOR_TERMS), vec![BigInt::ZERO; first as usize]);
    let (counting, mut lease) =
        (Options { budget: budget.without_remarks(), verify: false, ..options.clone() }, budget.lease(0)?);
    let mut extend = |terms: &mut Vec<BigInt>| {
        if terms.len() == MOST_TERMS {
            return Err(Complaint::new(format!("the limit is {MOST_TERMS} terms")).past_limit());
        }
        budget.announce(format!("the term for n = {}", terms.len()));
        terms.push(count(&member(family, terms.len() as u64)?, &counting)?.count.into());
        lease.grow(WORKING_COPIES * bytes(terms.last()))?;
        fitter.as_ref().map_or(Ok(None), |fitter| fitter.fit(terms, &budget))
    };
    let stopped = loop {
        match extend(&mut terms) {
            Ok(None) => {}
            Ok(Some(Fit { series, predicted })) => {
                let status = Status::Fitted { terms: terms.len(), confirmed: predicted };
                let formula = Formula::new(series, status, first, &options.budget)?;
                return Ok(Sequence::Formula(formula.verified(family, options)?.into()));
            }
            Err(error @ (Error::Input(_) | Error::Disagreement(_))) => return Err(error),
            Err(error) => break error,
        }
    };
    let obstacle = match fitter.map(|fitter| fitter.fewest_terms()) {
        None => Obstacle::Nonlinear,
        Some(fewest) if terms.len() < fewest => Obstacle::TooFew { needed: fewest as u64 - 1 },
        Some(_) => Obstacle::NoRecurrence,
    };
    let counts = terms.into_iter().skip(first as usize).map(|term| term.into_parts().1).collect();
    Ok(Sequence::Terms(Terms { first, counts, stopped, obstacle }))
}

/// Finds the generating function of a strip of fixed height, with a second variable for the number of pieces.
///
/// ```
/// use bezzel::{BigInt, Family, Options, polynomial_formula};
///
/// // (1 + xz) / (1 - x - x²z)
/// let kings = polynomial_formula(&Family::parse("1xn", "kings")?, &Options::default())?;
/// assert_eq!(kings.generating_function()[1][2], [0, -1].map(BigInt::from));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails unless the problem is one on a strip with no closed cells. It also fails if the transfer
/// matrix is too large, or if the budget is spent.
pub fn polynomial_formula(family: &Family, options: &Options) -> Result<PolynomialFormula> {
    let plain = BoxFamily::of(family, first_problem(family)?.1);
    let proved = plain.map(|plain| plain.prove_by_pieces(&options.budget)).transpose()?.flatten();
    proved.map(PolynomialFormula).ok_or_else(|| {
        Complaint::new("a second variable needs an open strip whose transfer matrix is small, with an army that does not depend on n")
            .about("poly")
            .mend(phrase!["write, say, `4xn kings`, or ", leave_out(field("poly"))])
            .into()
    })
}
