//! Formulas as text, for people, for the OEIS and for computer algebra systems; and as data.

mod closed;
mod syntax;

use std::fmt;

use num_bigint::BigInt;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use syntax::{Syntax, Term, sum};

use super::Format;
use super::columns::{Align, columns};
use super::riders::joined;
use crate::algebra::Factor;
use crate::question::{Formula, PolynomialFormula, Status, Terms};

/// The OEIS shows about so many characters of terms.
const DATA_LENGTH: usize = 260;

impl Status {
    /// `proved` or `fitted`.
    pub fn name(&self) -> &'static str {
        if matches!(self, Self::Proved(_)) { "proved" } else { "fitted" }
    }
}

/// One line, which gives the reason.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved(reason) => write!(f, "proved: {reason}"),
            Self::Fitted { terms, confirmed } => {
                write!(
                    f,
                    "fitted, not proved: it agrees with the counts up to n = {}, and predicted the last {confirmed}",
                    terms - 1
                )
            }
        }
    }
}

fn comment(format: Format, text: impl fmt::Display) -> String {
    match format {
        Format::Latex => format!("% {text}"),
        Format::Pari => format!(r"\\ {text}"),
        Format::Mathematica => format!("(* {text} *)"),
        _ => format!("# {text}"),
    }
    .replace('ö', "oe")
}

impl Formula {
    /// The closed form in n. A periodic part is a list that n picks from, counting from 0. Where no closed
    /// form would be readable, it is the coefficient of x^n in the generating function.
    ///
    /// ```
    /// use bezzel::{Family, Format, Options, Sequence, formula};
    ///
    /// let Sequence::Formula(rooks) = formula(&Family::parse("nxn", "2 rooks")?, &Options::default())? else { panic!() };
    /// assert_eq!(rooks.expression(Format::Text), "n^4/2 - n^3 + n^2/2");
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    pub fn expression(&self, format: Format) -> String {
        sum(self.lines(Syntax(format)).into_iter().flatten())
    }

    /// The terms of each part.
    fn lines(&self, syntax: Syntax) -> Vec<Vec<Term>> {
        match &self.parts {
            Some(parts) => parts.iter().map(|part| syntax.part(part)).collect(),
            None => vec![vec![(false, syntax.coefficient(&self.fraction(syntax)))]],
        }
    }

    /// The generating function, with its denominator factored.
    fn fraction(&self, syntax: Syntax) -> String {
        let numerator = &self.series.numerator;
        let Some(low) = numerator.iter().position(|entry| *entry != BigInt::ZERO) else {
            return "0".to_owned();
        };
        let common =
            numerator.iter().fold(BigInt::ZERO, |common, entry| num_integer::gcd(common, entry.clone()));
        let rest: Vec<BigInt> = numerator[low..].iter().map(|entry| entry / &common).collect();
        let (_, rest) = syntax.factor(syntax.terms(&rest, "x").collect());
        let above = sum(syntax.term(&common.into(), &syntax.product(&[&syntax.power("x", low), &rest])));
        let factor = |factor: &Factor| {
            syntax.power(&syntax.bracketed(&sum(syntax.terms(&factor.base, "x"))), factor.exponent)
        };
        let factors: Vec<String> = self.factors.iter().map(factor).collect();
        let below = syntax.product(&factors.iter().map(String::as_str).collect::<Vec<_>>());
        syntax.fraction(
            &above,
            &if factors.len() > 1 && syntax.0 != Format::Latex { syntax.bracketed(&below) } else { below },
        )
    }

    fn recursion(&self, syntax: Syntax) -> String {
        let term = |(back, factor): (usize, BigInt)| syntax.term(&factor.into(), &format!("a(n-{back})"));
        format!("a(n) = {}", sum((1..).zip(self.recurrence()).filter_map(term)))
    }

    /// The first terms, as many as the OEIS shows. Of a fit, only those that were counted.
    fn data(&self) -> Vec<String> {
        let known = if let Status::Fitted { terms, .. } = self.status { terms } else { usize::MAX };
        let terms = self.terms().take(known).skip(self.first as usize).map(|term| term.to_string());
        let within = |length: &mut usize, term: String| {
            (std::mem::replace(length, *length + term.len() + 2) < DATA_LENGTH).then_some(term)
        };
        terms.scan(0, within).collect()
    }

