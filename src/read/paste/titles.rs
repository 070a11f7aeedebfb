//! Recognises the titles above a board, and refuses those that may be part of the board.

use super::implied_legend::WordSense;
use super::row_form::RowForm;
use super::{Line, Row, TITLE_OR_ROW, labels, nested_list, size, square_list, words};
use crate::error::{Result, field, phrase};
use crate::problem::Mark;
use crate::read::diagnostics::{Diagnostics, Usage};
use crate::read::legend::Legend;
use crate::read::scanner::Scanner;

/// Whether the line is certainly a title, or has a word. A word has at least three letters, among which are
/// two different letters that are not marks.
pub(in crate::read) fn is_title(text: &str, legend: &Legend) -> bool {
    let is_word = |word: &str| {
        let mut unknown_letters = word.chars().filter(|&c| legend.meaning(c).is_none());
        word.chars().nth(2).is_some()
            && words::truth(word).is_none()
            && unknown_letters.next().is_some_and(|first| unknown_letters.any(|c| c != first))
    };
    is_certain(text)
        || words::pieces(text)
            .filter(|piece| legend.entry(piece).is_none())
            .any(|piece| piece.split(|c: char| !c.is_alphabetic()).any(is_word))
            && !nested_list::begins(text)
            && labels::files(text, legend).is_none()
}

/// Whether the line begins with `title:`, or is one that `list` or `show` prints above a diagram.
pub(in crate::read) fn is_certain(text: &str) -> bool {
    let mut scanner = Scanner::new(text.trim_matches(words::is_gap));
    let has_n = scanner.attempt(|ahead| ahead.eat("n = ").then(|| ahead.natural())?).is_some();
    if has_n && scanner.is_done() {
        return true;
    }
    let rest = scanner.rest().trim_start_matches(|c| has_n && ",: ".contains(c));
    let is_board = |part: &str| ["×", "hexagon", "triangle"].iter().any(|sign| part.contains(sign));
    rest.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("title:"))
        || rest.starts_with("symmetry: ")
        || ["dark a1", "light a1"].contains(&rest)
        || rest.split_once("; ").is_some_and(|(board, rest)| is_board(board) && rest.contains("; "))
}

/// Refuses a title that may be one of the rows, or hold one.
pub(super) fn refuse_rows(titles: &[Line], rows: &[Row], legend: &Legend) -> Result<()> {
    let mut doubtful =
        titles.iter().filter(|title| !legend.is_checked_position && !is_certain(title.text)).peekable();
    let Some(form) = doubtful.peek().and_then(|_| RowForm::of(rows, legend)) else { return Ok(()) };
    for title in doubtful {
        let (fault, mend) = if form.is_as_long_as(title.text) {
            ("it is as long as one", TITLE_OR_ROW)
        } else if form.is_within(title.text) {
            ("it has a row's worth of marks beside its words", WORDS_OR_TITLE)
        } else if form.has_fields_like(title.text) {
            ("it has a mark or a word for each cell", WORDS_OR_TITLE)
        } else {
            continue;
        };
        return title.refuse(&format!("may be a title or a row: {fault}"), mend);
    }
    Ok(())
}

const WORDS_OR_TITLE: &str = "put `title:` before a title; leave only cells in a row";

/// Refuses a title that may belong to the list of squares under it. If a title calls the squares closed, the
/// board is refused unless it is inverted.
pub(in crate::read) fn check_above_list(
    titles: &[Line],
    rows: &[Row],
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let own = [rows.len(), rows.first().map_or(0, |row| row.cells.len())];
    for title in titles.iter().filter(|title| !is_certain(title.text)) {
        let complain = |fault: &str, mend: &str| {
            let cause = format!("line {} may be a title or part of the list: it {fault}", title.number);
            title.blame(cause).mend(format!("put `title:` before a title; {mend}"))
        };
        let text = title.text.replace(" x ", "x").replace(" × ", "×");
        let words = || text.split(|c: char| !c.is_alphanumeric() && c != '×');
        if square_list::occur(title.text) {
            return Err(complain("names a square", "leave only squares in the list").into());
        }
        if words()
            .any(|word| word.contains(['x', 'X', '×']) && size::sides(word).is_some_and(|sides| sides != own))
        {
            return Err(
                complain("gives a size", "write the size before the squares, as in `4x4: a1 b2`").into()
            );
        }
        if words().any(|word| matches!(WordSense::of(word), Some(WordSense::Cell(Mark::Closed | Mark::Wall))))
        {
            let mend = phrase![
                "put `title:` before a title; the squares of a list are open, or closed under ",
                field("invert")
            ];
            diagnostics.refuse_when(
                Usage::Uninverted,
                complain("may be a legend that closes the squares", "").mend(mend),
            );
        }
    }
    Ok(())
}
