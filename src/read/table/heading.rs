//! Sets the titles, the heading and the labels of the rows apart from the entries of a table.
//!
//! Whatever might be entries stays among the entries, where the caller either reads or refuses it. A first line is a
//! heading in these layouts:
//!
//! | Corner | Example | Shown by |
//! |---|---|---|
//! | Empty, or a word such as `id` | `,cook,drive` over `Ann,1,0` | Named rows, distinct labels under words, or counting on both sides |
//! | Left out, as R writes | `cook drive` over `Ann 1 0` | Distinct labels under two or more words |
//! | Any other word, or no labels | `cook,drive` over `1,0` | No entry in the line, or columns that count |

use rustc_hash::FxHashSet;

use super::{Field, IsEntry, Record, Table};
use crate::problem::file_name;
use crate::read::paste::{is_certain_title, is_missing, is_value};

/// How many lines may stand above a heading.
const TITLES: usize = 32;
/// Words that stand above the labels of the rows, and so name neither a row nor a column.
const CORNERS: [&str; 9] = ["id", "index", "key", "label", "name", "names", "person", "who", "unnamed: 0"];

pub(super) fn part<'a>(mut records: Vec<Record<'a>>, is_entry: IsEntry, may_have_titles: bool) -> Table<'a> {
    // The files of a chessboard are lettered under it.
    if let [_, .., last] = &records[..]
        && let letters = &last[usize::from(last[0].text.is_empty())..]
        && letters.len() > 1
        && letters[0].text == "a"
        && is_index(letters)
    {
        records.rotate_right(1);
    }
    let width = records.last().map_or(0, Vec::len);
    let is_title = |record: &Record| may_have_titles && is_title(record, width, is_entry);
    let titles = records[..records.len().saturating_sub(1)].iter().take_while(|own| is_title(own)).count();
    let found = (0..=titles.min(TITLES))
        .find_map(|at| Some((at, layout(records.get(at..)?, is_entry, may_have_titles)?)));
    let titles = records.drain(..found.map_or(titles, |(at, _)| at)).map(|record| record[0].line).collect();
    let mut table = Table { titles, ..Table::default() };
    let labels = match found {
        Some((_, layout)) => {
            let mut heading = records.drain(..layout.lines).next().unwrap_or_default();
            table.heading = heading.split_off(heading.len() + layout.labels - width);
            table.shows_corner = layout.shows_corner;
            layout.labels
        }
        // Under a title that is no heading, a word before a row may as well be a faulty entry.
        None => {
            let is_bare = table.titles.iter().all(|title| is_certain_title(title.text));
            let is_named = records.len() > 1 && are_names(&records, 0, is_entry);
            usize::from(is_bare && is_named && are_distinct(records.iter().map(|record| &record[0])))
        }
    };
    if labels > 0 {
        table.labels = records.iter_mut().filter_map(|record| record.drain(..labels).next_back()).collect();
    }
    Table { rows: records, ..table }
}

/// Whether the record has a word, and too few entries to be a row with a fault in it.
fn is_title(record: &Record, width: usize, is_entry: IsEntry) -> bool {
    let filled = || record.iter().map(|field| &*field.text).filter(|text| !text.is_empty());
    let is_cell = |text: &&str| is_entry(text) || is_missing(text);
    let cells = filled().filter(is_cell).count();
    is_certain_title(record[0].line.text)
        || filled().any(|text| !is_cell(&text) && text.contains(char::is_alphabetic))
            && (cells == 0 || filled().count() != width && 2 * cells <= filled().count())
}

/// Where a heading and the labels lie.
#[derive(Clone, Copy)]
struct Layout {
    /// The lines that the heading takes.
    lines: usize,
    /// The fields before the entries of each row: none, a label, or a number and a name.
    labels: usize,
    shows_corner: bool,
}

