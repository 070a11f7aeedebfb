//! A closed form as text: the polynomial part, the periodic parts, and then the powers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::algebra::Part;
use crate::write::Format;
use crate::write::syntax::{Syntax, Term, sum};

impl Syntax {
    /// The terms of one part, the highest power of n first.
    pub(super) fn part(self, part: &Part) -> Vec<Term> {
        let in_n = |k: usize, times: &str| {
            let term = |(j, row): (usize, &Vec<BigRational>)| {
                self.term(&row[k], &self.product(&[&self.power("n", j), times]))
            };
            part.coefficients.iter().enumerate().rev().filter_map(term).collect::<Vec<_>>()
        };
        let times_power = |terms: Vec<Term>, base: &str| {
            let (is_negative, factor) = self.factor(terms);
            (is_negative, self.product(&[&factor, &self.power(base, "n")]))
        };
        match (&part.factor.base[..], part.factor.order) {
            (_, Some(1)) => in_n(0, ""),
            ([_, root], _) if root.is_negative() => vec![times_power(in_n(0, ""), &(-root).to_string())],
            ([_, root], _) => vec![times_power(in_n(0, ""), &format!("(-{root})"))],
            (_, Some(order)) => part
                .cycles(order)
                .iter()
                .enumerate()
                .rev()
                .filter_map(|(j, cycle)| self.cycle(cycle, j))
                .collect(),
            (base, None) => {
                let terms = (0..base.len() - 1).flat_map(|k| in_n(k, &self.power("r", k))).collect();
                let reversed: Vec<BigInt> = base.iter().rev().cloned().collect();
                vec![(
                    false,
                    self.over_roots(&sum([times_power(terms, "r")]), &sum(self.terms(&reversed, "r").rev())),
                )]
            }
        }
    }

    /// A periodic term: a power of n times the entry of a list that n picks, with the common factor of the
    /// list outside it.
    pub(super) fn cycle(self, values: &[BigRational], power: usize) -> Option<Term> {
        let above = values.iter().fold(BigInt::ZERO, |common, value| common.gcd(value.numer()));
        let below = values.iter().fold(BigInt::one(), |common, value| common.lcm(value.denom()));
        let common = Some(BigRational::new(above, below)).filter(|common| !common.is_zero())?;
        let entry = self.entry(&Vec::from_iter(values.iter().map(|value| (value / &common).to_string())));
        self.term(&common, &self.product(&[&self.power("n", power), &entry]))
    }

    /// The entry of a list that n picks, modulo the list's length.
    pub(super) fn entry(self, entries: &[String]) -> String {
        let (list, order) = (entries.join(", "), entries.len());
        match self.0 {
            Format::Latex => format!(r"[{list}]_{{n \bmod {order}}}"),
            Format::Sage => format!("[{list}][n % {order}]"),
            Format::Pari => format!("[{list}][n % {order} + 1]"),
            Format::Mathematica => format!("{{{list}}}[[Mod[n, {order}] + 1]]"),
            _ => format!("[{list}][n mod {order}]"),
        }
    }

    /// The sum of a term over the roots r of a polynomial.
    fn over_roots(self, term: &str, polynomial: &str) -> String {
        match self.0 {
            Format::Latex => format!(r"\sum_{{{polynomial} = 0}} {term}"),
            Format::Sage => format!(
                "(lambda r: {term})(QQ['r'].quotient((lambda r: {polynomial})(polygen(QQ, 'r'))).gen()).trace()"
            ),
            Format::Pari => format!("trace((r -> {term})(Mod('r, (r -> {polynomial})('r))))"),
            Format::Mathematica => format!("RootSum[Function[r, {polynomial}], Function[r, {term}]]"),
            _ => format!("Sum_{{{polynomial} = 0}} {term}"),
        }
    }

    /// The coefficient of x^n in a fraction.
    pub(super) fn coefficient(self, fraction: &str) -> String {
        match self.0 {
            Format::Sage => {
                format!("(lambda x: {fraction})(PowerSeriesRing(QQ, 'x', default_prec=n + 1).gen())[n]")
            }
            Format::Pari => format!("polcoef((x -> {fraction})('x) + O('x^(n + 1)), n)"),
            Format::Mathematica => format!("SeriesCoefficient[{fraction}, {{x, 0, n}}]"),
            _ => format!("[{}] {fraction}", self.power("x", "n")),
        }
    }
}
