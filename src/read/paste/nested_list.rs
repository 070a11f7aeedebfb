//! A matrix in brackets, as Python, NumPy, SageMath, Mathematica and MATLAB write it.

use super::words::digit;
use super::{Line, Row, Token, frame, multiple_boards, source_code, spacing, too_large};
use crate::error::Result;
use crate::problem::limits::CELLS;
use crate::read::scanner::Scanner;

const FORM: &str = "write a list of rows, as in `[[1, 0], [1, 1]]`";
const QUOTES: [char; 2] = ['"', '\''];

/// Whether the line opens a list of rows, or a list after at most a name and a constructor.
pub(in crate::read) fn begins(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    source_code::skip_name(&mut scanner);
    let is_called = source_code::eat_constructor(&mut scanner);
    let is_tuple = || {
        let mut ahead = scanner;
        ahead.eat_spaced("(")
            && (ahead.peek().is_some_and(|c| QUOTES.contains(&c)) || ahead.eat("(") && text.contains(','))
    };
    let is_list = scanner.rest().starts_with(['[', '{'])
        || is_tuple()
        || is_called && (scanner.is_done() || scanner.eat("("));
    is_list && !frame::is_boxed(text) || ["[[", "([", "{{"].iter().any(|start| text.contains(start))
}

/// The bracket that ends what this one begins.
pub(super) fn closer(opener: char) -> Option<char> {
    "[{(".find(opener).map(|index| [']', '}', ')'][index])
}

/// Reads the rows, which are the innermost lists or else the strings of one list. Errors in a row that is
/// wrapped over several lines point at its first line.
pub(in crate::read) fn rows<'a>(body: &[Line<'a>], notes: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
    let mut reader = Reader::default();
    for (index, &line) in body.iter().enumerate() {
        let mut scanner = Scanner::new(line.text);
        if index == 0 {
            source_code::skip_name(&mut scanner);
            reader.is_called = source_code::eat_constructor(&mut scanner);
        }
        reader.read(line, scanner)?;
        if reader.closers.len() == 1 && reader.depth == Some(1) && reader.is_open && index + 1 < body.len() {
            let cause = format!("the end of line {} may end a row or only wrap it", line.number);
            return Err(line.blame(cause).mend(FORM).into());
        }
    }
    if let Some(last) = body.last().filter(|_| !reader.closers.is_empty()) {
        return Err(last.blame("a list is never closed").mend(FORM).into());
    }
    if reader.depth == Some(1) && !reader.is_whole {
        multiple_boards::refuse_stacked(multiple_boards::blocks(body), |&line| line, notes)?;
        refuse_indents(body)?;
    }
    reader.refuse_neighbours()?;
    if reader.has_tuples && reader.rows.iter().all(|row| row.cells.len() == 2) {
        notes.push("read the pairs as the rows of a matrix, and not as squares".to_owned());
    }
    Ok(reader.rows)
}

/// Refuses uneven indents where each row is a list on its own line, because such a text is a drawing.
fn refuse_indents(body: &[Line]) -> Result<()> {
    let indent = |line: &Line| line.text.find('[');
    match body.iter().filter(|line| line.text.trim_start().starts_with('[')).collect::<Vec<_>>()[..] {
        [top, ref rest @ ..] => rest
            .iter()
            .find(|line| indent(line) != indent(top))
            .map_or(Ok(()), |&&line| Err(spacing::indented(line, *top).into())),
        [] => Ok(()),
    }
}

