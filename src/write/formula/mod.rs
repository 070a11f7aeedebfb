//! Formulas as text, for people, for the OEIS and for computer algebra systems.

mod by_pieces;
mod closed;
mod json;
mod periods;
mod recurrence;

use std::fmt;
use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::Format;
use super::columns::{Align, columns};
use super::joined;
use super::syntax::{Syntax, Term, sum};
use crate::algebra::Factor;
use crate::question::{Basis, Formula, Growth, Obstacle, Status, Terms};

/// The OEIS shows about this many characters of terms.
pub(crate) const DATA_LENGTH: usize = 260;

impl Status {
    /// `proved` or `fitted`.
    pub fn name(&self) -> &'static str {
        if matches!(self, Self::Proved(_)) { "proved" } else { "fitted" }
    }
}

impl Basis {
    /// `proved`, `counted` or `conjectured`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Counted => "counted",
            Self::Conjectured => "conjectured",
        }
    }
}

/// One line, which gives the reason.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved(reason) => write!(f, "proved: {reason}"),
            Self::Fitted { terms, confirmed } => write!(
                f,
                "fitted, not proved: a conjecture, checked against the counts up to n = {}, of which it predicted the last {confirmed}",
                terms - 1
            ),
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
}

/// As in `conjecture, checked for n = 0 to 21`.
fn conjecture(checked: &RangeInclusive<u64>) -> String {
    format!("conjecture, checked for n = {} to {}", checked.start(), checked.end())
}

/// The same, for the end of a display.
fn latex_doubt(checked: &RangeInclusive<u64>) -> String {
    format!(r" \qquad \textrm{{conjecture, checked for }} {} \le n \le {}", checked.start(), checked.end())
}

/// As many of these terms as the OEIS shows.
fn data(terms: impl Iterator<Item = BigInt>) -> Vec<String> {
    let within = |length: &mut usize, term: String| {
        (std::mem::replace(length, *length + term.len() + 2) < DATA_LENGTH).then_some(term)
    };
    terms.map(|term| term.to_string()).scan(0, within).collect()
}

/// Some terms from n = `first` on, under a comment with their formula's status.
fn table(status: &Status, heading: &str, first: u64, terms: Vec<String>) -> String {
    let rows = (first..).zip(terms).map(|(n, term)| vec![n.to_string(), term]);
    format!(
        "{}\n{}",
        comment(Format::Table, status),
        columns(&[("n", Align::Right), (heading, Align::Right)], rows)
    )
}

impl Growth {
    /// As in `a(n) ~ 17*n*3^n`. Numbers that are rounded get the names c and d.
    pub fn write(&self, format: Format) -> String {
        let (syntax, is_latex) = (Syntax(format), format == Format::Latex);
        let base = if self.exact { &self.rate } else { "d" };
        let order = syntax.product(&[&syntax.power("n", self.power), &syntax.power(base, "n")]);
        let like = if is_latex { r"\sim" } else { "~" };
        let claim = match &self.constant {
            None => format!("a(n) = O({order})"),
            Some(_) if !self.exact => format!("a(n) {like} {}", syntax.product(&["c", &order])),
            Some(constant) => {
                format!(
                    "a(n) {like} {}",
                    sum(constant.parse().ok().and_then(|own| syntax.term(&own, &order)))
                )
            }
        };
        let about = |(name, number): (&str, &String)| match number.split_once('e') {
            _ if !is_latex => format!("{name} about {number}"),
            Some((digits, power)) => format!(r"{name} \approx {digits} \cdot 10^{{{power}}}"),
            None => format!(r"{name} \approx {number}"),
        };
        let numbers = self.constant.iter().map(|own| ("c", own)).chain([("d", &self.rate)]).map(about);
        match (self.exact, is_latex) {
            (true, _) => claim,
            (false, true) => format!(r"{claim}, \quad {}", joined(numbers, r", \quad ")),
            (false, false) => format!("{claim}, with {}", joined(numbers, " and ")),
        }
    }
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

    /// The terms of the closed form, with a list for each factor of the denominator.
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

