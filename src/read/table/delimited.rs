//! Splits lines into fields: at a delimiter as CSV does, at bars, or at spaces.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::{Field, Record};
use crate::error::Result;
use crate::problem::limits::LAYOUT;
use crate::read::paste::{BARS, Line, too_large};
use crate::read::scanner::Scanner;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    Byte(u8),
    Bars,
    Spaces,
    /// Two spaces or more.
    WideGaps,
}

impl Delimiter {
    /// The delimiter of the last line, which unlike the first is never a title. A row of one number shows none, so
    /// the nearest row of numbers above it stands in.
    pub fn of(lines: &[Line]) -> Self {
        let mut upward = lines.iter().rev().map(|line| line.text).filter(|text| !text.trim().is_empty());
        let mut numeric = upward.clone().take_while(|text| !text.contains(char::is_alphabetic));
        let last = numeric.find(|text| !text.trim().bytes().all(|byte| byte.is_ascii_digit()));
        let unquoted: String =
            last.or_else(|| upward.next()).unwrap_or_default().split('"').step_by(2).collect();
        // R labels the rows of a matrix `[1,]`.
        let text = unquoted.split_once(",]").map_or(&*unquoted, |(_, entries)| entries);
        let inside = text.trim().strip_prefix(BARS).unwrap_or(text.trim());
        if inside.strip_suffix(BARS).unwrap_or(inside).contains(BARS) {
            return Self::Bars;
        }
        // A tab that only indents the line, or follows a comma, parts nothing.
        let has_tab = text.trim_start().contains('\t') && !text.contains(",\t") && !text.contains(";\t");
        let found = [(b'\t', has_tab), (b';', text.contains(';')), (b',', text.contains(','))];
        found.into_iter().find(|&(_, is_found)| is_found).map_or(Self::Spaces, |(byte, _)| Self::Byte(byte))
    }
}

/// Whether the line only rules the table.
pub(super) fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| "-=".contains(c) || ('─'..='╿').contains(&c) && !BARS.contains(&c);
    text.contains(is_stroke) && text.chars().all(|c| is_stroke(c) || BARS.contains(&c) || "+: ".contains(c))
}

/// The records, without the empty rows and columns that surround a table in a spreadsheet.
pub(super) fn records<'a>(lines: &[Line<'a>], delimiter: Delimiter) -> Result<Vec<Record<'a>>> {
    let mut csv = match delimiter {
        Delimiter::Byte(byte) => Some(ReaderBuilder::new().delimiter(byte).build()),
        _ => None,
    };
    let (mut records, mut room) = (Vec::new(), LAYOUT);
    for &line in lines {
        let record: Record = match &mut csv {
            Some(csv) => separated(line, csv).take(room + 1).collect(),
            None if delimiter == Delimiter::Bars => barred(line).take(room + 1).collect(),
            None => spaced(line, delimiter == Delimiter::WideGaps).take(room + 1).collect(),
        };
        room = room.checked_sub(record.len()).ok_or_else(too_large)?;
        records.extend(record.iter().any(is_filled).then_some(record));
    }
    let end = records.iter().filter_map(|record| record.iter().rposition(is_filled)).max().unwrap_or(0);
    // A title in the first column does not keep that column from being a margin.
    let titles = records.iter().take_while(|record| !record[1..].iter().any(is_filled)).count();
    let rows = records[titles..].iter().filter(|record| record.len() > 1);
    let start = rows.filter_map(|record| record.iter().position(is_filled)).min().unwrap_or(0);
    for record in &mut records {
        record.truncate(end + 1);
        record.drain(..record.iter().take(start).take_while(|field| !is_filled(field)).count());
    }
    Ok(records)
}

fn is_filled(field: &Field) -> bool {
    !field.text.is_empty()
}

/// The field without the spaces around it, and without quotes or Markdown's bold.
fn trimmed(line: Line<'_>, start: usize, end: usize) -> Field<'_> {
    let text = line.text[start..end].trim_start();
    let (start, text) = (end - text.len(), text.trim_end());
    let inside = ["\"", "**"].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark));
    let mut field = Field::new(line, start..start + text.len());
    if let Some(inside) = inside {
        field.text = inside.trim().replace("\"\"", "\"").into();
    }
    field
}

fn separated<'a>(line: Line<'a>, csv: &mut Reader) -> impl Iterator<Item = Field<'a>> {
    csv.reset();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at;
        loop {
            let (result, read, _) = csv.read_field(&line.text.as_bytes()[at..], &mut [0; 64]);
            at += read;
            match result {
                ReadFieldResult::Field { record_end } => {
                    return Some(trimmed(line, start, at - usize::from(!record_end)));
                }
                ReadFieldResult::End => return None,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    })
}

fn barred(line: Line<'_>) -> impl Iterator<Item = Field<'_>> {
    let mut start = 0;
    let bars = line.text.match_indices(BARS).chain([(line.text.len(), "")]);
    bars.map(move |(end, bar)| trimmed(line, std::mem::replace(&mut start, end + bar.len()), end))
}

fn spaced(line: Line<'_>, are_gaps_wide: bool) -> impl Iterator<Item = Field<'_>> {
    let is_gap = |c: char| c.is_whitespace() || BARS.contains(&c);
    let mut scanner = Scanner::new(line.text);
    std::iter::from_fn(move || {
        scanner.take_while(is_gap);
        let start = scanner.at();
        if scanner.next_char()? == '"' {
            scanner.take_while(|c| c != '"');
        }
        scanner.take_while(|c| !is_gap(c));
        let next_word = |ahead: &mut Scanner| {
            (are_gaps_wide && ahead.eat(" ") && !ahead.take_while(|c| !is_gap(c)).is_empty()).then_some(())
        };
        while scanner.attempt(next_word).is_some() {}
        Some(trimmed(line, start, scanner.at()))
    })
}
