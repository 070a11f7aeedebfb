//! Finds the generating function of a sequence of polynomials, by Kronecker substitution. The polynomials' variable is set
//! to a power of 2, so large that the digits of each number in the fitted series are the coefficients of a polynomial.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::algebra::Series;
use crate::algebra::dense::{Dense, bytes, digits, product};
use crate::error::Result;
use crate::formula::{Bivariate, WORKING_COPIES};
use crate::run::Budget;

/// A digit is this much wider than any coefficient of the polynomials. Hand-set.
const SPARE_BITS: usize = 64;

/// The generating function that the first `seen` polynomials determine. Returns `None` unless it gives all of them.
pub(crate) fn by_pieces(polynomials: &[Dense], seen: usize, budget: &Budget) -> Result<Option<Bivariate>> {
    let seen = &polynomials[..seen.min(polynomials.len())];
    let bits = SPARE_BITS + seen.iter().flatten().map(BigInt::bits).max().unwrap_or(0) as usize;
    let _lease = budget
        .lease(WORKING_COPIES * seen.iter().map(|own| own.len() * bits / 8 + bytes(own)).sum::<usize>())?;
    let value = |own: &Dense| own.iter().rev().fold(BigInt::ZERO, |sum, entry| (sum << bits) + entry);
    let Some(series) = Series::fit(&Vec::from_iter(seen.iter().map(value)), 0, &|| budget.check())? else {
        return Ok(None);
    };
    let [numerator, denominator] = [series.numerator, series.denominator]
        .map(|list| list.into_iter().map(|entry| digits(entry, bits)).collect::<Vec<_>>());
    for n in 0..polynomials.len() {
        budget.check()?;
        let mut rest = numerator.get(n).cloned().unwrap_or_default();
        for (factor, earlier) in denominator.iter().zip(polynomials[..=n].iter().rev()) {
            let part = product(factor, earlier);
            rest.resize(rest.len().max(part.len()), BigInt::ZERO);
            rest.iter_mut().zip(part).for_each(|(rest, part)| *rest -= part);
        }
        if !rest.iter().all(Zero::is_zero) {
            return Ok(None);
        }
    }
    Ok(Some(Bivariate { numerator, denominator }))
}
