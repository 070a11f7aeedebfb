//! Reads lists of squares, and lists of pieces on squares: `Qb4`, `amazon:aa10`, `R(2,3)`.

use std::collections::HashSet;

use super::piece::{PieceLetters, TWO_KNIGHTS, piece};
use super::scanner::Scanner;
use super::square::square;
use crate::error::Result;
use crate::problem::limits::{CELLS, KINDS, check_length, exceeded};
use crate::problem::{Geometry, Given, KindSpec, Number, Orthodox, Piece, Square, quote};

/// Reads a list of pieces of the army, on distinct squares.
pub(super) fn parse(
    text: &str,
    army: &[KindSpec],
    letters: &PieceLetters,
    geometry: &Geometry,
) -> Result<Vec<Given>> {
    check_length(text)?;
    let mut scanner = Scanner::new(text);
    let (mut given, mut taken, mut knight) = (Vec::new(), HashSet::new(), None);
    while scanner.next_item() {
        let start = scanner.at();
        let (piece, square) = piece_on_square(&mut scanner, letters)?;
        let refuse = |fault: &str| {
            scanner.blame_since(start, format!("the given piece {} {fault}", quote(scanner.since(start))))
        };
        let Some(kind) = army.iter().position(|spec| spec.piece.is_like_on(&piece, geometry)) else {
            return Err(refuse("is not in the army")
                .mend(format!("add {} to the army", piece.plural()))
                .into());
        };
        let letter = scanner.since(start).chars().next().map(|c| c.to_ascii_uppercase());
        if let Some(letter @ ('S' | 'N')) = letter.filter(|_| piece.orthodox() == Some(Orthodox::Knight))
            && *knight.get_or_insert(letter) != letter
        {
            return Err(refuse(TWO_KNIGHTS).mend("write one letter for knights, and `nightrider:a1`").into());
        }
        if !taken.insert(square) {
            return Err(refuse("is on a square that is taken").mend("give one piece for each square").into());
        }
        if given.len() == CELLS {
            return Err(exceeded(refuse("is one too many"), CELLS, "given pieces"));
        }
        given.push(Given {
            square,
            kind,
            text: scanner.since(start).split_whitespace().collect::<Vec<_>>().join(" "),
        });
    }
    Ok(given)
}

/// Adds to the army each kind that the list has and the army lacks, with any number of pieces.
pub(super) fn add_missing_kinds(
    text: &str,
    army: &mut Vec<KindSpec>,
    letters: &PieceLetters,
    geometry: &Geometry,
) -> Result<()> {
    check_length(text)?;
    let mut scanner = Scanner::new(text);
    while scanner.next_item() {
        let start = scanner.at();
        let (piece, _) = piece_on_square(&mut scanner, letters)?;
        if army.iter().all(|spec| !spec.piece.is_like_on(&piece, geometry)) {
            if army.len() == KINDS {
                return Err(exceeded(
                    scanner.blame_since(start, "the position has too many kinds"),
                    KINDS,
                    "kinds",
                ));
            }
            army.push(KindSpec { piece, number: Number::default() });
        }
    }
    Ok(())
}

fn piece_on_square(scanner: &mut Scanner, letters: &PieceLetters) -> Result<(Piece, Square)> {
    const FORMS: &str = "write a letter and a square, as in `Qb4` or `Q(2,4)`, or a name, as in `amazon:b4`";
    let start = scanner.at();
    let short = scanner.attempt(|ahead| {
        let piece = letters.piece(ahead.next_char()?)?;
        ahead.eat(":");
        Some((piece, square(ahead)?))
    });
    if let Some(found) = short {
        return Ok(found);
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
        Some(square) => Ok((piece, square)),
        None => Err(scanner.blame_word(start, "this piece has no square").mend(FORMS).into()),
    }
}
