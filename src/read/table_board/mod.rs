//! Reads a board from a table of fields: one with named rows and columns, or one that LaTeX sets.

use super::diagnostics::Diagnostics;
use super::drawing::{self, Drawing};
use super::legend::{Legend, Meaning};
use super::number::Decimal;
use super::paste::{self, Page, Row, Token};
use super::table::{Field, Record, Table, is_index};
use crate::error::{Error, Result, field, phrase};
use crate::problem::limits::CELLS;
use crate::problem::{Mark, file_name};

const TICKS: [&str; 4] = ["✓", "✔", "✔\u{fe0f}", "✅"];
const CROSSES: [&str; 3] = ["✗", "✘", "❌"];

/// The board in the records of a LaTeX table.
pub(super) fn latex(records: Vec<Record>, legend: &Legend) -> Result<Drawing> {
    let is_matrix = records.last().and_then(|row| row.last()).is_some_and(|last| digit(&last.text).is_some());
    let table = Table::of_records(records.clone(), &|text| is_entry(text, is_matrix, legend));
    let is_lettered = table.heading.len() > 1 && is_index(&table.heading) && is_index(&table.labels);
    let is_named = is_lettered || has_names(&table, is_matrix, legend);
    board(&if is_named { table } else { Table { rows: records, ..Table::default() } }, legend)
}

/// Chooses between the page as it was `drawn`, cell by cell under its titles, and the page as a table with
/// names. If both can be read, they must be the same board.
pub(super) fn or_drawn(page: &Page, legend: &Legend, drawn: Result<Drawing>) -> Result<Drawing> {
    let may_be_table = match &drawn {
        Ok(drawing) => drawing.may_have_heading,
        Err(error) => matches!(error, Error::Input(_)) && page.body.len() <= CELLS,
    };
    let Some(table) = may_be_table.then(|| table(page, legend)).flatten() else { return drawn };
    let tabled =
        paste::refuse_implied_legend(&table.titles, &page.body, legend).and_then(|()| board(&table, legend));
    match (drawn, tabled) {
        (Err(_), tabled) => tabled,
        (Ok(drawn), Ok(tabled)) if drawn.board.has_marks_of(&tabled.board) => {
            // A title may happen to have a word, or a phrase between commas, for each column.
            let is_word = |name: &Field| !name.text.contains(' ');
            let is_heading = table.shows_corner
                || table.is_delimited && !table.labels.is_empty() && table.heading.iter().all(is_word);
            Ok(if is_heading { tabled } else { drawn })
        }
        (Ok(_), Ok(_)) if table.shows_corner && table.heading.len() > 1 && is_index(&table.labels) => {
            let line = table.heading[0].line;
            let cause = format!(
                "line {} may be a title, or a heading over rows that begin with a label",
                line.number
            );
            let mend =
                "put `title:` before a title; give the rows names, or remove their labels and the heading";
            Err(line.blame(cause).mend(mend).into())
        }
        (drawn, _) => drawn,
    }
}

/// The page as a table, if its own syntax shows that it is one.
fn table<'a>(page: &Page<'a>, legend: &Legend) -> Option<Table<'a>> {
    if legend.geometry.as_ref().is_some_and(|geometry| !geometry.is_rectangle()) || legend.is_checked_position
    {
        return None;
    }
    let mut page = page.clone();
    if let [line] = page.body[..] {
        page.body = drawing::joined(line.text).ok()?;
    }
    let read = |is_matrix| Table::of(&page, &|text| is_entry(text, is_matrix, legend)).ok();
    let table = read(true)?;
    let entries = || table.rows.iter().flatten();
    if entries().next().is_none() || entries().any(|entry| digit(&entry.text).is_none()) {
        return read(false).filter(|table| has_names(table, false, legend));
    }
    let has_decimal_commas = table.rows.len() > 1
        && entries().all(|entry| entry.line.text.contains(';'))
        && entries().any(|entry| entry.text.contains(','));
    let is_exported = page.separator.is_some()
        || has_decimal_commas
        || table.is_delimited
            && entries().any(|entry| entry.text.ends_with('0') && entry.text.contains(['e', 'E']));
    // Unless both digits occur, the empty fields around a matrix may be cells.
    let has = |own| entries().any(|entry| digit(&entry.text) == Some(own));
    let is_padded = page
        .body
        .iter()
        .any(|line| line.text.starts_with([',', ';', '\t']) || line.text.ends_with([',', ';', '\t']));
    let is_bare = table.heading.is_empty()
        && table.labels.is_empty()
        && table.titles.is_empty()
        && (!is_padded || has("0") && has("1"));
    // Without labels, an uneven gap between rows may part two boards.
    let mut gaps = table.rows.windows(2).map(|pair| pair[1][0].line.number - pair[0][0].line.number);
    let is_whole = !table.labels.is_empty() || gaps.next().is_none_or(|first| gaps.all(|gap| gap == first));
    (is_whole && (is_bare && is_exported || has_names(&table, true, legend))).then_some(table)
}

