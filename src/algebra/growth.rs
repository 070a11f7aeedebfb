//! How fast the terms of a rational series grow, if none is negative.
//!
//! By Pringsheim's theorem, such a series has a positive pole that no other is nearer to 0 than, or as near and of a
//! higher order. Its reciprocal is the rate. All the arithmetic is exact, and encloses the rate in an interval.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::dense::{Dense, product};
use super::{Factor, Field, Series};
use crate::error::Result;

/// A longer denominator would take more than a few seconds.
const MOST_COEFFICIENTS: usize = 2000;
/// Newton's method runs with so many bits after the point, first few and then many.
const PRECISIONS: [usize; 2] = [24, 192];
/// Root squaring ends once the square of the polynomial's length times its longest coefficient has so many bits.
const MOST_SQUARING_BITS: u64 = 1 << 28;
const MOST_SQUARINGS: usize = 14;

/// The n-th term is at most a constant times n^`power` · `rate`^n, and infinitely often at least that.
pub(crate) struct Asymptotics {
    /// The ends of a narrow interval, which are equal if the rate is a whole number. No fraction here is reduced.
    pub rate: [BigRational; 2],
    pub power: usize,
    /// The limit of the term over n^`power` · `rate`^n, as found at both ends of that interval, if it is shown to exist.
    pub constant: Option<[BigRational; 2]>,
}

/// With x = 2^`below_bits` / `above`, a polynomial's value at x, times `above` to the power of `length` - 1.
fn scaled_value(polynomial: &[BigInt], length: usize, above: &BigInt, below_bits: usize) -> BigInt {
    (0..length).fold(BigInt::ZERO, |sum, power| {
        sum * above + polynomial.get(power).map_or(BigInt::ZERO, |entry| entry << (below_bits * power))
    })
}

fn product_of<'a>(factors: impl Iterator<Item = &'a Factor>) -> Dense {
    factors.fold(vec![BigInt::one()], |all, factor| product(&all, &factor.base))
}

/// Returns `None` if the series is a quasi-polynomial, or if its denominator is too long or is not fully known to have
/// the multiplicities of `factors`.
pub(crate) fn asymptotics(
    series: &Series,
    factors: &[Factor],
    check: &dyn Fn() -> Result<()>,
) -> Result<Option<Asymptotics>> {
    let growing = || factors.iter().filter(|factor| factor.order.is_none());
    let all = product_of(growing());
    if !(2..=MOST_COEFFICIENTS).contains(&all.len()) || !is_squarefree(&all) {
        return Ok(None);
    }
    let Some(mut ends) = greatest_reciprocal_root(&all, check)? else { return Ok(None) };
    let mut bits = PRECISIONS[1];
    let vanishes = |Factor { base, .. }: &&Factor| {
        let [low, high] = ends.each_ref().map(|end| scaled_value(base, base.len(), end, bits));
        low.is_negative() && !high.is_negative()
    };
    let Some(dominant) = growing().find(vanishes) else { return Ok(None) };
    if let [_, negated] = &dominant.base[..] {
        (ends, bits) = ([-negated, -negated], 0);
    }
    let order = dominant.exponent;
    // Near a pole ρ of order e, the series N/D has the terms e·N(ρ) / ((-ρ)^e·D⁽ᵉ⁾(ρ)) · n^(e-1) / ρ^n.
    let falling = |(power, entry): (usize, &BigInt)| {
        (0..order).fold(entry.clone(), |entry, done| -entry * power.saturating_sub(done))
    };
    let derivative: Dense = series.denominator.iter().enumerate().map(falling).collect();
    let length = series.numerator.len().max(derivative.len());
    let constant = |end: &BigInt| {
        let [above, below] = [&series.numerator, &derivative].map(|own| scaled_value(own, length, end, bits));
        BigRational::new_raw(above * order * below.signum(), below.abs())
    };
    let rivals = product_of(growing().filter(|factor| factor.exponent >= order));
    let is_alone = length <= MOST_COEFFICIENTS && has_one_least_root(rivals, check)?;
    let constant = is_alone.then(|| ends.each_ref().map(constant));
    let rate = ends.map(|end| BigRational::new_raw(end, BigInt::one() << bits));
    Ok(Some(Asymptotics { rate, power: order - 1, constant }))
}

fn is_squarefree(polynomial: &[BigInt]) -> bool {
    let field = Field::all().next().expect("there is a prime");
    let image: Vec<u64> = polynomial.iter().map(|entry| field.of(entry)).collect();
    let derivative: Vec<u64> =
        (1..).zip(&image[1..]).map(|(power, &entry)| field.times(entry, power)).collect();
    image.last() != Some(&0) && field.gcd(&image, &derivative).len() == 1
}

