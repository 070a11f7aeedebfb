//! The answers of a request, as data.

use num_bigint::BigUint;
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use super::commands::{export, pieces};
use super::json::to_json;
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::problem::{Piece, Sizes};
use crate::question::types::{
    Angles, ArmyTypes, Configuration, ProblemSpaces, ProblemTable, Recording, Rider, Table, Types,
};
use crate::question::{
    Burnside, Count, Explanation, Export, Formula, Optima, Optimum, Placement, PolynomialFormula, Puzzle,
    Recurrence, RookTheory, SquareCounts, Terms, Value, Verdict,
};
use crate::read::Variables;
use crate::run::Forecast;

/// One answer to a [`Request`](super::Request). It serializes as the JSON that the command prints.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Its place in the one b-file that `read` asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    /// The m that it is for, if the request gives values of m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub m: Option<u64>,
    /// The n that it is for, if the request gives values of n.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    /// What was found.
    #[serde(flatten)]
    pub content: Content,
}

impl Answer {
    pub(super) fn new(Sizes { m, n }: Sizes, content: Content) -> Self {
        Self { index: None, m, n, content }
    }

    /// The values of m and n that it is for.
    pub fn sizes(&self) -> Sizes {
        let n = if let Content::Value(value) = &self.content { Some(value.n) } else { self.n };
        Sizes { m: self.m, n }
    }

    /// The answer as one line of JSON.
    ///
    /// # Errors
    /// A polynomial does not have one variable for each exponent.
    pub fn json(&self) -> Result<String> {
        to_json(self)
    }
}

/// What an answer holds. Each command gives one or a few of these.
#[derive(Debug)]
#[non_exhaustive]
pub enum Content {
    /// From `count`.
    Count(Count),
    /// From `count` with `by-square`.
    BySquare(Box<SquareCounts>),
    /// From `poly`, with the names of its variables.
    Polynomial(Polynomial, Variables),
    /// From `poly` with `read`.
    Coefficient(Coefficient),
    /// From `symmetry`.
    Symmetry(Box<Burnside>),
    /// From `list`.
    Placement(Placement),
    /// From `max`, `min` and `coverage`.
    Optimum(Box<OptimumReport>),
    /// From `check`.
    Verdict(Box<Verdict>),
    /// From `compose`.
    Puzzle(Box<Puzzle>),
    /// From `rooks`.
    Rooks(Box<RookTheory>),
    /// From `explain`, with the names of its variables.
    Explanation(Box<Explanation>, Variables),
    /// From `formula`.
    Formula(Box<Formula>),
    /// From `formula`, where only a recurrence with polynomial coefficients fits.
    Recurrence(Box<Recurrence>),
    /// From `formula` with `poly`.
    PolynomialFormula(Box<PolynomialFormula>),
    /// From `formula`, where none fits the terms that were counted.
    Terms(Box<Terms>),
    /// From `formula` with values of n. Its n is its own.
    Value(Value),
    /// From `types`.
    Types(Box<Types>),
    /// From `types`, for an army of several kinds.
    ArmyTypes(Box<ArmyTypes>),
    /// From `types` with `problem-spaces`.
    ProblemSpaces(Box<ProblemSpaces>),
    /// From `types` with `problem-spaces` and `table`.
    ProblemTable(Box<ProblemTable>),
    /// From `types` with `spaces`: the most spaces between the riders' lines.
    Spaces(BigUint),
    /// From `types` with `angles`.
    Angles(Box<Angles>),
    /// From `types` with `table`.
    Table(Box<Table>),
    /// From `types` with `list`, `record` or `realise`.
    Riders(Box<RidersReport>),
    /// From `export`.
    Export(Box<Export>),
    /// From `show`: the board with its given pieces.
    Board(Placement),
    /// From `pieces`.
    Piece(Piece),
    /// From any long command with `estimate`.
    Estimate(Forecast),
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown<'a> {
            description: String,
            #[serde(flatten)]
            start: &'a Placement,
        }
        match self {
            Self::Count(count) => count.serialize(serializer),
            Self::BySquare(counts) => counts.serialize(serializer),
            Self::Polynomial(polynomial, variables) => {
                polynomial.record(variables).map_err(S::Error::custom)?.serialize(serializer)
            }
            Self::Coefficient(coefficient) => coefficient.serialize(serializer),
            Self::Symmetry(table) => table.serialize(serializer),
            Self::Placement(placement) => placement.serialize(serializer),
            Self::Optimum(report) => report.serialize(serializer),
            Self::Verdict(verdict) => verdict.serialize(serializer),
            Self::Puzzle(puzzle) => puzzle.serialize(serializer),
            Self::Rooks(theory) => theory.serialize(serializer),
            Self::Explanation(explanation, variables) => {
                explanation.record(variables).map_err(S::Error::custom)?.serialize(serializer)
            }
            Self::Formula(formula) => formula.serialize(serializer),
            Self::Recurrence(recurrence) => recurrence.serialize(serializer),
            Self::PolynomialFormula(formula) => formula.serialize(serializer),
            Self::Terms(terms) => terms.serialize(serializer),
            Self::Value(value) => value.serialize(serializer),
            Self::Types(types) => types.serialize(serializer),
            Self::ArmyTypes(types) => types.serialize(serializer),
            Self::ProblemSpaces(spaces) => spaces.serialize(serializer),
            Self::ProblemTable(table) => table.serialize(serializer),
            Self::Spaces(spaces) => serializer.collect_map([("spaces", spaces.to_string())]),
            Self::Angles(angles) => angles.serialize(serializer),
            Self::Table(table) => table.serialize(serializer),
            Self::Riders(report) => report.serialize(serializer),
            Self::Export(file) => export::Record::of(file).serialize(serializer),
            Self::Board(start) => {
                Shown { description: start.problem().to_string(), start }.serialize(serializer)
            }
            Self::Piece(piece) => pieces::Record::of(piece).serialize(serializer),
            Self::Estimate(forecast) => forecast.serialize(serializer),
        }
    }
}

