//! Reads a board that is given cell by cell: as drawn rows, as a matrix of 0 and 1, or as FEN.

use rustc_hash::FxHashSet;

use super::diagnostics::Diagnostics;
use super::kind_mark::KindMark;
use super::legend::{self, Legend, Meaning};
use super::number::Decimal;
use super::paste::{Line, Page, Row, TITLE_OR_ROW, Token, on_line, too_large, wrapped_fen};
use super::piece::{TWO_KNIGHTS, springer};
use super::scanner::Scanner;
use super::table::{Field, latex};
use super::{market, pairs, table_board};
use crate::algebra::CompactSort;
use crate::error::{Complaint, Error, Result};
use crate::problem::limits::CELLS;
use crate::problem::{Board, Cell, Geometry, Mark, Side, layout, quote};

const MARKS: &str = "`.` is open, `#` closed, `@` a wall, one of `rbqkn` a cell for that kind alone, \
                     and one of `RBQKNP` a piece; a legend such as `o=open` names others";

/// A board with pieces on it, before the army is known.
pub(super) struct Drawing {
    pub board: Board,
    /// The drawn pieces. Each stands on an open cell, and has an index into `kind_marks`.
    pub men: Vec<(Cell, usize)>,
    pub kind_marks: Vec<KindMark>,
    /// The default marks of closed cells that occur, each with a complaint that points at its first cell.
    pub closed: Vec<(char, Complaint)>,
    pub diagnostics: Diagnostics,
    /// Whether a line that was skipped as a title has about a word for each column, or more.
    pub may_have_heading: bool,
}

/// How the cells of a drawing are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    Marks,
    Matrix,
    Fen,
}

/// Whether a drawing or FEN may hold this letter.
pub(super) fn knows_letter(letter: char) -> bool {
    "xXrbqknpsRBQKNPS".contains(letter)
}

/// Reads rows that stand one to a line or are joined by `/`. Joined rows are FEN if they have digits for
/// gaps, or are followed by the side to move.
pub(super) fn parse(text: &str, legend: &str) -> Result<Drawing> {
    read_page(text, legend, true)
}

/// Reads rows as [`parse`] does, but never as FEN.
pub(super) fn rows(text: &str, legend: &str) -> Result<Drawing> {
    read_page(text, legend, false)
}

fn read_page(text: &str, entries: &str, may_be_fen: bool) -> Result<Drawing> {
    let mut legend = Legend::parse(entries).map_err(|error| error.about("legend"))?;
    let page = Page::whole(text, &mut legend)?;
    if market::begins(&page.body) {
        return read_market(&page.body, &legend);
    }
    if let Some(records) = latex::records(&page.body) {
        return table_board::latex(records?, &legend);
    }
    let drawn = page.trimmed(&legend).and_then(|page| read_cells(page, &legend, may_be_fen));
    table_board::or_drawn(&page, &legend, drawn).map_err(|error| pairs::suggest(text, error))
}

/// The entries of a Matrix Market file that are not zero are the open cells.
fn read_market(lines: &[Line], legend: &Legend) -> Result<Drawing> {
    let is_open = |parts: &[Field]| {
        let is_zero = |part: &Field| {
            let refusal =
                || part.blame("is not a number").mend("write 0 for a closed cell, and 1 for an open one");
            Decimal::parse(&part.text).map(|number| number.is_zero()).ok_or_else(refusal)
        };
        Ok(parts.is_empty() || parts.iter().map(is_zero).collect::<Result<Vec<_>, _>>()?.contains(&false))
    };
    let cell = |is_open| Token { text: if is_open { "1" } else { "0" }, at: 0 };
    let row = |cells: Vec<bool>| Row { line: lines[0], cells: cells.into_iter().map(cell).collect() };
    read(&Vec::from_iter(market::rows(lines, true, is_open)?.into_iter().map(row)), legend)
}

/// Reads a page whose cells are single marks.
fn read_cells(mut page: Page, legend: &Legend, may_be_fen: bool) -> Result<Drawing> {
    let mut diagnostics = Diagnostics::default();
    diagnostics.notes.extend(page.note());
    let locate = |error, line: Line| if line.number > 1 { on_line(error, line.number) } else { error };
    let drawing = match page.body[..] {
        [line] if may_be_fen && wrapped_fen(line.text).is_some() => {
            fen_with(wrapped_fen(line.text).unwrap_or_default(), legend).map_err(|error| locate(error, line))
        }
        [line] if line.text.contains('/') => {
            let read = if may_be_fen && !legend.names_digits() && is_fen(line.text) {
                fen_with(line.text, legend)
            } else {
                joined(line.text).and_then(|body| {
                    page.body = body;
                    read(&page.rows(legend, &mut diagnostics)?, legend)
                })
            };
            read.map_err(|error| locate(error, line))
        }
        _ => {
            let rows = page.rows(legend, &mut diagnostics)?;
            read(&rows, legend).map_err(|error| refuse_first_row(&rows, legend).unwrap_or(error))
        }
    }?;
    page.check_size(&drawing.board.geometry)?;
    let may_have_heading = page.has_title_of(drawing.board.geometry.columns().saturating_sub(1));
    Ok(Drawing { diagnostics, may_have_heading, ..drawing })
}

