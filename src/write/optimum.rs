//! An optimum and its counts, as text and as data.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::joined;
use super::json::Entries;
use crate::problem::Piece;
use crate::question::{Optima, Optimum};

/// The value, and whether it is proved.
impl fmt::Display for Optimum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |value: u64| match self.unit() {
            "k" => format!("k = {value}"),
            "weight" => format!("a weight of {value}"),
            unit if value == 1 => format!("1 {}", unit.trim_end_matches('s')),
            unit => format!("{value} {unit}"),
        };
        match (self.value, self.bound.filter(|_| !self.proved)) {
            (Some(value), None) => write!(f, "{}, proved", words(value)),
            (None, None) => f.write_str("no placement obeys these rules"),
            (Some(value), Some(bound)) => {
                write!(f, "{}, the best found, not proved; the bound is {bound}", words(value))
            }
            (None, Some(bound)) => {
                write!(f, "no placement found, and none ruled out; the bound is {}", words(bound))
            }
        }
    }
}

impl Serialize for Optimum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Optimum", 4)?;
        fields.serialize_field("optimum", &self.value)?;
        fields.serialize_field("proved", &self.proved)?;
        fields.serialize_field("bound", &self.bound)?;
        fields.serialize_field("example", &self.example)?;
        fields.end()
    }
}

impl fmt::Display for Optima {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = if self.count == 1u8.into() { "way" } else { "ways" };
        write!(f, "{} {ways}, {} up to symmetry", self.count, self.distinct)?;
        let Some(tally) = self.tally() else { return Ok(()) };
        write!(
            f,
            "\non the unguarded square: {}",
            joined(tally.map(|(name, classes)| format!("{name} in {classes}")), ", ")
        )
    }
}

impl Optima {
    fn tally(&self) -> Option<impl Iterator<Item = (&str, usize)>> {
        let tally = self.on_unguarded_square.as_ref()?;
        Some(tally.iter().map(|(piece, classes)| (piece.as_ref().map_or("nothing", Piece::name), *classes)))
    }
}

impl Serialize for Optima {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Optima", 3)?;
        fields.serialize_field("count", &self.count.to_string())?;
        fields.serialize_field("distinct", &self.distinct.to_string())?;
        if let Some(tally) = self.tally() {
            fields.serialize_field("on_unguarded_square", &Entries::of(tally))?;
        }
        fields.end()
    }
}
