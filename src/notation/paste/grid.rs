//! One row a line: cells side by side, spaced, or in the fields of a table.

use super::draft::{Draft, Item, split};
use super::frame::{self, BARS};
use super::labels::{self, drop_ranks};
use super::spacing::{check_spacing, drop_padding, refuse_aisle};
use super::{Line, Row, Token, several, sides, tall, words};
use crate::error::Result;
use crate::notation::legend::{Legend, Meaning};
use crate::notation::limits::LAYOUT;

pub(super) fn rows<'a>(body: &[Line<'a>], legend: &Legend, notes: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
    let [mut lines, rules] = frame::part(body, legend)?;
    let headings = take_headings(&mut lines, &rules, legend)?;
    let separators = separators(&lines, legend);
    let is_drawing = |line: &Line| separators == ['\t'] || !line.is_blank();
    lines.retain(is_drawing);
    let drawing: Vec<_> = body.iter().copied().filter(is_drawing).collect();
    let is_heading =
        |block: &[Line]| matches!(block, [line] if headings.iter().any(|(own, _)| own.number == line.number));
    several::refuse_stacked(
        several::blocks(&drawing).filter(|block| !is_heading(block)),
        |&line| line,
        notes,
    )?;
    let lines = tall::flattened(lines, &rules)?;
    lines.iter().try_for_each(|&line| words::refuse(line, legend))?;
    let has_ends = match separators {
        [] => [false; 2],
        ['['] => [false, true],
        _ if separators == BARS => sides::have_cells(&lines, &rules, legend)?,
        _ => [true; 2],
    };
    let mut room = LAYOUT;
    let drafts = lines.into_iter().map(|line| split(line, separators, has_ends, legend, &mut room));
    let mut drafts = drafts.collect::<Result<Vec<_>>>()?;
    drop_ranks(&mut drafts, !headings.is_empty(), legend, notes)?;
    let is_drawn = |test: &dyn Fn(char) -> bool| {
        drafts.iter().flat_map(|draft| &draft.items).any(|item| item.token.text.contains(test))
    };
    let has_open = is_drawn(&|c| legend.is_open(c) || c == '1');
    let has_closed =
        is_drawn(&|c| c == '0' || matches!(legend.meaning(c), Some(Meaning::Cell(mark)) if mark.is_closed()));
    if has_open || is_drawn(&|c| c == '0') {
        drop_padding(&mut drafts, has_open && has_closed, notes)?;
    }
    for draft in &drafts {
        // Where both kinds of cell are drawn, a space can be neither.
        check_spacing(draft, (!has_open || !has_closed).then_some(&drafts[0]))?;
    }
    if headings.is_empty() {
        refuse_aisle(&drafts)?;
    }
    let rows: Vec<_> = drafts.into_iter().map(finish).collect();
    let width = rows.first().map_or(0, |row| row.cells.len());
    if let Some((line, files)) = headings.into_iter().find(|&(_, files)| files != width) {
        let cause = format!("line {} labels {files} files, but the top row has {width}", line.number);
        return Err(line.blame(cause).mend("give each file one label, or remove the line").into());
    }
    Ok(rows)
}

/// Removes the lines that name the files, and says how many each names.
fn take_headings<'a>(
    lines: &mut Vec<Line<'a>>,
    rules: &[Line],
    legend: &Legend,
) -> Result<Vec<(Line<'a>, usize)>> {
    let mut headings = Vec::new();
    if frame::has_heading(lines, rules)
        && let Some(files) = labels::binary_files(lines[0].text)
    {
        // Only a heading has an empty corner, above the labels of the rows.
        if !frame::has_empty_field(lines[0].text) {
            return Err(
                frame::heading_or_row(lines[0], "a heading that numbers the columns, or a row").into()
            );
        }
        headings.push((lines.remove(0), files));
    }
    for is_top in [true, false] {
        let index = if is_top { 0 } else { lines.len().saturating_sub(1) };
        if lines.len() > 1
            && let Some(files) = labels::files(lines[index].text, legend)
        {
            headings.push((lines.remove(index), files));
        }
    }
    Ok(headings)
}

/// What parts the fields. A tab is a mere space where open cells are drawn.
fn separators(lines: &[Line], legend: &Legend) -> &'static [char] {
    let has = |test: &dyn Fn(char) -> bool| lines.iter().any(|line| line.text.contains(test));
    if !lines.is_empty() && lines.iter().all(|line| frame::is_boxed(line.text)) {
        return &['['];
    }
    let found = [&BARS[..], &[';'], &[',']].into_iter().find(|marks| has(&|c| marks.contains(&c)));
    let is_tabbed = || {
        lines.iter().all(|line| line.text.contains('\t'))
            && !has(&|c| legend.is_open(c) || c == '…')
            && has(&|c| !c.is_ascii_digit() && !c.is_whitespace())
    };
    found.unwrap_or_else(|| if is_tabbed() { &['\t'] } else { &[] })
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
