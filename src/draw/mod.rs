//! Diagrams: in the terminal, and as SVG, PNG and LaTeX.
//!
//! Boards, sheets, plots and trees are laid out on a [`canvas::Canvas`], a display list that knows no format.
//! A [`Picture`] wraps a finished canvas, and `svg`, `png` and `tikz` each write it. Diagrams for the
//! terminal are plain strings, and use no canvas. The sizes and offsets in the layouts were chosen by eye.

mod accents;
mod background;
mod board;
mod canvas;
mod explain;
mod figures;
mod font;
mod heat_map;
mod names;
mod path;
mod picture;
mod plot;
#[cfg(feature = "png")]
mod png;
mod riders;
mod sheet;
mod svg;
mod terminal;
#[cfg(test)]
mod tests;
mod tikz;
mod tokens;
mod verdict;

pub use picture::Picture;
pub use plot::{Curve, Plot};
