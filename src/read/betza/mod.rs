//! Reads Ralph Betza's notation for fairy pieces, such as `WFNN`, `fR4` and `pR`, as far as it describes
//! attacks along straight lines and the leap of a mao.

mod directions;

use std::collections::BTreeSet;

use super::scanner::{Scanner, is_separator};
use crate::error::{Complaint, Result};
use crate::problem::limits::{PARTS, exceeded};
use crate::problem::{Manner, MoveType, Part, Path, Spread, Vector, quote};

const LETTERS: &str = "write the letters W F D N A H C L Z J G K Q R B, as in `betza:WFNN`";
const ENDLESS: u32 = Path::<Vector>::ENDLESS;
const MOVES: &str = "give the moves instead, as in `step:1,2+line:1,1`";

/// The leaps that a letter stands for, and whether the piece rides them.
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
    let (start, mut parts) = (scanner.at(), Vec::new());
    for _ in 0..PARTS {
        parts.extend(term(scanner)?);
        if scanner.peek().is_some_and(|c| !is_separator(c) && !"+:".contains(c)) {
            continue;
        }
        if parts.is_empty() {
            let complaint = scanner.blame_since(start, "this piece cannot capture, so it attacks nothing");
            return Err(complaint.mend("leave `m` out, or write `blocker`").into());
        }
        return Ok(parts);
    }
    Err(exceeded(scanner.blame_next("the compound is too long"), PARTS, "parts"))
}

/// The attacks of one letter, with its modes, its directions and its range.
fn term(scanner: &mut Scanner) -> Result<Vec<Part>> {
    let start = scanner.at();
    let modifiers = scanner.take_while(|c| "fblrvshmcpgn".contains(c));
    let Some((letter, (leaps, mut rides))) = scanner.peek().and_then(|c| Some((c, atom(c)?))) else {
        return Err(not_a_term(scanner).into());
    };
    scanner.next_char();
    rides |= !rides && scanner.eat(&letter.to_string());
    let range = scanner.natural();
    if modifiers.contains('m') && !modifiers.contains('c') {
        return Ok(Vec::new());
    }
    let limit = range.filter(|&range| range > 0).map(|range| range.try_into().unwrap_or(ENDLESS));
    rides = range.map_or(rides, |range| range != 1);
    let (manners, directions): (String, String) = modifiers.chars().partition(|&c| "pgn".contains(c));
    let manner = manner(&manners, leaps[0], rides)
        .map_err(|(cause, mend)| scanner.blame_since(start, cause).mend(mend))?;
    let path = |step: Vector| match manner {
        Manner::Lame => lame(step),
        _ => Path::straight(manner, step, limit.unwrap_or(ENDLESS)),
    };
    let is_path = rides && limit.is_some() || matches!(manner, Manner::Cannon | Manner::Lame);
    let prefix = directions.trim_matches(['m', 'c']);
    if prefix.is_empty() {
        let (step, is_king) = (Vector { x: leaps[0][0], y: leaps[0][1] }, leaps.len() > 1);
        return Ok(vec![match (manner, rides, is_king) {
            _ if is_path => Part::Path(path(step), if is_king { Spread::King } else { Spread::Leaper }),
            (Manner::Hop, _, false) => Part::Hopper(step),
            (Manner::Hop, _, true) => Part::Grasshopper,
            (_, false, false) => Part::Leaper(step),
            (_, true, false) => Part::Rider(step),
            (_, false, true) => Part::King,
            (_, true, true) => Part::Queen,
        }]);
    }
    let Some(steps) = directions::by_sectors(prefix, leaps) else {
        let cause = format!("the directions {} have no sure meaning for `{letter}`", quote(prefix));
        return Err(scanner.blame_since(start, cause).mend(MOVES).into());
    };
    let xboard = directions::as_xboard(prefix, leaps);
    if xboard != steps {
        let cause = format!("XBoard reads {} otherwise than other authors do", quote(scanner.since(start)));
        let is_spelt_exactly =
            |steps: &BTreeSet<Vector>| !rides || steps.iter().all(|&step| steps.contains(&-step));
        let mend =
            if manner == Manner::Ride && !is_path && is_spelt_exactly(&xboard) && is_spelt_exactly(&steps) {
                let [xboard, others] = [xboard, steps].map(|steps| spelling(&steps, leaps, rides));
                format!("write `{xboard}` for XBoard's reading, or `{others}` for theirs")
            } else {
                "write a term for each sector, as in `fRfB`".into()
            };
        return Err(scanner.blame_since(start, cause).mend(mend).into());
    }
    let part = |&step: &Vector| match (is_path || manner == Manner::Hop, rides) {
        (false, false) => Part::Step(step),
        (false, true) if steps.contains(&-step) => Part::Line(step),
        _ => Part::Path(path(step), Spread::One),
    };
    Ok(steps.iter().map(part).collect())
}

