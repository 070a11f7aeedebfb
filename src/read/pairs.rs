//! A board as pairs of numbers that name its open cells, in an order and from an origin that the user states.

use super::diagnostics::Diagnostics;
use super::drawing::{self, Drawing};
use super::legend::Legend;
use super::number::{Decimal, whole};
use super::paste::{self, Line, Page, Row, Token, too_large};
use super::scanner::{Scanner, blame};
use super::table::{Field, Record, Table};
use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::limits::CELLS;
use crate::problem::quote;

const FORM: &str = "write pairs in brackets, as in `(1,2), (2,1)`, or one on each line";
const BRACKETS: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['⟨', '⟩']];

#[derive(Clone, Copy, PartialEq, Eq)]
struct Order {
    is_column_first: bool,
    /// `y` counts from the bottom, and rows from the top.
    is_upward: bool,
}

impl Order {
    fn named(names: [&str; 2]) -> Option<Self> {
        let (is_column_first, is_upward) =
            match names.map(|name| name.trim().to_ascii_lowercase()).each_ref().map(String::as_str) {
                ["row", "col" | "column"] => (false, false),
                ["col" | "column", "row"] => (true, false),
                ["x", "y"] => (true, true),
                ["y", "x"] => (false, true),
                _ => return None,
            };
        Some(Self { is_column_first, is_upward })
    }
}

/// The pairs as they are written.
struct List<'a> {
    /// The rows and columns, if the text begins with them, as in `4x4:`.
    size: Option<[u128; 2]>,
    /// A table of records with two fields each.
    table: Table<'a>,
}

pub(super) fn parse(text: &str, order: &str, from: Option<u64>) -> Result<Drawing> {
    let Some(named) = order.split_once(',').and_then(|(first, second)| Order::named([first, second])) else {
        let cause = phrase![quote(order), " is not a value for ", field("cells")];
        return Err(blame(order, 0..order.len(), cause)
            .mend("write `row,col`, `col,row`, `x,y` or `y,x`")
            .into());
    };
    let List { size, table } = list(text)?;
    refuse_heading(&table.heading, named, order)?;
    let pairs =
        table.rows.iter().map(|pair| Ok([whole(&pair[0])?, whole(&pair[1])?])).collect::<Result<Vec<_>>>()?;
    let from = origin(&table.rows, &pairs, from)?;
    if size.is_none() {
        refuse_bare_size(&table, &pairs, from)?;
    }
    // A place is how far a cell lies along the rows, and along the columns.
    let place = |&[first, second]: &[u64; 2]| {
        (if named.is_column_first { [second, first] } else { [first, second] })
            .map(|own| u128::from(own - from))
    };
    let span = |axis: usize| pairs.iter().map(|pair| place(pair)[axis] + 1).max().unwrap_or(0);
    let [height, width] = size.unwrap_or([span(0), span(1)]);
    if height.max(1).saturating_mul(width.max(1)) > CELLS as u128 {
        return Err(too_large());
    }
    let line = Line { number: 1, text: "" };
    let closed = || Row { line, cells: vec![Token { text: "#", at: 0 }; width as usize] };
    let mut rows: Vec<_> = (0..height).map(|_| closed()).collect();
    for (pair, [along, column]) in table.rows.iter().zip(pairs.iter().map(place)) {
        if along >= height || column >= width {
            let entry = &pair[usize::from((along >= height) == named.is_column_first)];
            let complaint = entry.blame(&format!("lies off the {height}×{width} board"));
            return Err(complaint.mend("mend the pair or the size, which is rows by columns").into());
        }
        let row = if named.is_upward { height - 1 - along } else { along };
        rows[row as usize].cells[column as usize].text = ".";
    }
    let mut diagnostics = Diagnostics::default();
    paste::check_above_list(&table.titles, &rows, &mut diagnostics)?;
    diagnostics.notes.extend(paste::note_on_titles(&table.titles));
    diagnostics.notes.extend(size.is_none().then(|| {
        format!(
            "read the pairs on a {height}×{width} board; a size such as `9x9:` before them gives a larger one"
        )
    }));
    Ok(Drawing { diagnostics, closed: Vec::new(), ..drawing::read(&rows, &Legend::default())? })
}

