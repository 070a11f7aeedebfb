//! Integer expressions in m, n and k, and conditions on a cell's row and column, whose value is 0 or 1.

use num_integer::Integer;

use super::{Extreme, Sizes};
use crate::error::{Complaint, Error, Result, field, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Division that rounds down.
    Divide,
    /// The quotient, rounded down. Unlike [`Self::Divide`], it stays rounded inside a `ceil` or a `floor`.
    Floor,
    /// The quotient, rounded up.
    Ceiling,
    Minimum,
    Maximum,
    Power,
    /// The remainder, which has the sign of the divisor.
    Remainder,
    /// The absolute value of the difference.
    Distance,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

/// The syntax tree of an expression. The reader limits its depth, so recursion over it is safe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Constant(i128),
    /// The second size, which is a constant once it has its value.
    M(Option<u64>),
    N,
    K,
    /// Rows and columns count from 1 at the top left.
    Row,
    Column,
    /// The unknown k, written `max` or `min`. It is never part of a longer expression.
    Optimum(Extreme),
    Binary(Operator, Box<Self>, Box<Self>),
}

/// What the variables stand for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Values {
    pub n: u64,
    pub k: u64,
    pub row: u64,
    pub column: u64,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    NoM,
}

impl Operator {
    pub fn of(self, left: Expression, right: Expression) -> Expression {
        Expression::Binary(self, Box::new(left), Box::new(right))
    }

    pub(super) fn apply(self, left: i128, right: i128) -> Result<i128, Fault> {
        let value = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Floor | Self::Ceiling | Self::Remainder if right == 0 => {
                return Err(Fault::DivisionByZero);
            }
            Self::Divide | Self::Floor => left.checked_div(right).map(|_| Integer::div_floor(&left, &right)),
            Self::Ceiling => left.checked_div(right).map(|_| Integer::div_ceil(&left, &right)),
            Self::Minimum => Some(left.min(right)),
            Self::Maximum => Some(left.max(right)),
            Self::Power if right < 0 => return Err(Fault::NegativeExponent),
            // Past 128, a power overflows or depends on the exponent's parity alone.
            Self::Power => left.checked_pow(right.min(128 + right % 2) as u32),
            Self::Remainder => left.checked_rem(right).map(|_| left.mod_floor(&right)),
            Self::Distance => left.abs_diff(right).try_into().ok(),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
        };
        value.ok_or(Fault::Overflow)
    }
}

impl Expression {
    fn has_leaf(&self, test: fn(&Self) -> bool) -> bool {
        match self {
            Self::Binary(_, left, right) => left.has_leaf(test) || right.has_leaf(test),
            leaf => test(leaf),
        }
    }

    /// The value of m, if the expression mentions it and it has one.
    fn m(&self) -> Option<u64> {
        match self {
            Self::M(m) => *m,
            Self::Binary(_, left, right) => left.m().or_else(|| right.m()),
            _ => None,
        }
    }

    pub fn set_m(&mut self, value: u64) {
        match self {
            Self::M(m) => *m = Some(value),
            Self::Binary(_, left, right) => [left, right].into_iter().for_each(|side| side.set_m(value)),
            _ => {}
        }
    }

    pub(super) fn has_operation(&self, test: fn(Operator, &Self, &Self) -> bool) -> bool {
        let Self::Binary(operator, left, right) = self else { return false };
        test(*operator, left, right) || left.has_operation(test) || right.has_operation(test)
    }

    /// The coefficients `[a, b]`, if the expression is a·n + b.
    pub fn linear(&self) -> Option<[i128; 2]> {
        let (operator, left, right) = match self {
            Self::Constant(value) => return Some([0, *value]),
            Self::M(Some(m)) => return Some([0, (*m).into()]),
            Self::N => return Some([1, 0]),
            Self::Binary(operator, left, right) => (*operator, left.linear()?, right.linear()?),
            _ => return None,
        };
        let each = |[a, b]: [i128; 2], [c, d]: [i128; 2]| {
            Some([operator.apply(a, c).ok()?, operator.apply(b, d).ok()?])
        };
        match (operator, left, right) {
            (Operator::Add | Operator::Subtract, ..) => each(left, right),
            (Operator::Multiply, [0, factor], other) | (Operator::Multiply, other, [0, factor]) => {
                each([factor; 2], other)
            }
            (_, [0, left], [0, right]) => Some([0, operator.apply(left, right).ok()?]),
            _ => None,
        }
    }

    pub fn is_condition(&self) -> bool {
        use Operator::*;
        matches!(self, Self::Binary(Equal | Unequal | Less | AtMost | Greater | AtLeast | And | Or, ..))
    }

    pub(super) fn value(&self, values: Values) -> Result<i128, Fault> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::M(m) => m.map(i128::from).ok_or(Fault::NoM),
            Self::N => Ok(values.n.into()),
            Self::K | Self::Optimum(_) => Ok(values.k.into()),
            Self::Row => Ok(values.row.into()),
            Self::Column => Ok(values.column.into()),
            Self::Binary(operator, left, right) => match (operator, left.value(values)?) {
                (Operator::And, decided @ 0) | (Operator::Or, decided @ 1) => Ok(decided),
                (_, left) => operator.apply(left, right.value(values)?),
            },
        }
    }
}

