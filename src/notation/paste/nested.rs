//! A matrix in brackets, as Python, NumPy, SageMath, Mathematica and MATLAB write it.

use super::{Line, Row, Token, too_large};
use crate::error::Result;
use crate::notation::limits::CELLS;
use crate::notation::scanner::Scanner;

const FORM: &str = "write a list of rows, as in `[[1, 0], [1, 1]]`";
const OPENERS: [char; 2] = ['[', '{'];

/// Whether the line opens a list, after nothing that could change it: at most `name =` and a constructor.
pub(in crate::notation) fn begins(text: &str) -> bool {
    let Some(start) = text.find(OPENERS) else { return false };
    let head = text[..start].rsplit('=').next().unwrap_or_default().trim();
    head.is_empty()
        || head.split_once('(').is_some_and(|(call, ring)| {
            let name = call.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
            ["array", "matrix"].contains(&name.as_str())
                && ["", "ZZ,", "QQ,", "GF(2),"].contains(&ring.trim())
        })
}

/// The digit that a number or a truth value stands for.
pub(super) fn digit(word: &str) -> Option<&'static str> {
    match (word, word.parse::<f64>().ok().filter(|_| word.contains('.'))) {
        ("1" | "True" | "true", _) | (_, Some(1.0)) => Some("1"),
        ("0" | "False" | "false", _) | (_, Some(0.0)) => Some("0"),
        _ => None,
    }
}

/// The innermost lists are the rows. A row that is wrapped over lines keeps the first as its own.
pub(super) fn rows<'a>(body: &[Line<'a>]) -> Result<Vec<Row<'a>>> {
    let (mut rows, mut closers) = (Vec::<Row>::new(), Vec::new());
    // Whether the last row takes more cells, and how deep the cells lie.
    let (mut is_open, mut depth, mut cells) = (false, None, 0);
    for (index, &line) in body.iter().enumerate() {
        let mut scanner = Scanner::new(line.text);
        if index == 0 {
            scanner.take_while(|c| !OPENERS.contains(&c));
        }
        loop {
            scanner.take_while(|c| c.is_whitespace() || c == ',');
            let at = scanner.at();
            let refuse = |cause: &str| Err(line.blame_at(at, cause).mend(FORM).into());
            let Some(symbol) = scanner.next_char() else { break };
            match symbol {
                '[' | '{' if closers.len() == 2 => return refuse("the lists are nested more than two deep"),
                '[' | '{' if is_open => return refuse("a list stands among the cells of a row"),
                '[' | '{' if closers.is_empty() && depth == Some(2) => {
                    return refuse("a second board begins");
                }
                '[' | '{' => {
                    closers.push(if symbol == '[' { ']' } else { '}' });
                    if scanner.rest().trim_start().starts_with([']', '}']) {
                        return refuse("this list is empty");
                    }
                }
                ']' | '}' if closers.pop() != Some(symbol) => return refuse("this bracket closes nothing"),
                ']' | '}' | ';' => is_open = false,
                ')' if closers.is_empty() => {}
                _ if closers.is_empty() && line.text[at..].starts_with("dtype=") => {
                    scanner.take_while(|c| c != ')');
                }
                _ if closers.is_empty() => return refuse("this follows the list, and may change it"),
                _ if *depth.get_or_insert(closers.len()) != closers.len() => {
                    return refuse("this cell is not as deep in the lists as the others");
                }
                _ => {
                    scanner.take_while(|c| !c.is_whitespace() && !",;[]{}".contains(c));
                    let word = scanner.since(at);
                    if ["...", "…"].contains(&word) {
                        let complaint = line.blame_at(at, "the matrix was printed with cells left out");
                        return Err(complaint.mend("print all of it, as with NumPy's `tolist()`").into());
                    }
                    if !std::mem::replace(&mut is_open, true) {
                        rows.push(Row { line, cells: Vec::new() });
                    }
                    cells += 1;
                    if cells > CELLS {
                        return Err(too_large());
                    }
                    let bare = word.trim_matches(['"', '\'']);
                    let text = digit(word).unwrap_or(if bare.is_empty() { word } else { bare });
                    if let Some(row) = rows.last_mut() {
                        // A cell on a later line is pointed at by the end of the row's own.
                        let at = if row.line.number == line.number { at } else { row.line.text.len() };
                        row.cells.push(Token { text, at });
                    }
                }
            }
        }
        if closers.len() == 1 && depth == Some(1) && is_open && index + 1 < body.len() {
            let cause = format!("the end of line {} may end a row or only wrap it", line.number);
            return Err(line.blame(cause).mend(FORM).into());
        }
    }
    match body.last() {
        Some(last) if !closers.is_empty() => Err(last.blame("a list is never closed").mend(FORM).into()),
        _ => Ok(rows),
    }
}
