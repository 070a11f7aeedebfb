//! Reads published terms: a b-file, a list of terms, or the DATA of an entry of the OEIS in any of its forms.

use std::collections::BTreeMap;
use std::ops::Range;

use super::scanner::blame;
use crate::error::{Complaint, Error, Phrase, Result};
use crate::problem::limits::{check_length, exceeded};
use crate::problem::quote;

const MOST_TERMS: usize = 1 << 20;
const FORMS: &str =
    "write an index and a term on each line, or terms with commas between them; `#` begins a comment";

/// The terms of a text. There is at least one.
pub(crate) struct Published {
    text: String,
    /// The bytes of each term in the text, by its index. A list counts from 0 until it is given its offset.
    terms: BTreeMap<i128, Range<usize>>,
    /// Whether the text itself gives the indices.
    pub has_indices: bool,
}

/// One of the [`Published`] terms.
#[derive(Clone, Copy)]
pub(crate) struct PublishedTerm<'a> {
    text: &'a str,
    /// In decimal, with no leading zero, so that equal numbers have equal texts.
    pub digits: &'a str,
}

impl PublishedTerm<'_> {
    /// A complaint that points at the term.
    pub fn blame(self, cause: impl Into<Phrase>) -> Complaint {
        point(self.text, self.digits, cause)
    }
}

impl Published {
    pub fn parse(text: &str) -> Result<Self> {
        check_length(text)?;
        let Lines { rows, offset } = Lines::read(text)?;
        let is_b_file = is_b_file(&rows);
        let terms = if is_b_file { b_file(text, &rows) } else { list(text, &rows, offset.unwrap_or(0)) }?;
        if terms.is_empty() {
            return Err(Complaint::new("there are no terms to compare with").mend(FORMS).into());
        }
        Ok(Self { text: text.to_owned(), terms, has_indices: is_b_file || offset.is_some() })
    }

    /// Gives a list that has no indices its first one.
    pub fn begin_at(&mut self, offset: i128) {
        if !std::mem::replace(&mut self.has_indices, true) {
            self.terms = (offset..).zip(std::mem::take(&mut self.terms).into_values()).collect();
        }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    /// The least index and the greatest.
    pub fn ends(&self) -> [i128; 2] {
        [self.terms.keys().next(), self.terms.keys().next_back()].map(|end| end.copied().unwrap_or(0))
    }

    pub fn get(&self, index: i128) -> Option<PublishedTerm<'_>> {
        self.terms
            .get(&index)
            .map(|span| PublishedTerm { text: &self.text, digits: &self.text[span.clone()] })
    }
}

/// The lines that hold numbers, and the offset that an entry states.
struct Lines<'a> {
    rows: Vec<Row<'a>>,
    offset: Option<i128>,
}

struct Row<'a> {
    line: &'a str,
    numbers: Vec<&'a str>,
    /// Whether commas or semicolons part the numbers, and not spaces.
    has_commas: bool,
    /// Whether a label, a bracket or dots show that these are terms of a list.
    is_listed: bool,
    /// Whether it ends with a comma.
    goes_on: bool,
}

impl<'a> Lines<'a> {
    fn read(text: &'a str) -> Result<Self> {
        let (mut rows, mut offset, mut numbers) = (Vec::new(), None, 0);
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let line = without_comment(line).trim();
            let (label, rest) = label(line);
            match label {
                // An entry's offset has a second number, which only orders the entries.
                _ if label == "%O" || label.eq_ignore_ascii_case("offset") => {
                    offset = Some(index(text, rest.split(',').next().unwrap_or_default().trim())?);
                }
                _ if label.starts_with('%') && !["%S", "%T", "%U"].contains(&label) => {}
                _ if line.starts_with("```") || rows.is_empty() && is_heading(rest) => {}
                _ => {
                    let row = Row::read(text, rest, !label.is_empty(), 2 * MOST_TERMS - numbers)?;
                    numbers += row.numbers.len();
                    rows.extend((!row.numbers.is_empty()).then_some(row));
                }
            }
        }
        Ok(Self { rows, offset })
    }
}

