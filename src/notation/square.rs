//! The names of files and squares.

use std::fmt;

use serde::{Serialize, Serializer};

use super::scanner::Scanner;
use crate::problem::{AXES, Offset, Square};

/// The letters of a file, counted from 1: after z come aa, ab and so on.
pub(crate) fn file_name(mut file: u64) -> String {
    let mut letters = Vec::new();
    while file > 0 {
        letters.push(char::from(b'a' + ((file - 1) % 26) as u8));
        file = (file - 1) / 26;
    }
    letters.into_iter().rev().collect()
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.coordinates()[..] {
            [file, rank] => write!(f, "{}{rank}", file_name(*file)),
            all => write!(f, "({})", all.iter().map(u64::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

/// By its name.
impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A square that ends its word. Coordinates saturate.
pub(super) fn square(scanner: &mut Scanner) -> Option<Square> {
    let place = |number: u128| i64::try_from(number).unwrap_or(i64::MAX) - 1;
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
        let position = Offset::from_fn(|axis| places.get(axis).copied().unwrap_or(0));
        (ahead.ends_word() && places.len() > 1).then_some(Square { position, axes: places.len() })
    })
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
