//! Bounds the recurrence of the rook polynomials of a banded board, so that enough terms prove their formula.
//!
//! In a *band* the open cells lie on a few diagonals near the main one, apart from some in the corners, as on the board of
//! the ménage problem. Go through the middle rows, and let a state say which of the columns that the band still crosses
//! are taken. Every row has the same transfer matrix, whatever stands in the corners (Stanley, "Enumerative
//! Combinatorics" I, section 4.7). Its size bounds the order of the recurrence, so the matrix need not be built.

use super::affine::{Affine, MOST_PIECES};
use super::{Length, is_shaped_by_conditions};
use crate::problem::{Expression, Family, Operator, Orthodox, Problem, Quota, Shape};

/// A band that spans more diagonals, or has a larger constant in its conditions, would need too many terms.
const MOST_DIAGONALS: i64 = 7;
const LARGEST_CONSTANT: i64 = 24;
/// The multiples of the largest constant within which a cell counts as in a corner, and from which the four corners are
/// far enough apart for the rows between them to be all alike.
const CORNER: i64 = 3;
const SETTLED: i64 = 12;

/// What is known of the rook polynomials of a family of bands.
pub(crate) struct BandedBoard {
    pub diagonals: usize,
    /// They obey a recurrence whose order, plus the n from which it holds, is at most this.
    pub complexity: usize,
}

impl BandedBoard {
    /// `first` is any problem of the family. Returns `None` unless the conditions' syntax shows that the boards differ
    /// only in the length of a narrow band.
    pub fn of(family: &Family, first: &Problem) -> Option<Self> {
        let (Shape::Box(sides), [kind]) = (&family.shape, &first.army[..]) else { return None };
        let has_plain_rooks = (kind.piece.orthodox() == Some(Orthodox::Rook) && kind.quota == Quota::ANY)
            && (first.is_about_attacks_alone() && first.rules.are_peace_alone());
        (has_plain_rooks && is_shaped_by_conditions(family, first)).then_some(())?;
        let mut largest = 1;
        for side in sides {
            let side = Length::of(side).filter(|side| side.slope == 1 && sides.len() == 2)?;
            largest = largest.max(side.start.abs());
        }
        let mut boundaries = Vec::new();
        for condition in &family.modifiers.closing {
            pieces(&condition.expression, &mut boundaries)?;
        }
        for Affine { row, column, constant, .. } in boundaries {
            // Such a line keeps its distance from an edge, from the main diagonal or from a corner, or leaves the board.
            matches!([row, column], [0, -1..=1] | [-1 | 1, 0] | [1, -1] | [-1, 1]).then_some(())?;
            largest = largest.max(constant.abs());
        }
        // So one large board shows how every cell of any larger one stands to all the lines.
        let n = SETTLED * Some(largest).filter(|&largest| largest <= LARGEST_CONSTANT)?;
        let board = family.board(n as u64).ok()?;
        let is_near_edge = |at: i64| at <= CORNER * largest || at >= n - CORNER * largest;
        let open = board.geometry.cells().filter(|&cell| !board.mark(cell).is_closed());
        let places = open.map(|cell| board.geometry.row_and_column(cell).map(|at| at as i64));
        let offsets: Vec<i64> = places
            .filter(|place| !place.iter().all(|&at| is_near_edge(at)))
            .map(|[row, column]| column - row)
            .collect();
        let (least, most) = (*offsets.iter().min()?, *offsets.iter().max()?);
        (-largest <= least && most <= largest && most - least < MOST_DIAGONALS).then_some(())?;
        Some(Self { diagonals: (most - least + 1) as usize, complexity: n as usize + (1 << (most - least)) })
    }
}

/// The linear forms among which an expression takes its value, for large n. Adds to `boundaries` the forms whose signs
/// decide which it is. Returns `None` unless the expression is linear in pieces.
fn pieces(expression: &Expression, boundaries: &mut Vec<Affine>) -> Option<Vec<Affine>> {
    use Operator::*;
    if let Some(form) = Affine::of_leaf(expression) {
        return Some(vec![form]);
    }
    let Expression::Binary(operator, left, right) = expression else { return None };
    let (lefts, rights, mut forms) = (pieces(left, boundaries)?, pieces(right, boundaries)?, Vec::new());
    for (&a, &b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
        match operator {
            Add => forms.push(a + b),
            Subtract => forms.push(a - b),
            Multiply => forms.push(a.value().map(|by| b.times(by)).or_else(|| Some(a.times(b.value()?)))?),
            Remainder if b == (Affine { n: 1, ..Affine::constant(b.constant) }) && a.n.abs() <= 2 => {
                // The row and the column add at most about n to the dividend, or its boundaries are refused.
                for quotient in a.n - 2..=a.n + 2 {
                    forms.push(a - b.times(quotient));
                    boundaries.push(a - b.times(quotient));
                }
            }
            Distance | Minimum | Maximum => {
                forms.extend(if *operator == Distance { [a - b, b - a] } else { [a, b] });
                boundaries.push(a - b);
            }
            Equal | Unequal | Less | AtMost | Greater | AtLeast => {
                forms = [0, 1].map(Affine::constant).into();
                boundaries.push(a - b);
            }
            And | Or => forms = [0, 1].map(Affine::constant).into(),
            Remainder | Divide | Floor | Ceiling | Power => return None,
        }
    }
    (forms.len() <= MOST_PIECES && forms.iter().all(Affine::is_small)).then_some(forms)
}
