//! The letter and the figure that stand for each kind of piece in a diagram.

use super::canvas::{Anchor, Canvas, Colour, Paint, TextStyle};
use super::figures::Figure;
use super::path::{Path, Point};
use crate::problem::{Mark, Problem, Side};

/// The letters for fairy pieces. They mean nothing in the notation of drawn boards, so a diagram that is read
/// back never turns one into another piece. There are more of them than an army can have kinds.
const FREE_LETTERS: &str = "ACDEFGHIJLMOSTUVWYZacdefghijlmostuvwyz";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub letter: char,
    /// A kind without a figure is drawn as its letter on a disc.
    pub figure: Option<Figure>,
    pub side: Option<Side>,
}

/// The disc of a colour other than white and black. It is light enough for a dark letter.
fn tint(side: Side) -> Option<Colour> {
    let tints = [0xf28b82, 0x8ab4f8, 0x81c995, 0xfde293, 0xfcad70, 0xc58af9];
    (side as usize).checked_sub(2).map(|index| Colour(tints[index]))
}

impl Token {
    /// A distinct token for each kind. An orthodox piece has its usual letter, in lower case if it is black.
    /// Any other piece has the first free letter of its name, or of its colour if that is a further one.
    pub fn of(problem: &Problem) -> Vec<Self> {
        let mut tokens = Vec::<Self>::new();
        for piece in problem.pieces() {
            let (side, is_unused) =
                (piece.side(), |letter: &char| tokens.iter().all(|token| token.letter != *letter));
            // The figures and the letters of chess are white or black.
            let orthodox = piece.orthodox().filter(|_| side.is_none_or(|side| tint(side).is_none()));
            let figure = orthodox.map(|piece| Figure { piece, is_white: side == Some(Side::White) });
            let usual = orthodox.and_then(|piece| match side {
                Some(Side::Black) if problem.board.tally(|mark| mark == Mark::Only(piece)) > 0 => None,
                Some(Side::Black) => Some(piece.letter().to_ascii_lowercase()),
                _ => Some(piece.letter()),
            });
            let name =
                side.filter(|&side| tint(side).is_some()).map(Side::name).or(piece.name().rsplit(' ').next());
            let name = name.unwrap_or_default().chars();
            let own = name.map(|letter| {
                if side == Some(Side::Black) {
                    letter.to_ascii_lowercase()
                } else {
                    letter.to_ascii_uppercase()
                }
            });
            let mut letters = usual
                .into_iter()
                .chain(own.chain(FREE_LETTERS.chars()).filter(|&letter| FREE_LETTERS.contains(letter)));
            let letter = letters.find(is_unused).unwrap_or('?');
            let figure = figure.filter(|&figure| tokens.iter().all(|token| token.figure != Some(figure)));
            tokens.push(Self { letter, figure, side });
        }
        tokens
    }

    /// Draws the token in the square with this top left corner.
    pub fn draw(self, canvas: &mut Canvas, [x, y]: Point, side: f64) {
        if let Some(figure) = self.figure {
            return canvas.figure(figure, [x, y], side);
        }
        let [background, ink] = if self.side == Some(Side::Black) {
            [Colour::INK, Colour::WHITE]
        } else {
            [self.side.and_then(tint).unwrap_or(Colour::WHITE), Colour::INK]
        };
        let centre = [x + side / 2.0, y + side / 2.0];
        let paint = Paint { fill: Some(background), stroke: Some((Colour::INK, 0.055 * side)) };
        canvas.shape(Path::circle(centre, 0.36 * side), paint);
        let style = TextStyle::new(0.58 * side, Anchor::Middle).coloured(ink);
        canvas.text(&self.letter.to_string(), [centre[0], centre[1] + 0.19 * side], style);
    }
}