/// One coefficient of a polynomial in one variable.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Coefficient {
    /// The power of the variable.
    pub power: u64,
    /// The coefficient of that power.
    #[serde(serialize_with = "in_decimal")]
    pub count: BigUint,
}

fn in_decimal<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// An optimum, with as much more as was asked for and the budget allowed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct OptimumReport {
    /// The value or the bounds, with an example.
    #[serde(flatten)]
    pub optimum: Optimum,
    /// How many placements reach it.
    #[serde(flatten)]
    pub counts: Option<Optima>,
    /// One placement of each class, under `show`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown: Option<Vec<Placement>>,
}

/// What is known before an answer is whole. An optimum, say, is told at once, because counting its
/// placements may take far longer.
#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Interim {
    /// The value of an optimum, or its bounds.
    Optimum(Box<Optimum>),
    /// A placement to show, with its attacks.
    Example(Placement, Box<Verdict>),
    /// The values that follow come from a fitted formula, and those past this n are conjectures.
    CheckedUpTo(u64),
}

/// What is said of one configuration of riders. Parts that were not asked for are left out.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RidersReport {
    /// The rider, with its slopes settled.
    pub piece: Rider,
    /// Under `realise`, whether any positions have the recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub realisable: Option<bool>,
    /// The positions.
    #[serde(flatten)]
    pub drawn: Option<Configuration>,
    /// The least recording of any numbering of the riders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical: Option<Recording>,
    /// The recording under each numbering.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relabellings: Option<Vec<Relabelling>>,
    /// How many spaces the riders' lines leave, in decimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spaces: Option<String>,
    /// The recording with one more rider, for each of those spaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Vec<Recording>>,
    /// The ways to add a rider that only some drawings of this type allow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem_spaces: Option<Vec<Configuration>>,
    /// How many of those a drawing in general position lacks, in decimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_spaces: Option<String>,
}

/// A numbering of the riders, with the recording that it gives.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Relabelling {
    /// The riders in their new order, counted from 1.
    pub order: Vec<usize>,
    /// The recording in that order.
    pub recording: Recording,
}