/// If the rows are a board without their first line, a refusal that says that this line may be a title.
fn refuse_first_row(rows: &[Row], legend: &Legend) -> Option<Error> {
    let [first, rest @ ..] = rows else { return None };
    let is_fine = rest.len() > 1 && rest[0].line.number > first.line.number && read(rest, legend).is_ok();
    let cause =
        format!("line {} may be a title or a row, and does not fit the rows below", first.line.number);
    (is_fine && first.cells.len() != rest[0].cells.len())
        .then(|| first.line.blame(cause).mend(TITLE_OR_ROW).into())
}

/// Splits a line at each `/`, and numbers the rows as if they were lines. Spaces after a `/` count as an
/// indent, unless every `/` has a space on both sides.
pub(super) fn joined(text: &str) -> Result<Vec<Line<'_>>> {
    let joint = if text.matches(" / ").count() == text.matches('/').count() { " / " } else { "/" };
    let lines = (1..).zip(text.trim().split(joint)).map(|(number, text)| match text.trim() {
        _ if number > CELLS => Err(too_large()),
        "" => Err(empty_row(number)),
        _ => Ok(Line { number, text }),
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

pub(super) fn fen(text: &str, legend: &str) -> Result<Drawing> {
    fen_with(text, &Legend::parse(legend).map_err(|error| error.about("legend"))?)
}

fn fen_with(text: &str, legend: &Legend) -> Result<Drawing> {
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
    read_as(Notation::Fen, &rows, legend)
}

pub(super) fn read(rows: &[Row], legend: &Legend) -> Result<Drawing> {
    // A drawing has digits or marks but not both. The majority decides, so that an error points at the odd
    // one out.
    let symbols = || rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.text.parse::<char>().ok());
    let tally = |test: fn(char) -> bool| symbols().filter(|&c| legend.named(c).is_none() && test(c)).count();
    let is_matrix = tally(|c| "01".contains(c)) > tally(|c| legend::usual(c).is_some());
    read_as(if is_matrix { Notation::Matrix } else { Notation::Marks }, rows, legend)
}

fn read_as(notation: Notation, rows: &[Row], legend: &Legend) -> Result<Drawing> {
    let Some(first) = rows.first() else {
        return Err(Complaint::new("the drawing is empty")
            .mend("draw rows such as `..#`, or write 0x0")
            .into());
    };
    if rows.iter().map(|row| row.cells.len()).sum::<usize>() > CELLS {
        return Err(too_large());
    }
    let columns = first.cells.len();
    let (geometry, mut layout) = match &legend.geometry {
        Some(geometry) => (geometry.clone(), Some(layout::rows(geometry))),
        None => (Geometry::flat(rows.len(), columns), None),
    };
    if let Some(layout) = &mut layout {
        layout.retain(|row| !row.is_empty());
        if layout.len() != rows.len() {
            let cause = format!(
                "the drawing has {} rows, but the board ({geometry}) has {}",
                rows.len(),
                layout.len()
            );
            return Err(Complaint::new(cause).mend("`bezzel show` draws the empty board").into());
        }
    }
    let mut reader = Reader { notation, legend, open: None, knight: None, closed: Vec::new() };
    let (mut marks, mut men, mut kind_marks) = (vec![], vec![], Vec::<KindMark>::new());
    for (index, row) in rows.iter().enumerate() {
        let cell = |column: usize| match &layout {
            Some(layout) => layout[index].get(column).map(|&(_, cell)| cell),
            None => Some(Cell(index * columns + column)),
        };
        for (column, &token) in row.cells.iter().enumerate() {
            let spot = DrawnCell { row, number: index + 1, column: column + 1, token };
            let (meaning, Some(cell)) = (reader.meaning(&spot)?, cell(column)) else { break };
            marks.resize(marks.len().max(cell.0 + 1), Mark::Outside);
            marks[cell.0] = if let Meaning::Cell(mark) = meaning { mark } else { Mark::Open };
            if !matches!(meaning, Meaning::Cell(Mark::Open | Mark::Closed | Mark::Wall)) {
                let is_named = legend.entry(token.text).is_some();
                let may_be_black = matches!(meaning, Meaning::Cell(Mark::Only(piece)) if !is_named && !legend.names_black(piece));
                let kind_mark = kind_marks
                    .iter()
                    .position(|kind_mark| kind_mark.meaning == meaning)
                    .unwrap_or(kind_marks.len());
                match kind_marks.get_mut(kind_mark) {
                    Some(known) if known.may_be_black || !may_be_black => {}
                    Some(known) => *known = KindMark { meaning, spot: spot.blame("", ""), may_be_black },
                    None => kind_marks.push(KindMark { meaning, spot: spot.blame("", ""), may_be_black }),
                }
                men.extend(kind_marks[kind_mark].stands().then_some((cell, kind_mark)));
            }
        }
        let wanted = layout.as_ref().map_or(columns, |layout| layout[index].len());
        match row.cells.len() {
            0 => return Err(empty_row(index + 1)),
            width if width == wanted => {}
            width => {
                let reading = if notation == Notation::Fen { "read as FEN, " } else { "" };
                let (name, cells) = (row_name(row, index + 1), if width == 1 { "cell" } else { "cells" });
                let (model, mend) = match (&layout, notation) {
                    (Some(_), _) => ("the board's", "`bezzel show` draws the empty board"),
                    (None, Notation::Marks) => ("row 1", "make the rows equally long; `#` pads a short one"),
                    (None, _) => ("row 1", "make the rows equally long"),
                };
                let cause = format!("{reading}{name} has {width} {cells}, but {model} has {wanted}");
                return Err(row.line.blame(cause).mend(mend).into());
            }
        }
    }
    marks.resize(geometry.size(), Mark::Outside);
    men.sort_unstable();
    let drawn: FxHashSet<_> = rows.iter().flat_map(|row| &row.cells).map(|cell| cell.text).collect();
    let mut drawn = Vec::from_iter(drawn);
    drawn.compact_sort_by(Ord::cmp);
    legend.refuse_ineffective(&drawn)?;
    let (board, closed) = (Board::drawn(geometry, marks), reader.closed);
    Ok(Drawing {
        board,
        men,
        kind_marks,
        closed,
        diagnostics: Diagnostics::default(),
        may_have_heading: false,
    })
}

fn row_name(row: &Row, number: usize) -> String {
    let line = row.line.number;
    if line == number { format!("row {number}") } else { format!("row {number} (line {line})") }
}

/// A cell of a drawing. Its row's number and its column count from 1 at the top left.
struct DrawnCell<'a> {
    row: &'a Row<'a>,
    number: usize,
    column: usize,
    token: Token<'a>,
}

