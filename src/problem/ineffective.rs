//! Finds the parts of a condition that can have no effect, and so are not what their writer meant.
//!
//! A comparison is judged by interval arithmetic. A whole condition is judged by trying it on boards of
//! growing n. Both only ever lead to a refusal, so neither can change a count.

use super::limits::check_markable;
use super::{Expression, Geometry, Operator, Quantity, Shape, Values};

/// A condition is tried on boards of growing n until it has failed on so many cells.
const MOST_TRIED: usize = 1 << 16;
/// The cost of trying one board, in cells, beside its own cells. It makes the trial end on tiny boards too.
/// Both numbers are rough hand-set values.
const OVERHEAD: usize = 16;

impl Expression {
    /// An interval that holds the expression's value for every cell and every n.
    fn bounds(&self) -> Option<[i128; 2]> {
        let (operator, left, right) = match (self, self.linear()) {
            (_, Some([0, value])) => return Some([value; 2]),
            (Self::Row | Self::Column, _) => return Some([1, Geometry::LONGEST_SIDE as i128]),
            (Self::Binary(operator, left, right), _) => (*operator, left, right.bounds()?),
            _ => return Some([0, u64::MAX.into()]),
        };
        // These operations are monotone in each operand, so their extremes lie at the corners.
        let corners = || {
            let left = left.bounds()?;
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| operator.apply(left[at / 2], right[at % 2]).ok());
            let values = [a?, b?, c?, d?];
            Some([*values.iter().min()?, *values.iter().max()?])
        };
        match operator {
            Operator::Add | Operator::Subtract | Operator::Multiply => corners(),
            Operator::Minimum | Operator::Maximum => corners(),
            Operator::Divide | Operator::Floor | Operator::Ceiling if right[0] > 0 => corners(),
            Operator::Distance => Some([0, corners()?[1]]),
            Operator::Remainder if right[0] >= 0 && right[1] > 0 => Some([0, right[1] - 1]),
            _ => None,
        }
    }

    /// An upper bound on this expression minus `other`, if this is a remainder, which is less than its
    /// divisor.
    fn excess_of_remainder(&self, other: &Self) -> Option<i128> {
        let Self::Binary(Operator::Remainder, _, divisor) = self else { return None };
        let [slope, start] = Operator::Subtract.of(*divisor.clone(), other.clone()).linear()?;
        (slope <= 0 && divisor.bounds()?[0] >= 0).then(|| start.saturating_sub(1))
    }

    pub fn has_remainder(&self) -> bool {
        self.has_operation(|operator, _, _| operator == Operator::Remainder)
    }

    /// The product of the expression's constants. It estimates the n by which they have all shown their
    /// effect.
    fn scale(&self) -> u128 {
        match (self, self.linear()) {
            (_, Some([0, value])) => value.unsigned_abs().max(1),
            (Self::Binary(_, left, right), _) => left.scale().saturating_mul(right.scale()),
            _ => 1,
        }
    }

    /// The parts that `or` joins.
    fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::Binary(Operator::Or, left, right) => [left.alternatives(), right.alternatives()].concat(),
            _ => vec![self],
        }
    }

    /// Whether a condition is known to hold on no cell of the shape, for any n. Where n occurs, the answer
    /// rests on a trial that goes well past the constants in the condition and in the shape.
    fn closes_nothing(&self, shape: &Shape, uses_n: bool) -> bool {
        let sides = shape.quantities().iter().map(|side| side.expression.scale()).max();
        let scale = self.scale().saturating_mul(sides.unwrap_or(1));
        let (mut n, mut cost, mut has_cells) = (0, 0, false);
        while n == 0 || uses_n && cost < MOST_TRIED {
            n += 1;
            cost += OVERHEAD;
            let Ok(board) = shape.at(n) else { continue };
            let geometry = &board.geometry;
            let may_hold = |[row, column]: [u64; 2]| self.value(Values { n, k: 0, row, column }) != Ok(0);
            let cells = geometry.cells().filter(|&cell| geometry.has(cell));
            if check_markable(geometry).is_err()
                || cells.map(|cell| geometry.row_and_column(cell)).any(may_hold)
            {
                return false;
            }
            cost += geometry.size();
            has_cells |= geometry.size() > 0;
        }
        has_cells && (!uses_n || u128::from(n / 2) > scale)
    }
}

impl Operator {
    /// The outcome of this comparison, if it is the same on every cell and for every n. A comparison with a
    /// bound that is attained, as in `row >= 1`, only states the end of a range, and is not reported.
    pub fn constant_outcome(self, left: &Expression, right: &Expression) -> Option<bool> {
        let [least, most] = Self::Subtract.of(left.clone(), right.clone()).bounds()?;
        let most = left.excess_of_remainder(right).map_or(most, |excess| excess.min(most));
        let least =
            right.excess_of_remainder(left).map_or(least, |excess| excess.saturating_neg().max(least));
        let signs = least.signum()..=most.signum();
        let gives = |answer| signs.clone().all(|sign| self.apply(sign, 0) == Ok(answer));
        if gives(0) { Some(false) } else { (gives(1) && !signs.contains(&0)).then_some(true) }
    }
}

impl Quantity {
    /// Finds an operand of `or` that holds on no cell of the shape for any n. Gives its index, and the number
    /// of operands. A band such as `abs(row - col) > 3` may miss a small board, so an inequality is reported
    /// only if it also misses every square board. A trial in n alone shows nothing where m occurs.
    pub fn ineffective_alternative(&self, shape: &Shape) -> Option<[usize; 2]> {
        use Operator::{AtLeast, AtMost, Greater, Less, Unequal};
        if self.uses_m() || shape.quantities().iter().any(Self::uses_m) {
            return None;
        }
        let uses_n = self.uses_n() || shape.quantities().iter().any(Self::uses_n);
        let squares = Shape::Box(vec![Self { expression: Expression::N, text: "n".into() }; 2]);
        let is_ineffective = |part: &&Expression| {
            let is_inequality = part.has_operation(|operator, _, _| {
                matches!(operator, Less | AtMost | Greater | AtLeast | Unequal)
            });
            part.closes_nothing(shape, uses_n)
                && (uses_n || !is_inequality || part.closes_nothing(&squares, true))
        };
        let parts = self.expression.alternatives();
        parts.iter().position(is_ineffective).map(|index| [index, parts.len()])
    }
}