    /// The whole formula. For SageMath, Mathematica and PARI it defines `a(n)`, `gf` and `recurrence`;
    /// a table has the first terms.
    pub fn write(&self, format: Format) -> String {
        let (syntax, from, order) = (Syntax(format), self.valid_from, self.series.order() as u64);
        let (expression, fraction, signature) =
            (self.expression(format), self.fraction(syntax), joined(self.recurrence(), ","));
        let note = comment(format, format_args!("a(n) holds for n >= {from}; {}", self.status));
        match format {
            Format::Text => self.to_string(),
            Format::Table => {
                let rows = (self.first..).zip(self.data()).map(|(n, term)| vec![n.to_string(), term]);
                format!(
                    "{}\n{}",
                    comment(format, &self.status),
                    columns(&[("n", Align::Right), ("count", Align::Right)], rows)
                )
            }
            Format::Sage => format!(
                "{note}\na = lambda n: {expression}\nx = polygen(QQ, 'x'); gf = {fraction}\nrecurrence = [{signature}]"
            ),
            Format::Pari => {
                format!("{note}\na(n) = {expression};\ngf = {fraction};\nrecurrence = [{signature}];")
            }
            Format::Mathematica => {
                format!("{note}\na[n_] := {expression};\ngf = {fraction};\nrecurrence = {{{signature}}};")
            }
            Format::Latex => format!(
                "{note}\n\\[ a(n) = {expression} \\qquad (n \\ge {from}) \\]\n\\[ {} \\qquad (n \\ge {}) \\]\n\\[ \\sum_{{n \\ge 0}} a(n)\\,x^{{n}} = {fraction} \\]",
                self.recursion(syntax),
                from + order,
            ),
            Format::Oeis => {
                let doubt = if matches!(self.status, Status::Proved(_)) { "" } else { "Empirical: " };
                let closed =
                    self.parts.is_some().then(|| format!("{doubt}a(n) = {expression} for n >= {from}."));
                let lines = [
                    format!("Data: {}", self.data().join(", ")),
                    format!("Offset: {}", self.first),
                    format!("{doubt}{} for n >= {}.", self.recursion(syntax), from + order),
                    format!("{doubt}G.f.: {fraction}."),
                    format!("{doubt}Linear recurrence with constant coefficients, signature ({signature})."),
                ];
                let rest = if order == 0 { &lines[3..4] } else { &lines[2..] };
                joined(lines[..2].iter().chain(&closed).chain(rest), "\n")
            }
        }
    }
}

/// The closed form a part to a line, and then its range, period, recurrence, generating function and status.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (syntax, order) = (Syntax(Format::Text), self.series.order() as u64);
        let mut lines = self.lines(syntax).into_iter();
        match &self.parts {
            Some(_) => writeln!(f, "a(n) = {}", sum(lines.next().unwrap_or_default()))?,
            None => writeln!(f, "a(n) = the coefficient of x^n in the generating function")?,
        }
        for line in lines.filter(|_| self.parts.is_some()).map(sum) {
            writeln!(
                f,
                "     {}",
                line.strip_prefix('-').map_or(format!("+ {line}"), |rest| format!("- {rest}"))
            )?;
        }
        writeln!(f, "valid from n = {}", self.valid_from)?;
        if let Some((period, value)) = self.period.as_ref().zip(self.at_minus_one.as_ref()) {
            let types = if self.counts_types { ", the number of combinatorial types" } else { "" };
            writeln!(f, "period {period}\nat n = -1: {value}{types}")?;
        }
        writeln!(
            f,
            "recurrence of order {order}, from n = {}: {}",
            self.valid_from + order,
            self.recursion(syntax)
        )?;
        write!(f, "generating function: {}\n{}", self.fraction(syntax), self.status)
    }
}

