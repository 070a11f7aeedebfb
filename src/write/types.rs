//! Answers about the combinatorial types of riders, as text and as data.

use std::fmt;

use serde::{Serialize, Serializer};

use super::columns::{Align, columns};
use super::syntax::{Syntax, sum};
use super::{Format, joined, strings};
use crate::question::types::{Angles, Configuration, Recording, Rider, SameCount, Table, TableRow, Types};

fn status(types: &Types) -> &'static str {
    if types.proved { "proved" } else { "random slopes" }
}

impl Types {
    /// The characteristic polynomial in t, with the highest power first. For the OEIS and as a table it is
    /// the coefficients in that order.
    pub fn write_characteristic(&self, format: Format) -> String {
        let polynomial = sum(Syntax(format).terms(&self.characteristic, "t").rev());
        match format {
            Format::Text => polynomial.replace('*', ""),
            Format::Sage => format!("R.<t> = ZZ[]; R({polynomial})"),
            Format::Table | Format::Oeis => joined(self.characteristic.iter().rev(), ", "),
            Format::Latex | Format::Mathematica | Format::Pari => polynomial,
        }
    }
}

/// A line for each field.
impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "types           {} ({})", self.types, status(self))?;
        writeln!(f, "lower bound     {}", self.lower)?;
        writeln!(f, "upper bound     {}", self.upper)?;
        writeln!(f, "regions         {}", self.regions)?;
        write!(f, "characteristic  {}", self.write_characteristic(Format::Text))
    }
}

impl Serialize for Types {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record {
            types: String,
            regions: String,
            characteristic: Vec<String>,
            lower: String,
            upper: String,
            proved: bool,
        }
        let [types, regions] = [&self.types, &self.regions].map(ToString::to_string);
        let [lower, upper] = [&self.lower, &self.upper].map(ToString::to_string);
        Record {
            types,
            regions,
            characteristic: strings(&self.characteristic),
            lower,
            upper,
            proved: self.proved,
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |TableRow { riders, lines, generic, queen }: &TableRow| {
            let types = format!("{}{}", generic.types, if generic.proved { ' ' } else { '*' });
            let queen = queen.as_ref().map_or(String::new(), |queen| queen.types.to_string());
            vec![
                riders.to_string(),
                lines.to_string(),
                generic.lower.to_string(),
                types,
                generic.upper.to_string(),
                queen,
            ]
        };
        let heads = ["riders", "lines", "lower", "types ", "upper", "queen"].map(|head| (head, Align::Right));
        f.write_str(&columns(&heads, self.rows.iter().map(row)))?;
        if self.rows.iter().any(|row| !row.generic.proved) {
            f.write_str("\n\n* Lines in general position, by two draws of random slopes.")?;
        }
        Ok(())
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            riders: usize,
            lines: usize,
            #[serde(flatten)]
            generic: &'a Types,
            #[serde(skip_serializing_if = "Option::is_none")]
            queen: Option<String>,
        }
        let rows = self.rows.iter().map(|TableRow { riders, lines, generic, queen }| Row {
            riders: *riders,
            lines: *lines,
            generic,
            queen: queen.as_ref().map(|queen| queen.types.to_string()),
        });
        serializer.collect_map([("table", rows.collect::<Vec<_>>())])
    }
}

/// Each count with its number of classes and an example; then, for four lines, the special ones.
impl fmt::Display for Angles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |same: &SameCount| {
            vec![same.types.to_string(), same.riders.len().to_string(), same.riders[0].to_string()]
        };
        let heads = [("types", Align::Right), ("classes", Align::Right), ("for example", Align::Left)];
        write!(
            f,
            "{}\n\nin general position: {}",
            columns(&heads, self.counts.iter().map(row)),
            self.generic
        )?;
        for same in self.counts.iter().filter(|same| same.types != self.generic) {
            for ratios in &same.cross_ratios {
                let harmonic = if ratios.len() == 3 { " (harmonic, as the queen's)" } else { "" };
                write!(f, "\nspecial cross-ratio {}{harmonic}: {}", joined(ratios, ", "), same.types)?;
            }
        }
        Ok(())
    }
}

impl Serialize for Angles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            generic: String,
            counts: Vec<Count<'a>>,
        }
        #[derive(Serialize)]
        struct Count<'a> {
            types: String,
            classes: &'a [Rider],
            #[serde(skip_serializing_if = "Vec::is_empty")]
            cross_ratios: Vec<Vec<String>>,
        }
        let counts = self.counts.iter().map(|SameCount { types, riders, cross_ratios }| Count {
            types: types.to_string(),
            classes: riders,
            cross_ratios: cross_ratios.iter().map(|ratios| strings(ratios)).collect(),
        });
        Record { generic: self.generic.to_string(), counts: counts.collect() }.serialize(serializer)
    }
}

/// As its text.
impl Serialize for Rider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// As a list of numbers.
impl Serialize for Recording {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.regions().serialize(serializer)
    }
}

/// As its `recording` and `positions`.
impl Serialize for Configuration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record {
            recording: Recording,
            positions: Vec<[i64; 2]>,
        }
        Record { recording: self.recording(), positions: self.positions() }.serialize(serializer)
    }
}
