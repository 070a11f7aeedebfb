//! A line of a grid, cut into marks, numbers and empty fields.

use super::words::{self, digit};
use super::{Line, Token, too_large};
use crate::error::Result;
use crate::notation::legend::Legend;
use crate::notation::scanner::Scanner;

/// A mark, a number or an empty field, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub token: Token<'a>,
    pub field: usize,
    /// In characters, where an ellipsis is three.
    pub column: usize,
}

pub(super) struct Draft<'a> {
    pub line: Line<'a>,
    pub items: Vec<Item<'a>>,
}

impl Draft<'_> {
    /// Whether nothing parts this item from the next.
    pub fn touches(&self, index: usize) -> bool {
        let (own, next) = (self.items[index], self.items[index + 1]);
        own.field == next.field && own.column + own.token.text.chars().count() == next.column
    }
}

/// `has_ends` says whether there is a field before the first separator, and after the last.
pub(super) fn split<'a>(
    line: Line<'a>,
    separators: &[char],
    has_ends: [bool; 2],
    legend: &Legend,
    room: &mut usize,
) -> Result<Draft<'a>> {
    let is_space = |c: char| {
        c.is_whitespace()
            || c == '"'
            || c == ']' && separators == ['[']
            || legend.is_checked_position && "()".contains(c)
    };
    let (mut scanner, mut items) = (Scanner::new(line.text), Vec::new());
    let (mut field, mut column, mut is_filled) = (0, 0, false);
    loop {
        let (at, before) = (scanner.at(), scanner);
        let mut push = |text: &'a str, column| {
            *room = room.checked_sub(text.chars().count().max(1)).ok_or_else(too_large)?;
            items.push(Item { token: Token { text, at }, field, column });
            Result::<()>::Ok(())
        };
        let symbol = scanner.next_char();
        match symbol {
            Some('\u{fe0e}' | '\u{fe0f}') => continue,
            Some(c) if !separators.contains(&c) && is_space(c) => {}
            Some('…') => {
                (0..3).try_for_each(|dot| push(".", column + dot))?;
                (column, is_filled) = (column + 2, true);
            }
            Some(c) if !separators.contains(&c) => {
                let text = if c.is_ascii_digit() {
                    number(before, &mut scanner)
                } else {
                    truth(before, &mut scanner, legend).unwrap_or(scanner.since(at))
                };
                push(text, column)?;
                (column, is_filled) = (column + scanner.since(at).chars().count() - 1, true);
            }
            _ => {
                let is_outside = field == 0 && !has_ends[0] || symbol.is_none() && !has_ends[1];
                if !is_filled && !is_outside {
                    push("", column)?;
                }
                if symbol.is_none() {
                    return Ok(Draft { line, items });
                }
                (field, is_filled) = (field + 1, false);
            }
        }
        column += 1;
    }
}

/// The digits from `start`, or the one digit that a decimal such as `1.0` stands for.
fn number<'a>(start: Scanner<'a>, scanner: &mut Scanner<'a>) -> &'a str {
    const LONGEST_DECIMAL: usize = 32;
    let is_part = |c: char| c.is_ascii_digit() || ".eE+".contains(c);
    let word =
        &start.rest()[..start.rest().chars().take(LONGEST_DECIMAL).take_while(|&c| is_part(c)).count()];
    *scanner = start;
    match digit(word).filter(|_| word[1..].starts_with(".0")) {
        Some(digit) if scanner.eat(word) => digit,
        _ => scanner.take_while(|c| c.is_ascii_digit()),
    }
}

/// The digit for a truth value at `start`, unless the legend makes marks of its letters.
fn truth<'a>(mut start: Scanner<'a>, scanner: &mut Scanner<'a>, legend: &Legend) -> Option<&'static str> {
    start.peek().filter(|&c| "TtFf".contains(c) && legend.named(c).is_none())?;
    let word = [4, 5]
        .into_iter()
        .find_map(|length| start.rest().get(..length).filter(|word| words::truth(word).is_some()))?;
    start.eat(word);
    *scanner = start;
    words::truth(word)
}
