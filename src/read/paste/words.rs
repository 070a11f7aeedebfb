//! Words among the cells. Truth values such as `True` are cells, and other words are not.

use super::Line;
use super::frame::BARS;
use super::implied_legend::WordSense;
use crate::error::Result;
use crate::problem::{NamedPiece, quote};
use crate::read::legend::Legend;
use crate::read::scanner::blame;

/// Whether the character separates the fields of a table.
pub(super) fn is_separator(c: char) -> bool {
    BARS.contains(&c) || ",;".contains(c)
}

/// Whether the character may stand between cells.
pub(super) fn is_gap(c: char) -> bool {
    c.is_whitespace() || is_separator(c) || c == '"'
}

/// The words between the gaps.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_gap).filter(|piece| !piece.is_empty())
}

/// Whether the word is in a list that spaces separate, in any letter case.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

/// Whether the word is what a spreadsheet shows for a formula that fails.
pub(super) fn is_error(word: &str) -> bool {
    word.starts_with('#') && word.ends_with(['!', '?']) && !word.contains(' ')
        || word == "#N/A"
        || word.starts_with("Err:")
}

/// Whether the word is what a program writes for a missing value.
pub(in crate::read) fn is_missing(word: &str) -> bool {
    is_error(word) || is_among(word, "null none nil nan na n/a inf infinity")
}

/// Whether a word is more likely the value of a cell than the name of a column.
pub(in crate::read) fn is_value(word: &str) -> bool {
    let is_plural = || NamedPiece::find(word).is_some_and(|piece| piece.is_plural(word));
    is_missing(word) || is_among(word, "yes no") || WordSense::of(word).is_some() && !is_plural()
}

/// The digit that a truth value stands for.
pub(in crate::read) fn truth(word: &str) -> Option<&'static str> {
    match word {
        "True" | "true" | "TRUE" => Some("1"),
        "False" | "false" | "FALSE" => Some("0"),
        _ => None,
    }
}

/// The value of a number with a point or an exponent, as in `1.0` and `1E+00`.
pub(super) fn decimal(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| word.contains(['.', '+']) && !word.starts_with(['.', '+']))
}

/// The digit that a number or a truth value stands for.
pub(in crate::read) fn digit(word: &str) -> Option<&'static str> {
    match (word, decimal(word)) {
        ("1", _) | (_, Some(1.0)) => Some("1"),
        ("0", _) | (_, Some(0.0)) => Some("0"),
        _ => truth(word),
    }
}

/// Refuses a word that stands apart in a row, such as `NaN` or the row's name.
pub(super) fn refuse(line: Line, legend: &Legend) -> Result<()> {
    let is_word = |part: &str| {
        let mut letters = part.chars().filter(|c| c.is_alphabetic());
        letters.clone().any(|c| legend.meaning(c).is_none())
            && letters.next().is_some_and(|first| letters.any(|c| c != first))
            && !part.contains(['.', '['])
            && truth(part).is_none()
            && legend.entry(part).is_none()
            && part != line.text.trim()
    };
    let mut at = 0;
    for part in line.text.split_inclusive(is_gap) {
        let word = part.trim_end_matches(is_gap);
        if is_word(word) {
            let cause = format!("{} in line {} is a word among the cells", quote(word), line.number);
            let mend = "name it in a legend, as in `NaN=closed`; name every row and column or none, and remove lines under the board";
            return Err(blame(line.text, at..at + word.len(), cause).on_line(line.number).mend(mend).into());
        }
        at += part.len();
    }
    Ok(())
}
