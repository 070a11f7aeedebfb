//! A board cell by cell: drawn rows, a matrix of 0 and 1, or FEN.

use super::limits::{CELLS, exceeded};
use super::scanner::{Scanner, blame, quote};
use crate::error::{Complaint, Result};
use crate::problem::{Board, Cell, Geometry, Mark, Orthodox};

const MARKS: &str = "`.` is open, `#` closed, `@` a wall, one of `rbqkn` a cell for that kind alone, \
                     and one of `RBQKNP` a piece";

/// A board with pieces on it, before the army is known.
pub(super) struct Drawing {
    pub board: Board,
    /// Sorted, on open cells.
    pub men: Vec<(Cell, Orthodox)>,
    pub needs: Vec<Need>,
}

/// A kind that a drawing mentions, and the refusal if the army lacks it.
#[derive(Clone, Debug)]
pub(super) struct Need {
    pub piece: Orthodox,
    pub otherwise: Complaint,
    /// The refusal in a position to check, if the letter marks a cell for one kind.
    pub in_position: Option<Complaint>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Marks,
    Matrix,
    Fen,
}

/// Whether a drawing or FEN may hold this letter.
pub(super) fn knows_letter(letter: char) -> bool {
    "xXrbqknpRBQKNP".contains(letter)
}

/// Reads rows, one a line or joined by `/`. Digits or trailing fields make the latter FEN.
pub(super) fn parse(text: &str) -> Result<Drawing> {
    let text = trim(text);
    let mut fields = text.split_whitespace();
    let ranks = fields.next().unwrap_or_default();
    let has_gaps = ranks.contains(|c: char| c.is_ascii_digit()) && !is_matrix(ranks);
    let is_fen = ranks.contains('/') && !text.contains('\n') && (has_gaps || is_turn(fields.next()));
    if is_fen { fen(text) } else { rows(text) }
}

pub(super) fn rows(text: &str) -> Result<Drawing> {
    let text = trim(text);
    let script = if is_matrix(text) { Script::Matrix } else { Script::Marks };
    read(text, if text.contains('\n') { '\n' } else { '/' }, script)
}

pub(super) fn fen(text: &str) -> Result<Drawing> {
    let mut scanner = Scanner::new(trim(text));
    let ranks = scanner.take_while(|c| !c.is_whitespace());
    scanner.skip_spaces();
    if !scanner.is_done() && (!is_turn(Some(scanner.word())) || scanner.rest().contains('/')) {
        let complaint = scanner.blame_word(scanner.at(), "this does not follow the ranks of a FEN");
        return Err(complaint.mend("write the ranks alone, or add fields such as `w - - 0 1`").into());
    }
    read(ranks, '/', Script::Fen)
}

/// Drops a byte-order mark, and blank lines at either end.
fn trim(text: &str) -> &str {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).trim_end();
    let blank = &text[..text.len() - text.trim_start().len()];
    &text[blank.rfind('\n').map_or(0, |end| end + 1)..]
}

fn is_turn(field: Option<&str>) -> bool {
    matches!(field, Some("w" | "b"))
}

fn is_matrix(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '0' | '1' | '/') || c.is_whitespace())
}

fn read(text: &str, separator: char, script: Script) -> Result<Drawing> {
    if text.is_empty() {
        return Err(Complaint::new("the drawing is empty")
            .mend("draw rows such as `..#`, or write 0x0")
            .into());
    }
    let mut reader = Reader { script, row: 0, row_start: 0, marks: vec![], men: vec![], needs: vec![] };
    let mut columns = 0;
    for line in text.split(separator).map(str::trim_end) {
        let width = reader.read_row(line)?;
        if reader.row == 1 {
            columns = width;
        }
        if width != columns || width == 0 {
            let row = reader.row;
            let reading = if script == Script::Fen { "read as FEN, " } else { "" };
            let cells = if width == 1 { "cell" } else { "cells" };
            let complaint = match width {
                0 => Complaint::new(format!("row {row} is empty")).mend("remove it, or fill it with cells"),
                _ => {
                    let cause = format!("{reading}row {row} has {width} {cells}, but row 1 has {columns}");
                    let pad = if script == Script::Marks { "; `#` pads a short one" } else { "" };
                    blame(line, 0..line.len(), cause).mend(format!("make the rows equally long{pad}"))
                }
            };
            return Err(complaint.on_line(row).into());
        }
    }
    let Reader { row: rows, marks, men, needs, .. } = reader;
    let needs = needs.into_iter().map(|(_, need)| need).collect();
    Ok(Drawing { board: Board::drawn(Geometry::flat(rows, columns), marks), men, needs })
}

