//! A board cell by cell: drawn rows, a matrix of 0 and 1, or FEN.

use super::legend::{self, Legend, Meaning};
use super::limits::CELLS;
use super::paste::{Line, Page, Row, TITLE_OR_ROW, Token, on_line, too_large};
use super::scanner::{Scanner, quote};
use crate::error::{Complaint, Error, Result};
use crate::problem::{Board, Cell, Geometry, Mark, Orthodox};

const MARKS: &str = "`.` is open, `#` closed, `@` a wall, one of `rbqkn` a cell for that kind alone, \
                     and one of `RBQKNP` a piece; a legend such as `o=open` names others";

/// A board with pieces on it, before the army is known.
pub(super) struct Drawing {
    pub board: Board,
    /// Sorted, on open cells.
    pub men: Vec<(Cell, Orthodox)>,
    /// The other pieces, as they are given: `amazon:(2,4)`.
    pub fairies: Vec<String>,
    pub needs: Vec<Need>,
    /// What the user should know about the reading.
    pub notes: Vec<String>,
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
pub(super) fn parse(text: &str, legend: &str) -> Result<Drawing> {
    read_page(text, legend, true)
}

pub(super) fn rows(text: &str) -> Result<Drawing> {
    read_page(text, "", false)
}

fn read_page(text: &str, entries: &str, may_be_fen: bool) -> Result<Drawing> {
    let mut legend = Legend::default();
    legend.add(entries)?;
    let mut page = Page::of(text, &mut legend)?;
    let mut notes = Vec::from_iter(page.note());
    let drawing = match page.body[..] {
        [line] if line.text.contains('/') => {
            let read = if may_be_fen && !legend.names_digits() && is_fen(line.text) {
                fen(line.text)
            } else {
                joined(line.text).and_then(|body| {
                    page.body = body;
                    read(&page.rows(&legend, &mut notes)?, &legend)
                })
            };
            read.map_err(|error| if line.number > 1 { on_line(error, line.number) } else { error })
        }
        _ => {
            let rows = page.rows(&legend, &mut notes)?;
            read(&rows, &legend).map_err(|error| doubt_first_row(&rows, &legend).unwrap_or(error))
        }
    };
    Ok(Drawing { notes, ..drawing? })
}

/// The refusal of a first line that alone keeps the rows from being a board.
fn doubt_first_row(rows: &[Row], legend: &Legend) -> Option<Error> {
    let [first, rest @ ..] = rows else { return None };
    let is_fine = rest.len() > 1 && rest[0].line.number > first.line.number && read(rest, legend).is_ok();
    let cause =
        format!("line {} may be a title or a row, and does not fit the rows below", first.line.number);
    (is_fine && first.cells.len() != rest[0].cells.len())
        .then(|| first.line.blame(cause).mend(TITLE_OR_ROW).into())
}

/// The rows of one line, numbered as if they were lines.
fn joined(text: &str) -> Result<Vec<Line<'_>>> {
    let lines = (1..).zip(text.split('/')).map(|(number, text)| match text.trim() {
        _ if number > CELLS => Err(too_large()),
        "" => Err(empty_row(number)),
        text => Ok(Line { number, text }),
    });
    lines.collect()
}

fn empty_row(row: usize) -> Error {
    Complaint::new(format!("row {row} is empty")).mend("remove it, or fill it with cells").into()
}

fn is_fen(text: &str) -> bool {
    let mut fields = text.split_whitespace();
    let ranks = fields.next().unwrap_or_default();
    let has_gaps = ranks.contains(|c: char| c.is_ascii_digit()) && ranks.contains(|c| !"01/,;".contains(c));
    ranks.contains('/') && (has_gaps || is_turn(fields.next()))
}

fn is_turn(field: Option<&str>) -> bool {
    matches!(field, Some("w" | "b"))
}