/// A spreadsheet's error stands for a lost number, so it begins no comment.
fn without_comment(line: &str) -> &str {
    const ERRORS: [&str; 7] = ["#REF!", "#VALUE!", "#NUM!", "#DIV/0!", "#NAME?", "#NULL!", "#N/A"];
    let (before, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
    if ERRORS.iter().any(|error| comment.starts_with(error)) { line } else { before }
}

/// Parts a line into its label and the rest. The labels are those of the OEIS: `DATA`, `OFFSET`, a tag such as
/// `%S` with the entry's number, or that number alone.
fn label(line: &str) -> (&str, &str) {
    fn first_word(line: &str) -> (&str, &str) {
        let (word, rest) = line.split_at(line.find([' ', '\t', ':', ',']).unwrap_or(line.len()));
        (word, rest.trim_start_matches([' ', '\t', ':', ',']))
    }
    let is_entry = |word: &str| word.len() == 7 && word.strip_prefix('A').is_some_and(is_natural);
    match first_word(line) {
        (tag, rest) if tag.starts_with('%') => match first_word(rest) {
            (entry, rest) if is_entry(entry) => (tag, rest),
            _ => (tag, rest),
        },
        (word, rest) if is_entry(word) || ["data", "offset"].contains(&&*word.to_ascii_lowercase()) => {
            (word, rest)
        }
        _ => ("", line),
    }
}

/// Whether a line is a title or names the columns, as `n,a(n)` does. No word of it may pass for a term.
fn is_heading(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric());
    line.contains(char::is_alphabetic) && !words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

impl<'a> Row<'a> {
    fn read(text: &str, line: &'a str, has_label: bool, room: usize) -> Result<Self> {
        // On an entry's page, the links to its other views follow the terms.
        let bare = line.split("(list;").next().unwrap_or_default().trim_end();
        let bare = bare.trim_start_matches(['[', '{']).trim_end_matches([']', '}', '.', '…']).trim();
        let comma = [';', ','].into_iter().find(|&comma| bare.contains(comma) && !has_inner_tab(bare));
        let is_separator = |c: char| comma.map_or(c.is_whitespace(), |comma| c == comma);
        let words = bare.trim_end_matches(|c: char| is_separator(c) || c.is_whitespace()).split(is_separator);
        let mut numbers = Vec::new();
        for word in words.map(str::trim).filter(|word| !word.is_empty() || comma.is_some()) {
            let word = word.trim_matches('"');
            if word.is_empty() && !bare.contains(char::is_alphanumeric) {
                continue;
            }
            if numbers.len() == room {
                return Err(too_many());
            }
            numbers.push(integer(text, word)?);
        }
        let is_listed = has_label || bare.len() < line.len();
        Ok(Self {
            line,
            numbers,
            has_commas: comma.is_some(),
            is_listed,
            goes_on: bare.ends_with(is_separator),
        })
    }
}

/// Whether a tab parts two numbers, so that any comma lies within a number.
fn has_inner_tab(line: &str) -> bool {
    line.match_indices('\t').any(|(at, _)| line[..at].ends_with(|c: char| c.is_ascii_digit()))
}

/// A first line of two numbers begins a b-file, unless something shows that it is part of a list.
fn is_b_file(rows: &[Row]) -> bool {
    let counts_up = |pair: &[Row]| {
        let [a, b] = [&pair[0], &pair[1]].map(|row| row.numbers[0].parse::<i64>().ok());
        pair[1].numbers.len() == 2 && a.zip(b).is_some_and(|(a, b)| a.checked_add(1) == Some(b))
    };
    match rows {
        [first, ..] if first.numbers.len() != 2 || first.is_listed => false,
        [only] => !only.has_commas,
        [first, ..] => !first.goes_on || rows.windows(2).all(counts_up),
        [] => false,
    }
}

fn b_file(text: &str, rows: &[Row]) -> Result<BTreeMap<i128, Range<usize>>> {
    let mut terms = BTreeMap::new();
    for row in rows {
        let [place, term] = row.numbers[..] else {
            return Err(point(text, row.line, "this line is not an index and a term").mend(FORMS).into());
        };
        if terms.insert(index(text, place)?, span(text, term)).is_some() {
            let complaint = point(text, place, format!("the index {place} comes twice"));
            return Err(complaint.mend("give each index one line").into());
        }
    }
    Ok(terms)
}

fn list(text: &str, rows: &[Row], offset: i128) -> Result<BTreeMap<i128, Range<usize>>> {
    // Lines of several numbers that no comma joins may be a table, whose first columns are indices.
    let is_joined = |pair: &&[Row]| {
        pair[0].goes_on
            || pair.iter().all(|row| row.is_listed)
            || pair.iter().all(|row| row.numbers.len() == 1)
    };
    if let Some(pair) = rows.windows(2).find(|pair| !is_joined(pair)) {
        let row = if pair[0].numbers.len() > 1 { &pair[0] } else { &pair[1] };
        let complaint = point(text, row.line, "this line may be a row of a table, or a part of a list");
        return Err(complaint
            .mend("keep only an index and a term on each line, or end each line with a comma")
            .into());
    }
    let terms = rows.iter().flat_map(|row| &row.numbers);
    if terms.clone().count() > MOST_TERMS {
        return Err(too_many());
    }
    Ok((offset..).zip(terms.map(|term| span(text, term))).collect())
}

fn too_many() -> Error {
    exceeded(Complaint::new("there are too many terms"), MOST_TERMS, "terms")
}

fn is_natural(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The word, if it is an integer as the OEIS writes them.
fn integer<'a>(text: &str, word: &'a str) -> Result<&'a str> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if is_natural(digits) && (word == "0" || !digits.starts_with('0')) {
        return Ok(word);
    }
    let is_figures = |c: char| c.is_ascii_digit() || c.is_whitespace() || "+-.,'Ee".contains(c);
    let complaint = match word {
        "" => point(text, word, "a term is missing here").mend(FORMS),
        _ if word.chars().all(is_figures) => point(text, word, format!("{} is not a term", quote(word)))
            .mend("write every digit, with no leading zero, point, exponent or separator of thousands"),
        _ => point(text, word, format!("{} is not a term", quote(word))).mend(FORMS),
    };
    Err(complaint.into())
}

