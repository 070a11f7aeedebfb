//! The boards of a cell decomposition and the keys of its legend, for the picture and for LaTeX.

use crate::draw::board::{Diagram, Fill, LABELLED_CELL};
use crate::draw::canvas::{Anchor, Canvas, Colour, Paint, TextStyle};
use crate::draw::path::{Path, Point};
use crate::draw::tokens::Token;
use crate::problem::layout;
use crate::question::{Explanation, Step};
use crate::write::{Narration, Shade};

pub(super) const KEY_SIDE: f64 = 18.0;
/// A board of at most this many files and ranks is drawn large enough to name them all.
const LONGEST_LABELLED_SIDE: usize = 16;

pub(super) struct Boards<'a> {
    narration: &'a Narration<'a>,
    tokens: Vec<Token>,
}

impl<'a> Boards<'a> {
    pub fn new(narration: &'a Narration<'a>) -> Self {
        Self { narration, tokens: Token::of(&narration.explanation.problem) }
    }

    /// A board with its files and ranks named.
    pub fn draw(&self, index: usize) -> Canvas {
        let Explanation { problem, nodes, .. } = self.narration.explanation;
        let [columns, rows] = layout::extent(&problem.board.geometry);
        let longest = rows.max(columns).max(1);
        let smallest = if longest <= LONGEST_LABELLED_SIDE { LABELLED_CELL } else { 10.0 };
        let side = (144.0 / longest as f64).clamp(smallest, 24.0).round();
        let mut diagram = Diagram::new(&problem.board.geometry, side);
        diagram.labels = true;
        let spots = self.narration.legend.spots(&nodes[index]);
        for (square, spot) in diagram.squares.iter_mut().zip(&spots) {
            square.token = spot.piece.map(|kind| self.tokens[kind]);
            square.fill =
                Fill::Plain(if spot.piece.is_some() { Colour(0xe4e0d6) } else { colour(spot.shade) });
        }
        let mut board = diagram.draw();
        if let Step::Split(cell) = nodes[index].step {
            ring(&mut board, diagram.corner(cell), side);
        }
        for (cell, spot) in problem
            .board
            .geometry
            .cells()
            .zip(&spots)
            .filter(|(cell, spot)| spot.piece.is_none() && problem.board.geometry.has(*cell))
        {
            mark(&mut board, spot.shade, diagram.corner(cell), side);
        }
        // As much room on the right as the ranks take on the left keeps the cells centred.
        let mut padded = Canvas::new(board.width + diagram.margin(), board.height + 5.0);
        padded.place(board, [0.0, 2.0], 1.0);
        padded
    }

    /// Each sign that the boards use, with its meaning.
    pub fn keys(&self) -> Vec<(Canvas, &str)> {
        let swatch = |colour| {
            let mut swatch = Canvas::new(KEY_SIDE, KEY_SIDE);
            let paint = Paint { fill: Some(colour), stroke: Some((Colour::INK, 0.8)) };
            swatch.shape(Path::rectangle([0.0; 2], [KEY_SIDE; 2]), paint);
            swatch
        };
        let mut keys = Vec::new();
        for shade in self.narration.legend.shades() {
            let mut key = swatch(colour(shade));
            mark(&mut key, shade, [0.0; 2], KEY_SIDE);
            keys.push((key, shade.meaning.as_str()));
        }
        let Explanation { problem, nodes, .. } = self.narration.explanation;
        if nodes.iter().any(|node| matches!(node.step, Step::Split(_))) {
            let mut key = swatch(Colour::WHITE);
            ring(&mut key, [0.0; 2], KEY_SIDE);
            keys.push((key, "the cell to split on"));
        }
        for (token, piece) in self.tokens.iter().zip(problem.pieces()) {
            if token.figure.is_none() {
                let mut key = Canvas::new(KEY_SIDE, KEY_SIDE);
                token.draw(&mut key, [-3.0; 2], KEY_SIDE + 6.0);
                keys.push((key, piece.name()));
            }
        }
        keys
    }
}

fn colour(shade: &Shade) -> Colour {
    let [red, green, blue] = shade.colour;
    Colour(u32::from_be_bytes([0, red, green, blue]))
}

/// Writes the letter of a coloured cell, so that the picture can be read in grey.
fn mark(canvas: &mut Canvas, shade: &Shade, [x, y]: Point, side: f64) {
    if shade.mark.starts_with(char::is_alphabetic) {
        let style = TextStyle::new(side / (1 + shade.mark.len()) as f64, Anchor::Middle);
        canvas.text(&shade.mark, [x + side / 2.0, y + side / 2.0 + 0.3 * style.size], style);
    }
}

/// Marks the cell to split on.
fn ring(canvas: &mut Canvas, corner: Point, side: f64) {
    let circle = Path::circle(corner.map(|edge| edge + side / 2.0), 0.36 * side);
    canvas.shape(circle, Paint::stroke(Colour::INK, 0.07 * side));
}

/// Raises exponents, and lowers the number of a board or a variable.
pub(super) fn with_scripts(text: &str) -> String {
    let (mut set, mut script, mut word) = (String::new(), None, String::new());
    for symbol in text.chars() {
        match symbol.to_digit(10) {
            Some(digit) => {
                set.push(script.and_then(|all: &str| all.chars().nth(digit as usize)).unwrap_or(symbol))
            }
            None if symbol == '^' => script = Some("⁰¹²³⁴⁵⁶⁷⁸⁹"),
            None => {
                if symbol.is_alphabetic() || symbol == ':' {
                    word.push(symbol)
                } else {
                    word.clear()
                }
                script = Some("₀₁₂₃₄₅₆₇₈₉").filter(|_| word.len() == 1);
                set.push(symbol)
            }
        }
    }
    set
}
