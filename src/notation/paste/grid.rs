//! One row a line: cells side by side, spaced, or in the fields of a table.

use super::frame::{self, BARS};
use super::labels::{self, Ranks};
use super::nested::digit;
use super::{Line, Row, Token, too_large};
use crate::error::{Complaint, Result};
use crate::notation::legend::{Legend, Meaning};
use crate::notation::limits::LAYOUT;
use crate::notation::scanner::Scanner;

/// A mark, a number or an empty field, and where it stands.
#[derive(Clone, Copy)]
struct Item<'a> {
    token: Token<'a>,
    field: usize,
    /// In characters, where an ellipsis is three.
    column: usize,
}

struct Draft<'a> {
    line: Line<'a>,
    items: Vec<Item<'a>>,
}

pub(super) fn rows<'a>(body: &[Line<'a>], legend: &Legend, notes: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
    let mut lines = frame::unruled(body, legend)?;
    let mut headings = Vec::new();
    for is_top in [true, false] {
        let index = if is_top { 0 } else { lines.len().saturating_sub(1) };
        if lines.len() > 1
            && let Some(files) = labels::files(lines[index].text, legend)
        {
            headings.push((lines.remove(index), files));
        }
    }
    let separators = separators(&lines, legend);
    lines.retain(|line| separators == ['\t'] || !line.is_blank());
    refuse_several_boards(body)?;
    let mut room = LAYOUT;
    let drafts = lines.into_iter().map(|line| split(line, separators, legend, &mut room));
    let mut drafts = drafts.collect::<Result<Vec<_>>>()?;
    drop_ranks(&mut drafts, !headings.is_empty(), legend, notes);
    let is_drawn = |test: &dyn Fn(char) -> bool| {
        drafts.iter().flat_map(|draft| &draft.items).any(|item| item.token.text.contains(test))
    };
    let has_open = is_drawn(&|c| legend.is_open(c) || c == '1');
    let has_closed =
        is_drawn(&|c| c == '0' || matches!(legend.meaning(c), Some(Meaning::Cell(mark)) if mark.is_closed()));
    if has_open || is_drawn(&|c| c == '0') {
        drop_padding(&mut drafts, has_open && has_closed)?;
    }
    for draft in &drafts {
        // Where both kinds of cell are drawn, a space can be neither.
        check_spacing(draft, (!has_open || !has_closed).then_some(&drafts[0]))?;
    }
    let rows: Vec<_> = drafts.into_iter().map(finish).collect();
    let width = rows.first().map_or(0, |row| row.cells.len());
    if let Some((line, files)) = headings.into_iter().find(|&(_, files)| files != width) {
        let cause = format!("line {} labels {files} files, but the top row has {width}", line.number);
        return Err(line.blame(cause).mend("give each file one label, or remove the line").into());
    }
    Ok(rows)
}

/// What parts the fields. A tab is a mere space where open cells are drawn.
fn separators(lines: &[Line], legend: &Legend) -> &'static [char] {
    let has = |test: &dyn Fn(char) -> bool| lines.iter().any(|line| line.text.contains(test));
    let found = [&BARS[..], &[';'], &[',']].into_iter().find(|marks| has(&|c| marks.contains(&c)));
    let is_tabbed = || {
        lines.iter().all(|line| line.text.contains('\t'))
            && !has(&|c| legend.is_open(c) || c == '…')
            && has(&|c| !c.is_ascii_digit() && !c.is_whitespace())
    };
    found.unwrap_or_else(|| if is_tabbed() { &['\t'] } else { &[] })
}

/// Blocks of equal height with empty lines between them are more likely a list of boards than one.
fn refuse_several_boards(body: &[Line]) -> Result<()> {
    let mut blocks = body.chunk_by(|one, next| one.number + 1 == next.number);
    match (blocks.next(), blocks.next()) {
        (Some(first), Some(second))
            if first.len() > 1 && second.len() == first.len() && blocks.all(|b| b.len() == first.len()) =>
        {
            let complaint = second[0].blame(format!("line {} may begin a second board", second[0].number));
            Err(complaint.mend("keep one board, or remove the empty lines between its rows").into())
        }
        _ => Ok(()),
    }
}

fn split<'a>(line: Line<'a>, separators: &[char], legend: &Legend, room: &mut usize) -> Result<Draft<'a>> {
    let is_space = |c: char| c.is_whitespace() || c == '"' || legend.is_checked_position && "()".contains(c);
    let (mut scanner, mut items) = (Scanner::new(line.text), Vec::new());
    let (mut field, mut column, mut is_filled) = (0, 0, false);
    loop {
        let (at, before) = (scanner.at(), scanner);
        let mut push = |text: &'a str, column| {
            *room = room.checked_sub(text.chars().count().max(1)).ok_or_else(too_large)?;
            items.push(Item { token: Token { text, at }, field, column });
            Result::<()>::Ok(())
        };
        let symbol = scanner.next_char();
        match symbol {
            Some('\u{fe0e}' | '\u{fe0f}') => continue,
            Some(c) if !separators.contains(&c) && is_space(c) => {}
            Some('…') => {
                (0..3).try_for_each(|dot| push(".", column + dot))?;
                (column, is_filled) = (column + 2, true);
            }
            Some(c) if !separators.contains(&c) => {
                let text = if c.is_ascii_digit() { number(before, &mut scanner) } else { scanner.since(at) };
                push(text, column)?;
                (column, is_filled) = (column + scanner.since(at).chars().count() - 1, true);
            }
            _ => {
                // Nothing outside the outer bars is a cell.
                let is_outside = separators == BARS && (field == 0 || symbol.is_none());
                if !is_filled && !is_outside && !separators.is_empty() {
                    push("", column)?;
                }
                if symbol.is_none() {
                    return Ok(Draft { line, items });
                }
                (field, is_filled) = (field + 1, false);
            }
        }
        column += 1;
    }
}

