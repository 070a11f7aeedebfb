//! The names of files and ranks around a drawing.

use super::Line;
use super::frame::BARS;
use super::split_line::SplitLine;
use super::words::is_gap;
use crate::error::Result;
use crate::problem::file_name;
use crate::read::diagnostics::{Diagnostics, Usage};
use crate::read::legend::Legend;

/// The punctuation that may follow the label of a row.
pub(super) const STOPS: [char; 3] = ['.', ')', ':'];

fn symbols(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !is_gap(c))
}

/// How many files the line names, if it is `0`, `1` or `0 1`, which may also be a row of a matrix.
pub(super) fn binary_files(text: &str) -> Option<usize> {
    ["0", "1", "01"].into_iter().find(|names| symbols(text).eq(names.chars())).map(str::len)
}

/// How many files the line names, if it is `a b c`, `1 2 3` or `0 1 2` and cannot be a row.
pub(super) fn files(text: &str, legend: &Legend) -> Option<usize> {
    // One letter before empty fields labels a row.
    let is_empty_row =
        symbols(text).nth(1).is_none() && text.trim_end().trim_end_matches(BARS).trim_end().ends_with(BARS);
    if is_empty_row || symbols(text).all(|c| legend.meaning(c).is_some() || "01".contains(c)) {
        return None;
    }
    let names: [fn(u64) -> String; 3] = [file_name, |file| file.to_string(), |file| (file - 1).to_string()];
    names.into_iter().find_map(|name| {
        let (mut symbols, mut files) = (symbols(text).map(|c| c.to_ascii_lowercase()).peekable(), 0);
        while symbols.peek().is_some() {
            files += 1;
            name(files as u64).chars().all(|c| symbols.next() == Some(c)).then_some(())?;
        }
        Some(files)
    })
}

pub(super) fn defer_file_conflicts(heading: Line, diagnostics: &mut Diagnostics) {
    if symbols(heading.text).next() == Some('0') {
        defer_columns_from_zero(heading, diagnostics);
    }
}

/// Squares and conditions count the columns from 1, so labels that count from 0 store a refusal for those uses.
pub(in crate::read) fn defer_columns_from_zero(heading: Line, diagnostics: &mut Diagnostics) {
    let complaint = heading.blame("the columns are labelled from 0, but squares and `col` count from 1");
    for when in [Usage::SquareNames, Usage::ColumnNumbers] {
        diagnostics
            .refuse_when(when, complaint.clone().mend("remove the labels, and count from 1 at the left"));
    }
}

/// Squares count the rows from 1 at the bottom, and conditions from 1 at the top. Stores a refusal for each
/// use that the labels contradict.
pub(in crate::read) fn defer_rank_conflicts(
    ranks: Ranks,
    top: Line,
    label: &str,
    diagnostics: &mut Diagnostics,
) {
    let way = match ranks {
        Ranks::Upward => "from the bottom",
        Ranks::Downward if label == "0" => "from 0 at the top",
        Ranks::Downward => "from the top",
        Ranks::Lettered => "by letters",
    };
    if ranks != Ranks::Upward {
        let note = format!("the rows are labelled {way}, but a1 is the bottom left square");
        let mend = "remove the labels or number the rows from the bottom, and name squares as in chess";
        diagnostics.refuse_when(Usage::SquareNames, top.blame(&note).mend(mend));
        if !diagnostics.notes.contains(&note) {
            diagnostics.notes.push(note);
        }
    }
    if ranks != Ranks::Lettered && label != "1" {
        let complaint = top.blame(format!("the rows are labelled {way}, but `row` counts from 1 at the top"));
        diagnostics
            .refuse_when(Usage::RowNumbers, complaint.mend("remove the labels, and count as `row` does"));
    }
}

/// The way in which labels count the rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) enum Ranks {
    Upward,
    Downward,
    Lettered,
}

/// How these words, read from the top, label the rows, if they do. Unless `is_sure`, words of only 0 and 1
/// are taken as a column of a matrix.
pub(in crate::read) fn ranks(words: &[&str], is_sure: bool, legend: &Legend) -> Option<Ranks> {
    let letters = || words.iter().map(|word| word.parse::<char>().ok());
    for alphabet in
        ['A'..='Z', 'a'..='z'].into_iter().filter(|alphabet| legend.named(*alphabet.start()).is_none())
    {
        let names = || alphabet.clone().map(Some).take(words.len());
        if words.len() > 1 && (letters().eq(names()) || letters().rev().eq(names())) {
            return Some(Ranks::Lettered);
        }
    }
    let numbers: Vec<usize> = words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    if !is_sure && words.iter().all(|word| word.chars().all(|c| "01".contains(c))) {
        return None;
    }
    let (numbers, rows) = (|| numbers.iter().copied(), words.len());
    if numbers().eq((1..=rows).rev()) {
        Some(Ranks::Upward)
    } else {
        (numbers().eq(1..=rows) || numbers().eq(0..rows)).then_some(Ranks::Downward)
    }
}

/// Removes the labels of the rows, on the left and on the right.
pub(super) fn drop_ranks(
    splits: &mut [SplitLine],
    has_files: bool,
    legend: &Legend,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    if legend.names_digits() && !has_files {
        return Ok(());
    }
    let mut left = None;
    for is_left in [true, false] {
        let end = |split: &SplitLine| if is_left { 0 } else { split.items.len() - 1 };
        if splits.is_empty() || splits.iter().any(|split| split.items.len() < 2) {
            break;
        }
        let words: Vec<_> = splits.iter().map(|split| split.items[end(split)].token.text).collect();
        // Under the names of files, a short matrix keeps its last column.
        let mut texts = splits.iter().flat_map(|split| &split.items).map(|item| item.token.text);
        let is_sure =
            if has_files { is_left } else { texts.any(|text| text.contains(|c: char| !c.is_ascii_digit())) };
        let Some(ranks) = ranks(&words, is_sure, legend) else { continue };
        let has_stop = is_left && has_stops(splits, has_files)?;
        // A letter that touches its row, or is on the right alone, is more likely a mark that wants a legend.
        let touches = |split: &SplitLine| split.touches(if is_left { 0 } else { end(split) - 1 });
        if ranks == Ranks::Lettered
            && (!has_stop && splits.iter().any(touches) || !is_left && left != Some(ranks))
        {
            continue;
        }
        left = Some(ranks);
        defer_rank_conflicts(ranks, splits[0].line, words[0], diagnostics);
        for split in splits.iter_mut() {
            let label = end(split);
            split.items.drain(label..=label + usize::from(has_stop));
        }
    }
    Ok(())
}

/// Whether each label on the left ends as `1.`, `1)` or `1:` does.
fn has_stops(splits: &[SplitLine], has_files: bool) -> Result<bool> {
    let stop = splits[0].items[1].token;
    let has_stop = |split: &SplitLine| {
        split.items.len() > 2 && split.items[1].token.text == stop.text && split.touches(0)
    };
    if !stop.text.starts_with(STOPS) || !splits.iter().all(has_stop) {
        return Ok(false);
    }
    let is_joined = stop.text == "." && splits.iter().any(|split| split.touches(1));
    // The dot is not in doubt if the names of the files give the width, or if it follows a letter, which is
    // then no label.
    if is_joined && !has_files && splits[0].items[0].token.text.starts_with(|c: char| c.is_ascii_digit()) {
        let line = splits[0].line;
        let cause = format!("this `.` in line {} may end the label of a row or be a cell", line.number);
        return Err(line.blame_at(stop.at, cause).mend("put a space between each label and its row").into());
    }
    Ok(!is_joined)
}