    fn recurrence_text(&self, syntax: Syntax) -> String {
        let term = |(back, factor): (usize, BigInt)| syntax.term(&factor.into(), &format!("a(n-{back})"));
        format!("a(n) = {}", sum((1..).zip(self.recurrence()).filter_map(term)))
    }

    /// The n of the first term that is listed. An optimum's list begins after the last n with no placement.
    fn offset(&self) -> u64 {
        self.no_placement.last().map_or(self.first, |last| last + 1)
    }

    /// The first terms, as many as the OEIS shows. For a fit, only terms that were counted are included.
    fn data(&self) -> Vec<String> {
        let known = self.checked().unwrap_or(self.offset()..=u64::MAX);
        data(known.zip(self.terms().skip(self.offset() as usize)).map(|(_, term)| term))
    }

    /// The whole formula. For SageMath, Mathematica and PARI it defines `a(n)`, `gf` and `recurrence`, and for a
    /// fit `status`; a table has the first terms.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Text => self.to_string(),
            Format::Table => table(
                &self.status,
                if self.is_of_optimum { "optimum" } else { "count" },
                self.offset(),
                self.data(),
            ),
            Format::Sage | Format::Pari | Format::Mathematica => self.script(format),
            Format::Latex => self.latex(),
            Format::Oeis => self.oeis(),
        }
    }

    /// The comment above a script or the displays.
    fn heading(&self, format: Format, from: u64) -> String {
        let verb = if self.checked().is_some() { "is conjectured" } else { "holds" };
        comment(format, format_args!("a(n) {verb} for n >= {from}; {}", self.status))
    }

    /// A script that defines `a(n)`. Below the n from which the closed form holds, it picks from a list of
    /// the first terms.
    fn script(&self, format: Format) -> String {
        let (closed, fraction) = (self.right_side(format), self.fraction(Syntax(format)));
        let (signature, from) = (joined(self.recurrence(), ","), self.valid_from);
        let first_terms = || self.terms().take(from as usize);
        let list = joined(first_terms(), ", ");
        let function = match format {
            Format::Sage if from == 0 => format!("a = lambda n: {closed}"),
            Format::Sage => format!("a = lambda n: [{list}][n] if n in range({from}) else {closed}"),
            Format::Pari if from == 0 => format!("a(n) = {closed};"),
            Format::Pari => format!("a(n) = if(setsearch([0..{}], n), [{list}][n + 1], {closed});", from - 1),
            _ => {
                let cases = (0..).zip(first_terms()).map(|(n, term): (u64, _)| format!("a[{n}] = {term}; "));
                format!("{}a[n_] := {closed};", joined(cases, ""))
            }
        };
        let (rest, end) = match format {
            Format::Sage => {
                (format!("x = polygen(QQ, 'x'); gf = {fraction}\nrecurrence = [{signature}]"), "")
            }
            Format::Pari => (format!("gf = {fraction};\nrecurrence = [{signature}];"), ";"),
            _ => (format!("gf = {fraction};\nrecurrence = {{{signature}}};"), ";"),
        };
        let status = self.checked().map(|checked| format!("status = \"{}\"{end}", conjecture(&checked)));
        joined([self.heading(format, self.first), function, rest].into_iter().chain(status), "\n")
    }

    /// Each display of a fit says that it is a conjecture, since it may be copied alone.
    fn latex(&self) -> String {
        let syntax = Syntax(Format::Latex);
        let doubt = self.checked().as_ref().map(latex_doubt).unwrap_or_default();
        let displays = [
            format!(r"a(n) = {} \qquad (n \ge {})", self.right_side(Format::Latex), self.valid_from),
            format!(r"{} \qquad (n \ge {})", self.recurrence_text(syntax), self.recurrence_from()),
            format!(r"\sum_{{n \ge 0}} a(n)\,x^{{n}} = {}", self.fraction(syntax)),
        ];
        let displays = displays.into_iter().chain(self.growth.iter().map(|own| own.write(Format::Latex)));
        let displays = displays.map(|display| format!(r"\[ {display}{doubt} \]"));
        format!("{}\n{}", self.heading(Format::Latex, self.valid_from), joined(displays, "\n"))
    }

    fn oeis(&self) -> String {
        let (syntax, checked) = (Syntax(Format::Oeis), self.checked());
        let doubt = if checked.is_some() { "Empirical: " } else { "" };
        let mut lines =
            vec![format!("Data: {}", self.data().join(", ")), format!("Offset: {}", self.offset())];
        let closed =
            || self.parts.iter().map(|_| format!("a(n) = {}", self.right_side(Format::Oeis))).collect();
        let closed: Vec<String> = self.residue_lines().unwrap_or_else(closed);
        lines.extend(closed.iter().map(|own| format!("{doubt}{own} for n >= {}.", self.valid_from)));
        let (has_recurrence, signature) = (self.series.order() > 0, joined(self.recurrence(), ","));
        if has_recurrence {
            lines.push(format!(
                "{doubt}{} for n >= {}.",
                self.recurrence_text(syntax),
                self.recurrence_from()
            ));
        }
        lines.push(format!("{doubt}G.f.: {}.", self.fraction(syntax)));
        if has_recurrence {
            lines.push(format!(
                "{doubt}Linear recurrence with constant coefficients, signature ({signature})."
            ));
        }
        lines.extend(self.growth.iter().map(|own| format!("{doubt}{}.", own.write(Format::Oeis))));
        let range = |own: RangeInclusive<u64>| format!("for n = {} to {}", own.start(), own.end());
        lines.extend(checked.map(|own| format!("These formulas are conjectures, checked {}.", range(own))));
        lines.join("\n")
    }
}

