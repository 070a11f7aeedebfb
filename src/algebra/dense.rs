//! Dense polynomials in one variable over the integers, with schoolbook arithmetic.

use std::convert::Infallible;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// Coefficients from the lowest power up. The last is not zero.
pub(crate) type Dense = Vec<BigInt>;

/// Drops the zero coefficients of the highest powers.
pub(crate) fn trimmed<T: Zero>(mut coefficients: Vec<T>) -> Vec<T> {
    while coefficients.pop_if(|top| top.is_zero()).is_some() {}
    coefficients
}

/// The memory that these numbers take, with an allowance for the allocator's overhead.
pub(crate) fn bytes<'a>(numbers: impl IntoIterator<Item = &'a BigInt>) -> usize {
    numbers.into_iter().map(|number| 2 * size_of::<BigInt>() + (number.bits() / 8) as usize).sum()
}

/// The value at a point, by Horner's rule.
pub(crate) fn value(polynomial: &[BigInt], at: usize) -> BigInt {
    polynomial.iter().rev().fold(BigInt::ZERO, |sum, entry| sum * at + entry)
}

/// The first `length` coefficients of a product.
pub(crate) fn truncated_product(a: &[BigInt], b: &[BigInt], length: usize) -> Dense {
    let Ok(product) = checked_product(a, b, length, &|| Ok::<_, Infallible>(()));
    product
}

/// As [`truncated_product`], but calls `check` for each coefficient of `a`, so that it can stop the work.
pub(crate) fn checked_product<E>(
    a: &[BigInt],
    b: &[BigInt],
    length: usize,
    check: &dyn Fn() -> Result<(), E>,
) -> Result<Dense, E> {
    let mut product = vec![BigInt::ZERO; length.min(a.len() + b.len())];
    for (power, a) in a.iter().enumerate().take(length).filter(|(_, a)| !a.is_zero()) {
        check()?;
        product[power..].iter_mut().zip(b).filter(|(_, b)| !b.is_zero()).for_each(|(sum, b)| *sum += a * b);
    }
    Ok(trimmed(product))
}

pub(crate) fn product(a: &[BigInt], b: &[BigInt]) -> Dense {
    truncated_product(a, b, usize::MAX)
}

pub(crate) fn power(base: &[BigInt], exponent: usize) -> Dense {
    (0..exponent).fold(vec![BigInt::one()], |power, _| product(&power, base))
}

/// The endless power series of a quotient. The divisor's constant term must be 1.
pub(crate) fn expansion(dividend: &[BigInt], divisor: &[BigInt]) -> impl Iterator<Item = BigInt> {
    let mut recent = std::collections::VecDeque::<BigInt>::new();
    (0..).map(move |power| {
        let known = divisor[1..].iter().zip(&recent).filter(|(factor, _)| !factor.is_zero());
        let next =
            dividend.get(power).cloned().unwrap_or_default() - known.map(|(a, b)| a * b).sum::<BigInt>();
        recent.push_front(next.clone());
        recent.truncate(divisor.len());
        next
    })
}

/// The exact quotient, or `None` if there is a remainder. The divisor's constant term must be 1.
pub(crate) fn quotient(dividend: &[BigInt], divisor: &[BigInt]) -> Option<Dense> {
    let length = if dividend.is_empty() { 0 } else { dividend.len().checked_sub(divisor.len())? + 1 };
    let quotient: Dense = expansion(dividend, divisor).take(dividend.len()).collect();
    Some(trimmed(quotient)).filter(|quotient| quotient.len() == length)
}

/// The balanced digits of a number in base 2^`bits`, the lowest first.
pub(crate) fn digits(mut number: BigInt, bits: usize) -> Dense {
    let mut digits = Dense::new();
    while !number.is_zero() {
        let rest = (&number + (BigInt::one() << (bits - 1))) >> bits;
        digits.push(number - (&rest << bits));
        number = rest;
    }
    trimmed(digits)
}

/// The cyclotomic polynomial of this order, with the sign that makes its constant term 1.
///
/// For a prime p, Φ_pm(x) is Φ_m(x^p) if p divides m, and otherwise Φ_m(x^p) / Φ_m(x).
pub(crate) fn cyclotomic(order: usize) -> Dense {
    let Some(prime) = (2..=order).find(|prime| order.is_multiple_of(*prime)) else {
        return vec![BigInt::one(), -BigInt::one()];
    };
    let lower = cyclotomic(order / prime);
    let mut spread = vec![BigInt::ZERO; (lower.len() - 1) * prime + 1];
    spread.iter_mut().step_by(prime).zip(&lower).for_each(|(to, from)| to.clone_from(from));
    if (order / prime).is_multiple_of(prime) {
        spread
    } else {
        quotient(&spread, &lower).expect("its roots are among them")
    }
}

/// Euler's totient, which is the degree of [`cyclotomic`].
pub(crate) fn totient(order: usize) -> usize {
    (1..=order).filter(|other| other.gcd(&order) == 1).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cyclotomic_polynomials_of_the_divisors_make_up_a_binomial() {
        for order in [1usize, 2, 9, 12, 105] {
            let divisors = (1..=order).filter(|divisor| order.is_multiple_of(*divisor));
            let all = divisors.fold(vec![BigInt::one()], |all, divisor| product(&all, &cyclotomic(divisor)));
            assert_eq!(
                all,
                (0..=order)
                    .map(|power| BigInt::from(i8::from(power == 0) - i8::from(power == order)))
                    .collect::<Dense>()
            );
            assert_eq!(cyclotomic(order).len(), totient(order) + 1);
        }
        assert_eq!(quotient(&cyclotomic(5), &cyclotomic(3)), None);
    }
}
