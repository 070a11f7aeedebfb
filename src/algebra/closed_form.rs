//! The closed form of a linear recurrent sequence, as in a partial fraction decomposition.
//!
//! Each factor of the generating function's denominator contributes a sum, over that factor's reciprocal
//! roots r, of a polynomial in n times r^n (Stanley, "Enumerative Combinatorics" I, section 4.1). The roots
//! are never computed. Their power sums are integers, so the coefficients solve a rational linear system,
//! at a cost that is cubic in the factor's degree times its multiplicity.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Pow, Zero};

use super::dense::{Dense, expansion, power, quotient, trimmed};
use super::{Factor, Series};
use crate::error::Result;

/// A larger linear system takes too long to solve, and its solution is too long to read.
const MOST_UNKNOWNS: usize = 100;
/// A factor that is not cyclotomic is readable only up to this degree, and only if its coefficients have
/// fewer than so many bits.
const MOST_ROOTS: usize = 4;
const UNREADABLE_BITS: u64 = 24;

/// One factor's contribution to the n-th term: the sum of c(j,k)·n^j·r^(n+k) over j, k and the
/// reciprocals r of the factor's roots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub factor: Factor,
    /// `coefficients[j][k]` is c(j,k).
    pub coefficients: Vec<Vec<BigRational>>,
}

/// The sums of the 0th, 1st, 2nd… powers of the reciprocal roots, by Newton's identities in the form of
/// a generating function.
fn power_sums(base: &[BigInt], length: usize) -> Dense {
    let numerator: Dense =
        base.iter().zip((0..base.len()).rev()).map(|(entry, times)| entry * times).collect();
    expansion(&trimmed(numerator), base).take(length).collect()
}

impl Part {
    /// Applying the recurrence of the other factors to the terms annihilates their parts. That leaves a
    /// small linear system in this part's coefficients alone.
    fn of(series: &Series, factor: &Factor, check: &dyn Fn() -> Result<()>) -> Result<Self> {
        let (degree, from) = (factor.base.len() - 1, series.regular_from());
        let others =
            quotient(&series.denominator, &power(&factor.base, factor.exponent)).expect("it is a factor");
        let (end, unknowns) = (from + series.order(), degree * factor.exponent);
        let (terms, sums): (Dense, _) =
            (series.first_terms(end, check)?, power_sums(&factor.base, end + degree));
        // The sum of n^j·r^(n+k) over the roots, for each unknown and each n.
        let sequence = |index: usize| -> Dense {
            (0..end).map(|n| Pow::pow(BigInt::from(n), index / degree) * &sums[n + index % degree]).collect()
        };
        let sequences: Vec<Dense> = (0..unknowns).map(sequence).chain([terms]).collect();
        let equation = |last: usize| {
            let annihilated =
                |terms: &Dense| others.iter().zip(terms[..=last].iter().rev()).map(|(a, b)| a * b).sum();
            check().map(|()| sequences.iter().map(annihilated).collect())
        };
        let solution = solve((end - unknowns..end).map(equation).collect::<Result<_>>()?, check)?;
        Ok(Self {
            factor: factor.clone(),
            coefficients: solution.chunks(degree).map(<[_]>::to_vec).collect(),
        })
    }

    /// For a cyclotomic factor of this order, the part is a quasi-polynomial. Entry `[j][n]` is its
    /// coefficient of n^j, for each n within one period.
    pub fn cycles(&self, order: usize) -> Vec<Vec<BigRational>> {
        let sums = power_sums(&self.factor.base, 2 * order);
        let value =
            |row: &[BigRational], n: usize| row.iter().zip(&sums[n..]).map(|(entry, sum)| entry * sum).sum();
        self.coefficients.iter().map(|row| (0..order).map(|n| value(row, n)).collect()).collect()
    }
}

/// The part of each factor, or `None` if any of them would be too long to read. `check` may stop the work.
pub(crate) fn closed_form(
    series: &Series,
    factors: &[Factor],
    check: impl Fn() -> Result<()>,
) -> Result<Option<Vec<Part>>> {
    let is_readable = |Factor { base, exponent, order }: &Factor| {
        (base.len() - 1) * exponent <= MOST_UNKNOWNS
            && (order.is_some()
                || base.len() - 1 <= MOST_ROOTS && base.iter().all(|entry| entry.bits() < UNREADABLE_BITS))
    };
    let parts = || factors.iter().map(|factor| Part::of(series, factor, &check)).collect();
    factors.iter().all(is_readable).then(parts).transpose()
}

/// Solves a nonsingular system by Bareiss's elimination, in which every division is exact. Each row ends in its right-hand side.
fn solve(mut rows: Vec<Dense>, check: &dyn Fn() -> Result<()>) -> Result<Vec<BigRational>> {
    let (size, mut minor) = (rows.len(), BigInt::one());
    for column in 0..size {
        let pivot = (column..size).find(|&row| !rows[row][column].is_zero()).expect("the system is regular");
        rows.swap(column, pivot);
        let (pivot, lower) = rows[column..].split_first_mut().expect("it has this row");
        for row in lower {
            check()?;
            let factor = row[column].clone();
            for (entry, own) in row.iter_mut().zip(&*pivot).skip(column) {
                *entry = (&*entry * &pivot[column] - own * &factor) / &minor;
            }
        }
        minor.clone_from(&pivot[column]);
    }
    // The last minor is the determinant, and by Cramer's rule each unknown times that is whole.
    let mut numerators = vec![BigInt::ZERO; size];
    for (column, row) in rows.iter().enumerate().rev() {
        let known: BigInt = row.iter().zip(&numerators).map(|(entry, numerator)| entry * numerator).sum();
        numerators[column] = (&row[size] * &minor - known) / &row[column];
    }
    Ok(numerators.into_iter().map(|numerator| BigRational::new(numerator, minor.clone())).collect())
}
