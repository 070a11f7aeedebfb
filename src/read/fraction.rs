//! The exact value of what `ceil` or `floor` rounds, as one quotient of whole numbers.

use crate::problem::{Expression, Operator};

pub(super) struct Fraction {
    numerator: Expression,
    /// A whole number has none.
    denominator: Option<Expression>,
}

impl Fraction {
    /// Takes each `/` as exact, and brings the expression over one denominator. Gives `None` if a quotient
    /// is an operand of something other than a sum or a product, a dividend, or the base of a power.
    pub fn of(expression: Expression) -> Option<Self> {
        use Operator::{Add, Divide, Multiply, Power, Subtract};
        let Expression::Binary(operator, left, right) = expression else {
            return Some(Self { numerator: expression, denominator: None });
        };
        let Self { numerator: a, denominator: b } = Self::of(*left)?;
        let Self { numerator: c, denominator: d } = Self::of(*right)?;
        let (numerator, denominator) = match (operator, b, d) {
            (Add | Subtract, b, d) => (operator.of(times(a, d.clone()), times(c, b.clone())), product(b, d)),
            (Multiply, b, d) => (Multiply.of(a, c), product(b, d)),
            (Divide, b, None) => (a, Some(times(c, b))),
            (Power, b, None) => (Power.of(a, c.clone()), b.map(|b| Power.of(b, c))),
            (_, None, None) => (operator.of(a, c), None),
            _ => return None,
        };
        Some(Self { numerator, denominator })
    }

    /// `rounding` is [`Operator::Floor`] or [`Operator::Ceiling`].
    pub fn rounded(self, rounding: Operator) -> Expression {
        match self.denominator {
            Some(denominator) => rounding.of(self.numerator, denominator),
            None => self.numerator,
        }
    }
}

fn times(expression: Expression, factor: Option<Expression>) -> Expression {
    match factor {
        Some(factor) => Operator::Multiply.of(expression, factor),
        None => expression,
    }
}

fn product(left: Option<Expression>, right: Option<Expression>) -> Option<Expression> {
    left.into_iter().chain(right).reduce(|left, right| Operator::Multiply.of(left, right))
}
