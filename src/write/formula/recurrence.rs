//! A recurrence with polynomial coefficients as text. Every format says that it is a conjecture.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{comment, conjecture, data, latex_doubt, table};
use crate::question::Recurrence;
use crate::write::syntax::{Syntax, Term, sum};
use crate::write::{Format, joined};

impl Syntax {
    /// A polynomial in n times some text, with the polynomial's sign and common factor outside its brackets.
    fn multiple(self, polynomial: &[BigInt], of: &str) -> Option<Term> {
        let sign = polynomial.last()?.signum();
        let common = polynomial.iter().fold(BigInt::ZERO, |common, entry| common.gcd(entry)) * sign;
        let lowest = polynomial.iter().position(|entry| !entry.is_zero())?;
        let rest: Vec<BigInt> = polynomial[lowest..].iter().map(|entry| entry / &common).collect();
        let (_, rest) = self.factor(self.terms(&rest, "n").rev().collect());
        self.term(&common.into(), &self.product(&[&self.power("n", lowest), &rest, of]))
    }
}

impl Recurrence {
    /// -c₁(n)·a(n-1) - c₂(n)·a(n-2) - …, where `earlier` names the term so many places back.
    fn right_side(&self, syntax: Syntax, earlier: &dyn Fn(usize) -> String) -> String {
        let terms = (1..)
            .zip(&self.coefficients()[1..])
            .filter_map(|(back, own)| syntax.multiple(own, &earlier(back)));
        sum(terms.map(|(is_negative, text)| (!is_negative, text)))
    }

    /// The recurrence with its term in a(n) on the left, as in `a(n) = n*a(n-1)`.
    pub fn equation(&self, format: Format) -> String {
        let syntax = Syntax(format);
        let left = sum(syntax.multiple(&self.coefficients()[0], "a(n)"));
        format!("{left} = {}", self.right_side(syntax, &|back| format!("a(n-{back})")))
    }

    /// As in `a(0) = 1, a(1) = 0`.
    fn initial_values(&self, separator: &str) -> String {
        joined(
            self.checked().zip(self.initial_terms()).map(|(n, term)| format!("a({n}) = {term}")),
            separator,
        )
    }

    /// The whole recurrence. For SageMath, Mathematica and PARI it defines `a(n)`, `coefficients` and `status`; a table
    /// has the first terms.
    pub fn write(&self, format: Format) -> String {
        let (checked, from) = (self.checked(), self.recurrence_from());
        let first = *checked.start();
        let data = || data(self.terms().take(*checked.end() as usize + 1).skip(first as usize));
        let heading = comment(format, format_args!("a(n) is conjectured for n >= {first}; {}", self.status));
        match format {
            Format::Text => self.to_string(),
            Format::Table => table(&self.status, "count", first, data()),
            Format::Sage | Format::Pari | Format::Mathematica => {
                format!("{heading}\n{}", self.script(format))
            }
            Format::Latex => format!(
                "{heading}\n\\[ {} \\qquad (n \\ge {from}){} \\]\n\\[ {} \\]",
                self.equation(format),
                latex_doubt(&checked),
                self.initial_values(r", \quad ")
            ),
            Format::Oeis => format!(
                "Data: {}\nOffset: {first}\nEmpirical: D-finite with recurrence {} for n >= {from}.\nThis formula is a {}.",
                data().join(", "),
                self.equation(format),
                conjecture(&checked)
            ),
        }
    }

    /// The function runs the recurrence in a loop over a list `t`, since recursion would be slow or too deep.
    fn script(&self, format: Format) -> String {
        let (syntax, from, status) = (Syntax(format), self.recurrence_from(), conjecture(&self.checked()));
        let polynomial = |own: &Vec<BigInt>| sum(syntax.terms(own, "n").rev());
        let (initial, coefficients) =
            (joined(&self.sequence.initial, ", "), joined(self.coefficients().iter().map(polynomial), ", "));
        let right = self.right_side(syntax, &|back| match format {
            Format::Sage => format!("t[-{back}]"),
            Format::Pari if back == 1 => "t[n]".to_owned(),
            Format::Pari => format!("t[n - {}]", back - 1),
            _ => format!("t[[-{back}]]"),
        });
        let next = match &*polynomial(&self.coefficients()[0]) {
            "1" => right,
            leading => format!("({right}){}({leading})", if format == Format::Sage { "//" } else { "/" }),
        };
        match format {
            Format::Sage => format!(
                "def a(last):\n    t = [{initial}]\n    for n in range({from}, last + 1):\n        t.append({next})\n    \
                 return t[last]\n\nn = polygen(ZZ, 'n'); coefficients = [{coefficients}]\nstatus = \"{status}\""
            ),
            Format::Pari => format!(
                "a(last) = my(t = List([{initial}])); for(n = {from}, last, listput(t, {next})); t[last + 1];\n\
                 coefficients = [{coefficients}];\nstatus = \"{status}\";"
            ),
            _ => format!(
                "a[last_] := Module[{{t = {{{initial}}}}}, Do[AppendTo[t, {next}], {{n, {from}, last}}]; t[[last + 1]]];\n\
                 coefficients = {{{coefficients}}};\nstatus = \"{status}\";"
            ),
        }
    }
}

/// The equation, and then its range, its first terms and its status.
impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (order, degree) = (self.sequence.order(), self.sequence.degree());
        writeln!(f, "{}", self.equation(Format::Text))?;
        writeln!(
            f,
            "recurrence of order {order} and degree {degree}, from n = {} (conjectured)",
            self.recurrence_from()
        )?;
        write!(f, "first terms: {}\n{}", self.initial_values(", "), self.status)
    }
}
