//! Squares, and pieces given on them: `Qb4`, `amazon:aa10`, `R(2,3)`.

use std::collections::HashSet;

use super::limits::{CELLS, KINDS, check_length, exceeded};
use super::piece::{pair, piece};
use super::scanner::{Scanner, is_separator, quote};
use crate::error::{Complaint, Result};
use crate::problem::{Given, Levy, NamedPiece, Number, Orthodox, Piece, Target, Vector};

/// Reads a list of pieces of the army, on distinct squares.
pub(super) fn parse(text: &str, army: &[Levy]) -> Result<Vec<Given>> {
    check_length(text)?;
    let mut scanner = Scanner::new(text);
    let (mut given, mut taken) = (Vec::new(), HashSet::new());
    let lettered = Orthodox::ALL.map(Orthodox::piece);
    loop {
        scanner.take_while(is_separator);
        if scanner.is_done() {
            return Ok(given);
        }
        let start = scanner.at();
        let (piece, position) = man(&mut scanner, &lettered)?;
        let refuse = |fault: &str| {
            scanner.blame_since(start, format!("the given piece {} {fault}", quote(scanner.since(start))))
        };
        let Some(kind) = army.iter().position(|levy| levy.piece.moves() == piece.moves()) else {
            return Err(refuse("is not in the army")
                .mend(format!("add {} to the army", piece.plural()))
                .into());
        };
        if !taken.insert(position) {
            return Err(refuse("is on a square that is taken").mend("give one piece for each square").into());
        }
        if given.len() == CELLS {
            return Err(exceeded(refuse("is one too many"), CELLS, "given pieces"));
        }
        given.push(Given { position, kind, text: scanner.since(start).split_whitespace().collect() });
    }
}

/// Adds to the army any number of each kind in the list that it lacks.
pub(super) fn recruit(text: &str, army: &mut Vec<Levy>) -> Result<()> {
    check_length(text)?;
    let mut scanner = Scanner::new(text);
    let lettered = Orthodox::ALL.map(Orthodox::piece);
    loop {
        scanner.take_while(is_separator);
        if scanner.is_done() {
            return Ok(());
        }
        let start = scanner.at();
        let (piece, _) = man(&mut scanner, &lettered)?;
        if army.iter().all(|levy| levy.piece.moves() != piece.moves()) {
            if army.len() == KINDS {
                return Err(exceeded(
                    scanner.blame_since(start, "the position has too many kinds"),
                    KINDS,
                    "kinds",
                ));
            }
            army.push(Levy { piece, number: Number::default() });
        }
    }
}

/// Reads a list of distinct squares, at least one.
pub(super) fn targets(text: &str) -> Result<Vec<Target>> {
    const FORMS: &str = "write squares, as in `a1,b2` or `(1,1),(2,2)`";
    check_length(text)?;
    let mut scanner = Scanner::new(text);
    let (mut targets, mut named) = (Vec::new(), HashSet::new());
    loop {
        scanner.take_while(is_separator);
        if scanner.is_done() {
            break;
        }
        let start = scanner.at();
        let Some(position) = square(&mut scanner) else {
            return Err(scanner.blame_word(start, "this target is not a square").mend(FORMS).into());
        };
        let refuse = |fault: &str| {
            scanner.blame_since(start, format!("the target {} {fault}", quote(scanner.since(start))))
        };
        if !named.insert(position) {
            return Err(refuse("is named twice").mend("name each square once").into());
        }
        if targets.len() == CELLS {
            return Err(exceeded(refuse("is one too many"), CELLS, "targets"));
        }
        targets.push(Target { position, text: scanner.since(start).split_whitespace().collect() });
    }
    if targets.is_empty() {
        return Err(Complaint::new("the list of targets is empty").mend(FORMS).into());
    }
    Ok(targets)
}

fn man(scanner: &mut Scanner, lettered: &[Piece; 6]) -> Result<(Piece, Vector)> {
    const FORMS: &str = "write a letter and a square, as in `Qb4` or `Q(2,4)`, or a name, as in `amazon:b4`";
    let start = scanner.at();
    let short = scanner.attempt(|ahead| {
        let symbol = ahead.next_char()?;
        let piece = match Orthodox::from_letter(symbol) {
            Some(piece) => lettered[piece as usize].clone(),
            None => NamedPiece::find(&symbol.to_string())?.piece(),
        };
        ahead.eat(":");
        Some((piece, square(ahead)?))
    });
    if let Some(man) = short {
        return Ok(man);
    }
    let mut ahead = *scanner;
    let is_square = square(&mut ahead).is_some();
    let malformed = |cause| ahead.blame_word(start, cause).mend(FORMS).into();
    if is_square {
        return Err(malformed("this square has no piece"));
    }
    let has_colon = scanner.take_while(|c| c != ':').len() < ahead.rest().len();
    if !has_colon {
        return Err(malformed("this is not a piece on a square"));
    }
    *scanner = ahead;
    let piece = piece(scanner)?;
    match scanner.attempt(|ahead| ahead.eat(":").then(|| square(ahead))?) {
        Some(position) => Ok((piece, position)),
        None => Err(scanner.blame_word(start, "this piece has no square").mend(FORMS).into()),
    }
}

/// A square that ends its word, as a position from 0 at the bottom left. Coordinates saturate.
pub(super) fn square(scanner: &mut Scanner) -> Option<Vector> {
    scanner.attempt(|ahead| {
        let Vector { x, y } = if ahead.eat("(") {
            ahead.skip_spaces();
            let position = pair(ahead)?;
            ahead.skip_spaces();
            ahead.eat(")").then_some(position)?
        } else {
            // Files count in bijective base 26: z, aa, ab.
            let file = ahead.take_while(|c| c.is_ascii_lowercase()).bytes();
            let x =
                file.fold(0i64, |x, letter| x.saturating_mul(26).saturating_add((letter - b'a' + 1).into()));
            let y = i64::try_from(ahead.natural().filter(|_| x > 0)?).unwrap_or(i64::MAX);
            Vector { x, y }
        };
        ahead.ends_word().then_some(Vector { x: x - 1, y: y - 1 })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_go_on_after_z() {
        for (text, x, y) in [("a1", 0, 0), ("z3", 25, 2), ("aa10", 26, 9), ("ba1", 52, 0), ("( 2, 4 )", 1, 3)]
        {
            assert_eq!(square(&mut Scanner::new(text)), Some(Vector { x, y }), "{text}");
        }
        for text in ["a", "4", "a4b", "(1,2", "(1,2,3)"] {
            assert_eq!(square(&mut Scanner::new(text)), None, "{text}");
        }
    }
}
