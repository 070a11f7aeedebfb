//! Reads a rectangle or a box from its size: `8x8`, `6x2n`, `3x3x3`.

use super::expression::{FUNCTIONS, quantity};
use super::scanner::Scanner;
use crate::error::{Result, field, phrase};
use crate::problem::limits::exceeded;
use crate::problem::{AXES, Shape, quote};

const TIMES: [&str; 3] = ["x", "X", "×"];

/// Whether the text has only characters that may occur in a size, and begins as a size does.
pub(super) fn resembles(text: &str) -> bool {
    let has_function = FUNCTIONS.iter().any(|(opening, _)| text.contains(opening));
    let is_foreign =
        |c: char| !(c.is_ascii_digit() || "mMnNkxX×()+-*/^ ".contains(c) || has_function && c == ',');
    let plain = if has_function {
        &FUNCTIONS.iter().fold(text.to_owned(), |text, (opening, _)| text.replace(opening, "("))
    } else {
        text
    };
    !plain.contains(is_foreign) && plain.starts_with(|c: char| c.is_ascii_digit() || "mMnNk(-".contains(c))
}

/// Whether the text is two or more expressions with `x` between them.
pub(super) fn is_well_formed(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    let mut sides = 0;
    while quantity(&mut scanner).is_ok() {
        sides += 1;
        if !times(&mut scanner) {
            return sides > 1 && scanner.is_done();
        }
    }
    false
}

fn times(scanner: &mut Scanner) -> bool {
    TIMES.iter().any(|sign| scanner.eat_spaced(sign))
}

pub(super) fn parse(text: &str) -> Result<Shape> {
    let mut scanner = Scanner::new(text);
    for (capital, cause) in
        [('N', "a capital `N` is a knight, not a number"), ('M', "a capital `M` is not a number")]
    {
        if let Some(at) = text.find(capital) {
            let mend = format!("write {}", quote(&text.replace('N', "n").replace('M', "m")));
            return Err(scanner.blame(at..at + 1, cause).mend(mend).into());
        }
    }
    if let Some(at) = text.find('k') {
        let complaint = scanner.blame(at..at + 1, "the unknown `k` counts pieces, and cannot size a board");
        return Err(complaint.mend(phrase!["write `n`, and give it values with ", field("n")]).into());
    }
    let rows = quantity(&mut scanner)?;
    if scanner.is_done() {
        let side = if text.contains(['+', '-']) { format!("({text})") } else { text.to_owned() };
        let mend = if text.contains('*') {
            "put an x between the rows and the columns, as in 8x8".to_owned()
        } else {
            format!("write {side}x{side}")
        };
        return Err(scanner.blame_since(0, "a board needs both its rows and its columns").mend(mend).into());
    }
    let unexpected = |scanner: Scanner| {
        let complaint = scanner.blame_next("this is not part of a size");
        Err(complaint.mend("write rows, x and columns, as in 8x8 or (n+1)x2n").into())
    };
    if !times(&mut scanner) {
        return unexpected(scanner);
    }
    let mut sides = vec![rows, quantity(&mut scanner)?];
    while times(&mut scanner) {
        if sides.len() == AXES {
            return Err(exceeded(
                scanner.blame(0..text.len(), "the board has too many sides"),
                AXES,
                "dimensions",
            ));
        }
        sides.push(quantity(&mut scanner)?);
    }
    if !scanner.is_done() {
        return unexpected(scanner);
    }
    Ok(Shape::Box(sides))
}
