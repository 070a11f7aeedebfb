//! Tables whose fields are whole words or numbers: delimited text, what R and pandas print, and LaTeX.
//!
//! A table is first split into records. Its heading and the labels of its rows are then set apart from its
//! entries. The caller says what an entry looks like, so boards, weights and pairs share this reader.

mod delimited;
mod heading;
pub(super) mod latex;
mod order;

use std::borrow::Cow;
use std::ops::Range;

use super::paste::{Line, Page};
use super::scanner::blame;
use crate::error::{Complaint, Result};
use crate::problem::{quote, shorten};
use delimited::Delimiter;
pub(super) use heading::is_index;

/// Characters in the name of a row or a column. A longer name is cut short.
const NAME_LENGTH: usize = 64;

/// A field without its quotes or markup.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub text: Cow<'a, str>,
    pub line: Line<'a>,
    /// Its bytes in the line.
    pub span: Range<usize>,
}

/// The fields of one row, of which there is at least one.
pub(super) type Record<'a> = Vec<Field<'a>>;

/// Whether a field's text can be an entry, and so is no name.
pub(super) type IsEntry<'t> = &'t dyn Fn(&str) -> bool;

#[derive(Default)]
pub(super) struct Table<'a> {
    pub titles: Vec<Line<'a>>,
    /// The name of each column, or nothing.
    pub heading: Vec<Field<'a>>,
    /// The name of each row, or nothing.
    pub labels: Vec<Field<'a>>,
    /// Whether the heading has a corner above the labels: an empty one, or a word such as `id`. No title and no row
    /// has one.
    pub shows_corner: bool,
    /// Whether anything but spaces parts the fields.
    pub is_delimited: bool,
    pub rows: Vec<Record<'a>>,
}

impl<'a> Field<'a> {
    pub fn new(line: Line<'a>, span: Range<usize>) -> Self {
        Self { text: line.text[span.clone()].into(), line, span }
    }

    /// Its text as a name is shown: on one line, and with nothing that steers a terminal or the order of the text.
    pub fn name(&self) -> String {
        let is_steering = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let words: Vec<_> = self.text.split_whitespace().collect();
        shorten(&words.join(" ").replace(is_steering, ""), NAME_LENGTH)
    }

    /// Points at the field. The cause is its text, its line and then `fault`.
    pub fn blame(&self, fault: &str) -> Complaint {
        let name = if self.text.is_empty() { "the empty field".to_owned() } else { quote(&self.text) };
        let cause = format!("{name} in line {} {fault}", self.line.number);
        blame(self.line.text, self.span.clone(), cause).on_line(self.line.number)
    }
}

impl<'a> Table<'a> {
    /// Reads a page that has one record to a line.
    pub fn of(page: &Page<'a>, is_entry: IsEntry) -> Result<Self> {
        let lines: Vec<_> = page.body.iter().copied().filter(|line| !delimited::is_rule(line.text)).collect();
        let part = |records| heading::part(records, is_entry, true);
        let delimiter = page.separator.map_or_else(|| Delimiter::of(&lines), Delimiter::Byte);
        let table = part(delimited::records(&lines, delimiter)?);
        if delimiter != Delimiter::Spaces {
            return Ok(Self { is_delimited: true, ..table });
        }
        let is_headed = |table: &Self| {
            table.rows.iter().all(|row| row.len() == table.heading.len())
                && heading::are_distinct(&table.labels)
        };
        if is_headed(&table) || !lines.iter().any(|line| line.text.trim().contains("  ")) {
            return Ok(table);
        }
        // Names may have spaces in them where wider gaps part the columns. R leaves single spaces in its heading.
        let wide = delimited::records(&lines, Delimiter::WideGaps)?;
        let mut mixed = delimited::records(&lines, delimiter)?;
        for (record, wide) in mixed.iter_mut().zip(&wide) {
            if wide.iter().any(|field| is_entry(&field.text)) {
                record.clone_from(wide);
            }
        }
        let is_name =
            |label: &Field| label.text.split(' ').any(|word| !is_entry(word)) || !label.text.contains(' ');
        let is_whole = |own: &Self| {
            is_headed(own)
                && own.labels.iter().all(is_name)
                && own.rows.iter().flatten().all(|field| is_entry(&field.text))
        };
        Ok([wide, mixed].into_iter().map(part).find(is_whole).unwrap_or(table))
    }

    /// Takes records that are known to be all of the table, with no title among them.
    pub fn of_records(records: Vec<Record<'a>>, is_entry: IsEntry) -> Self {
        heading::part(records, is_entry, false)
    }

    /// Refuses a last row or column that seems to sum the others.
    pub fn refuse_totals(&self) -> Result<()> {
        let is_total = |name: &&Field| {
            ["total", "totals", "sum", "all"].iter().any(|word| name.text.eq_ignore_ascii_case(word))
        };
        let Some(name) = self.heading.last().into_iter().chain(self.labels.last()).find(is_total) else {
            return Ok(());
        };
        let complaint = name.blame("may name cells of the board, or the sums of the others");
        Err(complaint.mend("remove the sums, or give the cells another name").into())
    }
}
