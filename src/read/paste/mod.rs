//! Takes a board, as people save or paste it, apart into rows of marks.
//!
//! [`Page::whole`] first sets aside code fences and legends, and [`Page::trimmed`] the titles and a line with the
//! size. [`Page::rows`] then reads the remaining lines in one of four forms: a board that is not a rectangle, a
//! list of squares, a matrix in brackets, or a grid with one row to a line.
//!
//! A misread board would give a wrong count without warning. So decoration is dropped only where it cannot be
//! cells, and text that could be either is refused.

mod frame;
mod grid;
mod implied_legend;
mod labels;
mod multiple_boards;
mod nested_list;
mod non_rectangular;
mod outer_columns;
mod region_names;
mod row_form;
mod size;
mod source_code;
mod spacing;
mod split_line;
mod square_list;
mod tall_cells;
#[cfg(test)]
mod tests;
mod titles;
mod words;

use super::diagnostics::{Diagnostics, Usage};
use super::legend::{Legend, Meaning};
use super::scanner::blame;
use crate::error::{Complaint, Error, Phrase, Result};
use crate::problem::limits::{CELLS, LAYOUT, exceeded};
use crate::problem::{Geometry, Mark, quote};

pub(super) use frame::BARS;
pub(super) use implied_legend::refuse as refuse_implied_legend;
pub(super) use labels::{defer_columns_from_zero, defer_rank_conflicts, ranks};
pub(super) use nested_list::{begins as begins_nested_list, rows as nested_rows};
pub(super) use region_names::{Trim, plain_name};
pub(super) use size::sides;
pub(super) use source_code::{eat_constructor, skip_name, wrapped_fen};
pub(super) use square_list::size as stated_size;
pub(super) use titles::{check_above_list, is_certain as is_certain_title, is_title};
pub(super) use words::{digit, is_missing, is_value, truth};

/// A line of the user's text, without its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The line's number, from 1.
    pub number: usize,
    pub text: &'a str,
}

/// The text of what should be one cell. It is empty for an empty field of a table.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// The byte at which the token starts in its line.
    pub at: usize,
}

pub(super) struct Row<'a> {
    pub line: Line<'a>,
    pub cells: Vec<Token<'a>>,
}

/// The lines of a text that hold its board.
#[derive(Clone)]
pub(super) struct Page<'a> {
    titles: Vec<Line<'a>>,
    has_legend: bool,
    size: Option<size::StatedSize<'a>>,
    /// The delimiter that Excel's first line `sep=;` names.
    pub separator: Option<u8>,
    /// The first line that is only spaces.
    spaces: Option<Line<'a>>,
    /// The lines of the board itself. None is blank, though a line may be all tabs.
    pub body: Vec<Line<'a>>,
}

impl Token<'_> {
    fn characters(self) -> impl Iterator<Item = Self> {
        self.text.match_indices(|_| true).map(move |(index, text)| Self { text, at: self.at + index })
    }
}