/// The digits from `start`, or the one digit that a decimal such as `1.0` stands for.
fn number<'a>(start: Scanner<'a>, scanner: &mut Scanner<'a>) -> &'a str {
    const LONGEST_DECIMAL: usize = 32;
    let is_part = |c: char| c.is_ascii_digit() || ".eE+".contains(c);
    let word =
        &start.rest()[..start.rest().chars().take(LONGEST_DECIMAL).take_while(|&c| is_part(c)).count()];
    *scanner = start;
    match digit(word).filter(|_| word[1..].starts_with(".0")) {
        Some(digit) if scanner.eat(word) => digit,
        _ => scanner.take_while(|c| c.is_ascii_digit()),
    }
}

/// Removes the numbers of the rows, on the left and on the right.
fn drop_ranks(drafts: &mut [Draft], has_files: bool, legend: &Legend, notes: &mut Vec<String>) {
    let mut texts = drafts.iter().flat_map(|draft| &draft.items).map(|item| item.token.text);
    let is_sure = has_files || texts.any(|text| text.contains(|c: char| !c.is_ascii_digit()));
    if legend.names_digits() && !has_files {
        return;
    }
    for is_left in [true, false] {
        let end = |draft: &Draft| if is_left { 0 } else { draft.items.len() - 1 };
        if drafts.iter().any(|draft| draft.items.len() < 2) {
            return;
        }
        let words: Vec<_> = drafts.iter().map(|draft| draft.items[end(draft)].token.text).collect();
        // Under the names of files, a short matrix keeps its last column.
        let is_sure = is_sure && (is_left || !has_files);
        let Some(ranks) = labels::ranks(&words, is_sure) else { continue };
        for draft in drafts.iter_mut() {
            draft.items.remove(end(draft));
        }
        if ranks == Ranks::Downward && is_left {
            notes.push("the rows are labelled from the top, but a1 is the bottom left square".to_owned());
        }
    }
}

/// Where cells are drawn, an empty field is none: it may only pad the table, as a spreadsheet does.
fn drop_padding(drafts: &mut Vec<Draft>, is_complete: bool) -> Result<()> {
    let is_empty = |item: &&Item| item.token.text.is_empty();
    if is_complete {
        drafts.retain(|draft| !draft.items.iter().all(|item| is_empty(&item)));
        let least = |pad: &dyn Fn(&[Item]) -> usize| drafts.iter().map(|draft| pad(&draft.items)).min();
        let left = least(&|items| items.iter().take_while(is_empty).count()).unwrap_or(0);
        let right = least(&|items| items.iter().rev().take_while(is_empty).count()).unwrap_or(0);
        for draft in drafts.iter_mut() {
            draft.items.truncate(draft.items.len() - right);
            draft.items.drain(..left);
        }
    }
    let Some((line, item)) = drafts.iter().find_map(|d| Some((d.line, d.items.iter().find(is_empty)?)))
    else {
        return Ok(());
    };
    let cause = format!("line {} has an empty field, which may be an open cell or a closed one", line.number);
    Err(line.blame_at(item.token.at, cause).mend("fill it with a mark, or remove it").into())
}

/// Refuses marks that are grouped, and spaces that may be cells: those that make the row differ from `model`.
fn check_spacing(draft: &Draft, model: Option<&Draft>) -> Result<(), Complaint> {
    let Draft { line, items } = draft;
    let refuse = |item: &Item, fault: &str, mend: &str| {
        Err(line.blame_at(item.token.at, format!("line {} {fault}", line.number)).mend(mend))
    };
    let gap = |pair: &[Item]| pair[1].column - pair[0].column;
    let style = |pair: &[Item]| (pair[0].field == pair[1].field).then(|| gap(pair) > 1);
    // A digit among marks is refused as such.
    if items.iter().any(|item| item.token.text.starts_with(|c: char| c.is_ascii_digit() && c > '1')) {
        return Ok(());
    }
    if let Some(pair) = items.windows(2).find(|pair| style(pair) != style(items)) {
        let mend = "write one row a line, with the same separator between all its cells or with none";
        return refuse(&pair[1], "parts some marks and joins others", mend);
    }
    let is_table = items.len() > 1 && style(items).is_none();
    let Some(model) = model.filter(|model| !is_table && model.items.len() == items.len()) else {
        return Ok(());
    };
    let place = |draft: &Draft| {
        let label = draft.line.text.trim_start().chars().take_while(char::is_ascii_digit).count();
        let is_labelled =
            draft.items[0].token.at > draft.line.text.len() - draft.line.text.trim_start().len();
        (!(draft.items[0].token.text.is_empty() || is_labelled && label > 0)).then_some(draft.items[0].column)
    };
    let is_shifted = !items.is_empty() && place(draft).zip(place(model)).is_some_and(|(own, top)| own != top);
    let uneven = items.windows(2).find(|pair| gap(pair) != gap(&model.items)).map(|pair| &pair[1]);
    match uneven.or(items.first().filter(|_| is_shifted)) {
        Some(item) => {
            refuse(item, "has spaces that may be cells", "line the rows up, with `.` or `#` in every cell")
        }
        None => Ok(()),
    }
}

/// A row that is one run of digits has a cell for each.
fn finish(Draft { line, items }: Draft) -> Row {
    let cells = match items[..] {
        [Item { token: Token { text, at }, .. }] if text.starts_with(|c: char| c.is_ascii_digit()) => {
            (0..text.len()).map(|index| Token { text: &text[index..=index], at: at + index }).collect()
        }
        _ => items.iter().map(|item| item.token).collect(),
    };
    Row { line, cells }
}