struct Reader {
    script: Script,
    /// From 1 at the top.
    row: usize,
    /// The number of the row's first cell.
    row_start: usize,
    marks: Vec<Mark>,
    men: Vec<(Cell, Orthodox)>,
    /// One for each letter.
    needs: Vec<(char, Need)>,
}

impl Reader {
    /// Returns the number of cells in the row.
    fn read_row(&mut self, line: &str) -> Result<usize> {
        self.row += 1;
        self.row_start = self.marks.len();
        let mut scanner = Scanner::new(line);
        while let Some(symbol) = scanner.peek() {
            let (mark, cells) = if self.script == Script::Fen && matches!(symbol, '1'..='9') {
                (Mark::Open, scanner.natural().unwrap_or_default())
            } else {
                let mark = self.mark(symbol, &scanner)?;
                scanner.next_char();
                (mark, 1)
            };
            if cells > (CELLS - self.marks.len()) as u128 {
                return Err(exceeded(Complaint::new("the drawing is too large"), CELLS, "cells"));
            }
            self.marks.resize(self.marks.len() + cells as usize, mark);
        }
        Ok(self.marks.len() - self.row_start)
    }

    fn mark(&mut self, symbol: char, scanner: &Scanner) -> Result<Mark> {
        let (cause, mend) = match (self.script, symbol, Orthodox::from_letter(symbol.to_ascii_uppercase())) {
            (Script::Marks, '.', _) | (Script::Matrix, '1', _) => return Ok(Mark::Open),
            (Script::Marks, '#' | 'X' | 'x' | '*', _) | (Script::Matrix, '0', _) => return Ok(Mark::Closed),
            (Script::Marks, '@', _) => return Ok(Mark::Wall),
            (_, 'p', _) => {
                ("is a black pawn, and colours are not supported", "`P` is a pawn that attacks upward")
            }
            (_, _, Some(piece)) => return Ok(self.letter(symbol, piece, scanner)),
            (Script::Fen, ..) => (
                "has no meaning in FEN",
                "FEN has the letters of pieces and the lengths of gaps; a drawing has no digits",
            ),
            (Script::Marks, '0'..='9', _) => {
                ("is not a mark", "a matrix has only 0 and 1, and FEN is one line with `/` between the ranks")
            }
            (_, ' ' | '\t', _) => ("is not a mark", "write the cells side by side, with `.` for an open one"),
            _ => ("is not a mark", MARKS),
        };
        let name = match symbol {
            ' ' => "the space".to_owned(),
            _ if symbol.is_control() || symbol.is_whitespace() => format!("U+{:04X}", u32::from(symbol)),
            _ => quote(&symbol.to_string()),
        };
        Err(scanner
            .blame_next(format!("{name} {} {cause}", self.place()))
            .on_line(self.row)
            .mend(mend)
            .into())
    }

    /// A given piece, or a cell for one kind.
    fn letter(&mut self, letter: char, piece: Orthodox, scanner: &Scanner) -> Mark {
        let stands = self.script == Script::Fen || letter.is_ascii_uppercase();
        if self.needs.iter().all(|&(seen, _)| seen != letter) {
            let (one, many) = (piece.piece(), piece.piece().plural());
            let (meaning, mend) = if stands {
                (format!("is a given {}", one.name()), format!("add {many} to the army"))
            } else {
                let capital = piece.letter();
                let mend =
                    format!("write `{capital}` for a piece that stands there, or put `fen:` before a FEN");
                (format!("is a cell for {many} alone"), mend)
            };
            let refuse = |fault: &str| {
                let cause = format!("`{letter}` {} {meaning}, but {fault}", self.place());
                scanner.blame_next(cause).on_line(self.row).mend(&mend)
            };
            let otherwise = refuse(&format!("the army has no {many}"));
            let in_position = (!stands).then(|| refuse("a position to check has no such cells"));
            self.needs.push((letter, Need { piece, otherwise, in_position }));
        }
        if !stands {
            return Mark::Only(piece);
        }
        self.men.push((Cell(self.marks.len()), piece));
        Mark::Open
    }

    fn place(&self) -> String {
        format!("in row {}, column {}", self.row, self.marks.len() - self.row_start + 1)
    }
}
