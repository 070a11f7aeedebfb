//! A board as people save or paste it, taken apart into rows of marks.
//!
//! Ornament is dropped only where it cannot be cells. What could be either is refused.

mod code;
mod draft;
mod frame;
mod grid;
mod labels;
mod nested;
mod several;
mod shaped;
mod sides;
mod spacing;
mod squares;
mod tall;
#[cfg(test)]
mod tests;
mod titles;
mod words;

use super::legend::Legend;
use super::limits::{CELLS, LAYOUT, exceeded};
use super::scanner::{blame, quote};
use crate::error::{Complaint, Error, Result};

pub(super) use code::wrapped_fen;
pub(super) use nested::begins as begins_nested_list;

/// A line of the user's text, without its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

/// What should be one cell. It is empty in an empty field of a table.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Where it starts in its line.
    pub at: usize,
}

pub(super) struct Row<'a> {
    pub line: Line<'a>,
    pub cells: Vec<Token<'a>>,
}

/// The lines of a text that hold its board.
pub(super) struct Page<'a> {
    titles: Vec<Line<'a>>,
    /// No line is blank, though one may be all tabs.
    pub body: Vec<Line<'a>>,
}

impl Line<'_> {
    pub fn blame(&self, cause: impl Into<String>) -> Complaint {
        blame(self.text, 0..self.text.trim_end().len(), cause).on_line(self.number)
    }

    /// Points at the character that starts at byte `at`.
    pub fn blame_at(&self, at: usize, cause: impl Into<String>) -> Complaint {
        let length = self.text[at..].chars().next().map_or(0, char::len_utf8);
        blame(self.text, at..at + length, cause).on_line(self.number)
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

pub(super) fn too_large() -> Error {
    exceeded(Complaint::new("the drawing is too large"), CELLS, "cells")
}

impl<'a> Page<'a> {
    /// Sets the titles aside, and adds the text's own legend to `legend`.
    pub fn of(text: &'a str, legend: &mut Legend) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let mut body = Vec::new();
        for line in (1..).zip(lines).map(|(number, text)| Line { number, text }) {
            let is_idle = line.is_blank() && !line.text.contains('\t') || line.text.starts_with("```");
            if !is_idle && !legend.absorb(line.text).map_err(|error| on_line(error, line.number))? {
                body.push(line);
            }
            if body.len() > LAYOUT {
                return Err(too_large());
            }
        }
        // The last line is never a title: there would be no board.
        let above = &body[..body.len().saturating_sub(1)];
        let titles = above.iter().take_while(|line| titles::is_title(line.text, legend)).count();
        Ok(Self { titles: body.drain(..titles).collect(), body })
    }

    /// The rows of marks. What the user should know about the reading goes to `notes`.
    pub fn rows(&self, legend: &Legend, notes: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
        let rows = match self.body.first() {
            _ if legend.geometry.as_ref().is_some_and(|geometry| !geometry.is_rectangle()) => {
                shaped::rows(&self.body, legend)?
            }
            _ if squares::begin(&self.body, legend) => {
                titles::refuse_squares(&self.titles)?;
                return squares::rows(&self.body, notes);
            }
            Some(first) if nested::begins(first.text) => nested::rows(&self.body, notes)?,
            _ => grid::rows(&self.body, legend, notes)?,
        };
        titles::refuse_rows(&self.titles, &rows, legend)?;
        Ok(rows)
    }

    /// Mentions the titles.
    pub fn note(&self) -> Option<String> {
        let (first, last) = (self.titles.first()?, self.titles.last()?);
        let lines = match self.titles.len() {
            1 => format!("line {}", first.number),
            _ => format!("lines {} to {}", first.number, last.number),
        };
        Some(format!("skipped {lines} as a title: {}", quote(first.text.trim())))
    }
}

pub(super) const TITLE_OR_ROW: &str =
    "put `title:` before a title; give a row the length of the others, and name its marks in a legend";

pub(super) fn on_line(mut error: Error, number: usize) -> Error {
    if let Error::Input(complaint) | Error::Limit(complaint) = &mut error {
        **complaint = complaint.clone().on_line(number);
    }
    error
}
