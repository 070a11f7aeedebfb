//! A display list: shapes, text and pieces on a page, in no particular format. A unit is a pixel of SVG, and
//! y runs down.

use super::figures::Figure;
use super::path::{Path, Point};

/// An opaque colour, as 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub u32);

impl Colour {
    pub const INK: Self = Self(0x1f2328);
    pub const GREY: Self = Self(0x444b53);
    pub const WHITE: Self = Self(0xffffff);
}

/// How a path is filled and stroked. Strokes have round ends and corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub fill: Option<Colour>,
    /// The stroke's colour and width.
    pub stroke: Option<(Colour, f64)>,
}

impl Paint {
    pub const fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), stroke: None }
    }

    pub const fn stroke(colour: Colour, width: f64) -> Self {
        Self { fill: None, stroke: Some((colour, width)) }
    }
}

/// Which part of a line of text lies at the point where it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// How a line of text is set. Capitals are 0.7 of `size` high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextStyle {
    pub size: f64,
    pub anchor: Anchor,
    pub colour: Colour,
    /// Whether the line is turned about its anchor, to read from the bottom up.
    pub runs_upward: bool,
}

impl TextStyle {
    pub const fn new(size: f64, anchor: Anchor) -> Self {
        Self { size, anchor, colour: Colour::INK, runs_upward: false }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn width(&self, text: &str) -> f64 {
        text.chars().map(super::font::advance).sum::<f64>() * self.size / super::font::EM
    }

    /// The x at which a text begins, if its anchor lies at `x`.
    pub(super) fn left_end(&self, text: &str, x: f64) -> f64 {
        match self.anchor {
            Anchor::Start => x,
            Anchor::Middle => x - self.width(text) / 2.0,
            Anchor::End => x - self.width(text),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    Shape(Path, Paint),
    Text { text: String, at: Point, style: TextStyle },
    Figure { piece: Figure, corner: Point, side: f64 },
    Group { items: Vec<Item>, corner: Point, scale: f64 },
}

/// A page. What is drawn later lies on top.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Canvas {
    pub width: f64,
    pub height: f64,
    pub(super) items: Vec<Item>,
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, items: Vec::new() }
    }

    pub fn shape(&mut self, path: Path, paint: Paint) {
        if !path.0.is_empty() {
            self.items.push(Item::Shape(path, paint));
        }
    }

    /// Sets one line of any text, with `at` on its baseline.
    pub fn text(&mut self, text: &str, at: Point, style: TextStyle) {
        self.items.push(Item::Text { text: text.to_owned(), at, style });
    }

    /// Draws a chess piece in the square with this top left corner.
    pub fn figure(&mut self, piece: Figure, corner: Point, side: f64) {
        self.items.push(Item::Figure { piece, corner, side });
    }

    /// Draws another canvas, with its top left corner here.
    pub fn place(&mut self, other: Self, corner: Point, scale: f64) {
        self.items.push(Item::Group { items: other.items, corner, scale });
    }

    /// How many shapes, figures and letters there are, for the limits of the formats. A long path counts as
    /// one shape for every five segments, which is what a rectangle has.
    pub(super) fn shape_count(&self) -> usize {
        fn shape_count(item: &Item) -> usize {
            match item {
                Item::Shape(path, _) => path.0.len().div_ceil(5),
                Item::Text { text, .. } => text.chars().count(),
                Item::Figure { .. } => 1,
                Item::Group { items, .. } => items.iter().map(shape_count).sum(),
            }
        }
        self.items.iter().map(shape_count).sum()
    }
}