/// An interval, in units of the last precision, that holds the greatest root of the reversed polynomial. No root may
/// have a larger real part. Then each step of Newton's method from above covers between a d-th of the way, for the
/// degree d, and all of it. Returns `None` if the steps show that there is no such root.
fn greatest_reciprocal_root(
    polynomial: &[BigInt],
    check: &dyn Fn() -> Result<()>,
) -> Result<Option<[BigInt; 2]>> {
    let degree = polynomial.len() - 1;
    let derivative: Dense =
        polynomial.iter().zip((1..=degree).rev()).map(|(entry, times)| entry * times).collect();
    // This is Fujiwara's bound on the roots, rounded up to a power of 2.
    let bound = (1..).zip(&polynomial[1..]).map(|(power, entry)| entry.bits().div_ceil(power)).max();
    let (mut root, mut last_bits) = (BigInt::from(2) << bound.unwrap_or(0), 0);
    for bits in PRECISIONS {
        root <<= bits - std::mem::replace(&mut last_bits, bits);
        loop {
            check()?;
            let [value, slope] =
                [polynomial, &derivative].map(|own| scaled_value(own, own.len(), &root, bits));
            if value.is_negative() || !slope.is_positive() {
                return Ok(None);
            }
            let step = value / slope;
            if step.is_zero() {
                break;
            }
            root -= step;
        }
    }
    Ok(Some([&root - degree, root]))
}

/// Whether one root is shown to be nearer to 0 than all the others. Graeffe's method squares the roots until the linear
/// term outweighs all the other terms on some circle, which by Rouché's theorem then holds just one root.
fn has_one_least_root(mut polynomial: Dense, check: &dyn Fn() -> Result<()>) -> Result<bool> {
    for _ in 0..MOST_SQUARINGS {
        // Where the linear term is 2, the constant is 1 and the term of each higher power p is below 2^-p.
        let linear = polynomial[1].bits();
        if linear > 0 && (2..).zip(&polynomial[2..]).all(|(p, entry)| entry.bits() + 3 * p <= p * linear) {
            return Ok(true);
        }
        let longest = polynomial.iter().map(BigInt::bits).max().unwrap_or(0);
        if longest * (polynomial.len() as u64).pow(2) > MOST_SQUARING_BITS {
            break;
        }
        check()?;
        let [even, odd] = [0, 1].map(|parity| {
            let half: Dense = polynomial[parity..].iter().step_by(2).cloned().collect();
            product(&half, &half)
        });
        for (power, entry) in polynomial.iter_mut().enumerate().skip(1) {
            let at = |list: &Dense, index: usize| list.get(index).cloned().unwrap_or_default();
            *entry = at(&even, power) - at(&odd, power - 1);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use num_traits::{Pow, ToPrimitive};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::algebra::dense::{power, trimmed};

    fn series(numerator: &[i64], denominator: &[i64]) -> Series {
        let [numerator, denominator] =
            [numerator, denominator].map(|list| trimmed(list.iter().copied().map(BigInt::from).collect()));
        Series { numerator, denominator, poles: None }
    }

    fn growth(series: &Series) -> Asymptotics {
        asymptotics(series, &series.factors(), &|| Ok(())).unwrap().unwrap()
    }

    proptest! {
        #![proptest_config(crate::problem::random::config(40))]

        #[test]
        fn the_growth_is_that_of_a_far_term(steps in vec(1..9i64, 2..7), exponent in 1..3usize, shift in 0..4usize) {
            let base = series(&[], &[vec![1], steps.iter().map(|step| -step).collect()].concat()).denominator;
            let numerator = [vec![BigInt::ZERO; shift], vec![5.into()]].concat();
            let series = Series { numerator, denominator: power(&base, exponent), poles: None };
            let Asymptotics { rate: [rate, _], power, constant } = growth(&series);
            let n = 2000u32;
            let ratio = BigRational::new_raw(
                series.term(n.into(), |_| Ok(())).unwrap() * Pow::pow(rate.denom(), n),
                Pow::pow(rate.numer(), n) * n.pow(power as u32),
            );
            let error = ratio.to_f64().unwrap() / constant.unwrap()[0].to_f64().unwrap() - 1.0;
            prop_assert!(power == exponent - 1 && error.abs() < [1e-12, 1e-2][power], "{}", error);
        }
    }

    #[test]
    fn terms_that_swing_have_a_rate_and_no_constant() {
        // 3·2^n + (-2)^n, and the powers of 2 at every third n.
        for (swinging, rate) in
            [(series(&[4, 4], &[1, 0, -4]), 2.0), (series(&[1], &[1, 0, 0, -2]), 2f64.cbrt())]
        {
            let found = growth(&swinging);
            assert!(found.constant.is_none() && (found.rate[0].to_f64().unwrap() - rate).abs() < 1e-14);
        }
        // (n + 1)·2^n + (-2)^n, where the swing is of a lower order.
        let found = growth(&series(&[2, -2, 4], &[1, -2, -4, 8]));
        assert_eq!((found.power, found.constant.unwrap()[0].reduced()), (1, BigRational::one()));
    }
}