/// Whether the heading and the labels are surely names, and not cells in marks that no legend explains.
fn has_names(table: &Table, is_matrix: bool, legend: &Legend) -> bool {
    let is_word = |name: &Field| name.text.chars().nth(1).is_some() && !paste::is_value(&name.text);
    let is_cell = |name: &Field| is_entry(&name.text, is_matrix, legend);
    match (&table.heading[..], &table.labels[..]) {
        ([], []) => false,
        ([], names) | (names, []) => {
            let is_name = |name: &Field| is_word(name) && name.text.starts_with(char::is_alphabetic);
            is_matrix && names.len() > 1 && names.iter().all(is_name)
        }
        (heading, _)
            if !table.shows_corner && !is_index(heading) && !heading.iter().any(is_word) && !is_matrix =>
        {
            false
        }
        (_, labels) if is_matrix => table.shows_corner || !labels.iter().all(is_cell),
        (heading, labels) if is_index(labels) => table.shows_corner && !is_index(heading),
        (heading, labels) => {
            labels.iter().any(is_word)
                || table.shows_corner && heading.len() > 1 && !heading.iter().chain(labels).all(is_cell)
        }
    }
}

/// The digit that a number, a truth value, an answer or a tick stands for.
fn digit(text: &str) -> Option<&'static str> {
    let number = text.contains(['.', ',', 'e', 'E']).then(|| Decimal::parse(text)).flatten();
    match number.map(|number| number.value()) {
        Some(Ok(1)) => Some("1"),
        Some(Ok(0)) => Some("0"),
        _ if text.eq_ignore_ascii_case("yes") || TICKS.contains(&text) => Some("1"),
        _ if text.eq_ignore_ascii_case("no") || CROSSES.contains(&text) => Some("0"),
        _ => paste::digit(text),
    }
}

/// In a matrix a letter such as `B` is a name, though elsewhere it is a mark.
fn is_entry(text: &str, is_matrix: bool, legend: &Legend) -> bool {
    digit(text).is_some() || !is_matrix && meaning(text, legend).is_some()
}

fn meaning(text: &str, legend: &Legend) -> Option<Meaning> {
    legend.entry(text).cloned().or_else(|| legend.meaning(text.parse().ok()?))
}

fn board(table: &Table, legend: &Legend) -> Result<Drawing> {
    table.refuse_totals()?;
    let is_named = !is_index(&table.heading) || !is_index(&table.labels);
    let blank = blank(table, is_named, legend)?;
    let rows: Vec<_> = table.rows.iter().map(|record| row(record, blank, legend)).collect();
    let mut drawing = drawing::read(&rows, legend)?;
    let geometry = &drawing.board.geometry;
    if let Some(name) = table.heading.first().filter(|_| table.heading.len() != rows[0].cells.len()) {
        let cause = format!(
            "line {} names {} columns, but the rows have {}",
            name.line.number,
            table.heading.len(),
            rows[0].cells.len()
        );
        return Err(name.line.blame(cause).mend("give each column one name").into());
    }
    if is_named && geometry.is_rectangle() {
        let ranks = (1..=geometry.rows()).rev().map(|rank| rank.to_string());
        let files = (1..=geometry.columns() as u64).map(file_name);
        drawing.board.row_names = names(&table.labels).unwrap_or_else(|| ranks.collect()).into();
        drawing.board.column_names = names(&table.heading).unwrap_or_else(|| files.collect()).into();
    }
    drawing.diagnostics.notes.extend(paste::note_on_titles(&table.titles));
    defer_conflicts(table, legend, &mut drawing.diagnostics);
    Ok(drawing)
}

