//! The lower and upper bounds on the number of types from Jensen, "Bounds for Combinatorial Types of
//! Non-Attacking Riders" (arXiv:2006.12689). As there, q is the number of riders and r that of their lines.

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

/// a(q, r) = r(r − 1)(r − 2)(q − 2)(q − 3)/2: in how many ways a line of rider q − 1 might pass through a crossing
/// of two earlier riders' lines. The paper takes it as a bound on the extra spaces that are open to rider q.
pub(crate) fn triple_points(riders: usize, lines: usize) -> BigInt {
    let (q, r) = (BigInt::from(riders), BigInt::from(lines));
    &r * (&r - 1) * (&r - 2) * (&q - 2) * (&q - 3) / 2
}

/// The lower and the upper bound. The lower multiplies the numbers of spaces open to each further rider,
/// and divides by q!. From 4 riders on, the upper adds to each factor one space for every way in which
/// three lines might meet.
pub(crate) fn bounds(riders: usize, lines: usize) -> [BigRational; 2] {
    [0, u8::from(riders >= 4)].map(|upper| {
        let factor = |n: usize| BigInt::from(spaces(n, lines)) + upper * triple_points(n, lines);
        BigRational::new((1..riders).map(factor).product(), factorial(riders).into())
    })
}
