//! Reads an army: a list of pieces, each with or without a number.

use std::ops::Range;

use super::expression::{self, quantity};
use super::piece::{TWO_KNIGHTS, bracketed_comes_next, piece_of, side};
use super::scanner::{Scanner, blame, is_separator};
use crate::error::{Complaint, Result};
use crate::problem::limits::{KINDS, exceeded};
use crate::problem::{Expression, Extreme, Geometry, KindSpec, NamedPiece, Number, Orthodox, Quantity, Side};

const OFFICERS: &str = "KQRRBBNN";

/// One item of the list. It has several kinds if it is a run of letters, such as `RRB`.
struct Entry {
    kinds: Vec<KindSpec>,
    spelling: Spelling,
    span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    /// A run of capitals, with the piece that its last letter means.
    Capitals(Orthodox),
    /// A name with no number.
    Bare,
    Numbered,
}

/// Reads a whole army. The geometry decides which pieces move alike, and so are one kind named twice.
pub(super) fn parse(text: &str, geometry: &Geometry) -> Result<Vec<KindSpec>> {
    refuse_sums(text)?;
    let mut scanner = Scanner::new(text);
    let mut army: Vec<KindSpec> = Vec::new();
    let mut previous: Option<(Spelling, usize)> = None;
    loop {
        if scanner.take_while(is_separator).contains(',') {
            previous = None;
        }
        if scanner.is_done() {
            break;
        }
        let Entry { kinds, spelling, span } = entry(&mut scanner)?;
        // In `2N queens` the capital may be a slip for the number n.
        if let Some((before, start)) = previous
            && let (Spelling::Capitals(piece), Spelling::Bare) | (Spelling::Bare, Spelling::Capitals(piece)) =
                (before, spelling)
        {
            let cause = format!("{}, so letters cannot stand beside a name with no number", meaning(piece));
            let mend = "write a lower-case `n` for the number, or name each piece, as in `2 knights queens`";
            return Err(scanner.blame(start..span.end, cause).mend(mend).into());
        }
        previous = Some((spelling, span.start));
        for spec in kinds {
            army.iter()
                .try_for_each(|earlier| spec.piece.check_distinct_from(&earlier.piece, geometry))
                .map_err(|error| scanner.point(span.clone(), error))?;
            if let Some(rival) = army.iter().find(|other| other.number.uses_k() && spec.number.uses_k())
                && (rival.number.extreme().is_some() || spec.number.extreme().is_some())
            {
                let cause = "`max` or `min` must be the only unknown number in the army";
                let mend = "write k for each, as in `k queens k knights`, and ask for the most or the fewest";
                return Err(scanner.blame(span, cause).mend(mend).into());
            }
            if army.len() == KINDS {
                return Err(exceeded(scanner.blame(span, "the army has too many kinds"), KINDS, "kinds"));
            }
            army.push(spec);
        }
    }
    if army.is_empty() {
        return Err(Complaint::new("the army is empty")
            .mend("name pieces, as in `8 queens` or `rooks`")
            .into());
    }
    Ok(army)
}

/// Refuses a `+` that may mean "and" rather than a compound piece: one with a space beside it, or after a
/// plural.
fn refuse_sums(text: &str) -> Result<()> {
    for (at, _) in text.match_indices('+') {
        let (before, after) = (text[..at].trim_end(), &text[at + 1..]);
        let word = before.rsplit(|c: char| is_separator(c) || c == '+').next().unwrap_or_default();
        let name = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let named = NamedPiece::find(name);
        let is_spaced = before.len() < at || after.starts_with(char::is_whitespace);
        // `ends_moves` reads back to the last space, so asking it at every `+` would be quadratic.
        let is_spaced_piece = is_spaced && (named.is_some() || ends_moves(before));
        if is_spaced_piece || named.is_some_and(|piece| piece.is_plural(name)) {
            let complaint =
                blame(text, at..at + 1, "this `+` may part two kinds, or join one compound piece");
            let mend = "write `rooks bishops` for two kinds, or `rook+bishop` for the compound";
            return Err(complaint.mend(mend).into());
        }
    }
    Ok(())
}

/// Whether the text ends with a piece that is written by its moves, as `leaper:1,2` and `(1,2)-rider` are.
fn ends_moves(text: &str) -> bool {
    let word = text.rsplit(char::is_whitespace).next().unwrap_or_default();
    word.contains(':') || word.contains(")-") && word.ends_with(['r', 's'])
}

fn meaning(piece: Orthodox) -> String {
    format!("`{}` is a {}", piece.letter(), piece.piece().name())
}

