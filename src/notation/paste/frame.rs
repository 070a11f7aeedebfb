//! The lines that frame a drawing or rule a table.

use super::Line;
use crate::error::Result;
use crate::notation::legend::Legend;

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// The lines that are left when the horizontal rules are gone.
pub(super) fn unruled<'a>(lines: &[Line<'a>], legend: &Legend) -> Result<Vec<Line<'a>>> {
    let is_barred = lines.iter().any(|line| line.text.contains(BARS));
    let kept: Vec<_> = lines.iter().copied().filter(|line| !is_rule(line.text, is_barred, legend)).collect();
    if let [head, second, rest @ ..] = lines
        && [head, second].iter().all(|line| line.text.contains('|'))
        && !rest.is_empty()
    {
        let is_made_of = |line: &Line, marks: &str| line.text.chars().all(|c| marks.contains(c));
        let fields = || second.text.trim().trim_matches('|').split('|');
        if fields().count() > 1 && fields().all(|field| field.trim() == "-") {
            let cause = format!("line {} may be the rule of a table or a row of open cells", second.number);
            return Err(second.blame(cause).mend("write `---` in a rule, and `.` for an open cell").into());
        }
        if is_made_of(head, "| ")
            && kept.len() + 1 == lines.len()
            && is_rule(second.text, true, legend)
            && !rest.iter().any(|line| line.text.contains(|c| legend.is_open(c) || c == '0'))
        {
            let cause = format!("line {} may be an empty heading or a row of open cells", head.number);
            let mend = "remove it if it is a heading, or remove the rule under it if it is a row";
            return Err(head.blame(cause).mend(mend).into());
        }
    }
    Ok(kept)
}

/// Dashes alone are open cells, unless the rows stand between bars.
fn is_rule(text: &str, is_barred: bool, legend: &Legend) -> bool {
    let is_stroke = |c: char| ('─'..='╿').contains(&c) && !BARS.contains(&c) || "+=".contains(c);
    let is_free_stroke = |c: char| is_stroke(c) && legend.named(c).is_none();
    if !text.chars().all(|c| is_stroke(c) || BARS.contains(&c) || "-_: ".contains(c)) {
        return false;
    }
    if !text.contains(BARS) && is_barred {
        return true;
    }
    let text = text.trim();
    let is_markdown = || {
        let inside = text.trim_matches('|');
        inside.contains('|') && inside.split('|').all(|field| field.trim().len() > 1 && field.contains('-'))
    };
    // A row of plus signs, or of dashes with a plus among them, may be marks that want a legend.
    let is_cornered = text.starts_with('+') && text.ends_with('+') && text.contains(['-', '=']);
    text.contains(|c| is_free_stroke(c) && c != '+')
        || is_cornered && is_barred
        || is_markdown()
        || text.contains("-:")
        || text.contains(":-")
}
