//! The generating function of a family's polynomials, with a second variable for the number of pieces.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::fitting::{Counter, unfitted};
use super::{Status, first_problem, member};
use crate::algebra::Series;
use crate::algebra::dense::{Dense, bytes, value};
use crate::error::{Complaint, Error, Result, field, leave_out, phrase};
use crate::formula::{BandedBoard, Bivariate, BoxFamily, Fitter, WORKING_COPIES, by_pieces};
use crate::problem::{Family, Mark, Problem, Quota};
use crate::question::{Options, polynomial};

/// A recurrence is looked for with this weight on each piece. Any will do at which no pole cancels.
const WEIGHT: usize = 1_000_003;
/// The open cells are counted at an n of at least this, and at twice that n, to see how fast they grow.
const LEAST_SAMPLE: usize = 24;

/// The answer of [`polynomial_formula`]: a generating function in two variables, in which the coefficient of
/// x^n·z^k is the number of placements of k pieces at size n.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PolynomialFormula {
    /// Whether it is proved or only fitted.
    pub status: Status,
    series: Bivariate,
    /// The first n that has a problem.
    first: u64,
}

impl PolynomialFormula {
    /// The numerator and the denominator, in lowest terms. Each is indexed by the power of x, and then by the
    /// number of pieces.
    pub fn generating_function(&self) -> [&[Vec<BigInt>]; 2] {
        [&self.series.numerator, &self.series.denominator]
    }

    /// The values of n at which a fitted function was checked against the polynomials. It is `None` for a proved one.
    pub fn checked(&self) -> Option<RangeInclusive<u64>> {
        self.status.checked(self.first)
    }
}

/// Finds the generating function of a narrow board, with a second variable for the number of pieces. It is proved for a
/// strip of fixed height, and for rooks on a band along the diagonal. Otherwise it is fitted, and is a conjecture.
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
/// Fails if both the board's width and the army grow, if no function fits the polynomials that can be counted, or if the
/// budget is spent.
pub fn polynomial_formula(family: &Family, options: &Options) -> Result<PolynomialFormula> {
    let (first, problem) = first_problem(family)?;
    let plain = BoxFamily::of(family, problem.clone());
    if let Some((series, reason)) =
        plain.map(|own| own.prove_by_pieces(&options.budget)).transpose()?.flatten()
    {
        return Ok(PolynomialFormula { status: Status::Proved(reason), series, first });
    }
    let Some(fitter) = Fitter::new(family, &problem, first) else {
        let complaint = Complaint::new(format!("no formula is fitted: {}", super::Obstacle::Nonlinear));
        return Err(complaint.about("poly").into());
    };
    let band = BandedBoard::of(family, &problem);
    if band.is_none() {
        refuse_wide(family, &problem, fitter.fewest_terms())?;
    }
    let mut counter = Counter::new(options)?;
    let (mut polynomials, mut values) =
        (vec![Dense::new(); first as usize], vec![BigInt::ZERO; first as usize]);
    let mut needed = band.as_ref().map_or(0, |band| band.complexity);
    let mut extend = || {
        let counted =
            polynomial(&member(family, counter.begin(polynomials.len())?)?, &counter.options)?.polynomial;
        let mut row = Dense::new();
        for (pieces, ways) in counted.single().terms() {
            row.resize(pieces[0] as usize, BigInt::ZERO);
            row.push(ways.clone().into());
        }
        values.push(value(&row, WEIGHT));
        counter.lease.grow(WORKING_COPIES * bytes(row.iter().chain(values.last())))?;
        polynomials.push(row);
        let (budget, terms) = (&counter.options.budget, polynomials.len());
        let complexity = |series: &Series| series.regular_from() + series.order();
        let lifted = |weighted: &Series, status: Status| {
            let series = by_pieces(&polynomials, 2 * complexity(weighted) + 2, budget)?;
            let series = series.filter(|own| own.denominator.len() <= weighted.denominator.len());
            let series = series.filter(|own| own.numerator.len() <= complexity(weighted));
            Ok::<_, Error>(series.map(|series| PolynomialFormula { status, series, first }))
        };
        let Some(band) = &band else {
            let Some(fit) = fitter.fit(&values, budget)? else { return Ok(None) };
            return lifted(&fit.series, Status::Fitted { terms, confirmed: fit.predicted });
        };
        if terms < needed {
            return Ok(None);
        }
        let Some(weighted) = Series::fit(&values, 1, &|| budget.check())? else { return Ok(None) };
        // With so many terms, the difference from the true series is 0 for ever, since it obeys the product of both
        // recurrences.
        needed = band.complexity + complexity(&weighted);
        if terms < needed { Ok(None) } else { lifted(&weighted, Status::Proved(reason(band, terms))) }
    };
    let stopped = loop {
        match extend() {
            Ok(None) => {}
            Ok(Some(formula)) => return Ok(formula),
            Err(error) => break error,
        }
    };
    if band.is_none() || !matches!(stopped, Error::OutOfTime(_)) {
        return Err(unfitted(stopped));
    }
    let (reached, needed) = (polynomials.len(), needed.max(polynomials.len()));
    let cause = format!(
        "the proof for this band needs the polynomials up to n = {needed} or more, and ran out of time at n = {reached}"
    );
    Err(Error::Incomplete(Complaint::new(cause).mend(phrase![field("timeout"), " allows more"]).into()))
}

fn reason(BandedBoard { diagonals, complexity }: &BandedBoard, terms: usize) -> String {
    let noun = if *diagonals == 1 { "diagonal" } else { "diagonals" };
    format!(
        "a band of {diagonals} {noun} has a transfer matrix that bounds the recurrence's order by {complexity}, so the \
         polynomials up to n = {} determine it",
        terms - 1
    )
}

/// Refuses a growing army on a board whose open cells grow faster than n. Its polynomials have no constant recurrence.
fn refuse_wide(family: &Family, problem: &Problem, threshold: usize) -> Result<()> {
    let is_fixed = problem.army.iter().all(|kind| kind.quota.most < Quota::ANY.most)
        && family.army.iter().all(|spec| !spec.number.uses_n());
    let n = threshold.max(LEAST_SAMPLE) as u64;
    let open = |n: u64| family.board(n).map(|board| board.tally(|mark| !Mark::is_closed(mark)));
    if is_fixed || !matches!((open(n), open(2 * n)), (Ok(few), Ok(many)) if many / 3 > few) {
        return Ok(());
    }
    let complaint = Complaint::new(
        "a second variable needs a narrow board, such as a strip or a band, and this one grows both ways",
    );
    let mend = if family.modifiers.closing.is_empty() || family.modifiers.invert {
        phrase!["write, say, `4xn kings`, or ", leave_out(field("poly"))]
    } else {
        phrase![field("invert"), " keeps only the cells that are now closed; or ", leave_out(field("poly"))]
    };
    Err(complaint.about("poly").mend(mend).into())
}