pub(super) fn fen(text: &str) -> Result<Drawing> {
    let mut scanner = Scanner::new(text.trim());
    let ranks = scanner.take_while(|c| !c.is_whitespace());
    scanner.skip_spaces();
    if !scanner.is_done() && (!is_turn(Some(scanner.word())) || scanner.rest().contains('/')) {
        let complaint = scanner.blame_word(scanner.at(), "this does not follow the ranks of a FEN");
        return Err(complaint.mend("write the ranks alone, or add fields such as `w - - 0 1`").into());
    }
    let (mut rows, mut room) = (Vec::new(), CELLS as u128);
    for line in joined(ranks)? {
        let (mut scanner, mut cells) = (Scanner::new(line.text), Vec::new());
        while let Some(symbol) = scanner.peek() {
            let at = scanner.at();
            let gap = if symbol == '0' { None } else { scanner.natural() };
            let text = if gap.is_some() { "" } else { scanner.next_char().map_or("", |_| scanner.since(at)) };
            room = room.checked_sub(gap.unwrap_or(1)).ok_or_else(too_large)?;
            cells.resize(cells.len() + gap.unwrap_or(1) as usize, Token { text, at });
        }
        rows.push(Row { line, cells });
    }
    read_as(Script::Fen, &rows, &Legend::default())
}

fn read(rows: &[Row], legend: &Legend) -> Result<Drawing> {
    let is_digit = |c: char| c.is_ascii_digit() || legend.named(c).is_some();
    let is_matrix = rows.iter().flat_map(|row| &row.cells).all(|cell| cell.text.chars().all(is_digit));
    read_as(if is_matrix { Script::Matrix } else { Script::Marks }, rows, legend)
}

fn read_as(script: Script, rows: &[Row], legend: &Legend) -> Result<Drawing> {
    let Some(first) = rows.first() else {
        return Err(Complaint::new("the drawing is empty")
            .mend("draw rows such as `..#`, or write 0x0")
            .into());
    };
    let columns = first.cells.len();
    let mut reader = Reader { script, legend, open: None };
    let (mut marks, mut men, mut fairies, mut needs) = (vec![], vec![], vec![], Vec::<(&str, Need)>::new());
    for (number, row) in (1..).zip(rows) {
        if row.cells.len() > CELLS - marks.len() {
            return Err(too_large());
        }
        for (column, &token) in (1..).zip(&row.cells) {
            let spot = Spot { row, number, column, token };
            let meaning = reader.meaning(&spot)?;
            if let Meaning::Man(piece) | Meaning::Cell(Mark::Only(piece)) = meaning
                && needs.iter().all(|&(seen, _)| seen != token.text)
            {
                needs.push((token.text, spot.need(piece, meaning == Meaning::Man(piece))));
            }
            marks.push(if let Meaning::Cell(mark) = meaning { mark } else { Mark::Open });
            match meaning {
                Meaning::Cell(_) => {}
                Meaning::Man(piece) => men.push((Cell(marks.len() - 1), piece)),
                Meaning::Fairy(name) => {
                    fairies.push(format!("{name}:({column},{})", rows.len() + 1 - number))
                }
            }
        }
        match row.cells.len() {
            0 => return Err(empty_row(number)),
            width if width == columns => {}
            width => {
                let reading = if script == Script::Fen { "read as FEN, " } else { "" };
                let (name, cells) = (row_name(row, number), if width == 1 { "cell" } else { "cells" });
                let cause = format!("{reading}{name} has {width} {cells}, but row 1 has {columns}");
                let pad = if script == Script::Marks { "; `#` pads a short one" } else { "" };
                return Err(row.line.blame(cause).mend(format!("make the rows equally long{pad}")).into());
            }
        }
    }
    let board = Board::drawn(Geometry::flat(rows.len(), columns), marks);
    let needs = needs.into_iter().map(|(_, need)| need).collect();
    Ok(Drawing { board, men, fairies, needs, notes: Vec::new() })
}