/// If a text that is no board is a list of pairs, the refusal says how to read it as one.
pub(super) fn suggest(text: &str, error: Error) -> Error {
    let is_pairs = |List { table, .. }| {
        table.labels.is_empty() && table.rows.iter().flatten().all(|entry| whole(entry).is_ok())
    };
    if !matches!(error, Error::Input(_)) || !list(text).is_ok_and(is_pairs) {
        return error;
    }
    error.amended(|complaint| {
        let cells = |order| field("cells").with(order);
        let earlier = complaint.mend.clone().map(|mend| phrase![mend, "; "]).unwrap_or_default();
        complaint.mend(phrase![
            earlier,
            "if the pairs name cells, add ",
            cells("row,col"),
            " or ",
            cells("x,y")
        ])
    })
}

/// The number of the first row and column. Only a 0 can show it.
fn origin(records: &[Record], pairs: &[[u64; 2]], from: Option<u64>) -> Result<u64> {
    let zero = records.iter().flatten().zip(pairs.iter().flatten()).find(|(_, value)| **value == 0);
    let choice = |number: &str| field("from").with(number);
    match (from, zero) {
        (Some(0), _) | (None, Some(_)) => Ok(0),
        (Some(1), None) => Ok(1),
        (Some(1), Some((entry, _))) => {
            let complaint = entry.blame("lies off the board, since the pairs count from 1");
            Err(complaint.mend(phrase!["mend the pair, or write ", choice("0")]).into())
        }
        (Some(other), _) => {
            let cause = phrase![format!("`{other}` is not a value for "), field("from")];
            Err(Complaint::new(cause).mend("write 0 or 1").into())
        }
        (None, None) => {
            let complaint = Complaint::new("the pairs may count from 0 or from 1").about("from");
            Err(complaint.mend(phrase!["say which, with ", choice("0"), " or ", choice("1")]).into())
        }
    }
}

/// Refuses a first line of two bare numbers within which all the later pairs lie, since it may be the size.
fn refuse_bare_size(table: &Table, pairs: &[[u64; 2]], from: u64) -> Result<()> {
    let [first, rest @ ..] = pairs else { return Ok(()) };
    let line = table.rows[0][0].line;
    let is_bare = table.heading.is_empty() && paste::sides(line.text).is_some();
    let fit =
        |sides: [u64; 2]| rest.iter().all(|pair| pair[0] - from < sides[0] && pair[1] - from < sides[1]);
    if is_bare && !rest.is_empty() && (fit(*first) || fit([first[1], first[0]])) {
        let cause = format!("line {} may be a cell, or the size of the board", line.number);
        let mend = format!("write a size as `{}x{}:`; move a cell down the list", first[0], first[1]);
        return Err(line.blame(cause).mend(mend).into());
    }
    Ok(())
}

/// Refuses a heading that names another order.
fn refuse_heading(heading: &[Field], order: Order, name: &str) -> Result<()> {
    let [first, second] = heading else { return Ok(()) };
    if Order::named([&first.text, &second.text]).is_some_and(|own| own != order) {
        let cause = format!("line {} gives the pairs another order than {}", first.line.number, quote(name));
        let own = field("cells").with(format!("{},{}", first.text, second.text));
        return Err(first.line.blame(cause).mend(phrase!["write ", own, ", or mend the heading"]).into());
    }
    Ok(())
}

