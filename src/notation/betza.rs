//! Betza's notation, as far as it describes leaps and lines that run both ways: `WFNN`, `RB`, `fFvR`.

use std::collections::BTreeSet;

use super::limits::{PARTS, exceeded};
use super::scanner::{Scanner, is_separator, quote};
use crate::error::{Complaint, Result};
use crate::problem::{Part, Vector};

const LETTERS: &str = "write the letters W F D N A H C L Z J G K Q R B, as in `betza:WFNN`";
const MOVES: &str = "give the moves instead, as in `step:1,2+line:1,1`";

/// The leaps that a letter stands for, and whether it rides them.
fn atom(letter: char) -> Option<(&'static [[i64; 2]], bool)> {
    let leaps: &[[i64; 2]] = match letter {
        'W' | 'R' => &[[0, 1]],
        'F' | 'B' => &[[1, 1]],
        'K' | 'Q' => &[[0, 1], [1, 1]],
        'D' => &[[0, 2]],
        'N' => &[[1, 2]],
        'A' => &[[2, 2]],
        'H' => &[[0, 3]],
        'C' | 'L' => &[[1, 3]],
        'Z' | 'J' => &[[2, 3]],
        'G' => &[[3, 3]],
        _ => return None,
    };
    Some((leaps, "RBQ".contains(letter)))
}

/// Reads what follows `betza:`.
pub(super) fn parts(scanner: &mut Scanner) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for _ in 0..PARTS {
        parts.extend(term(scanner)?);
        if scanner.peek().is_none_or(|c| is_separator(c) || "+:".contains(c)) {
            return Ok(parts);
        }
    }
    Err(exceeded(scanner.blame_next("the compound is too long"), PARTS, "parts"))
}

/// One letter, with its directions and its range.
fn term(scanner: &mut Scanner) -> Result<Vec<Part>, Complaint> {
    let start = scanner.at();
    let prefix = scanner.take_while(|c| "fblrvsh".contains(c));
    let Some((letter, (leaps, mut rides))) = scanner.peek().and_then(|c| Some((c, atom(c)?))) else {
        return Err(stranger(scanner));
    };
    scanner.next_char();
    rides |= !rides && scanner.eat(&letter.to_string());
    match scanner.natural() {
        None => {}
        Some(0) => rides = true,
        Some(_) => return Err(scanner.blame_since(start, "a limited range is not supported").mend(MOVES)),
    }
    let mut steps = BTreeSet::new();
    for &[x, y] in leaps {
        let signs = [[1, 1], [1, -1], [-1, 1], [-1, -1]];
        let all = signs.into_iter().flat_map(|[h, v]| [[h * x, v * y], [h * y, v * x]]);
        let Some(sectors) = sectors(prefix, [x, y]).filter(|_| leaps.len() == 1 || prefix.len() < 2) else {
            let cause = format!("the directions {} have no sure meaning for `{letter}`", quote(prefix));
            return Err(scanner.blame_since(start, cause).mend(MOVES));
        };
        steps.extend(all.filter(|&step| sectors.iter().any(|sector| holds(sector, step))));
    }
    if rides && steps.iter().any(|&[x, y]| !steps.contains(&[-x, -y])) {
        let complaint = scanner.blame_since(start, "a one-way rider is not supported");
        return Err(complaint.mend("a line runs both ways, as in `vR` or `sR`"));
    }
    let part = if rides { Part::Line } else { Part::Step };
    Ok(steps.into_iter().map(|[x, y]| part(Vector { x, y })).collect())
}

/// Splits a prefix into sets of directions. Authors differ on a lone `f` before an oblique leap, and
/// on `fs` before a diagonal one, so these are refused.
fn sectors(prefix: &str, [x, y]: [i64; 2]) -> Option<Vec<&str>> {
    const OBLIQUE: &str = "ff bb ll rr fs bs lv rv fh bh lh rh fb rl lr v s";
    let known = match (x == 0, x == y) {
        (true, _) => "f b l r v s",
        (_, true) if prefix.contains(['v', 's']) => "",
        (_, true) => "fl fr bl br lf rf lb rb f b l r",
        _ => OBLIQUE,
    };
    let (mut scanner, mut sectors) = (Scanner::new(prefix), Vec::new());
    while !scanner.is_done() {
        sectors.push(known.split_whitespace().find(|sector| scanner.eat(sector))?);
    }
    Some(if prefix.is_empty() { vec![""] } else { sectors })
}

fn holds(sector: &str, [x, y]: [i64; 2]) -> bool {
    let test = |letter| match letter {
        'f' => y > 0,
        'b' => y < 0,
        'l' => x < 0,
        'r' => x > 0,
        'v' => y.abs() > x.abs(),
        's' => x.abs() > y.abs(),
        _ => true,
    };
    let letters = match sector {
        "ff" => "fv",
        "bb" => "bv",
        "ll" => "ls",
        "rr" => "rs",
        "fb" => "v",
        "rl" | "lr" => "s",
        _ => sector,
    };
    letters.chars().all(test)
}

/// Why the next character begins no term.
fn stranger(scanner: &Scanner) -> Complaint {
    let feature = match scanner.peek() {
        Some('m') => "a move that cannot capture",
        Some('c') => "a move that only captures",
        Some('p' | 'g' | 'j') => "a hopper",
        Some('n') => "a lame leaper",
        Some('i') => "an initial move",
        Some('z' | 'q' | 't' | 'a') => "a bent or crooked path",
        Some('o') => "a move around the edge",
        Some(c) if !is_separator(c) => {
            let cause = format!("{} is not a letter of Betza notation", quote(&c.to_string()));
            return scanner.blame_next(cause).mend(LETTERS);
        }
        _ => return scanner.blame_next("a letter of Betza notation is missing here").mend(LETTERS),
    };
    scanner.blame_next(format!("{feature} is not supported")).mend("name only leaps and lines that attack")
}

#[cfg(test)]
mod tests {
    use crate::problem::Piece;

    #[test]
    fn letters_mean_their_moves() {
        for (letters, moves) in [
            ("RB", "queen"),
            ("WWF0", "queen"),
            ("KK", "queen"),
            ("WF", "king"),
            ("WFNN", "king+nightrider"),
            ("QN", "amazon"),
            ("DAHG", "dabbaba+alfil+leaper:0,3+leaper:3,3"),
            ("CZ", "camel+zebra"),
            ("LJ", "camel+zebra"),
            ("fF", "pawn"),
            ("fK", "pawn+step:0,1"),
            ("fsW", "step:0,1+step:1,0+step:-1,0"),
            ("vR", "line:0,1"),
            ("RfrblB", "semiqueen"),
            ("ffN", "step:1,2+step:-1,2"),
            ("fsN", "step:2,1+step:-2,1"),
            ("fhNbhN", "knight"),
            ("fbNN", "line:1,2+line:-1,2"),
            ("R+knight", "empress"),
        ] {
            let [one, other] =
                [&format!("betza:{letters}"), moves].map(|text| text.parse::<Piece>().unwrap());
            assert_eq!(one.moves(), other.moves(), "{letters}");
            assert_eq!(one.name().parse(), Ok(one));
        }
    }
}
