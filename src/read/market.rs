//! Reads the Matrix Market exchange format: a banner, comments, a size, and then the entries.

use std::ops::Range;

use super::paste::{Line, too_large};
use super::scanner::Scanner;
use super::table::Field;
use crate::error::Result;
use crate::problem::limits::CELLS;

const BANNER: &str = "begin as in `%%MatrixMarket matrix coordinate pattern general`";

/// What the banner says of the entries.
#[derive(Clone, Copy)]
struct Banner {
    /// Whether each entry gives its row and column. Otherwise they run down each column in turn.
    has_places: bool,
    /// The numbers in a value: none in a pattern, and two if it is complex.
    parts: usize,
    is_mirrored: bool,
    /// Whether an entry's mirror image is its negative.
    is_skew: bool,
}

/// Whether the first line is a banner.
pub(super) fn begins(lines: &[Line]) -> bool {
    let word = lines.first().and_then(|line| line.text.split_whitespace().next()?.strip_prefix('%'));
    word.is_some_and(|word| word.trim_start_matches('%').eq_ignore_ascii_case("MatrixMarket"))
}

/// The rows from the top. `value` reads the numbers of one entry, and an absent entry is the default. A matrix
/// with complex or negated entries is refused unless it `may_be_signed`.
pub(super) fn rows<T: Clone + Default>(
    lines: &[Line],
    may_be_signed: bool,
    value: impl Fn(&[Field]) -> Result<T>,
) -> Result<Vec<Vec<T>>> {
    let banner = banner(lines[0], may_be_signed)?;
    let mut data =
        lines[1..].iter().filter(|line| !line.is_blank() && !line.text.trim_start().starts_with('%'));
    let missing = || lines[0].blame("no size follows the banner").mend("add the rows and columns");
    let size_line = *data.next().ok_or_else(missing)?;
    let size = match banner.has_places {
        true => words(size_line, 3, "the numbers of rows, columns and entries")?,
        false => words(size_line, 2, "the numbers of rows and columns")?,
    };
    let size = size.iter().map(|own| number(own, 0..usize::MAX, "a size")).collect::<Result<Vec<_>>>()?;
    let (height, width) = (size[0], size[1]);
    if height.max(1).saturating_mul(width.max(1)) > CELLS {
        return Err(too_large());
    }
    if banner.is_mirrored && height != width {
        let complaint =
            size_line.blame(format!("a symmetric matrix is square, but this is {height}×{width}"));
        return Err(complaint.mend("mend the size, or write `general` in the banner").into());
    }
    let top = |column| if banner.is_mirrored { column + usize::from(banner.is_skew) } else { 0 };
    let mut places = (0..width).flat_map(|column| (top(column)..height).map(move |row| [row, column]));
    let stated = size.get(2).copied().unwrap_or_else(|| places.clone().count());
    let found = data.clone().count();
    if found != stated {
        let cause = format!("line {} calls for {stated} entries, but {found} follow", size_line.number);
        return Err(size_line.blame(cause).mend("mend the size, and write one entry a line").into());
    }
    let mut rows = vec![vec![None; width]; height];
    for &line in data {
        let skipped = if banner.has_places { 2 } else { 0 };
        let form = ["a value", "a row and a column", "a row, a column and a value"];
        let fields = words(line, skipped + banner.parts, form[skipped.min(1 + banner.parts)])?;
        let [row, column] = match banner.has_places {
            true => [
                number(&fields[0], 1..height + 1, &format!("a row from 1 to {height}"))? - 1,
                number(&fields[1], 1..width + 1, &format!("a column from 1 to {width}"))? - 1,
            ],
            false => places.next().unwrap_or_default(),
        };
        let value = value(&fields[skipped..])?;
        if rows[row][column].replace(value.clone()).is_some() {
            let cause =
                format!("line {} repeats a cell, and may replace its entry or add to it", line.number);
            return Err(line
                .blame(cause)
                .mend("give each cell once, and one half of a symmetric matrix")
                .into());
        }
        if banner.is_mirrored {
            rows[column][row] = Some(value);
        }
    }
    Ok(rows.into_iter().map(|row| row.into_iter().map(Option::unwrap_or_default).collect()).collect())
}

fn banner(line: Line, may_be_signed: bool) -> Result<Banner> {
    let words =
        words(line, 5, "a banner of five words").map_err(|error| error.amended(|own| own.mend(BANNER)))?;
    let choice = |index: usize, choices: &[&str], unsigned: usize| {
        let word: &Field = &words[index];
        match choices.iter().position(|choice| word.text.eq_ignore_ascii_case(choice)) {
            Some(place) if place < unsigned || may_be_signed => Ok(place),
            Some(_) => {
                Err(word.blame("allows entries that are no weights").mend("give whole numbers from 0"))
            }
            None => Err(word.blame(&format!("is not one of {}", choices.join(", "))).mend(BANNER)),
        }
    };
    choice(1, &["matrix"], 1)?;
    let has_places = choice(2, &["coordinate", "array"], 2)? == 0;
    let parts = [0, 1, 1, 1, 1, 2]
        [choice(3, &["pattern", "integer", "unsigned-integer", "real", "double", "complex"], 5)?];
    let symmetry = choice(4, &["general", "symmetric", "hermitian", "skew-symmetric"], 3)?;
    if !has_places && parts == 0 {
        return Err(words[3].blame("gives no values, and an array has nothing else").mend(BANNER).into());
    }
    Ok(Banner { has_places, parts, is_mirrored: symmetry > 0, is_skew: symmetry == 3 })
}

/// The words of a line that must have this many, as `form` says.
fn words<'a>(line: Line<'a>, count: usize, form: &str) -> Result<Vec<Field<'a>>> {
    let mut scanner = Scanner::new(line.text);
    let word = || {
        scanner.skip_spaces();
        let start = scanner.at();
        (!scanner.take_while(|c| !c.is_whitespace()).is_empty())
            .then(|| Field::new(line, start..scanner.at()))
    };
    let words: Vec<_> = std::iter::from_fn(word).take(count + 1).collect();
    if words.len() != count {
        let complaint = line.blame(format!("line {} is not {form}", line.number));
        return Err(complaint.mend("mend the line, or the banner if it names another format").into());
    }
    Ok(words)
}

fn number(field: &Field, range: Range<usize>, name: &str) -> Result<usize> {
    let number = field.text.parse().ok().filter(|number| range.contains(number));
    let mend = "write whole numbers; Matrix Market counts rows and columns from 1";
    number.ok_or_else(|| field.blame(&format!("is not {name}")).mend(mend).into())
}