fn list(text: &str) -> Result<List<'_>> {
    let mut page = Page::whole(text, &mut Legend::of_regions())?;
    let is_title = |line: &&Line| {
        !line.text.starts_with(|c: char| c.is_ascii_digit())
            && paste::is_title(line.text, &Legend::default())
            && !opens_list(line.text)
    };
    let titles = page.body.iter().take_while(is_title).count().min(page.body.len().saturating_sub(1));
    let size = page.body.get_mut(titles).and_then(|line| {
        let mut scanner = Scanner::new(line.text);
        paste::stated_size(&mut scanner).inspect(|_| line.text = scanner.rest())
    });
    let (above, body) = page.body.split_at(titles);
    let is_joined =
        matches!(body, [line] if line.text.contains('/') || line.text.matches([';', ',']).count() > 1);
    let first = body.iter().find(|line| !line.is_blank());
    // R labels the rows of a matrix `[1,]`.
    let is_labelled = body.last().is_some_and(|line| line.text.contains(",] "));
    let table = if is_joined || first.is_some_and(|line| opens_list(line.text)) && !is_labelled {
        Table { titles: above.to_vec(), rows: bracketed(body)?, ..Table::default() }
    } else {
        Table::of(&page, &|text| Decimal::parse(text).is_some())?
    };
    if let Some(odd) = table.rows.iter().find(|record| record.len() != 2) {
        let (line, numbers) = (odd[0].line, if odd.len() == 1 { "entry" } else { "entries" });
        let end =
            odd.iter().rfind(|entry| entry.line.number == line.number).map_or(0, |entry| entry.span.end);
        let cause = format!("a pair in line {} has {} {numbers}", line.number, odd.len());
        return Err(blame(line.text, odd[0].span.start..end, cause).on_line(line.number).mend(FORM).into());
    }
    if table.rows.is_empty() && size.is_none() {
        return Err(Complaint::new("the list of pairs is empty").mend(FORM).into());
    }
    Ok(List { size, table })
}

/// Consumes what a program prints before a list, and says whether that opens a bracket.
fn skip_code(scanner: &mut Scanner) -> bool {
    paste::skip_name(scanner);
    paste::eat_constructor(scanner) || scanner.eat("set(") || scanner.eat("frozenset(")
}

fn opens_list(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    skip_code(&mut scanner)
        || scanner.rest().trim_start_matches(['$', '\\', '"']).starts_with(BRACKETS.map(|own| own[0]))
}

/// The runs of numbers that brackets, semicolons or `/` part. A line's end parts them too, after two numbers.
fn bracketed<'a>(lines: &[Line<'a>]) -> Result<Vec<Record<'a>>> {
    let (mut records, mut record, mut closers) = (Vec::new(), Record::new(), Vec::new());
    let is_gap = |c: char| c.is_whitespace() || ",$\\\"".contains(c);
    let is_bound = |c: char| ";/".contains(c) || BRACKETS.as_flattened().contains(&c);
    for (index, &line) in lines.iter().enumerate() {
        let mut scanner = Scanner::new(line.text);
        closers.extend((index == 0 && skip_code(&mut scanner)).then_some(')'));
        loop {
            scanner.take_while(is_gap);
            let start = scanner.at();
            // NumPy prints its own integers as `np.int64(3)`.
            let wrapped = scanner.attempt(|ahead| {
                (ahead.eat("np.int") && ahead.natural().is_some() && ahead.eat("(")).then_some(())?;
                let start = ahead.at();
                ahead.natural()?;
                Some(start..ahead.at()).filter(|_| ahead.eat(")"))
            });
            if wrapped.is_some() || !scanner.take_while(|c| !is_gap(c) && !is_bound(c)).is_empty() {
                let entry = Field::new(line, wrapped.unwrap_or(start..scanner.at()));
                record.extend((!entry.text.starts_with("dtype=")).then_some(entry));
            } else {
                let symbol = scanner.next_char();
                if record.len() > usize::from(symbol.is_none()) {
                    records.push(std::mem::take(&mut record));
                }
                let Some(symbol) = symbol else { break };
                match BRACKETS.iter().find(|own| own.contains(&symbol)) {
                    Some(&[open, close]) if symbol == open => closers.push(close),
                    Some(_) if closers.pop() != Some(symbol) => {
                        return Err(line.blame_at(start, "this bracket closes nothing").mend(FORM).into());
                    }
                    _ => {}
                }
            }
            if records.len().max(record.len()).max(closers.len()) > CELLS {
                return Err(too_large());
            }
        }
    }
    if let Some(last) = lines.last().filter(|_| !closers.is_empty()) {
        return Err(last.blame("a list is never closed").mend("add the closing bracket").into());
    }
    records.extend((!record.is_empty()).then_some(record));
    Ok(records)
}

