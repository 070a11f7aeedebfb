//! Refuses titles that say what a mark means, as `0 = free` and `stars are queens` do. Only a legend may
//! define a mark, and to skip such a title would misread the board.

use super::words::is_among;
use super::{Line, titles};
use crate::algebra::CompactSort;
use crate::error::Result;
use crate::problem::{Mark, NamedPiece, Orthodox, quote};
use crate::read::legend::{Legend, Meaning, usual, usual_digit};

/// What a word says of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordSense {
    Cell(Mark),
    /// A piece of chess, or a fairy one.
    Piece(Option<Orthodox>),
    Occupied,
    /// A colour, which may be meant as open or as closed.
    Shade,
}

const SENSES: [(WordSense, &str); 5] = [
    (WordSense::Cell(Mark::Open), "open free empty allowed permitted available usable valid possible"),
    (
        WordSense::Cell(Mark::Closed),
        "closed forbidden blocked banned restricted excluded unavailable removed missing hole holes obstacle obstacles",
    ),
    (WordSense::Cell(Mark::Wall), "wall walls"),
    (WordSense::Occupied, "piece pieces occupied"),
    (WordSense::Shade, "dark light shaded"),
];
/// The English words for some marks.
const NAMES: [(char, &str); 6] = [
    ('#', "hash hashes"),
    ('0', "0s zero zeros zeroes"),
    ('1', "1s ones"),
    ('*', "stars asterisks"),
    ('.', "dots"),
    ('X', "xs crosses"),
];
/// Words that follow a mark and introduce its meaning.
const VERBS: &str = "= means mean marks denotes denote indicates indicate represents represent stands shows";
/// Words that stand between a meaning and its mark.
const LINKS: &str = "= : marked as by with on is are";

impl WordSense {
    pub fn of(word: &str) -> Option<Self> {
        let listed = SENSES.into_iter().find(|(_, words)| is_among(word, words)).map(|(sense, _)| sense);
        let named = || NamedPiece::find(word).filter(|_| word.is_ascii());
        listed.or_else(|| named().map(|named| Self::Piece(named.piece().orthodox())))
    }

    fn agrees_with(self, meaning: &Meaning, is_denied: bool) -> bool {
        match (self, meaning, is_denied) {
            (Self::Cell(Mark::Open), Meaning::Cell(own), true) => own.is_closed(),
            (Self::Cell(mark), Meaning::Cell(own), false) => mark == *own,
            (Self::Piece(piece), Meaning::Chessman(own, _), false) => piece == Some(*own),
            (Self::Occupied, Meaning::Chessman(..), false) => true,
            _ => false,
        }
    }
}

/// Refuses a title that may give a drawn mark another meaning than it is read with.
pub(in crate::read) fn refuse(titles: &[Line], body: &[Line], legend: &Legend) -> Result<()> {
    let is_drawn =
        |&mark: &char| legend.named(mark).is_none() && body.iter().any(|line| line.text.contains(mark));
    for title in titles.iter().filter(|title| !legend.is_checked_position && !titles::is_certain(title.text))
    {
        let mut marks = redefined(title.text);
        marks.compact_sort_by(Ord::cmp);
        marks.dedup();
        if let Some(mark) = marks.into_iter().find(is_drawn) {
            let (number, name) = (title.number, quote(&mark.to_string()));
            let cause = format!("line {number} may be a title or a legend: it says what {name} means");
            let mend = "put `title:` before a title; write a legend as `legend: 0=open, 1=closed`";
            return Err(title.blame(cause).mend(mend).into());
        }
    }
    Ok(())
}

/// The default marks to which the text gives a meaning other than their default.
fn redefined(text: &str) -> Vec<char> {
    /// How many words on each side of a mark may belong to its meaning.
    const REACH: usize = 12;
    let is_key = text.to_lowercase().contains("legend");
    let text = text.replace("->", "=").replace(['=', '→'], " = ").replace(':', " : ");
    let mut marks = Vec::new();
    for clause in text.split([',', ';', '\t', '|']) {
        let words = clause.split(|c: char| c.is_whitespace() || "()[]\"'`‘’“”".contains(c));
        let words = words.map(|word| word.strip_suffix('.').filter(|stem| !stem.is_empty()).unwrap_or(word));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        for (at, word) in words.iter().enumerate() {
            let named = || NAMES.into_iter().find(|(_, words)| is_among(word, words)).map(|(mark, _)| mark);
            let Some(mark) = word.parse().ok().or_else(named) else { continue };
            let (before, after) =
                (&words[at.saturating_sub(REACH)..at], &words[at + 1..words.len().min(at + REACH)]);
            marks.extend(is_redefined(mark, before, after, is_key).then_some(mark));
        }
    }
    marks
}

/// Whether the words around a mark give it a meaning other than its default. `is_key` says that the line
/// calls itself a legend.
fn is_redefined(mark: char, before: &[&str], after: &[&str], is_key: bool) -> bool {
    let Some(meaning) = usual(mark).or(usual_digit(mark)) else { return false };
    let (previous, next) = (before.last().copied().unwrap_or(""), after.first().copied().unwrap_or(""));
    let earlier = before.iter().rev().find_map(|word| WordSense::of(word));
    let later = after.iter().find_map(|word| WordSense::of(word));
    let (is_first, is_linked) = (is_among(previous, " # // % - :"), is_among(previous, LINKS));
    let sense = if is_linked { earlier.or(later) } else { later.or(earlier) };
    let has_value = next == "=" && after.get(1).is_some_and(|word| word.parse::<u64>().is_ok());
    let is_defined = is_among(next, VERBS) && !has_value
        || mark == '0' && next == "only"
        || is_first && is_among(next, ": - –")
        || is_key;
    // Titles also use these marks for other purposes: `Exercise 1`, `1. Rooks`, `3 x 3`, `# a comment`.
    let is_mentioned = is_linked
        || is_among(next, "is are")
        || match mark {
            '0' | '1' => {
                !matches!(sense, Some(WordSense::Piece(_))) && (is_first || WordSense::of(previous).is_some())
            }
            '#' | '-' => is_first && !before.is_empty(),
            'x' => is_first,
            _ => true,
        };
    let is_denied = before.iter().chain(after).any(|word| is_among(word, "no not never"));
    (is_defined || is_mentioned && sense.is_some())
        && !sense.is_some_and(|sense| sense.agrees_with(&meaning, is_denied))
}
