//! Words among the cells: truth values, which are cells, and all others, which are not.

use super::Line;
use super::frame::BARS;
use crate::error::Result;
use crate::notation::legend::Legend;
use crate::notation::scanner::{blame, quote};

/// The digit that a truth value stands for.
pub(super) fn truth(word: &str) -> Option<&'static str> {
    match word {
        "True" | "true" | "TRUE" => Some("1"),
        "False" | "false" | "FALSE" => Some("0"),
        _ => None,
    }
}

/// The digit that a number or a truth value stands for.
pub(super) fn digit(word: &str) -> Option<&'static str> {
    match (word, word.parse::<f64>().ok().filter(|_| word.contains('.'))) {
        ("1", _) | (_, Some(1.0)) => Some("1"),
        ("0", _) | (_, Some(0.0)) => Some("0"),
        _ => truth(word),
    }
}

/// Refuses a word that stands apart in a row, such as `NaN` or the row's name.
pub(super) fn refuse(line: Line, legend: &Legend) -> Result<()> {
    let is_gap = |c: char| c.is_whitespace() || BARS.contains(&c) || ",;\"".contains(c);
    let is_word = |part: &str| {
        let mut letters = part.chars().filter(|c| c.is_alphabetic());
        letters.clone().any(|c| legend.meaning(c).is_none())
            && letters.next().is_some_and(|first| letters.any(|c| c != first))
            && !part.contains(['.', '['])
            && truth(part).is_none()
            && part != line.text.trim()
    };
    let mut at = 0;
    for part in line.text.split_inclusive(is_gap) {
        let word = part.trim_end_matches(is_gap);
        if is_word(word) {
            let cause = format!("{} in line {} is a word among the cells", quote(word), line.number);
            let mend = "give each cell one mark, or 0 or 1; remove names of rows, and lines under the board";
            return Err(blame(line.text, at..at + word.len(), cause).on_line(line.number).mend(mend).into());
        }
        at += part.len();
    }
    Ok(())
}
