//! Reads the name of a square: `b4`, or `(2,4)`.

use std::str::FromStr;

use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::problem::{AXES, Square, quote};

/// Reads a square, which must end its word. Coordinates saturate.
pub(super) fn square(scanner: &mut Scanner) -> Option<Square> {
    let place = |number: u128| u64::try_from(number).unwrap_or(u64::MAX);
    scanner.attempt(|ahead| {
        let mut places = Vec::new();
        if ahead.eat("(") {
            ahead.skip_spaces();
            while places.is_empty() || places.len() < AXES && ahead.eat_spaced(",") {
                places.push(place(ahead.natural()?));
            }
            ahead.skip_spaces();
            ahead.eat(")").then_some(())?;
        } else {
            // Files count in bijective base 26: z, aa, ab.
            let file = ahead.take_while(|c| c.is_ascii_lowercase()).bytes();
            let x =
                file.fold(0u128, |x, letter| x.saturating_mul(26).saturating_add((letter - b'a' + 1).into()));
            places = vec![place(x), place(ahead.natural().filter(|_| x > 0)?)];
        }
        Square::from_coordinates(&places).ok().filter(|_| ahead.ends_word())
    })
}

/// Reads `b4`, `(2,4)` or `(2,4,1)`.
impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        square(&mut scanner).filter(|_| scanner.is_done()).ok_or_else(|| {
            let complaint = scanner.blame(0..text.len(), format!("{} is not a cell", quote(text)));
            complaint.about("cell").mend("write a file and a rank, as in `a1` or `(1,1)`").into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_go_on_after_z() {
        let named: [(_, &[u64]); 5] = [
            ("a1", &[1, 1]),
            ("z3", &[26, 3]),
            ("aa10", &[27, 10]),
            ("ba1", &[53, 1]),
            ("(1,2,3)", &[1, 2, 3]),
        ];
        for (text, coordinates) in named {
            let square = square(&mut Scanner::new(text)).unwrap();
            assert_eq!((&square.coordinates()[..], &*square.to_string()), (coordinates, text));
        }
        assert_eq!(square(&mut Scanner::new("( 2, 4 )")).unwrap().to_string(), "b4");
        for text in ["a", "4", "a4b", "(1,2", "(1)", "(1,1,1,1,1,1,1,1,1)"] {
            assert_eq!(square(&mut Scanner::new(text)), None, "{text}");
        }
    }
}
