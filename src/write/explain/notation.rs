//! The signs of a decomposition's formulas, as plain text or for LaTeX's math mode.

use std::fmt::Display;

use crate::write::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Plain,
    Latex,
}

impl Notation {
    fn either<T>(self, plain: T, latex: T) -> T {
        if self == Self::Plain { plain } else { latex }
    }

    pub(super) fn format(self) -> Format {
        self.either(Format::Text, Format::Latex)
    }

    pub(super) fn times(self) -> &'static str {
        self.either("·", r" \cdot ")
    }

    /// What a worksheet has in place of an answer.
    pub(super) fn blank(self) -> &'static str {
        self.either("______________", r"\rule[-.3ex]{.6\linewidth}{.4pt}\rule{0pt}{4ex}")
    }

    pub(super) fn ellipsis(self) -> &'static str {
        self.either("…", r"\cdots")
    }

    pub(super) fn indexed(self, letter: char, index: impl Display) -> String {
        self.either(format!("{letter}{index}"), format!("{letter}_{{{index}}}"))
    }

    pub(super) fn power(self, base: &str, exponent: u32) -> String {
        match exponent {
            1 => base.to_owned(),
            _ => self.either(format!("{base}^{exponent}"), format!("{base}^{{{exponent}}}")),
        }
    }

    /// The name of a board of the tree.
    pub fn board(self, node: usize) -> String {
        if node == 0 { "B".to_owned() } else { self.indexed('B', node) }
    }
}

/// Shortens a sum that is longer than `room` characters to its first terms and its last term.
pub(super) fn abridged(sum: &str, room: usize, notation: Notation) -> String {
    let sum = sum.replace('\n', " ");
    let terms: Vec<&str> = sum.split(" + ").collect();
    let [first, middle @ .., last] = &terms[..] else { return sum };
    // LaTeX's braces take no room on the page.
    let length = |text: &str| text.bytes().filter(|byte| !b"{}".contains(byte)).count();
    if length(&sum) <= room || middle.len() < 2 {
        return sum;
    }
    let mut text = (*first).to_owned();
    for term in middle {
        if length(&text) + length(term) + length(last) > room / 2 {
            break;
        }
        text += &format!(" + {term}");
    }
    format!("{text} + {} + {last}", notation.ellipsis())
}

/// Breaks a formula before its plus and minus signs, into lines that pass the test `fits`.
pub(crate) fn wrapped(formula: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut terms = Vec::<String>::new();
    for word in formula.split(' ') {
        match terms.last_mut() {
            Some(term) if !["+", "-", "−"].contains(&word) => *term += &format!(" {word}"),
            _ => terms.push(word.to_owned()),
        }
    }
    let mut lines = Vec::<String>::new();
    for term in terms {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {term}")) => *line += &format!(" {term}"),
            _ => lines.push(term),
        }
    }
    lines
}
