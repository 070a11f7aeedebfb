//! A composed puzzle, in words and as data.

use std::fmt;

use serde::{Serialize, Serializer};

use super::describe::kind_words;
use super::joined;
use crate::question::{Placement, Puzzle};

impl Puzzle {
    /// What the solver has to do: `place 6 more queens`, or for several kinds `place 1 more king, 2 rooks`.
    pub fn task(&self) -> String {
        let given = self.given.pieces();
        let words = self.left_to_place().into_iter().map(|(piece, number)| {
            let words = kind_words(piece, Some(number.to_string()), Some(number.to_string()));
            if given.iter().any(|(own, _)| *own == piece) { words.replacen(' ', " more ", 1) } else { words }
        });
        match joined(words, ", ") {
            words if words.is_empty() => "nothing is left to place".into(),
            words => format!("place {words}"),
        }
    }
}

/// The stipulation, the clues with what is known of their number, and the task, on a line each.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.given.problem())?;
        let (clues, squares) = (self.clues.men.len(), self.clues.squares());
        match clues {
            0 => writeln!(f, "0 clues: the problem has one solution as it is"),
            1 => writeln!(f, "1 clue, proved the fewest: {squares}"),
            _ if self.is_proved() => writeln!(f, "{clues} clues, proved the fewest: {squares}"),
            _ if self.stopped.is_some() => {
                writeln!(
                    f,
                    "{clues} clues, best found, not proved (at least {} are needed): {squares}",
                    self.at_least
                )
            }
            _ => writeln!(f, "{clues} clues, none of them needless: {squares}"),
        }?;
        f.write_str(&self.task())
    }
}

#[derive(Serialize)]
struct Record<'a> {
    clues: usize,
    proved: bool,
    at_least: usize,
    stipulation: String,
    task: String,
    added: &'a Placement,
    given: &'a Placement,
    solution: &'a Placement,
}

/// `clues` is the number of the pieces in `added`, and `given` also has those that the problem gave.
impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Record {
            clues: self.clues.men.len(),
            proved: self.is_proved(),
            at_least: self.at_least,
            stipulation: self.given.problem().to_string(),
            task: self.task(),
            added: &self.clues,
            given: &self.given,
            solution: &self.solution,
        }
        .serialize(serializer)
    }
}
