//! Which number of an answer is its term in a sequence, and how the terms are to be written.

use num_bigint::BigUint;

use super::values::choice;
use super::{Answer, Command, Content, Request};
use crate::error::Result;
use crate::write::Format;

/// Which number of an optimum is its term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Printed {
    Optimum,
    Count,
    Distinct,
}

impl Printed {
    pub const ALL: &[Self] = &[Self::Optimum, Self::Count, Self::Distinct];

    pub fn name(self) -> &'static str {
        match self {
            Self::Optimum => "optimum",
            Self::Count => "count",
            Self::Distinct => "distinct",
        }
    }
}

impl Request {
    /// The ways to write terms: as a b-file, as a [`TermTable`](crate::TermTable), and as the DATA line of an
    /// entry of the OEIS.
    pub const TERM_FORMATS: &[Format] = &[Format::Text, Format::Table, Format::Oeis];

    /// How the terms are to be written. It is `None` unless each answer is one term of a sequence.
    ///
    /// # Errors
    /// `format` names none of [`Self::TERM_FORMATS`].
    pub fn term_format(&self) -> Result<Option<Format>> {
        let has_sizes = self.m.is_some() || self.n.is_some();
        let has_terms = match self.command {
            Command::Poly => self.read.is_some(),
            Command::Formula => self.n.is_some(),
            Command::Max | Command::Min if self.formula => self.n.is_some(),
            Command::Count => has_sizes && !self.by_square,
            Command::Max | Command::Min | Command::Coverage => has_sizes || self.print.is_some(),
            _ => false,
        };
        let name = self.format.as_deref().unwrap_or(Format::Text.name());
        has_terms.then(|| choice("format", name, Self::TERM_FORMATS, Format::name)).transpose()
    }

    pub(super) fn printed(&self) -> Result<Printed> {
        self.print
            .as_deref()
            .map_or(Ok(Printed::Optimum), |name| choice("print", name, Printed::ALL, Printed::name))
    }

    /// The term of a sequence that one of this request's answers gives: a count, a coefficient, or what
    /// `print` names of an optimum. An optimum that does not exist, or is not proved, gives none.
    ///
    /// ```
    /// use bezzel::Request;
    ///
    /// let json = r#"{"command": "max", "board": "mxn", "army": "kings", "m": "1..3", "n": "1..3", "read": "rows"}"#;
    /// let request: Request = serde_json::from_str(json)?;
    /// let last = request.answers()?.pop().unwrap();
    /// assert_eq!((last.index, request.term(&last)), (Some(6), Some(4u8.into())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn term(&self, answer: &Answer) -> Option<BigUint> {
        match &answer.content {
            Content::Count(answer) if answer.out_of.is_none() => Some(answer.count.clone()),
            Content::Value(value) => Some(value.count.clone()),
            Content::Coefficient(coefficient) => Some(coefficient.count.clone()),
            Content::Optimum(report) if report.optimum.proved => match self.printed().ok()? {
                Printed::Optimum => report.optimum.value.map(BigUint::from),
                Printed::Count => report.counts.as_ref().map(|counts| counts.count.clone()),
                Printed::Distinct => report.counts.as_ref().map(|counts| counts.distinct.clone()),
            },
            _ => None,
        }
    }
}
