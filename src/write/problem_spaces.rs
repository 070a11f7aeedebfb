//! The numbers of problem spaces, as text, as LaTeX and as data.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::Format;
use super::types::{RANDOM_SLOPES, table};
use crate::problem::Orthodox;
use crate::question::types::{ProblemSpaces, ProblemTable, Recording, Rider};

/// A line for each number.
impl fmt::Display for ProblemSpaces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rider, riders, types, spaces, extra, bound, .. } = self;
        writeln!(f, "piece           {rider}")?;
        writeln!(f, "types           {types} ({})", if self.proved { "proved" } else { "random slopes" })?;
        writeln!(f, "spaces          {spaces} in a drawing")?;
        match &self.tally {
            Some(tally) => {
                write!(
                    f,
                    "problem spaces  {} in all, in {} of the types; at most {} in one",
                    tally.total, tally.types, tally.most
                )?;
                tally.example.iter().try_for_each(|example| write!(f, ", such as {example}"))?;
                writeln!(f, "\nextra spaces    {extra} in all; at most {} in one", tally.most_extra)?;
            }
            None => writeln!(
                f,
                "problem spaces  not counted: the types are too many\nextra spaces    {extra} in all"
            )?,
        }
        write!(f, "{:16}{bound}", format!("a({}, {})", riders + 1, rider.lines()))
    }
}

impl Serialize for ProblemSpaces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            piece: &'a Rider,
            riders: usize,
            lines: usize,
            types: String,
            spaces: String,
            extra_spaces: String,
            bound: String,
            total_problem_spaces: Option<String>,
            types_with_problem_spaces: Option<String>,
            most_problem_spaces: Option<String>,
            most_extra_spaces: Option<String>,
            example: Option<&'a Recording>,
            proved: bool,
        }
        let tally = self.tally.as_ref();
        Record {
            piece: &self.rider,
            riders: self.riders,
            lines: self.rider.lines(),
            types: self.types.to_string(),
            spaces: self.spaces.to_string(),
            extra_spaces: self.extra.to_string(),
            bound: self.bound.to_string(),
            total_problem_spaces: tally.map(|tally| tally.total.to_string()),
            types_with_problem_spaces: tally.map(|tally| tally.types.to_string()),
            most_problem_spaces: tally.map(|tally| tally.most.to_string()),
            most_extra_spaces: tally.map(|tally| tally.most_extra.to_string()),
            example: tally.and_then(|tally| tally.example.as_ref()),
            proved: self.proved,
        }
        .serialize(serializer)
    }
}

impl ProblemTable {
    /// The table as a `tabular` for [`Format::Latex`], which needs no package, and otherwise as text.
    pub fn write(&self, format: Format) -> String {
        let queen = Rider::try_from(&Orthodox::Queen.piece()).ok();
        let mut notes =
            vec!["Problem and extra spaces: the sum over the types, then the most of one type.".to_owned()];
        let (mut rows, mut latest) = (Vec::new(), BTreeMap::new());
        for entry in &self.rows {
            let (lines, is_queen) = (entry.rider.lines(), Some(&entry.rider) == queen.as_ref());
            // A note holds from its q on, until another names other slopes.
            if lines > 3
                && !is_queen
                && entry.tally.is_some()
                && latest.insert(lines, &entry.rider) != Some(&entry.rider)
            {
                notes.push(format!("r = {lines}, from q = {}: {}", entry.riders, entry.rider));
            }
            let [total, most, most_extra] = match &entry.tally {
                Some(tally) => [tally.total, tally.most, tally.most_extra].map(|number| number.to_string()),
                None => ["?"; 3].map(String::from),
            };
            let mark = if entry.proved { "" } else { "*" };
            rows.push(vec![
                entry.riders.to_string(),
                if is_queen { "queen".into() } else { lines.to_string() },
                format!("{}{mark}", entry.types),
                entry.spaces.to_string(),
                total,
                most,
                format!("{}{mark}", entry.extra),
                most_extra,
                entry.bound.to_string(),
            ]);
        }
        notes.extend(self.rows.iter().any(|row| !row.proved).then(|| RANDOM_SLOPES.into()));
        let heads = ["q", "r", "types", "s(q,r)", "problem", "most", "extra", "most", "a(q+1,r)"];
        table(&heads, rows, &notes, format)
    }
}

impl fmt::Display for ProblemTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.write(Format::Text))
    }
}

impl Serialize for ProblemTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("problem_table", &self.rows)])
    }
}
