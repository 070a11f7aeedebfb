//! The exponential growth of a count, in decimal digits.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Signed};
use serde::Serialize;

use super::Formula;
use crate::algebra::{Asymptotics, asymptotics};
use crate::error::Result;
use crate::run::Budget;

/// A number is rounded to so many significant digits.
const DIGITS: i64 = 12;

/// How fast a count grows, as follows from its recurrence. The count is at most some constant times
/// n^`power` · `rate`^n, and no smaller power or rate would do.
///
/// ```
/// use bezzel::{Family, Options, Sequence, formula};
///
/// let Sequence::Formula(kings) = formula(&Family::parse("1xn", "kings")?, &Options::default())? else { panic!() };
/// assert_eq!(kings.growth.unwrap().rate, "1.61803398875");
/// # Ok::<(), bezzel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The base of the exponential.
    pub rate: String,
    /// The power of n.
    pub power: usize,
    /// The limit of the count over n^`power` · `rate`^n, if that is shown to exist.
    pub constant: Option<String>,
    /// Whether the rate is a whole number, and the constant a fraction. Otherwise both are rounded to 12 significant
    /// digits, and one that is very large or small has a power of ten, as in `1.25000000000e-9`.
    pub exact: bool,
}

impl Growth {
    /// Returns `None` for a quasi-polynomial, and for a recurrence that is too long.
    pub(super) fn of(formula: &Formula, budget: &Budget) -> Result<Option<Self>> {
        let found = asymptotics(&formula.series, &formula.factors, &|| budget.check())?;
        let Some(Asymptotics { rate, power, constant }) = found else { return Ok(None) };
        let exact = rate[0].numer() == rate[1].numer();
        let text = |ends: &[BigRational; 2]| {
            ends.iter().all(|end| end.numer().is_positive() && end.denom().is_positive()).then_some(())?;
            let [low, high] =
                ends.each_ref().map(|end| if exact { end.reduced().to_string() } else { rounded(end) });
            (low == high).then_some(low)
        };
        Ok(text(&rate).map(|rate| Self { rate, power, constant: constant.as_ref().and_then(text), exact }))
    }
}

/// A positive number, rounded to [`DIGITS`] significant digits.
fn rounded(number: &BigRational) -> String {
    let ten_to = |power: i64| Pow::pow(BigInt::from(10), power.max(0) as u64);
    // The power of ten of the first digit begins too low, and rises until there is no digit too many.
    let bits = number.numer().bits() as f64 - number.denom().bits() as f64;
    let mut power = (bits * std::f64::consts::LOG10_2) as i64 - 3;
    let digits = loop {
        let (above, below) =
            (number.numer() * ten_to(DIGITS - 1 - power), number.denom() * ten_to(power + 1 - DIGITS));
        let digits = ((above * 2u8 + &below) / (below * 2u8)).to_string();
        if digits.len() as i64 <= DIGITS {
            break digits;
        }
        power += 1;
    };
    match power {
        -4..0 => format!("0.{}{digits}", "0".repeat((-1 - power) as usize)),
        0..8 => format!("{}.{}", &digits[..=power as usize], &digits[power as usize + 1..]),
        _ => format!("{}.{}e{power}", &digits[..1], &digits[1..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_to_twelve_digits() {
        for (fraction, text) in [
            ("2/3", "0.666666666667"),
            ("99999999999999/1000000000000", "100.000000000"),
            ("1/800000000", "1.25000000000e-9"),
            ("123456789012345", "1.23456789012e14"),
        ] {
            assert_eq!(rounded(&fraction.parse().unwrap()), text);
        }
    }
}
