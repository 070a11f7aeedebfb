//! Dense polynomials in one variable over the integers, with schoolbook arithmetic.

use std::convert::Infallible;

use num_bigint::BigInt;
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
