//! The lines above a board, and those among them that may be part of it.

use super::frame::BARS;
use super::{Line, Row, TITLE_OR_ROW, labels, nested, squares, words};
use crate::error::Result;
use crate::notation::legend::Legend;
use crate::notation::scanner::Scanner;

/// Whether the line says so, or has a word: three letters or more, two of them different and no marks.
pub(super) fn is_title(text: &str, legend: &Legend) -> bool {
    let is_word = |word: &str| {
        let mut strangers = word.chars().filter(|&c| legend.meaning(c).is_none());
        word.chars().nth(2).is_some()
            && words::truth(word).is_none()
            && strangers.next().is_some_and(|first| strangers.any(|c| c != first))
    };
    is_certain(text)
        || text.split(|c: char| !c.is_alphabetic()).any(is_word)
            && !nested::begins(text)
            && labels::files(text, legend).is_none()
}

/// Whether the line begins with `title:`, or is one that `list` or `show` prints above a diagram.
fn is_certain(text: &str) -> bool {
    let mut scanner = Scanner::new(text.trim());
    let has_n = scanner.attempt(|ahead| ahead.eat("n = ").then(|| ahead.natural())?).is_some();
    if has_n && scanner.is_done() {
        return true;
    }
    let rest = scanner.rest().trim_start_matches(|c| has_n && ",: ".contains(c));
    let is_board = |part: &str| ["×", "hexagon", "triangle"].iter().any(|sign| part.contains(sign));
    rest.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("title:"))
        || rest.starts_with("symmetry: ")
        || ["dark a1", "light a1"].contains(&rest)
        || rest.split_once("; ").is_some_and(|(board, _)| is_board(board))
}

/// Refuses a title that may be one of the rows, or hold one.
pub(super) fn refuse_rows(titles: &[Line], rows: &[Row], legend: &Legend) -> Result<()> {
    let Some(top) = rows.first().filter(|_| !legend.is_checked_position) else { return Ok(()) };
    let (width, is_matrix) = (top.cells.len(), top.cells.iter().any(|cell| ["0", "1"].contains(&cell.text)));
    let is_mark = |c: char| legend.meaning(c).is_some() || is_matrix && "01".contains(c);
    for title in titles.iter().filter(|title| !is_certain(title.text)) {
        let (text, tally) = (title.text.trim(), Tally::of(title.text, width, &is_mark));
        let is_mostly_marks =
            tally.marks > tally.words || text.contains([',', ';', '\t']) || text.contains(BARS);
        let fault = if text.chars().count() == width && !text.contains(' ') {
            "it is as long as one"
        } else if tally.has_row {
            "it has a row's worth of marks beside its words"
        } else if tally.marks > 0 && tally.marks + tally.words == width && is_mostly_marks {
            "it has a mark or a word for each cell"
        } else {
            continue;
        };
        let cause = format!("line {} may be a title or a row: {fault}", title.number);
        let mend = if tally.marks > 0 { WORDS_OR_TITLE } else { TITLE_OR_ROW };
        return Err(title.blame(cause).mend(mend).into());
    }
    Ok(())
}

const WORDS_OR_TITLE: &str = "put `title:` before a title; leave only cells in a row";

/// Refuses a title that may hold the first squares of a list.
pub(super) fn refuse_squares(titles: &[Line]) -> Result<()> {
    let Some(title) = titles.iter().find(|title| !is_certain(title.text) && squares::occur(title.text))
    else {
        return Ok(());
    };
    let cause = format!("line {} may be a title or part of the list: it names a square", title.number);
    Err(title.blame(cause).mend("put `title:` before a title; leave only squares in the list").into())
}

/// What a title is made of.
#[derive(Default)]
struct Tally {
    marks: usize,
    words: usize,
    /// Enough marks for a row follow one another. A longer run of one mark is ornament.
    has_row: bool,
}

impl Tally {
    fn of(text: &str, width: usize, is_mark: &dyn Fn(char) -> bool) -> Self {
        let (mut tally, mut scanner) = (Self::default(), Scanner::new(text));
        let (mut run, mut last) = (Vec::new(), ' ');
        loop {
            scanner.skip_spaces();
            let (word, before) = (scanner.take_while(char::is_alphanumeric), run.len());
            let sign = if word.is_empty() { scanner.next_char() } else { None };
            let goes_on = match sign {
                Some(c) if is_mark(c) => {
                    run.push(c);
                    true
                }
                Some('…') => {
                    run.extend(['.'; 3]);
                    true
                }
                Some(c) => {
                    let ends_empty_field =
                        BARS.contains(&last) && BARS.contains(&c) || [last, c] == ['[', ']'];
                    run.extend(ends_empty_field.then_some(' '));
                    BARS.contains(&c) || ",;[]\"'".contains(c)
                }
                None => {
                    let marks = words::truth(word).unwrap_or(word);
                    let is_marks = !word.is_empty() && marks.chars().all(is_mark);
                    run.extend(marks.chars().filter(|_| is_marks));
                    tally.words += usize::from(!is_marks && !word.is_empty());
                    is_marks
                }
            };
            tally.marks += run.len() - before;
            last = sign.unwrap_or(' ');
            if !goes_on {
                tally.has_row |= run.len() == width || run.len() > width && run.iter().any(|&c| c != run[0]);
                run.clear();
            }
            if word.is_empty() && sign.is_none() {
                return tally;
            }
        }
    }
}
