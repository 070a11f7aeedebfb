//! A quasi-polynomial as text, by the classes of n or by the powers of n, and the configurations behind its period.

use std::fmt;

use num_rational::BigRational;

use crate::question::{Denominator, Formula, PeriodicCoefficient};
use crate::write::columns::{Align, columns};
use crate::write::syntax::{Syntax, Term, sum};
use crate::write::{Format, joined};

impl Syntax {
    pub(super) fn polynomial(self, coefficients: &[BigRational]) -> String {
        let terms = coefficients.iter().enumerate().rev();
        sum(terms.filter_map(|(power, own)| self.term(own, &self.power("n", power))))
    }

    /// The terms of a periodic coefficient, times this power of n.
    pub(super) fn periodic(self, coefficient: &PeriodicCoefficient, power: usize) -> Vec<Term> {
        let term = |cycle: &Vec<BigRational>| match &cycle[..] {
            [constant] => self.term(constant, &self.power("n", power)),
            _ => self.cycle(cycle, power),
        };
        coefficient.cycles.iter().filter_map(term).collect()
    }

    /// Each distinct polynomial, with the condition under which it holds.
    fn cases(self, residues: &[Vec<BigRational>]) -> Vec<(String, String)> {
        let mut cases = Vec::<(&Vec<BigRational>, Vec<usize>)>::new();
        for (residue, polynomial) in residues.iter().enumerate() {
            match cases.iter_mut().find(|case| case.0 == polynomial) {
                Some(case) => case.1.push(residue),
                None => cases.push((polynomial, vec![residue])),
            }
        }
        let modulo = if self.0 == Format::Latex { r"\bmod" } else { "mod" };
        let condition = |classes| format!("n {modulo} {} = {}", residues.len(), joined(classes, ", "));
        cases
            .into_iter()
            .map(|(polynomial, classes)| (self.polynomial(polynomial), condition(classes)))
            .collect()
    }
}

impl Formula {
    /// The closed form as one expression: by residues or by coefficients, if it has them.
    pub(super) fn right_side(&self, format: Format) -> String {
        let syntax = Syntax(format);
        match (self.residues.as_deref(), &self.coefficients) {
            (Some([only]), _) => syntax.polynomial(only),
            (Some(residues), _) if format == Format::Latex => {
                let rows = syntax
                    .cases(residues)
                    .into_iter()
                    .map(|(polynomial, when)| format!("{polynomial} & {when}"));
                format!(r"\left\{{\begin{{array}}{{ll}} {} \end{{array}}\right.", joined(rows, "\\\\\n"))
            }
            (Some(residues), _) => {
                syntax.entry(&Vec::from_iter(residues.iter().map(|own| syntax.polynomial(own))))
            }
            (None, Some(all)) => {
                sum(all.iter().enumerate().rev().flat_map(|(power, own)| syntax.periodic(own, power)))
            }
            (None, None) => self.expression(format),
        }
    }

    /// A line for each distinct polynomial, if there are several.
    pub(super) fn residue_lines(&self) -> Option<Vec<String>> {
        let cases = Syntax(Format::Text).cases(self.residues.as_ref().filter(|own| own.len() > 1)?);
        Some(cases.into_iter().map(|(polynomial, when)| format!("if {when}: a(n) = {polynomial}")).collect())
    }

    /// A row for each power of n, the highest first.
    pub(super) fn coefficient_table(&self) -> Option<String> {
        let row = |(power, own): (usize, &PeriodicCoefficient)| {
            vec![format!("n^{power}"), own.period.to_string(), sum(Syntax(Format::Text).periodic(own, 0))]
        };
        let headings = [("power", Align::Left), ("period", Align::Right), ("coefficient", Align::Left)];
        Some(columns(&headings, self.coefficients.as_ref()?.iter().enumerate().rev().map(row)))
    }
}

/// A sentence with the pieces' places, and then their diagram.
impl fmt::Display for Denominator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.pieces.iter().map(|(piece, [x, y])| format!("{} ({x}, {y})", piece.name()));
        let Self { factor, denominator, .. } = self;
        write!(
            f,
            "the factor {factor} comes with a configuration of denominator {denominator}: {}",
            joined(places, ", ")
        )?;
        self.placement.iter().try_for_each(|placement| write!(f, "\n{}", placement.diagram()))
    }
}
