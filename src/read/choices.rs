//! Reads the cells that `explain` is to split on: `a1`, or `a1,B3:b2`, or `a1,B.1.2:b2`.

use crate::error::{Complaint, Result};
use crate::problem::quote;
use crate::question::{Address, Choice, Outline};

impl Outline {
    /// Splits on this cell first: `a1`, or `(1,1)`. Cells on later boards follow after commas, each behind its
    /// board. In `a1,B3:b2` that is the board B3 of the tree that `a1` gives, and in `a1,B.1.2:b2` it is the
    /// second branch of the first branch.
    ///
    /// # Errors
    /// The text is not such a list.
    pub fn with_cell(self, text: &str) -> Result<Self> {
        let mut is_in_brackets = false;
        let ends_choice = |symbol| {
            is_in_brackets = symbol == '(' || is_in_brackets && symbol != ')';
            symbol == ',' && !is_in_brackets
        };
        let choices = text.split(ends_choice).map(|entry| choice(entry.trim())).collect::<Result<_>>()?;
        Ok(Self { choices, ..self })
    }
}

fn choice(text: &str) -> Result<Choice> {
    let (name, square) = text.split_once(':').unwrap_or(("B", text));
    let board = address(name).ok_or_else(|| {
        Complaint::new(format!("{} is not a board of the tree", quote(name)))
            .at(text, 0..name.len())
            .about("cell")
            .mend("write its name, as in `B3:a1`, or the branches that lead to it, as in `B.1.2:a1`")
    })?;
    Ok(Choice { board, square: square.parse()?, text: text.to_owned() })
}

fn address(name: &str) -> Option<Address> {
    let number = |digits: &str| digits.parse().ok().filter(|&number| number > 0 && !digits.starts_with('+'));
    let rest = name.strip_prefix('B')?;
    match rest.strip_prefix('.') {
        Some(route) => route.split('.').map(number).collect::<Option<_>>().map(Address::Route),
        None if rest.is_empty() => Some(Address::Number(0)),
        None => number(rest).map(Address::Number),
    }
}