fn entry(scanner: &mut Scanner) -> Result<Entry> {
    let start = scanner.at();
    let number = number(scanner)?;
    let number_end = scanner.at();
    scanner.skip_spaces();
    let stray = scanner.peek().is_some_and(|c| c == '.') || starts_number(scanner);
    if stray && scanner.at() == number_end {
        let complaint = scanner.blame_word(start, "this is not a number of pieces");
        return Err(complaint
            .mend("write a whole number, arithmetic such as `2n-1`, or a range such as `2..4`")
            .into());
    }
    if stray || scanner.ends_word() {
        let complaint = scanner.blame(start..number_end, "this number has no piece after it");
        return Err(complaint.mend("put one number before each piece, as in `8 queens`").into());
    }
    let side = side(scanner);
    let (kinds, spelling) = if let Some(letters) = letters(scanner, number.is_some()) {
        if ['S', 'N'].iter().all(|&letter| scanner.since(number_end).contains(letter)) {
            let complaint = scanner.blame_since(start, format!("this run {TWO_KNIGHTS}"));
            return Err(complaint.mend("write one letter for knights, and name the nightriders").into());
        }
        let kinds = kinds_of_letters(&letters, side, number)
            .map_err(|(cause, mend)| scanner.blame_since(start, cause).mend(mend))?;
        (kinds, Spelling::Capitals(letters[letters.len() - 1]))
    } else {
        let spelling = if number.is_some() { Spelling::Numbered } else { Spelling::Bare };
        let spec = KindSpec { piece: piece_of(side, scanner)?, number: number.unwrap_or_default() };
        if !scanner.ends_word() {
            let complaint = scanner.blame_word(scanner.at(), "this is not part of the piece");
            return Err(complaint.mend("put a space between pieces, or `+` to make a compound").into());
        }
        (vec![spec], spelling)
    };
    Ok(Entry { kinds, spelling, span: start..scanner.at() })
}

fn starts_number(scanner: &Scanner) -> bool {
    expression::comes_next(scanner) && !bracketed_comes_next(*scanner)
}

/// The word `max` or `min`.
fn optimum(scanner: &mut Scanner) -> Option<Quantity> {
    scanner.attempt(|ahead| {
        let word = ahead.take_while(|c| !is_separator(c));
        let words = [("max", Extreme::Max), ("min", Extreme::Min)];
        let (text, extreme) = words.into_iter().find(|(text, _)| text.eq_ignore_ascii_case(word))?;
        Some(Quantity { expression: Expression::Optimum(extreme), text: text.to_owned() })
    })
}

/// A number, an optimum, or a range, either end of which may be open.
fn number(scanner: &mut Scanner) -> Result<Option<Number>> {
    if let Some(optimum) = optimum(scanner) {
        return Ok(Some(Number::exactly(optimum)));
    }
    let end = |scanner: &mut Scanner| starts_number(scanner).then(|| quantity(scanner)).transpose();
    let least = end(scanner)?;
    if !scanner.eat_spaced("..") {
        return Ok(least.map(Number::exactly));
    }
    Ok(Some(Number { least, most: end(scanner)? }))
}

/// Reads a run of one or more capitals, or the word `officers`. If a number came before the run, a digit ends
/// it, as in `2R3B`.
fn letters(scanner: &mut Scanner, numbered: bool) -> Option<Vec<Orthodox>> {
    scanner.attempt(|ahead| {
        let word = ahead.take_while(|c| !(is_separator(c) || numbered && c.is_ascii_digit()));
        let run = if word.eq_ignore_ascii_case("officers") { OFFICERS } else { word };
        run.chars().map(Orthodox::from_letter).collect::<Option<Vec<_>>>().filter(|run| !run.is_empty())
    })
}

/// The kinds that a run of letters stands for, in the order of their first letters. An error is a cause and a
/// mend.
fn kinds_of_letters(
    letters: &[Orthodox],
    side: Option<Side>,
    number: Option<Number>,
) -> Result<Vec<KindSpec>, (String, String)> {
    match (letters, number) {
        (&[piece], Some(number)) => Ok(vec![KindSpec { piece: piece.of_side(side), number }]),
        (&[piece], None) => {
            let (letter, many) = (piece.letter(), piece.piece().plural());
            let slip = if piece == Orthodox::Knight { "; the number n is in lower case" } else { "" };
            Err((
                format!("{}, and a lone capital does not say how many", meaning(piece)),
                format!("write `1{letter}` for one, or `{many}` for any number{slip}"),
            ))
        }
        (_, Some(_)) => Err((
            "a run of pieces takes no number".to_owned(),
            "give each letter its own number, as in `2R 3B`".to_owned(),
        )),
        (_, None) => {
            let mut kinds = Vec::new();
            for &piece in letters {
                kinds.extend((!kinds.contains(&piece)).then_some(piece));
            }
            let spec = |piece: Orthodox| {
                let times = letters.iter().filter(|&&letter| letter == piece).count();
                KindSpec {
                    piece: piece.of_side(side),
                    number: Number::exactly(Quantity::constant(times as u64)),
                }
            };
            Ok(kinds.into_iter().map(spec).collect())
        }
    }
}
