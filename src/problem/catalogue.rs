//! The catalogue of pieces that have names: those of chess, and common fairy pieces.

use super::Part::{Grasshopper, Leaper, Line, Queen, Rider};
use super::{Component, Manner, Orthodox, Part, Path, Piece, Side, Spread, Vector};

/// A piece that is known by name.
///
/// ```
/// let amazon = bezzel::NamedPiece::find("Superqueens").unwrap();
/// assert_eq!(amazon.name(), "amazon");
/// assert_eq!(amazon.piece().leaps().count(), 8);
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct NamedPiece {
    name: &'static str,
    synonyms: &'static [&'static str],
    glyphs: &'static str,
    pub(crate) parts: &'static [Part],
}

const fn by(x: i64, y: i64) -> Vector {
    Vector { x, y }
}

const CANNON: Path<Vector> = Path::straight(Manner::Cannon, by(0, 1), Path::<Vector>::ENDLESS);
const MAO: Path<Vector> = Path { manner: Manner::Lame, step: by(1, 2), leg: by(0, 1), range: 1 };

const fn named(
    name: &'static str,
    synonyms: &'static [&'static str],
    glyphs: &'static str,
    parts: &'static [Part],
) -> NamedPiece {
    NamedPiece { name, synonyms, glyphs, parts }
}

impl NamedPiece {
    /// Every named piece, those of chess first.
    pub const ALL: &[Self] = &[
        // In the order of `Orthodox`.
        named("king", &["mann"], "♔♚", Orthodox::King.parts()),
        named("queen", &[], "♕♛", Orthodox::Queen.parts()),
        named("rook", &["castle"], "♖♜", Orthodox::Rook.parts()),
        named("bishop", &[], "♗♝", Orthodox::Bishop.parts()),
        named("knight", &[], "♘♞", Orthodox::Knight.parts()),
        // A black pawn attacks the other way, so its glyph is not this piece.
        named("pawn", &[], "♙", Orthodox::Pawn.parts()),
        named("wazir", &["vizier"], "", &[Leaper(by(0, 1))]),
        named("fers", &["ferz"], "", &[Leaper(by(1, 1))]),
        named("dabbaba", &["dabbabah"], "", &[Leaper(by(0, 2))]),
        named("alfil", &["elephant"], "", &[Leaper(by(2, 2))]),
        named("camel", &[], "", &[Leaper(by(1, 3))]),
        named("zebra", &[], "", &[Leaper(by(2, 3))]),
        named("giraffe", &[], "", &[Leaper(by(1, 4))]),
        named("antelope", &[], "", &[Leaper(by(3, 4))]),
        named("fiveleaper", &[], "", &[Leaper(by(0, 5)), Leaper(by(3, 4))]),
        named("nightrider", &["knightrider"], "", &[Rider(by(1, 2))]),
        named("amazon", &["superqueen", "maharajah"], "🩎🩑", &[Queen, Leaper(by(1, 2))]),
        named("empress", &["chancellor", "marshal"], "🩏🩒", &[Rider(by(0, 1)), Leaper(by(1, 2))]),
        named("princess", &["archbishop", "cardinal"], "🩐🩓", &[Rider(by(1, 1)), Leaper(by(1, 2))]),
        named("semiqueen", &[], "", &[Rider(by(0, 1)), Line(by(1, 1))]),
        named("grasshopper", &[], "", &[Grasshopper]),
        named("cannon", &["pao"], "", &[Part::Path(CANNON, Spread::Leaper)]),
        named("mao", &[], "", &[Part::Path(MAO, Spread::Leaper)]),
        named("blocker", &["point"], "", &[]),
    ];

    /// The piece with this name, synonym or glyph: singular or plural, in any letter case, with or
    /// without hyphens.
    pub fn find(word: &str) -> Option<&'static Self> {
        let word = word.to_ascii_lowercase().replace(['-', '\u{fe0e}', '\u{fe0f}'], "");
        Self::ALL.iter().find(|piece| {
            piece.names().any(|name| word == name || word == plural(name))
                || piece.glyphs().any(|glyph| word.chars().eq([glyph]))
        })
    }

    /// The usual name, in the singular.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The piece's other names.
    pub fn synonyms(&self) -> &'static [&'static str] {
        self.synonyms
    }

    /// The Unicode symbols that stand for the piece.
    pub fn glyphs(&self) -> impl Iterator<Item = char> {
        self.glyphs.chars()
    }

    /// The piece's capital letter, if it is a piece of chess.
    pub fn letter(&self) -> Option<char> {
        self.piece().orthodox().map(Orthodox::letter)
    }

    /// The piece itself.
    pub fn piece(&self) -> Piece {
        Piece::new(self.name, self.parts)
    }

    pub(crate) fn component(&self) -> Component {
        Component { name: self.name.to_owned(), parts: self.parts.to_vec() }
    }

    /// Whether the word is the plural of one of the piece's names.
    pub(crate) fn is_plural(&self, word: &str) -> bool {
        self.names().any(|name| word.eq_ignore_ascii_case(&plural(name)))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.synonyms.iter().copied())
    }
}

fn plural(name: &str) -> String {
    format!("{name}{}", if name.ends_with(['s', 'z']) { "es" } else { "s" })
}

impl Piece {
    /// The name in the plural. A compound, or a piece that is given by its moves, keeps its name unchanged.
    pub(crate) fn plural(&self) -> String {
        if self.name().contains(['+', ':']) { self.name().to_owned() } else { plural(self.name()) }
    }
}

impl Orthodox {
    /// The piece with this capital letter. Problemists write `S` (Springer) for a knight.
    pub fn from_letter(capital: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|piece| piece.letter() == capital)
            .or((capital == 'S').then_some(Self::Knight))
    }

    pub fn piece(self) -> Piece {
        self.of_side(None)
    }

    pub fn of_side(self, side: Option<Side>) -> Piece {
        Piece::compound(side, vec![NamedPiece::ALL[self as usize].component()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_finds_its_own_piece() {
        for piece in NamedPiece::ALL {
            let words = piece.names().flat_map(|name| [name.to_uppercase(), plural(name)]);
            for word in words.chain(piece.glyphs().map(String::from)) {
                assert_eq!(NamedPiece::find(&word), Some(piece), "{word}");
            }
            let alike = NamedPiece::ALL.iter().filter(|other| other.piece().moves() == piece.piece().moves());
            assert_eq!(alike.count(), 1, "{}", piece.name);
        }
    }

    #[test]
    fn the_pieces_of_chess_come_first() {
        for piece in Orthodox::ALL {
            assert_eq!(piece.piece().orthodox(), Some(piece));
        }
    }
}
