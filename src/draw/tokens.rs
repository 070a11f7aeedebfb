//! What stands for each kind of piece in a diagram.

use super::canvas::{Anchor, Canvas, Colour, Lettering, Paint};
use super::path::{Path, Point};
use crate::problem::{Orthodox, Problem};

/// The letters that mean nothing in a drawn board, so that a diagram is never misread as one.
/// There are more than an army has kinds.
const FREE: &str = "ACDEFGHIJLMOSTUVWYZacdefghijlmostuvwyz";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Figure(Orthodox),
    /// A fairy piece.
    Disc(char),
}

impl Token {
    /// A token of its own for each kind. A fairy piece takes the first free letter of its name.
    pub fn of(problem: &Problem) -> Vec<Self> {
        let mut tokens = Vec::new();
        for piece in problem.pieces() {
            tokens.push(piece.orthodox().map(Self::Figure).unwrap_or_else(|| {
                let own = piece.name().chars().map(|letter| letter.to_ascii_uppercase());
                let is_free = |&letter: &char| FREE.contains(letter) && !tokens.contains(&Self::Disc(letter));
                Self::Disc(own.chain(FREE.chars()).find(is_free).unwrap_or('?'))
            }));
        }
        tokens
    }

    /// Draws it in the square with this top left corner.
    pub fn draw(self, canvas: &mut Canvas, [x, y]: Point, side: f64) {
        match self {
            Self::Figure(piece) => canvas.figure(piece, [x, y], side),
            Self::Disc(letter) => {
                let centre = [x + side / 2.0, y + side / 2.0];
                let paint = Paint { fill: Some(Colour::WHITE), stroke: Some((Colour::INK, 0.055 * side)) };
                canvas.shape(Path::circle(centre, 0.36 * side), paint);
                let lettering = Lettering::new(0.58 * side, Anchor::Middle);
                canvas.text(&letter.to_string(), [centre[0], centre[1] + 0.19 * side], lettering);
            }
        }
    }
}