#[cfg(test)]
mod tests {
    use crate::error::Result;
    use crate::read::Setup;

    fn drawn(text: &str, order: &str, from: Option<u64>) -> Result<String> {
        Ok(Setup::from_cells(text, order, from)?.own_army()?.problem()?.start().diagram())
    }

    #[test]
    fn pairs_come_in_any_brackets_or_one_a_line() {
        for text in [
            "{{0,0},{0,2},{1,1}}",
            "(0, 0) (0, 2) (1, 1)",
            "0 0\n0 2\n1 1\n",
            "0,0;0,2;1,1",
            "0,0/0,2/1,1",
            "[0 0\n0 2\n1 1]",
            "Cells\nrow,col\n0,0\n0,2\n1,1\n1,1",
            "     row col\n[1,]   0   0\n[2,]   0   2\n[3,]   1   1",
            "B = array([[0., 0.],\n  [0., 2.],\n  [1., 1.]], dtype=float32)",
            "[(np.int64(0), np.int64(0)), (0,\n 2), (1, 1)]",
            r"$\{(0,0), (0,2), (1,1)\}$",
        ] {
            assert_eq!(drawn(text, "row,col", None), Ok(".#.\n#.#".into()), "{text}");
        }
    }

    #[test]
    fn rows_count_from_the_top_and_y_from_the_bottom() {
        assert_eq!(drawn("(1,1),(1,2)", "row,col", Some(1)), Ok("..".into()));
        assert_eq!(drawn("(1,1),(1,2)", "row,col", Some(0)), Ok("###\n#..".into()));
        assert_eq!(drawn("(1,1),(3,2)", "x,y", Some(1)), Ok("##.\n.##".into()));
        assert_eq!(drawn("col,row\n1,1\n3,2", "col,row", Some(1)), Ok(".##\n##.".into()));
        assert_eq!(drawn("(1,1),(2,3)", "y,x", Some(1)), Ok("##.\n.##".into()));
        assert_eq!(drawn("2x3: (1,1)", "X, Y", Some(1)), Ok("###\n.##".into()));
        assert_eq!(drawn("2x3: (1,1)", "row,col", Some(1)), Ok(".##\n###".into()));
    }

    #[test]
    fn faults_are_pointed_at() {
        for (text, from, place, cause) in [
            ("(1,0)", Some(1), "0", "count from 1"),
            ("2x2: (1,3)", Some(1), "3", "off the 2×2 board"),
            ("[[0,1,2],[0,1,2]]", None, "0,1,2", "3 entries"),
            ("(0,-1)", None, "-1", "negative"),
            ("(0,1]", None, "]", "closes nothing"),
            ("3 3\n1 1\n2 3", Some(1), "3 3", "or the size"),
            ("4,4\n0,0\n3,3", None, "4,4", "or the size"),
            ("col,row\n0,1", None, "col,row", "another order"),
        ] {
            let complaint = drawn(text, "row,col", from).unwrap_err().complaint();
            let excerpt = complaint.excerpt.clone().unwrap();
            assert!(&excerpt.text[excerpt.span] == place && complaint.cause.contains(cause), "{complaint}");
        }
        assert_eq!(drawn("(1,2)", "x,y", None).unwrap_err().complaint().field, Some("from"));
        assert_eq!(drawn("(1,2)", "x,z", Some(1)).unwrap_err().complaint().field, Some("cells"));
        assert_eq!(drawn("(0,99999999999)", "x,y", None).unwrap_err().sort(), "limit");
    }

    #[test]
    fn a_refusal_of_pairs_as_a_matrix_names_the_option() {
        for text in ["{{1,1},{2,1}}", "[(0,2),(1,0)]", "1 3\n3 1\n2 2", "(1,2),(2,1)"] {
            let mend = Setup::parse(text).unwrap_err().complaint().mend.unwrap();
            assert!(mend.contains("`cells: row,col`"), "{text}: {mend}");
        }
    }
}
