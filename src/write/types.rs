//! Answers about the combinatorial types of riders, as text and as data.

use std::fmt;

use num_bigint::BigInt;
use serde::{Serialize, Serializer};

use super::columns::{Align, columns};
use super::syntax::{Syntax, sum};
use super::{Format, joined, strings};
use crate::question::types::{
    Angles, ArmyTypes, Configuration, Recording, Rider, SameCount, Table, TableRow, Types,
};

fn status(types: &Types) -> &'static str {
    if types.proved { "proved" } else { "random slopes" }
}

/// The note on a number that is marked with a star.
pub(super) const RANDOM_SLOPES: &str = "* Lines in general position, by two draws of random slopes.";

fn characteristic(coefficients: &[BigInt], format: Format) -> String {
    let polynomial = sum(Syntax(format).terms(coefficients, "t").rev());
    match format {
        Format::Text => polynomial.replace('*', ""),
        Format::Sage => format!("R.<t> = ZZ[]; R({polynomial})"),
        Format::Table | Format::Oeis => joined(coefficients.iter().rev(), ", "),
        Format::Latex | Format::Mathematica | Format::Pari => polynomial,
    }
}

/// Columns that are flush right, over notes. It is a `tabular` for [`Format::Latex`], and otherwise text. A head
/// that is no word is set as mathematics, and a star hangs to the right of its number.
pub(super) fn table(heads: &[&str], rows: Vec<Vec<String>>, notes: &[String], format: Format) -> String {
    if format != Format::Latex {
        let heads: Vec<_> = heads.iter().map(|&head| (head, Align::Right)).collect();
        let gap = if notes.is_empty() { "" } else { "\n\n" };
        return format!("{}{gap}{}", columns(&heads, rows), notes.join("\n"));
    }
    let head = |head: &&str| {
        if head.len() == 1 || head.contains('(') { format!("${head}$") } else { head.trim().to_owned() }
    };
    let row = |cells: &Vec<String>| {
        joined(cells.iter().map(|cell| cell.trim().replace('*', r"\rlap{$^*$}")), " & ")
    };
    let mut latex = format!("\\begin{{tabular}}{{{}}}\n\\hline\n", "r".repeat(heads.len()));
    latex += &(joined(heads.iter().map(head), " & ") + " \\\\\n\\hline\n");
    latex.extend(rows.iter().map(|cells| row(cells) + " \\\\\n"));
    latex += "\\hline\n";
    for note in notes {
        let (width, note) = (heads.len(), note.replace('*', "$^*$"));
        latex += &format!("\\multicolumn{{{width}}}{{l}}{{\\footnotesize {note}}} \\\\\n");
    }
    latex + r"\end{tabular}"
}

impl Types {
    /// The characteristic polynomial in t, with the highest power first. For the OEIS and as a table it is
    /// the coefficients in that order.
    pub fn write_characteristic(&self, format: Format) -> String {
        characteristic(&self.characteristic, format)
    }
}

impl ArmyTypes {
    /// As [`Types::write_characteristic`].
    pub fn write_characteristic(&self, format: Format) -> String {
        characteristic(&self.characteristic, format)
    }
}

/// A line for each field.
impl fmt::Display for ArmyTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "types           {} (proved)", self.types)?;
        writeln!(f, "regions         {}", self.regions)?;
        write!(f, "characteristic  {}", self.write_characteristic(Format::Text))
    }
}

/// The JSON of a number of types. Only riders of one kind have bounds.
#[derive(Serialize)]
struct TypesRecord {
    types: String,
    regions: String,
    characteristic: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    upper: Option<String>,
    proved: bool,
}

impl Serialize for ArmyTypes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [types, regions] = [&self.types, &self.regions].map(ToString::to_string);
        let characteristic = strings(&self.characteristic);
        TypesRecord { types, regions, characteristic, lower: None, upper: None, proved: true }
            .serialize(serializer)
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
        let [types, regions] = [&self.types, &self.regions].map(ToString::to_string);
        let [lower, upper] = [&self.lower, &self.upper].map(|bound| Some(bound.to_string()));
        let characteristic = strings(&self.characteristic);
        TypesRecord { types, regions, characteristic, lower, upper, proved: self.proved }
            .serialize(serializer)
    }
}

impl Table {
    /// The table as a `tabular` for [`Format::Latex`], which needs no package, and otherwise as text.
    ///
    /// ```
    /// use bezzel::{Format, Options, types};
    ///
    /// let latex = types::table(3, 3, &Options::default())?.write(Format::Latex);
    /// assert!(latex.starts_with(r"\begin{tabular}") && latex.contains("3 & 3 & 17 & 17 & 17 &"));
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    pub fn write(&self, format: Format) -> String {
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
        let heads = ["riders", "lines", "lower", "types ", "upper", "queen"];
        let note = self.rows.iter().any(|row| !row.generic.proved).then(|| RANDOM_SLOPES.to_owned());
        table(&heads, self.rows.iter().map(row).collect(), note.as_slice(), format)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.write(Format::Text))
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