/// A side of a board, a number of pieces or a condition, with the text that it was written as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Quantity {
    pub expression: Expression,
    pub text: String,
}

impl Quantity {
    pub fn constant(value: u64) -> Self {
        Self { expression: Expression::Constant(value.into()), text: value.to_string() }
    }

    pub fn uses_n(&self) -> bool {
        self.expression.has_leaf(|leaf| *leaf == Expression::N)
    }

    /// Whether m occurs, with or without its value.
    pub fn uses_m(&self) -> bool {
        self.expression.has_leaf(|leaf| matches!(leaf, Expression::M(_)))
    }

    /// Whether m occurs, and has no value yet.
    pub fn lacks_m(&self) -> bool {
        self.expression.has_leaf(|leaf| *leaf == Expression::M(None))
    }

    /// Whether the quantity may differ from one problem of a request to the next.
    pub fn uses_sizes(&self) -> bool {
        self.uses_m() || self.uses_n()
    }

    pub fn m(&self) -> Option<u64> {
        self.expression.m()
    }

    /// The sizes that the quantity depends on, where n has this value.
    pub fn sizes(&self, n: u64) -> Sizes {
        Sizes { m: self.m(), n: self.uses_n().then_some(n) }
    }

    /// The refusal of a size that the quantity uses, and that has no value. `name` is `m` or `n`.
    pub fn no_value(&self, name: &'static str) -> Error {
        let mend =
            phrase!["give it values, as in ", field(name).with("8"), " or ", field(name).with("1..10")];
        let complaint = Complaint::new(format!("{name} has no value")).about(name);
        complaint.at(&self.text, 0..self.text.len()).mend(mend).into()
    }

    pub fn uses_k(&self) -> bool {
        self.expression.has_leaf(|leaf| matches!(leaf, Expression::K | Expression::Optimum(_)))
    }

    pub fn uses_row(&self) -> bool {
        self.expression.has_leaf(|leaf| *leaf == Expression::Row)
    }

    pub fn uses_column(&self) -> bool {
        self.expression.has_leaf(|leaf| *leaf == Expression::Column)
    }

    /// Whether a condition holds on a cell.
    pub fn holds(&self, values: Values) -> Result<bool> {
        self.expression.value(values).map(|value| value == 1).map_err(|fault| {
            let fault = match fault {
                Fault::Overflow => "is too large",
                Fault::DivisionByZero => "divides by zero",
                Fault::NegativeExponent => "has a negative exponent",
                Fault::NoM => return self.no_value("m"),
            };
            let cause = format!("the condition {fault} at row {}, column {}", values.row, values.column);
            Complaint::new(cause)
                .at(&self.text, 0..self.text.len())
                .mend("rule that cell out first, with `and`")
                .into()
        })
    }

    /// The value at `n` and `k`, which must lie from 0 to `limit`. `role` names the quantity in a refusal.
    pub fn value(&self, n: u64, k: u64, role: &str, limit: u64) -> Result<u64> {
        let complain = |fault: &str| {
            Complaint::new(format!("{role} {fault}{}", self.sizes(n).at())).at(&self.text, 0..self.text.len())
        };
        let refuse = |fault, mend| {
            let mend = match (self.uses_m(), self.uses_n()) {
                (false, false) => mend,
                (false, true) => "leave this value of n out",
                (true, false) => "leave this value of m out",
                (true, true) => "leave these values of m and n out",
            };
            Err(complain(fault).mend(mend).into())
        };
        match self.expression.value(Values { n, k, ..Values::default() }) {
            Ok(..0) => refuse("is negative", "write 0 or more; a range is written `1..2`"),
            Ok(value) if value <= limit.into() => Ok(value as u64),
            Ok(_) | Err(Fault::Overflow) => {
                Err(complain("is too large").mend(format!("the limit is {limit}")).past_limit())
            }
            Err(Fault::DivisionByZero) => refuse("divides by zero", "write another divisor"),
            Err(Fault::NegativeExponent) => refuse("has a negative exponent", "divide with `/` instead"),
            Err(Fault::NoM) => Err(self.no_value("m")),
        }
    }

    /// Whether the value at `n` is below zero.
    pub fn is_negative(&self, n: u64) -> bool {
        matches!(self.expression.value(Values { n, ..Values::default() }), Ok(..0))
    }
}

#[cfg(test)]
mod tests {
    use super::{Fault, Operator::*};

    #[test]
    fn division_rounds_down() {
        assert_eq!([(7, 2), (-7, 2), (7, -2)].map(|(a, b)| Divide.apply(a, b)), [Ok(3), Ok(-4), Ok(-4)]);
        assert_eq!(Divide.apply(1, 0), Err(Fault::DivisionByZero));
        assert_eq!(Divide.apply(i128::MIN, -1), Err(Fault::Overflow));
    }

    #[test]
    fn huge_powers_are_exact_or_refused() {
        assert_eq!(Power.apply(-1, i128::MAX), Ok(-1));
        assert_eq!(Power.apply(-1, 1 << 40), Ok(1));
        assert_eq!(Power.apply(2, 126), Ok(1 << 126));
        assert_eq!(Power.apply(2, 1 << 32), Err(Fault::Overflow));
        assert_eq!(Power.apply(2, -1), Err(Fault::NegativeExponent));
    }
}