/// What the letters `p`, `g` and `n` make of a leap or a ride. An error is a cause and its mend.
fn manner(letters: &str, [x, y]: [i64; 2], rides: bool) -> Result<Manner, (&'static str, &'static str)> {
    let has_one_way = !rides && y > 1 && (x == 0 || x == y || y == 2);
    match letters {
        "" => Ok(Manner::Ride),
        "p" | "g" if !rides => Err(("only a rider can hop", "write `pR`, `gQ` or `pNN`")),
        "p" => Ok(Manner::Cannon),
        "g" => Ok(Manner::Hop),
        "n" if has_one_way => Ok(Manner::Lame),
        "n" => Err(("this move has no one way that can be blocked", "put `n` before N, D, A, H or G")),
        _ => Err(("a move takes one of `p`, `g` and `n`", "write a term for each, as in `pRgR`")),
    }
}

/// A straight leap passes the squares of its line. A knight's passes the first square of its longer leg.
fn lame(step: Vector) -> Path<Vector> {
    let length = step.x.abs().max(step.y.abs());
    let leg = Vector { x: step.x / length, y: step.y / length };
    Path { manner: Manner::Lame, step, leg, range: length as u32 - 1 }
}

/// Spells these moves in letters that all authors read alike. A single oblique move has no such letters, and
/// is spelt as a `step:` or a `line:`.
fn spelling(steps: &BTreeSet<Vector>, leaps: &[[i64; 2]], rides: bool) -> String {
    let (mut letters, mut left) = (String::new(), steps.clone());
    for leap in leaps.chunks(1) {
        let letter = "WFDNAHCZG".matches(|c| atom(c) == Some((leap, false))).collect::<String>();
        for (sector, own) in directions::sectors(leap[0]) {
            if own.is_subset(&left) {
                left = &left - &own;
                letters += &format!("{sector}{}", letter.repeat(1 + usize::from(rides)));
            }
        }
    }
    let move_type = if rides { MoveType::Line } else { MoveType::Step };
    let lettered = (!letters.is_empty()).then(|| format!("betza:{letters}"));
    lettered
        .into_iter()
        .chain(left.into_iter().map(|step| move_type.spell(step)))
        .collect::<Vec<_>>()
        .join("+")
}

/// Why the next character begins no term.
fn not_a_term(scanner: &Scanner) -> Complaint {
    let feature = match scanner.peek() {
        Some('j') => "a leap that must jump",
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
            ("fWfF", "pawn+step:0,1"),
            ("fmWfcF", "pawn"),
            ("mfW2cfF", "pawn"),
            ("mcRcB", "queen"),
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

    #[test]
    fn directions_with_two_readings_are_refused_with_both() {
        for (letters, xboard, others) in [
            ("fbsN", "betza:ffNbsN", "betza:N"),
            ("rlvN", "betza:rrNlvN", "betza:N"),
            ("fbllN", "betza:ffNllN", "betza:lhNrvN"),
            ("fK", "betza:fW", "betza:fWfF"),
            ("lK", "betza:lW", "betza:lWlF"),
        ] {
            let refusal = format!("betza:{letters}").parse::<Piece>().unwrap_err().to_string();
            let mend = format!("write `{xboard}` for XBoard's reading, or `{others}` for theirs");
            assert!(refusal.ends_with(&mend), "{refusal}");
            assert!([xboard, others].iter().all(|spelling| spelling.parse::<Piece>().is_ok()));
        }
        assert!("betza:mW".parse::<Piece>().is_err());
    }
}
