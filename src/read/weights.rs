//! Reads a matrix of whole numbers, in any form in which a matrix of 0 and 1 may come.

use super::legend::Legend;
use super::number::{Decimal, whole};
use super::paste::{self, Line, Page, too_large, truth};
use super::table::{Field, Record, Table, latex};
use super::{drawing, market};
use crate::error::{Complaint, Result};
use crate::problem::Board;
use crate::problem::limits::{CELLS, check_length};

/// The rows from the top, which may differ in length. A table with names takes the order of a `named` board.
pub(super) fn parse(text: &str, named: Option<&Board>) -> Result<Vec<Vec<u64>>> {
    check_length(text)?;
    let mut page = Page::whole(text, &mut Legend::of_regions())?;
    let rows = if market::begins(&page.body) {
        market::rows(&page.body, false, |value| value.first().map_or(Ok(1), whole))?
    } else if let Some(records) = latex::records(&page.body) {
        numbers(&arranged(Table::of_records(records?, &is_entry), named)?.rows)?
    } else if let Some(start) = list_start(&page.body) {
        numbers(&listed(&page.body[start..])?)?
    } else {
        if let [line] = page.body[..]
            && line.text.contains('/')
        {
            page.body = drawing::joined(line.text)?;
        }
        of_table(arranged(Table::of(&page, &is_entry)?, named)?)?
    };
    if rows.iter().all(Vec::is_empty) {
        return Err(Complaint::new("the matrix is empty").mend("write rows such as `1,2/3,4`").into());
    }
    Ok(rows)
}

fn is_entry(text: &str) -> bool {
    Decimal::parse(text).is_some() || truth(text).is_some()
}

/// The line at which a list of rows begins, if only titles come before it.
fn list_start(lines: &[Line]) -> Option<usize> {
    let start = lines.iter().position(|line| !paste::is_title(line.text, &Legend::default()))?;
    // R's labels `[1,]` and `[,1]` open no list.
    let is_labelled = |line: &Line| line.text.trim_start().starts_with("[1,] ") || line.text.contains("[,1]");
    (paste::begins_nested_list(lines[start].text) && !lines.iter().any(is_labelled)).then_some(start)
}

fn listed<'a>(lines: &[Line<'a>]) -> Result<Vec<Record<'a>>> {
    let rows = paste::nested_rows(lines, &mut Vec::new())?;
    let record = |row: paste::Row<'a>| {
        let field = |cell: &paste::Token<'a>| {
            let is_here = row.line.text[cell.at..].starts_with(cell.text);
            let span = cell.at..cell.at + if is_here { cell.text.len() } else { 0 };
            Field { text: cell.text.into(), line: row.line, span }
        };
        row.cells.iter().map(field).collect()
    };
    Ok(rows.into_iter().map(record).collect())
}

fn arranged<'a>(table: Table<'a>, named: Option<&Board>) -> Result<Table<'a>> {
    table.refuse_totals()?;
    match named {
        Some(board) => table.in_order_of(board),
        None => Ok(table),
    }
}

fn of_table(mut table: Table) -> Result<Vec<Vec<u64>>> {
    // A spreadsheet pads the short rows of a triangle.
    for row in &mut table.rows {
        row.truncate(row.iter().rposition(|field| !field.text.is_empty()).unwrap_or(0) + 1);
    }
    let rows = &table.rows[usize::from(has_size(&table.rows))..];
    let is_run = |row: &Record| row.len() == 1 && row[0].text.bytes().all(|digit| digit.is_ascii_digit());
    let long = rows.iter().map(|row| &row[0]).find(|field| field.text.len() > 1);
    let Some(long) = long.filter(|_| table.heading.is_empty() && rows.iter().all(is_run)) else {
        return numbers(rows);
    };
    // No number begins with 0, so such a run shows that each digit is an entry.
    if !rows.iter().any(|row| row[0].text.len() > 1 && row[0].text.starts_with('0')) {
        let complaint = long.blame("may be one number or a row of digits");
        return Err(complaint
            .mend("write `1,2/3,4` for rows of digits, or `[[12], [34]]` for a column")
            .into());
    }
    if rows.iter().map(|row| row[0].text.len()).sum::<usize>() > CELLS {
        return Err(too_large());
    }
    Ok(rows.iter().map(|row| row[0].text.bytes().map(|digit| u64::from(digit - b'0')).collect()).collect())
}

