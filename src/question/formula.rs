//! The count as a function of n.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{Options, Verification, count};
use crate::algebra::{Factor, Part, Series, closed_form};
use crate::error::{Complaint, Error, Result};
use crate::formula::{Bivariate, Fitter, Plain, Proof};
use crate::problem::{Family, Problem};
use crate::run::Budget;

/// For computing terms, under a budget with no time limit of its own.
const PATIENCE: Duration = Duration::from_secs(45);
const MOST_TERMS: usize = 600;
/// The first n with a problem is looked for up to this.
const LATEST_START: u64 = 200;
/// The digits of a term, times the order of its recurrence.
const MOST_DIGITS: f64 = 1e9;

/// How far a formula can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It holds, for this reason.
    Proved(String),
    /// It agrees with the computed terms, and nothing shows that it goes on to.
    Fitted {
        /// How many terms were computed, from n = 0.
        terms: usize,
        /// How many of the last it predicted without having seen them.
        confirmed: usize,
    },
}

/// A count as a function of n. Where a small n has no problem, as when a side is negative, it is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formula {
    /// Proved or fitted.
    pub status: Status,
    /// The least n from which the closed form holds. The generating function holds from 0.
    pub valid_from: u64,
    /// The least period, if it is a quasi-polynomial.
    pub period: Option<BigUint>,
    /// A quasi-polynomial's value at n = -1.
    pub at_minus_one: Option<BigInt>,
    /// Whether that is a number of combinatorial types: so many riders of one kind on n×n, with no
    /// step a multiple of a shorter one.
    pub counts_types: bool,
    /// Whether direct counts confirmed a proved formula.
    pub verification: Verification,
    pub(crate) series: Series,
    pub(crate) factors: Vec<Factor>,
    /// Nothing, if there is no readable closed form.
    pub(crate) parts: Option<Vec<Part>>,
    /// The first n that has a problem.
    pub(crate) first: u64,
}

/// The terms that were computed, when no formula fits them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The n of the first.
    pub first: u64,
    /// The counts, one for each n.
    pub counts: Vec<BigUint>,
    /// What stopped the next.
    pub stopped: Error,
}

/// The answer of [`formula`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// A formula was proved or fitted.
    Formula(Box<Formula>),
    /// None was found.
    Terms(Terms),
}

/// The answer of [`polynomial_formula`]: the sum of x^n times the chess polynomial in one variable.
/// It is always proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolynomialFormula(pub(crate) Bivariate);

impl PolynomialFormula {
    /// The numerator and the denominator in lowest terms, by the power of x and then by the pieces.
    pub fn generating_function(&self) -> [&[Vec<BigInt>]; 2] {
        [&self.0.numerator, &self.0.denominator]
    }
}

impl Formula {
    fn new(series: Series, status: Status, first: u64) -> Self {
        let factors = series.factors();
        let period = factors
            .iter()
            .try_fold(BigUint::from(1u8), |period, factor| Some(period.lcm(&factor.order?.into())));
        Self {
            status,
            valid_from: first.max(series.regular_from() as u64),
            at_minus_one: period.is_some().then(|| series.before_the_start()),
            period,
            counts_types: false,
            verification: Verification::NotAsked,
            parts: closed_form(&series, &factors),
            series,
            factors,
            first,
        }
    }

    /// The numerator and the denominator of the sum of a(n)·x^n, in lowest terms, lowest power first.
    pub fn generating_function(&self) -> [&[BigInt]; 2] {
        [&self.series.numerator, &self.series.denominator]
    }

    /// The factors of a(n-1), a(n-2) and so on in the shortest recurrence. It holds once they are all
    /// from [`Self::valid_from`] on.
    pub fn recurrence(&self) -> Vec<BigInt> {
        self.series.denominator[1..].iter().map(|entry| -entry).collect()
    }

    /// The values from n = 0 on.
    pub fn terms(&self) -> impl Iterator<Item = BigInt> {
        self.series.terms()
    }

    /// The value at one n, however large.
    ///
    /// # Errors
    /// The value would be too long, or the budget is spent.
    pub fn at(&self, n: u64, budget: &Budget) -> Result<BigInt> {
        if self.period.is_none() && n as f64 * self.series.order() as f64 > MOST_DIGITS {
            let complaint = Complaint::new(format!("the value at n = {n} is too long"));
            return Err(complaint
                .mend(format!("the limit on n times the order is {MOST_DIGITS:.0}"))
                .past_limit());
        }
        self.series.term(n, || budget.check())
    }

