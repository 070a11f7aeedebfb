//! How many placements there are: in all, or by the number of pieces of each kind.

use num_bigint::BigUint;
use num_rational::BigRational;

use super::optimum::with_optimum_resolved;
use super::solve::deferring_partial;
use super::symmetry::count_classes;
use super::{Options, Verification};
use crate::algebra::Polynomial;
use crate::engine::Engine;
use crate::error::{Complaint, Result, field, leave_out, phrase};
use crate::model::Counted;
use crate::problem::{Problem, Rule};

/// The answer of [`count`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of placements.
    pub count: BigUint,
    /// The number of placements of the same army with no rule, if it was asked for by [`probability`].
    pub out_of: Option<BigUint>,
    /// Whether a second method confirmed the answer.
    pub verification: Verification,
}

/// The answer of [`polynomial`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChessPolynomial {
    /// The polynomial, with one variable for each kind of piece, in the army's order. The coefficient of a
    /// monomial is the number of placements with those numbers of pieces.
    pub polynomial: Polynomial,
    /// Whether a second method confirmed the answer.
    pub verification: Verification,
}

/// Counts the placements. For a [`Problem::distinct`], it counts them up to symmetry.
///
/// ```
/// use bezzel::{Options, Problem, count};
///
/// let queens = Problem::parse("8x8", "8 queens")?;
/// assert_eq!(count(&queens, &Options::default())?.count, 92u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the problem is past a limit, if the budget is spent, if a forced engine cannot take the problem,
/// or if verifying gives another answer.
pub fn count(problem: &Problem, options: &Options) -> Result<Count> {
    let is_free = options.engine.is_none() && !options.uses_only_engines;
    if is_free && !options.verify && options.budget.shards().is_none() {
        let total = || Ok(count_classes(problem, Counted::WhereNeeded, options)?.0.total());
        let count = options.formulas.total(problem, &total)?;
        return Ok(Count { count, out_of: None, verification: Verification::NotAsked });
    }
    let (polynomial, verification) = count_classes(problem, Counted::WhereNeeded, options)?;
    Ok(Count { count: polynomial.total(), out_of: None, verification })
}

impl Count {
    /// The count over [`Self::out_of`], in lowest terms. There is none if the army cannot be placed at all.
    pub fn probability(&self) -> Option<BigRational> {
        let all = self.out_of.clone().filter(|all| *all != BigUint::ZERO)?;
        Some(BigRational::new(self.count.clone().into(), all.into()))
    }
}

/// Counts the placements, and also those of the same army with no rule, no quota and no clue. Whatever says where
/// pieces stand, what they weigh and which placements are the same, holds for both counts.
///
/// ```
/// use bezzel::{Options, Problem, probability};
///
/// let rooks = probability(&Problem::parse("3x3", "3 rooks")?, &Options::default())?;
/// assert_eq!(rooks.probability().unwrap().to_string(), "1/14");
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`count`].
pub fn probability(problem: &Problem, options: &Options) -> Result<Count> {
    let problem = &*with_optimum_resolved(problem, options)?;
    let free = Problem {
        given: problem.given.clone(),
        targets: problem.targets.clone(),
        weights: problem.weights.clone(),
        equivalence: problem.equivalence.clone(),
        ..problem.under_only(Rule::Any)
    };
    if problem.equivalence.distinct && problem.group()?.symmetries != free.group()?.symmetries {
        let complaint = Complaint::new(
            "the regions, quotas or clues break some symmetry, so the classes of the two counts differ",
        );
        return Err(complaint
            .about("probability")
            .mend(phrase![leave_out(field("distinct")), ", or name a smaller ", field("group")])
            .into());
    }
    let answer = deferring_partial(count(problem, options))?;
    let all = count(
        &free,
        &Options { engine: options.engine.filter(|&engine| engine == Engine::Reference), ..options.clone() },
    )?;
    Ok(Count { out_of: Some(all.count), ..answer? })
}

/// Counts the placements by the number of pieces of each kind. For one kind under peace, this is the
/// independence polynomial of the graph of attacks, and for rooks it is the rook polynomial.
///
/// ```
/// use bezzel::{Options, Problem, polynomial};
///
/// let answer = polynomial(&Problem::parse("2x3", "rooks bishops")?, &Options::default())?;
/// let one_rook_and_one_bishop = answer.polynomial.coefficient(&[1, 1]);
/// assert_eq!(one_rook_and_one_bishop, 4u32.into());
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// As for [`count`].
pub fn polynomial(problem: &Problem, options: &Options) -> Result<ChessPolynomial> {
    let (polynomial, verification) = count_classes(problem, Counted::EveryKind, options)?;
    Ok(ChessPolynomial { polynomial, verification })
}

/// The count, by an engine and never by a formula.
pub(super) fn directly(problem: &Problem, options: &Options) -> Result<BigUint> {
    Ok(count(problem, &Options { uses_only_engines: true, ..options.clone() })?.count)
}
