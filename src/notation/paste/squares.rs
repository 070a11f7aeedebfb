//! A board as the list of its open squares: `a1 b2`, or with its size, `4x4: (1,1), (2,2)`.

use super::{Line, Row, Token, too_large};
use crate::error::Result;
use crate::notation::legend::Legend;
use crate::notation::limits::CELLS;
use crate::notation::scanner::{Scanner, is_separator};
use crate::notation::square::square;

/// Rows and columns.
fn size(scanner: &mut Scanner) -> Option<[u128; 2]> {
    scanner.skip_spaces();
    scanner.attempt(|ahead| {
        let rows = ahead.natural()?;
        let columns = (ahead.eat("x") || ahead.eat("×")).then(|| ahead.natural())??;
        ahead.eat_spaced(":").then_some([rows, columns])
    })
}

pub(super) fn begin(text: &str, legend: &Legend) -> bool {
    let mut scanner = Scanner::new(text);
    size(&mut scanner).is_some() || !legend.names_digits() && square(&mut scanner).is_some()
}

pub(super) fn rows<'a>(body: &[Line<'a>], notes: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
    let (mut stated, mut squares) = (None, Vec::new());
    for (index, line) in body.iter().enumerate() {
        let mut scanner = Scanner::new(line.text);
        if index == 0 {
            stated = size(&mut scanner);
        }
        loop {
            scanner.take_while(is_separator);
            let start = scanner.at();
            if scanner.is_done() {
                break;
            }
            let found = square(&mut scanner).filter(|square| square.axes == 2).and_then(|at| {
                let [y, x] = [at.position.y(), at.position.x()].map(|place| u128::try_from(place).ok());
                Some([y?, x?]).filter(|&[y, x]| stated.is_none_or(|[rows, columns]| y < rows && x < columns))
            });
            let Some(place) = found else {
                let complaint = scanner.blame_word(start, "this is not a square of the board");
                let mend = "list the open squares from `a1` or `(1,1)`, which is the bottom left";
                return Err(complaint.on_line(line.number).mend(mend).into());
            };
            if squares.len() == CELLS {
                return Err(too_large());
            }
            squares.push(place);
        }
    }
    let span = |axis: usize| squares.iter().map(|place| place[axis] + 1).max().unwrap_or(0);
    let [height, width] = stated.unwrap_or([span(0), span(1)]);
    if height.max(1).saturating_mul(width.max(1)) > CELLS as u128 {
        return Err(too_large());
    }
    let closed = || Row { line: body[0], cells: vec![Token { text: "#", at: 0 }; width as usize] };
    let mut rows: Vec<_> = (0..height).map(|_| closed()).collect();
    for [y, x] in squares {
        rows[(height - 1 - y) as usize].cells[x as usize].text = ".";
    }
    notes.push(format!("read the listed squares as the open cells of a {height}×{width} board"));
    Ok(rows)
}