/// The closed form a part to a line, and then its range, period, growth, recurrence, generating function and status.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (syntax, order) = (Syntax(Format::Text), self.series.order());
        let (residues, coefficients) = (self.residue_lines(), self.coefficient_table());
        if self.parts.is_none() {
            writeln!(f, "a(n) = the coefficient of x^n in the generating function")?;
        } else if residues.is_none() && coefficients.is_none() {
            let mut lines = self.lines(syntax).into_iter().map(sum);
            writeln!(f, "a(n) = {}", lines.next().unwrap_or("0".to_owned()))?;
            for line in lines {
                writeln!(
                    f,
                    "     {}",
                    line.strip_prefix('-').map_or(format!("+ {line}"), |rest| format!("- {rest}"))
                )?;
            }
        }
        residues.into_iter().flatten().chain(coefficients).try_for_each(|text| writeln!(f, "{text}"))?;
        let doubt = if self.checked().is_some() { " (conjectured)" } else { "" };
        writeln!(f, "valid from n = {}{doubt}", self.valid_from)?;
        self.period.iter().try_for_each(|period| writeln!(f, "period {period}"))?;
        self.denominators.iter().flatten().try_for_each(|own| writeln!(f, "{own}"))?;
        if let Some(value) = self.at_minus_one.as_ref().filter(|_| self.counts_types) {
            writeln!(f, "at n = -1: {value}, the number of combinatorial types")?;
        }
        self.growth.iter().try_for_each(|own| writeln!(f, "growth: {}{doubt}", own.write(Format::Text)))?;
        writeln!(
            f,
            "recurrence of order {order}, from n = {}: {}",
            self.recurrence_from(),
            self.recurrence_text(syntax)
        )?;
        write!(f, "generating function: {}\n{}", self.fraction(syntax), self.status)
    }
}

impl Obstacle {
    /// `no-recurrence`, `too-few` or `nonlinear`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoRecurrence => "no-recurrence",
            Self::TooFew { .. } => "too-few",
            Self::Nonlinear => "nonlinear",
        }
    }
}

/// A clause that says why there is no formula.
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRecurrence => f.write_str("no recurrence of their first half predicts the rest"),
            Self::TooFew { needed } => {
                write!(f, "the problem's constants call for a test up to n = {needed} at least")
            }
            Self::Nonlinear => {
                f.write_str("no test is long enough where a condition or a divisor is not linear")
            }
        }
    }
}

/// As a b-file.
impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# no formula fits these terms: {}", self.obstacle)?;
        (self.first..).zip(&self.counts).try_for_each(|(n, count)| write!(f, "\n{n} {count}"))
    }
}