#[derive(Default)]
struct Reader<'a> {
    rows: Vec<Row<'a>>,
    cells: usize,
    closers: Vec<char>,
    /// How many lists have begun.
    lists: usize,
    /// How deep the cells lie.
    depth: Option<usize>,
    /// Whether the bracket of a constructor such as `array(` is still open.
    is_called: bool,
    /// Whether the next cell joins the last row.
    is_open: bool,
    /// Whether one flat list holds all the rows, as strings or between semicolons.
    is_whole: bool,
    has_strings: bool,
    has_tuples: bool,
    /// Whether a comma or a semicolon has come since the last cell.
    is_parted: bool,
    /// Whether some row begins without a comma or a semicolon before it, and whether some row begins with
    /// one.
    joints: [bool; 2],
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: Line<'a>, mut scanner: Scanner<'a>) -> Result<()> {
        loop {
            self.is_parted |= scanner.take_while(|c| c.is_whitespace() || c == ',').contains(',');
            let (at, level) = (scanner.at(), self.closers.len());
            let refuse = |cause: &str| Err(line.blame_at(at, cause).mend(FORM).into());
            let Some(symbol) = scanner.next_char() else { return Ok(()) };
            match symbol {
                '[' | '{' | '(' if level == 2 => return refuse("the lists are nested more than two deep"),
                '[' | '{' | '(' if self.is_open => return refuse("a list stands among the cells of a row"),
                '[' | '{' | '(' if self.is_whole || level == 0 && self.depth == Some(2) => {
                    return refuse("a second board begins");
                }
                '[' | '{' | '(' => {
                    self.closers.extend(closer(symbol));
                    self.lists += 1;
                    self.has_tuples |= symbol == '(' && level == 1;
                    if scanner.rest().trim_start().starts_with([']', '}', ')']) {
                        return refuse("this list is empty");
                    }
                }
                ')' if level == 0 && self.is_called => self.is_called = false,
                ']' | '}' | ')' if self.closers.pop() != Some(symbol) => {
                    return refuse("this bracket closes nothing");
                }
                ']' | '}' | ')' => self.is_open = false,
                ';' if self.is_open && self.lists > level => return refuse("a second board begins"),
                ';' => {
                    (self.is_whole, self.is_open, self.is_parted) =
                        (self.is_whole || self.is_open, false, true)
                }
                _ if self.lists == 0 => return refuse("this comes before the list, and may change it"),
                _ if level == 0 && line.text[at..].starts_with("dtype=") => {
                    scanner.take_while(|c| c != ')');
                }
                _ if level == 0 => return refuse("this follows the list, and may change it"),
                _ if *self.depth.get_or_insert(level) != level => {
                    return refuse("this cell is not as deep in the lists as the others");
                }
                _ => {
                    if QUOTES.contains(&symbol) {
                        scanner.take_while(|c| c != symbol);
                    }
                    scanner.take_while(|c| !c.is_whitespace() && !",;[]{}()".contains(c));
                    self.take(line, Token { text: scanner.since(at), at })?;
                }
            }
        }
    }

    /// Takes a cell, or a string that is a row.
    fn take(&mut self, line: Line<'a>, Token { text: word, at }: Token<'a>) -> Result<()> {
        if ["...", "…"].contains(&word) {
            let complaint = line.blame_at(at, "the matrix was printed with cells left out");
            return Err(complaint.mend("print all of it, as with NumPy's `tolist()`").into());
        }
        let bare = QUOTES.iter().find_map(|&quote| word.strip_prefix(quote)?.strip_suffix(quote));
        let string = bare.filter(|bare| self.depth == Some(1) && bare.chars().nth(1).is_some());
        if self.cells > 0 && self.has_strings != string.is_some() || string.is_some() && self.lists > 1 {
            let complaint = line.blame_at(at, "the list has both whole rows and single cells");
            return Err(complaint.mend("write one list of strings, all equally long").into());
        }
        self.cells += string.map_or(1, |string| string.chars().count());
        if self.cells > CELLS {
            return Err(too_large());
        }
        if !self.is_open {
            self.joints[usize::from(self.is_parted)] |= !self.rows.is_empty();
            self.rows.push(Row { line, cells: Vec::new() });
        }
        (self.is_open, self.has_strings, self.is_parted) = (string.is_none(), string.is_some(), false);
        self.is_whole |= self.has_strings;
        let Some(row) = self.rows.last_mut() else { return Ok(()) };
        if let Some(string) = string {
            row.cells.extend(Token { text: string, at: at + 1 }.characters());
        } else {
            // An error in a cell on a later line points at the end of the row's first line.
            let at = if row.line.number == line.number { at } else { row.line.text.len() };
            let text = digit(word).or(bare.filter(|bare| !bare.is_empty())).unwrap_or(word);
            row.cells.push(Token { text, at });
        }
        Ok(())
    }

    /// Refuses several matrices side by side. SageMath prints them with commas between the matrices but not
    /// between their rows.
    fn refuse_neighbours(&self) -> Result<()> {
        let is_level = |pair: &&[Row]| pair[0].line.number == pair[1].line.number;
        let [lacks_comma, has_comma] = self.joints;
        match self.rows.windows(2).find(is_level) {
            Some([_, row]) if lacks_comma && !self.rows.windows(2).all(|pair| is_level(&pair)) => {
                Err(multiple_boards::beside(row.line, row.cells[0].at).into())
            }
            _ if lacks_comma && has_comma => {
                let complaint = self.rows[0]
                    .line
                    .blame("commas part only some of the rows, so they may be several boards");
                Err(complaint.mend("keep one board, with a comma after every row or after none").into())
            }
            _ => Ok(()),
        }
    }
}
