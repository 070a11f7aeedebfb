//! Abstract interpretation of an expression: bounds on its degree, its coefficients and its period, found
//! without evaluating it. All arithmetic saturates.

use std::collections::BTreeSet;

use num_integer::Integer;

use crate::problem::{Expression, Operator};

/// The degree of a power with a variable in its exponent.
pub(super) const EXPONENTIAL: u32 = u32::MAX;

/// Bounds on the parts of an expression, in which n, k, the row and the column all count as one variable.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub degree: u32,
    /// A bound on the sum of the coefficients of the variable's powers.
    pub slope: u64,
    /// A bound on the part that does not grow.
    pub offset: u64,
    /// The variable may have to rise by so much to move the value, or a boundary in it, by 1.
    pub divisor: u64,
    /// The period in the variable that quotients and remainders introduce.
    pub period: u64,
    /// Whether the expression mentions the row or the column.
    uses_the_cell: bool,
}

impl Size {
    pub fn constant(offset: u64) -> Self {
        Self { degree: 0, slope: 0, offset, divisor: 1, period: 1, uses_the_cell: false }
    }

    /// The size of an expression, or `None` if it compares or divides by terms that are not linear. For each
    /// comparison in it, adds to `boundaries` how far from a corner of the board the outcome may change.
    pub fn of(expression: &Expression, boundaries: &mut BTreeSet<u64>) -> Option<Self> {
        use Operator::*;
        if let Some(value) = constant_value(expression) {
            return Some(Self::constant(value));
        }
        let Expression::Binary(operator, left, right) = expression else {
            let uses_the_cell = matches!(expression, Expression::Row | Expression::Column);
            return Some(Self { degree: 1, slope: 1, uses_the_cell, ..Self::constant(0) });
        };
        let (a, b) = (Self::of(left, boundaries)?, Self::of(right, boundaries)?);
        let sum = a.plus(&b);
        Some(match (operator, constant_value(right)) {
            (Add | Subtract | And | Or, _) => sum,
            (Multiply, _) => {
                let slope = a.cross(&b).saturating_add(a.slope.saturating_mul(b.slope));
                let (degree, offset) = (a.degree.saturating_add(b.degree), a.offset.saturating_mul(b.offset));
                Self { degree, slope, offset, ..sum }
            }
            (Divide | Floor | Ceiling, Some(divisor)) => a.divided(divisor.max(1)),
            (Remainder, Some(modulus)) => {
                let period = a.divided(modulus.max(1)).period;
                Self { degree: 0, slope: 0, offset: modulus, period, ..a }
            }
            // With a bounded quotient, the result is linear between a few boundaries.
            (Divide | Floor | Ceiling | Remainder, None) => {
                (b.degree == 1 && (a.degree == 0 || a.degree == 1 && !b.uses_the_cell)).then_some(())?;
                let offset = a.offset.saturating_add(b.offset.saturating_mul(a.slope.max(1)));
                boundaries.insert(offset);
                Self { offset, ..sum }
            }
            (Power, _) => a.raised(&b),
            // Past the boundary where two lines cross, one of them is the value.
            (Minimum | Maximum, _) => {
                let difference = a.compared(&b, boundaries)?;
                left.linear().zip(right.linear()).map_or(difference, |(left, right)| {
                    let last = if (left < right) == (*operator == Minimum) { a } else { b };
                    Self { divisor: difference.divisor, ..last }
                })
            }
            (Distance, _) => a.compared(&b, boundaries)?,
            (Equal | Unequal | Less | AtMost | Greater | AtLeast, _) => {
                Self { degree: 0, slope: 0, offset: 0, ..a.compared(&b, boundaries)? }
            }
        })
    }

    /// The size of the greatest of several values, or `None` unless all are linear. Any two of them cross
    /// within its offset.
    pub fn greatest(sizes: &[Self]) -> Option<Self> {
        let sum = sizes.iter().fold(Self::constant(0), |sum, size| sum.plus(size));
        (sum.degree <= 1).then_some(sum)
    }

    /// A bound on the value where the variable is 1.
    pub fn at_one(&self) -> u64 {
        self.slope.saturating_add(self.offset)
    }

    /// A bound on a·d ± b·c, for a·n + b and c·n + d.
    pub fn cross(&self, other: &Self) -> u64 {
        self.slope.saturating_mul(other.offset).saturating_add(self.offset.saturating_mul(other.slope))
    }

    fn plus(&self, other: &Self) -> Self {
        Self {
            degree: self.degree.max(other.degree),
            slope: self.slope.saturating_add(other.slope),
            offset: self.offset.saturating_add(other.offset),
            divisor: lcm(self.divisor, other.divisor),
            period: lcm(self.period, other.period),
            uses_the_cell: self.uses_the_cell || other.uses_the_cell,
        }
    }

    /// This size with its divisor and period multiplied by `times`, unless the value is bounded.
    fn slowed(self, times: u64) -> Self {
        let times = if self.degree == 0 { 1 } else { times };
        Self {
            divisor: self.divisor.saturating_mul(times),
            period: self.period.saturating_mul(times),
            ..self
        }
    }

    fn divided(&self, divisor: u64) -> Self {
        Self { slope: self.slope.div_ceil(divisor), offset: self.offset.div_ceil(divisor), ..*self }
            .slowed(divisor)
    }

    fn raised(&self, exponent: &Self) -> Self {
        let (sum, times) = (self.plus(exponent), exponent.offset.try_into().unwrap_or(u32::MAX));
        let offset = self.offset.saturating_pow(times);
        match exponent.degree {
            0 => {
                let slope = (self.at_one().saturating_pow(times) - offset).max(self.slope);
                Self { degree: self.degree.saturating_mul(times), slope, offset, ..sum }
            }
            // As in (-1)^n.
            _ if self.degree == 0 && self.offset <= 1 => {
                Self { degree: 0, slope: 0, period: sum.period.saturating_mul(2), ..sum }
            }
            _ => Self { degree: EXPONENTIAL, ..sum },
        }
    }

    /// The size of the difference of two sides of a comparison, whose sign changes at a boundary. The
    /// boundary of `10*row = n` moves as slowly as that of `row = n/10`, so slopes count as divisors.
    fn compared(&self, other: &Self, boundaries: &mut BTreeSet<u64>) -> Option<Self> {
        let difference = Some(self.plus(other)).filter(|difference| difference.degree <= 1)?;
        boundaries.extend((difference.degree == 1).then_some(difference.offset));
        Some(difference.slowed(lcm(self.slope.max(1), other.slope.max(1))))
    }
}

/// The absolute value of an expression, if it is constant.
fn constant_value(expression: &Expression) -> Option<u64> {
    expression.linear().filter(|&[slope, _]| slope == 0).map(|[_, value]| clamped(value))
}

pub(super) fn clamped(number: i128) -> u64 {
    number.unsigned_abs().try_into().unwrap_or(u64::MAX)
}

pub(super) fn lcm(a: u64, b: u64) -> u64 {
    (a / a.gcd(&b)).saturating_mul(b)
}
