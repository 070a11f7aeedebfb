//! A placement in characters: plain, or with glyphs and colour.

use super::board::AttackStatus;
use super::names::named;
use super::tokens::Token;
use crate::problem::{Board, Cell, Glue, Mark, Problem, Tiling, file_name, layout};
use crate::question::{Chequering, Placement};

/// The black pieces, and then the white. The black pawn is also an emoji, so a variation selector asks for
/// its text form.
const GLYPHS: [[&str; 6]; 2] = [["♚", "♛", "♜", "♝", "♞", "♟\u{fe0e}"], ["♔", "♕", "♖", "♗", "♘", "♙"]];

// Colours are indices into the terminal's fixed palette of 256, which its theme does not change.
const SHADES: [u8; 3] = [180, 230, 223];
const CLOSED: u8 = 246;
const WALL: u8 = 237;
const ALARM: u8 = 210;
const INK: u8 = 16;
const PALE: u8 = 231;
const ACCENT: u8 = 26;

/// The background colours of regions.
const REGIONS: [u8; 12] = [224, 153, 194, 229, 183, 223, 159, 218, 187, 147, 151, 216];

impl Placement {
    /// The board in ASCII, a line for each row, in the notation of drawn boards. With its
    /// [`Self::legend`] it reads back, with every piece as a given one. A board with names has them on
    /// its left and above it.
    pub fn diagram(&self) -> String {
        let (geometry, tokens) = (&self.problem.board.geometry, self.tokens());
        let width = if geometry.tiling == Tiling::Squares { 1 } else { 2 };
        let cell = |cell: Cell| {
            let mut text = String::from(
                tokens[cell.0].map_or(symbol(self.problem.board.mark(cell)), |token| token.letter),
            );
            text.extend((width > 1).then_some(' '));
            text
        };
        if self.problem.board.has_names() {
            return named(&self.problem.board, width, false, &cell);
        }
        let line = |row: &Vec<_>| layout::line(row, width, cell).trim_end().to_owned();
        layout::rows(geometry).iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The board for a terminal: glyphs on cells in ANSI colours, with the files and ranks named.
    /// Given pieces are blue and in brackets.
    pub fn coloured_diagram(&self) -> String {
        self.coloured_with(&|_| None)
    }

    pub(super) fn coloured_with(&self, attack_status: &dyn Fn(Cell) -> Option<AttackStatus>) -> String {
        let (Problem { board, given, regions, .. }, tokens) = (&*self.problem, self.tokens());
        labelled(board, &|cell, pad| {
            let (token, mark) = (tokens[cell.0], board.mark(cell));
            let shade =
                board.geometry.shade(cell) ^ usize::from(self.chequering == Some(Chequering::LightA1));
            let is_given = given.binary_search_by_key(&cell, |man| man.cell).is_ok();
            let is_unguarded = attack_status(cell) == Some(AttackStatus::Unguarded);
            let background = match (mark, regions.as_ref().and_then(|regions| regions.region_of[cell.0])) {
                (Mark::Closed, _) => CLOSED,
                (Mark::Wall, _) => WALL,
                _ if is_unguarded => ALARM,
                (_, Some(region)) => REGIONS[region as usize % REGIONS.len()],
                _ => SHADES[shade],
            };
            let ink = match token {
                _ if mark.is_closed() => PALE,
                Some(_) if !is_given => INK,
                _ => ACCENT,
            };
            let glyph = match (token, mark) {
                (Some(Token { figure: Some(figure), .. }), _) => {
                    GLYPHS[usize::from(figure.is_white)][figure.piece as usize].into()
                }
                (Some(token), _) => token.letter.to_string(),
                (None, Mark::Open) if attack_status(cell) == Some(AttackStatus::Attacked) => "+".to_owned(),
                (None, Mark::Open) => " ".to_owned(),
                (None, mark) => symbol(mark).to_string(),
            };
            let [open, close] = match (is_unguarded, is_given) {
                (true, _) => ['(', ')'],
                (_, true) => ['[', ']'],
                _ => [' '; 2],
            };
            format!("\x1b[38;5;{ink};48;5;{background}m{open}{glyph}{close}{pad}\x1b[0m")
        })
    }

    /// The legend that a diagram needs, if any: the letters of fairy and coloured pieces, and the board if
    /// it is not a flat rectangle. An example is `A = amazon, q = black queen, board = hexagon:3`.
    pub fn legend(&self) -> Option<String> {
        let geometry = &self.problem.board.geometry;
        let kinds = Token::of(&self.problem).into_iter().zip(self.problem.pieces());
        let has_sides = self.problem.pieces().any(|piece| piece.side().is_some());
        let keys = kinds
            .filter(|(token, _)| has_sides || token.figure.is_none())
            .map(|(token, piece)| format!("{} = {}", token.letter, piece.name()));
        let is_plain = geometry.is_rectangle() && geometry.glue == Glue::Flat;
        let board = (!is_plain).then(|| format!("board = {}", layout::spelling(geometry)));
        keys.chain(board).reduce(|keys, key| format!("{keys}, {key}"))
    }

    /// What stands on each cell.
    pub(super) fn tokens(&self) -> Vec<Option<Token>> {
        let (kinds, mut tokens) = (Token::of(&self.problem), vec![None; self.problem.board.geometry.size()]);
        self.men.iter().for_each(|man| tokens[man.cell.0] = Some(kinds[man.kind]));
        tokens
    }
}

/// A board with each row's rank on its left and the files below. `cell` writes one cell as three
/// characters, followed by the padding that it is given.
pub(super) fn labelled(board: &Board, cell: &dyn Fn(Cell, &str) -> String) -> String {
    if board.has_names() {
        return named(board, 3, true, &|own| cell(own, ""));
    }
    let geometry = &board.geometry;
    let (pad, margin) =
        (if geometry.tiling == Tiling::Squares { "" } else { " " }, geometry.rows().to_string().len());
    let (rows, width) = (layout::rows(geometry), 3 + pad.len());
    let line = |row: &Vec<(usize, Cell)>| {
        let rank = row.first().map(|&(_, cell)| (geometry.position(cell).y() + 1).to_string());
        format!("{:>margin$} {}", rank.unwrap_or_default(), layout::line(row, width, |own| cell(own, pad)))
    };
    // Files lean left, so on hexagonal cells each name lies half a cell to the right.
    let file = |cell| format!("{:^3}{pad}", file_name(geometry.position(cell).x() as u64 + 1));
    let files = rows.last().map(|row| format!("{:margin$} {pad}{pad}{}", "", layout::line(row, width, file)));
    rows.iter().map(line).chain(files).map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

pub(super) fn symbol(mark: Mark) -> char {
    match mark {
        Mark::Open => '.',
        Mark::Closed | Mark::Outside => '#',
        Mark::Wall => '@',
        // A drawing has no mark for pawns alone, so this is never `p`.
        Mark::Only(piece) => piece.letter().to_ascii_lowercase(),
    }
}
