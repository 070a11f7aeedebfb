//! The gaps of a grid: those that are ornament, and those that may be cells or part two boards.

use super::draft::{Draft, Item};
use super::several;
use crate::error::{Complaint, Result};

/// Where cells are drawn, an empty field is none: it may only pad the table, as a spreadsheet does.
pub(super) fn drop_padding(
    drafts: &mut Vec<Draft>,
    is_complete: bool,
    notes: &mut Vec<String>,
) -> Result<()> {
    let is_empty = |item: &&Item| item.token.text.is_empty();
    if is_complete {
        let is_padding = |draft: &Draft| draft.items.iter().all(|item| is_empty(&item));
        let blocks = drafts.split(is_padding).filter(|block| !block.is_empty());
        several::refuse_stacked(blocks, |draft| draft.line, notes)?;
        drafts.retain(|draft| !is_padding(draft));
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
pub(super) fn check_spacing(draft: &Draft, model: Option<&Draft>) -> Result<(), Complaint> {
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

/// Refuses a gap that is wider than the others, at the same place in every row.
pub(super) fn refuse_aisle(drafts: &[Draft]) -> Result<(), Complaint> {
    let Some(top) =
        drafts.first().filter(|top| drafts.iter().all(|draft| draft.items.len() == top.items.len()))
    else {
        return Ok(());
    };
    let mut is_wide = vec![true; top.items.len().saturating_sub(1)];
    for Draft { line, items } in drafts {
        let gap = |pair: &[Item]| {
            let between = line.text[pair[0].token.at..pair[1].token.at]
                .chars()
                .filter(|_| pair[0].field == pair[1].field);
            between.map(|c| if c == '\t' { 8 } else { usize::from(c.is_whitespace()) }).sum::<usize>()
        };
        let least = items.windows(2).map(gap).min().unwrap_or(0);
        is_wide
            .iter_mut()
            .zip(items.windows(2))
            .for_each(|(is_wide, pair)| *is_wide &= least > 0 && gap(pair) > least);
    }
    let aisle = is_wide.iter().position(|&is_wide| is_wide);
    aisle.map_or(Ok(()), |index| Err(several::beside(top.line, top.items[index + 1].token.at)))
}
