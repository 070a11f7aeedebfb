//! A board as the list of its open squares: `a1 b2`, `[(1,1), (2,2)]`, or with its size, `4x4: (1,1), (2,2)`.

use super::{Line, Row, Token, nested_list, source_code, too_large};
use crate::error::Result;
use crate::problem::Square;
use crate::problem::limits::CELLS;
use crate::read::legend::Legend;
use crate::read::scanner::{Scanner, is_separator};
use crate::read::square::square;

/// Consumes a size such as `4x4:`, and gives its rows and columns.
pub(in crate::read) fn size(scanner: &mut Scanner) -> Option<[u128; 2]> {
    scanner.skip_spaces();
    scanner.attempt(|ahead| {
        let rows = ahead.natural()?;
        let columns = (ahead.eat("x") || ahead.eat("×")).then(|| ahead.natural())??;
        ahead.eat_spaced(":").then_some([rows, columns])
    })
}

/// Consumes `a1`, `A1` or `(1,1)`, in quotes or not. `Qa1` and `QA1` may be pieces, so they are not read as
/// squares.
fn item(scanner: &mut Scanner) -> Option<Square> {
    scanner.attempt(|ahead| {
        let quote = ["'", "\""].into_iter().find(|quote| ahead.eat(quote));
        let start = ahead.at();
        if ahead.eat("(") {
            ahead.take_while(|c| c.is_ascii_digit() || is_separator(c));
            ahead.eat(")");
        } else {
            let letters = ahead.take_while(|c| c.is_ascii_alphabetic());
            ahead.natural()?;
            (letters.len() < 2 || !letters.starts_with(is_piece)).then_some(())?;
        }
        let name = ahead.since(start).to_ascii_lowercase();
        let ends = quote.is_none_or(|quote| ahead.eat(quote))
            && (ahead.ends_word() || ahead.rest().starts_with([']', '}', ')']));
        square(&mut Scanner::new(&name)).filter(|_| ends)
    })
}

fn is_piece(letter: char) -> bool {
    "KQRBNPS".contains(letter)
}

/// Consumes the name and the bracket that open a program's list, and gives the bracket that will end it.
fn open(scanner: &mut Scanner) -> Option<char> {
    scanner.attempt(|ahead| {
        source_code::skip_name(ahead);
        item(&mut { *ahead }).is_none().then(|| nested_list::closer(ahead.next_char()?))?
    })
}

/// Whether some word of the text is a square.
pub(super) fn occur(text: &str) -> bool {
    let starts = text.match_indices([' ', '\t', ',', ':', '[', '{']).map(|(at, _)| at + 1).chain([0]);
    starts.into_iter().any(|at| square(&mut Scanner::new(&text[at..])).is_some())
}

/// Whether the lines begin as a list of squares does.
pub(super) fn begin(body: &[Line], legend: &Legend) -> bool {
    let Some((first, rest)) = body.split_first() else { return false };
    let mut scanner = Scanner::new(first.text);
    if size(&mut scanner).is_some() {
        return true;
    }
    let closer = open(&mut scanner);
    let texts = || [scanner.rest()].into_iter().chain(rest.iter().map(|line| line.text));
    let Some(start) = texts().map(str::trim_start).find(|text| !text.is_empty()) else { return false };
    let numbers =
        || texts().flat_map(|text| text.split(|c: char| !c.is_ascii_digit())).filter(|n| !n.is_empty());
    // Squares count from 1, so tuples of 0 and 1 are rows, unless they are in a set and have no order.
    let is_matrix = || {
        closer.is_some_and(|closer| closer != '}')
            && start.starts_with('(')
            && numbers().all(|number| ["0", "1"].contains(&number))
            && (numbers().any(|number| number == "0")
                || item(&mut Scanner::new(start)).is_some_and(|at| at.axes > 2))
    };
    !legend.names_digits() && item(&mut Scanner::new(start)).is_some() && !is_matrix()
}

pub(super) fn rows<'a>(body: &[Line<'a>], notes: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
    let (mut stated, mut squares) = (None, Vec::new());
    // The closing bracket that is still to come, whether the list has brackets, and how many squares are
    // written as pairs.
    let (mut closer, mut is_bracketed, mut pairs) = (None, false, 0);
    for (index, line) in body.iter().enumerate() {
        let mut scanner = Scanner::new(line.text);
        if index == 0 {
            stated = size(&mut scanner);
            closer = open(&mut scanner);
            is_bracketed = closer.is_some();
        }
        while scanner.next_item() {
            let start = scanner.at();
            if closer.take_if(|closer| scanner.peek() == Some(*closer)).is_some() {
                scanner.next_char();
                continue;
            }
            if is_bracketed && closer.is_none() {
                let complaint = line.blame_at(start, "this follows the list, and may change it");
                return Err(complaint.mend("write one list alone").into());
            }
            pairs += usize::from(scanner.peek() == Some('('));
            let found = item(&mut scanner).filter(|square| square.axes == 2).and_then(|at| {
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
    let refuse = |line: &Line, cause: &str, mend: &str| Err(line.blame(cause).mend(mend).into());
    if closer.is_some() {
        return refuse(&body[body.len() - 1], "a list is never closed", "add the closing bracket");
    }
    let is_all_ones = pairs == squares.len() && squares.iter().all(|&place| place == [0, 0]);
    if stated.is_none() && is_all_ones && (is_bracketed || pairs > 1) {
        let mend = "write `a1` for the square, or `[[1, 1]]` for a row";
        return refuse(&body[0], "`(1,1)` may be a square or a row of a matrix", mend);
    }
    if squares.len() == body.len() && body.iter().all(|line| line.text.trim_start().starts_with(is_piece)) {
        let mend = "write squares in small letters, or `fen:` and the ranks joined by `/`";
        return refuse(&body[0], "this may be a square or a rank of a FEN", mend);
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
    notes.push(format!(
        "read a list of squares on a {height}×{width} board: they are open, or closed if it is inverted"
    ));
    notes.extend((pairs > 0).then(|| "a pair is (file, rank), from (1,1) at the bottom left".to_owned()));
    Ok(rows)
}