    /// Compares with direct counts, for as long as they are quick.
    fn verify(&self, family: &Family, options: &Options) -> Result<Verification> {
        let options = Options {
            budget: options.budget.within(PATIENCE / 20).without_remarks(),
            verify: false,
            ..options.clone()
        };
        let mut last = None;
        for (n, term) in (0..)
            .zip(self.terms())
            .skip(self.first as usize)
            .take(self.valid_from as usize + self.series.order() + 5)
        {
            match super::count::directly(&family.at(n)?, &options) {
                Ok(count) if term != count.clone().into() => {
                    return Err(Error::Disagreement(format!(
                        "at n = {n} the formula gives {term}, and a count {count}"
                    )));
                }
                Ok(_) => last = Some(n),
                Err(Error::OutOfTime(_) | Error::OutOfMemory(_) | Error::Limit(_)) => break,
                Err(error) => return Err(error),
            }
        }
        let agreed = |n| Verification::Agreed {
            first: "the formula".into(),
            second: format!("the counts up to n = {n}"),
        };
        Ok(last.map_or(Verification::Unavailable("no count is quick enough".into()), agreed))
    }
}

/// The first n that has a problem, and that problem.
fn first_problem(family: &Family) -> Result<(u64, Problem)> {
    if !family.uses_n() {
        let complaint = Complaint::new("a formula needs a board or an army in n");
        return Err(complaint.mend("write, say, `nxn 3 queens` or `4xn kings`").into());
    }
    let found = (0..LATEST_START).find_map(|n| Some((n, family.at(n).ok()?)));
    found.map_or_else(|| Ok((LATEST_START, family.at(LATEST_START)?)), Ok)
}

/// The problem for an n past the first.
fn member(family: &Family, n: u64) -> Result<Problem> {
    family.at(n).map_err(|error| match error {
        Error::Input(complaint) => complaint.mend("a formula needs a problem for every large n").into(),
        other => other,
    })
}

fn counts_types(problem: &Problem) -> bool {
    let [kind] = &problem.army[..] else { return false };
    let moves = kind.piece.moves();
    kind.quota.least == kind.quota.most
        && moves.leaps.is_empty()
        && moves.rides.iter().all(|step| step.x.gcd(&step.y) == 1)
}

/// Proves a formula for the count where a method applies, and otherwise fits one to computed terms.
/// With no time limit in the budget, it computes terms for 45 seconds.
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
/// Nothing depends on n, a problem of the family is refused, the budget is spent during a proof, or
/// verifying gives another answer.
pub fn formula(family: &Family, options: &Options) -> Result<Sequence> {
    let (first, problem) = first_problem(family)?;
    if let Some(plain) = Plain::of(family, problem.clone())
        && let Some(Proof { series, reason }) = plain.prove(&options.budget)?
    {
        let mut formula = Formula::new(series, Status::Proved(reason), first);
        formula.counts_types = plain.is_square() && counts_types(&problem);
        if options.verify {
            formula.verification = formula.verify(family, options)?;
        }
        return Ok(Sequence::Formula(formula.into()));
    }
    let fitter = Fitter::new(family, &problem, first as usize);
    let (budget, mut terms) = (options.budget.or_timeout(PATIENCE), vec![BigInt::ZERO; first as usize]);
    let options = Options { budget: budget.without_remarks(), ..options.clone() };
    let mut verification = Verification::NotAsked;
    let stopped = loop {
        let n = terms.len();
        if n == MOST_TERMS {
            let late = Some(fitter.horizon()).filter(|&horizon| horizon >= n);
            let late = late.map_or(String::new(), |n| format!(", and a fit would begin only at n = {n}"));
            break Complaint::new(format!("the limit is {MOST_TERMS} terms{late}")).past_limit();
        }
        budget.announce(format!("the term for n = {n}"));
        let fitted =
            member(family, n as u64).and_then(|problem| count(&problem, &options)).and_then(|answer| {
                terms.push(answer.count.into());
                verification = answer.verification;
                fitter.fit(&terms, &budget)
            });
        match fitted {
            Ok(None) => {}
            Ok(Some((series, confirmed))) => {
                let formula = Formula::new(series, Status::Fitted { terms: terms.len(), confirmed }, first);
                return Ok(Sequence::Formula(Formula { verification, ..formula }.into()));
            }
            Err(error @ (Error::Input(_) | Error::Disagreement(_))) => return Err(error),
            Err(error) => break error,
        }
    };
    let counts = terms.into_iter().skip(first as usize).map(|term| term.into_parts().1).collect();
    Ok(Sequence::Terms(Terms { first, counts, stopped }))
}

/// For a strip of fixed height, the generating function with a second variable for the number of pieces.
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
/// The problem is not peace on an open strip, its transfer matrix is too large, or the budget is spent.
pub fn polynomial_formula(family: &Family, options: &Options) -> Result<PolynomialFormula> {
    let plain = Plain::of(family, first_problem(family)?.1);
    let proved = plain.map(|plain| plain.prove_by_pieces(&options.budget)).transpose()?.flatten();
    proved.map(PolynomialFormula).ok_or_else(|| {
        Complaint::new("a second variable needs a narrow open strip, under peace, with an army that does not depend on n")
            .mend("write, say, `4xn kings`, or leave `--poly` out")
            .into()
    })
}