impl DrawnCell<'_> {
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
}

struct Reader<'a> {
    notation: Notation,
    legend: &'a Legend,
    /// The first mark seen for an open cell. A second such mark is refused, since it may be meant to differ.
    open: Option<char>,
    /// The first letter seen for a knight, `N` or `S`.
    knight: Option<char>,
    closed: Vec<(char, Complaint)>,
}

impl Reader<'_> {
    fn meaning(&mut self, spot: &DrawnCell) -> Result<Meaning> {
        const OPEN: Meaning = Meaning::Cell(Mark::Open);
        if let Some(meaning) = self.legend.entry(spot.token.text) {
            return Ok(meaning.clone());
        }
        let Ok(symbol) = spot.token.text.parse::<char>() else {
            let mend = "give each cell one mark, or name this one in a legend; a matrix has 0 and 1";
            let refusal = || spot.blame("is not one mark", mend).into();
            return spot.token.text.is_empty().then_some(OPEN).ok_or_else(refusal);
        };
        let is_fen = self.notation == Notation::Fen;
        let man = springer(symbol)
            .filter(|_| is_fen || symbol == 'S')
            .map(|(piece, side)| Meaning::Chessman(piece, side));
        let usual = man.or_else(|| legend::usual(symbol));
        let knight =
            Some(symbol.to_ascii_uppercase()).filter(|&c| "SN".contains(c) && (is_fen || c == symbol));
        let (fault, mend) = match (self.notation, symbol, usual) {
            _ if knight.is_some_and(|letter| *self.knight.get_or_insert(letter) != letter) => {
                (TWO_KNIGHTS, "say which in a legend, as in `N=nightrider` or `N=knight`")
            }
            (Notation::Matrix, '0' | '1', _) if self.legend.renames_digits() => {
                ("is not in the legend, which renames the other digit", "name both, as in `0=open, 1=closed`")
            }
            (Notation::Matrix, '1', _) => return Ok(OPEN),
            (Notation::Matrix, '0', _) => return Ok(Meaning::Cell(Mark::Closed)),
            (Notation::Matrix, ..) if !symbol.is_ascii_digit() => (
                "is neither 0 nor 1",
                "a matrix has only 0 and 1; a legend such as `o=open` names other marks",
            ),
            (Notation::Fen, _, Some(man @ Meaning::Chessman(..))) => return Ok(man),
            (Notation::Fen, _, Some(Meaning::Cell(Mark::Only(piece)))) => {
                return Ok(Meaning::Chessman(piece, Side::Black));
            }
            (Notation::Fen, ..) => (
                "has no meaning in FEN",
                "FEN has the letters of pieces and the lengths of gaps; a drawing has no digits",
            ),
            (_, _, Some(OPEN)) if *self.open.get_or_insert(symbol) != symbol => (
                "is a second mark for open cells, and may be meant to differ",
                "use one mark for them, or name this one in a legend, as in `-=open` or `-=closed`",
            ),
            (_, _, Some(meaning)) => {
                if meaning == Meaning::Cell(Mark::Closed)
                    && self.closed.iter().all(|&(mark, _)| mark != symbol)
                {
                    self.closed.push((symbol, spot.blame("", "")));
                }
                return Ok(meaning);
            }
            (_, '0'..='9', _) => {
                ("is not a mark", "a matrix has only 0 and 1, and FEN is one line with `/` between the ranks")
            }
            _ => ("is not a mark", MARKS),
        };
        Err(spot.blame(fault, mend).into())
    }
}
