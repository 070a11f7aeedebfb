//! The table for Burnside's lemma, as text and as data.

use std::fmt;

use num_bigint::BigUint;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::columns::{Align, columns};
use super::json::Entries;
use crate::algebra::CompactSort;
use crate::question::{Burnside, Orbits};

/// A sum of more terms than this has its equal terms gathered.
const MOST_TERMS: usize = 16;

/// The number of placements that each symmetry fixes, Burnside's sum written out, and the orbits by their
/// kind of symmetry.
impl fmt::Display for Burnside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = self.fixed.iter().map(|(name, fixed)| vec![name.clone(), fixed.to_string()]);
        writeln!(f, "{}\n", columns(&[("symmetry", Align::Left), ("fixed", Align::Right)], fixed))?;
        let mut terms: Vec<String> = self.fixed.iter().map(|(_, fixed)| fixed.to_string()).collect();
        if terms.len() > MOST_TERMS {
            terms.compact_sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
            terms = terms.chunk_by(String::eq).map(|alike| format!("{}·{}", alike.len(), alike[0])).collect();
        }
        let sum: BigUint = self.fixed.iter().map(|(_, fixed)| fixed).sum();
        let order = self.fixed.len();
        // Where only some classes are wanted, they are not counted by this sum.
        let working = format!("({}) / {order} = {sum} / {order} = ", terms.join(" + "));
        write!(
            f,
            "distinct = {}{}",
            if sum == &self.distinct * order { &working } else { "" },
            self.distinct
        )?;
        if self.orbits.is_empty() {
            return Ok(());
        }
        let row = |Orbits { kind, size, number }: &Orbits| {
            vec![kind.clone(), size.to_string(), number.to_string(), (number * size).to_string()]
        };
        let placements: BigUint = self.orbits.iter().map(|orbits| &orbits.number * orbits.size).sum();
        let total =
            vec!["total".to_owned(), String::new(), self.distinct.to_string(), placements.to_string()];
        let heads = [
            ("kind of symmetry", Align::Left),
            ("orbit size", Align::Right),
            ("orbits", Align::Right),
            ("placements", Align::Right),
        ];
        write!(f, "\n\n{}", columns(&heads, self.orbits.iter().map(row).chain([total])))
    }
}

impl Serialize for Burnside {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Burnside", 5)?;
        fields.serialize_field("count", &self.count.to_string())?;
        fields.serialize_field("distinct", &self.distinct.to_string())?;
        fields
            .serialize_field("fixed", &Entries::of(self.fixed.iter().map(|(name, fixed)| (name, fixed))))?;
        fields.serialize_field("orbit_sizes", &Entries::of(self.orbit_sizes()))?;
        fields.serialize_field(
            "orbit_kinds",
            &Entries::of(self.orbits.iter().map(|orbits| (&orbits.kind, &orbits.number))),
        )?;
        fields.end()
    }
}