/// Whether the first row gives the size of the others, and is too short or too long to be one of them.
fn has_size(rows: &[Record]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let Some(width) = rest.first().map(Vec::len).filter(|&width| width != first.len()) else { return false };
    paste::sides(first[0].line.text) == Some([rest.len(), width]) && rest.iter().all(|row| row.len() == width)
}

fn numbers(rows: &[Record]) -> Result<Vec<Vec<u64>>> {
    if rows.iter().map(Vec::len).sum::<usize>() > CELLS {
        return Err(too_large());
    }
    // Where every entry has a point, it is a decimal point.
    let decimals = || rows.iter().flatten().filter_map(|field| Some((field, Decimal::parse(&field.text)?)));
    if let Some((field, _)) = decimals().find(|(_, number)| number.may_be_grouped())
        && (field.text.contains(',') || !decimals().all(|(_, number)| number.has_point()))
    {
        let complaint = field.blame("may have a decimal point, or a mark that parts thousands");
        return Err(complaint.mend("write it in plain digits").into());
    }
    let number =
        |field: &Field| truth(&field.text).map_or_else(|| whole(field), |digit| Ok(u64::from(digit == "1")));
    rows.iter().map(|row| row.iter().map(number).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::read::Setup;

    fn weights(text: &str) -> Result<Vec<Vec<u64>>> {
        parse(text, None)
    }

    #[test]
    fn names_say_which_cell_a_weight_or_a_region_is_for() {
        let board = || Setup::from_drawing(",cook,drive\nAnn,1,0\nBob,1,1").unwrap();
        let weighed = |text| board().weights(text)?.army("rooks")?.problem();
        for text in [
            ",drive,cook\nBob,4,3\nAnn,2,1",
            "who,Cook,Drive\nbob,3,4\nann,1,2",
            "drive,cook\n2,1\n4,3",
            "Job costs\n1 2\n3 4",
        ] {
            assert_eq!(weighed(text), weighed("1,2/3,4"), "{text}");
        }
        let complaint = weighed(",cook,drive\nAnn,1,2\nRob,3,4").unwrap_err().complaint();
        assert_eq!(complaint.cause.to_string(), "`Rob` in line 3 names no row of the board");
        let parted = |text| board().regions(text, 1)?.army("rooks")?.problem();
        assert_eq!(parted(",drive,cook\nBob,B,A\nAnn,.,A"), parted("A./AB"));
        assert!(parted(",drive,cook\nRob,B,A\nAnn,.,A").is_err());
    }

    #[test]
    fn every_form_gives_the_same_rows() {
        for text in [
            "[[1, 20, 3], [4, 0, 6]]",
            "Costs\nW = np.array([[ 1., 20.,  3.],\n  [ 4.,  0.,  6.]])",
            "[1 20 3; 4 0 6]",
            "1,20,3/4,0,6",
            "1 20 3 / 4 0 6",
            "\u{feff}1\t20\t3\r\n4\t0\t6\r\n",
            "sep=;\n1,0;20,0;3,0\n4,0;0,0;6,0",
            "1.000e+00 2.000e+01 3.000e+00\n4.000e+00 0.000e+00 6.000e+00",
            "1.000,20.000,3.000\n4.000,0.000,6.000",
            "Exercise 4\n\n2 3\n1 20 3\n4 0 6",
            "Costs,,,\n,,,\n,1,20,3\n,4,0,6",
            "   0   1  2\n0  1  20  3\n1  4   0  6",
            ",0,1,2\n0,1,20,3\n1,4,0,6",
            "     [,1] [,2] [,3]\n[1,]    1   20    3\n[2,]    4    0    6",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,20,3\n\"2\",4,0,6",
            "id,cook,drive,sing\n1,1,20,3\n2,4,0,6",
            "Name,0,1,2\nAnn,1,20,3\nBob,4,0,6",
            "cook,drive,sing\n1,20,3\n4,0,6",
            "who,cook,drive,sing\n\"Lee, Ann\",1,20,3\nBob,4,0,6",
            "          Job 1  Job 2  Job 3\nPerson 1      1     20      3\nPerson 2      4      0      6",
            "| | a | b | c |\n|---|---|---|---|\n| Ann | 1 | 20 | 3 |\n| Bob | 4 | 0 | 6 |",
            "+--------+\n| 1 20 3 |\n| 4  0 6 |\n+--------+",
            "2 1 20 3\n1 4 0 6\n  a b c",
            r"$W = \begin{pmatrix} 1 & 20 & 3 \\ 4 & 0 & 6 \end{pmatrix}$",
            "%%MatrixMarket matrix array real general\n2 3\n1\n4\n2e1\n0\n3\n6.0",
            "%%MatrixMarket matrix coordinate integer general\n2 3 5\n1 1 1\n1 2 20\n1 3 3\n2 1 4\n2 3 6",
        ] {
            assert_eq!(weights(text), Ok(vec![vec![1, 20, 3], vec![4, 0, 6]]), "{text}");
        }
    }

    #[test]
    fn no_row_of_numbers_is_dropped() {
        assert_eq!(weights("0,1\n5,6"), Ok(vec![vec![0, 1], vec![5, 6]]));
        assert_eq!(weights("2 2\n1 2\n3 4").map(|rows| rows.len()), Ok(3));
        assert_eq!(weights("1/1,2/1,2,3"), Ok(vec![vec![1], vec![1, 2], vec![1, 2, 3]]));
        assert_eq!(weights("1,2,3/1,2/1"), Ok(vec![vec![1, 2, 3], vec![1, 2], vec![1]]));
        assert_eq!(weights("0,\n0,5"), Ok(vec![vec![0], vec![0, 5]]));
        assert_eq!(weights("12/03"), Ok(vec![vec![1, 2], vec![0, 3]]));
        assert_eq!(weights("[[999999999999999999, 1e18]]"), Ok(vec![vec![10u64.pow(18) - 1, 10u64.pow(18)]]));
    }

    #[test]
    fn a_refusal_points_at_the_entry() {
        for (text, entry, cause) in [
            ("1,-2/3,4", "-2", "negative"),
            ("[[1, 2.5]]", "2.5", "whole"),
            ("1 1000000000000000001", "1000000000000000001", "10^18"),
            ("1 1e99999999999999999999", "1e99999999999999999999", "10^18"),
            ("1,1.23457E+11", "1.23457E+11", "rounded"),
            ("123/456", "123", "row of digits"),
            ("1.000;5\n2;3", "1.000", "thousands"),
            ("NA,NA\n1,2", "NA", "not a number"),
            ("1,two,3\n4,5,6", "two", "not a number"),
            ("1,,3\n4,5,6", "", "empty field"),
            (",x,Total\nAnn,1,1\nBob,2,2", "Total", "sums"),
            ("%%MatrixMarket matrix array real skew-symmetric\n2 2\n1", "skew-symmetric", "no weights"),
        ] {
            let Err(Error::Input(complaint)) = weights(text) else { panic!("{text}: {:?}", weights(text)) };
            let excerpt = complaint.excerpt.clone().unwrap();
            assert!(&excerpt.text[excerpt.span] == entry && complaint.cause.contains(cause), "{complaint}");
        }
    }
}
