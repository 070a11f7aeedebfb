//! The lines that frame a drawing or rule a table.

use super::{Line, multiple_boards};
use crate::error::{Complaint, Result};
use crate::read::legend::Legend;

pub(in crate::read) const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// Partitions the lines into those with cells or labels, and the horizontal rules.
pub(super) fn part<'a>(lines: &[Line<'a>], legend: &Legend) -> Result<[Vec<Line<'a>>; 2]> {
    let is_barred = lines.iter().any(|line| line.text.contains(BARS));
    let short_rule = short_rule(lines, legend)?;
    let (rules, kept): (Vec<Line>, Vec<Line>) = lines
        .iter()
        .partition(|line| short_rule == Some(line.number) || is_rule(line.text, is_barred, legend));
    if let ([head, second, rest @ ..], [rule]) = (lines, &rules[..])
        && [head, second].iter().all(|line| line.text.contains('|'))
        && !rest.is_empty()
        && rule.number == second.number
        && head.text.chars().all(|c| "| ".contains(c))
        && !rest.iter().any(|line| line.text.contains(|c| legend.is_open(c) || c == '0'))
    {
        return Err(heading_or_row(*head, "an empty heading or a row of open cells").into());
    }
    if let Some((rule, at)) = rules.iter().find_map(|rule| Some((*rule, second_frame(rule.text)?))) {
        return Err(multiple_boards::beside(rule, at).into());
    }
    Ok([kept, rules])
}

pub(super) fn heading_or_row(line: Line, readings: &str) -> Complaint {
    let mend = "remove it if it is a heading, or remove the rule under it if it is a row";
    line.blame(format!("line {} may be {readings}", line.number)).mend(mend)
}

/// Whether the rules set the first line apart as a heading: no other line has such a rule under it.
pub(super) fn has_heading(lines: &[Line], rules: &[Line]) -> bool {
    let [first, second, ..] = lines else { return false };
    let last = lines[lines.len() - 1].number;
    let mut inner = rules.iter().filter(|rule| (first.number..last).contains(&rule.number));
    inner.next().is_some_and(|own| own.number < second.number && inner.all(|rule| rule.text != own.text))
}

/// The number of the second line, if it is Markdown's `|-|-|` and the cells show that `-` is no mark.
fn short_rule(lines: &[Line], legend: &Legend) -> Result<Option<usize>> {
    let [head, second, rest @ ..] = lines else { return Ok(None) };
    let fields = || second.text.trim().trim_matches('|').split('|');
    if !head.text.contains('|')
        || rest.is_empty()
        || fields().count() < 2
        || fields().any(|field| field.trim() != "-")
    {
        return Ok(None);
    }
    let others = || rest.iter().chain([head]).map(|line| line.text);
    let has_other_open =
        |text: &str| text.contains(|c| legend.is_open(c) || "01".contains(c)) || has_empty_field(text);
    if legend.named('-').is_none() && !others().any(|text| text.contains('-')) && others().any(has_other_open)
    {
        return Ok(Some(second.number));
    }
    second.refuse(
        "may be the rule of a table or a row of open cells",
        "write `---` in a rule, and `.` for an open cell",
    )
}

/// Whether two bars have only spaces between them, or the line is only one bar.
pub(super) fn has_empty_field(text: &str) -> bool {
    let inside = text.trim().strip_prefix(BARS).unwrap_or(text.trim());
    text.contains(BARS)
        && inside.strip_suffix(BARS).unwrap_or(inside).split(BARS).any(|field| field.trim().is_empty())
}

/// Whether this part of a rule meets a bar.
pub(super) fn is_junction(c: char) -> bool {
    c == '+' || BARS.contains(&c) || ('┌'..='╋').contains(&c) || ('╒'..='╰').contains(&c)
}

/// The byte at which a second frame begins in a rule, after a corner and a gap.
fn second_frame(rule: &str) -> Option<usize> {
    let is_corner = |c: char| is_junction(c) && !BARS.contains(&c);
    let mut parts = rule.split_whitespace();
    let (first, second) = (parts.next()?, parts.next()?);
    let is_frame = |part: &str| {
        part.chars().nth(2).is_some() && part.starts_with(is_corner) && part.ends_with(is_corner)
    };
    (is_frame(first) && is_frame(second)).then(|| rule.rfind(second))?
}

/// Whether each cell of the line has brackets of its own, as in `[ ][X][ ]`.
pub(super) fn is_boxed(text: &str) -> bool {
    let is_box = |part: &str| {
        part.split_once(']')
            .is_some_and(|(cell, gap)| cell.trim().chars().nth(1).is_none() && gap.trim().is_empty())
    };
    let boxes = || text.split('[').skip(1);
    boxes().nth(1).is_some() && boxes().all(is_box)
}

/// Whether the line is a horizontal rule. A dash also marks an open cell, so a line of dashes is a row,
/// unless the rows stand between bars.
fn is_rule(text: &str, is_barred: bool, legend: &Legend) -> bool {
    let is_stroke = |c: char| ('─'..='╿').contains(&c) && !BARS.contains(&c) || "+=".contains(c);
    let is_free_stroke = |c: char| is_stroke(c) && legend.named(c).is_none();
    if !text.chars().all(|c| is_stroke(c) || BARS.contains(&c) || "-_: ".contains(c)) {
        return false;
    }
    if !text.contains(BARS) {
        return is_barred
            || !text.contains(['-', '_', ':']) && text.contains(|c| is_free_stroke(c) && c != '+');
    }
    let text = text.trim();
    let is_markdown = || {
        let inside = text.trim_matches('|');
        inside.contains('|') && inside.split('|').all(|field| field.trim().len() > 1 && field.contains('-'))
    };
    // A row of plus signs, or of dashes with a plus among them, may be marks that want a legend.
    let is_cornered = text.starts_with('+') && text.ends_with('+') && text.contains(['-', '=']);
    let is_crossed = text.contains("-+-") && text.contains(BARS) && legend.named('+').is_none();
    text.contains(|c| is_free_stroke(c) && c != '+')
        || is_crossed
        || is_cornered
        || is_markdown()
        || legend.named(':').is_none() && (text.contains("-:") || text.contains(":-"))
}
