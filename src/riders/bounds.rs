//! The bounds of "Bounds for Combinatorial Types of Non-Attacking Riders".

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;

pub(crate) fn factorial(n: usize) -> BigUint {
    (1..=n).map(BigUint::from).product()
}

/// s(q, r): the faces that the lines of q riders cut the plane into, if no three meet away from a
/// rider. Each pair of riders adds r(r − 1) crossings.
pub(crate) fn spaces(riders: usize, lines: usize) -> BigUint {
    let (q, r) = (BigUint::from(riders), BigUint::from(lines));
    1u8 + &q * (2 * lines - 1) + &r * (lines - 1) * &q * riders.saturating_sub(1) / 2u8
}

/// The lower bound multiplies the spaces open to each further rider. The upper one adds to each
/// factor a space for every way that three lines might meet, and applies from 4 riders on.
pub(crate) fn bounds(riders: usize, lines: usize) -> [BigRational; 2] {
    let r = lines as i64;
    let triples = |n: i64| if riders >= 4 { r * (r - 1) * (r - 2) * (n - 2) * (n - 3) / 2 } else { 0 };
    [0, 1].map(|upper| {
        let factor = |n: usize| BigInt::from(spaces(n, lines)) + upper * triples(n as i64);
        BigRational::new((1..riders).map(factor).product(), factorial(riders).into())
    })
}