fn row<'a>(record: &'a Record<'a>, blank: &'static str, legend: &Legend) -> Row<'a> {
    let line = record[0].line;
    let token = |entry: &'a Field| {
        let text = match &*entry.text {
            "" => blank,
            text if legend.entry(text).is_some() => text,
            text => digit(text).unwrap_or(text),
        };
        // An error in a cell on a later line points at the end of the row's first line.
        Token { text, at: if entry.line.number == line.number { entry.span.start } else { line.text.len() } }
    };
    Row { line, cells: record.iter().map(token).collect() }
}

/// The mark that an empty field stands for, which is the opposite of what the filled fields say.
fn blank(table: &Table, is_named: bool, legend: &Legend) -> Result<&'static str> {
    let entries = || table.rows.iter().flatten();
    let Some(empty) = entries().find(|entry| entry.text.is_empty()) else { return Ok("") };
    let filled = || entries().filter(|entry| !entry.text.is_empty());
    let is_open = |meaning: Option<&Meaning>| meaning == Some(&Meaning::Cell(Mark::Open));
    let is_unnamed = |entry: &&Field| legend.entry(&entry.text).is_none();
    if let Some(cross) =
        filled().filter(is_unnamed).find(|entry| is_named && ["x", "X", "*"].contains(&&*entry.text))
    {
        let legend = |meaning| field("legend").with(format!("{}={meaning}", cross.text));
        let complaint = cross.blame("may mark a pair that is allowed, or one that is forbidden");
        return Err(complaint
            .mend(phrase!["say which, with ", legend("open"), " or ", legend("closed")])
            .into());
    }
    let fills_cells = |entry: &Field| match legend.entry(&entry.text) {
        None => digit(&entry.text).is_some() || is_open(meaning(&entry.text, legend).as_ref()),
        named => is_open(named),
    };
    if !filled().any(fills_cells) {
        Ok("")
    } else if filled().all(|entry| is_unnamed(&entry) && TICKS.contains(&&*entry.text)) {
        Ok("0")
    } else if filled().all(|entry| is_unnamed(&entry) && CROSSES.contains(&&*entry.text)) {
        Ok("1")
    } else if is_named
        && legend.entry("#").is_none()
        && filled().all(|entry| is_open(legend.entry(&entry.text)))
    {
        Ok("#")
    } else {
        let mut mend = phrase!["fill it with a mark"];
        if is_named && filled().all(|entry| entry.text == "1") {
            mend.append(phrase![", or add ", field("legend").with("1=open"), " to close every empty field"]);
        }
        Err(empty.blame("may be an open cell or a closed one").mend(mend).into())
    }
}

fn names(fields: &[Field]) -> Option<Vec<String>> {
    (!fields.is_empty()).then(|| fields.iter().map(Field::name).collect())
}

/// Labels that only count may contradict the names of squares, as they may around a drawing.
fn defer_conflicts(table: &Table, legend: &Legend, diagnostics: &mut Diagnostics) {
    let labels: Vec<_> = table.labels.iter().map(|label| &*label.text).collect();
    if let Some(top) = table.labels.first()
        && let Some(ranks) = paste::ranks(&labels, true, legend)
    {
        paste::defer_rank_conflicts(ranks, top.line, &top.text, diagnostics);
    }
    if let Some(first) = table.heading.first().filter(|first| first.text == "0") {
        paste::defer_columns_from_zero(first.line, diagnostics);
    }
}

#[cfg(test)]
mod tests;
