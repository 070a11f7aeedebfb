//! Conditions on cells, read as inequalities that are linear in the row, the column and n.

use std::ops::{Add, Neg, Sub};

use crate::problem::{Expression, Operator};

/// A larger coefficient is not analysed. Products of two stay far within 64 bits.
const LARGEST: i64 = 1 << 20;
/// An expression with more linear pieces is not analysed.
pub(super) const MOST_PIECES: usize = 64;

/// A whole number times each of the row, the column and n, plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Affine {
    pub row: i64,
    pub column: i64,
    pub n: i64,
    pub constant: i64,
}

impl Affine {
    pub fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The form of an expression that does not mention the cell, or is the row or the column itself.
    pub fn of_leaf(expression: &Expression) -> Option<Self> {
        let form = match expression {
            Expression::Row => Self { row: 1, ..Self::default() },
            Expression::Column => Self { column: 1, ..Self::default() },
            _ => {
                let [n, constant] = expression.linear()?;
                Self { n: n.try_into().ok()?, constant: constant.try_into().ok()?, ..Self::default() }
            }
        };
        form.is_small().then_some(form)
    }

    pub fn is_small(&self) -> bool {
        [self.row, self.column, self.n, self.constant].iter().all(|own| (-LARGEST..=LARGEST).contains(own))
    }

    /// The value, if it is the same for all cells and all n.
    pub fn value(self) -> Option<i64> {
        (self == Self::constant(self.constant)).then_some(self.constant)
    }

    pub fn times(self, factor: i64) -> Self {
        let [row, column, n, constant] =
            [self.row, self.column, self.n, self.constant].map(|own| own * factor);
        Self { row, column, n, constant }
    }
}

impl Add for Affine {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            row: self.row + other.row,
            column: self.column + other.column,
            n: self.n + other.n,
            constant: self.constant + other.constant,
        }
    }
}

impl Neg for Affine {
    type Output = Self;

    fn neg(self) -> Self {
        self.times(-1)
    }
}

impl Sub for Affine {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// A form over a positive divisor, rounded down.
type Quotient = (Affine, i64);

/// The cells on which a condition `holds`, or those on which it does not, as forms that must all be at least 0.
/// Returns `None` unless the syntax shows that those cells are convex.
pub(super) fn half_planes(condition: &Expression, holds: bool) -> Option<Vec<Affine>> {
    use Operator::*;
    let Expression::Binary(operator, left, right) = condition else { return None };
    let exceeds = |larger: &Expression, smaller: &Expression, margin: i64| {
        let difference = sums(&least_of(larger, false)?, &least_of(smaller, true)?)?;
        Some(Vec::from_iter(
            difference.iter().map(|&(form, divisor)| form - Affine::constant(margin * divisor)),
        ))
    };
    match (operator, holds) {
        (And, true) | (Or, false) => Some([half_planes(left, holds)?, half_planes(right, holds)?].concat()),
        (Equal, true) | (Unequal, false) => {
            Some([exceeds(left, right, 0)?, exceeds(right, left, 0)?].concat())
        }
        (AtLeast, true) | (Less, false) => exceeds(left, right, 0),
        (Greater, true) | (AtMost, false) => exceeds(left, right, 1),
        (AtMost, true) | (Greater, false) => exceeds(right, left, 0),
        (Less, true) | (AtLeast, false) => exceeds(right, left, 1),
        _ => None,
    }
}

/// Some quotients whose least value is that of the expression, or of its negative.
fn least_of(expression: &Expression, is_negated: bool) -> Option<Vec<Quotient>> {
    use Operator::*;
    if let Some(form) = Affine::of_leaf(expression) {
        return Some(vec![(if is_negated { -form } else { form }, 1)]);
    }
    let Expression::Binary(operator, left, right) = expression else { return None };
    let number = |side: &Expression| Affine::of_leaf(side)?.value();
    let difference = |a, b| sums(&least_of(a, is_negated)?, &least_of(b, !is_negated)?);
    let pieces = match (operator, is_negated) {
        (Add, _) => sums(&least_of(left, is_negated)?, &least_of(right, is_negated)?)?,
        (Subtract, _) => difference(left, right)?,
        (Minimum, false) | (Maximum, true) => {
            [least_of(left, is_negated)?, least_of(right, is_negated)?].concat()
        }
        (Distance, true) => [difference(left, right)?, difference(right, left)?].concat(),
        (Multiply, _) => {
            let (factor, other) =
                number(left).map(|own| (own, right)).or_else(|| Some((number(right)?, left)))?;
            let scaled = |(form, divisor): Quotient| (divisor == 1).then(|| (form.times(factor.abs()), 1));
            least_of(other, is_negated != (factor < 0))?.into_iter().map(scaled).collect::<Option<_>>()?
        }
        (Divide | Floor | Ceiling, _) => {
            let by = number(right).filter(|&by| by > 0)?;
            // The negative of a quotient that is rounded down is the negative's quotient, rounded up.
            let raise = if (*operator == Ceiling) == is_negated { 0 } else { by - 1 };
            let divided =
                |(form, divisor): Quotient| (form + Affine::constant(raise * divisor), divisor * by);
            least_of(left, is_negated)?.into_iter().map(divided).collect()
        }
        _ => return None,
    };
    let is_small = |&(form, divisor): &Quotient| form.is_small() && divisor <= LARGEST;
    (pieces.len() <= MOST_PIECES && pieces.iter().all(is_small)).then_some(pieces)
}

/// The sum of each quotient of one list with each of the other. Two that are both rounded have no such sum.
fn sums(some: &[Quotient], others: &[Quotient]) -> Option<Vec<Quotient>> {
    let sum = |(&(a, c), &(b, d)): (&Quotient, &Quotient)| {
        (c == 1 || d == 1).then(|| (a.times(d) + b.times(c), c * d))
    };
    some.iter().flat_map(|one| others.iter().map(move |other| (one, other))).map(sum).collect()
}