fn row_name(row: &Row, number: usize) -> String {
    let line = row.line.number;
    if line == number { format!("row {number}") } else { format!("row {number} (line {line})") }
}

/// A cell of a drawing. Its row's number and its column count from 1 at the top left.
struct Spot<'a> {
    row: &'a Row<'a>,
    number: usize,
    column: usize,
    token: Token<'a>,
}

impl Spot<'_> {
    fn blame(&self, fault: &str, mend: &str) -> Complaint {
        let name = match self.token.text.parse::<char>() {
            Ok(symbol) if symbol.is_control() || symbol.escape_debug().len() > 2 => {
                format!("U+{:04X}", u32::from(symbol))
            }
            _ => quote(self.token.text),
        };
        let cause = format!("{name} in {}, column {} {fault}", row_name(self.row, self.number), self.column);
        self.row.line.blame_at(self.token.at, cause).mend(mend)
    }

    /// For a piece that `stands`, or a cell for one kind.
    fn need(&self, piece: Orthodox, stands: bool) -> Need {
        let (one, many) = (piece.piece(), piece.piece().plural());
        let (meaning, mend) = if stands {
            (format!("is a given {}", one.name()), format!("add {many} to the army"))
        } else {
            let capital = piece.letter();
            let mend = format!("write `{capital}` for a piece that stands there, or put `fen:` before a FEN");
            (format!("is a cell for {many} alone"), mend)
        };
        let refuse = |fault: &str| self.blame(&format!("{meaning}, but {fault}"), &mend);
        let in_position = (!stands).then(|| refuse("a position to check has no such cells"));
        Need { piece, otherwise: refuse(&format!("the army has no {many}")), in_position }
    }
}

struct Reader<'a> {
    script: Script,
    legend: &'a Legend,
    /// The mark that open cells have had so far. A second one may be meant to differ.
    open: Option<char>,
}

impl Reader<'_> {
    fn meaning(&mut self, spot: &Spot) -> Result<Meaning, Complaint> {
        const OPEN: Meaning = Meaning::Cell(Mark::Open);
        let Ok(symbol) = spot.token.text.parse::<char>() else {
            let refusal = || spot.blame("is not one mark", "give each cell one mark; a matrix has 0 and 1");
            return spot.token.text.is_empty().then_some(OPEN).ok_or_else(refusal);
        };
        if let Some(meaning) = self.legend.named(symbol) {
            return Ok(meaning.clone());
        }
        let is_renamed = self.legend.named('0').or(self.legend.named('1')).is_some();
        let (fault, mend) = match (self.script, symbol, legend::usual(symbol)) {
            (Script::Matrix, '0' | '1', _) if is_renamed => {
                ("is not in the legend, which renames the other digit", "name both, as in `0=open, 1=closed`")
            }
            (Script::Matrix, '1', _) => return Ok(OPEN),
            (Script::Matrix, '0', _) => return Ok(Meaning::Cell(Mark::Closed)),
            (_, 'p' | '♟', _) => {
                ("is a black pawn, and colours are not supported", "`P` is a pawn that attacks upward")
            }
            (Script::Fen, _, Some(Meaning::Man(piece) | Meaning::Cell(Mark::Only(piece)))) => {
                return Ok(Meaning::Man(piece));
            }
            (Script::Fen, ..) => (
                "has no meaning in FEN",
                "FEN has the letters of pieces and the lengths of gaps; a drawing has no digits",
            ),
            (_, _, Some(OPEN)) if *self.open.get_or_insert(symbol) != symbol => (
                "is a second mark for open cells, and may be meant to differ",
                "use one mark for them, or name this one in a legend, as in `-=open` or `-=closed`",
            ),
            (_, _, Some(meaning)) => return Ok(meaning),
            (_, '0'..='9', _) => {
                ("is not a mark", "a matrix has only 0 and 1, and FEN is one line with `/` between the ranks")
            }
            _ => ("is not a mark", MARKS),
        };
        Err(spot.blame(fault, mend))
    }
}
