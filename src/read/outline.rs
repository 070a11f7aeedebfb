//! Reads boards that are named by their outline: `ferrers:n,n,2n`, `staircase:n`, `triangle:5` and
//! `hexagon:3`.

use super::expression::{comes_next, quantity};
use super::scanner::{Scanner, is_separator};
use crate::error::Result;
use crate::problem::limits::{CELLS, exceeded};
use crate::problem::{Expression, Operator, Quantity, Shape};

/// Reads a Ferrers board: columns of the listed heights, which stand on the bottom edge.
pub(super) fn ferrers(text: &str) -> Result<Shape> {
    let (mut scanner, mut heights, mut rows) = (Scanner::new(text), Vec::new(), 1);
    while heights.is_empty() || !scanner.is_done() {
        let start = scanner.at();
        let height = height(&mut scanner)?;
        if let Some([0, height]) = height.expression.linear() {
            rows = height.max(rows);
        }
        if rows.saturating_mul(heights.len() as i128 + 1) > CELLS as i128 {
            return Err(exceeded(scanner.blame_since(start, "the board is too large"), CELLS, "cells"));
        }
        heights.push(height);
        scanner.take_while(is_separator);
    }
    let shape = Shape::Ferrers(heights);
    if shape.is_fixed() { shape.at(0).map(Shape::Drawn) } else { Ok(shape) }
}

/// A space parts two heights, so it ends a height that is a number.
fn height(scanner: &mut Scanner) -> Result<Quantity> {
    let start = scanner.at();
    let number = scanner.attempt(|ahead| ahead.natural().filter(|_| ahead.ends_word()));
    let height = match number {
        Some(number) => Some(Quantity::constant(number.try_into().unwrap_or(u64::MAX))),
        None => comes_next(scanner).then(|| quantity(scanner)).transpose()?,
    };
    height.filter(|height| scanner.ends_word() && !height.uses_k()).ok_or_else(|| {
        let complaint = scanner.blame_word(start, "this is not the height of a column");
        complaint.mend("write `ferrers:2,2,4,4`").into()
    })
}

/// Reads a staircase, whose columns have the heights 1, 2, …. Gives a square, and the condition that closes
/// the cells above the steps.
pub(super) fn staircase(text: &str) -> Result<(Shape, Quantity)> {
    let side = side("staircase", text)?;
    let expression =
        Operator::AtMost.of(Operator::Add.of(Expression::Row, Expression::Column), side.expression.clone());
    let above = Quantity { expression, text: format!("row + col <= {}", side.text) };
    Ok((Shape::Box(vec![side.clone(), side]), above))
}

pub(super) fn side(outline: &str, text: &str) -> Result<Quantity> {
    let mut scanner = Scanner::new(text);
    let side = quantity(&mut scanner)?;
    if !scanner.is_done() || side.uses_k() {
        let complaint = scanner.blame(0..text.len(), format!("a {outline} has one size"));
        return Err(complaint.mend(format!("write `{outline}:8` or `{outline}:n`")).into());
    }
    Ok(side)
}
