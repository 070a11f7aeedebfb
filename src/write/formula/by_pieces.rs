//! A generating function in two variables, as text.

use std::ops::RangeInclusive;

use num_bigint::BigInt;

use super::{comment, conjecture, latex_doubt};
use crate::question::PolynomialFormula;
use crate::write::Format;
use crate::write::syntax::{Syntax, sum};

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
        let (fraction, status, checked) = (syntax.fraction(&above, &below), &self.status, self.checked());
        let note = comment(format, format_args!("z counts the pieces; {status}"));
        let doubt =
            |write: &dyn Fn(&RangeInclusive<u64>) -> String| checked.as_ref().map(write).unwrap_or_default();
        let defined = |end: &str| doubt(&|checked| format!("\nstatus = \"{}\"{end}", conjecture(checked)));
        match format {
            Format::Text | Format::Table => {
                format!("generating function, where z counts the pieces: {fraction}\n{status}")
            }
            Format::Oeis => match &checked {
                Some(checked) => {
                    format!("Empirical: G.f.: {fraction}.\nThis formula is a {}.", conjecture(checked))
                }
                None => format!("G.f.: {fraction}."),
            },
            Format::Latex => format!("{note}\n\\[ {fraction}{} \\]", doubt(&latex_doubt)),
            Format::Sage => format!("{note}\nx, z = QQ['x,z'].gens(); gf = {fraction}{}", defined("")),
            Format::Pari | Format::Mathematica => format!("{note}\ngf = {fraction};{}", defined(";")),
        }
    }
}
