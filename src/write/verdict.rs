//! What `check` finds, in words and as data.

use std::fmt::{self, Display};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::describe::quota_words;
use crate::problem::{Cell, Rule, quote};
use crate::question::{Breach, Verdict};

/// A list that is serialised straight from an iterator, so that a long one is never stored.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Finding {
    rule: &'static str,
    reason: String,
}

fn counted(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

impl Verdict {
    /// The unguarded squares that are empty.
    fn bare(&self) -> impl Iterator<Item = Cell> {
        self.unguarded.iter().copied().filter(|&cell| self.man_on(cell).is_none())
    }

    fn finding(&self, breach: Breach) -> Finding {
        let army = &self.placement.problem.army;
        let (rule, reason) = match breach {
            Breach::Attacks(rule) => (rule.name(), counted(self.attacks.len(), "attack", "attacks")),
            Breach::Attack(rule, [from, to]) => (rule.name(), format!("{from} attacks {to}")),
            Breach::Victims { square, victims } => {
                ("attacks", format!("{square} attacks {}", counted(victims as usize, "piece", "pieces")))
            }
            Breach::Region { region, standing } => {
                let name =
                    self.placement.problem.regions.as_ref().map_or("", |regions| &regions.names[region]);
                ("regions", format!("{} has {}", quote(name), counted(standing as usize, "piece", "pieces")))
            }
            Breach::Unguarded(rule @ Rule::Cover) => (
                rule.name(),
                counted(self.bare().count(), "empty square is", "empty squares are") + " unguarded",
            ),
            Breach::Unguarded(rule) => {
                (rule.name(), counted(self.unguarded.len(), "square is", "squares are") + " unguarded")
            }
            Breach::Room { kind, square } => {
                (Rule::Maximal.name(), format!("another {} fits on {square}", army[kind].piece.name()))
            }
            Breach::Disconnected(apart) => (
                Rule::Connected.name(),
                apart.map_or("there is no piece".into(), |[one, other]| {
                    format!("no attacks join {one} and {other}")
                }),
            ),
            Breach::Bishops([one, other]) => {
                ("opposite-bishops", format!("{one} and {other} have one colour"))
            }
            Breach::Number { kind, standing } => {
                ("army", format!("it has {}, and the board has {standing}", quota_words(&army[kind])))
            }
            Breach::Pairs(pairs) => {
                ("pairs", counted(pairs as usize, "pair has", "pairs have") + " an attack")
            }
            Breach::Covered { rule, square, pieces } => {
                let verb = if matches!(rule, Rule::CoverBetween(..)) { "covered" } else { "attacked" };
                (
                    rule.name(),
                    format!("{square} is {verb} by {}", counted(pieces as usize, "piece", "pieces")),
                )
            }
            Breach::Needless(rule, square) => (rule.name(), format!("the piece on {square} is not needed")),
            Breach::Unsaturated { kind, square } => {
                (Rule::Saturated.name(), format!("another {} fits on {square}", army[kind].piece.name()))
            }
            Breach::Quota { lines, ends, standing } => {
                let (option, noun) = lines.map_or(("quota", "set"), |lines| (lines.option(), lines.noun()));
                let place = match ends {
                    None => format!("a {noun} with no open cell"),
                    Some([first, last]) if first == last => first.to_string(),
                    Some([first, last]) => format!("the {noun} from {first} to {last}"),
                };
                (option, format!("{place} has {}", counted(standing as usize, "piece", "pieces")))
            }
            Breach::Clue { square, attackers } => (
                "clue",
                format!("{square} is attacked by {}", counted(attackers as usize, "piece", "pieces")),
            ),
            Breach::Outside(square) => ("only", format!("a piece stands on {square}")),
            Breach::Asymmetric([square, image]) => {
                ("fixed", format!("the piece on {square} has no image on {image}"))
            }
            Breach::Weight(sum) => ("weights", format!("they add up to {sum}")),
            Breach::Coverage(squares) => ("coverage", format!("the position covers {squares}")),
        };
        Finding { rule, reason }
    }

    fn write_squares(&self, f: &mut fmt::Formatter<'_>, cells: impl Iterator<Item = Cell>) -> fmt::Result {
        let mut cells = cells.peekable();
        if cells.peek().is_none() {
            return f.write_str(" none");
        }
        cells.try_for_each(|cell| write!(f, " {}", self.square(cell)))
    }
}

/// Whether the rules hold and why not, then a line for each attacking piece, the unguarded squares, and the
/// number of safe ones.
impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.holds { "the rules hold" } else { "the rules do not hold" })?;
        for &breach in &self.breaches {
            let Finding { rule, reason } = self.finding(breach);
            write!(f, "\n  {rule}: {reason}")?;
            if breach == Breach::Unguarded(Rule::Cover) {
                f.write_str(":")?;
                self.write_squares(f, self.bare())?;
            }
        }
        for (rule, _) in self.rules().filter(|&(_, holds)| holds && !self.holds && self.rules().len() > 1) {
            write!(f, "\n  {rule} holds")?;
        }
        f.write_str(if self.attacks.is_empty() { "\nattacks: none" } else { "\nattacks:" })?;
        for attacks in self.attacks.chunk_by(|one, next| one[0] == next[0]) {
            let from = attacks[0][0];
            let name = self.man_on(from).map_or("", |man| self.placement.problem.army[man.kind].piece.name());
            write!(f, "\n  {name} {} attacks", self.square(from))?;
            self.write_squares(f, attacks.iter().map(|&[_, to]| to))?;
        }
        f.write_str("\nunguarded:")?;
        self.write_squares(f, self.unguarded.iter().copied())?;
        write!(f, "\nsafe: {}", counted(self.safe(), "square", "squares"))
    }
}

/// As `{"holds": false, "attacks": [["a1", "c3"]], "unguarded": ["a1"], "breaches": [{"rule": "peace",
/// "reason": "1 attack"}], "rules": {"peace": false}, "safe": 0}`.
impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(6))?;
        fields.serialize_entry("holds", &self.holds)?;
        fields.serialize_entry("attacks", &Streamed(|| self.attacks()))?;
        fields.serialize_entry("unguarded", &Streamed(|| self.unguarded()))?;
        fields.serialize_entry(
            "breaches",
            &Streamed(|| self.breaches.iter().map(|&breach| self.finding(breach))),
        )?;
        let rules: std::collections::BTreeMap<_, _> =
            self.rules().map(|(rule, holds)| (rule.to_string(), holds)).collect();
        fields.serialize_entry("rules", &rules)?;
        fields.serialize_entry("safe", &self.safe())?;
        fields.end()
    }
}
