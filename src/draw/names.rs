//! A board in characters, with the names that its table gave to its rows and columns.

use unicode_width::UnicodeWidthStr;

use crate::problem::{Board, Cell, file_name};

/// The board under the names of its columns, with each row's name on its left. `cell` writes one cell, `width`
/// characters wide. If it `shows_squares`, the ranks are on the right and the files below.
pub(super) fn named(
    board: &Board,
    width: usize,
    shows_squares: bool,
    cell: &dyn Fn(Cell) -> String,
) -> String {
    // Quotes keep a name in one piece when the diagram is read back.
    let quoted = |name: &String| match name.contains([',', ';', '|']) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name.clone(),
    };
    let [rows, columns] =
        [&board.row_names, &board.column_names].map(|names| Vec::from_iter(names.iter().map(quoted)));
    let margin = rows.iter().map(|name| name.width()).max().unwrap_or(0);
    let line = |label: &str, entry: &dyn Fn(usize) -> (String, usize)| {
        let mut line = label.to_owned() + &" ".repeat(margin - label.width());
        for (column, name) in columns.iter().enumerate() {
            let (text, used) = entry(column);
            let room = name.width().max(width).saturating_sub(used);
            line.extend([" ".repeat(2 + room / 2), text, " ".repeat(room - room / 2)]);
        }
        line
    };
    let words = |word: &dyn Fn(usize) -> String| line("", &|column| (word(column), word(column).width()));
    let mut lines = vec![words(&|column| columns[column].clone())];
    for (row, name) in rows.iter().enumerate() {
        let cells = line(name, &|column| (cell(Cell(row * columns.len() + column)), width));
        lines.push(if shows_squares { format!("{cells}  {}", rows.len() - row) } else { cells });
    }
    lines.extend(shows_squares.then(|| words(&|column| file_name(column as u64 + 1))));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
