//! A placement in characters: plain, or with glyphs and colour.

use std::fmt::Write;

use super::board::Watch;
use super::tokens::Token;
use crate::notation::file_name;
use crate::problem::{Cell, Geometry, Mark, Vector};
use crate::question::{Chequering, Placement};

// The terminal's palette of 256, which does not change with its theme.
const LIGHT: u8 = 230;
const DARK: u8 = 180;
const CLOSED: u8 = 246;
const WALL: u8 = 237;
const ALARM: u8 = 210;
const INK: u8 = 16;
const PALE: u8 = 231;
const ACCENT: u8 = 26;

impl Placement {
    /// The board in ASCII, a line for each row, in the notation of drawn boards. It reads back,
    /// with every piece as a given one, unless it has the letter of a fairy piece.
    pub fn diagram(&self) -> String {
        let Geometry::Rectangle { columns, .. } = self.problem.board.geometry;
        let mut text = String::new();
        for (cell, token) in self.tokens() {
            if cell.0 > 0 && cell.0 % columns == 0 {
                text.push('\n');
            }
            text.push(match (token, self.problem.board.mark(cell)) {
                (Some(Token::Figure(piece)), _) => piece.letter(),
                (Some(Token::Disc(letter)), _) => letter,
                (None, mark) => symbol(mark),
            });
        }
        text
    }

    /// The board for a terminal: glyphs on cells in ANSI colours, with the files and ranks named.
    /// Given pieces are blue and in brackets.
    pub fn coloured_diagram(&self) -> String {
        self.coloured_with(|_| None)
    }

    pub(super) fn coloured_with(&self, watch: impl Fn(Cell) -> Option<Watch>) -> String {
        let board = &self.problem.board;
        let Geometry::Rectangle { rows, columns, .. } = board.geometry;
        if board.geometry.size() == 0 {
            return String::new();
        }
        let margin = rows.to_string().len();
        let mut text = String::new();
        for (cell, token) in self.tokens() {
            let (Vector { x, y }, mark) = (board.geometry.position(cell), board.mark(cell));
            if x == 0 {
                let _ = write!(text, "{:>margin$} ", y + 1);
            }
            let is_dark = ((x + y) % 2 == 0) != (self.chequering == Some(Chequering::LightA1));
            let is_given = self.problem.given.binary_search_by_key(&cell, |man| man.cell).is_ok();
            let is_unguarded = watch(cell) == Some(Watch::Unguarded);
            let (ink, ground) = match mark {
                Mark::Closed => (PALE, CLOSED),
                Mark::Wall => (PALE, WALL),
                _ => (
                    if token.is_none() || is_given { ACCENT } else { INK },
                    if is_unguarded {
                        ALARM
                    } else if is_dark {
                        DARK
                    } else {
                        LIGHT
                    },
                ),
            };
            let glyph = match (token, mark) {
                // The black pawn is also an emoji, so it is asked for as text.
                (Some(Token::Figure(piece)), _) => {
                    ["♚", "♛", "♜", "♝", "♞", "♟\u{fe0e}"][piece as usize].into()
                }
                (Some(Token::Disc(letter)), _) => letter.to_string(),
                (None, Mark::Open) if watch(cell) == Some(Watch::Attacked) => "+".to_owned(),
                (None, Mark::Open) => " ".to_owned(),
                (None, mark) => symbol(mark).to_string(),
            };
            let [open, close] = if is_unguarded {
                ['(', ')']
            } else if is_given {
                ['[', ']']
            } else {
                [' '; 2]
            };
            let _ = write!(text, "\x1b[38;5;{ink};48;5;{ground}m{open}{glyph}{close}");
            if x as usize + 1 == columns {
                text += "\x1b[0m\n";
            }
        }
        let _ = write!(text, "{:margin$} {}", "", files(columns));
        text
    }

    /// What the letters of fairy pieces mean in diagrams, if the army has any: `A = amazon, C = camel`.
    pub fn legend(&self) -> Option<String> {
        let kinds = Token::of(&self.problem).into_iter().zip(self.problem.pieces());
        let keys = kinds.filter_map(|(token, piece)| match token {
            Token::Disc(letter) => Some(format!("{letter} = {}", piece.name())),
            Token::Figure(_) => None,
        });
        keys.reduce(|keys, key| format!("{keys}, {key}"))
    }

    /// Each cell with what stands on it.
    pub(super) fn tokens(&self) -> impl Iterator<Item = (Cell, Option<Token>)> {
        let (tokens, mut men) = (Token::of(&self.problem), self.men.iter().peekable());
        let cells = self.problem.board.geometry.cells();
        cells.map(move |cell| (cell, men.next_if(|man| man.cell == cell).map(|man| tokens[man.kind])))
    }
}

/// The names of the files, under cells three characters wide.
pub(super) fn files(columns: usize) -> String {
    let files: String = (1..=columns as u64).map(|file| format!("{:^3}", file_name(file))).collect();
    files.trim_end().to_owned()
}

pub(super) fn symbol(mark: Mark) -> char {
    match mark {
        Mark::Open => '.',
        Mark::Closed => '#',
        Mark::Wall => '@',
        // A drawing has no mark for pawns alone, so this is never `p`.
        Mark::Only(piece) => piece.letter().to_ascii_lowercase(),
    }
}