fn index(text: &str, word: &str) -> Result<i128> {
    let refusal = |_| point(text, word, format!("{} is not an index", quote(word))).mend(FORMS).into();
    word.parse::<i64>().map(i128::from).map_err(refusal)
}

/// Where a slice of the text lies in it.
fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A complaint that points at a slice of one line of the text.
fn point(text: &str, part: &str, cause: impl Into<Phrase>) -> Complaint {
    let Range { start, end } = span(text, part);
    let before = &text[..start];
    let first = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let last = text[end..].find(['\n', '\r']).map_or(text.len(), |at| end + at);
    let number = 1 + before.matches('\n').count().max(before.matches('\r').count());
    blame(&text[first..last], start - first..end - first, cause).on_line(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first index, if the text gives one, and the terms.
    fn read(text: &str) -> (Option<i128>, Vec<String>) {
        let published = Published::parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let [first, last] = published.ends();
        let terms = (first..=last).filter_map(|index| Some(published.get(index)?.digits.to_owned()));
        (published.has_indices.then_some(first), terms.collect())
    }

    #[test]
    fn every_form_gives_the_same_terms() {
        let terms = || ["2", "10", "4"].map(String::from).to_vec();
        for text in [
            "4 2\n5 10\n6 4\n",
            "\u{feff}# A000170\r\n\r\n4 2 \r\n 5\t10\r\n6  4 # six\r\n",
            "4 2\r5 10\r6 4",
            "```text\n4 2\n5 10\n6 4\n```\n",
            "n,a(n)\n4,2\n5,10\n6,4\n,\n",
            "\"n\";\"a(n)\"\n\"4\";\"2\";\n\"5\";\"10\";\n\"6\";\"4\";\n",
            "6 4\n5 10\n4 2\n",
            "%I A000170 M1958\n%S A000170 2,10,\n%T A000170 4\n%N A000170 8 queens\n%O A000170 4,2\n%o A000170 x=1\n",
            "DATA\n2, 10, 4\n(list; graph; refs)\nOFFSET 4,1",
            "Data: 2, 10, 4\nOffset: 4",
        ] {
            assert_eq!(read(text), (Some(4), terms()), "{text:?}");
        }
        for text in [
            "2, 10, 4",
            "2 10 4",
            "2\n10\n4\n",
            "2, 10,\n4",
            "[2, 10, 4]",
            "{2,10,\n 4}",
            "2, 10, 4, ...",
            "A000170 ,2,10,4,",
        ] {
            assert_eq!(read(text), (None, terms()), "{text:?}");
        }
        assert_eq!(read("8 92"), (Some(8), vec!["92".into()]));
        assert_eq!(read("8, -1"), (None, vec!["8".into(), "-1".into()]));
    }

    #[test]
    fn a_refusal_points_at_its_line_and_word() {
        for (text, line, fault) in [
            ("1 1\n2 x\n", 2, "x"),
            ("1 1\r\n2\r\n3 5", 2, "2"),
            ("1 1\n2 2\n2 3", 3, "2"),
            ("1 1\n10 1,024", 2, "10 1"),
            ("1\t1\n10\t1,024", 2, "1,024"),
            ("1, 1,024", 1, "024"),
            ("1,1\n2,1.2E+15", 2, "1.2E+15"),
            ("1,,2", 1, ""),
            ("1,2,\n,4", 2, ""),
            ("1,1\n#REF!,2", 2, "#REF!"),
            ("1 1 2\n1 2 3\n", 1, "1 1 2"),
            ("99999999999999999999 1\n", 1, "99999999999999999999"),
            ("a(n) = 1, 2,\n3, 4", 1, "a(n) = 1"),
        ] {
            let excerpt = Published::parse(text).err().unwrap().complaint().excerpt.unwrap();
            assert_eq!((excerpt.line, &excerpt.text[excerpt.span]), (line, fault), "{text:?}");
        }
        for text in ["", "# nothing\n", "some words\n", "..#\n...\n"] {
            assert!(Published::parse(text).is_err(), "{text:?}");
        }
    }
}
