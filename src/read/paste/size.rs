//! A line above the board that gives its size: `4`, `3 4` or `3x4`.

use super::{Line, labels, words};
use crate::error::Result;
use crate::read::legend::Legend;

/// The size that a line states: rows and columns, in either order. A single number is the side of a square.
#[derive(Clone)]
pub(super) struct StatedSize<'a> {
    line: Line<'a>,
    sides: [usize; 2],
}

/// The sides, if the text is only a size.
pub(in crate::read) fn sides(text: &str) -> Option<[usize; 2]> {
    let numbers = text.split(|c| words::is_gap(c) || "xX×".contains(c)).filter(|number| !number.is_empty());
    let side = |number: &str| number.parse().ok().filter(|_| !number.starts_with(['0', '+']));
    match numbers.take(3).map(side).collect::<Option<Vec<_>>>()?[..] {
        [side] if !text.contains(['x', 'X', '×']) => Some([side; 2]),
        [rows, columns] => Some([rows, columns]),
        _ => None,
    }
}

/// Removes the first line if it is a size. A line that could also be a row or a heading counts as a size only
/// if it fits the lines below.
pub(super) fn take<'a>(body: &mut Vec<Line<'a>>, legend: &Legend) -> Result<Option<StatedSize<'a>>> {
    let [line, next, ..] = body[..] else { return Ok(None) };
    let Some(size) = sides(line.text).map(|sides| StatedSize { line, sides }) else { return Ok(None) };
    let symbols = |line: Line<'a>| line.text.chars().filter(|&c| !words::is_gap(c));
    let is_cells = |word: &str| {
        legend.entry(word).is_some() || word.chars().all(|c| "01".contains(c) || legend.meaning(c).is_some())
    };
    // One of two numbers may be the label of a row.
    let may_be_other = words::pieces(line.text).any(is_cells) || labels::files(line.text, legend).is_some();
    let width = symbols(next).count();
    if may_be_other && !size.fits(body.len() - 1, width) {
        return Ok(None);
    }
    if words::pieces(line.text).all(is_cells) && (symbols(line).count() == width || size.sides == [1, 1]) {
        return line.refuse(
            "may be the size of the board or a row",
            "remove a size, or write the cells as `.` and `#`",
        );
    }
    body.remove(0);
    Ok(Some(size))
}

impl StatedSize<'_> {
    fn fits(&self, rows: usize, columns: usize) -> bool {
        self.sides == [rows, columns] || rows > 1 && self.sides == [columns, rows]
    }

    pub fn check(&self, rows: usize, columns: usize) -> Result<()> {
        if self.fits(rows, columns) {
            return Ok(());
        }
        let mend =
            "mend the size or the rows; put `title:` before a title, and `4x4:` before a list of squares";
        self.line.refuse(&format!("may be a size, but the board under it is {rows}×{columns}"), mend)
    }
}
