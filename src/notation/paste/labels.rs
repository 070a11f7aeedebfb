//! The names of files and ranks around a drawing.

use super::frame::BARS;
use crate::notation::file_name;
use crate::notation::legend::Legend;

/// How many files the line names, if it is `a b c`, `1 2 3` or `0 1 2` and cannot be a row.
pub(super) fn files(text: &str, legend: &Legend) -> Option<usize> {
    let symbols =
        || text.chars().filter(|&c| !c.is_whitespace() && !BARS.contains(&c) && !",;\"".contains(c));
    if symbols().all(|c| legend.meaning(c).is_some() || "01".contains(c)) {
        return None;
    }
    let names: [fn(u64) -> String; 3] = [file_name, |file| file.to_string(), |file| (file - 1).to_string()];
    names.into_iter().find_map(|name| {
        let (mut symbols, mut files) = (symbols().map(|c| c.to_ascii_lowercase()).peekable(), 0);
        while symbols.peek().is_some() {
            files += 1;
            name(files as u64).chars().all(|c| symbols.next() == Some(c)).then_some(())?;
        }
        Some(files)
    })
}

/// The way in which labels count the rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ranks {
    Upward,
    Downward,
}

/// Whether these words, from the top, number the rows. Unless `is_sure`, words that are all 0 and 1
/// are a column of a matrix.
pub(super) fn ranks(words: &[&str], is_sure: bool) -> Option<Ranks> {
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