impl Line<'_> {
    pub fn blame(&self, cause: impl Into<Phrase>) -> Complaint {
        blame(self.text, 0..self.text.trim_end().len(), cause).on_line(self.number)
    }

    /// Refuses the whole line. The cause is the line's number and then `fault`, as in "line 3 may be a title".
    fn refuse<T>(&self, fault: &str, mend: &str) -> Result<T> {
        Err(self.blame(format!("line {} {fault}", self.number)).mend(mend).into())
    }

    /// Points at the character that starts at byte `at`.
    pub fn blame_at(&self, at: usize, cause: impl Into<Phrase>) -> Complaint {
        let length = self.text[at..].chars().next().map_or(0, char::len_utf8);
        blame(self.text, at..at + length, cause).on_line(self.number)
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

pub(super) fn too_large() -> Error {
    exceeded(Complaint::new("the drawing is too large"), CELLS, "cells")
}

impl<'a> Page<'a> {
    /// The page with its titles and a line with the size set aside.
    pub fn trimmed(&self, legend: &Legend) -> Result<Self> {
        let mut page = self.clone();
        page.take_titles(|line| titles::is_title(line, legend));
        implied_legend::refuse(&page.titles, &page.body, legend)?;
        page.size = size::take(&mut page.body, legend)?;
        Ok(page)
    }

    /// The page whose body has every line but code fences, legends and blank lines. The text's own legend is added
    /// to `legend`.
    pub fn whole(text: &'a str, legend: &mut Legend) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let mut page = Self {
            titles: Vec::new(),
            has_legend: false,
            size: None,
            separator: None,
            spaces: None,
            body: Vec::new(),
        };
        for (number, text) in (1..).zip(lines) {
            let line = Line { number, text: source_code::unfenced(text, legend) };
            if line.is_blank() && !line.text.contains('\t') {
                page.spaces = page.spaces.or((!line.text.is_empty()).then_some(line));
            } else if let Some(separator) = stated_separator(line.text).filter(|_| page.body.is_empty()) {
                page.separator = Some(separator);
            } else if legend.add_line(line.text).map_err(|error| on_line(error, number))? {
                page.has_legend = true;
            } else {
                page.body.push(line);
            }
            if page.body.len() > LAYOUT {
                return Err(too_large());
            }
        }
        Ok(page)
    }

    fn take_titles(&mut self, is_title: impl Fn(&str) -> bool) {
        // The last line is never a title: there would be no board.
        let above = &self.body[..self.body.len().saturating_sub(1)];
        let titles = above.iter().take_while(|line| is_title(line.text)).count();
        self.titles = self.body.drain(..titles).collect();
    }

    /// The rows of marks.
    pub fn rows(&self, legend: &Legend, diagnostics: &mut Diagnostics) -> Result<Vec<Row<'a>>> {
        let rows = match self.body.first() {
            _ if legend.geometry.as_ref().is_some_and(|geometry| !geometry.is_rectangle()) => {
                non_rectangular::rows(&self.body, legend)?
            }
            _ if square_list::begin(&self.body, legend) => {
                let rows = square_list::rows(&self.body, &mut diagnostics.notes)?;
                return titles::check_above_list(&self.titles, &rows, diagnostics).map(|()| rows);
            }
            Some(first) if nested_list::begins(first.text) => {
                nested_list::rows(&self.body, &mut diagnostics.notes)?
            }
            _ => {
                let rows = grid::rows(&self.body, legend, diagnostics)?;
                self.refuse_margins(&rows)?;
                self.defer_space_conflict(&rows, legend, diagnostics);
                rows
            }
        };
        titles::refuse_rows(&self.titles, &rows, legend)?;
        Ok(rows)
    }

    /// Refuses an empty row next to a title or a legend. In a spreadsheet it may be a row of open cells, or
    /// only a margin.
    fn refuse_margins(&self, rows: &[Row]) -> Result<()> {
        let top = rows.first().filter(|_| self.has_legend || !self.titles.is_empty());
        let bottom = rows.last().filter(|_| self.has_legend);
        let is_margin =
            |line: &Line| line.text.chars().all(words::is_gap) && !line.text.contains(frame::BARS);
        let Some(line) = top.into_iter().chain(bottom).map(|row| row.line).find(is_margin) else {
            return Ok(());
        };
        line.refuse(
            "may be a row of open cells, or a gap beside a title or a legend",
            "write `.` in each open cell, or remove the line",
        )
    }

    /// If only closed cells and pieces are drawn, the spaces may be the open cells. Such a board is refused
    /// unless it is inverted.
    fn defer_space_conflict(&self, rows: &[Row], legend: &Legend, diagnostics: &mut Diagnostics) {
        let is_taken = |cell: &Token| {
            let meaning = cell.text.parse().ok().and_then(|symbol| legend.meaning(symbol));
            !matches!(meaning, None | Some(Meaning::Cell(Mark::Open | Mark::Only(_))))
        };
        let is_spaced = |line: &Line| line.text.contains(' ') && !line.text.contains(words::is_separator);
        if let Some(line) = rows.iter().map(|row| row.line).find(is_spaced).or(self.spaces)
            && rows.iter().flat_map(|row| &row.cells).all(is_taken)
            && !legend.is_checked_position
        {
            let cause = format!(
                "no open cell is drawn, so the indent or spaces of line {} may be cells",
                line.number
            );
            diagnostics.refuse_when(
                Usage::Uninverted,
                line.blame(cause).mend("write `.` in each open cell, or remove the spaces"),
            );
        }
    }

    /// Refuses a board that has another size than the text states.
    pub fn check_size(&self, geometry: &Geometry) -> Result<()> {
        self.size.as_ref().map_or(Ok(()), |size| size.check(geometry.rows(), geometry.columns()))
    }

    /// Whether some title has at least this many words.
    pub fn has_title_of(&self, count: usize) -> bool {
        self.titles.iter().any(|title| words::pieces(title.text).take(count).count() == count)
    }

    pub fn note(&self) -> Option<String> {
        note_on_titles(&self.titles)
    }
}

/// A note that says which lines were skipped as titles.
pub(super) fn note_on_titles(titles: &[Line]) -> Option<String> {
    let (first, last) = (titles.first()?, titles.last()?);
    let lines = match titles.len() {
        1 => format!("line {}", first.number),
        _ => format!("lines {} to {}", first.number, last.number),
    };
    Some(format!("skipped {lines} as a title: {}", quote(first.text.trim())))
}

/// The delimiter that a line such as `sep=;` names. A spreadsheet may have quoted or padded the line.
fn stated_separator(text: &str) -> Option<u8> {
    let (word, rest) = text.trim_start_matches('"').split_at_checked("sep=".len())?;
    let separator = rest.chars().next().filter(|&c| c.is_ascii_punctuation() && c != '"' || c == '\t')?;
    (word.eq_ignore_ascii_case("sep=") && rest[1..].chars().all(words::is_gap)).then_some(separator as u8)
}

pub(super) const TITLE_OR_ROW: &str =
    "put `title:` before a title; give a row the length of the others, and name its marks in a legend";

pub(super) fn on_line(error: Error, number: usize) -> Error {
    error.amended(|complaint| complaint.on_line(number))
}