fn strings<T: ToString>(numbers: &[T]) -> Vec<String> {
    numbers.iter().map(T::to_string).collect()
}

#[derive(Serialize)]
struct Fraction<T> {
    numerator: T,
    denominator: T,
}

#[derive(Serialize)]
struct Power {
    factor: Vec<String>,
    exponent: usize,
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("status", self.status.name())?;
        match &self.status {
            Status::Proved(reason) => fields.serialize_entry("reason", reason)?,
            Status::Fitted { terms, confirmed } => fields
                .serialize_entry("computed", terms)
                .and_then(|()| fields.serialize_entry("confirmed", confirmed))?,
        }
        fields.serialize_entry("expression", &self.expression(Format::Text))?;
        fields.serialize_entry("valid_from", &self.valid_from)?;
        if let Some((period, value)) = self.period.as_ref().zip(self.at_minus_one.as_ref()) {
            match u64::try_from(period) {
                Ok(period) if period < 1 << 53 => fields.serialize_entry("period", &period),
                _ => fields.serialize_entry("period", &period.to_string()),
            }?;
            fields.serialize_entry("at_minus_one", &value.to_string())?;
        }
        fields.serialize_entry("recurrence", &strings(&self.recurrence()))?;
        let [numerator, denominator] = self.generating_function().map(strings);
        let numerator = if numerator.is_empty() { vec!["0".to_owned()] } else { numerator };
        fields.serialize_entry("generating_function", &Fraction { numerator, denominator })?;
        let powers = self
            .factors
            .iter()
            .map(|factor| Power { factor: strings(&factor.base), exponent: factor.exponent });
        fields.serialize_entry("factors", &powers.collect::<Vec<_>>())?;
        fields.end()
    }
}

/// As a b-file.
impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("# no formula fits these terms")?;
        (self.first..).zip(&self.counts).try_for_each(|(n, count)| write!(f, "\n{n} {count}"))
    }
}

/// As `{"status": null, "first": 0, "terms": ["1", "1", "2"]}`.
impl Serialize for Terms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(3))?;
        fields.serialize_entry("status", &None::<&str>)?;
        fields.serialize_entry("first", &self.first)?;
        fields.serialize_entry("terms", &strings(&self.counts))?;
        fields.end()
    }
}

impl PolynomialFormula {
    /// The generating function in x, and in z for the number of pieces.
    pub fn write(&self, format: Format) -> String {
        let syntax = Syntax(format);
        let [above, below] = self.generating_function().map(|rows| {
            let term = |(power, row): (usize, &Vec<BigInt>)| {
                let (is_negative, factor) = syntax.factor(syntax.terms(row, "z").collect());
                let text = syntax.product(&[&factor, &syntax.power("x", power)]);
                (is_negative, if text.is_empty() { "1".to_owned() } else { text })
            };
            syntax.bracketed(&sum(rows.iter().enumerate().filter(|(_, row)| !row.is_empty()).map(term)))
        });
        let (fraction, status) = (syntax.fraction(&above, &below), Status::Proved(self.0.reason.clone()));
        let note = comment(format, format_args!("z counts the pieces; {status}"));
        match format {
            Format::Text | Format::Table => {
                format!("generating function, where z counts the pieces: {fraction}\n{status}")
            }
            Format::Oeis => format!("G.f.: {fraction}."),
            Format::Latex => format!("{note}\n\\[ {fraction} \\]"),
            Format::Sage => format!("{note}\nx, z = QQ['x,z'].gens(); gf = {fraction}"),
            Format::Pari | Format::Mathematica => format!("{note}\ngf = {fraction};"),
        }
    }
}

/// Each entry of the numerator and the denominator is a list, by the number of pieces.
impl Serialize for PolynomialFormula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(3))?;
        fields.serialize_entry("status", "proved")?;
        fields.serialize_entry("reason", &self.0.reason)?;
        let [numerator, denominator] =
            self.generating_function().map(|rows| rows.iter().map(|row| strings(row)).collect::<Vec<_>>());
        fields.serialize_entry("generating_function", &Fraction { numerator, denominator })?;
        fields.end()
    }
}