/// The layout, if the first record is a heading of the others. An indent counts if the records `are_lines` of text.
fn layout(records: &[Record], is_entry: IsEntry, are_lines: bool) -> Option<Layout> {
    let (head, width) = (records.first()?, records.last()?.len());
    let lines = heading_lines(records, is_entry)?;
    let rows = &records[lines..];
    if head.len() > width || head.len() + 1 < width || is_certain_title(head[0].line.text) {
        return None;
    }
    let lacks_corner = head.len() < width;
    let is_corner_word = CORNERS.iter().any(|word| head[0].text.eq_ignore_ascii_case(word))
        && (is_delimited(&head[0]) || are_names(rows, 0, is_entry));
    let has_corner = !lacks_corner && (head[0].text.is_empty() || is_corner_word);
    let is_indented = are_lines && head[0].span.start > rows.first()?[0].span.end;
    // Rows of spaced fields that leave some blank may be as long as a heading that has no corner.
    if is_indented && !lacks_corner && !has_corner && are_names(rows, 0, is_entry) {
        return None;
    }
    let labels = label_columns(rows, is_entry).max(usize::from(lacks_corner || has_corner));
    let names = &head[head.len() + labels - width..];
    if names.is_empty()
        || rows.iter().any(|row| row.len() <= labels)
        || names.iter().any(|name| name.text.is_empty())
    {
        return None;
    }
    let are_rows_named = labels > 0 && are_names(rows, labels - 1, is_entry);
    let entries = names.iter().filter(|name| is_entry(&name.text)).count();
    // A line with a missing value, or with one text twice, is more likely a faulty row.
    let may_be_row = names.iter().any(|name| is_missing(&name.text)) || !are_distinct(names);
    if may_be_row && !(has_corner && are_rows_named && entries == 0) {
        return None;
    }

    let first_column = || rows.iter().map(|row| &row[0]);
    let columns_count = names.len() > 1 && is_index(names);
    let has_labels =
        are_rows_named || are_distinct(first_column()) && first_column().all(|label| !label.text.is_empty());
    let shows_corner = has_corner || lacks_corner && is_indented;
    let is_heading = if shows_corner {
        are_rows_named || has_labels && entries == 0 || columns_count && is_index(first_column())
    } else if lacks_corner {
        // One word alone may be a row whose entries are missing.
        has_labels && entries == 0 && names.len() > 1
    } else {
        entries == 0 || columns_count && names.len() > 2 && entries < names.len()
    };
    // A title may have as many words as a heading, but then no row follows it.
    let has_row = rows.first()?[labels..].iter().any(|field| is_entry(&field.text));
    (is_heading && (has_row || has_corner)).then_some(Layout { lines, labels, shows_corner })
}

/// The lines that a heading would take. Under it, pandas names its index and a tibble gives the type of each column.
fn heading_lines(records: &[Record], is_entry: IsEntry) -> Option<usize> {
    let [head, second, ..] = records else { return None };
    let width = records.last()?.len();
    let is_type = |field: &Field| field.text.starts_with('<') && field.text.ends_with('>');
    let is_index_name = matches!(&second[..], [name] if !is_entry(&name.text) && !is_delimited(name))
        && width > 2
        && head.len() + 1 >= width
        && records.len() > 2;
    Some(1 + usize::from(second.iter().all(is_type) || is_index_name))
}

/// The columns that the rows themselves show to be labels: names, numbers that are no entries, or a count and names.
fn label_columns(rows: &[Record], is_entry: IsEntry) -> usize {
    let first_column = || rows.iter().map(|row| &row[0]);
    if is_index(first_column()) && are_names(rows, 1, is_entry) {
        return 2;
    }
    let is_number = |field: &Field| field.text.parse::<u64>().is_ok() && !is_entry(&field.text);
    let are_numbers = first_column().all(is_number)
        || rows.len() > 2 && is_index(first_column()) && first_column().any(is_number);
    usize::from(are_numbers || are_names(rows, 0, is_entry))
}

/// Whether anything but spaces parts the fields of this field's line.
fn is_delimited(field: &Field) -> bool {
    field.line.text.trim().contains([',', ';', '\t', '|'])
}

/// Whether each row has a name in this column, and more after it.
fn are_names(rows: &[Record], column: usize, is_entry: IsEntry) -> bool {
    let is_name = |text: &str| {
        (text.contains(char::is_alphabetic) || text.ends_with(",]")) && !is_entry(text) && !is_missing(text)
    };
    rows.iter().all(|row| row.len() > column + 1 && is_name(&row[column].text))
        && !rows.iter().all(|row| is_value(&row[column].text))
}

pub(super) fn are_distinct<'f>(fields: impl IntoIterator<Item = &'f Field<'f>>) -> bool {
    let mut seen = FxHashSet::default();
    fields.into_iter().all(|field| seen.insert(&*field.text))
}

/// Whether the fields only count, up or down: in numbers from 0 or 1, in letters, or as R does.
pub(in crate::read) fn is_index<'f>(fields: impl IntoIterator<Item = &'f Field<'f>>) -> bool {
    let texts: Vec<_> = fields.into_iter().map(|field| &*field.text).collect();
    let styles: [fn(u64) -> String; 7] = [
        |place| place.to_string(),
        |place| (place - 1).to_string(),
        file_name,
        |place| format!("V{place}"),
        |place| format!("X{place}"),
        |place| format!("[,{place}]"),
        |place| format!("[{place},]"),
    ];
    let follows =
        |style: fn(u64) -> String, (place, text): (u64, &&str)| text.eq_ignore_ascii_case(&style(place));
    styles.into_iter().any(|style| (1..).zip(&texts).all(|pair| follows(style, pair)))
        || (1..).zip(texts.iter().rev()).all(|pair| follows(styles[0], pair))
}
